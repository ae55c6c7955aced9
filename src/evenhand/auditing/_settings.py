"""The choices that verdicts depend on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from evenhand.auditing._criteria import CriterionName
from evenhand.auditing._display import DisplayNames
from evenhand.auditing._options import FAIL_ON, JUDGING, MIN_SHOWN, RATIO_LIMIT
from evenhand.options import CONFIDENCE, MIN_GROUP, TOLERANCE

#: A smaller group is too noisy to be the default reference.
STEADY_GROUP = 30


@dataclass(frozen=True, kw_only=True)
class AuditSettings:
    tolerance: float = TOLERANCE.default
    confidence: float = CONFIDENCE.default
    ratio_limit: float = RATIO_LIMIT.default
    #: The table is everybody of interest, so its own figures decide.
    exact: bool = False
    #: The mildest verdict on a required criterion that stops a pipeline.
    fail_on: Literal["unsettled", "violated"] = FAIL_ON.default
    #: Smaller groups are shown, but stay out of the criteria.
    min_group: int = MIN_GROUP.default
    #: The reference group for impact ratios, by column.
    reference: Mapping[str, str] = field(default_factory=dict)
    require: tuple[CriterionName, ...] = ()
    #: Each group's size or share in the population, by column.
    population: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    #: Words for having the outcome and for not having it, such as ("repaid", "did not repay").
    outcome_words: tuple[str, str] | None = None
    display_names: DisplayNames = field(default_factory=DisplayNames)
    #: Reports give no figure that rests on fewer people.
    min_shown: int = MIN_SHOWN.default
    #: How many verdicts share the chance of an error, where this audit is one of many.
    shared_by: float = 1

    def __post_init__(self) -> None:
        for option in JUDGING:
            object.__setattr__(self, option.name, option.checked(getattr(self, option.name)))

    @property
    def alpha(self) -> float:
        return (1 - self.confidence) / self.shared_by

    @property
    def exact_tolerance(self) -> Fraction:
        """The tolerance as it was written: 0.05 is one twentieth."""
        return Fraction(str(self.tolerance))

    def limit(self, is_ratio: bool) -> Fraction:
        """The lowest ratio or the widest gap that is allowed, as it was written."""
        return Fraction(str(self.ratio_limit)) if is_ratio else self.exact_tolerance
