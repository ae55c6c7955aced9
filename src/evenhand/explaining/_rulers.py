"""The user's choice of distance, applied to a table's rows."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from evenhand.errors import InputError
from evenhand.explaining._columns import Column, as_numbers
from evenhand.explaining._distance import FeatureSpace, MatrixSpace, Metric
from evenhand.explaining._pair_search import Space
from evenhand.i18n import msg
from evenhand.stats import Floats, Indices
from evenhand.tables import UNKNOWN, Category, Spread, renumber

Scaling = Literal["standard", "range", "none"]
#: Takes two people's features, by column name.
DistanceFunction = Callable[[Mapping[str, Any], Mapping[str, Any]], float]


def has_no_scale(column: Column) -> bool:
    """Whether it is a category, or true and false as a database saves them."""
    return isinstance(column, Category) or bool(np.isin(column.values, (0, 1)).all())


class Members:
    """The rows that each point stands for."""

    def __init__(self, rows: Indices, point: Indices) -> None:
        self.sizes = np.bincount(point)
        self._rows = rows[np.argsort(point, kind="stable")]
        self._starts = np.cumsum(self.sizes) - self.sizes
        self.firsts: Indices = self._rows[self._starts]

    def of(self, point: int) -> list[int]:
        rows: list[int] = self._rows[self._starts[point] :][: self.sizes[point]].tolist()
        return rows


class FeatureRuler:
    """The distance that features, weights and a scaling make. Scales come from everyone, not from a sample."""

    def __init__(
        self,
        columns: Sequence[Column],
        weights: Sequence[float],
        scaling: Scaling,
        metric: Metric,
        spreads: Mapping[str, Spread],
    ) -> None:
        points = np.column_stack([as_numbers(column) for column in columns])
        is_category = np.array(list(map(has_no_scale, columns)))
        own = zip(points.std(axis=0), np.ptp(points, axis=0), strict=True)
        deviation, spread = np.transpose([spreads.get(one.column, its) for one, its in zip(columns, own, strict=True)])
        unit = {"standard": deviation, "range": spread, "none": 1}[scaling]
        scaled = np.array(weights) / np.where(is_category | (spread == 0), 1, unit)
        self._everyone = FeatureSpace(points, scaled, is_category, metric)

    def space(self, rows: Indices, scores: Floats) -> tuple[Space, Members]:
        """People who are the same in every feature and in score become one point: a few grades make few points."""
        everyone, point = self._everyone, np.zeros(len(rows), dtype=np.intp)
        for values in (*everyone.points[rows].T, scores[rows]):
            if point.max() + 1 < len(rows):
                distinct, codes = np.unique(values, return_inverse=True)
                point, _ = renumber(point * len(distinct) + codes)
        members = Members(rows, point)
        return FeatureSpace(
            everyone.points[members.firsts], everyone.weights, everyone.is_category, everyone.metric
        ), members

    def from_row(self, row: int) -> Floats:
        distances: Floats = self._everyone.between(np.array([row]), np.arange(len(self._everyone.points)))[0]
        return distances


class FunctionRuler:
    """The user's own distance. It may not be a metric, so every pair is measured."""

    def __init__(self, columns: Sequence[Column], distance: DistanceFunction) -> None:
        self._distance = distance
        self._values = {column.column: _plain_values(column) for column in columns}
        self._size = len(as_numbers(columns[0]))

    def space(self, rows: Indices, scores: Floats) -> tuple[Space, Members]:
        records = [self._record(row) for row in rows]
        matrix = np.zeros((len(rows), len(rows)))
        for at, record in enumerate(records):
            matrix[at, :at] = matrix[:at, at] = self._checked([self._distance(other, record) for other in records[:at]])
        return MatrixSpace(matrix), Members(rows, np.arange(len(rows)))

    def from_row(self, row: int) -> Floats:
        record = self._record(row)
        return self._checked([self._distance(record, self._record(other)) for other in range(self._size)])

    def _record(self, row: int) -> dict[str, Any]:
        return {name: values[row] for name, values in self._values.items()}

    @staticmethod
    def _checked(distances: list[float]) -> Floats:
        found = np.array(distances, dtype=float)
        if not (found >= 0).all():
            wrong = str(distances[int(np.argmin(found >= 0))])
            raise InputError(
                msg("The distance function gave {value}. It must give 0 or more.", value=wrong), "distance"
            )
        return found


def _plain_values(column: Column) -> list[Any]:
    if isinstance(column, Category):
        return [None if code == UNKNOWN else column.labels[code] for code in column.codes.tolist()]
    return [None if math.isnan(value) else value for value in column.values.tolist()]
