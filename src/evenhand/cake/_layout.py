"""Whether a table lies as a cake's must: a row for each person, and its stretches in order."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from operator import gt
from typing import Literal

from evenhand.cake._axis import Breakpoints
from evenhand.cake._headings import names_a_time, range_ends, range_lengths, single_times, times_by_half_day
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables import (
    DateOrder,
    Grid,
    day_number,
    fold,
    is_date,
    is_number,
    month_number,
    read_dates,
    shapes,
    unaccented,
)

_NAMING = ("name", "id", "person", "ad", "isim", "kişi")
_HALF_DAY = r"am|pm|morning|afternoon|evening|night|sabah|öğle(den sonra)?|akşam|gece"
_PERIOD = re.compile(rf"{_HALF_DAY}|(week|day|month|slot|hafta|gün) ?\d+|\d+\. ?(hafta|gün|ay)")
_EXTENT = re.compile(r"(from|to|until|start|end|stop|length|width|hours|başlangiç|bitiş|uzunluk)([ _]time| ?\(.*\))?")
_DATE_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")
_SIZE = re.compile(r"\(([\d.,]+) ?([^\W\d]+)[²2]?\)$")
#: 0-0.33, 0.33-0.67 and 0.67-1 are equal thirds, rounded.
_ROUNDING = 1.04


def _month(name: str) -> int | None:
    return None if name.isdecimal() else month_number(unaccented(name))


def _day(name: str) -> int | None:
    return day_number(re.sub(rf" ({_HALF_DAY})$", "", fold(name)))


def _names_a_period(name: str) -> bool:
    return bool(names_a_time(name) or _day(name) or _month(name) or _PERIOD.fullmatch(fold(name)))


def check_rows_are_people(grid: Grid) -> None:
    """Refuse a table with a row for each stretch, as timetables are usually drawn."""
    rows = [cells[0] for cells in grid.rows]
    if measure := next((name for name in rows if _EXTENT.fullmatch(fold(name))), None):
        problem = msg(
            "{name:q} would get a piece, but seems to say where the stretches lie. Delete it, and name each stretch by "
            "its range, as in 0-10 m.",
            name=measure,
        )
        raise InputError(problem, "values")
    if len(rows) < 2 or not all(map(_names_a_period, rows)) or all(map(_names_a_period, grid.header[1:])):
        return
    # Jan and May may be a couple.
    if len(rows) == 2 and all(map(_month, rows)):
        return
    # A frame that was turned round keeps “name” in its corner.
    if fold(grid.header[0]) not in _NAMING or all(names_a_time(name) and ":" in name for name in rows):
        problem = msg(
            "The rows may be stretches, and not people: {rows:q}. If the people are the columns, add --transpose. "
            "If they are the rows, call the first column “name”.",
            rows=rows[:3],
        )
        raise InputError(problem, "transpose")


def check_in_order(headings: Sequence[str]) -> None:
    """A pivot table sorts its columns as text, which puts 10-11 before 8-9, and Friday first."""
    if (
        _are_shuffled(range_ends(headings))
        or _are_sorted_as_text(headings)
        or _leave_the_calendar(headings)
        or _skip_about(times_by_half_day(headings) or single_times(headings))
    ):
        problem = msg(
            "The stretches seem to be out of order: {names:q}. Put them in the order in which they follow each other.",
            names=list(headings),
        )
        raise InputError(problem, "values")


def _are_shuffled(ranges: Sequence[tuple[str, str]]) -> bool:
    """Whether one ends where an earlier one starts, other than by going round the clock."""
    started = {start: at for at, (start, _) in reversed(list(enumerate(ranges)))}
    is_chained = all(
        start in (stop, re.sub("^24", "00", stop), re.sub("^24", "0", stop))
        for (_, stop), (start, _) in pairwise(ranges)
    )
    early = (started.get(stop, at) < at for at, (_, stop) in enumerate(ranges))
    return not is_chained and len(started) == len(ranges) and any(early)


def _skip_about(times: Sequence[int]) -> bool:
    """Whether times would be evenly spaced in another order. A clock of twelve hours turns round."""
    steps = {later - earlier for earlier, later in pairwise(sorted(times))}
    taken = {(later - earlier) % 720 for earlier, later in pairwise(times)}
    return len(times) > 2 and len(steps) == 1 and taken != {min(steps) % 720}


def _turns(places: Sequence[int]) -> int:
    """A week or a year may start anywhere, and so turns once."""
    return sum(map(gt, places, [*places[1:], places[0]]))


def _leave_the_calendar(headings: Sequence[str]) -> bool:
    """Whether days, months or dates go back and forth, as they do once they are sorted by somebody's values."""
    for own in ([_day(name) or 0 for name in headings], [_month(name) or 0 for name in headings]):
        # With gaps, they may run over several weeks or years.
        if own and all(own) and len(set(own)) == len(own) == max(own) - min(own) + 1:
            return min(_turns(own), _turns(own[::-1])) > 1
    if len(headings) < 3 or any(map(is_number, headings)) or range_ends(headings) or not all(map(is_date, headings)):
        return False
    readings = []
    for order in _DATE_ORDERS:
        with suppress(InputError):
            readings.append(read_dates(headings, "", order=order).moments.tolist())
    return bool(readings) and all(sorted(days) not in (days, days[::-1]) for days in readings)


def _are_sorted_as_text(headings: Sequence[str]) -> bool:
    # In Turkish, Ç follows every word with C.
    orders = (str, unaccented, lambda name: unaccented(re.sub("(?i)([çşğöü])", r"\1~", name)))
    if len(headings) < 3 or all(list(headings) != sorted(headings, key=order) for order in orders):
        return False
    days = [_day(name) or 0 for name in headings]
    months = [_month(name) or 0 for name in headings]
    if any(all(own) and _turns(own) > 1 for own in (days, months)):
        return True
    is_numbered = len(shapes(headings)) == 1 and all(re.fullmatch(r"\D*\d{1,6}\D*", name) for name in headings)
    numbers = [int(re.sub(r"\D", "", name)) for name in headings] if is_numbered else months
    # Plots 118, 119 and 45 may lie so. With no number left out, it is the sorting's work.
    return (
        max(numbers) - min(numbers) == len(set(numbers)) - 1
        and (is_numbered or all(months))
        and numbers != sorted(numbers)
    )


def check_no_lengths(headings: Sequence[str], axis: Breakpoints, decimal: Literal["point", "comma"] | None) -> None:
    """Between an axis's two ends the stretches are equal, whatever “Orchard (10 m)” or “10:00-12:00” says."""
    if len(axis.positions) > 2:
        return
    # An axis from 0 to 1 asks for equal stretches, and names no place on the user's own line.
    sizes, lengths = list(map(_SIZE.search, headings)), [] if axis.axis.is_plain else range_lengths(headings, decimal)
    is_sized = all(sizes) and len({size[1] for size in sizes if size}) > 1
    if is_sized or (lengths and max(lengths) > _ROUNDING * min(lengths)):
        problem = msg(
            "The stretches would be equal, and headings such as {name:q} give them different lengths. List where each "
            "ends in --axis, as in 0,10,70,100.",
            name=headings[0],
        )
        raise InputError(problem, "axis")
