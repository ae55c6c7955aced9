"""The DuckDB engine, for Parquet, large text files and a caller's own relations."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._engines.columns import Texts
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Progress, Query, Stamp, Style
from evenhand.tables._engines.sql import Statement, floats, texts_of, typed_columns
from evenhand.tables._folding import clean, positions
from evenhand.tables._formats.documents import damaged
from evenhand.tables._formats.files import Scratch, partitions
from evenhand.tables._formats.layout import Record
from evenhand.tables._formats.sheets import cell_text
from evenhand.tables._numbers import Mark

Answer = TypeVar("Answer")
#: DuckDB could not read the file as it was described.
Unreadable = (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException)

_POLL_SECONDS = 0.1
_BATCH = 1000
# Each thread keeps its own copy of the cells, and scores make many. So memory would grow with the cores.
_SCORE_THREADS = 8


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def file_name(path: Path, scratch: Scratch) -> str:
    """A path as SQL that means that one file. DuckDB would take brackets and stars in it for a pattern."""
    name = str(path.resolve())
    if glob.has_magic(name) or not name.isprintable() or (os.sep == "/" and "\\" in name):
        link = scratch.new_file()
        link.unlink()
        link.symlink_to(name)
        name = str(link)
    return quoted(name)


class Database:
    """A private database that loads no extension, and spills only into the scratch folder."""

    def __init__(self, scratch: Scratch) -> None:
        config: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(scratch.folder / "spill"),
        }
        self.connection = scratch.enter_context(duckdb.connect(config=config))
        self.connection.execute(
            "SET enable_progress_bar_print = false; SET enable_progress_bar = true; SET progress_bar_time = 0;"
            "SET enable_external_file_cache = false"
        )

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

    def _report(self, progress: Progress | None) -> None:
        if progress and (percent := self.connection.query_progress()) >= 0:
            progress(percent / 100)

    def tally(self, statement: Statement, table: str) -> Entries:
        query = statement.query
        if query.number("score"):
            # Weighted scores are of any size, so they give the same sum only if they are added in the same order.
            most = 1 if query.number("weight") or query.number("count") else _SCORE_THREADS
            self.connection.execute(f"SET threads = least(current_setting('threads'), {most})")
        return statement.tally(self.connection.execute(statement.cells(table)).fetchnumpy())

    def load(self, statement: Statement, table: str, carried: tuple[str, ...] = ()) -> Entries:
        """Rows in order. Each text is fetched once, and rows as its code, so that no Python object is made per row."""
        run = self.connection.execute
        stamps = [
            rf"regexp_replace(CAST({name} AS STRING), '([ T]\d\d?:\d\d):\d\d([.,]\d+)?', '\1') AS {name}"
            for key, name in statement.keys.items()
            if isinstance(key, Stamp)
        ]
        columns = f"* REPLACE ({', '.join(stamps)})" if stamps else "*"
        run(f"CREATE OR REPLACE TEMP TABLE loaded AS SELECT {columns} FROM ({statement.rows(table, carried)})")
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
        for name in carried:
            rows.figures[name] = np.asarray(run(f"SELECT {name} FROM loaded").fetchnumpy()[name])
        run("DROP TABLE loaded; DROP TABLE IF EXISTS labels")
        return rows


@contextmanager
def _within_means() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise InputError(
            msg("The table needs more memory or temporary disk than there is. Use fewer columns or values.")
        ) from error


class _Typed(Part):
    """A table whose columns have types."""

    searchable = 5_000_000

    def __init__(self, names: Sequence[str], types: Sequence[object], decimal: Mark | None) -> None:
        self.header = tuple(map(clean, names))
        self.sql_types = tuple(map(str, types))
        self._columns = typed_columns(types, decimal)
        self._aliases = ", ".join(column.name for column in self._columns)

    def style(self, column: str) -> Style | None:
        return self._columns[self.index(column)].style

    def _statement(self, query: Query) -> Statement:
        return Statement(query, lambda name: self._columns[self.index(name)])

    def _cells(self, columns: Sequence[int] | None) -> str:
        return ", ".join(self._columns[at].key for at in (range(len(self.header)) if columns is None else columns))


class Parquet(_Typed):
    streams = True

    def __init__(self, path: Path, name: str, decimal: Mark | None, scratch: Scratch) -> None:
        self.name = name
        self.size = path.stat().st_size
        self._database = scratch.shared(Database)
        source = f"read_parquet({file_name(path, scratch)}, hive_partitioning = false)"
        with self._readable():
            relation = self._database.connection.sql(f"FROM {source}")
        # DuckDB's own reading of folders would let any one on the path replace a column of the file.
        added = {name: value for name, value in partitions(path).items() if not positions(name, relation.columns)}
        if added:
            source = f"(SELECT *, {', '.join(map(quoted, added.values()))} FROM {source})"
        super().__init__([*relation.columns, *added], [*relation.types, *["VARCHAR"] * len(added)], decimal)
        if any("TIME ZONE" in str(kind) for kind in relation.types):
            # Parquet holds instants in UTC, and a result must not depend on where it is computed.
            self._database.connection.execute("SET GLOBAL TimeZone = 'UTC'")
        self._table = f"{source} AS source({self._aliases})"

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except duckdb.Error as error:
            if isinstance(error, duckdb.ProgrammingError) and not isinstance(error, Unreadable):
                raise
            raise damaged(str(self.name)) from error

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        with self._readable():
            return self._database.run(lambda: self._database.tally(self._statement(query), self._table), progress)

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        with self._readable():
            return self._database.run(lambda: self._database.load(self._statement(query), self._table), progress)

    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Record]:
        with self._readable(), self._database.connection.cursor() as cursor:
            cursor.execute("SET enable_progress_bar_print = false")
            cursor.execute(f"SELECT {self._cells(columns)} FROM {self._table}")
            yield from _records(chain.from_iterable(iter(partial(cursor.fetchmany, _BATCH), [])))


class Relation(_Typed):
    """A caller's relation. The work is done in their own database, where it leaves nothing behind."""

    def __init__(self, relation: duckdb.DuckDBPyRelation, decimal: Mark | None) -> None:
        super().__init__(relation.columns, relation.types, decimal)
        self._relation = relation.project(", ".join(f"#{at + 1} AS c{at}" for at in range(len(self.header))))

    def _answer(self, sql: Callable[[str], str]) -> dict[str, Any]:
        selected = self._relation.query("evenhand_rows", sql("evenhand_rows"))
        assert selected is not None
        return selected.fetchnumpy()

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        statement = self._statement(query)
        return statement.tally(self._answer(statement.cells))

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        statement = self._statement(query)
        return statement.loaded(self._answer(statement.rows))

    def first(self, count: int, columns: Sequence[int] | None = None) -> list[list[str]]:
        return [cells for _, cells in _records(self._relation.project(self._cells(columns)).limit(count).fetchall())]

    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Record]:
        return _records(self._relation.project(self._cells(columns)).iter_rows())


def _records(rows: Iterable[Sequence[Any]]) -> Iterator[Record]:
    return enumerate((list(map(cell_text, values)) for values in rows), 1)
