"""Whether each control enters a regression as a number or as categories."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand import tables
from evenhand.errors import InputError, suggestion
from evenhand.i18n import msg
from evenhand.options import several
from evenhand.spelling import flag
from evenhand.tables import (
    FEW_VALUES,
    Key,
    OpenTable,
    Summable,
    SummableRows,
    Term,
    fold,
    is_code,
    is_number,
    names_a_code,
    parse_numbers,
    settled,
    stray_code,
    stray_doubt,
)

#: In all the controls together. The time grows as the cube.
_MOST_CATEGORIES = 3000
#: With this share of numbers among its values, the rest of a column are slips, to be named in an error.
_MOSTLY = 0.8
_ENOUGH_VALUES = 50
_FRACTION = re.compile(r"[.,]0*[1-9]\d*$")
_AROUND_A_THOUSAND = re.compile(r"[1-9]\d?\.\d{3}|[1-9]\d\d")


@dataclass(frozen=True)
class Control:
    column: str
    #: How many categories it has, an empty cell being one. None for a number.
    categories: int | None

    def to_dict(self) -> dict[str, Any]:
        kind = "number" if self.categories is None else "categories"
        return {"column": self.column, "kind": kind, "categories": self.categories}


@dataclass(frozen=True, eq=False)
class Regressors:
    """The controls, in the order that they were named, and their values."""

    controls: tuple[Control, ...]
    #: Each cell's category from 0, by column.
    codes: Mapping[str, Any]
    #: Each row's number, and a typical one to measure it from, by column.
    numbers: Mapping[str, tuple[Term, float]]
    #: Whether a row has all its numbers.
    complete: Term


def with_strata(opened: OpenTable, given: Mapping[str, Any]) -> tuple[OpenTable, list[str]]:
    """The table, to be split by the controls that are categories, and the names of those that plainly are numbers."""
    named = several(given.get("control"))
    _check_named([key.column for key in opened.saved.strata] if opened.saved is not None else named, given)
    numbers = []
    for column in named:
        forced = _forced(column, given)
        if opened.spec.edges_of(column) or opened.spec.side_by_side or forced is False:
            continue
        first = sorted(opened.first_values(column))
        values = first[:: len(first) // _ENOUGH_VALUES or 1]
        is_read_as_labels = forced and tables.as_measures(values, column, given.get("decimal"), forced=True)
        if (
            is_read_as_labels
            or tables.only_look_like_numbers(values)
            or (not forced and _are_codes(opened.name(column), values))
        ):
            continue
        plain = sum(is_number(text) and not is_code(text) for text in values)
        if forced or (plain > FEW_VALUES and plain >= _MOSTLY * len(values) and not any(map(is_code, values))):
            check_numbers(opened, column, "control")
            numbers.append(column)
    strata = tuple(column for column in opened.spec.strata if column not in numbers)
    return replace(opened, spec=replace(opened.spec, strata=strata)), numbers


def _are_codes(column: str, values: Sequence[str]) -> bool:
    """Job 102 is not between jobs 101 and 103, so a straight line through them would control for nothing."""
    return names_a_code(column) and not any(map(_FRACTION.search, values))


def check_numbers(opened: OpenTable, column: str, option: str) -> None:
    """Refuse numbers that would be misread. A 9999 for "no score" would flatten the score's slope."""
    values = opened.values_throughout(column)
    if code := stray_code(values):
        settled([stray_doubt(opened.name(column), [code], option)], insist=opened.spec.insist)
    if opened.spec.read.decimal or not all(map(_AROUND_A_THOUSAND.fullmatch, values)):
        return
    dotted, hundreds = ([text for text in values if ("." in text) == has] for has in (True, False))
    if dotted and hundreds:
        message = msg(
            "The column {column:q} has {value:q} beside {other:q}, so its points may mark thousands. Say which mark "
            "starts the decimals: --decimal point or --decimal comma.",
            column=opened.name(column),
            value=min(dotted),
            other=max(hundreds),
        )
        raise InputError(message, "decimal")


