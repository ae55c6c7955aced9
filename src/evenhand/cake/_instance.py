"""People, their valuations and the axis, from whatever the user has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from evenhand.cake._axis import Axis, Breakpoints, Mark
from evenhand.cake._catalogue import MOST_PEOPLE, MOST_VALUES
from evenhand.cake._headings import breakpoints_in, read_axis
from evenhand.cake._layout import check_in_order, check_no_lengths, check_rows_are_people
from evenhand.cake._options import LAYOUT
from evenhand.cake._valuations import Bisected, PiecewiseConstant, Valuation
from evenhand.errors import InputError, suggestion
from evenhand.i18n import Message, msg
from evenhand.tables import (
    Grid,
    abridged,
    check_direction,
    check_not_about_people,
    clean,
    fold,
    is_table,
    json_or_source,
    not_one_table,
    read_people,
)

_FILE_KEYS = ("valuations", "axis", "unit")
_PERSON_KEYS = ("values", "densities", "breakpoints")


@dataclass(frozen=True, repr=False)
class Instance:
    valuations: Mapping[str, Valuation]
    axis: Axis
    #: What was assumed or skipped while reading.
    notes: tuple[Message, ...] = ()


def read_instance(
    values: Any, axis: str | Iterable[Mark] | None = None, unit: str | None = None, **reading: Any
) -> Instance:
    """Read a table, a JSON file, a frame, a mapping from names, or a list of unnamed people."""
    if (document := json_or_source(values, reading.get("encoding"), "valuations")) is not values:
        values, axis, unit = _open_json(document, axis, unit)
    with blaming(None, "axis"):
        shared = None if axis is None else read_axis(axis)
    notes: tuple[Message, ...] = ()
    if is_table(values):
        grid = read_people(values, **reading)
        check_rows_are_people(grid)
        check_not_about_people(grid.header[1:])
        check_direction(grid, long=False, more_is_better=True)
        people, notes, headings, decimal = _rows(grid), grid.notes, grid.header[1:], grid.decimal
    elif layout := LAYOUT.among(reading):
        raise not_one_table(next(iter(layout)))
    else:
        (people, headings), decimal = _aligned(_entries(values)), None
    check_in_order(headings)
    if shared is None and (shared := breakpoints_in(headings, decimal)):
        notes += (msg("The axis was read from the column headings."),)
    elif shared:
        check_no_lengths(headings, shared, decimal)
    if is_table(values) and not (shared and len(shared.positions) > 2) and len(headings) > 1 and all(headings):
        notes += (msg("The stretches are equally long: {names}.", names=abridged(headings)),)
    _check_size(len(people), sum(_stretches(spec) for _, spec in people))
    _check_names([name for name, _ in people])

    valuations, common = {}, shared.axis if shared else None
    for name, spec in people:
        with blaming(msg("the values of {name:q}", name=name), "values"):
            valuations[name], own = _valuation(spec, shared)
            common = common or own
            if own and common and replace(own, unit=common.unit) != common:
                raise InputError(msg("Everyone's breakpoints must begin and end at the same places."))
    common = common or Axis()
    return Instance(valuations, replace(common, unit=clean(str(unit))) if unit else common, notes)


@contextmanager
def blaming(place: Message | None, field: str) -> Iterator[None]:
    """Say whose input an error is about."""
    try:
        yield
    except InputError as error:
        located = msg("Check {place}. {problem}", place=place, problem=error.message) if place else error.message
        raise InputError(located, field) from None


def _open_json(document: Any, axis: Any, unit: Any) -> tuple[Any, Any, Any]:
    if isinstance(document, list) or "valuations" not in document:
        return document, axis, unit
    _check_keys(document, _FILE_KEYS)
    # A text here would otherwise be taken for the path of a table.
    if not isinstance(document["valuations"], dict | list):
        raise _not_values()
    return document["valuations"], document.get("axis") if axis is None else axis, unit or document.get("unit")


def _rows(grid: Grid) -> list[tuple[str, Any]]:
    _check_size(len(grid.rows), len(grid.rows) * (len(grid.header) - 1))
    if len(grid.header) < 2:
        raise _not_values()
    if "" in grid.header[1:] and any(grid.header[1:]):
        place = msg("the header, column {number:d}", number=grid.header.index("", 1) + 1)
        problem = msg("A name is missing ({place}). Name that stretch or, if it is a total, delete it.", place=place)
        raise InputError(problem)
    numbers = grid.numbers()
    for row, values in enumerate(numbers):
        if not grid.rows[row][0]:
            raise InputError(msg("A row has no name ({place}). Put it in the first column.", place=grid.place(row)))
        for column, value in enumerate(values, 1):
            if value is None or value.numerator < 0:
                raise InputError(
                    msg(
                        "A value is empty or negative ({place}). Use 0 for a stretch that is not wanted.",
                        place=grid.place(row, column),
                    ),
                    "values",
                )
    return [(cells[0], values) for cells, values in zip(grid.rows, numbers, strict=True)]


def _entries(values: Any) -> list[tuple[str, Any]]:
    if isinstance(values, Mapping) or _labels(values):
        people = [(clean(str(name)), spec) for name, spec in values.items()]
    elif isinstance(values, Iterable):
        people = [(f"P{number}", spec) for number, spec in enumerate(values, 1)]
    else:
        people = []
    if not people:
        raise _not_values()
    return people


def _labels(series: Any) -> list[Any]:
    """The index of a pandas series, unless it only counts from 0."""
    labels = list(series.index) if hasattr(series, "reindex") else []
    return [] if labels == list(range(len(labels))) else labels


def _aligned(people: list[tuple[str, Any]]) -> tuple[list[tuple[str, Any]], tuple[str, ...]]:
    """Series are matched by their labels, which then serve as headings. The first sets the order, unless by number."""
    labelled = {name: labels for name, spec in people if (labels := _labels(spec))}
    first, order = next(iter(labelled.items()), ("", []))
    if any(labels != order for labels in labelled.values()) or set(order) == set(range(len(order))):
        order = sorted(order) if all(isinstance(label, Real) for label in order) else order
        for name, labels in labelled.items():
            if not len(labels) == len(order) == len(set(labels) & set(order)):
                problem = msg(
                    "The series of {name:q} and {other:q} do not label the same stretches, once each. Give everybody "
                    "the same index.",
                    name=name,
                    other=first if name != first else list(labelled)[-1],
                )
                raise InputError(problem, "values")
        people = [(name, spec.reindex(order) if name in labelled else spec) for name, spec in people]
    return [(name, spec.tolist() if hasattr(spec, "tolist") else spec) for name, spec in people], tuple(map(str, order))


def _not_values() -> InputError:
    return InputError(
        msg("There are no values to divide by. Give each person a name, and a value for each stretch of the cake."),
        "values",
    )


def _stretches(spec: Any) -> int:
    numbers = spec.get("values", spec.get("densities")) if isinstance(spec, Mapping) else spec
    return len(numbers) if isinstance(numbers, Sequence) else 0


def _check_size(people: int, values: int) -> None:
    if people > MOST_PEOPLE or values > MOST_VALUES:
        raise InputError(
            msg(
                "A cake can have at most {most_people} people and {most_values} values in all, and this one has "
                "{people} and {values}. Divide it among groups first, or merge neighbouring stretches.",
                most_people=MOST_PEOPLE,
                most_values=MOST_VALUES,
                people=people,
                values=values,
            ),
            "values",
        )


def _check_names(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if not name or fold(name) in seen:
            raise InputError(
                msg("The name {name:q} is empty or used twice. Give everyone their own.", name=name), "values"
            )
        seen.add(fold(name))


def _check_keys(given: Mapping[Any, Any], known: Sequence[str]) -> None:
    for key in given:
        if key not in known:
            raise InputError(
                msg("The key {key:q} is not known here. {hint}", key=key, hint=suggestion(str(key), known))
            )


def _valuation(spec: Any, shared: Breakpoints | None) -> tuple[Valuation, Axis | None]:
    """One person's valuation, and the axis of their own breakpoints if they have any."""
    if isinstance(spec, Valuation):
        return spec, None
    if callable(ask := getattr(spec, "value", spec)):
        return Bisected(ask), None
    own, numbers = None, spec
    if isinstance(spec, Mapping):
        _check_keys(spec, _PERSON_KEYS)
        if ("values" in spec) == ("densities" in spec):
            raise InputError(msg("Give either “values” or “densities”."))
        own = read_axis(spec["breakpoints"]) if "breakpoints" in spec else None
        numbers = spec.get("values", spec.get("densities"))
    if isinstance(numbers, str | Mapping | set) or not isinstance(numbers, Iterable):
        raise InputError(msg("Give a list of numbers, one for each stretch."))
    # An axis of just two ends leaves the stretches equal.
    given = own or (shared if shared and len(shared.positions) > 2 else None)
    if given is None:
        return PiecewiseConstant(numbers), None
    make = PiecewiseConstant.from_densities if isinstance(spec, Mapping) and "densities" in spec else PiecewiseConstant
    return make(numbers, given.positions), own.axis if own else None
