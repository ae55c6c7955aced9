"""Files whose dates have day and month in different orders. Joined, nothing would tell one's 03/04 from the other's."""

import re
from collections import defaultdict
from collections.abc import Sequence

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._date_cells import DateOrder
from evenhand.tables._engines.part import Part

_LATE_DAY, _MONTH = r"(?:1[3-9]|2\d|3[01])", r"(?:0?[1-9]|1[0-2])"
#: 20-10-30 is more often a bank's sort code.
_DATE = r"(?m)^ *{0}([./-]){1}\1(?:(?:19|20)\d\d|(?<!-)\d\d)(?![\d./-])"
_PROOFS: dict[DateOrder, re.Pattern[str]] = {
    "dmy": re.compile(_DATE.format(_LATE_DAY, _MONTH)),
    "mdy": re.compile(_DATE.format(_MONTH, _LATE_DAY)),
}


class DateOrders:
    """For each column and file, a date that proves each order."""

    def __init__(self, header: Sequence[str]) -> None:
        self._header = header
        self._proofs = [defaultdict[Part, dict[DateOrder, str]](dict) for _ in header]

    def add(self, file: Part, rows: Sequence[Sequence[str]]) -> None:
        for by_file, cells in zip(self._proofs, zip(*rows, strict=True), strict=True):
            column = "\n".join(set(cells))
            for order, proof in _PROOFS.items():
                if order not in by_file[file] and proof.search(column):
                    by_file[file][order] = next(filter(None, map(proof.search, cells)))[0].strip()

    def check(self) -> None:
        """A file that proves both orders has codes, or was mixed already, so it is no evidence."""
        for column, by_file in zip(self._header, self._proofs, strict=True):
            sure = {order: (file.name, own[order]) for file, own in by_file.items() if len(own) == 1 for order in own}
            if len(sure) > 1:
                message = msg(
                    "{column:q} has the day first in {path:q}, as in {one:q}, and the month first in {other_path:q}, "
                    "as in {other:q}. Write the dates one way, such as 2024-01-31, or give the files one at a time.",
                    column=column,
                    path=sure["dmy"][0],
                    one=sure["dmy"][1],
                    other_path=sure["mdy"][0],
                    other=sure["mdy"][1],
                )
                raise InputError(message)
