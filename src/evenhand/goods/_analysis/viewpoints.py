"""A division as each person sees it."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from evenhand.goods._checks import appraise, legal_part, proportional_share
from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance, members

_SHARES_SHOWN = 8
_HOLDERS_AT_ONCE = 256
_SECONDS_FOR_SHARES = 10


@dataclass(frozen=True)
class OtherShare:
    holder: str
    #: The value, to the viewer, of the part that they could hold; and that scaled to the viewer's entitlement.
    worth: Fraction
    scaled: Fraction
    #: The good in it that the viewer values most, and the scaled value without it.
    dearest: str | None
    scaled_without: Fraction


@dataclass(frozen=True)
class Viewpoint:
    #: The other shares that this person values most, best first.
    others: tuple[OtherShare, ...]
    #: How many shares they prefer to their own, and how many even without the best good in them.
    envied: int
    envied_beyond_one: int
    proportional_share: Fraction | None


def viewpoints(instance: Instance, held: Held) -> dict[str, Viewpoint]:
    people, scales = len(instance.people), instance.scales
    own = (np.array(instance.utilities(held), dtype=instance.values.dtype) * scales)[:, None]
    envied, beyond_one = np.zeros((2, people), dtype=np.int64)
    best, best_holders = np.zeros((2, people, 0), dtype=np.int64)
    # A few holders at a time, since a table of everybody against everybody may not fit in memory.
    for start in range(0, people, _HOLDERS_AT_ONCE):
        holders = np.arange(start, min(start + _HOLDERS_AT_ONCE, people))
        appraisals = [appraise(instance, members(held[holder])) for holder in holders]
        worths = np.column_stack([seen.worth for seen in appraisals]) * scales[holders]
        envied += (worths > own).sum(1)
        beyond_one += (worths - np.column_stack([seen.dearest for seen in appraisals]) * scales[holders] > own).sum(1)
        best, best_holders = np.hstack([best, worths]), np.hstack([best_holders, np.tile(holders, (people, 1))])
        kept = np.argsort(-best, axis=1, kind="stable")[:, : _SHARES_SHOWN + 1]
        best, best_holders = np.take_along_axis(best, kept, 1), np.take_along_axis(best_holders, kept, 1)
    clock = Clock(_SECONDS_FOR_SHARES)
    found = {}
    for person, name in enumerate(instance.people):
        share = None
        with clock.allow(_SECONDS_FOR_SHARES):
            share = instance.exact(proportional_share(instance, person, clock))
        others = [other_share(instance, held, person, holder) for holder in best_holders[person] if holder != person]
        found[name] = Viewpoint(tuple(others[:_SHARES_SHOWN]), int(envied[person]), int(beyond_one[person]), share)
    return found


def other_share(instance: Instance, held: Held, person: int, holder: int) -> OtherShare:
    part = legal_part(instance, person, members(held[holder]))
    values = [instance.value(person, [good]) for good in part]
    worth, ratio = sum(values, Fraction(0)), Fraction(instance.weights[person], instance.weights[holder])
    dearest = instance.goods[part[0]] if part else None
    return OtherShare(instance.people[holder], worth, worth * ratio, dearest, sum(values[1:]) * ratio)
