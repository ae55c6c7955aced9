"""Dates as people write them. Whatever a single cell leaves open is settled by the whole column, or asked."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Integers
from evenhand.tables._date_cells import (
    CLOCK,
    LOCAL,
    MINUTE,
    SECONDS,
    DateOrder,
    Day,
    Span,
    read_day,
    split_cell,
)
from evenhand.tables._engines.query import QUARTER_HOUR
from evenhand.tables._folding import unaccented
from evenhand.tables._numbers import is_number

_SUMMER_TIME, _NOON = 60, 720
#: A decision's date outside the first of these is a slip. A date of birth may be earlier.
_YEARS, _ANY_YEARS = range(1950, 2100), range(1800, 2200)
#: Between the beginnings and the ends of time that programs use.
_RECENT = range(1971, 2099)
#: A century turns only where a column has no date for so many years.
CLEAR_GAP = 10
#: So many dates of one kind are no slips.
FEWEST_ALIKE = 3
_SHOWN = 60


@dataclass(frozen=True, eq=False)
class Dates:
    """A moment for each text, to the minute, on the calendar of the chosen zone."""

    moments: NDArray[np.datetime64]
    span: Span
    notes: tuple[Message, ...]


def read_dates(
    texts: Sequence[str],
    column: str,
    place: Callable[[int], Message] | None = None,
    *,
    order: DateOrder | None = None,
    timezone: str | None = None,
    files: Sequence[int] = (),
) -> Dates:
    """Read the distinct texts of a date column. ``place`` says where one is, and ``files`` from which file each came.

    A time with an offset is an instant, and is placed on the calendar of ``timezone``. Without one, times of a single
    zone keep their own calendar, and those of several go on that of UTC. If every such time is midnight, they are
    dates that an export dressed as times, and are kept as written.
    """
    zone = _zone(timezone)
    codes: dict[str, int] = {}
    cells = ((codes.setdefault(day, len(codes)), minutes, offset) for day, minutes, offset in map(split_cell, texts))
    code, minutes, offset = np.fromiter(cells, np.dtype((np.int32, 3)), len(texts)).T
    days: dict[str, Day] = {}
    batches = defaultdict[object, dict[str, Day]](dict)
    for day, first in zip(codes, np.unique(code, return_index=True)[1].tolist(), strict=True):
        days[texts[first]] = read = read_day(day).within(_YEARS)
        if not read.readings:
            raise _unreadable(texts[first], place(first) if place else column)
        if None not in read.readings:
            batches[files[first] if files else 0, day.strip("0123456789")[:1]][texts[first]] = read
    _check_half_converted(days, column)
    asked, (order, notes) = order, _settle_order(days, column, order)
    for batch in batches.values() if order and not asked and len(batches) > 1 else ():
        _check_batch(batch, column, order)
    midnights = np.array([day.readings.get(None) or day.readings[order] for day in days.values()], "datetime64[m]")
    moments = midnights.astype(np.int64)[code] + minutes
    if serials := {text: day.readings[None] for text, day in days.items() if day.guess == "serial"}:
        _check_day_numbers(serials, column)
        notes.append(msg("The numbers in {column:q} were read as spreadsheet dates.", column=column))
    notes += _short_months(days, column)
    instants = offset != LOCAL
    if timezone:
        _check_zone_names(compress(texts, ~instants), column, zone)
    if not instants.any() and _may_be_midnights(minutes) and minutes[0] % 30 == 0:
        # R and others put an instant in a workbook as its time in UTC, with no mark of that.
        if not timezone:
            raise _name_the_zone(texts[0], column)
        if not ((local := moments + _offsets(moments, zone)) % (2 * _NOON)).any():
            moments = local
            notes.append(
                msg(
                    "Times in {column:q} were read as UTC, since all are midnights in {zone}.",
                    column=column,
                    zone=timezone,
                )
            )
    offset = offset[instants]
    if (minutes[instants] >= QUARTER_HOUR).any():
        if timezone:
            moments[instants] += _offsets(moments[instants] - offset, zone) - offset
        elif np.ptp(offset) > _SUMMER_TIME or not offset.any():
            moments[instants] -= offset
            if not offset.any() and _may_be_midnights(minutes[instants]):
                raise _name_the_zone(texts[int(instants.argmax())], column)
            notes.append(
                msg("Times in {column:q} were placed on the UTC calendar. Use --timezone for another.", column=column)
            )
    spans = {day.span for day in days.values()}
    span: Span = "month" if "month" in spans else "week" if "week" in spans else "day"
    return Dates(moments.astype("datetime64[m]"), span, tuple(notes))


def is_date(text: str) -> bool:
    """Whether a text is a date in some order of day, month and year. A bare number is not taken for one."""
    return bool(readings_of(text))


def is_date_in_digits(text: str) -> bool:
    """Whether a bare number is plainly a recent date: 20240219, or the milliseconds that pandas writes in JSON."""
    return len(text) in (8, 13) and text.isdecimal() and bool(read_day(split_cell(text)[0]).within(_RECENT).readings)


def stand_in_date(rows: Mapping[str, int]) -> str | None:
    """Of the dates of recent events, each with its rows, one that a program wrote for no date, such as 1900-01-01."""
    # Years come last by custom.
    days = {
        text: next(found[order] for order in (None, *ORDERS) if order in found)
        for text in rows
        if (found := readings_of(text))
    }
    ordered = sorted(days, key=days.__getitem__)
    for end, *others in (ordered, ordered[::-1]):
        day = days[end]
        is_epoch = day.year not in _RECENT and (day.month, day.day) in ((12, 30), (12, 31), (1, 1))
        # With two digits, 1899 shows only by standing alone, far from the rest.
        if is_epoch or (len(others) > 1 and rows[end] > 1 and abs(days[others[0]].year - day.year) > CLEAR_GAP):
            return end
    return None


def readings_of(text: str) -> dict[DateOrder | None, dt.datetime]:
    return {} if is_number(text.strip('="')) else read_day(split_cell(text)[0]).within(_ANY_YEARS).readings


def _check_day_numbers(serials: Mapping[str, dt.datetime], column: str) -> None:
    """R counts days from 1970 and SAS from 1960, so their recent dates are a spreadsheet's 1950s and 1960s."""
    text = max(serials, key=serials.__getitem__)
    if serials[text].year < _RECENT.start:
        message = msg(
            "As a spreadsheet's date, {value:q} in {column:q} is in {year:d}. It may count days from another year, as "
            "R and SAS do. Write the dates like 2024-01-31.",
            value=text,
            column=column,
            year=serials[text].year,
        )
        raise InputError(message, field="time")


