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
    """It opens with the name that the user typed, which the appendix goes by."""
    verdict, question = audit.verdict(name), (questions or {}).get(name, WORDING[name].question)
    return f"{t(CRITERION_NAMES[name])}: {t(VERDICT_NAMES[verdict])}. {t(question)} {t(ANSWERS[verdict])}"


def gate_sentences(
    audit: Audited[Any], t: Translator, questions: Questions = None, told: CriterionName | None = None
) -> list[str]:
    """``told`` has been answered already."""
    if audit.gate is None or audit.settings.require == (told,):
        return []
    return [t(_GATES[audit.gate]), *(answered(audit, n, t, questions) for n in audit.settings.require if n != told)]
