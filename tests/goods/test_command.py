"""``evenhand divide``, its files and its words."""

import csv
import json
from pathlib import Path

import pytest

from evenhand import divide

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
ESTATE = EXAMPLES / "estate.csv"
COURSES = [
    EXAMPLES / "courses" / "ratings.csv",
    *(f"--{name}={EXAMPLES / 'courses' / name}.csv" for name in ("seats", "loads", "timetable", "barred")),
]


def test_json_has_the_documented_shape_in_any_language(run, tmp_path):
    path = tmp_path / "goods.csv"
    path.write_text("name,g1,g2,g3,g4\nP1,8,5,2,1\nP2,9,6,1,1\n")
    document = run("divide", path, "--json").json
    assert document["format"] == "evenhand.divide/1"
    assert document["allocation"] == {"P1": ["g2", "g3", "g4"], "P2": ["g1"]}
    assert (document["utilities"], document["optimal"], document["bound_ratio"]) == ({"P1": "8", "P2": "9"}, True, 1.0)
    names = ["envy_free", "ef1", "efx", "proportional", "maximin_share", "pareto_optimal"]
    assert document["checks"] == {name: {"holds": True, "witness": None} for name in names}
    assert run("divide", path, "--json", "--lang", "tr").json == document == divide(path).to_dict()


def test_summary_leads_with_the_answer_and_gives_witnesses(run):
    lines = run("divide", ESTATE).out.splitlines()
    assert lines[0] == "Division for Heir 1, Heir 2 and Heir 3"
    assert lines[5].startswith("Heir 1   Cottage")
    assert any("Heir 3 values their own share at 15,100, and the share of Heir 1 at 19,100" in line for line in lines)
    assert any("the share of Heir 1 without “Cottage” is worth 100 ≤ 15,100" in line for line in lines)
    assert "6,300 from outside" in run("divide", ESTATE, "--top-ups", "--rule", "nash").out


@pytest.mark.parametrize("lang", ["en", "tr"])
@pytest.mark.parametrize(
    "words",
    [
        [ESTATE, "--top-ups", "--frontier", "--price-of-fairness", "--entitlements", "2:1:1"],
        [ESTATE, "--rule", "round-robin", "--snake", "--order", "random", "--best-response", "Heir 2", "--top-ups"],
        [*COURSES, "--time-limit", "0", "--top-ups"],
    ],
)
def test_report_has_a_heat_map_and_a_page_for_each_person(run, tmp_path, words, lang):
    document = run("divide", *words, "--report", tmp_path / "report.html", "--lang", lang, "--json").json
    page, people = (tmp_path / "report.html").read_text(), len(document["allocation"])
    assert page.count('<section class="page"') == people
    assert page.count('<td class="shaded') == people**2
    assert ('<td class="shaded bad"' in page) == (not document["checks"]["envy_free"]["holds"])
    assert ("Who gets what" in page) == (lang == "en")


def test_student_sees_why_each_course_was_missed(run, tmp_path):
    run("divide", *COURSES, "--rule", "round-robin", "--report", tmp_path / "report.html")
    pages = (tmp_path / "report.html").read_text().split('<section class="page"')[1:]
    assert "No seat is left. Clashes with Algebra. You have reached your load." in pages[0]
    assert "Not open to you." in pages[5]


def test_in_a_crowd_a_page_names_nobody_else():
    values = {f"Student {letter}": [3, 2, 1] for letter in "ABCDEFGHIJKLMNOPQRST"}
    page = divide(values, "round-robin", seats=9, loads=2).to_html()
    assert [text.count("Student ") for text in page.split('<section class="page"')[1:]] == [1] * 20
    assert page.count('<td class="shaded') == 14**2


def test_names_stay_text_and_the_export_can_be_checked_again(run, tmp_path):
    source, out, report = tmp_path / "goods.json", tmp_path / "out.csv", tmp_path / "report.html"
    values = {"=1+1": {"<script>": 3, "a, b": 1}, "[red]Şule": {"<script>": 1, "a, b": 2.5, "$x$": 1}, "{0}": {}}
    source.write_text(json.dumps({"valuations": values}))
    assert "[red]Şule" in run("divide", source, "--out", out, "--report", report).out
    assert "<script>" not in report.read_text()
    with out.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[1:] == [
        ["'=1+1", "<script>", "3"],
        ["[red]Şule", "a, b", "2.5"],
        ["[red]Şule", "$x$", "1"],
        ["{0}", "", "0"],
    ]
    assert (
        run("divide", source, "--allocation", out, "--json").json["allocation"]
        == run("divide", source, "--json").json["allocation"]
    )


def test_no_input_is_overwritten(run, tmp_path):
    shares = tmp_path / "shares.csv"
    shares.write_text("heir,share\nHeir 1,2\nHeir 2,1\nHeir 3,1\n")
    refused = run("divide", ESTATE, "--entitlements", shares, "--out", shares)
    assert (refused.status, shares.read_text().count("Heir")) == (2, 3)
    assert run("divide", ESTATE, "--entitlements", shares, "--json").json["entitlements"]["Heir 1"] == "1/2"


def test_bad_input_exits_with_a_message(run, tmp_path):
    path = tmp_path / "goods.json"
    path.write_text('{"valuations": {"A": {"x": NaN}}}')
    refused = run("divide", path, "--json")
    assert (refused.status, refused.out) == (2, "")
    assert "person “A”, good “x”" in refused.err


def test_a_required_check_sets_the_status(run):
    assert run("divide", ESTATE, "--require", "ef1", "--require", "proportional").status == 0
    assert run("divide", ESTATE, "--require", "ef1", "--require", "envy-free").status == 1
    assert run("divide", *COURSES, "--rule=round-robin", "--check-time=0", "--require=pareto_optimal").status == 3
