"""Columns that are given as their values, as scikit-learn's users expect."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options._kinds import COLUMN, COLUMNS, YES_NO
from evenhand.options._option import Option, Options


def gathered(options: Options, data: Any, given: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The table with each array as one more column, and the options with that column's name in the array's place."""
    arrays: dict[str, Any] = {}
    named, flags = dict(given), {}
    # Beside a table, a list of texts is a list of its columns.
    alone = data is None and given.get("plan") is None
    for option in options:
        if option.kind not in (COLUMN, COLUMNS, YES_NO) or given.get(option.name) is None:
            continue
        names, before = [], len(arrays)
        for name, values in _columns(option, given[option.name], data, alone=alone):
            if values is not None:
                name = _free(name, [*arrays, *_header(data)])
                arrays[name], flags[name] = values, option
            names.append(name)
        if len(arrays) > before:
            named[option.name] = names if option.kind is COLUMNS else names[0]
    if not arrays:
        return data, named
    if data is not None and not (_header(data) and hasattr(data, "__len__")):
        option = next(iter(flags.values()))
        message = msg(
            "{flag} is an array, which can only join a table in memory. Name a column, or pass a frame.",
            flag=option.flag,
        )
        raise InputError(message, option.name)
    table = {name: data[name] for name in _header(data)} | arrays
    _check_rows(table, flags)
    return table, named


def _header(data: Any) -> list[Any]:
    # A lazy frame warns when it is asked for its columns.
    if hasattr(type(data), "collect_schema"):
        return list(data.collect_schema().names())
    return list(data if isinstance(data, Mapping) else getattr(data, "column_names", getattr(data, "columns", ())))


def _is_array(value: Any) -> bool:
    # NumPy's own texts have a length, and pass for arrays.
    sized = isinstance(value, Sized) and not isinstance(value, str | bytes)
    return isinstance(value, list | tuple) or (sized and hasattr(value, "__array__"))


def _are_rows(items: Sequence[Any]) -> bool:
    """As from ``zip(sex, race)``: there are more people than columns."""
    return all(_is_array(item) and len(item) == len(items[0]) < len(items) for item in items)


def _columns(option: Option, value: Any, data: Any, *, alone: bool) -> Iterator[tuple[str, Any]]:
    """Each column's name, with its values unless the table has them."""
    plain = option.flag.removeprefix("--").replace("-", "_")
    if option.kind is COLUMNS and (isinstance(value, Mapping) or hasattr(value, "columns")):
        yield from ((str(name), value[name]) for name in _header(value) if _is_array(value[name]))
    elif not _is_array(value):
        yield value, None
    elif len(getattr(value, "shape", ())) > 1:
        if option.kind is not COLUMNS and value.shape[1:] != (1,):
            message = msg(
                "{flag} takes one value for each person. Of predicted probabilities, pass one column.", flag=option.flag
            )
            raise InputError(message, option.name)
        # A frame's column keeps the index, by which its order is checked.
        columns = [value[name] for name in _header(value)] or value.__array__().T
        yield from ((plain, column) for column in columns)
    elif option.kind is COLUMNS and any(map(_is_array, list(value[:9]) if isinstance(value, list | tuple) else ())):
        for item in map(list, zip(*value, strict=True)) if _are_rows(value) else value:
            yield from _columns(option, item, data, alone=True)
    elif alone or not _are_names(option, value, data):
        name = getattr(value, "name", None)
        yield name if isinstance(name, str) and name.strip() and "=" not in name else plain, value


def _are_names(option: Option, value: Any, data: Any) -> bool:
    """Values repeat, and there is one for each row."""
    header = _header(data)
    if not (header and hasattr(data, "__len__")):
        return option.kind is COLUMNS and len(set(map(str, value))) == len(value)
    named = (name in header or str(name).partition("=")[0] in header for name in value)
    return option.kind is COLUMNS and (len(value) != len(data[header[0]]) or all(named))


def _free(name: str, taken: list[Any]) -> str:
    folded = {str(other).casefold() for other in taken}
    options = (name, *(f"{name} {number}" for number in range(2, len(taken) + 2)))
    return next(each for each in options if each.casefold() not in folded)


def _check_rows(table: Mapping[str, Any], flags: Mapping[str, Option]) -> None:
    first = next(iter(table.values()))
    labelled = next((column.index for column in table.values() if hasattr(column, "iloc")), None)
    for name, option in flags.items():
        column = table[name]
        if len(column) != len(first):
            message = msg(
                "{flag} has {n} values, and the other columns have {rows}. Give one for each person.",
                flag=option.flag,
                n=len(column),
                rows=len(first),
            )
            raise InputError(message, option.name)
        # Rows are matched by place. The same labels in another order say that they should not be.
        index = column.index if hasattr(column, "iloc") else labelled
        if labelled is not None and index is not None and not index.equals(labelled) and index.isin(labelled).all():
            message = msg(
                "{flag} has the same index as the other columns, in another order. Put them in one order, or pass "
                "plain arrays to match them by place.",
                flag=option.flag,
            )
            raise InputError(message, option.name)
