"""Goodhart's law: what gaming does to the score as a measure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

import numpy as np

from evenhand.simulation._population import Population
from evenhand.simulation._response import Means, RankedPopulation
from evenhand.stats import Floats, Integers, Mask

_PRESSURES = tuple(Fraction(quarters, 4) for quarters in range(13))
_BANDS = 30


@dataclass(frozen=True)
class Link:
    """The score's link to true quality when every budget is ``pressure`` times its size.

    ``correlation`` is Pearson's, of the score shown with quality. ``precision`` is the share of the accepted who are
    qualified. Each is None where undefined.
    """

    pressure: Fraction
    correlation: float | None
    precision: float | None


@dataclass(frozen=True)
class Histogram:
    """Each group's people in bands of score, before and after gaming. One edge is the threshold."""

    width: float
    edges: tuple[float, ...]
    before: tuple[tuple[int, ...], ...]
    after: tuple[tuple[int, ...], ...]


class Scores:
    """The scores that people show at one threshold. Who games is settled exactly; the statistics use floats."""

    def __init__(self, population: Population, threshold: Fraction) -> None:
        self._population = population
        self._threshold = threshold
        self._group = np.array(population.group)
        self._people = np.array(population.people, dtype=float)
        self._quality = np.array(population.quality, dtype=float)
        self._units = np.array(population.score.units, dtype=object)
        self._true = np.array(population.score.floats())
        self._short = self._units < ceil(threshold * population.score.scale)

    def decay(self, ranked: RankedPopulation, means: Sequence[Means]) -> tuple[Link, ...]:
        links = []
        for pressure in _PRESSURES:
            pressed = [replace(own, budget=own.budget * pressure) for own in means]
            accepted = ranked.respond(self._threshold, pressed).overall.after
            precision = accepted.qualified / accepted.total if accepted.total else None
            shown = np.where(self._gaming(pressed), float(self._threshold), self._true)
            links.append(Link(pressure, self._correlation(shown), precision))
        return tuple(links)

    def histogram(self, means: Sequence[Means]) -> Histogram:
        threshold = float(self._threshold)
        width = (max(self._true.max(), threshold) - min(self._true.min(), threshold)) / _BANDS or 1 / _BANDS
        band = np.floor((self._true - threshold) / width).astype(int)
        # Rounding must not carry anyone across the threshold.
        before = np.where(self._short, np.minimum(band, -1), np.maximum(band, 0))
        after = np.where(self._gaming(means), 0, before)
        first, last = min(before.min(), 0), max(before.max(), 0)

        def tally(bands: Integers) -> tuple[tuple[int, ...], ...]:
            table = np.zeros((len(means), last - first + 1))
            np.add.at(table, (self._group, bands - first), self._people)
            return tuple(tuple(map(int, row)) for row in table)

        edges = threshold + width * np.arange(first, last + 2)
        return Histogram(float(width), tuple(edges.tolist()), tally(before), tally(after))

    def _gaming(self, means: Sequence[Means]) -> Mask:
        scale = self._population.score.scale
        lowest = np.array([ceil((self._threshold - own.reach) * scale) for own in means], dtype=object)
        return np.asarray(self._short & (self._units >= lowest[self._group]))

    def _correlation(self, shown: Floats) -> float | None:
        if not np.ptp(shown) or not np.ptp(self._quality):
            return None
        # Brought to a range of 1 first, so that squares neither overflow nor vanish.
        spread = np.cov(shown / np.ptp(shown), self._quality / np.ptp(self._quality), aweights=self._people, ddof=0)
        return float(np.clip(spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1]), -1, 1))
