"""A breakdown's sections: verdicts, ratios, errors and scores."""

from collections.abc import Iterator

from evenhand.auditing import Criterion, GroupResult, RateName, Reason
from evenhand.i18n import Translator
from evenhand.reports.audit import charts
from evenhand.reports.audit.findings import band_text, caveats, evidence, ratio_text, score_decimals
from evenhand.reports.audit.voice import MOST_CHART_GROUPS, MOST_TABLE_ROWS, Voice, points
from evenhand.reports.document import Block, Bullets, Cell, Details, Grid, Noted, Paragraph, Section, Shaded, Table
from evenhand.reports.words import (
    CRITERION_NAMES,
    RATE_NAMES,
    REASONS,
    decision_names,
    number_cell,
    number_range,
    rate_cell,
    verdict_badge,
)

_OUTCOME_RATES: tuple[RateName, ...] = ("base_rate", "tpr", "fpr", "fnr", "ppv", "npv", "accuracy")


def verdict_blocks(voice: Voice) -> list[Block]:
    t = voice.t
    rows = [
        [
            t(CRITERION_NAMES[name]),
            verdict_badge(criterion.verdict, t),
            _criterion_figure(criterion, t),
            {True: t("within the limit"), False: t("past the limit"), None: t.number(None)}[criterion.observed],
            " ".join([evidence(name, voice), *caveats(name, voice)]),
        ]
        for name, criterion in voice.breakdown.criteria.items()
        if criterion.reason not in ("no_outcome", "no_score")
    ]
    headers = [t("Criterion"), t("Verdict"), t("Gap in points, or ratio"), t("As observed"), t("Evidence")]
    blocks: list[Block] = [*charts.criteria_chart(voice), Table(headers, rows, text_columns=(1, 3, 4))]
    if sum(group.compared for group in voice.breakdown.groups) > 2:
        note = t(
            "The figure is for the two groups furthest apart. The evidence for a violation names the pair that "
            "differs most surely."
        )
        blocks.append(Paragraph(note, "muted"))
    return blocks


def _criterion_figure(criterion: Criterion, t: Translator) -> Cell:
    if criterion.value is None:
        return t.number(None)
    if criterion.is_ratio:
        return Noted(ratio_text(criterion.value, t), number_range(criterion.low, criterion.high, t))
    return Noted(points(criterion.value, t), f"{points(criterion.low, t)}–{points(criterion.high, t)}")


def ratio_cell(voice: Voice, group: GroupResult) -> Cell:
    t, ratio, reference = voice.t, group.impact_ratio, voice.breakdown.reference
    if ratio.value is None:
        return t.number(None)
    is_reference = reference is not None and group is voice.breakdown.groups[reference]
    return Noted(ratio_text(ratio.value, t), t("reference") if is_reference else number_range(ratio.low, ratio.high, t))


def small_note(voice: Voice) -> list[Block]:
    """Name the groups that are too small to be compared."""
    groups = enumerate(voice.breakdown.groups)
    small = [voice.name(index) for index, group in groups if not group.compared and None not in group.group]
    least = voice.audit.settings.min_group
    words = voice.t("Left out of the criteria, with fewer than {n} people: {groups:q}.", n=least, groups=small)
    return [Paragraph(words, "muted")] if small else []


def ratio_section(voice: Voice) -> Section:
    t, weighted = voice.t, voice.audit.table.weight_column is not None
    positive, negative = decision_names(voice.audit.table.direction, t)
    rates: tuple[RateName, ...] = ("favourable",) if voice.approves else ("selection", "favourable")
    headers = [
        voice.by,
        t("People"),
        positive,
        *([] if voice.approves else [negative]),
        t("Impact ratio"),
        t("p-value"),
    ]
    rows = [
        [
            name,
            Noted(t.number(group.n), t("effective {n:.0f}", n=group.effective_n)) if weighted else t.number(group.n),
            *(rate_cell(group.rates[rate], t) for rate in rates),
            ratio_cell(voice, group),
            t.p_value(group.impact_ratio.p),
        ]
        for name, group in voice.rows()
    ]
    explanation = t(
        "The impact ratio is a group's rate of the favourable decision over the reference group's. The p-value tests "
        "that one pair. Among many groups some pairs differ by chance, which only the verdicts allow for."
    )
    blocks: list[Block] = [Paragraph(explanation), charts.ratio_chart(voice), *voice.cut_note(MOST_CHART_GROUPS)]
    blocks += [Table(headers, rows), *small_note(voice), *voice.cut_note(MOST_TABLE_ROWS)]
    return Section(t("Who gets the favourable decision"), blocks)


def error_section(voice: Voice) -> Section:
    t = voice.t
    rows = [[name, *(rate_cell(group.rates[rate], t) for rate in _OUTCOME_RATES)] for name, group in voice.rows()]
    matrices = [_confusion(voice, name, group) for name, group in voice.rows(MOST_CHART_GROUPS) if group.counts]
    legend = t(
        "“Yes” counts those who {did}, and “No” those who {did_not}.",
        did=voice.outcome(True),
        did_not=voice.outcome(False),
    )
    return Section(
        t("Where the decisions go wrong"),
        [
            *charts.error_chart(voice),
            Table([voice.by, *(t(RATE_NAMES[rate]) for rate in _OUTCOME_RATES)], rows),
            Bullets(list(_why_undefined(voice))),
            Section(
                t("Confusion matrices"),
                [Paragraph(legend, "muted"), Grid(matrices), *voice.cut_note(MOST_CHART_GROUPS)],
            ),
        ],
    )


def _why_undefined(voice: Voice) -> Iterator[str]:
    t = voice.t
    names: dict[tuple[Reason, tuple[str, ...]], list[str]] = {}
    for name, group in voice.rows():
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


def _confusion(voice: Voice, name: str, group: GroupResult) -> Table:
    t = voice.t
    tp, fp, fn, tn = group.counts or (0, 0, 0, 0)
    total = max(tp + fp + fn + tn, 1)
    positive, negative = decision_names(voice.audit.table.direction, t)

    def cell(count: int, right: bool) -> Shaded:
        return Shaded(t.number(count), 0.08 + count / total, "neutral" if right else "bad")

    rows: list[list[Cell]] = [[positive, cell(tp, True), cell(fp, False)], [negative, cell(fn, False), cell(tn, True)]]
    return Table([t("Outcome"), t("Yes"), t("No")], rows, caption=name)


def score_section(voice: Voice) -> list[Section]:
    t, scale = voice.t, voice.audit.scale
    if scale is None or not scale.bands:
        return []
    scored = [(name, group.scores) for name, group in voice.rows() if group.scores]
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
        by_band = {point.band: rate_cell(point.outcome_rate, t) for point in scores.calibration}
        curves.append([name, *(by_band.get(band, t.number(None)) for band in range(len(scale.bands)))])
    bands = [band_text(band, scale.width, t) for band in scale.bands]
    about_auc = t(
        "AUC is the chance that someone with the outcome scores above someone without it: 0.5 is a coin toss, and 1 "
        "is perfect."
    )
    blocks: list[Block] = [
        charts.calibration_chart(voice),
        Details(t("Outcome rates by score band"), [Table([voice.by, *bands], curves)]),
        Table([voice.by, t("Mean score with the outcome"), t("Mean score without it"), "AUC"], means),
        Paragraph(about_auc, "muted"),
    ]
    return [Section(t("What the score means in each group"), blocks)]
