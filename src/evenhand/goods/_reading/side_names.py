"""Where a side table names its people or goods, and whether its first row is a header."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.errors import InputError
from evenhand.goods._reading.layout import names_a_person, names_an_axis
from evenhand.goods._reading.list_tables import NO_GOODS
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
    are_made_up,
    fold,
    heading_words,
    holding,
    is_number,
    may_name_a_good,
    read_side_table,
    with_columns,
)

_LISTS = ("barred", "fixed", "clashes", "bequests")
_PAIRS = (*_LISTS, "allocation")
#: Over a count of them, and not their names.
_PLURAL = re.compile(r".*(s|l[ae]r)|people|children")
_ROW_NUMBERS = ("", "no", "nr", "#", "id", "index", "row", "rowid", "row id", "sira", "sira no")
#: Over the first of several columns of goods.
_LISTED = re.compile(r"1|first|barred|fixed|clash|conflict|yasak|sabit|çakiş")
#: These may be what is shared out, or only where a course is held.
_WHEREABOUTS = ("room", "section", "slot", "session", "oda")
_NUMBER_OF = re.compile(" (id|no|nr|number|code|kodu|numarasi)$")
_OWN_NUMBER = re.compile(r"id|roll|matric\w*|reg(istration)?|candidate|staff|employee|member|sicil|okul")
_MARKS = {"", "x", "✓", "✔", "-", *TRUTH}


def table_by_name(
    source: Any, option: str, given: Mapping[str, Any], people: Names, goods: Names, *, of_goods: bool
) -> Grid:
    """A table, with its column of names put first. If its first row holds a name, that is not a header."""
    owners = goods if of_goods else people
    known, uneven = (*people.names, *goods.names), option in _PAIRS
    grid = read_side_table(source, option, given, known, uneven=uneven)
    _check_no_row_renamed(grid, owners, option)
    columns = range(len(grid.header))
    named = _without_counts(grid, [at for at in columns if _holds_names(grid, at, owners)], of_goods=of_goods)
    if grid.index and (not named or len(columns) == 1):
        is_headed = named and option in _PAIRS and not of_goods and _is_a_person(grid.header[0])
        grid = with_columns(grid.named_by_index(), [1, 0]) if is_headed else grid.named_by_index()
    elif named:
        is_spare = _numbers_the_rows(grid, named, option, of_goods=of_goods)
        named = _by_heading(grid, [at for at in named if at or not is_spare], option, of_goods=of_goods)
        grid = with_columns(grid, sorted(columns[is_spare:], key=lambda at: len(named) == 1 and at not in named))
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
    is_a_row = owners.get(grid.header[0]) is not None
    if grid.source:
        is_a_row = is_a_row or lists_goods or is_near
    else:
        has_good = lists_goods and any(cell in goods.names and not is_number(cell) for cell in grid.header[1:])
        is_a_row = (is_a_row or has_good) and not _are_a_frames_own(grid.header)
    if is_a_row:
        grid = grid.without_header()
    if option in ("seats", "min_seats", "min_to_run", "timetable"):
        grid = without_nouns(grid)
    if option in ("entitlements", "shares"):
        grid = with_fractions_joined(grid)
    # There, such a mark is the reason for the row.
    if option != "barred":
        check_none_withdrawn(grid, option, grid.namesakes)
    return grid


def _check_no_row_renamed(grid: Grid, owners: Names, option: str) -> None:
    """R takes a list's first row for its header, and writes Art.History for Art History, and X2 for 2."""
    first = grid.header[grid.opens_with_index and len(grid.header) > 2]
    if not re.match(r"X\d|.*\.", first) or owners.get(first) is not None:
        return
    if name := next(
        (name for name in owners.names if re.sub(r"^(?=\d)", "X", re.sub(r"\W", ".", name)) == first), None
    ):
        problem = msg(
            "The heading {heading:q} in the table of {flag} may be {name:q}, in a row that R took for the header. Give "
            "the table a header of its own.",
            heading=first,
            flag=flag(option),
            name=name,
        )
        raise InputError(problem, option)


def _are_a_frames_own(header: Sequence[str]) -> bool:
    """A frame that was read from a list with no header has its first row for headings. These are no such row."""
    is_a_series = "".join(map(fold, header)) in ("0123456789"[: len(header)], "123456789"[: len(header)], "ab", "abc")
    return is_a_series or not header[0] or names_an_axis(header[0]) or _is_a_person(header[0])


def _holds_names(grid: Grid, column: int, owners: Names) -> bool:
    """Those who chose may have written 7 for “Project 7”. Its 7 seats are then no name."""
    cells = {cells[column] for cells in grid.rows}
    if not column or _is_shared_out(grid.header[column]):
        cells |= {parts[1] for cell in cells if (parts := re.fullmatch(r"\D+ (\d+)", cell))}
    return any(owners.get(cell) is not None for cell in cells)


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


