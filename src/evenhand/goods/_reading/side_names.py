"""Where a side table names its people or goods, and whether its first row is a header."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.errors import InputError
from evenhand.goods._reading.layout import names_a_good, names_a_person, names_an_axis
from evenhand.goods._reading.names import Names
from evenhand.goods._reading.side_tables import (
    role_of,
    with_fractions_joined,
    without_nouns,
)
from evenhand.goods._reading.withdrawn import check_none_withdrawn
from evenhand.i18n import msg
from evenhand.spelling import flag
from evenhand.tables import (
    TRUTH,
    Grid,
    fold,
    heading_words,
    is_number,
    read_side_table,
    with_columns,
)

_LISTS = ("barred", "fixed", "clashes", "bequests")
_ROW_NUMBERS = ("", "no", "nr", "#", "id", "index", "row", "rowid", "row id", "sira", "sira no")
#: These may be what is shared out, or only where a course is held.
_WHEREABOUTS = ("room", "section", "oda")
_NUMBER_OF = re.compile(" (id|no|nr|number|code|kodu|numarasi)$")
_MARKS = {"", "x", "✓", "✔", "-", *TRUTH}


def table_by_name(
    source: Any, option: str, given: Mapping[str, Any], people: Names, goods: Names, *, of_goods: bool
) -> Grid:
    """A table, with its column of names put first. If its first row holds a name, that is not a header."""
    owners = goods if of_goods else people
    known, uneven = (*people.names, *goods.names), option in (*_LISTS, "allocation")
    grid = read_side_table(source, option, given, known, uneven=uneven)
    columns = range(len(grid.header))
    named = [at for at in columns if any(_is_named(cells[at], owners, at) for cells in grid.rows)]
    named = _without_counts(grid, named, of_goods=of_goods)
    named = named if of_goods else _without_goods(grid, named)
    if grid.index and (not named or len(columns) == 1):
        grid = grid.named_by_index()
    elif named:
        kept = list(columns[named != [0] and _counts_rows(grid, named, option) :])
        named = [at for at in named if at in kept]
        grid = with_columns(grid, sorted(kept, key=lambda at: len(named) == 1 and at not in named))
    # A legatee or a misspelt name is not among the people, so only their good shows that the row is no header.
    lists_goods = option in _LISTS and any(goods.get(cell) is not None for cell in grid.header[1:])
    if lists_goods and all(fold(cell) in _MARKS for cells in grid.rows for cell in cells[1:]):
        problem = msg(
            "{flag} takes lists, and this is a grid of marks. Beside each name, write the names of the goods.",
            flag=flag(option),
        )
        raise InputError(problem, option)
    is_near = _nearly_names(grid.header, [owners, goods] if option in _LISTS else [owners])
    # “Sport option, Places” is a header, since a row would have a number.
    is_near = is_near and (option in _LISTS or any(map(str.isnumeric, grid.header[-1])))
    if grid.source and (lists_goods or is_near or owners.get(grid.header[0]) is not None):
        grid = grid.without_header()
    if option in ("seats", "min_seats", "min_to_run", "timetable"):
        grid = without_nouns(grid)
    if option in ("entitlements", "shares"):
        grid = with_fractions_joined(grid)
    # There, such a mark is the reason for the row.
    if option != "barred":
        check_none_withdrawn(grid, option, grid.namesakes)
    return grid


def _is_named(cell: str, owners: Names, column: int) -> bool:
    """Those who chose may have written 7 for the first column's “Project 7”. Its 7 seats are then no name."""
    if owners.get(cell) is not None:
        return True
    return not column and bool((parts := re.fullmatch(r"\D+ (\d+)", cell)) and owners.get(parts[1]) is not None)


def _nearly_names(header: Sequence[str], columns: Sequence[Names]) -> bool:
    """Whether a first row such as “Mrs Jones, the piano” is no header, though it has no name exactly."""
    if names_an_axis(header[0]) or not header[0] or len(header) > 2:
        return False
    return any(
        len(word) > 2 and not names_an_axis(word) and names.get(word) is not None
        for cell, names in zip(header, columns, strict=False)
        for word in heading_words(cell).split()
    )


def _without_counts(grid: Grid, named: list[int], *, of_goods: bool) -> list[int]:
    """Where places are numbered, a count of seats may be a place's number too. A first column “Unit” names them."""
    first = int(not any(at and names_an_axis(grid.header[at]) for at in named))
    counts = [at for at in named if at >= first and role_of(grid.header[at], of_goods=of_goods)]
    return [at for at in named if at not in counts or not is_number(grid.rows[0][at])] or named


def _subject(heading: str) -> str:
    """“project” for “Project no”."""
    return _NUMBER_OF.sub("", heading_words(heading))


def _without_goods(grid: Grid, named: list[int]) -> list[int]:
    """Where people and goods are both numbered, only the headings tell “project, student” from the usual order."""
    people = [at for at in named if names_a_person(_subject(grid.header[at]))]
    return people[:1] if people and names_a_good(_subject(grid.header[named[0]])) else named


def _counts_rows(grid: Grid, named: Sequence[int], option: str) -> bool:
    """Whether the first column only numbers the rows. If its numbers are names too, the next column must say so."""
    first = heading_words(grid.header[0])
    if len(grid.header) < 3 or first not in _ROW_NUMBERS or not grid.counts_its_rows:
        return False
    if 0 not in named or 1 not in named:
        return 0 not in named
    subject = _subject(grid.header[1])
    if subject in _WHEREABOUTS and first not in ("", "index") and any(cells[0] != cells[1] for cells in grid.rows):
        problem = msg(
            "Both {names:q} could hold the names in the table of {flag}. Delete the one that does not.",
            names=list(grid.header[:2]),
            flag=flag(option),
        )
        raise InputError(problem, option)
    return subject == "id" or names_an_axis(subject)
