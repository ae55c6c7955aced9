"""A table of values, wide or long, without the lines that sum it up."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats
from evenhand.tables import limits
from evenhand.tables._grid import Grid, with_columns
from evenhand.tables._margins import GLANCE, Lines, check_people, check_statistics, subtotals
from evenhand.tables._numbers import Mark, is_number, parse_numbers, proven_mark


def _figures_of(lines: Sequence[Sequence[str]], decimal: Mark | None) -> Floats:
    """Cells as rough numbers, to compare with one another. Any other cell is NaN."""
    texts = sorted(filter(is_number, set().union(*lines)))
    # Sums come out the same under either mark, unless only some numbers have one, which then groups thousands.
    mark = decimal or proven_mark(texts) or ("comma" if any("." in text for text in texts) else "point")
    values = {}
    for text in texts:
        with suppress(InputError):
            values[text] = float(
                max(-limits.MAGNITUDE, min(parse_numbers([text], decimal=mark)[0] or 0, limits.MAGNITUDE))
            )
    return np.array([[values.get(cell, np.nan) for cell in cells] for cells in lines])


def _row_lines(grid: Grid) -> Lines:
    return Lines(
        [cells[0] for cells in grid.rows],
        lambda: _figures_of([cells[1 : GLANCE + 1] for cells in grid.rows], grid.decimal),
        grid.place,
    )


def _column_lines(grid: Grid) -> Lines:
    return Lines(
        grid.header[1:],
        lambda: _figures_of([cells[1:] for cells in grid.rows[:GLANCE]], grid.decimal).T,
        lambda _: msg("in the header"),
    )


def _without_subtotal_rows(grid: Grid, rows: Collection[int], names: Iterable[str]) -> Grid:
    kept = [row for row in range(len(grid.rows)) if row not in rows]
    grid = replace(grid, rows=tuple(grid.rows[row] for row in kept), lines=tuple(grid.lines[row] for row in kept))
    return _noting_sums(grid, names)


def _noting_sums(grid: Grid, names: Iterable[str]) -> Grid:
    note = msg("Left out as sums of the others: {names:q}.", names=list(dict.fromkeys(names)))
    return replace(grid, notes=(*grid.notes, note))


def without_subtotals(grid: Grid) -> Grid:
    """For `read_grid` to arrange a table of values with, before it looks at a closing total."""
    if rows := subtotals(*_row_lines(grid)):
        grid = _without_subtotal_rows(grid, set(rows), (grid.rows[row][0] for row in rows))
    return without_subtotal_columns(grid)


def without_subtotal_columns(grid: Grid) -> Grid:
    if columns := subtotals(*_column_lines(grid)):
        grid = _noting_sums(grid, (grid.header[at + 1] for at in columns))
        grid = with_columns(grid, [at for at in range(len(grid.header)) if at - 1 not in columns])
    return grid


def check_summaries(grid: Grid, *, long: bool) -> None:
    """Refuse a person or a good that only sums up the others' values."""
    if long and len(grid.header) != 3:
        return
    people, goods = (_long_lines(grid, 0), _long_lines(grid, 1)) if long else (_row_lines(grid), _column_lines(grid))
    check_people(people.names, people.place)
    check_statistics(*people)
    check_statistics(*goods)


def _long_lines(grid: Grid, column: int) -> Lines:
    """The people or the goods of a long table, as they would stand in a wide one."""
    # Read upwards, so that each name keeps its first row.
    first = {grid.rows[row][column]: row for row in reversed(range(len(grid.rows)))}
    names = sorted(first, key=first.__getitem__)

    def read() -> Floats:
        crossing = list(dict.fromkeys(cells[1 - column] for cells in grid.rows))[:GLANCE]
        values = {(cells[column], cells[1 - column]): cells[2] for cells in grid.rows}
        return _figures_of([[values.get((name, other), "") for other in crossing] for name in names], grid.decimal)

    return Lines(names, read, lambda at: grid.place(first[names[at]]))


def without_long_sums(grid: Grid) -> Grid:
    """A long table, less the totals and subtotals that stand among its goods or its people."""
    for column in (1, 0) if len(grid.header) == 3 else ():
        # A last line such as “Total,,900” is the whole table's.
        body = grid if all(grid.rows[-1][:2]) else replace(grid, rows=grid.rows[:-1])
        lines = _long_lines(body, column)
        if names := [lines.names[at] for at in subtotals(*lines, closing=True)]:
            rows = {row for row, cells in enumerate(body.rows) if cells[column] in names}
            grid = _without_subtotal_rows(grid, rows, names)
    return grid
