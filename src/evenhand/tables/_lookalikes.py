"""Dates such as 08/2012 and 20120815, and grades such as 9/1. Alone, each is a number: only a whole column tells."""

import re
from collections.abc import Collection
from itertools import takewhile

from evenhand.tables._folding import unaccented

_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH, _YEAR = r"(?P<month>0?[1-9]|1[0-2])", r"(?P<year>(?:19|20)\d\d)"
_FORMS = (
    rf"{_MONTH}[/.]{_YEAR}",
    rf"{_YEAR}(?:[/m]|\.(?=\d\d)){_MONTH}",
    r"(?P<month>0[1-9]|1[0-2])/(?P<year>\d\d)",
    rf"{_YEAR}(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])",
)
_PACKED = tuple(
    re.compile(rf'[ ="]*([0-9]{{1,2}})([0-9]{{2}})({year})(?:\.0)?[ "]*') for year in (r"(?:19|20)\d\d", r"\d\d")
)
_TWO_PARTS = re.compile(r"(\d\d?|[^\W\d]{3,9})(?:[ /-]|\.(?!\d$) ?)(\d\d?|[^\W\d]{3,9})\.?")
_MONTHS = "|".join((*_NAMES, "Oca", "Şub", "Nis", "Haz", "Tem", "Ağu", "Eyl", "Eki", "Kas", "Ara"))
_AS_A_DATE = re.compile(rf"\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{2,4}}|\d\d?[-.]({_MONTHS})|({_MONTHS})[-.]\d\d")
#: More dates than this, with days from the start of a month to its end, are no chance pattern.
_FEW, _FIRST_DAYS, _LAST_DAYS = 12, range(1, 6), range(28, 32)


def only_look_like_numbers(texts: Collection[str]) -> bool:
    return bool(first_days(texts) or without_year(texts)) or are_grades_and_steps(texts)


def band_made_a_date(labels: Collection[str]) -> str | None:
    """A spreadsheet makes a date of 1-5, and leaves 21-40 as it is.

    >>> band_made_a_date(["2027-05-01", "21-40"]), band_made_a_date(["2023-24", "2027-05-01"])
    ('2027-05-01', None)
    """
    if len(labels) > _FEW or not any(re.fullmatch(r"\d\d?-\d\d?", label) for label in labels):
        return None
    return next((label for label in labels if _AS_A_DATE.fullmatch(label)), None)


def are_grades_and_steps(texts: Collection[str]) -> bool:
    """As 9/1 and 3/4 are in a civil service. Marks have one denominator, and shares do not pass 1."""
    pairs = [re.fullmatch(r"([0-9]{1,3})/([0-9]{1,3})", text.strip()) for text in texts if any(map(str.isdigit, text))]
    found = [(int(pair[1]), int(pair[2])) for pair in pairs if pair]
    return len(found) == len(pairs) and len({step for _, step in found}) > 1 and any(a > b for a, b in found)


def without_year(texts: Collection[str]) -> str | None:
    """One of the texts, if all those with digits are a day and a month. A CSV keeps only what a cell's format shows.

    >>> without_year([f"{day}-Mar" for day in range(1, 31)] + ["2-Apr"])
    '1-Mar'
    """
    pairs = {}
    for text in texts:
        if found := _TWO_PARTS.fullmatch(text.strip()):
            pairs[text] = found.groups()
        elif any(map(str.isdigit, text)):
            return None
    if len(pairs) <= _FEW:
        return None
    from evenhand.tables._date_cells import month_number

    for parts in (list(pairs.values()), [pair[::-1] for pair in pairs.values()]):
        days = [int(day) if day.isdecimal() else 0 for day, _ in parts]
        months = [month_number(unaccented(month)) for _, month in parts]
        # 3/15 and 11/28 may be marks, and 11/3 not.
        is_marks = all(
            one.isdecimal() and other.isdecimal() and int(one) <= int(other) for one, other in pairs.values()
        )
        if min(days) in _FIRST_DAYS and max(days) in _LAST_DAYS and all(months) and not is_marks:
            return min(pairs)
    return None


def first_days(texts: Collection[str]) -> dict[str, str]:
    """Each text's first day, written as a date, if all those with digits are dates in one such form. Otherwise nothing.

    >>> first_days(["08/2012", "n/a", "11/2013"])
    {'08/2012': '1 Aug 2012', '11/2013': '1 Nov 2013'}
    """
    for form in map(re.compile, _FORMS):
        days, years = {}, set()
        for text in texts:
            if found := form.fullmatch(text.strip(' ="')):
                days[text] = f"{found.groupdict().get('day', 1)} {_NAMES[int(found['month']) - 1]} {found['year']}"
                years.add(found["year"])
            elif any(map(str.isdigit, text)):
                break
        else:
            # 07/10 and 09/10 are marks out of ten.
            if len(days) > 1 and (len(years) > 1 or len(min(years)) > 2):
                return days
    return _unpacked(texts)


def _unpacked(texts: Collection[str]) -> dict[str, str]:
    """17092016 or 160917 with its slashes, if all are dates in one order. A spreadsheet drops the zero of 03042008."""
    filled = [text for text in texts if any(map(str.isdigit, text))]
    form = next((form for form in _PACKED if len(filled) > _FEW and all(map(form.fullmatch, filled))), None)
    if form is None:
        return {}
    from evenhand.tables._date_cells import read_day

    parted = {text: "/".join(part.zfill(2) for part in form.findall(text)[0]) for text in filled}
    for order in ("dmy", "mdy", "ymd"):
        days = list(takewhile(bool, (read_day(text).readings.get(order) for text in parted.values())))
        # Serial numbers and salaries of six digits may all be dates too, but not on most days of most months.
        spread = min(len({day.day for day in days if day}), 2 * len({day.month for day in days if day}))
        if len(days) == len(parted) and (form is _PACKED[0] or spread > _FEW):
            return parted
    return {}
