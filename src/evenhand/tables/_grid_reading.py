"""Reading a small table whole, from a file, pasted text or a frame."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice, pairwise
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import READING, takes
from evenhand.tables import limits
from evenhand.tables._currencies import shown_unit
from evenhand.tables._folding import clean, fold, shorten
from evenhand.tables._formats.delimited import Delimited, TextFile
from evenhand.tables._formats.files import Pasted, Scratch, find_files
from evenhand.tables._formats.layout import (
    FOOT,
    Record,
    find_total,
    is_blank,
    is_rule,
    reach,
    total_row,
)
from evenhand.tables._formats.sheets import Sheet
from evenhand.tables._grid import Grid, with_columns, with_rows
from evenhand.tables._grid_totals import without_totals
from evenhand.tables._indexes import with_one_index
from evenhand.tables._lost_header import check_one_header
from evenhand.tables._numbers import is_number
from evenhand.tables._spec import ReadSpec

_CORNERS = {"name", "names", "person", "people", "agent", "player", "who", "ad", "isim", "kişi", "oyuncu"}
_CORNERS |= {"heir", "student", "tenant", "pool", "category", "supervisor", "mirasçi", "öğrenci", "kiraci", "danişman"}
_GLANCE = 10
_DOTTED_BY_R = re.compile(
    r"\w\.\.|^X\d\w*\.\w|[^\W\d]{3}\.(000|\d\d?\.\d\d?(\.\d\d\.\d\d)?$)"
    r"|\w\.(per|h|hrs?|hours?|mins?|minutes?|saat|dk|dakika|daily|weekly|monthly|pw|pcm)(\.|$)"
)
#: What R makes of “1st choice” and “1. tercih”, which loses nothing.
_CHOICE_IN_R = re.compile(r"^X(\d\d?(?:st|nd|rd|th|\.))\.((?i:choice|preference|tercih\w*))$")
_TUPLE = re.compile(r"\('[^']*', ('[^']*'|\d+)\)")
_NO_POUND = re.compile(r"(?<!\w)[Łúฃ] ?(\d|[km]?[)\]])")


class NoRowsError(InputError):
    """A table of one line. Where no header is needed, that is its one row."""

    header: tuple[str, ...]
    source: str | None


@takes(READING)
def read_grid(
    source: Any,
    *,
    names: Sequence[str] = (),
    arrange: Callable[[Grid], Grid] | None = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Grid:
    """Read a small table whole: a path (CSV in any dialect, xlsx, Parquet, JSON Lines), ``-``, `Pasted` or a frame.

    Titles above the header, empty rows and empty columns are passed over. A ragged row is an error.

    Without ``names``, the table is taken to have names down its first column and numbers elsewhere. The corner cell
    may be empty or absent, and a pandas index of anything but whole numbers is the first column. A last row or column
    of totals is checked against the numbers and left out, with a note. ``arrange`` may first put it in that shape.

    With ``names``, the header is the first row that holds those columns, each of which must exist, and a row of
    totals is an error.

    Parameters
    ----------
    source
        The table.
    names
        Columns that it must have.
    arrange
        A function that puts the grid into shape before its totals are checked.

    Returns
    -------
    Grid
        The header and the rows as text, with ``numbers()`` to read them exactly.

    Examples
    --------
    >>> read_grid({"heir": ["A", "B"], "house": ["1/2", "3"]}).numbers()
    [[Fraction(1, 2)], [Fraction(3, 1)]]
    """
    return grid_of(source, ReadSpec.from_options(**READING.among(locals())), names, arrange)


def grid_of(
    source: Any, read: ReadSpec, names: Sequence[str], arrange: Callable[[Grid], Grid] | None, named: Sequence[str] = ()
) -> Grid:
    """`read_grid`. The columns that are ``named`` in other options keep their headings."""
    if isinstance(source, Pasted) and source.headings:
        read = replace(read, columns=source.headings, separator="\t")
    with Scratch() as scratch:
        grid = _load(source, names, read, scratch)
    # A frame keeps the line that its file had.
    if grid.rows and is_rule(grid.rows[0]):
        grid = with_rows(grid, range(1, len(grid.rows)))
    if not grid.rows:
        error = NoRowsError(msg("The table has a header but no rows."))
        error.header, error.source = grid.header, grid.source
        raise error
    kept = [at for at, name in enumerate(grid.header) if name or any(cells[at] for cells in grid.rows)]
    if not kept:
        raise InputError(
            msg("{path:q} is empty.", path=grid.source) if grid.source else msg("The table has a header but no rows.")
        )
    grid = with_columns(replace(grid, decimal=read.decimal), kept)
    if not names:
        grid = replace(grid, header=tuple(_CHOICE_IN_R.sub(r"\1 \2", name) for name in grid.header))
        _check_not_renamed(grid.header)
        _check_one_level(grid.header)
        check_one_header(grid, read.known)
        grid = with_one_index(grid, named)
        if grid.source and not (read.columns or read.no_header or fold(grid.header[0]) in read.known):
            grid = _with_checked_header(grid)
        return without_totals(arrange(grid) if arrange else grid)
    for name in names:
        grid.column(name)
    records = [(line, list(cells)) for line, cells in zip(grid.lines, grid.rows, strict=True)]
    if grid.source and (total := find_total(records, records[-FOOT:])):
        raise total_row(*total, grid.source)
    return grid


def _load(source: Any, names: Sequence[str], read: ReadSpec, scratch: Scratch) -> Grid:
    if isinstance(source, Pasted):
        return _from_sheet(Delimited(TextFile(source.text, source.name, None), names, read), names)
    if isinstance(source, str | os.PathLike):
        file, *others = find_files(source, scratch)
        if others:
            raise InputError(msg("{path:q} stands for several files. Join them, or name one.", path=str(source)))
        if file.kind != "parquet":
            return _from_sheet(file.sheet(names, read), names)
        source = file.path
    from evenhand.tables._engines.sources import open_parts

    index = []
    if hasattr(source, "reset_index") and not names:
        if source.index.dtype.kind not in "iu":
            source = source.reset_index(names=[name or "" for name in source.index.names], allow_duplicates=True)
        elif source.index.name is None and list(source.index) != list(range(len(source))):
            index = list(map(str, source.index))
    part, *further = open_parts(source, {}, read, scratch)
    if further:
        raise InputError(
            msg("{path:q} stands for several files. Join them, or name one.", path=", ".join(map(str, source)))
        )
    grid = _from_rows(part.header, part.rows(), source=None, usual_mark="point", index=index)
    if len(part.row_numbers) == len(grid.rows) and not names:
        grid = replace(grid, index=list(map(str, part.row_numbers)))
    return _without_blank_rows(grid if names else _with_its_index(grid, part.row_labels))


def _with_its_index(grid: Grid, columns: Sequence[int]) -> Grid:
    """pandas saves a frame's index as the last columns of a Parquet file. They are read as the frame's would be."""
    unnamed = [at for at, name in enumerate(grid.header) if re.fullmatch(r"__index_level_\d+__", name)]
    columns = sorted({*columns, *unnamed})
    others = [at for at in range(len(grid.header)) if at not in columns]
    if len(columns) == len(unnamed) == 1 and all(cells[unnamed[0]].isdecimal() for cells in grid.rows):
        return with_columns(replace(grid, index=[cells[unnamed[0]] for cells in grid.rows]), others)
    header = tuple("" if at in unnamed else name for at, name in enumerate(grid.header))
    return with_columns(replace(grid, header=header), [*columns, *others])


def _without_blank_rows(grid: Grid) -> Grid:
    """A sheet's empty rows stay in its frame. With no column of names, though, one is somebody who did not answer."""
    kept = [row for row, cells in enumerate(grid.rows) if any(cells)]
    if len(kept) == len(grid.rows) or all(is_number(grid.rows[row][0] or "0") for row in kept):
        return grid
    return with_rows(grid, kept)


