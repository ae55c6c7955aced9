import numpy as np
import pandas as pd
import polars as pl
import pytest

from evenhand.simulation import simulate_strategic

SCORES = [0.35, 0.42, 0.48, 0.54, 0.58, 0.63, 0.68, 0.72, 0.78, 0.85]
COLUMNS = ["--group", "group", "--score", "score"]


@pytest.fixture
def table(tmp_path):
    def write(text):
        path = tmp_path / "scores.csv"
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def worked(table):
    return table("group,score\n" + "".join(f"{group},{score}\n" for group in "AB" for score in SCORES))


def accepted(document):
    return [tuple(group["accepted_after"].values()) for group in document["groups"]]


@pytest.mark.parametrize(
    "budgets", [["A=0.15", "B=0.03"], ["A=0.15,B=0.03"], ["0.15", "b=0.03"], ["B=3/100", "A=15e-2"]], ids=" ".join
)
def test_a_file_is_compared_exactly(run, worked, budgets):
    flags = [word for budget in budgets for word in ("--budget", budget)]
    found = run(
        "simulate", "strategic", *flags, worked, *COLUMNS, "--qualified-at", 0.6, "--approve-at", 0.66, "--json"
    )
    assert found.json == {**simulate_strategic(approve_at=0.66).to_dict(), "example": None, "sources": ["scores.csv"]}
    assert accepted(found.json) == [(2, 5), (0, 5)]
    assert found.json["separation"]["keep_out_above"] == "0.73"


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_frame_is_compared_exactly(frame, kind):
    data = frame({"g": [1, 1, 2], "s": np.array([0.63, 0.7, 0.57], kind), "ok": [True, True, False]})
    result = simulate_strategic(data, groups="g", score="s", outcome="ok", approve_at=0.66, budget={1: 0.03, 2: 0.09})
    assert accepted(result.to_dict()) == [(0, 2), (1, 0)]


def test_a_turkish_spreadsheet(run, shared):
    flags = ["--group", "cinsiyet", "--score", "puan", "--outcome", "ödedi", "--approve-at", 0.5, "--json"]
    path = shared / "inputs" / "turkish-excel.csv"
    found = run("simulate", "strategic", path, *flags, "--budget", "Erkek=0.3", "--budget", "KADIN=0.29").json
    assert accepted(found) == [(50, 50), (4, 16)]
    assert [group["spent"] for group in found["groups"]] == ["15", "0"]


def test_counts_quality_and_gaps(run, table):
    path = table("group,score,skill,n\nA,5,9,3\nA,7,1,2\nB,5,2,4\nC,9,9,0\n,5,5,1\nB,,5,10\nB,5,,100\n")
    flags = ["--quality", "skill", "--qualified-at", 5, "--count", "n", "--approve-at", 6, "--budget", 1]
    found = run("simulate", "strategic", path, *COLUMNS, *flags, "--json").json
    assert found["people"] == {"used": 9, "left_out": 111}
    assert accepted(found) == [(2, 3), (4, 0)]
    assert "111 people are left out" in run("simulate", "strategic", path, *COLUMNS, *flags).out


def test_a_risk_score_through_a_negative_weight(run, table):
    path = table("group,risk,ok\nA,4,yes\nA,5,no\nA,6,no\n")
    flags = ["--feature", "risk=-1", "--feature-cost", "risk=1", "--approve-at=-4", "--budget", 1, "--json"]
    found = run("simulate", "strategic", path, "--group", "group", "--outcome", "ok", *flags).json
    assert (accepted(found), found["best"]["threshold"]) == ([(1, 1)], "-3")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--approve-at 0.6 --budget 0.1", "--outcome COL or --qualified-at"),
        ("--qualified-at 0.6 --budget 0.1", "--approve-at"),
        ("--qualified-at 0.6 --approve-at 0.6", "--budget or --cost"),
        ("--qualified-at 0.6 --approve-at 0.6 --budget A=0.1", "no value for “B”"),
        ("--qualified-at 0.6 --approve-at 0.6 --budget A=1,200 --budget 1", "can be read in two ways"),
        ("--qualified-at 0.6 --approve-at 0.6 --budget A=1 --budget a=2", "twice for “A”"),
        ("--qualified-at 0.6 --approve-at 0.6 --budget 1 --budget 2", "only one bare number"),
        ("--qualified-at 0.6 --approve-at 1e999999999 --budget 1", "is not a number"),
        ("--qualified-at 0.6 --approve-at 0.6 --budget 1 --feature score=1", "either --score"),
        ("--qualified-at 0.6 --approve-at 0.6 --budget 1 --example large", "not both"),
    ],
)
def test_bad_flags_name_the_remedy(run, worked, flags, words):
    done = run("simulate", "strategic", worked, *COLUMNS, *flags.split())
    assert done.status == 2
    assert words in done.err


@pytest.mark.parametrize("rows", ["<b>$x$,1,1\n", "A,1,0\nA,1,0\n", "".join(f"g{n},{n},{n % 2}\n" for n in range(8))])
def test_odd_populations_still_have_a_report(run, table, tmp_path, rows):
    page = tmp_path / "report.html"
    flags = ["--outcome", "ok", "--approve-at", 1, "--budget", 0, "--report", page]
    done = run("simulate", "strategic", table("group,score,ok\n" + rows), *COLUMNS, *flags)
    assert "Nobody games the score" in done.out
    assert "<b>$x$" not in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(("lang", "words"), [("en", "No single threshold works"), ("tr", "Hiçbir eşik tek başına")])
def test_summary_and_report(run, tmp_path, lang, words):
    page = tmp_path / "report.html"
    done = run("simulate", "strategic", "--example", "large", "--report", page, "--lang", lang)
    html = page.read_text(encoding="utf-8")
    assert words in done.out
    assert words in html
    assert html.count("<svg") == 4
