"""A table as it was read, for the checks of what its columns were said to mean."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.stats import Floats, Integers
from evenhand.tables._counts import YesNo

#: Fewer people than this may all be alike by chance.
SEVERAL = 20
#: Entries enough to see which way an outcome runs.
SAMPLED = 200_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Reading:
    """The people who are used, as they were read. Each array has an entry for each cell or row."""

    #: For each group column, its codes and how many labels it has.
    groups: list[tuple[Integers, int]]
    people: Floats
    decision: NDArray[np.int8] | None
    outcome: NDArray[np.int8] | None
    score: Floats | None
    score_range: tuple[float, float] | None

    #: Whether the user has said which way helps a person, by a decision or for a score alone.
    directed: bool
    flags: bool
    below: bool
    threshold: float | None
    decision_column: YesNo | None
    outcome_column: YesNo | None
    score_column: str | None
    blank_decisions: bool
    rows_per_person: float = 1
    #: Where ``score`` is only the lower edge of a bin, the mean of each cell's own.
    mean_score: Floats | None = None
    #: The column of sampling weights, and each cell's Σw and Σw².
    weights: tuple[str, Floats, Floats] | None = None

    @property
    def sign(self) -> int:
        """1 where a higher score predicts the outcome."""
        return -1 if self.below else 1


def is_constant(values: NDArray[Any] | None) -> bool:
    return values is not None and bool(values.min() == values.max())
