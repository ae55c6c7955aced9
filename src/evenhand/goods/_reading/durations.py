"""Costs that are times: “2 h” or “0:30” in a cell, or “(min)” in a heading."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables import Grid, clock_minutes, fold, heading_words, is_number

_HOURS, _MINUTES = "h|hrs?|hours?|sa|saat", "m|mins?|minutes?|dk|dak|dakika"
#: A day may be of 8 hours or of 24, so it has no length.
_LENGTHS = {_HOURS: Fraction(60), _MINUTES: Fraction(1), "secs?|seconds|sn|saniye": Fraction(1, 60), "days|gün": None}
_ANY = "|".join(_LENGTHS)
_CELL = re.compile(rf"(?P<number>\d[\d.,/]*) ?(?P<unit>{_ANY})\.?")
_BOTH = re.compile(rf"(\d+) ?(?:{_HOURS})\.? ?([0-5]?\d) ?(?:{_MINUTES})?\.?")
_WITH_SECONDS, _MANY_HOURS = re.compile(r"\d:\d\d:\d\d"), re.compile(r"[1-5]\d:\d\d")
_DOTTED, _GLANCE = re.compile(r"0\d\.(?!00)[0-5]\d"), 50
#: A workbook makes hours of what is typed as 2:30 or 30:00.
_MAY_BE_MINUTES = re.compile(r"\d+:\d\d|(?!0?0:)\d+:\d\d:00|\d+ days?, .*|PT.*")
#: Office hours and taking minutes are chores, so a whole word needs brackets, unless every heading has one.
_PLAINLY = (
    re.compile(rf"[(\[](?:in )?(?P<unit>(?i:(?=\w\w\w)(?:{_ANY}))|{_ANY})\b\.?(?P<per>[^\d)\]]*)[)\]]$"),
    re.compile(rf"(?:, |_|\bin | - )(?P<unit>{_ANY})\.?(?P<per>(?: ?/| per | a )\D+)?$"),
    re.compile(r"[^\d\s] (?P<unit>h|hrs?|mins?|dk)\.?(?P<per>(?: ?/| per | a )\D+)?$"),
    # A form's question.
    re.compile(rf"(?:^(?=\w+ \[)|\b(?:kaç|how many) )(?P<unit>{_ANY})\b(?P<per>(?: per | a )\w+)?", re.IGNORECASE),
)
_LOOSELY = re.compile(rf"(?<!\d)(?<!\d )\b(?P<unit>{_ANY})\.?(?P<per>(?: ?/| per | a )[^\d)]+)?\)?$", re.IGNORECASE)
_NAMES_A_CHORE = re.compile(r"\b((office|opening|visiting) hours|(tak(e|ing)|meeting|the) minutes)$", re.IGNORECASE)

Place = tuple[int, int]


class _Unit(NamedTuple):
    minutes: Fraction | None
    #: As in “h per week”.
    per: str = ""


def _unit(word: str, per: str | None = None) -> _Unit:
    size = next(size for words, size in _LENGTHS.items() if re.fullmatch(words, fold(word)))
    return _Unit(size, re.sub(r"^(per|a) ", "", heading_words(per or "")))


def _named(heading: str, *, loosely: bool = False) -> _Unit | None:
    patterns = (*_PLAINLY, _LOOSELY) if loosely and not _NAMES_A_CHORE.search(heading) else _PLAINLY
    found = next(filter(None, (pattern.search(heading) for pattern in patterns)), None)
    return _unit(found["unit"], found["per"]) if found else None


def _units_of(names: Iterable[str]) -> dict[str, _Unit | None]:
    totals = {name: bool(re.search(r"\b((sub)?total|toplami?)\b", fold(name))) for name in set(names)}
    items = [name for name in totals if not totals[name]]
    spaced = {name: re.sub(r"(?<=[a-z])(?=[A-Z][a-z]+$)", " ", name) for name in totals}
    loosely = len(items) > 1 and all(" " in spaced[name] and _named(spaced[name], loosely=True) for name in items)
    units = {name: _named(spaced[name] if loosely else name, loosely=loosely) for name in totals}
    # A total that names no unit is in that of its parts, if they have only one.
    shared = {units[name] for name in items}
    return {name: unit or (next(iter(shared)) if len(shared) == 1 else None) for name, unit in units.items()}


def _parted(cell: str) -> tuple[str, _Unit | None]:
    if both := _BOTH.fullmatch(fold(cell)):
        return str(60 * int(both[1]) + int(both[2])), _unit("min")
    if (minutes := clock_minutes(cell)) is not None:
        return str(minutes), _unit("min")
    found = _CELL.fullmatch(fold(cell))
    return (found["number"], _unit(found["unit"])) if found and is_number(found["number"]) else (cell, None)


def is_duration(cell: str) -> bool:
    return _parted(cell)[1] is not None


def names_times(grid: Grid) -> bool:
    """Whether a wide table's costs are in units that have to be read before its totals can be."""
    return any(_cell_units(grid, 1).values())


