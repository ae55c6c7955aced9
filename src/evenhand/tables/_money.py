"""Values that are added up and set against cash: in one currency, and with no doubt about their thousands."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.spelling import flag
from evenhand.tables._currencies import currency, is_multiple
from evenhand.tables._grid import Grid
from evenhand.tables._number_columns import as_shown, other_unit
from evenhand.tables._numbers import is_prefix, unit_of

_HEADING_UNIT = re.compile(r"(?:[(\[](?:in )?([^ ()\[\]]+)[)\]]|(?:,| in) (\S+))$")
#: These need no brackets, as in “Ann EUR” or “budget_usd”. After a figure they are part of a name.
_BARE_UNIT = re.compile(r"(?:^|(?<!\d)(?<!\d[kKmM])(?<!bin)[ _])([£$€₺¥₹]|TL|TRY|(?i:gbp|usd|eur|chf)|(?<=_)tl)$")
#: Between the names and sums of A=5,000 TL,B=800 TL.
_BETWEEN_SUMS = re.compile(r"[=;]|(?<![0-9]),|,(?![0-9])")
_MONEY = r"(?:[£$€₺¥₹]|\b(?:tl|try|gbp|usd|eur|chf|lira|pounds|dollars|euros?)\b)"
_SPELLED_OUT = re.compile(r"[(\[](?:in )?[^\W\d]+ (dollars|pounds|lira)(?:sı)?[)\]]$", re.IGNORECASE)
_SIGN = re.compile(_MONEY, re.IGNORECASE)
_PERIODS = (
    r"(per |a |/ ?)w(ee)?k\b|\b(weekly|pw|haftal[ıi]k)\b",
    r"(per |a |/ ?)(month|mo)\b|\b(monthly|pcm|ayl[ıi]k)\b",
    r"(per |a |/ ?)(year|annum)\b|\b(yearly|annual|y[ıi]ll[ıi]k)\b",
)
#: A currency beside a person's name is looked for in so many rows.
_FAMILY = 1000
#: Only as a unit is written, so that a bin, an 18k ring and “A Thousand Cranes” stay goods.
_MULTIPLES = {
    size: re.compile(
        rf"(\bin |[(\[]|, |{_MONEY} ?)({words})s?( ?[)\].]|$)|\bin ({words})s\b|(?<!\d )(?<!\d)"
        rf"({_MONEY} ?({short})\b(?![.,]\d)|(?<![\w.,])({words}|{short})s?( of)? ?{_MONEY})|{alone}",
        re.IGNORECASE,
    )
    for size, words, short, alone in (
        (
            10**3,
            "thousand|['’]?000",
            "k|bin|['’]?000s?",
            r"(?-i:[(\[](in )?k[)\]])|\bx ?1[.,]?000\b|(?-i:\b[Tk](EUR|USD|CHF|GBP)\b)",
        ),
        (10**6, "million|milyon", "m|mn", r"[(\[]mn[)\]]"),
        (10**5, "lakh", "lakh", r"[(\[]lacs?[)\]]"),
        (10**7, "crore", "crore", r"[(\[]cr[)\]]"),
        (10**9, "billion|milyar", "bn", r"[(\[]bn[)\]]"),
    )
}


class _Priced(NamedTuple):
    unit: str
    #: What shows the currency.
    text: str
    place: Callable[[], Message]
    is_heading: bool = False
    option: str | None = None


def check_money(
    grids: Sequence[Grid],
    sums: Mapping[str, object],
    *,
    long: bool = False,
    money: bool = True,
    keeps_titles: bool = True,
) -> None:
    """Refuse two currencies among values, their formats and headings, and the options that are ``sums`` of money.

    The values are in the last column of a ``long`` table, and else in all but the first. If they are ``money``, a
    cell such as 900.000 is refused too, unless another shows the decimal mark. So is a unit such as thousands, where
    it would be lost.
    """
    if not keeps_titles and (titles := [title for grid in grids for title in grid.origin.titles if _multiple(title)]):
        problem = msg(
            "{text:q} gives the values in thousands or millions, and this page keeps only the table. Write them in "
            "full, and delete that line.",
            text=titles[0],
        )
        raise InputError(problem)
    _check_multiples(grids, [option for option, value in sums.items() if value is not None], long=long)
    priced: list[_Priced] = []
    for grid in grids:
        columns = range(len(grid.header) - 1 if long else 1, len(grid.header))
        if money:
            grid.require_mark(columns)
        priced += _in_cells(grid, columns, long=long, money=money)
    for option, value in sums.items():
        priced += _in_option(option, value)
        if isinstance(value, Grid):
            _check_one_period(grids, value.header[-1], option)
    if short := next((one for one in priced if is_multiple(one.unit)), None):
        problem = msg(
            "{value:q} ({place}) has its thousands or millions only in the cell's format. Type the sum in full.",
            value=short.text,
            place=short.place(),
        )
        raise InputError(problem, short.option)
    if other := next((one for one in priced if one.unit != priced[0].unit), None):
        error = other_unit(other.text, other.place(), priced[0].text, other.option)
        if other.is_heading or priced[0].is_heading:
            advice = msg("{problem} Then take the other currency out of the heading.", problem=error.message)
            raise InputError(advice, other.option)
        raise error


def overall_currency(grid: Grid) -> str:
    """The one that a table's titles or formats give, where its corner names none."""
    said = [*(_heading_currency(title, money=False) for title in grid.origin.titles), *grid.origin.currencies.values()]
    return "" if _heading_currency(grid.header[0], money=False) else next(filter(currency, said), "")


