"""What is said about people and goods, from Python data or from a registrar's tables."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.goods._reading.kinds import check_unit, says_percent
from evenhand.goods._reading.layout import check_not_percentages
from evenhand.goods._reading.list_tables import check_not_blocks, listed_cells
from evenhand.goods._reading.names import Names, OpenNames, listed_in, place_in, repeated
from evenhand.goods._reading.numbers import as_money, exact_number
from evenhand.goods._reading.side_names import table_by_name
from evenhand.goods._reading.side_tables import (
    Role,
    is_headed_for,
    lone_column,
    number_columns,
    with_unit_joined,
)
from evenhand.goods._reading.values import is_list
from evenhand.i18n import Message, msg
from evenhand.spelling import flag
from evenhand.tables import (
    Grid,
    fold,
    heading_words,
    is_number,
    is_table,
    with_columns,
)

_OF_GOODS = ("seats", "min_seats", "min_to_run", "credits")
_LOADS = ("loads", "goods_load", "credit_load")
_OF_SHARERS = ("entitlements", "shares", "budgets")
_OF_FULL_TIME = re.compile(r"\b(fte|time|çalişma)\b")
#: The first that fits. No option lists what a person may have.
_LIST_HEADINGS = {
    "barred": r"\b(barred|excluded|ineligible|cannot|can t|conflicts?|yasak\w*|alama\w+"
    r"|not (allowed|eligible|permitted))\b",
    "fixed": r"\b(fixed|pre ?assigned|sabit)\b",
    "allowed": r"\b(allowed|eligible|permitted|(can|may) (take|have|do)|alabil\w+|yapabil\w+"
    r"|prerequisites? (passed|met))\b",
}

Entry = tuple[object, object, Message]


@dataclass
class Numbers:
    """One number for each of some people or goods, or the same for all."""

    option: str
    by_position: dict[int, Fraction] = field(default_factory=dict)
    for_all: Fraction | None = None
    heading: str = ""
    #: Whether it is a further column of a table that was given for something else.
    implied: bool = False
    #: The first number that is not whole, and where it stands.
    fraction: tuple[Fraction, Message] | None = None
    #: Whether they were written as parts of a whole, such as 50% or 1/3, and not as a ratio.
    parts: bool = False

    def get(self, position: int, default: Fraction) -> Fraction:
        return self.by_position.get(position, default if self.for_all is None else self.for_all)

    def values(self) -> Iterable[Fraction]:
        return self.by_position.values() if self.for_all is None else [self.for_all]

    def unlisted(self, names: Names) -> list[str]:
        return [name for at, name in enumerate(names.names) if self.for_all is None and at not in self.by_position]

    def check_whole(self) -> None:
        if self.fraction:
            whole_number(*self.fraction, self.option)


def whole_number(value: object, place: Message, option: str) -> int:
    if (number := exact_number(value, lambda: place, option)).denominator > 1:
        raise InputError(msg("{value} is not a whole number ({place}). Write one.", value=number, place=place), option)
    return int(number)


@dataclass
class Reader:
    """Reads what is said about given people and goods, and collects a note of whatever it assumes."""

    people: Names
    goods: Names
    notes: list[Message] = field(default_factory=list)
    #: Whether a good that nobody rated matters, as it does under minimums.
    needs_every_good: bool = False
    #: The options that are given, of which several may name one table, and some say how to read it.
    given: Mapping[str, Any] = field(default_factory=dict)
    _numbers: list[tuple[Role, Numbers]] = field(default_factory=list)

    def read_numbers(self, source: Any, option: Role) -> None:
        """Take in an option that gives numbers, and any further numbers in its table."""
        owners = self.goods if option in _OF_GOODS else self.people
        if is_table(source := _typed(source, option)):
            self.read_columns(self._table_of(option, source, owners), owners, option)
        else:
            self._numbers.append((option, self._from_data(source, owners, option)))

    def read_columns(self, grid: Grid, owners: Names, option: Role | None) -> None:
        columns = number_columns(grid, option, self.notes, of_goods=owners is self.goods)
        self.needs_every_good |= bool(columns.keys() & {"min_seats", "min_loads"})
        for role, column in columns.items():
            asked = role == option or (option == "loads" and role in _LOADS)
            entries = _cells(grid, column, option, optional=not asked or role.startswith("min_"))
            numbers = Numbers(option or "timetable", heading=grid.header[column], implied=not asked)
            self._numbers.append((role, self._filled(numbers, entries, owners)))
            if role == "entitlements":
                _find_parts(numbers, [cells[column] for cells in grid.rows])

    def amounts(
        self, source: Any, owners: Names, option: str, *, whole: bool = False, money: bool = False
    ) -> dict[int, Fraction]:
        """One plain number for some or all of the owners, from an option that is no constraint.

        ``money`` is a limit on payments, where an empty cell sets none.
        """
        if isinstance(source, Grid) or is_table(source := _typed(source, option)):
            grid = source if isinstance(source, Grid) else self.lone_table(source, owners, option)
            self.notes += grid.notes
            if money:
                check_not_percentages(grid, long=True)
                grid = as_money(grid)
            numbers = self._filled(Numbers(option), _cells(grid, 1, option, optional=money), owners)
        else:
            numbers = self._from_data(source, owners, option)
        if whole:
            numbers.check_whole()
        return numbers.by_position if numbers.for_all is None else dict.fromkeys(range(len(owners)), numbers.for_all)

    def lone_table(self, source: Any, owners: Names, option: str) -> Grid:
        """An option's names and its one column of numbers, as written. `amounts` takes it, notes and all."""
        own = replace(self, notes=[])
        grid = own._table_of(option, source, owners)
        column = lone_column(grid, option, own.notes)
        grid = with_unit_joined(grid, column) if option == "budgets" else grid
        return replace(with_columns(grid, [0, column]), notes=tuple(own.notes))

    def listed_goods(self, source: Any, option: str) -> list[str] | None:
        """The goods that an option gives numbers for, or None if it names none."""
        if is_table(source := _typed(source, option)):
            names = (cells[0] for cells in self.table(source, self.goods, option).rows)
            return list(dict.fromkeys(filter(None, names))) or None
        if isinstance(source, _Pairs) or hasattr(source, "items"):
            return list(dict.fromkeys(str(name) for name, _, _ in _entries(source, self.goods, option)))
        return None

    def numbers(self) -> dict[Role, Numbers]:
        """All the numbers, by what they say. An option's own come before a further column of another's table."""
        asked = {role: numbers for role, numbers in self._numbers if not numbers.implied}
        found = dict(asked)
        for role, numbers in self._numbers:
            same = (other for other in found.values() if other.by_position == numbers.by_position)
            if not numbers.implied or any(other.heading == numbers.heading for other in same):
                continue
            if role in found or (role in _LOADS and asked.keys() & set(_LOADS)):
                option = flag("loads" if role in _LOADS else found[role].option)
                self.notes.append(
                    msg("{flag} takes the place of the column {name:q}.", flag=option, name=numbers.heading)
                )
            else:
                found[role] = numbers
        return found

    def pairs(self, source: Any, owners: Names, option: str) -> Iterator[tuple[int, int]]:
        """Each owner with each of the goods listed for it."""
        for owner, listed, place in self._lists(source, owners, option):
            position = owners.find(owner, place, option)
            for good in listed:
                yield position, self.goods.find(good, place, option)

    def table(self, source: Any, owners: Names, option: str) -> Grid:
        grid = table_by_name(source, option, self.given, self.people, self.goods, of_goods=owners is self.goods)
        self.notes += grid.notes
        return grid

    def _table_of(self, option: str, source: Any, owners: Names) -> Grid:
        """An option's table, less the columns of other options that name the same table."""
        grid = self.table(source, owners, option)
        others = [other for other, theirs in self.given.items() if other != option and _same(theirs, source)]
        kept = [
            at
            for at, heading in enumerate(grid.header)
            if not at or not any(is_headed_for(heading, other) or _is_share(heading, other) for other in others)
        ]
        return with_columns(grid, kept) if len(kept) > 1 else grid

    def _lists(self, source: Any, owners: Names, option: str) -> Iterator[tuple[object, list[Any], Message]]:
        if isinstance(source, str) and "=" in source and not os.path.exists(source):  # noqa: PTH110
            for part in re.split(r"[,;](?=[^,;=]*=)", source):
                owner, _, goods = part.partition("=")
                yield owner.strip(), self.split(goods.strip()), place_in(flag(option))
        elif is_table(source):
            grid = self.table(source, owners, option)
            grid.require_columns()
            if option == "clashes":
                check_not_blocks(grid)
            for row, cells in enumerate(
                listed_cells(grid, self.goods, option, self._of_other_options(grid, source, option))
            ):
                yield grid.rows[row][0], [good for cell in cells for good in self.split(cell)], grid.place(row)
        elif isinstance(source, Mapping) and not any(isinstance(listed, Mapping) for listed in source.values()):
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

    def _of_other_options(self, grid: Grid, source: Any, option: str) -> set[int]:
        """The columns that say the opposite of an option. They are refused, unless the table is given for that too."""
        found = set()
        for at, heading in enumerate(grid.header[1:] if option in ("barred", "fixed") else (), 1):
            said = next(
                (name for name, form in _LIST_HEADINGS.items() if re.search(form, heading_words(heading))), option
            )
            if said != option and not _same(self.given.get(said), source):
                problem = msg(
                    "The column {name:q} does not seem to hold what {flag} takes. Delete it, or list the goods that "
                    "the flag asks for.",
                    name=heading,
                    flag=flag(option),
                )
                raise InputError(problem, option)
            found |= {at} if said != option else set()
        return found

    def split(self, cell: str) -> list[str]:
        """The goods in one cell. Numbers may be set apart by spaces alone."""
        if self.goods.get(cell) is not None:
            return [cell]
        if cell in ("-", "–", "—", "NA"):
            return []
        parts = listed_in(cell) or re.split(r"\s+" if re.fullmatch(r"[\d\s]+", cell) else "[,;|]", cell)
        return [good for part in parts if part.strip() for good in self._joined(self.goods.numbered(part.strip()))]

    def _joined(self, text: str) -> list[str]:
        """“Art and Chem” is two goods, if each is one and the whole is not."""
        if self.goods.get(text) is not None:
            return [text]
        parts = [part.strip() for part in re.split(r"[/&+]| and | ve ", text)]
        return parts if None not in map(self.goods.get, parts) else [text]

    def _from_data(self, source: Any, owners: Names, option: str) -> Numbers:
        if is_list(source) or hasattr(source, "items"):
            entries = _entries(source, owners, option)
            for _, value, place in entries:
                check_unit(value, place, option, option)
            _check_percentages(entries, option)
            parts = all(isinstance(value, str) and re.search("[%/]", value) for _, value, _ in entries)
            return self._filled(Numbers(option, parts=parts), entries, owners)
        number = exact_number(source, lambda: place_in(option), option)
        return Numbers(option, for_all=number, fraction=(number, place_in(option)) if number.denominator > 1 else None)

    def _filled(self, numbers: Numbers, entries: Iterable[Entry], owners: Names) -> Numbers:
        option, strangers = numbers.option, list[Entry]()

        def keep(position: int, name: object, value: object, place: Message) -> None:
            number = exact_number(value, lambda: place, option)
            # A timetable repeats a good for each of its meetings.
            if position in numbers.by_position and (option != "timetable" or numbers.by_position[position] != number):
                raise repeated(str(name), place, option)
            numbers.by_position[position] = number
            if number.denominator > 1:
                numbers.fraction = numbers.fraction or (number, place)

        for entry in entries:
            if (position := owners.get(entry[0])) is None:
                strangers.append(entry)
            else:
                keep(position, *entry)
        if strangers and self.needs_every_good and isinstance(owners, OpenNames) and owners.open:
            complete = len(numbers.by_position) == len(owners)
            for name, value, place in strangers:
                keep(owners.add(name) if complete else owners.find(name, place, option), name, value, place)
        elif strangers:
            # A catalogue may list more than is being divided. If a name is also left out, it is likelier misspelt.
            if not numbers.implied and len(numbers.by_position) < len(owners):
                raise owners.unknown(strangers[0][0], strangers[0][2], option)
            for name, value, place in strangers if option in _OF_SHARERS and not numbers.implied else ():
                if option == "budgets" or exact_number(value, lambda: place, option):  # noqa: B023
                    problem = msg(
                        "{name:q} ({place}) has no values, so the others would share everything. Add their values, "
                        "or take them out of {flag}.",
                        name=str(name),
                        place=place,
                        flag=flag(option),
                    )
                    raise InputError(problem, option)
            self.notes.append(
                msg("Left out {names:q}, for which there are no values.", names=[str(name) for name, _, _ in strangers])
            )
        return numbers


