"""A notice of refusal, written to the person."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from evenhand.i18n import Message, Translator, msg
from evenhand.reports.document import Block, Bullets, Document, Facts, Paragraph, Section, Table

if TYPE_CHECKING:
    from evenhand.governance.reasons import Against, Contribution, Reason, Reasons, Value

_METHODS: dict[Against, Message] = {
    "average": msg("These are the factors on which you fell furthest short of the average applicant."),
    "marginal": msg("These are the factors on which you fell furthest short of the applicants who only just passed."),
    "passed": msg("These are the factors on which you fell furthest short of the average applicant who passed."),
    "best": msg("These are the factors on which you fell furthest short of the best possible points."),
}
_BENCHMARKS: dict[Against, Message] = {
    "average": msg("Average applicant"),
    "marginal": msg("Average who only just passed"),
    "passed": msg("Average who passed"),
    "best": msg("Best possible"),
}


def summary(result: Reasons, t: Translator) -> Document:
    card = result.scorecard
    subtitle = [words.text(t.lang) for words in (card.issuer, card.name) if words]
    if result.person:
        subtitle.append(t("Your reference: {person}", person=result.person))
    if result.refused:
        title, blocks = t("The reasons for this decision"), list(_notice(result, t))
    else:
        title = t("No refusal to explain")
        words = t("The model does not refuse this person. If they were refused, it was for a reason outside it.")
        blocks = [Paragraph(words, "lead")]
    if result.workings:
        blocks.append(Section(t("The points"), list(_workings(result, t))))
    return Document(title, blocks, " · ".join(subtitle))


report = summary


def _notice(result: Reasons, t: Translator) -> Iterator[Block]:
    if result.scorecard.refusal_is_a_flag:
        yield Paragraph(t("Your case was flagged by a scoring system."), "lead")
    else:
        yield Paragraph(t("Your application was not approved. It was assessed by a scoring system."), "lead")
    listed: list[Block] = [Bullets([reason_text(reason, t) for reason in result.reasons], numbered=True)]
    if result.against:
        listed.append(Paragraph(t(_METHODS[result.against]), "muted"))
    title = t.plural("The principal reason", "The principal reasons, most important first", len(result.reasons))
    yield Section(title, listed)
    if result.change:
        caution = t("That is with all else as it was, under today's model. It is no promise for a new application.")
        yield Section(
            t("What would have been enough"), [Paragraph(change_text(result, t)), Paragraph(caution, "muted")]
        )
    elif result.change is not None:
        yield Paragraph(change_text(result, t))
    if result.appeal:
        route = [Paragraph(" ".join(part.split())) for part in result.appeal.text(t.lang).split("\n\n")]
        yield Section(t("If you disagree, or if any of this is wrong"), route)


def reason_text(reason: Reason, t: Translator) -> str:
    """The scorecard's wording, and the values that were scored, so that the person can correct them."""
    words = reason.wording.text(t.lang).rstrip(".")
    parts = [part for part in reason.parts if (part.shortfall or 0) > 0]
    # A stock wording such as "too low" would be false of someone who gave no value.
    if all(part.value is None for part in parts):
        return t("No information was given on: {names}.", names=[part.factor.name.text(t.lang) for part in parts])
    if len(reason.parts) == 1 and parts[0].factor.reason is None:
        return _plain_reason(parts[0], words, t)
    values = "; ".join(f"{part.factor.name.text(t.lang)}: {_value(part.value, t)}" for part in parts)
    return f"{words} ({values})."


def _plain_reason(part: Contribution, name: str, t: Translator) -> str:
    value = _value(part.value, t)
    if part.side is None:
        return t("{name}: your value, {value}, counted against you.", name=name, value=value)
    if part.side == "low":
        return t("{name}: your value, {value}, was too low.", name=name, value=value)
    return t("{name}: your value, {value}, was too high.", name=name, value=value)


def change_text(result: Reasons, t: Translator) -> str:
    if not result.change:
        return t("We found no change within your reach that would have altered this decision.")
    changes = [
        t("{name} at {new} instead of {old}", name=factor.name.text(t.lang), new=_value(new, t), old=_value(old, t))
        for factor, old, new in result.change
    ]
    return t("The decision would have gone your way with {changes}.", changes=changes)


def _value(value: Value, t: Translator) -> str:
    if value is None:
        return t("not given")
    return t.number(value) if isinstance(value, Fraction) else value


def _workings(result: Reasons, t: Translator) -> Iterator[Block]:
    card = result.scorecard
    decimals = 3 if card.logistic or all(abs(part.points) < 10 for part in result.contributions) else 1
    headers = [t("Factor"), t("Value scored"), t("Points earned")]
    if result.against:
        headers += [t(_BENCHMARKS[result.against]), t("Shortfall")]
    rows = [
        [part.factor.name.text(t.lang), _value(part.value, t)]
        + [t.number(number, decimals) for number in (part.points, part.benchmark, part.shortfall) if number is not None]
        for part in result.contributions
    ]
    if rows:
        yield Table(headers, rows)
    sides = (t("Flagged below"), t("Approved below")) if card.below else (t("Approved from"), t("Flagged from"))
    facts = [
        (t("Starting points"), t.number(result.base)),
        (t("Probability") if card.logistic else t("Total points"), t.number(card.score(result.total))),
        (sides[card.flags], t.number(card.threshold)),
    ]
    if result.averaged:
        facts.append((t("Applicants averaged"), t.number(result.averaged)))
    yield Facts(facts)
    yield from (Paragraph(t(note), "muted") for note in result.notes)
