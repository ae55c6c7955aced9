"""What the model's columns say of the group: whether one is the group itself, and whether a gain leans on a proxy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.explaining import HeldOutModels
from evenhand.i18n import msg
from evenhand.mitigation._alternatives.judging import Part
from evenhand.mitigation._alternatives.result import Leaning
from evenhand.mitigation._goal import Integers
from evenhand.mitigation._labels import Labelled
from evenhand.mitigation._learning.scoring import some_rows
from evenhand.models import Model
from evenhand.tables import Category, Key, NativeRows, Numeric

#: A gain leans on a column if this part of it goes when the column is shuffled.
_LEANS = 0.25
_MOST_SHUFFLED = 5


class Columns:
    """The columns of ``X``, in some of its rows."""

    def __init__(self, X: Any, groups: Labelled, rows: Integers, names: Sequence[str] = ()) -> None:
        self.are_readable = not hasattr(X, "tocsr")
        self._group, self._rows = np.unique(groups.codes[rows], return_inverse=True)[1], np.arange(len(rows))
        if self.are_readable:
            self._X = some_rows(X, rows)
            native = NativeRows(self._X, names)
            self._columns = [_column(name, native.values(at)) for at, name in enumerate(native.names)]
            self._copies = [at for at, column in enumerate(self._columns) if _is_the_group(column, self._group)]
            return
        # In a sparse matrix, the group would be an indicator column.
        filled, members = (X.tocsr()[rows] != 0).astype(float), np.eye(self._group.max() + 1)[self._group]
        inside, everywhere, sizes = filled.T @ members, (filled.T @ np.ones(len(rows)))[:, None], members.sum(axis=0)
        exact = ((inside == sizes) & (everywhere == sizes)) | ((inside == 0) & (everywhere == len(rows) - sizes))
        if exact.any():
            raise _sees_group(str(np.flatnonzero(exact.any(axis=1))[0]))

    def _shuffled(self, model: Any, at: int | None) -> Any:
        others = np.random.default_rng(0).permutation(self._rows)
        return Model(model, self._X).scores(self._rows, sources={} if at is None else {at: others})

    def refuse_the_group(self, model: Any) -> None:
        """The group may be among the columns only if the model ignores it, as a pipeline that drops it does."""
        for at in self._copies if self.are_readable else ():
            if not np.allclose(self._shuffled(model, at), self._shuffled(model, None), rtol=0, atol=1e-9):
                raise _sees_group(self._columns[at].column)

    def leanings(self, models: tuple[Any, Any], part: Part, seed: int) -> tuple[Leaning, ...]:
        """The strong proxies without which the second model would gain far less over the first."""
        if not self.are_readable:
            return ()
        order = np.random.default_rng(seed).permutation(np.flatnonzero(np.bincount(self._group)[self._group] >= 2))
        order = order[np.argsort(self._group[order], kind="stable")]
        codes = np.searchsorted(np.unique(self._group[order]), self._group).clip(max=len(set(self._group[order])) - 1)
        alone = HeldOutModels(self._columns, codes, order[::2], order[1::2], alpha=0.05, seed=seed).alone
        areas = {
            at: one.by_group[one.most_revealed].value or 0 for at, one in enumerate(alone) if one.level == "strong"
        }

        def gain(at: int | None) -> float:
            before, after = (part.ratio(self._shuffled(model, at)) for model in models)
            return after - before

        strongest = sorted(areas, key=lambda at: -areas[at])[:_MOST_SHUFFLED]
        whole = gain(None) if strongest else 0
        found = (Leaning(self._columns[at].column, areas[at], min(1.0, 1 - gain(at) / whole)) for at in strongest)
        return tuple(one for one in found if one.part >= _LEANS)


def _column(name: str, values: NDArray[Any]) -> Category | Numeric:
    if values.dtype.kind in "biuf":
        return Numeric(name, values.astype(float))
    codes: dict[str, int] = {}
    coded = np.array([codes.setdefault(str(value), len(codes)) for value in values.tolist()])
    return Category(Key(name, tuple(codes)), coded)


def _is_the_group(column: Category | Numeric, group: Integers) -> bool:
    """Whether it has no more values than there are groups, and each group has just one of them."""
    distinct, codes = np.unique(column.values if isinstance(column, Numeric) else column.codes, return_inverse=True)
    groups = int(group.max()) + 1
    return 2 <= len(distinct) <= groups and len(np.unique(group * len(distinct) + codes)) == groups


def _sees_group(column: str) -> InputError:
    message = msg(
        "The column {column:q} is the group itself, and the model uses it. An alternative must decide without the "
        "group, so leave that column out.",
        column=column,
    )
    return InputError(message, "X")
