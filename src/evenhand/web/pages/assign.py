"""Assigning places: a form's export in, and each person's place out."""

from random import Random
from typing import Any

from evenhand.goods import ASSIGN, assign
from evenhand.i18n import Translator, msg
from evenhand.reports.places.words import RULE_WORDS
from evenhand.web._shelf import Kept
from evenhand.web._visit import Context, Visit
from evenhand.web.pages._fields import SEED_FIELD, TIME_FIELD, Field, given, labelled
from evenhand.web.pages._own_table import own_table
from evenhand.web.pages._results import handed_out, worked_out
from evenhand.web.pages.sharing import CLASHES, TIMETABLE

_NUMBERS = msg("One number for all, or a line for each.")
_LISTS = msg("A line for each person, as in “Name = A, B”.")
_MAIN = (
    Field(
        ASSIGN["seats"],
        msg("Seats in each place"),
        msg("One number for all, lines such as “Drama = 12”, or cells pasted from a spreadsheet. If empty, 1."),
    ),
    Field(ASSIGN["loads"], msg("Places for each person"), msg("One number for all, or a line for each. If empty, 1.")),
    Field(
        ASSIGN["repeats"],
        msg("If somebody answered twice"),
        choices={
            "": (msg("Ask me"),),
            "last": (msg("Keep the last answer"),),
            "first": (msg("Keep the first answer"),),
        },
    ),
    Field(
        ASSIGN["rule"],
        msg("Rule"),
        shown_as="cards",
        choices={rule: (words.name, words.aim) for rule, words in RULE_WORDS.items()},
    ),
    SEED_FIELD,
    Field(ASSIGN["anywhere"], msg("Rather than leave somebody out, use a place that they did not choose")),
)
_MORE = (
    Field(ASSIGN["min_seats"], msg("The fewest people in a place"), _NUMBERS),
    Field(ASSIGN["min_to_run"], msg("The fewest for a place to run at all"), _NUMBERS),
    Field(ASSIGN["min_loads"], msg("The fewest places for a person"), _NUMBERS),
    Field(ASSIGN["fixed"], msg("Places that are already given"), _LISTS),
    Field(ASSIGN["barred"], msg("Places that a person may not have"), _LISTS),
    Field(ASSIGN["credits"], msg("Credits of each place"), _NUMBERS),
    Field(
        ASSIGN["pools"],
        msg("Places that share their seats"),
        msg("Such as one supervisor's. A table with the headings pool, seats and places."),
    ),
    Field(
        ASSIGN["categories"],
        msg("The most of a kind for a person"),
        msg("A table with the headings category, limit and places."),
    ),
    CLASHES,
    TIMETABLE,
    TIME_FIELD,
    Field(ASSIGN["person"], msg("The column of names"), shown_as="column"),
    Field(ASSIGN["grades"], msg("Your own grades"), msg("Best first, with semicolons between."), "list"),
    Field(ASSIGN["transpose"], msg("The people are the columns")),
    Field(ASSIGN["long"], msg("Each choice has a row of its own")),
    Field(ASSIGN["ignore"], msg("Columns to leave out"), shown_as="columns"),
    Field(ASSIGN["insist"]),
)


def page(visit: Visit) -> Context:
    if visit.action == "open" and not visit.text("example"):
        # Seats and rules still hold for a corrected export, whatever its headings.
        visit.fill({"header": ""})
    context, source = own_table(visit, _example)
    labels = labelled(visit, [*_MAIN, *_MORE])

    def work() -> Kept[Any] | None:
        options = given(visit, [*_MAIN, *_MORE])
        if visit.errors:
            return None
        found = assign(source(), **options, **context["columns"].reading)
        return handed_out(found, "places")

    return context | {"labels": ASSIGN.labels | labels, "main": _MAIN, "more": _MORE} | worked_out(visit, work, "file")


def _example(t: Translator) -> tuple[list[list[str]], dict[str, str]]:
    clubs, lot = [t("Robotics"), t("Drama"), t("Chess"), t("Choir")], Random(0)
    rows = [
        [
            t("Student {number:d}", number=number),
            *sorted(clubs, key=lambda club: lot.random() * (2 + clubs.index(club)))[:3],
        ]
        for number in range(1, 13)
    ]
    return [[t("Name"), t("First choice"), t("Second choice"), t("Third choice")], *rows], {"seats": "3"}
