"""Intervals that stay honest for tiny samples and for rates of 0 or 1. Sizes may be effective, so not whole."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evenhand.stats._arrays import Floats
from evenhand.stats._special import special


class Bounds(NamedTuple):
    """Estimates with their intervals. An undefined one is NaN."""

    value: Floats
    low: Floats
    high: Floats

    def take(self, index: Any) -> "Bounds":
        return Bounds(self.value[index], self.low[index], self.high[index])


def divide(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """A quotient that is NaN where the divisor is 0."""
    divisor = np.asarray(bottom, dtype=float)
    return np.asarray(np.divide(top, np.where(divisor == 0, np.nan, divisor)))


def critical_z(alpha: float) -> float:
    return -NormalDist().inv_cdf(alpha / 2)


def beta_quantile(first: Floats, second: Floats, below: float) -> Floats:
    """The point of a Beta law with these two shapes that has this chance below it."""
    # SciPy 1.17 can be far off where a shape is exactly 1000, and is right a hair above it.
    return np.asarray(special().betaincinv(first + 1e-12 * (first == 1000), second + 1e-12 * (second == 1000), below))


def wilson(rate: ArrayLike, size: ArrayLike, alpha: float) -> Bounds:
    """Wilson's (1927) score interval: about the stated coverage."""
    p = np.asarray(rate, dtype=float)
    pull = divide(critical_z(alpha) ** 2, size)
    half = np.sqrt(pull * p * (1 - p) + pull**2 / 4)
    low, high = (p + pull / 2 - half) / (1 + pull), (p + pull / 2 + half) / (1 + pull)
    return Bounds(p, np.where(p == 0, 0.0, low), np.where(p == 1, 1.0, high))


def clopper_pearson(rate: ArrayLike, size: ArrayLike, alpha: float) -> Bounds:
    """Clopper and Pearson's (1934) exact interval: at least the stated coverage."""
    p, n = np.asarray(rate, dtype=float), np.asarray(size, dtype=float)
    counts = np.array([p * n, (1 - p) * n])
    fewest_hits, fewest_misses = np.where(counts == 0, 0.0, beta_quantile(counts, counts[::-1] + 1, alpha / 2))
    return Bounds(p, fewest_hits, 1 - fewest_misses)


def bounded_mean(mean: Floats, variance: Floats, size: Floats, alpha: float) -> Bounds:
    """An interval for the mean of values in [0, 1]. ``variance`` is the sample's, with divisor n.

    Student's interval has no width when a few people share one score. Gaffke's (2005) bound adds one imagined
    person at the far end and weighs everyone by a flat Dirichlet draw. We depart from it in taking the quantile of
    the Beta law with that draw's mean and variance, so coverage is approximate. On 0/1 values it is Clopper–Pearson.
    """

    def lower(centre: Floats) -> Floats:
        pulled = centre * size / (size + 1)
        spread = (variance + centre**2 / (size + 1)) * size / (size + 1) / (size + 2)
        shape = divide(pulled * (1 - pulled), spread) - 1
        return np.where(
            centre <= 0, 0.0, np.minimum(centre, beta_quantile(pulled * shape, (1 - pulled) * shape, alpha / 2))
        )

    return Bounds(mean, lower(mean), 1 - lower(1 - mean))


def auc_interval(auc: Floats, positives: Floats, negatives: Floats, alpha: float) -> Bounds:
    """Newcombe's (2006) score interval for the area under the ROC curve, which keeps a width at 0 and at 1."""
    scale = divide(critical_z(alpha) ** 2, positives * negatives)
    others = (positives + negatives) / 2 - 1
    inside = np.stack([auc, auc])
    outside = np.stack([0 * auc, 0 * auc + 1])
    for _ in range(30):
        trial = (inside + outside) / 2
        allowed = scale * trial * (1 - trial) * (1 + others * ((1 - trial) / (2 - trial) + trial / (1 + trial)))
        within = (trial - auc) ** 2 <= allowed
        inside, outside = np.where(within, trial, inside), np.where(within, outside, trial)
    return Bounds(auc, outside[0], outside[1])


def difference(first: Bounds, second: Bounds) -> Bounds:
    """first − second, by recovering each variance from its interval (MOVER; Newcombe 1998)."""
    gap = first.value - second.value
    below = np.hypot(first.value - first.low, second.high - second.value)
    above = np.hypot(first.high - first.value, second.value - second.low)
    return Bounds(gap, gap - below, gap + above)


def ratio_floor(top: Bounds, bottom: Bounds) -> Floats:
    """The lower limit of top / bottom by MOVER (Donner and Zou 2012), in a form that is stable at rates of 0."""
    top_term = top.low * (2 * top.value - top.low)
    product = top.value * bottom.value
    root = np.sqrt(np.maximum(product**2 - top_term * bottom.high * (2 * bottom.value - bottom.high), 0))
    return np.where(top_term == 0, 0.0, divide(top_term, product + root))


def ratio(top: Bounds, bottom: Bounds) -> Bounds:
    """top / bottom by MOVER. The upper limit is NaN where there is none."""
    return Bounds(divide(top.value, bottom.value), ratio_floor(top, bottom), divide(1, ratio_floor(bottom, top)))
