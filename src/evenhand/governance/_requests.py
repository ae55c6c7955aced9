"""The request behind an audit, where a command could repeat it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from evenhand.auditing import Request
from evenhand.governance._options import AUDIT
from evenhand.options import Options, several
from evenhand.tables import expand_paths, is_paths


def request_of(
    data: Any, given: Mapping[str, Any], options: Mapping[str, Any], planned: Sequence[Any] = (), flags: Options = AUDIT
) -> Request | None:
    """None for a frame, a pipe, or a value that no flag can spell."""
    source = planned if data is None else data
    if not is_paths(source) or not all(path.is_file() for path in expand_paths(source)):
        return None
    listed = [value for each in options.values() if isinstance(each, Mapping) for value in each.values()]
    if any("," in text for value in listed if not isinstance(value, Mapping | Path) for text in several(value)):
        return None
    files = [f"./{name}" if name.startswith("-") else name for name in several(source)]
    spelled = [
        {
            name: int(value) if isinstance(value, float) and value.is_integer() else value
            for name, value in flags.among(values).items()
            if flags[name].only != "python"
        }
        for values in (given, options)
    ]
    return Request(files, data is not None, *spelled)
