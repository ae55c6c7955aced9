"""The charts of a threshold sweep."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from evenhand.auditing import RateName
from evenhand.i18n import Translator
from evenhand.reports import charts, words

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from evenhand.explaining import AtThreshold, Sweep, SweptBreakdown

MOST_LINES = 8
_SHADES = {"met": "#2f9e7b", "violated": "#e08a63", "inconclusive": "#f0d58c", "undefined": charts.RULE}


def shortened(breakdown: SweptBreakdown, step: AtThreshold) -> Decimal:
    """A threshold without needless digits. It is rounded down, so that those who reach it still do."""
    spread = breakdown.choices[-1].threshold - breakdown.choices[0].threshold or abs(step.threshold) or 1
    unit: int = 10 ** max(3 - math.floor(math.log10(spread)), 2)
    return Decimal(math.floor(Decimal(repr(step.threshold)) * unit)) / unit


def drawn_groups(breakdown: SweptBreakdown) -> list[int]:
    """The largest groups that the criteria compare, in their usual order."""
    largest = sorted(range(len(breakdown.groups)), key=lambda i: (not breakdown.compared[i], -breakdown.sizes[i]))
    return sorted(largest[: min(MOST_LINES, sum(breakdown.compared) or MOST_LINES)])


def draw_verdicts(figure: Figure, result: Sweep, breakdown: SweptBreakdown, t: Translator) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    axes, steps, judged = figure.subplots(), breakdown.choices, breakdown.judged
    # Steps are spaced evenly, so that a few extreme scores do not squeeze the rest out of sight.
    place = {step.threshold: index for index, step in enumerate(steps)}
    handles: list[Patch | Line2D] = []
    for verdict, name in words.VERDICT_NAMES.items():
        runs = [breakdown.ranges(criterion, verdict) for criterion in judged]
        for row, found in enumerate(runs):
            ends = [(place[run.first.threshold], place[run.last.threshold]) for run in found]
            axes.broken_barh([(a - 0.5, b - a + 1) for a, b in ends], (row - 0.36, 0.72), color=_SHADES[verdict], lw=0)
        handles += [Patch(color=_SHADES[verdict], label=t(name))] if any(runs) else []
    if (today := breakdown.today) and today.threshold in place:
        label = t("Today ({threshold})", threshold=result.table.threshold)
        handles.append(axes.axvline(place[today.threshold], color=charts.INK, lw=1, linestyle="--", label=label))
    ticks = np.unique(np.linspace(0, len(steps) - 1, 10).round().astype(int))
    axes.set_xticks(ticks, [t.number(shortened(breakdown, steps[tick])) for tick in ticks])
    axes.secondary_xaxis("top").set_xticks(ticks, [t.percent(steps[tick].selection) for tick in ticks])
    axes.set_yticks(range(len(judged)), [t(words.CRITERION_NAMES[name]) for name in judged], color=charts.INK)
    axes.set(xlim=(-0.5, len(steps) - 0.5), ylim=(len(judged) - 0.5, -0.5), xlabel=charts.label(result.score))
    axes.grid(visible=False)
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))


def draw_rates(
    figure: Figure, result: Sweep, breakdown: SweptBreakdown, names: Sequence[RateName], t: Translator
) -> None:
    steps = breakdown.choices
    every = [step.threshold for step in steps]
    for index, name in enumerate(names):
        axes = figure.add_subplot(-(-len(names) // 3), min(len(names), 3), index + 1)
        for order, group in enumerate(drawn_groups(breakdown)):
            rates = (step.rates[name][group] for step in steps)
            # The line runs on across the thresholds that are withheld.
            points = [
                (at, r.value, r.low, r.high) for at, r in zip(every, rates, strict=True) if r.reason != "withheld"
            ]
            thresholds, value, low, high = np.array(points, dtype=float).reshape(-1, 4).T
            axes.fill_between(thresholds, low, high, color=charts.colour(order), alpha=0.1, linewidth=0)
            axes.plot(
                thresholds,
                value,
                color=charts.colour(order),
                marker=charts.marker(order),
                markersize=3.5,
                markevery=max(len(points) // 6, 1),
                linewidth=1.4,
                label=charts.label(words.group_name(breakdown.groups[group], t)) if index == 0 else None,
            )
        axes.set(title=t(words.RATE_NAMES[name]), ylim=(0, 1))
        if index >= len(names) - 3:
            axes.set_xlabel(charts.label(result.score))
        charts.percent_axis(axes.yaxis, t)
        _mark_today(axes, result)
    figure.legend(loc="outside lower center", ncols=4)


def draw_roc(figure: Figure, breakdown: SweptBreakdown, groups: Sequence[int], t: Translator) -> None:
    axes, today = figure.subplots(), breakdown.today
    axes.plot([0, 1], [0, 1], color=charts.MUTED, linewidth=0.8, linestyle=":")
    for group in groups:
        order = drawn_groups(breakdown).index(group)
        name = charts.label(words.group_name(breakdown.groups[group], t))
        axes.plot(*np.array(breakdown.roc(group)).T, color=charts.colour(order), linewidth=1.4, label=name)
        if today:
            point = np.array([today.rates[rate][group].value for rate in ("fpr", "tpr")], dtype=float)
            axes.plot(*point, color=charts.colour(order), marker=charts.marker(order), markersize=7, mec="white")
    axes.set(xlabel=t(words.RATE_NAMES["fpr"]), ylabel=t(words.RATE_NAMES["tpr"]), xlim=(0, 1), ylim=(0, 1.01))
    charts.percent_axis(axes.xaxis, t)
    charts.percent_axis(axes.yaxis, t)
    figure.legend(loc="outside right center")


def _mark_today(axes: Axes, result: Sweep) -> None:
    low, high = axes.get_xlim()
    if result.table.threshold is not None and low <= result.table.threshold <= high:
        axes.axvline(result.table.threshold, color=charts.INK, linewidth=1, linestyle="--")
