"""A paired test: which twin fared better, how often, and how sure that is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.auditing import MIN_SHOWN
from evenhand.i18n import Translator, msg
from evenhand.reports import document as doc, examined, form, words
from evenhand.reports.required import ANSWERS

if TYPE_CHECKING:
    from evenhand.models import Differences, PairedGroups, PairedTest

_FINDINGS = 3
_UNSETTLED = {
    "both_ways": msg(
        "Many twins get different answers, but in neither direction more than chance allows. The system may be "
        "erratic, or the change may help some people and harm others."
    ),
    "scores_move": msg("The decisions show no clear difference, but the scores do. Another threshold could show it."),
    "same_answer": msg("Everybody got the same answer, so the system has not been put to the test."),
    "unanswered": msg("So many twins have no answer that they could hide a difference."),
    "too_few": msg("With this many pairs, a difference above the tolerance cannot be ruled out."),
}


def summary(result: PairedTest, t: Translator) -> doc.Document:
    return form.summary(_brief(result, t), [*_tables(result, t), examined.rows_note(result.source, t)], t)


def report(result: PairedTest, t: Translator) -> doc.Document:
    method = t(
        "Only pairs that differ carry evidence. If the change does not matter, each is as likely to go one way as the "
        "other, and p is the exact chance of a split this uneven (McNemar 1947), corrected for the number of "
        "comparisons. Consistency is met if the share of pairs that differ is shown to be {tolerance:.0%} or less.",
        tolerance=result.tolerance,
    )
    evidence = [doc.Section(t("How this was measured"), [doc.Paragraph(method), examined.rows_note(result.source, t)])]
    findings = [doc.Section(t("The pairs"), tables)] if (tables := _tables(result, t)) else []
    title, subtitle = t("Paired test: {name}", name=result.by), " · ".join(result.source.files[:3])
    return form.report(title, subtitle, _brief(result, t), findings, evidence, t)


def _brief(result: PairedTest, t: Translator) -> form.Brief:
    worst = result.comparisons[0]
    shown = [found for found in result.comparisons if found.verdict == worst.verdict][:_FINDINGS]
    if worst.verdict == "violated":
        step = t("Read the pairs that --json names, and find where the system uses what was changed.")
    elif worst.why == "too_few":
        step = t("Test more pairs.")
    else:
        step = t("Look for proxies, and audit the real decisions.")
    required = [t("Are twins treated alike, as was required?"), t(ANSWERS[worst.verdict])]
    return form.Brief(
        headline=t("The system treats twins differently.") if worst.verdict == "violated" else _title(worst, t),
        tone=words.VERDICT_TONES[worst.verdict],
        subject=[t(sentence) for sentence in result.subject],
        findings=[_finding(found, result, t) for found in shown],
        chart=_chart(result, t) if _shown(result) else None,
        sureness=[
            t("The test is exact, and intervals are at {confidence:.0%} confidence.", confidence=result.confidence)
        ],
        unjudged=[t("Passing does not rule out proxies: other columns or words can still stand in for the group.")],
        required=[" ".join(required)] * result.required,
        next_step=form.NextStep(step),
    )


def _shown(result: PairedTest) -> list[PairedGroups]:
    return [found for found in result.comparisons if found.pairs >= MIN_SHOWN.default]


def _sides(found: PairedGroups, part: Differences) -> dict[str, object]:
    """The group that is higher more often comes first."""
    up = int(part.higher[1] > part.higher[0])
    return {"up": found.groups[up], "down": found.groups[1 - up], "more": part.higher[up], "fewer": part.higher[1 - up]}


def _title(found: PairedGroups, t: Translator) -> str:
    sides = _sides(found, found.judged)
    if found.why == "one_way" and found.decisions:
        return t("With all else the same, {down:q} gets a worse decision than {up:q}.", **sides)
    if found.why == "one_way":
        return t("With all else the same, {down:q} gets a lower score than {up:q}.", **sides)
    if found.verdict == "violated":
        return t("The change between {groups:q} alters many answers, some each way.", groups=found.groups)
    if found.verdict == "met":
        return t("Twins are treated alike, whether {groups:or}.", groups=found.groups)
    return t("It is not settled whether {groups:q} are treated alike.", groups=found.groups)


def _finding(found: PairedGroups, result: PairedTest, t: Translator) -> doc.KeyFinding:
    badge, sentences = words.verdict_badge(found.verdict, t), []
    if found not in _shown(result):
        return doc.KeyFinding(badge, _title(found, t), [words.few_note(MIN_SHOWN.default, t)])
    if found.decisions and not any(found.decisions.higher):
        sentences.append(t("Of {n} pairs, none got different decisions.", n=found.pairs))
    elif part := found.decisions:
        sentences.append(
            t(
                "Of {n} pairs, the decision favoured only {up:q} in {more}, and only {down:q} in {fewer} ({p}).",
                n=found.pairs,
                p=_p(part, t),
                **_sides(found, part),
            )
        )
    if found.scores and not any(found.scores.higher):
        sentences.append(t("Of {n} pairs, none got different scores.", n=found.pairs))
    elif part := found.scores:
        sentences.append(
            t(
                "Of {n} pairs, the score was higher for {up:q} in {more}, and for {down:q} in {fewer} ({p}).",
                n=found.pairs,
                p=_p(part, t),
                **_sides(found, part),
            )
        )
    if found.unanswered:
        sentences.append(t("Pairs left out because a twin has no answer: {n}.", n=found.unanswered))
    if found.verdict == "inconclusive":
        sentences.append(t(_UNSETTLED[found.why]))
    return doc.KeyFinding(badge, _title(found, t), sentences)


def _p(part: Differences, t: Translator) -> str:
    text = t.p_value(part.p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def _versus(found: PairedGroups) -> str:
    return " / ".join(found.groups)


def _tables(result: PairedTest, t: Translator) -> list[doc.Block]:
    def table(parts: list[tuple[PairedGroups, Differences]], heading: str, is_share: bool) -> doc.Table:
        def write(value: float | None) -> str:
            return words.points(value, t) if is_share else t.number(value and float(f"{value:.4g}"))

        rows: list[list[doc.Cell]] = [
            [
                _versus(found),
                t.number(found.pairs),
                " / ".join(t.percent(mean, 1) if is_share else write(mean) for mean in part.means),
                doc.Noted(
                    write(part.gap.value), t("from {low} to {high}", low=write(part.gap.low), high=write(part.gap.high))
                ),
                t.p_value(part.p),
            ]
            for found, part in parts
        ]
        return doc.Table(
            [t("Twins"), t("Pairs tested"), heading, t("Gap, in points") if is_share else t("Gap"), "p"], rows
        )

    decided = [(found, found.decisions) for found in _shown(result) if found.decisions]
    scored = [(found, found.scores) for found in _shown(result) if found.scores]
    tables: list[doc.Block] = [table(decided, t("Favourable rate"), True)] if decided else []
    return tables + ([table(scored, t("Mean score"), False)] if scored else [])


def _chart(result: PairedTest, t: Translator) -> doc.Intervals:
    rows: list[str] = []
    marks = []
    for found in _shown(result)[:4]:
        for side, count in enumerate(found.judged.higher):
            marks.append(doc.Mark(len(rows), count / found.pairs, text=t.number(count)))
            rows.append(t("{first} above {second}", first=found.groups[side], second=found.groups[1 - side]))
    caption = t("The pairs in which one twin came out above the other. Under equal treatment, the two bars match.")
    return doc.Intervals(rows, [doc.Panel(t("Share of pairs"), marks)], caption, bars=True)
