"""Dated decisions as plain arrays, and their sums by group and period."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing import SLOTS, Sums, Tally, breakdown_keys, group_by
from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.monitoring._evidence import Floats, Indexes
from evenhand.monitoring._periods import Moments
from evenhand.monitoring._subjects import EVERYONE, Measure, Who
from evenhand.tables import Category, CountTable

MOST_GROUP_PERIODS = 200_000


@dataclass(frozen=True, eq=False, kw_only=True)
class History:
    """What a monitor reads. Every array has an entry for each cell of ``table``, which is one row."""

    table: CountTable
    time_column: str
    #: When the decision was made. NaT marks the baseline's rows.
    moments: Moments
    #: When the outcome became known, if a column says.
    outcome_moments: Moments | None = None
    #: The score and the features; NaN is an empty number.
    values: Mapping[Measure, Floats | Category] = field(default_factory=dict)
    events: Mapping[Measure, NDArray[np.bool_]] = field(default_factory=dict)
    baseline: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()


@dataclass(frozen=True, eq=False)
class Cohort:
    """One group's rows, ready to be summed by period."""

    who: Who
    rows: Indexes | slice
    table: CountTable
    period: Indexes
    periods: int

    def add(self, amounts: NDArray[np.number], slot: NDArray[np.integer] | None = None, slots: int = 1) -> Floats:
        """Add up an amount of each row, into slots × periods."""
        place = self.period if slot is None else slot[self.rows].astype(np.int64) * self.periods + self.period
        sums = np.bincount(place, amounts[self.rows].astype(float, copy=False), slots * self.periods)
        return np.asarray(sums, dtype=float).reshape(slots, self.periods)

    def weights(self, slot: NDArray[np.integer], slots: int) -> Floats:
        """Σw and Σw², as 2 × slots × periods."""
        weight = self.add(self.table.weight, slot, slots)
        squared = self.add(self.table.weight_squared, slot, slots) if self.table.weight_column else weight
        return np.stack([weight, squared])

    def tally(self, slot: NDArray[np.integer]) -> Tally:
        """An audit's tally in which each period stands as a group. ``slot`` is each row's `slot_of`."""
        weight, squared = self.weights(slot, SLOTS)
        sums = Sums(self.add(self.table.sums["people"], slot, SLOTS).T, weight.T, squared.T)
        has_outcome = self.table.outcome_column is not None
        return Tally.of_slots((self.who.group,) * self.periods, sums, self.table.direction, has_outcome)


def cohorts(table: CountTable, period: Indexes, periods: int) -> Iterator[Cohort]:
    """Everyone, then each group of each breakdown."""
    groupings = [group_by(table, positions) for positions in breakdown_keys(table)]
    groups = sum(len(grouping.groups) for grouping in groupings)
    if groups * periods > MOST_GROUP_PERIODS:
        message = msg(
            "{groups} groups over {periods} periods are too many to follow: the limit is {most} in all. "
            "Use a longer period with --every, or fewer --group columns.",
            groups=groups,
            periods=periods - 1,
            most=MOST_GROUP_PERIODS,
        )
        raise InputError(message, field="every")
    yield Cohort(EVERYONE, slice(None), table, period, periods)
    for grouping in groupings:
        in_order = np.argsort(grouping.of_cell, kind="stable")
        members = np.split(in_order, np.bincount(grouping.of_cell).cumsum()[:-1])
        for group, rows in zip(grouping.groups, members, strict=True):
            yield Cohort(Who(grouping.by, group), rows, table, period[rows], periods)
