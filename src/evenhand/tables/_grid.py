"""A small table as text: values to divide, a course list or the like."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._folding import find_column, fold, positions, shorten
from evenhand.tables._formats.origin import Origin
from evenhand.tables._lost_points import beside_millions_as_text
from evenhand.tables._number_columns import parse_numbers, require_mark, stray_grouping, two_ways
from evenhand.tables._numbers import Mark, as_meant, before_widening, is_number
from evenhand.tables._whereabouts import cell_place, copies_differ, merged_down, row_place

_TYPED_DIGITS, _FLOAT_DIGITS, _MOST_FLOATS = 8, 15, 10_000


@dataclass(frozen=True, kw_only=True)
class Grid:
    """A table as cleaned text. Every row is as wide as the header, and an empty cell is ``""``."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    #: For each row, its line in the file, or its number from 1 in a frame.
    lines: tuple[int, ...]
    #: The file's name without folders, or None for a frame.
    source: str | None = None
    #: What was assumed or skipped while reading.
    notes: tuple[Message, ...] = ()
    decimal: Mark | None = None
    usual_mark: Mark | None = None
    origin: Origin = field(default_factory=Origin, compare=False, repr=False)
    #: Of the columns that `read_people` leaves out: the heading and cells of the people's ids, and the times.
    identities: tuple[str, Sequence[str]] | None = None
    stamps: Sequence[str] = ()
    #: And all those that are headed as surnames, or as ids of people, goods or answers.
    ids: Sequence[tuple[str, Sequence[str]]] = ()
    #: A pandas index of whole numbers that do more than count the rows: names, or only what a filter left.
    index: Sequence[str] = ()
    #: Names that sound like totals, and were found to be people or goods.
    namesakes: frozenset[str] = frozenset()
    #: Whether the user insists that figures which only look like something else are answers.
    vouched: bool = False

    @property
    def counts_its_rows(self) -> bool:
        """Whether the first column runs 0, 1, 2 or 1, 2, 3."""
        numbers = [cells[0] for cells in self.rows]
        return any(numbers == list(map(str, range(first, first + len(numbers)))) for first in (0, 1))

    @property
    def opens_with_index(self) -> bool:
        """Whether the first column is whole numbers with no heading. A sorted or filtered frame keeps its old ones."""
        return not self.header[0] and all(cells[0].isdecimal() for cells in self.rows)

    def named_by_index(self) -> "Grid":
        """With the index as its first column."""
        rows = tuple((self.index[line - 1], *cells) for line, cells in zip(self.lines, self.rows, strict=True))
        return replace(self, header=("", *self.header), rows=rows, index=())

    def without_header(self) -> "Grid":
        """With what was taken for its header as the first row."""
        lines = (self.lines[0] - 1, *self.lines)
        return replace(self, header=("",) * len(self.header), rows=(self.header, *self.rows), lines=lines)

    def require_columns(self) -> None:
        """Refuse a file whose rows are each one cell, as a spreadsheet shows a CSV from another country."""
        if self.source and len(self.header) == 1:
            message = msg(
                "{path:q} has only one column: {text:q}. Put the names in one column, and what goes with them in the "
                "next. In a spreadsheet, choose Data, Text to Columns.",
                path=self.source,
                text=shorten(self.rows[0][0]),
            )
            raise InputError(message, "values")

    def require_unmerged(self) -> None:
        """Refuse one number beside several names. It may be for each, or for them all together."""
        rows = dict(zip(self.lines, self.rows, strict=True)) if self.origin.merged else {}
        for text, heading, lines in self.origin.merged:
            names = {rows[line][0] for line in lines if line in rows and text in rows[line][1:]}
            if len(names) > 1 and is_number(text) and heading in self.header[1:]:
                raise merged_down(text, cell_place(row_place(lines[0], self.source), heading))

    def has(self, name: str) -> bool:
        """Whether there is a column of this name, whatever its case and spacing."""
        return bool(positions(name, self.header))

    def column(self, name: str, *, field: str | None = None) -> int:
        """The position of a named column. A mistyped name, or a repeated one whose copies differ, is an error."""
        first = find_column(name, self.header, field=field)
        for other in positions(name, self.header)[1:]:
            for row, cells in enumerate(self.rows):
                if fold(cells[first]) != fold(cells[other]):
                    raise copies_differ(name, self.place(row))
        return first

    def place(self, row: int, column: int | None = None) -> Message:
        """Where a row or cell is, for an error: "line 7 of “a.csv”, column “car”". Positions count from 0."""
        place = row_place(self.lines[row], self.source)
        return place if column is None else cell_place(place, self.header[column] or str(column + 1))

    def numbers(self, columns: Iterable[int] | None = None) -> list[list[Fraction | None]]:
        """Some columns, by default all but the first, as rows of exact numbers. An empty cell is None.

        One decimal mark holds for them all. A cell that is no number is an error that names its line and column.
        """
        chosen = list(range(1, len(self.header)) if columns is None else columns)
        width = len(chosen)
        texts = [cells[column] for cells in self.rows for column in chosen]

        def place(position: int) -> Message:
            return self.place(position // width, chosen[position % width])

        for error in beside_millions_as_text(texts, self.origin):
            raise error
        values = parse_numbers(texts, place, decimal=self.decimal, usual=self.usual_mark)
        if not self.decimal and (stray := stray_grouping(dict(zip(texts, values, strict=True)), self.origin)):
            raise two_ways(stray, place(texts.index(stray)))
        long = {text: value for text, value in zip(texts, values, strict=True) if value and len(text) > _TYPED_DIGITS}
        if meant := _as_typed(long):
            values = [meant.get(text, value) for text, value in zip(texts, values, strict=True)]
        return [values[row * width : (row + 1) * width] for row in range(len(self.rows))]

    def require_mark(self, columns: Sequence[int]) -> None:
        """Refuse text such as 900.000 among sums of money, unless other text or ``decimal`` shows the mark."""
        if not self.decimal:
            texts, width = [cells[column] for cells in self.rows for column in columns], len(columns)
            require_mark(texts, lambda position: self.place(position // width, columns[position % width]), self.origin)


def _as_typed(long: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """The numbers that a program's floats stand for, so that their ties hold."""
    if short := before_widening(long.values()):
        return {text: short.get(value, value) for text, value in long.items()}
    floats = [text for text in long if len(text) >= _FLOAT_DIGITS]
    # So many different ones are measurements, and no thirds.
    return {text: as_meant(long[text]) for text in floats} if len(floats) <= _MOST_FLOATS else {}


def with_rows(grid: Grid, kept: Sequence[int]) -> Grid:
    return replace(grid, rows=tuple(grid.rows[row] for row in kept), lines=tuple(grid.lines[row] for row in kept))


def with_columns(grid: Grid, kept: Sequence[int]) -> Grid:
    if list(kept) == list(range(len(grid.header))):
        return grid
    rows = tuple(tuple(cells[at] for at in kept) for cells in grid.rows)
    return replace(grid, header=tuple(grid.header[at] for at in kept), rows=rows)
