"""The grid of values on the pages that divide: a row for each person, and a column for each thing."""

import csv
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from hashlib import blake2s
from io import StringIO
from itertools import zip_longest
from pathlib import Path
from typing import Literal, Self

from evenhand.errors import InputError
from evenhand.goods import is_duration, is_headed_for, names_an_axis, names_times
from evenhand.i18n import Message, msg
from evenhand.options import READING
from evenhand.tables import (
    Grid,
    MayBeSumError,
    Pasted,
    check_direction,
    check_money,
    clean,
    fold,
    holding,
    is_number,
    overall_currency,
    parse_numbers,
    people_first,
    read_grid,
    unit_of,
    without_subtotals,
)
from evenhand.web._visit import Visit, typed_number

MOST_CELLS = 10_000
#: The fields that stand in for flags, in the errors of reading a grid.
LABELS = {
    "decimal": msg("Decimal mark"),
    "sheet": msg("Sheet"),
    "hidden": msg("Hidden rows and columns"),
    "encoding": msg("Text encoding"),
    "separator": READING.labels["separator"],
}

_MARKS: tuple[Literal["point", "comma"], ...] = ("point", "comma")

Place = tuple[int, int]


@dataclass
class Sheet:
    """Cells as they were typed. The first row and the first column hold names, and the corner what a file had there."""

    cells: list[list[str]]
    #: Each person's entitlement, on a page that asks for them.
    shares: list[str] = field(default_factory=list)
    #: What was assumed while reading a table into the grid.
    notes: Sequence[Message] = ()
    #: The cell that an error is about, and the one to type in next.
    faulty: Place | None = None
    focus: Place | None = None

    @classmethod
    def of(cls, rows: Sequence[Sequence[object]], shares: Sequence[str] = ()) -> Self:
        """A grid of at least one person and one thing, with short rows filled out."""
        width, height = max([2, *map(len, rows)]), max(2, len(rows))
        _check_size(height, width)
        cells = [[*map(str, row), *[""] * (width - len(row))] for row in [*rows, (), ()][:height]]
        return cls(cells, [*shares, *[""] * height][: height - 1])

    @property
    def width(self) -> int:
        return len(self.cells[0])

    def table(self, visit: Visit) -> Pasted:
        """The grid as a table that can be read in only one way. Rows and columns with nothing in them are left out."""
        rows = [row for row, share in enumerate(self.shares, 1) if any(map(clean, [*self.cells[row], share]))]
        columns = [column for column in range(1, self.width) if any(clean(row[column]) for row in self.cells)]
        if not rows or not columns:
            raise InputError(msg("The grid is empty. Type names and values, or take an example."), "values")
        self._check_names([(row, 0) for row in rows])
        self._check_names([(0, column) for column in columns])
        numbers = iter(self._numbers([(row, column) for row in rows for column in columns], visit))
        text = StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        writer.writerow([clean(self.cells[0][0]) or "name", *(clean(self.cells[0][column]) for column in columns)])
        writer.writerows([clean(self.cells[row][0]), *(next(numbers) for _ in columns)] for row in rows)
        return Pasted(text.getvalue(), visit.t("the grid"))

    def entitlements(self) -> dict[str, str] | None:
        """As they were typed, since 50% and 1/2 promise a whole, and a bare 50 does not."""
        given = {clean(row[0]): share for row, share in zip(self.cells[1:], self.shares, strict=True) if clean(share)}
        for share in given.values():
            typed_number(share, "entitlements")
        return given or None

    def _check_names(self, places: Sequence[Place]) -> None:
        seen: set[str] = set()
        for row, column in places:
            name = clean(self.cells[row][column])
            if not name:
                raise self._fault((row, column), msg("A name is missing. Type it in the marked cell."))
            if fold(name) in seen:
                raise self._fault((row, column), msg("{name:q} is there twice. Change one of them.", name=name))
            seen.add(fold(name))

    def _numbers(self, places: Sequence[Place], visit: Visit) -> list[str]:
        def locate(position: int) -> Message:
            self.faulty = row, column = places[position]
            return msg("{person:q}, {thing:q}", person=self.cells[row][0], thing=self.cells[0][column])

        texts = [self.cells[row][column] for row, column in places]
        mark = visit.choice("decimal", _MARKS) if visit.text("decimal") else None
        numbers = parse_numbers(["0" if _is_mark(text, visit) else text for text in texts], locate, decimal=mark)
        for position, number in enumerate(numbers):
            if number is None and not visit.text("blank_is_zero"):
                problem = msg("A value is missing ({place}). Type it, or tick --blank-is-zero.", place=locate(position))
                raise InputError(problem, "values")
            if number is not None and number < 0:
                raise InputError(
                    msg("A value is below 0 ({place}). Write 0 or more.", place=locate(position)), "values"
                )
        pairs = zip(texts, numbers, strict=True)
        # With its currency, which the cash and the headings must share.
        return [
            text if _is_mark(text, visit) else f"{number or 0} {unit_of(text).strip('%')}".strip()
            for text, number in pairs
        ]

    def _fault(self, place: Place, problem: Message) -> InputError:
        self.faulty = place
        return InputError(problem, "values")


