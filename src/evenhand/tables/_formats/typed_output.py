"""Rows of text to the formats whose cells have types: xlsx, Parquet and JSON Lines."""

import csv
import datetime
import json
import re
import shutil
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Literal, TextIO

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.progress import steps
from evenhand.tables import limits
from evenhand.tables._formats.files import Scratch
from evenhand.tables._number_columns import evidence_in, leaves_doubt
from evenhand.tables._numbers import Mark

Type = Literal["whole", "number", "date", "time", "truth", "text"]
#: Of some cells in a column, those that a user wrote and nothing has read as numbers. 45.000 may be either.
Unread = Callable[[int, Sequence[str]], Sequence[str]]

_DAY = r"(?:19(?!00)|[2-9]\d)\d\d-\d\d-\d\d"
# A number is only what comes back as it went in. Excel keeps 15 digits, so a longer id stays text, as 007 does.
_WHOLE = r"(?:0|-?[1-9]\d{0,14})"
_SHAPES: dict[Type, str] = {
    "whole": _WHOLE,
    "number": rf"(?:{_WHOLE}|-0(?=MARK))(?:MARK\d+)?(?:e[-+]\d\d)?",
    "date": _DAY,
    "time": rf"{_DAY}(?: \d\d:\d\d:\d\d)?",
    "truth": "(?i:true|false)",
}
_SQL_TYPES = {
    "whole": "BIGINT",
    "number": "DOUBLE",
    "date": "DATE",
    "time": "TIMESTAMP",
    "truth": "BOOLEAN",
    "text": "VARCHAR",
}
_EXCEL_FORMATS = {
    "whole": "0",
    "number": "General",
    "date": "yyyy-mm-dd",
    "time": "yyyy-mm-dd hh:mm:ss",
    "truth": "General",
    "text": "@",
}
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_WIDEST = 60
#: A typed number is never spelled so, and the grade 1.10 is not 1.1.
_PADDED = re.compile(r"[.,]\d*0$")


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """How the cells that are handed to the writer are spelled, and how delimited text is to be written."""

    separator: str = ","
    decimal: Mark = "point"
    encoding: str = "utf-8"
    #: Columns that hold text, even where it looks like a number.
    texts: Collection[int] = ()
    #: The SQL types that the first columns had in the input, where they had any.
    types: Sequence[str] = ()
    #: The time zones of those that were instants, by position.
    zones: Mapping[int, str] = field(default_factory=dict)
    #: Whether the input told numbers from text, as all but delimited text does.
    had_types: bool = False
    unread: Unread | None = None


@dataclass
class _Column:
    #: The types that every cell so far fits, narrowest first.
    fitting: list[Type]
    width: int = 0
    #: The few cells that say whether a mark starts decimals, and whether they leave that open.
    evidence: Sequence[str] = ()
    is_in_doubt: bool = False
    has_wholes: bool = False

    @property
    def type(self) -> Type:
        return self.fitting[0] if self.fitting and self.width and not self.is_in_doubt else "text"


