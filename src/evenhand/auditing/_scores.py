"""What a score column adds: bands for calibration, mean scores by outcome, and AUC."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing._follow_up import BlindEnds, evened, stand_ins
from evenhand.auditing._rates import Estimate, Reason, Shares, estimates, shares
from evenhand.auditing._repeats import clustered_size, effective_size, paired, share_size
from evenhand.auditing._tally import Grouping, Tally
from evenhand.stats import Bounds, Floats, Indices, Mask, auc_interval, bounded_mean, divide
from evenhand.tables import UNKNOWN, CountTable, ScoreBins

_MOST_BANDS = 10
_FULL_BAND = 40
_THIN_BAND = 20
_NO_SPREAD = 1e-18


@dataclass(frozen=True)
class Band:
    """Scores from ``low`` to ``high``. Unless the bins are exact, ``high`` is where the next band starts."""

    low: float
    high: float


@dataclass(frozen=True, eq=False)
class ScoreScale:
    """The scores of a whole table, put on a scale from 0 to 1 and cut into bands."""

    #: Scores that all lie in [0, 1] are read as probabilities, and keep their own scale.
    probabilities: bool
    origin: float
    width: float
    bands: tuple[Band, ...]
    #: For each cell: its band, and the mean and variance of its scaled scores.
    band: Indices
    mean: Floats
    variance: Floats
    #: Whether a low score predicts the outcome. The scale then runs from the top, so that 1 still stands for it.
    falling: bool = False

    def unscaled(self, values: Floats) -> Floats:
        return self.origin + self.width * (1 - values if self.falling else values)


@dataclass(frozen=True, eq=False)
class Means:
    """Each group's mean scaled score among people with one outcome."""

    value: Floats
    variance: Floats
    size: Floats
    reasons: list[Reason | None]

    def estimates(self, scale: ScoreScale, alpha: float) -> list[Estimate]:
        """In the score's own units."""
        value, *ends = map(scale.unscaled, bounded_mean(self.value, self.variance, self.size, alpha))
        return estimates(Bounds(value, np.minimum(*ends), np.maximum(*ends)), self.reasons)


@dataclass(frozen=True, eq=False)
class ScoreTally:
    """One breakdown's scores."""

    scale: ScoreScale
    #: For each band: every group's outcome rate, and its mean scaled score.
    outcome_rates: list[Shares]
    band_means: list[Floats]
    #: For each band: the outcome rate that each group's scores lead one to expect, up to a constant if they are not
    #: probabilities. None where that is the same for all.
    band_targets: list[Floats | None]
    positives: Means
    negatives: Means
    #: The groups whose outcomes were never seen after one of the decisions, or at one end of the scores.
    partly_seen: Mask
    #: The same with the means as they would be if follow-up were even, where it is not.
    evened: "ScoreTally | None" = None


def score_scale(table: CountTable, bins: ScoreBins) -> ScoreScale:
    probabilities = bins.lowest >= 0 and bins.highest <= 1
    origin, width = (0.0, 1.0) if probabilities else (bins.lowest, bins.highest - bins.lowest)
    floors = np.clip(bins.edges, bins.lowest, bins.highest)
    tops = floors if bins.exact else np.append(floors[1:], bins.highest)

    # Raw sums lose digits when scores sit far from 0, so a cell's figures are held to what its bin allows.
    floor, top = floors[table.bin], tops[table.bin]
    mean = np.clip(np.nan_to_num(divide(table.sums["score_sum"], table.weight)), floor, top)
    squares = np.nan_to_num(divide(table.sums["score_squared"], table.weight))
    variance = np.clip(squares - mean**2, 0, (top - floor) ** 2 / 4)

    known = (table.outcome != UNKNOWN) & (table.weight > 0)
    people = np.bincount(table.bin[known], table.people[known], len(bins.edges))
    used = np.flatnonzero(people)
    starts = _band_starts(people[used].tolist())
    ends = [*starts[1:], len(used)]
    bands = tuple(Band(float(floors[used[s]]), float(tops[used[e - 1]])) for s, e in zip(starts, ends, strict=False))
    band = np.maximum(np.searchsorted(used[starts], table.bin, side="right") - 1, 0)
    unit = width or 1.0
    scaled = 1 - (mean - origin) / unit if table.below else (mean - origin) / unit
    return ScoreScale(probabilities, origin, width, bands, band, scaled, variance / unit**2, table.below)


