"""Has a share changed? Tests that stay valid however often they are repeated.

At the end of each period, the last 1, 2, 3, 4, 6, 8, 12, … periods are each compared with everything before them.
Each comparison has its own slice of the chance of a false alarm, and the slices of all series, periods and windows
add up to no more than the whole, for ever. So the guarantee is Boole's inequality over exact tests: it needs only
that people are independent draws, with no estimate of the steady rate and no minimum size.

The test is Fisher's, which conditions on the total and so allows for the earlier periods' own noise. Slicing the
error over time is the alpha spending of Lan and DeMets (1983), with an open end in place of their fixed one.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, log_ndtr, stdtr

from evenhand.stats import Floats, Integers, Mask

_LENGTHS = np.unique([[2**power, 3 * 2**power] for power in range(12)])
# No slice is large enough for a difference of under two standard errors, so those are not worked out.
_LEAST_Z_SQUARED = 4.0
# The wobble that is assumed at first counts for as much as this many periods of it that were seen.
_ASSUMED_PERIODS = 3


class Counts(NamedTuple):
    """Hits among people. Under sampling weights both are effective numbers, and not whole."""

    hits: Floats
    people: Floats

    @property
    def share(self) -> Floats:
        return self.hits / np.where(self.people > 0, self.people, np.nan)


@dataclass(frozen=True, eq=False)
class Tracks:
    """One or more shares by period. Each array is 2 × shares × periods: the sum of weights, and of their squares."""

    hits: Floats
    total: Floats

    @cached_property
    def _running(self) -> Floats:
        both = np.stack(np.broadcast_arrays(self.hits, self.total))
        return np.concatenate([np.zeros((*both.shape[:-1], 1)), both.cumsum(axis=-1)], axis=-1)

    def over(self, start: int, stop: int) -> Counts:
        """The periods from ``start`` up to ``stop``, at their effective size."""
        (hits, _), (total, squares) = self._running[..., stop] - self._running[..., start]
        scale = _ratio(total, squares)
        return Counts(hits * scale, total * scale)

    def split(self, start: int, onsets: Integers, stops: Integers) -> tuple[Counts, Counts]:
        """The counts before and from each onset, as shares × comparisons."""
        at_onset = self._running[..., onsets]
        sides = (at_onset - self._running[..., start, None], self._running[..., stops] - at_onset)
        if self._unweighted:
            before, after = (Counts(side[0, 0], side[1, 0]) for side in sides)
            return before, after
        # Kish's effective size is too generous when the weights go with the answer, so take the heavier answer's.
        hits, total = sides[0] + sides[1]
        heavier = np.maximum(_ratio(hits[1], hits[0]), _ratio(total[1] - hits[1], total[0] - hits[0]))
        scales = [_ratio(np.ones(1), np.maximum(heavier, _ratio(side[1, 1], side[1, 0]))) for side in sides]
        before, after = (Counts(side[0, 0] * by, side[1, 0] * by) for side, by in zip(sides, scales, strict=True))
        return before, after

    @cached_property
    def _unweighted(self) -> bool:
        return np.array_equal(*self.total) and np.array_equal(*self.hits)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.where(bottom > 1e-12, top, 0) / np.maximum(bottom, 1e-12)


def time_slices(active: Mask, a_year: int) -> Floats:
    """Each period's slice of the error. The first year has half, the second a sixth, the third a twelfth, and so on.

    Periods with nobody in them spend nothing.
    """
    count = active.cumsum()
    slices: Floats = np.where(active, a_year / ((count + a_year) * (count + a_year - 1.0)), 0)
    return slices


def windows(start: int, periods: Integers) -> tuple[Integers, Integers, Floats]:
    """Every comparison to make at these periods: its onset, its stop, and its share of that period's slice.

    The longest window leaves only the period ``start`` on the earlier side, which may be a baseline.
    """
    longest = (periods - start)[:, None]
    used = np.append(0, _LENGTHS[:-1]) < longest
    stops = np.broadcast_to(periods[:, None] + 1, used.shape)
    onsets = stops - np.minimum(_LENGTHS, longest)
    return onsets[used], stops[used], 1 / np.repeat(used.sum(axis=1), used.sum(axis=1))


def surprise(before: Counts, after: Counts) -> Floats:
    """Minus the logarithm of Fisher's one-sided p-value, signed as the change; never more than the true figure.

    The hypergeometric terms shrink ever faster along a tail, so a geometric series from the first bounds their sum.
    """
    people, hits = before.people + after.people, before.hits + after.hits
    excess = after.hits * people - hits * after.people
    spread = before.people * after.people * hits * (people - hits)
    far = (spread > 0) & (excess**2 * people > _LEAST_Z_SQUARED * spread)
    rose = excess[far] > 0
    a, b, c, d = (
        cell[far] for cell in (after.hits, after.people - after.hits, before.hits, before.people - before.hits)
    )
    a, b, c, d = np.maximum(np.where(rose, (a, b, c, d), (b, a, d, c)), 0)
    margins = gammaln(np.stack([a + b, c + d, a + c, b + d]) + 1).sum(axis=0)
    log_first = margins - gammaln(np.stack([a, b, c, d, a + b + c + d]) + 1).sum(axis=0)
    log_tail = log_first - np.log1p(-b * c / ((a + 1) * (d + 1)))
    result = np.zeros(far.shape)
    result[far] = np.maximum(-log_tail, 0) * np.where(rose, 1, -1)
    return result


def gap_surprise(first: tuple[Counts, Counts], second: tuple[Counts, Counts]) -> Floats:
    """The like for a change in the gap between two shares, which may both have moved.

    No exact test fits, so this is the inequality of Hoeffding (1963), which holds whatever the four rates are.
    """
    change = (first[1].share - first[0].share) - (second[1].share - second[0].share)
    inverse_size = sum(1 / np.maximum(side.people, 1e-12) for side in (*first, *second))
    result: Floats = np.nan_to_num(2 * change * np.abs(change) / inverse_size)
    return result


def within_parts(parts: Tracks, start: int, onsets: Integers, stops: Integers) -> Floats:
    """Signed surprise for one share, comparing each part of some people only with itself, after Mantel and Haenszel.

    So a share that moves only because the parts' volumes do shows none. This is a normal approximation, fit only to
    hold back alarms that an exact test raises.
    """
    before, after = parts.split(start, onsets, stops)
    people = before.people + after.people
    pooled = _ratio(before.hits + after.hits, people)
    excess = (after.hits - after.people * pooled).sum(axis=0)
    variance = (_ratio(before.people * after.people, people) * pooled * (1 - pooled)).sum(axis=0)
    z = _ratio(excess, np.sqrt(variance.clip(0)))
    return np.asarray(-log_ndtr(-np.abs(z)) * np.sign(z))


def beyond_wobble(tracks: Tracks, start: int, onsets: Integers, stops: Integers, assumed: float) -> Floats:
    """Unsigned surprise for one share, if each period has a level of its own that wobbles about a steady one.

    The wobble is what the steps in log odds from period to period show beyond chance, starting from an ``assumed``
    standard deviation. Student's t allows for how few steps that rests on. This too only holds alarms back.
    """
    (hits, _), (total, squares) = tracks.hits[:, 0], tracks.total[:, 0]
    seen = np.flatnonzero((total > 0) & (hits.cumsum() > 0))
    scale = total[seen] / squares[seen]
    odds, chance = _log_odds(Counts(hits[seen] * scale, total[seen] * scale))
    noise = (chance[1:] + chance[:-1]) / 2
    # A step between small periods is mostly chance, and says little of the wobble.
    worth = assumed**2 / (assumed**2 + noise)
    # For the step into each period: what it shows, and what it counts for.
    steps = np.zeros((2, len(total)))
    steps[:, seen[1:]] = worth * (np.diff(odds) ** 2 / 2 - noise), worth
    # Up to each stop, but for the step that is being judged.
    excess, count = steps.cumsum(axis=1)[:, stops - 1] - steps[:, onsets]
    wobble = (_ASSUMED_PERIODS * assumed**2 + np.maximum(excess, 0)) / (_ASSUMED_PERIODS + count)

    before, after = tracks.split(start, onsets, stops)
    # The periods that each side is worth, given that large ones count for more. A baseline stands for many.
    running = np.concatenate([np.zeros((2, 1)), np.cumsum([total, total**2], axis=1)], axis=1)
    running[1, 1:] -= total[0] ** 2 - total[0] * min(total[0], np.append(total[1:][total[1:] > 0], 0)[0])
    earlier, later = (
        _ratio(sums[0] ** 2, sums[1]).clip(1)
        for sums in (running[:, onsets] - running[:, start, None], running[:, stops] - running[:, onsets])
    )
    (first, first_chance), (second, second_chance) = _log_odds(before), _log_odds(after)
    of_wobble = wobble * (1 / earlier + 1 / later)
    variance = first_chance + second_chance + of_wobble
    # Neighbouring steps share a period, so each is worth two thirds. Then Satterthwaite's rule.
    freedom = (_ASSUMED_PERIODS + 2 * count / 3) * (variance / of_wobble) ** 2
    return np.asarray(-np.log(stdtr(freedom, -np.abs(second - first) / np.sqrt(variance)).clip(1e-300)))


def _log_odds(counts: Counts) -> tuple[Floats, Floats]:
    """With their variance by chance. Half a person on each side keeps them finite."""
    hits, misses = counts.hits.clip(0) + 0.5, (counts.people - counts.hits).clip(0) + 0.5
    return np.log(hits / misses), 1 / hits + 1 / misses
