"""The DuckDB engine, for Parquet, large text files and a caller's own relations."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._engines.columns import Texts
from evenhand.tables._engines.parquet_schema import (
    arrow_types,
    instant_text,
    interval_text,
    numbered_index,
    pandas_types,
    period_or_duration_text,
    unnamed_range,
    written_columns,
)
from evenhand.tables._engines.part import LABELLING
from evenhand.tables._engines.query import Entries, Progress, Query
from evenhand.tables._engines.sql import Statement, floats, texts_of
from evenhand.tables._engines.sql_columns import DUCKDB
from evenhand.tables._engines.typed import Typed, records
from evenhand.tables._folding import positions
from evenhand.tables._formats.documents import damaged
from evenhand.tables._formats.files import Scratch, partitions
from evenhand.tables._formats.layout import FOOT, Record
from evenhand.tables._numbers import Mark

Answer = TypeVar("Answer")
#: DuckDB could not read the file as it was described.
Unreadable = (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException)

_POLL_SECONDS = 0.1
_BATCH, _RANKS, _STRETCHES = 1000, 50_000, 3
# Each thread keeps its own copy of the cells, and scores make many. So memory would grow with the cores.
_SCORE_THREADS = 8


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def file_name(path: Path, scratch: Scratch) -> str:
    """A path as SQL that means that one file. DuckDB would take brackets and stars in it for a pattern."""
    name = str(path.resolve())
    # No name on Windows is like this, and elsewhere a link can always be made.
    if re.search("[\ud800-\udfff]", name) or (os.sep == "/" and "\\" in name):
        link = scratch.new_file()
        link.unlink()
        link.symlink_to(name)
        name = str(link)
    return quoted(glob.escape(name))


def _connect(config: dict[str, Any]) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config=config)
    connection.execute(
        "SET enable_progress_bar_print = false; SET enable_progress_bar = true; SET progress_bar_time = 0;"
        "SET enable_external_file_cache = false"
    )
    return connection


class Database:
    """A private database that loads no extension, and spills only into the scratch folder."""

    def __init__(self, scratch: Scratch) -> None:
        config: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(scratch.folder / "spill"),
        }
        # It starts on another core, while this thread checks the first rows.
        self._started = scratch.enter_context(ThreadPoolExecutor(1)).submit(_connect, config)
        scratch.callback(lambda: self.connection.close())

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        return self._started.result()

    def run(self, work: Callable[[], Answer], progress: Progress | None, meanwhile: Iterable[object] = ()) -> Answer:
        """Do some work in another thread, so that this one can report progress and answer Ctrl-C at once.

        ``meanwhile`` is other work for this thread, in short steps.
        """
        with ThreadPoolExecutor(1) as pool, _within_means():
            future = pool.submit(work)
            try:
                for _ in meanwhile:
                    self._report(progress)
                while not wait([future], _POLL_SECONDS).done:
                    self._report(progress)
            finally:
                while not future.done():
                    self.connection.interrupt()
                    wait([future], _POLL_SECONDS)
            return future.result()

    def fetch(self, sql: str) -> list[tuple[Any, ...]]:
        return self.run(lambda: self.connection.execute(sql).fetchall(), None)

    def _report(self, progress: Progress | None) -> None:
        if progress and (percent := self.connection.query_progress()) >= 0:
            progress(percent / 100)

    def tally(self, statement: Statement, table: str) -> Entries:
        query = statement.query
        if query.number("score"):
            # Weighted scores are of any size, so they give the same sum only if they are added in the same order.
            most = 1 if query.number("weight") or query.number("count") else _SCORE_THREADS
            self.connection.execute(f"SET threads = least(current_setting('threads'), {most})")
        if quicker := statement.trusting():
            answer = self.connection.execute(quicker.cells(table)).fetchnumpy()
            if quicker.holds(answer):
                return quicker.tally(answer)
        return statement.tally(self.connection.execute(statement.cells(table)).fetchnumpy())

    def load(self, statement: Statement, table: str, carried: tuple[str, ...] = ()) -> Entries:
        """Rows in order. Each text is fetched once, and rows as its code, so that no Python object is made per row."""
        run = self.connection.execute
        run("CREATE OR REPLACE TEMP TABLE drawn (rank BIGINT)")
        if (ranks := statement.query.ranks) is not None:
            # In one statement, a million of them would take the parser 300 MB.
            for start in range(0, len(ranks), _RANKS):
                run(f"INSERT INTO drawn {statement.listed(ranks[start : start + _RANKS])}")
        selects = statement.query.selects
        rows_sql = _selected(statement, table, carried, "FROM drawn") if selects else statement.rows(table, carried)
        run(f"CREATE OR REPLACE TEMP TABLE loaded AS {rows_sql}; DROP TABLE drawn")
        length = run("SELECT count(*) FROM loaded").fetchall()[0][0]
        rows = Entries({}, {}, {"line": np.arange(1, length + 1)})
        for key, name in statement.keys.items():
            run(f"CREATE OR REPLACE TEMP TABLE labels AS SELECT DISTINCT {name} AS label FROM loaded")
            labels = texts_of(run("SELECT label FROM labels ORDER BY rowid").fetchnumpy()["label"])
            codes = np.zeros(length, np.int32)
            if len(labels.codes) > 1:
                pairs = run(
                    "SELECT loaded.rowid - (SELECT min(rowid) FROM loaded) AS entry, "
                    "labels.rowid - (SELECT min(rowid) FROM labels) AS code "
                    f"FROM loaded JOIN labels ON {name} IS NOT DISTINCT FROM label"
                ).fetchnumpy()
                codes[pairs["entry"]] = labels.codes[pairs["code"]]
            rows.texts[key] = Texts(codes, labels.labels)
        for number, name in statement.values.items():
            rows.low[number] = floats(run(f"SELECT {name} FROM loaded").fetchnumpy()[name])
        if selects:
            place = np.asarray(run("SELECT place FROM loaded").fetchnumpy()["place"])
            rows.figures |= {"line": place, "position": place - 1}
        for name in carried:
            rows.figures[name] = np.asarray(run(f"SELECT {name} FROM loaded").fetchnumpy()[name])
        run("DROP TABLE loaded; DROP TABLE IF EXISTS labels")
        return rows


def _selected(statement: Statement, table: str, carried: tuple[str, ...] = (), drawn: str = "") -> str:
    """The rows that a query selects, each with its place from 1. A window with no order numbers rows as they stream."""
    numbered = f"(SELECT *, row_number() OVER () AS place FROM {table})"
    rows = f"FROM ({statement.rows(numbered, (*carried, 'place'))}) WHERE {statement.wanted}"
    if (ranks := statement.query.ranks) is not None:
        drawn = drawn or statement.listed(ranks)
        rows = f"FROM (SELECT *, row_number() OVER () - 1 AS rank {rows}) WHERE coalesce(rank IN ({drawn}), false)"
    return f"{rows} ORDER BY place"


@contextmanager
def _within_means() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise InputError(
            msg("The table needs more memory or temporary disk than there is. Use fewer columns or values.")
        ) from error


class _DuckTable(Typed):
    dialect = DUCKDB
    searchable = 5_000_000

    def __init__(self, names: Sequence[str], types: Sequence[object], decimal: Mark | None) -> None:
        super().__init__(names, types, decimal)
        self.sql_types = tuple(map(str, types))


class Parquet(_DuckTable):
    streams = True

    def __init__(self, path: Path, name: str, decimal: Mark | None, scratch: Scratch) -> None:
        self.name = name
        self.size = path.stat().st_size
        self._database = scratch.shared(Database)
        connection, file = self._database.connection, file_name(path, scratch)
        # A file's least and greatest values leave out NaN, and DuckDB would conclude from them that it has none.
        source = f"read_parquet({file}, hive_partitioning = false, can_have_nan = true)"
        with self._readable():
            types = list(map(str, connection.sql(f"FROM {source}").types))
            own_columns, (from_pandas, index) = written_columns(connection, file), pandas_types(connection, file)
            may_lack = {"BIGINT", DUCKDB.instant_type}.intersection(types)
            recorded = from_pandas | (arrow_types(connection, file) if may_lack else {})
        names = [name for name, _ in own_columns]
        # Spark and Hive write instants in a type that has no mark of a zone, and DuckDB takes them for wall times.
        types = [
            DUCKDB.instant_type if physical == "INT96" and not from_pandas else sql_type
            for (_, physical), sql_type in zip(own_columns, types, strict=True)
        ]
        numbered = numbered_index(index)
        # DuckDB's own reading of folders would let any one on the path replace a column of the file.
        added = {name: (quoted(value), "VARCHAR") for name, value in partitions(path).items()}
        added |= {name: (sql, "BIGINT") for name, sql in numbered.items()}
        added = {name: column for name, column in added.items() if not positions(name, names)}
        super().__init__([*names, *added], [*types, *(kind for _, kind in added.values())], decimal)
        self.row_labels = [at for at, name in enumerate([*names, *added]) if name in index or name in numbered]
        self.row_numbers = unnamed_range(index)
        self.zones = {at: zone for at, name in enumerate(names) if (zone := recorded.get(name, ("", None))[1])}
        own = ", ".join(column.name for column in self._columns[: len(names)])
        more = "".join(f", {sql} AS c{at}" for at, (sql, _) in enumerate(added.values(), len(names)))
        self._select = f"SELECT *{more} FROM {source} AS source({own})"
        self._table = f"({self._select})"
        for column, written, sql_type in zip(self._columns, names, types, strict=False):
            pandas_type, zone = recorded.get(written, ("", None))
            if sql_type == DUCKDB.instant_type:
                self._columns[column.position] = replace(column, spelled=instant_text(column.name, zone))
            elif sql_type == "BIGINT" and (period := period_or_duration_text(column.name, pandas_type)):
                self._columns[column.position] = replace(column, kind="text", spelled=period)
            elif sql_type.startswith("STRUCT") and (band := interval_text(column.name, pandas_type)):
                self._columns[column.position] = replace(column, spelled=band)

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except duckdb.Error as error:
            if isinstance(error, duckdb.ProgrammingError) and not isinstance(error, Unreadable):
                raise
            if "TIME values must be within a day" in str(error):
                problem = msg(
                    "{path:q} has a time of day past 24:00, as R saves a long duration. Save that column as a number.",
                    path=self.name,
                )
                raise InputError(problem) from error
            raise damaged(str(self.name)) from error

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        with self._readable():
            return self._database.run(partial(self._database.tally, self._statement(query), self._table), progress)

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        with self._readable():
            return self._database.run(partial(self._database.load, self._statement(query), self._table), progress)

    def may_recur(self, column: int, ids: Set[str], skipped: int) -> bool:
        found = self._columns[column]
        if found.spelled or not re.fullmatch("U?(BIG|SMALL)?INT(EGER)?", self.sql_types[column]):
            return True
        numbers = [int(text) for text in ids if text] or [0]
        # Where ids number the rows, the file's own statistics let DuckDB pass over all but the first of them.
        sql = f"SELECT count(*) FROM {self._table} WHERE {found.name} BETWEEN {min(numbers)} AND {max(numbers)}"
        return self._fetch(sql)[0][0] > skipped or super().may_recur(column, ids, skipped)

    def later_ids(self, column: int, skipped: int) -> list[str]:
        if self._length <= skipped:
            return []
        starts = np.linspace(skipped, max(skipped, self._length - _BATCH), _STRETCHES).astype(int).tolist()
        ends = [min(start + _BATCH, following) for start, following in pairwise([*starts, self._length])]
        return [text for stretch in zip(starts, ends, strict=True) for _, (text,) in self._between(*stretch, [column])]

    def last(self) -> list[Record]:
        return self._between(max(0, self._length - FOOT), self._length, None)

    def end_labels(self, columns: Sequence[int]) -> list[str]:
        if not (chosen := self.worded(columns)[:LABELLING]):
            return []
        ends = [*self._between(0, 1, chosen), *self._between(max(0, self._length - FOOT), self._length, chosen)]
        return [cell for _, cells in ends for cell in cells]

    def _between(self, start: int, end: int, columns: Sequence[int] | None) -> list[Record]:
        """Some rows, by their places from 0. DuckDB passes over the file's other groups of rows."""
        chosen = f"{self._select} WHERE file_row_number >= {start} AND file_row_number < {end}"
        sql = f"SELECT {', '.join(self._cells(columns))} FROM ({chosen})"
        return [(start + line, cells) for line, cells in records(self._fetch(sql))]

    def _only_row(self, sql: Callable[[str], str]) -> Sequence[Any]:
        return self._fetch(sql(self._table))[0]

    def _fetch(self, sql: str) -> list[tuple[Any, ...]]:
        with self._readable():
            return self._database.fetch(sql)

    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Record]:
        with self._readable(), self._database.connection.cursor() as cursor:
            cursor.execute("SET enable_progress_bar_print = false")
            cursor.execute(f"SELECT {', '.join(self._cells(columns))} FROM {self._table}")
            yield from _fetched(cursor)


