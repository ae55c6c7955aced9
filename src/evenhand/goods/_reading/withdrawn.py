"""Rows that are marked as cancelled, closed or withdrawn."""

import re
from functools import cache

from evenhand.errors import InputError
from evenhand.goods._reading.side_tables import is_headed_for, role_of
from evenhand.i18n import msg
from evenhand.spelling import flag
from evenhand.tables import Grid, fold, heading_words, is_number

_GONE = (
    r"cancell?ed|withdrawn|withdrew|discontinued|suspended|postponed|dropped out|deceased|renounced|disclaimed|revoked"
    r"|(not|no longer) (running|offered)|will not run"
    r"|iptal( edil(di|miş\w*)| oldu)?|ertelendi|açilmadi|açilmayacak|kapatildi|kapandi"
    r"|(geri )?çekildi|ayrildi|vefat( etti)?|reddi miras"
)
#: Under another heading, these may be said of an exam or a sports hall.
_SHUT = r"closed|inactive|unavailable|dropped|on leave|kapali|pasif|izinli"
_ENDS = r"($| ?[^\w -]| -| due to| because)"
_STATUS = re.compile(r"(.* )?(status|state|availability|notes?|remarks?|comments?|durumu?|not(lar)?|açiklama)|")
_RUNS = re.compile(r"(is )?(active|open|running|runs|offered|aktif|açik)( mi)?")
_YES, _NO = ("yes", "y", "true", "1", "x", "✓", "evet", "e"), ("no", "n", "false", "0", "hayir", "h")
#: A limit of 0 in these keeps a good or a person out.
_LIMITS = ("seats", "loads", "quantities", "pools", "categories")


def check_none_withdrawn(grid: Grid, option: str, names: frozenset[str], *, owner: int = 0) -> None:
    """Refuse a row that would take part though it is marked as gone. One of the ``names`` is no such mark."""
    says_gone = cache(_says_gone)
    for row, cells in enumerate(grid.rows):
        for at, (heading, cell) in enumerate(zip(grid.header, cells, strict=True)):
            if at == owner or cell in names or not says_gone(heading, cell) or _has_no_room(grid, row, option):
                continue
            advice = msg("Take it out of this table, and out of the others if it has no part at all.")
            if option in _LIMITS:
                advice = msg("Write 0 as its number in {flag}.", flag=flag(option))
            problem = msg(
                "{name:q} is marked {value:q} ({place}), and would still count. {advice} If it should count, empty "
                "that cell.",
                name=cells[owner],
                value=cell,
                place=grid.place(row, at),
                advice=advice,
            )
            raise InputError(problem, option)


def _says_gone(heading: str, cell: str) -> bool:
    words, text = heading_words(heading), fold(cell)
    if re.fullmatch(rf"(is )?({_GONE}|{_SHUT})( mi)?", words):
        return text in _YES or text == words
    if _RUNS.fullmatch(words) and text in _NO:
        return True
    is_status = _STATUS.fullmatch(words) or _RUNS.fullmatch(words)
    # A reason may follow, but “closed on Fridays” is open, and “cancelled my piano lesson” is of something else.
    marks = (
        rf"({_GONE})\b(?! (my|our) (?!application|place|choices))|({_SHUT}){_ENDS}"
        if is_status
        else f"({_GONE}){_ENDS}"
    )
    return bool(re.match(rf"\W*(course |class |ders )?({marks})", text))


def _has_no_room(grid: Grid, row: int, option: str) -> bool:
    numbers = {at: cell for at, cell in enumerate(grid.rows[row]) if at and is_number(cell)}
    limits = [
        cell
        for at, cell in numbers.items()
        if role_of(grid.header[at], of_goods=True) == "seats"
        or (option == "loads" and role_of(grid.header[at], of_goods=False) in ("loads", "goods_load", "credit_load"))
        or (option in _LIMITS and is_headed_for(grid.header[at], option))
    ]
    limits = limits or (list(numbers.values()) if option in _LIMITS else [])
    return bool(limits) and not any(re.search("[1-9]", cell) for cell in limits)
