"""Scores from two sources, such as one month's from 0 to 1 and the next's from 0 to 100."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._as_read import SEVERAL, Reading
from evenhand.tables._engines.query import Entries, Number

#: Scales are this many times apart or more, and no distribution thins out so many times over at one point.
_APART, _CLIFF = 5, 8
_STEPS = 8


class Span(NamedTuple):
    """The scores of one file."""

    high: float
    low: float
    mean: float
    name: str | None


def span_of(entries: Entries, score: Number, name: str | None) -> Span | None:
    """None for too few scores to show a scale."""
    figures, low = entries.figures, entries.low[score]
    used = figures["kept"] & ~np.isnan(low)
    rows = figures["rows"][used].sum() if "rows" in figures else used.sum()
    if rows < SEVERAL:
        return None
    if "rows" not in figures:
        return Span(float(low[used].max()), float(low[used].min()), float(low[used].mean()), name)
    mean = figures["score_sum"][used].sum() / (figures["weight"][used].sum() or 1)
    return Span(float(figures["high"][used].max()), float(low[used].min()), float(mean), name)


def files_on_other_scales(spans: Sequence[Span], column: str) -> Iterator[InputError]:
    for small, large in pairwise(sorted(spans, key=lambda span: span.high)):
        # A table that was sorted by score, or cut at a threshold, goes on where the last file ended.
        follows_on = 1 < small.high <= large.low <= 1.25 * small.high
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


def shares_among_points(reading: Reading) -> Iterator[InputError]:
    """The same within one table: fractions crowd up to 1, and then hardly any score follows until much larger ones."""
    if reading.score is None or reading.score_range is None or reading.score_range[1] < _APART:
        return
    score, people = reading.score, reading.people
    below, above = (people[(score > low) & (score < high)].sum() for low, high in ((0.5, 1), (1, 1.5)))
    large = people[score >= _APART].sum()
    is_cliff = reading.score_range[0] >= 0 and min(below, large) >= max(SEVERAL, _CLIFF * above)
    # A scale of a few steps may have 0.75 and then 2.
    if is_cliff and len(np.unique(score[(score > 0) & (score < 1)])) >= _STEPS:
        message = msg(
            "Some scores in {column:q} run from 0 to 1, and others up to {high}, so they seem to be on different "
            "scales. Put them on one.",
            column=reading.score_column,
            high=reading.score_range[1],
        )
        yield InputError(message, "score")
