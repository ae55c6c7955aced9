"""Values as JSON. A table that a program saved as JSON looks much the same, and means something else."""

import os
import re
from itertools import islice
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._formats.documents import parse_json, read_text
from evenhand.tables._formats.files import Pasted
from evenhand.tables._headings import holding, names_a_good

_OBJECT_ON_EACH_LINE = re.compile(r"\s*\{.*\}\s*\n\s*\{")


class Unspaced(dict[str, Any]):
    """JSON with no space after a colon, as pandas and R write it. Its entries may be a table's columns."""


def json_or_source(source: Any, encoding: str | None = None, key: str | None = None) -> Any:
    """What a JSON file or pasted JSON holds, with exact numbers. Any other source comes back as it is.

    ``key`` is where such a file has its people. One that lacks it is refused if it seems to be a table.
    """
    if isinstance(source, Pasted) and source.text.lstrip().startswith("{"):
        text, name = source.text, source.name
    elif isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith((".json", ".json.gz")):
        text, name = read_text(source, encoding=encoding), str(source)
        if _OBJECT_ON_EACH_LINE.match(text):
            return source
    else:
        return source
    data = parse_json(text, name, exact=True)
    if not isinstance(data, dict | list):
        raise InputError(msg("{path:q} must hold a JSON object, in curly brackets.", path=name))
    is_unspaced = bool(re.search(r'":[{\[]|],\[', text))
    if key and key not in data and _is_a_table(data, is_unspaced=is_unspaced):
        problem = msg(
            "{path:q} seems to be a table that was saved as JSON, where names cannot be told from answers. Save it as "
            "CSV. If each entry is one person's answers, put them all under the key {key:q}.",
            path=name,
            key=key,
        )
        raise InputError(problem, "values")
    return Unspaced(data) if isinstance(data, dict) and is_unspaced else data


def _is_a_table(data: dict[str, Any] | list[Any], *, is_unspaced: bool) -> bool:
    """Whether it is a program's bare rows, or has the heading of a column of people."""
    if isinstance(data, list):
        if data and isinstance(data[0], dict) and any(map(names_a_good, islice(data[0], 1))):
            return True
        return any(
            isinstance(row, list) and (is_unspaced or any(isinstance(cell, str) for cell in row[:1])) for row in data
        )
    inner = next(iter(data.values()), None)
    within = list(islice(inner if isinstance(inner, dict) else (), 2))
    # Beside goods with names, “Tenant” is a person.
    headings = [*within, *islice(data if all(map(str.isdecimal, within)) else (), 2)]
    return "valuations" not in data and any(holding(heading, ()) in ("name", "id") for heading in headings)
