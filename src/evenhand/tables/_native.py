"""A caller's rows, changed and handed back in the form that their model takes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Indices
from evenhand.tables._engines.frames import library


class NativeRows:
    """A frame, a mapping of columns, a list of records, a matrix, or one column such as a list of texts.

    Nothing is cleaned or interpreted: a model must see the very values and types that it was trained on.
    """

    def __init__(self, data: Any, names: Sequence[str] = ()) -> None:
        import narwhals as nw

        frame = nw.from_native(data, pass_through=True, eager_only=True)
        self._frame = frame if isinstance(frame, nw.DataFrame) else None
        if self._frame is None:
            keys, self._columns, self._pack = _unpacked(data)
        else:
            keys, self._columns = self._frame.columns, [_values(column) for column in self._frame.iter_columns()]
        self._keys = list(keys)
        self.names = tuple(map(str, names if len(names) == len(keys) and isinstance(data, np.ndarray) else keys))
        #: Whether a model can pick its columns by name.
        self.is_named = self._frame is not None or isinstance(data, Mapping)
        if not self._columns or not len(self):
            raise InputError(msg("The table has a header but no rows."))

    def __len__(self) -> int:
        return len(self._columns[0])

    def values(self, at: int) -> NDArray[Any]:
        """A column as numbers, with NaN for a missing one, or else as objects, with None."""
        return self._columns[at]

    def built(
        self,
        rows: Indices,
        *,
        sources: Mapping[int, Indices] | None = None,
        values: Mapping[int, Sequence[Any] | NDArray[Any]] | None = None,
        columns: Sequence[int] | None = None,
    ) -> Any:
        """Some rows, in the caller's form. A column in ``sources`` comes from other rows; one in ``values`` is new."""
        sources, values = sources or {}, values or {}
        kept = range(len(self.names)) if columns is None else columns
        if self._frame is None:
            old = {at: self._columns[at][sources.get(at, rows)] for at in kept if at not in values}
            every = old | {at: _like(self._columns[at], given) for at, given in values.items()}
            return self._pack({self._keys[at]: every[at] for at in kept})
        native, built = self._frame.to_native(), {}
        for at in kept:
            key, chosen = self._keys[at], sources.get(at, rows)
            new = _like(self._columns[at], values[at]) if at in values else None
            if library(native) == "pandas":
                column = native[key]
                built[key] = column.take(chosen).reset_index(drop=True) if new is None else _pandas_series(column, new)
            else:
                built[key] = self._frame[key][chosen] if new is None else _series(self._frame[key], new)
        return type(native)(built) if library(native) == "pandas" else _frame_of(built, self._frame)


def _unpacked(data: Any) -> tuple[list[Any], list[NDArray[Any]], Callable[[dict[Any, Any]], Any]]:
    """The keys and columns of what is no frame, and how to put such columns together again."""
    if isinstance(data, Mapping):
        columns = [_array(column) for column in data.values()]
        if all(column.ndim == 1 and len(column) == len(columns[0]) for column in columns):
            return list(data), columns, dict
    elif isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        keys = list(dict.fromkeys(key for row in data for key in row))
        return keys, [_array([row.get(key) for row in data]) for key in keys], _records
    elif (table := _array(data)).ndim == 2:
        return list(range(table.shape[1])), list(map(_array, table.T)), _matrix
    elif table.ndim == 1:
        name, form = (
            getattr(data, "name", None) or "text",
            type(data) if library(data) in ("pandas", "polars") else list,
        )
        return [name], [table], lambda built: form(built[name].tolist())
    raise InputError(
        msg(
            "Give the rows as your model takes them: a data frame, an array or a list of texts, not a {kind}.",
            kind=type(data).__name__,
        )
    )


def _matrix(columns: dict[Any, Any]) -> NDArray[Any]:
    return np.column_stack(list(columns.values()))


def _records(columns: dict[Any, Any]) -> list[dict[Any, Any]]:
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _array(values: Any) -> NDArray[Any]:
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return values
    # As objects first, since NumPy would write the numbers among texts as text.
    found = np.asarray(values, dtype=object)
    is_numeric = all(isinstance(value, int | float | np.number | np.bool_) for value in found.flat)
    return np.array(found.tolist()) if is_numeric else found


def _values(column: Any) -> NDArray[Any]:
    if column.dtype.is_numeric():
        return np.asarray(column.to_numpy(), float if column.null_count() else None)
    found = np.fromiter(column.to_list(), object, len(column))
    found[column.is_null().to_numpy()] = None
    return found


def _like(old: NDArray[Any], values: Sequence[Any] | NDArray[Any]) -> NDArray[Any]:
    """New values in an old column's type, unless they would lose a fraction in it."""
    if old.dtype.kind not in "biuf":
        return np.fromiter(values, object, len(values))
    numbers = np.asarray(values, float)
    with np.errstate(invalid="ignore"):
        cast = numbers.astype(old.dtype)
    return cast if old.dtype.kind == "f" or (cast == numbers).all() else numbers


def _frame_of(columns: dict[str, Any], like: Any) -> Any:
    import narwhals as nw

    return nw.from_dict(columns, backend=like.implementation).to_native()


def _series(old: Any, values: NDArray[Any]) -> Any:
    import narwhals as nw

    kind = nw.Float64() if values.dtype.kind == "f" and old.dtype.is_integer() else old.dtype
    listed = [None if value != value else value for value in values.tolist()]
    if kind == nw.Categorical:
        # Arrow makes a dictionary only by a cast.
        return nw.new_series(old.name, listed, nw.String(), backend=old.implementation).cast(kind)
    return nw.new_series(old.name, listed, kind, backend=old.implementation)


def _pandas_series(old: Any, values: NDArray[Any]) -> Any:
    kind = None if values.dtype.kind == "f" and old.dtype.kind in "iu" else old.dtype
    if old.dtype.name == "category":
        # Boosted trees may know a category by its place in this list, so the old ones keep theirs.
        known = dict.fromkeys([*old.dtype.categories, *(value for value in values.tolist() if value is not None)])
        kind = type(old.dtype)(list(known), old.dtype.ordered)
    return type(old)(values, dtype=kind)
