"""The criteria's names, and the choices that verdicts depend on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, get_args

from evenhand.auditing._options import VERDICTS
from evenhand.errors import InputError, suggestion
from evenhand.i18n import msg
from evenhand.options import CONFIDENCE, MIN_GROUP, TOLERANCE

CriterionName = Literal[
    "demographic_parity",
    "four_fifths",
    "equal_opportunity",
    "equalized_odds",
    "predictive_parity",
    "calibration",
    "positive_balance",
    "negative_balance",
]
CRITERIA: tuple[CriterionName, ...] = get_args(CriterionName)
Verdict = Literal["met", "violated", "inconclusive", "undefined"]

FOUR_FIFTHS = Fraction(4, 5)
#: A smaller group is too noisy to be the default reference.
STEADY_GROUP = 30


def criterion_named(typed: str, field: str = "require") -> CriterionName:
    """The criterion that a user meant, with hyphens or spaces for underscores, in any case."""
    name = "_".join(typed.lower().replace("-", " ").split()).replace("equalised", "equalized")
    if name not in CRITERIA:
        raise InputError(
            msg("There is no criterion {name:q}. {hint}", name=typed, hint=suggestion(name, CRITERIA)), field
        )
    return name


@dataclass(frozen=True, kw_only=True)
class AuditSettings:
    tolerance: float = TOLERANCE.default
    confidence: float = CONFIDENCE.default
    #: Smaller groups are shown, but stay out of the criteria.
    min_group: int = MIN_GROUP.default
    #: The reference group for impact ratios, by column.
    reference: Mapping[str, str] = field(default_factory=dict)
    require: tuple[CriterionName, ...] = ()
    #: Each group's size or share in the population, by column.
    population: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    #: Words for having the outcome and for not having it, such as ("repaid", "did not repay").
    outcome_words: tuple[str, str] | None = None

    def __post_init__(self) -> None:
        for option in VERDICTS.only("tolerance", "confidence", "min_group"):
            object.__setattr__(self, option.name, option.checked(getattr(self, option.name)))

    @property
    def alpha(self) -> float:
        return 1 - self.confidence

    @property
    def exact_tolerance(self) -> Fraction:
        """The tolerance as it was written: 0.05 is one twentieth."""
        return Fraction(str(self.tolerance))