class Spool:
    """Rows that wait in a temporary file, since a column's type is known only after its last cell."""

    def __init__(self, header: Sequence[str], dialect: Dialect, scratch: Scratch) -> None:
        self.header, self._dialect, mark = header, dialect, dialect.decimal
        self._scratch, self._path, self._length = scratch, scratch.new_file(), 0
        self._mark = "," if mark == "comma" else "."
        self._shapes = {
            name: re.compile(shape.replace("MARK", f"[{self._mark}]"), re.ASCII) for name, shape in _SHAPES.items()
        }
        fixed = set(dialect.texts)
        self._columns = [_Column([] if at in fixed else list(_SHAPES)) for at in range(len(header))]
        self._file = scratch.enter_context(self._path.open("w", encoding="utf-8", errors="replace", newline=""))

    def add(self, rows: Sequence[Sequence[str]]) -> None:
        csv.writer(self._file, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
        self._length += len(rows)
        for at, (column, cells) in enumerate(zip(self._columns, zip(*rows, strict=True), strict=False)):
            filled = set(cells) - {""}
            column.width = max(column.width, max(map(len, filled), default=0))
            column.fitting = [name for name in column.fitting if self._fits(name, filled)]
            if self._dialect.unread and "number" in column.fitting:
                # A code that was kept as text must still match the sheets that look it up.
                if self._dialect.had_types and 0 < len(filled) == len(self._dialect.unread(at, list(filled))):
                    column.fitting = []
                marked = [*column.evidence, *self._dialect.unread(at, [cell for cell in filled if self._mark in cell])]
                column.evidence = (*marked[:1], *evidence_in(marked))
                column.has_wholes = column.has_wholes or any(self._mark not in cell for cell in filled)
                # A semicolon file's other columns have shown what 4,603 is, and in the copy they no longer would.
                is_shown = self._mark == "," != self._dialect.separator and not column.has_wholes
                column.is_in_doubt = not is_shown and leaves_doubt(column.evidence, self._dialect.decimal)

    def _fits(self, name: Type, cells: set[str]) -> bool:
        if not all(map(self._shapes[name].fullmatch, cells)):
            return False
        if name == "number" and self._dialect.had_types and any(map(_PADDED.search, cells)):
            return False
        try:
            # Two cells that differ must stay different, as the codes 1.1 and 1.10 would not.
            values = {self._value(name, cell) for cell in cells}
        except ValueError:
            return False
        return name != "number" or len(values) == len({re.sub(r"[.,]0+$", "", cell) for cell in cells})

    def _value(self, name: Type, cell: str) -> Any:
        if name == "truth":
            return cell.lower() == "true"
        if name in ("date", "time"):
            return datetime.datetime.fromisoformat(cell)
        return int(cell) if name == "whole" else float(cell.replace(self._mark, ".")) if name == "number" else cell

    def _rows(self) -> Iterator[list[str]]:
        self._file.close()
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_LENGTH))
        with self._path.open(encoding="utf-8", newline="") as file:
            yield from steps(msg("Writing"), csv.reader(file), self._length)

    def check_fits_excel(self) -> None:
        widest = max(column.width for column in self._columns)
        if self._length >= _EXCEL_ROWS or len(self.header) > _EXCEL_COLUMNS or widest > _EXCEL_CHARACTERS:
            raise InputError(
                msg(
                    "A workbook holds at most {rows} rows, {columns} columns and {characters} characters in a cell, "
                    "and this table has more. Write it as .csv or .parquet.",
                    rows=_EXCEL_ROWS,
                    columns=_EXCEL_COLUMNS,
                    characters=_EXCEL_CHARACTERS,
                )
            )

    def to_xlsx(self, path: Path) -> None:
        import xlsxwriter

        types = [column.type for column in self._columns]
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": self._scratch.folder, "use_zip64": True})
        sheet = book.add_worksheet()
        self._scratch.callback(sheet.row_data_fh.close)
        formats = {name: book.add_format({"num_format": code}) for name, code in _EXCEL_FORMATS.items()}
        bold = book.add_format({"bold": True, "num_format": "@"})

        def write_text(row: int, at: int, text: str, style: Any) -> None:
            if text.startswith("<r>") and text.endswith("</r>"):
                # XlsxWriter would take this for its own markup, and copy it into the file unescaped.
                sheet.write_rich_string(row, at, text[0], text[1], text[2:], style)
            else:
                sheet.write_string(row, at, text, style)

        for at, (name, column) in enumerate(zip(self.header, self._columns, strict=True)):
            sheet.set_column(at, at, min(_WIDEST, max(len(name), column.width)) + 3)
            write_text(0, at, name, bold)
        sheet.freeze_panes(1, 0)
        for row, cells in enumerate(self._rows(), 1):
            for at, (kind, cell) in enumerate(zip(types, cells, strict=True)):
                if cell and kind == "text":
                    write_text(row, at, cell, formats[kind])
                elif cell:
                    sheet.write(row, at, self._value(kind, cell), formats[kind])
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None

    def to_json_lines(self, file: TextIO) -> None:
        keys = distinct_names(self.header)
        types: list[Type] = [
            column.type if column.type in ("whole", "number", "truth") else "text" for column in self._columns
        ]
        for cells in self._rows():
            values = (self._value(kind, cell) if cell else None for kind, cell in zip(types, cells, strict=True))
            file.write(json.dumps(dict(zip(keys, values, strict=True)), ensure_ascii=False) + "\n")

    def to_parquet(self, path: Path) -> None:
        """Each type that a column had in the input is kept, if its cells fit it."""
        from evenhand.tables._engines.duck import Database, quoted
        from evenhand.tables._engines.in_place import read_csv
        from evenhand.tables._engines.parquet_schema import zones_for_pandas

        self._file.close()
        database = self._scratch.shared(Database)
        names = {f"c{at}": "VARCHAR" for at in range(len(self.header))}
        table = read_csv(self._path, names, self._scratch, max_line_size=5 * limits.LINE_LENGTH)
        types = [_SQL_TYPES[column.type] for column in self._columns]
        kept = dict(enumerate(self._dialect.types))
        cells = [
            f"replace(c{at}, ',', '.')" if kind == "DOUBLE" and kept.get(at) != "VARCHAR" else f"c{at}"
            for at, kind in enumerate(types)
        ]
        made = self._scratch.new_file()

        def copy() -> None:
            if kept:
                fits = ", ".join(f"count(TRY_CAST({cells[at]} AS {kind})) = count(c{at})" for at, kind in kept.items())
                (answers,) = database.connection.execute(f"SELECT {fits} FROM {table}").fetchall()
                for (at, kind), fit in zip(kept.items(), answers, strict=True):
                    types[at] = kind if fit else "VARCHAR"
            distinct = distinct_names(self.header)
            labels = ['"' + name.replace('"', '""') + '"' for name in distinct]
            columns = ", ".join(map("CAST({} AS {}) AS {}".format, cells, types, labels))
            zones = {distinct[at]: zone for at, zone in self._dialect.zones.items() if types[at] == kept[at]}
            options = f", KV_METADATA {{pandas: {quoted(zones_for_pandas(zones))}}}" if zones else ""
            database.connection.execute(
                f"COPY (SELECT {columns} FROM {table}) TO {quoted(str(made))} (FORMAT parquet{options})"
            )

        database.run(copy, None)
        shutil.copyfile(made, path)


def distinct_names(header: Sequence[str]) -> list[str]:
    """Names for a format in which each column needs its own, whatever its case: ``a``, ``a_2``."""
    seen: set[str] = set()
    names = []
    for at, name in enumerate(header, 1):
        stem = name or f"column_{at}"
        names.append(next(new for n in count(1) if (new := f"{stem}_{n}" if n > 1 else stem).lower() not in seen))
        seen.add(names[-1].lower())
    return names
