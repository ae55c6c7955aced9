"""From costs and constraints to a `Workload`, through the reader of goods."""

import statistics
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._chores.workload import Workload
from evenhand.goods._instance import members
from evenhand.goods._pairs import Counts, Flags
from evenhand.goods._reading.constraints import Reader
from evenhand.goods._reading.durations import in_one_unit
from evenhand.goods._reading.forms import as_filled_in
from evenhand.goods._reading.layout import check_answers, check_equally_often, check_not_wishes
from evenhand.goods._reading.limits import read_clashes, weights_of
from evenhand.goods._reading.names import Names
from evenhand.goods._reading.orientation import check_keys_are_people
from evenhand.goods._reading.side_tables import check_no_terms
from evenhand.goods._reading.spellings import with_one_spelling
from evenhand.goods._reading.table import read_table
from evenhand.goods._reading.values import Values, from_data, from_long_table, from_wide_table, is_list
from evenhand.i18n import Message, msg
from evenhand.tables import Grid, check_descriptions, check_money, fold, json_or_source

_MOST_PEOPLE = 500
_MOST_TASKS = 20_000
_MOST_PAIRS = 500_000


def read_workload(source: Any, given: Mapping[str, Any]) -> Workload:
    data = json_or_source(source, given.get("encoding"), "costs")
    if isinstance(data, Mapping) and data.keys() == {"costs"}:
        data = data["costs"]
    elif data is not source:
        check_keys_are_people(data, key="costs")
    grid = read_table(data, given, partial(in_one_unit, unavailable=given.get("unavailable")))
    values, away = _from_data(data) if grid is None else _from_table(grid, given)
    if grid is not None and "quantities" not in given:
        check_equally_often(values.goods)
    people, chores = len(values.people), len(values.goods)
    reader = Reader(Names(values.people, "person"), Names(values.goods, "good"), list(values.notes), given=given)
    quantities, seats = (_counts(reader, given, option, reader.goods, 1) for option in ("quantities", "seats"))
    tasks = sum(times * doers for times, doers in zip(quantities.tolist(), seats.tolist(), strict=True))
    if people > _MOST_PEOPLE or tasks > _MOST_TASKS or people * chores > _MOST_PAIRS:
        raise InputError(
            msg(
                "Chores are shared among at most {people} people, with {tasks} tasks and {pairs} costs. Share them in "
                "parts.",
                people=_MOST_PEOPLE,
                tasks=_MOST_TASKS,
                pairs=_MOST_PAIRS,
            )
        )
    costs = _with_usual_costs(values, away)
    for pair in reader.pairs(given.get("barred", ()), reader.people, "barred"):
        away[pair] = True
    shares = reader.amounts(given.get("shares", 1), reader.people, "shares")
    workload = Workload(
        people=values.people,
        chores=values.goods,
        costs=costs,
        denominator=values.denominator,
        weights=weights_of(shares, reader.people, "shares"),
        needed=quantities * seats,
        most=quantities * ~away,
        loads=_counts(reader, given, "loads", reader.people, tasks),
        clashes=read_clashes(given, reader, shifts=True),
    )
    _check_room(workload)
    return replace(workload, notes=tuple(reader.notes))


