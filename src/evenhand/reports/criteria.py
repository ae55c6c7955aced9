"""The words for each criterion in `evenhand.auditing.CRITERIA`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evenhand.i18n import Message, Translator, msg

if TYPE_CHECKING:
    from evenhand.auditing import Criterion, Estimate, Reason

_APPLICANT, _INSTITUTION, _NEITHER = (
    msg("the applicant's view"),
    msg("the institution's view"),
    msg("neither side's view"),
)


@dataclass(frozen=True)
class Wording:
    name: Message
    #: What it asks, in plain words.
    question: Message
    #: Whose view it takes.
    view: Message


WORDING: dict[str, Wording] = {
    "demographic_parity": Wording(
        msg("Demographic parity"), msg("Does every group get the favourable decision equally often?"), _NEITHER
    ),
    "four_fifths": Wording(
        msg("Four-fifths rule"),
        msg("Is every group's favourable rate at least four-fifths of the highest? This is a rule of thumb."),
        _NEITHER,
    ),
    "equal_opportunity": Wording(
        msg("Equal opportunity"),
        msg("Among people who deserve the favourable decision, does every group get it equally often?"),
        _APPLICANT,
    ),
    "equalized_odds": Wording(
        msg("Equalized odds"),
        msg(
            "Does every group get the favourable decision equally often, both among those who deserve it and among "
            "those who do not?"
        ),
        _APPLICANT,
    ),
    "predictive_parity": Wording(
        msg("Predictive parity"), msg("Is a positive decision right equally often in every group?"), _INSTITUTION
    ),
    "calibration": Wording(
        msg("Calibration"), msg("Does a given score mean the same chance of the outcome in every group?"), _INSTITUTION
    ),
    "positive_balance": Wording(
        msg("Balance for the positive class"),
        msg("Do people with the outcome get the same mean score in every group?"),
        _APPLICANT,
    ),
    "negative_balance": Wording(
        msg("Balance for the negative class"),
        msg("Do people without the outcome get the same mean score in every group?"),
        _APPLICANT,
    ),
    "tpr_parity": Wording(
        msg("True positive rate parity"),
        msg("Among people with the outcome, is the positive decision equally likely in every group?"),
        _APPLICANT,
    ),
    "fpr_parity": Wording(
        msg("False positive rate parity"),
        msg("Among people without the outcome, is the positive decision equally likely in every group?"),
        _APPLICANT,
    ),
    "accuracy_parity": Wording(
        msg("Accuracy parity"), msg("Is the decision right equally often in every group?"), _INSTITUTION
    ),
    "mean_parity": Wording(msg("Mean parity"), msg("Is every group's mean amount about the same?"), _NEITHER),
    "adjusted_parity": Wording(
        msg("Adjusted parity"),
        msg("Among people alike in the controls, is the amount about the same in every group?"),
        _APPLICANT,
    ),
    "error_parity": Wording(
        msg("Error parity"), msg("Are the predictions off in the same way, and by as much, in every group?"), _APPLICANT
    ),
    "exposure_parity": Wording(
        msg("Exposure parity"), msg("In the same lists, does every group get about as much attention?"), _NEITHER
    ),
}
#: Why a verdict stays open where more people would not settle it.
_OPEN: dict[Reason | None, Message] = {
    "unknown_group": msg(
        "People of unknown group fare clearly differently, and are enough to reverse it. Find out their groups."
    ),
    "uneven_blanks": msg(
        "Some groups are given no class far more often, and those rows are left out. Write a word such as “none” in "
        "the empty cells, so that they count."
    ),
    "uneven_amounts": msg(
        "Some groups have an amount less often, and rows without one are left out. If an empty cell means none, write "
        "0. If only those with an amount matter, add --insist."
    ),
    "uneven_controls": msg(
        "Some groups lack a control's number more often, and those people are not compared. Fill it in, or cut the "
        "control with --band, which keeps them."
    ),
    "uneven_ranks": msg(
        "Some groups have a rank less often, and rows without one are left out. If they were not shown, give them the "
        "last place. If only those with a rank matter, add --insist."
    ),
    "opposite_gaps": msg(
        "A group is far ahead in some lists and far behind in others, which cancels out. Audit each kind of list "
        "apart, with --where."
    ),
    "left_out": msg(
        "Rows with an empty cell were left out, and could reverse it. Fill in their decision, score, date, weight or "
        "count. If an empty decision means no, use --negative. To judge the other rows alone, add --insist."
    ),
    "outcome_reversed": msg(
        "The outcome is rarer after a positive decision, so it may be named the wrong way round, and the verdict turns "
        "on that. Name the event that the decision predicts, as in --outcome COL=0. If it is right as it is, add "
        "--insist."
    ),
    "outcomes_doubted": msg(
        "The refused fare well so seldom that their outcomes may have been filled in, and the verdict turns on that. "
        "Leave empty those that nobody saw. If they were all really seen, add --real-outcomes."
    ),
    "one_decision": msg(
        "Everybody in the table has the same decision, so the refused, or the approved, seem to be missing. If "
        "nobody is, add --insist."
    ),
    "one_decision_kept": msg("--where keeps only people with the same decision. Keep everybody who was decided on."),
    "rare_class": msg(
        "A class is given so unevenly that its ratio is under the limit. Audit it as a yes/no decision, with "
        "--approved or --flagged, or set --ratio-limit."
    ),
    "uneven_follow_up": msg(
        "Outcomes are known more often after one decision than after the other, and allowing for that changes the "
        "verdict. Follow up both alike."
    ),
}


def lacking_a_decision(criteria: Iterable[Criterion | Estimate], t: Translator) -> list[str]:
    """Why nothing is settled, where the table has only one decision."""
    reasons = {found.reason for found in criteria}
    return [t(_OPEN[reason]) for reason in ("one_decision", "one_decision_kept") if reason in reasons]


def remarks(criterion: Criterion, t: Translator) -> list[str]:
    """What must be said of a verdict, which no pair of groups explains."""
    if criterion.equally_off:
        return [t("The score is equally off for every group. It needs recalibrating, but favours none of them.")]
    return [t(_OPEN[criterion.reason])] if criterion.reason in _OPEN else []
