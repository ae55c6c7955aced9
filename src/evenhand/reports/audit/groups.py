"""A breakdown's sections: verdicts, ratios, errors and scores."""

from collections.abc import Iterator

from evenhand.auditing import Criterion, GroupResult, RateName, Reason
from evenhand.reports.audit import charts
from evenhand.reports.audit.breakdown_view import MOST_CHART_GROUPS, MOST_TABLE_ROWS, BreakdownView, GroupsView
from evenhand.reports.audit.evidence import band_text, caveats, evidence, score_decimals
from evenhand.reports.document import Block, Bullets, Cell, Details, Grid, Noted, Paragraph, Section, Shaded, Table
from evenhand.reports.words import (
    CRITERION_NAMES,
    RATE_NAMES,
    REASONS,
    number_cell,
    number_range,
    points,
    rate_cell,
    verdict_badge,
)

_OUTCOME_RATES: tuple[RateName, ...] = ("base_rate", "tpr", "fpr", "fnr", "ppv", "npv", "accuracy")


def verdict_blocks(view: BreakdownView) -> list[Block]:
    t = view.t
    rows = [
        [
            t(CRITERION_NAMES[name]),
            verdict_badge(criterion.verdict, t),
            _criterion_figure(criterion, view),
            {True: t("within the limit"), False: t("past the limit"), None: t.number(None)}[criterion.observed],
            " ".join([evidence(name, view, criterion.widest or criterion.clearest), *caveats(name, view)]),
        ]
        for name, criterion in view.breakdown.criteria.items()
        if criterion.reason not in ("no_outcome", "no_score")
    ]
    headers = [t("Criterion"), t("Verdict"), t("Gap in points, or ratio"), t("As observed"), t("Evidence")]
    blocks: list[Block] = [*charts.criteria_chart(view), Table(headers, rows, text_columns=(1, 3, 4))]
    if sum(group.compared for group in view.breakdown.groups) > 2:
        note = t(
            "Each row is about the two groups furthest apart, however small. The findings are about the gaps that "
            "touch most people."
        )
        blocks.append(Paragraph(note, "muted"))
    return blocks


def _criterion_figure(criterion: Criterion, view: BreakdownView) -> Cell:
    t = view.t
    if criterion.value is None:
        return t.number(None)
    if criterion.is_ratio:
        figure = Noted(view.ratio(criterion.value), number_range(criterion.low, criterion.high, t))
    else:
        figure = Noted(points(criterion.value, t), f"{points(criterion.low, t)}–{points(criterion.high, t)}")
    return figure.text if criterion.low == criterion.high else figure


def ratio_cell(view: BreakdownView, group: GroupResult) -> Cell:
    t, ratio, reference = view.t, group.impact_ratio, view.breakdown.reference
    if ratio.value is None:
        return t.number(None)
    is_reference = reference is not None and group is view.breakdown.groups[reference]
    return Noted(view.ratio(ratio.value), t("reference") if is_reference else number_range(ratio.low, ratio.high, t))


def too_small(view: GroupsView) -> list[str]:
    """The names of the groups that are too small to be compared."""
    groups = enumerate(view.breakdown.groups)
    return [view.name(index) for index, group in groups if not group.compared and None not in group.group]


def small_note(view: BreakdownView) -> list[Block]:
    least, small = view.audit.settings.min_group, too_small(view)
    words = view.t("Left out of the criteria, with fewer than {n} people: {groups:q}.", n=least, groups=small)
    return [Paragraph(words, "muted")] if small else []


def ratio_section(view: BreakdownView) -> Section:
    t, table = view.t, view.audit.table

    def note(group: GroupResult) -> str:
        rows = [t("{n} rows", n=group.n)] if table.repeats else []
        return ", ".join([*rows, t("effective {n:.0f}", n=group.effective_n)]) if rows or table.weight_column else ""

    positive, negative = view.decisions
    rates: tuple[RateName, ...] = ("favourable",) if view.approves else ("selection", "favourable")
    headers = [
        view.by,
        t("People"),
        positive,
        *([] if view.approves else [negative]),
        t("Impact ratio"),
        t("p-value"),
    ]
    rows = [
        [
            name,
            Noted(t.number(group.persons), note(group)),
            *(rate_cell(group.rates[rate], t) for rate in rates),
            ratio_cell(view, group),
            t.p_value(group.impact_ratio.p),
        ]
        for name, group in view.rows()
    ]
    explanation = t(
        "The impact ratio is a group's rate of the favourable decision over the reference group's. The p-value tests "
        "that one pair. Among many groups some pairs differ by chance, which only the verdicts allow for."
    )
    blocks: list[Block] = [Paragraph(explanation), charts.ratio_chart(view), *view.cut_note(MOST_CHART_GROUPS)]
    blocks += [Table(headers, rows), *small_note(view), *view.cut_note(MOST_TABLE_ROWS)]
    return Section(t("Who gets the favourable decision"), blocks)


