"""Dates as people write them. Whatever a single cell leaves open is settled by the whole column, or asked."""

import datetime as dt
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import LANGUAGES, Message, msg
from evenhand.stats import Floats, Integers
from evenhand.tables._engines.query import QUARTER_HOUR
from evenhand.tables._numbers import is_number

DateOrder = Literal["dmy", "mdy", "ymd"]
#: The stretch of time that a cell names: "2024-W05" is a week, and "March 2024" a month.
Span = Literal["day", "week", "month"]
#: A cell's date part, its minutes since midnight, and its offset from UTC in minutes, or `_LOCAL` for none.
_Cell = tuple[str, int, int]
_LOCAL = -9999

_SECONDS = re.compile(r":(?<=\d:\d\d:)\d\d(?![:\d])(?:[.,]\d+)?")
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<=\d{4}):|[ ,]+(?:at |saat )?)(?P<hour>\d{1,2})"
    r"(?::(?P<minute>\d\d)|\.(?P<dotted>\d\d)(?:\.\d\d(?:[.,]\d{3,})?)?|(?= ?[ap]\.?m))"
    r" ?(?P<half>[ap]\.?m\.?|o[os])? ?(?P<zone>z|utc|gmt)? ?"
    r"(?:(?P<sign>[+-])(?P<hours>\d{1,2}):?(?P<minutes>\d\d)?)?"
    # A zone's name says nothing sure (CST is three zones), so the time stays as written. C and Java put the year last.
    r"(?P<name> ?\[.+\]| ?\(.+\)| ?[a-z]{2,3}t|\b ?[a-z]+/[a-z_/]+)?(?: ?(?P<year>\d{4}))?$"
)
_ISO_STAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:")
_ISO_WEEK = re.compile(r"(\d{4})-?w(\d\d?)(?:-?([1-7]))?")
_PANDAS_WEEK = re.compile(r"(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d")
_COMPACT = re.compile(r"((?:19|20)\d\d)m?(\d\d)(\d\d)?(?:\.0)?")
_COMPACT_STAMP = re.compile(r"((?:19|20)\d{6})[Tt _]?([01]\d|2[0-3])([0-5]\d)(?:\d\d)?(Z)?")
_SHORT_MONTH = re.compile(r"([a-z]+)(?:[-.]| ?')(\d\d)")
_SERIAL = re.compile(r"(\d{5})(?:[.,](\d+))?")
#: Milliseconds go back to 1979. Earlier ones could be a stamp such as 202402191305.
_UNIX = re.compile(r"(1\d{9}|[3-9]\d{8}(?=\d{3}$))(?:(?:\d{3}){1,3}|\.\d+)?")
_PARTS = re.compile(r"(\d+)(?:st|nd|rd|th)?|([a-z]+)|[ ,./'-]+")
_SPREADSHEET_ZERO = dt.datetime(1899, 12, 30)
_MINUTE = dt.timedelta(minutes=1)
_MINUTES_A_DAY, _SUMMER_TIME = 1440, 60
#: A decision's date outside the first of these is a slip. A date of birth may be earlier.
_YEARS, _ANY_YEARS = range(1950, 2100), range(1800, 2200)
#: A column is one of dates if more than this share of its values are. The rest ("n/a") count as empty.
_DATES_SHARE = 0.9
#: The earliest year that two digits may mean: in Excel, which suits births, and in POSIX.
_TURNS = 1930, 1969
#: A century turns only where a column has no date for so many years.
_CLEAR_GAP = 10
#: So many dates of one kind are no slips.
_FEWEST_ALIKE = 3
_GLANCE = 100
_SHOWN = 60


@dataclass(frozen=True, eq=False)
class Dates:
    """A moment for each text, to the minute, on the calendar of the chosen zone."""

    moments: NDArray[np.datetime64]
    span: Span
    notes: tuple[Message, ...]


