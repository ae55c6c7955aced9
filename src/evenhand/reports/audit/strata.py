"""The gap within strata."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.auditing import Controlled, ControlledPair, Rate, Stratum
from evenhand.reports.audit.charts import dot, name_rows
from evenhand.reports.audit.voice import MOST_TABLE_ROWS, Voice, points
from evenhand.reports.charts import colour, label, marker, percent_axis
from evenhand.reports.document import Block, Callout, Cell, Chart, Noted, Paragraph, Section, Table
from evenhand.reports.words import RATE_NAMES, breakdown_name, group_name, number_range, rate_cell
from evenhand.stats import MantelHaenszel

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_PAIRS_TOLD = 3
_MOST_CHART_STRATA = 14
_MOST_CHART_GROUPS = 4
_MOST_TABLE_GROUPS = 8


def strata_findings(voice: Voice, most: int = _MOST_PAIRS_TOLD) -> list[Block]:
    """The most telling pairs: reversals of a clear gap first, then the clearest pooled gaps."""
    controlled = voice.breakdown.controlled
    if controlled is None:
        return []
    pairs = sorted(
        controlled.pairs, key=lambda pair: (not _warns(voice, pair), 1 if pair.pooled.p is None else pair.pooled.p)
    )
    return [_pair_finding(voice, controlled, pair) for pair in pairs[:most]]


def _clear(voice: Voice, p: float | None) -> bool:
    pairs = len(voice.breakdown.controlled.pairs) if voice.breakdown.controlled else 1
    return p is not None and p < voice.audit.settings.alpha / pairs


def _warns(voice: Voice, pair: ControlledPair) -> bool:
    return pair.reversal and (_clear(voice, pair.pooled.p) or _clear(voice, pair.within.p))


def _pair_finding(voice: Voice, controlled: Controlled, pair: ControlledPair) -> Block:
    t, within = voice.t, pair.within
    names = {"a": voice.name(pair.lower), "b": voice.name(pair.higher), "by": breakdown_name(controlled.by)}
    if within.gap is None:
        return Paragraph(
            t("{a:q} and {b:q} people share no value of {by}, so they cannot be compared within it.", **names)
        )
    words = names | {"pooled": points(abs(pair.pooled.gap or 0), t), "within": points(abs(within.gap), t)}
    if within.gap > 1e-12:
        gap = t(
            "Overall, {a:q} people get the favourable decision {pooled} points less often than {b:q} people; at the "
            "same {by}, {within} points more often.",
            **words,
        )
    else:
        gap = t(
            "Overall, {a:q} people get the favourable decision {pooled} points less often than {b:q} people; at the "
            "same {by}, {within} points less often.",
            **words,
        )
    if _clear(voice, within.p):
        sentences = [gap, t("That is more than chance explains.")]
    else:
        sentences = [gap, t("That remaining difference could be chance.")]
    if _clear(voice, within.agreement_p):
        sentences.append(t("The strata disagree with one another, so read them one by one."))
    if _warns(voice, pair):
        return Callout(
            " ".join([t("Simpson's reversal: the gap changes direction within strata."), *sentences]), "unsure"
        )
    return Paragraph(" ".join(sentences))


def strata_section(voice: Voice) -> list[Section]:
    t, controlled = voice.t, voice.breakdown.controlled
    if controlled is None:
        return []
    caution = t(
        "This shows where a gap lies, not what causes it. The strata may themselves reflect unequal treatment, and "
        "the verdicts above are for the pooled data."
    )
    blocks = [*strata_findings(voice), _chart(voice, controlled), _rates(voice, controlled)]
    if controlled.pairs:
        blocks.append(_odds(voice, controlled))
    title = t("Within each value of {by}", by=breakdown_name(controlled.by))
    return [Section(title, [*blocks, Paragraph(caution, "muted")])]


def _favourable_rates(voice: Voice, controlled: Controlled, most: int) -> list[tuple[str, dict[int, Rate]]]:
    """The largest strata in their own order, then everyone."""

    def people(stratum: Stratum) -> int:
        return sum(rates["favourable"].total for rates in stratum.rates.values())

    kept = {stratum.values for stratum in sorted(controlled.strata, key=people, reverse=True)[:most]}
    rows = [
        (group_name(stratum.values, voice.t), {index: rates["favourable"] for index, rates in stratum.rates.items()})
        for stratum in controlled.strata
        if stratum.values in kept
    ]
    pooled = {index: group.rates["favourable"] for index, group in enumerate(voice.breakdown.groups)}
    return [*rows, (voice.t("Pooled"), pooled)]


def _chart(voice: Voice, controlled: Controlled) -> Chart:
    t, shown = voice.t, voice.shown(_MOST_CHART_GROUPS)
    rows = _favourable_rates(voice, controlled, _MOST_CHART_STRATA)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axhspan(len(rows) - 1.5, len(rows) - 0.5, color="#f0f3f6", linewidth=0, zorder=0)
        for order, index in enumerate(shown):
            offset = 0.6 * ((order + 0.5) / len(shown) - 0.5)
            for row, (_, rates) in enumerate(rows):
                name = label(voice.label(index)) if row == len(rows) - 1 else None
                dot(axes, row + offset, rates.get(index, Rate()), colour(order), marker(order), name)
        name_rows(axes, [name for name, _ in rows])
        axes.set(xlim=(0, 1), xlabel=t(RATE_NAMES["favourable"]))
        percent_axis(axes.xaxis, t)
        axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))

    caption = t("The largest groups within the largest strata, and pooled. Bars are intervals.")
    return Chart(draw, caption, (9, 0.9 + len(rows) * (0.16 + 0.11 * len(shown))))


def _rates(voice: Voice, controlled: Controlled) -> Table:
    t, shown = voice.t, voice.shown(_MOST_TABLE_GROUPS)

    def cell(rate: Rate) -> Cell:
        plain = rate_cell(rate, t)
        return (
            Noted(f"{plain.text} ({t.number(rate.count)}/{t.number(rate.total)})", plain.note)
            if isinstance(plain, Noted)
            else plain
        )

    rows = [
        [name, *(cell(rates.get(index, Rate())) for index in shown)]
        for name, rates in _favourable_rates(voice, controlled, MOST_TABLE_ROWS)
    ]
    return Table([breakdown_name(controlled.by), *map(voice.label, shown)], rows, t(RATE_NAMES["favourable"]))


def _odds(voice: Voice, controlled: Controlled) -> Table:
    t = voice.t

    def cell(found: MantelHaenszel) -> Cell:
        return Noted(t.number(found.odds_ratio, 2), "" if found.low is None else number_range(found.low, found.high, t))

    rows = [
        [
            f"{voice.label(pair.lower)} / {voice.label(pair.higher)}",
            cell(pair.pooled),
            cell(pair.within),
            t.p_value(pair.within.p),
            t.p_value(pair.within.agreement_p),
        ]
        for pair in controlled.pairs[:MOST_TABLE_ROWS]
    ]
    headers = [
        voice.by,
        t("Pooled"),
        t("Within strata (Mantel–Haenszel)"),
        t("p-value"),
        t("p-value that strata agree"),
    ]
    return Table(headers, rows, t("Odds ratio of the favourable decision"))
