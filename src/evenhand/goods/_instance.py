"""A division problem, in whole numbers."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evenhand.goods._clock import Clock
from evenhand.goods._pairs import Counts, Flags, Pairs, Wholes
from evenhand.i18n import Message

#: An allocation: a row for each person, and a column for each good.
Held = NDArray[np.bool_]


@dataclass(frozen=True)
class Group:
    """Goods under one limit: on all their holders together in a pool, and on each person in a category."""

    name: str
    limit: int
    goods: frozenset[int]


@dataclass(frozen=True)
class Credits:
    """What each good counts toward a load, and the most that each person may have, both times ``denominator``."""

    of_goods: tuple[int, ...]
    limits: tuple[int, ...]
    denominator: int = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Instance:
    """People, goods, additive values and constraints. Build one with `read_instance`.

    A person holds at most one seat of a good, at most their load of goods, no barred good, and no two that clash.
    Without constraints every good is handed out. With them, a good goes only to someone who values it, unless a
    minimum or a fixed assignment needs otherwise.
    """

    people: tuple[str, ...]
    goods: tuple[str, ...]
    #: Each value times ``denominator``: a full table, or the pairs above 0 where those are few.
    stated: Wholes | Pairs
    denominator: int
    #: Entitlements, as whole numbers with no common factor.
    weights: tuple[int, ...]
    #: How many people may have each good.
    capacities: Counts
    #: The most goods for each person. With credits, no more than could fit.
    loads: Counts
    barred: Flags
    #: For each good, the goods that it clashes with.
    clashes: tuple[frozenset[int], ...]
    constrained: bool
    #: The least load for each person, in credits where there are any, and the fewest holders of each good.
    min_loads: Counts | None = None
    min_seats: Counts | None = None
    #: A good has at least this many holders, or none.
    quorums: Counts | None = None
    pools: tuple[Group, ...] = ()
    categories: tuple[Group, ...] = ()
    credits: Credits | None = None
    #: Pairs of person and good that are settled beforehand.
    fixed: tuple[tuple[int, int], ...] = ()
    #: Whether a minimum may be met with a good that is worth 0 to the person. A place that they did not choose may not.
    fills_with_any: bool = True
    #: Whether each person may have used their own scale, as in a table. A program's numbers count as they stand.
    any_scale: bool = False
    #: What was assumed or skipped while reading.
    notes: tuple[Message, ...] = ()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.people), len(self.goods)

    @property
    def sparse(self) -> bool:
        """Whether `values` and `usable` are best left alone, since they would be huge and nearly empty."""
        return self.constrained and isinstance(self.stated, Pairs)

    @property
    def has_minimums(self) -> bool:
        """Whether taking a good away could make an allocation illegal."""
        return bool(self.fixed) or any(least is not None for least in (self.min_loads, self.min_seats, self.quorums))

    @property
    def plain(self) -> bool:
        """Whether there is no constraint but seats, loads, clashes and barred goods."""
        return not (self.has_minimums or self.pools or self.categories or self.credits)

    @cached_property
    def weighted(self) -> bool:
        return len(set(self.weights)) > 1

    @cached_property
    def weight_counts(self) -> Counter[int]:
        return Counter(self.weights)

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
    def values(self) -> Wholes:
        """The full table."""
        return self.stated.dense() if isinstance(self.stated, Pairs) else self.stated

    @cached_property
    def valued(self) -> Pairs:
        """The values above 0."""
        return self.stated if isinstance(self.stated, Pairs) else Pairs.of(self.stated)

    @cached_property
    def wants(self) -> Pairs:
        """The values above 0, of the goods that each person could be given."""
        pairs = self.valued
        if not self.constrained and not self.barred.any():
            return pairs
        able = ~pairs.among(self.barred) & (self.seats > 0)[pairs.goods] & (self.loads > 0)[pairs.people]
        if self.credits:
            able &= np.array(self.credits.of_goods)[pairs.goods] <= np.array(self.credits.limits)[pairs.people]
        for category in self.categories:
            if not category.limit:
                able &= ~np.isin(pairs.goods, list(category.goods))
        return pairs[able]

    @cached_property
    def wanted(self) -> Flags:
        """Which goods each person both values and could be given."""
        return self.wants.flags()

    @cached_property
    def usable(self) -> Wholes:
        """The values, with 0 for a good that the person could not be given."""
        return self.values if len(self.wants) == len(self.valued) else self.wants.dense()

    @cached_property
    def usable_by_good(self) -> Wholes:
        """The same with a row for each good, which is far quicker to read a bundle from."""
        return np.ascontiguousarray(self.usable.T)

    @cached_property
    def totals(self) -> list[int]:
        """What all the goods together are worth to each person."""
        totals: list[int] = self.valued.sums(self.valued.values).tolist()
        return totals

    @cached_property
    def seat_totals(self) -> list[int]:
        """What all the seats that they could use are worth to each person, pools aside."""
        totals: list[int] = self.wants.sums(self.wants.values * self.seats[self.wants.goods]).tolist()
        return totals

    @cached_property
    def ceilings(self) -> list[int]:
        """What each person's most valued goods add up to, within their load. No bundle is worth more to them."""
        wants = self.wants
        fitting = np.arange(len(wants)) - wants.starts[wants.people] < self.loads[wants.people]
        ceilings: list[int] = wants.sums(wants.values[wants.best_first] * fitting).tolist()
        return ceilings

    @cached_property
    def kinds(self) -> list[int]:
        """For each person, the first who has the same values, entitlement and constraints."""
        wants, firsts = self.wants, dict[object, int]()
        goods, values = (map(tuple, wants.lists(each)) for each in (wants.goods, wants.values))
        traits: list[Iterable[object]] = [goods, values, self.loads.tolist(), self.weights]
        if self.credits:
            traits.append(self.credits.limits)
        if self.has_minimums:
            traits += [
                self.least_loads.tolist(),
                *(map(bytes, np.packbits(marks, 1)) for marks in (self.barred, self.settled())),
            ]
        return [firsts.setdefault(key, person) for person, key in enumerate(zip(*traits, strict=True))]

    @cached_property
    def least_loads(self) -> Counts:
        return np.zeros(len(self.people), dtype=np.int64) if self.min_loads is None else self.min_loads

    @cached_property
    def least_seats(self) -> Counts:
        return np.zeros(len(self.goods), dtype=np.int64) if self.min_seats is None else self.min_seats

    @cached_property
    def least_to_run(self) -> Counts:
        return np.zeros(len(self.goods), dtype=np.int64) if self.quorums is None else self.quorums

    @cached_property
    def sizes(self) -> Sequence[int]:
        """What each good counts toward a minimum load."""
        return self.credits.of_goods if self.credits else (1,) * len(self.goods)

    @cached_property
    def pools_of(self) -> list[list[int]]:
        """For each good, the positions of its pools."""
        return _containing(self.pools, len(self.goods))

    @cached_property
    def categories_of(self) -> list[list[int]]:
        return _containing(self.categories, len(self.goods))

    @cached_property
    def rankings(self) -> list[list[int]]:
        """For each person, the goods that they want, best first, and the earlier of two equal ones first."""
        return self.wants.lists(self.wants.goods[self.wants.best_first])

    @cached_property
    def ranked_values(self) -> list[list[int]]:
        """Their values, in the same order."""
        return self.wants.lists(self.wants.values[self.wants.best_first])

    def favourites(self, person: int) -> list[int]:
        return list(self.rankings[person])

    def rated(self, person: int) -> dict[int, int]:
        """A person's values above 0, by good."""
        span = self.valued.span(person)
        return dict(zip(self.valued.goods[span].tolist(), self.valued.values[span].tolist(), strict=True))

    def nothing(self) -> Held:
        return np.zeros(self.shape, dtype=np.bool_)

    def settled(self) -> Held:
        """The fixed assignments alone."""
        held = self.nothing()
        for pair in self.fixed:
            held[pair] = True
        return held

    def exact(self, value: int | Fraction) -> Fraction:
        """A value in the user's own units."""
        return Fraction(value, self.denominator)

    def value(self, person: int, goods: Iterable[int]) -> Fraction:
        """What some goods are worth to a person, in the user's own units."""
        row = self.stated.row(person) if isinstance(self.stated, Pairs) else self.stated[person]
        return self.exact(int(row[list(goods)].sum()))

    def utilities(self, held: Held) -> list[int]:
        pairs = Pairs.of(held)
        values = self.stated.at(pairs.keys) if isinstance(self.stated, Pairs) else pairs.among(self.stated)
        utilities: list[int] = pairs.sums(values).tolist()
        return utilities

    def allows(self, person: int, bundle: Sequence[int]) -> bool:
        """Whether a person may hold these goods together, seats and minimums aside."""
        return self.fits(person, bundle) and not any(
            self.barred[person, good] or not self.clashes[good].isdisjoint(bundle) for good in bundle
        )

    def fits(self, person: int, bundle: Sequence[int]) -> bool:
        """Whether these goods are within a person's load, and within the limit of each category."""
        if len(bundle) > self.loads[person]:
            return False
        if self.credits and sum(self.sizes[good] for good in bundle) > self.credits.limits[person]:
            return False
        kinds = [category for good in bundle for category in self.categories_of[good]] if self.categories else []
        return all(kinds.count(category) <= self.categories[category].limit for category in kinds)

    def is_legal(self, held: Held) -> bool:
        pairs = Pairs.of(held)
        taken = np.bincount(pairs.goods, minlength=len(self.goods))
        return bool(
            ((self.least_seats <= taken) & (taken <= self.seats)).all()
            and not ((taken > 0) & (taken < self.least_to_run)).any()
            and all(taken[list(pool.goods)].sum() <= pool.limit for pool in self.pools)
            and all(held[pair] for pair in self.fixed)
            and (self.min_loads is None or (pairs.sums(np.array(self.sizes)[pairs.goods]) >= self.min_loads).all())
            and all(map(self.allows, range(len(held)), pairs.lists(pairs.goods)))
        )

    def best_bundle(self, person: int, among: Iterable[int], room: int, clock: Clock) -> list[int]:
        """The most valuable legal bundle of at most ``room`` goods, from wanted goods given best first."""
        value = dict(zip(self.rankings[person], self.ranked_values[person], strict=True))
        limited = bool(self.credits or self.categories)
        best: tuple[int, list[int]] = (0, [])
        open_choices: list[tuple[int, list[int], list[int]]] = [(0, [], list(among))]
        while open_choices:
            total, taken, rest = open_choices.pop()
            top = rest[: room - len(taken)]
            reach = total + sum(value[good] for good in top)
            if reach <= best[0]:
                continue
            first = next((good for good in top if not self.clashes[good].isdisjoint(top)), None)
            if first is None and limited and not self.fits(person, taken + top):
                first = top[0]
            if first is None:
                best = (reach, taken + top)
                continue
            clock.tick()
            others = [good for good in rest if good != first]
            open_choices.append((total, taken, others))
            fitting = [good for good in others if good not in self.clashes[first]]
            if limited:
                fitting = [good for good in fitting if self.fits(person, [*taken, first, good])]
            open_choices.append((total + value[first], [*taken, first], fitting))
        return best[1]

    def best_alone(self, person: int, clock: Clock) -> int:
        """The value of the best bundle that a person may hold."""
        best = self.best_bundle(person, self.rankings[person], int(self.loads[person]), clock)
        return sum(map(self.rated(person).__getitem__, best))

    def with_leftovers(self, held: Held) -> Held:
        """Without constraints, each good that nobody values goes to the first of those who hold the fewest."""
        if self.constrained:
            return held
        whole, counts = held.copy(), held.sum(1)
        for good in members(~held.any(0) & ~self.wanted.any(0)):
            whole[counts.argmin(), good] = True
            counts[counts.argmin()] += 1
        return whole

    def with_values(self, values: Wholes | Pairs) -> Instance:
        return replace(self, stated=values)

    def with_people(self, people: Sequence[int]) -> Instance:
        """The same goods among these people, in this order. One without a fixed good may be repeated."""
        rows = list(people)
        if rows == list(range(len(self.people))):
            return self
        moved = {person: row for row, person in enumerate(rows)}
        return replace(
            self,
            people=tuple(self.people[person] for person in rows),
            stated=self.stated.rows(rows) if isinstance(self.stated, Pairs) else self.stated[rows],
            weights=tuple(self.weights[person] for person in rows),
            loads=self.loads[rows],
            barred=self.barred[rows],
            min_loads=None if self.min_loads is None else self.min_loads[rows],
            credits=self.credits and replace(self.credits, limits=tuple(self.credits.limits[row] for row in rows)),
            fixed=tuple((moved[person], good) for person, good in self.fixed if person in moved),
        )

    def without_minimums(self) -> Instance:
        return replace(self, min_loads=None, min_seats=None, quorums=None, fixed=()) if self.has_minimums else self

    def names(self, goods: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.goods[good] for good in goods)

    def allocation(self, held: Held) -> dict[str, tuple[str, ...]]:
        return dict(zip(self.people, map(self.names, bundles(held)), strict=True))


def members(flags: Flags | np.bool_) -> list[int]:
    """The positions that are set, such as the goods in one row of an allocation."""
    positions: list[int] = np.asarray(flags).nonzero()[0].tolist()
    return positions


def in_order(names: Iterable[str]) -> list[str]:
    """Sorted as a person would, with 9 before 10."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()), name))


def bundles(held: Held) -> list[list[int]]:
    """Each person's goods."""
    pairs = Pairs.of(held)
    return pairs.lists(pairs.goods)


def _containing(groups: Sequence[Group], goods: int) -> list[list[int]]:
    found: list[list[int]] = [[] for _ in range(goods)]
    for position, group in enumerate(groups):
        for good in group.goods:
            found[good].append(position)
    return found
