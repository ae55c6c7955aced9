"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import python_calamine as calamine

from evenhand.errors import InputError, suggestion
from evenhand.i18n import Message, msg, msgn
from evenhand.tables import limits
from evenhand.tables._folding import clean, positions, shapes, shorten
from evenhand.tables._formats.documents import damaged
from evenhand.tables._formats.layout import Record, find_layout, is_blank, is_total, reach
from evenhand.tables._formats.origin import Merged
from evenhand.tables._formats.outline import Outline, Span, read_outlines
from evenhand.tables._formats.sheets import Sheet, cell_text
from evenhand.tables._headings import names_remarks
from evenhand.tables._lost_points import far_larger
from evenhand.tables._number_columns import other_unit
from evenhand.tables._numbers import is_number
from evenhand.tables._spec import ReadSpec
from evenhand.tables._whereabouts import cell_place, row_place

_GLANCE = 1000
_POINTED = re.compile(r"\d{1,3}[.,]\d\d?")


class Worksheet(Sheet):
    from_spreadsheet = True

    def __init__(
        self, sheet: calamine.CalamineSheet, outline: Outline, name: str, names: Sequence[str], read: ReadSpec
    ) -> None:
        self.name = name
        self.title = sheet.name
        self.chosen: tuple[Message, ...] = ()
        self._sheet, self._outline = sheet, outline
        self._top, self._left = sheet.start or (0, 0)
        self._values: Any = sheet.to_python(preserve_errors=True)
        if meant := outline.respelled:
            self._values = [[meant.get(one, one) if type(one) is str else one for one in row] for row in self._values]
        self._mark = "," if read.decimal == "comma" else "."
        self._skipped_lines: set[int] = set()
        self._skipped_columns: set[int] = set()
        self._hidden_notes: tuple[Message, ...] = ()
        head = list(islice(self.records(), limits.TITLE_ROWS + 50))
        self.layout = find_layout(head, names, read, name)
        self.is_table = reach(self.layout.header) > 1 and len(head) > self.layout.start

    def check_formulas(self, names: Sequence[str]) -> None:
        """A formula without a saved result would be read as an empty cell, or as 0."""
        for at, heading in enumerate(self.layout.header if self._outline.unworked else ()):
            used = positions(heading, names) if names else heading and not is_total(heading)
            if used and (row := self._outline.unworked.get(self._left + at, -1)) >= self._top + self.layout.start:
                message = msg(
                    "A formula has no saved result ({place}). Open the workbook in Excel, or in LibreOffice and press "
                    "Ctrl+Shift+F9, and save it.",
                    place=cell_place(row_place(row + 1, self.name), heading),
                )
                raise InputError(message)

    def check_points_kept(self, names: Sequence[str]) -> None:
        """Here the cells' types show `lost_points`, even in a few rows."""
        rows = self._values[self.layout.start : self.layout.start + _GLANCE]
        texts, typed = list[str](), list[float]()
        for at, heading in enumerate(self.layout.header[: self._sheet.width]):
            if names and not positions(heading, names):
                continue
            own = [abs(row[at]) for row in rows if type(row[at]) in (int, float)]
            pointed = [row[at] for row in rows if type(row[at]) is str and _POINTED.fullmatch(row[at])]
            if not (own and pointed):
                continue
            # Values to divide are on one scale, so their short columns add up to evidence.
            texts, typed = (pointed, own) if names else (texts + pointed, typed + own)
            for error in far_larger(texts, typed, heading):
                raise error

    def check_percentages(self, names: Sequence[str]) -> None:
        """Beside a cell that shows 3.2% and holds 0.032, a plain 2.7 is a hundred times too large."""
        percent = [cell for cell, unit in self._outline.currencies.items() if unit == "%"]
        first = self._top + self.layout.start
        for at in (at for name in names for at in positions(name, self.layout.header)) if percent else ():
            marked = {row for row, column in percent if column == self._left + at}
            rows = enumerate(self._values[self.layout.start :] if marked else (), first)
            numbers = {row: values[at] for row, values in rows if type(values[at]) in (int, float)}
            # 1.18 beside 106% has only lost its format.
            most = max(1, 2 * max((abs(numbers[row]) for row in marked if row in numbers), default=0))
            plain = next((row for row, number in numbers.items() if row not in marked and abs(number) > most), None)
            if plain is not None and (shown := next((numbers[row] for row in numbers if row in marked), None)):
                place = cell_place(row_place(plain + 1, self.name), self.layout.header[at])
                raise other_unit(_text(numbers[plain], self._mark), place, f"{100 * shown:.15g}%")

    def check_one_column_each(self, names: Sequence[str]) -> None:
        """Of “Salary” merged over base pay and bonus, only the first would be read."""
        header, start = self.layout.header, self.layout.start
        for (first, left), (last, right) in self._spans() if names else ():
            at = left - self._left
            if first <= self._top + start - 1 <= last and 0 <= at < len(header) and positions(header[at], names):
                beside = [one for one in range(at + 1, min(right - self._left + 1, len(header))) if not header[one]]
                cells = (row[one] for row in self._values[start : start + _GLANCE] for one in beside)
                if any(is_number(_text(cell, self._mark)) for cell in cells):
                    message = msg(
                        "The heading {heading:q} in {path:q} is merged over several columns, and only the first would "
                        "count. Give each column its own heading.",
                        heading=header[at],
                        path=self.name,
                    )
                    raise InputError(message)

    def settle_hidden(self, names: Sequence[str], choice: str | None) -> None:
        """Hidden rows may be struck out or only filtered from view, so the user must say which.

        Hidden columns are in doubt only where no columns are named, so that all of them count.
        """
        header, values = self.layout.header, self._values
        rows = _among(self._outline.hidden_rows, self._top, range(self.layout.start, len(values)))
        lines = [self._top + at + 1 for at in rows if any(value != "" for value in values[at])]
        named = {at for name in names for at in positions(name, header)}
        columns = [
            at
            for at in _among(self._outline.hidden_columns, self._left, range(min(len(header), self._sheet.width)))
            if at not in named and (choice or not names) and any(row[at] != "" for row in values[self.layout.start :])
        ]
        found = []
        if lines:
            found.append(
                msgn(
                    "{n} hidden row (line {line:d})", "{n} hidden rows (from line {line:d})", len(lines), line=lines[0]
                )
            )
        if columns:
            titles = [header[at] or str(at + 1) for at in columns]
            found.append(
                msgn("{n} hidden column ({names:q})", "{n} hidden columns ({names:q})", len(columns), names=titles)
            )
        if not found:
            return
        if choice is None:
            problem = msg(
                "{path:q} has {hidden}. Say whether what is hidden counts: --hidden include or --hidden skip. "
                "Or unhide or delete it.",
                path=self.name,
                hidden=found,
            )
            raise InputError(problem, "hidden")
        if choice == "include":
            self._hidden_notes = tuple(msg("Read {hidden} of {path:q}.", hidden=one, path=self.name) for one in found)
            return
        self._hidden_notes = tuple(msg("Left out {hidden} of {path:q}.", hidden=one, path=self.name) for one in found)
        self._skipped_lines, self._skipped_columns = set(lines), set(columns)
        self.layout = replace(self.layout, header=tuple(self._shown(list(header))))

    def check_none_struck(self, names: Sequence[str], ignored: Sequence[str]) -> None:
        """To whoever drew a line through it, that cell, row or column is gone. One such name may stand for its row."""
        header = self._values[self.layout.start - 1] if self.layout.start else []
        for row, column in sorted(self._outline.struck):
            line, at = row - self._top, column - self._left
            if not (self.layout.start - 1 <= line < len(self._values) and line >= 0 and 0 <= at < self._sheet.width):
                continue
            heading = _text(header[at], self._mark) if header else ""
            counts = positions(heading, names) if names else not (positions(heading, ignored) or names_remarks(heading))
            is_used = counts or (at == 0 and line >= self.layout.start)
            is_shown = row + 1 not in self._skipped_lines and at not in self._skipped_columns
            if is_used and is_shown and (text := _text(self._values[line][at], self._mark).strip()):
                message = msg(
                    "{value:q} ({place}) is struck through, and would still count. Delete its row or column or, if it "
                    "should count, take the line off.",
                    value=shorten(text),
                    place=cell_place(row_place(row + 1, self.name), heading or str(at + 1)),
                )
                raise InputError(message)

    def runs_on_in(self, other: "Worksheet") -> bool:
        """Whether another sheet starts with a row like this one's, as an export that is too long for one does."""
        first = next((cells for _, cells in other.records() if not is_blank(cells)), [])
        if other is self or reach(first) > len(self.layout.header):
            return False
        alike = sum(bool(shapes([cell]) & shapes(cells)) for cell, cells in zip(first, self._columns(), strict=False))
        return alike > max(1, reach(self.layout.header) / 2)

    def is_reworded_in(self, other: "Worksheet") -> bool:
        """Next year's sheet may say “Gender” for “Sex”. One with salaries in the place of decisions is another."""
        header, theirs = self.layout.header, other.layout.header
        is_near = len(theirs) == len(header) and 3 * other.layout.holds(header) >= 2 * len(header) > 4
        return other.is_table and is_near and self._has_figures_beside(theirs) == other._has_figures_beside(header)

    def _has_figures_beside(self, names: Sequence[str]) -> bool:
        columns = zip(self.layout.header, self._columns(), strict=False)
        return any(sum(map(is_number, set(cells))) > 2 for name, cells in columns if not positions(name, names))

    def _columns(self) -> Iterator[Sequence[str]]:
        """Of the first rows."""
        return zip(*(cells for _, cells in islice(self.records(), self.layout.start, _GLANCE)), strict=True)

    def _shown(self, cells: list[str]) -> list[str]:
        skipped = self._skipped_columns
        return [cell for at, cell in enumerate(cells) if at not in skipped] if skipped else cells

    @property
    def stands_alone(self) -> bool:
        return super().stands_alone and not self.chosen

    @property
    def notes(self) -> tuple[Message, ...]:
        return self.chosen + self._hidden_notes + super().notes

    def written(self, texts: Sequence[str]) -> Sequence[str]:
        return [text for text in texts if clean(text) in self._texts]

    @cached_property
    def _texts(self) -> set[str]:
        return set(map(clean, {value for values in self._values for value in values if type(value) is str}))

    @cached_property
    def summed(self) -> Collection[str]:
        rows = [
            self._values[at] for row in self._outline.summed_rows if 0 <= (at := row - self._top) < len(self._values)
        ]
        header = self._values[self.layout.start - 1] if self.layout.start else []
        headings = [name for column, name in enumerate(header, self._left) if column in self._outline.summed_columns]
        return {clean(name) for name in chain(headings, *rows) if type(name) is str}

    @cached_property
    def currencies(self) -> Mapping[str, str]:
        return {text: unit for text, unit in self._units.items() if unit != "%"}

    @property
    def percentages(self) -> Collection[str]:
        return {text for text, unit in self._units.items() if unit == "%"}

    @cached_property
    def _units(self) -> Mapping[str, str]:
        if not (formats := self._outline.currencies):
            return {}
        shown: dict[float, str] = {}
        for row, values in enumerate(self._values, self._top):
            for column, value in enumerate(values, self._left):
                # Zero is the same in every currency, and a number that is shown in two ways tells nothing.
                if type(value) in (float, int) and value:
                    unit = formats.get((row, column), "")
                    shown[value] = unit if shown.get(value, unit) == unit else ""
        return {_text(value, self._mark): unit for value, unit in shown.items() if unit}

    def records(self) -> Iterator[Record]:
        top, left = self._top, self._left
        # A cell merged down several rows holds its value in the first alone, but means it for them all.
        merged: dict[int, list[tuple[int, int]]] = {}
        for (first, column), (last, _) in self._spans():
            if last > first:
                merged.setdefault(first, []).append((column - left, last))
        running: list[tuple[int, int, str]] = []
        for row, values in enumerate(self._values, top):
            cells = [value if type(value) is str else _text(value, self._mark) for value in values]
            if running and not is_blank(cells):
                # A cell's own text ends a range, since pandas writes ranges that are too long.
                running = [entry for entry in running if entry[1] >= row and not cells[entry[0]].strip()]
                for column, _, text in running:
                    cells[column] = text
            running += [
                (column, last, cells[column]) for column, last in merged.get(row, ()) if 0 <= column < len(cells)
            ]
            if row + 1 not in self._skipped_lines:
                yield row + 1, self._shown(cells)

    @cached_property
    def merged(self) -> Sequence[Merged]:
        found, shown = [], [at for at in range(self._sheet.width) if at not in self._skipped_columns]
        headings = dict(zip(shown, self.layout.header, strict=False))
        for (first, column), (last, _) in self._spans():
            row, at = first - self._top, column - self._left
            if last > first and self.layout.start <= row < len(self._values) and at in headings:
                text = clean(_text(self._values[row][at], self._mark))
                found.append(Merged(text, headings[at], range(first + 1, last + 2)))
        return found

    def _spans(self) -> Sequence[Span]:
        try:
            return self._sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            return self._outline.merged


