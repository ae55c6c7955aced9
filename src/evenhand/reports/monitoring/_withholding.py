"""A monitor's result with only the figures that `safe_cuts` allows. Alarms and verdicts stay those of everybody."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from evenhand.auditing import Audit, Breakdown, break_down, breakdown_keys, group_by
from evenhand.governance import Cuts, Sliced, cells_outside, groups_aside, outcome_kinds, safe_cuts
from evenhand.monitoring import Measure, Who, among
from evenhand.reports.withheld import withheld_notes
from evenhand.stats import Bounds, Integers, Mask

if TYPE_CHECKING:
    from evenhand.monitoring import Alarm, Monitoring, Timeline

#: The measures that stand for all those with the same people behind them.
_DECISIONS, _OUTCOMES = Measure("selection"), Measure("base_rate")


def without_few(result: Monitoring) -> Monitoring:
    shown = _Shown(result)
    periods = np.arange(len(result.periods) + 1)

    def drawn(who: Who) -> bool:
        return bool(shown.over(_DECISIONS, who, periods[1:], periods[1:] + 1).mean() > 0.5)

    if shown.aside or not all(map(drawn, {line.against for line in result.timelines if line.against})):
        result = among(result, partial(cells_outside, aside=shown.aside), drawn)

    def masked(line: Timeline) -> Timeline:
        whos = [who for who in (line.who, line.against) if who]
        seen = np.all([shown.over(line.measure, who, periods, periods + 1) for who in whos], axis=0)
        return replace(line, bounds=Bounds(*(np.where(seen, column, np.nan) for column in line.bounds)))

    def bare(alarm: Alarm) -> Alarm:
        steps = [(step.who, np.array(step.span)) for step in (alarm.moved, alarm.against) if step]
        if all(shown.over(alarm.measure, who, span[:-1], span[1:]).all() for who, span in steps):
            return alarm
        return replace(alarm, moved=alarm.moved._replace(before=np.nan, after=np.nan))

    timelines = tuple(map(masked, result.timelines))
    lacking = any((np.isnan(line.bounds.value) & (line.size > 0)).any() for line in timelines if not line.against)
    crossed = len(result.standing.table.groups) > 1
    notes = withheld_notes(shown.least, lacks=lacking or bool(shown.aside), sets_aside=crossed and bool(shown.aside))
    return replace(
        result,
        alarms=tuple(map(bare, result.alarms)),
        early_warnings=tuple(map(bare, result.early_warnings)),
        timelines=timelines,
        standing=_standing(result.standing, shown),
        notes=(*notes, *result.notes),
    )


class _Shown:
    """Which runs of periods a figure may be given for.

    The baseline, the complete periods and the unfinished ones are cut apart, since only the complete have a total.
    """

    def __init__(self, result: Monitoring) -> None:
        self.result, self.least, table = result, result.settings.audit.min_shown, result.counts.decisions.table
        self.complete = 1, 1 + max(sum(period.complete for period in result.periods), 1)
        self.parts = list(pairwise(dict.fromkeys([0, *self.complete, len(result.periods) + 1])))
        layers = [self._layer(measure, *self.complete) for measure in (_DECISIONS, _OUTCOMES)]
        self.aside = groups_aside([Sliced(table), *layers], self.least)
        self.cuts = cache(self._cuts)

    def over(self, measure: Measure, who: Who, starts: Integers, stops: Integers) -> Mask:
        """For each run of periods, from its start up to its stop."""
        own = _OUTCOMES if measure.needs_outcomes else measure if measure in self.result.counts.values else _DECISIONS
        shown = np.ones(len(starts), bool)
        # The mix gives only the groups' sizes.
        for layer in () if measure.kind == "mix" else {_DECISIONS, own}:
            for first, last in self.parts:
                cuts = self.cuts(layer, first, last)[who.by, who.group]
                start, stop = (ends.clip(first, last) - first for ends in (starts, stops))
                shown &= (start == stop) | (cuts[start] & cuts[stop])
        return shown

    def _cuts(self, measure: Measure, first: int, last: int) -> Cuts:
        wanted = {cut - first for alarm in self.result.alarms for cut in alarm.moved.span}
        return safe_cuts(self._layer(measure, first, last), self.aside, self.least, wanted)

    def _layer(self, measure: Measure, first: int, last: int) -> Sliced:
        column = self.result.counts.values.get(measure)
        counted = column.counted if column else self.result.counts.decisions
        kinds: Sequence[Mask | bool] = [column.slot > 0] if column else [True]
        if measure == _OUTCOMES:
            kinds = outcome_kinds(counted.table)
        within = (counted.period >= first) & (counted.period < last)
        return Sliced(counted.table, [within & kind for kind in kinds], (counted.period - first) * within, last - first)


def _standing(audit: Audit, shown: _Shown) -> Audit:
    """Everybody's verdicts, over the groups whose decisions may be given for all complete periods together."""
    cuts, table = shown.cuts(_DECISIONS, *shown.complete), audit.table

    def again(whole: Breakdown, positions: Sequence[int]) -> Breakdown:
        grouping = group_by(table, positions)
        kept = np.array([cuts[whole.by, group][0] for group in grouping.groups])[grouping.of_cell]
        kept &= cells_outside(table, shown.aside)
        if kept.all():
            return whole
        groups = break_down(table.take(kept), positions, None, audit.settings).groups if kept.any() else ()
        return replace(whole, groups=groups, reference=None)

    return replace(audit, breakdowns=tuple(map(again, audit.breakdowns, breakdown_keys(table))))