def edited_sheet(visit: Visit, example: Sequence[Sequence[object]]) -> Sheet:
    """The form's grid, after any edit that the user asked for. A page that has just been opened has the example."""
    sheet = Sheet.of(example)
    untouched, earlier = _fingerprint(sheet), visit.text("untouched")
    visit.fill({"untouched": untouched})
    if visit.action in ("", "example"):
        return sheet
    with visit.attempt("values", {"width": "values"}):
        cells, width = visit.texts("cell"), visit.whole("width", 2, MOST_CELLS)
        sheet = Sheet.of([cells[at : at + width] for at in range(0, len(cells), width)], visit.texts("share"))
        if visit.action == "redraw" and _fingerprint(sheet) == earlier != untouched:
            sheet = Sheet.of(example, sheet.shares)
            visit.run_again()
        sheet = _edit(sheet, visit)
    # Someone who pastes a table and goes straight on means that table, and not the one in the grid.
    pasted = visit.text("pasted").strip()
    if visit.action in ("open", "load") or (visit.action == "run" and pasted and not visit.again):
        with visit.attempt("pasted"):
            file = visit.upload if visit.action == "open" or not pasted else None
            sheet = _read(file or Pasted(visit.text("pasted"), visit.t("the pasted text")), sheet, visit)
            visit.fill({"pasted": ""})
    return sheet


def _is_mark(cell: str, visit: Visit) -> bool:
    """On a page of costs, a time or a cell without a digit is handed on as it is. Even a dash is not 0 there."""
    is_word = bool(clean(cell)) and not any(map(str.isnumeric, cell))
    return "unavailable" in visit.fields and (is_word or is_duration(cell))


def _fingerprint(sheet: Sheet) -> str:
    """By this an example is known to be untouched, whichever language it was drawn in."""
    return blake2s(repr(sheet.cells).encode(), digest_size=8).hexdigest()


def _edit(sheet: Sheet, visit: Visit) -> Sheet:
    cells, shares = sheet.cells, sheet.shares
    match visit.action, [int(part) for part in visit.argument.split(",") if part.isdecimal() and len(part) < 6]:
        case "add-row", _:
            sheet = Sheet.of([*cells, []], shares)
            sheet.focus = len(cells), 0
        case "add-column", _:
            sheet = Sheet.of([[*row, ""] for row in cells], shares)
            sheet.focus = 0, sheet.width - 1
        case "remove-row", [row] if row:
            sheet = Sheet.of(cells[:row] + cells[row + 1 :], shares[: row - 1] + shares[row:])
            sheet.focus = min(row, len(sheet.cells) - 1), 0
        case "remove-column", [column] if column:
            sheet = Sheet.of([row[:column] + row[column + 1 :] for row in cells], shares)
            sheet.focus = 0, min(column, sheet.width - 1)
        case "transpose", _:
            sheet = Sheet.of(list(zip(*cells, strict=True)))
            if names_an_axis(sheet.cells[0][0]):
                sheet.cells[0][0] = ""
        case "clear", _:
            sheet = Sheet.of([[""] * 4] * 3)
            sheet.focus = 1, 0
        case "paste", [row, column]:
            sheet = _pasted_at(sheet, row, column, visit)
    return sheet


def _pasted_at(sheet: Sheet, top: int, left: int, visit: Visit) -> Sheet:
    """As in a spreadsheet, a block goes where it is pasted. One with names on both edges is a whole new table."""
    text = visit.text("clipboard")
    try:
        block = list(csv.reader(StringIO(text.rstrip("\r\n"), newline=""), delimiter="\t"))
    except csv.Error as error:
        raise InputError(msg("The pasted text is not a table. Copy the cells again."), "values") from error
    if _has_names(block):
        with visit.attempt("pasted"):
            return _read(Pasted(text, visit.t("the pasted text")), sheet, visit)
        # It waits in the box, to be mended there or read again once the question is answered.
        visit.fill({"pasted": text})
        return sheet
    _check_size(top + len(block), left + max(map(len, block), default=0))
    cells = [*sheet.cells[:top]]
    for old, new in zip_longest(sheet.cells[top:], block, fillvalue=list[str]()):
        cells.append([*[*old, *[""] * left][:left], *new, *old[left + len(new) :]])
    return Sheet.of(cells, sheet.shares)