def _is_share(heading: str, option: str) -> bool:
    """“Pay” and “Hisse” are too loose to go by among goods, but not in a table that is given for entitlements."""
    return option == "entitlements" and heading_words(heading) in ("pay", "hisse")


def _same(one: Any, other: Any) -> bool:
    return one is other or (isinstance(one, str | Path) and isinstance(other, str | Path) and Path(one) == Path(other))


def _cells(grid: Grid, column: int, option: str | None, *, optional: bool) -> list[Entry]:
    try:
        if option != "timetable":
            with_columns(grid, [0, column]).require_unmerged()
        numbers = grid.numbers([column])
    except InputError as error:
        raise InputError(error.message, option) from error
    return [
        (cells[0], "" if number is None else number, grid.place(row, column if number is None else None))
        for row, (cells, (number,)) in enumerate(zip(grid.rows, numbers, strict=True))
        if number is not None or not optional
    ]


def _entries(source: Any, owners: Names, option: str) -> list[Entry]:
    if isinstance(source, _Pairs):
        named = list(source)
    elif hasattr(source, "items"):
        named = list(source.items())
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


def _find_parts(numbers: Numbers, cells: Sequence[str]) -> None:
    """A workbook holds 50% as 0.5, and a heading may hold the sign. Parts of full time make no whole."""
    signed = any("%" in cell for cell in cells)
    percentages = (signed or says_percent(numbers.heading)) and not _OF_FULL_TIME.search(fold(numbers.heading))
    if percentages and not signed and any(number > 1 for number in numbers.values()):
        numbers.by_position = {at: number / 100 for at, number in numbers.by_position.items()}
    numbers.parts = percentages or all(number < 1 for number in numbers.values())


