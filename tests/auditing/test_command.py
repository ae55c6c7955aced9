import re
import shlex
import subprocess
import sys
from html.parser import HTMLParser

import pytest

import evenhand
from evenhand.cli.commands import COMMANDS
from tests.auditing.tables import LOANS, audit_matrices, audit_rates, audit_rows

FLAGS = ("--group", "g", "--approved", "d", "--count", "n")


@pytest.fixture
def table(tmp_path):
    def write(*rows, header="g,d,n"):
        path = tmp_path / "decisions.csv"
        path.write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
        return path

    return write


@pytest.mark.parametrize(
    ("counts", "required", "status"),
    [
        ((5000, 5000, 5000, 5000), ["demographic_parity", "four-fifths"], 0),
        ((5000, 5000, 2000, 8000), [], 0),
        ((5000, 5000, 2000, 8000), ["demographic_parity"], 1),
        ((5, 5, 5, 5), ["demographic_parity"], 3),
        ((5000, 5000, 5000, 5000), ["equalized_odds"], 3),
        ((5000, 5000, 2000, 8000), ["equalized_odds", "four_fifths"], 1),
    ],
)
def test_require_sets_the_exit_status(run, table, counts, required, status):
    path = table(*(f"{cell},{n}" for cell, n in zip(("a,1", "a,0", "b,1", "b,0"), counts, strict=True)))
    assert run("audit", path, *FLAGS, *(word for name in required for word in ("--require", name))).status == status


def test_require_covers_the_intersection(run, table):
    cells = [("a,x", 8000), ("a,y", 2000), ("b,x", 2000), ("b,y", 8000)]
    path = table(*(row for cell, n in cells for row in (f"{cell},1,{n}", f"{cell},0,{10000 - n}")), header="g,h,d,n")
    done = run("audit", path, *FLAGS, "--group", "h", "--require", "demographic_parity", "--json")
    verdicts = [breakdown["criteria"]["demographic_parity"]["verdict"] for breakdown in done.json["breakdowns"]]
    assert (verdicts, done.status) == (["met", "met", "violated"], 1)


def test_json_is_the_python_result_in_any_language(run, table):
    path = table("a,1,5", "a,0,5", "b,,2", "b,1,3", ",0,1")
    expected = evenhand.audit(path, groups="g", approved="d", count="n").to_dict()
    assert (
        run("audit", path, *FLAGS, "--json").json
        == expected
        == run("audit", path, *FLAGS, "--json", "--lang", "tr").json
    )
    assert (expected["rows"]["read"], expected["rows"]["used"]) == (5, 4)
    assert expected["rows"]["left_out"] == {"missing_decision": 1}
    assert expected["rows"]["left_out_by_group"] == [
        {"reason": "missing_decision", "group": ["b"], "rows": 1, "people": 2}
    ]


def test_the_report_never_replaces_the_input(run, table):
    path = table("a,1,5", "b,0,5")
    before = path.read_bytes()
    done = run("audit", path, *FLAGS, "--report", path)
    assert (done.status, done.out, path.read_bytes()) == (2, "", before)
    assert "is one of the inputs" in done.err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--tolerence", "1"], "“--tolerance”"),
        (["--tolerance", "x"], "needs a number"),
        (["--lang", "de"], "“en” or “tr”"),
    ],
)
def test_bad_usage_exits_2_with_the_remedy(run, table, words, said):
    done = run("audit", table("a,1,5"), *FLAGS, *words)
    assert (done.status, done.out) == (2, "")
    assert said in done.err


def test_the_demo_prints_a_command_that_gives_the_same_audit(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run("demo")
    said = " ".join(done.out.split())
    assert "Being flagged harms a person, and here means decile_score ≥ 5." in said
    assert "Of those who did not reoffend, 45% against 23% were wrongly flagged." in said
    assert "ProPublica" in (tmp_path / "evenhand-demo.html").read_text(encoding="utf-8")
    command = next(line for line in done.out.splitlines() if line.startswith("evenhand audit"))
    assert run(*shlex.split(command)[1:], "--json").json["breakdowns"] == run("demo", "--json").json["breakdowns"]


def test_help_imports_no_numeric_library():
    script = f"""
import sys
from evenhand.cli import main
assert not any(main([*name, "--help"]) for name in {[[], *([name] for name, *_ in COMMANDS)]})
sys.exit(" ".join({{"numpy", "scipy", "pandas", "duckdb", "matplotlib", "sklearn", "highspy"}} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.ids, self.links, self.chart_text = set(), [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("href", "src", "xlink:href")]

    def handle_data(self, text):
        if self.lasttag == "text":
            self.chart_text.append(text)


def test_group_names_stay_text_and_the_page_stands_alone():
    names = ["<script>alert(1)</script>", "$x$", "[red]", "=1+1", "\x1b[2J", "{p}"]
    audit = audit_matrices(dict(zip(names, [*LOANS.values()] * 3, strict=True)))
    page = Page(audit.to_html())
    assert "script" not in page.tags
    assert set(names[:4]) <= set(page.chart_text)
    assert len(page.ids) == len(set(page.ids))
    assert {link for link in page.links if link[1:] not in page.ids} == {"data:,"}
    assert all(name in audit.summary() for name in names[:4])
    assert "\x1b" not in audit.summary()


AWKWARD = {
    "one group": lambda: audit_matrices({"a": (1, 0, 0, 0)}),
    "nobody approved": lambda: audit_matrices({"a": (0, 0, 5, 5), "b": (0, 0, 4, 6)}),
    "perfect": lambda: audit_matrices({"a": (50, 0, 0, 50), "b": (20, 0, 0, 80), "c": (0, 0, 0, 3)}),
    "all too small": lambda: audit_matrices(LOANS, min_group=500),
    "many groups": lambda: audit_rates({f"g{i}": (i % 17, 20) for i in range(260)} | {None: (1, 2)}),
    "no outcome known": lambda: audit_rows(
        "g s y n",
        [("a", 3, None, 5), ("b", 7, None, 5), (None, 7, 1, 1)],
        score="s",
        flag_at=5,
        outcome="y",
        control="s",
    ),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_are_reported_without_a_made_up_figure(case):
    audit = AWKWARD[case]()
    for text in (audit.summary("tr"), re.sub("<[^>]+>", " ", audit._repr_html_())):
        assert not re.search(r"\b(nan|None|inf)\b", text)
    evenhand.files.json_text(audit.to_dict())


def test_among_many_groups_the_small_one_behind_a_violation_is_shown():
    audit = audit_rates({f"Branch {i}": (500, 1000) for i in range(40)} | {"Branch 77": (10, 200)})
    assert re.search(r"^Branch 77 +200 +5\.0%", audit.summary(), re.MULTILINE)
    assert "Branch 77" in Page(audit.to_html()).chart_text


def test_a_label_that_says_nothing_alone_is_named_with_its_column():
    said = audit_rates({"no": (90, 100), "Branch 7": (10, 100)}).summary()
    assert "10% of “Branch 7” and 90% of “g = no” people" in said


def test_an_open_calibration_is_not_told_through_one_person():
    rows = [("Asian", 4, 1, 1), ("Black", 4, 1, 30), ("Black", 4, 0, 70), ("White", 4, 1, 40), ("White", 4, 0, 60)]
    said = audit_rows("g s y n", rows, score="s", flag_at=4, outcome="y").to_html()
    assert "At a score of 4, 40% of “White” and 30% of “Black” people" in said


def test_a_report_with_a_score_shows_other_thresholds():
    assert "Would another threshold help?" in audit_matrices(LOANS).to_html()
