"""A policy in words."""

from __future__ import annotations

import math
from collections.abc import Container
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from evenhand.i18n import Translator
from evenhand.reports.document import Block, Callout, Document, Paragraph, Table
from evenhand.reports.words import CRITERION_NAMES, breakdown_name, group_name

if TYPE_CHECKING:
    from evenhand.mitigation import Change, Policy, Rule

#: A summary lists this many groups. The report and the JSON have them all.
MOST_IN_SUMMARY = 12


def summary(policy: Policy, t: Translator) -> Document:
    return Document(title(policy, t), [*promise(policy, t), *rules_in_words(policy, t), law(t)])


report = summary


def title(policy: Policy, t: Translator) -> str:
    name = t(CRITERION_NAMES[policy.criterion])
    return t("{criterion}: a policy by {groups}", criterion=name, groups=breakdown_name(policy.group_columns))


def promise(policy: Policy, t: Translator) -> list[Block]:
    """What the policy promises, and to whom it does not."""
    if small := [group_name(group, t) for group, rule in policy.rules.items() if not rule.covered]:
        text = t("That leaves out {groups:q}. Groups below --min-group stay on today's rule.", groups=small)
        return [_promised(policy, t), Callout(text, "unsure")]
    return [_promised(policy, t)]


def _promised(policy: Policy, t: Translator) -> Callout:
    if policy.confidence is None:
        return Callout(
            t("Fitted in sample: the criterion is met on these rows, but may well be missed on new people."),
            "unsure",
        )
    confidence = t.percent(policy.confidence, _places(100 * policy.confidence))
    if policy.tolerance is None:
        words = t(
            "With {confidence} confidence, no ratio is below {limit} in the population that the rows were drawn from.",
            limit=policy.ratio_limit,
            confidence=confidence,
        )
    else:
        words = t(
            "With {confidence} confidence, no gap is above {points} points in the population that the rows were "
            "drawn from.",
            confidence=confidence,
            points=100 * policy.tolerance,
        )
    return Callout(words, "good")


def law(t: Translator) -> Callout:
    return Callout(
        t(
            "The law may restrict thresholds that depend on a protected group, as it often does in hiring and lending. "
            "Take legal advice before using this policy."
        ),
        "unsure",
    )


def rules_in_words(policy: Policy, t: Translator, most: int | None = None, few: Container[Any] = ()) -> list[Block]:
    """``few`` are further groups that are too small to show."""
    withheld = t("Too few people to show. The policy's file has the rule.")
    rows = [
        [group_name(group, t), withheld if rule.few or group in few else _rule(rule, policy, t)]
        for group, rule in list(policy.rules.items())[:most]
    ]
    header = t("Rule on {score}", score=policy.score_column)
    return [
        Table([breakdown_name(policy.group_columns), header], rows, text_columns=[1]),
        *cut_short(len(policy.rules), most, t),
    ]


def arrow(change: Change, t: Translator) -> str:
    return f"{t.percent(change.before, 1)} → {t.percent(change.after, 1)}"


def cut_short(groups: int, most: int | None, t: Translator) -> list[Block]:
    hidden = 0 if most is None else groups - most
    if hidden <= 0:
        return []
    return [Paragraph(t.plural("The report has {n} more group.", "The report has {n} more groups.", hidden), "muted")]


def _rule(rule: Rule, policy: Policy, t: Translator) -> str:
    ends = [*(step.start for step in rule.steps[1:]), math.inf]
    sentences = [
        t("{scores}: {action}.", scores=_scores(step.start, end, t), action=_action(step.probability, policy, t))
        for step, end in zip(rule.steps, ends, strict=True)
    ]
    return " ".join([*reversed(sentences), *([] if rule.covered else [t("This is today's rule, unchanged.")])])


def _scores(start: float, end: float, t: Translator) -> str:
    if end == math.inf:
        return t("Any score") if start == -math.inf else t("{low} or more", low=score_text(start, t))
    if start == -math.inf:
        return t("Below {high}", high=score_text(end, t))
    return t("From {low} to below {high}", low=score_text(start, t), high=score_text(end, t))


def score_text(score: float, t: Translator) -> str:
    """Up to seven digits, however small the score. The policy's file has them all."""
    return t.number(score, _places(score))


def _places(number: float) -> int:
    return max(-int(Decimal(f"{number:.7g}").normalize().as_tuple().exponent), 0)


def _action(chance: float, policy: Policy, t: Translator) -> str:
    approves = policy.direction == "approve"
    if chance == 1:
        return t("always approve") if approves else t("always flag")
    if chance == 0:
        return t("always refuse") if approves else t("never flag")
    # A chance that rounds to nothing or to certainty would misdescribe a lottery.
    shown = t.percent(chance, max(1, math.ceil(-math.log10(min(chance, 1 - chance))) - 2))
    return t("approve {chance} by lot", chance=shown) if approves else t("flag {chance} by lot", chance=shown)
