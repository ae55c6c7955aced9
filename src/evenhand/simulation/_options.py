"""The simulations' options. Amounts stay as they were written, since they are compared exactly."""

from dataclasses import replace
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import (
    ANY,
    COLUMN,
    DECISIONS,
    READING,
    SEED,
    SWITCH,
    VALUES,
    Option,
    Options,
    choice,
    several,
    whole,
)
from evenhand.spelling import flag

MOST_DAYS = 100_000
MOST_RUNS = 10_000


def _named(given: Any, keyword: str) -> Any:
    """NAME=NUMBER words, or a series, as a mapping. A bare number has the name None."""
    if hasattr(given, "items"):
        return dict(given.items())
    values: dict[str | None, str] = {}
    for word in several(given):
        # "A=1,B=2" is two values, but a name may hold a comma or an equals sign.
        pieces = word.split(",")
        for piece in pieces if all("=" in piece for piece in pieces) else [word]:
            name, _, value = piece.rpartition("=")
            if (name or None) in values:
                raise InputError(
                    msg("{flag} is given twice for {name:q}. Keep one.", flag=flag(keyword), name=name)
                    if name
                    else msg("{flag} takes only one bare number. Write the others as NAME=NUMBER.", flag=flag(keyword)),
                    keyword,
                )
            values[name or None] = value
    return values or None


_BY_NAME = replace(VALUES, checked=_named)

#: What the columns of a table of scores mean.
POPULATION = Options(
    Options(
        DECISIONS["groups"].but("The column of groups."),
        DECISIONS["score"],
        Option("features", _BY_NAME, "COL=WEIGHT: a term of a linear score, in place of --score. Repeatable."),
        DECISIONS["outcome"].but("COL or COL=VALUE,...: who is truly qualified."),
        Option(
            "qualified_at", ANY, "In place of --outcome: a person whose true quality is at or above this is qualified."
        ),
        Option(
            "quality",
            COLUMN,
            "The column of true quality. By default it is the outcome, or else the score before gaming.",
        ),
        DECISIONS.only("count", "bands", "where", "missing"),
        DECISIONS["negative"].but("COL=VALUE,...: the values of the outcome that mean no. Repeatable."),
        DECISIONS.only("real_outcomes", "insist"),
        section="Columns",
    ),
    READING,
)
STRATEGIC = Options(
    Option(
        "example",
        choice("small", "large"),
        "The small example has 20 people. The large one has 2,000, and a linear score.",
    ),
    SEED.but("Draws the large example."),
    POPULATION,
    Options(
        Option("approve_at", ANY, "Today's threshold. A score at or above this is accepted."),
        Option(
            "budget",
            _BY_NAME,
            "GROUP=NUMBER, or one NUMBER for all: what a person can spend on gaming. Without --cost, in points of "
            "score.",
        ),
        Option(
            "cost",
            _BY_NAME,
            "GROUP=NUMBER, or one NUMBER for all: the price of a point of score. Without --budget, a person can spend "
            "1.",
        ),
        Option(
            "subsidy",
            _BY_NAME,
            "GROUP=SHARE: the share of a group's bill that the institution pays. By default, what levels the groups.",
        ),
        Option(
            "feature_cost",
            _BY_NAME,
            "COL=NUMBER: the price of changing a feature by one unit, or inf if it cannot be changed. Repeatable.",
        ),
        Option(
            "false_approval_cost",
            ANY,
            "How many false refusals one false acceptance is worth, in choosing the best threshold.",
            1,
        ),
        Option("max_score", ANY, "The highest score that anyone can show, such as 1 for a probability."),
        section="Gaming",
    ),
)
FEEDBACK = Options(
    Option("records", ANY, "Each region's starting record, with commas between: 6,5.", required=True),
    Option("true_rates", ANY, "Each region's true incidents a day: 3,3.", required=True),
    Option("days", whole(1, MOST_DAYS), "How many days to simulate. One region is visited a day.", 365),
    Option(
        "model",
        choice("greedy", "urn"),
        "The greedy patrol goes where the record is largest. The urn draws a region in proportion to its record.",
        "greedy",
    ),
    Option(
        "explore",
        replace(ANY, typed=float),
        "A remedy: the share of patrols that go to a random region, such as 0.1.",
        0,
    ),
    Option("per_visit", SWITCH, "A remedy: divide each record by its number of visits."),
    Option(
        "incidents",
        choice("steady", "poisson"),
        "A visit finds exactly the true rate, or a Poisson count with that mean.",
        "steady",
    ),
    Option("runs", whole(1, MOST_RUNS), "How often to repeat a simulation that involves chance.", 200),
    Option("regions", ANY, "The regions' names, with commas between."),
    SEED,
)
LOTTERY = Options(
    Option("chance", replace(ANY, typed=float), "The chance q that a refused applicant in group B is approved.", 0.2),
)
BISECTION = Options(
    Option("worths", ANY, "What equally long stretches of the cake are worth, with commas between.", "1,3"),
    Option("share", replace(ANY, typed=float), "The share of the cake's value to cut off.", 0.5),
    Option("steps", whole(1, 20), "How many questions to ask.", 8),
)
