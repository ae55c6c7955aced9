"""An assignment problem: who ranks what, under which constraints."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

import numpy as np

from evenhand.goods._instance import Group, Held, Instance
from evenhand.goods._pairs import Counts, Pairs
from evenhand.tables import clean_value

_GROUPING = re.compile(r"(?<=\d)[,.' ](?=\d{3}\b)")


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking:
    """A pair's value in the instance is ``worst`` + 1 less its rank, so that more is better."""

    instance: Instance
    worst: int
    #: The worst rank that somebody chose. The next may be that of the places that they left out, and the last "no".
    last_chosen: int
    anywhere: bool = False
    grades: tuple[str, ...] = ()

    def ranks(self, pairs: Pairs) -> Counts:
        """The rank of each of these pairs, or 0 for one that has none, which only a fixed assignment can give."""
        values = self.instance.valued.at(pairs.keys)
        return np.where(values, self.worst + 1 - values, 0)

    def profile(self, held: Held) -> tuple[int, ...]:
        """How many places went to a first choice, how many to a second, and so on to the worst that was given."""
        return tuple(np.bincount(self.ranks(Pairs.of(held)))[1:].tolist())

    @cached_property
    def chosen(self) -> Pairs:
        """The pairs that people asked for."""
        valued = self.instance.valued
        return valued[valued.values > self.worst - self.last_chosen]

    @property
    def has_unchosen(self) -> bool:
        return len(self.chosen) < len(self.instance.valued)

    def reordered(self, people: Sequence[int], goods: Sequence[int]) -> "Ranking":
        instance, moved = self.instance.with_people(people), np.argsort(goods)
        valued, order = instance.valued, list(goods)

        def group(old: Group) -> Group:
            return replace(old, goods=frozenset(sorted(moved[list(old.goods)].tolist())))

        def arranged(numbers: Counts | None) -> Counts | None:
            return None if numbers is None else numbers[order]

        instance = replace(
            instance,
            goods=instance.names(order),
            stated=Pairs.sorted(instance.shape, valued.people, moved[valued.goods], valued.values),
            capacities=instance.capacities[order],
            barred=instance.barred.take(order, axis=1),
            clashes=tuple(frozenset(moved[list(instance.clashes[good])].tolist()) for good in order),
            min_seats=arranged(instance.min_seats),
            quorums=arranged(instance.quorums),
            pools=tuple(map(group, instance.pools)),
            categories=tuple(map(group, instance.categories)),
            credits=instance.credits and replace(instance.credits, of_goods=tuple(instance.sizes[at] for at in order)),
            fixed=tuple(sorted((person, int(moved[good])) for person, good in instance.fixed)),
        )
        return replace(self, instance=instance)


def by_lot(names: Sequence[str], seed: int) -> list[int]:
    """An order that depends on the seed and the names alone, and that anybody can work out again.

    Saving a table may change its accented letters and an id's leading zeros or thousands separators, so those count
    only between namesakes.
    """
    plain = [_GROUPING.sub("", clean_value(name)).lstrip("0").encode("ascii", "replace") for name in names]
    bearers = Counter(plain)
    keys = (
        key if bearers[key] == 1 else name.encode(errors="surrogatepass")
        for key, name in zip(plain, names, strict=True)
    )
    tickets = [sha256(f"{seed}:".encode() + key).digest() for key in keys]
    return sorted(range(len(names)), key=tickets.__getitem__)
