"""A monitor's result without the figures that rest on a handful of people. The alarms stay those of everybody."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from evenhand.governance import handed_over
from evenhand.stats import Bounds

if TYPE_CHECKING:
    from evenhand.monitoring import Alarm, Monitoring, Timeline


def without_few(result: Monitoring) -> Monitoring:
    least = result.settings.audit.min_shown
    own = {(line.measure.kind, line.who): line.size for line in result.timelines if not line.against}

    def masked(line: Timeline) -> Timeline:
        kind = "selection" if line.measure.kind == "impact_ratio" else line.measure.kind
        size = np.minimum(line.size, own.get((kind, line.against), line.size) if line.against else line.size)
        return replace(line, bounds=Bounds(*(np.where(size < least, np.nan, column) for column in line.bounds)))

    def bare(alarm: Alarm) -> Alarm:
        # Both figures go, since either gives the other back from the group's total.
        if all(round(step.fewest, 6) >= least for step in (alarm.moved, alarm.against) if step):
            return alarm
        return replace(alarm, moved=alarm.moved._replace(before=np.nan, after=np.nan))

    return replace(
        result,
        alarms=tuple(map(bare, result.alarms)),
        early_warnings=tuple(map(bare, result.early_warnings)),
        timelines=tuple(map(masked, result.timelines)),
        standing=handed_over(result.standing).audit,
    )
