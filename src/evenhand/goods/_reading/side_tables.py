"""Which number each column of a side table holds. A column of numbers is never dropped unsaid, or read as another."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Literal, get_args

from evenhand.errors import InputError
from evenhand.goods._reading.kinds import check_column, suits, wrong_heading
from evenhand.i18n import Message, msg
from evenhand.spelling import flag
from evenhand.tables import Grid, fold, heading_words, is_number

#: Each is the option that could also give it, but for the last two, which are loads that name their unit.
Role = Literal[
    "seats", "min_seats", "min_to_run", "credits", "entitlements", "loads", "min_loads", "goods_load", "credit_load"
]

_LEAST = r"\b(min|minimum|minima|least|fewest|lower|asgari|en az|taban)\b"
_LEAST += r"|\balt\b(?! (room|venue|day|date|time|choice|option))|\bmin(seat|load|credit|size|course)"
_MOST = r"\b(max|maximum|most|upper|azami|en çok|en fazla|üst|tavan)\b|\bmax(seat|load|credit|size|course)"
_CREDITS = r"\b(credits?|ects|units?|hours?|kredi\w*|akts|saat\w*)\b"
_OF_GOODS: dict[Role, str] = {
    "min_to_run": r"\b(quorum|to run|to open|yeter sayi\w*|açilma\w*)\b",
    "min_seats": _LEAST,
    "credits": _CREDITS + r"|^weight$",
    "seats": _MOST + r"|^(number of |no of |total )?(seats?|places|spots|slots|spaces|copies|size)( available)?$"
    r"|^(class|group|team|room) size$|mevcudu$|\b(capacity|cap|limit|quota|quantity|kontenjan\w*|kapasite\w*|adet)\b",
}
_OF_PEOPLE: dict[Role, str] = {
    "min_loads": _LEAST,
    "credit_load": _CREDITS,
    "goods_load": r"\b(courses|sections|papers|projects|goods|items|places|ders sayisi)\b",
    "loads": _MOST + r"|\b(loads?|capacity|limit|quota|yük\w*)\b",
    "entitlements": r"\b(entitlements?|shares?|weight|pay\w?|hak|hisse\w*)\b",
}
_SHARE = r"(\w+ )?entitlement|share( of (the )?\w+)?|(miras )?payi|hisse orani|fte|çalişma orani"
_SHARE += r"|((inheritance|estate|miras) )?(percent(age)?|yüzde(si)?)|percent(age)? of (the )?(estate|inheritance)"
#: Whole headings that plainly hold what an option takes, and no good or chore.
_TERMS = {
    "entitlements": _SHARE,
    "shares": _SHARE + "|shares",
    "budgets": r"((max|maximum|monthly) )?budgets?|(.* )?can pay|max rent|((upper|spending) )?limit|bütçe(si)?",
    "loads": r"loads?|(max|maximum|most) (load|shifts|tasks|chores)",
    "quantities": r"quantit(y|ies)|times|how often|adet",
    "seats": r"seats|staff|people|kontenjan",
}
_DEBT = re.compile(
    r"(\w+ ){0,2}(mortgages?|debts?|liabilities|overdraft|borcu|borç(lar)?|ipotek)( (owed|outstanding|balance))?"
    r"|(bank|car|home) loan|credit cards?|kredi karti"
    r"|funeral( \w+)?|(inheritance|estate) tax|(legal|probate) (fees|costs)|cenaze \w+"
)
_NUMERATOR = re.compile(r"(\w+ )?(numerator|payi?|shares?|parts?)")
_DENOMINATOR = re.compile(r"(\w+ )?(denominator|payda(si)?)|(out )?of")
_PERIOD = re.compile("per|period|every|each|unit|frequency|periyot|birim|siklik|sikliği")
_UNIT = re.compile("currency|ccy|unit|(para )?birimi?|döviz( cinsi)?")
_MULTIPLE = re.compile(r"\b(thousands?|millions?|bin|milyon)\b")
#: Shares of stock are a good, but are not worth 2 beside a house.
_MAY_BE_SHARES, _MOST_PARTS = ("shares", "hisse", "pay"), 24
_STAFF = re.compile(r"\b(staff|adults|teachers|helpers|öğretmen|personel)\b")
_OF_A_POOL = re.compile(r"\b(supervisors?|advis[eo]rs?|lecturers?|pool|danişman\w*)\b")
_DESCRIBES = re.compile(
    r"\b(id|no|nr|number|code|crn|index|room|floor|year|level|term|semester|section|phone|age|gpa|start|end|from|to"
    r"|kod\w*|numara\w*|derslik|oda|yil|sinif|dönem|şube|başlangiç|bitiş|yaş|fees?|price|cost|tuition|ücreti?|fiyati?)\b"
    r"|^#?$"
)
#: What is counted may follow its number.
_HEADS = re.compile(r"(\d+) ?(pupils?|students?|people|persons?|child(ren)?|seats?|places?|kişi(lik)?|öğrenci)")
#: A number that somebody meant, though it cannot be read as one.
_MEANT = re.compile(
    r"([<>≤≥~=]+ ?|(at least|at most|up to|about|min|max|en az|en fazla|en çok)\.? )?"
    r"\d+([.,]\d+)?(?P<range> ?- ?\d+)?([+*?]| \D+)?"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|bir|iki|üç|dört|beş|alti|yedi|sekiz|dokuz|on"
)
#: The options of chores whose tables look alike.
_MISTAKEN_FOR = {"seats": "quantities", "quantities": "seats"}


def role_of(heading: str, *, of_goods: bool, among: Sequence[Role] = ()) -> Role | None:
    words, forms = heading_words(heading), _OF_GOODS if of_goods else _OF_PEOPLE
    # “Min age” and “Max fee” limit neither seats nor loads.
    return next((role for role in among or forms if re.search(forms[role], words) and suits(heading, role)), None)


def without_nouns(grid: Grid) -> Grid:
    """A table of goods, with 2 for “2 pupils”."""

    def bare(cell: str) -> str:
        return found[1] if (found := _HEADS.fullmatch(fold(cell))) else cell

    return replace(grid, rows=tuple((name, *map(bare, cells)) for name, *cells in grid.rows))


def with_fractions_joined(grid: Grid) -> Grid:
    """A certificate of inheritance gives each share in two columns, as “Pay” and “Payda”."""
    for at, (over, under) in enumerate(pairwise(map(heading_words, grid.header))):
        if at and _NUMERATOR.fullmatch(over) and _DENOMINATOR.fullmatch(under):
            rows = ((*cells[:at], cells[at] and "/".join(cells[at : at + 2]), *cells[at + 2 :]) for cells in grid.rows)
            return replace(grid, header=(*grid.header[:at], "share", *grid.header[at + 2 :]), rows=tuple(rows))
    return grid


def with_unit_joined(grid: Grid, column: int) -> Grid:
    """A sum's currency, or its thousands, may have a column of their own, and are then checked like any."""

    def joined(amount: str, unit: str) -> str:
        is_unit = (is_number(f"1 {unit}") and not any(map(str.isdigit, unit))) or _MULTIPLE.search(fold(unit))
        return (
            f"{amount} {unit}".strip() if is_unit and amount.replace(".", "").replace(",", "").isdecimal() else amount
        )

    for at, heading in enumerate(grid.header):
        if at not in (0, column) and _UNIT.fullmatch(heading_words(heading)):
            rows = ((*cells[:column], joined(cells[column], cells[at]), *cells[column + 1 :]) for cells in grid.rows)
            return replace(grid, rows=tuple(rows))
    return grid


