"""How far apart groups are on some measures: this table's own figure, and an interval for the population's."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from evenhand.auditing._rates import RateName
from evenhand.stats import (
    Bounds,
    Floats,
    Indices,
    Mask,
    PairedInterval,
    bounded_mean,
    clopper_pearson,
    lowest_ratio,
    widest_gap,
)

#: The widest gap between two groups, the lowest ratio, or the widest distance of one group from its own target.
Kind = Literal["gap", "ratio", "distance"]
#: What is compared: a rate, the mean score, or the outcome rate in the band with that index.
Part = RateName | Literal["mean_score", "mean", "adjusted", "mean_error", "mean_absolute_error", "exposure"] | int


@dataclass(frozen=True, eq=False)
class Measure:
    """A figure in [0, 1] for every group, ``hits / base``. It is a rate, or a mean if it has a variance."""

    part: Part
    hits: Floats
    base: Floats
    size: Floats
    variance: Floats | None = None
    #: What each group's figure is expected to be. Groups are then compared on how far they are from it.
    target: Floats | None = None

    def value(self, groups: Indices) -> Floats:
        return np.minimum(self.hits[groups] / self.base[groups], 1)

    def bounds(self, groups: Indices, alpha: float, growth: float) -> Bounds:
        if self.variance is None:
            return clopper_pearson(self.value(groups), self.size[groups] * growth, alpha)
        return bounded_mean(self.value(groups), self.variance[groups], self.size[groups] * growth, alpha)

    def expected(self, groups: Indices) -> Floats:
        return np.zeros(len(groups)) if self.target is None else self.target[groups]

    def excess(self, groups: Indices, alpha: float, growth: float = 1) -> Bounds:
        """The figure, less any target."""
        bounds = self.bounds(groups, alpha, growth)
        return bounds if self.target is None else Bounds(*(column - self.target[groups] for column in bounds))

    def limits(self, kind: Kind, groups: Indices, alpha: float, growth: float) -> PairedInterval:
        """For the widest gap or the lowest ratio among some groups."""
        return (lowest_ratio if kind == "ratio" else widest_gap)(self.excess(groups, alpha, growth))

    def exact(self, group: int) -> Fraction:
        return Fraction(self.hits[group]) / Fraction(self.base[group])


@dataclass(frozen=True)
class Pair:
    """Two groups, by index, that differ on a part. For a distance both are the one group."""

    part: Part
    higher: int
    lower: int


class Comparison:
    """Some measures, over those of the chosen groups that have them."""

    def __init__(self, kind: Kind, measures: Sequence[Measure], chosen: Mask) -> None:
        self.kind = kind
        fewest = 1 if kind == "distance" else 2
        present = ((measure, np.flatnonzero(chosen & (measure.base > 0))) for measure in measures)
        self.parts = [(measure, groups) for measure, groups in present if len(groups) >= fewest]

    def figure(self) -> tuple[Fraction, Pair]:
        """The table's own figure, and the pair that sets it."""
        figures = (self._figure(measure, groups) for measure, groups in self.parts)
        return (min if self.kind == "ratio" else max)(figures, key=lambda found: found[0])

    def _figure(self, measure: Measure, groups: Indices) -> tuple[Fraction, Pair]:
        values = measure.value(groups) - measure.expected(groups)
        if self.kind == "distance":
            farthest = int(groups[np.abs(values).argmax()])
            return without_float_dust(np.abs(values).max()), Pair(measure.part, farthest, farthest)
        order = groups[np.argsort(-values, kind="stable")]
        higher, lower = int(order[0]), int(order[-1])
        if measure.target is not None:
            return without_float_dust(np.ptp(values)), Pair(measure.part, higher, lower)
        top, bottom = measure.exact(higher), measure.exact(lower)
        figure = bottom / top if self.kind == "ratio" else top - bottom
        whole = all(column[group].is_integer() for column in (measure.hits, measure.base) for group in (higher, lower))
        return figure if whole else without_float_dust(float(figure)), Pair(measure.part, higher, lower)

    def interval(self, alpha: float) -> tuple[float, float, Pair]:
        """Limits for the population's figure, and the pair with the firmest evidence of a difference."""
        (best, pair), worst = self.at_best(alpha), self.at_worst(alpha)
        return (worst, best, pair) if self.kind == "ratio" else (best, worst, pair)

    def at_best(self, alpha: float, growth: float = 1) -> tuple[float, Pair]:
        """The most even that the groups may be. Any pair could overstate this, so all of them share ``alpha``.

        ``growth`` imagines that many times the people, at the same rates.
        """
        counts = (len(groups) for _, groups in self.parts)
        claims = sum(count if self.kind == "distance" else count * (count - 1) // 2 for count in counts)
        found = [self._interval(measure, groups, alpha / claims, growth) for measure, groups in self.parts]
        if self.kind == "ratio":
            return min(((high, pair) for _, high, pair in found), key=lambda end: end[0])
        return max(((low, pair) for low, _, pair in found), key=lambda end: end[0])

    def at_worst(self, alpha: float, growth: float = 1) -> float:
        """The least even that they may be: wrong only if the one truly widest pair's own limit is."""
        found = [self._interval(measure, groups, alpha, growth) for measure, groups in self.parts]
        return min(low for low, _, _ in found) if self.kind == "ratio" else max(high for _, high, _ in found)

    def _interval(self, measure: Measure, groups: Indices, alpha: float, growth: float) -> tuple[float, float, Pair]:
        if self.kind == "distance":
            bounds = measure.excess(groups, alpha, growth)
            nearest = np.maximum(bounds.low, -bounds.high)
            group = int(groups[nearest.argmax()])
            farthest = float(np.maximum(bounds.high, -bounds.low).max())
            return max(float(nearest.max()), 0.0), farthest, Pair(measure.part, group, group)
        low, high, higher, lower = measure.limits(self.kind, groups, alpha, growth)
        return low, high, Pair(measure.part, int(groups[higher]), int(groups[lower]))


def without_float_dust(figure: float) -> Fraction:
    """Sums of scores and weights are floats. Twelve places recover a figure that lies exactly on the tolerance."""
    return Fraction(f"{figure:.12f}")
