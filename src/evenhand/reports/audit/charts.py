"""The audit's pictures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from evenhand.auditing import FOUR_FIFTHS, CalibrationPoint, CriterionName, Estimate, RateName
from evenhand.reports.audit.voice import MOST_CHART_GROUPS, Voice
from evenhand.reports.charts import INK, MUTED, TONES, colour, label, marker, percent_axis
from evenhand.reports.document import Chart
from evenhand.reports.words import CRITERION_NAMES, RATE_NAMES, VERDICT_NAMES, VERDICT_TONES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: Where the axis of a ratio stops, since a tiny group's interval may have no end.
WIDEST_RATIO = 2.0
_MOST_CURVES_TOGETHER = 3
_MOST_CURVES = 16
_PANELS_ACROSS = 4
_APART = {"wspace": 0.08}


def height(rows: int) -> float:
    return 0.95 + 0.27 * rows


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [label(name, 36) for name in names], color=INK)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0, pad=8)
    axes.grid(axis="y", visible=False)
    axes.spines["left"].set_visible(False)


def dot(axes: Axes, row: float, estimate: Estimate, shade: str, shape: str = "o", name: str | None = None) -> None:
    """An estimate on its interval."""
    if estimate.value is None:
        return
    if estimate.low is not None and estimate.high is not None:
        axes.plot(
            [estimate.low, estimate.high], [row, row], color=shade, alpha=0.45, linewidth=3, solid_capstyle="butt"
        )
    axes.plot([estimate.value], [row], shape, color=shade, clip_on=False, label=name)


def criteria_chart(voice: Voice) -> list[Chart]:
    t, tolerance = voice.t, voice.audit.settings.tolerance
    criteria = voice.breakdown.criteria
    names: list[CriterionName] = [
        name for name in criteria if not criteria[name].is_ratio and criteria[name].value is not None
    ]
    if len(names) < 2:
        return []

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axvspan(0, 100 * tolerance, color=TONES["good"], alpha=0.12, linewidth=0)
        for row, name in enumerate(names):
            found = criteria[name]
            shade = TONES[VERDICT_TONES[found.verdict]]
            value, low, high = (100 * (share or 0) for share in (found.value, found.low, found.high))
            dot(axes, row, Estimate(value, low, high), shade)
            verdict = t(VERDICT_NAMES[found.verdict])
            axes.text(1.015, row, verdict, transform=axes.get_yaxis_transform(), color=shade, va="center")
        name_rows(axes, [t(CRITERION_NAMES[name]) for name in names])
        axes.set_xlim(left=0)
        axes.set_xlabel(t("Widest gap, in percentage points"))

    caption = t(
        "A criterion is met when its whole bar lies in the shaded tolerance, and violated when none of it does."
    )
    return [Chart(draw, caption, (9, height(len(names))))]


def ratio_chart(voice: Voice) -> Chart:
    t, rows = voice.t, voice.rows(MOST_CHART_GROUPS)

    def draw(figure: Figure) -> None:
        rates, ratios = figure.subplots(1, 2, sharey=True, gridspec_kw=_APART)
        ratios.axvline(float(FOUR_FIFTHS), color=TONES["bad"], linestyle="--", linewidth=1)
        ratios.axvline(1, color=MUTED, linewidth=0.8)
        for row, (_, group) in enumerate(rows):
            shade = colour(0) if group.compared else MUTED
            dot(rates, row, group.rates["favourable"], shade)
            dot(ratios, row, group.impact_ratio, shade)
        for axes in (rates, ratios):
            name_rows(axes, [name for name, _ in rows])
            axes.set_xlim(left=0)
        highest = max((group.impact_ratio.value or 0 for _, group in rows), default=0)
        ratios.set_xlim(right=min(ratios.get_xlim()[1], max(WIDEST_RATIO, 1.1 * highest)))
        percent_axis(rates.xaxis, t, 0 if rates.get_xlim()[1] > 0.2 else 1)
        rates.set_title(t(RATE_NAMES["favourable"]))
        ratios.set_title(t("Impact ratio"))

    caption = t("Dots are this table's figures, and bars their intervals. The dashed line is four-fifths.")
    return Chart(draw, caption, (9, height(len(rows))))


def error_chart(voice: Voice) -> list[Chart]:
    t, rows = voice.t, voice.rows(MOST_CHART_GROUPS)
    wanted: tuple[RateName, ...] = ("tpr", "fpr", "ppv")
    rates = [rate for rate in wanted if any(group.rates[rate].value is not None for _, group in rows)]

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(rates), sharey=True, squeeze=False, gridspec_kw=_APART)[0]
        for axes, rate in zip(panels, rates, strict=True):
            for row, (_, group) in enumerate(rows):
                dot(axes, row, group.rates[rate], colour(0) if group.compared else MUTED)
            name_rows(axes, [name for name, _ in rows])
            axes.set(xlim=(0, 1), xticks=[0, 0.5, 1])
            axes.set_title(t(RATE_NAMES[rate]))
            percent_axis(axes.xaxis, t)

    caption = t(
        "Equalized odds compares the true and false positive rates; predictive parity compares the predictive value."
    )
    return [Chart(draw, caption, (9, height(len(rows))))] if rates else []


def calibration_chart(voice: Voice) -> Chart:
    t, scale = voice.t, voice.audit.scale
    probabilities = bool(scale and scale.probabilities)
    shown = voice.shown(_MOST_CURVES)
    together = len(shown) <= _MOST_CURVES_TOGETHER
    panels = [shown] if together else [[index] for index in shown]
    across = 3 if len(panels) in (5, 6, 9) else min(len(panels), _PANELS_ACROSS)
    down = -(-len(panels) // across)

    def draw(figure: Figure) -> None:
        grid = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
        for axes in grid[len(panels) :]:
            axes.set_visible(False)
        for axes, members in zip(grid, panels, strict=False):
            if probabilities:
                axes.plot([0, 1], [0, 1], color=MUTED, linestyle="--", linewidth=1)
            elif not together:
                axes.plot(*_common_curve(voice), color=MUTED, linestyle="--", linewidth=1)
            for order, index in enumerate(members):
                _curve(axes, voice, index, order)
            axes.set_ylim(0, 1)
            percent_axis(axes.yaxis, t)
            if not together:
                axes.set_title(label(voice.label(members[0]), 26), fontsize=9)
        if together:
            grid[0].legend(loc="upper left")
        figure.supxlabel(t("Mean score in the band"), color=MUTED, fontsize=9.5)
        figure.supylabel(t("Share with the outcome"), color=MUTED, fontsize=9.5)

    if probabilities or not together:
        caption = t("A calibrated score follows the dashed line in every group. Shading shows the intervals.")
        caption += "" if probabilities else " " + t("The dashed line is all groups together.")
    else:
        caption = t("A calibrated score gives every group the same curve. Shading shows the intervals.")
    return Chart(draw, caption, (7, 3.8) if together else (9, 0.5 + 1.8 * down))


def _common_curve(voice: Voice) -> tuple[list[float], list[float]]:
    """Each band's mean score and outcome rate, over all groups."""
    bands: dict[int, list[CalibrationPoint]] = defaultdict(list)
    for group in voice.breakdown.groups:
        for point in group.scores.calibration if group.scores else ():
            bands[point.band].append(point)
    scores, rates = [], []
    for _, points in sorted(bands.items()):
        people = [point.outcome_rate.total for point in points]
        scores.append(fmean([point.mean_score for point in points], people))
        rates.append(fmean([point.outcome_rate.value or 0 for point in points], people))
    return scores, rates


def _curve(axes: Axes, voice: Voice, index: int, order: int) -> None:
    scores = voice.breakdown.groups[index].scores
    curve = scores.calibration if scores else ()
    x = [point.mean_score for point in curve]
    value, low, high = ([getattr(point.outcome_rate, end) for point in curve] for end in ("value", "low", "high"))
    axes.fill_between(x, low, high, color=colour(order), alpha=0.16, linewidth=0)
    axes.plot(x, value, color=colour(order), marker=marker(order), markersize=4, label=label(voice.label(index)))
