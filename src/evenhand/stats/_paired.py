"""Two figures for each of the same people: twins that differ in one thing, or two versions of a model."""

import numpy as np

from evenhand.stats._arrays import Floats, Mask
from evenhand.stats._intervals import Bounds, critical_z
from evenhand.stats._special import special


def sign_test(one_way: int, other_way: int) -> float:
    """The exact two-sided p-value that both ways are equally likely. On decisions it is McNemar's (1947) test."""
    if one_way == other_way:
        return 1.0
    return min(1.0, 2 * float(special().bdtr(min(one_way, other_way), one_way + other_way, 0.5)))


def paired_gap(total: float, squares: float, pairs: float, alpha: float) -> tuple[float, float, float]:
    """The mean of differences from −1 to 1, and its limits, from their sum and the sum of their squares.

    One imagined pair is added each way (Bonett and Price 2012), so the interval keeps a width when none differ.
    """
    size = pairs + 2
    centre = total / size
    margin = critical_z(alpha) * float(np.sqrt(((squares + 2) / size - centre**2) / size))
    value = total / pairs
    return value, min(max(centre - margin, -1.0), value), max(min(centre + margin, 1.0), value)


def paired_mean(differences: Floats, alpha: float) -> tuple[float, float | None, float | None]:
    """The mean of any differences, with Student's limits."""
    mean, size = float(differences.mean()), len(differences)
    if size < 2:
        return mean, None, None
    margin = float(special().stdtrit(size - 1, 1 - alpha / 2) * differences.std(ddof=1) / np.sqrt(size))
    return mean, mean - margin, mean + margin


def auc_difference(first: Floats, second: Floats, outcome: Mask) -> tuple[float, float, float]:
    """Two scores' AUCs on the same people, and the standard error of their difference (DeLong et al. 1988)."""
    areas, placed = [], []
    for scores in (first, second):
        level = np.unique(scores, return_inverse=True)[1]
        yes, no = np.bincount(level, outcome), np.bincount(level, ~outcome)
        below, above = (np.cumsum(no) - no / 2) / no.sum(), 1 - (np.cumsum(yes) - yes / 2) / yes.sum()
        placed.append(np.where(outcome, below[level], above[level]))
        areas.append(float(placed[-1][outcome].mean()))
    moved = placed[0] - placed[1]
    variance = sum(moved[side].var(ddof=1) / side.sum() for side in (outcome, ~outcome))
    return areas[0], areas[1], float(np.sqrt(variance))


def growth_of_gap(people: Floats, hits: Floats, among: Floats, alpha: float, *, is_ratio: bool = False) -> Bounds:
    """How much the widest gap between two groups grew, or the lowest ratio fell, from one version to the next.

    ``people`` is groups × kinds of person. ``hits`` and ``among`` are versions (2) × rates × kinds, and say which
    kinds each rate counts and is a share of. The growth is the largest, over ordered pairs p, of the least, over
    pairs q, of after(p) − before(q). Each of those gets a delta-method interval that allows for the same people
    being in both, with Bonferroni's correction. So the limits hold though the worst pair is not known.
    """
    groups = len(people)
    first, second = np.nonzero(~np.eye(groups, dtype=bool))

    def figures(rates: Floats) -> Floats:
        high, low = rates[..., first], rates[..., second]
        # As a part of the larger rate, the widest gap is 1 less the lowest ratio, and no pair's figure runs away.
        scale = np.maximum(high, low).clip(1e-300) if is_ratio else 1
        return np.asarray((high - low) / scale).reshape(2, -1)

    before, after = figures(hits @ people.T / (among @ people.T)).max(axis=1)
    # Four imagined people, spread over the kinds, keep the variances above zero.
    padded = people + 4 / people.shape[1]
    sizes = among @ padded.T
    rates = hits @ padded.T / sizes
    influence = (hits[:, :, None] - rates[..., None] * among[:, :, None]) / sizes[..., None]
    one = np.eye(groups)
    high, low = rates[..., first, None], rates[..., second, None]
    slopes = (
        (one[first] * low - one[second] * high) / np.maximum(high, low) ** 2
        if is_ratio
        else one[first] - one[second] + 0 * high
    )
    # Versions × (rate, pair) × (group, kind): each figure's error, as a sum of independent parts.
    errors = (slopes[..., None] * (influence * np.sqrt(padded))[:, :, None]).reshape(2, -1, padded.size)
    own = (errors**2).sum(axis=2)
    spread = np.sqrt(np.maximum(own[1][:, None] + own[0] - 2 * errors[1] @ errors[0].T, 0))
    steps = figures(rates)[1][:, None] - figures(rates)[0]
    margin = critical_z(alpha / (len(steps) / 2)) * spread
    lower, upper = (steps - margin).max(axis=0).min(), (steps + margin).min(axis=1).max()
    value = after - before
    return Bounds(value, np.clip(lower, -1, value), np.clip(upper, value, 1))
