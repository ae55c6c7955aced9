"""Files of text as parts, and the small ones among them."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from evenhand.i18n import Message
from evenhand.tables._engines.columns import Texts
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Progress, Query
from evenhand.tables._formats.delimited import Delimited
from evenhand.tables._formats.layout import FOOT, Record, find_total, total_row
from evenhand.tables._formats.sheets import Sheet
from evenhand.tables._numbers import Mark


class SheetPart(Part):
    has_lines = True

    def __init__(self, sheet: Sheet, size: int) -> None:
        self.sheet = sheet
        self.name = sheet.name
        self.header = sheet.layout.header
        self.size = size
        self._foot: list[Record] | None = None

    @property
    def notes(self) -> tuple[Message, ...]:
        return self.sheet.notes

    @property
    def usual_mark(self) -> Mark | None:
        return self.sheet.usual_mark

    @property
    def origin(self) -> Sheet:
        return self.sheet

    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Record]:
        if isinstance(self.sheet, Delimited):
            self.sheet.text.settle_encoding()
        last: deque[Record] = deque(maxlen=FOOT)
        for record in self.sheet.rows():
            last.append(record)
            yield record if columns is None else (record[0], [record[1][at] for at in columns])
        if total := find_total(self.sheet.sample, last):
            raise total_row(*total, self.sheet.name)
        self._foot = list(last)

    def last(self) -> list[Record]:
        return super().last() if self._foot is None else self._foot

    def end_labels(self, columns: Sequence[int]) -> Iterable[str]:
        return {cell for _, cells in (*self.sheet.sample[:1], *self.last()) for cell in cells}

    def first(self, count: int, columns: Sequence[int] | None = None) -> list[list[str]]:
        rows = [cells for _, cells in islice(self.sheet.rows(), count)]
        return rows if columns is None else [[cells[at] for at in columns] for cells in rows]


class SmallSheet(SheetPart):
    """Read whole, which for a small file is quicker than starting DuckDB."""

    @cached_property
    def _records(self) -> list[Record]:
        return list(super().rows())

    @cached_property
    def _memory(self) -> Memory:
        records = self._records
        return Memory(self.header, len(records), lambda at: Texts.of([cells[at] for _, cells in records]))

    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Record]:
        for line, cells in self._records:
            yield line, list(cells) if columns is None else [cells[at] for at in columns]

    def later_ids(self, column: int, skipped: int) -> list[str]:
        return [cells[column] for _, cells in self._records[skipped:]]

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        return self._memory.tally(query)

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        rows = self._memory.load(query)
        rows.figures["line"] = np.array([line for line, _ in self._records], np.int64)[rows.figures["line"] - 1]
        return rows
