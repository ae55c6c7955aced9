"""Checks of the final position: goods, parts of goods and cash together."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from evenhand.goods._checks.verdict import Check, Envy, Shortfall
from evenhand.goods._clock import Clock
from evenhand.goods._positions import Positions, multiplied

#: Given a person and a holder: the holder's goods that count for that person, and for how much.
Contents = Callable[[int, int], Sequence[tuple[str, Fraction]]]


def check_positions(positions: Positions, contents: Contents, coin: Fraction, clock: Clock) -> dict[str, Check]:
    """Envy and shares. Cash comes in whole coins, so envy is none if handing over less than one coin would end it.

    Where something can be divided as finely as cash, the best split that one could make is an even one, so the maximin
    share is the proportional share.
    """
    weights = positions.worths.weights
    names = ["envy_free", "ef1", "efx", *(["weak_ef1"] if len(set(weights)) > 1 else [])]
    worst: dict[str, Envy] = {}
    holds = None
    with clock.allow(math.inf):
        for person, holder in _envious(positions, coin):
            clock.tick()
            goods = sorted(contents(person, holder), key=lambda entry: -entry[1])
            ratio = Fraction(weights[person], weights[holder])
            own, other = positions.own(person), positions.seen(person, holder)
            dearest, cheapest = (goods[0], goods[-1]) if goods else ((None, Fraction(0)),) * 2
            for name in names:
                without, value = {"envy_free": (None, Fraction(0)), "efx": cheapest}.get(name, dearest)
                excess = other - own - value * (max(ratio, Fraction(1)) if name == "weak_ef1" else ratio)
                left = other - value * ratio
                if (
                    excess > 0
                    and excess >= coin * (1 + ratio)
                    and left - own > (worst[name].amount if name in worst else 0)
                ):
                    envier, envied = positions.people[person], positions.people[holder]
                    worst[name] = Envy(envier, envied, tuple(good for good, _ in goods), without, own, left, left - own)
        holds = True
    verdicts = {name: Check(False, worst[name]) if name in worst else Check(holds) for name in names}
    short = [
        Shortfall(name, positions.own(person), share)
        for person, (name, share) in enumerate(zip(positions.people, positions.fair_shares, strict=True))
        if positions.own(person) < share and share - positions.own(person) >= coin
    ]
    proportional = Check(False, max(short, key=lambda found: found.share - found.own)) if short else Check(True)
    return verdicts | {"proportional": proportional, "maximin_share": proportional}


def _envious(positions: Positions, coin: Fraction) -> list[list[int]]:
    """Each person and holder where the holder's position is the better one, even after passing over a coin."""
    worths, period = positions.worths, math.lcm(*positions.worths.weights)
    unit = math.lcm(worths.denominator, coin.denominator, *(cash.denominator for cash in positions.cash))
    scales = np.array([period // weight for weight in worths.weights], dtype=object)
    cash = multiplied(np.array([int(cash * unit) for cash in positions.cash], dtype=object), list(scales), room=8)
    seen = multiplied(worths.table, list(scales * (unit // worths.denominator)), room=8) + cash
    coins = multiplied(scales, int(coin * unit), room=8)
    envy = seen - seen.diagonal()[:, None]
    pairs: list[list[int]] = np.argwhere((envy > 0) & (envy >= coins + coins[:, None])).tolist()
    return pairs