def _among(hidden: Iterable[range], offset: int, wanted: range) -> list[int]:
    """The positions in a sheet's used range, which starts at ``offset``, that are hidden."""
    parts = (range(max(one.start - offset, wanted.start), min(one.stop - offset, wanted.stop)) for one in hidden)
    return sorted(set(chain.from_iterable(parts)))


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
        outlines = read_outlines(path, name)
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            titles = book.sheet_names
            if read.sheet is None:
                visible = calamine.SheetVisibleEnum.Visible
                wanted = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
            else:
                wanted = [_named(read.sheet, titles, name)]
            sheets = [sheet for title in wanted if (sheet := _load(book, title)).height]
    except InputError:
        raise
    except calamine.PasswordError:
        raise InputError(msg("{path:q} is locked with a password. Save a copy without one.", path=name)) from None
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        RuntimeError,
        ExpatError,
        LookupError,
        ValueError,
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
    candidates = [Worksheet(sheet, outlines.get(sheet.name, Outline()), name, names, read) for sheet in sheets]
    chosen = _only_table(candidates, names, name)
    chosen.check_formulas(names)
    chosen.check_points_kept(names)
    chosen.check_percentages(names)
    chosen.check_one_column_each(names)
    chosen.settle_hidden(names, read.hidden)
    chosen.check_none_struck(names, read.ignored)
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
    likeliest = max(sheets, key=fit)
    fitting = [sheet for sheet in sheets if fit(sheet) == best or likeliest.is_reworded_in(sheet)]
    if len(fitting) > 1 and best[0] == len(names):
        raise InputError(
            msg(
                "{path:q} has more than one sheet that could be the table. Choose {sheets:or} with --sheet.",
                path=name,
                sheets=[sheet.title for sheet in fitting],
            ),
            "sheet",
        )
    if best[0] == len(names) and (rest := next(filter(fitting[0].runs_on_in, sheets), None)):
        message = msg(
            "The table in {path:q} seems to run on in the sheet {sheet:q}, which has no header. Put all its rows in "
            "one sheet or CSV. To read only {first:q}, name it with --sheet.",
            path=name,
            sheet=rest.title,
            first=fitting[0].title,
        )
        raise InputError(message, "sheet")
    return fitting[0]
