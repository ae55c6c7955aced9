"""Cutting a cake: valuations and a protocol in, and the protocol's steps out."""

from dataclasses import replace

from evenhand.cake import PROTOCOLS, CakeResult, ProtocolName, cut_cake
from evenhand.i18n import Translator, msg
from evenhand.reports.cake.view import how_it_goes, step_by_itself
from evenhand.reports.cake.words import PROTOCOL_WORDS
from evenhand.reports.document import Block, Section
from evenhand.reports.render import report_document
from evenhand.web._sheet import LABELS, Sheet, edited_sheet
from evenhand.web._shelf import Kept
from evenhand.web._visit import Context, Visit
from evenhand.web.pages._fields import LONGEST_SOLVE

_LABELS = {
    **LABELS,
    "blank_is_zero": msg("Count empty cells as 0"),
    "protocol": msg("Protocol"),
    "axis": msg("Your own axis"),
    "insist": msg("The numbers are values as they stand"),
    "unit": msg("Its unit"),
    "time_limit": msg("Time limit, in seconds"),
}
_PROMISES = {
    "envy_free": msg("Nobody envies."),
    "proportional": msg("Everyone gets a fair share."),
    "none": msg("No promise of fairness."),
}
_PLENTY_OF_PEOPLE = 100


def page(visit: Visit) -> Context:
    t = visit.t
    # This protocol suits the example, and whatever table is put in its place.
    visit.default({"protocol": "envy-free", "time_limit": 20, "step": 1})
    sheet = edited_sheet(visit, _working_day(t))
    kept = visit.recall(Kept) if visit.action in ("redraw", "slide") else None
    if visit.action == "run" and not visit.errors:
        # Unless one is typed, the axis is in the grid's headings.
        with visit.attempt("values", {} if visit.text("axis").strip() else {"axis": "values"}):
            kept = visit.keep(Kept(_cut(sheet, visit), "cake"))
            if not visit.again:
                visit.fill({"step": 1})
    context: Context = {
        "sheet": sheet,
        "labels": _LABELS,
        "protocols": [(name, t(PROTOCOL_WORDS[name][0]), _promise(name, t)) for name in PROTOCOLS],
        "report": None,
    }
    if kept and isinstance(kept.result, CakeResult):
        report = report_document(kept.result, t)
        steps, step = len(kept.result.trace), 1
        with visit.attempt():
            step = visit.whole("step", 1, max(steps, 1))
        context |= {
            "report": replace(report, blocks=[block for block in report.blocks if not _tells_steps(block)]),
            "steps": steps,
            # One picture is drawn at a time, so a run may have any number of steps.
            "step": [step_by_itself(kept.result, step - 1, t)] if steps else [],
            "about": how_it_goes(kept.result, t),
        }
    return context


def _cut(sheet: Sheet, visit: Visit) -> CakeResult:
    return cut_cake(
        sheet.table(visit),
        visit.choice("protocol", PROTOCOLS),
        separator="comma",
        decimal=visit.text("decimal") or None,
        axis=visit.text("axis").strip() or None,
        unit=visit.text("unit").strip() or None,
        price_of_fairness=bool(visit.text("price_of_fairness")),
        insist=bool(visit.text("insist")),
        time_limit=float(visit.within("time_limit", 1, LONGEST_SOLVE)),
    )


def _tells_steps(block: Block) -> bool:
    return isinstance(block, Section) and block.kind == "steps"


def _promise(name: ProtocolName, t: Translator) -> str:
    promise = PROTOCOLS[name]
    sentences = [t(_PROMISES[promise.fairness])]
    if promise.fewest == promise.most:
        sentences.append(t("For {n} people.", n=promise.most))
    elif promise.most < _PLENTY_OF_PEOPLE:
        sentences.append(t("For up to {n} people.", n=promise.most))
    return " ".join(sentences)


def _working_day(t: Translator) -> list[list[object]]:
    values = {"A": (8, 8, 5, 1, 1, 1), "B": (1, 2, 6, 6, 4, 1), "C": (2, 1, 1, 4, 8, 8)}
    return [
        ["", *(f"{hour:02}:00-{hour + 1:02}:00" for hour in range(9, 15))],
        *([t("Team {name}", name=name), *row] for name, row in values.items()),
    ]
