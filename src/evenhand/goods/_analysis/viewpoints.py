"""A division as each person sees it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from evenhand.goods._checks import appraise, appraise_overlaps, legal_part, proportional_share
from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance, bundles, members
from evenhand.goods._pairs import Counts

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


#: For each person: how many shares they envy, how many beyond one good, and the holders of the best ones.
_Comparison = tuple[Counts, Counts, list[list[int]]]


def viewpoints(instance: Instance, held: Held) -> dict[str, Viewpoint]:
    envied, beyond_one, best_holders = (_compare_overlapping if instance.sparse else _compare_all)(instance, held)
    clock, shares, found = Clock(_SECONDS_FOR_SHARES), bundles(held), {}
    for person, name in enumerate(instance.people):
        share = None
        with clock.allow(_SECONDS_FOR_SHARES):
            share = instance.exact(proportional_share(instance, person, clock))
        holders = [holder for holder in best_holders[person] if holder != person][:_SHARES_SHOWN]
        others = tuple(_seen_by(instance, person, holder, shares[holder]) for holder in holders)
        found[name] = Viewpoint(others, int(envied[person]), int(beyond_one[person]), share)
    return found


def _compare_overlapping(instance: Instance, held: Held) -> _Comparison:
    people, scales = len(instance.people), instance.scales
    own = np.array(instance.utilities(held), dtype=instance.valued.values.dtype) * scales
    envied, beyond_one = np.zeros((2, people), dtype=np.int64)
    # Somebody who values nothing that others hold is still shown a share.
    best = [[(person + 1) % people] for person in range(people)]
    for viewers, holders, worth, dearest, _ in appraise_overlaps(instance, held, Clock(math.inf)):
        worths = worth * scales[holders]
        envied += np.bincount(viewers[worths > own[viewers]], minlength=people)
        beyond_one += np.bincount(viewers[worths - dearest * scales[holders] > own[viewers]], minlength=people)
        edges = np.flatnonzero(np.diff(viewers, prepend=-1, append=-1))
        for start, end in pairwise(edges.tolist()):
            top = holders[start:end][np.argsort(-worths[start:end], kind="stable")[: _SHARES_SHOWN + 1]].tolist()
            if top != [viewers[start]]:
                best[viewers[start]] = top
    return envied, beyond_one, best


def _compare_all(instance: Instance, held: Held) -> _Comparison:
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
    return envied, beyond_one, best_holders.tolist()


def other_share(instance: Instance, held: Held, person: int, holder: int) -> OtherShare:
    return _seen_by(instance, person, holder, members(held[holder]))


def _seen_by(instance: Instance, person: int, holder: int, bundle: Sequence[int]) -> OtherShare:
    part = legal_part(instance, person, bundle)
    values = list(map(instance.rated(person).__getitem__, part))
    own, theirs = instance.weights[person], instance.weights[holder] * instance.denominator
    scaled, without = Fraction(sum(values) * own, theirs), Fraction(sum(values[1:]) * own, theirs)
    dearest = instance.goods[part[0]] if part else None
    return OtherShare(instance.people[holder], instance.exact(sum(values)), scaled, dearest, without)
