"""Why somebody did not get a good that they wanted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count
from typing import Literal

from evenhand.goods._instance import Held, Instance, bundles

Reason = Literal["barred", "full", "clash", "load", "pool", "category", "too_few", "minimum"]


@dataclass(frozen=True)
class Missed:
    good: str
    value: Fraction
    #: Everything that stands in the way. Nothing does only if the allocation wastes a seat.
    reasons: tuple[Reason, ...]
    clashes_with: tuple[str, ...]
    #: The full pools and categories that it belongs to.
    pools: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


class Obstacles:
    """What stands between a person and a good, in one allocation."""

    def __init__(self, instance: Instance, held: Held) -> None:
        self.instance, self.bundles = instance, bundles(held)
        taken = held.sum(0)
        self._full: list[bool] = (taken >= instance.seats).tolist()
        self._too_few: list[bool] = (taken + 1 < instance.least_to_run).tolist()
        full = [taken[list(pool.goods)].sum() >= pool.limit for pool in instance.pools]
        self._pools = [tuple(instance.pools[at].name for at in pools if full[at]) for pools in instance.pools_of]
        self._loads, self._plain = instance.loads.tolist(), instance.plain
        #: The goods that have nobody to spare.
        self._tight: list[bool] = (taken <= instance.least_seats.clip(instance.least_to_run)).tolist()
        self._exact = cache(instance.exact)

    def reasons(self, person: int, good: int, value: int) -> list[Reason]:
        instance, bundle = self.instance, self.bundles[person]
        reasons: list[Reason] = ["barred"] if instance.barred[person, good] else []
        if self._full[good]:
            reasons.append("full")
        if not instance.clashes[good].isdisjoint(bundle):
            reasons.append("clash")
        if len(bundle) >= self._loads[person] or (instance.credits and self._over_credits(person, [*bundle, good])):
            reasons.append("load")
        if self._plain:
            return reasons
        tight = [other for other in bundle if self._tight[other]] if {"load", "clash"}.intersection(reasons) else []
        further: dict[Reason, object] = {
            "pool": self._pools[good],
            "category": self._categories(person, good),
            "too_few": self._too_few[good],
            "minimum": any(instance.rated(person).get(other, 0) < value for other in tight),
        }
        return reasons + [reason for reason, applies in further.items() if applies]

    def between(self, person: int, good: int, value: int) -> Missed:
        instance, reasons = self.instance, tuple(self.reasons(person, good, value))
        rivals = sorted(instance.clashes[good].intersection(self.bundles[person]))
        categories = self._categories(person, good) if "category" in reasons else ()
        return Missed(
            instance.goods[good], self._exact(value), reasons, instance.names(rivals), self._pools[good], categories
        )

    def _categories(self, person: int, good: int) -> tuple[str, ...]:
        groups, bundle = (
            (self.instance.categories[at] for at in self.instance.categories_of[good]),
            self.bundles[person],
        )
        return tuple(group.name for group in groups if len(group.goods.intersection(bundle)) >= group.limit)

    def _over_credits(self, person: int, bundle: Sequence[int]) -> bool:
        credits = self.instance.credits
        return credits is not None and sum(credits.of_goods[good] for good in bundle) > credits.limits[person]


def missed(instance: Instance, held: Held) -> dict[str, tuple[Missed, ...]]:
    """For each person, the goods that they value and do not hold, best first."""
    between = Obstacles(instance, held).between
    return {name: tuple(between(at, *pair) for pair in pairs) for at, name, pairs in _lacking(instance, held)}


def missed_reasons(instance: Instance, held: Held) -> dict[str, dict[str, list[Reason]]]:
    """The same with the reasons alone, which is far quicker for a whole university."""
    reasons, names = Obstacles(instance, held).reasons, instance.goods
    return {
        name: {names[good]: reasons(at, good, value) for good, value in pairs}
        for at, name, pairs in _lacking(instance, held)
    }


def _lacking(instance: Instance, held: Held) -> Iterator[tuple[int, str, Iterable[tuple[int, int]]]]:
    return zip(count(), instance.people, instance.valued[~instance.valued.among(held)].ranked_lists())
