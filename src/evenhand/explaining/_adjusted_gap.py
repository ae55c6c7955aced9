"""The difference between two groups in a measure, at equal score."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from evenhand.stats import Floats, Indices, Mask
from evenhand.tables import renumber

#: Each side needs this many people at scores that the other side has too.
FEWEST_COMPARED = 10
_MOST_BANDS, _PARTS = 200, 3


@dataclass(frozen=True)
class AdjustedGap:
    """A group's mean less the reference's at the same scores, and the reference's mean at those scores."""

    value: float
    low: float
    high: float
    baseline: float
    #: The group's people at scores that the reference has too.
    compared: int


def score_bands(scores: Floats, most: int) -> Indices:
    """Each score's band, numbered upward: at most ``most`` of about equal size, with ties kept together."""
    starts, counts = np.unique(scores, return_counts=True)
    if len(starts) > most:
        band = (2 * np.cumsum(counts) - counts) * most // (2 * len(scores))
        starts = starts[np.diff(band, prepend=-1) > 0]
    return np.searchsorted(starts, scores, side="right") - 1


def adjusted_gap(scores: Floats, measure: Floats, in_group: Mask, confidence: float) -> AdjustedGap | None:
    """Compare the rows ``in_group`` with the rest, or give None where too few share a range of scores.

    The gap is the group's coefficient in a least-squares fit with a straight line for each narrow band of scores.
    Band means alone would not do: within a band one group still has the higher scores, and with enough rows that
    would pass for a difference. The interval uses the HC3 variance (MacKinnon and White 1985), which allows the
    spread to differ by group and score, and Student's t on the smaller side's size. We never let that variance fall
    below what each band's common spread gives, or a small group that happens to lack a rare event would seem certain.
    """
    bands = score_bands(scores, int(np.clip(np.sqrt(len(scores)) / 2, 1, _MOST_BANDS)))
    share = np.bincount(bands, in_group) / np.bincount(bands)
    shared = ((share > 0) & (share < 1))[bands]
    scores, measure, in_group = scores[shared], measure[shared], in_group[shared]
    fewest = min(_within_range(scores, in_group), _within_range(scores, ~in_group))
    if fewest < FEWEST_COMPARED:
        return None
    lines = _Lines(renumber(bands[shared])[0], scores)
    contrast, response = lines.residuals(in_group.astype(np.float64)), lines.residuals(measure)
    information = contrast @ contrast
    if information < 1:
        return None
    gap = contrast @ response / information
    leverage = lines.leverage + contrast**2 / information
    errors = (response - gap * contrast) / np.maximum(1 - leverage, 1e-6)
    variance = max(contrast**2 @ errors**2, contrast**2 @ lines.band_means(errors**2))
    margin = stdtrit(fewest - 1, (1 + confidence) / 2) * np.sqrt(variance) / information
    # A measure that is an exact function of the score leaves only rounding, which must not count as a gap.
    margin = max(margin, 1e-9 * np.abs(measure).max())
    baseline = measure[in_group].mean() - gap
    return AdjustedGap(float(gap), float(gap - margin), float(gap + margin), float(baseline), int(in_group.sum()))


def goes_both_ways(scores: Floats, measure: Floats, in_group: Mask, confidence: float) -> bool:
    """Whether the group is clearly higher in one third of its scores and clearly lower in another."""
    own = scores[in_group]
    thirds = np.searchsorted(np.unique([own[band].max() for band in _masks(score_bands(own, _PARTS))])[:-1], scores)
    level = 1 - (1 - confidence) / _PARTS
    gaps = [adjusted_gap(scores[part], measure[part], in_group[part], level) for part in _masks(thirds)]
    return any(gap and gap.low > 0 for gap in gaps) and any(gap and gap.high < 0 for gap in gaps)


def _masks(bands: Indices) -> list[Mask]:
    return [bands == band for band in np.unique(bands)]


def _within_range(scores: Floats, side: Mask) -> int:
    """How many of a side have a score between the other side's lowest and highest."""
    others = scores[~side]
    return int(((scores[side] >= others.min(initial=np.inf)) & (scores[side] <= others.max(initial=-np.inf))).sum())


class _Lines:
    """A least-squares line against the score in each band."""

    def __init__(self, bands: Indices, scores: Floats) -> None:
        self._bands, self._sizes = bands, np.bincount(bands)
        # Measured from one of the band's own scores, so that a band of ties is exactly flat.
        anchors = np.empty(len(self._sizes))
        anchors[bands] = scores
        offsets = self._centred(scores - anchors[bands])
        lengths = np.sqrt(np.bincount(bands, offsets**2))[bands]
        self._direction = np.divide(offsets, lengths, out=np.zeros_like(offsets), where=lengths > 0)
        self.leverage: Floats = 1 / self._sizes[bands] + self._direction**2

    def residuals(self, values: Floats) -> Floats:
        centred = self._centred(values)
        return centred - np.bincount(self._bands, centred * self._direction)[self._bands] * self._direction

    def band_means(self, values: Floats) -> Floats:
        return (np.bincount(self._bands, values) / self._sizes)[self._bands]

    def _centred(self, values: Floats) -> Floats:
        return values - self.band_means(values)
