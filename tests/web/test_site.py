"""The routes, the guards and the limits."""

import json
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import anyio
import pytest
from starlette.testclient import TestClient

from evenhand.web import Limits, create_app, listen
from evenhand.web.pages import PAGES

pytestmark = pytest.mark.usefixtures("undrawn")
SITE = "http://127.0.0.1:8642"


@pytest.mark.parametrize("lang", ["en", "tr"])
@pytest.mark.parametrize("name", ["", *PAGES])
def test_a_page_opens_and_all_that_it_links_to_is_local(tab, client, name, lang):
    page = tab(f"/{name}?lang={lang}")
    assert f'<html lang="{lang}">' in page.html
    assert not page.errors
    assert all(re.match(r"/(?!/)|[#?]", link) for link in page.links)
    assert all(client.get(link).status_code == 200 for link in page.links if link.startswith("/static"))
    assert not re.search(r"<script(?![^>]* src=)|\son[a-z]+=", page.html)


def test_pages_open_in_the_language_that_the_server_was_given():
    client = TestClient(create_app("tr"), base_url=SITE)
    assert "Adil mi?" in client.get("/").text
    assert "Adil mi?" in client.get("/?lang=xx").text
    assert "Is it fair?" in client.get("/?lang=en").text


@pytest.mark.parametrize(
    ("host", "status"),
    [("127.0.0.1:8642", 200), ("localhost:8642", 200), ("other.test", 400), ("127.0.0.1.other.test:8642", 400)],
)
def test_only_this_machines_names_are_answered(client, host, status):
    assert client.get("/", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    ("origin", "status"),
    [(SITE, 200), ("http://other.test", 403), ("http://127.0.0.1:8643", 403), ("null", 403), (SITE + ".test", 403)],
)
def test_only_the_apps_own_pages_may_post(client, origin, status):
    assert client.post("/game", headers={"origin": origin}).status_code == status


@pytest.mark.parametrize("path", ["/", "/audit", "/static/app.js", "/static/report.css", "/nowhere"])
def test_every_response_has_the_policy(client, path):
    headers = client.get(path).headers
    policy = dict(rule.strip().split(" ", 1) for rule in headers["content-security-policy"].split(";"))
    assert (policy["default-src"], policy["script-src"], policy["frame-ancestors"]) == ("'none'", "'self'", "'none'")
    assert headers["cache-control"] == "no-store"


def test_a_wrong_address_or_a_forgotten_result_is_explained(client):
    nowhere, forgotten = client.get("/nowhere?lang=tr"), client.get("/download/token/report.html")
    assert (nowhere.status_code, forgotten.status_code) == (404, 404)
    assert "Bu adreste bir sayfa yok." in nowhere.text
    assert "no longer in memory" in forgotten.text


def test_only_recent_results_are_remembered(tab):
    page = tab("/divide").do("run", rule="round-robin")
    first = next(link for link in page.links if "result.json" in link)
    for _ in range(32):
        page.do("run")
    assert page.download("result.json").status_code == 200
    assert page.client.get(first).status_code == 404


def test_an_upload_past_the_stated_limit_is_refused(temporary):
    client = TestClient(create_app(limits=Limits(upload_megabytes=1)), base_url=SITE)
    assert "up to 1 MB" in client.get("/audit").text
    assert client.post("/audit", files={"file": ("big.csv", b"a,b\n" * 600_000)}).status_code == 413
    assert not list(temporary.iterdir())


@pytest.fixture
def stuck(monkeypatch):
    """Makes the divide page's work wait until it is released."""
    started, released = threading.Event(), threading.Event()

    def wait(_):
        started.set()
        released.wait(60)
        released.set()
        raise TimeoutError

    monkeypatch.setitem(PAGES, "divide", wait)
    yield started, released
    released.set()


def test_other_pages_answer_during_a_solve(stuck):
    started, released = stuck
    with TestClient(create_app(), base_url=SITE) as client, ThreadPoolExecutor() as pool:
        solving = pool.submit(client.post, "/divide")
        assert started.wait(60)
        assert client.get("/game").status_code == 200
        assert not solving.done()
        released.set()


def test_work_past_the_time_limit_is_given_up_and_its_upload_deleted(stuck, temporary):
    _, released = stuck
    with TestClient(create_app(limits=Limits(seconds=0.05)), base_url=SITE) as client:
        response = client.post("/divide", files={"file": ("values.csv", b"name,car\nA,1\n")})
        assert not list(temporary.iterdir())
        assert not released.is_set()
        released.set()
    assert response.status_code == 503
    assert "longer than the limit of 0.05 seconds" in response.text


def test_a_fault_shows_no_traceback_and_leaves_no_upload(monkeypatch, temporary):
    monkeypatch.setitem(PAGES, "audit", lambda visit: 1 / 0)
    client = TestClient(create_app(), base_url=SITE, raise_server_exceptions=False)
    response = client.post("/audit", files={"file": ("people.csv", b"a,b\n1,2\n")})
    assert response.status_code == 500
    assert "Something went wrong" in response.text
    assert "ZeroDivisionError" not in response.text
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize("junk", ["", "-1e999"])
def test_nonsense_in_any_field_is_no_fault(tab, name, junk):
    page = tab(f"/{name}")
    if name == "audit":
        page.do("example")
    fields = {**page.fields, "action": ["run"]}
    for field in fields.keys() - {f"{kind}_{region}" for kind in ("record", "rate") for region in range(2, 7)}:
        response = page.client.post(page.path, data={**fields, field: junk})
        assert response.status_code == 200, field


def test_the_server_listens_on_this_machine_alone():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_port_that_is_taken_or_impossible_is_explained(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = run("serve", "--port", taken.getsockname()[1])
    impossible = run("serve", "--port", 70000, "--lang", "tr")
    assert (busy.status, impossible.status) == (2, 2)
    assert "Choose another with --port" in busy.err
    assert "0 ile 65535 arasında" in impossible.err


def test_the_command_serves_until_it_is_interrupted():
    words = [sys.executable, "-m", "evenhand", "serve", "--port", "0", "--lang", "tr", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = json.loads("".join(server.stdout.readline() for _ in range(4)))["url"]
            assert "Adil mi?" in build_opener(ProxyHandler({})).open(address).read().decode()
        finally:
            server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=60) == ("", "")
    assert server.returncode == 0


def test_an_upload_that_is_dropped_half_way_is_no_fault():
    headers = [(b"host", b"127.0.0.1"), (b"content-type", b"multipart/form-data; boundary=b")]
    scope = {"type": "http", "method": "POST", "path": "/audit", "query_string": b"", "headers": headers}
    arriving = iter([{"type": "http.request", "body": b"--b\r\n", "more_body": True}, {"type": "http.disconnect"}])
    answers = []

    async def receive():
        return next(arriving)

    async def send(message):
        answers.append(message)

    with ThreadPoolExecutor() as pool:
        pool.submit(anyio.run, create_app(), scope, receive, send).result()
    assert answers[0]["status"] == 400
