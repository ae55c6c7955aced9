"""The one table of criteria. Their wording is beside it, in ``reports/criteria.py``."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from evenhand.auditing._rates import RateName
from evenhand.errors import InputError, suggestion
from evenhand.i18n import msg
from evenhand.tables import Direction

#: A key of a table of criteria.
CriterionName = str

FOUR_FIFTHS = Fraction(4, 5)


@dataclass(frozen=True, kw_only=True)
class Definition:
    """What a criterion compares between groups, and how."""

    #: The rates that it compares, or else the name of the figure that it does.
    rates: tuple[RateName, ...] = ()
    figure: str | None = None
    #: The rates that it compares instead where the positive decision is the unfavourable one.
    if_flagged: tuple[RateName, ...] = ()
    #: The lowest ratio between two groups is held to the ratio limit. Otherwise the widest gap is, to the tolerance.
    is_ratio: bool = False
    #: A criterion of the score needs the outcome too.
    needs: Literal["decision", "outcome", "score"]
    #: Whether a threshold for each group can be fitted to it.
    mendable: bool = False
    #: Whether it is judged only where it is asked for.
    on_request: bool = False
    #: A criterion that this one cannot stay open beside, once that is violated.
    includes: CriterionName | None = None
    #: A ratio whose verdict this gap takes where the gap is small only because the rates are.
    at_low_rates: CriterionName | None = None
    #: For a figure of the score, the one that it would be were the outcome named the other way round.
    if_reversed: str | None = None

    def compared(self, direction: Direction) -> tuple[RateName, ...]:
        return self.if_flagged if self.if_flagged and direction == "flag" else self.rates

    def with_outcome_reversed(self, direction: Direction) -> "Definition | None":
        """What it would judge were the outcome named the other way round. None if that is the same gap."""
        rates = self.compared(direction)
        if rates in (("tpr",), ("fpr",)):
            return replace(self, rates=("fpr",) if rates == ("tpr",) else ("tpr",), if_flagged=())
        return replace(self, figure=self.if_reversed) if self.if_reversed else None

    @property
    def needs_both_decisions(self) -> bool:
        """Precision is a share of those with one decision, and a figure of the score looks at none."""
        return bool(set(self.rates) - {"ppv"})

    @property
    def needs_direction(self) -> bool:
        """Whether its figure depends on which decision is the favourable one."""
        return self.is_ratio or bool(self.if_flagged)


CRITERIA: dict[CriterionName, Definition] = {
    "demographic_parity": Definition(
        rates=("favourable",), needs="decision", mendable=True, at_low_rates="four_fifths"
    ),
    "four_fifths": Definition(rates=("favourable",), is_ratio=True, needs="decision", mendable=True),
    # Hardt, Price and Srebro (2016): the favourable decision, among those who deserve it.
    "equal_opportunity": Definition(rates=("tpr",), if_flagged=("fpr",), needs="outcome", mendable=True),
    "equalized_odds": Definition(rates=("tpr", "fpr"), needs="outcome", mendable=True, includes="equal_opportunity"),
    "predictive_parity": Definition(rates=("ppv",), needs="outcome"),
    "calibration": Definition(figure="outcome_by_band", needs="score"),
    "positive_balance": Definition(figure="positive_mean", if_reversed="negative_mean", needs="score"),
    "negative_balance": Definition(figure="negative_mean", if_reversed="positive_mean", needs="score"),
    "tpr_parity": Definition(rates=("tpr",), needs="outcome", mendable=True, on_request=True),
    "fpr_parity": Definition(rates=("fpr",), needs="outcome", mendable=True, on_request=True),
    "accuracy_parity": Definition(rates=("accuracy",), needs="outcome", on_request=True),
}


def criteria_judged(asked: Collection[CriterionName] = (), *, of_score: bool | None = None) -> list[CriterionName]:
    """The criteria that an audit judges, in order: all, or with ``of_score`` those of the score or of the decision."""
    return [
        name
        for name, definition in CRITERIA.items()
        if (name in asked or not definition.on_request) and of_score in (None, definition.needs == "score")
    ]


def criterion_named(typed: str, field: str = "require", among: Collection[CriterionName] = CRITERIA) -> CriterionName:
    """The criterion that a user meant, with hyphens or spaces for underscores, in any case."""
    name = "_".join(typed.lower().replace("-", " ").split()).replace("equalised", "equalized")
    if name not in among:
        raise InputError(
            msg("There is no criterion {name:q}. {hint}", name=typed, hint=suggestion(name, list(among))), field
        )
    return name


def decision_criterion(typed: str, field: str = "require") -> CriterionName:
    """Like `criterion_named`, where there are only decisions to judge."""
    name, among = criterion_named(typed, field), criteria_judged(CRITERIA, of_score=False)
    if name not in among:
        message = msg("{name:q} judges scores, not decisions. Choose from {names:or}.", name=name, names=among)
        raise InputError(message, field)
    return name
