"""Columns in memory, as small integer codes and the few texts that they stand for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evenhand.stats import Integers, Mask
from evenhand.tables._formats.sheets import cell_text

_SMALL_RANGE = 256


@dataclass(frozen=True, eq=False)
class Texts:
    """Entry i is ``labels[codes[i]]``. Empty is ``""``. Labels may repeat, and some may be unused."""

    codes: NDArray[Any]
    labels: Sequence[str]

    @classmethod
    def of(cls, values: Iterable[Any]) -> Self:
        items = values if isinstance(values, list | tuple) else list(values)
        try:
            order = {value: code for code, value in enumerate(dict.fromkeys(items))}
        except TypeError:
            return cls.of(map(cell_text, items))
        codes = np.fromiter(map(order.__getitem__, items), np.int64, len(items))
        return cls(codes, [cell_text(value) for value in order])

    @classmethod
    def with_gaps(cls, codes: NDArray[Any], values: Iterable[Any]) -> Self:
        """From codes in which -1 is missing."""
        labels = [*map(cell_text, values), ""]
        if codes.size and codes.min() < 0:
            codes = np.where(codes < 0, np.int64(len(labels) - 1), codes)
        return cls(codes, labels)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(part.labels) for part in parts)])
        codes = np.concatenate([part.codes + start for part, start in zip(parts, starts, strict=False)])
        return cls(codes, [label for part in parts for label in part.labels])

    def take(self, index: NDArray[Any] | slice) -> Self:
        return type(self)(self.codes[index], self.labels)

    def at(self, entry: int) -> str:
        return self.labels[int(self.codes[entry])]

    def relabel(self, change: Callable[[str], str]) -> Self:
        """With each label changed, and those that are then the same made one."""
        merged = self.of([change(label) for label in self.labels])
        return type(self)(merged.codes[self.codes], merged.labels)

    def trimmed(self) -> Self:
        """Without the unused labels."""
        used = np.zeros(len(self.labels), np.bool_)
        used[self.codes] = True
        if used.all():
            return self
        return type(self)(
            (np.cumsum(used) - 1)[self.codes], [self.labels[code] for code in np.flatnonzero(used).tolist()]
        )

    def whole_numbers(self, empty: float) -> NDArray[Any]:
        """For each entry, the number that its label spells."""
        return np.array([int(label) if label else empty for label in self.labels], type(empty)).take(self.codes)

    def test(self, holds: Callable[[str], bool]) -> Mask:
        """For each entry, whether its label passes a test."""
        passed: Mask = np.fromiter(map(holds, self.labels), np.bool_, len(self.labels))[self.codes]
        return passed


#: A column of a frame: numbers where it is typed so (NaN is missing), and otherwise texts.
Column = Texts | NDArray[Any]


def as_texts(column: Column) -> Texts:
    if isinstance(column, Texts):
        return column
    if column.dtype.kind == "b":
        return Texts(column.view(np.uint8) if column.flags.c_contiguous else column.astype(np.uint8), ["False", "True"])
    if column.size and (small := _small_whole_numbers(column)):
        return small
    values, codes = np.unique(column, return_inverse=True)
    # NumPy's own scalars print a 32-bit 0.1 as 0.1.
    return Texts(codes, [cell_text(value) for value in (values if values.dtype == np.float32 else values.tolist())])


def _small_whole_numbers(column: NDArray[Any]) -> Texts | None:
    """Yes/no and coded columns are their own codes, which spares sorting or hashing them."""
    # One pass bounds whole numbers that are not negative.
    if column.dtype.kind in "iu" and 0 <= (bound := int(np.bitwise_or.reduce(column))) < _SMALL_RANGE:
        return Texts(column, [str(value) for value in range(bound + 1)])
    low, high = np.fmin.reduce(column).item(), np.fmax.reduce(column).item()
    if not -_SMALL_RANGE < low <= high < _SMALL_RANGE:
        return None
    low, high = min(0, int(low)), int(high)
    labels = [str(value) for value in range(low, high + 1)]
    if column.dtype.kind != "f":
        return Texts(column.astype(np.int16) - low if low else column, labels)
    filled = np.where(np.isnan(column), high + 1, column)
    codes = filled.astype(np.int16)
    return Texts(codes - low, [*labels, ""]) if np.array_equal(codes, filled) else None


def renumber(values: Integers) -> tuple[Integers, int]:
    """Integers as codes from 0 in the same order, and how many codes there are."""
    if not values.size:
        return values, 0
    low, high = int(values.min()), int(values.max())
    if high - low > 8 * values.size + 1024:
        distinct, codes = np.unique(values, return_inverse=True)
        return codes, len(distinct)
    offsets = values - low if low else values
    used = np.zeros(high - low + 1, np.bool_)
    used[offsets] = True
    ranks = np.cumsum(used) - 1
    return ranks[offsets], int(ranks[-1]) + 1


def combine(columns: Iterable[tuple[NDArray[Any], int]], length: int) -> tuple[Integers, Integers]:
    """Group entries by several columns of codes, each with its number of codes.

    Returns each entry's group, numbered in the order of the codes, and one entry of each group.
    """
    combined, size = np.zeros(length, np.int64), 1
    for codes, count in columns:
        if size * count >= 2**62:
            combined, size = renumber(combined)
        combined *= count
        np.add(combined, codes, out=combined, casting="unsafe")
        size *= count
    groups, count = renumber(combined)
    members = np.empty(count, np.int64)
    members[groups] = np.arange(length)
    return groups, members
