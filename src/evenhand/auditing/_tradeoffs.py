"""The impossibility results, on a table's own numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from evenhand.auditing._comparison import Comparison, Measure
from evenhand.auditing._criteria import CriterionName
from evenhand.auditing._rates import RateName, Shares, finite
from evenhand.auditing._scores import ScoreTally
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Tally
from evenhand.stats import Floats, divide

Number = TypeVar("Number", float, Floats)

#: Sets of criteria that cannot all hold exactly when base rates differ, short of a perfect or a useless rule.
CONFLICTS: tuple[tuple[CriterionName, ...], ...] = (
    ("equalized_odds", "predictive_parity"),
    ("demographic_parity", "equalized_odds"),
    ("demographic_parity", "equal_opportunity", "predictive_parity"),
    ("calibration", "positive_balance", "negative_balance"),
)


def implied_fpr(base_rate: Number, ppv: float | Floats, tpr: float | Floats) -> Floats:
    """The false positive rate that the other three fix, by Chouldechova's (2017) identity.

    FPR = p/(1 − p) × (1 − PPV)/PPV × TPR. So two groups with different base rates p cannot share all of PPV, TPR and
    FPR, unless the rule is perfect.

    Parameters
    ----------
    base_rate, ppv, tpr
        The share with the outcome, the positive predictive value and the true positive rate: numbers or arrays.

    Returns
    -------
    float or array
        Above 1 where no rule has all three, and NaN where the base rate is 1 or the predictive value 0.

    Examples
    --------
    >>> [round(float(implied_fpr(base_rate, ppv=0.8, tpr=0.8)), 2) for base_rate in (0.5, 0.2)]
    [0.2, 0.05]
    """
    return divide(base_rate * (1 - ppv) * tpr, (1 - base_rate) * ppv)[()]


def implied_ppv(base_rate: Number, tpr: float | Floats, fpr: float | Floats) -> Floats:
    """The positive predictive value that the other three fix, by the identity of `implied_fpr`.

    Parameters
    ----------
    base_rate, tpr, fpr
        The share with the outcome, and the true and false positive rates: numbers or arrays.

    Returns
    -------
    float or array
        NaN where nobody gets the positive decision.

    Examples
    --------
    >>> round(float(implied_ppv(0.2, tpr=0.8, fpr=0.2)), 2)
    0.5
    """
    return divide(base_rate * tpr, base_rate * tpr + (1 - base_rate) * fpr)[()]


@dataclass(frozen=True)
class Kleinberg:
    """Mean risk among people with the outcome (x) and without (y). Calibration needs p(1 − x + y) = y."""

    x: float
    y: float
    left_side: float


@dataclass(frozen=True)
class GroupTradeOff:
    #: The group's index in the breakdown.
    index: int
    base_rate: float
    fpr_by_identity: float | None
    #: With the anchor's TPR and FPR.
    ppv_under_equalized_odds: float | None
    #: With the anchor's PPV and TPR.
    fpr_under_equal_ppv: float | None
    kleinberg: Kleinberg | None


@dataclass(frozen=True)
class TradeOffs:
    #: The largest group, whose rates the others are imagined to have.
    anchor: int
    base_rate_gap: float
    #: Whether the base rates differ by more than chance explains.
    gap_is_clear: bool
    perfect_prediction: bool
    conflicts: tuple[tuple[CriterionName, ...], ...]
    groups: tuple[GroupTradeOff, ...]


def trade_offs(
    tally: Tally, rates: Mapping[RateName, Shares], scores: ScoreTally | None, settings: AuditSettings
) -> TradeOffs | None:
    """None unless two compared groups have both error rates."""
    usable = tally.compared(settings.min_group) & (rates["tpr"].base > 0) & (rates["fpr"].base > 0)
    if usable.sum() < 2:
        return None
    members = np.flatnonzero(usable).tolist()
    base_rate, tpr, fpr, ppv = (rates[name].value for name in ("base_rate", "tpr", "fpr", "ppv"))
    sizes, favourable = tally.sizes, rates["favourable"].value
    anchor = max(members, key=lambda index: (sizes[index], favourable[index]))

    outcome = rates["base_rate"]
    base_rates = Comparison("gap", [Measure("base_rate", outcome.hits, outcome.base, outcome.size)], usable)
    gap, _ = base_rates.figure()
    perfect = bool((tpr[usable] == 1).all() and (fpr[usable] == 0).all())
    # Even a perfect rule follows the base rates, so it still cannot give demographic parity.
    conflicts = tuple(names for names in CONFLICTS if gap and (not perfect or "demographic_parity" in names))

    columns = (
        implied_fpr(base_rate, ppv, tpr),
        implied_ppv(base_rate, tpr[anchor], fpr[anchor]),
        implied_fpr(base_rate, ppv[anchor], tpr[anchor]),
    )
    risks = _mean_risks(scores) if scores else None

    def of_group(index: int) -> GroupTradeOff:
        p, kleinberg = float(base_rate[index]), None
        if risks:
            x, y = float(risks[0][index]), float(risks[1][index])
            kleinberg = Kleinberg(x, y, p * (1 - x + y))
        by_identity, under_odds, under_ppv = (finite(column[index]) for column in columns)
        return GroupTradeOff(index, p, by_identity, under_odds, under_ppv, kleinberg)

    clear = base_rates.interval(settings.alpha)[0] > 0
    return TradeOffs(anchor, float(gap), clear, perfect, conflicts, tuple(map(of_group, members)))


def _mean_risks(scores: ScoreTally) -> tuple[Floats, Floats]:
    """A score that is not a probability stands for the outcome rate of its band, over all groups."""
    if scores.scale.probabilities:
        return scores.positives.value, scores.negatives.value
    hits = np.array([rate.hits for rate in scores.outcome_rates])
    misses = np.array([rate.base for rate in scores.outcome_rates]) - hits
    risk = hits.sum(axis=1) / (hits + misses).sum(axis=1)
    return divide(risk @ hits, hits.sum(axis=0)), divide(risk @ misses, misses.sum(axis=0))
