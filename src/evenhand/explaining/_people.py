"""Reading one row for each person, and saying which rows those were."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing import Group, rows_json
from evenhand.errors import InputError
from evenhand.explaining._arrays import Indices, Mask, renumbered
from evenhand.explaining._columns import Column, as_numbers
from evenhand.i18n import Message, msg
from evenhand.tables import UNKNOWN, CountOptions, CountSpec, ReadOptions, RowAccount, Rows, read_rows


class RowOptions(ReadOptions, total=False):
    """Which rows to use, and how to read their cells."""

    where: str | Sequence[str] | Mapping[str, Any] | None
    missing: Any
    bands: str | Sequence[str] | Mapping[str, Any] | None


@dataclass(frozen=True)
class Source:
    """The rows behind a result."""

    account: RowAccount
    #: The people that the method worked on, after sampling and its own exclusions.
    examined: int
    sampled: bool
    seed: int
    files: tuple[str, ...]
    notes: tuple[Message, ...]

    def to_dict(self) -> dict[str, Any]:
        rows = rows_json(self.account) | {"examined": self.examined, "sampled": self.sampled, "seed": self.seed}
        return {"sources": list(self.files), "rows": rows, "notes": [str(note) for note in self.notes]}


class People:
    """Rows as they are narrowed down. Each step that drops some leaves a note."""

    def __init__(self, rows: Rows, seed: int) -> None:
        self.rows, self.seed = rows, seed
        self.notes = list(rows.notes)
        self.random = np.random.default_rng([seed, 1])
        self._sampled = rows.is_sample

    @classmethod
    def read(
        cls, data: Any, spec: CountSpec, *, sample: int, seed: int, sample_later: bool = False, **wanted: Any
    ) -> "People":
        """Read at most ``sample`` people. A row that stands for several is repeated."""
        if sample < 2:
            raise InputError(msg("--sample must be 2 or more."), "sample")
        if not 0 <= seed < 2**32:
            raise InputError(msg("--seed must be a whole number from 0 to {most:d}.", most=2**32 - 1), "seed")
        if spec.weight:
            raise InputError(msg("This method cannot use sampling weights. Leave out --weight."), "weight")
        people = cls(
            read_rows(data, spec, sample=None if spec.count or sample_later else sample, seed=seed, **wanted), seed
        )
        if people.rows.count is not None:
            ends = np.cumsum(people.rows.count.astype(np.int64))
            people.rows = people.rows.take(np.searchsorted(ends, people.draw(int(ends[-1]), sample), side="right"))
        return people

    def draw(self, total: int, sample: int) -> Indices:
        """The positions of a sample of people, in order, or of all of them if they are few enough."""
        if total <= sample:
            return np.arange(total)
        self._sampled = True
        self.notes.append(
            msg(
                "Used a random sample of {n} of the {total} people, drawn with seed {seed:d}.",
                n=sample,
                total=total,
                seed=self.seed,
            )
        )
        return np.sort(self.random.choice(total, sample, replace=False))

    def keep(self, kept: Mask, reason: Message) -> None:
        if not kept.all():
            self.notes.append(msg("Also left out: {n} ({reason}).", n=int((~kept).sum()), reason=reason))
            self.rows = self.rows.take(kept)

    def keep_one_row_each(self, ids: Column) -> None:
        """Keep a random row of each person: a method that met someone twice would count that as fresh evidence."""
        order = self.random.permutation(len(self.rows))
        values = as_numbers(ids)
        kept = np.isnan(values)
        kept[order[np.unique(values[order], return_index=True)[1]]] = True
        self.keep(kept, msg("further rows with the same {column:q}", column=ids.column))

    def known_groups(self) -> tuple[Indices, tuple[Group, ...]]:
        """Drop the people of unknown group. Gives each other's group, and the groups: those of all columns at once."""
        if not self.rows.groups:
            raise InputError(msg("Name the column of groups to compare, as in --group sex."), "groups")
        self.keep(np.all([column.codes != UNKNOWN for column in self.rows.groups], axis=0), msg("group unknown"))
        columns = self.rows.groups
        of_row = np.zeros(len(self.rows), dtype=np.intp)
        for column in columns:
            of_row = renumbered(of_row * len(column.labels) + column.codes)
        examples = np.empty(of_row.max(initial=-1) + 1, dtype=np.intp)
        examples[of_row] = np.arange(len(of_row))
        return of_row, tuple(tuple(column.labels[column.codes[row]] for column in columns) for row in examples)

    def halves(self, classes: NDArray[Any]) -> tuple[Indices, Indices]:
        """Two random halves of the rows, each with half of every class."""
        order = self.random.permutation(len(classes))
        order = order[np.argsort(classes[order], kind="stable")]
        return self.random.permutation(order[::2]), self.random.permutation(order[1::2])

    def source(self) -> Source:
        rows = self.rows
        return Source(rows.account, len(rows), self._sampled, self.seed, rows.sources, tuple(self.notes))


def checked_spec(options: Mapping[str, Any], allowed: Iterable[str], **roles: Any) -> CountSpec:
    """The spec for some keyword arguments, none of which may be one that the method would ignore."""
    for name in options.keys() - set(allowed):
        raise TypeError(f"Unexpected keyword argument {name!r}.")
    return CountSpec.from_options(**cast(CountOptions, {**options, **roles}))