def _cell_units(grid: Grid, first: int) -> dict[Place, _Unit | None]:
    """A cell's own unit outweighs that of its chore or person, which outweighs the table's."""
    parted, people = cache(_parted), _units_of(cells[0] for cells in grid.rows)
    chores = _units_of((cells[1] for cells in grid.rows) if first > 1 else grid.header[1:])
    overall = _named(grid.header[-1 if first > 1 or len(grid.header) == 2 else 0], loosely=True)
    units: dict[Place, _Unit | None] = {}
    written = {cell for cells in grid.rows for cell in cells[first:] if not cell.isdecimal()}
    if not any((overall, *people.values(), *chores.values(), *map(is_duration, written))):
        return units
    for row, cells in enumerate(grid.rows):
        for at in range(first, len(cells)):
            said = {people.get(cells[0]), chores.get(cells[1] if first > 1 else grid.header[at])} - {None}
            if len(said) > 1:
                raise _unclear(grid, row, at)
            headed, own = next(iter(said), overall), parted(cells[at])[1]
            # Under a heading in minutes, 2:30 may be two and a half.
            if headed and headed.minutes != 60 and own and _MAY_BE_MINUTES.fullmatch(cells[at]):
                raise _unclear(grid, row, at)
            units[row, at] = own._replace(per=headed.per) if own and headed else own or headed
    return units


def in_one_unit(grid: Grid, *, long: bool = False, transpose: bool = False, unavailable: str | None = None) -> Grid:
    """With bare numbers, which are minutes if there were several units. Any other cell stays as it is."""
    first = 1 + long
    _check_no_dotted_times(grid, first)
    units = {} if long and len(grid.header) != 3 else _cell_units(grid, first)
    # A day shift is no unit.
    if not any(unit and (unit.minutes or is_duration(grid.rows[row][at])) for (row, at), unit in units.items()):
        return grid
    mark = fold(unavailable or "")
    bare = {(row, at): _parted(grid.rows[row][at])[0] for row, at in units if fold(grid.rows[row][at]) != mark}
    bare = {place: text for place, text in bare.items() if is_number(text)}
    numbers = _with_cells(grid, dict.fromkeys(units, "") | bare).numbers(range(first, len(grid.header)))
    costs = {(row, at): number for row, at in bare if (number := numbers[row][at - first])}
    _check_comparable(grid, {place: units[place] for place in costs}, transpose=transpose)
    _check_not_days(
        grid, {place: cost for place, cost in costs.items() if (unit := units[place]) and unit.minutes == 60}
    )
    written = {grid.rows[row][at]: (row, at) for row, at in costs}
    # Beside 1:30:00, 20:00 may be twenty minutes.
    if any(map(_WITH_SECONDS.fullmatch, written)) and (short := next(filter(_MANY_HOURS.fullmatch, written), None)):
        raise _unclear(grid, *written[short])
    if clock := next(filter(clock_minutes, written), None):
        note = msg("Times such as {time:q} were read as hours and minutes, and turned into minutes.", time=clock)
        grid = replace(grid, notes=(*grid.notes, note))
    if len({units[place] for place in costs} - {None}) < 2:
        return _with_cells(grid, bare)
    minutes = {place: str(cost * (((unit := units[place]) and unit.minutes) or 1)) for place, cost in costs.items()}
    note = msg("The costs are in several units of time, and were all turned into minutes.")
    return replace(_with_cells(grid, bare | minutes), notes=(*grid.notes, note))


def _check_not_days(grid: Grid, hours: Mapping[Place, Fraction]) -> None:
    """A spreadsheet holds 1:10 as 0.0486111 days. As hours, that is no whole number of minutes."""
    for (row, at), cost in hours.items():
        if cost < 1 and cost.denominator % 3 == 0 and cost * 60 % 1 and not cost * 1440 % 1:
            problem = msg(
                "{value:q} ({place}) seems to be a time that a spreadsheet has counted in days. Write it in minutes.",
                value=grid.rows[row][at],
                place=grid.place(row, at),
            )
            raise InputError(problem, "values")


def _check_no_dotted_times(grid: Grid, first: int) -> None:
    """Some countries write an hour and a half as 01.30. No decimal has such a zero."""
    for row, cells in enumerate(grid.rows[:_GLANCE]):
        for at in (at for at in range(first, len(cells)) if _DOTTED.fullmatch(cells[at])):
            problem = msg(
                "{value:q} ({place}) could be a time or a decimal. Write times with a colon, as in 1:30.",
                value=cells[at],
                place=grid.place(row, at),
            )
            raise InputError(problem, "values")


def _with_cells(grid: Grid, texts: Mapping[Place, str]) -> Grid:
    rows = (tuple(texts.get((row, at), cell) for at, cell in enumerate(cells)) for row, cells in enumerate(grid.rows))
    return replace(grid, rows=tuple(rows))


def _check_comparable(grid: Grid, units: Mapping[Place, _Unit | None], *, transpose: bool) -> None:
    """Each person may have a scale of their own, but only one."""
    usual: dict[str, Place] = {}
    for place, unit in units.items():
        earlier = usual.setdefault(grid.header[place[1]] if transpose else grid.rows[place[0]][0], place)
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
