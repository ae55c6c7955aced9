"""Pareto optimality: could somebody gain, with nobody losing?"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from evenhand.goods._checks.verdict import Check, Improvement
from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance, bundles, members
from evenhand.goods._minimums import trimmed
from evenhand.goods._model import Model
from evenhand.goods._pairs import Flags, Pairs

_MOST_TRADED = 200
_MOST_CIRCLED = 10_000


def check_pareto(instance: Instance, held: Held, clock: Clock) -> Check:
    """Try a bound, then a spare seat, then simple trades, and only then the solver."""
    own = instance.utilities(held)
    if (instance.constrained and own == instance.ceilings) or _with_the_keenest(instance, held):
        return Check(True)
    with clock.allow(math.inf):
        guesses = (search(instance, held, clock) for search in (_spare_seat, _circle, _trade))
        better = next((guess for guess in guesses if guess is not None and instance.is_legal(guess)), None)
        if better is None:
            model = Model(instance, clock)
            for person, utility in enumerate(own):
                model.at_least(model.worth(person), utility)
            model.at_least(model.total(), sum(own) + 1)
            better = model.find()
        if better is None:
            return Check(True)
        for good in [] if instance.constrained else members(instance.wanted.any(0) & ~better.any(0)):
            better[instance.values[:, good].argmax(), good] = True
        after = instance.utilities(better)
        if after != own and all(new >= old for new, old in zip(after, own, strict=True)):
            gainers = tuple(name for name, new, old in zip(instance.people, after, own, strict=True) if new > old)
            utilities = dict(zip(instance.people, map(instance.exact, after), strict=True))
            return Check(
                False,
                Improvement(
                    instance.allocation(instance.with_leftovers(trimmed(instance, better))), utilities, gainers
                ),
            )
    return Check(None)


def _with_the_keenest(instance: Instance, held: Held) -> bool:
    """Whether every seat is with somebody who values it as much as anybody who has none. Then no total is larger."""
    wants, outside = instance.wants, np.zeros(len(instance.goods), dtype=instance.wants.values.dtype)
    holdings = Pairs.of(held)
    np.maximum.at(outside, wants.goods, wants.values * ~wants.among(held))
    filled = (holdings.takers == instance.seats) | (outside == 0)
    return bool(filled.all() and (wants.at(holdings.keys) >= outside[holdings.goods]).all())


def _spare_seat(instance: Instance, held: Held, clock: Clock) -> Held | None:
    """Give somebody a seat that is empty, or whose holder does not value it or can move to an empty one at no loss."""
    used = held.copy() if instance.has_minimums else held & instance.wanted
    spare = used.sum(0) < instance.seats

    def offers(goods: Flags) -> Iterator[tuple[int, int, list[int], int]]:
        """Each person and good, their bundle with it in place of whatever is in its way, and what that gains."""
        takers = instance.wanted & ~used & goods
        for person in members(takers.any(1)):
            clock.tick()
            values = defaultdict(int, instance.rated(person))
            bundle = sorted(members(used[person]), key=lambda good: -values[good])
            for good in members(takers[person]):
                kept = [good, *[other for other in bundle if other not in instance.clashes[good]]]
                del kept[instance.loads[person] :]
                yield person, good, kept, sum(values[other] for other in kept) - sum(values[other] for other in bundle)

    def moved(*moves: tuple[int, list[int]]) -> Held:
        for person, bundle in moves:
            used[person] = False
            used[person, bundle] = True
        return used

    freed: dict[int, tuple[int, list[int]]] = {}
    for person, _, bundle, gain in offers(spare):
        if gain > 0:
            return moved((person, bundle))
        if not gain:
            freed |= dict.fromkeys(set(members(used[person])).difference(bundle), (person, bundle))
    for person, good, bundle, gain in offers(np.isin(np.arange(len(spare)), list(freed))):
        if gain > 0:
            return moved(freed[good], (person, bundle))
    return None


def _circle(instance: Instance, held: Held, clock: Clock) -> Held | None:
    """Find a circle in which each passes on one good and likes the next one as much, and somebody more."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, connected_components

    if instance.constrained or len(instance.goods) > _MOST_CIRCLED:
        return None
    held = held & instance.wanted
    holders, values = held.argmax(0), instance.values
    liked = np.zeros((len(holders), len(holders)), dtype=np.bool_)
    for person, bundle in enumerate(map(members, held)):
        clock.tick()
        liked[bundle] = values[person] >= values[person, bundle][:, None]
    gives, takes = np.divmod(np.flatnonzero(liked), len(holders))
    starts = gives.searchsorted(np.arange(len(holders) + 1))
    graph: csr_array[np.float64] = csr_array((np.ones(len(takes)), takes, starts), shape=liked.shape)
    _, parts = connected_components(graph, connection="strong")
    circling = parts[gives] == parts[takes]
    gives, takes = gives[circling], takes[circling]
    for edge in members(values[holders[gives], takes] > values[holders[gives], gives])[:1]:
        _, before = breadth_first_order(graph, int(takes[edge]))
        circle = [gives[edge]]
        while circle[-1] != takes[edge]:
            circle.append(before[circle[-1]])
        held[:, circle] = False
        held[holders[circle], np.roll(circle, 1)] = True
        return held
    return None


def _trade(instance: Instance, held: Held, clock: Clock) -> Held | None:
    """Find two people who both like an exchange of one good for one or more."""
    held = held if instance.has_minimums else held & instance.wanted
    shares, wants = bundles(held), instance.wants
    values = cache(wants.row)
    for seller, good in np.argwhere(held)[:_MOST_TRADED].tolist():
        price = values(seller)[good]
        # Those who value the good most are the likeliest to pay for it.
        for buyer in np.argsort(-wants.column(good), kind="stable")[:10].tolist():
            clock.tick()
            if held[buyer, good] or not values(buyer)[good]:
                continue
            offers = [other for other in shares[buyer] if values(seller)[other] and not held[seller, other]]
            offers.sort(key=lambda other: values(buyer)[other] / values(seller)[other])
            enough = int(values(seller)[offers].cumsum().searchsorted(price)) + 1
            for payment in [offers[:enough], *([other] for other in offers if values(seller)[other] >= price)]:
                gains = values(seller)[payment].sum() - price, values(buyer)[good] - values(buyer)[payment].sum()
                if min(gains) >= 0 and max(gains) > 0:
                    after = held.copy()
                    after[seller, payment], after[buyer, payment] = True, False
                    after[seller, good], after[buyer, good] = False, True
                    if all(instance.allows(person, members(after[person])) for person in (seller, buyer)):
                        return after
    return None
