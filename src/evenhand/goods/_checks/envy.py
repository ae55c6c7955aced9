"""Envy-freeness and its relaxations, against the part of each bundle that the envier could legally hold."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from evenhand.goods._checks.verdict import Check, Envy
from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance, Wholes, members


class Appraisal(NamedTuple):
    """For each person: the best legal part of a bundle, and the dearest and the cheapest good that they value in it."""

    worth: Wholes
    dearest: Wholes
    cheapest: Wholes


def appraise(instance: Instance, bundle: Sequence[int]) -> Appraisal:
    """What a legal bundle is worth to everybody. It has no clashes, so only bars and loads limit them."""
    values = instance.usable_by_good[list(bundle)]
    if len(bundle) > instance.loads.min():
        values = np.sort(values, axis=0)[::-1] * (np.arange(len(bundle))[:, None] < instance.loads)
    dearest = values.max(0, initial=0)
    cheapest = np.where(values, values, dearest).min(0) if len(bundle) else dearest
    return Appraisal(values.sum(0), dearest, cheapest)


def legal_part(instance: Instance, person: int, bundle: Sequence[int]) -> list[int]:
    """The goods that `appraise` counts for one person, dearest first."""
    wanted = [good for good in bundle if instance.wanted[person, good]]
    return sorted(wanted, key=lambda good: -instance.values[person, good])[: instance.loads[person]]


def check_envy(instance: Instance, held: Held, clock: Clock) -> dict[str, Check]:
    """Whether anybody prefers another's bundle: as it is, without its dearest good (EF1), or its cheapest (EFX).

    Goods worth 0 to the envier are skipped. Bundles are compared for each unit of entitlement, and with unequal ones
    there is also weak EF1: the good may be taken away or copied to the envier (Chakraborty et al. 2021).
    """
    names = ["envy_free", "ef1", "efx", *(["weak_ef1"] if instance.weighted else [])]
    own = np.array(instance.utilities(held), dtype=instance.values.dtype)
    scales = instance.scales
    worst = dict.fromkeys(names, (0, 0, 0))
    holds = None
    with clock.allow(math.inf):
        for holder, row in enumerate(held):
            clock.tick()
            worth, dearest, cheapest = appraise(instance, members(row))
            scale = scales[holder : holder + 1]
            envy = worth * scale - own * scales
            excesses = {"envy_free": envy, "ef1": envy - dearest * scale, "efx": envy - cheapest * scale}
            if instance.weighted:
                excesses["weak_ef1"] = envy - dearest * np.maximum(scale, scales)
            for name, excess in excesses.items():
                envier = int(excess.argmax())
                if excess[envier] > worst[name][0]:
                    worst[name] = (excess[envier], envier, holder)
        holds = True
    return {
        name: Check(False, _witness(instance, held, name, envier, holder)) if excess else Check(holds)
        for name, (excess, envier, holder) in worst.items()
    }


def _witness(instance: Instance, held: Held, name: str, envier: int, holder: int) -> Envy:
    part = legal_part(instance, envier, members(held[holder]))
    without = {"envy_free": None, "efx": part[-1]}.get(name, part[0])
    values = instance.values[envier].tolist()
    own = instance.exact(sum(values[good] for good in members(held[envier])))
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
