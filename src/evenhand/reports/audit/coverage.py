"""Who is missing from the table: people of unknown group, and groups short of their share of the population."""

from evenhand.auditing import Estimate, RatioRange
from evenhand.reports.audit.breakdown_view import MOST_CHART_GROUPS, MOST_TABLE_ROWS, BreakdownView
from evenhand.reports.audit.charts import WIDEST_RATIO, ratio_panel
from evenhand.reports.document import Badge, Block, Intervals, Mark, Panel, Paragraph, Section, Table
from evenhand.reports.words import number_range, rate_cell


def _ranges(view: BreakdownView) -> dict[int, RatioRange]:
    return {index: group.ratio_range for index, group in enumerate(view.breakdown.groups) if group.ratio_range}


def unknown_finding(view: BreakdownView) -> list[Block]:
    t, ranges = view.t, _ranges(view)
    if not (unknown := sum(group.persons for group in view.breakdown.groups if None in group.group)):
        return []
    limit = view.audit.settings.ratio_limit
    undecided = [
        view.name(index)
        for index, found in ranges.items()
        if (found.least or 0) < limit and (found.most is None or found.most >= limit)
    ]
    opening = t.plural(
        "For {n} person, {by} is unknown, so the criteria leave them out.",
        "For {n} people, {by} is unknown, so the criteria leave them out.",
        unknown,
        by=view.by,
    )
    if not ranges:
        return [Paragraph(opening)]
    if undecided:
        effect = t(
            "Depending on where they belong, the ratio of {groups:q} could fall on either side of {limit}.",
            groups=undecided,
            limit=limit,
        )
    else:
        effect = t("Wherever they belong, no ratio in this table crosses {limit}.", limit=limit)
    return [Paragraph(f"{opening} {effect}")]


def unknown_section(view: BreakdownView) -> list[Section]:
    t, ranges, groups = view.t, _ranges(view), view.breakdown.groups
    if not ranges:
        return []
    shown = view.shown(MOST_CHART_GROUPS, ranges)

    marks = [
        Mark(row, groups[index].impact_ratio.value or 0, ranges[index].least, ranges[index].most or WIDEST_RATIO)
        for row, index in enumerate(shown)
    ]
    panel = ratio_panel(view, marks)
    rows = [
        [
            view.label(index),
            view.ratio(groups[index].impact_ratio.value),
            number_range(ranges[index].least, ranges[index].most, t),
            number_range(ranges[index].low, ranges[index].high, t),
        ]
        for index in view.shown(MOST_TABLE_ROWS, ranges)
    ]
    headers = [view.by, t("Ratio among the known"), t("Over every assignment"), t("With sampling error too")]
    caption = t("Each bar spans every way of assigning the unknown people, against the same reference group.")
    blocks = [
        *unknown_finding(view),
        Intervals([view.label(index) for index in shown], [panel], caption),
        Table(headers, rows),
    ]
    return [Section(t("People of unknown group"), blocks)]


def representation_finding(view: BreakdownView) -> list[Block]:
    t, shares = view.t, view.breakdown.representation
    if not shares:
        return []
    short = [share for share in shares if share.finding == "under"]
    if not short:
        return [
            Paragraph(
                t("By {by}, no group falls short of its share of the population by more than chance.", by=view.by)
            )
        ]
    worst = min(short, key=lambda share: share.high / share.population)
    p, q = view.percents(worst.value, worst.population)
    words = t(
        "{a:q} people are under-represented: {p} of this table, but {q} of the population.",
        a=view.name((worst.label,)),
        p=p,
        q=q,
    )
    if others := [view.name((share.label,)) for share in short if share is not worst]:
        words += " " + t("The same holds for {groups:q}.", groups=others)
    return [Paragraph(words)]


def representation_section(view: BreakdownView) -> list[Section]:
    t, shares = view.t, view.breakdown.representation
    if not shares:
        return []
    shown = sorted(shares, key=lambda share: -share.population)[:MOST_CHART_GROUPS]

    marks = [Mark(row, share.value, share.low, share.high, shade=0) for row, share in enumerate(shown)]
    marks += [Mark(row, share.population, shade=1) for row, share in enumerate(shown)]
    badges = {
        "under": Badge(t("under-represented"), "bad"),
        "over": Badge(t("over-represented"), "unsure"),
        "consistent": Badge(t("within chance"), "neutral"),
    }
    rows = [
        [
            view.label((share.label,)),
            t.number(share.n),
            rate_cell(Estimate(share.value, share.low, share.high), t),
            t.percent(share.population, 1),
            badges[share.finding],
        ]
        for share in shares[:MOST_TABLE_ROWS]
    ]
    caption, names = (
        t("Each group's share of the people whose group is known."),
        [view.label((s.label,)) for s in shown],
    )
    chart = Intervals(names, [Panel("", marks)], caption, legend=[t("This table"), t("Population")])
    table = Table([view.by, t("People"), t("This table"), t("Population"), t("Finding")], rows)
    return [Section(t("Representation"), [*representation_finding(view), chart, table])]
