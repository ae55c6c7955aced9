"""Values that are added up and set against cash: in one currency, and with no doubt about their thousands."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.spelling import flag
from evenhand.tables._currencies import currency
from evenhand.tables._grid import Grid
from evenhand.tables._numbers import is_prefix, other_unit, unit_of

_HEADING_UNIT = re.compile(r"(?:[(\[](?:in )?([^ ()\[\]]+)[)\]]|(?:,| in) (\S+))$")
#: Between the names and sums of A=5,000 TL,B=800 TL.
_BETWEEN_SUMS = re.compile(r"[=;]|(?<![0-9]),|,(?![0-9])")


class _Priced(NamedTuple):
    unit: str
    #: What shows the currency.
    text: str
    place: Callable[[], Message]
    is_heading: bool = False
    option: str | None = None


def check_money(grids: Sequence[Grid], sums: Mapping[str, object], *, long: bool = False, money: bool = True) -> None:
    """Refuse two currencies among values, their formats and headings, and the options that are ``sums`` of money.

    The values are in the last column of a ``long`` table, and else in all but the first. If they are ``money``, a
    cell such as 900.000 is refused too, unless another shows the decimal mark.
    """
    priced: list[_Priced] = []
    for grid in grids:
        columns = range(len(grid.header) - 1 if long else 1, len(grid.header))
        if money:
            grid.require_mark(columns)
        priced += _in_cells(grid, columns, long=long, money=money)
    for option, value in sums.items():
        place = partial(msg, "in {option:q}", option=flag(option))
        texts = _BETWEEN_SUMS.split(value) if isinstance(value, str) else ()
        priced += [_Priced(unit, text, place, option=option) for text in texts if (unit := unit_of(text))]
    if other := next((one for one in priced if one.unit != priced[0].unit), None):
        error = other_unit(other.text, other.place(), priced[0].text, other.option)
        if other.is_heading or priced[0].is_heading:
            advice = msg("{problem} Then take the other currency out of the heading.", problem=error.message)
            raise InputError(advice, other.option)
        raise error


def _in_cells(grid: Grid, columns: range, *, long: bool, money: bool) -> Iterator[_Priced]:
    """The first value in each currency. A cell's own sign or format outweighs a heading, which may be only a name."""
    headed, typed, shown = cache(partial(_heading_currency, money=money)), cache(unit_of), grid.origin.currencies
    goods = {cells[-2] for cells in grid.rows} if long else ()
    if not (money or shown or any(map(headed, (*grid.header, *goods)))):
        return
    seen = {"", "%"}
    for row, cells in enumerate(grid.rows):
        for at in filter(cells.__getitem__, columns):
            text = f"{cells[at]} {shown[cells[at]]}" if cells[at] in shown else cells[at]
            headings = (cells[-2], grid.header[at]) if long else (grid.header[at], grid.header[0])
            heading = "" if (own := shown.get(cells[at]) or typed(text)) else next(filter(headed, headings), "")
            if (unit := own or headed(heading)) not in seen:
                seen.add(unit)
                yield _Priced(unit, heading or text, partial(grid.place, row, at), bool(heading))


def _heading_currency(heading: str, *, money: bool) -> str:
    """The currency in "House (EUR)" or "Car, TL". R and Fr are none, and PHP is one only where values are money."""
    if not (found := _HEADING_UNIT.search(heading)):
        return ""
    word = found[1] or found[2]
    is_initials = word.isalpha() and len(word) < 3 and word.upper() != "TL"
    return "" if is_initials or (is_prefix(word) and not money) else currency(word) or ""