def _short_months(days: dict[str, Day], column: str) -> list[Message]:
    """Whether "Mar-24" is a month. Days without a year, if taken for months, leave most of the calendar empty."""
    months = {text: day.readings[None] for text, day in days.items() if day.guess == "short_month"}
    if not months:
        return []
    numbers = {12 * month.year + month.month for month in months.values()}
    text, month = next(iter(months.items()))
    if max(numbers) - min(numbers) >= 2 * len(numbers):
        message = msg(
            "{value:q} in {column:q} could be a month, or a day with no year. Write the year in full.",
            value=text,
            column=column,
        )
        raise InputError(message, field="time")
    return [msg("{value:q} in {column:q} was read as a month of {year:d}.", value=text, column=column, year=month.year)]


def _zone(name: str | None) -> dt.tzinfo:
    try:
        return dt.UTC if name is None else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        message = msg("There is no time zone {name:q}. Give a name such as Europe/Istanbul.", name=name)
        raise InputError(message, field="timezone") from None


def _may_be_midnights(minutes: Integers) -> bool:
    """Istanbul's first of March is 21:00 on the last of February in UTC, so each date would move back a day.

    London's dates move only in summer.
    """
    minutes = np.where(minutes == 0, 2 * _NOON, minutes) if minutes.any() else minutes
    hours = set(minutes.tolist())
    is_late = (
        len(minutes) > 1 and min(hours) > _NOON and max(hours) - min(hours) in (0, _SUMMER_TIME) and len(hours) < 3
    )
    # New Zealand's are at noon, which alone is a usual stand-in for no time.
    return is_late or hours == {_NOON - _SUMMER_TIME, _NOON}


def _name_the_zone(example: str, column: str) -> InputError:
    message = msg(
        "The times in {column:q} are all at one hour, as {value:q} is. They may be midnight in a zone east of "
        "UTC, and so a day later. Name the zone with --timezone, such as Europe/Istanbul or UTC.",
        column=column,
        value=example[:_SHOWN],
    )
    return InputError(message, field="timezone")


def _check_zone_names(texts: Iterable[str], column: str, zone: dt.tzinfo) -> None:
    """A time with only a zone's name stays as written, which is right for no other zone's calendar."""
    seasons = (dt.datetime(2024, month, 1, tzinfo=zone).tzname() or "" for month in (1, 7))
    own = {unaccented(name) for name in (str(zone), *seasons)}
    for text in texts:
        clock = CLOCK.search(unaccented(SECONDS.sub("", text)))
        if clock and clock["name"] and clock["name"].strip(" []()") not in own:
            message = msg(
                "{value:q} in {column:q} names a time zone but not its offset, so it cannot be moved to {zone}. "
                "Write offsets such as -05:00, or leave out --timezone to keep the dates as written.",
                value=text[:_SHOWN],
                column=column,
                zone=str(zone),
            )
            raise InputError(message, field="timezone")


