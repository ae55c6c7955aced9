"""`Intervals` and `Curves` as plain SVG, which takes a millisecond where matplotlib takes a fifth of a second."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from markupsafe import Markup, escape

from evenhand.i18n import Translator
from evenhand.reports.charts import INK, MUTED, RULE, TONES, colour, label
from evenhand.reports.document import Curve, Curves, Intervals, Mark, Panel

_WIDTH = 900
_NARROW = 380
#: The browser sets the text, so this allows for a wide font.
_LETTER = 7.8
_LINE = 17
_GAP = 44
_GREY = "#9aa5b1"
#: So that series differ by more than their colour.
_DASHES = ("", "7 3", "2 3", "9 3 2 3")


@dataclass(frozen=True)
class _Axis:
    """Values from ``low`` to ``high``, laid between two places on the page."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, t: Translator, percent: bool) -> Iterator[tuple[float, str]]:
        """Round values, far enough apart to be read."""
        rough = (self.high - self.low) / max(abs(self.end - self.start) // 55, 2)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough * 0.999)
        decimals = max(-math.floor(math.log10(step * (100 if percent else 1)) + 1e-9), 0)
        for index in range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1):
            yield self(index * step), (t.percent if percent else t.number)(index * step, decimals)


def _tag(name: str, text: str = "", /, **attributes: object) -> str:
    """Attributes are ours. Users' words come only as ``text``, which is escaped."""
    written = " ".join(f'{key.replace("_", "-")}="{value}"' for key, value in attributes.items() if value != "")
    return f"<{name} {written}>{escape(text)}</{name}>"


def _text(words: str, x: float, y: float, anchor: str = "start", fill: str = INK, **more: object) -> str:
    return _tag("text", words, x=round(x, 1), y=round(y + 4.5, 1), text_anchor=anchor, fill=fill, **more)


def _line(x1: float, y1: float, x2: float, y2: float, stroke: str, **more: object) -> str:
    return _tag("line", x1=x1, y1=round(y1, 1), x2=x2, y2=round(y2, 1), stroke=stroke, **more)


def _box(x1: float, x2: float, y: float, height: float, fill: str, **more: object) -> str:
    return _tag("rect", x=min(x1, x2), y=y, width=round(abs(x2 - x1), 1), height=height, fill=fill, **more)


def _picture(parts: Sequence[str], height: float, narrow: bool) -> Markup:
    width = _NARROW if narrow else _WIDTH
    return Markup(f'<svg viewBox="0 0 {width} {height:.0f}" font-size="13">{"".join(parts)}</svg>')


