"""The words for each criterion in `evenhand.auditing.CRITERIA`."""

from dataclasses import dataclass

from evenhand.i18n import Message, msg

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
        msg("Among people with the outcome, is the positive decision equally likely in every group?"),
        _APPLICANT,
    ),
    "equalized_odds": Wording(
        msg("Equalized odds"),
        msg("Is that so both among people with the outcome and among people without it?"),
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
}
