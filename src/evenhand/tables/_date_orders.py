"""Files with day and month in different orders. Once joined, nothing would tell one's 03/04 from the other's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._date_cells import DateOrder, Day, read_day
from evenhand.tables._dates import are_scattered
from evenhand.tables._engines.part import Part

#: 20-10-30 is more often a bank's sort code.
_DATE = re.compile(r"(?m)^ *(\d\d?([./-])\d\d?\2(?:(?:19|20)\d\d|(?<!-)\d\d))(?![\d./-])")
_EITHER_WAY: tuple[tuple[DateOrder, DateOrder], ...] = (("dmy", "mdy"), ("mdy", "dmy"))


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
            days = {file: {text: read_day(text) for text in sorted(texts)} for file, texts in by_file.items()}
            shown = {order: (file, text) for file, own in days.items() for order, text in _shown(own)}
            for order, other in _EITHER_WAY:
                if order in shown and other not in shown:
                    for file, own in days.items():
                        if _fits(own, order) and _fits(own, other) and are_scattered(own.values(), order):
                            shown[other] = file, max(own)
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


def _fits(days: dict[str, Day], order: DateOrder) -> bool:
    # With points, 10.20.01 is a code or a version. Those who write the month first use none.
    return all(order in day.readings and not (order == "mdy" and "." in text) for text, day in days.items())


def _shown(days: dict[str, Day]) -> Iterable[tuple[DateOrder, str]]:
    """The order that alone fits all of a file's dates, with one that shows it."""
    for order, other in _EITHER_WAY:
        if _fits(days, order) and (misfits := [text for text, day in days.items() if not _fits({text: day}, other)]):
            yield order, misfits[0]
