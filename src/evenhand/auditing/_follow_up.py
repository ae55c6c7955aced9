"""Outcomes that are known for some kinds of people more than for others."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evenhand.auditing._rates import RateName, Shares, rate_kinds
from evenhand.auditing._repeats import effective_size
from evenhand.auditing._tally import Grouping, Kind, Tally
from evenhand.stats import Floats, Mask, difference, divide, wilson
from evenhand.tables import UNKNOWN, CountTable

#: A run of unknown outcomes at one end of the scores that is less likely than this is not put down to chance.
_BLIND_CHANCE = 1e-5
#: Nor is a difference between the two decisions, in the share of outcomes known, that is less likely than this.
_UNEVEN_CHANCE = 0.01
_SIDES = (Kind.NEGATIVE, Kind.POSITIVE)


@dataclass(frozen=True, eq=False)
class BlindEnds:
    """The ends of the scores where nobody was followed up.

    If only those above 600 got a loan, then below a threshold of 700 some outcomes are known. They say nothing of
    the people under 600, so that side's outcomes must count as unknown.
    """

    #: Groups × (the negative decision's end, the positive one's): the people in such an end, or 0.
    people: Floats

    @classmethod
    def of(cls, table: CountTable, grouping: Grouping) -> Self:
        known, count = table.outcome != UNKNOWN, len(grouping.groups)
        if known.all():
            return cls(np.zeros((count, 2)))
        group, first, last = grouping.of_cell, np.full(count, np.inf), np.full(count, -np.inf)
        np.minimum.at(first, group[known], table.bin[known])
        np.maximum.at(last, group[known], table.bin[known])
        ends = (table.bin < first[group], table.bin > last[group], ~known, True)
        below, above, unknown, everyone = (np.bincount(group, table.people * among, count) for among in ends)
        runs = np.column_stack([above, below] if table.below else [below, above])
        return cls(np.where(divide(unknown, everyone)[:, None] ** runs < _BLIND_CHANCE, runs, 0))

    def sides(self, tally: Tally) -> Mask:
        """Groups × decision: which sides of the threshold behind a tally take in such an end."""
        # A side holds its own end of the scores, and part of the other end once the other side is too small for it.
        people = np.column_stack([tally.among(side).people for side in _SIDES])
        return np.asarray((self.people > 0) | (people < self.people)[:, ::-1])


def as_followed_up(table: CountTable, grouping: Grouping, tally: Tally) -> Tally:
    """The table's own tally, less the outcomes on any side of its threshold that takes in a blind end."""
    if table.threshold is None or not tally.has_outcome:
        return tally
    return tally.without_outcomes(BlindEnds.of(table, grouping).sides(tally))


def stand_ins(tally: Tally) -> Floats | None:
    """Groups × decision: for how many people each known outcome stands. None if follow-up is even in every group.

    With all of the approved followed up and a tenth of the refused, nine in ten wrong refusals go unseen.
    """
    if not tally.has_outcome or not tally.among(~Kind.KNOWN).people.any():
        return None
    everyone, known = ([tally.among(side & kind) for side in _SIDES] for kind in (Kind.ANY, Kind.KNOWN))
    shares = [
        wilson(divide(some.weight, all_.weight).clip(max=1), all_.people, _UNEVEN_CHANCE)
        for some, all_ in zip(known, everyone, strict=True)
    ]
    gap = difference(*shares)
    uneven = ((gap.low > 0) | (gap.high < 0)) & (shares[0].value > 0) & (shares[1].value > 0)
    factors = np.column_stack([divide(1, share.value) for share in shares])
    return np.where(uneven[:, None], factors, 1.0) if uneven.any() else None


def evened(tally: Tally, name: RateName, found: Shares, factors: Floats) -> Shares:
    """A rate as it would be if the unknown outcomes were like the known ones of the same group and decision."""
    counted, among = rate_kinds(name, tally.direction)

    def total(kind: Kind, power: int) -> Floats:
        sums = (tally.among(kind & side) for side in _SIDES)
        columns = np.column_stack([side.weight_squared if power == 2 else side.weight for side in sums])
        return np.asarray((columns * factors**power).sum(axis=1))

    base, plain = np.where(found.base > 0, total(among, 1), 0), tally.among(among)
    kept = divide(effective_size(base, total(among, 2)), effective_size(plain.weight, plain.weight_squared))
    return replace(found, hits=total(counted, 1), base=base, size=found.size * np.nan_to_num(kept))
