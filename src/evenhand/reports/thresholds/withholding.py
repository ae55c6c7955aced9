"""A sweep with only the figures that `safe_cuts` allows. The verdicts stay those of everybody."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from evenhand.auditing import CRITERIA, Criterion, Estimate, Rate, score_scale
from evenhand.explaining import sweep_at
from evenhand.governance import Cuts, Sliced, cells_outside, groups_aside, safe_cuts
from evenhand.i18n import Message
from evenhand.reports.withheld import withheld_notes
from evenhand.tables import UNKNOWN, CountTable

if TYPE_CHECKING:
    from evenhand.explaining import AtThreshold, Sweep, SweptBreakdown

_DECISION_RATES = ("selection", "favourable")


def without_few(result: Sweep) -> tuple[Sweep, list[Message]]:
    """With the notes on what it lacks.

    How many of a group pass a threshold rests on the whole group. But two thresholds' rates of outcomes tell the
    outcomes of those in between, who must therefore be enough people.
    """
    table, first, least = result.table, result.breakdowns[0], result.settings.min_shown
    assert table.bins is not None
    bins = table.bins.of(np.array([step.threshold for step in first.steps]))
    slices = (np.searchsorted(bins, table.bin, "right") - 1).clip(0)
    layers = [
        Sliced(table),
        Sliced(table, [table.outcome == 1, table.outcome == 0]),
        Sliced(table, [table.outcome != UNKNOWN], slices, len(bins)),
    ]
    today = [at for at, step in enumerate(first.steps) if step is first.today]
    aside = groups_aside(layers, least)
    sizes, sides, known = (safe_cuts(layer, aside, least, today) for layer in layers)
    outcomes = {key: cuts & sizes[key][0] & sides[key][0] for key, cuts in known.items()}
    kept, counted, steps = cells_outside(table, aside), result, list(range(len(bins)))
    if aside and kept.any():
        counted = sweep_at(table.take(kept), result.settings, bins)
        # A threshold that passes only people who are left out is their own score.
        steps = sorted({*slices[kept].tolist(), *today})
    pairs = zip(result.breakdowns, counted.breakdowns, strict=True)
    breakdowns = tuple(_breakdown(result, whole, own, steps, sizes, outcomes) for whole, own in pairs)
    if table.outcome_column and kept.any():
        breakdowns = tuple(_by_band(breakdowns, counted.table, least))
    lacks = not all(cuts.all() for (by, _), cuts in outcomes.items() if by)
    notes = withheld_notes(least, lacks=lacks, sets_aside=bool(aside) and len(table.groups) > 1)
    return replace(result, breakdowns=breakdowns), notes


def _breakdown(
    result: Sweep, whole: SweptBreakdown, counted: SweptBreakdown, steps: list[int], sizes: Cuts, outcomes: Cuts
) -> SweptBreakdown:
    """The verdicts of ``whole``, with the figures of ``counted``, which may lack some people."""
    place = {group: at for at, group in enumerate(counted.groups)}
    sized = np.array([sizes[whole.by, group][0] for group in whole.groups])
    cuts, compared = np.array([outcomes[whole.by, group] for group in whole.groups]), np.array(whole.compared)

    def step(at: int) -> AtThreshold:
        found, own = whole.steps[at], counted.steps[at]
        shown = {name: sized if name in _DECISION_RATES else cuts[:, at] for name in found.rates}
        rates = {
            name: [
                own.rates[name][place[group]] if show else Rate(reason="withheld")
                for group, show in zip(whole.groups, shown[name], strict=True)
            ]
            for name in found.rates
        }
        criteria = {}
        for name, verdict in found.criteria.items():
            needs = CRITERIA[name].compared(result.table.direction)
            criteria[name] = _figure(verdict, own.criteria[name], all(shown[rate][compared].all() for rate in needs))
            # Where this changes along the thresholds would show the scores of a group that has no figures at all.
            if not (sized if set(needs) <= set(_DECISION_RATES) else cuts[:, 0])[compared].all():
                criteria[name] = replace(criteria[name], observed=None)
        return replace(found, selection=own.selection, rates=rates, criteria=criteria)

    shown = {id(whole.steps[at]): step(at) for at in steps}
    return replace(
        whole,
        steps=tuple(shown.values()),
        today=shown.get(id(whole.today)),
        score_criteria={
            name: _figure(found, counted.score_criteria[name], bool(cuts[compared, 0].all()))
            for name, found in whole.score_criteria.items()
        },
        auc=tuple(
            counted.auc[place[group]] if show else Estimate(reason="withheld")
            for group, show in zip(whole.groups, cuts[:, 0], strict=True)
        ),
    )


def _by_band(breakdowns: Sequence[SweptBreakdown], table: CountTable, least: int) -> Iterator[SweptBreakdown]:
    """The gap in calibration is that of one band of scores, where a group may have a few people."""
    assert table.bins is not None
    band = score_scale(table, table.bins).band
    cuts = safe_cuts(Sliced(table, [table.outcome != UNKNOWN], band, int(band.max()) + 1), (), least)
    for each in breakdowns:
        thick = all(cuts.get((each.by, group), np.True_).all() for group in compress(each.groups, each.compared))
        criteria = {
            name: _figure(found, found, thick or name != "calibration") for name, found in each.score_criteria.items()
        }
        yield replace(each, score_criteria=criteria)


def _figure(whole: Criterion, counted: Criterion, shown: bool) -> Criterion:
    value = counted.value if shown and counted.verdict == whole.verdict else None
    return replace(whole, value=value, low=None, high=None)
