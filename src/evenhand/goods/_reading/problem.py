"""Putting values and constraints together."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from evenhand.errors import InputError, suggestion
from evenhand.goods._instance import Instance
from evenhand.goods._options import INSTANCE
from evenhand.goods._reading.constraints import Reader
from evenhand.goods._reading.forms import as_filled_in
from evenhand.goods._reading.layout import (
    check_not_costs,
    check_not_percentages,
    check_not_points,
    check_one_period,
    check_points,
    check_rooms,
    with_all_rooms,
)
from evenhand.goods._reading.limits import constrain
from evenhand.goods._reading.names import Names
from evenhand.goods._reading.orientation import check_keys_are_people
from evenhand.goods._reading.ranks import check_not_ranks, is_preflib, ranks_not_values
from evenhand.goods._reading.scale import check_all_people
from evenhand.goods._reading.side_tables import check_no_debts, check_no_terms
from evenhand.goods._reading.spellings import with_one_spelling
from evenhand.goods._reading.table import read_table
from evenhand.goods._reading.values import Values, from_data, from_long_table, from_wide_table
from evenhand.i18n import msg
from evenhand.options import takes
from evenhand.tables import Grid, check_descriptions, check_direction, check_money, is_table, json_or_source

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
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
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
        A table, a folder or list of forms, a JSON instance, pasted text, a frame, a mapping or a 2-D array.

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
    return instance_and_budgets(source, given, {})[0]


def instance_and_budgets(
    source: Any,
    given: dict[str, Any],
    sums: Mapping[str, Any],
    *,
    money: bool = False,
    rent: Fraction | None = None,
    to_scale: bool = False,
) -> tuple[Instance, Any]:
    """The same, beside ``sums`` of money: options in one currency, which is that of any values that are not scaled.

    Their budgets come back for `read_budgets`, with a table already read, since a pipe cannot be read again.
    ``money`` says that the values must be sums of money, a ``rent`` that the goods are rooms, and
    ``to_scale`` that points need not add up.
    """
    if isinstance(source, Instance):
        if given.keys() - {"insist"}:
            raise TypeError("An Instance is already read, so it takes no options for reading.")
        sums = _as_written(sums, source.people, source.goods, given)
        check_money([], sums)
        return source, sums.get("budgets")
    data, long = json_or_source(source, given.get("encoding"), "valuations"), given.get("long", False)
    if is_preflib(data):
        raise ranks_not_values(Path(data).name)
    rooms, insist = rent is not None, given.get("insist", False)
    grid = read_table(data, given) if rent is None else read_table(data, given, partial(with_all_rooms, rent=rent))
    forms = as_filled_in(grid) if grid else []
    if grid is not None:
        values = _from_table(grid, given, money=money, rooms=rooms)
    elif isinstance(data, Mapping) and "valuations" in data:
        given = with_keys(data, given, "valuations")
        catalogue = data.get("item_capacities")
        values = from_data(data["valuations"], catalogue if isinstance(catalogue, Mapping) else ())
    else:
        if data is not source:
            check_keys_are_people(data)
        values = from_data(data)
    # They may be a column of a table that is given for something else too.
    with_budgets = given | {"budgets": sums.get("budgets")}
    sums = _as_written(sums, values.people, values.goods, given)
    check_money(forms or ([grid] if grid else []), {} if to_scale else sums, long=long or bool(forms), money=money)
    if to_scale:
        check_money([], sums)
    if money and not rooms:
        check_no_debts(values.goods)
    instance = constrain(values, with_budgets)
    if grid is not None and not to_scale:
        check_points(grid, instance, long=long)
        if not insist:
            check_all_people(instance, money=money)
    return replace(instance, any_scale=grid is not None and not insist), sums.get("budgets")


def _from_table(grid: Grid, given: Mapping[str, Any], *, money: bool, rooms: bool) -> Values:
    """Its values, unless its headings or figures say that they are something else."""
    long, insist, forms = given.get("long", False), given.get("insist", False), as_filled_in(grid)
    grid = with_one_spelling(grid) if long else grid
    if not rooms:
        check_not_costs(grid, long=long)
    check_not_ranks(grid, long=long, insist=insist, money=money)
    for written in forms or [grid]:
        check_direction(written, long=long or bool(forms), more_is_better=True)
        if money:
            check_not_percentages(written, long=long or bool(forms))
    if not long:
        check_no_terms(grid, ("entitlements",) * (not rooms) + ("budgets",) * (money or rooms))
    if rooms and not long:
        check_rooms(grid)
    if money:
        check_not_points(grid, long=long)
    values = (from_long_table if long else from_wide_table)(grid, blank_is_zero=given.get("blank_is_zero", False))
    check_descriptions(grid, long=long, insist=insist)
    if money or rooms:
        check_one_period(values.goods)
    if money:
        check_one_period(values.people)
    return values


def _as_written(
    sums: Mapping[str, Any], people: Sequence[str], goods: Sequence[str], given: Mapping[str, Any]
) -> Mapping[str, Any]:
    """With the budgets' table in place of its name, for its currency to be seen."""
    budgets = sums.get("budgets")
    # Text that names no file or pipe holds the budgets themselves.
    if not is_table(budgets) or (isinstance(budgets, str) and budgets != "-" and not os.path.exists(budgets)):  # noqa: PTH110
        return sums
    reader = Reader(Names(people, "person"), Names(goods, "good"), given=given)
    return {**sums, "budgets": reader.lone_table(budgets, reader.people, "budgets")}


def with_keys(data: Mapping[Any, Any], given: dict[str, Any], answers: str) -> dict[str, Any]:
    """The options, with those that an instance holds. An unknown key may be a constraint, so it is refused."""
    options = dict(given)
    for key, value in data.items():
        if key == answers or value is None or (key not in _KEYS and isinstance(value, str)):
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
