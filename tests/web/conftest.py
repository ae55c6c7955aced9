import re
import tempfile
from html.parser import HTMLParser
from random import Random

import pytest
from starlette.testclient import TestClient

from evenhand.web import create_app


class Tab(HTMLParser):
    """A page as a browser would hold it: the form's values go back with each action, as the script sends them."""

    def __init__(self, client, path):
        super().__init__()
        self.client, self.path, self.file, self.attachment = client, path, None, None
        self._load(client.get(path))

    def do(self, action, **changes):
        files = {"file": self.file, "attachment": self.attachment if action in ("attach", "run") else None}
        files = {name: file for name, file in files.items() if file} or None
        self._load(self.client.post(self.path, data={**self.fields, **changes, "action": action}, files=files))
        return self

    def open(self, name, content):
        return self._offer("file", "open", (name, content.encode() if isinstance(content, str) else content))

    def attach(self, name, content):
        return self._offer("attachment", "attach", (name, content))

    def _offer(self, slot, action, file):
        earlier = getattr(self, slot)
        setattr(self, slot, file)
        if "data-file-refused" in self.do(action).html:
            setattr(self, slot, earlier)
        return self

    def meaning(self, role, value):
        """The name of the field that says what a value of the decision or outcome means."""
        part = self.html.partition(f'id="{role}_values"')[2]
        return re.search(rf'<b id="([^"]+)">{re.escape(value)}</b>', part)[1]

    def download(self, name, table=None):
        link = next(link for link in self.links if f"/{name}?" in link)
        return self.client.post(link, files={"file": table}) if table else self.client.get(link)

    @property
    def grid(self):
        cells, width = self.fields["cell"], int(self.fields["width"][0])
        return [cells[at : at + width] for at in range(0, len(cells), width)]

    def _load(self, response):
        assert response.status_code == 200, response.text
        self.html, self.fields, self.errors, self.links, self.invalid = response.text, {}, {}, [], []
        self._words, self._error, self._select, self._area = [], None, None, None
        self.reset()
        self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "select":
            self._select = given["name"]
        elif tag == "textarea":
            self._area = given["name"]
        elif tag == "option" and ("selected" in given or self._select not in self.fields):
            self.fields[self._select] = [given["value"]]
        elif tag == "input" and "name" in given:
            if given.get("type") not in ("radio", "checkbox") or "checked" in given:
                self.fields.setdefault(given["name"], []).append(given.get("value", "on"))
        elif given.get("id", "").endswith("-error"):
            self._error = given["id"].removesuffix("-error")
        self.links += [given[name] for name in ("href", "src") if name in given]
        if "aria-invalid" in given:
            self.invalid.append(given["id"])

    def handle_endtag(self, tag):
        if tag == "p":
            self._error = None

    def handle_data(self, data):
        self._words.append(data)
        if self._area:
            self.fields[self._area], self._area = [data.removeprefix("\n")], None
        if self._error:
            self.errors[self._error] = self.errors.get(self._error, "") + data


@pytest.fixture
def client():
    return TestClient(create_app(), base_url="http://127.0.0.1:8642")


@pytest.fixture
def tab(client):
    return lambda path: Tab(client, path)


@pytest.fixture
def figures(run):
    def of(*words):
        return comparable(run(*words, "--json").json)

    return of


def comparable(document):
    return {key: value for key, value in document.items() if key not in ("provenance", "notes", "seconds")}


@pytest.fixture(scope="session")
def loans(tmp_path_factory):
    lot, rows = Random(0), ["day,sex,hours,region,score,repaid,pay"]
    for row in range(900):
        woman = lot.random() < 0.5
        part = lot.random() < (0.7 if woman else 0.2)
        score = round(lot.random() * (0.7 if part else 1), 1)
        cells = [f"2026-0{1 + row % 3}-{1 + row % 28:02}", "MF"[woman], ["full", "part"][part], lot.choice("NSEW")]
        rows.append(
            ",".join(map(str, [*cells, score, int(lot.random() < score), lot.randrange(900, 1500) - 300 * part]))
        )
    path = tmp_path_factory.mktemp("loans") / "loans.csv"
    path.write_text("\n".join(rows))
    return path


@pytest.fixture
def undrawn(monkeypatch):
    """Charts take most of a page's time. The browser tests draw them."""
    monkeypatch.setattr("evenhand.reports.charts.to_svg", lambda *_: "<svg></svg>")


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The folder in which the app makes its temporary files."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder
