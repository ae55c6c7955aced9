"""The tables and charts of one breakdown."""

from itertools import accumulate

from evenhand.auditing import STEADY_GROUP, AdjustedGap, Estimate, GroupAmounts
from evenhand.reports.amounts.view import View
from evenhand.reports.audit.breakdown_view import MOST_CHART_GROUPS, MOST_TABLE_ROWS
from evenhand.reports.audit.charts import marks_of
from evenhand.reports.document import (
    Block,
    Cell,
    Curve,
    Curves,
    Intervals,
    Noted,
    Panel,
    Paragraph,
    Section,
    Shaded,
    Table,
)
from evenhand.reports.words import few_note, number_cell

_MOST_CURVES = 5


def _median(group: GroupAmounts) -> Estimate:
    """The limits for a small group are its lowest and highest amounts, which are single people's."""
    return group.median if group.persons >= STEADY_GROUP else Estimate(group.median.value)


def chart(view: View, most: int) -> Intervals | None:
    t, groups = view.t, view.largest(most)
    means, medians = [each.mean for each in groups], list(map(_median, groups))
    panels = [
        Panel(title, marks_of(figures, ["neutral"] * len(groups)), percent=view.audit.is_percent)
        for title, figures in (
            (t("Mean {amount}", amount=view.amount), means),
            (t("Median {amount}", amount=view.amount), medians),
        )
    ]
    caption = t("Dots are this table's figures, and bars the ranges in which they very likely lie.")
    return Intervals([view.label(each.group) for each in groups], panels, caption) if groups else None


def _distributions(view: View) -> list[Block]:
    t, edges = view.t, view.audit.histogram_edges[1:-1]
    groups = [each for each in view.largest(_MOST_CURVES) if each.persons >= STEADY_GROUP and each.histogram]
    curves = [
        Curve(view.label(each.group), list(zip(edges, accumulate(each.histogram), strict=False))) for each in groups
    ]
    caption = t("How the amounts are spread in the largest groups. A line further to the left means lower amounts.")
    return (
        [Curves([("", curves)], view.amount, t("Share of the group below this"), caption, view.audit.is_percent)]
        if curves and len(edges) > 1
        else []
    )


def _quartiles(view: View) -> Table:
    """Among the groups that are shown, so that the others' share is not what remains."""
    t, edges = view.t, list(map(view.write, view.audit.quartile_edges))
    totals = [sum(each.quartiles[at].value or 0 for each in view.groups.values()) or 1 for at in range(4)]
    rows: list[list[Cell]] = [
        [view.label(each.group), *(Shaded(t.percent(share), share) for share in shares)]
        for each in view.largest(MOST_TABLE_ROWS)
        for shares in [[max(share.value or 0, 0) / total for share, total in zip(each.quartiles, totals, strict=True)]]
    ]
    headers = [t("Lowest quarter"), t("Second"), t("Third"), t("Highest quarter")]
    return Table(
        [view.by, *headers], rows, t("Each group's share of every quarter, cut at {edges}", edges="; ".join(edges))
    )


def _errors(view: View) -> list[Section]:
    t = view.t
    rows = [
        [
            view.label(each.group),
            t.number(each.with_actual),
            *map(view.adjusting.cell, (each.mean_error, each.mean_absolute_error)),
        ]
        for each in view.largest(MOST_TABLE_ROWS)
        if each.mean_error and each.mean_absolute_error
    ]
    table = Table([view.by, t("Rows"), t("Mean error"), t("Mean absolute error")], rows)
    key = t("An error is {amount} less {actual}.", amount=view.amount, actual=view.column(view.audit.actual or ""))
    return [Section(t("Errors of the predictions"), [table, Paragraph(key, "muted")])] if rows else []


def _adjusted(view: View) -> list[Section]:
    t = view.t

    def percent(gap: AdjustedGap) -> Cell:
        figure = gap.figures["percent"]
        value, low, high = (t.percent(end and end / 100, 1) for end in (figure.value, figure.low, figure.high))
        return Noted(value, t("{first} to {last}", first=low, last=high))

    axis = t("Gap, in points") if view.audit.is_percent else view.amount
    blocks = view.adjusting.evidence(view.adjusted, axis, view.scale, (t("In percent"), percent))
    return [Section(t("Among people alike in {by}", by=view.adjusting.alike), blocks)] if view.adjusted else []


def section(view: View) -> Section:
    t, cell, title = view.t, view.cell, view.t("By {by}", by=view.by)
    if not view.groups:
        return Section(title, [Paragraph(t("Every group here is withheld."))])
    rows = [
        [
            view.label(each.group),
            t.number(each.persons),
            cell(each.mean),
            cell(_median(each)),
            view.adjusting.cell(each.gap),
            number_cell(each.ratio, t),
        ]
        for each in view.largest(MOST_TABLE_ROWS)
    ]
    caption = (
        t("Gaps and ratios are of means, against {b:q}", b=view.name(view.reference.group)) if view.reference else ""
    )
    blocks: list[Block] = [Table([view.by, t("People"), t("Mean"), t("Median"), t("Gap"), t("Ratio")], rows, caption)]
    if view.hidden:
        blocks.append(Paragraph(few_note(view.audit.settings.min_shown, t), "muted"))
    blocks += [*filter(None, [chart(view, MOST_CHART_GROUPS)]), *_distributions(view), _quartiles(view)]
    return Section(title, [*blocks, *_adjusted(view), *_errors(view)])
