"""A feature or control of dates as years, and one of times as hours."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats
from evenhand.tables._date_cells import (
    SECONDS,
    DateOrder,
    split_cell,
)
from evenhand.tables._dates import CLEAR_GAP, FEWEST_ALIKE, ORDERS, is_date, readings_of
from evenhand.tables._lookalikes import first_days, without_year

#: A column is one of dates if more than this share of its values are. The rest ("n/a") count as empty.
_DATES_SHARE = 0.9
#: The earliest year that two digits may mean: in Excel, which suits births, and in POSIX.
_TURNS = 1930, 1969
_NO_YEAR = re.compile(r"(?!(19|20)\d\d$|0+$)-?\d+([.,]\d+)?")
#: What programs write for no date, and the days from all the others that show it to be that.
_EPOCHS, _STANDS_APART = ("1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01", "1970-01-01", "2099-12-31"), 1000
_GLANCE, _PLACEHOLDER_YEAR = 100, 1900
_PAY_DAYS = {1, 15, 28, 29, 30, 31}
_MONTHS, _FEW_MONTHS = 12, 5
_MID_MONTH, _LATE_IN_A_MONTH, _MONTHS_END = 15, 26, 29


def as_years(texts: Sequence[str]) -> Floats | None:
    """Each of a column's distinct texts as a year with a fraction, or None if they are not dates.

    Where day and month could be either way round, a number that never changes is the day, as in 7/1/2023.

    >>> as_years(["19 Feb 1960", "1960-07-02"]).round(2).tolist()
    [1960.13, 1960.5]
    """
    if example := without_year(texts):
        message = msg(
            "Dates such as {value:q} seem to have no year, as when a spreadsheet hides it. Write them like 2024-01-31.",
            value=example,
        )
        raise InputError(message)
    if months := first_days(texts):
        texts = [months.get(text, text) for text in texts]
    if not any(map(is_date, texts[:: 1 + len(texts) // _GLANCE])):
        return None
    if hours_on_a_placeholder(texts) is not None:
        return None
    every = list(map(readings_of, texts))
    order = _order_of(texts, every)
    days = np.array([readings.get(None) or readings.get(order) for readings in every], "datetime64[D]")
    _check_no_numbers(texts, every)
    if np.count_nonzero(~np.isnat(days)) <= _DATES_SHARE * len(texts):
        return None
    _check_no_stand_in(texts, days)
    _check_not_decimals(texts, days)
    years = days.astype("datetime64[Y]")
    whole = 1970 + (years - np.datetime64("1970")) / np.timedelta64(1, "Y")
    short = [at for at, year in enumerate(whole.tolist()) if year > 0 and f"{year:.0f}" not in texts[at]]
    if short:
        whole[short] = _with_century(whole[short], texts[short[whole[short].argmax()]])
    return np.asarray(whole + (days - years) / np.timedelta64(366, "D"))


def _check_no_stand_in(texts: Sequence[str], days: NDArray[np.datetime64]) -> None:
    """A few people who were last promoted in 1900 would flatten a control's slope."""
    is_epoch = np.isin(days, np.array(_EPOCHS, days.dtype))
    others = days[~is_epoch & ~np.isnat(days)]
    for at in np.flatnonzero(is_epoch).tolist() if len(others) else ():
        if np.abs(others - days[at]).min() > np.timedelta64(_STANDS_APART, "D"):
            message = msg(
                "{value:q} lies far from the other dates in its column. If it stands for no date, name it with "
                "--missing.",
                value=texts[at],
            )
            raise InputError(message, "missing")


def _check_not_decimals(texts: Sequence[str], days: NDArray[np.datetime64]) -> None:
    """A spreadsheet that expects a decimal comma makes 7 February of 7.2, in the year in which it is opened."""
    dates = np.unique(days[~np.isnat(days)]).tolist()
    wholes, tenths = {date.day for date in dates}, {date.month for date in dates}
    is_early = len(dates) > _MONTHS and max(wholes) - min(wholes) < len(wholes) and 2 < max(wholes) <= _MID_MONTH
    if is_early and len({date.year for date in dates}) == 1 and _FEW_MONTHS < len(tenths) <= max(tenths) <= 9:
        message = msg(
            "Dates such as {value:q} are all in one year, and early in their months. A spreadsheet has probably taken "
            "numbers for dates. Use the file from before it was opened there.",
            value=texts[0],
        )
        raise InputError(message)


