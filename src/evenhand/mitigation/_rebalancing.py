"""Reweighing and resampling a whole table, for the commands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing import by_column, populations, rows_json
from evenhand.errors import InputError
from evenhand.files import PathLike
from evenhand.i18n import Message, msg
from evenhand.mitigation._effects import Change
from evenhand.mitigation._labels import combined, group_name
from evenhand.mitigation._options import RESAMPLE_TABLE, REWEIGH_TABLE
from evenhand.mitigation._policy import Group
from evenhand.mitigation._weights import cell_factors, dealt, lacks_an_outcome, resampled_sizes, wanted_shares
from evenhand.options import TABLE, ByColumn, Column, Columns, YesNoColumn, takes
from evenhand.result import Result, as_json
from evenhand.stats import Floats, Integers, Mask, add_up
from evenhand.tables import (
    UNKNOWN,
    Category,
    CountSpec,
    Key,
    Progress,
    RowAccount,
    Rows,
    Totals,
    rewriting,
    settled,
)

_MANY_ROWS = 20


@dataclass(frozen=True)
class RebalancedGroup:
    group: Group
    rows: Change
    people: int
    share: Change
    base_rate: Change
    #: What a person without the outcome, and one with it, is multiplied by. Without an outcome column, one figure.
    factors: tuple[float | None, ...]
    lacks_an_outcome: bool


@dataclass(frozen=True, kw_only=True)
class Rebalanced(Result):
    """Each group's share and outcome rate, before and after reweighing or resampling."""

    view: ClassVar[str] = "mitigation.rebalanced"

    method: Literal["reweigh", "resample"]
    by: tuple[str, ...]
    groups: tuple[RebalancedGroup, ...]
    #: The column that reweighing added.
    column: str | None
    #: Rows that lack a group, outcome, count or weight, and were copied as they were.
    untouched: int
    rows: RowAccount
    notes: tuple[Message, ...]

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each group, with its rows, share and outcome rate before and after."""
        return [
            {"group": group_name(group.group)}
            | {
                f"{name}_{when}": figure
                for name in ("rows", "share", "base_rate")
                for when, figure in as_json(getattr(group, name)).items()
            }
            for group in self.groups
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": f"evenhand.{self.method}/1",
            "rows": rows_json(self.rows),
            "untouched": self.untouched,
            "by": list(self.by),
            "column": self.column,
            "groups": [
                {
                    "group": list(group.group),
                    "rows": as_json(group.rows),
                    "share": as_json(group.share),
                    "base_rate": as_json(group.base_rate),
                    "factors": dict(
                        zip(
                            ("negative", "positive") if len(group.factors) > 1 else ("all",), group.factors, strict=True
                        )
                    ),
                    "lacks_an_outcome": group.lacks_an_outcome,
                }
                for group in self.groups
            ],
            "notes": [str(note) for note in self.notes],
        }


@takes(REWEIGH_TABLE)
def reweigh_table(
    data: Any = None,
    *,
    out: PathLike,
    population: ByColumn | None = None,
    prefix: str = "",
    progress: Progress | None = None,
    groups: Columns | None = None,
    outcome: YesNoColumn | None = None,
    count: Column | None = None,
    weight: Column | None = None,
    id: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Rebalanced:
    """Copy a table to ``out`` with a column of the weights that `reweigh` gives. Each is for one person.

    Parameters
    ----------
    data
        A path, several paths, a frame or a mapping of arrays.
    progress
        Is told the share of the data that is done.

    Returns
    -------
    Rebalanced
        Each group's share and outcome rate, before and after.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     done = reweigh_table({"sex": list("FFMMMM")}, groups="sex", population="equal", out=f"{folder}/new.csv")
    >>> [group.factors for group in done.groups]
    [(1.5,), (0.75,)]
    """
    options = TABLE.among(locals())
    spec, column = _spec(options), f"{prefix}weight"
    if spec.outcome is None and not population:
        raise InputError(
            msg("Say what to mend: --outcome evens out outcome rates, and --population mends representation."),
            "outcome",
        )
    with rewriting(data, spec, progress=progress) as table:
        table.check(out, [column], by_group=not spec.weight)
        cells = _Cells.of(table.totals_of_people())
        factors = cell_factors(cells.totals, cells.shares(population))
        with table.writer(out, [column]) as write:
            for batch in table.stream(progress):
                given = 1 if batch.rows.weight is None else batch.rows.weight
                write(batch, np.append(factors, 1)[cells.of_rows(batch.rows)] * given)
    return cells.result("reweigh", factors, cells.sizes, column)


@takes(RESAMPLE_TABLE)
def resample_table(
    data: Any = None,
    *,
    out: PathLike,
    population: ByColumn = "equal",
    shrink: bool = False,
    replace: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
    groups: Columns | None = None,
    outcome: YesNoColumn | None = None,
    count: Column | None = None,
    weight: Column | None = None,
    id: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Rebalanced:
    """Copy a table to ``out`` with rows repeated, or with ``shrink`` left out, as `resample` does.

    Parameters
    ----------
    data
        A path, several paths, a frame or a mapping of arrays.
    progress
        Is told the share of the data that is done.

    Returns
    -------
    Rebalanced
        Each group's share and outcome rate, before and after.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     done = resample_table({"sex": list("FFMMMM")}, groups="sex", out=f"{folder}/new.csv")
    >>> done.groups[0].rows
    Change(before=2, after=4)
    """
    options = TABLE.among(locals())
    spec = _spec(options)
    if spec.count or spec.weight:
        raise InputError(msg("Resampling needs a row for each person. With counts or weights, reweigh instead."))
    with rewriting(data, spec, progress=progress) as table:
        table.check(out)
        cells = _Cells.of(table.totals_of_people())
        settled(() if spec.insist else _lone_rows(cells), insist=False)
        wanted = resampled_sizes(cells.sizes, cell_factors(cells.totals, cells.shares(population)), shrink=shrink)
        length = int(table.totals.rows.sum() - cells.sizes.sum() + wanted.sum())
        with table.writer(out, drawn=None if replace else length) as write:
            # The copies are dealt in one random order of all the rows, so a few bytes are kept of each.
            of_row = np.concatenate([cells.of_rows(batch.rows) for batch in table.stream(progress)])
            copies, placed = np.ones(len(of_row), np.int32), of_row != UNKNOWN
            copies[placed] = dealt(of_row[placed], wanted.ravel(), seed)
            for batch in table.stream(progress):
                write(batch, repeats=copies[batch.span].tolist())
    return cells.result("resample", wanted / np.maximum(cells.sizes, 1), wanted, None)


def _spec(options: Mapping[str, Any]) -> CountSpec:
    spec = CountSpec.from_options(**options)
    spec.require_groups()
    return spec


def _lone_rows(cells: "_Cells") -> Iterator[InputError]:
    """A footnote in the column of groups would be copied many times, or would leave one row of each group."""
    rows = cells.sizes.sum(axis=1)
    for at in np.flatnonzero(rows == 1).tolist() if rows.max() >= _MANY_ROWS else ():
        problem = msg(
            "The group {name:q} has only one row, and would be made as large as the others. If that row is no person, "
            "delete it.",
            name=group_name(cells.groups[at]),
        )
        yield InputError(problem, "groups")


def _placed(
    columns: Sequence[Category], outcome: NDArray[np.int8] | None, weight: Floats
) -> tuple[Mask, NDArray[np.int8], list[Group], Integers]:
    """Which entries have a group, an outcome and some weight; and of those, the outcomes, groups and codes."""
    outcome = np.zeros(len(weight), np.int8) if outcome is None else outcome
    placed = np.all([outcome != UNKNOWN, weight > 0, *(column.codes != UNKNOWN for column in columns)], axis=0)
    return placed, outcome[placed], *combined([(column.labels, column.codes[placed]) for column in columns])


@dataclass(frozen=True, eq=False)
class _Cells:
    """Rows counted by group and outcome."""

    table: Totals
    groups: Sequence[Group]
    sizes: Integers
    totals: Floats
    people: Floats

    @classmethod
    def of(cls, table: Totals) -> "_Cells":
        placed, outcome, groups, codes = _placed(table.groups, table.outcome, table.weight)
        if len(groups) < 2:
            raise InputError(msg("There are fewer than two groups, so there is no gap to mend."), "groups")
        sizes, totals = np.zeros((2, len(groups), 1 if table.outcome is None else 2))
        np.add.at(sizes, (codes, outcome), table.rows[placed])
        np.add.at(totals, (codes, outcome), table.weight[placed])
        return cls(table, groups, sizes.astype(np.int64), totals, add_up(codes, table.people[placed]))

    def of_rows(self, rows: Rows) -> NDArray[np.int16]:
        """The flat index of each row's cell, or UNKNOWN."""
        factors = [np.ones(len(rows)), *(factor for factor in (rows.count, rows.weight) if factor is not None)]
        placed, outcome, groups, codes = _placed(rows.groups, rows.outcome, np.prod(factors, axis=0))
        cells = np.full(len(rows), UNKNOWN, np.int16)
        cells[placed] = (
            np.array([self._index[group] for group in groups], np.int64)[codes] * self.sizes.shape[1] + outcome
        )
        return cells

    @cached_property
    def _index(self) -> dict[Group, int]:
        return {group: at for at, group in enumerate(self.groups)}

    def shares(self, population: ByColumn | None) -> Floats | None:
        names = [group_name(group) for group in self.groups]
        if not population or population == "equal":
            return wanted_shares(names, "equal" if population else None)
        if len(self.table.groups) > 1:
            raise InputError(msg("With more than one --group, --population can only be “equal”."), "population")
        key = Key(self.table.groups[0].column, tuple(names))
        return wanted_shares(names, populations([key], by_column(population, "population"))[key.column])

    def result(
        self, method: Literal["reweigh", "resample"], factors: Floats, sizes: Integers, column: str | None
    ) -> Rebalanced:
        states = self.totals, self.totals * factors
        lacking = lacks_an_outcome(self.totals)
        groups = tuple(
            RebalancedGroup(
                group=group,
                rows=Change(int(self.sizes[at].sum()), int(sizes[at].sum())),
                people=int(round(self.people[at], 6)),
                share=Change(*(float(state[at].sum() / state.sum()) for state in states)),
                base_rate=Change(*(float(s[at, 1] / s[at].sum()) if s.shape[1] > 1 else None for s in states)),
                factors=tuple(float(f) if n else None for f, n in zip(factors[at], self.sizes[at], strict=True)),
                lacks_an_outcome=bool(lacking[at]),
            )
            for at, group in enumerate(self.groups)
        )
        return Rebalanced(
            method=method,
            by=tuple(group.column for group in self.table.groups),
            groups=groups,
            column=column,
            untouched=int(self.table.rows.sum() - self.sizes.sum()),
            rows=self.table.account,
            notes=self.table.notes,
        )
