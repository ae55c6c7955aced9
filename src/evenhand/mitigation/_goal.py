"""What a mitigation is asked to achieve."""

from dataclasses import dataclass

from evenhand.auditing import CRITERIA, FOUR_FIFTHS, AuditSettings, CriterionName, RateName, criterion_named
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats
from evenhand.tables import Direction


@dataclass(frozen=True, kw_only=True)
class Goal:
    """For every compared rate, ``ratio * highest group - lowest group <= gap``, at the least cost."""

    criterion: CriterionName
    direction: Direction
    gap: float
    ratio: float = 1.0
    #: A further limit, on the ratio of favourable rates.
    least_ratio: float | None = None
    false_positive_cost: float = 1.0
    false_negative_cost: float = 1.0
    levelling_down: bool = True
    randomness: bool = True

    @property
    def rates(self) -> tuple[RateName, ...]:
        return tuple(rate for rate, _, _ in self.bounds)

    @property
    def bounds(self) -> list[tuple[RateName, float, float]]:
        """Each rate, with its ``ratio`` and ``gap``."""
        own = [(rate, self.ratio, self.gap) for rate in CRITERIA[self.criterion].compared(self.direction)]
        return own if self.least_ratio is None else [*own, ("favourable", self.least_ratio, 0.0)]

    @property
    def is_ratio(self) -> bool:
        return CRITERIA[self.criterion].is_ratio


def goal_for(
    criterion: str, tolerance: float, direction: str | None, ratio_limit: float | None = float(FOUR_FIFTHS)
) -> Goal:
    """The goal that a user named. A ratio takes no tolerance, and a method with no ``ratio_limit`` takes no ratio."""
    name = criterion_named(criterion, "criterion")
    among = [key for key, each in CRITERIA.items() if each.mendable and not (each.is_ratio and ratio_limit is None)]
    if name not in among:
        raise InputError(
            msg("This method cannot mend {name:q}. Choose from {names:or}.", name=name, names=among), "criterion"
        )
    settings = AuditSettings(tolerance=tolerance, ratio_limit=1 if ratio_limit is None else ratio_limit)
    gap, ratio = (0.0, settings.ratio_limit) if CRITERIA[name].is_ratio else (settings.tolerance, 1.0)
    sided = checked_direction(direction, needed=CRITERIA[name].needs_direction)
    return Goal(criterion=name, direction=sided, gap=gap, ratio=ratio)


def training_goal(criterion: str, tolerance: float, direction: str | None = None) -> Goal:
    """The learners hold gaps, not ratios."""
    return goal_for(criterion, tolerance, direction, None)


def checked_direction(direction: str | None, *, needed: bool) -> Direction:
    """Which class is the good one is never guessed where it matters."""
    if direction not in ("approve", "flag") and (needed or direction is not None):
        raise InputError(
            msg("Set direction to “approve” if the positive class is good for the person, or “flag” if it is bad."),
            "direction",
        )
    return "flag" if direction == "flag" else "approve"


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
