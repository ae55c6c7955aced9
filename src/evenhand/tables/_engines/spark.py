"""The Spark engine. It runs the same SQL as DuckDB, and only cells and samples reach the driver."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from evenhand.tables._engines.query import Entries, Progress, Query
from evenhand.tables._engines.sql_columns import SPARK
from evenhand.tables._engines.typed import Typed, records
from evenhand.tables._formats.layout import FOOT, Record
from evenhand.tables._numbers import Mark

#: Spark numbers a row by its partition, shifted by this many bits, plus its place in that.
_PARTITION_BITS = 33


class Spark(Typed):
    dialect = SPARK
    # Its rows must not be brought to the driver one by one.
    searchable = 0

    def __init__(self, frame: Any, decimal: Mark | None) -> None:
        super().__init__(frame.columns, [kind for _, kind in frame.dtypes], decimal)
        self._frame = frame.toDF(*(column.name for column in self._columns))

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        statement = self._statement(query)
        return statement.tally(_columns(_select(statement.cells("{table}"), self._frame)))

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        statement = self._statement(query)
        if not query.selects:
            return statement.loaded(_columns(_select(statement.rows("{table}"), self._frame)))
        numbered = self._frame.selectExpr("*", "monotonically_increasing_id() AS place")
        marked = f"SELECT *, {statement.wanted} AS wanted FROM ({statement.rows('{table}', ('place',))})"
        # Kept on the executors, so that both looks at it find the same partitions.
        rows = _select(marked, numbered).persist()
        try:
            sizes = f"SELECT shiftright(place, {_PARTITION_BITS}), count(*), count_if(wanted) FROM {{table}} GROUP BY 1"
            partitions, read, wanted = np.array(sorted(_select(sizes, rows).collect()), np.int64).reshape(-1, 3).T
            chosen = "SELECT *, monotonically_increasing_id() AS rank FROM {table} WHERE wanted"
            if query.ranks is not None:
                at = np.searchsorted(wanted.cumsum(), query.ranks[query.ranks < wanted.sum()], "right")
                ranks = (partitions[at] << _PARTITION_BITS) + query.ranks[: len(at)] - (wanted.cumsum() - wanted)[at]
                chosen = f"SELECT * FROM ({chosen}) WHERE rank IN ({statement.listed(ranks)})"
            answer = _columns(_select(f"{chosen} ORDER BY place", rows))
        finally:
            rows.unpersist()
        partition, within = np.divmod(np.array(answer["place"], np.int64), 2**_PARTITION_BITS)
        place = (read.cumsum() - read)[np.searchsorted(partitions, partition)] + within + 1
        return statement.loaded({**answer, "place": place})

    def first(self, count: int, columns: Sequence[int] | None = None) -> list[list[str]]:
        return [cells for _, cells in records(self._frame.selectExpr(*self._cells(columns)).take(count))]

    def last(self) -> list[Record]:
        return self._as_foot(self._frame.selectExpr(*self._cells(None)).tail(FOOT))

    def variety(self, columns: Sequence[int], count: int) -> tuple[int, int]:
        sizes = ", ".join(f"size(collect_set(coalesce({self._columns[at].text}, '')))" for at in columns)
        rows, *kinds = self._only_row(
            lambda table: f"SELECT count(*), {sizes} FROM (SELECT * FROM {table} LIMIT {count})"
        )
        return rows, max(kinds)

    def usual_labels(self, columns: Sequence[int], count: int) -> list[Counter[str]]:
        cells = ", ".join(self._columns[at].text for at in columns)
        # A text that one row alone has may be a name.
        sql = f"""
            SELECT pos, col, count(*) FROM (SELECT posexplode(cells) FROM (
                SELECT array({cells}) AS cells FROM {{table}} LIMIT {count}))
            GROUP BY 1, 2 HAVING count(*) > 1"""
        found = [Counter[str]() for _ in columns]
        for at, text, rows in _select(sql, self._frame).collect():
            found[at][text or ""] += rows
        return found

    def round_ids(self, column: int, count: int) -> list[str]:
        sql = f"""
            SELECT if(bool_and(one RLIKE '^$|000000$|^[0-9]{{{{15}}}}0+$'), collect_set(one),
                filter(collect_set(one), text -> text RLIKE '[eE][+]'))
            FROM (SELECT {self._columns[column].text} AS one FROM {{table}} LIMIT {count})"""
        return list(_select(sql, self._frame).collect()[0][0])

    def repeats(self, column: int, groups: Sequence[int], count: int) -> tuple[int, int, int]:
        return self._repeats([column, *groups], count, throughout=False)

    def _only_row(self, sql: Callable[[str], str]) -> Sequence[Any]:
        return tuple(_select(sql("{table}"), self._frame).collect()[0])

    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Record]:
        return records(self._frame.selectExpr(*self._cells(columns)).toLocalIterator())


def _select(sql: str, frame: Any) -> Any:
    return frame.sparkSession.sql(sql, table=frame)


def _columns(frame: Any) -> dict[str, list[Any]]:
    rows = frame.collect()
    return {name: [row[at] for row in rows] for at, name in enumerate(frame.columns)}