def error_section(view: BreakdownView) -> Section:
    t = view.t
    rows = [[name, *(rate_cell(group.rates[rate], t) for rate in _OUTCOME_RATES)] for name, group in view.rows()]
    matrices = [_confusion(view, name, group) for name, group in view.rows(MOST_CHART_GROUPS) if group.counts]
    legend = t(
        "Rows are what happened: “Yes” counts those who {did}, and “No” those who {did_not}. TP and TN are true "
        "positives and negatives, which are right. FP and FN are false ones.",
        did=view.outcome(True),
        did_not=view.outcome(False),
    )
    return Section(
        t("Where the decisions go wrong"),
        [
            *charts.error_chart(view),
            Table([view.by, *(t(RATE_NAMES[rate]) for rate in _OUTCOME_RATES)], rows),
            Bullets(list(_why_undefined(view))),
            Section(
                t("Confusion matrices"),
                [Paragraph(legend, "muted"), Grid(matrices), *view.cut_note(MOST_CHART_GROUPS)],
            ),
        ],
    )


def _why_undefined(view: BreakdownView) -> Iterator[str]:
    t = view.t
    names: dict[tuple[Reason, tuple[str, ...]], list[str]] = {}
    for name, group in view.rows():
        reasons = [group.rates[rate].reason for rate in _OUTCOME_RATES]
        for reason in dict.fromkeys(filter(None, reasons)):
            rates = tuple(
                t(RATE_NAMES[rate]) for rate, why in zip(_OUTCOME_RATES, reasons, strict=True) if why == reason
            )
            names.setdefault((reason, rates), []).append(name)
    for (reason, rates), groups in names.items():
        yield t(
            "{rates}: undefined for {groups:q}, because {reason}.", rates=rates, groups=groups, reason=REASONS[reason]
        )


def _confusion(view: BreakdownView, name: str, group: GroupResult) -> Table:
    t = view.t
    tp, fp, fn, tn = group.counts or (0, 0, 0, 0)
    total = max(tp + fp + fn + tn, 1)
    positive, negative = view.decisions

    def cell(kind: str, count: int) -> Shaded:
        return Shaded(f"{kind} {t.number(count)}", 0.08 + count / total, "neutral" if kind[0] == "T" else "bad")

    rows: list[list[Cell]] = [[t("Yes"), cell("TP", tp), cell("FN", fn)], [t("No"), cell("FP", fp), cell("TN", tn)]]
    return Table([t("Outcome"), positive, negative], rows, caption=name)


def score_section(view: BreakdownView) -> list[Section]:
    t, scale = view.t, view.audit.scale
    if scale is None or not scale.bands:
        return []
    scored = [(name, group.scores) for name, group in view.rows() if group.scores]
    decimals = score_decimals(scale.width)
    means = [
        [
            name,
            number_cell(scores.positive_mean, t, decimals),
            number_cell(scores.negative_mean, t, decimals),
            number_cell(scores.auc, t, 3),
        ]
        for name, scores in scored
    ]
    curves = []
    for name, scores in scored:
        rates = {point.band: rate_cell(point.outcome_rate, t) for point in scores.calibration}
        curves.append([name, *(rates.get(band, t.number(None)) for band in range(len(scale.bands)))])
    bands = [band_text(band, scale.width, t) for band in scale.bands]
    about_auc = t(
        "AUC is the chance that someone with the outcome scores above someone without it: 0.5 is a coin toss, and 1 "
        "is perfect."
    )
    if scale.falling:
        about_auc = t(
            "AUC is the chance that someone with the outcome scores below someone without it: 0.5 is a coin toss, and "
            "1 is perfect."
        )
    by_band: list[Block] = [
        *charts.calibration_chart(view),
        Details(t("Outcome rates by score band"), [Table([view.by, *bands], curves)]),
    ]
    blocks: list[Block] = [
        *(by_band if any(scores.calibration for _, scores in scored) else []),
        Table([view.by, t("Mean score with the outcome"), t("Mean score without it"), "AUC"], means),
        Paragraph(about_auc, "muted"),
    ]
    return [Section(t("What the score means in each group"), blocks)]
