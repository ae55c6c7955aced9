"""Figures by period, for drawing. Their intervals hold one period at a time, and raise no alarm."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from evenhand.auditing import Audit, Tally, effective_size, shares
from evenhand.monitoring._history import Binned, Cohort
from evenhand.monitoring._measures import GAP_RATES, FollowedRate
from evenhand.monitoring._subjects import Level, Measure, Who
from evenhand.monitoring._watches import GroupWatch
from evenhand.stats import Bounds, Floats, critical_z, difference, divide, ratio, wilson


@dataclass(frozen=True, eq=False)
class Timeline:
    """Entry 0 is the baseline's, and entry i the i-th period's. An undefined figure is NaN.

    The figure is a share, except that a numeric column with no ``level`` gives its mean. With ``against``, it is the
    group's rate less that group's, or for the impact ratio their quotient.
    """

    measure: Measure
    who: Who
    bounds: Bounds
    #: The people behind each figure: an effective number under sampling weights.
    size: Floats
    level: Level | None = None
    against: Who | None = None


def rate_timeline(who: Who, tally: Tally, rate: FollowedRate, alpha: float) -> Timeline:
    found = shares(tally, rate)
    return Timeline(Measure(rate), who, found.bounds(alpha), found.size)


def share_timeline(measure: Measure, watch: GroupWatch, level: Level | None, alpha: float) -> Timeline:
    index = watch.levels.index(level) if level else 0
    hits, (total, squared) = watch.tracks.hits[0, index], watch.tracks.total[:, index]
    size = effective_size(total, squared)
    return Timeline(measure, watch.who, wilson(np.minimum(divide(hits, total), 1), size, alpha), size, level)


def mean_timelines(measure: Measure, column: Binned, cohorts: list[Cohort], alpha: float) -> Iterator[Timeline]:
    table, known, centre = column.counted.table, column.slot > 0, column.centre or 0
    amounts = (table.weight * known, table.weight_squared * known, table.sums["offset"], table.sums["offset_squared"])
    for cohort in cohorts:
        weight, squared, first, second = (cohort.add(amount)[0] for amount in amounts)
        mean, size = divide(first, weight), effective_size(weight, squared)
        variance = divide(np.maximum(divide(second, weight) - mean**2, 0), np.maximum(size - 1, 0))
        value, margin = centre + mean, critical_z(alpha) * np.sqrt(variance)
        yield Timeline(measure, cohort.who, Bounds(value, value - margin, value + margin), size)


def gap_timelines(standing: Audit, tallies: Mapping[Who, Tally], alpha: float) -> Iterator[Timeline]:
    """Each group beside its breakdown's reference group."""
    for breakdown in standing.breakdowns:
        if breakdown.reference is None:
            continue
        reference = Who(breakdown.by, breakdown.groups[breakdown.reference].group)
        rates = GAP_RATES if standing.table.outcome_column else GAP_RATES[:1]
        theirs = {rate: shares(tallies[reference], rate).bounds(alpha) for rate in rates}
        favoured = shares(tallies[reference], "favourable").bounds(alpha)
        for who in (Who(breakdown.by, result.group) for result in breakdown.groups if result.compared):
            if who == reference:
                continue
            own = shares(tallies[who], "favourable")
            quotient = ratio(own.bounds(alpha), favoured)
            yield Timeline(Measure("impact_ratio"), who, quotient, own.size, against=reference)
            for rate in rates:
                own = shares(tallies[who], rate)
                gap = difference(own.bounds(alpha), theirs[rate])
                yield Timeline(Measure(rate), who, gap, own.size, against=reference)