def _check_named(controls: Sequence[str], given: Mapping[str, Any]) -> None:
    seen = set()
    for option in ("as_number", "as_category"):
        for column in several(given.get(option)):
            if fold(column) not in map(fold, controls):
                advice = suggestion(column, controls) if controls else msg("Add --control {column}.", column=column)
                message = msg(
                    "{flag} names {column:q}, which is not a control. {advice}",
                    flag=flag(option),
                    column=column,
                    advice=advice,
                )
                raise InputError(message, option)
            if option == "as_number":
                seen.add(fold(column))
            elif fold(column) in seen:
                message = msg("{column:q} is named in both --as-number and --as-category. Keep one.", column=column)
                raise InputError(message, option)


def _forced(column: str, given: Mapping[str, Any]) -> bool | None:
    named = [fold(column) in map(fold, several(given.get(option))) for option in ("as_number", "as_category")]
    return named[0] if any(named) else None


def regressors(rows: Summable, numbers: Mapping[str, str], given: Mapping[str, Any]) -> Regressors:
    """``numbers`` are the controls that the rows have as numbers: each as it was typed, and as the table spells it."""
    table = rows.table
    found: dict[str, tuple[Term, float]] = {}
    codes, sizes, lacking = {}, {}, []
    for typed, column in numbers.items():
        assert isinstance(rows, SummableRows)
        found[column] = rows.number(typed), rows.typical(typed)
        lacking += [found[column][0]] * rows.lacks(typed)
    for key, code in zip(table.strata, table.codes[:, len(table.groups) :].T, strict=True):
        if (values := _as_numbers(key, given)) is None:
            # Saved counts name no control, and cannot be written another way.
            if given.get("control") and _forced(key.column, given) is None:
                _check_no_figures(key)
            present, codes[key.column] = np.unique(code, return_inverse=True)
            sizes[key.column] = len(present)
        else:
            of_cell = np.append(values, math.nan)[code]
            found[key.column] = rows.of_cell(of_cell), float(np.nanmedian(values))
            lacking += [found[key.column][0]] * bool(np.isnan(of_cell).any())
    if sum(sizes.values()) > _MOST_CATEGORIES:
        message = msg(
            "The controls have more than the limit of {n} categories in all, most of them in {column:q}. Leave it out, "
            "or name it with --as-number if it is one.",
            n=_MOST_CATEGORIES,
            column=max(sizes, key=sizes.__getitem__),
        )
        raise InputError(message, "control")
    order = [fold(name) for name in several(given.get("control")) or [key.column for key in table.strata]]
    columns = sorted([*codes, *found], key=lambda name: order.index(fold(name)) if fold(name) in order else len(order))
    controls = tuple(Control(column, sizes.get(column)) for column in columns)
    return Regressors(controls, codes, found, Term.all(term.known() for term in lacking))


def _check_no_figures(key: Key) -> None:
    """Hundreds of dates as categories would leave few people alike, and a gap among them by chance."""
    if error := tables.unread_figures(key.labels, key.column):
        advice = msg(
            "{problem} If they are categories, add --as-category {column}.", problem=error.message, column=key.column
        )
        raise InputError(advice, "control")


def _as_numbers(key: Key, given: Mapping[str, Any]) -> list[float] | None:
    """The numbers of a stratum's labels, as in saved counts, or where the first rows showed few of them."""
    forced = _forced(key.column, given)
    many = len(key.labels) > FEW_VALUES and not _are_codes(key.column, key.labels)
    if key.edges or not key.labels or not (many if forced is None else forced):
        return None
    # Unasked, nobody is left out for a label such as “never”.
    if found := tables.as_measures(key.labels, key.column, given.get("decimal"), forced=True):
        undated = (label for label, value in zip(key.labels, found.values, strict=True) if np.isnan(value))
        odd = [label for label in undated if not (tables.looks_missing(label) or label.startswith("0000-00-00"))]
        # As 00.00.0000 and 9999-12-31 are, which would make a category of every date.
        if not forced and odd and all(label == "NaT" or not any(map(str.isalpha, label)) for label in odd):
            raise tables.stands_for_empty(key.column, odd[0])
        return list(found.values) if forced or not odd else None
    if not forced and tables.are_grades_and_steps(key.labels):
        return None
    if not (forced or all(is_number(label) and not is_code(label) for label in key.labels)):
        return None
    place = msg("in the column {column:q}", column=key.column)
    numbers = parse_numbers(key.labels, lambda _: place, decimal=given.get("decimal"), usual="point")
    return [float(number or 0) for number in numbers]
