"""What a policy decided."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.i18n import Translator
from evenhand.reports import words
from evenhand.reports.document import Block, Callout, Document, Paragraph, Section, Table
from evenhand.reports.mitigation import policy as policy_words
from evenhand.reports.mitigation.policy import MOST_IN_SUMMARY, cut_short

if TYPE_CHECKING:
    from evenhand.mitigation import Applied


def summary(result: Applied, t: Translator) -> Document:
    return Document(policy_words.title(result.policy, t), _blocks(result, t, MOST_IN_SUMMARY))


def report(result: Applied, t: Translator) -> Document:
    policy = result.policy
    in_words = policy_words.rules_in_words(policy, t, few=result.few)
    rules = [*policy_words.promise(policy, t), *in_words, policy_words.law(t)]
    return Document(
        policy_words.title(policy, t), [*_blocks(result, t, None), Section(t("The policy in words"), rules)]
    )


def _blocks(result: Applied, t: Translator, most: int | None) -> list[Block]:
    # The totals leave tiny groups out too, or a subtraction would give their decisions.
    shown = [group for group in result.groups if group.group not in result.few]
    people, positive, random, blank = (
        sum(getattr(group, name) for group in shown) for name in ("people", "positive", "random", "blank")
    )
    figures = {"positive": positive, "people": people - blank, "random": random}
    if result.policy.direction == "approve":
        lead = t("Approved: {positive} of {people}. Decided by lot: {random}.", **figures)
        meaning = t("In the column {name:q}, 1 means approved and 0 refused.", name=result.columns[1])
    else:
        lead = t("Flagged: {positive} of {people}. Decided by lot: {random}.", **figures)
        meaning = t("In the column {name:q}, 1 means flagged and 0 not flagged.", name=result.columns[1])
    headers = [
        words.breakdown_name(result.policy.group_columns),
        t("Rows"),
        words.decision_names(result.policy.direction, t)[0],
        t(words.RATE_NAMES["selection"]),
        t("By lot"),
    ]
    rows = [
        [
            t("(no rule)") if group.group is None else words.group_name(group.group, t),
            t.number(group.people),
            t.number(group.positive),
            t.percent(group.positive / decided if (decided := group.people - group.blank) else None, 1),
            t.number(group.random),
        ]
        for group in shown[:most]
    ]
    return [
        Paragraph(lead, "lead"),
        *(Callout(warning, "unsure") for warning in _warnings(result, sum(group.blank for group in result.groups), t)),
        Table(headers, rows),
        *cut_short(len(shown), most, t),
        *words.tiny_groups_note(sum(result.few.values()), t),
        Paragraph(" ".join([meaning, *map(t, result.notes)]), "muted"),
    ]


def _warnings(result: Applied, blank: int, t: Translator) -> list[str]:
    found = []
    if blank:
        found.append(
            t.plural(
                "{n} row was left undecided, with blank cells.",
                "{n} rows were left undecided, with blank cells.",
                blank,
            )
        )
    if by_today := sum(group.people - group.blank for group in result.groups if group.group is None):
        found.append(
            t.plural(
                "{n} row has no rule in the policy, and was decided by today's threshold.",
                "{n} rows have no rule in the policy, and were decided by today's threshold.",
                by_today,
            )
        )
    if result.repeated_ids_shown:
        found.append(
            t.plural(
                "{n} row decided by lot repeats an id, and shares its draw.",
                "{n} rows decided by lot repeat an id, and share its draw.",
                result.repeated_ids_shown,
            )
        )
    return found
