"""Goods whose values are money, and the terms on which they are shared."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from evenhand.goods._clock import Clock
from evenhand.goods._money.payments import Payments
from evenhand.goods._pairs import Counts, Flags, Wholes
from evenhand.goods._positions import Parts, Worths


@dataclass(frozen=True, eq=False, kw_only=True)
class Estate:
    """A tenancy is one too: its goods are the rooms, and its cash is the rent, as a debt."""

    #: What each good counts for in each person's eyes, times ``denominator``.
    values: Wholes
    denominator: int
    weights: tuple[int, ...]
    #: Who may get each good.
    allowed: Flags
    splittable: Flags
    #: Cash less debts.
    cash: Fraction
    #: The most that each person can pay.
    budgets: tuple[Fraction | None, ...]
    #: Given for rooms, of which everybody gets exactly one: how many people each takes.
    places: Counts | None = None

    def worths(self, parts: Parts) -> Worths:
        return Worths.of_parts(self.values, self.denominator, self.weights, parts)

    def payments(self, parts: Parts, clock: Clock) -> Payments:
        return Payments(self.worths(parts), self.cash, self.budgets, clock)

    @property
    def keenest(self) -> Flags:
        """For each good, those who value it most among those who may get it."""
        highest: Flags = self.allowed & (self.values == np.where(self.allowed, self.values, 0).max(0))
        return highest

    @property
    def largest_total(self) -> Fraction:
        return Fraction(sum(np.where(self.allowed, self.values, 0).max(0).tolist()), self.denominator)

    def with_people(self, people: list[int]) -> "Estate":
        return replace(
            self,
            values=self.values[people],
            weights=tuple(self.weights[person] for person in people),
            allowed=self.allowed[people],
            budgets=tuple(self.budgets[person] for person in people),
        )
