"""The ways that one cell may be read as a date and a time."""

import datetime as dt
import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from evenhand.i18n import LANGUAGES
from evenhand.tables._folding import unaccented

DateOrder = Literal["dmy", "mdy", "ymd"]
#: The stretch of time that a cell names: "2024-W05" is a week, and "March 2024" a month.
Span = Literal["day", "week", "month"]
#: A cell's date part, its minutes since midnight, and its offset from UTC in minutes, or `LOCAL` for none.
_Cell = tuple[str, int, int]
LOCAL = -9999

SECONDS = re.compile(r":(?<=\d:\d\d:)\d\d(?![:\d])(?:[.,]\d+)?")
CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<=\d{4}):|(?<=\d[a-z]{3}\d\d):|[ ,]+(?:at |saat )?)(?P<hour>\d{1,2})"
    r"(?::(?P<minute>\d\d)|\.(?P<dotted>\d\d)(?:\.\d\d(?:[.,]\d{3,})?)?|(?= ?[ap]\.?m))"
    r" ?(?P<half>[ap]\.?m\.?|o[os])? ?(?P<zone>z|utc|gmt)? ?"
    r"(?:(?P<sign>[+-])(?P<hours>\d{1,2}):?(?P<minutes>\d\d)?)?"
    # A zone's name says nothing sure (CST is three zones), so the time stays as written. C and Java put the year last.
    r"(?P<name> ?\[.+\]| ?\(.+\)| ?[a-z]{2,3}t|\b ?[a-z]+/[a-z_/]+)?(?: ?(?P<year>\d{4}))?$"
)
#: Turkish says which half of the day before the time.
_HALF_FIRST = re.compile(r" (o[os]) (\d\d?:\d\d)$")
_ISO_STAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:")
_DB2_OR_XML = re.compile(r"(\d{4}-\d\d-\d\d)(?:-([01]\d|2[0-3])\.([0-5]\d)\.\d\d(?:\.\d+)?|[+-]\d\d:\d\d)")
_ISO_WEEK = re.compile(r"(\d{4})-?w(\d\d?)(?:-?([1-7]))?")
_PANDAS_WEEK = re.compile(r"(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d")
_COMPACT = re.compile(r"((?:19|20)\d\d)m?(\d\d)(\d\d)?(?:\.0)?")
_COMPACT_STAMP = re.compile(r"((?:19|20)\d{6})[Tt _]?([01]\d|2[0-3])([0-5]\d)(?:\d\d)?(Z)?")
_SHORT_MONTH = re.compile(r"([a-z]+)(?:[-.]| ?'|)(\d\d)")
_SERIAL = re.compile(r"(\d{5})(?:[.,](\d+))?")
#: Milliseconds go back to 1979. Earlier ones could be a stamp such as 202402191305.
_UNIX = re.compile(r"(1\d{9}|[3-9]\d{8}(?=\d{3}$))(?:(?:\d{3}){1,3}|\.\d+)?")
_PARTS = re.compile(r"(\d+)(?:st|nd|rd|th)?|([a-z]+)|[ ,./'年月日-]+")
_SPREADSHEET_ZERO = dt.datetime(1899, 12, 30)
MINUTE = dt.timedelta(minutes=1)
_MINUTES_A_DAY = 1440


class Day(NamedTuple):
    """Every way that the date part of a cell can be read."""

    readings: dict[DateOrder | None, dt.datetime]
    span: Span = "day"
    #: A spreadsheet's number of days, or its way of showing a month: "Mar-24".
    guess: Literal["serial", "short_month"] | None = None

    def within(self, years: range) -> "Day":
        return self._replace(readings={order: day for order, day in self.readings.items() if day.year in years})


