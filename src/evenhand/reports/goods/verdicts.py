"""What the rule achieved, and what each check found, in words."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from evenhand.goods import Check, Division, Envy, Improvement, Shortfall
from evenhand.i18n import Translator, msg
from evenhand.reports.document import Block, Callout, Finding, Paragraph
from evenhand.reports.words import verdict_badge

if TYPE_CHECKING:
    from evenhand.auditing import Verdict

CHECK_NAMES = {
    "envy_free": msg("Envy-freeness"),
    "ef1": msg("Envy-freeness up to one good (EF1)"),
    "efx": msg("Envy-freeness up to any good (EFX)"),
    "weak_ef1": msg("Weak envy-freeness up to one good"),
    "proportional": msg("Proportionality"),
    "maximin_share": msg("Maximin share"),
    "pareto_optimal": msg("Pareto optimality"),
}
_MEANINGS = {
    "envy_free": msg("Nobody prefers another's share to their own."),
    "ef1": msg("Any envy ends when one good is left out of the envied share."),
    "efx": msg("Any envy ends when any one valued good is left out of the envied share."),
    "weak_ef1": msg("Any envy ends when one good is left out of the envied share, or copied into one's own."),
    "proportional": msg("Everybody gets at least their proportional part of the whole, by their own values."),
    "maximin_share": msg("Nobody could do better by splitting the goods themselves and choosing last."),
    "pareto_optimal": msg("No other allocation is better for somebody and worse for nobody."),
}
_VERDICTS: dict[bool | None, "Verdict"] = {True: "met", False: "violated", None: "inconclusive"}
_MOST_CHANGES = 4


def status(division: Division, t: Translator) -> Iterator[Block]:
    """How sure the allocation is to be the rule's best."""
    if division.top_ups and division.top_ups.reassigned:
        yield Callout(
            t("No payments could remove the envy in the first allocation, so its bundles were reassigned."), "unsure"
        )
    elif division.optimal:
        yield Callout(t("Proved optimal: no allocation does better by this rule."), "good")
    elif division.stopped == "precision":
        yield Callout(
            t(
                "Within a millionth of the best possible, but not proved to be exactly the best. "
                "--check-time allows a longer proof."
            ),
            "neutral",
        )
    elif division.bound_ratio is not None:
        # Rounded down, so that an unproved result never shows as 100%.
        ratio = min(math.floor(division.bound_ratio * 10**4), 10**4 - 1) / 10**4
        if division.stopped == "interrupted":
            words = t(
                "Stopped early, so not proved optimal. It reaches at least {ratio:.2%} of the best possible.",
                ratio=ratio,
            )
        else:
            words = t(
                "Not proved optimal in the time allowed. "
                "It reaches at least {ratio:.2%} of the best possible; --time-limit allows longer.",
                ratio=ratio,
            )
        yield Callout(words, "unsure")
    if division.stopped and division.rule == "leximin":
        yield Paragraph(
            t("That figure is for the lowest value that is still open. Higher ones may be further off."), "muted"
        )


def tie(division: Division, t: Translator) -> Iterator[Block]:
    found = division.tie
    if not found or not found.found:
        return
    if found.alternative is None:
        yield Paragraph(
            t("Somebody chose between goods of equal value to them, and took the one listed first."), "muted"
        )
        return
    changes = _changes(division.allocation, found.alternative, t)
    if found.settled:
        how = t(
            "In a tie, the earliest good goes to the earliest person in the order; --order random "
            "draws that order by lot."
        )
    else:
        how = t("Not every tie could be examined, so this is the first best allocation that the search found.")
    yield Callout(
        t(
            "There is a tie. Another allocation is exactly as good by this rule: {changes}. {how}",
            changes=changes,
            how=how,
        )
    )


def findings(division: Division, t: Translator) -> Iterator[Block]:
    for name, check in division.checks.items():
        badge = verdict_badge(_VERDICTS[check.holds], t)
        yield Finding(badge, t(CHECK_NAMES[name]), _evidence(division, name, check, t))
    if division.instance.weighted:
        yield Paragraph(
            t("Entitlements differ, so another's share is scaled to one's own entitlement before they are compared."),
            "muted",
        )
    if division.instance.constrained:
        yield Paragraph(t("Envy counts only the part of a share that the envier would be allowed to hold."), "muted")
    if division.top_ups and any((division.top_ups.payments or {}).values()):
        yield Paragraph(t("These checks are of the goods alone, before any cash."), "muted")


def goods_list(goods: Sequence[str], t: Translator) -> str:
    return t.join(goods) if goods else t("no goods")


def amount(value: Fraction, t: Translator) -> str:
    """A value to read at a glance. The JSON has it exactly."""
    if 10**6 % value.denominator == 0:
        return t.number(value)
    return "≈" + (t.number(value, 2) if abs(value) >= 1 else t.number(value))


def _evidence(division: Division, name: str, check: Check, t: Translator) -> str:
    match check.witness:
        case Envy() as envy:
            facts = {
                "envier": envy.envier,
                "envied": envy.envied,
                "own": amount(envy.own, t),
                "other": amount(envy.other, t),
            }
            if envy.without is None:
                return t("{envier} values their own share at {own}, and the share of {envied} at {other}.", **facts)
            return t(
                "{envier} values their own share at {own}, and the share of {envied} at {other} even without {good:q}.",
                good=envy.without,
                **facts,
            )
        case Shortfall(person, own, share, None):
            return t(
                "{person} gets {own}, and their proportional part is {share}.",
                person=person,
                own=amount(own, t),
                share=amount(share, t),
            )
        case Shortfall(person, own, share):
            return t(
                "{person} gets {own}, but could split the goods so as to be sure of {share}.",
                person=person,
                own=amount(own, t),
                share=amount(share, t),
            )
        case Improvement(allocation, _, gainers):
            changes = _changes(division.allocation, allocation, t)
            return t(
                "This would be better for {gainers} and worse for nobody: {changes}.", gainers=gainers, changes=changes
            )
    if check.holds:
        return t(_MEANINGS[name])
    return t("No counterexample was found in the time allowed, and no proof. --check-time allows longer.")


def _changes(before: Mapping[str, Sequence[str]], after: Mapping[str, Sequence[str]], t: Translator) -> str:
    """The bundles that differ, in a phrase."""
    changed = [person for person in before if before[person] != after[person]]
    phrases = [
        t("{person} gets {goods}", person=person, goods=goods_list(after[person], t))
        for person in changed[:_MOST_CHANGES]
    ]
    if len(changed) > _MOST_CHANGES:
        phrases.append(t.plural("{n} more share changes", "{n} more shares change", len(changed) - _MOST_CHANGES))
    return "; ".join(phrases)
