"""A sparse table with a row for each person and a column for each good."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import msg

#: Whole numbers: 64-bit where no sum can overflow, and Python's own otherwise.
Wholes = NDArray[Any]
Counts = NDArray[np.int64]
Flags = NDArray[np.bool_]

#: The most cells of a table that holds a value for every pair.
MOST_DENSE = 50_000_000


@dataclass(frozen=True, eq=False)
class Pairs:
    """Some pairs of person and good, in that order, each with a whole number. Any other pair's number is 0."""

    shape: tuple[int, int]
    people: Counts
    goods: Counts
    values: Wholes

    @staticmethod
    def of(table: Wholes) -> Pairs:
        """The cells that are not 0."""
        keys = np.flatnonzero(table.astype(np.bool_, copy=False))
        return Pairs.keyed(table.shape, keys, table.ravel()[keys])

    @staticmethod
    def keyed(shape: Sequence[int], keys: Counts, values: Wholes) -> Pairs:
        """From the cells' positions in the flattened table, in rising order."""
        people = keys // shape[1]
        return Pairs((shape[0], shape[1]), people, keys - people * shape[1], values)

    @staticmethod
    def sorted(shape: tuple[int, int], people: Counts, goods: Counts, values: Wholes) -> Pairs:
        order = np.argsort(people * shape[1] + goods, kind="stable")
        return Pairs(shape, people[order], goods[order], values[order])

    def __len__(self) -> int:
        return len(self.people)

    def __getitem__(self, chosen: Flags) -> Pairs:
        return Pairs(self.shape, self.people[chosen], self.goods[chosen], self.values[chosen])

    @cached_property
    def keys(self) -> Counts:
        return self.people * self.shape[1] + self.goods

    @cached_property
    def starts(self) -> Counts:
        """Where each person's pairs begin, and where the last one's end."""
        return self.people.searchsorted(np.arange(self.shape[0] + 1))

    @cached_property
    def best_first(self) -> Counts:
        """The order that puts each person's largest number first, and of equal ones the earliest good."""
        if self.values.dtype != object and (top := int(self.values.max(initial=0)) + 1) * self.shape[0] < 2**62:
            return np.argsort(self.people * top - self.values, kind="stable")
        order = np.argsort(-self.values, kind="stable")
        return order[np.argsort(self.people[order], kind="stable")]

    @cached_property
    def takers(self) -> Counts:
        """How many pairs each good has."""
        return np.bincount(self.goods, minlength=self.shape[1])

    def span(self, person: int) -> slice:
        return slice(self.starts[person], self.starts[person + 1])

    def lists(self, each: NDArray[Any]) -> list[list[Any]]:
        """An entry for each pair, as a list for each person."""
        entries = each.tolist()
        return [entries[start:end] for start, end in pairwise(self.starts.tolist())]

    def ranked_lists(self) -> Iterator[Iterable[tuple[int, int]]]:
        """For each person, their goods and numbers, largest first."""
        return map(zip, self.lists(self.goods[self.best_first]), self.lists(self.values[self.best_first]))

    def sums(self, each: Wholes) -> Wholes:
        """An amount for each pair, added up for each person."""
        running = np.concatenate([np.zeros(1, dtype=np.int64), each.cumsum()])
        return np.diff(running[self.starts])

    def among(self, table: NDArray[Any]) -> NDArray[Any]:
        """What a full table holds for each pair."""
        return table.ravel().take(self.keys)

    def find(self, keys: Counts) -> Counts:
        """The position of each of these cells among the pairs, or -1."""
        if not len(self):
            return np.full(keys.shape, -1)
        found = np.minimum(self.keys.searchsorted(keys), len(self) - 1)
        return np.where(self.keys[found] == keys, found, -1)

    def at(self, keys: Counts) -> Wholes:
        return np.asarray(np.append(self.values, 0)[self.find(keys)])

    def row(self, person: int) -> Wholes:
        row, span = np.zeros(self.shape[1], dtype=self.values.dtype), self.span(person)
        row[self.goods[span]] = self.values[span]
        return row

    def column(self, good: int) -> Wholes:
        column, chosen = np.zeros(self.shape[0], dtype=self.values.dtype), self.goods == good
        column[self.people[chosen]] = self.values[chosen]
        return column

    def rows(self, people: Sequence[int]) -> Pairs:
        """The table of these people, in this order."""
        sizes = np.diff(self.starts)[people]
        taken = np.arange(sizes.sum()) + np.repeat(self.starts[people] - sizes.cumsum() + sizes, sizes)
        owners = np.arange(len(sizes)).repeat(sizes)
        return Pairs((len(sizes), self.shape[1]), owners, self.goods[taken], self.values[taken])

    def flags(self, chosen: Flags | slice = slice(None)) -> Flags:
        """A full table that marks the pairs, or some of them."""
        table = np.zeros(self.shape, dtype=np.bool_)
        table[self.people[chosen], self.goods[chosen]] = True
        return table

    def dense(self) -> Wholes:
        if self.shape[0] * self.shape[1] > MOST_DENSE:
            raise InputError(
                msg(
                    "This needs a value for every person and good, and they are past the limit of {n} pairs. "
                    "Give --seats and --loads, and leave out the analyses.",
                    n=MOST_DENSE,
                )
            )
        table = np.zeros(self.shape, dtype=self.values.dtype)
        table[self.people, self.goods] = self.values
        return table
