"""The blocks that every summary and report is made of. All text in them is plain, never markup."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Tone = Literal["good", "bad", "unsure", "neutral"]


@dataclass(frozen=True)
class Badge:
    """A verdict in a word or two."""

    text: str
    tone: Tone = "neutral"


@dataclass(frozen=True)
class Noted:
    """A table cell with small print, such as a rate and its interval."""

    text: str
    note: str


@dataclass(frozen=True)
class Shaded:
    """A heat-map cell, tinted with a strength from 0 to 1."""

    text: str
    strength: float
    tone: Tone = "neutral"


Cell = str | Badge | Noted | Shaded


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["plain", "lead", "muted"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]
    numbered: bool = False


@dataclass(frozen=True)
class Callout:
    """Something that the reader must not miss."""

    text: str
    tone: Tone = "neutral"


@dataclass(frozen=True)
class Finding:
    """A verdict, what it is about, and the evidence in a sentence."""

    badge: Badge
    title: str
    text: str
    note: str = ""


@dataclass(frozen=True)
class KeyFinding:
    """Who is affected, as a whole sentence, then the figures behind it, a short sentence each."""

    badge: Badge
    title: str
    sentences: Sequence[str] = ()


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Facts:
    """Names and values, such as settings."""

    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Tiles:
    """A few headline figures, each as (figure, label, tone)."""

    tiles: Sequence[tuple[str, str, Tone]]


@dataclass(frozen=True)
class Table:
    """The first column names the row. Others hold figures, and so align right, unless listed in ``text_columns``."""

    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    text_columns: Sequence[int] = ()


@dataclass(frozen=True)
class Chart:
    """Any picture, drawn by matplotlib when a page is made. ``size`` is in inches; the page is 9 wide.

    `Intervals` and `Curves` are a hundred times quicker, so prefer them where they serve.
    """

    draw: Callable[[Figure], None]
    caption: str
    size: tuple[float, float] = (9, 3.4)


@dataclass(frozen=True)
class Mark:
    """A figure and its interval, in one row of `Intervals`. ``text`` is written beside it."""

    row: int
    value: float
    low: float | None = None
    high: float | None = None
    text: str = ""
    #: A tone, "muted", or the index of a series in the legend.
    shade: Tone | Literal["muted"] | int = "neutral"


@dataclass(frozen=True)
class Panel:
    """One axis of `Intervals`. It takes in 0 and every mark, but ends at ``most`` if that is given."""

    title: str
    marks: Sequence[Mark]
    percent: bool = True
    most: float | None = None
    #: A dashed line, such as four-fifths, and a shaded stretch, such as the tolerance.
    line: float | None = None
    allowed: tuple[float, float] | None = None


@dataclass(frozen=True)
class Intervals:
    """Named rows, with their figures as dots or bars in up to three panels side by side."""

    rows: Sequence[str]
    panels: Sequence[Panel]
    caption: str
    bars: bool = False
    legend: Sequence[str] = ()
    #: For a phone: the panels one above another, and each name above its row.
    narrow: bool = False


@dataclass(frozen=True)
class Curve:
    """A line through (x, y) points, where y is a share. A dashed one is a guide, and has no colour."""

    name: str
    points: Sequence[tuple[float, float]]
    #: (low, high) at each point.
    spread: Sequence[tuple[float, float]] = ()
    dots: Sequence[tuple[float, float]] = ()
    dashed: bool = False


@dataclass(frozen=True)
class Curves:
    """Titled plots on the same axes. A lone plot has a legend."""

    plots: Sequence[tuple[str, Sequence[Curve]]]
    x_title: str
    y_title: str
    caption: str
    x_percent: bool = False
    #: For a phone: the plots one above another, and the legend beneath.
    narrow: bool = False


@dataclass(frozen=True)
class Details:
    """Blocks folded away on a screen, such as the table behind a chart."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Grid:
    """Small blocks side by side."""

    blocks: Sequence[Block]


@dataclass(frozen=True)
class Section:
    """``kind`` becomes a CSS class, for scripts and styles; a ``page`` starts a new sheet in print."""

    title: str
    blocks: Sequence[Block]
    kind: str = ""


Picture = Chart | Intervals | Curves
Prose = Paragraph | Bullets | Callout | Finding | KeyFinding | Code
Block = Prose | Facts | Tiles | Table | Picture | Details | Grid | Section


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
    subtitle: str = ""
