"""Putting values and constraints together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, Unpack, cast

import numpy as np

from evenhand.errors import InputError, flag, suggestion
from evenhand.goods._instance import Instance
from evenhand.goods._reading.constraints import Reader
from evenhand.goods._reading.layout import check_orientation
from evenhand.goods._reading.names import Names
from evenhand.goods._reading.timetable import timetable_clashes
from evenhand.goods._reading.values import Values, from_data, from_long_table, from_wide_table
from evenhand.i18n import msg
from evenhand.tables import ReadOptions, is_table, json_or_source, read_people

# The keys of a JSON instance, which are fairpyx's, and the options that they stand for.
_KEYS = {
    "item_capacities": "seats",
    "agent_capacities": "loads",
    "item_conflicts": "clashes",
    "agent_conflicts": "barred",
    "agent_entitlements": "entitlements",
}
_CONSTRAINTS = ("seats", "loads", "clashes", "timetable", "barred")
_LAYOUT = ("person", "ignore", "transpose", "long")
_NO_CLASHES: frozenset[int] = frozenset()


class InstanceOptions(ReadOptions, total=False):
    """What may be said beside the values. Each constraint is a table, a mapping or, for numbers, a list or just one."""

    entitlements: Any
    seats: Any
    loads: Any
    clashes: Any
    timetable: Any
    barred: Any
    long: bool
    blank_is_zero: bool
    person: str | None
    ignore: str | Iterable[str] | None
    transpose: bool


def read_instance(source: Any, **options: Unpack[InstanceOptions]) -> Instance:
    """Read a table, a JSON instance, pasted text, a frame, a mapping or a 2-D array, with any constraints."""
    for option in options.keys() - InstanceOptions.__optional_keys__:
        raise TypeError(f"There is no option {option!r}. {suggestion(option, InstanceOptions.__optional_keys__)}")
    given: dict[str, Any] = {option: value for option, value in options.items() if value is not None}
    if isinstance(source, Instance):
        if given:
            raise TypeError("An Instance is already read, so it takes no options for reading.")
        return source
    data = json_or_source(source, given.get("encoding"))
    if not (data is source and is_table(source)):
        for option in filter(given.get, ("person", "ignore", "transpose")):
            raise InputError(msg("{flag} is for a table, and these values are not one.", flag=flag(option)), option)
    if isinstance(data, Mapping) and "valuations" in data:
        given = _with_keys(data, given)
        catalogue = data.get("item_capacities")
        values = from_data(data["valuations"], catalogue if isinstance(catalogue, Mapping) else ())
    elif data is source and is_table(source):
        values = _from_table(source, given)
    else:
        values = from_data(data)
    return _constrain(values, given)


def _with_keys(data: Mapping[Any, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The options, with those that an instance holds. An unknown key may be a constraint, so it is refused."""
    options = dict(given)
    for key, value in data.items():
        if key == "valuations" or value is None or (key not in _KEYS and isinstance(value, str)):
            continue
        if key not in _KEYS:
            raise InputError(
                msg("An instance has no key {key:q}. {advice}", key=key, advice=suggestion(str(key), _KEYS))
            )
        if _KEYS[key] in given:
            raise InputError(
                msg("Both {key:q} in the instance and --{option} are given. Keep one.", key=key, option=_KEYS[key]),
                _KEYS[key],
            )
        # Text would be taken for the name of a file, and an instance must not be able to make us read one.
        if isinstance(value, str):
            raise InputError(msg("The key {key:q} holds text. Give it numbers or lists, by name.", key=key))
        options[_KEYS[key]] = value
    return options


def _from_table(source: Any, given: Mapping[str, Any]) -> Values:
    reading = cast("ReadOptions", {key: given[key] for key in ReadOptions.__optional_keys__ & given.keys()})
    blank_is_zero = given.get("blank_is_zero", False)
    layout = {key: given[key] for key in _LAYOUT if given.get(key)}
    grid = read_people(source, **layout, **reading)
    if "long" in layout:
        return from_long_table(grid, blank_is_zero=blank_is_zero)
    if not layout.keys() & {"person", "transpose"}:
        check_orientation(grid)
    return from_wide_table(grid, blank_is_zero=blank_is_zero)


def _constrain(values: Values, given: Mapping[str, Any]) -> Instance:
    people, goods = len(values.people), len(values.goods)
    reader = Reader(Names(values.people, "person"), Names(values.goods, "good"), list(values.notes))
    barred = np.zeros((people, goods), dtype=np.bool_)
    for pair in reader.pairs(given.get("barred", ()), reader.people, "barred"):
        barred[pair] = True
    clashes: dict[int, set[int]] = defaultdict(set)
    timed = timetable_clashes(given["timetable"], reader) if "timetable" in given else ()
    for first, second in chain(reader.pairs(given.get("clashes", ()), reader.goods, "clashes"), timed):
        if first != second:
            clashes[first].add(second)
            clashes[second].add(first)
    return Instance(
        people=values.people,
        goods=values.goods,
        values=values.wholes,
        denominator=values.denominator,
        weights=reader.weights(given["entitlements"]) if "entitlements" in given else (1,) * people,
        capacities=reader.seats(given["seats"]) if "seats" in given else np.ones(goods, dtype=np.int64),
        loads=reader.loads(given["loads"]) if "loads" in given else np.full(people, goods),
        barred=barred,
        clashes=tuple(frozenset(clashes[good]) if good in clashes else _NO_CLASHES for good in range(goods)),
        constrained=any(option in given for option in _CONSTRAINTS),
        notes=tuple(reader.notes),
    )