def _band_starts(people: list[float]) -> list[int]:
    """Cut bins into at most ten runs of about equal size. A bin is never split, so ties stay together."""
    left = sum(people)
    to_make = min(max(int(left) // _FULL_BAND, 1), _MOST_BANDS)
    starts, filled = [0] if people else [], 0.0
    for index, size in enumerate(people):
        full = filled + size / 2 > (filled + left) / to_make or len(people) - index < to_make
        if to_make > 1 and full and min(filled, left) >= _THIN_BAND:
            starts.append(index)
            to_make, filled = to_make - 1, 0.0
        filled, left = filled + size, left - size
    return starts


def score_tally(table: CountTable, scale: ScoreScale, grouping: Grouping, tally: Tally) -> ScoreTally:
    known = table.outcome != UNKNOWN
    happened = table.outcome == 1
    count = max(len(scale.bands), 1)

    def by_band(values: NDArray[np.number]) -> Floats:
        return grouping.sum(values * known, scale.band, count).T[: len(scale.bands)]

    def band_size(band: int) -> Floats:
        inside = known & (scale.band == band)
        sums = (grouping.sum(values * inside, happened, 2) for values in (table.weight, table.weight_squared))
        return share_size(next(sums), next(sums), paired(table, grouping.of_cell, happened, 2, inside * 1.0))

    weight = by_band(table.weight)
    sizes = (
        map(band_size, range(len(weight))) if table.repeats else effective_size(weight, by_band(table.weight_squared))
    )
    columns = (
        by_band(table.weight * happened),
        weight,
        sizes,
        by_band(table.people * happened),
        by_band(table.people),
    )
    outcome_rates = [
        Shares(hits, base, size, hit_people, people, [None if held else "no_people" for held in base.tolist()])
        for hits, base, size, hit_people, people in zip(*columns, strict=True)
    ]

    def means(outcome: int, among: Shares, weights: Floats) -> Means:
        def average(values: Floats) -> Floats:
            return divide(grouping.sum(weights * values, table.outcome % 3, 3)[:, outcome], among.base)

        mean = np.clip(average(scale.mean), 0, 1)
        deviation = scale.mean - np.nan_to_num(mean)[grouping.of_cell]
        size = among.size
        if table.repeats:
            size = _mean_size(table, grouping, table.outcome == outcome, deviation, scale.variance) * (size > 0)
        return Means(mean, average(scale.variance + deviation**2), size, among.reasons)

    band_means = divide(by_band(table.weight * scale.mean), weight)
    targets: list[Floats | None] = list(band_means)
    if not scale.probabilities and scale.bands:
        apart = scale.mean - np.nan_to_num(band_means)[scale.band, grouping.of_cell]
        spread, trend = (by_band(table.weight * values) for values in (scale.variance + apart**2, apart * happened))
        targets = list(map(_expected_from_position, band_means, weight, spread, trend))
    tpr, fpr = shares(tally, "tpr"), shares(tally, "fpr")
    one_sided = [reason == "outcomes_follow_decision" for reason in tpr.reasons]
    partly_seen = np.asarray(BlindEnds.of(table, grouping).people.any(axis=1)) | np.array(one_sided, bool)
    by_outcome = means(1, tpr, table.weight), means(0, fpr, table.weight)
    found = ScoreTally(scale, outcome_rates, list(band_means), targets, *by_outcome, partly_seen)
    if not table.has_decision or (factors := stand_ins(tally)) is None:
        return found
    weights = table.weight * factors[grouping.of_cell, table.decision]
    positives = means(1, evened(tally, "tpr", tpr, factors), weights)
    negatives = means(0, evened(tally, "fpr", fpr, factors), weights)
    return replace(found, evened=replace(found, positives=positives, negatives=negatives))


def _mean_size(table: CountTable, grouping: Grouping, inside: Mask, deviation: Floats, variance: Floats) -> Floats:
    """The effective size of each group's mean score over some cells, where people have several rows."""
    slot = np.zeros(len(table), np.intp)
    terms = (table.weight, table.weight_squared, table.weight_squared * (variance + deviation**2))
    weight, squared, spread = (grouping.sum(values * inside, slot, 1)[:, 0] for values in terms)
    pairs = paired(table, grouping.of_cell, slot, 1, inside * 1.0)
    agreement = paired(table, grouping.of_cell, slot, 1, inside * deviation, inside * variance)
    return clustered_size(weight, squared, pairs.ravel(), spread, agreement.ravel())


def _expected_from_position(means: Floats, weight: Floats, spread: Floats, trend: Floats) -> Floats | None:
    """How much of each group's outcome rate in a band is owed to sitting higher in it, by the slope within groups."""
    if not weight.any() or spread.sum() < _NO_SPREAD * weight.sum():
        return None
    position = np.nan_to_num(means - np.nansum(means * weight) / weight.sum())
    # Where groups hardly overlap, the slope is shrunk and not stretched from one to the other.
    return np.asarray(position * trend.sum() / max(spread.sum(), weight @ position**2))


def auc(table: CountTable, grouping: Grouping, scores: ScoreTally, alpha: float) -> list[Estimate]:
    """The chance that someone with the outcome outscores someone without it. Scores in one bin count as tied."""
    bins = int(table.bin.max()) + 1
    places, place = np.unique(grouping.of_cell * bins + table.bin, return_inverse=True)
    group = places // bins
    negatives, positives = (np.bincount(place, table.weight * (table.outcome == outcome)) for outcome in (0, 1))
    all_negatives, all_positives = np.bincount(group, negatives), np.bincount(group, positives)
    below = np.cumsum(negatives) - negatives / 2 - (np.cumsum(all_negatives) - all_negatives)[group]
    area = np.clip(divide(np.bincount(group, positives * below), all_positives * all_negatives), 0, 1)
    area = 1 - area if table.below else area
    reasons = [one or other for one, other in zip(scores.positives.reasons, scores.negatives.reasons, strict=True)]
    return estimates(auc_interval(area, scores.positives.size, scores.negatives.size, alpha), reasons)
