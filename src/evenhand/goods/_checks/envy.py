"""Envy-freeness and its relaxations, against the part of each bundle that the envier could legally hold."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from evenhand.goods._checks.overlaps import Overlaps, overlaps
from evenhand.goods._checks.verdict import Check, Envy
from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance, bundles, members
from evenhand.goods._pairs import Wholes


class Appraisal(NamedTuple):
    """For each person: the best legal part of a bundle, and the dearest and the cheapest good that they value in it."""

    worth: Wholes
    dearest: Wholes
    cheapest: Wholes


def appraise(instance: Instance, bundle: Sequence[int]) -> Appraisal:
    """What a legal bundle is worth to everybody. It breaks no clash or category, so only bars and loads limit them."""
    values = instance.usable_by_good[list(bundle)]
    if len(bundle) > instance.loads.min():
        values = np.sort(values, axis=0)[::-1] * (np.arange(len(bundle))[:, None] < instance.loads)
    dearest = values.max(0, initial=0)
    cheapest = np.where(values, values, dearest).min(0) if len(bundle) else dearest
    found = Appraisal(values.sum(0), dearest, cheapest)
    if instance.credits:
        credits = np.array(instance.sizes)[list(bundle)] @ instance.wanted[:, list(bundle)].T
        for person in members(credits > instance.credits.limits):
            found.worth[person], found.dearest[person], found.cheapest[person] = _figures(instance, person, bundle)
    return found


def appraise_overlaps(
    instance: Instance, held: Held, clock: Clock, beyond: Callable[[], float] | None = None
) -> Iterator[Overlaps]:
    """The same for a sparse instance, and only where a bundle holds something that the viewer wants."""
    shares = bundles(held)
    for found in overlaps(instance, held, clock, beyond=beyond):
        if instance.credits:
            credits = np.array([sum(instance.sizes[good] for good in bundle) for bundle in shares])
            over = credits[found.holders] > np.array(instance.credits.limits)[found.viewers]
            for at in members(over & (found.worth > found.dearest)):
                clock.tick()
                figures = _figures(instance, found.viewers[at], shares[found.holders[at]])
                found.worth[at], found.dearest[at], found.cheapest[at] = figures
        yield found


def legal_part(instance: Instance, person: int, bundle: Sequence[int]) -> list[int]:
    """The goods that `appraise` counts for one person, dearest first."""
    held = set(bundle)
    wanted = [good for good in instance.rankings[person] if good in held]
    if not instance.credits:
        return wanted[: instance.loads[person]]
    best = instance.best_bundle(person, wanted, int(instance.loads[person]), Clock(math.inf))
    return [good for good in wanted if good in best]


def _figures(instance: Instance, person: int, bundle: Sequence[int]) -> tuple[int, int, int]:
    values = list(map(instance.rated(person).__getitem__, legal_part(instance, person, bundle))) or [0]
    return sum(values), values[0], values[-1]


def _appraisals(instance: Instance, held: Held, clock: Clock, beyond: Callable[[], float]) -> Iterator[Overlaps]:
    if instance.sparse:
        yield from appraise_overlaps(instance, held, clock, beyond)
        return
    everybody = np.arange(len(held))
    for holder, bundle in enumerate(bundles(held)):
        clock.tick()
        yield Overlaps(everybody, np.full(len(held), holder), *appraise(instance, bundle))


def check_envy(instance: Instance, held: Held, clock: Clock) -> dict[str, Check]:
    """Whether anybody prefers another's bundle: as it is, without its dearest good (EF1), or its cheapest (EFX).

    Goods worth 0 to the envier are skipped. Bundles are compared for each unit of entitlement, and with unequal ones
    there is also weak EF1: the good may be taken away or copied to the envier (Chakraborty et al. 2021).
    """
    names = ["envy_free", "ef1", "efx", *(["weak_ef1"] if instance.weighted else [])]
    own = np.array(instance.utilities(held), dtype=instance.valued.values.dtype)
    scales = instance.scales
    own = own * scales
    worst = dict.fromkeys(names, (0, 0, 0))
    holds, period = None, int(scales[0]) * instance.weights[0]

    def beyond() -> float:
        return min(int(excess) for excess, _, _ in worst.values()) / period

    with clock.allow(math.inf):
        for viewers, holders, worth, dearest, cheapest in _appraisals(instance, held, clock, beyond):
            scale = scales[holders]
            envy = worth * scale - own[viewers]
            excesses = {"envy_free": envy, "ef1": envy - dearest * scale, "efx": envy - cheapest * scale}
            if instance.weighted:
                excesses["weak_ef1"] = envy - dearest * np.maximum(scale, scales[viewers])
            for name, excess in excesses.items():
                if len(excess) and excess[at := excess.argmax()] > worst[name][0]:
                    worst[name] = (excess[at], int(viewers[at]), int(holders[at]))
        holds = True
    return {
        name: Check(False, _witness(instance, held, name, envier, holder)) if excess else Check(holds)
        for name, (excess, envier, holder) in worst.items()
    }


def _witness(instance: Instance, held: Held, name: str, envier: int, holder: int) -> Envy:
    part = legal_part(instance, envier, members(held[holder]))
    without = {"envy_free": None, "efx": part[-1]}.get(name, part[0])
    values = instance.rated(envier)
    own = instance.exact(sum(values.get(good, 0) for good in members(held[envier])))
    ratio = Fraction(instance.weights[envier], instance.weights[holder])
    other = instance.exact(sum(values[good] for good in part if good != without)) * ratio
    return Envy(
        envier=instance.people[envier],
        envied=instance.people[holder],
        goods=instance.names(sorted(part)),
        without=None if without is None else instance.goods[without],
        own=own,
        other=other,
        amount=other - own,
    )
