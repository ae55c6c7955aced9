"""The cash that evens out a division."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from evenhand.goods._checks import appraise, legal_part
from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._money.chains import heaviest_chains
from evenhand.goods._money.remittances import Remittance
from evenhand.goods._positions import Worths, multiplied


@dataclass(frozen=True)
class TopUps:
    """``possible`` is False where no payments can remove the envy, and None where that was not settled in time."""

    possible: bool | None
    #: The least that each person would have to be given from outside, if nobody paid.
    payments: Mapping[str, Fraction] | None = None
    #: What each receives, or if negative pays, in whole cents. They add up to ``cash``.
    transfers: Mapping[str, Fraction] | None = None
    #: Whether bundles had to change hands first.
    reassigned: bool = False
    #: The estate's cash less its debts.
    cash: Fraction = Fraction(0)
    #: The transfers as payments from one party to another.
    remittances: tuple[Remittance, ...] = ()
    #: What each person's goods and cash come to, and their entitled part of the whole, by their own values.
    positions: Mapping[str, Fraction] | None = None
    fair_shares: Mapping[str, Fraction] | None = None
    #: How much more the goods would be worth with those who value them most. None where that is not known.
    value_lost: Fraction | None = None
    budgets: Mapping[str, Fraction] = field(default_factory=dict)
    #: Who is left each good that the will gives, and whether those count toward their shares.
    bequests: Mapping[str, str] = field(default_factory=dict)
    count_bequests: bool = False


def bundle_worths(instance: Instance, held: Held) -> Worths:
    """Each bundle counts for as much of it as the person could hold."""
    table = np.column_stack([appraise(instance, members(row)).worth for row in held])
    return Worths(table, instance.denominator, instance.weights)


def reassigned(instance: Instance, held: Held, clock: Clock) -> Held:
    """The allocation itself if payments can remove its envy, and else its bundles in other hands.

    A circle whose envy adds up to more than nothing defeats any payments, so its people pass their bundles round, which
    raises the total value. With unequal entitlements that need not help, and bundles stay where they are.
    """
    while not instance.weighted:
        worths = multiplied(bundle_worths(instance, held).table, 1, room=2 * len(held))
        _, circle = heaviest_chains(worths - worths.diagonal()[:, None], 0 * worths[0], clock)
        if not circle or not instance.is_legal(after := _pass_round(instance, held, circle)):
            break
        held = after
    return held


def _pass_round(instance: Instance, held: Held, circle: list[int]) -> Held:
    """Each person takes the next one's bundle or, under constraints, as much of it as they may hold."""
    after = held.copy()
    for person, envied in zip(circle, circle[1:] + circle[:1], strict=True):
        bundle = members(held[envied])
        after[person] = False
        after[person, legal_part(instance, person, bundle) if instance.constrained else bundle] = True
    return after
