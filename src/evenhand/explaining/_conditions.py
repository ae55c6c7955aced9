"""A table's columns as bins for the subgroup search, and its rules as conditions that a person can read."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.explaining._columns import Column
from evenhand.explaining._subgroup_search import Binned, Span
from evenhand.explaining._words import words_of
from evenhand.stats import Floats, Indices, Mask
from evenhand.tables import UNKNOWN, Category

_MOST_BINS = 128
#: The most words of one text that enter the search.
_MOST_WORDS = 12


@dataclass(frozen=True)
class Condition:
    """A column equals a value, lies above one number and at most at another, or has or lacks a word; or it is empty."""

    column: str
    equals: str | float | None = None
    above: float | None = None
    at_most: float | None = None
    has_word: str | None = None
    lacks_word: str | None = None

    @property
    def missing(self) -> bool:
        return self == Condition(self.column)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"missing": self.missing}


class Cut:
    """A column's bins for every row. A number's edges come from the rows ``search`` alone."""

    def __init__(self, column: Column, search: Indices) -> None:
        self._column = column
        if isinstance(column, Category):
            size = len(column.labels)
            self.binned = Binned(np.where(column.codes == UNKNOWN, size, column.codes), size, ordered=False)
            return
        seen = column.values[search]
        self._edges = _edges(seen[~np.isnan(seen)])
        size = len(self._edges) + 1
        bins = np.where(np.isnan(column.values), size, np.searchsorted(self._edges, column.values))
        self.binned = Binned(bins, size, ordered=True)

    def on(self, rows: Indices) -> Binned:
        """In the narrowest type, since the search reads them thousands of times."""
        whole = self.binned
        return Binned(whole.bins[rows].astype(np.min_scalar_type(whole.size + 1)), whole.size, whole.ordered)

    def condition(self, span: Span) -> Condition:
        column, bins, size = self._column, self.binned.bins, self.binned.size
        if span.start == size:
            return Condition(column.column)
        if isinstance(column, Category):
            return Condition(column.column, equals=column.labels[span.start])
        inside = column.values[(bins >= span.start) & (bins < span.stop)]
        if inside.min() == inside.max():
            return Condition(column.column, equals=float(inside[0]))
        above = float(self._edges[span.start - 1]) if span.start else None
        return Condition(
            column.column, above=above, at_most=float(self._edges[span.stop - 1]) if span.stop < size else None
        )


class WordCut(Cut):
    """Whether each row's text has one word."""

    def __init__(self, column: Column, word: str, users: Mask) -> None:
        self._column, self._word, self.binned = column, word, Binned(users.astype(np.intp), 2, ordered=False)

    def condition(self, span: Span) -> Condition:
        if span.start:
            return Condition(self._column.column, has_word=self._word)
        return Condition(self._column.column, lacks_word=self._word)


def word_cuts(column: Column, harmed: Mask, search: Indices) -> list[Cut]:
    """For free text, the words that go most with the harm, or with its absence, in the rows ``search``."""
    text = words_of(column)
    if text is None:
        return []
    evidence = np.abs(text.evidence(harmed.astype(np.intp), search)[:, 0])
    chosen = np.argsort(-evidence, kind="stable")[:_MOST_WORDS].tolist()
    return [WordCut(column, text.words[word], text.users(word)) for word in chosen]


def _edges(values: Floats) -> Floats:
    """The top of each bin but the last: every value if they are few, else quantiles with few digits."""
    distinct = np.unique(values)
    if len(distinct) <= _MOST_BINS:
        return distinct[:-1]
    cuts = np.unique(np.quantile(values, np.arange(1, _MOST_BINS) / _MOST_BINS, method="lower"))
    room = np.diff([*cuts, distinct[-1]]) / 2
    # Each is rounded as far as the room to the next allows, and never down past a value that many people share.
    steps = 10.0 ** np.floor(np.log10(np.maximum(room, np.spacing(np.abs(cuts)) + 1e-300)))
    rounded = np.array([float(f"{edge:.12g}") for edge in np.ceil(cuts / steps - 1e-6) * steps])
    return np.unique(np.maximum(rounded, cuts))
