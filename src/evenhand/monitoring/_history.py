"""Dated decisions as plain arrays, and their sums by group and period."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing import Tally, breakdown_keys, group_by
from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.monitoring._evidence import Floats, Indexes
from evenhand.monitoring._periods import Moments
from evenhand.monitoring._subjects import EVERYONE, Measure, Who
from evenhand.tables import Category, CountTable, regrouped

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

    def tally(self, cell: NDArray[np.integer]) -> Tally:
        """An audit's tally in which each period stands as a group. ``cell`` is each row's decision × outcome."""
        people, weight, squared = (
            sums.T.reshape(-1, 2, 3) for sums in (self.add(self.table.people, cell, 6), *self.weights(cell, 6))
        )
        has_outcome = self.table.outcome_column is not None
        return Tally((self.who.group,) * self.periods, people, weight, squared, self.table.direction, has_outcome)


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


def pooled(table: CountTable, kept: NDArray[np.bool_]) -> CountTable:
    """The kept cells with like ones added up, so that a result holds no one's row."""
    arrays: dict[str, Any] = {
        name: values[kept] for name, values in vars(table).items() if isinstance(values, np.ndarray)
    }
    return regrouped(replace(table, **arrays))
