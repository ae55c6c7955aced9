"""The charts of a fitted policy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.auditing import RateName
from evenhand.i18n import Translator
from evenhand.reports import charts, words
from evenhand.reports.document import Chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from evenhand.mitigation import Mitigation

_MOST_DRAWN = 30
_RATES: tuple[RateName, ...] = ("favourable", "tpr", "fpr")


def before_and_after(result: Mitigation, t: Translator) -> Chart:
    largest = {effect.group for effect in sorted(result.groups, key=lambda effect: -effect.people)[:_MOST_DRAWN]}
    drawn = [effect for effect in result.groups if effect.group in largest]

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(_RATES), sharey=True, gridspec_kw={"wspace": 0.06})
        rows = range(len(drawn))
        for axes, rate in zip(panels, _RATES, strict=True):
            before, after = (
                [float("nan") if (value := getattr(effect.rates[rate], when)) is None else value for effect in drawn]
                for when in ("before", "after")
            )
            axes.hlines(rows, before, after, color="#b6bfc9")
            axes.plot(before, rows, "o", color=charts.MUTED, mfc="white", ms=7, clip_on=False, label=t("Today's rule"))
            axes.plot(after, rows, "o", color=charts.colour(0), ms=7, clip_on=False, label=t("The policy"))
            axes.set(title=t(words.RATE_NAMES[rate]), xlim=(0, 1), ylim=(len(drawn) - 0.5, -0.5))
            axes.grid(axis="y", visible=False)
            axes.tick_params(axis="y", length=0)
            charts.percent_axis(axes.xaxis, t)
        panels[0].set_yticks(rows, [charts.label(words.group_name(effect.group, t)) for effect in drawn])
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)

    caption = t("Each group's rates under today's rule and under the policy.")
    if len(drawn) < len(result.groups):
        caption += " " + t("Only the {n} largest groups are drawn.", n=len(drawn))
    return Chart(draw, caption, (9, 1.2 + 0.32 * len(drawn)))


def level_name(result: Mitigation, t: Translator) -> str:
    if result.goal.is_ratio:
        return t("Lowest ratio allowed")
    return t("Widest gap allowed, in points")


def frontier(result: Mitigation, t: Translator) -> Chart:
    scale = 1 if result.goal.is_ratio else 100
    change, accuracy = result.criteria[result.goal.criterion], result.accuracy

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        levels, accuracies = zip(*result.frontier, strict=True)
        axes.plot(
            [scale * level for level in levels], accuracies, ".-", color=charts.INK, lw=1.2, label=t("Cheapest rule")
        )
        for level, value, name, edge, fill in (
            (change.before, accuracy.before, t("Today's rule"), charts.MUTED, "white"),
            (change.after, accuracy.after, t("The policy"), charts.colour(0), charts.colour(0)),
        ):
            if level is not None and value is not None:
                axes.plot(scale * level, value, "o", color=edge, mfc=fill, ms=9, label=name)
        goal = result.goal.ratio if scale == 1 else scale * result.goal.gap
        axes.axvline(goal, color=charts.TONES["unsure"], ls="--", lw=1.2, label=t("The limit asked for"))
        axes.set(xlabel=level_name(result, t), ylabel=t(words.RATE_NAMES["accuracy"]))
        charts.percent_axis(axes.yaxis, t, 1)
        axes.locator_params(axis="y", steps=[1, 2, 5, 10])
        low, high = axes.get_ylim()
        axes.set_ylim(min(low, high - 0.01), high)
        figure.legend(loc="outside lower center", ncols=4)

    caption = t(
        "The accuracy of the cheapest rule at each limit, on the fitted rows. "
        "A policy for new data stays inside its limit, to leave room for chance."
    )
    return Chart(draw, caption)
