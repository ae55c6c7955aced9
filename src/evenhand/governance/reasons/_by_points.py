"""Applicants as a scorecard sees them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from evenhand.governance.reasons._applicants import Scored, typed_grid
from evenhand.governance.reasons._benchmarks import Against, Benchmark, choose, crowds
from evenhand.governance.reasons._result import Assessment, Contribution
from evenhand.governance.reasons._scorecard import Factor, Scorecard, Value
from evenhand.i18n import Message, msgn
from evenhand.stats import Mask
from evenhand.tables import Grid


class ByPoints:
    """The rows of ``grid``, or one person's ``values`` as row 0, with the grid left to serve as the benchmark."""

    def __init__(
        self,
        card: Scorecard,
        grid: Grid,
        values: Mapping[str, Any] | Sequence[str] | None,
        missing: Sequence[str],
        against: Against | None,
    ) -> None:
        self.card, self._grid, self._against = card, grid, against
        self.notes: list[Message] = list(grid.notes)
        self._table = Scored(grid, card, missing) if grid.rows else None
        people = None if values else self._table
        self._people = people or Scored(typed_grid(values or {}, card, grid), card, missing)

    def assess(self, row: int) -> Assessment:
        card, person = self.card, self._people.applicant(row)
        total, own = card.base + sum(person.points), list(zip(card.factors, person.values, person.points, strict=True))
        if not card.refuses(total):
            return Assessment(total, False, card.base, tuple(Contribution(*part, None, None) for part in own))
        benchmark, means = self._benchmark
        parts = tuple(self._against_mean(*part, mean) for part, mean in zip(own, means, strict=True))
        return Assessment(total, True, card.base, parts, benchmark.against, len(benchmark.rows) or None)

    def _against_mean(self, factor: Factor, value: Value, points: Fraction, mean: Fraction) -> Contribution:
        shortfall = points - mean if self.card.flags else mean - points
        if not factor.weight or value is None:
            return Contribution(factor, value, points, mean, shortfall)
        return Contribution(
            factor, value, points, mean, shortfall, "low" if points / factor.weight < mean / factor.weight else "high"
        )

    @cached_property
    def _benchmark(self) -> tuple[Benchmark, Sequence[Fraction]]:
        card, rows = self.card, self._table.points() if self._table else []
        totals = [card.base + sum(row) for row in rows]
        offered = list(crowds([-total if card.flags else total for total in totals], list(map(card.refuses, totals))))
        stated = [factor.average_points for factor in card.factors if factor.average_points is not None]
        if len(stated) == len(card.factors):
            offered = [Benchmark("average"), *(found for found in offered if found.against != "average")]
        if all(factor.possible_points for factor in card.factors):
            offered.append(Benchmark("best"))

        def means(found: Benchmark) -> Sequence[Fraction]:
            if found.against == "best":
                return [(min if card.flags else max)(factor.possible_points) for factor in card.factors]
            columns = zip(*(rows[row] for row in found.rows), strict=True)
            return [sum(column, Fraction(0)) / len(found.rows) for column in columns] or stated

        chosen = choose(offered, self._against, lambda found: not card.refuses(card.base + sum(means(found))))
        if chosen.rows and (left_out := len(self._grid.rows) - len(rows)):
            self.notes.append(
                msgn(
                    "{n} row lacks a value, and is left out of the average.",
                    "{n} rows lack a value, and are left out of the average.",
                    left_out,
                )
            )
        return chosen, means(chosen)

    def seen(self, at: int) -> list[Value]:
        factor = self.card.factors[at]
        if factor.categories is not None:
            return list(factor.categories)
        # A band's top, or the next whole number, starts or ends a step in the points.
        edges = [band.top + step for band in factor.bands if band.top is not None for step in (-1, 0, 1)]
        return [*(self._table.values[at] if self._table else ()), *edges]

    def approves(self, row: int, changes: Mapping[int, Sequence[Value]]) -> Mask:
        card, own = self.card, self._people.applicant(row).points
        rest = card.base + sum(points for at, points in enumerate(own) if at not in changes)
        tables = [{value: card.factors[at].points(value) for value in set(values)} for at, values in changes.items()]

        def passes(values: Sequence[Value]) -> bool:
            points = [found for table, value in zip(tables, values, strict=True) if (found := table[value]) is not None]
            return len(points) == len(values) and not card.refuses(sum(points, rest))

        return np.array([passes(values) for values in zip(*changes.values(), strict=True)])
