"""The gap within strata."""

from evenhand.auditing import Controlled, ControlledPair, Finding, Rate, Stratum
from evenhand.reports.audit.breakdown_view import MOST_TABLE_ROWS, BreakdownView
from evenhand.reports.audit.charts import marks_of
from evenhand.reports.document import Block, Callout, Cell, Intervals, Noted, Panel, Paragraph, Section, Table
from evenhand.reports.words import RATE_NAMES, breakdown_name, group_name, number_range, rate_cell
from evenhand.stats import MantelHaenszel

_MOST_CHART_STRATA = 14
_MOST_CHART_GROUPS = 4
_MOST_TABLE_GROUPS = 8


def warnings(view: BreakdownView) -> list[str]:
    """What the strata show that one adjusted gap hides: Simpson's reversal, and gaps that differ between them."""
    t, controlled = view.t, view.breakdown.controlled
    if controlled is None:
        return []
    by, found = breakdown_name(controlled.by, view.names), []
    if any(_warns(view, pair) for pair in controlled.pairs):
        found.append(t("At the same {by}, the gap changes direction (Simpson's reversal).", by=by))
    if any(_clear(view, pair.within.agreement_p) for pair in controlled.pairs):
        found.append(t("The gap differs from one {by} to another, so read them one by one.", by=by))
    return found


def reversal(view: BreakdownView, finding: Finding) -> list[str]:
    """What must follow a headline whose gap turns round within strata."""
    controlled, groups = view.breakdown.controlled, view.breakdown.groups
    pairs = (pair for pair in (controlled.pairs if controlled else ()) if _warns(view, pair))
    if controlled and any(
        (groups[p.lower].group, groups[p.higher].group) == (finding.group, finding.against) for p in pairs
    ):
        return [
            view.t("But at the same {by}, the gap changes direction.", by=breakdown_name(controlled.by, view.names))
        ]
    return []


def _clear(view: BreakdownView, p: float | None) -> bool:
    pairs = len(view.breakdown.controlled.pairs) if view.breakdown.controlled else 1
    return p is not None and p < view.audit.settings.alpha / pairs


def _warns(view: BreakdownView, pair: ControlledPair) -> bool:
    return pair.reversal and (_clear(view, pair.pooled.p) or _clear(view, pair.within.p))


def strata_section(view: BreakdownView) -> list[Section]:
    t, controlled = view.t, view.breakdown.controlled
    if controlled is None:
        return []
    caution = t(
        "This shows where a gap lies, not what causes it. The strata may themselves reflect unequal treatment, and "
        "the verdicts above are for the pooled data."
    )
    blocks: list[Block] = [
        *(Callout(words, "unsure") for words in warnings(view)),
        _chart(view, controlled),
        _rates(view, controlled),
    ]
    if controlled.pairs:
        blocks.append(_odds(view, controlled))
    title = t("Within each value of {by}", by=breakdown_name(controlled.by, view.names))
    return [Section(title, [*blocks, Paragraph(caution, "muted")])]


def _favourable_rates(view: BreakdownView, controlled: Controlled, most: int) -> list[tuple[str, dict[int, Rate]]]:
    """The largest strata in their own order, then everyone."""

    def people(stratum: Stratum) -> int:
        return sum(rates["favourable"].total for rates in stratum.rates.values())

    kept = {stratum.values for stratum in sorted(controlled.strata, key=people, reverse=True)[:most]}
    rows = [
        (
            group_name(view.names.group(controlled.by, stratum.values), view.t),
            {index: rates["favourable"] for index, rates in stratum.rates.items()},
        )
        for stratum in controlled.strata
        if stratum.values in kept
    ]
    pooled = {index: group.rates["favourable"] for index, group in enumerate(view.breakdown.groups)}
    return [*rows, (view.t("Pooled"), pooled)]


def _chart(view: BreakdownView, controlled: Controlled) -> Intervals:
    t, shown = view.t, view.shown(_MOST_CHART_GROUPS)
    rows = _favourable_rates(view, controlled, _MOST_CHART_STRATA)
    marks = [
        mark
        for order, index in enumerate(shown)
        for mark in marks_of([rates.get(index, Rate()) for _, rates in rows], [order] * len(rows))
    ]
    caption = t("The largest groups within the largest strata, and pooled. Bars are intervals.")
    panel = Panel(t(RATE_NAMES["favourable"]), marks, most=1)
    return Intervals([name for name, _ in rows], [panel], caption, legend=[view.label(index) for index in shown])


def _rates(view: BreakdownView, controlled: Controlled) -> Table:
    t, shown = view.t, view.shown(_MOST_TABLE_GROUPS)

    def cell(rate: Rate) -> Cell:
        plain = rate_cell(rate, t)
        return (
            Noted(f"{plain.text} ({t.number(rate.count)}/{t.number(rate.total)})", plain.note)
            if isinstance(plain, Noted)
            else plain
        )

    rows = [
        [name, *(cell(rates.get(index, Rate())) for index in shown)]
        for name, rates in _favourable_rates(view, controlled, MOST_TABLE_ROWS)
    ]
    return Table(
        [breakdown_name(controlled.by, view.names), *map(view.label, shown)], rows, t(RATE_NAMES["favourable"])
    )


def _odds(view: BreakdownView, controlled: Controlled) -> Table:
    t = view.t

    def cell(found: MantelHaenszel) -> Cell:
        return Noted(t.number(found.odds_ratio, 2), "" if found.low is None else number_range(found.low, found.high, t))

    rows = [
        [
            f"{view.label(pair.lower)} / {view.label(pair.higher)}",
            cell(pair.pooled),
            cell(pair.within),
            t.p_value(pair.within.p),
            t.p_value(pair.within.agreement_p),
        ]
        for pair in controlled.pairs[:MOST_TABLE_ROWS]
    ]
    headers = [
        view.by,
        t("Pooled"),
        t("Within strata (Mantel–Haenszel)"),
        t("p-value"),
        t("p-value that strata agree"),
    ]
    return Table(headers, rows, t("Odds ratio of the favourable decision"))
