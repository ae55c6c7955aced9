"""What was required, as plain questions and their answers."""

from collections.abc import Mapping
from typing import Any

from evenhand.auditing import Audited, CriterionName
from evenhand.i18n import Message, Translator, msg
from evenhand.reports.criteria import WORDING
from evenhand.reports.words import CRITERION_NAMES, VERDICT_NAMES

#: A kind of audit's own questions, where a criterion asks something else of it.
Questions = Mapping[CriterionName, Message] | None

_GATES = {
    "passed": msg("The system passes what was required."),
    "failed": msg("The system fails what was required."),
    "unsettled": msg("It is not settled whether the system passes what was required."),
}
ANSWERS = {
    "met": msg("The answer is yes, within the margin allowed."),
    "violated": msg("The answer is no."),
    "inconclusive": msg("The data cannot tell."),
    "undefined": msg("That could not be judged."),
}


def answered(audit: Audited[Any], name: CriterionName, t: Translator, questions: Questions = None) -> str:
    return " ".join(map(t, [(questions or {}).get(name, WORDING[name].question), ANSWERS[audit.verdict(name)]]))


def gate_sentences(
    audit: Audited[Any], t: Translator, questions: Questions = None, told: CriterionName | None = None
) -> list[str]:
    """``told`` has been answered already."""
    if audit.gate is None or audit.settings.require == (told,):
        return []
    # The names are those that the user typed, and that the appendix goes by.
    named = {n: f"{t(CRITERION_NAMES[n])}: {t(VERDICT_NAMES[audit.verdict(n)])}." for n in audit.settings.require}
    return [t(_GATES[audit.gate]), *(f"{named[n]} {answered(audit, n, t, questions)}" for n in named if n != told)]