def _check_percentages(entries: Sequence[Entry], option: str) -> None:
    """Beside 50%, a bare 25 would count as fifty times as much."""
    if percentage := next((value for _, value, _ in entries if isinstance(value, str) and "%" in value), None):
        for _, value, place in entries:
            if "%" not in str(value) and exact_number(value, lambda: place, option) > 1:  # noqa: B023
                problem = msg(
                    "{value:q} ({place}) and {other:q} are not in the same unit. Write all the numbers in one unit.",
                    value=str(value),
                    place=place,
                    other=percentage,
                )
                raise InputError(problem, option)


class _Pairs(list[tuple[str, str]]):
    """Names and numbers as they were typed, where a name may have been typed twice."""


def _typed(text: Any, option: str) -> Any:
    """What was typed in place of a file's name: 3, or 2,1,1, or A=2,B=1. Anything else stays as it is."""
    if not isinstance(text, str) or os.path.exists(text):  # noqa: PTH110 (Path.exists raises on a long text)
        return text
    parts = [part.strip() for part in re.split(";" if ";" in text else ",", text)]
    if all("=" in part for part in parts):
        return _Pairs((name.strip(), number) for name, _, number in (part.rpartition("=") for part in parts))
    parts = [part.strip() for part in text.split(":")] if ":" in text else parts
    if all(map(is_number, parts)):
        check_unit(text, place_in(option), option, option)
        return exact_number(text, lambda: place_in(option), option) if len(parts) == 1 else parts
    return Path(text)