def is_for_a_pool(heading: str) -> bool:
    """Whether a capacity is shared by several goods, as “Supervisor capacity” is."""
    return role_of(heading, of_goods=True) == "seats" and bool(_OF_A_POOL.search(heading_words(heading)))


def is_headed_for(heading: str, option: str) -> bool:
    spellings = {heading_words(heading), heading_words(heading.replace("%", " percent "))}
    return option in _TERMS and any(re.fullmatch(_TERMS[option], words) for words in spellings)


def check_no_terms(grid: Grid, options: Sequence[str]) -> None:
    """Refuse a column among the values that says something of each person, as a budget does."""
    for at, heading in enumerate(grid.header[1:], 1):
        meant = [option for option in options if is_headed_for(heading, option)]
        if "entitlements" in options and heading_words(heading) in _MAY_BE_SHARES and _is_tiny(grid, at):
            meant.append("entitlements")
        for option in meant:
            raise InputError(
                msg(
                    "The column {name:q} seems to say something of each person, and would be shared out like the "
                    "rest. Delete it or add --ignore, and give its numbers in {flag}. If it is to be shared out, "
                    "rename it.",
                    name=heading,
                    flag=flag(option),
                ),
                "ignore",
            )


def _is_tiny(grid: Grid, column: int) -> bool:
    with suppress(InputError):
        rows = [[number or 0 for number in numbers] for numbers in grid.numbers()]
        return max(row[column - 1] for row in rows) <= _MOST_PARTS < max(map(max, rows)) / 100
    return False


