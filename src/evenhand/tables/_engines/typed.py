"""What the tables whose columns have types share: Parquet, DuckDB's relations and Spark's frames."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Query, Style
from evenhand.tables._engines.sql import Statement
from evenhand.tables._engines.sql_columns import Dialect, Kind, typed_columns
from evenhand.tables._engines.sql_ids import repeats_sql
from evenhand.tables._folding import clean
from evenhand.tables._formats.layout import Record
from evenhand.tables._formats.sheets import cell_text
from evenhand.tables._numbers import Mark

_STYLE_ROWS = 1000


class Typed(Part):
    dialect: Dialect

    def __init__(self, names: Sequence[str], types: Sequence[object], decimal: Mark | None) -> None:
        self.header = tuple(map(clean, names))
        self._columns = typed_columns(types, self.dialect)
        self._decimal = decimal

    def is_narrow(self, column: int) -> bool:
        return self.kind(column) in ("float", "whole")

    def kind(self, position: int) -> Kind:
        return self._columns[position].kind

    def worded(self, columns: Iterable[int]) -> list[int]:
        return [at for at in columns if self.kind(at) == "text"]

    def repeats_throughout(
        self, column: int, groups: Sequence[int], count: int, later: Sequence[Part]
    ) -> tuple[int, int, int]:
        if later:
            return super().repeats_throughout(column, groups, count, later)
        return self._repeats([column, *groups], count, throughout=True)

    def _repeats(self, places: Sequence[int], count: int, *, throughout: bool) -> tuple[int, int, int]:
        columns = [self._columns[at] for at in places]
        rows, ids, changing = map(int, self._only_row(partial(repeats_sql, columns, count, throughout=throughout)))
        return rows, ids, changing

    @abstractmethod
    def _only_row(self, sql: Callable[[str], str]) -> Sequence[Any]:
        """The answer to a statement, which is given the table's name."""

    @cached_property
    def _length(self) -> int:
        return int(self._only_row("SELECT count(*) FROM {}".format)[0])

    def _as_foot(self, rows: Sequence[Sequence[Any]]) -> list[Record]:
        return [(self._length - len(rows) + line, cells) for line, cells in records(rows)]

    def style(self, column: str) -> Style | None:
        found = self._columns[at := self.index(column)]
        if found.kind == "text" and found.style is None:
            texts = {text for (text,) in self.first(_STYLE_ROWS, [at])}
            self._columns[at] = replace(found, style=Style.shown_by(texts, self._decimal, self.usual_mark))
        return self._columns[at].style

    def _statement(self, query: Query) -> Statement:
        for number in query.read_numbers:
            self.style(number.column)
        return Statement(query, lambda name: self._columns[self.index(name)], self.dialect)

    def _cells(self, columns: Sequence[int] | None) -> list[str]:
        return [self._columns[at].key for at in (range(len(self.header)) if columns is None else columns)]


def records(rows: Iterable[Sequence[Any]]) -> Iterator[Record]:
    return enumerate((list(map(cell_text, values)) for values in rows), 1)
