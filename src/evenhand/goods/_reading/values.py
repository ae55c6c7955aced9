"""Who values what, from a table, a mapping or an array."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._pairs import MOST_DENSE, Pairs, Wholes
from evenhand.goods._reading.layout import check_answers, good_names
from evenhand.goods._reading.names import distinct
from evenhand.goods._reading.numbers import whole_numbers
from evenhand.goods._reading.spellings import check_none_twice
from evenhand.i18n import Message, msg
from evenhand.tables import Grid, numbered

_MOST_PEOPLE = 50_000
# Where each person lists only a few of the goods, just those are kept. An allocation still takes a byte for each pair.
_MOST_SPARSE = 200_000_000
_FEWEST_SPARSE = 1_000_000
_SPARSENESS = 5


@dataclass(frozen=True)
class Values:
    people: tuple[str, ...]
    goods: tuple[str, ...]
    wholes: Wholes | Pairs
    denominator: int
    notes: tuple[Message, ...] = ()
    #: Whether the goods are just those that somebody listed, so that there may be others.
    partial: bool = False


def is_list(source: object) -> bool:
    return isinstance(source, list | tuple | range) or (isinstance(source, np.ndarray) and source.ndim > 0)


def from_wide_table(grid: Grid, *, blank_is_zero: bool) -> Values:
    """A row for each person, name first, and a column for each good."""
    check_answers(grid)
    goods = distinct(good_names(grid.header[1:]), lambda at: msg("the header, column {number:d}", number=at + 2))
    check_size(len(grid.rows), len(goods))

    def place(position: int) -> Message:
        return grid.place(position // len(goods), position % len(goods) + 1)

    cells = list(chain.from_iterable(grid.numbers()))
    wholes, denominator = whole_numbers(_filled(cells, place, blank_is_zero), place)
    people = distinct([cells[0] for cells in grid.rows], grid.place)
    check_none_twice(people, grid.place)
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
        if not (person and good):
            distinct([""], lambda _: grid.place(row))  # noqa: B023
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
    return replace(from_data(table), notes=grid.notes)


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
        check_none_twice(goods if others else (), _entry)
        if len(people) * len(goods) > max(_FEWEST_SPARSE, _SPARSENESS * sum(map(len, rows))):
            return _sparse(people, goods, keys, rows)
        check_size(len(people), len(goods))
        alike = not others and len(keys) == len(first)
        cells = list(chain.from_iterable(row.values() if alike else [row.get(key, 0) for key in keys] for row in rows))
    elif all(map(is_list, rows)):
        goods = tuple(numbered("g", len(rows[0])))
        check_size(len(people), len(goods))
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
    return Values(people, goods, wholes.reshape(len(people), -1), denominator, partial=isinstance(rows[0], Mapping))


def _sparse(people: tuple[str, ...], goods: tuple[str, ...], keys: list[Any], rows: list[Mapping[Any, Any]]) -> Values:
    check_size(len(people), len(goods), sparse=True)
    positions = {key: good for good, key in enumerate(keys)}
    owners = np.arange(len(rows)).repeat(list(map(len, rows)))
    listed = np.array([positions[key] for row in rows for key in row], dtype=np.int64)

    def place(at: int) -> Message:
        return msg("person {person:q}, good {good:q}", person=people[owners[at]], good=goods[listed[at]])

    wholes, denominator = whole_numbers([value for row in rows for value in row.values()] or [0], place)
    # Values are multiplied by seats, of which there may be as many as there are people.
    wholes = wholes if int(wholes.max()) * len(people) * len(goods) < 2**62 else wholes.astype(object)
    pairs = Pairs.sorted((len(people), len(goods)), owners, listed, wholes[: len(listed)])
    return Values(people, goods, pairs[pairs.values > 0], denominator, partial=True)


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
    return distinct([str(key) for key in keys], _entry)


def _entry(position: int) -> Message:
    return msg("entry {number:d}", number=position + 1)


def check_size(people: int, goods: int, *, sparse: bool = False) -> None:
    most = _MOST_SPARSE if sparse else MOST_DENSE
    if not people or not goods:
        raise InputError(
            msg("There is nothing to divide. Give a row for each person, with a name and a value for each good.")
        )
    if people > _MOST_PEOPLE or people * goods > most:
        raise InputError(
            msg(
                "{people} people and {goods} goods are past the limit of {most} people and {pairs} values. "
                "Divide them in parts.",
                people=people,
                goods=goods,
                most=_MOST_PEOPLE,
                pairs=most,
            )
        )


def _wrong_shape() -> InputError:
    return InputError(
        msg(
            "The values need an entry for each person: either a mapping from goods to numbers for "
            "all, or a list of numbers for all."
        )
    )
