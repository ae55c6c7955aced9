"""Dates such as 08/2012, 08.2012 and 20120815. Alone, each is a number, so only a whole column shows them."""

import re
from collections.abc import Collection

_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH, _YEAR = r"(?P<month>0?[1-9]|1[0-2])", r"(?P<year>(?:19|20)\d\d)"
_FORMS = (
    rf"{_MONTH}[/.]{_YEAR}",
    rf"{_YEAR}(?:[/m]|\.(?=\d\d)){_MONTH}",
    r"(?P<month>0[1-9]|1[0-2])/(?P<year>\d\d)",
    rf"{_YEAR}(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])",
)


def first_days(texts: Collection[str]) -> dict[str, str]:
    """Each text's first day, as 1 Aug 2012, if all those with digits are dates in one such form. Otherwise nothing.

    >>> first_days(["08/2012", "n/a", "11/2013"])
    {'08/2012': '1 Aug 2012', '11/2013': '1 Nov 2013'}
    """
    for form in map(re.compile, _FORMS):
        days, years = {}, set()
        for text in texts:
            if found := form.fullmatch(text.strip()):
                days[text] = f"{found.groupdict().get('day', 1)} {_NAMES[int(found['month']) - 1]} {found['year']}"
                years.add(found["year"])
            elif any(map(str.isdigit, text)):
                break
        else:
            # 07/10 and 09/10 are marks out of ten.
            if len(days) > 1 and (len(years) > 1 or len(min(years)) > 2):
                return days
    return {}
