"""A table of people's answers that has no header, so that the first of them would be taken for one."""

import re
from collections.abc import Collection
from itertools import pairwise

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._folding import fold, shapes, shorten
from evenhand.tables._grid import Grid
from evenhand.tables._headings import are_made_up, heading_words, holding
from evenhand.tables._numbers import is_number

_OVER_PEOPLE = re.compile(
    r"\b(names?|id|no|number|team|group|lab|ad|adi|isim|takim|grup|(person|agent|student|pupil|heir|öğrenci|kişi)\w*)\b"
)
#: DuckDB and R take a header of numbers for a row.
_MADE_UP = re.compile(r"column\d+|V\d+")
_OVER_GOODS = ("item", "good", "project", "course")
_BETWEEN = re.compile("[>=,;|]")
_GLANCE = 50


def _starts_long(grid: Grid) -> bool:
    """As Ann, Sofa, 900 does."""
    if len(grid.header) != 3 or not all(grid.header):
        return False
    people, goods = (any(cells[at] == grid.header[at] for cells in grid.rows) for at in (0, 1))
    is_worded = not any(is_number(cells[1]) for cells in grid.rows[:_GLANCE])
    return people or (is_number(grid.header[2]) and (goods or is_worded) and not holding(grid.header[0], ()))


def _starts_wide(grid: Grid) -> bool:
    """As Ann, 45 min, 20 min does. A row of bare numbers has been seen to, since hours or years may be a header."""
    corner, *headings = grid.header
    if not corner or holding(corner, ()) or _OVER_PEOPLE.search(heading_words(corner)) or all(map(is_number, headings)):
        return False
    cells = [cell for cells in grid.rows[:_GLANCE] for cell in cells[1:]]
    # Or as Ann, Art > Drama does.
    listed, named = (list(filter(None, map(fold, _BETWEEN.split(";".join(own))))) for own in (headings, cells))
    if len(headings) < len(listed) <= 2 * sum(map(set(named).__contains__, listed)) and "?" not in listed[-1]:
        return True
    answers = shapes(cells)
    return 3 * sum(not answers.isdisjoint(shapes([heading])) for heading in headings) >= 2 * len(headings)


def _heads_people(grid: Grid) -> bool:
    """Whether the first row has a heading where a name would be, or numbers in rising order as lots and hours are."""
    corner, *rest = grid.rows[0]
    if not corner or holding(corner, ()) or _OVER_PEOPLE.fullmatch(heading_words(corner)):
        return True
    return all(map(str.isdecimal, rest)) and len(rest) > 2 and all(int(a) < int(b) for a, b in pairwise(rest))


def check_one_header(grid: Grid, known: Collection[str]) -> None:
    """A table that a program has turned round, or read as if it had no header, has its own beneath a made-up one."""
    header = grid.header
    if len(header) < 2 or not (are_made_up(header) or (header[0] in ("", "column") and are_made_up(header[1:]))):
        return
    at = int(grid.opens_with_index)
    corner, *names = (cells[at] for cells in grid.rows[:_GLANCE])
    is_heading = holding(corner, names) in ("name", "id", "time") or heading_words(corner) in _OVER_GOODS
    if is_heading and fold(corner) not in known:
        raise _beneath_a_made_up_one(grid)


def _beneath_a_made_up_one(grid: Grid) -> InputError:
    problem = msg(
        "A program has put {name:q} and the like above the real header, which would count as a person: {text:q}. "
        "Delete the first line, or read the table there with its header.",
        name=grid.header[-1],
        text=shorten(" | ".join(grid.rows[0])),
    )
    return InputError(problem, "values")


def check_header(grid: Grid) -> None:
    """Refuse a first row of answers, which would be lost."""
    if all(map(_MADE_UP.fullmatch, grid.header)) and any(map(is_number, grid.rows[0][1:])) and _heads_people(grid):
        raise _beneath_a_made_up_one(grid)
    if grid.source and (_starts_long(grid) or _starts_wide(grid)):
        problem = msg(
            "The first row of {path:q} seems to be an answer, and not a header: {text:q}. Add a header row above it "
            "or, if it is one, call its first column “name”.",
            path=grid.source,
            text=shorten(" | ".join(grid.header)),
        )
        raise InputError(problem, "values")