def check_no_debts(goods: Sequence[str]) -> None:
    """Refuse a debt among the goods. Whoever got it would pay the others for it too."""
    if debts := [good for good in goods if _DEBT.fullmatch(heading_words(good))]:
        raise InputError(
            msg(
                "{names:q} would count as something to have, and not as money owed. Take that out of the values, and "
                "give the sum in --debts. If it is owed to the estate, rename it.",
                names=debts,
            ),
            "debts",
        )


def number_columns(grid: Grid, option: Role | None, notes: list[Message], *, of_goods: bool) -> dict[Role, int]:
    """The column for each number that a table holds, after its column of names. ``option`` is what it was given as."""
    wanted = {"loads": ("loads", "goods_load", "credit_load")}.get(option or "", (option,))
    headed = {at: role_of(heading, of_goods=of_goods) for at, heading in enumerate(grid.header) if at}
    # Beside “Seats”, “Min staff” counts other people than those who are placed.
    staffed = [at for at in headed if _STAFF.search(heading_words(grid.header[at]))]
    if any(role == "seats" and at not in staffed for at, role in headed.items()):
        headed |= dict.fromkeys(staffed)
    if option == "entitlements":
        headed |= {at: option for at in headed if is_headed_for(grid.header[at], option)}
    numeric = [at for at, role in headed.items() if _has_numbers(grid, at, role) or len(headed) == 1]
    if option:
        # A column that is headed as what is asked for is the one, whatever it holds.
        lacking = not any(headed[at] in wanted for at in numeric)
        asked = [at for at in headed if headed[at] in wanted and (lacking or is_headed_for(grid.header[at], option))]
        numeric = sorted({*numeric, *asked})
    if of_goods and (shared := [grid.header[at] for at in numeric if is_for_a_pool(grid.header[at])]):
        problem = msg(
            "{name:q} seems to be shared by several goods, and would count for each of them. Move it to a table for "
            "--pools, with the columns “pool”, “seats” and “goods”.",
            name=shared[0],
        )
        raise InputError(problem, option)
    roles = {at: headed[at] for at in numeric}
    unknown = [at for at in numeric if roles[at] is None]
    if option and not set(wanted) & set(roles.values()):
        # The flag says what a lone column holds, unless its heading says otherwise.
        lone = [at for at in numeric if len(grid.header) == 2 or not _DESCRIBES.search(heading_words(grid.header[at]))]
        if len(lone) == 1 and _may_be(grid.header[lone[0]], roles[lone[0]], option):
            roles[lone[0]], unknown = option, [at for at in unknown if at not in lone]
        elif option == "min_to_run" and "min_seats" in roles.values():
            roles = {at: option if role == "min_seats" else role for at, role in roles.items()}
        elif option not in ("seats", "loads") or not {"min_seats", "min_loads"} & set(roles.values()):
            raise _no_column(option, {"loads": "load", "entitlements": "entitlement"}.get(option, option))
    pass_over(grid, unknown, option or "timetable", notes, strict=option is not None)
    columns: dict[Role, int] = {}
    for at, role in roles.items():
        if role in columns:
            names = [grid.header[columns[role]], grid.header[at]]
            raise InputError(msg("The columns {names:q} seem to say the same. Delete one.", names=names), option)
        if role:
            check_column(grid, at, role, option or "timetable")
            if grid.header[at + 1 : at + 2] == ("",) and grid.header[at]:
                _check_no_numbers_beside(grid, at, option)
            columns[role] = at
    return columns


