"""The Spark engine. It runs the same SQL as DuckDB, and only the cells reach the driver."""

from collections.abc import Iterator, Sequence
from typing import Any

from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Progress, Query, Style
from evenhand.tables._engines.sql import Statement, typed_columns
from evenhand.tables._folding import clean
from evenhand.tables._formats.layout import Record
from evenhand.tables._formats.sheets import cell_text
from evenhand.tables._numbers import Mark


class Spark(Part):
    # Its rows have no order to be named by, and must not be brought to the driver.
    searchable = 0

    def __init__(self, frame: Any, decimal: Mark | None) -> None:
        self.header = tuple(map(clean, frame.columns))
        self._columns = typed_columns([kind for _, kind in frame.dtypes], decimal)
        self._frame = frame.toDF(*(column.name for column in self._columns))

    def style(self, column: str) -> Style | None:
        return self._columns[self.index(column)].style

    def _statement(self, query: Query) -> Statement:
        return Statement(query, lambda name: self._columns[self.index(name)])

    def _answer(self, sql: str) -> dict[str, list[Any]]:
        result = self._frame.sparkSession.sql(sql, table=self._frame)
        rows = result.collect()
        return {name: [row[at] for row in rows] for at, name in enumerate(result.columns)}

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        statement = self._statement(query)
        return statement.tally(self._answer(statement.cells("{table}")))

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        statement = self._statement(query)
        return statement.loaded(self._answer(statement.rows("{table}")))

    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Record]:
        chosen = self._columns if columns is None else [self._columns[at] for at in columns]
        for number, values in enumerate(self._frame.selectExpr(*(one.key for one in chosen)).toLocalIterator(), 1):
            yield number, list(map(cell_text, values))
