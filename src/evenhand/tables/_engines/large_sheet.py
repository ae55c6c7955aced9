"""Large files of text, streamed through DuckDB.

DuckDB reads a file in place only if it is regular: UTF-8, with one whole row on each line. Anything else is first
copied, by the same reader that small files get, to a regular file of the columns that are needed. So a file's size
changes neither its result nor its error.
"""

import csv
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables import limits
from evenhand.tables._engines.duck import Database, Unreadable
from evenhand.tables._engines.in_place import CsvInPlace, InPlace, JsonInPlace, Survey, open_json, read_csv
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Progress, Query, Style, Text
from evenhand.tables._engines.sheet_parts import SheetPart
from evenhand.tables._engines.sql import MOST_USUAL, Statement
from evenhand.tables._engines.sql_columns import DUCKDB, SqlColumn
from evenhand.tables._engines.sql_ids import repeats_sql
from evenhand.tables._formats.delimited import Delimited, TextFile
from evenhand.tables._formats.files import File, Scratch
from evenhand.tables._formats.layout import Record
from evenhand.tables._formats.sheets import Sheet
from evenhand.tables._spec import ReadSpec

_REPORT_EVERY = 50_000


class LargeSheet(SheetPart):
    streams = True

    def __init__(self, file: File, names: Sequence[str], read: ReadSpec, scratch: Scratch) -> None:
        sheet: Sheet
        if file.kind == "json":
            sheet, self._in_place = open_json(file, read, scratch)
        else:
            sheet = Delimited(TextFile(file.path, file.name, read.encoding), names, read)
            candidate = CsvInPlace(sheet, file.path, scratch)
            self._in_place = candidate if candidate.is_possible else None
        super().__init__(sheet, file.path.stat().st_size)
        self._decimal = read.decimal
        self._scratch = scratch
        self._database = scratch.shared(Database)
        self._survey = Survey(file, scratch)
        self._names = names
        self._copies: dict[tuple[int, ...], str] = {}
        self._first_ids: dict[tuple[int, int], list[str]] = {}
        #: Whether some lines may have separators and nothing else, which DuckDB takes for rows.
        self._has_blank_rows = False

    def style(self, column: str) -> Style:
        at = self.index(column)
        first, last = {cells[at] for _, cells in self.sheet.sample}, {cells[at] for cells in self.sheet.last_rows}
        return Style.shown_by(first, self._decimal, self.usual_mark, last)

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        count = partial(self._database.tally, self._statement(query))
        if self._has_blank_rows:
            tally = self._try_in_place(lambda table: count(f"(FROM {table} WHERE {self._filled})"), query, progress)
        else:
            tally = self._try_in_place(count, query, progress)
        if tally is None:
            return self._database.run(partial(count, self._copy(query, progress)), None)
        if not self._has_blank_rows and _is_whole(query) and self._has_blank(tally):
            self._has_blank_rows = True
            return self.tally(query, progress)
        return tally

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        load = partial(self._database.load, self._statement(query))

        def in_place(table: str) -> Entries:
            if not self._has_blank_rows:
                return load(table)
            return load(f"(FROM (SELECT *, row_number() OVER () AS line FROM {table}) WHERE {self._filled})", ("line",))

        if (rows := self._try_in_place(in_place, query, progress)) is None:
            return self._database.run(partial(load, self._copy(query, progress), ("line",)), None)
        assert self._in_place
        if not self._has_blank_rows and _is_whole(query) and self._has_blank(rows):
            self._has_blank_rows = True
            return self.load(query, progress)
        rows.figures["line"] = rows.figures["line"] + self._in_place.lines_above
        return rows

    def last(self) -> list[Record]:
        return self._in_place.foot(self._survey.finished()) if self._in_place else super().last()

    def first_ids(self, column: int, count: int) -> list[str]:
        """Without the checks of every row, which the scan makes, and which would take most of the time."""
        sheet, way = self.sheet, self._in_place
        if (column, count) not in self._first_ids:
            ids = None
            if way and isinstance(sheet, Delimited):
                ids = sheet.column_of(sheet.text.lines_after(way.lines_above, count), column)
            self._first_ids[column, count] = ids if ids and len(ids) == count else super().first_ids(column, count)
        return self._first_ids[column, count]

    def later_ids(self, column: int, skipped: int) -> list[str] | None:
        sheet, way = self.sheet, self._in_place
        if not (way and isinstance(sheet, Delimited)):
            return None
        lines = sheet.text.spread_lines(way.lines_above + skipped)
        return lines and sheet.column_of(lines, column)

    def repeats_throughout(
        self, column: int, groups: Sequence[int], count: int, later: Sequence[Part]
    ) -> tuple[int, int, int]:
        if isinstance(self._in_place, JsonInPlace) and not later:
            columns = [SqlColumn(at, "text") for at in (column, *groups)]
            sql = repeats_sql(columns, count, self._in_place.table, throughout=True)
            with suppress(*Unreadable):
                ((rows, ids, changing),) = self._database.fetch(sql)
                return rows, ids, changing
        return super().repeats_throughout(column, groups, count, later)

    def _statement(self, query: Query) -> Statement:
        styles = {number.column: self.style(number.column) for number in query.read_numbers}
        statement = Statement(query, lambda name: SqlColumn(self.index(name), "text", style=styles.get(name)), DUCKDB)
        if isinstance(self.sheet, Delimited):
            plain = (key for key in query.texts if type(key) is Text)
            statement.usual = {key: texts for key in plain if len(texts := self._usual(key.column)) <= MOST_USUAL}
        return statement

    def _usual(self, column: str) -> list[str]:
        at = self.index(column)
        seen = Counter(cells[at] for _, cells in self.sheet.sample)
        # The last rows have lost all but their ASCII.
        if all(map(str.isascii, seen)):
            seen.update(cells[at] for cells in self.sheet.last_rows)
        return [text for text, _ in seen.most_common() if text]

    @property
    def _filled(self) -> str:
        cells = ", ".join(f"c{at}" for at in range(len(self.header)))
        return rf"regexp_matches(concat({cells}), '[^\s\pZ]')"

    def _try_in_place(self, work: Callable[[str], Entries], query: Query, progress: Progress | None) -> Entries | None:
        if way := self._in_place:
            with suppress(csv.Error, *Unreadable):
                tally = self._database.run(partial(work, way.table), progress, meanwhile=self._survey.steps)
                # A query of some of the rows follows one of them all, which has counted the lines.
                whole = _is_whole(query) and not self._has_blank_rows
                if self._is_sound(way, tally) if whole else way.agrees(tally, self._survey.finished()):
                    return tally
        self._in_place = None
        return None

    def _is_sound(self, way: InPlace, tally: Entries) -> bool:
        """Whether every line became exactly one row. A tally that was cut short at the limit is refused later."""
        counted = tally.figures.get("rows")
        if counted is not None and len(tally) > limits.CELLS:
            return True
        rows = len(tally) if counted is None else counted.sum()
        survey = self._survey.finished()
        return bool(survey.lines == way.lines_above + rows) and not survey.has_zero and way.agrees(tally, survey)

    def _copy(self, query: Query, progress: Progress | None) -> str:
        # With every column that was named, so that one copy serves all the passes.
        needed = set(map(self.index, [*self._names, *(key.column for key in query.read_keys)]))
        wanted = next((columns for columns in self._copies if needed <= set(columns)), tuple(sorted(needed)))
        if wanted not in self._copies:
            try:
                self._write(path := self._scratch.new_file(), wanted, progress)
            except OSError as error:
                raise InputError(
                    msg(
                        "Could not write a temporary file: {reason}. Free some space, or set TMPDIR.",
                        reason=error.strerror,
                    )
                ) from error
            columns = {"line": "BIGINT"} | {f"c{at}": "VARCHAR" for at in wanted}
            # Our limit is in characters, and DuckDB's in bytes.
            self._copies[wanted] = read_csv(path, columns, self._scratch, max_line_size=5 * limits.LINE_LENGTH)
        return self._copies[wanted]

    def _write(self, path: Path, wanted: Sequence[int], progress: Progress | None) -> None:
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            write = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow
            for line, cells in self.rows(wanted):
                write((line, *cells))
                if progress and not line % _REPORT_EVERY:
                    progress(min(1, line / self._survey.finished().lines))

    def _has_blank(self, tally: Entries) -> bool:
        """Whether some line is empty in every column that was read, and so may be no row at all."""
        blank = np.full(len(tally), isinstance(self.sheet, Delimited))
        for values in tally.low.values():
            blank &= np.isnan(values)
        for texts in tally.texts.values():
            if not blank.any():
                break
            blank &= texts.test(lambda label: not label.strip())
        return bool(blank.any())


def _is_whole(query: Query) -> bool:
    return not (query.selects or query.resolution.within or query.pairing or query.summing)