class _Day(NamedTuple):
    """Every way that the date part of a cell can be read."""

    readings: dict[DateOrder | None, dt.datetime]
    span: Span = "day"
    #: A spreadsheet's number of days, or its way of showing a month: "Mar-24".
    guess: Literal["serial", "short_month"] | None = None

    def within(self, years: range) -> "_Day":
        return self._replace(readings={order: day for order, day in self.readings.items() if day.year in years})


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
    cells = ((codes.setdefault(day, len(codes)), minutes, offset) for day, minutes, offset in map(_split, texts))
    code, minutes, offset = np.fromiter(cells, np.dtype((np.int32, 3)), len(texts)).T
    days: dict[str, _Day] = {}
    batches = defaultdict[object, dict[str, _Day]](dict)
    for day, first in zip(codes, np.unique(code, return_index=True)[1].tolist(), strict=True):
        days[texts[first]] = read = _read_day(day).within(_YEARS)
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
    if any(day.guess == "serial" for day in days.values()):
        notes.append(msg("The numbers in {column:q} were read as spreadsheet dates.", column=column))
    notes += _short_months(days, column)
    instants = offset != _LOCAL
    if timezone:
        _check_zone_names(compress(texts, ~instants), column, zone)
    offset = offset[instants]
    if (minutes[instants] >= QUARTER_HOUR).any():
        if timezone:
            moments[instants] += _offsets(moments[instants] - offset, zone) - offset
        elif np.ptp(offset) > _SUMMER_TIME or not offset.any():
            moments[instants] -= offset
            notes.append(
                msg("Times in {column:q} were placed on the UTC calendar. Use --timezone for another.", column=column)
            )
    spans = {day.span for day in days.values()}
    span: Span = "month" if "month" in spans else "week" if "week" in spans else "day"
    return Dates(moments.astype("datetime64[m]"), span, tuple(notes))


def is_date(text: str) -> bool:
    """Whether a text is a date in some order of day, month and year. A bare number is not taken for one."""
    return bool(_readings(text))


