"""Numbers from two sources, such as one month's scores from 0 to 1 and the next's from 0 to 100."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._as_read import SEVERAL, Reading
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Number
from evenhand.tables._numbers import reading, two_ways
from evenhand.tables._whereabouts import cell_place

#: Scales are this many times apart or more, and no distribution thins out so many times over at one point.
_APART, _CLIFF = 5, 8
_STEPS, _FEWEST, _THOUSAND = 8, 5, 1000


class Span(NamedTuple):
    """The scores of one file."""

    high: float
    low: float
    mean: float
    rows: float
    name: str | None


def span_of(entries: Entries, score: Number, name: str | None) -> Span | None:
    """None for a file with no scores."""
    figures, low = entries.figures, entries.low[score]
    used = figures["kept"] & ~np.isnan(low)
    rows = figures["rows"][used].sum() if "rows" in figures else used.sum()
    if not rows:
        return None
    if "rows" not in figures:
        return Span(float(low[used].max()), float(low[used].min()), float(low[used].mean()), rows, name)
    mean = figures["score_sum"][used].sum() / (figures["weight"][used].sum() or 1)
    return Span(float(figures["high"][used].max()), float(low[used].min()), float(mean), rows, name)


def files_on_other_scales(spans: Sequence[Span], column: str, threshold: float | None) -> Iterator[InputError]:
    below = 0.0
    for small, large in pairwise(sorted(spans, key=lambda span: span.high)):
        below += small.rows
        # The highest of a few scores says little of their scale, unless all are under 1.
        if below < (_FEWEST if small.high <= 1 else SEVERAL) or large.rows < _FEWEST:
            continue
        # A table that was sorted by score, or cut at a threshold, goes on where the last file ended.
        is_cut = threshold is not None and small.high < threshold <= large.low
        follows_on = 1 < small.high <= large.low and (is_cut or large.low <= 1.25 * small.high)
        is_apart = small.high > 0 and large.high > max(1, _APART * small.high) and large.mean > 2 * small.high
        if is_apart and not follows_on:
            message = msg(
                "The scores in {column:q} go up to {small} in {one:q}, and to {large} in {other:q}, so they seem to be "
                "on different scales. Put them on one, or give the files one at a time.",
                column=column,
                small=small.high,
                one=small.name,
                large=large.high,
                other=large.name,
            )
            yield InputError(message, "score")
            return


class Thousands:
    """Refuses 58.837 as decimals in one file, where another has 58837 in that column."""

    def __init__(self) -> None:
        self._doubt: InputError | None = None
        self._has_large = False

    def add(self, entries: Entries, number: Number, part: Part) -> None:
        if number not in entries.low:
            return
        marked = [text for text in entries.texts[number].labels if "." in text or "," in text]
        if (
            np.abs(
                entries.figures["high"] if number.role == "score" and "high" in entries.figures else entries.low[number]
            )
            >= _THOUSAND
        ).any():
            self._has_large = True
        elif (
            not self._doubt
            and (texts := part.origin.written(marked))
            and all(reading(text).is_ambiguous for text in texts)
        ):
            self._doubt = two_ways(texts[0], cell_place(part.somewhere, number.column))
        if self._doubt and self._has_large:
            raise self._doubt


def shares_among_points(table: Reading) -> Iterator[InputError]:
    """The same within one table: fractions crowd up to 1, and then hardly any score follows until much larger ones."""
    if table.score is None or table.score_range is None or table.score_range[1] < _APART:
        return
    score, people = table.score, table.people
    below, above = (people[(score > low) & (score < high)].sum() for low, high in ((0.5, 1), (1, 1.5)))
    large = people[score >= _APART].sum()
    is_cliff = table.score_range[0] >= 0 and min(below, large) >= max(SEVERAL, _CLIFF * above)
    # A scale of a few steps may have 0.75 and then 2.
    if is_cliff and len(np.unique(score[(score > 0) & (score < 1)])) >= _STEPS:
        message = msg(
            "Some scores in {column:q} run from 0 to 1, and others up to {high}, so they seem to be on different "
            "scales. Put them on one.",
            column=table.score_column,
            high=table.score_range[1],
        )
        yield InputError(message, "score")
