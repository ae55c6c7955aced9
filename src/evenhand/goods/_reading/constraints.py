"""Seats, loads, entitlements, clashes and barred goods, from Python data or from a registrar's tables."""

import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._instance import Counts
from evenhand.goods._reading.names import Names, place_in, repeated
from evenhand.goods._reading.numbers import exact_number
from evenhand.goods._reading.values import is_list
from evenhand.i18n import Message, msg
from evenhand.tables import Grid, is_number, is_table, read_grid

_MOST_UNEQUAL = 10**6
_MOST_SEATS = 10**18
# A table with more than two columns says by one of these headers which holds the numbers.
_HEADERS = {
    "seats": ("seats", "capacity", "copies", "quantity", "kontenjan", "kapasite", "adet"),
    "loads": ("load", "loads", "max courses", "capacity", "yük", "ders yükü", "ders sayısı"),
    "entitlements": ("entitlement", "entitlements", "share", "weight", "pay", "hak", "hisse"),
}

Entry = tuple[object, object, Message]


@dataclass
class Reader:
    """Reads what is said about given people and goods, and collects a note of whatever it assumes."""

    people: Names
    goods: Names
    notes: list[Message] = field(default_factory=list)

    def seats(self, source: Any) -> Counts:
        seats = self._numbers(source, self.goods, "seats", whole=True)
        if unlisted := _unlisted(self.goods, seats):
            self.notes.append(msg("No number of seats was given for {names:q}, so each has one.", names=unlisted))
        return np.array([min(int(seats.get(good, 1)), _MOST_SEATS) for good in range(len(self.goods))])

    def loads(self, source: Any) -> Counts:
        loads, most = self._numbers(source, self.people, "loads", whole=True), len(self.goods)
        if unlisted := _unlisted(self.people, loads):
            self.notes.append(
                msg("No load was given for {names:q}, so they may take any number of goods.", names=unlisted)
            )
        return np.array([min(int(loads.get(person, most)), most) for person in range(len(self.people))])

    def weights(self, source: Any) -> tuple[int, ...]:
        shares = self._numbers(source, self.people, "entitlements", whole=False)
        if lacking := [name for person, name in enumerate(self.people.names) if not shares.get(person)]:
            raise InputError(
                msg("Everybody needs an entitlement above 0, and there is none for {names:q}.", names=lacking),
                "entitlements",
            )
        if max(shares.values()) > _MOST_UNEQUAL * min(shares.values()):
            raise InputError(
                msg("One entitlement is past the limit of {n} times another. Check them.", n=_MOST_UNEQUAL),
                "entitlements",
            )
        denominator = math.lcm(*(share.denominator for share in shares.values()))
        wholes = [int(shares[person] * denominator) for person in range(len(self.people))]
        common = math.gcd(*wholes)
        return tuple(whole // common for whole in wholes)

    def pairs(self, source: Any, owners: Names, option: str) -> Iterator[tuple[int, int]]:
        """Each owner with each of the goods listed for it."""
        for owner, listed, place in self._lists(source, owners, option):
            position = owners.find(owner, place, option)
            for good in listed:
                yield position, self.goods.find(good, place, option)

    def table(self, source: Any, owners: Names) -> Grid:
        """A table, with its column of names put first. If its first row holds a name, that is not a header."""
        grid = read_grid(source)
        columns = range(len(grid.header))
        named = [at for at in columns if any(owners.get(cells[at]) is not None for cells in grid.rows)]
        if len(named) == 1:
            order = sorted(columns, key=lambda at: at not in named)
            header, *rows = (tuple(cells[at] for at in order) for cells in (grid.header, *grid.rows))
            grid = replace(grid, header=header, rows=tuple(rows))
        self.notes += grid.notes
        if grid.source and owners.get(grid.header[0]) is not None:
            lines = (grid.lines[0] - 1, *grid.lines)
            return replace(grid, header=("",) * len(grid.header), rows=(grid.header, *grid.rows), lines=lines)
        return grid

    def _lists(self, source: Any, owners: Names, option: str) -> Iterator[tuple[object, list[Any], Message]]:
        if is_table(source):
            grid = self.table(source, owners)
            skipped = {
                at
                for at in range(len(grid.header))
                if at > 1 and grid.header[at].casefold() in ("value", "note", "reason")
            }
            for row, (owner, *cells) in enumerate(grid.rows):
                listed = [good for at, cell in enumerate(cells, 1) if at not in skipped for good in self._split(cell)]
                yield owner, listed, grid.place(row)
        elif isinstance(source, Mapping):
            for owner, listed in source.items():
                yield (
                    owner,
                    list(listed) if is_list(listed) or isinstance(listed, Set) else [listed],
                    place_in(option, owner),
                )
        elif (is_list(source) or isinstance(source, Set)) and all(is_list(pair) and len(pair) == 2 for pair in source):
            for owner, good in source:
                yield owner, [good], place_in(option)
        else:
            raise InputError(
                msg(
                    "Give {option:q} as a table, a mapping from names to lists of goods, or a list of pairs.",
                    option=option,
                ),
                option,
            )

    def _split(self, cell: str) -> list[str]:
        if self.goods.get(cell) is not None:
            return [cell]
        return [part.strip() for part in re.split("[,;|]", cell) if part.strip()]

    def _numbers(self, source: Any, owners: Names, option: str, *, whole: bool) -> dict[int, Fraction]:
        numbers: dict[int, Fraction] = {}
        strangers: list[Entry] = []
        for name, value, place in self._entries(source, owners, option):
            position = owners.get(name)
            if position is None:
                strangers.append((name, value, place))
                continue
            if position in numbers:
                raise repeated(str(name), place, option)
            numbers[position] = number = exact_number(value, lambda: place, option)  # noqa: B023
            if whole and number.denominator > 1:
                raise InputError(
                    msg("{value} is not a whole number ({place}). Write one.", value=number, place=place), option
                )
        # A catalogue may list more than is being divided. Where a name is also left out, it is likelier a misspelling.
        if strangers and (len(numbers) < len(owners) or not whole):
            owners.find(strangers[0][0], strangers[0][2], option)
        if strangers:
            self.notes.append(
                msg("Left out {names:q}, for which there are no values.", names=[str(name) for name, _, _ in strangers])
            )
        return numbers

    def _entries(self, source: Any, owners: Names, option: str) -> list[Entry]:
        if isinstance(source, str) and not os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a long text)
            source = _typed(source, option)
        if is_table(source):
            grid = self.table(source, owners)
            column = _number_column(grid, option)
            return [
                (cells[0], "" if number is None else number, grid.place(row))
                for row, (cells, (number,)) in enumerate(zip(grid.rows, grid.numbers([column]), strict=True))
            ]
        if isinstance(source, _Pairs):
            named = list(source)
        elif hasattr(source, "items"):
            named = list(source.items())
        elif not is_list(source):
            named = [(name, source) for name in owners.names]
        elif len(source) == len(owners):
            named = list(zip(owners.names, source, strict=True))
        else:
            raise InputError(
                msg(
                    "The list of {option:q} has length {n}, and needs length {needed}.",
                    option=option,
                    n=len(source),
                    needed=len(owners),
                ),
                option,
            )
        return [(name, value, place_in(option, name)) for name, value in named]


class _Pairs(list[tuple[str, str]]):
    """Names and numbers as they were typed, where a name may have been typed twice."""


def _typed(text: str, option: str) -> Any:
    """What was typed in place of a file's name: 3, or 2,1,1, or A=2,B=1."""
    parts = [part.strip() for part in re.split(";" if ";" in text else ",", text)]
    if all("=" in part for part in parts):
        return _Pairs((name.strip(), number) for name, _, number in (part.rpartition("=") for part in parts))
    parts = [part.strip() for part in text.split(":")] if ":" in text else parts
    if all(map(is_number, parts)):
        return exact_number(text, lambda: place_in(option), option) if len(parts) == 1 else parts
    return Path(text)


def _number_column(grid: Grid, option: str) -> int:
    if len(grid.header) == 2:
        return 1
    if header := next(filter(grid.has, _HEADERS[option]), None):
        return grid.column(header)
    raise InputError(
        msg(
            "The table of {option:q} needs names in its first column, and numbers in its only other "
            "one or in one called {header:q}.",
            option=option,
            header=_HEADERS[option][0],
        ),
        option,
    )


def _unlisted(names: Names, numbers: Mapping[int, Fraction]) -> Sequence[str]:
    return [name for position, name in enumerate(names.names) if position not in numbers]
