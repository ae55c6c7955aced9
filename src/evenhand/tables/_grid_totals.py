"""A small table's last row or column of totals, which is checked and left out."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._formats.layout import (
    is_total,
    sounds_total,
)
from evenhand.tables._grid import Grid, with_columns

_GLANCE = 10


def without_totals(grid: Grid) -> Grid:
    # A long table has each name many times.
    @cache
    def called_total(name: str) -> bool:
        return is_total(name) and name not in grid.namesakes

    for row, cells in enumerate(grid.rows[:-1]):
        if called_total(cells[0]):
            raise InputError(
                msg(
                    "{name:q} ({place}) looks like totals and not a person. Delete or rename it.",
                    name=cells[0],
                    place=grid.place(row),
                )
            )
    if misplaced := next(filter(called_total, grid.header[1:-1]), None):
        raise InputError(
            msg("The column {name:q} looks like totals and not a good. Delete or rename it.", name=misplaced)
        )
    if len(grid.rows) > 1 and (called_total(grid.rows[-1][0]) or _sums_the_rows(grid)):
        *rows, totals = grid.numbers(at for at, cell in enumerate(grid.rows[-1]) if at and cell)
        if not all(map(_adds_up, zip(*rows, strict=True), totals)):
            raise false_total(grid.rows[-1][0], grid.place(len(rows)))
        note = msg("Left out the row of totals ({place}).", place=grid.place(len(rows)))
        grid = replace(grid, rows=grid.rows[:-1], lines=grid.lines[:-1], notes=(*grid.notes, note))
    if len(grid.header) > 2 and (called_total(grid.header[-1]) or _sums_the_columns(grid)):
        for row, (*values, total) in enumerate(grid.numbers()):
            if not _adds_up(values, total):
                raise false_total(grid.header[-1], grid.place(row, len(grid.header) - 1))
        note = msg("Left out the column of totals, {name:q}.", name=grid.header[-1])
        grid = with_columns(replace(grid, notes=(*grid.notes, note)), range(len(grid.header) - 1))
    return grid


def _sums_the_rows(grid: Grid) -> bool:
    """Whether the last row is a total under a looser name, such as “All heirs”."""
    if len(grid.rows) > 2 and sounds_total(grid.rows[-1][0]) and grid.rows[-1][0] not in grid.namesakes:
        with suppress(InputError):
            *rows, totals = grid.numbers()
            return any(totals) and all(map(_adds_up, zip(*rows, strict=True), totals))
    return False


def _sums_the_columns(grid: Grid) -> bool:
    """The same of the last column. Where its name gives no hint, the figures must be past coincidence."""
    try:
        rows = replace(grid, rows=grid.rows[:_GLANCE]).numbers()
    except InputError:
        return False
    totals = [total for *values, total in rows if total and total == sum(filter(None, values))]
    if len(totals) < len(rows) or len(grid.header) < 4 or grid.header[-1] in grid.namesakes:
        return False
    if sounds_total(grid.header[-1]):
        return True
    if not grid.vouched and len(grid.header) > 4 and len(set(totals)) > 1 and min(totals) >= 100:
        message = msg(
            "The column {name:q} is the sum of the others. If it is a total, call it “Total”. If it is a good, move "
            "it before another column.",
            name=grid.header[-1],
        )
        raise InputError(message)
    return False


def _adds_up(values: Iterable[Fraction | None], total: Fraction | None) -> bool:
    # Within a hundredth, since a sheet adds its numbers before it rounds them.
    return total is None or abs(sum(value or 0 for value in values) - total) <= abs(total) / 100


def false_total(name: str, place: Message) -> InputError:
    return InputError(
        msg(
            "{name:q} looks like totals, but the numbers do not add up to it ({place}). Delete or rename it.",
            name=name,
            place=place,
        )
    )
