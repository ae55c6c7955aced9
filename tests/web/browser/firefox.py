"""An ordinary Firefox, driven through WebDriver BiDi. Playwright needs a command that Firefox ESR does not have."""

import json
import re
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count

from websockets.sync.client import connect

# Generous, for a busy machine.
PATIENCE = 60


class RefusedError(Exception):
    pass


class Firefox:
    def __init__(self, socket):
        self._socket, self._serial = socket, count()
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self._call("browsingContext.reload", context=self._tab, wait="complete")

    def back(self):
        self._call("browsingContext.traverseHistory", context=self._tab, delta=-1)

    def run(self, script):
        """In the script, `$` finds an element."""
        expression = f"{{ const $ = (selector) => document.querySelector(selector); {script} }}"
        answer = self._call("script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=True)
        if answer["type"] != "success":
            raise RefusedError(answer["exceptionDetails"]["text"])
        return answer["result"].get("value")

    def expect(self, condition):
        """Wait until the page is at rest, and this holds."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with suppress(RefusedError):  # The page is still on its way.
                if self.run(f'document.readyState === "complete" && !document.body.ariaBusy && Boolean({condition})'):
                    return
            time.sleep(0.05)
        raise AssertionError(condition)

    def click(self, selector):
        self.run(f"$({selector!r}).click()")

    def fill(self, selector, text):
        events = '["input", "change"].forEach((type) => field.dispatchEvent(new Event(type, { bubbles: true })))'
        self.run(f"const field = $({selector!r}); field.value = {text!r}; {events}")

    def choose_file(self, path):
        found = self._call(
            "browsingContext.locateNodes", context=self._tab, locator={"type": "css", "value": "[type=file]"}
        )
        element = {"sharedId": found["nodes"][0]["sharedId"]}
        self._call("input.setFiles", context=self._tab, element=element, files=[str(path)])

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._serial), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE))
        if answer["type"] == "error":
            raise RefusedError(answer["message"])
        return answer["result"]


@contextmanager
def launched(program, profile):
    words = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
