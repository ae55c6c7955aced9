"""Whether the scores that a policy is given are on the scale that it was fitted to."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats, Mask
from evenhand.tables import CountTable, ScoreBins, settled, stray_doubt, stray_score

#: More than this share of scores far outside the fitted range is more than a few outliers.
_MOST_FAR = 0.1
#: Scores are too small if all lie below this share of the fitted median, and too many do for chance.
_TOO_SMALL, _CHANCE = 0.25, 1e-4
#: Among so many scores, the median is a fair guide. Under this share of the fitted one it is too small.
_MANY, _SHRUNK = 50, 0.2
#: Where only a policy's thresholds are known: scores this many times the highest are far, and so many are a batch.
_FAR_TIMES, _BATCH = 5, 10
#: After a fit to so many people, few new scores lie outside their range by this share of its width.
_SHOWS_RANGE, _JUST_OUTSIDE = 200, 0.05
#: So many different scores are kept, to show how closely they fill their scale.
_SAMPLED = 1000
#: The usual scale of a credit bureau's scores.
_BUREAU = 300, 850


@dataclass(frozen=True)
class FittedScores:
    lowest: float
    median: float
    highest: float
    #: Whether the range is that of enough people to be the scale's own.
    full: bool = False

    @classmethod
    def of(cls, table: CountTable, bins: ScoreBins) -> Self:
        scores = bins.edges[table.bin].clip(bins.lowest, bins.highest)
        median = np.quantile(scores, 0.5, weights=table.people, method="inverted_cdf")
        return cls(float(bins.lowest), float(median), float(bins.highest), table.persons >= _SHOWS_RANGE)

    def far(self, scores: Floats) -> Mask:
        margin = (self.highest - self.lowest) / 2
        low, high = self.lowest - margin, self.highest + margin
        if self.lowest >= 0 and self.highest <= 1:
            low, high = min(low, 0), max(high, 1)
        return (scores < low) | (scores > high)

    def outside(self, scores: Floats) -> tuple[int, int]:
        """How many lie below the range, and above it. Probabilities may always spread."""
        margin = _JUST_OUTSIDE * (self.highest - self.lowest)
        if not self.full or (self.lowest >= 0 and self.highest <= 1):
            return 0, 0
        return int((scores < self.lowest - margin).sum()), int((scores > self.highest + margin).sum())

    def shrunk(self, scores: Floats) -> Mask:
        return (scores > 0) & (scores < _SHRUNK * self.median) & (self.lowest >= 0)

    def mirrored(self, scores: Floats) -> Mask:
        """Half of the other class's probabilities pass one minus the median. It shows only where that is lopsided."""
        telling = self.lowest >= 0 and self.highest <= 1 and 0.25 <= abs(self.median - 0.5) < 0.5
        return (float(np.sign(self.median - 0.5)) * (scores - 1 + self.median) <= 0) & telling