def _has_names(block: Sequence[Sequence[str]]) -> bool:
    """Under an empty corner, headings may be numbers. A dash is how the accounting format shows 0."""

    def is_name(cell: str) -> bool:
        return any(map(str.isalnum, cell)) and not is_number(cell)

    if len(block) < 2 or min(map(len, block[:2])) < 2:
        return False
    has_ids = holding(block[0][0], [cells[0] for cells in block[1:] if cells]) in ("id", "name")
    return has_ids or (is_name(block[1][0]) and (is_name(block[0][1]) or not clean(block[0][0])))


def _read(source: Path | Pasted, earlier: Sheet, visit: Visit) -> Sheet:
    """A whole new table. People keep their entitlements, unless it has a column of them."""
    shares = {fold(row[0]): share for row, share in zip(earlier.cells[1:], earlier.shares, strict=True)}

    def without_shares(grid: Grid) -> Grid:
        at = next((at for at, name in enumerate(grid.header) if at and is_headed_for(name, "entitlements")), None)
        if at is None:
            return grid
        shares.update((fold(cells[0]), cells[at]) for cells in grid.rows)
        header, *rows = (cells[:at] + cells[at + 1 :] for cells in (grid.header, *grid.rows))
        return replace(grid, header=header, rows=tuple(rows))

    def arrange(grid: Grid) -> Grid:
        grid = people_first(grid)
        unchecked = replace(grid, namesakes=frozenset([*grid.header, *(cells[0] for cells in grid.rows)]))
        if "unavailable" in visit.fields and names_times(grid):
            # Its totals stay in the grid, and are checked once the times are in one unit.
            return unchecked
        grid = without_shares(grid) if "share" in visit.fields else grid
        try:
            return without_subtotals(grid, insist=bool(visit.text("insist")))
        except MayBeSumError:
            if "rent" not in visit.fields:
                raise
            # The rent, once it is typed, may show that the line is a room.
            return unchecked

    grid = read_grid(source, arrange=arrange, **visit.reading())
    _check_size(len(grid.rows) + 1, len(grid.header))
    # The page keeps no titles, so they are judged now, and their currency goes into the corner.
    check_direction(replace(grid, header=("",)), long=False, more_is_better="unavailable" not in visit.fields)
    corner = "" if fold(grid.header[0]) == "name" else grid.header[0]
    header = (f"{corner} ({unit})".strip() if (unit := overall_currency(grid)) else corner, *grid.header[1:])
    sheet = Sheet.of([header, *_rows(grid, visit)], [shares.get(fold(cells[0]), "") for cells in grid.rows])
    sheet.notes = grid.notes
    return sheet


def _rows(grid: Grid, visit: Visit) -> Sequence[Sequence[str]]:
    """Numbers stay as they were written, so that what is typed among them is read in the same way.

    They are written afresh only where it takes the file's own dialect to say what its 1.234 means.
    """
    unmarked = ((name, *("" if _is_mark(cell, visit) else cell for cell in cells)) for name, *cells in grid.rows)
    numeric = replace(grid, rows=tuple(unmarked))
    try:
        numbers = numeric.numbers()
        # They may yet be called money, and the page then has neither the file's formats nor its types.
        check_money([numeric], {}, money=False, keeps_titles=False)
        numeric.require_mark(range(1, len(grid.header)))
    except InputError as error:
        if error.field != "decimal":
            raise
        visit.errors["decimal"] = error.message
        return grid.rows
    with suppress(InputError):
        if replace(numeric, usual_mark=None).numbers() == numbers:
            return grid.rows
    mark = "," if (grid.decimal or grid.usual_mark) == "comma" else "."
    return [
        [
            cell if number is None else spelled(number).replace(".", mark)
            for cell, number in zip(cells, [None, *row], strict=True)
        ]
        for cells, row in zip(grid.rows, numbers, strict=True)
    ]


def spelled(number: Fraction) -> str:
    """A number, exactly, and never with three decimals, which could be taken for thousands."""
    decimal = Decimal(number.numerator) / number.denominator
    if Fraction(decimal) != number:
        return str(number)
    text = format(decimal, "f")
    return text + "0" if abs(number) >= 1 and len(text.partition(".")[2]) == 3 else text


def _check_size(height: int, width: int) -> None:
    if height * width > MOST_CELLS:
        raise InputError(
            msg("The grid holds at most {n} cells. Divide a larger table on the command line.", n=MOST_CELLS)
        )
