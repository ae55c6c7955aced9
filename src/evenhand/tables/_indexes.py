"""The row numbers that pandas, R and others save beside a table. They may be the people's own numbers, or nothing."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._folding import unaccented
from evenhand.tables._given_names import has_given_name
from evenhand.tables._grid import Grid, with_columns
from evenhand.tables._headings import (
    COMMON_GOODS,
    heading_words,
    holding,
    is_placeholder,
    may_name_a_good,
    names_a_persons_id,
    names_an_index,
    says_whose_id,
)
from evenhand.tables._numbers import is_number

#: What further programs call a first column with no heading, or their own row numbers.
_MADE_UP = re.compile(
    r"|X\.\d+|\.\.\.\d|_c0|column0+|(Column|Sütun|field)1|rn|index|(?i:row[ ._]?(names?|id|nr|num.*))"
)
#: So are these, but they may be goods.
_MAY_BE_MADE_UP = ("X", "V1", "n")
#: With the next name of their series, all the headings are made up.
_THE_NEXT = frozenset(("Y", "V2", "_c1", "column1", "column01", "Column2", "Sütun2", "field2"))
_RENAMED = re.compile(r"(\.1|\.\.\.\d+|_duplicated_0)$")
_NUMBERED_PEOPLE = re.compile(r"(team|group|grup|takim|ekip)( no| number| id)?")
#: Goods by whose numbers people also go.
_HOMES = ("flat", "apartment", "room", "daire", "oda")
_WHERE_PEOPLE_ARE = (*_HOMES, "desk", "table", "bed", "shop", "farm", "dükkan")
_PARTS_OF_A_DAY = ("morning", "afternoon", "evening", "night", "sabah", "ogle", "aksam", "gece")
#: Sums of money, and nobody's number.
_ROUND = re.compile(r"\d{2,}0(\.0)?")
_GLANCE, _LARGE = 50, 10_000


def with_one_index(grid: Grid, named: Sequence[str]) -> Grid:
    """With at most one column of row numbers, under no heading, unless the user has ``named`` another by its own."""
    plain = _without_copy(_unheaded(grid))
    return grid if any(grid.has(name) and not plain.has(name) for name in named) else plain


def _unheaded(grid: Grid) -> Grid:
    """Row numbers have no heading, until a program reads them and makes one up. Each saving may add more."""

    def is_index(at: int) -> bool:
        heading, following = grid.header[at : at + 2]
        if not (_MADE_UP.fullmatch(heading) or names_an_index(heading) or heading in _MAY_BE_MADE_UP):
            return False
        numbers = {cells[at] for cells in grid.rows if cells[at].isdecimal()}
        # A frame need not have names, so its first column may be values.
        is_shown = holding(following, ()) or may_name_a_good(following)
        is_plain = grid.source and (heading not in _MAY_BE_MADE_UP or numbers <= set(map(str, range(len(numbers) + 1))))
        return len(numbers) == len(grid.rows) and bool(is_shown or is_plain or (not heading and grid.counts_its_rows))

    count = len(list(takewhile(is_index, range(len(grid.header) - 1)))) if _THE_NEXT.isdisjoint(grid.header) else 0
    if not count:
        return grid
    # The last is the oldest, and may be the people's own numbers or names.
    count += names_an_index(grid.header[count])
    grid = with_columns(grid, range(count - 1, len(grid.header)))
    return replace(grid, header=("", *grid.header[1:]))


def _without_copy(grid: Grid) -> Grid:
    """A frame's column that is also its index is saved twice, and renamed when it is read again."""
    stems = [_RENAMED.sub("", name) for name in grid.header]
    first = int(grid.opens_with_index and len(stems) > 1)
    # Two chairs may be worth the same to everybody.
    is_key = holding(stems[first], ()) or may_name_a_good(stems[first]) or not is_number(grid.rows[0][first])
    alike = (at for at, stem in enumerate(stems) if at > first and is_key and stem and stem == stems[first])
    copies = {at for at in alike if all(cells[at] == cells[first] for cells in grid.rows)}
    return with_columns(grid, [at for at in range(len(stems)) if at not in copies])


def without_row_numbers(
    grid: Grid, *, person: str | None, ignore: Sequence[str], long: bool, transpose: bool, needs_names: bool
) -> Grid:
    """Without a first column of numbers that has no heading, where another names the rows.

    A frame need not have names, so its own index settles a doubt.
    """
    is_headed = grid.header[0] and not is_placeholder(grid.header[0])
    if is_headed and transpose and len(grid.header) > 2 and may_name_a_good(grid.header[1]) and grid.counts_its_rows:
        is_headed = may_name_a_good(grid.header[0]) or bool(ignore)
    if is_headed or len(grid.header) < 3 or not all(cells[0].isdecimal() for cells in grid.rows):
        return grid
    if 0 in (ignored := {grid.column(name, field="ignore") for name in ignore}):
        return grid
    if person:
        is_spare = grid.column(person, field="person") > 0
    elif transpose and holding(grid.header[1], ()) == "name" and is_number(grid.rows[0][1]):
        # Across the top, “Tenant” is a person.
        is_spare = False
    else:
        is_spare = (transpose and may_name_a_good(grid.header[1])) or _has_names(grid, ignored, long=long)
        # Whoever leaves the names out means the numbers.
        if needs_names and not (is_spare or long or any(holding(grid.header[at], ()) for at in ignored)):
            _check_one_names_them(grid, ignored, transpose=transpose)
    return with_columns(grid, range(1, len(grid.header))) if is_spare else grid


