"""A check of a label against a second measure, in words, tables and charts."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from evenhand.auditing import MIN_SHOWN
from evenhand.governance import beside_total
from evenhand.i18n import Translator, msg
from evenhand.reports import charts, document as doc, examined, words
from evenhand.reports.withheld import withheld_notes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from evenhand.explaining import Compared, GroupMeasure, LabelCheck

_MOST_LINES, _SUMMARY_ROWS = 6, 10
_FEWEST_SHOWN = MIN_SHOWN.default
_BADGES = {
    "higher": msg("clearly higher"),
    "lower": msg("clearly lower"),
    "both_ways": msg("higher at some scores, lower at others"),
    "unclear": msg("no clear difference"),
    "undefined": msg("too few at shared scores"),
}


def summary(result: LabelCheck, t: Translator) -> doc.Document:
    tables = [_table(result, compared, t, _SUMMARY_ROWS) for compared in _columns(result)]
    tables_and_selection = [*tables, *_selection(result, t, _SUMMARY_ROWS)]
    blocks = [
        *_findings(result, t),
        *tables_and_selection,
        doc.Paragraph(_caveat(t), "muted"),
        examined.rows_note(result.source, t),
    ]
    return doc.Document(t("Does the score mean the same for everyone?"), blocks, examined.subtitle(result.source, t))


def report(result: LabelCheck, t: Translator) -> doc.Document:
    method = t(
        "Following Obermeyer et al. (2019), each group is compared with the reference among people with the same "
        "{score:q}, by a straight line in each narrow band of scores. The gaps' {confidence:.0%} intervals hold for "
        "all groups at once. Bands of fewer than five people are not shown.",
        score=result.score,
        confidence=result.confidence,
    )
    blocks = [
        *_findings(result, t),
        doc.Callout(_caveat(t)),
        *(_section(result, compared, t) for compared in _columns(result)),
        doc.Section(t("If the measure were the target"), _selection(result, t, len(result.measure.groups))),
        doc.Section(t("How this was measured"), [doc.Paragraph(method), examined.rows_note(result.source, t)]),
    ]
    return doc.Document(t("Does the score mean the same for everyone?"), blocks, examined.subtitle(result.source, t))


def _columns(result: LabelCheck) -> list[Compared]:
    return [result.measure, *([result.label] if result.label else [])]


def _caveat(t: Translator) -> str:
    return t(
        "A gap at equal score does not show its cause. A biased label makes one, but so can a score that is merely "
        "imprecise, where the groups differ on average."
    )


def _writer(compared: Compared, t: Translator, *, gaps: bool = False) -> Callable[[float | None], str]:
    """Writes a column's means or gaps, all to one precision: enough to show its narrowest interval."""
    widths = [group.gap.high - group.gap.low for group in compared.groups if group.gap]
    width = min((width for width in widths if width > 0), default=0.1)
    decimals = min(max(1 - math.floor(math.log10(width)), 0), 6)
    if not compared.is_share:
        return lambda value: t.number(value, decimals)
    places = min(max(decimals - 2, 1), 2)
    if gaps:
        return lambda value: t.number(None) if value is None else t("{gap} points", gap=t.number(100 * value, places))
    return lambda value: t.percent(value, places)


def _by_evidence(result: LabelCheck, compared: Compared) -> list[GroupMeasure]:
    """The groups other than the reference, with the firmest difference first."""
    others = [group for index, group in enumerate(compared.groups) if index != result.reference]
    return sorted(others, key=_doubt)


def _doubt(group: GroupMeasure) -> float:
    if group.gap is None:
        return math.inf
    return 0 if group.cancels else min(-group.gap.low, group.gap.high)


