"""What must be done to a table before its columns are tried as proxies: ids and repeats removed."""

from collections.abc import Sequence

import numpy as np

from evenhand.explaining._columns import Column, as_numbers, feature_columns
from evenhand.explaining._identifiers import identifier_columns, is_named_like_id
from evenhand.explaining._people import People
from evenhand.i18n import msg
from evenhand.stats import Indices
from evenhand.tables import Category, renumber

#: An id has this many values or more, with fewer rows each than this: more if its name says that it is one.
_MANY_IDS, _ROWS_FOR_ID, _ROWS_FOR_NAMED_ID = 50, 5, 20
#: Repeated rows are copies if they are this common, agree in this many columns, and so often share their group.
_COPIES_SHARE, _COPIED_COLUMNS, _SAME_GROUP = 0.02, 3, 0.95


def find_identifiers(people: People, skipped: Sequence[str]) -> list[str]:
    """The columns that only name rows or people. One that repeats a person also leaves one row of each."""
    codes, _ = people.known_groups()
    found = identifier_columns(people.rows, skipped)
    person = next(
        (c for c in feature_columns(people.rows, skipped) if c.column not in found and _names_people(c, codes)), None
    )
    if person is None or people.rows.count is not None:
        return found
    people.keep_one_row_each(person)
    return [*found, person.column]


def _names_people(column: Column, codes: Indices) -> bool:
    """Whether a column is an id that repeats: it has many values, each with few rows and only ever one group."""
    if is_named_like_id(column):
        most_rows = _ROWS_FOR_NAMED_ID
    elif isinstance(column, Category) and 2 * sum(map(str.isalpha, column.labels)) < len(column.labels):
        most_rows = _ROWS_FOR_ID
    else:
        # Single words, such as first names, are shared by different people.
        return False
    values = as_numbers(column)
    known = ~np.isnan(values)
    distinct, first, of_row = np.unique(values[known], return_index=True, return_inverse=True)
    many = len(distinct) >= _MANY_IDS and known.sum() < most_rows * len(distinct)
    return bool(many and (codes[known][first][of_row] == codes[known]).all())


def drop_copies(people: People, skipped: Sequence[str]) -> None:
    """Keep one of each row that a join or resampling has repeated. A model would learn its noise, and meet it again."""
    codes, _ = people.known_groups()
    columns = feature_columns(people.rows, skipped)
    if people.rows.count is not None or len(columns) < _COPIED_COLUMNS:
        return
    alike = np.zeros(len(codes), np.intp)
    for column in columns:
        values = np.unique(as_numbers(column), return_inverse=True)[1]
        alike, _ = renumber(alike * len(codes) + values)
    first = np.unique(alike, return_index=True)[1]
    repeats = first[alike] != np.arange(len(codes))
    copies = repeats & (codes[first][alike] == codes)
    few_each = len(first) >= _MANY_IDS and len(codes) < _ROWS_FOR_ID * len(first)
    if few_each and copies.sum() >= max(_COPIES_SHARE * len(codes), _SAME_GROUP * repeats.sum()):
        people.keep(~copies, msg("copies of other rows"))