def _has_names(grid: Grid, ignored: Collection[int], *, long: bool) -> bool:
    kinds = {at: holding(name, ()) for at, name in enumerate(grid.header) if at and at not in ignored}
    at = next((at for at, kind in kinds.items() if kind not in ("time", "address")), None)
    if at is None or (long and len(kinds) < 3):
        return False
    numbers, others = ({cells[own] for cells in grid.rows} for own in (0, at))
    # Long numbers may be the students' own, beside a column of their teams or of a form's ids.
    if long or max(map(len, numbers)) <= len(str(len(grid.rows))):
        is_headed = kinds[at] or _NUMBERED_PEOPLE.fullmatch(heading_words(grid.header[at]))
        numbered = (own for own in kinds if is_number(grid.rows[0][own]))
        is_further_on = any(kinds[own] == "name" or says_whose_id(grid.header[own]) for own in numbered)
        return bool(is_headed) or is_further_on or (at == 1 and _names_beside_numbers(grid))
    is_own = kinds[at] != "id" or _is_a_persons_own(grid.header[at])
    return bool(kinds[at]) and is_own and len(others) == len(grid.rows)


def _is_a_persons_own(heading: str) -> bool:
    return names_a_persons_id(heading) or heading_words(heading).startswith(("roll", "matric", "sicil", "okul"))


def _names_beside_numbers(grid: Grid) -> bool:
    """Whether the second column has different words, under any heading, and all the later ones numbers."""
    names = {cells[1] for cells in grid.rows if cells[1][:1].isalpha() and not is_number(cells[1])}
    return len(names) == len(grid.rows) and all(is_number(cell) for cells in grid.rows[:_GLANCE] for cell in cells[2:])


def _check_one_names_them(grid: Grid, ignored: Collection[int], *, transpose: bool) -> None:
    """Under an unknown heading, 4, 7 and 12 may be the people's badges, or what a good is worth to them."""
    at, *others = [at for at in range(1, len(grid.header)) if at not in ignored] or [0]
    numbers = {cells[at] for cells in grid.rows if re.fullmatch(r"0*[1-9][0-9]*(\.0)?", cells[at])}
    if not others or not len(numbers) == len(grid.rows) > 1:
        return
    words = heading_words(heading := grid.header[at])
    if _are_round_sums(numbers, words):
        return
    is_known = has_given_name(words) if transpose else COMMON_GOODS.fullmatch(words) and words not in _WHERE_PEOPLE_ARE
    if is_known or _of_a_series(heading, grid.header[others[0]]):
        return
    if _share_out_one_total(grid, [at, *others], transpose=transpose):
        return
    if transpose:
        problem = msg(
            "Both the first column and {name:q} could name the goods. If {name:q} does, delete the first column. If it "
            "is a person, call the first column “good”.",
            name=heading,
        )
        raise InputError(problem, "values")
    problem = msg(
        "Both the first column and {name:q} could name the people. If the first column does, call it “id”. If "
        "{name:q} does, add --person {name}.",
        name=heading,
    )
    raise InputError(problem, "person")


def _are_round_sums(numbers: Collection[str], heading: str) -> bool:
    """Flats may be 100, 200 and 300, but none is 25000."""
    sums = sorted(float(number) for number in numbers)
    is_stepped = len(sums) > 2 and len({later - earlier for earlier, later in pairwise(sums)}) == 1
    may_number = sums[0] < _LARGE and (is_stepped or heading in _HOMES)
    return all(map(_ROUND.fullmatch, numbers)) and not may_number


def _of_a_series(*headings: str) -> bool:
    """As “g1” and “g2” are, “A” and “B”, two days, or “Big room” and “Small room”."""
    from evenhand.tables._date_cells import day_number, month_number

    def marks(heading: str) -> set[str]:
        words = unaccented(heading_words(heading)).split()
        kinds = {
            "<number>": any(map(str.isdigit, heading)),
            "<letter>": len(heading) == 1,
            "<day>": any(day_number(word) or word in _PARTS_OF_A_DAY for word in words),
            "<month>": any(map(month_number, words)),
        }
        return {*words, *(kind for kind, holds in kinds.items() if holds)}

    return bool(set.intersection(*map(marks, headings)))


def _share_out_one_total(grid: Grid, columns: Sequence[int], *, transpose: bool) -> bool:
    """As points, ranks and shares of a rent do. Ids would spoil it."""
    try:
        rows = grid.numbers(columns)
    except InputError:
        return False
    return len({sum(filter(None, line)) for line in (zip(*rows, strict=True) if transpose else rows)}) == 1