class ScaleCheck:
    """Takes the scores a batch at a time, and judges them all together, since a file may be sorted by score.

    The first of the ``thresholds`` is the one that the policy replaced.
    """

    def __init__(self, column: str, fitted: FittedScores | None, thresholds: Sequence[float]) -> None:
        self._column, self._fitted, self._thresholds = column, fitted, thresholds
        self._count = self._far = self._shrunk = self._mirrored = 0
        self._lowest, self._highest, self._whole = np.inf, -np.inf, True
        self._outside = np.zeros(2, np.int64)
        #: The first different scores, and the ends of every batch with the people at each.
        self._sample: Floats = np.zeros(0)
        self._ends = Counter[float]()
        #: The top of the least scale from 0 to 1, 10, 100 and so on that holds the thresholds.
        self._top = 10.0 ** math.ceil(math.log10(max(*thresholds, 1)))

    def add(self, scores: Floats) -> None:
        scores = scores[~np.isnan(scores)]
        far = self._fitted.far(scores) if self._fitted else scores > max(_FAR_TIMES * max(self._thresholds), 2)
        self._count, self._far = self._count + len(scores), self._far + int(far.sum())
        if self._fitted:
            self._shrunk += int(self._fitted.shrunk(scores).sum())
            self._mirrored += int(self._fitted.mirrored(scores).sum())
            self._outside += self._fitted.outside(scores)
        else:
            self._outside[1] += (scores > 2 * self._top).sum()
        self._lowest, self._highest = scores.min(initial=self._lowest), scores.max(initial=self._highest)
        self._whole &= bool((scores == scores.round()).all())
        if len(self._sample) < _SAMPLED:
            self._sample = np.union1d(self._sample, scores[:_SAMPLED])
        if len(scores):
            self._ends.update({float(end): int((scores == end).sum()) for end in (scores.min(), scores.max())})

    def _refuse_a_code(self) -> None:
        """Beside a range that is the scale's own, even one person's code is no outlier."""
        fitted, scores = self._fitted, np.union1d(self._sample, list(self._ends))
        if fitted:
            scores = scores[(scores < fitted.lowest) | (scores > fitted.highest)]
            scores = np.union1d(scores, np.linspace(fitted.lowest, fitted.highest, _SAMPLED))
        # Only the ends were counted. Without a fitted range, nothing shows that few people have the next score.
        uncounted = 0 if fitted else math.inf
        codes = stray_score(
            scores,
            self._ends.__getitem__,
            self._count,
            presumed=lambda end: math.inf if fitted and fitted.full else self._ends.get(end, uncounted),
        )
        if codes and not (fitted and fitted.lowest <= float(codes[0]) <= fitted.highest):
            settled([stray_doubt(self._column, codes, "insist")], insist=False)

    def refuse_another_scale(self) -> None:
        self._refuse_a_code()
        if not self._is_another():
            self._refuse_the_other_class()
            return
        if self._fitted:
            fitted = msg("scores from {low} to {high}", low=self._fitted.lowest, high=self._fitted.highest)
        else:
            fitted = msg("thresholds of {values}", values=sorted(set(self._thresholds))[:5])
        problem = msg(
            "{column:q} runs from {low} to {high}, but the policy was fitted with {fitted}. Put the scores on that "
            "scale, or fit the policy again. If the scale is the same, add --insist.",
            column=self._column,
            low=float(self._lowest),
            high=float(self._highest),
            fitted=fitted,
        )
        raise InputError(problem, "insist")

    def _refuse_the_other_class(self) -> None:
        if self._fitted and self._count >= _MANY and 0.35 < self._mirrored / self._count < 0.65:
            problem = msg(
                "The policy was fitted with scores around {median}, but those in {column:q} lie around 1 minus that, "
                "as the chances of the opposite outcome would. Use the same score, or fit the policy again. If it "
                "is the same, add --insist.",
                column=self._column,
                median=self._fitted.median,
            )
            raise InputError(problem, "insist")

    def _is_another(self) -> bool:
        if self._fitted is None:
            return self._lowest >= 0 and min(self._thresholds) > 0 and self._misses_the_thresholds()
        # A population drifts one way. Only a wider scale passes both ends.
        if self._count >= _MANY and self._outside.all() and self._outside.sum() > _MOST_FAR * self._count:
            return True
        if self._far > _MOST_FAR * self._count or (self._count >= _MANY and self._shrunk > self._count / 2):
            return True
        if not 0 < self._highest < _TOO_SMALL * self._fitted.median or self._lowest < 0:
            return False
        # Scores that run below zero are often near it, whatever their median.
        return self._fitted.lowest >= 0 and bool((self._highest / self._fitted.median) ** self._count < _CHANCE)

    def _fills_a_narrower_scale(self) -> bool:
        """Every threshold was somebody's score, so one outside a bureau's scale was fitted on another."""
        low, high = _BUREAU
        reach = (high - low) / 5
        fills = low <= self._lowest <= low + reach and high - reach <= self._highest <= high
        return fills and not low <= min(self._thresholds) <= max(self._thresholds) <= high

    def _misses_the_thresholds(self) -> bool:
        """Thresholds say little of a scale, so scores must fill a smaller one, or mostly lie on a larger one."""
        if self._far > self._count / 2:
            return True
        if self._count >= _MANY and self._fills_a_narrower_scale():
            return True
        if self._count < _BATCH or self._lowest == self._highest:
            return False
        if self._highest <= 1:
            return min(self._thresholds) > 2 and not self._whole
        own_top, today = 10.0 ** math.ceil(math.log10(self._highest)), self._thresholds[0]
        smaller = own_top / 2 < self._highest and own_top <= today / 2
        return self._count >= 2 * _BATCH and bool(smaller or self._outside[1] > self._count / 2)
