"""The least money that removes all envy."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from evenhand.goods._checks import appraise, legal_part
from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance, Wholes, members


@dataclass(frozen=True)
class TopUps:
    """``possible`` is False where no payments can remove the envy, and None where that was not settled in time."""

    possible: bool | None
    #: The least that each person must be paid from outside. No other payments that work give anybody less.
    payments: Mapping[str, Fraction] | None = None
    #: The same, with the cost shared by entitlement: what each receives, or if negative pays. They add up to 0.
    transfers: Mapping[str, Fraction] | None = None
    #: Whether bundles had to change hands first.
    reassigned: bool = False


def top_ups(instance: Instance, held: Held, clock: Clock) -> tuple[Held, TopUps]:
    """The allocation, with its bundles reassigned if need be, and the payments (Halpern and Shah 2019).

    Each person is paid the heaviest chain of envy that starts with them. A circle whose envy adds up to more than
    nothing defeats any payments, so its people first pass their bundles round, which raises the total value. With
    unequal entitlements that need not help, and bundles stay where they are.
    """
    scales = instance.scales
    current = held
    while True:
        worths = np.column_stack([appraise(instance, members(row)).worth for row in current]) * scales
        chains, circle = _heaviest_chains(worths - worths.diagonal()[:, None], clock)
        if not circle:
            break
        if instance.weighted:
            return held, TopUps(possible=False)
        current = _pass_round(instance, current, circle)
    payments = [instance.exact(Fraction(int(chain), int(scale))) for chain, scale in zip(chains, scales, strict=True)]
    cost = sum(payments, Fraction(0)) / instance.total_weight
    transfers = [payment - cost * weight for payment, weight in zip(payments, instance.weights, strict=True)]
    return current, TopUps(
        possible=True,
        payments=dict(zip(instance.people, payments, strict=True)),
        transfers=dict(zip(instance.people, transfers, strict=True)),
        reassigned=current is not held,
    )


def _heaviest_chains(envy: Wholes, clock: Clock) -> tuple[Wholes, list[int]]:
    """Bellman and Ford's method: the heaviest path from each person, or else a circle of positive weight."""
    chains, following = np.zeros(len(envy), dtype=envy.dtype), np.full(len(envy), -1)
    while True:
        clock.tick()
        through = envy + chains
        longer = through.max(1) > chains
        if not longer.any():
            return chains, []
        chains, following = through.max(1), np.where(longer, through.argmax(1), following)
        # A link is made only where it adds weight, so any circle of links has positive weight.
        ahead = np.append(following, -1)
        for _ in range(len(envy).bit_length()):
            ahead = ahead[ahead]
        if ahead.max() >= 0:
            circle = [int(ahead.max())]
            while following[circle[-1]] != circle[0]:
                circle.append(int(following[circle[-1]]))
            return chains, circle


def _pass_round(instance: Instance, held: Held, circle: list[int]) -> Held:
    """Each person takes the next one's bundle or, under constraints, as much of it as they may hold."""
    after = held.copy()
    for person, envied in zip(circle, circle[1:] + circle[:1], strict=True):
        bundle = members(held[envied])
        after[person] = False
        after[person, legal_part(instance, person, bundle) if instance.constrained else bundle] = True
    return after
