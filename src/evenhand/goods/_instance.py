"""A division problem, in whole numbers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.goods._clock import Clock
from evenhand.i18n import Message

#: Whole numbers: 64-bit where no sum can overflow, and Python's own otherwise.
Wholes = NDArray[Any]
Counts = NDArray[np.int64]
Flags = NDArray[np.bool_]
#: An allocation: a row for each person, and a column for each good.
Held = NDArray[np.bool_]


@dataclass(frozen=True, eq=False, kw_only=True)
class Instance:
    """People, goods, additive values and constraints. Build one with `read_instance`.

    A person holds at most one seat of a good, at most their load of goods, no barred good, and no two that clash.
    Without constraints every good is handed out; with them, a good goes only to someone who values it.
    """

    people: tuple[str, ...]
    goods: tuple[str, ...]
    #: Each value times ``denominator``.
    values: Wholes
    denominator: int
    #: Entitlements, as whole numbers with no common factor.
    weights: tuple[int, ...]
    #: How many people may have each good.
    capacities: Counts
    loads: Counts
    barred: Flags
    #: For each good, the goods that it clashes with.
    clashes: tuple[frozenset[int], ...]
    constrained: bool
    #: What was assumed or skipped while reading.
    notes: tuple[Message, ...] = ()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.people), len(self.goods)

    @cached_property
    def weighted(self) -> bool:
        return len(set(self.weights)) > 1

    @cached_property
    def total_weight(self) -> int:
        return sum(self.weights)

    @cached_property
    def seats(self) -> Counts:
        """The seats that could be used. Nobody takes two of one good, so there are no more than people."""
        return np.minimum(self.capacities, len(self.people))

    @cached_property
    def scales(self) -> Wholes:
        """Multiplying by these compares values for each unit of entitlement, in whole numbers."""
        period = math.lcm(*self.weights)
        return np.array([period // weight for weight in self.weights], dtype=object if self.weighted else np.int64)

    @cached_property
    def wanted(self) -> Flags:
        """Which goods each person both values and could be given."""
        wanted: Flags = (self.values > 0) & ~self.barred & (self.seats > 0) & (self.loads > 0)[:, None]
        return wanted

    @cached_property
    def usable(self) -> Wholes:
        """The values, with 0 for a good that the person could not be given."""
        return self.values * self.wanted if self.constrained or self.barred.any() else self.values

    @cached_property
    def usable_by_good(self) -> Wholes:
        """The same with a row for each good, which is far quicker to read a bundle from."""
        return np.ascontiguousarray(self.usable.T)

    @cached_property
    def ceilings(self) -> list[int]:
        """What each person's most valued goods add up to, within their load. No bundle is worth more to them."""
        return [int(np.sort(row)[::-1][:load].sum()) for row, load in zip(self.usable, self.loads, strict=True)]

    @cached_property
    def kinds(self) -> list[int]:
        """For each person, the first who has the same values, load and entitlement."""
        firsts: dict[object, int] = {}
        keys = zip(map(tuple, self.usable.tolist()), self.loads.tolist(), self.weights, strict=True)
        return [firsts.setdefault(key, person) for person, key in enumerate(keys)]

    def nothing(self) -> Held:
        return np.zeros(self.shape, dtype=np.bool_)

    def exact(self, value: int | Fraction) -> Fraction:
        """A value in the user's own units."""
        return Fraction(value) / self.denominator

    def value(self, person: int, goods: Iterable[int]) -> Fraction:
        """What some goods are worth to a person, in the user's own units."""
        return self.exact(int(self.values[person, list(goods)].sum()))

    def utilities(self, held: Held) -> list[int]:
        return [int(row[bundle].sum()) for row, bundle in zip(self.values, held, strict=True)]

    def favourites(self, person: int) -> list[int]:
        """The goods that a person wants, best first, and the earlier of two equal ones first."""
        goods = np.flatnonzero(self.wanted[person])
        ranked: list[int] = goods[np.argsort(-self.values[person, goods], kind="stable")].tolist()
        return ranked

    def allows(self, person: int, bundle: Sequence[int]) -> bool:
        """Whether a person may hold these goods together, seats aside."""
        return len(bundle) <= self.loads[person] and not any(
            self.barred[person, good] or not self.clashes[good].isdisjoint(bundle) for good in bundle
        )

    def is_legal(self, held: Held) -> bool:
        return bool((held.sum(0) <= self.seats).all()) and all(
            self.allows(person, members(row)) for person, row in enumerate(held)
        )

    def best_bundle(self, person: int, among: Iterable[int], room: int, clock: Clock) -> list[int]:
        """The most valuable clash-free bundle of at most ``room`` goods, from goods given best first."""
        value = self.values[person].tolist()
        best: tuple[int, list[int]] = (0, [])
        open_choices: list[tuple[int, list[int], list[int]]] = [(0, [], list(among))]
        while open_choices:
            total, taken, rest = open_choices.pop()
            top = rest[: room - len(taken)]
            reach = total + sum(value[good] for good in top)
            if reach <= best[0]:
                continue
            first = next((good for good in top if not self.clashes[good].isdisjoint(top)), None)
            if first is None:
                best = (reach, taken + top)
                continue
            clock.tick()
            others = [good for good in rest if good != first]
            open_choices.append((total, taken, others))
            fitting = [good for good in others if good not in self.clashes[first]]
            open_choices.append((total + value[first], [*taken, first], fitting))
        return best[1]

    def best_alone(self, person: int, clock: Clock) -> int:
        """The value of the best bundle that a person may hold."""
        best = self.best_bundle(person, self.favourites(person), int(self.loads[person]), clock)
        return int(self.values[person, best].sum())

    def with_leftovers(self, held: Held) -> Held:
        """Without constraints, each good that nobody values goes to the first of those who hold the fewest."""
        whole, counts = held.copy(), held.sum(1)
        for good in [] if self.constrained else members(~held.any(0) & ~self.wanted.any(0)):
            whole[counts.argmin(), good] = True
            counts[counts.argmin()] += 1
        return whole

    def with_people(self, people: Sequence[int]) -> Instance:
        """The same goods among these people, in this order. One may be repeated."""
        rows = list(people)
        return replace(
            self,
            people=tuple(self.people[person] for person in rows),
            values=self.values[rows],
            weights=tuple(self.weights[person] for person in rows),
            loads=self.loads[rows],
            barred=self.barred[rows],
        )

    def names(self, goods: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.goods[good] for good in goods)

    def allocation(self, held: Held) -> dict[str, tuple[str, ...]]:
        return {person: self.names(members(row)) for person, row in zip(self.people, held, strict=True)}


def members(flags: Flags | np.bool_) -> list[int]:
    """The positions that are set, such as the goods in one row of an allocation."""
    positions: list[int] = np.asarray(flags).nonzero()[0].tolist()
    return positions
