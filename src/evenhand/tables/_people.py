"""What people value, as goods and cake both read it: a table with a row for each person, or JSON."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables import Grid, Pasted, ReadOptions, fold, is_number, parse_json, read_grid, read_json

_NAMES_A_PERSON = re.compile(
    r"^$|id$|name|person|agent|student|heir|player|index|#|\b(id|no|number|team|ad|adi)\b|isim|kişi|öğrenci|numara"
)


def is_table(source: object) -> bool:
    """Whether this is a file, pasted text or a frame, and not plain Python data."""
    frame = hasattr(source, "collect_schema") or hasattr(source, "columns")
    return frame or isinstance(source, str | os.PathLike | Pasted)


def json_or_source(source: Any, encoding: str | None = None) -> Any:
    """What a JSON file or pasted JSON holds, with exact numbers. Any other source comes back as it is."""
    if isinstance(source, Pasted) and source.text.lstrip().startswith("{"):
        return parse_json(source.text, source.name, exact=True)
    if isinstance(source, str | os.PathLike) and Path(source).name.lower().endswith((".json", ".json.gz")):
        data = read_json(source, exact=True, encoding=encoding)
        if not isinstance(data, dict | list):
            raise InputError(msg("{path:q} must hold a JSON object, in curly brackets.", path=str(source)))
        return data
    return source


def numbered(prefix: str, count: int) -> list[str]:
    """Names for those who have none."""
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def read_people(source: Any, **reading: Unpack[ReadOptions]) -> Grid:
    """A table whose first column names the people.

    A first column of bare numbers may hold values, which would be lost if they were taken for names. In a file that
    is an error. A frame's rows are numbered instead.
    """
    grid = read_grid(source, **reading)
    heading = fold(grid.header[0]).replace("_", " ")
    if not all(is_number(cells[0]) for cells in grid.rows) or _NAMES_A_PERSON.search(heading):
        return grid
    if not hasattr(source, "columns"):
        raise InputError(
            msg(
                "The first column, {name:q}, holds only numbers, so it may be values and not names. "
                "Add a column of names before it or, if these numbers are the names, call it “id”.",
                name=grid.header[0],
            ),
            "values",
        )
    if len(grid.header) > len(source.columns):
        # The first column is the frame's index.
        return grid
    rows = tuple((name, *cells) for name, cells in zip(numbered("P", len(grid.rows)), grid.rows, strict=True))
    note = msg("The table has no column of names, so its rows are called P1, P2 and so on.")
    return replace(grid, header=("", *grid.header), rows=rows, notes=(*grid.notes, note))
