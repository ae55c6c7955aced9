"""Putting values and constraints together."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from evenhand.errors import InputError, flag, suggestion
from evenhand.goods._instance import Instance
from evenhand.goods._options import INSTANCE
from evenhand.goods._reading.layout import check_orientation
from evenhand.goods._reading.limits import constrain
from evenhand.goods._reading.values import Values, from_data, from_long_table, from_wide_table
from evenhand.i18n import msg
from evenhand.options import takes
from evenhand.tables import ReadOptions, is_table, json_or_source, read_people

# The keys of a JSON instance, of which the first five are fairpyx's, and the options that they stand for.
_KEYS = {
    "item_capacities": "seats",
    "agent_capacities": "loads",
    "item_conflicts": "clashes",
    "agent_conflicts": "barred",
    "agent_entitlements": "entitlements",
    "agent_minimums": "min_loads",
    "item_minimums": "min_seats",
    "item_quorums": "min_to_run",
    "item_weights": "credits",
    "pools": "pools",
    "categories": "categories",
    "fixed": "fixed",
}
_LAYOUT = ("person", "ignore", "transpose", "long")


@takes(INSTANCE)
def read_instance(
    source: Any,
    *,
    entitlements: Any = None,
    seats: Any = None,
    loads: Any = None,
    clashes: Any = None,
    timetable: Any = None,
    barred: Any = None,
    min_loads: Any = None,
    min_seats: Any = None,
    min_to_run: Any = None,
    pools: Any = None,
    categories: Any = None,
    credits: Any = None,
    fixed: Any = None,
    person: str | None = None,
    ignore: str | Sequence[str] | None = None,
    transpose: bool = False,
    long: bool = False,
    blank_is_zero: bool = False,
    sheet: str | int | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Instance:
    """Read values and constraints once, to divide them several times.

    Parameters
    ----------
    source
        A table, a JSON instance, pasted text, a frame, a mapping or a 2-D array.

    Returns
    -------
    Instance

    Examples
    --------
    >>> read_instance({"A": [8, 5, 2], "B": [9, 6, 1]}, loads=1).shape
    (2, 3)
    """
    return instance_from(source, INSTANCE.among(locals()))


def instance_from(source: Any, given: dict[str, Any]) -> Instance:
    """The same, from the options that are set."""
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
    return constrain(values, given)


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
