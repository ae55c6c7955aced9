"""Who is missing from the table: people of unknown group, and groups short of their share of the population."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.auditing import FOUR_FIFTHS, Estimate, RatioRange
from evenhand.reports.audit.charts import WIDEST_RATIO, dot, height, name_rows
from evenhand.reports.audit.findings import ratio_text
from evenhand.reports.audit.voice import MOST_CHART_GROUPS, MOST_TABLE_ROWS, Voice
from evenhand.reports.charts import INK, TONES, colour, percent_axis
from evenhand.reports.document import Badge, Block, Chart, Paragraph, Section, Table
from evenhand.reports.words import number_range, rate_cell

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _ranges(voice: Voice) -> dict[int, RatioRange]:
    return {index: group.ratio_range for index, group in enumerate(voice.breakdown.groups) if group.ratio_range}


def unknown_finding(voice: Voice) -> list[Block]:
    t, ranges = voice.t, _ranges(voice)
    if not (unknown := sum(group.n for group in voice.breakdown.groups if None in group.group)):
        return []
    limit = float(FOUR_FIFTHS)
    undecided = [
        voice.name(index)
        for index, found in ranges.items()
        if (found.least or 0) < limit and (found.most is None or found.most >= limit)
    ]
    opening = t.plural(
        "For {n} person, {by} is unknown, so the criteria leave them out.",
        "For {n} people, {by} is unknown, so the criteria leave them out.",
        unknown,
        by=voice.by,
    )
    if not ranges:
        return [Paragraph(opening)]
    if undecided:
        effect = t(
            "Depending on where they belong, the ratio of {groups:q} could fall on either side of four-fifths.",
            groups=undecided,
        )
    else:
        effect = t("Wherever they belong, no ratio in this table crosses four-fifths.")
    return [Paragraph(f"{opening} {effect}")]


def unknown_section(voice: Voice) -> list[Section]:
    t, ranges, groups = voice.t, _ranges(voice), voice.breakdown.groups
    if not ranges:
        return []
    shown = voice.shown(MOST_CHART_GROUPS, ranges)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axvline(float(FOUR_FIFTHS), color=TONES["bad"], linestyle="--", linewidth=1)
        for row, index in enumerate(shown):
            most = ranges[index].most
            extent = Estimate(
                groups[index].impact_ratio.value, ranges[index].least, WIDEST_RATIO if most is None else most
            )
            dot(axes, row, extent, colour(0))
        name_rows(axes, [voice.label(index) for index in shown])
        axes.set(xlim=(0, max(axes.get_xlim()[1], 1.05)), xlabel=t("Impact ratio"))

    rows = [
        [
            voice.label(index),
            ratio_text(groups[index].impact_ratio.value, t),
            number_range(ranges[index].least, ranges[index].most, t),
            number_range(ranges[index].low, ranges[index].high, t),
        ]
        for index in voice.shown(MOST_TABLE_ROWS, ranges)
    ]
    headers = [voice.by, t("Ratio among the known"), t("Over every assignment"), t("With sampling error too")]
    caption = t("Each bar spans every way of assigning the unknown people, against the same reference group.")
    blocks = [*unknown_finding(voice), Chart(draw, caption, (9, height(len(shown)))), Table(headers, rows)]
    return [Section(t("People of unknown group"), blocks)]


def representation_finding(voice: Voice) -> list[Block]:
    t, shares = voice.t, voice.breakdown.representation
    if not shares:
        return []
    short = [share for share in shares if share.finding == "under"]
    if not short:
        return [
            Paragraph(
                t("By {by}, no group falls short of its share of the population by more than chance.", by=voice.by)
            )
        ]
    worst = min(short, key=lambda share: share.high / share.population)
    p, q = voice.percents(worst.value, worst.population)
    words = t(
        "{a:q} people are under-represented: {p} of this table, but {q} of the population.", a=worst.label, p=p, q=q
    )
    if others := [share.label for share in short if share is not worst]:
        words += " " + t("The same holds for {groups:q}.", groups=others)
    return [Paragraph(words)]


def representation_section(voice: Voice) -> list[Section]:
    t, shares = voice.t, voice.breakdown.representation
    if not shares:
        return []
    shown = sorted(shares, key=lambda share: -share.population)[:MOST_CHART_GROUPS]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for row, share in enumerate(shown):
            dot(
                axes,
                row,
                Estimate(share.value, share.low, share.high),
                colour(0),
                name=None if row else t("This table"),
            )
        axes.plot(
            [share.population for share in shown],
            range(len(shown)),
            "|",
            color=INK,
            markersize=13,
            label=t("Population"),
        )
        name_rows(axes, [share.label for share in shown])
        axes.set_xlim(left=0)
        percent_axis(axes.xaxis, t)
        axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))

    badges = {
        "under": Badge(t("under-represented"), "bad"),
        "over": Badge(t("over-represented"), "unsure"),
        "consistent": Badge(t("within chance"), "neutral"),
    }
    rows = [
        [
            share.label,
            t.number(share.n),
            rate_cell(Estimate(share.value, share.low, share.high), t),
            t.percent(share.population, 1),
            badges[share.finding],
        ]
        for share in shares[:MOST_TABLE_ROWS]
    ]
    chart = Chart(draw, t("Each group's share of the people whose group is known."), (9, height(len(shown))))
    table = Table([voice.by, t("People"), t("This table"), t("Population"), t("Finding")], rows)
    return [Section(t("Representation"), [*representation_finding(voice), chart, table])]
