"""Why somebody did not get a good that they wanted."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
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
        self._full_pools = [taken[list(pool.goods)].sum() >= pool.limit for pool in instance.pools]
        #: The goods that have nobody to spare.
        self._tight: list[bool] = (taken <= instance.least_seats.clip(instance.least_to_run)).tolist()
        self._exact = cache(instance.exact)

    def between(self, person: int, good: int, value: int) -> Missed:
        instance, bundle = self.instance, self.bundles[person]
        rivals = sorted(instance.clashes[good].intersection(bundle))
        reasons: list[Reason] = []
        if instance.barred[person, good]:
            reasons.append("barred")
        if self._full[good]:
            reasons.append("full")
        if rivals:
            reasons.append("clash")
        if len(bundle) >= instance.loads[person] or self._over_credits(person, [*bundle, good]):
            reasons.append("load")
        if instance.plain:
            return Missed(instance.goods[good], self._exact(value), tuple(reasons), instance.names(rivals))
        pools = tuple(instance.pools[at].name for at in instance.pools_of[good] if self._full_pools[at])
        groups = (instance.categories[at] for at in instance.categories_of[good])
        categories = tuple(group.name for group in groups if len(group.goods.intersection(bundle)) >= group.limit)
        values = instance.rated(person)
        needed = any(self._tight[other] and values.get(other, 0) < value for other in bundle)
        further: dict[Reason, object] = {
            "pool": pools,
            "category": categories,
            "too_few": self._too_few[good],
            "minimum": needed and {"load", "clash"}.intersection(reasons),
        }
        reasons += [reason for reason, applies in further.items() if applies]
        return Missed(
            instance.goods[good], self._exact(value), tuple(reasons), instance.names(rivals), pools, categories
        )

    def _over_credits(self, person: int, bundle: Sequence[int]) -> bool:
        credits = self.instance.credits
        return credits is not None and sum(credits.of_goods[good] for good in bundle) > credits.limits[person]


def missed(instance: Instance, held: Held) -> dict[str, tuple[Missed, ...]]:
    """For each person, the goods that they value and do not hold, best first."""
    obstacles, lacking = Obstacles(instance, held), instance.valued[~instance.valued.among(held)]
    goods, values = (lacking.lists(each[lacking.best_first]) for each in (lacking.goods, lacking.values))
    return {
        name: tuple(obstacles.between(person, *pair) for pair in zip(goods[person], values[person], strict=True))
        for person, name in enumerate(instance.people)
    }
