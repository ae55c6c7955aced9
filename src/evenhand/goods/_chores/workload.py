"""What has to be done, who can do it, and what it costs them."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from evenhand.goods._instance import members
from evenhand.goods._pairs import Counts, Wholes
from evenhand.i18n import Message

#: How many times each person (a row) does each chore (a column).
Times = Counts


@dataclass(frozen=True, eq=False, kw_only=True)
class Workload:
    people: tuple[str, ...]
    chores: tuple[str, ...]
    #: What doing a chore once costs a person, times ``denominator``, in Python's own whole numbers.
    costs: Wholes
    denominator: int
    #: The shares of the work, as whole numbers.
    weights: tuple[int, ...]
    #: How many times each chore is to be handed out.
    needed: Counts
    #: The most times that each person can do each chore: 0 where they are not available.
    most: Times
    #: The most tasks for each person.
    loads: Counts
    #: For each chore, those that nobody can do as well as it.
    clashes: tuple[frozenset[int], ...]
    notes: tuple[Message, ...] = ()

    @cached_property
    def totals(self) -> list[int]:
        """What all the work would cost each person. It is their own scale."""
        totals: list[int] = (self.costs @ self.needed.astype(object)).tolist()
        return totals

    @cached_property
    def fair_costs(self) -> list[Fraction]:
        """Each person's share of that."""
        whole = sum(self.weights)
        return [Fraction(total * weight, whole) for total, weight in zip(self.totals, self.weights, strict=True)]

    def own_costs(self, times: Times) -> list[int]:
        costs: list[int] = (self.costs * times.astype(object)).sum(1).tolist()
        return costs

    def burdens(self, times: Times) -> list[Fraction]:
        """Each person's cost over their fair share of the cost, so that 1 is exactly their share."""
        pairs = zip(self.own_costs(times), self.fair_costs, strict=True)
        return [cost / fair if fair else Fraction(0) for cost, fair in pairs]

    def exact(self, cost: int | Fraction) -> Fraction:
        """A cost in the user's own units."""
        return Fraction(cost) / self.denominator

    def is_legal(self, times: Times) -> bool:
        return (
            bool((times.sum(0) == self.needed).all() and (times.sum(1) <= self.loads).all())
            and bool(((times >= 0) & (times <= self.most)).all())
            and all(self.clashes[chore].isdisjoint(own) for own in map(members, times > 0) for chore in own)
        )

    def names(self, times: Counts) -> tuple[str, ...]:
        """One person's chores, each as often as they do it."""
        return tuple(self.chores[chore] for chore in np.arange(len(times)).repeat(times))

    def allocation(self, times: Times) -> dict[str, tuple[str, ...]]:
        return dict(zip(self.people, map(self.names, times), strict=True))

    def with_people(self, people: list[int]) -> "Workload":
        return replace(
            self,
            people=tuple(self.people[person] for person in people),
            costs=self.costs[people],
            weights=tuple(self.weights[person] for person in people),
            most=self.most[people],
            loads=self.loads[people],
        )
