"""What a mitigation is asked to achieve."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing import FOUR_FIFTHS, AuditSettings, criterion_named
from evenhand.errors import InputError
from evenhand.i18n import msg

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

Criterion = Literal["demographic_parity", "four_fifths", "equal_opportunity", "equalized_odds"]
Rate = Literal["selection", "favourable", "tpr", "fpr"]

#: The rates that each criterion compares between groups.
COMPARED: dict[Criterion, tuple[Rate, ...]] = {
    "demographic_parity": ("selection",),
    "four_fifths": ("favourable",),
    "equal_opportunity": ("tpr",),
    "equalized_odds": ("tpr", "fpr"),
}


@dataclass(frozen=True, kw_only=True)
class Goal:
    """For every compared rate, ``ratio * highest group - lowest group <= gap``, at the least cost."""

    criterion: Criterion
    gap: float
    ratio: float = 1.0
    false_positive_cost: float = 1.0
    false_negative_cost: float = 1.0
    levelling_down: bool = True
    randomness: bool = True

    @property
    def rates(self) -> tuple[Rate, ...]:
        return COMPARED[self.criterion]


def goal_for(criterion: str, tolerance: float, among: Collection[Criterion] = COMPARED) -> Goal:
    """The goal that a user named. Four-fifths is a ratio, and takes no tolerance."""
    name = cast(Criterion, criterion_named(criterion, "criterion"))
    if name not in among:
        raise InputError(
            msg("This method cannot mend {name:q}. Choose from {names:or}.", name=name, names=list(among)), "criterion"
        )
    gap = AuditSettings(tolerance=tolerance).tolerance
    if name == "four_fifths":
        return Goal(criterion=name, gap=0.0, ratio=float(FOUR_FIFTHS))
    return Goal(criterion=name, gap=gap)


def training_goal(criterion: str, tolerance: float) -> Goal:
    """A learner is not told which class is the favourable one, so it cannot aim at four-fifths."""
    return goal_for(criterion, tolerance, ("demographic_parity", "equal_opportunity", "equalized_odds"))


def lacks_rate(rate: Rate, names: list[str]) -> InputError:
    if rate == "tpr":
        problem = msg(
            "Nobody in {names:q} had the outcome, so there is no true positive rate to make equal. "
            "Merge or leave out such groups, or choose demographic_parity.",
            names=names,
        )
    elif rate == "fpr":
        problem = msg(
            "Everybody in {names:q} had the outcome, so there is no false positive rate to make equal. "
            "Merge or leave out such groups, or choose equal_opportunity or demographic_parity.",
            names=names,
        )
    else:
        problem = msg("Everybody in {names:q} has a weight of 0. Leave such groups out.", names=names)
    return InputError(problem, "criterion")


@dataclass(frozen=True)
class PairLimits:
    """For rate i and groups g and h: ``ratio[i, g, h] * rate[i, g] - rate[i, h] <= gap[i, g, h]``.

    No gap is below 0 and no ratio above 1, so approving everybody is always within the limits.
    """

    ratio: Floats
    gap: Floats
