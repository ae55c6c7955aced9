"""A sweep without the figures that rest on a handful of people. The verdicts stay those of everybody."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from evenhand.auditing import CRITERIA, Criterion, Estimate, Rate, RateName

if TYPE_CHECKING:
    from evenhand.explaining import AtThreshold, Sweep, SweptBreakdown


def without_few(result: Sweep) -> Sweep:
    return replace(result, breakdowns=tuple(_breakdown(result, breakdown) for breakdown in result.breakdowns))


def _breakdown(result: Sweep, breakdown: SweptBreakdown) -> SweptBreakdown:
    least, direction, groups = result.settings.min_shown, result.table.direction, range(len(breakdown.groups))
    tiny = [size < least for size in breakdown.sizes]
    # With few on one side of the outcome, any rate of outcomes tells how those few were scored.
    sides: tuple[RateName, ...] = ("tpr", "fpr")
    blind = [
        tiny[at] or any(0 < s.rates[side][at].total < least for s in breakdown.steps for side in sides) for at in groups
    ]

    def step(found: AtThreshold) -> AtThreshold:
        gone = {
            name: [
                (tiny if name in ("selection", "favourable") else blind)[at] or 0 < rates[at].total < least
                for at in groups
            ]
            for name, rates in found.rates.items()
        }
        rates = {
            name: [Rate(reason="withheld") if gone[name][at] else own[at] for at in groups]
            for name, own in found.rates.items()
        }
        criteria = {
            name: _unless(
                any(
                    gone[rate][at] and breakdown.compared[at]
                    for rate in CRITERIA[name].compared(direction)
                    for at in groups
                ),
                each,
            )
            for name, each in found.criteria.items()
        }
        return replace(found, rates=rates, criteria=criteria)

    steps = {id(found): step(found) for found in breakdown.steps}
    thin = any(blind[at] and breakdown.compared[at] for at in groups)
    return replace(
        breakdown,
        steps=tuple(steps.values()),
        today=steps.get(id(breakdown.today)),
        score_criteria={name: _unless(thin, each) for name, each in breakdown.score_criteria.items()},
        auc=tuple(Estimate(reason="withheld") if blind[at] else breakdown.auc[at] for at in groups),
    )


def _unless(withheld: bool, criterion: Criterion) -> Criterion:
    return replace(criterion, value=None, low=None, high=None, observed=None) if withheld else criterion
