"""The tables of New York City's Local Law 144."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.governance import Category, GovernedAudit, Law144, RateTable
from evenhand.i18n import Translator
from evenhand.reports.audit.charts import height, name_rows
from evenhand.reports.audit.voice import MOST_CHART_GROUPS
from evenhand.reports.charts import MUTED, colour
from evenhand.reports.document import Block, Cell, Chart, Facts, Noted, Paragraph, Section, Table
from evenhand.reports.governance.plan import answer_text
from evenhand.reports.words import breakdown_name, group_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DECIMALS = 3


def brief(audit: GovernedAudit, t: Translator) -> list[Block]:
    law = audit.law144
    if law is None:
        return []

    def lowest(table: RateTable) -> Cell:
        rated = [category for category in table.categories if category.impact_ratio is not None]
        if len(rated) < 2:
            return t.number(None)
        least = min(rated, key=lambda category: category.rate)
        return Noted(t.number(least.impact_ratio, _DECIMALS), group_name(least.group, t))

    kinds = [law.selection, *([law.scoring] if law.scoring else [])]
    rows = [[breakdown_name(tables[0].by), *map(lowest, tables)] for tables in zip(*kinds, strict=True)]
    headers = [t("Lowest impact ratio"), t("Selection rate"), t("Scoring rate")][: len(kinds) + 1]
    return [Section(t("Local Law 144 tables"), [Table(headers, rows, text_columns=(1, 2))])]


def section(audit: GovernedAudit, t: Translator) -> list[Section]:
    law = audit.law144
    if law is None:
        return []
    facts = [
        (t("Date of the audit"), t.date(audit.provenance.date)),
        (t("Data source"), answer_text("data.source", audit.answers, t) or t("open item")),
        (t("In use since"), answer_text("system.in_use_since", audit.answers, t) or t("open item")),
    ]
    if law.excludes:
        facts.append((t("Why rare categories are excluded"), audit.answers.get("legal.exclusion") or t("open item")))
    about = t(
        "Each ratio is a category's rate over the highest rate that is not excluded, however small that category is. "
        "So it can differ from the ratios above. The rule sets no threshold, and no pass or fail."
    )
    selected = t("To be selected is to get the favourable decision.")
    blocks: list[Block] = [
        Paragraph(about),
        Facts(facts),
        Section(
            t("Selection rate"), [Paragraph(selected), *_tables(law.selection, t("Selected"), t("Selection rate"), t)]
        ),
    ]
    if law.scoring:
        tables = _tables(law.scoring, t("Above the median"), t("Scoring rate"), t)
        blocks.append(Section(t("Scoring rate"), [Paragraph(_about_scoring(audit, law, t)), *tables]))
    choices = t(
        "Where the rule is silent, these tables choose: people of unknown category count in the median and in the "
        "base of the 2%, an excluded category is never the reference, and sampling weights are ignored."
    )
    return [Section(t("Local Law 144 tables"), [*blocks, Paragraph(choices, "muted")], "page")]


def _about_scoring(audit: GovernedAudit, law: Law144, t: Translator) -> str:
    words = [t("The scoring rate is the share of a category that scores strictly above the median of everyone.")]
    if law.median is not None:
        words.append(t("The median is {median}.", median=law.median))
    if audit.table.direction == "flag" and audit.table.threshold is not None:
        words.append(t("Here a high score harms the person, so a high scoring rate is no advantage."))
    return " ".join(words)


def _tables(tables: tuple[RateTable, ...], counted: str, rate: str, t: Translator) -> list[Block]:
    blocks: list[Block] = _chart([table for table in tables if len(table.by) == 1], t)
    for table in tables:
        rows: list[list[Cell]] = [
            [
                group_name(each.group, t),
                t.number(each.n),
                t.number(each.count),
                t.percent(each.rate, 1),
                _ratio(each, table, t),
            ]
            for each in table.categories
        ]
        if table.unknown is None:
            notes = [t("The number of people of unknown category is withheld.")]
        else:
            notes = [t("People of unknown category, who are not in this table: {n}.", n=table.unknown)]
        if not table.complete:
            notes.append(t("Some categories are withheld, so the ratios are to the highest rate that is shown."))
        headers = [breakdown_name(table.by), t("People"), counted, rate, t("Impact ratio")]
        blocks += [Table(headers, rows), Paragraph(" ".join(notes), "muted")]
    return blocks


def _ratio(category: Category, table: RateTable, t: Translator) -> Cell:
    if category.excluded:
        return t("excluded: under 2%")
    figure = t.number(category.impact_ratio, _DECIMALS)
    return Noted(figure, t("reference")) if category.group == table.reference else figure


def _chart(tables: list[RateTable], t: Translator) -> list[Block]:
    bars = [
        (group_name(category.group, t), category.impact_ratio, colour(index))
        for index, table in enumerate(tables)
        for category in table.categories
        if category.impact_ratio is not None
    ]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        names, ratios, shades = zip(*bars, strict=True)
        drawn = axes.barh(range(len(bars)), ratios, height=0.6, color=shades)
        axes.bar_label(drawn, [t.number(ratio, _DECIMALS) for ratio in ratios], padding=4, color=MUTED)
        name_rows(axes, names)
        axes.set(xlim=(0, 1.1), xlabel=t("Impact ratio"))

    caption = t("Each category's rate over the highest in its column.")
    return [Chart(draw, caption, (9, height(len(bars))))] if 0 < len(bars) <= MOST_CHART_GROUPS else []
