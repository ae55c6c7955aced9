"""A table of values, wide or long, without the lines that sum it up."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats
from evenhand.tables import limits
from evenhand.tables._describing import check_figures, check_goods_comparable, check_measures
from evenhand.tables._doubts import settled
from evenhand.tables._grid import Grid, with_columns, with_rows
from evenhand.tables._lost_points import thousands_made_decimals
from evenhand.tables._margins import (
    FEW_LINES,
    GLANCE,
    Lines,
    MayBeSumError,
    check_no_fair_share,
    check_people,
    check_statistics,
    namesakes,
    only_sounds_total,
    subtotals,
)
from evenhand.tables._number_columns import mark_for_sums, parse_numbers
from evenhand.tables._numbers import Mark, is_number


def _figures_of(lines: Sequence[Sequence[str]], decimal: Mark | None, word: float) -> Floats:
    """Cells as rough numbers, to compare with one another. A cell of words is ``word``, and any other is NaN."""
    distinct: set[str] = set().union(*lines)
    values = {text: min(float(text), limits.MAGNITUDE) for text in distinct if text.isdecimal()}
    texts = sorted(filter(is_number, distinct.difference(values)))
    mark = decimal or mark_for_sums(texts)
    values |= {text: word for text in distinct.difference(texts, values) if any(map(str.isalpha, text))}
    for text in texts:
        with suppress(InputError):
            values[text] = float(
                max(-limits.MAGNITUDE, min(parse_numbers([text], decimal=mark)[0] or 0, limits.MAGNITUDE))
            )
    return np.array([[values.get(cell, np.nan) for cell in cells] for cells in lines])


def _row_lines(grid: Grid, word: float = np.nan) -> Lines:
    return Lines(
        [cells[0] for cells in grid.rows],
        lambda: _figures_of([cells[1 : GLANCE + 1] for cells in grid.rows], grid.decimal, word),
        grid.place,
    )


def _column_lines(grid: Grid, word: float = np.nan) -> Lines:
    return Lines(
        grid.header[1:],
        lambda: _figures_of([cells[1:] for cells in grid.rows[:GLANCE]], grid.decimal, word).T,
        lambda _: msg("in the header"),
    )


def _without_subtotal_rows(grid: Grid, rows: Collection[int], names: Iterable[str]) -> Grid:
    kept = [row for row in range(len(grid.rows)) if row not in rows]
    return _noting_sums(with_rows(grid, kept), names)


def _noting_sums(grid: Grid, names: Iterable[str]) -> Grid:
    note = msg("Left out as sums of the others: {names:q}.", names=list(dict.fromkeys(names)))
    return replace(grid, notes=(*grid.notes, note))


def _with_namesakes(grid: Grid, lines: Callable[[Grid, float], Lines], *, insist: bool, ranks: bool) -> Grid:
    names, read, _ = lines(grid, np.inf)
    if insist and (insisted := list(filter(only_sounds_total, names))):
        grid = _insisting_on(grid, insisted)
    return replace(grid, namesakes=grid.namesakes.union(namesakes(names, read, ranks=ranks)), vouched=insist)


def _insisting_on(grid: Grid, names: list[str]) -> Grid:
    note = msg("Not taken for totals, because of --insist: {names:q}.", names=names)
    return replace(grid, notes=(*grid.notes, note), namesakes=grid.namesakes.union(names))


def _sums_among(grid: Grid, lines: Lines, *, closing: bool = False) -> tuple[Grid, list[int]]:
    """The subtotals, and the grid with a note of each line that was kept only because it is vouched for."""
    while True:
        try:
            return grid, subtotals(*lines, grid.namesakes, grid.origin.summed, closing=closing)
        except MayBeSumError as doubt:
            if not grid.vouched or doubt.name in grid.namesakes:
                raise
            grid = _insisting_on(grid, [doubt.name])


def without_subtotals(grid: Grid, *, insist: bool = False, ranks: bool = False, transpose: bool = False) -> Grid:
    """For `read_grid` to arrange a table of values or ``ranks`` with, before it looks at a closing total."""
    grid = _with_namesakes(grid, _row_lines, insist=insist, ranks=ranks and transpose)
    grid = _with_namesakes(grid, _column_lines, insist=insist, ranks=ranks and not transpose)
    grid, rows = _sums_among(grid, _row_lines(grid))
    if rows:
        grid = _without_subtotal_rows(grid, set(rows), (grid.rows[row][0] for row in rows))
    return without_subtotal_columns(grid)


def without_subtotal_columns(grid: Grid) -> Grid:
    grid, columns = _sums_among(grid, _column_lines(grid))
    if columns:
        grid = _noting_sums(grid, (grid.header[at + 1] for at in columns))
        grid = with_columns(grid, [at for at in range(len(grid.header)) if at - 1 not in columns])
    return grid


def check_summaries(grid: Grid, *, long: bool) -> None:
    """Refuse a person or a good that only sums up the others' values."""
    if long and len(grid.header) != 3:
        return
    people, goods = _people_and_goods(grid, long=long)
    check_people(people.names, people.place)
    check_measures(people, of_goods=False)
    if not grid.vouched:
        check_statistics(*people)
        check_statistics(*goods)
        if len(people.names) <= GLANCE:
            check_no_fair_share(goods)