def _in_option(option: str, value: object) -> list[_Priced]:
    """It is a table of names and sums, typed text, or Python's data."""
    if isinstance(value, Grid):
        if text := next(filter(_multiple, (*value.origin.titles, *value.header)), None):
            raise _not_in_full(text, option)
        return [one._replace(option=option) for one in _in_cells(value, range(1, 2), long=False, money=True)]
    listed = value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else [value]
    texts = [text for entry in listed if isinstance(entry, str) for text in _BETWEEN_SUMS.split(entry)]
    place = partial(msg, "in {option:q}", option=flag(option))
    return [_Priced(unit, text, place, option=option) for text in texts if (unit := unit_of(text))]


def _check_one_period(grids: Sequence[Grid], heading: str, option: str) -> None:
    def period(text: str) -> str | None:
        return next((form for form in _PERIODS if re.search(form, text, re.IGNORECASE)), None)

    said = [text for grid in grids for text in (*grid.origin.titles, *grid.header) if period(text)]
    if said and period(heading) not in (None, *map(period, said)):
        problem = msg(
            "{one:q} and {other:q} are for different periods. Give all the sums for one.", one=heading, other=said[0]
        )
        raise InputError(problem, option)


def _check_multiples(grids: Sequence[Grid], options: Sequence[str], *, long: bool) -> None:
    """Values may all be in thousands, unless a sum of money is set against them."""
    said: dict[int, str] = {}
    for grid in grids:
        overall = [*grid.origin.titles, grid.header[-1 if long else 0]]
        usual = next(filter(_multiple, overall), "")
        people = () if long and len(grid.header) < 3 else (cells[0] for cells in grid.rows[:_FAMILY])
        goods = (cells[-2] for cells in grid.rows) if long else grid.header[1:]
        marked = [names for names in map(dict.fromkeys, (goods, people)) if any(map(_multiple, names))]
        texts = [name if _multiple(name) else usual for names in marked for name in names] or [usual]
        said |= {_multiple(text): text for text in reversed(texts)}
    if not (text := said.get(max(said, default=0))):
        return
    if len(said) > 1:
        problem = msg(
            "{text:q} gives values in thousands or millions, and others are not in that unit. Write them all in full, "
            "and take the unit out of the heading.",
            text=text,
        )
        raise InputError(problem, "values")
    if options:
        raise _not_in_full(text, options[0])


def _not_in_full(text: str, option: str) -> InputError:
    problem = msg(
        "{text:q} gives the values in thousands or millions, and {flag} is read as it stands. Write both in full, "
        "and take the unit out of the table.",
        text=text,
        flag=flag(option),
    )
    return InputError(problem, option)


def _multiple(text: str) -> int:
    """1,000 for “House (£000)”, and 0 where a heading or title names no such unit."""
    return next((size for size, pattern in _MULTIPLES.items() if pattern.search(text)), 0)


def _in_cells(grid: Grid, columns: range, *, long: bool, money: bool) -> Iterator[_Priced]:
    """The first value in each currency. A cell's own sign or format outweighs a heading, which may be only a name."""
    headed, typed, shown = cache(partial(_heading_currency, money=money)), cache(unit_of), grid.origin.currencies
    goods = {cells[-2] for cells in grid.rows} if long else ()
    # “Wang, Lei” is not paid in lei.
    people = {cells[0]: cells[0].replace(",", "") for cells in grid.rows[:_FAMILY]}
    said_apart = shown or any(map(headed, (*grid.origin.titles, *grid.header, *goods, *people.values())))
    if not (money or said_apart):
        return
    seen = {"", "%"}
    for row, cells in enumerate(grid.rows):
        for at in (at for at in columns if cells[at] and (said_apart or not cells[at].isdecimal())):
            text = as_shown(cells[at], shown)
            if own := shown.get(cells[at]) or typed(text):
                said = {own: ""}
            else:
                names = (people.get(cells[0], ""), cells[-2] if long else grid.header[at])
                overall = (grid.header[at if long else 0], *grid.origin.titles)
                said = {headed(name): name for name in [*filter(headed, names)] or [*filter(headed, overall)][:1]}
            for unit in sorted(said.keys() - seen):
                seen.add(unit)
                yield _Priced(unit, said[unit] or text, partial(grid.place, row, at), bool(said[unit]))


def _heading_currency(heading: str, *, money: bool) -> str:
    """The currency in "House (EUR)" or "Car, TL". R and Fr are none, and PHP is one only where values are money."""
    if (sign := _SIGN.search(heading)) and _multiple(heading):
        return currency(sign[0].upper()) or ""
    if bare := _BARE_UNIT.search(heading) or _SPELLED_OUT.search(heading):
        return currency(bare[1].upper()) or ""
    if not (found := _HEADING_UNIT.search(heading)):
        return ""
    word = found[1] or found[2]
    is_initials = word.isalpha() and len(word) < 3 and word.upper() != "TL"
    return "" if is_initials or (is_prefix(word) and not money) else currency(word) or ""
