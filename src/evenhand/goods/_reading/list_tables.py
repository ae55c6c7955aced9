"""Which cells hold goods, in a table that lists some beside each name."""

import re
from collections.abc import Iterator, Sequence, Set

from evenhand.errors import InputError
from evenhand.goods._reading.names import Names
from evenhand.i18n import msg
from evenhand.tables import Grid, heading_words, is_number, names_a_good, says_whose_id

NO_GOODS = re.compile(
    r"value|rank|part|cash|qty|quantity|year|round|priority|adet|y[ıi]l|(note|reason|remark|comment)s?|not|neden|açıklama",
    re.IGNORECASE,
)
_BLOCK = re.compile(
    r"(option )?(block|slot|period|session|line|blok|oturum) ?\w|\d (blok|oturum)|morning|afternoon|sabah|öğleden sonra"
    r"|(mon|tues?|wed(nes)?|thu(rs)?|fri)(day)?|pazartesi|sali|çarşamba|perşembe|cuma"
)


def listed_cells(grid: Grid, goods: Names, option: str, theirs: Set[int]) -> Iterator[list[str]]:
    """Each row's cells of goods. ``theirs`` are the columns of other options."""
    own = [at for at in range(1, len(grid.header)) if at not in theirs]
    aside = {at for at in own if (at > 1 and NO_GOODS.fullmatch(grid.header[at])) or says_whose_id(grid.header[at])}
    _check_numbers_are_goods(grid, [at for at in own if at not in aside], option)

    def names_one(cell: str) -> bool:
        return not is_number(cell) and goods.get(cell) is not None

    for cells in grid.rows:
        # A list that is typed by hand may run on into the column of notes.
        yield [cells[at] for at in own if at not in aside or names_one(cells[at])]


def _check_numbers_are_goods(grid: Grid, columns: Sequence[int], option: str) -> None:
    """Beside Lot 3, the 4 under “Clause” would be Lot 4."""
    stems = {
        at: re.sub(r"\d|\b(second|third|other|and|ikinci)\b", "", heading_words(grid.header[at])).strip()
        for at in columns
    }
    for at in columns[1:]:
        is_listing = stems[at] in ("", "unnamed", "column", stems[columns[0]]) or names_a_good(stems[at])
        if not is_listing and any(is_number(cells[at]) for cells in grid.rows):
            problem = msg(
                "The numbers under {name:q} would be read as goods. Delete that column or, if they are, call it "
                "“goods 2”.",
                name=grid.header[at],
            )
            raise InputError(problem, option)


def check_not_blocks(grid: Grid) -> None:
    """A school's option blocks run down the columns, and clashes are read along the rows."""
    if all(_BLOCK.fullmatch(heading_words(heading)) for heading in grid.header):
        problem = msg(
            "The columns {names:q} seem each to list goods that clash. Give a row for each good, with those that it "
            "clashes with beside it.",
            names=grid.header,
        )
        raise InputError(problem, "clashes")
