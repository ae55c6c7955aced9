"""Frames and arrays as columns in memory. A library is touched only if the caller's data comes from it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._engines.columns import Column, Texts
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.part import LABELLING
from evenhand.tables._engines.query import Entries, Progress, Query
from evenhand.tables._folding import clean, positions
from evenhand.tables._formats.layout import FOOT, Record
from evenhand.tables._headings import names_an_id

#: So many columns of a wide frame are tried for words.
_MOST_TRIED = 12
#: Two rows in so many are looked at for a sign that ids repeat, and more in a short table.
_THINNING, _FEWEST_PAIRS = 2000, 200


def library(thing: object) -> str:
    """The package that a frame or column comes from, subclasses included."""
    homes = (kind.__module__.partition(".")[0].lstrip("_") for kind in type(thing).__mro__)
    return next((home for home in homes if home in ("pandas", "polars", "pyarrow", "duckdb", "pyspark")), "")


class Frame(Memory):
    """Its first and last rows are had without coding whole columns."""

    def __init__(self, data: Any, header: Sequence[str], length: int, column: Callable[[int], Column]) -> None:
        super().__init__(header, length, column)
        self._data = data

    def _slice(self, rows: slice) -> "Frame":
        return in_memory(_sliced(self._data, rows))

    def first(self, count: int, columns: Sequence[int] | None = None) -> list[list[str]]:
        return self._slice(slice(count)).first(count, columns) if self.length > count else super().first(count, columns)

    def repeats(self, column: int, groups: Sequence[int], count: int) -> tuple[int, int, int]:
        return Memory.repeats(self._slice(slice(count)) if self.length > count else self, column, groups, count)

    def later_ids(self, column: int, skipped: int) -> list[str] | None:
        thinning = min(_THINNING, max(2, (self.length - skipped) // _FEWEST_PAIRS))
        samples = [self._slice(slice(skipped + step, None, thinning)) for step in (0, 1)]
        return [text for sample in samples for _, (text,) in sample.rows([column])]

    def last(self) -> list[Record]:
        start = max(0, self.length - FOOT)
        return list(enumerate(self._slice(slice(start, None)).first(FOOT), start + 1))

    def end_labels(self, columns: Sequence[int]) -> Iterable[str] | None:
        start = max(0, self.length - FOOT)
        labels = [self.row_name(line) for line in (1, *range(start + 1, self.length + 1))] if self.length else []
        if columns:
            top, foot = self._slice(slice(1)), self._slice(slice(start, None))
            chosen = list(islice(foot._with_words(columns[:_MOST_TRIED]), LABELLING))
            labels += [cell for cells in (*top.first(1, chosen), *foot.first(FOOT, chosen)) for cell in cells]
        return labels

    def worded(self, columns: Iterable[int]) -> list[int]:
        return list(self._slice(slice(FOOT))._with_words(columns))

    def _with_words(self, columns: Iterable[int]) -> Iterator[int]:
        return (at for at in columns if isinstance(self.column(at), Texts))

    def row_name(self, line: int) -> str:
        # As after frame.loc["Total"] = frame.sum().
        index = self._data.index if hasattr(self._data, "iloc") else None
        return "" if index is None or index.dtype.kind != "O" or any(index.names) else str(index[line - 1])


class Lazy(Frame):
    """Only the named columns are computed. The others are seen in the first rows, and in all only on a sign."""

    def __init__(self, frame: Any, names: Sequence[str], named: Sequence[int]) -> None:
        self._frame, self._names, self._named = frame, names, frozenset(named)
        self._own = in_memory(frame.select([names[at] for at in sorted(named)]).collect().to_native())
        self._wider = cache(self._computed)
        super().__init__(None, list(map(clean, names)), self._own.length, self._column)

    def _place(self, column: int) -> int:
        return sorted(self._named).index(column)

    def _column(self, at: int) -> Column:
        return self._own.column(self._place(at)) if at in self._named else self._having([at]).column(at)

    def _having(self, columns: Iterable[int], length: int | None = None) -> Frame:
        """Each computing may give the rows in another order, so columns that are read together come from one."""
        return self._wider(self._named.union(columns), min(self.length, length or self.length))

    def _computed(self, columns: frozenset[int], length: int) -> Frame:
        from narwhals.exceptions import NarwhalsError

        chosen = self._frame.select([self._names[at] for at in sorted(columns)])
        try:
            found = in_memory((chosen.head(length) if length < self.length else chosen).collect().to_native())
        except NarwhalsError:
            # A column that nobody named need not be one that can be computed.
            found, columns = self._own._slice(slice(length)), self._named
        empty = np.broadcast_to(np.nan, length)
        data = {at: found._data[self._names[at]] if at in columns else empty for at in self._every}
        return Frame(data, self.header, length, lambda at: _any_column(data[at]))

    @property
    def _every(self) -> range:
        return range(len(self.header))

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        columns = {self.index(key.column) for key in query.read_keys}
        return super().tally(query) if columns <= self._named else self._having(columns).tally(query)

    def first(self, count: int, columns: Sequence[int] | None = None) -> list[list[str]]:
        if columns is not None and self._named.issuperset(columns):
            return self._own.first(count, list(map(self._place, columns)))
        return self._having(self._every, count).first(count, columns)

    def repeats(self, column: int, groups: Sequence[int], count: int) -> tuple[int, int, int]:
        if column not in self._named:
            return self._having([column, *groups], count).repeats(column, groups, count)
        return self._own.repeats(self._place(column), list(map(self._place, groups)), count)

    def later_ids(self, column: int, skipped: int) -> list[str] | None:
        return self._own.later_ids(self._place(column), skipped)

    def last(self) -> list[Record]:
        return self._having(self._every).last()

    def end_labels(self, columns: Sequence[int]) -> Iterable[str] | None:
        if not (chosen := [self._names[at] for at in self.worded(columns)[:LABELLING]]):
            return []
        if library(frame := self._frame.select(chosen).to_native()) != "polars":
            return None
        from polars.exceptions import PolarsError

        try:
            ends = [in_memory(end.collect()) for end in (frame.head(1), frame.tail(FOOT))]
        except PolarsError:
            return []
        return [cell for end in ends for _, cells in end.rows() for cell in cells]

    def worded(self, columns: Iterable[int]) -> list[int]:
        kinds = self._frame.collect_schema().dtypes()
        return [at for at in columns if not kinds[at].is_numeric()]


def in_memory(data: Any, names: Sequence[str] = ()) -> Frame:
    """A frame, a mapping of columns, a list of records or a structured array."""
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    elif isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        data = {key: [row.get(key) for row in data] for key in dict.fromkeys(key for row in data for key in row)}
    home = library(data)
    if isinstance(data, Mapping):
        return _from_mapping(data)
    if home == "pandas" and hasattr(data, "iloc") and data.ndim == 2:
        return _from_pandas(data)
    if home == "polars" and hasattr(data, "to_series"):
        return Frame(data, list(map(clean, data.columns)), data.height, lambda at: _polars_column(data.to_series(at)))
    if home == "pyarrow" and hasattr(data, "column_names"):
        header = list(map(clean, data.column_names))
        return Frame(data, header, data.num_rows, lambda at: _arrow_column(data.column(at)))
    return _from_other(data, names)


def _sliced(data: Any, rows: slice) -> Any:
    if isinstance(data, Mapping):
        return {name: _sliced(column, rows) for name, column in data.items()}
    if library(data) or hasattr(data, "shape") or isinstance(data, list | tuple):
        return getattr(data, "iloc", data)[rows]
    return list(islice(data, rows.start, rows.stop, rows.step))


def _from_other(data: Any, names: Sequence[str]) -> Frame:
    """Any other frame, lazy ones too."""
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        header = frame.collect_schema().names()
        found = [positions(name, header) for name in names]
        # An id that repeats must be seen, though nobody named it.
        found += [[at] for at, name in enumerate(header) if found and names_an_id(name)]
        named = list(dict.fromkeys(at for copies in found for at in copies))
        if found and all(found) and len(named) < len(header):
            return Lazy(frame, header, named)
        return in_memory(frame.collect().to_native())
    if isinstance(frame, nw.DataFrame):
        return in_memory(frame.to_native() if library(frame.to_native()) else frame.to_arrow())
    if hasattr(data, "__arrow_c_stream__") and library(data) not in ("pandas", "polars"):
        import pyarrow

        return in_memory(pyarrow.table(data))
    raise InputError(
        msg(
            "This {kind} is not a table. Give the name of a file, a data frame, or a mapping of names to columns.",
            kind=type(data).__name__,
        )
    )


def _from_pandas(frame: Any) -> Frame:
    index = frame.index
    levels = [level for level, name in enumerate(index.names) if name is not None and name not in frame.columns]
    header = [clean(str(name)) for name in [*(index.names[level] for level in levels), *frame.columns]]

    def column(at: int) -> Column:
        return _pandas_column(
            index.get_level_values(levels[at]) if at < len(levels) else frame.iloc[:, at - len(levels)]
        )

    return Frame(frame, header, len(frame), column)


def _from_mapping(data: Mapping[Any, Any]) -> Frame:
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
    return Frame(data, names, len(columns[0]) if columns else 0, lambda at: _any_column(columns[at]))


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
    if dtype.name in ("str", "string") and dtype.storage == "pyarrow":
        from pyarrow import array

        return _arrow_column(array(series.array))
    # A few rows of a long column keep all its categories.
    if dtype.name == "category" and len(dtype.categories) <= len(series):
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
    codes = coded.indices.cast("int64").fill_null(-1) if coded.null_count else coded.indices
    return Texts.with_gaps(codes.to_numpy(), coded.dictionary.to_pylist())