def _from_table(grid: Grid, given: Mapping[str, Any]) -> tuple[Values, Flags]:
    """A cost that nobody gave is not 0: the person would get all those chores."""
    long, mark = given.get("long", False), given.get("unavailable")
    forms = as_filled_in(grid)
    for written in forms or [grid]:
        check_not_wishes(written, long=long or bool(forms))
    if not long:
        check_no_terms(grid, ("shares", "loads"))
    first, mark = 1 + long, None if mark is None else fold(mark)
    blank_is_zero, grid = given.get("blank_is_zero", False), with_one_spelling(grid) if long else grid
    marked = np.array([[fold(cell) == mark for cell in cells[first:]] for cells in grid.rows], dtype=np.bool_)
    rows = (cells[:first] + tuple("" if fold(cell) == mark else cell for cell in cells[first:]) for cells in grid.rows)
    costs = replace(grid, rows=tuple(rows))
    if not long:
        check_answers(costs)
    for row, cells in enumerate(grid.rows):
        if mark != "" and not blank_is_zero and "" in cells[first:]:
            raise _missing(grid.place(row, cells.index("", first)))
        # A dash too, which in accounts is 0.
        for column, cell in enumerate(cells[first:], first):
            if cell and not marked[row, column - first] and not any(map(str.isnumeric, cell)):
                problem = msg(
                    "{value:q} is not a cost ({place}). Write a number or, if it means that they cannot do it, give "
                    "it as --unavailable.",
                    value=cell[:60],
                    place=grid.place(row, column),
                )
                raise InputError(problem, "unavailable")
    values = (from_long_table if long else from_wide_table)(costs, blank_is_zero=True)
    check_descriptions(costs, long=long, insist=given.get("insist", False))
    check_money(forms or [costs], {}, long=long or bool(forms), money=False)
    if not long:
        return values, marked
    listed = {cells[:2]: bool(away) for cells, (away,) in zip(grid.rows, marked, strict=True)}
    return values, _marks(values, listed, True if mark == "" else False if blank_is_zero else None)


def _from_data(data: Any) -> tuple[Values, Flags]:
    """None stands for "not available"."""

    def filled(row: Any) -> Any:
        if isinstance(row, Mapping):
            return {key: filled(cell) for key, cell in row.items()}
        return list(map(filled, row)) if is_list(row) else 0 if row is None else row

    values = from_data(filled(data))
    listed: dict[tuple[str, ...], bool] = {}
    for person, row in zip(values.people, data.values() if isinstance(data, Mapping) else data, strict=True):
        cells = row.items() if isinstance(row, Mapping) else zip(values.goods, row, strict=True)
        listed |= {(person, str(chore)): cell is None for chore, cell in cells}
    return values, _marks(values, listed, None)


def _marks(values: Values, listed: Mapping[tuple[str, ...], bool], unlisted: bool | None) -> Flags:
    marks = [[listed.get((person, chore), unlisted) for chore in values.goods] for person in values.people]
    for person, row in zip(values.people, marks, strict=True):
        if None in row:
            raise _missing(msg("person {person:q}, good {good:q}", person=person, good=values.goods[row.index(None)]))
    return np.array(marks, dtype=np.bool_)


def _missing(place: Message) -> InputError:
    return InputError(
        msg(
            'A cost is missing ({place}). Fill it in or, if empty means that they cannot do it, add --unavailable "".',
            place=place,
        ),
        "unavailable",
    )


def _with_usual_costs(values: Values, away: Flags) -> Any:
    """A chore that somebody cannot do still weighs in how they see the others' work, as one of their middling cost."""
    table = values.wholes if isinstance(values.wholes, np.ndarray) else values.wholes.dense()
    costs = table.astype(object)
    for row, marks in zip(costs, away, strict=True):
        row[marks] = statistics.median_low(row[~marks].tolist() or [0])
    return costs


def _counts(reader: Reader, given: Mapping[str, Any], option: str, owners: Names, default: int) -> Counts:
    found = reader.amounts(given[option], owners, option, whole=True) if option in given else {}
    return np.array([min(int(found.get(at, default)), _MOST_TASKS + 1) for at in range(len(owners))])


def _check_room(workload: Workload) -> None:
    room = np.minimum(workload.most, workload.loads[:, None]).sum(0)
    for chore in members(room < workload.needed):
        raise InputError(
            msg(
                "{chore:q} has {needed} turns to fill, and those who can do it have room for {able}. Make more people "
                "available.",
                chore=workload.chores[chore],
                needed=workload.needed[chore],
                able=room[chore],
            )
        )
    if workload.loads.sum() < workload.needed.sum():
        raise InputError(
            msg(
                "The {tasks} tasks cannot all be done: the loads add up to {room}. Raise --loads.",
                tasks=workload.needed.sum(),
                room=workload.loads.sum(),
            ),
            "loads",
        )
