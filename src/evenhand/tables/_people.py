"""What people value, as goods and cake both read it: a table with a row for each person, or JSON."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from operator import not_
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.options import several
from evenhand.spelling import flag
from evenhand.tables import Grid, Pasted, fold, is_number
from evenhand.tables._grid_reading import grid_of
from evenhand.tables._headings import (
    Holding,
    heading_words,
    holding,
    is_placeholder,
    may_name_a_good,
    names_a_good,
    says_whose_id,
)
from evenhand.tables._holdings import holdings_of, holds_answers
from evenhand.tables._indexes import without_row_numbers
from evenhand.tables._lost_header import check_header
from evenhand.tables._spec import ReadSpec
from evenhand.tables._subtotals import check_summaries, without_long_sums, without_subtotals
from evenhand.tables._values import check_ids_whole

_NAMES_A_PERSON = re.compile(
    r"^$|id$|name|person|agent|student|heir|player|index|#|\b(id|no|number|team|ad|adi)\b|isim|kişi|öğrenci|numara"
)
_CLOCK_TIME = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?")
_TO_THE_SECOND = re.compile(r"\d:\d\d:(?!00)\d\d")
_GLANCE = 50


def is_table(source: object) -> bool:
    """Whether this is a file, pasted text or a frame, and not plain Python data."""
    return _is_frame(source) or _are_named_records(source) or isinstance(source, str | os.PathLike | Pasted)


def not_one_table(option: str) -> InputError:
    return InputError(msg("{flag} is for one table, and these values are not one.", flag=flag(option)), option)


def _is_frame(source: object) -> bool:
    # A lazy frame warns when it is asked for its columns.
    return hasattr(source, "collect_schema") or hasattr(source, "columns")


def _are_named_records(source: object) -> bool:
    """As a frame's to_dict("records") are. Other mappings in a list are each person's values."""
    if not (isinstance(source, list | tuple) and source and all(isinstance(row, Mapping) for row in source)):
        return False
    return any(holding(str(key), ()) in ("name", "id") for key in list(source[0])[:1])


def numbered(prefix: str, count: int) -> list[str]:
    """Names for those who have none."""
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def read_people(
    source: Any,
    *,
    person: str | None = None,
    ignore: str | Iterable[str] | None = None,
    transpose: bool = False,
    long: bool = False,
    insist: bool = False,
    ranks: bool = False,
    convert: Callable[[Grid], Grid] = lambda grid: grid,
    **reading: Any,
) -> Grid:
    """A table whose first column names the people, and whose others hold their answers.

    It may be a form's export: the names are found wherever they stand, unless ``person`` says where, and columns headed
    as ids, time stamps or addresses are left out with a note, as are those in ``ignore``. With ``transpose`` the source
    has a column for each person. A ``long`` table has three columns of data, and may name its goods by ids.
    Totals are left out, after ``convert``. With ``insist``, or among ``ranks``, a name such as “Total Gym” is none.

    A first column of bare numbers may hold values, which would be lost if they were taken for names. In a file that
    is an error. A frame's rows go by its index instead, or are numbered.
    """
    if transpose and (long or person is not None):
        raise InputError(
            msg("--transpose reads the people from the header, so it goes with neither --person nor --long."),
            "transpose",
        )
    frame = _is_frame(source)
    if frame and getattr(getattr(source, "index", None), "nlevels", 1) > 1 and not long and person is None:
        raise InputError(msg("The frame's index has several levels. Keep one that names the people."), "person")
    without_sums = without_long_sums if long else partial(without_subtotals, transpose=transpose)

    def arrange(grid: Grid) -> Grid:
        grid.require_columns()
        grid = _with_choices_numbered(grid) if ranks else grid
        if not (reading.get("no_header") or reading.get("columns")):
            check_header(grid)
        grid = _arranged(
            grid, person=person, ignore=several(ignore), long=long, needs_names=not frame, transpose=transpose
        )
        if transpose:
            grid.require_columns()
        if not ranks:
            grid.require_unmerged()
        return without_sums(convert(grid), insist=insist, ranks=ranks)

    read = replace(ReadSpec.from_options(**reading), ignored=several(ignore))
    grid = grid_of(source, read, (), arrange, [*several(person), *read.ignored])
    grid = _transposed(grid) if transpose else grid
    check_summaries(grid, long=long)
    if transpose or long or person is not None or holding(grid.header[0], ()):
        return grid
    heading = fold(grid.header[0]).replace("_", " ")
    if not all(is_number(cells[0]) for cells in grid.rows) or _NAMES_A_PERSON.search(heading):
        return grid
    if not frame:
        raise InputError(
            msg(
                "The first column, {name:q}, holds only numbers, so it may be values and not names. "
                "Add a column of names before it or, if these numbers are the names, call it “id”.",
                name=grid.header[0],
            ),
            "values",
        )
    if grid.header[0] not in map(str, source.columns):
        # The first column is the frame's index.
        return grid
    rows = tuple((name, *cells) for name, cells in zip(numbered("P", len(grid.rows)), grid.rows, strict=True))
    note = msg("The table has no column of names, so its rows are called P1, P2 and so on.")
    return replace(grid, header=("", *grid.header), rows=rows, notes=(*grid.notes, note))


def _with_choices_numbered(grid: Grid) -> Grid:
    """“Choices”, merged over three columns, is the first, the second and the third."""
    header = list(grid.header)
    for at in (
        at for at, name in enumerate(header) if re.fullmatch("choices|preferences|tercihler(i|iniz)?", fold(name))
    ):
        spanned = len(list(takewhile(not_, header[at + 1 :])))
        if spanned:
            header[at : at + spanned + 1] = (f"Choice {number}" for number in range(1, spanned + 2))
    return replace(grid, header=tuple(header))


def people_first(grid: Grid) -> Grid:
    """A form's export as `read_people` lays it out. Where that is not clear, the table stays as it is."""
    try:
        return _arranged(grid, person=None, ignore=(), long=False, needs_names=True)
    except InputError:
        return grid


