"""The game and the two simulations."""

import re

import pytest

pytestmark = pytest.mark.usefixtures("undrawn")


def test_greedy_play_misses_the_best_response(tab):
    page = tab("/game").do("pick:cake").do("pick:headphones")
    assert "P1 ends with 8, and P2 with 10." in page.text
    assert "9 was within reach, by picking in this order: book, cake." in page.text


def test_a_good_that_is_gone_cannot_be_picked(tab):
    page = tab("/game").do("pick:cake").do("pick:book")
    assert page.errors.keys() == {"picks"}
    assert page.fields["picks"] == ["cake"]


def test_two_people_take_turns(tab):
    page = tab("/game").do("deal", opponent="human").do("pick:ball")
    assert "P2, your pick:" in page.text
    assert page.do("pick:cake").fields["picks"] == ["ball", "cake"]


def test_the_next_level_starts_afresh_against_the_same_opponent(tab):
    page = tab("/game").do("deal", opponent="optimal").do("pick:book").do("deal:2")
    assert "Level 2 of 7" in page.text
    assert "picks" not in page.fields
    assert page.fields["opponent"] == ["optimal"]


@pytest.mark.parametrize(("threshold", "unqualified"), [("0.6", 4), ("0.66", 2)])
def test_the_threshold_slider_changes_who_games(tab, threshold, unqualified):
    assert f"rises from 0 to {unqualified}." in tab("/strategic").do("preview", approve_at=threshold).text


def test_the_full_strategic_report_is_the_commands(tab, run):
    page = tab("/strategic").do("run", example="large", subsidy="0.5", budget_b="0.05")
    flags = "--example large --budget A=0.15 --budget B=0.05 --subsidy B=0.5 --json"
    assert page.download("result.json").json() == run("simulate", "strategic", *flags.split()).json


def test_the_feedback_sliders(tab):
    page = tab("/feedback").do("run", days="4")
    assert page.download("result.json").json()["records"] == [18, 5]
    page.do("preview", regions="3", days="1000", explore="0.2", per_visit="on", rate_1="1", rate_2="1", rate_3="8")
    assert re.search(r"East ends with (79|80)% of the records per visit, and has 80% of the incidents", page.text)
    assert "Show the full report" in page.text


@pytest.mark.parametrize("path", ["/strategic", "/feedback"])
@pytest.mark.parametrize("end", ["min", "max"])
def test_every_slider_can_go_to_its_end(tab, path, end):
    page = tab(path)
    ends = dict(re.findall(rf'type="range" id="(\w+)"[^>]* {end}="([^"]+)"', page.html))
    assert len(ends) >= 5
    assert not page.do("preview", **ends).errors


def test_a_player_who_beats_the_best_response_is_not_told_that_it_cannot_be_done(tab):
    page = tab("/game").do("deal", opponent="human")
    for good in ("cake", "ball", "headphones", "book"):
        page.do(f"pick:{good}")
    assert "surpassed" not in page.text
    page.do("deal:1")
    for good in ("cake", "book", "ball", "headphones"):
        page.do(f"pick:{good}")
    assert "P2 could have got at most 10. P1 picked otherwise, and P2 got 17." in page.text
    assert "earns more than 10" not in page.text


def test_the_subsidy_shows_its_effect_first(tab):
    page = tab("/strategic").do("preview", subsidy="0.8")
    assert page.html.index("Without → with the subsidy") < page.html.index("<figure")


def test_the_twenty_scores_are_listed_with_what_becomes_of_each(tab):
    text = tab("/strategic").text.partition("The twenty scores")[2]
    assert [text.count(fate) for fate in ("accepted as it is", "accepted by gaming", "cannot reach it")] == [10, 4, 6]


def test_at_the_most_days_the_advice_can_be_followed_and_helps(tab):
    page = tab("/feedback").do("preview", days="1000", explore="0.01", regions="6", record_5="20", record_4="20")
    assert "try more days" not in page.text
    assert "send more patrols at random" in page.text
    assert "send more patrols" not in page.do("preview", explore="1").text


@pytest.mark.parametrize(
    ("name", "query", "flags"),
    [("lottery", "chance=0.6", "--chance 0.6"), ("bisection", "left=0.4&steps=5", "--worths 2,3 --steps 5")],
)
def test_a_bookmarked_lesson_has_the_figures_of_its_command(tab, run, name, query, flags):
    shown = tab(f"/{name}?{query}").do("run").download("result.json").json()
    assert shown == run("simulate", name, *flags.split(), "--json").json
