"""The charts of the evidence."""

from collections.abc import Sequence
from typing import Literal

from evenhand.auditing import CalibrationPoint, Estimate, GroupResult, RateName
from evenhand.reports.audit.breakdown_view import MOST_CHART_GROUPS, BreakdownView
from evenhand.reports.audit.evidence import pooled_curve
from evenhand.reports.document import Curve, Curves, Intervals, Mark, Panel, Tone
from evenhand.reports.words import CRITERION_NAMES, RATE_NAMES, VERDICT_NAMES, VERDICT_TONES

#: Where the axis of a ratio stops, since a tiny group's interval may have no end.
WIDEST_RATIO = 2.0
_MOST_CURVES_TOGETHER = 3
_MOST_CURVES = 16

Shade = Tone | Literal["muted"] | int


def marks_of(figures: Sequence[Estimate], shades: Sequence[Shade]) -> list[Mark]:
    """A mark for each row that has a figure."""
    return [
        Mark(row, figure.value, figure.low, figure.high, shade=shade)
        for row, (figure, shade) in enumerate(zip(figures, shades, strict=True))
        if figure.value is not None
    ]


def ratio_panel(view: BreakdownView, marks: Sequence[Mark]) -> Panel:
    widest = max((mark.high or mark.value for mark in marks), default=0)
    most = max(min(widest, WIDEST_RATIO), 1, *(mark.value for mark in marks)) * 1.05
    return Panel(view.t("Impact ratio"), marks, percent=False, most=most, line=view.audit.settings.ratio_limit)


def _shades(rows: Sequence[tuple[str, GroupResult]]) -> list[Shade]:
    return ["neutral" if group.compared else "muted" for _, group in rows]


def criteria_chart(view: BreakdownView) -> list[Intervals]:
    t = view.t
    gaps = {name: gap for name, gap in view.breakdown.criteria.items() if not gap.is_ratio and gap.value is not None}
    marks = [
        Mark(row, value, low, high, t(VERDICT_NAMES[gap.verdict]), VERDICT_TONES[gap.verdict])
        for row, gap in enumerate(gaps.values())
        for value, low, high in [[share and 100 * share for share in (gap.value, gap.low, gap.high)]]
        if value is not None
    ]
    allowed = 0, 100 * view.audit.settings.tolerance
    panel = Panel(t("Widest gap, in percentage points"), marks, percent=False, allowed=allowed)
    caption = t(
        "A criterion is met when its whole bar lies in the shaded tolerance, and violated when none of it does."
    )
    return [Intervals([t(CRITERION_NAMES[name]) for name in gaps], [panel], caption)] if len(gaps) > 1 else []


def ratio_chart(view: BreakdownView) -> Intervals:
    t, rows = view.t, view.rows(MOST_CHART_GROUPS)
    rates = marks_of([group.rates["favourable"] for _, group in rows], _shades(rows))
    ratios = marks_of([group.impact_ratio for _, group in rows], _shades(rows))
    caption = t(
        "Dots are this table's figures, and bars their intervals. The dashed line is a ratio of {limit}.",
        limit=view.audit.settings.ratio_limit,
    )
    panels = [Panel(t(RATE_NAMES["favourable"]), rates), ratio_panel(view, ratios)]
    return Intervals([name for name, _ in rows], panels, caption)


def error_chart(view: BreakdownView) -> list[Intervals]:
    t, rows = view.t, view.rows(MOST_CHART_GROUPS)
    wanted: tuple[RateName, ...] = ("tpr", "fpr", "ppv")
    panels = [
        Panel(t(RATE_NAMES[rate]), marks, most=1)
        for rate in wanted
        if (marks := marks_of([group.rates[rate] for _, group in rows], _shades(rows)))
    ]
    caption = t(
        "Equalized odds compares the true and false positive rates; predictive parity compares the predictive value."
    )
    return [Intervals([name for name, _ in rows], panels, caption)] if panels else []


def calibration_chart(view: BreakdownView) -> list[Curves]:
    t, scale, groups = view.t, view.audit.scale, view.breakdown.groups
    points = {index: group.scores.calibration for index, group in enumerate(groups) if group.scores}
    shown = view.shown(_MOST_CURVES, [index for index, found in points.items() if found])
    curves = [_curve(view.label(index), points[index]) for index in shown]
    together, probabilities = len(shown) <= _MOST_CURVES_TOGETHER, bool(scale and scale.probabilities)
    diagonal = [(0.0, 1.0), (1.0, 0.0)] if scale and scale.falling else [(0.0, 0.0), (1.0, 1.0)]
    guide = [Curve("", diagonal if probabilities else list(pooled_curve(view).values()), dashed=True)]
    if probabilities or not together:
        caption = t("A calibrated score follows the dashed line in every group. Shading shows the intervals.")
        caption += "" if probabilities else " " + t("The dashed line is all groups together.")
    else:
        caption, guide = t("A calibrated score gives every group the same curve. Shading shows the intervals."), []
    plots = [("", [*guide, *curves])] if together else [(curve.name, [*guide, curve]) for curve in curves]
    return [Curves(plots, t("Mean score in the band"), t("Share with the outcome"), caption)] if curves else []


def _curve(name: str, points: Sequence[CalibrationPoint]) -> Curve:
    line = [(point.mean_score, point.outcome_rate.value or 0) for point in points]
    return Curve(name, line, [(point.outcome_rate.low or 0, point.outcome_rate.high or 0) for point in points], line)
