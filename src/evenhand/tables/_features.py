"""Columns whose kind nobody has stated: numbers if every value is one, and otherwise labels."""

import math

import numpy as np

from evenhand.i18n import Message, msg
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Number, Query, Resolution, Text
from evenhand.tables._folding import clean
from evenhand.tables._formats.sheets import cell_text
from evenhand.tables._numbers import is_number
from evenhand.tables._scan import Scan
from evenhand.tables._stray_codes import may_be_code
from evenhand.tables._values import is_code, looks_missing

# Rows from which to guess whether a feature is numeric. The guess is then checked on the others.
_GLANCE = 1000
_STRETCH_BITS = 6


def first_values(scan: Scan, name: str) -> list[str]:
    """The different texts of a column's first rows, but for those that are or look missing."""
    part = scan.parts[0]
    first = {text for (text,) in part.first(_GLANCE, [part.index(name)])}
    is_missing = scan.missing_test(name)
    return [text for text in first if not is_missing(text) and not looks_missing(text)]


def values_throughout(scan: Scan, name: str) -> list[str]:
    """`first_values`, and from one more pass the least and greatest of each stretch of a column's numbers."""
    number, texts = Number(name, "score"), set(first_values(scan, name))
    if len(scan.parts) > 1 or len(scan.parts[0].first(_GLANCE, [scan.parts[0].index(name)])) == _GLANCE:
        for part in scan.parts:
            if ends := _plain_ends(part, name):
                texts |= ends
                continue
            cells = part.tally(Query((), (number,), resolution=Resolution(bits=(_STRETCH_BITS,))))
            texts |= {*cells.texts[number].labels, *map(cell_text, [*cells.low[number], *cells.figures["high"]])}
    is_missing = scan.missing_test(name)
    return [text for text in texts if not is_missing(text) and not looks_missing(text)]


def _plain_ends(part: Part, name: str) -> set[str]:
    """The least and greatest of numbers in memory, if neither may be a code. Then none between them is one."""
    column = part.column(part.index(name)) if isinstance(part, Memory) else None
    if not (isinstance(column, np.ndarray) and column.size):
        return set()
    ends = {float(end.reduce(column)) for end in (np.fmin, np.fmax)}
    texts = {f"{end:.15g}" for end in ends}
    return texts if all(map(math.isfinite, ends)) and not any(map(may_be_code, texts)) else set()


def guess(scan: Scan, name: str) -> Text | Number:
    if scan.spec.edges_of(name):
        return scan.key(name)
    numeric = all(is_number(text) and not is_code(text) for text in first_values(scan, name))
    return Number(name, "guessed") if numeric else scan.key(name)


def is_guessed(key: Text | Number) -> bool:
    return isinstance(key, Number) and key.role == "guessed"


def notes_on(scan: Scan, entries: Entries, key: Text | Number) -> list[Message]:
    """What was assumed of a column that was guessed to be numbers."""
    if not is_guessed(key):
        return []
    name = scan.name(key.column)
    if key in scan.not_numeric:
        return [msg("The column {column:q} was read as labels, since not all of it is plainly numbers.", column=name)]
    labels = entries.texts[key].trimmed().labels
    is_missing = scan.missing_test(name)
    markers = sorted({clean(text) for text in labels if looks_missing(text) and not is_missing(text)})
    note = msg(
        "Among the numbers of the column {column:q}, {values:q} were read as empty.", column=name, values=markers
    )
    return [note] * bool(markers)
