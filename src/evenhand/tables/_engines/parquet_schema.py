"""What a Parquet file says of its columns that DuckDB drops: names alike but for case, and a frame's own types."""

import base64
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import duckdb

_WEEK_ENDS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")
_TO_MICROSECONDS = {"s": "* 1000000", "ms": "* 1000", "us": "", "ns": "// 1000"}
_ARROW_UNITS = {"SECOND": "s", "MILLI": "ms", "MICRO": "us", "NANO": "ns"}
_DAY = 86_400_000_000
_EPOCH = "TIMESTAMP '1970-01-01'"
#: For each frequency of pandas' periods, which are stored as counts from 1970: the step, and how pandas writes one.
_PERIODS = {
    "Y": ("years", "%Y"),
    "A": ("years", "%Y"),
    "M": ("months", "%Y-%m"),
    "D": ("days", "%Y-%m-%d"),
    "h": ("hours", "%Y-%m-%d %H:%M"),
    "min": ("minutes", "%Y-%m-%d %H:%M"),
    "s": ("seconds", "%Y-%m-%d %H:%M:%S"),
}


def written_columns(connection: duckdb.DuckDBPyConnection, file: str) -> list[tuple[str, str | None]]:
    """Each column's name and physical type. DuckDB would call the second of “G” and “g” “g_1”."""
    fields = iter(connection.execute(f"SELECT name, num_children, type FROM parquet_schema({file})").fetchall()[1:])

    def skip(count: int | None) -> None:
        for _ in range(count or 0):
            skip(next(fields)[1])

    def top_level() -> Iterator[tuple[str, str | None]]:
        for name, children, physical in fields:
            skip(children)
            yield name, physical

    return list(top_level())


def pandas_types(
    connection: duckdb.DuckDBPyConnection, file: str
) -> tuple[dict[str, tuple[str, str | None]], list[object]]:
    """For each column of a file that pandas wrote, its type and its time zone. And the columns that were its index."""
    found = connection.execute(f"SELECT value FROM parquet_kv_metadata({file}) WHERE key = 'pandas'").fetchall()
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        described = json.loads(found[0][0])
        return {
            column["field_name"]: (str(column["numpy_type"]), (column["metadata"] or {}).get("timezone"))
            for column in described["columns"]
        }, list(described.get("index_columns", ()))
    return {}, []


def arrow_types(connection: duckdb.DuckDBPyConnection, file: str) -> dict[str, tuple[str, str | None]]:
    """The durations and time zones that Polars, R and pyarrow record, in the form that `pandas_types` has."""
    found = connection.execute(f"SELECT value FROM parquet_kv_metadata({file}) WHERE key = 'ARROW:schema'").fetchall()
    if not found:
        return {}
    import nanoarrow

    types: dict[str, tuple[str, str | None]] = {}
    # Parquet's own types are enough to read a file whose Arrow schema is of a later version.
    with suppress(ValueError, RuntimeError):
        for field in nanoarrow.ArrayStream.from_readable(base64.b64decode(found[0][0])).schema.fields:
            if field.type == nanoarrow.Type.DURATION:
                types[field.name] = f"timedelta64[{_ARROW_UNITS[field.unit.name]}]", None
            elif field.type == nanoarrow.Type.TIMESTAMP:
                types[field.name] = "", field.timezone
    return types


def zones_for_pandas(zones: Mapping[str, str]) -> str:
    """What `pandas_types` and pandas itself read the zones of some columns from. Parquet keeps only instants."""
    instant = {"pandas_type": "datetimetz", "numpy_type": "datetime64[us]"}
    columns = [{"name": name, "field_name": name, **instant, "metadata": {"timezone": zones[name]}} for name in zones]
    return json.dumps({"index_columns": [], "column_indexes": [], "columns": columns})


def numbered_index(index: Sequence[object]) -> dict[str, str]:
    """SQL for an index such as ids from 1 on, of which pandas saves only the name, the start and the step."""
    ranges = (one for one in index if isinstance(one, dict) and one.get("kind") == "range" and one.get("name"))
    with suppress(ValueError, LookupError, TypeError):
        return {str(one["name"]): f"{int(one['start'])} + {int(one['step'])} * file_row_number" for one in ranges}
    return {}


def unnamed_range(index: Sequence[object]) -> range:
    """The same, for an index with no name. Empty where it only counts from 0."""
    with suppress(ValueError, LookupError, TypeError):
        for one in (one for one in index if isinstance(one, dict) and not one["name"]):
            numbers = range(int(one["start"]), int(one["stop"]), int(one["step"]))
            return range(0) if (numbers.start, numbers.step) == (0, 1) else numbers
    return range(0)


def period_or_duration_text(name: str, pandas_type: str) -> str | None:
    """SQL for a column of periods or durations as pandas writes them, such as 2024Q1. None for any other column."""
    if unit := re.fullmatch(r"timedelta64\[(s|ms|us|ns)\]", pandas_type):
        micros = f"({name} {_TO_MICROSECONDS[unit[1]]})"
        rest = f"(({micros} % {_DAY} + {_DAY}) % {_DAY})"
        return f"(({micros} - {rest}) // {_DAY}) || if({micros} < 0, ' days +', ' days ') || to_microseconds({rest})"
    if not (found := re.fullmatch(r"period\[\d*([A-Za-z]+)(?:-([A-Z]+))?\]", pandas_type)):
        return None
    frequency, anchor = found.groups()
    if frequency == "Q":
        start = f"{_EPOCH} + to_months(CAST(3 * {name} AS INT))"
        return f"year({start}) || 'Q' || quarter({start})"
    if frequency == "W" and anchor in _WEEK_ENDS:
        end = f"DATE '1970-01-01' + CAST(7 * {name} + {_WEEK_ENDS.index(anchor) - 4} AS INT)"
        return f"({end} - 6) || '/' || ({end})"
    if frequency not in _PERIODS:
        return None
    step, pattern = _PERIODS[frequency]
    count = name if "%H" in pattern else f"CAST({name} AS INT)"
    return f"strftime({_EPOCH} + to_{step}({count}), '{pattern}')"


def interval_text(name: str, pandas_type: str) -> str | None:
    """SQL for a column of bands as pandas writes them, such as (25, 40]. None for any other column."""
    if not (found := re.fullmatch(r"interval\[(?:u?int|float)\d+, (\w+)\]", pandas_type)):
        return None
    ends = {"left": "[)", "right": "(]", "both": "[]"}.get(found[1], "()")
    return f"'{ends[0]}' || {name}['left'] || ', ' || {name}['right'] || '{ends[1]}'"


def instant_text(name: str, zone: str | None) -> str:
    """SQL for instants in the zone that the file names, or else in UTC: never in that of the machine that reads it."""
    utc, minutes = f"make_timestamp(epoch_us({name}))", "0"
    if fixed := re.fullmatch(r"([+-])(\d\d):(\d\d)", str(zone)):
        minutes = f"{fixed[1]}{int(fixed[2]) * 60 + int(fixed[3])}"
    elif zone and zone != "UTC" and re.fullmatch(r"[\w/+-]+", str(zone)):
        from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            minutes = f"date_diff('minute', {utc}, timezone('{ZoneInfo(zone).key}', {name}))"
    if minutes == "0":
        return f"{utc} || '+00:00'"
    offset = f"printf('%s%02d:%02d', if({minutes} < 0, '-', '+'), abs({minutes}) // 60, abs({minutes}) % 60)"
    return f"({utc} + to_minutes({minutes})) || {offset}"
