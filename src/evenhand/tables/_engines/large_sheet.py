"""Large files of text, streamed through DuckDB.

DuckDB reads a file in place only if it is regular: UTF-8, with one whole row on each line. Anything else is first
copied, by the same reader that small files get, to a regular file of the columns that are needed. So a file's size
changes neither its result nor its error.
"""

import csv
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables import limits
from evenhand.tables._engines.duck import Database, Unreadable
from evenhand.tables._engines.in_place import CsvInPlace, InPlace, Survey, open_json, read_csv
from evenhand.tables._engines.query import Entries, Progress, Query, Style
from evenhand.tables._engines.sheet_parts import SheetPart
from evenhand.tables._engines.sql import SqlColumn, Statement
from evenhand.tables._formats.delimited import Delimited, TextFile
from evenhand.tables._formats.files import File, Scratch
from evenhand.tables._formats.sheets import Sheet
from evenhand.tables._numbers import proven_mark
from evenhand.tables._spec import ReadSpec

_REPORT_EVERY = 50_000


class LargeSheet(SheetPart):
    streams = True

    def __init__(self, file: File, names: Sequence[str], read: ReadSpec, scratch: Scratch) -> None:
        sheet: Sheet
        if file.kind == "json":
            sheet, self._in_place = open_json(file, read.encoding, scratch)
        else:
            sheet = Delimited(TextFile(file.path, file.name, read.encoding), names, read)
            candidate = CsvInPlace(sheet, file.path, scratch)
            self._in_place = candidate if candidate.is_possible else None
        super().__init__(sheet, file.path.stat().st_size)
        self._decimal = read.decimal
        self._scratch = scratch
        self._database = scratch.shared(Database)
        self._survey = Survey(file, scratch)
        self._copies: dict[tuple[int, ...], str] = {}

    def style(self, column: str) -> Style:
        """What the first rows show. Any later cell in another style comes back as text, and is judged then."""
        at = self.index(column)
        texts = {cells[at] for _, cells in self.sheet.sample}
        mark = self._decimal or proven_mark(texts)
        if mark is None and self.usual_mark == "point" and not any("," in text for text in texts):
            mark = "point"
        return Style(mark, any("%" in text for text in texts))

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        count = partial(self._database.tally, self._statement(query))
        # A closer look at some scores follows a first pass, which has checked the file.
        checked = bool(query.resolution.within)
        if (tally := self._try_in_place(count, progress, checked=checked)) is None:
            return self._database.run(partial(count, self._copy(query, progress)), None)
        if self._in_place and self._has_blank(tally):
            return self._database.run(partial(count, f"(FROM {self._in_place.table} WHERE {self._filled})"), progress)
        return tally

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        load = partial(self._database.load, self._statement(query))
        if (rows := self._try_in_place(load, progress)) is None:
            return self._database.run(partial(load, self._copy(query, progress), ("line",)), None)
        assert self._in_place
        rows.figures["line"] += self._in_place.lines_above
        if self._has_blank(rows):
            sql = f"SELECT {self._filled} AS filled FROM {self._in_place.table}"
            answer = self._database.run(lambda: self._database.connection.execute(sql).fetchnumpy(), progress)
            return rows.take(np.flatnonzero(answer["filled"]))
        return rows

    def _statement(self, query: Query) -> Statement:
        styles = {number.column: self.style(number.column) for number in query.numbers}
        return Statement(query, lambda name: SqlColumn(self.index(name), "text", styles.get(name)))

    @property
    def _filled(self) -> str:
        cells = ", ".join(f"c{at}" for at in range(len(self.header)))
        return rf"regexp_matches(concat({cells}), '[^\s\pZ]')"

    def _try_in_place(
        self, work: Callable[[str], Entries], progress: Progress | None, *, checked: bool = False
    ) -> Entries | None:
        if way := self._in_place:
            with suppress(csv.Error, *Unreadable):
                tally = self._database.run(partial(work, way.table), progress, meanwhile=self._survey.steps)
                if checked or self._is_sound(way, tally):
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
        wanted = tuple(sorted({self.index(key.column) for key in query.keys}))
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
