"""A watch follows one measure for one group, or the gap between two, and finds where it changed."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evenhand.monitoring._evidence import Counts, Tracks, beyond_wobble, gap_surprise, surprise, windows, within_parts
from evenhand.monitoring._subjects import Level, Who
from evenhand.stats import Floats, Integers, Mask

#: Comparisons made at once, which bounds memory.
_BATCH = 200_000
#: No slice of the error is so large that this much surprise would pass.
_NEVER_ENOUGH = 5


class BeforeAndAfter(NamedTuple):
    """A group's share before the onset, and from the onset to the alarm."""

    who: Who
    before: float
    after: float
    #: By number: the first period of ``before``, the first of ``after``, and the one that follows it.
    span: tuple[int, int, int]


class Change(NamedTuple):
    """Periods are by number. For a gap, ``moved`` is the group that moved more, and ``against`` the other."""

    period: int
    onset: int
    rose: bool
    level: Level | None
    moved: BeforeAndAfter
    against: BeforeAndAfter | None
    p: float


@dataclass(frozen=True, eq=False)
class Watch(ABC):
    who: Who

    @abstractmethod
    def evidence(self, start: int, onsets: Integers, stops: Integers) -> tuple[Floats, Floats]:
        """Signed surprise, and the size of the change, each as shares × comparisons."""

    @abstractmethod
    def tests(self) -> Integers:
        """For each period, how many one-sided tests a comparison makes; 0 where the watch is idle."""

    @abstractmethod
    def describe(self, share: int, start: int, onset: int, period: int, evidence: float) -> Change: ...

    def changes(self, budget: Floats, min_change: float) -> Iterator[Change]:
        """Every change, earliest first. ``budget`` is the chance of a false alarm allowed in each period.

        After a change, the new level is the one to keep to, so a lasting change raises one alarm.
        """
        tests = self.tests()
        periods = np.flatnonzero((tests > 0) & (budget > 0))
        allowed = budget / np.maximum(tests, 1)
        batch = max(1, _BATCH // (24 * int(tests.max(initial=1))))
        start = 0
        while len(periods):
            onsets, stops, parts = windows(start, periods[:batch])
            evidence, size = self.evidence(start, onsets, stops)
            passed = (np.abs(evidence) >= -np.log(allowed[stops - 1] * parts)) & (size >= min_change)
            if not passed.any():
                periods = periods[batch:]
                continue
            period = int(stops[passed.any(axis=0)].min()) - 1
            strength = np.where(passed & (stops == period + 1), evidence, 0)
            # Of two shares that mirror each other, name the one that rose.
            share, column = np.unravel_index((np.abs(strength) + 1e-6 * (strength > 0)).argmax(), strength.shape)
            change = self._locate(int(share), start, period, float(np.sign(strength[share, column])), min_change)
            yield change
            start, periods = change.onset, periods[periods > period]

    def _locate(self, share: int, start: int, period: int, sign: float, min_change: float) -> Change:
        """Date a change by the onset that sets it apart best. Ties go to the latest, which skips empty periods."""
        onsets = np.arange(period, start, -1)
        evidence, size = (rows[share] for rows in self.evidence(start, onsets, np.full_like(onsets, period + 1)))
        best = int(np.where(size >= min_change, evidence * sign, 0).argmax())
        return self.describe(share, start, int(onsets[best]), period, float(evidence[best]))


@dataclass(frozen=True, eq=False)
class GroupWatch(Watch):
    """One rate of one group, or the shares of a column's ``levels``."""

    tracks: Tracks
    #: The periods in which it may be tested.
    ready: Mask
    levels: tuple[Level, ...] = ()
    only_rises: bool = False
    #: For a rate of outcomes: its hits, then its misses, as shares of people whether their outcome is known or not.
    confirmed: Tracks | None = None
    #: For a share that moves with the groups' volumes, which are seldom steady: the wobble to assume at first.
    wobble: float | None = None
    #: The same shares in each of the smallest groups that these people fall into, where there are several.
    parts: Sequence[Tracks] = ()

    def tests(self) -> Integers:
        # A category that nobody has had yet takes no slice, so that its arrival changes no earlier alarm.
        seen = (self.tracks.hits[0].cumsum(axis=1) > 0).sum(axis=0) if self.levels else 1
        present = self.tracks.total[0].any(axis=0)
        return np.where(self.ready & present, seen * (1 if self.only_rises else 2), 0)

    def evidence(self, start: int, onsets: Integers, stops: Integers) -> tuple[Floats, Floats]:
        before, after = self.tracks.split(start, onsets, stops)
        evidence = surprise(before, after)
        if self.only_rises:
            evidence = np.maximum(evidence, 0)
        if self.confirmed:
            # Waiting can only make known hits and known misses scarcer, so a rise in one is never its doing.
            more_hits, more_misses = np.maximum(surprise(*self.confirmed.split(start, onsets, stops)), 0)
            evidence = np.clip(evidence, -more_misses, more_hits)
        if self.wobble is not None:
            most = beyond_wobble(self.tracks, start, onsets, stops, self.wobble)
            evidence = np.clip(evidence, -most, most)
        for share in np.flatnonzero((np.abs(evidence) > _NEVER_ENOUGH).any(axis=1)) if self.parts else ():
            near = np.abs(evidence[share]) > _NEVER_ENOUGH
            within = self.beyond_mix(int(share), start, onsets[near], stops[near])
            evidence[share, near] = np.clip(evidence[share, near], within.clip(max=0), within.clip(min=0))
        return evidence, _size(before, after)

    def beyond_mix(self, share: int, start: int, onsets: Integers, stops: Integers) -> Floats:
        """Signed surprise that no change in the mix of its parts accounts for."""
        sums = ([getattr(part, name)[:, share] for part in self.parts or [self.tracks]] for name in ("hits", "total"))
        return within_parts(Tracks(*(np.stack(each, axis=1) for each in sums)), start, onsets, stops)

    def step(self, share: int, start: int, onset: int, period: int) -> BeforeAndAfter:
        before, after = self.tracks.over(start, onset), self.tracks.over(onset, period + 1)
        span = start, onset, period + 1
        return BeforeAndAfter(self.who, float(before.share[share]), float(after.share[share]), span)

    def describe(self, share: int, start: int, onset: int, period: int, evidence: float) -> Change:
        level = self.levels[share] if self.levels else None
        step = self.step(share, start, onset, period)
        return Change(period, onset, evidence > 0, level, step, None, float(np.exp(-abs(evidence))))


@dataclass(frozen=True, eq=False)
class GapWatch(Watch):
    """The difference between two groups' rates. ``who`` is the first."""

    first: GroupWatch
    second: GroupWatch
    ready: Mask

    def tests(self) -> Integers:
        both = self.ready & (self.first.tests() > 0) & (self.second.tests() > 0)
        return np.where(both, 4 if self.first.confirmed else 2, 0)

    def evidence(self, start: int, onsets: Integers, stops: Integers) -> tuple[Floats, Floats]:
        first, second = (watch.tracks.split(start, onsets, stops) for watch in (self.first, self.second))
        evidence = gap_surprise(first, second)
        if self.first.confirmed:
            # Waiting bends two groups' rates by different amounts, so one of them must have moved for certain.
            own, near = np.zeros_like(evidence), np.abs(evidence[0]) > _NEVER_ENOUGH
            for each in (self.first, self.second) if near.any() else ():
                own[:, near] = np.maximum(own[:, near], np.abs(each.evidence(start, onsets[near], stops[near])[0]))
            evidence = np.clip(evidence, -own, own)
        if (self.first.parts or self.second.parts) and (near := np.abs(evidence[0]) > _NEVER_ENOUGH).any():
            most = sum(
                np.abs(each.beyond_mix(0, start, onsets[near], stops[near])) for each in (self.first, self.second)
            )
            evidence[0, near] = np.clip(evidence[0, near], -most, most)
        size = np.abs((first[1].share - first[0].share) - (second[1].share - second[0].share))
        return evidence, np.nan_to_num(size)

    def describe(self, share: int, start: int, onset: int, period: int, evidence: float) -> Change:
        steps = [watch.step(share, start, onset, period) for watch in (self.first, self.second)]
        against, moved = sorted(steps, key=lambda step: abs(step.after - step.before))
        rose = moved.after > moved.before
        return Change(period, onset, rose, None, moved, against, float(np.exp(-abs(evidence))))


def _size(before: Counts, after: Counts) -> Floats:
    return np.nan_to_num(np.abs(after.share - before.share))
