"""Decisions counted by period, and their sums for each group."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing import SLOTS, Sums, Tally, breakdown_keys, group_by
from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.monitoring._periods import Calendar
from evenhand.monitoring._subjects import EVERYONE, Level, Measure, Who
from evenhand.stats import Floats, Integers, Mask
from evenhand.tables import UNKNOWN, CountTable, Times

MOST_GROUP_PERIODS = 200_000


@dataclass(frozen=True, eq=False)
class Counted:
    """A count table whose last stratum is the period. Period 0 is the baseline."""

    table: CountTable
    #: For each cell, whether its outcomes came after the delay.
    late: Mask | np.bool_ = np.False_

    def numbers(self, stratum: int) -> Integers:
        """For each cell, the whole number that is its label in some stratum, or UNKNOWN."""
        table = self.table
        return np.array([*map(int, table.strata[stratum].labels), UNKNOWN])[
            table.codes[:, len(table.groups) :][:, stratum]
        ]

    @cached_property
    def period(self) -> Integers:
        return self.numbers(-1)


@dataclass(frozen=True, eq=False)
class Binned:
    """A score or feature, counted in slots, of which 0 is the empty cell. Its first level is that too."""

    counted: Counted
    slot: Integers
    levels: tuple[Level, ...]
    ready: Mask
    #: For numbers, what the table's sums "offset" and "offset_squared" are measured from.
    centre: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class History:
    """What a monitor reads."""

    decisions: Counted
    times: Times
    calendar: Calendar
    values: Mapping[Measure, Binned]
    #: For each cell of the decisions, whether its people appealed or were harmed.
    events: Mapping[Measure, Mask]
    #: Given the decisions, the first period that awaits outcomes and the first to leave out: the table to audit.
    settled: Callable[[Counted, int, int], CountTable]
    baseline: tuple[str, ...]
    notes: tuple[Message, ...]


@dataclass(frozen=True, eq=False)
class Followed:
    """The counts behind the timelines: a history's, without the outcomes that came too late."""

    decisions: Counted
    values: Mapping[Measure, Binned]
    events: Mapping[Measure, Mask]


@dataclass(frozen=True, eq=False)
class Cohort:
    """One group's cells, ready to be summed by period."""

    who: Who
    cells: Integers | slice
    table: CountTable
    period: Integers
    periods: int

    def add(self, amounts: NDArray[np.number], slot: NDArray[np.integer] | None = None, slots: int = 1) -> Floats:
        """Add up an amount of each cell, into slots × periods."""
        place = self.period if slot is None else slot[self.cells].astype(np.int64) * self.periods + self.period
        sums = np.bincount(place, amounts[self.cells].astype(float, copy=False), slots * self.periods)
        return np.asarray(sums, dtype=float).reshape(slots, self.periods)

    def weights(self, slot: NDArray[np.integer], slots: int) -> Floats:
        """Σw and Σw², as 2 × slots × periods."""
        weight = self.add(self.table.weight, slot, slots)
        squared = (
            self.add(self.table.weight_squared, slot, slots)
            if self.table.weight_column or self.table.repeats
            else weight
        )
        return np.stack([weight, squared])

    def tally(self, slot: NDArray[np.integer]) -> Tally:
        """An audit's tally in which each period stands as a group. ``slot`` is each cell's `slot_of`."""
        weight, squared = self.weights(slot, SLOTS)
        sums = Sums(self.add(self.table.sums["people"], slot, SLOTS).T, weight.T, squared.T)
        has_outcome = self.table.outcome_column is not None
        return Tally.of_slots((self.who.group,) * self.periods, sums, self.table.direction, has_outcome)


def cohorts(table: CountTable, period: Integers, periods: int) -> Iterator[Cohort]:
    """Everyone, then each group of each breakdown."""
    table = table.with_rows_agreeing()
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
        for group, cells in zip(grouping.groups, members, strict=True):
            yield Cohort(Who(grouping.by, group), cells, table, period[cells], periods)
