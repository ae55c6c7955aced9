"""Final positions: what each person's goods and cash come to, in everybody's eyes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.goods._pairs import Flags, Wholes

#: The part of each good that each person holds, from 0 to 1: whole numbers, or fractions where a good is split.
Parts = NDArray[Any]

CENT = Fraction(1, 100)

_FINEST_SPLIT = 10**7


@dataclass(frozen=True, eq=False)
class Worths:
    """What each holder's goods (a column) are worth to each person (a row), times ``denominator``."""

    table: Wholes
    denominator: int
    weights: tuple[int, ...]

    @classmethod
    def of_parts(cls, values: Wholes, denominator: int, weights: tuple[int, ...], parts: Parts) -> "Worths":
        bundles = [np.flatnonzero(row) for row in parts]
        pieces = [row[bundle].tolist() for row, bundle in zip(parts, bundles, strict=True)]
        common = math.lcm(*(part.denominator for row in pieces for part in row))
        columns = [
            values[:, bundle].astype(object) @ np.array([int(part * common) for part in row], dtype=object)
            for bundle, row in zip(bundles, pieces, strict=True)
        ]
        return cls(np.column_stack(columns), denominator * common, weights)

    def seen(self, person: int, holder: int) -> Fraction:
        return Fraction(int(self.table[person, holder]), self.denominator)

    @property
    def total(self) -> Fraction:
        """What the goods are worth to those who hold them."""
        return Fraction(sum(map(int, self.table.diagonal())), self.denominator)


@dataclass(frozen=True, eq=False)
class Positions:
    """The goods, and the cash that each person receives or, if it is negative, pays."""

    people: tuple[str, ...]
    worths: Worths
    cash: tuple[Fraction, ...]

    def own(self, person: int) -> Fraction:
        return self.seen(person, person)

    def seen(self, person: int, holder: int) -> Fraction:
        """What a holder's goods and cash are worth to a person, scaled to that person's entitlement."""
        weights = self.worths.weights
        return (self.worths.seen(person, holder) + self.cash[holder]) * weights[person] / weights[holder]

    def best_first(self, person: int) -> list[int]:
        """The other holders, from the one whose position is worth most to a person. It is for showing, so in floats."""
        holders: list[int] = np.argsort(-self._per_unit[person], kind="stable").tolist()
        return [holder for holder in holders if holder != person]

    @cached_property
    def _per_unit(self) -> NDArray[np.float64]:
        worths = self.worths.table.astype(float) / float(self.worths.denominator)
        return np.asarray((worths + np.array(self.cash, dtype=float)) / np.array(self.worths.weights, dtype=float))

    def prefers(self, person: int, holder: int) -> bool:
        """Whether a person would rather have another's position, even after a cent has passed between them."""
        weights = self.worths.weights
        return self.seen(person, holder) - self.own(person) >= CENT + CENT * weights[person] / weights[holder]

    @cached_property
    def fair_shares(self) -> list[Fraction]:
        """Each person's entitled part of all the goods, by their own values, and of all the cash."""
        worths, cash, whole = self.worths, sum(self.cash), sum(self.worths.weights)
        totals = (Fraction(sum(row.tolist()), worths.denominator) for row in worths.table)
        return [(total + cash) * weight / whole for total, weight in zip(totals, worths.weights, strict=True)]


def exact_parts(point: NDArray[np.float64], splittable: Flags) -> Parts:
    """The solver's parts as fractions. The largest holder of a split good takes up the rounding."""
    parts: Parts = np.rint(point).astype(np.int64).astype(object)
    for good in np.flatnonzero(splittable & (point.sum(0) > 0.5)):
        parts[:, good] = [Fraction(max(part, 0.0)).limit_denominator(_FINEST_SPLIT) for part in point[:, good].tolist()]
        parts[point[:, good].argmax(), good] += 1 - parts[:, good].sum()
    return parts


def multiplied(wholes: Wholes, factors: Sequence[int] | int, *, room: int = 1) -> Wholes:
    """An exact product: in 64 bits if numbers ``room`` times as large still fit, and else in Python's own."""
    by = np.array(factors, dtype=object)
    fits = max(int(np.abs(wholes).max()), 1) * int(np.max(by)) * room < 2**62
    product: Wholes = wholes.astype(np.int64) * by.astype(np.int64) if fits else wholes.astype(object) * by
    return product
