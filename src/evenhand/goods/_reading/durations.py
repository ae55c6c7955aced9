"""Costs that are times: “2 h” in a cell, or “(min)” in a heading."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables import Grid, fold, is_number

_HOURS, _MINUTES = "h|hrs?|hours?|sa|saat", "m|mins?|minutes?|dk|dak|dakika"
#: A day may be of 8 hours or of 24, so it has no length.
_LENGTHS = {_HOURS: Fraction(60), _MINUTES: Fraction(1), "secs?|seconds|sn|saniye": Fraction(1, 60), "days|gün": None}
_ANY = "|".join(_LENGTHS)
_CELL = re.compile(rf"(?P<number>\d[\d.,/]*) ?(?P<unit>{_ANY})\.?")
_BOTH = re.compile(rf"(\d+) ?(?:{_HOURS})\.? ?([0-5]?\d) ?(?:{_MINUTES})?\.?")
_PER = r"(?:(?: ?/ ?| per | a )(?P<per>[^\W\d]+))?"
#: Office hours and taking minutes are chores, and Min is a name.
_HEADINGS = (
    re.compile(rf"(?:^|[(\[]|, |_|\bin )(?:in )?(?P<unit>(?i:(?=\w\w\w)(?:{_ANY}))|{_ANY})\.?{_PER}[)\]]?$"),
    re.compile(rf"[^\d\s] (?P<unit>h|hrs?|mins?|dk)\.?{_PER}$"),
)


class Duration(NamedTuple):
    minutes: Fraction | None
    #: As in “h per week”.
    per: str = ""


def _duration(unit: str, per: str | None = None) -> Duration:
    return Duration(next(size for words, size in _LENGTHS.items() if re.fullmatch(words, fold(unit))), fold(per or ""))


def duration_named(heading: str) -> Duration | None:
    found = next(filter(None, (pattern.search(heading) for pattern in _HEADINGS)), None)
    return _duration(found["unit"], found["per"]) if found else None


def _parted(cell: str) -> tuple[str, Duration | None]:
    if both := _BOTH.fullmatch(fold(cell)):
        return str(60 * int(both[1]) + int(both[2])), _duration("min")
    found = _CELL.fullmatch(fold(cell))
    return (found["number"], _duration(found["unit"])) if found and is_number(found["number"]) else (cell, None)


def is_duration(cell: str) -> bool:
    return _parted(cell)[1] is not None


def in_one_unit(grid: Grid, *, long: bool) -> Grid:
    """Bare numbers, which are minutes if there were several units. A cell's own unit outweighs a heading's."""
    first, parted, named = 1 + long, cache(_parted), cache(duration_named)
    units: dict[tuple[int, int], Duration | None] = {}
    for row, cells in enumerate(grid.rows):
        for at in range(first, len(cells)):
            # Alone, Min is a person and Minutes a chore.
            names = (cells[0], cells[1] if long else grid.header[at])
            said = {named(name) for name in names if not name.isalpha()} - {None}
            if len(said) > 1:
                raise _unclear(grid, row, at)
            headed, own = next(iter(said), named(grid.header[at if long else 0])), parted(cells[at])[1]
            units[row, at] = own._replace(per=headed.per) if own and headed else own or headed
    if not any(units.values()):
        return grid
    bare = replace(grid, rows=tuple((*cells[:first], *(parted(c)[0] for c in cells[first:])) for cells in grid.rows))
    numbers = bare.numbers(range(first, len(grid.header)))
    units = {(row, at): unit for (row, at), unit in units.items() if numbers[row][at - first]}
    _check_comparable(grid, units)
    if len(set(units.values()) - {None}) < 2:
        return bare
    rows = [list(cells) for cells in bare.rows]
    for (row, at), unit in units.items():
        rows[row][at] = str((numbers[row][at - first] or 0) * ((unit and unit.minutes) or 1))
    note = msg("The costs are in several units of time, and were all turned into minutes.")
    return replace(grid, rows=tuple(map(tuple, rows)), notes=(*grid.notes, note))


def _check_comparable(grid: Grid, units: dict[tuple[int, int], Duration | None]) -> None:
    """Each person may have a scale of their own, but only one."""
    usual: dict[str, tuple[int, int]] = {}
    for place, unit in units.items():
        earlier = usual.setdefault(grid.rows[place[0]][0], place)
        other = units[earlier]
        if unit != other and not (unit and other and unit.minutes and other.minutes and unit.per == other.per):
            raise _unclear(grid, *(place if other else earlier))


def _unclear(grid: Grid, row: int, column: int) -> InputError:
    problem = msg(
        "It is not clear how {value:q} ({place}) compares with that person's other costs. Give them all in hours or "
        "minutes, for the same period, and say which in every heading or cell.",
        value=grid.rows[row][column],
        place=grid.place(row, column),
    )
    return InputError(problem, "values")
