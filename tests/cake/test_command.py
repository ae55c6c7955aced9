"""The command, its summary and its report."""

import json
import random
import sys
from pathlib import Path

import pytest

from evenhand import cut_cake
from evenhand.cake import PROTOCOLS
from evenhand.cake._pieces import joined
from evenhand.i18n import Translator
from evenhand.reports.render import report_document
from tests.cake.people import QUARTERS

HOURS = Path(__file__).resolve().parents[2] / "examples" / "machine_hours.csv"


@pytest.fixture
def pair(tmp_path):
    path = tmp_path / "pair.csv"
    path.write_text("name,left,right\nP1,1,1\nP2,1,3\n")
    return path


def test_json_has_the_agreed_keys_in_any_language(run, pair):
    document = run("cake", pair, "--protocol", "cut-and-choose", "--json").json
    assert document["format"] == "evenhand.cake/1"
    assert document["pieces"] == {"P1": [["0", "1/2"]], "P2": [["1/2", "1"]]}
    assert document["queries"] == {"eval": 1, "cut": 1}
    assert document["values"]["P2"] == {"P1": "1/4", "P2": "3/4"}
    assert run("cake", pair, "--protocol", "cut-and-choose", "--json", "--lang", "tr").json == document


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_trace_hands_out_the_pieces_and_is_told_in_both_languages(protocol):
    result = cut_cake(dict(list(QUARTERS.items())[: PROTOCOLS[protocol].most]), protocol)
    assert {name: joined(step.gives.get(name, ()) for step in result.trace) for name in result.people} == result.pieces
    assert f"\n{len(result.trace)}. " in result.summary()
    assert "Adım adım" in result.summary("tr")


def test_the_summary_tells_the_story(run):
    assert "P3 thinks that too much, and shortens it to 0 – 5/24" in cut_cake(QUARTERS, "last-diminisher").summary()
    out = run("cake", HOURS, "--price-of-fairness").out
    assert "Lab A cuts the cake at 09:56:15, 10:52:30 and 12:30 into 4 parts, each worth 25% to them." in out
    assert "Best envy-free division" in out


def test_the_report_draws_each_step_and_keeps_names_as_text(run, tmp_path):
    values, page = tmp_path / "odd.csv", tmp_path / "odd.html"
    values.write_text("name,a,b\n<script>$x$,1,1\n_[red]{0},1,3\n")
    done = run("cake", values, "--protocol", "cut-and-choose", "--unit", "<b>", "--report", page, "--lang", "tr")
    html = page.read_text(encoding="utf-8")
    assert "_[red]{0}" in done.out
    assert html.count('<section class="step">') == 3
    assert html.count("<svg") == 7
    assert "&lt;script&gt;$x$" in html
    assert "<script" not in html
    assert "<b> " not in html


def test_a_long_run_is_cut_short_for_the_reader():
    result = cut_cake([[person + 1, 9] for person in range(200)], "even-paz")
    (story,) = (
        block for block in report_document(result, Translator()).blocks if getattr(block, "kind", "") == "steps"
    )
    assert sum(getattr(block, "kind", "") == "step" for block in story.blocks) == 30
    assert story.blocks[-1].text == "99 more steps are in --json."
    assert len(result.summary().splitlines()) < 70


def test_a_division_is_checked_and_can_be_required_to_be_fair(run, pair, tmp_path):
    division = tmp_path / "plan.csv"
    division.write_text("name,from,to\nP1,09:00,12:00\nP2,12:00,17:00\n")
    words = "cake", pair, "--axis", "09:00,17:00", "--allocation", division
    assert run(*words).status == 0
    refused = run(*words, "--require", "proportional")
    assert refused.status == 1
    assert "P1 values their piece at 37.5%, which is 12.5% short" in refused.out
    division.write_text("name,from,to\nP1,09:00,13:00\nP2,13:00,17:00\n")
    assert run(*words, "--require", "envy_free").status == 0
    assert run(*words, "--report", division).status == 2
    assert run(*words, "--protocol", "even-paz").status == 2


def test_bad_input_exits_with_2(run, pair):
    done = run("cake", pair, "--protocol", "selfridge-conway")
    assert (done.status, done.out) == (2, "")
    assert "exactly 3 people" in done.err


def test_fractions_longer_than_python_will_print(run, tmp_path):
    draw = random.Random(0)
    values, saved = tmp_path / "long.json", tmp_path / "division.json"
    values.write_text(json.dumps([[draw.randrange(10**2500) for _ in range(2)] for _ in range(3)]))
    done = run("cake", values, "--protocol", "moving-knife", "--json")
    ends = [end for piece in done.json["pieces"].values() for _, end in piece]
    assert max(len(end.partition("/")[2]) for end in ends) > sys.get_int_max_str_digits() > 0

    saved.write_text(done.out)
    assert run("cake", values, "--allocation", saved, "--json").json["pieces"] == done.json["pieces"]
    result = cut_cake(values, "moving-knife")
    assert "Everyone gets a fair share" in result.to_html()
    assert "cut query to 'P1'" in repr((result, result.trace, result.checks, result.log))


def test_the_report_lists_every_stretch_of_a_piece():
    result = cut_cake({"A": [1, 0] * 30, "B": [0, 1] * 30}, protocol="best-total")
    assert len(result.pieces["A"]) == 30
    assert "26 more" in result.summary()
    assert "29/30 – 59/60" in result.to_html()
