"""Documents as Markdown with YAML front matter. Users' text stays text in both."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evenhand.reports import document as doc

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
# Markup, an underscore that could start or end emphasis, and what makes a bare address a link.
_ACTIVE = re.compile(r"[\\`*\[\]<>|~&$#@{}]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
# What makes a list, a rule or an underlined heading at the start of a line.
_OPENING = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")


def markdown(document: doc.Document, metadata: Mapping[str, Any]) -> str:
    front = "\n".join(["---", *_yaml(metadata), "---"])
    return "\n\n".join([front, f"# {_text(document.title)}", *_blocks(document.blocks, 2)]) + "\n"


def _inline(words: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", " ".join(_UNPRINTABLE.sub(" ", words).split()))


def _text(words: str) -> str:
    return _OPENING.sub(r"\1\\", _inline(words))


def _blocks(blocks: Sequence[doc.Block], depth: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case doc.Section(title, inner):
                yield f"{'#' * depth} {_text(title)}"
                yield from _blocks(inner, depth + 1)
            case doc.Paragraph(words):
                yield _text(words)
            case doc.Callout(words):
                yield f"> {_text(words)}"
            case doc.Bullets(items):
                yield "\n".join(f"- {_text(item)}" for item in items)
            case doc.Facts(pairs):
                yield "\n".join(f"- **{_inline(name)}**: {_inline(value)}" for name, value in pairs)
            case doc.Table():
                yield _table(block)
            case _:
                raise TypeError(block)


def _table(table: doc.Table) -> str:
    rule = [":--" if at == 0 or at in table.text_columns else "--:" for at in range(len(table.headers))]
    rows = [map(_inline, table.headers), rule, *(map(_cell, row) for row in table.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(cell: doc.Cell) -> str:
    if isinstance(cell, doc.Noted):
        return _inline(f"{cell.text} ({cell.note})")
    return _inline(cell if isinstance(cell, str) else cell.text)


def _yaml(mapping: Mapping[str, Any]) -> Iterator[str]:
    """The keys are ours. Values are texts, numbers, and mappings or lists that are not empty."""
    for key, value in mapping.items():
        if isinstance(value, Mapping):
            yield f"{key}:"
            yield from ("  " + line for line in _yaml(value))
        elif isinstance(value, list):
            yield f"{key}:"
            for item in value:
                first, *rest = _yaml(item) if isinstance(item, Mapping) else [_scalar(item)]
                yield from ("- " + first, *("  " + line for line in rest))
        else:
            yield f"{key}: {_scalar(value)}"


def _scalar(value: str | float) -> str:
    if not isinstance(value, str):
        # YAML 1.1 reads 1e-05 as text.
        return f"{value:.6f}"
    # A viewer that does not know front matter shows it as Markdown, so no tag may close.
    quoted = json.dumps(value, ensure_ascii=False).replace(">", "\\u003e")
    return _UNPRINTABLE.sub(lambda code: f"\\u{ord(code[0]):04x}", quoted)
