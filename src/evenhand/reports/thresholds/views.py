"""A threshold sweep in words and tables."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from evenhand.auditing import Criterion, CriterionName, RateName
from evenhand.i18n import Message, Translator, msg
from evenhand.reports import document as doc, words
from evenhand.reports.criteria import lacking_a_decision
from evenhand.reports.thresholds import pictures
from evenhand.reports.thresholds.pictures import MOST_LINES, drawn_groups, shortened
from evenhand.reports.thresholds.withholding import without_few

if TYPE_CHECKING:
    from evenhand.explaining import AtThreshold, Sweep, SweptBreakdown, ThresholdRange

_MOST_RANGES = 4
_MOST_ROWS = 21
_SMALL_GROUP = 100
#: A range that only ever divides people more unevenly than this is of little use.
_EXTREME = 0.05
_DRAWN_RATES: tuple[RateName, ...] = ("selection", "tpr", "fpr", "ppv", "npv", "accuracy")


def summary(result: Sweep, t: Translator) -> doc.Document:
    result, withheld = without_few(result)
    blocks: list[doc.Block] = [doc.Paragraph(_rule(result, t))]
    for breakdown in result.breakdowns:
        inner = [_lead(breakdown, t), *_ranges_table(result, breakdown, t), _groups(breakdown, t)]
        blocks.append(doc.Section(words.breakdown_name(breakdown.by), inner))
    blocks += [doc.Paragraph(_caution(result, t), "muted"), *_reading(result, withheld, t)]
    return doc.Document(t("Thresholds"), blocks, ", ".join(result.table.sources))


def report(result: Sweep, t: Translator) -> doc.Document:
    result, withheld = without_few(result)
    blocks: list[doc.Block] = [doc.Paragraph(_rule(result, t))]
    for breakdown in result.breakdowns:
        inner = [*_verdicts(result, breakdown, t), _groups(breakdown, t)]
        inner += [*_rates(result, breakdown, t), *_score_itself(breakdown, t)]
        blocks.append(doc.Section(words.breakdown_name(breakdown.by), inner))
    blocks.append(
        doc.Section(t("How this was measured"), [doc.Paragraph(_caution(result, t)), *_reading(result, withheld, t)])
    )
    return doc.Document(t("Thresholds"), blocks, ", ".join(result.table.sources))


def _rule(result: Sweep, t: Translator) -> str:
    if result.table.below and result.table.direction == "approve":
        return t("A person whose {score:q} is below the threshold is approved.", score=result.score)
    if result.table.below:
        return t("A person whose {score:q} is below the threshold is flagged.", score=result.score)
    if result.table.direction == "approve":
        return t("A person whose {score:q} is at or above the threshold is approved.", score=result.score)
    return t("A person whose {score:q} is at or above the threshold is flagged.", score=result.score)


def _caution(result: Sweep, t: Translator) -> str:
    settings = result.settings
    sampled = msg(
        "Each verdict is the audit's at that threshold, with a tolerance of {tolerance} and {confidence:.0%} "
        "confidence. The opening sentence also allows for the number of thresholds tried."
    )
    exact = msg("Each verdict follows this table's own figures at that threshold, with a tolerance of {tolerance}.")
    sentences = [t(exact if settings.exact else sampled, tolerance=settings.tolerance, confidence=settings.confidence)]
    if not result.every_score:
        sentences.append(t("{n} thresholds were tried, and none between them.", n=len(result.breakdowns[0].steps)))
    return " ".join(sentences)


def _reading(result: Sweep, withheld: Sequence[Message], t: Translator) -> list[doc.Block]:
    notes = [words.rows_sentence(result.table.rows, t), *map(t, [*withheld, *result.table.notes])]
    return [doc.Paragraph(" ".join(notes), "muted")]


def _lead(breakdown: SweptBreakdown, t: Translator) -> doc.Paragraph:
    if not breakdown.choices:
        return doc.Paragraph(t("Everybody has the same score, so no threshold divides them."), "lead")
    judged = breakdown.judged
    if lacking := lacking_a_decision((found for step in breakdown.choices for found in step.criteria.values()), t):
        return doc.Paragraph(lacking[0], "lead")
    if not judged:
        return doc.Paragraph(t("There are fewer than two groups to compare."), "lead")
    usable = [step for step in breakdown.choices if _EXTREME <= step.selection <= 1 - _EXTREME]

    def met(step: AtThreshold) -> list[str]:
        return [t(words.CRITERION_NAMES[name]) for name in step.met_if_picked]

    # Of equally good thresholds, the one that changes the fewest decisions.
    usual = today.selection if (today := breakdown.today) else 0.5
    best = max(usable, key=lambda step: (len(met(step)), -abs(step.selection - usual)), default=None)
    if best and len(met(best)) == len(judged):
        text = t(
            "Every criterion that could be judged is met at a threshold of {threshold}.",
            threshold=shortened(breakdown, best),
        )
    elif best and met(best):
        text = t(
            "No practical threshold is shown to meet every criterion. The most are met at {threshold}, which "
            "gives {share:.0%} of people the positive decision: {names}.",
            threshold=shortened(breakdown, best),
            share=best.selection,
            names=met(best),
        )
    elif any(met(step) for step in breakdown.choices):
        text = t("A criterion is shown to be met only at thresholds that give nearly everyone the same decision.")
    elif any(breakdown.ranges(name) for name in judged):
        text = t("Where a criterion is met, it is by so little that trying many thresholds could explain it.")
    else:
        text = t("No threshold is shown to meet any criterion.")
    return doc.Paragraph(text, "lead")


def _groups(breakdown: SweptBreakdown, t: Translator) -> doc.Paragraph:
    """Who is compared. One tiny group can keep every verdict open, so it must not go unnoticed."""
    named: dict[bool, list[str]] = {True: [], False: []}
    for group, size, compared in zip(breakdown.groups, breakdown.sizes, breakdown.compared, strict=True):
        named[compared].append(f"{words.group_name(group, t)} ({t.number(size)})")
    sentences = [t("Groups compared: {names}.", names=named[True])] if named[True] else []
    if named[False]:
        sentences.append(t("Unknown or too small, so not compared: {names}.", names=named[False]))
    if len(named[True]) > 2 and min(compress(breakdown.sizes, breakdown.compared)) < _SMALL_GROUP:
        sentences.append(t("A small group can keep a verdict open; --min-group leaves it out."))
    return doc.Paragraph(" ".join(sentences), "muted")


def _ranges_text(breakdown: SweptBreakdown, name: CriterionName, verdict: str, t: Translator) -> str:
    ranges = breakdown.ranges(name, verdict)

    def text(run: ThresholdRange) -> str:
        first, last = shortened(breakdown, run.first), shortened(breakdown, run.last)
        return t.number(first) if first == last else t("{first} to {last}", first=first, last=last)

    widest = sorted(ranges, key=lambda run: run.last.selection - run.first.selection)[:_MOST_RANGES]
    texts = [text(run) for run in sorted(widest, key=lambda run: run.first.threshold)]
    if len(ranges) > _MOST_RANGES:
        texts.append(t("{n} more", n=len(ranges) - _MOST_RANGES))
    return "; ".join(texts) or t("at no threshold")


def _ranges_table(result: Sweep, breakdown: SweptBreakdown, t: Translator) -> list[doc.Block]:
    today = breakdown.today
    headers = [t("Criterion"), t("Shown to be met"), t("Within tolerance in this table"), t("Shown to be violated")]
    rows: list[list[doc.Cell]] = [
        [
            t(words.CRITERION_NAMES[name]),
            *(_ranges_text(breakdown, name, verdict, t) for verdict in ("met", "observed", "violated")),
            *([words.verdict_badge(today.criteria[name].verdict, t)] if today else []),
        ]
        for name in breakdown.judged
    ]
    headers += [t("Today ({threshold})", threshold=result.table.threshold)] if today else []
    blocks: list[doc.Block] = [doc.Table(headers, rows, text_columns=range(len(headers)))] if rows else []
    if any(found.follows_four_fifths for step in breakdown.choices for found in step.criteria.values()):
        text = t(
            "Where few get the favourable decision, a gap within tolerance can still be a ratio below its limit. "
            "Demographic parity then takes the verdict of the four-fifths rule."
        )
        blocks.append(doc.Paragraph(text, "muted"))
    unjudged = [name for name in breakdown.steps[0].criteria if name not in breakdown.judged]
    if rows and unjudged and (reason := breakdown.choices[len(breakdown.choices) // 2].criteria[unjudged[0]].reason):
        names = [words.CRITERION_NAMES[name] for name in unjudged]
        text = t("{names} could not be judged: {reason}.", names=names, reason=words.REASONS[reason])
        blocks.append(doc.Paragraph(text, "muted"))
    return blocks


def _verdicts(result: Sweep, breakdown: SweptBreakdown, t: Translator) -> list[doc.Block]:
    blocks: list[doc.Block] = [_lead(breakdown, t)]
    if judged := breakdown.judged:
        caption = t(
            "Each criterion's verdict at each threshold. The upper scale is the share with a positive decision."
        )
        size = 9, 1.5 + 0.32 * len(judged)
        blocks.append(doc.Chart(lambda figure: pictures.draw_verdicts(figure, result, breakdown, t), caption, size))
    return [*blocks, *_ranges_table(result, breakdown, t)]


def _only_largest(breakdown: SweptBreakdown, t: Translator) -> str:
    return (
        " " + t("Only the {n} largest groups are shown.", n=MOST_LINES) if sum(breakdown.compared) > MOST_LINES else ""
    )


def _sampled(steps: Sequence[AtThreshold]) -> list[AtThreshold]:
    """Evenly spaced, but for moving to a neighbour that has more figures."""
    lacking = np.array([sum(rate.reason == "withheld" for rate in step.rates["tpr"]) for step in steps])
    spots, places = np.linspace(0, len(steps) - 1, _MOST_ROWS), np.arange(len(steps))
    away = abs(places - spots[:, None]) / max(spots[1], 1)
    return [steps[index] for index in np.unique(np.where(away <= 0.5, lacking + away, np.inf).argmin(axis=1))]


def _rates(result: Sweep, breakdown: SweptBreakdown, t: Translator) -> list[doc.Block]:
    if not breakdown.choices:
        return []
    shown, steps = drawn_groups(breakdown), _sampled(breakdown.choices)
    names = [name for name in _DRAWN_RATES if any(rate.value is not None for s in steps for rate in s.rates[name])]
    headers = [t("Threshold"), *(words.group_name(breakdown.groups[group], t) for group in shown)]
    tables: list[doc.Block] = [
        doc.Table(
            headers,
            [
                [t.number(shortened(breakdown, s)), *(words.rate_cell(s.rates[name][group], t) for group in shown)]
                for s in steps
            ],
            t(words.RATE_NAMES[name]),
        )
        for name in names
    ]
    if judged := breakdown.judged:
        rows = [
            [t.number(shortened(breakdown, s)), *(_criterion_cell(s.criteria[name], t) for name in judged)]
            for s in steps
        ]
        caption = t("The widest gap between two groups; for four-fifths, the lowest ratio")
        tables.insert(0, doc.Table([t("Threshold"), *(t(words.CRITERION_NAMES[n]) for n in judged)], rows, caption))
    chart = doc.Chart(
        lambda figure: pictures.draw_rates(figure, result, breakdown, names, t),
        t("Each group's rates as the threshold moves. Shading shows the intervals.") + _only_largest(breakdown, t),
        (9, 5.8 if len(names) > 3 else 3.4),
    )
    return [chart, doc.Details(t("The figures at each threshold"), tables), *_roc(breakdown, t)]


def _criterion_cell(criterion: Criterion, t: Translator) -> doc.Cell:
    return doc.Noted(t.number(criterion.value, 3), t(words.VERDICT_NAMES[criterion.verdict]))


def _roc(breakdown: SweptBreakdown, t: Translator) -> list[doc.Block]:
    groups = [group for group in drawn_groups(breakdown) if breakdown.roc(group)]
    if not groups:
        return []
    caption = t(
        "ROC curves: the error rates that each group can be given by some threshold. Curves that coincide do not "
        "make one threshold fair, since it may put the groups at different points."
    )
    if breakdown.today:
        caption += " " + t("Markers show today's threshold.")
    rows = [
        [words.group_name(breakdown.groups[i], t), t.number(breakdown.sizes[i]), words.number_cell(breakdown.auc[i], t)]
        for i in groups
    ]
    return [
        doc.Chart(
            lambda figure: pictures.draw_roc(figure, breakdown, groups, t),
            caption + _only_largest(breakdown, t),
            (7, 3.9),
        ),
        doc.Details(t("The area under each curve"), [doc.Table([t("Group"), t("People"), t("AUC")], rows)]),
    ]


def _score_itself(breakdown: SweptBreakdown, t: Translator) -> list[doc.Block]:
    rows: list[list[doc.Cell]] = [
        [t(words.CRITERION_NAMES[name]), t.number(found.value, 3), words.verdict_badge(found.verdict, t)]
        for name, found in breakdown.score_criteria.items()
        if found.verdict != "undefined"
    ]
    headers = [t("Criterion"), t("Widest gap"), t("Verdict")]
    return [doc.Table(headers, rows, t("Criteria of the score itself, which no threshold changes"))] if rows else []