def split_cell(text: str) -> _Cell:
    # An export's guard against a spreadsheet's changing it.
    text = text[2:-1] if text.startswith('="') else text
    if text[10:11] in ("-", "+") and (found := _DB2_OR_XML.fullmatch(text)):
        return found[1], int(found[2] or 0) * 60 + int(found[3] or 0), LOCAL
    if ":" in text:
        # A log has millions of distinct stamps. Without their seconds, most are the same as their neighbour.
        return _split_written(SECONDS.sub("", text))
    if found := _UNIX.fullmatch(text):
        day, minutes = divmod(int(found[1]) // 60, _MINUTES_A_DAY)
        return _unix_day(day), minutes, 0
    if found := _COMPACT_STAMP.fullmatch(text):
        return found[1], int(found[2]) * 60 + int(found[3]), 0 if found[4] else LOCAL
    if found := _SERIAL.fullmatch(text):
        return found[1], round(float(f"0.{found[2] or 0}") * 86400) // 60, LOCAL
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
            return text[:10], stamp.hour * 60 + stamp.minute, LOCAL if shift is None else shift // MINUTE
    text = _HALF_FIRST.sub(r" \2 \1", unaccented(text))
    clock = CLOCK.search(text)
    # In "Mon 19.02.24", what looks like a time is the date.
    if clock is None or text[: clock.start()].isalpha():
        return text, 0, LOCAL
    hour, minute = int(clock["hour"]), int(clock["minute"] or clock["dotted"] or 0)
    if hour > (12 if clock["half"] else 23) or minute > 59 or int(clock["hours"] or 0) > 14:
        return text, 0, LOCAL
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"].startswith(("p", "os")) else 0)
    offset = 0 if clock["zone"] else LOCAL
    if clock["sign"]:
        offset = (int(clock["hours"]) * 60 + int(clock["minutes"] or 0)) * (-1 if clock["sign"] == "-" else 1)
    return f"{text[: clock.start()]} {clock['year'] or ''}".rstrip(), hour * 60 + minute, offset


@cache
def _names() -> tuple[dict[str, int], frozenset[str]]:
    """Months by name, and the words that say nothing more (weekdays), in the product's languages."""
    from babel.dates import get_month_names

    months = {"sept": 9}
    for lang in LANGUAGES:
        for width in ("wide", "abbreviated"):
            months |= {unaccented(name): month for month, name in get_month_names(width, locale=lang).items()}
    return months, frozenset(("the", "of", *_weekdays()))


@cache
def _weekdays() -> dict[str, int]:
    from babel.dates import get_day_names

    tables = [get_day_names(width, locale=lang) for lang in LANGUAGES for width in ("wide", "abbreviated")]
    days = {unaccented(name): day + 1 for table in tables for day, name in table.items()}
    return days | {"tues": 2, "thur": 4, "thurs": 4, "pts": 1, "crs": 3, "prs": 4}


def day_number(name: str) -> int | None:
    """Of a day of the week, from 1 for Monday.

    >>> day_number("Tue"), day_number("ÇARŞAMBA"), day_number("Sunny")
    (2, 3, None)
    """
    return _weekdays().get(unaccented(name))


def month_number(text: str) -> int | None:
    """Of a month in digits, or by its name in lower case and without accents."""
    return (int(text) if 1 <= int(text) <= 12 else None) if text.isdecimal() else _names()[0].get(text)


def read_day(text: str) -> Day:
    if found := _SERIAL.fullmatch(text):
        moment = _SPREADSHEET_ZERO + dt.timedelta(days=int(found[1]))
        return Day({None: moment}, guess="serial")
    if found := _ISO_WEEK.fullmatch(text):
        try:
            moment = dt.datetime.fromisocalendar(int(found[1]), int(found[2]), int(found[3] or 1))
        except ValueError:
            return Day({})
        return Day({None: moment}, "day" if found[3] else "week")
    if (found := _PANDAS_WEEK.fullmatch(text)) and (first := read_day(found[1])).readings:
        return first._replace(span="week") if first.readings[None].weekday() == 0 else Day({})
    if found := _COMPACT.fullmatch(text):
        return _read_numbers([part for part in found.groups() if part])
    if _PARTS.sub("", text):
        return Day({})
    months, idle = _names()
    if (found := _SHORT_MONTH.fullmatch(text)) and found[1] in months:
        return _possible({None: (found[2], str(months[found[1]]), "1")}, "month")._replace(guess="short_month")
    parts = _PARTS.findall(text)
    numbers = [number for number, _ in parts if number]
    words = [word for _, word in parts if word and word not in idle]
    if not words:
        return _read_numbers(numbers)
    return _read_named(months[words[0]], numbers) if len(words) == 1 and words[0] in months else Day({})


def _read_named(month: int, numbers: list[str]) -> Day:
    match numbers:
        # "Mar 24" could be a day, so the year must be whole.
        case [year] if len(year) == 4:
            return _possible({None: (year, str(month), "1")}, "month")
        case [year, day] if len(year) == 4:
            return _possible({None: (year, str(month), day)})
        case [day, year]:
            return _possible({None: (year, str(month), day)})
    return Day({})


def _read_numbers(numbers: list[str]) -> Day:
    match numbers:
        case [a, b] if 4 in (len(a), len(b)):
            return _possible({None: (a, b, "1") if len(a) == 4 else (b, a, "1")}, "month")
        case [a, b, c] if len(a) == 4:
            return _possible({None: (a, b, c)})
        case [a, b, c]:
            return _possible({"dmy": (c, b, a), "mdy": (c, a, b), "ymd": (a, b, c)})
    return Day({})


def _possible(ways: dict[DateOrder | None, tuple[str, str, str]], span: Span = "day") -> Day:
    """Keep the readings, each a year, a month and a day, that are on the calendar."""
    readings = {}
    for order, (year, month, day) in ways.items():
        if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
            continue
        # Two-digit years turn at 69, as in POSIX.
        whole = int(year) if len(year) == 4 else int(year) + (1900 if int(year) >= 69 else 2000)
        with suppress(ValueError):
            readings[order] = dt.datetime(whole, int(month), int(day))
    return Day(readings, span)
