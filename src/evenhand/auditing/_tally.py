"""A count table summed to one breakdown: groups × decision × outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.stats import Floats
from evenhand.tables import UNKNOWN, CountTable, Direction

#: A label for each column of the breakdown; None where the value is missing.
Group = tuple[str | None, ...]


@dataclass(frozen=True, eq=False)
class Grouping:
    """The groups that some key columns make, in display order with unknown ones last, and each cell's group."""

    by: tuple[str, ...]
    groups: tuple[Group, ...]
    of_cell: NDArray[np.intp]

    def sum(self, values: NDArray[np.number], slot: NDArray[np.integer], slots: int) -> Floats:
        """Add up a value of each cell, into an array of groups × slots."""
        sums = np.bincount(self.of_cell * slots + slot, values.astype(float), len(self.groups) * slots)
        return np.asarray(sums, dtype=float).reshape(-1, slots)


def breakdown_keys(table: CountTable) -> list[tuple[int, ...]]:
    """The key positions of every breakdown: each group column alone, then their intersection."""
    positions = tuple(range(len(table.groups)))
    return [(position,) for position in positions] + ([positions] if len(positions) > 1 else [])


def group_by(table: CountTable, positions: Sequence[int]) -> Grouping:
    """Group cells by the keys at these positions among the table's groups and strata."""
    keys = [(*table.groups, *table.strata)[position] for position in positions]
    codes = table.codes[:, positions]
    of_cell = (codes == UNKNOWN).any(axis=1).astype(np.intp)
    first = np.zeros(1, dtype=np.intp)
    for key, column in zip(keys, codes.T, strict=True):
        choices = len(key.labels) + 1
        _, first, of_cell = np.unique(of_cell * choices + column % choices, return_index=True, return_inverse=True)
    groups = tuple(
        tuple(None if code == UNKNOWN else key.labels[code] for key, code in zip(keys, row, strict=True))
        for row in codes[first].tolist()
    )
    return Grouping(tuple(key.column for key in keys), groups, of_cell)


@dataclass(frozen=True, eq=False)
class Tally:
    """Arrays of groups × decision (0, 1) × outcome (0, 1, unknown)."""

    groups: tuple[Group, ...]
    people: Floats
    weight: Floats
    weight_squared: Floats
    direction: Direction
    has_outcome: bool

    @property
    def sizes(self) -> Floats:
        return np.asarray(self.people.sum(axis=(1, 2)))

    def compared(self, min_group: int) -> NDArray[np.bool_]:
        """Which groups the criteria compare: those that are known and large enough."""
        return np.asarray((self.sizes >= min_group) & [None not in group for group in self.groups], dtype=bool)


def tally(table: CountTable, grouping: Grouping) -> Tally:
    slot = table.decision.astype(np.intp) * 3 + table.outcome % 3
    people, weight, weight_squared = (
        grouping.sum(values, slot, 6).reshape(-1, 2, 3) for values in (table.people, table.weight, table.weight_squared)
    )
    return Tally(grouping.groups, people, weight, weight_squared, table.direction, table.outcome_column is not None)
