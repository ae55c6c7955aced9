"""A few rows of a table that is being copied, read again from their text."""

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
    """``marks`` has each column of numbers, with the decimal mark that all its rows showed."""

    def __init__(
        self, part: Part, records: Sequence[Record], marks: Mapping[str, Mark | None], missing: Collection[float]
    ) -> None:
        super().__init__(part.header, len(records), self._column)
        self.name, self.has_lines = part.name, part.has_lines
        self._part, self._records, self._marks = part, records, marks
        # A number that stands for a missing one comes back as text with a point.
        self._plain = {self.index(name): mark for name, mark in marks.items() if mark != "comma" or not missing}

    @property
    def usual_mark(self) -> Mark | None:
        return self._part.usual_mark

    def style(self, column: str) -> Style:
        return Style(self._marks.get(column))

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        rows = super().load(query)
        rows.figures["line"] = np.array([line for line, _ in self._records], np.int64)
        return rows

    def _column(self, at: int) -> Column:
        texts = [cells[at] for _, cells in self._records]
        mark = "," if self._plain.get(at) == "comma" else "."
        if at in self._plain and re.fullmatch(f"[-+0-9eE{mark}]*", "".join(texts)):
            # Plain numbers are read many times faster than by the rules for every way of writing them.
            with suppress(ValueError):
                return np.array([float(text.replace(mark, ".") or "nan") for text in texts], self._precision(at))
        return Texts.of(texts)

    def _precision(self, at: int) -> Any:
        """A 32-bit number is made one again, so that it is widened as it was in the counts."""
        part = self._part
        if isinstance(part, Memory):
            return np.float32 if getattr(part.column(at), "dtype", None) == np.float32 else np.float64
        return np.float32 if isinstance(part, Typed) and part.kind(at) == "float" else np.float64
