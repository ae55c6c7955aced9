"""Reading a division that somebody else made."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

from evenhand.cake._axis import Axis, is_place
from evenhand.cake._instance import Instance, blaming
from evenhand.cake._pieces import Division, Interval, between
from evenhand.cake._result import FORMAT
from evenhand.errors import InputError, suggestion
from evenhand.i18n import Message, msg
from evenhand.tables import Grid, fold, is_table, json_or_source, read_side_table, with_columns

_MOST_INTERVALS = 100_000
_LENGTH = re.compile(r"(length|duration|width|size|uzunluk|süre)( ?\(.*\))?", re.IGNORECASE)
_UNIT = re.compile(r"[(\[](?:in )?(%|[^\W\d]+)[)\]]$")
_UNITS = (
    *("m|met(er|re)s?", "km|kilomet(er|re)s?", "cm|(centi|santi)met(er|re)s?", "ft|f(ee|oo)t", "yds?|yards?"),
    *("mi|miles?", "h|hrs?|hours?|saat", "mins?|minutes?|dk|dakika", "days?|gün", "weeks?|hafta", "%"),
)
_ENDS = (("start", "end"), ("from", "to"), ("başlangiç", "bitiş"))

#: A name, the two ends of an interval, and where they were found.
_Entry = tuple[str, Any, Any, Message]


def read_division(source: Any, instance: Instance, reading: Mapping[str, Any]) -> Division:
    """Read pieces on the instance's axis, or our own JSON, whose pieces are on [0, 1]. Anyone unlisted has nothing."""
    axis, document = instance.axis, json_or_source(source)
    if is_table(document):
        entries = list(_from_grid(read_side_table(source, "allocation", reading), axis))
    else:
        if isinstance(document, Mapping) and isinstance(document.get("format"), str):
            document, axis = _saved_pieces(document), Axis()
        entries = list(_from_mapping(document))
    if len(entries) > _MOST_INTERVALS:
        raise InputError(msg("A division can have at most {most} intervals.", most=_MOST_INTERVALS), "check")

    names = {fold(person): person for person in instance.valuations}
    intervals: dict[str, list[Interval]] = {person: [] for person in instance.valuations}
    for name, start, end, place in entries:
        with blaming(place, "check"):
            if fold(name) not in names:
                hint = suggestion(name, instance.valuations)
                raise InputError(msg("There are no values for {name:q}. {hint}", name=name, hint=hint))
            first, last = axis.point(start), axis.point(end, closing=True)
            if first > last:
                raise InputError(msg("The interval ends before it starts."))
            intervals[names[fold(name)]] += between(first, last)
    return {person: tuple(own) for person, own in intervals.items()}


def _saved_pieces(document: Mapping[str, Any]) -> Any:
    if document["format"] != FORMAT:
        raise InputError(
            msg(
                "The division has the format {found:q}, and this Evenhand reads {known:q}. "
                "Give the JSON of a cake, or upgrade Evenhand if it is a newer one.",
                found=document["format"],
                known=FORMAT,
            ),
            "check",
        )
    return document.get("pieces")


def _from_grid(grid: Grid, axis: Axis) -> Iterator[_Entry]:
    grid = _in_usual_order(grid)
    _check_are_ends(grid, axis)
    if len(grid.header) != 3 or is_place(grid.header[1]):
        raise InputError(
            msg("A division is a table with a header and three columns: the name, the start and the end."), "check"
        )
    times = axis.clock or ":" in grid.rows[0][1]
    ends: Sequence[Sequence[str | Fraction | None]] = [row[1:] for row in grid.rows] if times else grid.numbers()
    for row, (start, end) in enumerate(ends):
        yield grid.rows[row][0], "" if start is None else start, "" if end is None else end, grid.place(row)


def _in_usual_order(grid: Grid) -> Grid:
    """Where the headings say which is the start and which the end, they may stand anywhere, beside row numbers."""
    headings = list(map(fold, grid.header))
    for words in _ENDS:
        # Beside “From” and “Until”, “To” names the people.
        if all(headings.count(word) == 1 and is_place(grid.rows[0][headings.index(word)]) for word in words):
            names = [at for at, name in enumerate(headings) if name not in words]
            is_numbered = len(names) == 2 and grid.opens_with_index
            return with_columns(grid, [*names[is_numbered:], *map(headings.index, words)])
    return grid


def _check_are_ends(grid: Grid, axis: Axis) -> None:
    """A length, or a share of the line, would be taken for a place on it."""
    shares = () if axis.is_plain else (cell for cells in grid.rows for cell in cells[1:] if "%" in cell)
    if text := next(chain(filter(_LENGTH.fullmatch, grid.header[2:]), shares), None):
        problem = msg("{text:q} is no place on the axis. Give where each piece starts and where it ends.", text=text)
        raise InputError(problem, "check")
    for unit in filter(None, map(_UNIT.search, grid.header[1:])):
        if len({_known_unit(unit[1]), _known_unit(axis.unit)} - {None}) > 1:
            problem = msg(
                "The heading {heading:q} names another unit than the axis, which is in {unit:q}. Give the pieces in "
                "that unit.",
                heading=unit.string,
                unit=axis.unit,
            )
            raise InputError(problem, "check")


def _known_unit(word: str) -> str | None:
    return next((spellings for spellings in _UNITS if re.fullmatch(spellings, fold(word))), None)


def _from_mapping(document: Any) -> Iterator[_Entry]:
    shape = InputError(msg("A division gives each name a list of intervals, each with a start and an end."), "check")
    if not isinstance(document, Mapping):
        raise shape
    for name, piece in document.items():
        if isinstance(piece, str) or not isinstance(piece, Iterable):
            raise shape
        for interval in piece:
            if not isinstance(interval, list | tuple) or len(interval) != 2:
                raise shape
            yield str(name), interval[0], interval[1], msg("the piece of {name:q}", name=name)