def _arranged(
    grid: Grid, *, person: str | None, ignore: Sequence[str], long: bool, needs_names: bool, transpose: bool = False
) -> Grid:
    """The names first, and then the answers alone."""
    grid = without_row_numbers(
        grid, person=person, ignore=ignore, long=long, transpose=transpose, needs_names=needs_names
    )
    ignored = {grid.column(name, field="ignore") for name in ignore}
    unheaded = _unheaded(grid.header)
    ignored |= {at for at in unheaded if not any(cells[at] for cells in grid.rows)}
    columns = {at: [cells[at] for cells in grid.rows] for at in range(len(grid.header)) if at not in ignored}
    holdings = holdings_of(grid, columns, transpose=transpose)
    named = [at for at, cells in columns.items() if holdings[at] == "name" and any(cells)]
    if not named and "surname" not in holdings.values():
        named = [at for at, cells in columns.items() if holdings[at] == "first name" and any(cells)]
    # A first column of bare numbers, or of the same words as the answers, names the people only if no other does.
    in_doubt = named and not long and 0 in columns and not holdings[0]
    if not long and 0 in columns and not holdings[0] and _are_time_stamps(columns[0], beside_names=bool(named)):
        holdings[0] = "time"
    elif in_doubt and (not all(columns[0]) or holds_answers(columns, holdings)):
        numbers_them = len(grid.rows) > (2 if named[0] == 1 else 5) and grid.counts_its_rows
        holdings[0] = "id" if numbers_them or _NAMES_A_PERSON.search(heading_words(grid.header[0])) else None
        person = person or grid.header[named[0]]
    elif in_doubt and person is None and len(set(columns[0])) < len(set(columns[named[0]])):
        problem = msg(
            "Both {names:q} could name the people. Say which with --person, and leave the other out with --ignore.",
            names=[grid.header[0], grid.header[named[0]]],
        )
        raise InputError(problem, "person")
    if not long:
        _join_date_and_time(grid.header, columns, holdings)
    choices_first = bool(re.search(r"choice|preference|ranking|tercih", fold(grid.header[0])))
    if person is not None:
        naming = [grid.column(person, field="person")]
    else:
        naming = _naming(columns, holdings, long=long, choices_first=choices_first)
        if naming == [0] and holdings[0] == "id" and not (long or transpose):
            naming = _own_ids(grid.header, columns, holdings) or naming
        # The rows of a rota are its dates.
        naming = naming or list(columns)[:transpose]
    if not naming and (needs_names or not columns):
        raise InputError(
            msg("No column seems to hold the people's names. Add one, or say which it is with --person."), "person"
        )
    is_named = person is not None or (transpose and may_name_a_good(grid.header[0]))
    if grid.index and not is_named and (len(columns) == 2 if long else _is_unnamed(grid, naming, columns, holdings)):
        return _arranged(grid.named_by_index(), person=None, ignore=ignore, long=long, needs_names=needs_names)
    answers = [at for at in columns if at not in naming]
    # A long table's goods may be course ids, so its ids go last, and only while there are too many columns.
    spare = sorted((at for at in answers if holdings[at]), key=lambda at: holdings[at] == "id")
    spare = sorted(spare[: max(len(answers) - 2, 0)] if long else spare)
    answers = [at for at in answers if at not in spare]
    names = [[cells[at] for cells in grid.rows] for at in naming]
    if len(names) > 1:
        names = [[" ".join(filter(None, parts)) for parts in zip(*names, strict=True)]]
    rows = tuple(zip(*names, *(columns[at] for at in answers), strict=True))
    notes = grid.notes
    if spare:
        left_out = [grid.header[at] for at in spare]
        notes += (msg("Left out {names:q}: a name, id, time or address is not an answer.", names=left_out),)
    header = tuple("" if at in unheaded else grid.header[at] for at in (*naming[:1], *answers))
    if len(naming) > 1 and heading_words(header[0]) == "first":
        header = ("name", *header[1:])
    check_ids_whole(names[0] if names else (), header[0])
    identities = _identities([(grid.header[at], columns[at]) for at in spare])
    timed = [columns[at] for at in reversed(spare) if holdings[at] == "time" and any(columns[at])]
    stamps = min(timed, key=lambda cells: cells.count(""), default=[])
    ids = tuple((grid.header[at], columns[at]) for at in spare if holdings[at] in ("id", "surname"))
    return replace(grid, header=header, rows=rows, notes=notes, identities=identities, ids=ids, stamps=stamps)


