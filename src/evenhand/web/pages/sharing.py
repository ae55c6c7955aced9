"""Splitting a rent and sharing chores: a grid of values in, and each person's part out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from evenhand import goods
from evenhand.goods import CHORES, DIVIDE, RENT
from evenhand.i18n import Translator, msg
from evenhand.options import number
from evenhand.web._sheet import LABELS, edited_sheet
from evenhand.web._shelf import Kept
from evenhand.web._visit import Context, Visit
from evenhand.web.pages._fields import LONGEST_SOLVE, SEED_FIELD, TIME_FIELD, Field, given, labelled
from evenhand.web.pages._results import handed_out, worked_out

#: In place of a cost, where somebody cannot do a chore.
CANNOT = "x"


@dataclass(frozen=True)
class Sharing:
    """One way of sharing things out, with the fields that stand open and those that are folded away."""

    name: str
    function: Callable[..., Any]
    main: tuple[Field, ...]
    more: tuple[Field, ...]

    def of(self, values: Any, visit: Visit, *others: Field, **options: Any) -> Kept[Any] | None:
        options |= given(visit, [*self.main, *self.more, *others])
        if visit.errors:
            return None
        return handed_out(self.function(values, **options), self.name)


_LOT = (
    Field(
        DIVIDE["order"],
        msg("Who wins a tie"),
        choices={"": (msg("Whoever is listed first"),), "random": (msg("Draw lots"),)},
    ),
    SEED_FIELD,
    TIME_FIELD,
)
_BUDGETS = Field(RENT["budgets"], msg("The most that each can pay"), msg("A line for each, as in “Name = 900”."))
TIMETABLE = Field(
    CHORES["timetable"],
    msg("Timetable"),
    msg("A table with the headings name, days, start and end. Nobody gets two that overlap."),
)
CLASHES = Field(CHORES["clashes"], msg("What cannot go together"), msg("A line for each, as in “A = B, C”."))
CHECK_TIME = Field(DIVIDE["check_time"].but(kind=number(1, LONGEST_SOLVE)), msg("Time for the checks, in seconds"))
LAYOUT = (
    Field(DIVIDE["ignore"], msg("Columns to leave out"), msg("Their headings, with semicolons between."), "list"),
    Field(DIVIDE["transpose"], msg("The people are the columns")),
)
_UNAVAILABLE = Field(CHORES["unavailable"].but(default=CANNOT), msg("The mark for “cannot do it”"))
ESTATE = (
    Field(DIVIDE["cash"], msg("Cash in the estate"), shown_as="text"),
    Field(DIVIDE["debts"], msg("Debts of the estate"), shown_as="text"),
    Field(DIVIDE["splittable"], msg("Goods that can be split"), msg("Their names, with semicolons between."), "list"),
    _BUDGETS,
    Field(DIVIDE["bequests"], msg("What the will already gives"), msg("A line for each, as in “Name = Ring”.")),
    Field(DIVIDE["count_bequests"], msg("What the will gives counts toward the heir's share")),
)

RENTING = Sharing(
    "rent",
    goods.rent,
    (Field(RENT["rent"], msg("The whole rent"), shown_as="text"),),
    (
        Field(RENT["seats"], msg("Shared rooms"), msg("How many people each takes, as in “Attic = 2”.")),
        _BUDGETS,
        *_LOT,
        Field(RENT["same_scale"], msg("The values are points, and not money")),
        Field(RENT["insist"]),
    ),
)
WORKING = Sharing(
    "chores",
    goods.chores,
    (
        Field(CHORES["quantities"], msg("How often each is done"), msg("Once, unless you say, as in “Dishes = 7”.")),
        Field(CHORES["shares"], msg("Unequal shares of the work"), msg("A line for everybody, as in “Name = 2”.")),
    ),
    (
        Field(CHORES["seats"], msg("People needed for each"), msg("One number for all, or lines such as “Night = 2”.")),
        Field(CHORES["loads"], msg("The most tasks for a person"), msg("One number for all, or a line for each.")),
        Field(
            CHORES["barred"], msg("Chores that a person cannot do"), msg("A line for each person, as in “Name = A, B”.")
        ),
        CLASHES,
        TIMETABLE,
        *_LOT,
        CHECK_TIME,
        Field(CHORES["insist"]),
    ),
)
#: Here the values are money, as an estate's are.
SETTLING = Sharing(
    "division",
    lambda values, **options: goods.divide(values, top_ups=True, **options),
    (
        Field(DIVIDE["entitlements"], msg("Unequal shares"), msg("A line for everybody, as in “Name = 1/4”.")),
        *ESTATE[:2],
    ),
    (*ESTATE[2:], *_LOT, CHECK_TIME, Field(DIVIDE["insist"])),
)
#: Nobody sees what unit the others use, so larger numbers must win nothing.
DIVIDING = Sharing("division", partial(goods.divide, same_scale=True), (), (*_LOT, CHECK_TIME))


def rent_page(visit: Visit) -> Context:
    if visit.action in ("", "example", "clear"):
        visit.fill({"rent": "" if visit.action == "clear" else 2400})
    return _page(visit, RENTING, _rooms(visit.t))


def chores_page(visit: Visit) -> Context:
    return _page(visit, WORKING, _chores(visit.t), _UNAVAILABLE)


def _page(visit: Visit, job: Sharing, example: list[list[object]], *others: Field) -> Context:
    others += LAYOUT
    labels = labelled(visit, [*job.main, *job.more, *others])
    sheet = edited_sheet(visit, example)

    def work() -> Kept[Any] | None:
        return job.of(sheet.table(visit), visit, *others, separator="comma")

    return {
        "sheet": sheet,
        "labels": {**LABELS, "blank_is_zero": DIVIDE.labels["blank_is_zero"], **labels},
        "main": job.main,
        "more": (*job.more, *others),
        **worked_out(visit, work, "values"),
    }


def _rooms(t: Translator) -> list[list[object]]:
    values = ((1100, 800, 500), (950, 900, 550), (850, 800, 750))
    return [
        ["", t("Front room"), t("Garden room"), t("Attic")],
        *([t("Tenant {number:d}", number=number), *row] for number, row in enumerate(values, 1)),
    ]


def _chores(t: Translator) -> list[list[object]]:
    costs = ((20, 25, 5, 60, 40, 45), (45, 15, 10, 40, 30, 60), (60, 30, 20, 90, 30, 40))
    return [
        ["", t("Cooking"), t("Dishes"), t("Bins"), t("Bathroom"), t("Floors"), t("Shopping")],
        *([t("Flatmate {number:d}", number=number), *row] for number, row in enumerate(costs, 1)),
    ]