def _offsets(minutes: Integers, zone: dt.tzinfo) -> Integers:
    """A zone's offset at each instant, in minutes. Clocks change only on the quarter hour."""
    quarters, quarter = np.unique(minutes // QUARTER_HOUR, return_inverse=True)
    shifts = [dt.datetime.fromtimestamp(900 * each, zone).utcoffset() or dt.timedelta() for each in quarters.tolist()]
    return np.array([shift // MINUTE for shift in shifts], np.int64)[quarter]


def _settle_order(days: dict[str, Day], column: str, asked: DateOrder | None) -> tuple[DateOrder | None, list[Message]]:
    """The one order of day, month and year that fits every cell."""
    unsettled = {text: day.readings for text, day in days.items() if None not in day.readings}
    if not unsettled:
        return None, []
    misfits = {
        order: next((text for text, readings in unsettled.items() if order not in readings), None) for order in ORDERS
    }
    if asked:
        if misfits[asked] is not None:
            message = msg(
                "{value:q} in {column:q} is not a date in the order {order}. Correct the cell, or --date-order.",
                value=misfits[asked],
                column=column,
                order=ORDERS[asked],
            )
            raise InputError(message, field="date_order")
        return asked, []
    ways = {order: [each[order] for each in unsettled.values()] for order in ORDERS if misfits[order] is None}
    # Years come last by custom. A day taken for a year scatters the dates over decades, which gives it away.
    lengths = {order: max(moments) - min(moments) for order, moments in ways.items()}
    if "ymd" in ways and any(lengths[order] <= lengths["ymd"] for order in ways if order != "ymd"):
        del ways["ymd"]
    if not ways:
        message = msg(
            "The dates in {column:q} are not all in one order: {first:q} cannot be day first, and {second:q} cannot "
            "be month first. Write them all the same way, such as 2024-01-31.",
            column=column,
            first=misfits["dmy"],
            second=misfits["mdy"],
        )
        raise InputError(message, field="time")
    (order, moments), *others = ways.items()
    for other, other_moments in others:
        for text, one, another in zip(unsettled, moments, other_moments, strict=True):
            if one != another:
                message = msg(
                    "{value:q} in {column:q} could be {one} or {another}, and no other date settles it. "
                    "Add --date-order {order} for the first reading, or --date-order {other} for the second.",
                    value=text,
                    column=column,
                    one=one.date(),
                    another=another.date(),
                    order=order,
                    other=other,
                )
                raise InputError(message, field="date_order")
    return order, [msg("Dates in {column:q} were read as {order}.", column=column, order=ORDERS[order])]


def _check_half_converted(days: dict[str, Day], column: str) -> None:
    """A spreadsheet set to the other order swaps day and month where it can, and leaves the rest as text."""
    typed = {text: day.readings[None] for text, day in days.items() if None in day.readings and day.span == "day"}
    left = {text: day.readings for text, day in days.items() if None not in day.readings}
    months = {moment.month for moment in typed.values()}
    if min(len(months), len(left)) < FEWEST_ALIKE or any(moment.day > 12 for moment in typed.values()):
        return
    if not any("dmy" in readings and "mdy" in readings for readings in left.values()):
        message = msg(
            "In {column:q}, the days after the 12th are text, as {text:q} is, and the others are dates, as {date:q} "
            "is. A spreadsheet has probably swapped their day and month. Use the file from before it was opened there.",
            column=column,
            text=next(iter(left)),
            date=next(iter(typed)),
        )
        raise InputError(message, field="time")


def are_scattered(days: Collection[Day], order: DateOrder | None) -> bool:
    """Whether dates lie far closer together with day and month the other way round."""
    other: DateOrder = "mdy" if order == "dmy" else "dmy"
    if len(days) < FEWEST_ALIKE or not all(other in day.readings for day in days):
        return False
    own, swapped = ([day.readings[way] for day in days] for way in (order, other))
    return max(own) - min(own) > 2 * (max(swapped) - min(swapped))


def _check_batch(days: dict[str, Day], column: str, order: DateOrder | None) -> None:
    """Dates from another file, or with another mark, may have another order."""
    if are_scattered(days.values(), order):
        message = msg(
            "Dates such as {value:q} in {column:q} may have day and month in another order than the rest. Write them "
            "all the same way, such as 2024-01-31. If the order is the same, add --date-order {order}.",
            value=next(iter(days)),
            column=column,
            order=order,
        )
        raise InputError(message, field="date_order")


ORDERS: dict[DateOrder, Message] = {
    "dmy": msg("day/month/year"),
    "mdy": msg("month/day/year"),
    "ymd": msg("year/month/day"),
}


def _unreadable(text: str, place: Message | str) -> InputError:
    message = msg(
        "{value:q} ({place}) is not a date from {first:d} to {last:d}. Write it like 2024-01-31, or if it stands "
        "for no date, name it with --missing.",
        value=text[:_SHOWN],
        place=place,
        first=_YEARS[0],
        last=_YEARS[-1],
    )
    return InputError(message, field="time")
