"""Whether a table of values, or its JSON, lies the right way round."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from statistics import median_high
from typing import Any

from evenhand.errors import InputError
from evenhand.goods._reading.layout import CHORES, KIND_OF_PERSON, MOST_GOODS_IN_ROWS, mostly, names_a_person
from evenhand.i18n import msg
from evenhand.tables import COMMON_GOODS, Grid, Unspaced, has_given_name, heading_words, is_number, names_a_good

_COLUMN = re.compile(r"name|ad|isim|(\d\w*|first|second) (choice|tercih)|(choice|tercih) \d")
#: What programs call the column of goods, as they make a wide table long.
_MELTED = re.compile(r"variable|attribute|key|ind|index|(level|var|unnamed|column) ?\d*")
#: Corners that may stand over people or over goods.
_OF_ANYTHING = ("", "name", "names", "ad", "isim", "what", "ne", "list", "liste", "value", "values", "değer")


def check_orientation(grid: Grid) -> None:
    """Refuse a table that seems to have a row for each good. Its division would look as sound as any other."""
    corner, *headings = map(heading_words, grid.header)
    if KIND_OF_PERSON.fullmatch(corner) and corner not in _OF_ANYTHING:
        return
    # A few rows tell, and a registrar has thousands.
    rows = [heading_words(cells[0]) for cells in grid.rows[:50]]
    if _rows_are_goods(corner, headings, rows) or (
        not grid.vouched and (_numbers_run_down(grid) or _is_headed_by_a_family(corner, headings, rows))
    ):
        raise InputError(
            msg(
                "The rows may be goods, and not people: {rows:q}. If the people are the columns, add --transpose. "
                "If they are the rows, call the first column “person”.",
                rows=[cells[0] for cells in grid.rows[:3]],
            ),
            "transpose",
        )


def check_people_first(grid: Grid) -> None:
    """Refuse a long table that is headed good, person and value."""
    first, second, *_ = *map(heading_words, grid.header), ""
    is_good = names_a_good(first.removeprefix("which ").removeprefix("hangi "))
    is_open = first in _OF_ANYTHING or bool(_MELTED.fullmatch(first))
    # After the people, or a frame's index of them, “name” is what R calls the goods.
    is_open = is_open and not ((names_a_person(first) or first == "index") and second in _OF_ANYTHING)
    if (is_good and not names_a_good(second)) or (is_open and names_a_person(second)):
        problem = msg(
            "The first column, {first:q}, would name the people. If {name:q} does, add --person {name}.",
            first=grid.header[0],
            name=grid.header[1],
        )
        raise InputError(problem, "person")


def check_value_last(grid: Grid) -> None:
    """Refuse a long table that is headed value, lot and heir. Where all three are numbers, nothing else shows it."""
    *_, last = grid.header
    if len(grid.header) == 3 and (names_a_person(last) or heading_words(last) in ("lot", "item", "good", "room")):
        problem = msg(
            "The last column, {name:q}, would hold the values. Put the columns in the order person, good and value.",
            name=last,
        )
        raise InputError(problem, "long")


def check_named_first(grid: Grid) -> None:
    """In a table that has been transposed, refuse a column of words, as that of the goods is after “Lot” or “Room”."""
    for heading, *cells in grid.rows:
        if (
            len(set(cells)) > 1
            and all(cell[:1].isalpha() and not is_number(cell) for cell in cells if cell)
            and sum(map(bool, cells)) > 1
        ):
            problem = msg(
                "The column {name:q} holds words, and no values. Leave it out with --ignore or, if it names the goods, "
                "leave out {first:q}.",
                name=heading,
                first=grid.header[0],
            )
            raise InputError(problem, "ignore")


def check_keys_are_people(data: Any, key: str = "valuations") -> None:
    """Refuse JSON with an entry for each good, as pandas writes a table by default."""
    if not isinstance(data, Mapping) or data.keys() & {key, "valuations"}:
        return
    inner = next(iter(data.values()), None)
    tables = (data, inner if isinstance(inner, Mapping) else ())
    outer, within = ([heading_words(str(key)) for key in islice(keys, 50)] for keys in tables)
    are_headings = {"columns", "data"} <= set(outer) or any(
        sum(map(bool, map(_COLUMN.fullmatch, keys))) > 1 for keys in (outer, within)
    )
    may_be_people = any(has_given_name(name) or re.fullmatch(r"\w|[^\W\d]+ ?\d+", name) for name in outer)
    has_people_within = not may_be_people and 4 * sum(map(has_given_name, within)) >= len(within) > 0
    is_sideways = within and (
        has_people_within or _rows_are_goods("", within, outer) or _is_headed_by_a_family("", within, outer)
    )
    are_named = 2 * sum(map(has_given_name, outer)) >= len(outer) and not any(map(has_given_name, within))
    shows_people = are_named or _rows_are_goods("", outer, within)
    if are_headings or is_sideways or (_is_a_programs_table(data) and not shows_people):
        problem = msg(
            "The entries may be goods, and not people: {rows:q}. Save the table as CSV. If each entry is one person's "
            "answers, put them all under the key {key:q}.",
            key=key,
            rows=list(islice(data, 3)),
        )
        raise InputError(problem, "values")


def _is_a_programs_table(data: Mapping[Any, Any]) -> bool:
    sizes = (len(entry) if isinstance(entry, Mapping | list) else 0 for entry in data.values())
    return isinstance(data, Unspaced) and len(set(sizes)) == 1


def _rows_are_goods(corner: str, headings: Sequence[str], rows: Sequence[str]) -> bool:
    return (
        names_a_good(corner)
        or (mostly(KIND_OF_PERSON, headings) and not mostly(KIND_OF_PERSON, rows))
        or any(mostly(kind, rows) and not any(map(kind.fullmatch, headings)) for kind in (COMMON_GOODS, CHORES))
    )


def _is_headed_by_a_family(corner: str, headings: Sequence[str], rows: Sequence[str]) -> bool:
    """Mentors and reviewers head columns too, but then the rows are people or numbered, or the corner says what."""
    if corner not in _OF_ANYTHING or 2 * sum(map(has_given_name, headings)) <= max(len(headings), 2):
        return False
    like_people = (has_given_name(row) or len(row) < 2 or any(map(str.isdigit, row)) for row in rows)
    return 4 * sum(like_people) <= len(rows) and not mostly(KIND_OF_PERSON, rows)


def _numbers_run_down(grid: Grid) -> bool:
    """Whether the columns behave as people do: each shares out the same points, or all roughly agree on prices."""
    if not 2 < len(grid.rows) <= MOST_GOODS_IN_ROWS or not 2 < len(grid.header) <= MOST_GOODS_IN_ROWS:
        return False
    try:
        rows = [[float(number or 0) for number in numbers] for numbers in grid.numbers()]
    except (InputError, OverflowError):
        return False
    across, down = ({round(sum(line), 6) for line in lines} for lines in (rows, zip(*rows, strict=True)))
    if len(across) > 1 and down in ({100}, {1000}):
        return True
    # Marks come out of 10 or of 100, so they must agree more closely than sums of money.
    if max(map(max, rows)) <= 100:
        return all(0 < max(row) <= 2 * min(row) for row in rows) and max(across) >= 20 * min(across)
    if any(3 * row.count(0) > len(row) for row in rows):
        return False
    # People disagree about a good by less than goods differ.
    spreads = [max(row) / min(filter(None, row)) for row in rows]
    apart = 8 if min(map(max, rows)) > 100 else 20
    return max(across) >= apart * min(across) and median_high(spreads) <= 2 and max(spreads) <= apart / 2
