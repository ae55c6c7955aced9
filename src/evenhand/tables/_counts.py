"""The count table: all that an audit knows about the rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.i18n import Message
from evenhand.tables._folding import find_label, positions

#: Whether the positive decision helps the person ("approve") or harms them ("flag").
Direction = Literal["approve", "flag"]
LeftOutReason = Literal[
    "filtered", "missing_decision", "missing_score", "missing_count", "missing_weight", "missing_date"
]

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


@dataclass(frozen=True, eq=False)
class ScoreBins:
    """Bin i holds the scores from ``edges[i]`` up to, but not including, ``edges[i + 1]``. The last has no top.

    A threshold that made the decisions never falls inside a bin. If ``exact``, every score equals its bin's edge.
    """

    column: str
    edges: NDArray[np.float64]
    exact: bool
    lowest: float
    highest: float


@dataclass(frozen=True)
class LeftOut:
    """Rows that were not used. ``group`` has a label, or None, for each group column."""

    reason: LeftOutReason
    group: tuple[str | None, ...]
    rows: int
    people: int


@dataclass(frozen=True)
class RowAccount:
    """Every row read is either used or left out."""

    read: int
    used: int
    left_out: tuple[LeftOut, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class CountTable:
    """People counted by keys × decision × outcome × score bin. Each array has an entry for each non-empty cell."""

    #: The group columns, then the strata (such as ``--control``).
    groups: tuple[Key, ...]
    strata: tuple[Key, ...] = ()
    #: Cells × keys: an index into that key's labels, or UNKNOWN.
    codes: NDArray[np.int64]
    #: 1 for the positive decision, else 0.
    decision: NDArray[np.int8]
    #: 1, 0 or UNKNOWN.
    outcome: NDArray[np.int8]
    #: An index into ``bins.edges``, or UNKNOWN without a score column.
    bin: NDArray[np.int64]
    people: NDArray[np.int64]
    #: Σw, Σw², Σw·score and Σw·score² over the cell's people. Without sampling weights w is 1.
    weight: NDArray[np.float64]
    weight_squared: NDArray[np.float64]
    score_sum: NDArray[np.float64]
    score_squared: NDArray[np.float64]

    direction: Direction
    #: None where the decision is ``score >= threshold``.
    decision_column: YesNo | None
    threshold: float | None = None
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
