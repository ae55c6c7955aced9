"""Typed rows, for the methods that cannot work from counts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import Message
from evenhand.stats import Floats, Integers
from evenhand.tables._counts import UNKNOWN, Direction, Key, OneDecision, RowAccount, YesNo
from evenhand.tables._engines.columns import combine
from evenhand.tables._engines.part import place_in
from evenhand.tables._engines.query import NO_ID, person_of
from evenhand.tables._sampling import Spread
from evenhand.tables._twins import by_file, split_in_two
from evenhand.tables._whereabouts import cell_place


@dataclass(frozen=True, eq=False)
class Category:
    """A column of labels. Each code is an index into them, or UNKNOWN."""

    key: Key
    codes: Integers

    @property
    def column(self) -> str:
        return self.key.column

    @property
    def labels(self) -> tuple[str, ...]:
        return self.key.labels

    def take(self, index: Any) -> Self:
        return replace(self, codes=self.codes[index])

    def as_ids(self) -> Self:
        """With ids compared as an audit compares them: 7.0 is 7, and NA names nobody."""
        first: dict[str, str] = {}
        people = (person_of(normalize("NFKC", label), NO_ID) for label in self.labels)
        shown = [first.setdefault(one, label) if one else "" for one, label in zip(people, self.labels, strict=True)]
        order = {label: at for at, label in enumerate(first.values())}
        codes = np.array([*(order.get(label, UNKNOWN) for label in shown), UNKNOWN])[self.codes]
        return replace(self, key=Key(self.column, tuple(order)), codes=codes)

    @staticmethod
    def combined(columns: Sequence["Category"]) -> tuple[tuple[tuple[str | None, ...], ...], Integers]:
        """The groups that some columns make, in the order of their labels with None last, and each row's."""
        splits = [(one.codes % (len(one.labels) + 1), len(one.labels) + 1) for one in columns]
        of_row, members = combine(splits, len(columns[0].codes))
        labels = (np.array([*one.labels, None], object)[one.codes[members]] for one in columns)
        return tuple(zip(*labels, strict=True)), of_row


@dataclass(frozen=True, eq=False)
class Numeric:
    """A column of numbers, with NaN where one is missing."""

    column: str
    values: Floats

    def take(self, index: Any) -> Self:
        return replace(self, values=self.values[index])


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """Rows in the table's order. Each array has an entry for each, and what the spec does not name is None."""

    groups: tuple[Category, ...]
    strata: tuple[Category, ...]
    #: 1, 0 or UNKNOWN. The decision is the column's, or else ``score >= threshold``.
    decision: NDArray[np.int8] | None
    outcome: NDArray[np.int8] | None
    score: Floats | None
    count: Floats | None
    weight: Floats | None
    #: The further columns that were asked for, each under the name that it was asked by.
    features: Mapping[str, Category | Numeric]
    categories: Mapping[str, Category]
    numbers: Mapping[str, Numeric]
    yes_no: Mapping[str, NDArray[np.int8]]
    texts: Mapping[str, Category]
    #: Each row's position from 0 among all that were read, and its line in its file (in a frame, its number from 1).
    positions: Integers
    lines: Integers

    header: tuple[str, ...]
    direction: Direction
    decision_column: YesNo | None
    outcome_column: YesNo | None
    #: All the rows, before any sample was drawn from those that were used.
    account: RowAccount
    sources: tuple[str, ...]
    notes: tuple[Message, ...]
    #: As in a `CountTable`.
    one_decision: OneDecision | None
    outcomes_doubted: bool
    is_sample: bool = False
    #: For a `Sample` of complete rows, the numeric features' spreads among all that it was drawn from.
    spreads: Mapping[str, Spread] = field(default_factory=dict)
    #: For each file: the position after its last row, its name, and whether it has lines.
    _files: tuple[tuple[int, str | None, bool], ...] = field(repr=False)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def people(self) -> Integers:
        """How many people each row stands for."""
        return np.ones(len(self), np.int64) if self.count is None else self.count.astype(np.int64)

    def place(self, row: int, column: str | None = None) -> Message:
        """Where a row or cell is, for an error: "line 7 of “a.csv”, column “score”"."""
        name, has_lines = next((name, lined) for end, name, lined in self._files if self.positions[row] < end)
        place = place_in(name, has_lines, int(self.lines[row]))
        return place if column is None else cell_place(place, column)

    def spelled_apart(self, column: Category) -> Iterator[InputError]:
        """A value of one of its columns that would count as two, for its spelling."""
        parts = np.searchsorted([end for end, _, _ in self._files], self.positions, "right")
        return split_in_two(by_file(parts, column.codes, column.labels), column.column)

    def take(self, index: Any) -> Self:
        """Some of the rows, by a slice, mask or positions. Labels and the account stay as they are."""
        arrays = ("decision", "outcome", "score", "count", "weight", "positions", "lines")
        changes: dict[str, Any] = {
            name: values[index] for name in arrays if (values := getattr(self, name)) is not None
        }
        for name in ("groups", "strata"):
            changes[name] = tuple(column.take(index) for column in getattr(self, name))
        for name in ("features", "categories", "numbers", "texts"):
            changes[name] = {asked: column.take(index) for asked, column in getattr(self, name).items()}
        return replace(self, yes_no={asked: values[index] for asked, values in self.yes_no.items()}, **changes)
