"""Pools and categories: named sets of goods, each with a limit."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from evenhand.errors import InputError
from evenhand.goods._instance import Group
from evenhand.goods._reading.constraints import Reader, whole_number
from evenhand.goods._reading.kinds import check_column
from evenhand.goods._reading.names import place_in
from evenhand.goods._reading.side_tables import is_for_a_pool, pass_over, role_of, without_nouns
from evenhand.goods._reading.values import is_list
from evenhand.goods._reading.withdrawn import check_none_withdrawn
from evenhand.i18n import Message, msg
from evenhand.tables import Grid, fold, heading_words, is_number, is_table, read_side_table

_GOODS = re.compile(
    r"((second|third|other|further|more|ikinci|üçüncü|diğer) )?"
    r"((good|item|place|project|course|section|paper|topic|member)s?"
    r"|(proje|ders|mal|yer|konu)(l[ae]r\w?)?)( ids?| ?\d+)?"
)
_GROUP = re.compile(r"(pool|category|supervisor|advis[eo]r|lecturer|havuz|kategori|danişman)( name| id| adi)?")
_KEYS = ("pool", "category", "name"), ("seats", "limit", "capacity"), ("goods", "items", "places")

#: A group's name, its limit, some of its goods, and where that is said.
_Entry = tuple[object, object, list[Any], Message]


def read_groups(source: Any, reader: Reader, option: str) -> tuple[Group, ...]:
    """A group may take several rows, so long as they agree on its limit."""
    limits: dict[str, int] = {}
    goods: dict[str, set[int]] = {}
    entries = _from_table(source, reader, option) if is_table(source) else _from_data(source, reader, option)
    for label, limit, listed, place in entries:
        name = str(label)
        if not name:
            raise InputError(msg("A name is missing ({place}). Every row needs one.", place=place), option)
        if limit is not None or name not in limits:
            number = whole_number("" if limit is None else limit, place, option)
            if limits.setdefault(name, number) != number:
                raise InputError(
                    msg("{name:q} has a second, different limit ({place}). Give it one.", name=name, place=place),
                    option,
                )
        goods.setdefault(name, set()).update(reader.goods.find(good, place, option) for good in listed)
    return tuple(Group(name, limits[name], frozenset(goods[name])) for name in sorted(limits) if goods[name])


def _from_table(source: Any, reader: Reader, option: str) -> Iterator[_Entry]:
    grid = read_side_table(source, option, reader.given, reader.goods.names, uneven=True)
    if grid.source and len(grid.header) > 2 and is_number(grid.header[0]) and is_number(grid.header[2]):
        raise _wrong_shape(option)
    is_row = grid.source and any(map(is_number, grid.header[1:2]))
    grid = without_nouns(grid.without_header() if is_row else grid)
    reader.notes += grid.notes
    columns = range(len(grid.header))
    listing = [at for at in columns if _GOODS.fullmatch(heading_words(grid.header[at]))]
    listing += [at for at in columns[min(listing, default=2) :] if not grid.header[at]]
    numeric = [at for at in columns if at not in listing and any(is_number(cells[at]) for cells in grid.rows)]
    headed = [at for at in columns if at not in listing and role_of(grid.header[at], of_goods=True) == "seats"]
    numeric = numeric if set(headed) & set(numeric) else numeric + headed
    roles = {at: role_of(grid.header[at], of_goods=True) for at in numeric}
    limit = [at for at in numeric if roles[at] == "seats"] or [at for at in numeric if at and not roles[at]]
    limit.sort(key=lambda at: not is_for_a_pool(grid.header[at]))
    rest = [at for at in columns if at not in listing + limit[:1]]
    if not listing and len(rest) > 1:
        listing, rest = [at for at in rest[1:] if at not in numeric or len(rest) == 2], rest[:1]
    # A project's title or its own seats may stand before the supervisor, and would make a group of each project.
    named = [at for at in rest if not roles.get(at) and _GROUP.fullmatch(heading_words(grid.header[at]))]
    rest = named or [at for at in rest if not roles.get(at)]
    if not (limit and listing and rest) or (rest[0] and len(rest) > 1 and not named):
        raise _wrong_shape(option)
    check_column(grid, limit[0], option, option)
    check_none_withdrawn(grid, option, frozenset(reader.goods.names), owner=rest[0])
    pass_over(grid, [at for at in numeric if at not in (limit[0], rest[0], *listing)], option, reader.notes)
    for at in (at for at in columns if at not in (*numeric, rest[0], *listing)):
        _check_lists_none(grid, at, listing, reader, option)
    # Dr A and dr. a have one capacity.
    spellings: dict[str, str] = {}
    for row, (cells, (number,)) in enumerate(zip(grid.rows, grid.numbers(limit[:1]), strict=True)):
        name = spellings.setdefault(fold(cells[rest[0]]).replace(". ", " "), cells[rest[0]])
        yield name, number, [good for at in listing for good in reader.split(cells[at])], grid.place(row)


def _check_lists_none(grid: Grid, at: int, listing: Sequence[int], reader: Reader, option: str) -> None:
    """Refuse a further column of goods, under a heading that does not say so. They would be left out of the group."""

    def goods_in(cells: Iterable[str]) -> set[int | None]:
        return {reader.goods.get(name) for cell in cells for name in reader.split(cell)}

    named = goods_in(cells[at] for cells in grid.rows)
    if None not in named and named - goods_in(cells[own] for cells in grid.rows for own in listing):
        problem = msg(
            "The column {name:q} also names goods, and would not count. If they belong to the group in that row, call "
            "it “goods 2”. If not, delete it.",
            name=grid.header[at],
        )
        raise InputError(problem, option)


def _from_data(source: Any, reader: Reader, option: str) -> Iterator[_Entry]:
    """A mapping from names, or a list, of entries such as {"seats": 2, "goods": ["A", "B"]} or (2, ["A", "B"])."""
    if not isinstance(source, Mapping) and not is_list(source):
        raise _wrong_shape(option)
    listed: Any
    for key, entry in source.items() if isinstance(source, Mapping) else enumerate(source, 1):
        if isinstance(entry, Mapping) and set(entry) <= {name for names in _KEYS for name in names}:
            name, limit, listed = (next((entry[name] for name in names if name in entry), None) for names in _KEYS)
        elif is_list(entry) and len(entry) in (2, 3):
            name, limit, listed = [None, *entry][-3:]
        else:
            raise _wrong_shape(option)
        listed = reader.split(listed) if isinstance(listed, str) else listed
        if not (is_list(listed) or isinstance(listed, set | frozenset)):
            raise _wrong_shape(option)
        yield key if name is None else name, limit, list(listed), place_in(option, key)


def _wrong_shape(option: str) -> InputError:
    name, limit = ("pool", "seats") if option == "pools" else ("category", "limit")
    return InputError(
        msg(
            "Give {option:q} as a table with the columns {name:q}, {limit:q} and “goods”, or as a mapping from names "
            "to the last two.",
            option=option,
            name=name,
            limit=limit,
        ),
        option,
    )
