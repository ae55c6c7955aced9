"""Seeded samples. A first pass counts the rows, and the engine then hands over only those that were drawn."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Integers, Mask, add_up
from evenhand.tables._engines.query import UNBINNED, Among, Entries, Number, Query, Text
from evenhand.tables._scan import Scan
from evenhand.tables._spec import CountSpec


@dataclass(frozen=True)
class Sample:
    """At most ``size`` rows. The draw is the same for a file and for a frame of its rows."""

    size: int
    seed: int = 0
    #: Whether to draw people, and so repeat a row that counts several.
    of_people: bool = False
    #: Whether a table of more rows than this is drawn only from those that have every feature.
    complete: bool = False
    #: A generator that the caller goes on using, in place of a new one from the seed.
    random: np.random.Generator | None = None

    def __post_init__(self) -> None:
        if self.size < 1 or self.seed < 0:
            raise InputError(msg("A sample needs at least one row, and a seed of 0 or more."), "sample")

    def draw(self, total: int) -> Integers:
        """The places from 0 of those who are drawn, in order: all, if they are few enough."""
        if total <= self.size:
            return np.arange(total)
        return np.sort((self.random or np.random.default_rng(self.seed)).choice(total, self.size, replace=False))

    def note(self, total: int) -> Message:
        figures = {"n": self.size, "total": total, "seed": self.seed}
        if self.of_people:
            return msg("Used a random sample of {n} of the {total} people, drawn with seed {seed:d}.", **figures)
        return msg("Used a random sample of {n} of the {total} rows, drawn with seed {seed:d}.", **figures)


class Spread(NamedTuple):
    deviation: float
    range: float


class Drawn(NamedTuple):
    """The rows to load from each part, and the order in which to take them, which repeats some."""

    ranks: list[Integers] | None
    order: Integers | slice
    #: How many there were to draw from.
    total: int


def asking(scan: Scan, query: Query) -> Scan:
    """A scan of other columns or rows. What either learns of how numbers are written holds for both."""
    other = copy(scan)
    other.query = query
    return other


def row_filter(scan: Scan, cells: Entries, passed: Mask, further: Iterable[Text | Number] = ()) -> tuple[Among, ...]:
    """Tests that an engine can run, which pass the rows of just these cells.

    Each cell that did not pass must have failed on one column alone: a filter, the decision, or an empty number.
    """
    spec, tests = scan.spec, []
    judged = [Text(choice.column) for choice in (spec.decision, *spec.where) if choice]
    for key in dict.fromkeys(filter(None, [*judged, scan.score, scan.count, scan.weight, *further])):
        texts = cells.texts[key]
        failed = np.isnan(cells.low[key]) if isinstance(key, Number) else ~passed
        good, bad = (set(texts.take(mask).trimmed().labels) for mask in (~failed, failed))
        if isinstance(key, Number):
            tests += [Among(key, sorted(bad), inside=False)] * bool(bad)
        elif bad := bad - good:
            inside = len(good) <= len(bad)
            tests.append(Among(key, sorted(good if inside else bad), inside))
    return tuple(tests)


def draw_rows(scan: Scan, cells: Entries, passed: Mask, sample: Sample) -> Drawn:
    """Draw among the rows of the cells that ``passed``, which are those that pass the scan's own tests."""
    rows = add_up(cells.figures["part"], cells.figures["rows"] * passed, len(scan.parts)).astype(np.int64)
    total = int(rows.sum())
    order: Integers | slice = slice(None)
    if sample.of_people and scan.count:
        counts = Query((), (scan.count,), scan.query.missing, only=scan.query.only)
        unfiltered = asking(scan, counts)
        unfiltered.spec = replace(scan.spec, where=())
        ends = unfiltered.load().low[scan.count].astype(np.int64).cumsum()
        total = int(ends[-1])
        ranks, order = np.unique(np.searchsorted(ends, sample.draw(total), "right"), return_inverse=True)
    elif total <= sample.size:
        return Drawn(None, order, total)
    else:
        ranks = sample.draw(total)
    return Drawn(ranks_by_part(ranks, rows), order, total)


def ranks_by_part(ranks: Integers, sizes: Integers) -> list[Integers]:
    """Ascending ranks among all rows, as ranks within parts of these sizes."""
    starts = sizes.cumsum() - sizes
    return [own - start for own, start in zip(np.split(ranks, np.searchsorted(ranks, starts[1:])), starts, strict=True)]


def measuring(scan: Scan, column: str, only: Iterable[Among], centre: float = 0, count: str | None = None) -> Scan:
    """A scan that takes any column of numbers for its score, among the rows that pass some tests."""
    own = scan.spec
    spec = CountSpec(read=own.read, missing=own.missing, missing_in=own.missing_in, score=column, count=count)
    # Nobody is favoured by a column that is only measured, so there is no reading to doubt.
    other = Scan(scan.parts, replace(spec, insist=True), None, only=only, centre=centre)
    other.marks = scan.marks
    return other


def spreads(scan: Scan, centres: Mapping[str, float]) -> dict[str, Spread]:
    """Of some columns, over all the rows that pass the scan's tests. Each comes with a number near its mean."""
    found = {}
    for column, centre in centres.items():
        one = measuring(scan, column, scan.query.only, centre)
        cells = one.tally(UNBINNED)
        assert one.score
        rows, first, second = (cells.figures[name].sum() for name in ("rows", "score_sum", "score_squared"))
        deviation = np.sqrt(max(second / rows - (first / rows) ** 2, 0))
        found[column] = Spread(float(deviation), float(cells.figures["high"].max() - cells.low[one.score].min()))
    return found
