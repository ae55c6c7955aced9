"""What the model's columns say of the group: whether one is the group itself, and whether a gain leans on a proxy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.explaining import HeldOutModels, as_numbers
from evenhand.i18n import msg
from evenhand.mitigation._alternatives.judging import Part
from evenhand.mitigation._alternatives.result import Leaning
from evenhand.mitigation._labels import Labelled, parts_of
from evenhand.mitigation._learning.scoring import some_rows
from evenhand.models import Model
from evenhand.stats import Integers
from evenhand.tables import Category, Key, NativeRows, Numeric

#: A gain leans on a column if this part of it goes when the column is shuffled.
_LEANS = 0.25
_MOST_SHUFFLED = 5


class Columns:
    """The columns of ``X``, in some of its rows."""

    def __init__(self, X: Any, groups: Labelled, rows: Integers, names: Sequence[str] = ()) -> None:
        self.are_readable = not hasattr(X, "tocsr")
        self._group, self._rows = np.unique(groups.codes[rows], return_inverse=True)[1], np.arange(len(rows))
        #: A proxy for sex tells women of one age from everybody else only half as well, so each part is tried too.
        self._groupings = [self._group, *(codes[groups.codes[rows]] for codes in parts_of(groups.labels))]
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

    def _shuffled(self, model: Any, columns: Sequence[int]) -> Any:
        others = np.random.default_rng(0).permutation(self._rows)
        return Model(model, self._X).scores(self._rows, sources=dict.fromkeys(columns, others))

    def refuse_the_group(self, model: Any) -> None:
        """The group may be among the columns only if the model ignores it, as a pipeline that drops it does."""
        for at in self._copies if self.are_readable else ():
            if not np.allclose(self._shuffled(model, [at]), self._shuffled(model, []), rtol=0, atol=1e-9):
                raise _sees_group(self._columns[at].column)

    def leanings(self, models: tuple[Any, Any], part: Part, seed: int) -> tuple[Leaning, ...]:
        """The strong proxies without which the second model would gain far less over the first."""
        if not self.are_readable:
            return ()
        runs = _one_hot_runs(self._columns)
        columns = [_as_one([self._columns[at] for at in run]) for run in runs]
        areas: dict[int, float] = {}
        for group in self._groupings:
            for at, area in _strong_proxies(columns, group, seed).items():
                areas[at] = max(area, areas.get(at, 0))

        def gain(shuffled: Sequence[int]) -> float:
            before, after = (part.ratio(self._shuffled(model, shuffled)) for model in models)
            return after - before

        strongest = sorted(areas, key=lambda at: -areas[at])[:_MOST_SHUFFLED]
        whole = gain([]) if strongest else 0
        found = (Leaning(columns[at].column, areas[at], min(1.0, 1 - gain(runs[at]) / whole)) for at in strongest)
        return tuple(one for one in found if one.part >= _LEANS)


def _strong_proxies(columns: Sequence[Category | Numeric], group: Integers, seed: int) -> dict[int, float]:
    """Their positions, with the AUC for the group that each reveals most."""
    order = np.random.default_rng(seed).permutation(np.flatnonzero(np.bincount(group)[group] >= 2))
    order = order[np.argsort(group[order], kind="stable")]
    if len(kept := np.unique(group[order])) < 2:
        return {}
    codes = np.searchsorted(kept, group).clip(max=len(kept) - 1)
    alone = HeldOutModels(columns, codes, order[::2], order[1::2], alpha=0.05, seed=seed).alone
    return {at: one.by_group[one.most_revealed].value or 0 for at, one in enumerate(alone) if one.level == "strong"}


def _column(name: str, values: NDArray[Any]) -> Category | Numeric:
    if values.dtype.kind in "biuf" or all(isinstance(value, bool) for value in values):
        return Numeric(name, values.astype(float))
    codes: dict[str, int] = {}
    coded = np.array([codes.setdefault(str(value), len(codes)) for value in values.tolist()])
    return Category(Key(name, tuple(codes)), coded)


def _one_hot_runs(columns: Sequence[Category | Numeric]) -> list[list[int]]:
    """Neighbouring columns of 0 and 1 that are never 1 together, as an encoder writes them. Any other stands alone."""
    runs: list[list[int]] = []
    taken = None
    for at, column in enumerate(columns):
        on = column.values == 1 if isinstance(column, Numeric) and np.isin(column.values, (0, 1)).all() else None
        if on is not None and taken is not None and not (taken & on).any():
            runs[-1].append(at)
            taken = taken | on
        else:
            runs.append([at])
            taken = on
    return runs


def _as_one(run: Sequence[Category | Numeric]) -> Category | Numeric:
    if len(run) == 1:
        return run[0]
    which = np.column_stack([as_numbers(column) for column in run]) @ np.arange(1, len(run) + 1)
    return _column(f"{run[0].column} … {run[-1].column}", which.astype(str))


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