def as_years(texts: Sequence[str]) -> Floats | None:
    """Each of a column's distinct texts as a year with a fraction, or None if they are not dates.

    Where nothing settles it, the day comes before the month: a mistake there only shuffles the days within each year.

    >>> as_years(["19 Feb 1960", "1960-07-02"]).round(2).tolist()
    [1960.13, 1960.5]
    """
    if not any(map(is_date, texts[:: 1 + len(texts) // _GLANCE])):
        return None
    every = list(map(_readings, texts))
    ways = {order: [readings[order].year for readings in every if order in readings] for order in _ORDERS}
    # A day taken for a year scatters the dates over more years.
    order = max(ways, key=lambda order: (len(ways[order]), -len(set(ways[order]))))
    days = np.array([readings.get(None) or readings.get(order) for readings in every], "datetime64[D]")
    if np.count_nonzero(~np.isnat(days)) <= _DATES_SHARE * len(texts):
        return None
    years = days.astype("datetime64[Y]")
    whole = 1970 + (years - np.datetime64("1970")) / np.timedelta64(1, "Y")
    short = [at for at, year in enumerate(whole.tolist()) if year > 0 and f"{year:.0f}" not in texts[at]]
    if short:
        whole[short] = _with_century(whole[short], texts[short[whole[short].argmax()]])
    return np.asarray(whole + (days - years) / np.timedelta64(366, "D"))


def _with_century(years: Floats, example: str) -> Floats:
    """Two-digit years, turned where they lie furthest apart, so that somebody born in 55 is older than one of 85."""
    for turn in _TURNS:
        whole = turn + (years - turn) % 100
        if 100 - np.ptp(whole) >= np.diff(np.unique(whole)).max(initial=_CLEAR_GAP):
            return whole
    message = msg("Dates such as {value:q} could be in either century. Write their years in full.", value=example)
    raise InputError(message)


def _readings(text: str) -> dict[DateOrder | None, dt.datetime]:
    return {} if is_number(text) else _read_day(_split(text)[0]).within(_ANY_YEARS).readings


def _short_months(days: dict[str, _Day], column: str) -> list[Message]:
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


def _check_zone_names(texts: Iterable[str], column: str, zone: dt.tzinfo) -> None:
    """A time with only a zone's name stays as written, which is right for no other zone's calendar."""
    seasons = (dt.datetime(2024, month, 1, tzinfo=zone).tzname() or "" for month in (1, 7))
    own = {_fold(name) for name in (str(zone), *seasons)}
    for text in texts:
        clock = _CLOCK.search(_fold(_SECONDS.sub("", text)))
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
    return np.array([shift // _MINUTE for shift in shifts], np.int64)[quarter]


def _fold(text: str) -> str:
    """Lower case without accents, so that ŞUBAT, Şubat and subat are one word."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.replace("ı", "i").replace("–", "-"))
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(text.lower().split())


def _split(text: str) -> _Cell:
    if ":" in text:
        # A log has millions of distinct stamps. Without their seconds, most are the same as their neighbour.
        return _split_written(_SECONDS.sub("", text))
    if found := _UNIX.fullmatch(text):
        day, minutes = divmod(int(found[1]) // 60, _MINUTES_A_DAY)
        return _unix_day(day), minutes, 0
    if found := _COMPACT_STAMP.fullmatch(text):
        return found[1], int(found[2]) * 60 + int(found[3]), 0 if found[4] else _LOCAL
    if found := _SERIAL.fullmatch(text):
        return found[1], round(float(f"0.{found[2] or 0}") * 86400) // 60, _LOCAL
    return _split_written(text)


@cache
def _unix_day(number: int) -> str:
    return str(np.datetime64(number, "D"))


@lru_cache(maxsize=4096)
def _split_written(text: str) -> _Cell:
    if _ISO_STAMP.match(text):
        with suppress(ValueError):
            stamp = dt.datetime.fromisoformat(text)
            shift = stamp.utcoffset()
            return text[:10], stamp.hour * 60 + stamp.minute, _LOCAL if shift is None else shift // _MINUTE
    text = _fold(text)
    clock = _CLOCK.search(text)
    # In "Mon 19.02.24", what looks like a time is the date.
    if clock is None or text[: clock.start()].isalpha():
        return text, 0, _LOCAL
    hour, minute = int(clock["hour"]), int(clock["minute"] or clock["dotted"] or 0)
    if hour > (12 if clock["half"] else 23) or minute > 59 or int(clock["hours"] or 0) > 14:
        return text, 0, _LOCAL
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"].startswith(("p", "os")) else 0)
    offset = 0 if clock["zone"] else _LOCAL
    if clock["sign"]:
        offset = (int(clock["hours"]) * 60 + int(clock["minutes"] or 0)) * (-1 if clock["sign"] == "-" else 1)
    return f"{text[: clock.start()]} {clock['year'] or ''}".rstrip(), hour * 60 + minute, offset


@cache
def _names() -> tuple[dict[str, int], frozenset[str]]:
    """Months by name, and the words that say nothing more (weekdays), in the product's languages."""
    from babel.dates import get_day_names, get_month_names

    months, idle = {"sept": 9}, {"the", "of", "tues", "thur", "thurs"}
    for lang in LANGUAGES:
        for width in ("wide", "abbreviated"):
            months |= {_fold(name): month for month, name in get_month_names(width, locale=lang).items()}
            idle |= {_fold(name) for name in get_day_names(width, locale=lang).values()}
    return months, frozenset(idle)


def _read_day(text: str) -> _Day:
    if found := _SERIAL.fullmatch(text):
        moment = _SPREADSHEET_ZERO + dt.timedelta(days=int(found[1]))
        return _Day({None: moment}, guess="serial")
    if found := _ISO_WEEK.fullmatch(text):
        try:
            moment = dt.datetime.fromisocalendar(int(found[1]), int(found[2]), int(found[3] or 1))
        except ValueError:
            return _Day({})
        return _Day({None: moment}, "day" if found[3] else "week")
    if (found := _PANDAS_WEEK.fullmatch(text)) and (first := _read_day(found[1])).readings:
        return first._replace(span="week") if first.readings[None].weekday() == 0 else _Day({})
    if found := _COMPACT.fullmatch(text):
        return _read_numbers([part for part in found.groups() if part])
    if _PARTS.sub("", text):
        return _Day({})
    months, idle = _names()
    if (found := _SHORT_MONTH.fullmatch(text)) and found[1] in months:
        return _possible({None: (found[2], str(months[found[1]]), "1")}, "month")._replace(guess="short_month")
    parts = _PARTS.findall(text)
    numbers = [number for number, _ in parts if number]
    words = [word for _, word in parts if word and word not in idle]
    if not words:
        return _read_numbers(numbers)
    return _read_named(months[words[0]], numbers) if len(words) == 1 and words[0] in months else _Day({})


def _read_named(month: int, numbers: list[str]) -> _Day:
    match numbers:
        # "Mar 24" could be a day, so the year must be whole.
        case [year] if len(year) == 4:
            return _possible({None: (year, str(month), "1")}, "month")
        case [year, day] if len(year) == 4:
            return _possible({None: (year, str(month), day)})
        case [day, year]:
            return _possible({None: (year, str(month), day)})
    return _Day({})


def _read_numbers(numbers: list[str]) -> _Day:
    match numbers:
        case [a, b] if 4 in (len(a), len(b)):
            return _possible({None: (a, b, "1") if len(a) == 4 else (b, a, "1")}, "month")
        case [a, b, c] if len(a) == 4:
            return _possible({None: (a, b, c)})
        case [a, b, c]:
            return _possible({"dmy": (c, b, a), "mdy": (c, a, b), "ymd": (a, b, c)})
    return _Day({})


def _possible(ways: dict[DateOrder | None, tuple[str, str, str]], span: Span = "day") -> _Day:
    """Keep the readings, each a year, a month and a day, that are on the calendar."""
    readings = {}
    for order, (year, month, day) in ways.items():
        if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
            continue
        # Two-digit years turn at 69, as in POSIX.
        whole = int(year) if len(year) == 4 else int(year) + (1900 if int(year) >= 69 else 2000)
        with suppress(ValueError):
            readings[order] = dt.datetime(whole, int(month), int(day))
    return _Day(readings, span)


def _settle_order(
    days: dict[str, _Day], column: str, asked: DateOrder | None
) -> tuple[DateOrder | None, list[Message]]:
    """The one order of day, month and year that fits every cell."""
    unsettled = {text: day.readings for text, day in days.items() if None not in day.readings}
    if not unsettled:
        return None, []
    misfits = {
        order: next((text for text, readings in unsettled.items() if order not in readings), None) for order in _ORDERS
    }
    if asked:
        if misfits[asked] is not None:
            message = msg(
                "{value:q} in {column:q} is not a date in the order {order}. Correct the cell, or --date-order.",
                value=misfits[asked],
                column=column,
                order=_ORDERS[asked],
            )
            raise InputError(message, field="date_order")
        return asked, []
    ways = {order: [each[order] for each in unsettled.values()] for order in _ORDERS if misfits[order] is None}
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
    return order, [msg("Dates in {column:q} were read as {order}.", column=column, order=_ORDERS[order])]


def _check_half_converted(days: dict[str, _Day], column: str) -> None:
    """A spreadsheet set to the other order swaps day and month where it can, and leaves the rest as text."""
    typed = {text: day.readings[None] for text, day in days.items() if None in day.readings and day.span == "day"}
    left = {text: day.readings for text, day in days.items() if None not in day.readings}
    months = {moment.month for moment in typed.values()}
    if min(len(months), len(left)) < _FEWEST_ALIKE or any(moment.day > 12 for moment in typed.values()):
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


def _check_batch(days: dict[str, _Day], column: str, order: DateOrder | None) -> None:
    """Dates from another file, or with another mark, may have another order. They would then be scattered."""
    other: DateOrder = "mdy" if order == "dmy" else "dmy"
    if len(days) < _FEWEST_ALIKE or not all(other in day.readings for day in days.values()):
        return
    own, swapped = ([day.readings[way] for day in days.values()] for way in (order, other))
    if max(own) - min(own) > 2 * (max(swapped) - min(swapped)):
        message = msg(
            "Dates such as {value:q} in {column:q} may have day and month in another order than the rest. Write them "
            "all the same way, such as 2024-01-31. If the order is the same, add --date-order {order}.",
            value=next(iter(days)),
            column=column,
            order=order,
        )
        raise InputError(message, field="date_order")


_ORDERS: dict[DateOrder, Message] = {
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