def _own_ids(header: Sequence[str], columns: dict[int, list[str]], holdings: dict[int, Holding | None]) -> list[int]:
    """A student's number, where the first column only counts a form's answers or a frame's rows."""
    ids = [at for at, cells in columns.items() if at and holdings[at] == "id" and all(cells)]
    # An answer that was deleted leaves a gap.
    if says_whose_id(header[0]) or not all(
        cell.isdecimal() and int(cell[:9]) <= 2 * len(columns[0]) for cell in columns[0]
    ):
        return []
    return [at for at in ids if says_whose_id(header[at]) or (fold(header[0]), fold(header[at])) == ("index", "id")][:1]


def _join_date_and_time(
    header: Sequence[str], columns: dict[int, list[str]], holdings: dict[int, Holding | None]
) -> None:
    """A time stamp may be in two columns. Each then gets the whole."""
    for at in [at for at in columns if holdings[at] == "time" and at + 1 in columns and ":" not in columns[at][0]]:
        times = columns[at + 1]
        if heading_words(header[at + 1]) in ("time", "saat") and all(map(_CLOCK_TIME.fullmatch, times)):
            columns[at], holdings[at + 1] = list(map(" ".join, zip(columns[at], times, strict=True))), "time"
            columns[at + 1] = columns[at]