def intervals(chart: Intervals, t: Translator) -> Markup:
    if chart.narrow and len(chart.panels) > 1:
        return Markup().join(intervals(replace(chart, panels=[panel]), t) for panel in chart.panels)
    names = [label(name, 36) for name in chart.rows]
    left = 16 + (0 if chart.narrow else _LETTER * max(map(len, names), default=0))
    width = ((_NARROW if chart.narrow else _WIDTH) - left) / len(chart.panels)
    above, across = (_LINE, 1) if chart.narrow else (0, 2)
    titles = [textwrap.wrap(panel.title, int((width - 12) / _LETTER), max_lines=3) for panel in chart.panels]
    top, pitch = _LINE * max(map(len, titles)) + 8, max(25, 10 * len(chart.legend) + 8) + above
    bottom = top + pitch * len(names)
    parts: list[str] = []
    for at, (panel, title) in enumerate(zip(chart.panels, titles, strict=True)):
        start = left + at * width
        beside = _LETTER * max((len(mark.text) for mark in panel.marks), default=0)
        # A bar's figure stands before it. After its interval, it would be read against the wrong place on the axis.
        ends = (
            (start + beside + 16, start + width - 28) if chart.bars else (start, start + width - max(_GAP, beside + 20))
        )
        axis = _Axis(*_extent(panel), *ends)
        parts += [_text(words, start, _LINE * (line + 0.5), font_weight=600) for line, words in enumerate(title)]
        parts += _frame(panel, axis, top, bottom, t)
        for mark in panel.marks:
            offset = mark.shade - (len(chart.legend) - 1) / 2 if isinstance(mark.shade, int) and chart.legend else 0
            parts += _mark(mark, axis, top + pitch * (mark.row + 0.5) + above / 2 + 9 * offset, chart.bars)
    parts += [
        _text(name, left, top + pitch * row + 11) if above else _text(name, left - 12, top + pitch * (row + 0.5), "end")
        for row, name in enumerate(names)
    ]
    for order, name in enumerate(chart.legend):
        x, y = left + (_WIDTH - left) / 2 * (order % across), bottom + 38 + _LINE * (order // across)
        parts += [_tag("circle", cx=round(x + 5), cy=y, r=4, fill=colour(order)), _text(label(name), x + 16, y)]
    legend = _LINE * math.ceil(len(chart.legend) / across) + 8 if chart.legend else 0
    return _picture(parts, bottom + 24 + legend, chart.narrow)


def _extent(panel: Panel) -> tuple[float, float]:
    figures = [end for mark in panel.marks for end in (mark.value, mark.low, mark.high) if end is not None]
    figures += [0, panel.line or 0, *(panel.allowed or ())]
    low, high = min(figures), max(figures) if panel.most is None else panel.most
    return low, high if high > low else low + 1


def _frame(panel: Panel, axis: _Axis, top: float, bottom: float, t: Translator) -> Iterator[str]:
    if panel.allowed:
        yield _box(axis(panel.allowed[0]), axis(panel.allowed[1]), top, bottom - top, TONES["good"], opacity=0.12)
    for x, words in axis.ticks(t, panel.percent):
        yield _line(x, top, x, bottom, RULE) + _text(words, x, bottom + 12, "middle", MUTED, font_size=12)
    if panel.line is not None:
        yield _line(axis(panel.line), top, axis(panel.line), bottom, TONES["bad"], stroke_dasharray="5 3")


def _mark(mark: Mark, axis: _Axis, y: float, bar: bool) -> Iterator[str]:
    shade = colour(mark.shade) if isinstance(mark.shade, int) else _GREY if mark.shade == "muted" else TONES[mark.shade]
    x = axis(mark.value)
    low, high = (x if end is None else axis(end) for end in (mark.low, mark.high))
    if bar:
        yield _box(axis(0), x, y - 8, 16, shade, opacity=0.8) + _line(low, y, high, y, INK, stroke_width=1.3)
    else:
        yield _line(low, y, high, y, shade, stroke_width=4, opacity=0.45)
        yield _tag("circle", cx=x, cy=round(y, 1), r=4, fill=shade)
    if mark.text:
        yield (
            _text(mark.text, axis.start - 7, y, "end", font_weight=600)
            if bar
            else _text(mark.text, max(x, high) + 7, y)
        )


def curves(chart: Curves, t: Translator) -> Markup:
    alone = len(chart.plots) == 1
    across = 3 if len(chart.plots) in (5, 6, 9) else min(len(chart.plots), 4)
    width, height = (560, 310) if alone else (_WIDTH / across, 185)
    if chart.narrow:
        across, width, height = 1, _NARROW, min(height, 230)
    bottom = 30 + height * math.ceil(len(chart.plots) / across)
    key_x, key_y = (48, bottom + 26) if chart.narrow else (width, 40)
    xs = [x for _, drawn in chart.plots for curve in drawn for x, _ in curve.points]
    low, high = (min(xs), max(xs)) if len(set(xs)) > 1 else (min(xs, default=0) - 1, max(xs, default=0) + 1)
    parts = [_text(chart.y_title, 0, 8, fill=MUTED)]
    for at, (title, drawn) in enumerate(chart.plots):
        left, top = width * (at % across) + 48, 30 + height * (at // across) + (0 if alone else _LINE)
        x = _Axis(low, high, left, left + width - 72)
        y = _Axis(0, 1, 30 + height * (at // across + 1) - 34, top)
        parts.append(_text(label(title, int(width / _LETTER) - 8), left, top - 12, font_weight=600))
        for place, words in y.ticks(t, percent=True):
            parts += [_line(x.start, place, x.end, place, RULE), _text(words, left - 6, place, "end", MUTED)]
        parts += [_text(words, place, y.start + 13, "middle", MUTED) for place, words in x.ticks(t, chart.x_percent)]
        solid = [curve for curve in drawn if not curve.dashed]
        for row, curve in enumerate(drawn):
            order = 0 if curve.dashed else solid.index(curve)
            shade = MUTED if curve.dashed else colour(order)
            dashes = ("4 4", "1 3")[row % 2 and alone] if curve.dashed else _DASHES[order % len(_DASHES)]
            parts += _curve(curve, x, y, shade, dashes)
            if alone and curve.name:
                place = key_y + 21 * row
                parts.append(_line(key_x, place, key_x + 26, place, shade, stroke_width=2, stroke_dasharray=dashes))
                parts.append(_text(label(curve.name, 40), key_x + 33, place))
    parts.append(_text(chart.x_title, width * across / 2 + 12, bottom, "middle", MUTED))
    return _picture(
        parts, bottom + 12 + (21 * len(chart.plots[0][1]) + 6 if alone and chart.narrow else 0), chart.narrow
    )


def _curve(curve: Curve, x: _Axis, y: _Axis, shade: str, dashes: str) -> Iterator[str]:
    def path(points: Sequence[tuple[float, float]]) -> str:
        return " ".join(f"{x(across)},{y(up)}" for across, up in points)

    if curve.spread:
        ends = [((at, low), (at, high)) for (at, _), (low, high) in zip(curve.points, curve.spread, strict=True)]
        outline = list(chain((low for low, _ in ends), (high for _, high in reversed(ends))))
        yield _tag("polygon", points=path(outline), fill=shade, opacity=0.16)
    thickness = 1 if curve.dashed else 2
    line = path(curve.points)
    yield _tag("polyline", points=line, fill="none", stroke=shade, stroke_width=thickness, stroke_dasharray=dashes)
    yield from (_tag("circle", cx=x(across), cy=y(up), r=3, fill=shade) for across, up in curve.dots)