class Relation(_DuckTable):
    """A caller's relation. The work is done in their own database, where it leaves nothing behind."""

    def __init__(self, relation: duckdb.DuckDBPyRelation, decimal: Mark | None) -> None:
        super().__init__(relation.columns, relation.types, decimal)
        # Over a Parquet file, DuckDB takes isnan() to be false without looking.
        without_nan = "CASE WHEN isfinite({0}) OR isinf({0}) THEN {0} END"
        cells = [without_nan if column.kind in ("double", "float") else "{0}" for column in self._columns]
        self._relation = relation.project(
            ", ".join(f"{cell.format(f'#{at + 1}')} AS c{at}" for at, cell in enumerate(cells))
        )

    def _answer(self, sql: Callable[[str], str]) -> dict[str, Any]:
        try:
            selected = self._relation.query("evenhand_rows", sql("evenhand_rows"))
            assert selected is not None
            return selected.fetchnumpy()
        finally:
            # Before DuckDB 2, naming a relation leaves a view of it.
            with suppress(duckdb.Error):
                self._relation.query("evenhand_rows", "DROP VIEW IF EXISTS evenhand_rows")

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        statement = self._statement(query)
        return statement.tally(self._answer(statement.cells))

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        statement = self._statement(query)
        return statement.loaded(self._answer(partial(_selected, statement) if query.selects else statement.rows))

    def first(self, count: int, columns: Sequence[int] | None = None) -> list[list[str]]:
        return [cells for _, cells in records(self._project(columns).limit(count).fetchall())]

    def last(self) -> list[Record]:
        return self._as_foot(self._project(None).limit(FOOT, max(0, self._length - FOOT)).fetchall())

    def _only_row(self, sql: Callable[[str], str]) -> Sequence[Any]:
        return [values[0] for values in self._answer(sql).values()]

    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Record]:
        # A relation has no way to stream its rows that every release of DuckDB shares.
        with Scratch() as scratch:
            self._project(columns).write_parquet(str(path := scratch.new_file()), compression="snappy")
            cursor = scratch.shared(Database).connection.execute(f"FROM read_parquet({file_name(path, scratch)})")
            yield from _fetched(cursor)

    def _project(self, columns: Sequence[int] | None) -> duckdb.DuckDBPyRelation:
        return self._relation.project(", ".join(self._cells(columns)))


def _fetched(answer: Any) -> Iterator[Record]:
    return records(chain.from_iterable(iter(partial(answer.fetchmany, _BATCH), [])))