def _from_sheet(sheet: Sheet, names: Sequence[str]) -> Grid:
    if isinstance(sheet, Delimited):
        sheet.text.settle_encoding()
        header = sheet.layout.header
        first = [cells for _, cells in islice(sheet.records(), sheet.layout.start, sheet.layout.start + 100)]
        # R writes no corner cell, and pasting often loses it.
        cornerless = {reach(cells) for cells in first if not is_blank(cells)} == {len(header) + 1}
        # With a comma for thousands, Ann,5,000 has a cell too many as well.
        is_grouped = any(re.fullmatch(r"0\d\d", cell) for cells in first for cell in cells[2:])
        if not names and cornerless and header[0] and fold(header[0]) not in _CORNERS and not is_grouped:
            sheet.layout = replace(sheet.layout, header=("", *header))
        if len(header) > 1 and all(re.fullmatch("'.+'", name) for name in header):
            problem = msg("{path:q} has its cells in single quotation marks. Save it as CSV.", path=sheet.name)
            raise InputError(problem)
    _check_one_unit(sheet.layout.titles)
    if isinstance(sheet, Delimited) and sheet.text.notes:
        _check_pounds(
            chain(sheet.layout.titles, sheet.layout.header, *(cells for _, cells in sheet.sample)), sheet.name
        )
    facts = {"source": sheet.name, "notes": sheet.notes, "usual_mark": sheet.customary_mark, "origin": sheet}
    return _from_rows(sheet.layout.header, sheet.rows(), **facts)


