"""Values as exact whole numbers."""

import math
import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._pairs import Wholes
from evenhand.i18n import Message, msg
from evenhand.tables import Grid, as_exact, as_meant, fold, no_flag_settles

_MOST_DIGITS = 150
GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*(?!\d|[.,]\d)")


def ungrouped(text: str) -> str:
    """Money has no three decimals, so 3.000 and 3,000 are both three thousand."""
    return GROUPED.sub(lambda found: re.sub("[.,]", "", found[0]), text)


_NO_LIMIT = re.compile(r"no (limit|max(imum)?)|unlimited|sinirsiz|limitsiz|(sinir|limit) yok")


def as_money(grid: Grid) -> Grid:
    """Names and sums. Where points are usual, 3,000 is three thousand. But 950.000 may be a database's 950."""
    grid = replace(
        grid, rows=tuple((name, "" if _NO_LIMIT.fullmatch(fold(cell)) else cell) for name, cell in grid.rows)
    )
    if grid.decimal and grid.decimal != grid.usual_mark:
        _check_flag_fits(grid)
    if grid.usual_mark == "point" and not any("." in cells[1] for cells in grid.rows):
        grouped = all(GROUPED.search(cells[1]) for cells in grid.rows if "," in cells[1])
        return replace(grid, decimal=grid.decimal or ("point" if grouped else None))
    grid.require_mark([1])
    return grid


def _check_flag_fits(grid: Grid) -> None:
    """``--decimal comma`` may be meant for the values alone, and would make a hundred of another's "100,000"."""
    written = set(grid.origin.written([cells[1] for cells in grid.rows]))
    for row, (cells, (number,)) in enumerate(zip(grid.rows, grid.numbers([1]), strict=True)):
        if number and number < 1000 and cells[1] in written and GROUPED.search(cells[1]):
            raise no_flag_settles(cells[1], grid.place(row))


def exact_number(value: object, place: Callable[[], Message], field: str | None = None) -> Fraction:
    """A number that is not negative. A float counts as the decimal that it prints as, so 0.1 is a tenth.

    Among values True is an approval, but an option, which has a ``field``, needs a real number.
    """
    number = as_exact(
        str(value) if field and isinstance(value, bool | np.bool_) else value, place, field, digits=_MOST_DIGITS
    )
    if number < 0 and field not in (None, "cash"):
        raise InputError(msg("{value} is negative ({place}). Write 0 or more.", value=number, place=place()), field)
    if number < 0:
        problem = msg(
            "{value} is negative ({place}). Write 0 or more. A debt goes in --debts, and evenhand chores takes costs "
            "as positive numbers.",
            value=number,
            place=place(),
        )
        raise InputError(problem, field)
    return as_meant(number) if field and isinstance(value, float) else number


def whole_numbers(cells: Sequence[Any] | Wholes, place: Callable[[int], Message]) -> tuple[Wholes, int]:
    """A flat list of values times their least common denominator, and that denominator."""
    if (plain := _plain(cells)) is not None:
        return plain, 1
    numbers = [
        cell if type(cell) is Fraction and cell.numerator >= 0 else exact_number(cell, lambda: place(position))  # noqa: B023
        for position, cell in enumerate(cells)
    ]
    denominator = 1
    for other in {number.denominator for number in numbers}:
        if (denominator := math.lcm(denominator, other)) > 10**_MOST_DIGITS:
            raise _too_many_digits()
    wholes = [number.numerator * (denominator // number.denominator) for number in numbers]
    if max(wholes) > 10**_MOST_DIGITS:
        raise _too_many_digits()
    return np.array(wholes, dtype=np.int64 if _fits(max(wholes), len(wholes)) else object), denominator


def _plain(cells: Sequence[Any] | Wholes) -> Wholes | None:
    """The quick way, for values that are all modest whole numbers."""
    if not isinstance(cells, np.ndarray):
        try:
            cells = np.frombuffer(struct.pack(f"{len(cells)}q", *cells), dtype=np.int64)
        except (struct.error, TypeError):
            return None
    if cells.dtype.kind not in "biuf" or not (cells.min() >= 0 and float(cells.max()) < 2**53):
        return None
    wholes = cells.astype(np.int64)
    return wholes if _fits(int(wholes.max()), len(wholes)) and (wholes == cells).all() else None


def _fits(largest: int, count: int) -> bool:
    return largest * count < 2**62


def _too_many_digits() -> InputError:
    return InputError(msg("The values span more than the limit of {n} digits. Round them.", n=_MOST_DIGITS))
