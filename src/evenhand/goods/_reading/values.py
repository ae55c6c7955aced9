"""Who values what, from a table, a mapping or an array."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._instance import Wholes
from evenhand.goods._reading.layout import check_answers, good_names
from evenhand.goods._reading.names import distinct
from evenhand.goods._reading.numbers import whole_numbers
from evenhand.i18n import Message, msg
from evenhand.tables import Grid, numbered

_MOST_PEOPLE = 50_000
_MOST_PAIRS = 50_000_000


@dataclass(frozen=True)
class Values:
    people: tuple[str, ...]
    goods: tuple[str, ...]
    wholes: Wholes
    denominator: int
    notes: tuple[Message, ...] = ()


def is_list(source: object) -> bool:
    return isinstance(source, list | tuple | range) or (isinstance(source, np.ndarray) and source.ndim > 0)


def from_wide_table(grid: Grid, *, blank_is_zero: bool) -> Values:
    """A row for each person, name first, and a column for each good."""
    check_answers(grid)
    goods = distinct(good_names(grid.header[1:]), lambda at: msg("the header, column {number:d}", number=at + 2))
    _check_size(len(grid.rows), len(goods))

    def place(position: int) -> Message:
        return grid.place(position // len(goods), position % len(goods) + 1)

    cells = list(chain.from_iterable(grid.numbers()))
    wholes, denominator = whole_numbers(_filled(cells, place, blank_is_zero), place)
    people = distinct([cells[0] for cells in grid.rows], grid.place)
    return Values(people, goods, wholes.reshape(len(people), -1), denominator, grid.notes)


def from_long_table(grid: Grid, *, blank_is_zero: bool) -> Values:
    """A row for each person, good and value. A pair that is not listed is worth 0."""
    if len(grid.header) != 3:
        raise InputError(
            msg("With --long the table needs three columns (person, good, value), and it has {n}.", n=len(grid.header)),
            "long",
        )
    cells = _filled([value for (value,) in grid.numbers([2])], lambda row: grid.place(row, 2), blank_is_zero)
    table: dict[str, dict[str, Any]] = {}
    for row, ((person, good, _), value) in enumerate(zip(grid.rows, cells, strict=True)):
        for name in (person, good):
            distinct([name], lambda _: grid.place(row))  # noqa: B023
        if good in table.setdefault(person, {}):
            raise InputError(
                msg(
                    "{person:q} values {good:q} a second time ({place}). Keep one row.",
                    person=person,
                    good=good,
                    place=grid.place(row),
                )
            )
        table[person][good] = value
    values = from_data(table)
    return Values(values.people, values.goods, values.wholes, values.denominator, grid.notes)


def from_data(data: Any, more_goods: Iterable[object] = ()) -> Values:
    """A mapping or list with an entry for each person, each a mapping from goods to values or a list of values."""
    if not isinstance(data, Mapping) and not is_list(data):
        raise _wrong_shape()
    rows = list(data.values() if isinstance(data, Mapping) else data)
    people = _keys(data) if isinstance(data, Mapping) else tuple(numbered("P", len(rows)))
    cells: Sequence[Any] | Wholes
    if all(isinstance(row, Mapping) for row in rows):
        first = list(rows[0]) if rows else []
        others = [row for row in rows if list(row) != first]
        keys = list(dict.fromkeys(chain(first, *others, more_goods)))
        goods = _keys(keys)
        _check_size(len(people), len(goods))
        alike = not others and len(keys) == len(first)
        cells = list(chain.from_iterable(row.values() if alike else [row.get(key, 0) for key in keys] for row in rows))
    elif all(map(is_list, rows)):
        goods = tuple(numbered("g", len(rows[0])))
        _check_size(len(people), len(goods))
        for person, row in zip(people, rows, strict=True):
            if len(row) != len(goods):
                raise InputError(
                    msg(
                        "The number of values is {n} for {person:q} but {expected} for {first:q}. "
                        "Give everybody one for each good.",
                        person=person,
                        n=len(row),
                        first=people[0],
                        expected=len(goods),
                    )
                )
        flat = isinstance(data, np.ndarray) and data.ndim == 2
        cells = np.asarray(data).ravel() if flat else list(chain.from_iterable(rows))
    else:
        raise _wrong_shape()

    def place(position: int) -> Message:
        person, good = divmod(position, len(goods))
        return msg("person {person:q}, good {good:q}", person=people[person], good=goods[good])

    wholes, denominator = whole_numbers(cells, place)
    return Values(people, goods, wholes.reshape(len(people), -1), denominator)


def _filled(cells: list[Any], place: Callable[[int], Message], blank_is_zero: bool) -> list[Any]:
    blank = next((position for position, cell in enumerate(cells) if cell is None), None)
    if blank is None:
        return cells
    if not blank_is_zero:
        raise InputError(
            msg(
                "A value is missing ({place}). Fill it in, or add --blank-is-zero to count empty cells as 0.",
                place=place(blank),
            ),
            "blank_is_zero",
        )
    zero = Fraction(0)
    return [zero if cell is None else cell for cell in cells]


def _keys(keys: Iterable[object]) -> tuple[str, ...]:
    return distinct([str(key) for key in keys], lambda position: msg("entry {number:d}", number=position + 1))


def _check_size(people: int, goods: int) -> None:
    if not people or not goods:
        raise InputError(
            msg("There is nothing to divide. Give a row for each person, with a name and a value for each good.")
        )
    if people > _MOST_PEOPLE or people * goods > _MOST_PAIRS:
        raise InputError(
            msg(
                "{people} people and {goods} goods are past the limit of {most} people and {pairs} values. "
                "Divide them in parts.",
                people=people,
                goods=goods,
                most=_MOST_PEOPLE,
                pairs=_MOST_PAIRS,
            )
        )


def _wrong_shape() -> InputError:
    return InputError(
        msg(
            "The values need an entry for each person: either a mapping from goods to numbers for "
            "all, or a list of numbers for all."
        )
    )
