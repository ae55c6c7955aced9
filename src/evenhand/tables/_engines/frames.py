"""Frames and arrays as columns in memory. A library is touched only if the caller's data comes from it."""

from collections.abc import Mapping, Sequence, Sized
from itertools import islice
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._engines.columns import Column, Texts
from evenhand.tables._engines.memory import Memory
from evenhand.tables._folding import clean, positions
from evenhand.tables._headings import names_an_id


def library(thing: object) -> str:
    """The package that a frame or column comes from, subclasses included."""
    homes = (kind.__module__.partition(".")[0].lstrip("_") for kind in type(thing).__mro__)
    return next((home for home in homes if home in ("pandas", "polars", "pyarrow", "duckdb", "pyspark")), "")


def in_memory(data: Any, names: Sequence[str]) -> Memory:
    """A frame, a mapping of columns, a list of records or a structured array."""
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    elif isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        data = {key: [row.get(key) for row in data] for key in dict.fromkeys(key for row in data for key in row)}
    home = library(data)
    if isinstance(data, Mapping):
        part = _from_mapping(data)
    elif home == "pandas" and hasattr(data, "iloc") and data.ndim == 2:
        part = _from_pandas(data)
    elif home == "polars" and hasattr(data, "to_series"):
        part = Memory(list(map(clean, data.columns)), data.height, lambda at: _polars_column(data.to_series(at)))
    elif home == "pyarrow" and hasattr(data, "column_names"):
        part = Memory(list(map(clean, data.column_names)), data.num_rows, lambda at: _arrow_column(data.column(at)))
    else:
        return in_memory(_collected(data, names), names)
    part.head = lambda count: in_memory(_sliced(data, slice(count)), names)
    part.sliced = lambda rows: in_memory(_sliced(data, rows), names)
    return part


def _sliced(data: Any, rows: slice) -> Any:
    if isinstance(data, Mapping):
        return {name: _sliced(column, rows) for name, column in data.items()}
    if library(data) or hasattr(data, "shape"):
        return getattr(data, "iloc", data)[rows]
    return list(islice(data, rows.start, rows.stop, rows.step))


def _collected(data: Any, names: Sequence[str]) -> Any:
    """Any other frame, lazy ones too, as one of the kinds above. Only the named columns are computed."""
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        header = frame.collect_schema().names()
        found = [positions(name, header) for name in names]
        # An id that repeats must be seen, though nobody named it.
        found += [[at] for at, name in enumerate(header) if found and names_an_id(name)]
        if found and all(found):
            frame = frame.select(list(dict.fromkeys(header[at] for copies in found for at in copies)))
        return frame.collect().to_native()
    if isinstance(frame, nw.DataFrame):
        return frame.to_native() if library(frame.to_native()) else frame.to_arrow()
    if hasattr(data, "__arrow_c_stream__") and library(data) not in ("pandas", "polars"):
        import pyarrow

        return pyarrow.table(data)
    raise InputError(
        msg(
            "This {kind} is not a table. Give the name of a file, a data frame, or a mapping of names to columns.",
            kind=type(data).__name__,
        )
    )


def _from_pandas(frame: Any) -> Memory:
    index = frame.index
    levels = [level for level, name in enumerate(index.names) if name is not None and name not in frame.columns]
    header = [clean(str(name)) for name in [*(index.names[level] for level in levels), *frame.columns]]

    def column(at: int) -> Column:
        return _pandas_column(
            index.get_level_values(levels[at]) if at < len(levels) else frame.iloc[:, at - len(levels)]
        )

    return Memory(header, len(frame), column)


def _from_mapping(data: Mapping[Any, Any]) -> Memory:
    names, columns = [clean(str(name)) for name in data], list(data.values())
    for name, column in zip(names, columns, strict=True):
        if (
            isinstance(column, str | bytes | Mapping | set)
            or not isinstance(column, Sized)
            or getattr(column, "ndim", 1) != 1
        ):
            raise InputError(
                msg("The column {name:q} must be a flat list or array, with a value for each row.", name=name)
            )
        if len(column) != len(columns[0]):
            raise InputError(
                msg(
                    "The columns {first:q} and {name:q} differ in length: {expected} and {found}.",
                    first=names[0],
                    name=name,
                    expected=len(columns[0]),
                    found=len(column),
                )
            )
    series = [(name, column) for name, column in zip(names, columns, strict=True) if hasattr(column, "iloc")]
    for name, column in series[1:]:
        if not column.index.equals(series[0][1].index):
            raise InputError(
                msg(
                    "The series {first:q} and {name:q} have different indexes, so their rows may not match. "
                    "Align them in one frame, or pass their values with .to_numpy().",
                    first=series[0][0],
                    name=name,
                )
            )
    return Memory(names, len(columns[0]) if columns else 0, lambda at: _any_column(columns[at]))


def _any_column(values: Any) -> Column:
    readers = {"pandas": _pandas_column, "polars": _polars_column, "pyarrow": _arrow_column}
    if reader := readers.get(library(values)):
        return reader(values)
    if not isinstance(values, np.ndarray):
        kinds = set(map(type, values))
        return np.array(values, float) if kinds - {type(None)} == {float} else Texts.of(values)
    if np.ma.is_masked(values):
        return Texts.of(values.tolist())
    if values.dtype.kind == "M":
        return Texts.of(values.astype("datetime64[us]").tolist())
    return _numeric(np.asarray(values)) if values.dtype.kind in "biuf" else Texts.of(values.tolist())


def _numeric(values: Any) -> Column:
    if values.dtype == np.float16:
        distinct, codes = np.unique(values, return_inverse=True)
        return Texts.with_gaps(codes, distinct)
    result: Column = values
    return result


def _pandas_column(series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return _numeric(series.to_numpy())
    if dtype.kind == "f" and hasattr(dtype, "numpy_dtype"):
        return _numeric(series.to_numpy(dtype.numpy_dtype, na_value=np.nan))
    if dtype.name == "category":
        values = getattr(series, "array", series)
        return Texts.with_gaps(values.codes, values.categories)
    try:
        codes, values = series.factorize()
    except (TypeError, NotImplementedError):
        return Texts.of(series.tolist())
    return Texts.with_gaps(codes, values.tolist())


def _polars_column(series: Any) -> Column:
    dtype = series.dtype
    if dtype.is_float() or (
        str(dtype).startswith(("Int", "UInt", "Boolean")) and "128" not in str(dtype) and not series.null_count()
    ):
        return _numeric(series.to_numpy())
    if dtype.is_nested() or dtype.is_object() or series.null_count() == len(series):
        return Texts.of(series.to_list())
    values = series.drop_nulls().unique()
    if str(dtype) == "String":
        from polars import Enum, Int64

        codes = series.cast(Enum(values)).to_physical().cast(Int64).fill_null(-1)
    else:
        codes = series.replace_strict(values, np.arange(len(values)), default=-1)
    return Texts.with_gaps(codes.to_numpy(), values.to_list())


def _arrow_column(column: Any) -> Column:
    from pyarrow import types

    kind = column.type
    if types.is_floating(kind) or ((types.is_integer(kind) or types.is_boolean(kind)) and not column.null_count):
        return _numeric(column.to_numpy(zero_copy_only=False))
    if types.is_nested(kind) or column.null_count == len(column):
        return Texts.of(column.to_pylist())
    coded = column.dictionary_encode()
    if hasattr(coded, "combine_chunks"):
        coded = coded.unify_dictionaries().combine_chunks()
    return Texts.with_gaps(coded.indices.cast("int64").fill_null(-1).to_numpy(), coded.dictionary.to_pylist())
