"""Dividing goods: a grid of values in, and the division with each person's page out."""

from typing import Any

from evenhand.goods import DIVIDE, RULES, divide
from evenhand.i18n import Translator, msg
from evenhand.reports.goods.rules import RULE_WORDS
from evenhand.web._sheet import LABELS, Sheet, edited_sheet
from evenhand.web._shelf import Kept
from evenhand.web._visit import Context, Visit
from evenhand.web.pages._fields import LONGEST_SOLVE, Field, given, labelled
from evenhand.web.pages._results import handed_out, worked_out
from evenhand.web.pages.sharing import CHECK_TIME, ESTATE, LAYOUT

_MORE = (
    CHECK_TIME,
    Field(DIVIDE["same_scale"], msg("Scale each person's values to add up to 100")),
    Field(DIVIDE["insist"]),
    *LAYOUT,
)
_LABELS = {
    **LABELS,
    **DIVIDE.only("blank_is_zero", "rule", "time_limit").labels,
    "seed": msg("Seed"),
    "top_ups": msg("The values are money"),
    "order random": msg("Draw lots for who comes first"),
}


def page(visit: Visit) -> Context:
    t = visit.t
    visit.default({"rule": "nash", "time_limit": 20, "seed": 0})
    labels = _LABELS | labelled(visit, [*ESTATE, *_MORE])
    sheet = edited_sheet(visit, _estate(t))
    return {
        "sheet": sheet,
        "labels": labels,
        "rules": [(rule, t(RULE_WORDS[rule].name), t(RULE_WORDS[rule].aim)) for rule in RULES],
        "estate": ESTATE,
        "more": _MORE,
        **worked_out(visit, lambda: _divided(sheet, visit), "values"),
    }


def _divided(sheet: Sheet, visit: Visit) -> Kept[Any] | None:
    estate, more, by_lot = given(visit, ESTATE), given(visit, _MORE), bool(visit.text("by_lot"))
    if visit.errors:
        return None
    top_ups = bool(visit.text("top_ups") or estate)
    if top_ups and visit.text("rule") == "nash":
        # The rule that the page opens with stands for none named. The form then shows the one that is used.
        visit.fill({"rule": "settlement"})
    division = divide(
        sheet.table(visit),
        visit.choice("rule", RULES),
        separator="comma",
        entitlements=sheet.entitlements(),
        top_ups=top_ups,
        order="random" if by_lot else None,
        seed=visit.whole("seed", 0, 10**9) if by_lot else 0,
        time_limit=float(visit.within("time_limit", 1, LONGEST_SOLVE)),
        **estate,
        **more,
    )
    return handed_out(division, "division")


def _estate(t: Translator) -> list[list[object]]:
    values = (
        (24000, 9000, 1500, 6000, 2500, 1000),
        (21000, 11000, 7000, 3000, 1200, 700),
        (19000, 8000, 2500, 9500, 4000, 1600),
    )
    return [
        ["", t("Cottage"), t("Car"), t("Piano"), t("Painting"), t("Ring"), t("Photo albums")],
        *([t("Heir {number:d}", number=number), *row] for number, row in enumerate(values, 1)),
    ]