def _findings(result: LabelCheck, t: Translator) -> list[doc.Block]:
    first, write = _by_evidence(result, result.measure)[0], _writer(result.measure, t)
    if first.gap is None:
        return [doc.Paragraph(t("The groups share too few scores to be compared at equal score."), "lead")]
    values = {
        "group": words.group_name(first.group, t),
        "reference": words.group_name(result.measure.groups[result.reference].group, t),
        "measure": result.measure.column,
    }
    gap = _writer(result.measure, t, gaps=True)
    interval = {"low": gap(first.gap.low), "high": gap(first.gap.high)}
    if first.cancels:
        lead = t(
            "At some scores {measure:q} is clearly higher for {group:q} than for {reference:q}, and at others clearly "
            "lower. The gaps cancel on average, but the score does not mean the same for both.",
            **values,
        )
        return [doc.Paragraph(lead, "lead")]
    if first.difference == "unclear":
        lead = t("At equal score, no group is shown to differ from {reference:q} in {measure:q}.", **values)
        more = t("For {group:q}, the gap could be anywhere from {low} to {high}.", **values, **interval)
        return [doc.Paragraph(lead, "lead"), doc.Paragraph(more)]
    lead = t(
        "At equal score, {measure:q} averages {own} for {group:q} and {base} for {reference:q}: a gap of {gap} "
        "(between {low} and {high}).",
        own=write(first.gap.baseline + first.gap.value),
        base=write(first.gap.baseline),
        gap=gap(first.gap.value),
        **values,
        **interval,
    )
    if first.difference == "higher":
        sentences = [t("So the score understates {measure:q} for {group:q}, compared with {reference:q}.", **values)]
    else:
        sentences = [t("So the score overstates {measure:q} for {group:q}, compared with {reference:q}.", **values)]
    if result.label:
        on_label = next(group for group in result.label.groups if group.group == first.group).difference
        if on_label == first.difference:
            sentences.append(
                t(
                    "The label, {label:q}, has a gap the same way, so the label alone may not explain it.",
                    label=result.label.column,
                )
            )
        else:
            sentences.append(
                t(
                    "The label, {label:q}, shows no gap that way, so a check on the label alone would miss this.",
                    label=result.label.column,
                )
            )
    return [doc.Paragraph(lead, "lead"), doc.Paragraph(" ".join(sentences))]


def _table(result: LabelCheck, compared: Compared, t: Translator, most: int) -> doc.Table:
    write, apart = _writer(compared, t), _writer(compared, t, gaps=True)

    def row(group: GroupMeasure) -> list[doc.Cell]:
        figures: list[doc.Cell] = [write(None)] * 3
        if gap := group.gap:
            # The ends may be negative, which a dash between them would muddle.
            interval = t("from {low} to {high}", low=apart(gap.low), high=apart(gap.high))
            figures = [write(gap.baseline + gap.value), write(gap.baseline), doc.Noted(apart(gap.value), interval)]
        tone: doc.Tone = "bad" if group.difference in ("higher", "lower", "both_ways") else "neutral"
        return [
            words.group_name(group.group, t),
            t.number(group.people),
            *figures,
            doc.Badge(t(_BADGES[group.difference]), tone),
        ]

    reference = words.group_name(compared.groups[result.reference].group, t)
    headers = [
        t("Group"),
        t("People"),
        t("Their mean"),
        t("{reference}, same scores", reference=reference),
        t("Gap"),
        t("Finding"),
    ]
    others = _by_evidence(result, compared)
    caption = t("{column:q} at equal score", column=compared.column)
    if len(others) > most:
        caption += f" ({t.number(most)}/{t.number(len(others))})"
    return doc.Table(headers, [row(group) for group in others[:most]], caption, text_columns=[5])


