"""People counted by their finest group: what the Local Law 144 tables and suppression both start from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing import Group, group_by
from evenhand.stats import Floats, Indices
from evenhand.tables import UNKNOWN, Category, CountTable, Rows

Counts = NDArray[np.int64]
_SHAPE = (2, 2, 3)


@dataclass(frozen=True, eq=False)
class Cells:
    columns: tuple[str, ...]
    #: A label for every column, in display order.
    groups: tuple[Group, ...]
    #: Groups × decision (0, 1) × score above the median (no, yes) × outcome (0, 1, unknown).
    people: Counts
    #: None where the scores were not split at their median.
    median: float | None = None

    @classmethod
    def of_table(cls, table: CountTable, scores: Floats | None = None) -> Self:
        """``scores``, one for each of the table's cells, splits people at the median."""
        grouping = group_by(table, range(len(table.groups)))
        return cls._counted(
            grouping.by, grouping.groups, grouping.of_cell, table.decision, table.outcome, table.people, scores
        )

    @classmethod
    def of_rows(cls, rows: Rows) -> Self:
        assert rows.decision is not None
        return cls._counted(
            tuple(column.column for column in rows.groups),
            *Category.combined(rows.groups),
            rows.decision,
            np.full(len(rows), UNKNOWN, np.int8) if rows.outcome is None else rows.outcome,
            rows.people,
            rows.score,
        )

    @classmethod
    def _counted(
        cls,
        columns: tuple[str, ...],
        groups: tuple[Group, ...],
        group: Indices,
        decision: NDArray[np.int8],
        outcome: NDArray[np.int8],
        people: Counts,
        scores: Floats | None,
    ) -> Self:
        median, above = None, np.zeros(len(group), np.int8)
        if scores is not None:
            # No score lies between the middle two, so the lower one splits people as the median does, unrounded.
            lower, upper = middle_two(scores, people)
            median, above = (lower + upper) / 2, (scores > lower).astype(np.int8)
        counts = np.zeros((len(groups), *_SHAPE), np.int64)
        np.add.at(counts, (group, decision, above, outcome), people)
        return cls(columns, groups, counts, median).where([bool(people.any()) for people in counts])

    def where(self, kept: Sequence[bool]) -> Self:
        groups = tuple(group for group, keep in zip(self.groups, kept, strict=True) if keep)
        return type(self)(self.columns, groups, self.people[np.array(kept, dtype=bool)], self.median)

    def unsplit(self) -> Self:
        """The same people, with nobody marked as above the median."""
        people = np.zeros_like(self.people)
        people[:, :, 0] = self.people.sum(axis=2)
        return type(self)(self.columns, self.groups, people)

    def summed(self, positions: Sequence[int]) -> dict[Group, Counts]:
        """The counts of each group that the columns at these positions make."""
        sums: dict[Group, Counts] = {}
        for group, people in zip(self.groups, self.people, strict=True):
            labels = tuple(group[at] for at in positions)
            sums[labels] = sums.get(labels, 0) + people
        return sums


def middle_two(scores: Floats, people: Counts) -> tuple[float, float]:
    """The scores of the two people in the middle, who are one person if their number is odd."""
    order = np.argsort(scores)
    so_far = np.cumsum(people[order])
    lower, upper = scores[order[np.searchsorted(so_far, [(so_far[-1] + 1) // 2, so_far[-1] // 2 + 1])]]
    return float(lower), float(upper)
