"""What the tables whose columns have types share: Parquet, DuckDB's relations and Spark's frames."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Query, Style
from evenhand.tables._engines.sql import Statement
from evenhand.tables._engines.sql_columns import Dialect, Kind, typed_columns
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

    def kind(self, position: int) -> Kind:
        return self._columns[position].kind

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
