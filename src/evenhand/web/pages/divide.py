"""Dividing goods: a grid of values in, and the division with each person's page out."""

from dataclasses import replace
from functools import partial

from evenhand.goods import ALLOCATION_TABLE, RULES, Division, divide
from evenhand.i18n import Translator, msg
from evenhand.reports import html
from evenhand.reports.document import Block, Document, Section
from evenhand.reports.goods.pages import person_blocks
from evenhand.reports.goods.rules import RULE_WORDS
from evenhand.reports.personal import private_page
from evenhand.reports.render import report_document
from evenhand.web._sheet import LABELS, Sheet, edited_sheet
from evenhand.web._shelf import Kept, Writer
from evenhand.web._visit import Context, Visit

LONGEST_SOLVE = 120

_LABELS = {
    **LABELS,
    "blank_is_zero": msg("Count empty cells as 0"),
    "rule": msg("Rule"),
    "time_limit": msg("Time limit, in seconds"),
}


def page(visit: Visit) -> Context:
    t = visit.t
    visit.default({"rule": "nash", "time_limit": 20, "seed": 0})
    sheet = edited_sheet(visit, _estate(t))
    kept = visit.recall(Kept) if visit.action == "redraw" else None
    if visit.action == "run" and not visit.errors:
        with visit.attempt("values"):
            kept = visit.keep(_divided(sheet, visit))
    context: Context = {
        "sheet": sheet,
        "labels": _LABELS,
        "rules": [(rule, t(RULE_WORDS[rule].name), t(RULE_WORDS[rule].aim)) for rule in RULES],
        "report": None,
    }
    if kept and isinstance(kept.result, Division):
        report = report_document(kept.result, t)
        context["report"] = replace(report, blocks=[block for block in report.blocks if not _holds_pages(block)])
        context["people"] = [_own_page(kept.result, person, t) for person in range(len(kept.result.allocation))]
    return context


def _divided(sheet: Sheet, visit: Visit) -> Kept[Division]:
    by_lot, top_ups, rule = bool(visit.text("by_lot")), bool(visit.text("top_ups")), visit.choice("rule", RULES)
    division = divide(
        sheet.table(visit),
        # The rule that the page opens with stands for none named.
        None if top_ups and rule == "nash" else rule,
        separator="comma",
        entitlements=sheet.entitlements(),
        top_ups=top_ups,
        order="random" if by_lot else None,
        seed=visit.whole("seed", 0, 10**9) if by_lot else 0,
        time_limit=float(visit.within("time_limit", 1, LONGEST_SOLVE)),
    )
    files: dict[str, Writer] = {
        f"person-{person + 1}.html": partial(_own_file, division, person) for person in range(len(division.allocation))
    }
    files["allocation.csv"] = lambda _: ALLOCATION_TABLE.to_bytes(division.to_records(), ".csv")
    files["allocation.xlsx"] = lambda _: ALLOCATION_TABLE.to_bytes(division.to_records(), ".xlsx")
    return Kept(division, "division", files)


def _own_page(division: Division, person: int, t: Translator) -> Document:
    return private_page(division.instance.people[person], person_blocks(division, person, t), t)


def _own_file(division: Division, person: int, t: Translator) -> str:
    return html.page(_own_page(division, person, t), t)


def _holds_pages(block: Block) -> bool:
    """Here each person's page has a tab of its own."""
    return isinstance(block, Section) and any(
        isinstance(part, Section) and part.kind == "page" for part in block.blocks
    )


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
