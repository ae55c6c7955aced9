"""What a mitigation is asked to achieve."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing import CRITERIA, FOUR_FIFTHS, AuditSettings, CriterionName, RateName, criterion_named
from evenhand.errors import InputError
from evenhand.i18n import msg

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True, kw_only=True)
class Goal:
    """For every compared rate, ``ratio * highest group - lowest group <= gap``, at the least cost."""

    criterion: CriterionName
    gap: float
    ratio: float = 1.0
    false_positive_cost: float = 1.0
    false_negative_cost: float = 1.0
    levelling_down: bool = True
    randomness: bool = True

    @property
    def rates(self) -> tuple[RateName, ...]:
        return CRITERIA[self.criterion].rates

    @property
    def is_ratio(self) -> bool:
        return CRITERIA[self.criterion].is_ratio


def goal_for(criterion: str, tolerance: float, *, ratios: bool = True) -> Goal:
    """The goal that a user named. A ratio takes no tolerance."""
    name = criterion_named(criterion, "criterion")
    among = [key for key, definition in CRITERIA.items() if definition.mendable and (ratios or not definition.is_ratio)]
    if name not in among:
        raise InputError(
            msg("This method cannot mend {name:q}. Choose from {names:or}.", name=name, names=among), "criterion"
        )
    gap = AuditSettings(tolerance=tolerance).tolerance
    if CRITERIA[name].is_ratio:
        return Goal(criterion=name, gap=0.0, ratio=float(FOUR_FIFTHS))
    return Goal(criterion=name, gap=gap)


def training_goal(criterion: str, tolerance: float) -> Goal:
    """A learner is not told which class is the favourable one, so it cannot aim at a ratio."""
    return goal_for(criterion, tolerance, ratios=False)


def lacks_rate(rate: RateName, names: list[str]) -> InputError:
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