def _unheaded(header: Sequence[str]) -> set[int]:
    """Where no good has a heading of its own, these serve as names."""
    found = {at for at, heading in enumerate(header) if at and is_placeholder(heading)}
    return found if len(found) < len(header) - 1 else set()


def _is_unnamed(
    grid: Grid, naming: list[int], columns: dict[int, list[str]], holdings: dict[int, Holding | None]
) -> bool:
    """Whether the column that would name the people, if there is one, is just the first of their answers."""
    if not naming:
        return True
    heading = heading_words(grid.header[naming[0]])
    return not (holdings[naming[0]] or _NAMES_A_PERSON.search(heading)) and holds_answers(columns, holdings, naming[0])


def _are_time_stamps(cells: Sequence[str], *, beside_names: bool) -> bool:
    """Under any heading. Days and shifts may be the rows of a table, but are not timed to the second."""
    if not (beside_names or any(_TO_THE_SECOND.search(cell) for cell in cells[:_GLANCE])):
        return False
    from evenhand.tables._dates import is_date

    filled = list(filter(None, cells[:_GLANCE]))
    return bool(filled) and all(map(is_date, filled))


def _identities(columns: Sequence[tuple[str, list[str]]]) -> tuple[str, list[str]] | None:
    """A student's number, or else e-mail addresses. A form's own “ID” or “Respondent ID” only numbers the answers."""
    ids = [(name, cells) for name, cells in columns if says_whose_id(name) and "respondent" not in fold(name)]
    emails = [(name, [cell if "@" in cell else "" for cell in cells]) for name, cells in columns]
    return next((column for column in ids + emails if any(column[1])), None)


def _naming(
    columns: dict[int, list[str]], holdings: dict[int, Holding | None], *, long: bool, choices_first: bool
) -> list[int]:
    """The column of names, or the two of first names and surnames. The first column, unless it says otherwise."""
    filled = [at for at, cells in columns.items() if any(cells)]
    first: dict[Holding | None, int] = {holdings[at]: at for at in reversed(filled)}
    if not filled or (holdings[min(columns)] is None and not choices_first) or (long and len(columns) == 3):
        return list(columns)[:1]
    if "first name" in first and "surname" in first:
        return [first["first name"], first["surname"]]
    if named := [first[kind] for kind in ("name", "first name", "surname") if kind in first]:
        return named[:1]
    # Words straight after an id or a time stamp are names only where the rest are numbers: else they are choices.
    worded = [at for at in filled if holdings[at] is None and not any(map(is_number, set(columns[at])))]
    if not long and worded == [first.get(None)] and sum(holdings[at] is None for at in filled) > 1:
        return worded
    return [first[kind] for kind in ("id", "address") if kind in first][:1]


@dataclass(frozen=True, kw_only=True)
class _Transposed(Grid):
    """A table read the other way, whose errors still point into the file as it is."""

    original: Grid

    def place(self, row: int, column: int | None = None) -> Message:
        if not column:
            return msg("the header, column {number:d}", number=row + 2)
        return self.original.place(column - 1, row + 1)


def _transposed(grid: Grid) -> Grid:
    if len(grid.header) < 2:
        raise InputError(
            msg("With --transpose, the table needs a column for each person, after the first."), "transpose"
        )
    # After “Item”, the figures under “Lot” are judged as any others.
    if not names_a_good(grid.header[0]) and names_a_good(second := grid.header[1]):
        problem = msg(
            "{name:q} would be a person. Leave it out with --ignore or, if it names the goods, leave out {first:q}.",
            name=second,
            first=grid.header[0],
        )
        raise InputError(problem, "ignore")
    header, *rows = zip(grid.header, *grid.rows, strict=True)
    facts: dict[str, Any] = vars(grid) | {"header": header, "rows": tuple(rows), "lines": (1,) * len(rows)}
    facts |= {"identities": None, "ids": (), "stamps": ()}
    return _Transposed(**facts, original=grid)