def _selection(result: LabelCheck, t: Translator, most: int) -> list[doc.Block]:
    both = zip(result.measure.groups, result.selection.groups, strict=True)
    # The groups' shares of the chosen add up to all of them.
    safe = beside_total([group.people for group in result.measure.groups], _FEWEST_SHOWN)
    shown = sorted(compress(both, safe), key=lambda pair: pair[1].shares[0] - pair[1].shares[1])
    notes = [doc.Paragraph(t(note), "muted") for note in withheld_notes(_FEWEST_SHOWN, lacks=not all(safe))]
    if not shown:
        return [*notes]
    rows: list[list[doc.Cell]] = [
        [
            words.group_name(group.group, t),
            *(t.percent(share, 1) for share in (*one.shares, *one.rates)),
        ]
        for group, one in shown[:most]
    ]
    (group, first), facts = shown[0], {"share": result.selection.top_share, "measure": result.measure.column}
    if (first.change.low or 0) > 0:
        lead = t(
            "Among the top {share:.1%} by score, {old:.0%} are {group:q}. Chosen by {measure:q} itself, {new:.0%} "
            "would be.",
            group=words.group_name(group.group, t),
            old=first.shares[0],
            new=first.shares[1],
            **facts,
        )
    elif any((one.change.low or 0) > 0 for one in result.selection.groups):
        lead = t("Choosing the top {share:.1%} by {measure:q} itself would change the mix of groups.", **facts)
    else:
        lead = t(
            "Choosing the top {share:.1%} by {measure:q} itself is not shown to change the mix of groups.", **facts
        )
    if result.selection.lowest_first:
        lead += " " + t("A high score goes with a low {measure:q}, so the lowest are chosen.", measure=facts["measure"])
    headers = [
        t("Group"),
        t("Of the chosen, by score"),
        t("By the measure"),
        t("Of the group, by score"),
        t("By the measure"),
    ]
    return [doc.Paragraph(lead), doc.Table(headers, rows), *notes]


def _shown(compared: Compared) -> list[GroupMeasure]:
    """The largest groups, without the bands that would leave a few people when taken from the group's mean."""

    def safe(group: GroupMeasure) -> GroupMeasure:
        sizes = [band.people for band in group.bands]
        inexact = {sum(sizes), group.gap.compared if group.gap else group.people} != {group.people}
        return replace(group, bands=tuple(compress(group.bands, beside_total(sizes, _FEWEST_SHOWN, inexact=inexact))))

    banded = (group for group in map(safe, compared.groups) if group.bands)
    return sorted(banded, key=lambda group: -group.people)[:_MOST_LINES]


def _section(result: LabelCheck, compared: Compared, t: Translator) -> doc.Section:
    blocks: list[doc.Block] = [_table(result, compared, t, len(compared.groups))]
    if shown := _shown(compared):
        write = _writer(compared, t)
        cells = [
            {
                at.band: doc.Noted(
                    write(at.mean.value), t("{first} to {last}", first=write(at.mean.low), last=write(at.mean.high))
                )
                for at in group.bands
            }
            for group in shown
        ]
        rows: list[list[doc.Cell]] = [
            [
                t.number(low) if low == high else t("{first} to {last}", first=low, last=high),
                *(own.get(band, write(None)) for own in cells),
            ]
            for band, (low, high) in enumerate(result.bands)
        ]
        caption = t(
            "Each group's mean in each band of scores. If the score meant the same for all, the lines would coincide."
        )
        if len(shown) == _MOST_LINES < len(compared.groups):
            caption += " " + t("Only the {n} largest groups are shown.", n=_MOST_LINES)
        table = doc.Table([result.score, *(words.group_name(group.group, t) for group in shown)], rows)
        chart = doc.Chart(lambda figure: _draw(figure, result, compared, t), caption, (9, 3.8))
        blocks = [chart, *blocks, doc.Details(t("The means in each band"), [table])]
    if compared is result.measure:
        return doc.Section(t("What was meant: {column}", column=compared.column), blocks)
    return doc.Section(t("The label: {column}", column=compared.column), blocks)


def _draw(figure: Figure, result: LabelCheck, compared: Compared, t: Translator) -> None:
    axes = figure.subplots()
    for order, group in enumerate(_shown(compared)):
        points = [(at.score, at.mean.value, at.mean.low, at.mean.high) for at in group.bands]
        score, mean, low, high = np.array(points, dtype=float).T
        name = charts.label(words.group_name(group.group, t))
        axes.vlines(score, low, high, color=charts.colour(order), linewidth=1, alpha=0.5)
        axes.plot(score, mean, color=charts.colour(order), marker=charts.marker(order), label=name, zorder=9 - order)
    axes.set(xlabel=charts.label(result.score), ylabel=charts.label(compared.column))
    if compared.is_share:
        charts.percent_axis(axes.yaxis, t)
    figure.legend(loc="outside right upper")