def _check_no_numbers_beside(grid: Grid, at: int, option: str | None) -> None:
    """One heading may be merged over a minimum and a maximum, and 1 | 2 be a half."""
    if all(re.fullmatch(r"/? ?\d*", cells[at + 1]) for cells in grid.rows):
        problem = msg(
            "The numbers beside {name:q} have no heading, and would not count. Give them one, or write each fraction "
            "in one cell.",
            name=grid.header[at],
        )
        raise InputError(problem, option)


def lone_column(grid: Grid, option: str, notes: list[Message]) -> int:
    """The one column of numbers that an option takes: the only one, or the one headed by its name."""
    columns = range(1, len(grid.header))
    numeric = [at for at in columns if _has_numbers(grid, at) or len(columns) == 1]
    headed = [at for at in columns if is_headed_for(grid.header[at], option)]
    named = headed + [at for at in columns if heading_words(grid.header[at]).startswith(option[:4])]
    if len(chosen := {at for at in named if at in numeric} or set(headed or named or numeric)) != 1:
        raise _no_column(option, option)
    heading = grid.header[column := chosen.pop()]
    is_minimum = option in ("loads", "budgets") and re.search(_LEAST, heading_words(heading))
    if is_minimum or is_headed_for(heading, _MISTAKEN_FOR.get(option, "")):
        raise wrong_heading(heading, option)
    for at in (at for at in columns if at != column and _PERIOD.fullmatch(heading_words(grid.header[at]))):
        if len({fold(cells[at]) for cells in grid.rows if cells[column]}) > 1:
            problem = msg(
                "{name:q} differs from row to row, and would not count. Give all the numbers for one period, and "
                "delete that column.",
                name=grid.header[at],
            )
            raise InputError(problem, option)
    # With no credits, a load cannot be in hours.
    check_column(grid, column, option, option, never=("time",) if option == "loads" else ())
    pass_over(grid, [at for at in numeric if at != column], option, notes)
    return column


def _has_numbers(grid: Grid, column: int, role: Role | None = None) -> bool:
    def is_meant(cell: str) -> bool:
        found = _MEANT.fullmatch(fold(cell))
        # Hours of 9-11 are a time of day.
        return bool(found and not (found["range"] and role in ("credits", "credit_load")))

    return any(is_number(cells[column]) or (role and is_meant(cells[column])) for cells in grid.rows)


def pass_over(grid: Grid, columns: Sequence[int], option: str, notes: list[Message], *, strict: bool = True) -> None:
    """Refuse a column of numbers that may be a constraint. One that only describes, such as a room, gets a note."""
    for heading in (grid.header[at] for at in columns if strict):
        if not _DESCRIBES.search(heading_words(heading)):
            if option == "entitlements" or option not in get_args(Role):
                problem = msg(
                    "The table of {option:q} takes one column of numbers, so the numbers under {name:q} would not "
                    "count. Delete that column.",
                    option=option,
                    name=heading,
                )
                raise InputError(problem, option)
            raise InputError(
                msg(
                    "The table of {option:q} has numbers under {name:q}, and it is not clear what they limit. Delete "
                    "that column, or give it a heading such as “seats”, “min seats”, “credits”, “load” or “min load”.",
                    option=option,
                    name=heading,
                ),
                option,
            )
    if strict and columns:
        names = [grid.header[at] for at in columns]
        notes.append(msg("The table of {option:q} also has {names:q}, which set no rule.", option=option, names=names))


def _no_column(option: str, header: str) -> InputError:
    return InputError(
        msg(
            "The table of {option:q} needs names in its first column, and numbers in its only other "
            "one or in one called {header:q}.",
            option=option,
            header=header,
        ),
        option,
    )


def _may_be(heading: str, role: Role | None, option: Role) -> bool:
    if role is None or (role, option) == ("min_seats", "min_to_run"):
        return True
    if option in ("min_seats", "min_to_run", "min_loads"):
        plain = not re.search(_MOST + "|capacity|limit|kapasite|kontenjan", heading_words(heading))
        return plain and role in ("seats", "loads", "goods_load", "credit_load")
    return False
