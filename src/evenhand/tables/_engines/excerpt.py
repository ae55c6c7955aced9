"""A few rows of a table that is being streamed, read again from their text."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from evenhand.tables._engines.columns import Column, Texts
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Progress, Query, Style
from evenhand.tables._engines.typed import Typed
from evenhand.tables._formats.layout import Record
from evenhand.tables._numbers import Mark


class Excerpt(Memory):
    """``marks`` has each column of numbers, with the decimal mark that all its rows showed.

    The records have the cells of some ``columns``, or of all.
    """

    def __init__(
        self,
        part: Part,
        records: Sequence[Record],
        marks: Mapping[str, Mark | None],
        missing: Collection[float],
        columns: Sequence[int] | None = None,
    ) -> None:
        places = columns or range(len(part.header))
        # A number that stands for a missing one comes back as text with a point.
        plain = {part.index(name): mark for name, mark in marks.items() if mark != "comma" or not missing}

        # A method here would make a cycle, and then the rows of many excerpts would wait for the collector.
        def column(at: int) -> Column:
            texts, place = [cells[at] for _, cells in records], places[at]
            numbers = _plain_numbers(texts, plain[place], _precision(part, place)) if place in plain else None
            return Texts.of(texts) if numbers is None else numbers

        super().__init__([part.header[at] for at in places], len(records), column)
        self.name, self.has_lines = part.name, part.has_lines
        self._part, self._records, self._marks = part, records, marks

    @property
    def usual_mark(self) -> Mark | None:
        return self._part.usual_mark

    def style(self, column: str) -> Style:
        return Style(self._marks.get(column))

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        rows = super().load(query)
        rows.figures["line"] = np.array([line for line, _ in self._records], np.int64)
        return rows


def _plain_numbers(texts: Sequence[str], decimal: Mark | None, precision: Any) -> Column | None:
    """They are read many times faster than by the rules for every way of writing numbers."""
    mark = "," if decimal == "comma" else "."
    if re.fullmatch(f"[-+0-9eE{mark}]*", "".join(texts)):
        with suppress(ValueError):
            return np.array([float(text.replace(mark, ".") or "nan") for text in texts], precision)
    return None


def _precision(part: Part, at: int) -> Any:
    """A 32-bit number is made one again, so that it is widened as it was in the counts."""
    if isinstance(part, Memory):
        return np.float32 if getattr(part.column(at), "dtype", None) == np.float32 else np.float64
    return np.float32 if isinstance(part, Typed) and part.kind(at) == "float" else np.float64
