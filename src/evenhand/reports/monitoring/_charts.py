"""Timelines, each with the table behind it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from evenhand.i18n import Translator
from evenhand.reports import charts, words
from evenhand.reports.document import Block, Chart, Details, Table
from evenhand.reports.monitoring._words import period_label, subject
from evenhand.stats import Mask

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from evenhand.monitoring import Monitoring, Timeline, Who

MOST_DRAWN = 8
_MOST_BANDED = 4
_MOST_MARKED = 14
_MOST_TABULATED = 120
_STEADY = 30


@dataclass(frozen=True)
class Panels:
    """Draws the timelines of some groups of one breakdown, each group in the same colour throughout."""

    result: Monitoring
    groups: Sequence[Who]
    t: Translator

    def blocks(self, timelines: Sequence[Timeline], caption: str) -> list[Block]:
        """One figure, with a panel for each thing measured."""
        panels: dict[str, list[Timeline]] = {}
        for line in timelines:
            if line.who in self.groups and np.isfinite(line.bounds.value[1:]).any():
                panels.setdefault(self._title(line), []).append(line)
        if not panels:
            return []
        across = min(len(panels), 2)
        down = -(-len(panels) // across)

        def draw(figure: Figure) -> None:
            for at, (title, lines) in enumerate(panels.items(), 1):
                axes = figure.add_subplot(down, across, at)
                axes.set_title(charts.label(title, 100 // across))
                self._draw(axes, lines, wide=across == 1)
            keys = {
                name: key for axes in figure.axes for key, name in zip(*axes.get_legend_handles_labels(), strict=True)
            }
            names = sorted(keys, key=lambda name: name in (self.t("Alarm"), self.t("Not final yet")))
            per_row = len(names) if sum(len(name) + 8 for name in names) < 110 else 3
            figure.legend([keys[name] for name in names], names, loc="outside lower center", ncols=per_row)

        tables = [self._table(title, lines) for title, lines in panels.items()]
        height = 3.3 if across == 1 else 0.5 + 2.3 * down
        return [Chart(draw, caption, (9, height)), Details(self.t("The figures, period by period"), tables)]

    def _title(self, line: Timeline) -> str:
        t, name = self.t, subject(line.measure, line.level, self.result, self.t)
        if line.against and line.measure.kind == "impact_ratio":
            return t("Impact ratio to {other}", other=words.group_name(line.against.group, t))
        if line.against:
            return t("{rate}, gap to {other}", rate=name, other=words.group_name(line.against.group, t))
        return t("Mean {column}", column=name) if _is_mean(line) else name

    def _writer(self, line: Timeline) -> Callable[[float], str]:
        t = self.t
        if _is_mean(line) or line.measure.kind == "impact_ratio":
            decimals = 0 if np.nanmax(np.abs(line.bounds.value)) >= 1000 else 3 if _is_mean(line) else 2
            return lambda value: t.number(value, decimals)
        return lambda value: t.percent(value, 1)

    def _draw(self, axes: Axes, lines: Sequence[Timeline], *, wide: bool) -> None:
        result, t = self.result, self.t
        steps = np.arange(1, len(result.periods) + 1)
        for line in lines:
            index = self.groups.index(line.who)
            colour, (value, low, high) = charts.colour(index), line.bounds
            # A period between two empty ones has no line, and would not show without a mark.
            known = np.pad(np.isfinite(value[1:]), 1)
            marked = known[1:-1] & ((steps % -(-len(steps) // _MOST_MARKED) == 0) | ~(known[:-2] | known[2:]))
            name = charts.label(words.group_name(line.who.group, t))
            axes.plot(
                steps,
                value[1:],
                charts.marker(index) + "-",
                color=colour,
                label=name,
                markevery=marked.tolist(),
                ms=3.5,
                lw=1.4,
            )
            if len(lines) <= _MOST_BANDED:
                axes.fill_between(steps, low[1:], high[1:], color=colour, alpha=0.12, linewidth=0)
            if result.baseline_people and np.isfinite(value[0]):
                axes.axhline(value[0], color=colour, linestyle=(0, (4, 3)), linewidth=1)
            self._mark_alarms(axes, line)
        first = lines[0]
        if first.against:
            axes.axhline(_guide(first), color=charts.MUTED, linewidth=0.9)
        if not (_is_mean(first) or first.measure.kind == "impact_ratio"):
            axes.yaxis.set_major_formatter(
                lambda value, _: t.percent(value, int(abs(value * 100 - round(value * 100)) > 0.01))
            )
        settled = np.array([result.is_final(period, first.measure) for period in result.periods])
        if not settled.all():
            span = (settled.argmin() + 0.5, len(steps) + 0.5)
            axes.axvspan(*span, color=charts.RULE, alpha=0.6, linewidth=0, label=t("Not final yet"))
        _fit_height(axes, lines, settled)
        self._date_axis(axes, 8 if wide else 4)

    def _mark_alarms(self, axes: Axes, line: Timeline) -> None:
        place = {period.start: at for at, period in enumerate(self.result.periods, 1)}
        for alarm in self.result.alarms:
            whos = {alarm.moved.who, alarm.against and alarm.against.who}
            same_level = alarm.level == line.level or (_is_mean(line) and alarm.level and alarm.level.test != "empty")
            if alarm.measure == line.measure and same_level and whos == {line.who, line.against}:
                since, until = place[alarm.since], place[alarm.until]
                axes.axvspan(since - 0.5, until + 0.5, color=charts.TONES["bad"], alpha=0.08, linewidth=0)
                ring: dict[str, Any] = {
                    "markersize": 10,
                    "markerfacecolor": "none",
                    "markeredgewidth": 1.6,
                    "zorder": 5,
                }
                axes.plot(
                    until, line.bounds.value[until], "o", color=charts.TONES["bad"], label=self.t("Alarm"), **ring
                )

    def _date_axis(self, axes: Axes, most: int) -> None:
        from babel.dates import format_date

        starts = [period.start for period in self.result.periods]
        ticks = range(0, len(starts), -(-len(starts) // most))
        pattern = "LLL y" if self.result.settings.every == "month" else "d MMM\ny"
        axes.set_xticks(
            [at + 1 for at in ticks], [format_date(starts[at], pattern, locale=self.t.lang) for at in ticks]
        )
        axes.set_xlim(0.5, len(starts) + 0.5)

    def _table(self, title: str, lines: Sequence[Timeline]) -> Table:
        result, t = self.result, self.t
        named = [(0, t("Baseline"))] if result.baseline_people else []
        periods = list(enumerate(result.periods, 1))
        named += [(at, period_label(period.start, result, t)) for at, period in periods[-_MOST_TABULATED:]]
        if len(periods) > _MOST_TABULATED:
            title = t("{title}: the last {n} periods. The JSON has them all.", title=title, n=_MOST_TABULATED)
        write = self._writer(lines[0])
        rows = [[name, *(write(line.bounds.value[at]) for line in lines)] for at, name in named]
        return Table([t("Period"), *(words.group_name(line.who.group, t) for line in lines)], rows, title)


def _is_mean(line: Timeline) -> bool:
    return line.measure.kind in ("score", "feature") and line.level is None


def _fit_height(axes: Axes, lines: Sequence[Timeline], settled: Mask) -> None:
    """Scale to the figures that are final, so that a tiny group's band or a half-known period flattens no line."""
    heights = [np.array([_guide(lines[0])] if lines[0].against else [])]
    for line in lines:
        shown = np.append(True, settled | ~settled.any())
        banded = shown & (line.size >= _STEADY) & (len(lines) <= _MOST_BANDED)
        heights += [line.bounds.value[shown], line.bounds.low[banded], line.bounds.high[banded]]
    known = np.concatenate(heights)
    known = known[np.isfinite(known)]
    if len(known) and (room := 0.06 * np.ptp(known)):
        axes.set_ylim(known.min() - room, known.max() + room)


def _guide(line: Timeline) -> float:
    return 0.8 if line.measure.kind == "impact_ratio" else 0
