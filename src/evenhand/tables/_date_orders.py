"""Files with day and month in different orders. Once joined, nothing would tell one's 03/04 from the other's."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._date_cells import DateOrder, Day, read_day
from evenhand.tables._dates import are_scattered
from evenhand.tables._engines.part import Part

#: 20-10-30 is more often a bank's sort code.
_DATE = re.compile(r"(?m)^ *(\d\d?([./-])\d\d?\2(?:(?:19|20)\d\d|(?<!-)\d\d))(?![\d./-])")


class DateOrders:
    """Each column's distinct dates, by file."""

    def __init__(self, header: Sequence[str]) -> None:
        self._header = header
        self._dates = [defaultdict[Part, set[str]](set) for _ in header]

    def add(self, file: Part, rows: Sequence[Sequence[str]]) -> None:
        for by_file, cells in zip(self._dates, zip(*rows, strict=True), strict=True):
            by_file[file].update(date for date, _ in _DATE.findall("\n".join(set(cells))))

    def check(self) -> None:
        for column, by_file in zip(self._header, self._dates, strict=True):
            shown = _orders_shown(by_file)
            if len(shown) > 1:
                message = msg(
                    "{column:q} seems to have the day first in {path:q}, as in {one:q}, and the month first in "
                    "{other_path:q}, as in {other:q}. Write the dates like 2024-01-31.",
                    column=column,
                    path=shown["dmy"][0].name,
                    one=shown["dmy"][1],
                    other_path=shown["mdy"][0].name,
                    other=shown["mdy"][1],
                )
                raise InputError(message)


def _orders_shown(by_file: Mapping[Part, set[str]]) -> dict[DateOrder, tuple[Part, str]]:
    """For each order, a file that has it and one of its dates."""
    shown: dict[DateOrder, tuple[Part, str]] = {}
    either_way: dict[Part, dict[str, Day]] = {}
    for file, texts in by_file.items():
        # A slip such as 31/02/2024, or 00/00/00 for no date, says nothing of the order.
        days = {text: day for text in sorted(texts) if {"dmy", "mdy"} & (day := read_day(text)).readings.keys()}
        not_dmy = [text for text, day in days.items() if "dmy" not in day.readings]
        # With points, 10.20.01 is a code or a version. Those who write the month first use none.
        not_mdy = [text for text, day in days.items() if "mdy" not in day.readings or "." in text]
        if not (not_dmy or not_mdy):
            either_way[file] = days
        elif not (not_dmy and not_mdy):
            shown["mdy" if not_dmy else "dmy"] = file, (not_dmy or not_mdy)[0]
    if len(shown) == 1:
        (order,) = shown
        for file, days in either_way.items():
            if are_scattered(days.values(), order):
                shown["mdy" if order == "dmy" else "dmy"] = file, max(days)
    return shown