def _order_of(texts: Sequence[str], every: Sequence[Mapping[DateOrder | None, dt.datetime]]) -> DateOrder:
    ways = {order: [readings[order] for readings in every if order in readings] for order in ORDERS}
    # A day taken for a year scatters the dates over more years.
    order = max(ways, key=lambda order: (len(ways[order]), -len({date.year for date in ways[order]})))
    days = {order: {date.day for date in dates} for order, dates in ways.items()}
    rivals = [other for other in ORDERS if other != order and 0 < len(ways[other]) == len(ways[order])]
    # Years come last by custom, but less surely after dashes, or where the last numbers are pay days.
    has_dashes = any(re.match(r"\d\d-", text) for text in texts[:_GLANCE])
    is_customary = order != "ymd" and not has_dashes and not days["ymd"] <= _PAY_DAYS
    if is_customary or "ymd" not in (order, *rivals) or not rivals:
        rivals = [other for other in rivals if other != "ymd"]
        return _order_of_months(texts, every) if rivals else order
    # But not where people start on set days. Years do not run on to a month's end.
    if len(days[order]) > _MONTHS and max(days[order]) >= (_MONTHS_END if order == "ymd" else _LATE_IN_A_MONTH):
        return order
    for other in (other for other in ORDERS if other in (order, *rivals)):
        if days[other] == {1} or (days[other] == {_MID_MONTH} and other != "ymd" and not has_dashes):
            return other
    message = msg(
        "Dates such as {value:q} could have the year first or last. Write them like 2024-01-31.",
        value=next(text for text, found in zip(texts, every, strict=True) if order in found),
    )
    raise InputError(message)


def _order_of_months(texts: Sequence[str], every: Sequence[Mapping[DateOrder | None, dt.datetime]]) -> DateOrder:
    either = {text: found for text, found in zip(texts, every, strict=True) if "dmy" in found and "mdy" in found}
    for order in ("dmy", "mdy"):
        if len({found[order].day for found in either.values()}) <= 1:
            return order
    message = msg(
        "Dates such as {value:q} could have the day or the month first. Write them like 2024-01-31.",
        value=next(iter(either)),
    )
    raise InputError(message)


def hours_on_a_placeholder(texts: Sequence[str]) -> Floats | None:
    """Times that all have one date, as a database's 1900-01-01 08:30 has, in hours. None for any other texts.

    A word is NaN. A duration of more than a day runs on into the first weeks of 1900.
    """
    hours, first = np.full(len(texts), np.nan), None
    for at, text in enumerate(texts):
        if not any(map(str.isdigit, text)):
            continue
        day = min(readings_of(text).values(), default=None)
        first = first or day
        if not (day and first) or (day != first and max(day, first).year > _PLACEHOLDER_YEAR):
            return None
        seconds = int(found[0][1:3]) if (found := SECONDS.search(text)) else 0
        hours[at] = 24 * (day - first).days + split_cell(text)[1] / 60 + seconds / 3600
    return hours - 24 * (np.nanmin(hours) // 24) if np.count_nonzero(hours % 24 > 0) else None


def _check_no_numbers(texts: Sequence[str], readings: Sequence[object]) -> None:
    """Dates may be another file's day numbers, or may have been 7.2. A year alone, or a 0, is a date not known."""
    dates = list(compress(texts, readings))
    numbers = [text for text in texts if _NO_YEAR.fullmatch(text)]
    if min(len(dates), len(numbers)) >= FEWEST_ALIKE and len(dates) + len(numbers) > _DATES_SHARE * len(texts):
        message = msg(
            "Dates such as {value:q} are in one column with numbers such as {other:q}. Write them all the same way, "
            "such as 2024-01-31.",
            value=dates[0],
            other=numbers[0],
        )
        raise InputError(message)


def _with_century(years: Floats, example: str) -> Floats:
    """Two-digit years, turned where they lie furthest apart, so that somebody born in 55 is older than one of 85."""
    for turn in _TURNS:
        whole = turn + (years - turn) % 100
        if 100 - np.ptp(whole) >= np.diff(np.unique(whole)).max(initial=CLEAR_GAP):
            return whole
    message = msg("Dates such as {value:q} could be in either century. Write their years in full.", value=example)
    raise InputError(message)
