"""The daily loop: choose a region from the records, visit it, and record what is found there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Literal

import numpy as np

from evenhand.stats import Floats, Indices

Model = Literal["greedy", "urn"]
Incidents = Literal["steady", "poisson"]

_FINEST_UNIT = 10**9


@dataclass(frozen=True)
class Policy:
    """How the patrol is sent. ``explore`` is the chance that a day's region is drawn evenly instead."""

    model: Model
    explore: float
    per_visit: bool


@dataclass(frozen=True)
class Day:
    """The books at the end of a day, with a row for each run and a column for each region."""

    number: int
    records: Floats
    visits: Floats

    @property
    def per_visit(self) -> Floats:
        """The starting records count as one visit."""
        return self.records / (self.visits + 1)


def patrol(
    records: Sequence[Fraction],
    true_rates: Sequence[Fraction],
    policy: Policy,
    incidents: Incidents,
    *,
    checkpoints: Sequence[int],
    runs: int,
    seed: int,
) -> Iterator[Day]:
    """Play all runs side by side, and yield the books on each of the ascending ``checkpoints``.

    One region is visited a day, and only its incidents are recorded. The greedy patrol goes where the record is
    largest, ties to the first region. The urn draws a region in proportion to its record (Ensign et al. 2018); we add
    the day's incidents to the urn, where they add one ball with the rate as its probability.
    """
    random = np.random.default_rng(seed)
    # Counted in whole units, 0.1 + 0.2 ties with 0.3, and so do equal records per visit.
    unit = lcm(*(value.denominator for value in (*records, *true_rates)))
    unit = unit if unit <= _FINEST_UNIT else 1
    found = np.array([float(rate * unit) for rate in true_rates])
    books = np.tile([float(record * unit) for record in records], (runs, 1))
    visits = np.zeros_like(books)
    every_run = np.arange(runs)
    day = 0
    for checkpoint in checkpoints:
        for _ in range(checkpoint - day):
            region = _send(books / (visits + 1) if policy.per_visit else books, policy, random)
            seen = found[region] if incidents == "steady" else random.poisson(found[region] / unit) * float(unit)
            books[every_run, region] += seen
            visits[every_run, region] += 1
        day = checkpoint
        yield Day(day, books / unit, visits.copy())


def shares(amounts: Floats) -> Floats:
    """Each row as shares of its total. Empty books favour nobody, so they give equal shares."""
    totals = amounts.sum(axis=1, keepdims=True)
    even = np.full_like(amounts, 1 / amounts.shape[1])
    return np.asarray(np.divide(amounts, totals, out=even, where=totals > 0))


def _send(evidence: Floats, policy: Policy, random: np.random.Generator) -> Indices:
    runs, regions = evidence.shape
    if policy.model == "greedy":
        chosen = evidence.argmax(axis=1)
    else:
        edges = shares(evidence).cumsum(axis=1)
        chosen = (edges > random.random((runs, 1)) * edges[:, -1:]).argmax(axis=1)
    if policy.explore:
        chosen = np.where(random.random(runs) < policy.explore, random.integers(regions, size=runs), chosen)
    return np.asarray(chosen)
