"""Hidden subgroups in words, a table and a chart."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING

from evenhand.auditing import MIN_SHOWN, Estimate, Rate
from evenhand.i18n import Translator, msg
from evenhand.reports import charts, document as doc, examined, words
from evenhand.reports.withheld import withheld_notes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from evenhand.explaining import Condition, Subgroup, Subgroups

_SUMMARY_ROWS = 6
#: A gap this wide is more likely to be the decision's own record than a finding.
_SUSPICIOUS_GAP = 0.8
_MEANINGS = {
    ("selection", "approve"): msg("the share of people who were approved"),
    ("selection", "flag"): msg("the share of people who were flagged"),
    ("tpr", "approve"): msg("the share approved, among those who had the outcome"),
    ("tpr", "flag"): msg("the share flagged, among those who had the outcome"),
    ("fpr", "approve"): msg("the share approved, among those who did not have the outcome"),
    ("fpr", "flag"): msg("the share flagged, among those who did not have the outcome"),
    ("fnr", "approve"): msg("the share refused, among those who had the outcome"),
    ("fnr", "flag"): msg("the share not flagged, among those who had the outcome"),
    ("ppv", "approve"): msg("the share who had the outcome, among those approved"),
    ("ppv", "flag"): msg("the share who had the outcome, among those flagged"),
    ("npv", "approve"): msg("the share who did not have the outcome, among those refused"),
    ("npv", "flag"): msg("the share who did not have the outcome, among those not flagged"),
    ("accuracy", "approve"): msg("the share of decisions that matched the outcome"),
    ("accuracy", "flag"): msg("the share of decisions that matched the outcome"),
}


def summary(result: Subgroups, t: Translator) -> doc.Document:
    result = _without_few(result)
    blocks = _findings(result, t)
    if result.subgroups:
        blocks.append(_table(result, t, _SUMMARY_ROWS))
    if len(result.subgroups) > _SUMMARY_ROWS:
        text = t(
            "Subgroups not shown: {n}. The report and the JSON list them all.", n=len(result.subgroups) - _SUMMARY_ROWS
        )
        blocks.append(doc.Paragraph(text, "muted"))
    blocks += [doc.Paragraph(_method(result, t), "muted"), examined.rows_note(result.source, t)]
    return doc.Document(t("Hidden subgroups"), blocks, examined.subtitle(result.source, t))


def report(result: Subgroups, t: Translator) -> doc.Document:
    result = _without_few(result)
    lines = 2 + sum(len(found.conditions) + 0.8 for found in result.subgroups)
    caption = t("Each subgroup's rate in the confirming half, with its interval. The dashed line is everyone's rate.")
    shown: list[doc.Block] = [doc.Chart(lambda figure: _draw(figure, result, t), caption, (9, 0.9 + 0.2 * lines))]
    if result.subgroups:
        shown.append(_table(result, t, len(result.subgroups)))
    settings = [
        (t("Columns searched"), ", ".join(result.columns)),
        (t("Most conditions"), t.number(result.depth)),
        (t("Smallest subgroup"), t.number(result.settings.min_group)),
        (t("Tolerance"), t.number(result.settings.tolerance)),
    ]
    method: list[doc.Block] = [
        doc.Paragraph(_method(result, t)),
        doc.Facts(settings),
        examined.rows_note(result.source, t),
    ]
    blocks = [
        *_findings(result, t),
        doc.Section(t("Confirmed subgroups"), shown),
        doc.Section(t("How this was measured"), method),
    ]
    return doc.Document(t("Hidden subgroups"), blocks, examined.subtitle(result.source, t))


def _without_few(result: Subgroups) -> Subgroups:
    """A subgroup stays a finding, but has no figures if it or everyone else is a few people."""

    def safe(found: Subgroup) -> Subgroup:
        if min(found.rate.total, found.others.total) >= MIN_SHOWN.default:
            return found
        return replace(found, rate=Rate(), others=Rate(), gap=Estimate())

    shown = tuple(map(safe, result.subgroups))
    notes = withheld_notes(MIN_SHOWN.default, lacks=shown != result.subgroups)
    return replace(result, subgroups=shown, source=replace(result.source, notes=(*notes, *result.source.notes)))


def _condition(condition: Condition, t: Translator, column: str) -> str:
    if condition.missing:
        return t("{column} is empty", column=column)
    if condition.has_word:
        return t("the word {word:q} in {column}", word=condition.has_word, column=column)
    if condition.lacks_word:
        return t("no word {word:q} in {column}", word=condition.lacks_word, column=column)
    if isinstance(condition.equals, str):
        # A band's label, such as "≤ 25", brings its own sign.
        return f"{column} {'' if condition.equals.startswith(('≤ ', '> ')) else '= '}{condition.equals}"
    if condition.equals is not None:
        return f"{column} = {_edge(condition.equals, t)}"
    if condition.at_most is None:
        return f"{column} > {_edge(condition.above or 0.0, t)}"
    start = "" if condition.above is None else f"{_edge(condition.above, t)} < "
    return f"{start}{column} ≤ {_edge(condition.at_most, t)}"


def _edge(value: float, t: Translator) -> str:
    """With every digit, so that the condition selects the same people. Years and postcodes take no separator."""
    if value.is_integer():
        return f"{value:.0f}" if 0 <= value < 100_000 else t.number(value)
    return t.number(value, -int(Decimal(repr(value)).as_tuple().exponent))


def _describe(found: Subgroup, t: Translator) -> str:
    return t.join(_condition(condition, t, condition.column) for condition in found.conditions)


def _findings(result: Subgroups, t: Translator) -> list[doc.Block]:
    settling = t(
        "Every decision follows from {names:or} alone, so the search is of the other columns. Unless that is the score "
        "or a record of the decision, it is the main finding.",
        names=result.settling,
    )
    return [*([doc.Callout(settling, "unsure")] if result.settling else []), *_confirmed(result, t)]


def _confirmed(result: Subgroups, t: Translator) -> list[doc.Block]:
    values = {"meaning": _MEANINGS[result.rate, result.direction], "overall": result.overall.value}
    if result.higher_is_worse:
        rate = t("The rate is {meaning}: {overall:.0%} overall, and higher is worse.", **values)
    else:
        rate = t("The rate is {meaning}: {overall:.0%} overall, and lower is worse.", **values)
    if not result.subgroups:
        if result.detectable is None:
            power = t(
                "That is no proof of fairness: with this many people and this rate, even a wide gap could be missed."
            )
        else:
            power = t(
                "That is no proof of fairness: in a subgroup of one person in twenty, a gap of under {gap} points "
                "could well be missed.",
                gap=words.points(result.detectable, t, 0 if result.detectable > 0.03 else 1),
            )
        return [
            doc.Paragraph(t("No subgroup was confirmed to fare worse than the rest."), "lead"),
            doc.Paragraph(f"{rate} {power}"),
        ]
    worst = result.subgroups[0]
    lead = t(
        "Of the subgroups found, people with {conditions} fare worst. Their rate is {rate:.0%}, against {others:.0%} "
        "for everyone else: {gap} points worse (between {low} and {high}).",
        conditions=_describe(worst, t),
        rate=worst.rate.value,
        others=worst.others.value,
        **{
            name: words.points(share, t, 0)
            for name, share in (("gap", worst.gap.value), ("low", worst.gap.low), ("high", worst.gap.high))
        },
    )
    if worst.rate.value is None:
        lead = t("Of the subgroups found, people with {conditions} fare worst.", conditions=_describe(worst, t))
    caveat = t("The conditions say who fares worse, not why: some may be fair grounds for the decision.")
    blocks: list[doc.Block] = [doc.Paragraph(lead, "lead"), doc.Paragraph(f"{rate} {caveat}")]
    if (worst.gap.value or 0) > _SUSPICIOUS_GAP or worst.rate.value in (0, 1):
        advice = t("If one of these columns is the score, or records the decision, leave it out with --ignore.")
        blocks.append(doc.Callout(advice, "unsure"))
    return blocks


def _method(result: Subgroups, t: Translator) -> str:
    return t(
        "A random half of the people (seed {seed:d}) was searched, and the other {held_out} checked what it found. "
        "Subgroups proposed: {proposed}; confirmed and distinct: {confirmed}. Rates come from the confirming half, "
        "and the gaps' {confidence:.0%} intervals hold for all proposals at once. The search is not exhaustive.",
        seed=result.source.seed,
        held_out=result.held_out,
        proposed=result.proposed,
        confirmed=len(result.subgroups),
        confidence=result.settings.confidence,
    )


def _table(result: Subgroups, t: Translator, most: int) -> doc.Table:
    rows: list[list[doc.Cell]] = [
        [
            _describe(found, t),
            doc.Noted(t.number(found.people), t.percent(found.people / result.source.examined, 1)),
            t.percent(found.rate.value, 1),
            t.percent(found.others.value, 1),
            doc.Noted(
                words.points(found.gap.value, t), f"{words.points(found.gap.low, t)}–{words.points(found.gap.high, t)}"
            ),
        ]
        for found in result.subgroups[:most]
    ]
    return doc.Table([t("Subgroup"), t("People"), t("Their rate"), t("Everyone else"), t("Points worse")], rows)


def _draw(figure: Figure, result: Subgroups, t: Translator) -> None:
    def name(found: Subgroup) -> str:
        return "\n".join(charts.label(_condition(c, t, charts.label(c.column, 24)), 44) for c in found.conditions)

    axes = figure.subplots()
    rows = [(name(found), found.rate, charts.TONES["bad"]) for found in result.subgroups]
    examined.draw_intervals(axes, [*rows, (t("Everyone"), result.overall, charts.INK)])
    axes.axvline(result.overall.value or 0, color=charts.MUTED, linewidth=1, linestyle="--")
    axes.set(xlim=(0, min(1, 1.25 * axes.get_xlim()[1] + 0.02)), xlabel=t(words.RATE_NAMES[result.rate]))
    charts.percent_axis(axes.xaxis, t, 0 if axes.get_xlim()[1] > 0.2 else 1)
