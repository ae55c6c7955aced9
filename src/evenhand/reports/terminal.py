"""Documents in a terminal."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import StringIO

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text

from evenhand.reports import document as doc

_WIDEST = 120
_TONES: dict[doc.Tone, str] = {"good": "green", "bad": "red", "unsure": "yellow", "neutral": "cyan"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class _Hanging:
    """Lines of text that wrap beside their heads."""

    rows: Sequence[tuple[Text, Text]]
    width: int | None = None

    def __rich__(self) -> RichTable:
        grid = RichTable.grid(padding=(0, 1))
        grid.add_column(width=self.width, overflow="fold")
        grid.add_column(overflow="fold")
        for row in self.rows:
            grid.add_row(*row)
        return grid


def text(words: str, style: str = "") -> Text:
    """Words that the terminal shows and never obeys: no markup, and control codes spelled out."""
    return Text(_CONTROL.sub(lambda code: ascii(code[0])[1:-1], words), style)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit with 1, which here means that a criterion is violated.
        raise BrokenPipeError


def console(*, stderr: bool = False) -> Console:
    screen = _Console(stderr=stderr, highlight=False)
    screen.width = min(screen.width, _WIDEST) if screen.is_terminal else _WIDEST
    return screen


def show(document: doc.Document, screen: Console | None = None) -> None:
    screen = screen or console()
    if document.title:
        screen.print(text(document.title, "bold"))
    if document.subtitle:
        screen.print(text(document.subtitle, "dim"))
    for part in _blocks(document.blocks):
        if screen.is_terminal:
            screen.print(part, soft_wrap=isinstance(part, Text) and bool(part.no_wrap))
        else:
            screen.file.writelines(line.rstrip() + "\n" for line in _log_lines(part, screen))


def _log_lines(part: RenderableType, screen: Console) -> list[str]:
    """In a file or a pipe, a sentence stays on one line, where a search can find it."""
    if isinstance(part, Text):
        return [part.plain]
    if isinstance(part, _Hanging):
        width = max((len(head) for head, _ in part.rows), default=0)
        return [f"{head.plain:<{part.width or width}} {body.plain}" for head, body in part.rows]
    return ["".join(segment.text for segment in line) for line in screen.render_lines(part, pad=False)]


def plain_text(document: doc.Document) -> str:
    written = StringIO()
    show(document, Console(file=written, width=_WIDEST, color_system=None, force_terminal=False, force_jupyter=False))
    return written.getvalue().rstrip()


def _blocks(blocks: Sequence[doc.Block]) -> Iterator[RenderableType]:
    for block in blocks:
        match block:
            case doc.Section(title, inner) | doc.Details(title, inner):
                yield Text()
                yield text(title, "bold")
                yield from _blocks(inner)
            case doc.Grid(inner):
                yield from _blocks(inner)
            case doc.Chart() | doc.Intervals() | doc.Curves():
                pass
            case doc.KeyFinding(badge, title, sentences):
                yield Text.assemble(text(title, "bold"), " ", text(f"[{badge.text}]", _TONES[badge.tone]))
                if sentences:
                    yield _Hanging([(Text(" "), text(sentence)) for sentence in sentences])
            case _:
                yield _leaf(block)


def _leaf(block: doc.Block) -> RenderableType:
    match block:
        case doc.Paragraph(words, style):
            return text(words, {"plain": "", "lead": "bold", "muted": "dim"}[style])
        case doc.Callout(words, tone):
            return text(words, _TONES[tone])
        case doc.Code(words):
            command = text(words, "cyan")
            command.no_wrap = True
            return command
        case doc.Finding(badge, title, words, note):
            body = Text.assemble(text(f"{title}. ", "bold"), text(words), text(f" {note}" if note else "", "dim"))
            return _Hanging([(_cell(badge), body)], width=max(12, len(badge.text)))
        case doc.Bullets(items, numbered):
            return _Hanging([(Text(f"{i}." if numbered else "•"), text(item)) for i, item in enumerate(items, 1)])
        case doc.Facts(pairs):
            return _Hanging([(text(name, "dim"), text(value)) for name, value in pairs])
        case doc.Tiles(tiles):
            return _Hanging([(text(figure, f"bold {_TONES[tone]}"), text(name)) for figure, name, tone in tiles])
        case doc.Table():
            return _table(block)
    raise TypeError(block)


def _table(table: doc.Table) -> RenderableType:
    caption = text(table.caption, "dim") if table.caption else None
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, title=caption, title_justify="left")
    for index, header in enumerate(table.headers):
        words = index == 0 or index in table.text_columns
        drawn.add_column(text(header), justify="left" if words else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(_cell, row))
    return Padding(drawn, (1, 0), expand=False)


def _cell(cell: doc.Cell) -> Text:
    match cell:
        case doc.Badge(words, tone):
            return text(words, f"bold {_TONES[tone]}")
        case doc.Noted(words, note):
            return Text.assemble(text(words), " ", text(f"({note})" if note else "", "dim"))
        case doc.Shaded(words):
            return text(words)
    return text(cell)
