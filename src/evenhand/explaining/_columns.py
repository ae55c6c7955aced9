"""The columns that a method examines."""

from itertools import islice

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import Names, several
from evenhand.stats import Floats
from evenhand.tables import (
    UNKNOWN,
    Category,
    Numeric,
    Rows,
    find_column,
    fold,
    is_code,
    is_number,
    only_look_like_numbers,
)

Column = Category | Numeric

MOST_COLUMNS = 500
#: A column with this many different numbers and so few words is one of numbers.
_MANY_NUMBERS, _FEW_WORDS = 10, 3


def as_numbers(column: Column) -> Floats:
    """A column's numbers or codes, with NaN where a value is missing."""
    return column.values if isinstance(column, Numeric) else np.where(column.codes == UNKNOWN, np.nan, column.codes)


def feature_columns(rows: Rows, ignore: Names = ()) -> list[Column]:
    """The features that were read, less those to ignore."""
    header = rows.header
    ignored = {fold(header[find_column(name, header, field="ignore")]) for name in several(ignore)}
    by_name = {fold(column.column): column for column in rows.features.values()}
    columns = [column for name, column in by_name.items() if name not in ignored]
    if not columns:
        raise InputError(msg("The table has no other column to examine."))
    if len(columns) > MOST_COLUMNS:
        raise InputError(
            msg(
                "There are {n} columns to examine, and the limit is {most}. Name fewer.",
                n=len(columns),
                most=MOST_COLUMNS,
            )
        )
    for column in columns:
        if isinstance(column, Category):
            _refuse_spoilt_numbers(rows, column)
    return columns


def _refuse_spoilt_numbers(rows: Rows, column: Category) -> None:
    """One typo makes a column of numbers into labels, and its order and distances would be lost unseen."""
    words = list(islice((code for code, label in enumerate(column.labels) if not is_number(label)), _FEW_WORDS + 1))
    if len(words) > _FEW_WORDS or len(column.labels) - len(words) < _MANY_NUMBERS:
        return
    if (
        not any(map(is_code, column.labels))
        and not only_look_like_numbers(column.labels)
        and (not words or np.isin(column.codes, words).any())
    ):
        raise not_numbers(rows, column)


def not_numbers(rows: Rows, column: Category) -> InputError:
    """Why a column that should be numbers was read as labels."""
    words = np.isin(column.codes, [code for code, label in enumerate(column.labels) if not is_number(label)])
    if not words.any():
        return InputError(
            msg(
                "The numbers in the column {column:q}, such as {value:q}, can be read in more than one way. "
                "Write them plainly, or say which mark starts the decimals with --decimal.",
                column=column.column,
                value=max(column.labels, key=len)[:60],
            ),
            "decimal",
        )
    row = int(words.argmax())
    return InputError(
        msg(
            "{value:q} stands in a column of numbers ({place}). Mend it, name it with --missing if it means "
            "that the cell is empty, or leave the column out.",
            value=column.labels[column.codes[row]][:60],
            place=rows.place(row, column.column),
        ),
        "missing",
    )
