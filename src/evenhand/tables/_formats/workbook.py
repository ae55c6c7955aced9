"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import python_calamine as calamine

from evenhand.errors import InputError, suggestion
from evenhand.i18n import Message, msg
from evenhand.tables import limits
from evenhand.tables._folding import positions
from evenhand.tables._formats.documents import damaged
from evenhand.tables._formats.layout import Record, find_layout, is_blank, reach
from evenhand.tables._formats.sheets import Sheet, cell_text
from evenhand.tables._spec import ReadSpec

_CELL = re.compile(rb'c [^<>]*?\br="([A-Z]{1,3})([0-9]+)"[^<>/]*>')


class Worksheet(Sheet):
    from_spreadsheet = True

    def __init__(self, sheet: calamine.CalamineSheet, name: str, names: Sequence[str], read: ReadSpec) -> None:
        self.name = name
        self.title = sheet.name
        self.chosen: tuple[Message, ...] = ()
        self._sheet = sheet
        self._values: Any = sheet.to_python(preserve_errors=True)
        self._mark = "," if read.decimal == "comma" else "."
        head = list(islice(self.records(), limits.TITLE_ROWS + 50))
        self.layout = find_layout(head, names, read, name)
        self.is_table = reach(self.layout.header) > 1 and len(head) > self.layout.start

    @property
    def stands_alone(self) -> bool:
        return super().stands_alone and not self.chosen

    @property
    def notes(self) -> tuple[Message, ...]:
        return self.chosen + super().notes

    def records(self) -> Iterator[Record]:
        top, left = self._sheet.start or (0, 0)
        # A cell merged down several rows holds its value in the first alone, but means it for them all.
        merged: dict[int, list[tuple[int, int]]] = {}
        for (first, column), (last, _) in self._sheet.merged_cell_ranges or ():
            if last > first:
                merged.setdefault(first, []).append((column - left, last))
        running: list[tuple[int, int, str]] = []
        for row, values in enumerate(self._values, top):
            cells = [value if type(value) is str else _text(value, self._mark) for value in values]
            if running and not is_blank(cells):
                running = [entry for entry in running if entry[1] >= row]
                for column, _, text in running:
                    cells[column] = text
            running += [
                (column, last, cells[column]) for column, last in merged.get(row, ()) if 0 <= column < len(cells)
            ]
            yield row + 1, cells


def _text(value: Any, mark: str) -> str:
    if isinstance(value, calamine.CellError):
        return value.value
    if isinstance(value, float) and not value.is_integer():
        # A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3 to the person who typed it.
        return f"{value:.15g}".replace(".", mark)
    return cell_text(value)


def open_worksheet(path: Path, name: str, names: Sequence[str], read: ReadSpec) -> Worksheet:
    """The sheet that ``--sheet`` names, or else the only one that holds the table."""
    try:
        _check_size(path, name)
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            titles = book.sheet_names
            if read.sheet is None:
                visible = calamine.SheetVisibleEnum.Visible
                wanted = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
            else:
                wanted = [_named(read.sheet, titles, name)]
            sheets = [sheet for title in wanted if (sheet := _load(book, title)).height]
    except calamine.PasswordError:
        raise InputError(msg("{path:q} is locked with a password. Save a copy without one.", path=name)) from None
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        RuntimeError,
    ) as error:
        raise InputError(
            msg(
                "{path:q} is not a workbook that can be read. Save it again as xlsx or CSV, or unpack a zip archive.",
                path=name,
            )
        ) from error
    except OSError as error:
        raise damaged(name) from error
    if not sheets:
        raise InputError(msg("{path:q} is empty.", path=name))
    chosen = _only_table([Worksheet(sheet, name, names, read) for sheet in sheets], names, name)
    if len(titles) > 1 and read.sheet is None:
        chosen.chosen = (msg("Read the sheet {sheet:q} of {path:q}.", sheet=chosen.title, path=name),)
    return chosen


def _load(book: calamine.CalamineWorkbook, title: str) -> calamine.CalamineSheet:
    try:
        return book.get_sheet_by_name(title, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(title, load_merged_cells=False)


def _named(typed: str, titles: Sequence[str], name: str) -> str:
    if found := positions(typed, titles):
        return titles[found[0]]
    if typed.isdecimal() and 1 <= int(typed) <= len(titles):
        return titles[int(typed) - 1]
    raise InputError(
        msg("{path:q} has no sheet {sheet:q}. {advice}", path=name, sheet=typed, advice=suggestion(typed, titles)),
        "sheet",
    )


def _only_table(sheets: Sequence[Worksheet], names: Sequence[str], name: str) -> Worksheet:
    def fit(sheet: Worksheet) -> tuple[int, bool]:
        return sheet.layout.holds(names), sheet.is_table

    best = max(map(fit, sheets))
    fitting = [sheet for sheet in sheets if fit(sheet) == best]
    if len(fitting) > 1 and best[0] == len(names):
        raise InputError(
            msg(
                "{path:q} has more than one sheet that could be the table. Choose {sheets:or} with --sheet.",
                path=name,
                sheets=[sheet.title for sheet in fitting],
            ),
            "sheet",
        )
    return fitting[0]


def _check_size(path: Path, name: str) -> None:
    """Calamine holds a sheet's whole rectangle in memory, so one stray cell in a far corner would exhaust it."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(
                msg(
                    "{path:q} unpacks to more than the limit of {n} MB. Save the sheet as CSV.",
                    path=name,
                    n=limits.WORKBOOK_BYTES // 10**6,
                )
            )
        for member in archive.namelist():
            if "worksheets/" in member and member.endswith(".xml"):
                rows, columns = _extent(archive, member)
                if rows * columns > limits.WORKBOOK_CELLS:
                    raise InputError(
                        msg(
                            "A sheet of {path:q} spans {rows} rows and {columns} columns, over the limit of {n} cells. "
                            "Delete any stray cell far from the table, or save the sheet as CSV.",
                            path=name,
                            rows=rows,
                            columns=columns,
                            n=limits.WORKBOOK_CELLS,
                        )
                    )


def _extent(archive: zipfile.ZipFile, member: str) -> tuple[int, int]:
    """The last row and column that hold a value. The sheet's own record of this counts formatted cells too."""
    rows, letters, rest = 0, {b"A"}, b""
    with archive.open(member) as stream:
        while chunk := stream.read(1 << 22):
            if cells := _CELL.findall(rest + chunk):
                rows = max(rows, int(cells[-1][1][:10]))
                letters.update(column for column, _ in cells)
            rest = chunk[-200:]
    last = max(letters, key=lambda column: (len(column), column))
    return rows, sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
