"""Distances between people: weighted features behind a k-d tree, or a table of the user's own distances."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from evenhand.stats import Floats, Indices, Mask

Metric = Literal["euclidean", "manhattan", "chebyshev"]

_NORMS: dict[Metric, float] = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
_SMALLEST_LEAF = 96


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """Points × features. Numbers differ by their weighted difference, and two categories by the whole weight."""

    points: Floats
    weights: Floats
    is_category: Mask
    metric: Metric

    @cached_property
    def leaves(self) -> list[Indices]:
        """The leaves of a k-d tree that splits the widest feature near its median.

        SciPy's tree knows neither categories nor scores, and pruning needs both.
        """
        # Every two leaves are compared, so larger leaves keep that step linear in the points.
        size = max(_SMALLEST_LEAF, int(np.sqrt(len(self.points)) / 3))
        leaves, pending = [], [np.arange(len(self.points))]
        while pending:
            members = pending.pop()
            if len(members) <= size:
                leaves.append(members)
            else:
                pending += self._halves(members)
        return leaves

    def between(self, these: Indices, those: Indices) -> Floats:
        from scipy.spatial.distance import cdist

        left, right = self._numbers[these], self._numbers[those]
        total: Floats
        if self.metric == "euclidean":
            total = cdist(left, right, "sqeuclidean")
        else:
            total = cdist(left, right, "cityblock" if self.metric == "manhattan" else "chebyshev")
        combine = np.maximum if self.metric == "chebyshev" else np.add
        for feature in np.flatnonzero(self.is_category):
            differ = self.points[these, feature, None] != self.points[those, feature]
            combine(total, differ * self.weights[feature] ** (2 if self.metric == "euclidean" else 1), out=total)
        return np.sqrt(total, out=total) if self.metric == "euclidean" else total

    def leaf_distances(self, leaf: int) -> tuple[Floats, Floats]:
        low, high = self._boxes
        apart = np.maximum(np.maximum(low[leaf:] - high[leaf], low[leaf] - high[leaf:]), 0)
        centres = np.abs(low[leaf:] + high[leaf:] - low[leaf] - high[leaf]) / 2
        least, typical = (np.linalg.norm(self._weighted(x), _NORMS[self.metric], axis=1) for x in (apart, centres))
        return least, typical

    @cached_property
    def _numbers(self) -> Floats:
        numbers = self.points[:, ~self.is_category]
        # Centred first, so that a large offset (a year, a timestamp) costs no precision when it is weighted.
        weighted: Floats = (numbers - numbers[0]) * self.weights[~self.is_category]
        return weighted

    @cached_property
    def _boxes(self) -> tuple[Floats, Floats]:
        members = [self.points[leaf] for leaf in self.leaves]
        return np.array([part.min(axis=0) for part in members]), np.array([part.max(axis=0) for part in members])

    def _weighted(self, differences: Floats) -> Floats:
        return np.where(self.is_category, differences > 0, differences) * self.weights

    def _halves(self, members: Indices) -> list[Indices]:
        points = self.points[members]
        spread = self._weighted(np.ptp(points, axis=0))
        # A few outliers make a number look wide, and splitting it would separate almost nobody.
        spread = np.where(self.is_category, spread, np.minimum(spread, 2 * points.std(axis=0) * self.weights))
        if not spread.any():
            return np.array_split(members, 2)
        values = points[:, spread.argmax()]
        middle = np.partition(values, len(values) // 2)[len(values) // 2]
        # Equal values stay together, so that the two halves are a true distance apart.
        lower = min(values < middle, values <= middle, key=lambda side: abs(2 * int(side.sum()) - len(side)))
        return [members[~lower], members[lower]]


@dataclass(frozen=True, eq=False)
class MatrixSpace:
    """Every distance, already computed. Nothing is assumed of them, so no pair is ever skipped for being far."""

    matrix: Floats

    @cached_property
    def leaves(self) -> list[Indices]:
        return np.array_split(np.arange(len(self.matrix)), 1 + len(self.matrix) // _SMALLEST_LEAF)

    def between(self, these: Indices, those: Indices) -> Floats:
        return self.matrix[np.ix_(these, those)]

    def leaf_distances(self, leaf: int) -> tuple[Floats, Floats]:
        unknown = np.zeros(len(self.leaves) - leaf)
        return unknown, unknown
