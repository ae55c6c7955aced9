"""The simulations. While a slider moves they show the summary and one chart, since a whole report takes seconds."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Literal

from evenhand.i18n import msg
from evenhand.reports.document import Block, Picture, Section
from evenhand.reports.render import report_document, summary_document
from evenhand.result import Result
from evenhand.simulation import simulate_bisection, simulate_feedback, simulate_lottery, simulate_strategic
from evenhand.web._shelf import Kept
from evenhand.web._visit import Context, Visit

_REGIONS = (msg("North"), msg("South"), msg("East"), msg("West"), msg("Centre"), msg("Harbour"))
#: Each region's starting record and true rate, until the user moves them.
_STARTS = ((6, 3), (5, 3), (4, 5), (3, 2), (5, 1), (2, 4))
_MOST_DAYS = 1000
_EXAMPLES: tuple[Literal["small", "large"], ...] = ("small", "large")
_MODELS: tuple[Literal["greedy", "urn"], ...] = ("greedy", "urn")


def strategic_page(visit: Visit) -> Context:
    visit.default(
        {"example": "small", "approve_at": 0.6, "budget_a": 0.15, "budget_b": 0.03, "subsidy": 0, "mistake_cost": 1}
    )
    return _shown(visit, "strategic", _strategic)


def feedback_page(visit: Visit) -> Context:
    visit.default({"regions": 2, "days": 100, "explore": 0, "model": "greedy"})
    for region, (record, rate) in enumerate(_STARTS, 1):
        visit.default({f"record_{region}": record, f"rate_{region}": rate})
    return {**_shown(visit, "feedback", _feedback), "regions": _REGIONS, "most_days": _MOST_DAYS}


def lottery_page(visit: Visit) -> Context:
    visit.default({"chance": 0.2})
    return _shown(visit, "lottery", lambda visit: simulate_lottery(visit.within("chance", 0, 1)))


def bisection_page(visit: Visit) -> Context:
    visit.default({"steps": 8, "share": 0.5, "left": 0.25})
    return _shown(visit, "bisection", _bisection)


def _bisection(visit: Visit) -> Result:
    left = visit.within("left", 0, 1)
    return simulate_bisection([left, 1 - left], share=visit.within("share", 0.05, 1), steps=visit.whole("steps", 1, 12))


def _strategic(visit: Visit) -> Result:
    return simulate_strategic(
        example=visit.choice("example", _EXAMPLES),
        approve_at=visit.within("approve_at", 0, 1),
        budget={"A": visit.within("budget_a", 0, 1), "B": visit.within("budget_b", 0, 1)},
        subsidy={"B": visit.within("subsidy", 0, 0.95)},
        false_approval_cost=visit.within("mistake_cost", 0.25, 5),
    )


def _feedback(visit: Visit) -> Result:
    regions = range(1, visit.whole("regions", 2, len(_REGIONS)) + 1)
    return simulate_feedback(
        [visit.number(f"record_{region}") for region in regions],
        [visit.number(f"rate_{region}") for region in regions],
        regions=[visit.t(name) for name in _REGIONS[: len(regions)]],
        days=visit.whole("days", 1, _MOST_DAYS),
        model=visit.choice("model", _MODELS),
        explore=visit.within("explore", 0, 1),
        per_visit=bool(visit.text("per_visit")),
        incidents="poisson" if visit.text("chance") else "steady",
    )


def _shown(visit: Visit, name: str, simulate: Callable[[Visit], Result]) -> Context:
    context: Context = {"report": None, "preview": None}
    with visit.attempt():
        result = simulate(visit)
        report = report_document(result, visit.t)
        if visit.action == "run" or (visit.action == "redraw" and visit.text("kept")):
            visit.keep(Kept(result, name))
            context["report"] = report
        else:
            lead, *rest = summary_document(result, visit.t).blocks
            context["preview"] = [lead, *_effect_of_subsidy(report.blocks), *islice(_charts(report.blocks), 1), *rest]
    return context


def _effect_of_subsidy(blocks: Iterable[Block]) -> list[Block]:
    """The chart is of today, without the subsidy, so its slider needs something else to move."""
    for block in blocks:
        if isinstance(block, Section) and block.kind == "subsidy":
            finding, _, at_todays_threshold, _ = block.blocks
            return [finding, at_todays_threshold]
    return []


def _charts(blocks: Iterable[Block]) -> Iterator[Picture]:
    for block in blocks:
        if isinstance(block, Picture):
            yield block
        elif isinstance(block, Section):
            yield from _charts(block.blocks)