def _is_a_person(heading: str) -> bool:
    return names_a_person(subject := _subject(heading)) or holding(subject, ()) == "name"


def _is_shared_out(heading: str) -> bool:
    subject = _subject(heading)
    return may_name_a_good(subject) and subject not in _WHEREABOUTS


def _is_a_good(heading: str) -> bool:
    return _is_shared_out(heading) or _subject(heading) in _WHEREABOUTS


def _by_heading(grid: Grid, named: list[int], option: str, *, of_goods: bool) -> list[int]:
    """Where people, goods and rooms are all numbered, several columns fit. The first counts, unless it says not."""
    first, *later = named
    if of_goods and option != "clashes" and _subject(grid.header[first]) in _WHEREABOUTS:
        return [at for at in later if _is_shared_out(grid.header[at])][:1] or named
    # Beside a column of people alone, an index can only be their goods.
    is_index = option in _PAIRS and not grid.header[first] and len(grid.header) == 2 and _is_a_person(grid.header[1])
    if of_goods or not (is_index or _is_a_good(grid.header[first])):
        return named
    people = [at for at in later if _is_a_person(grid.header[at])]
    # In a list, whatever stands beside the good is its holder, as under “Goes to”.
    holders = [at for at in later if grid.header[at] and not _is_a_good(grid.header[at])]
    is_pair = option in _PAIRS and len(later) == 1
    return people[:1] or (holders if is_pair else []) or named


def _numbers_the_rows(grid: Grid, named: Sequence[int], option: str, *, of_goods: bool) -> bool:
    """Whether the first column does no more. If its numbers are names too, another column's heading must say so."""
    first, *others = grid.header
    if len(others) < 2 or named == [0]:
        return False
    has_good = any(map(_is_a_good, others))
    # Under an unknown heading, it takes the next one to show that they are no names or goods.
    if heading_words(first) not in _ROW_NUMBERS and not (
        grid.counts_its_rows
        and not (_is_a_good(first) or _is_a_person(first))
        and (_is_shared_out(others[0]) if of_goods else _is_a_person(others[0]))
        and not _PLURAL.fullmatch(heading_words(others[0]))
        and (has_good or option not in _PAIRS)
    ):
        return False
    is_numbered = grid.counts_its_rows or grid.opens_with_index
    if 0 not in named:
        # Rows that were copied from a longer list keep their numbers. With no column of goods, they may be lots.
        return is_numbered or (has_good and all(cells[0].isdecimal() for cells in grid.rows))
    subjects = [_subject(grid.header[at]) for at in named[1:]]
    is_next = named[1] == 1 and is_numbered
    if of_goods:
        is_known = subjects[0] in ("id", "code", "kod") or names_an_axis(subjects[0]) or _is_a_good(others[0])
        is_known |= not first and option == "clashes" and _is_a_good(others[0].rstrip("1A"))
        if is_next and (subjects[0] in _WHEREABOUTS if first else not is_known):
            _check_one_fits(grid, option)
        return is_next and is_known
    if any(_is_a_person(subject) or _OWN_NUMBER.fullmatch(subject) for subject in subjects):
        return grid.counts_its_rows or heading_words(first) != "id"
    if not first and option in _PAIRS and len(others) == 2 and _is_a_good(others[0]) and 2 in named:
        return _may_name_holders(heading_words(others[1]))
    if not is_next or _is_a_good(others[0]) or heading_words(first) == "id":
        return False
    if option in _PAIRS and _is_a_good(others[1]):
        return True
    if not first:
        _check_one_fits(grid, option)
    return False


def _may_name_holders(words: str) -> bool:
    """Beside one column of goods, as “Goes to” does. Another column of goods or their values does not."""
    is_listed = _is_a_good(words) or _LISTED.search(words) or words[-1:].isdigit()
    return bool(words) and not (is_listed or NO_GOODS.fullmatch(words))


def _check_one_fits(grid: Grid, option: str) -> None:
    """Refuse row numbers beside other numbers that could as well be the names."""
    second = [cells[1] for cells in grid.rows]
    is_listed = option in _PAIRS and (not grid.header[1] or _LISTED.search(heading_words(grid.header[1])))
    is_listed = is_listed and not are_made_up(grid.header[1:])
    may_name = (
        all(second) and len(set(second)) > 1 and (option in (*_LISTS, "timetable") or len(set(second)) == len(second))
    )
    if may_name and not is_listed and second != [cells[0] for cells in grid.rows]:
        problem = msg(
            "Both {names:q} could hold the names in the table of {flag}. Delete the one that does not.",
            names=[grid.header[0] or grid.rows[0][0] + "…", grid.header[1]],
            flag=flag(option),
        )
        raise InputError(problem, option)
