"""Proportional and maximin shares."""

import heapq
import math
import operator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from evenhand.goods._checks.verdict import Check, Shortfall
from evenhand.goods._clock import Clock, TooManyError, UnsettledError
from evenhand.goods._even_split import even_out
from evenhand.goods._instance import Held, Instance, bundles, members
from evenhand.goods._model import Model
from evenhand.goods._packing import Packing, can_list

_LISTING_WORK = 5_000_000


def proportional_share(instance: Instance, person: int, clock: Clock) -> Fraction:
    """A person's entitled part of the value of all the seats, or their best legal bundle if that is less."""
    share = _entitled(instance, person)
    return min(share, Fraction(instance.best_alone(person, clock))) if instance.constrained else share


def check_proportional(instance: Instance, held: Held, clock: Clock) -> Check:
    """Whether everybody has their proportional share. The witness is whoever is furthest from it."""
    worst: Shortfall | None = None
    holds = None
    with clock.allow(math.inf):
        for person, own in enumerate(instance.utilities(held)):
            if own < _entitled(instance, person) and own < (share := proportional_share(instance, person, clock)):
                short = Shortfall(instance.people[person], instance.exact(own), instance.exact(share))
                worst = min(worst or short, short, key=lambda found: found.own / found.share)
        holds = True
    return Check(False, worst) if worst else Check(holds)


def check_maximin(instance: Instance, held: Held, clock: Clock) -> Check:
    """Whether nobody could split the goods into legal bundles, one for each person, all better than what they have.

    With entitlements, bundles are compared for each unit of entitlement (Farhadi et al. 2019). Bounds settle most
    people, a greedy split finds most failures, and the solver is left with the rest.
    """
    instance, own = instance.without_minimums(), instance.utilities(held)
    with clock.allow(math.inf):
        doubtful = [person for person, value in enumerate(own) if not _out_of_reach(instance, person, value, clock)]
        doubtful.sort(key=lambda person: own[person] / _entitled(instance, person))
        for split in (_greedy_split, _solved_split):
            for person in doubtful:
                parts = split(instance, person, own[person], clock)
                if parts is not None and (share := _guarantee(instance, person, parts)) > own[person]:
                    partition = tuple(map(instance.names, bundles(parts)))
                    short = Shortfall(
                        instance.people[person], instance.exact(own[person]), instance.exact(share), partition
                    )
                    return Check(False, short)
        return Check(True)
    return Check(None)


def maximin_share(instance: Instance, person: int, clock: Clock) -> Fraction:
    """The most that a person can be sure of by splitting the goods and taking the worst bundle (Budish 2011)."""
    instance = instance.without_minimums()
    low = _guarantee(instance, person, _greedy_split(instance, person, 0, clock))
    high = _entitled(instance, person)
    # Try by turns to beat the best split, which ends the search, and the middle of what is left, which halves it.
    while (parts := _solved_split(instance, person, low, clock)) is not None:
        low = _guarantee(instance, person, parts)
        middle = (low + high) / 2
        if (parts := _solved_split(instance, person, middle, clock)) is None:
            high = middle
        else:
            low = _guarantee(instance, person, parts)
    return low


def _entitled(instance: Instance, person: int) -> Fraction:
    return Fraction(_all_seats(instance, person) * instance.weights[person], instance.total_weight)


def _all_seats(instance: Instance, person: int, cap: int | None = None) -> int:
    """What all the seats are worth to a person, with none counting for more than a cap."""
    if cap is None and not instance.pools:
        return instance.seat_totals[person]
    goods, values = instance.rankings[person], instance.ranked_values[person]
    seats: list[int] = instance.seats[goods].tolist()
    left: dict[int, int] = {}
    for at, good in enumerate(goods if instance.pools else ()):
        # A pool's seats count as its best goods. A good in several pools counts toward the first.
        for pool in instance.pools_of[good][:1]:
            seats[at] = min(seats[at], left.setdefault(pool, instance.pools[pool].limit))
            left[pool] -= seats[at]
    return sum(map(operator.mul, seats, values if cap is None else [min(value, cap) for value in values]))


def _floors(instance: Instance, person: int, value: int | Fraction) -> dict[int, int]:
    """What a bundle must be worth to the person for the split to beat this value, by its entitlement."""
    step = math.gcd(*instance.ranked_values[person]) or 1
    return {
        weight: (value * weight // (instance.weights[person] * step) + 1) * step for weight in instance.weight_counts
    }


def _out_of_reach(instance: Instance, person: int, value: int | Fraction, clock: Clock) -> bool:
    """Whether a bound shows that no split beats this value. No good counts for more than a bundle needs."""
    if value >= _entitled(instance, person):
        return True
    clock.tick()
    floors = _floors(instance, person, value)
    total = sum(floors[weight] * people for weight, people in instance.weight_counts.items())
    if _all_seats(instance, person, needed := max(floors.values())) < total:
        return True
    return instance.constrained and instance.best_alone(person, clock) < needed


def _guarantee(instance: Instance, person: int, parts: Held) -> Fraction:
    values = instance.rated(person)
    worths = (sum(values.get(good, 0) for good in part) for part in bundles(parts))
    return min(map(Fraction, worths, instance.weights)) * instance.weights[person]


def _greedy_split(instance: Instance, person: int, _: int | Fraction, clock: Clock) -> Held:
    """Hand out the seats, dearest first, each to the poorest bundle that can take it."""
    clock.tick()
    parts = instance.nothing()
    poorest = [(0.0, part, 0) for part in range(len(parts))]
    pools = [pool.limit for pool in instance.pools]
    for good, value in zip(instance.rankings[person], instance.ranked_values[person], strict=True):
        clock.tick()
        seats = offered = min([int(instance.seats[good]), *(pools[pool] for pool in instance.pools_of[good])])
        passed = []
        while seats and poorest:
            rank, part, worth = heapq.heappop(poorest)
            if not instance.constrained or instance.allows(person, [*members(parts[part]), good]):
                parts[part, good], seats, worth = True, seats - 1, worth + value
                rank = worth / instance.weights[part]
            passed.append((rank, part, worth))
        for entry in passed:
            heapq.heappush(poorest, entry)
        for pool in instance.pools_of[good]:
            pools[pool] -= offered - seats
    return parts


def _solved_split(instance: Instance, person: int, value: int | Fraction, clock: Clock) -> Held | None:
    """A split that beats this value, or None if there is none."""
    if _out_of_reach(instance, person, value, clock):
        return None
    copies = replace(instance.with_people([person] * len(instance.people)), weights=instance.weights)
    floors = list(map(_floors(instance, person, value).__getitem__, instance.weights))
    for evener in even_out(copies, _greedy_split(instance, person, value, clock), clock):
        if _guarantee(instance, person, evener) > value:
            return evener
    if can_list(copies):
        with suppress(TooManyError):
            return next(Packing(copies, floors, clock, _LISTING_WORK).allocations(), None)
    model = Model(copies, clock)
    for part, floor in enumerate(floors):
        model.at_least({column: min(worth, floor) for column, worth in model.worth(part).items()}, floor)
    parts = model.find()
    if parts is not None and _guarantee(instance, person, parts) <= value:
        raise UnsettledError
    return parts
