"""Every test fails on a script's error, or on a request that leaves the app."""

import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from evenhand import web

# Generous, for a busy machine: nothing here tests speed.
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


class Site:
    def __init__(self, address):
        self.address = address
        self.restart()

    def restart(self):
        """A new app at the same address, which remembers nothing."""
        self.app = web.create_app(limits=web.Limits(upload_megabytes=1))

    async def __call__(self, scope, receive, send):
        await self.app(scope, receive, send)


@pytest.fixture(scope="package")
def site():
    with web.listen(0) as listener:
        site = Site(f"http://127.0.0.1:{listener.getsockname()[1]}")
        server = uvicorn.Server(uvicorn.Config(site, log_level="warning", ws="none"))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield site
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="package")
def browser(chromium):
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as launched:
        yield launched


@pytest.fixture
def page(browser, site):
    problems = []
    with browser.new_context(base_url=site.address, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE)
        ours = (site.address + "/", "blob:" + site.address + "/")
        context.on("request", lambda request: request.url.startswith(ours) or problems.append(request.url))
        context.on("console", lambda message: message.type != "error" or problems.append(message.text))
        context.on("weberror", lambda error: problems.append(error.error))
        page = context.new_page()
        # A test that brings about a failure takes it off this list.
        page.problems = problems
        yield page
    assert not problems