def _check_not_renamed(header: Sequence[str]) -> None:
    """R makes House...000. of “House (£000)”, and the unit, the period or the hours are then lost."""
    if re.fullmatch(r"[\w.]*", "".join(header)) and (dotted := next(filter(_DOTTED_BY_R.search, header), None)):
        problem = msg(
            "R seems to have put dots for the signs in headings such as {name:q}, so their units are lost. Read the "
            "table there with check.names = FALSE, or type the headings again.",
            name=shorten(dotted),
        )
        raise InputError(problem)


def _check_one_level(header: Sequence[str]) -> None:
    """pandas saves a pivot's two rows of headings as one, in Parquet and JSON."""
    if len(header) > 1 and (paired := next(filter(_TUPLE.fullmatch, header), None)):
        problem = msg(
            "Headings such as {name:q} have two levels. In pandas, keep one, as pivot does with “values”.",
            name=shorten(paired),
        )
        raise InputError(problem)


def _check_one_unit(titles: Iterable[str]) -> None:
    for title in titles:
        units = set(map(shown_unit, re.findall(r"\((\w+)\)", title) or title.split()))
        if None not in units and len(units) > 1:
            problem = msg(
                "The line {text:q} above the headings gives several units, and would not count. Give all the numbers "
                "in one unit, and delete that line.",
                text=shorten(title),
            )
            raise InputError(problem)


def _check_pounds(cells: Iterable[str], source: str) -> None:
    """With no accents to go by, a £ may be read as another code page's letter, and “House (£000)” lose its unit."""
    if garbled := next(filter(_NO_POUND.search, cells), None):
        problem = msg(
            "{path:q} has {value:q}, where a £ may have been meant. Save it as CSV UTF-8, or add --encoding "
            "windows-1252.",
            path=source,
            value=shorten(garbled),
        )
        raise InputError(problem, "encoding")


def _from_rows(header: Sequence[str], rows: Iterable[Record], **facts: Any) -> Grid:
    most = limits.GRID_CELLS // max(1, len(header))
    records = list(islice(rows, most + 1))
    if len(records) > most:
        raise InputError(msg("The table has more than the limit of {n} cells.", n=limits.GRID_CELLS))
    cleaned = cache(clean)
    cells = tuple(tuple(map(cleaned, cells)) for _, cells in records)
    return Grid(header=tuple(header), rows=cells, lines=tuple(line for line, _ in records), **facts)


def _with_checked_header(grid: Grid) -> Grid:
    """Refuse a first row that may be a person, who would otherwise be lost. Hours or years make a good header."""
    corner, *labels = grid.header
    if not corner or fold(corner) in _CORNERS or not labels or not all(map(is_number, labels)):
        return grid
    steps = {int(b) - int(a) for a, b in pairwise(labels)} if all(map(str.isdecimal, labels)) else set()
    stem = re.sub(r"\d+", "", corner)
    like_a_name = len(stem) <= 1 or stem == re.sub(r"\d+", "", grid.rows[0][0])
    is_ranking = len(labels) > 1 and any(sorted(cells[1:]) == sorted(labels) for cells in grid.rows[:_GLANCE])
    if steps != {1} or like_a_name or is_ranking:
        raise InputError(
            msg(
                "The first row of {path:q} is {name:q} and numbers, so it may be a person and not a header. "
                "Add a header row above it, or, if it is the header, empty its first cell.",
                path=grid.source,
                name=corner,
            )
        )
    note = msg("The first row, {name:q} and numbers in order, was read as the header and not as a person.", name=corner)
    return replace(grid, notes=(*grid.notes, note))
