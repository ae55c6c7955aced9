"""Lengths of time, as people, workbooks, frames and databases write them."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from evenhand.stats import Floats
from evenhand.tables._values import looks_missing

#: As people type a time, and as a workbook's or a frame's durations are spelled.
_CLOCK = re.compile(r"(?:(\d{1,4}) days?,? )?(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d{1,9})?))?")
_ISO = re.compile(r"P(?:(\d{1,4})D)?T(?=\d)(?:(\d{1,4})H)?(?:(\d{1,6})M)?(?:(\d{1,8})S)?")
#: Databases count thirty days to a month.
_HOURS = {"years": 8640, "months": 720, "days": 24, "hours": 1, "minutes": 1 / 60, "seconds": 1 / 3600}
_FEW_HOURS = 5
_SECONDS = r"(?P<seconds>[0-5]?\d(?:\.\d{1,9})?)"
#: As people, pandas, databases, Spark and ISO 8601 write them. A sign holds for the parts that follow it.
_FORMS = tuple(
    map(
        re.compile,
        (
            r"(?i)(?=.)(?:(?P<years>-?\d{1,3}) ?(?:years?|yrs?|y|y[ıi]l|sene)[.,]* ?)?"
            r"(?:(?P<months>-?\d{1,4}) ?(?:months?|mn?ths?|mons?|mos?|m|ay?)[.,]* ?)?"
            r"(?:(?P<days>-?\d{1,6}) ?(?:days?|d|g(?:ün)?)[.,]* ?)?"
            rf"(?:(?P<hours>[-+]?\d{{1,7}}):(?P<minutes>[0-5]\d)(?::{_SECONDS})?)?",
            rf"INTERVAL '(?P<days>-?\d{{1,6}})(?: (?P<hours>\d\d)(?::(?P<minutes>\d\d)(?::{_SECONDS})?)?)?' DAY[ A-Z]*",
            r"(?i)(?=.)(?:(?P<hours>\d{1,6}) ?(?:hours?|hrs?|h|saat|sa)[.,]* ?)?"
            r"(?:(?P<minutes>\d{1,6}) ?(?:minutes?|mins?|dakika|dk|(?<=h \d\d)m|(?<=h \d)m)\.?)?",
            rf"(?i)(?P<hours>1[0-2]|0?[1-9]):(?P<minutes>[0-5]\d)(?::{_SECONDS})? ?(?P<half>[ap]m|ö[ös])",
            rf"(?i)(?P<half>ö[ös]) (?P<hours>1[0-2]|0?[1-9]):(?P<minutes>[0-5]\d)(?::{_SECONDS})?",
            rf"(?P<hours>[0-2]\d):(?P<minutes>[0-5]\d):{_SECONDS}[-+]\d\d(?::\d\d)?",
            rf"(?:(?:(?:(?P<days>\d{{1,6}})d )?(?P<hours>\d{{1,6}})H )?(?P<minutes>\d\d?)M )?{_SECONDS}S",
            rf"INTERVAL '(?P<hours>-?\d{{1,7}}):(?P<minutes>\d\d)(?::{_SECONDS})?' HOUR TO [A-Z]+",
            r"(?P<years>[-+]\d{1,3})-(?P<months>\d\d)",
            r"INTERVAL '(?P<years>-?\d{1,3})-(?P<months>\d\d?)' YEAR TO MONTH",
            r"-?P(?=T?\d)(?:(?P<years>\d{1,3})Y)?(?:(?P<months>\d{1,4})M)?(?:(?P<days>\d{1,6})D)?"
            r"(?:T(?:(?P<hours>\d{1,7})H)?(?:(?P<minutes>\d{1,9})M)?(?:(?P<seconds>\d{1,12}(?:\.\d{1,9})?)S)?)?",
        ),
    )
)


def clock_minutes(text: str) -> Fraction | None:
    """90 for “1:30”, and None for any other kind of text."""
    if not (clock := _CLOCK.fullmatch(text) or _ISO.fullmatch(text)):
        return None
    days, hours, minutes, seconds = map(Fraction, clock.groups("0"))
    return 60 * (24 * days + hours) + minutes + seconds / 60


def as_hours(texts: Sequence[str]) -> Floats | None:
    """A column's distinct texts in hours, with NaN for one that looks missing. None if any other is no such time.

    >>> as_hours(["37:30", "1 day, 0:15:00", "-1 days +23:00:00", "2 days"]).tolist()
    [37.5, 24.25, -1.0, 48.0]
    """
    hours, units = np.full(len(texts), np.nan), set[str]()
    for at, text in enumerate(texts):
        if found := _matched(text):
            parts = {unit: part for unit, part in found.groupdict().items() if part}
            hours[at], units = _added(parts, -1 if found[0].startswith("-P") else 1), units | parts.keys()
        elif not looks_missing(text):
            return None
    # A term in months alone, or an age in years, is better left in that unit.
    return None if units in ({"years"}, {"months"}, {"minutes"}) else hours


def in_minutes_and_in_hours(texts: Sequence[str]) -> tuple[str, str] | None:
    """A stopwatch shows 41:56 until it has to show 1:00:22. Hours of work could be written so too."""
    short, long = ([text for text in texts if re.fullmatch(form, text)] for form in (r"\d+:\d\d", r"\d+:\d\d:\d\d"))
    leading = {text: int(text.partition(":")[0]) for text in (*short, *long)}
    if not (short and long and all(1 <= leading[text] <= _FEW_HOURS for text in long)):
        return None
    one, other = max(short, key=leading.__getitem__), max(long, key=leading.__getitem__)
    return (one, other) if _FEW_HOURS < leading[one] < 60 else None


def is_duration(text: str) -> bool:
    return bool(_matched(text))


def _matched(text: str) -> re.Match[str] | None:
    # Python counts the time on from a negative day: −10 hours is “-1 day, 14:00:00”.
    text = re.sub(r"(?<=,) (?=\d+:)", " +", text.replace("−", "-").replace("(s)", ""))
    # Alone, 9A is a class and 5g a weight.
    forms = () if re.fullmatch(r"(?i)\d+ ?[ag]\.?", text) else _FORMS
    return next(filter(None, (form.fullmatch(text) for form in forms)), None)


def _added(parts: dict[str, str], sign: int) -> float:
    total = 0.0
    if half := parts.pop("half", None):
        parts["hours"] = str(int(parts["hours"]) % 12 + 12 * (half.lower() in ("pm", "ös")))
    for unit, part in parts.items():
        sign = {"-": -1, "+": 1}.get(part[0], sign)
        total += sign * abs(float(part)) * _HOURS[unit]
    return total
