"""Columns that only tell rows apart."""

import re
from collections.abc import Sequence

import numpy as np

from evenhand.explaining._columns import Column, as_numbers, feature_columns
from evenhand.options import Names
from evenhand.tables import Category, Rows, fold

_ID_NAME = re.compile(r"(^|[\W_])(id|no|nr|number|key|index|rownames|kimlik|numarasi|numara)$")
#: Whole numbers that should have met this often by chance, and almost never do, were handed out rather than measured.
_EXPECTED_REPEATS = 5
#: More than an index out of 100 has values.
_MANY_ROWS = 101


def identifier_columns(rows: Rows, ignore: Names) -> list[str]:
    """The features that only tell rows apart. In a file sorted by group, a serial number would reveal it."""
    once = np.unique(rows.positions, return_index=True)[1]
    columns = (column.take(once) for column in feature_columns(rows, ignore))
    return [column.column for column in columns if _is_identifier(column) or _is_an_index(column, rows.header)]


def is_named_like_id(column: Column) -> bool:
    return bool(_ID_NAME.search(fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.column))))


def _is_identifier(column: Column) -> bool:
    values = as_numbers(column)
    values = values[~np.isnan(values)]
    repeats = len(values) - len(np.unique(values))
    if len(values) < 10 or repeats > len(values) / 20:
        return False
    if isinstance(column, Category):
        return True
    if (values != values.round()).any():
        return False
    lower, upper = np.quantile(values, [0.25, 0.75])
    expected = len(values) ** 2 / (4 * (upper - lower))
    return is_named_like_id(column) or bool(expected >= _EXPECTED_REPEATS and repeats <= expected / 10)


def _is_an_index(column: Column, header: Sequence[str]) -> bool:
    """pandas puts it first. That of frames which were joined starts again, so each number may come several times."""
    if not column.column == next(filter(None, header)) == "index":
        return False
    different = np.unique(as_numbers(column))
    is_whole = (different == different.round()).all()
    return bool(len(different) > _MANY_ROWS and is_whole and 0 <= different[0] < different[-1] / 20)