def check_descriptions(grid: Grid, *, long: bool, insist: bool) -> None:
    """Refuse a person or a good that only describes the others. ``insist`` vouches for the figures."""
    if long and (len(grid.header) != 3 or len(grid.rows) > FEW_LINES * GLANCE):
        return
    people, goods = _people_and_goods(grid, long=long)
    check_measures(goods, of_goods=True)
    check_goods_comparable(goods)
    if not insist:
        check_figures(people, of_goods=False)
        check_figures(goods, of_goods=True)
        _check_no_lost_points(grid, first=1 + long)


def _check_no_lost_points(grid: Grid, *, first: int) -> None:
    """One scale holds for all the goods, so 1.1 for one room is judged beside 800 for another."""
    headings = {
        cell: name
        for cells in grid.rows[:GLANCE]
        for name, cell in list(zip(grid.header, cells, strict=True))[first:GLANCE]
    }
    column = next((name for cell, name in headings.items() if cell and not cell.isdecimal()), "")
    settled(thousands_made_decimals(headings, column, grid.origin), insist=False)


def _people_and_goods(grid: Grid, *, long: bool) -> tuple[Lines, Lines]:
    if long:
        return _long_lines(grid, column=0), _long_lines(grid, column=1)
    return _row_lines(grid), _column_lines(grid)


def _long_lines(grid: Grid, word: float = np.nan, *, column: int) -> Lines:
    """The people or the goods of a long table, as they would stand in a wide one."""
    # Read upwards, so that each name keeps its first row.
    first = {grid.rows[row][column]: row for row in reversed(range(len(grid.rows)))}
    names = sorted(first, key=first.__getitem__)

    def read() -> Floats:
        crossing = list(dict.fromkeys(cells[1 - column] for cells in grid.rows))[:GLANCE]
        values = {(cells[column], cells[1 - column]): cells[2] for cells in grid.rows}
        lines = [[values.get((name, other), "") for other in crossing] for name in names]
        return _figures_of(lines, grid.decimal, word)

    return Lines(names, read, lambda at: grid.place(first[names[at]]))


def without_long_sums(grid: Grid, *, insist: bool, ranks: bool) -> Grid:
    """A long table, less the totals and subtotals that stand among its goods or its people."""
    for column in (1, 0) if len(grid.header) == 3 else ():
        grid = _with_namesakes(grid, partial(_long_lines, column=column), insist=insist, ranks=ranks and column == 1)
        # A last line such as “Total,,900” is the whole table's.
        body = grid if all(grid.rows[-1][:2]) else replace(grid, rows=grid.rows[:-1])
        lines = _long_lines(body, column=column)
        grid, sums = _sums_among(grid, lines, closing=True)
        if names := [lines.names[at] for at in sums]:
            rows = {row for row, cells in enumerate(body.rows) if cells[column] in names}
            grid = _without_subtotal_rows(grid, rows, names)
    return grid
