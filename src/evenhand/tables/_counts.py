"""The count table: all that an audit knows about the rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from evenhand.i18n import Message
from evenhand.stats import Floats, Integers, Mask, add_up
from evenhand.tables._engines.columns import combine
from evenhand.tables._engines.query import SUMS
from evenhand.tables._folding import find_label, positions

#: Whether the positive decision helps the person ("approve") or harms them ("flag").
Direction = Literal["approve", "flag"]
LeftOutReason = Literal[
    "filtered",
    "missing_decision",
    "missing_score",
    "missing_count",
    "missing_weight",
    "missing_date",
    "missing_number",
    "missing_query",
]
#: Everybody has the same decision: in the table as it was given, or among those whom a filter kept.
OneDecision = Literal["one_decision", "one_decision_kept"]

#: The code of a missing key, outcome or score.
UNKNOWN = -1


@dataclass(frozen=True)
class Key:
    """A column that the counts are split by. Labels are in display order: bands and numbers ascend."""

    column: str
    labels: tuple[str, ...]
    #: Where a numeric column was cut into bands. Each band includes its upper edge.
    edges: tuple[float, ...] = ()

    def is_named(self, typed: str) -> bool:
        """Whether a user means this column, whatever their case and spacing."""
        return bool(positions(typed, [self.column]))

    def find(self, typed: str, *, field: str | None = None) -> int:
        """The code of the label that a user means. A mistyped one is an error that offers the nearest."""
        return find_label(typed, self.labels, column=self.column, field=field)


@dataclass(frozen=True)
class YesNo:
    """How a column was read as yes or no. ``values`` are the ones named as positive; none for a plain yes/no."""

    column: str
    values: tuple[str, ...] = ()
    #: The values that occur, as they were read. A table from a release that did not record them has none.
    yes: tuple[str, ...] = field(default=(), compare=False)
    no: tuple[str, ...] = field(default=(), compare=False)
    #: Whether these are not values, but the names of columns of counts.
    side_by_side: bool = False


@dataclass(frozen=True, eq=False)
class ScoreBins:
    """Bin i holds the scores from ``edges[i]`` up to, but not including, ``edges[i + 1]``. The last has no top.

    A threshold that made the decisions never falls inside a bin. If ``exact``, every score equals its bin's edge.
    """

    column: str
    edges: Floats
    exact: bool
    lowest: float
    highest: float

    def of(self, scores: Floats) -> Integers:
        """The bin of each score."""
        return np.maximum(np.searchsorted(self.edges, scores, "right") - 1, 0)


@dataclass(frozen=True, eq=False)
class Repeats:
    """Which rows belong to one person, as sums over every two of them. No id is kept.

    Cells that differ only a little in score share a pool. ``products`` is Σw·w′ over the pairs that have one row in
    pool ``first`` and another in pool ``second``, which is never the lower. Within one pool, both orders count.
    """

    column: str
    #: Σw over each pool.
    weight: Floats
    first: Integers
    second: Integers
    products: Floats


@dataclass(frozen=True)
class LeftOut:
    """Rows that were not used. ``group`` has a label, or None, for each group column."""

    reason: LeftOutReason
    group: tuple[str | None, ...]
    rows: int
    people: int
    #: Of their `size`, those whose decision is known: by decision (0, 1), and within it by outcome (0, 1, unknown).
    decided: tuple[int, ...] = field(default=(), compare=False)

    @property
    def size(self) -> int:
        """The people, or the rows where it is their count that is missing."""
        return self.rows if self.reason == "missing_count" else self.people


@dataclass(frozen=True)
class RowAccount:
    """Every row read is either used or left out."""

    read: int
    used: int
    left_out: tuple[LeftOut, ...] = ()
    #: Under ``--within``, the same rows with their segment's labels after their group's. It is not saved.
    by_segment: tuple[LeftOut, ...] = ()

    def by_reason(self, unit: Literal["rows", "people"] = "rows") -> dict[LeftOutReason, int]:
        reasons = dict.fromkeys(left.reason for left in self.left_out)
        return {why: sum(getattr(left, unit) for left in self.left_out if left.reason == why) for why in reasons}


@dataclass(frozen=True, eq=False, kw_only=True)
class CountTable:
    """People counted by keys × decision × outcome × score bin. Each array has an entry for each non-empty cell."""

    #: The group columns, then the strata (such as ``--control``).
    groups: tuple[Key, ...]
    strata: tuple[Key, ...] = ()
    #: Cells × keys: an index into that key's labels, or UNKNOWN.
    codes: Integers
    #: 1 for the positive decision, else 0. All 0 in a table without decisions.
    decision: NDArray[np.int8]
    #: 1, 0 or UNKNOWN.
    outcome: NDArray[np.int8]
    #: An index into ``bins.edges``, or UNKNOWN without a score column.
    bin: Integers
    #: Sums over each cell's people, by name: "people", "weight" (Σw), "weight_squared", "score_sum" (Σw·score),
    #: "score_squared", and any further ones that were asked for. Without sampling weights w is 1.
    sums: Mapping[str, Floats]
    #: Where a column names the person, "people" counts rows, and the sum "persons" shares each person out over theirs.
    repeats: Repeats | None = None
    #: Each cell's pool in ``repeats``.
    pool: Integers | None = None

    direction: Direction
    #: None where the decision is ``score >= threshold``, or where there is none.
    decision_column: YesNo | None
    threshold: float | None = None
    #: Whether the positive decision is ``score < threshold`` instead, so that a low score predicts the outcome.
    below: bool = False
    outcome_column: YesNo | None = None
    bins: ScoreBins | None = None
    count_column: str | None = None
    weight_column: str | None = None
    #: The values that ``--where`` kept, by column.
    filters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    rows: RowAccount
    #: The names, without folders, of the files that were read.
    sources: tuple[str, ...] = ()
    #: What was assumed or merged while reading.
    notes: tuple[Message, ...] = ()
    #: What the user vouched for: the reading as a whole, and the outcomes of the refused.
    insisted: bool = False
    real_outcomes: bool = False
    #: Outcomes that the data gave were made unknown, as ones that nobody could have seen.
    outcomes_set_aside: bool = False
    #: Those of the refused are kept, but look filled in. It is not saved, since every reading checks it anew.
    outcomes_doubted: bool = False
    #: Of the whole table as it was read, so a segment or a period does not decide it. It is not saved either.
    one_decision: OneDecision | None = None

    @classmethod
    def from_rows(
        cls,
        *,
        codes: Sequence[Integers],
        decision: NDArray[np.int8] | None,
        outcome: NDArray[np.int8] | None,
        count: Floats,
        weight: Floats | None,
        score: Floats | None,
        bins: ScoreBins | None,
        **about: Any,
    ) -> Self:
        """A table with a cell for each row, in their order. ``about`` has the fields that describe it."""
        sums, products = {}, {(1, 0, 0): count}
        for name, (_, of_weight, of_score) in SUMS.items():
            powers = 1, of_weight * (weight is not None), of_score
            if powers not in products:
                weighted = count if weight is None else count * weight**of_weight
                products[powers] = weighted * (0 if score is None else score) ** of_score
            sums[name] = products[powers]
        del sums["rows"]
        return cls.from_cells(codes, decision, outcome, score, sums, bins, **about)

    @classmethod
    def from_cells(
        cls,
        codes: Sequence[Integers],
        decision: NDArray[np.int8] | None,
        outcome: NDArray[np.int8] | None,
        score: Floats | None,
        sums: Mapping[str, Floats],
        bins: ScoreBins | None,
        **about: Any,
    ) -> Self:
        """A table from its cells' values, each None where the table has no such column."""
        size = len(sums["people"])
        return cls(
            codes=np.column_stack(codes) if codes else np.zeros((size, 0), np.int64),
            decision=np.zeros(size, np.int8) if decision is None else decision,
            outcome=np.full(size, UNKNOWN, np.int8) if outcome is None else outcome,
            bin=bins.of(score) if bins and score is not None else np.full(size, UNKNOWN),
            sums=sums if bins else {**sums, "score_sum": np.zeros(size), "score_squared": np.zeros(size)},
            bins=bins,
            **about,
        )

    def __len__(self) -> int:
        return len(self.decision)

    @cached_property
    def people(self) -> Integers:
        return self.sums["people"].astype(np.int64)

    @property
    def weight(self) -> Floats:
        return self.sums["weight"]

    @property
    def weight_squared(self) -> Floats:
        return self.sums["weight_squared"]

    @property
    def keys(self) -> tuple[Key, ...]:
        return (*self.groups, *self.strata)

    @property
    def has_decision(self) -> bool:
        return self.decision_column is not None or self.threshold is not None

    @property
    def persons_by_cell(self) -> Floats:
        """Each cell's different people. Somebody with several rows is shared out over them."""
        return self.sums["persons" if self.repeats else "people"]

    @property
    def persons(self) -> int:
        """How many different people there are."""
        return round(self.sums["persons"].sum()) if self.repeats else int(self.people.sum())

    def with_rows_agreeing(self) -> Self:
        """With Σw² as large as if a person's rows always agreed, for methods that know only Kish's effective size."""
        if self.repeats is None:
            return self
        first, second, products = self.repeats.first, self.repeats.second, self.repeats.products
        pools = self.repeats.weight
        partners = add_up(first, products, len(pools)) + add_up(second, products * (first != second), len(pools))
        squared = self.weight_squared + self.weight * (partners / np.where(pools > 0, pools, 1))[self.pool]
        return replace(self, sums={**self.sums, "weight_squared": squared})

    def take(self, cells: NDArray[Any] | slice) -> Self:
        """Some of the cells, by a mask or positions. Labels and the account of rows stay as they are."""
        return replace(
            self,
            codes=self.codes[cells],
            decision=self.decision[cells],
            outcome=self.outcome[cells],
            bin=self.bin[cells],
            pool=None if self.pool is None else self.pool[cells],
            sums={name: values[cells] for name, values in self.sums.items()},
        )

    def regrouped(self) -> Self:
        """With cells that are alike added together, in the order of their keys, decision, outcome and bin."""
        splits = by_keys(self.keys, self.codes.T)
        bins = len(self.bins.edges) if self.bins else 0
        splits += [(self.decision, 2), (self.outcome + 1, 3), (self.bin + 1, bins + 1)]
        if self.repeats and self.pool is not None:
            splits.append((self.pool, len(self.repeats.weight)))
        cells, members = combine(splits, len(self))
        sums = {name: add_up(cells, values, len(members)) for name, values in self.sums.items()}
        if self.bins and self.bins.exact:
            # A product is the same in every engine, where a long sum differs in its last digits.
            scores = self.bins.edges[self.bin[members]]
            sums |= {"score_sum": sums["weight"] * scores, "score_squared": sums["weight"] * scores**2}
        return replace(self.take(members), sums=sums)

    def split_by(self, positions: Sequence[int]) -> Self:
        """With only the keys at these positions among `keys`, in ascending order."""
        kept, groups = [self.keys[at] for at in positions], sum(at < len(self.groups) for at in positions)
        codes = self.codes[:, list(positions)]
        return replace(self, groups=tuple(kept[:groups]), strata=tuple(kept[groups:]), codes=codes).regrouped()

    def without_scores(self) -> Self:
        """With one empty bin for all scores, which only carries the column's name."""
        if self.bins is None:
            return self
        bins = ScoreBins(self.bins.column, np.zeros(1), exact=False, lowest=0, highest=0)
        sums = {**self.sums, "score_sum": np.zeros(len(self)), "score_squared": np.zeros(len(self))}
        return replace(self, bins=bins, bin=np.zeros_like(self.bin), sums=sums).regrouped()

    def without_outcomes(self, cells: Mask) -> Self:
        """With the outcomes of some cells unknown. The cells keep their places."""
        return replace(self, outcome=np.where(cells, UNKNOWN, self.outcome).astype(np.int8))


def by_keys(keys: Sequence[Key], codes: Iterable[Integers]) -> list[tuple[NDArray[Any], int]]:
    """Codes in the form that `combine` takes."""
    return [(code + 1, len(key.labels) + 1) for key, code in zip(keys, codes, strict=True)]
