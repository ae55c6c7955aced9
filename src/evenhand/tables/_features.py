"""Columns whose kind nobody has stated: numbers if every value is one, and otherwise labels."""

import math
import re
from collections.abc import Sequence

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._doubts import settled
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Number, Query, Resolution, Text
from evenhand.tables._folding import clean
from evenhand.tables._formats.sheets import cell_text
from evenhand.tables._lookalikes import only_look_like_numbers
from evenhand.tables._lost_points import lost_points
from evenhand.tables._numbers import is_number
from evenhand.tables._scan import Scan
from evenhand.tables._stray_codes import may_be_code
from evenhand.tables._values import ZERO_OR_MISSING, is_code, is_spaced_dash, looks_missing, numbers_made_dates

# Rows from which to guess whether a feature is numeric. The guess is then checked on the others.
_GLANCE = 1000
_STRETCH_BITS = 6
_POINTED, _FEWEST_NUMBERS = re.compile(r"\d{1,4}\.\d{1,4}"), 5
#: As such a date is saved in a CSV: 05.Tem, or Jul-05.
_DAY_AND_MONTH = re.compile(r"\d\d?[. -]+[^\W\d]{3,4}|[^\W\d]{3,4}[. -]+\d\d")


def first_values(scan: Scan, name: str) -> list[str]:
    """The different texts of a column's first rows, but for those that are or look missing."""
    part = scan.parts[0]
    first = {text for (text,) in part.first(_GLANCE, [part.index(name)])}
    is_missing = scan.missing_test(name)
    values = [text for text in first if not is_missing(text) and not looks_missing(text)]
    if any(map(is_spaced_dash, first)) and not is_missing("-") and values and all(map(is_number, values)):
        message = msg(
            "The numbers in {column:q} have dashes among them. {advice}", column=scan.name(name), advice=ZERO_OR_MISSING
        )
        raise InputError(message, "missing")
    return values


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
    first = first_values(scan, name)
    settled(lost_points(first, scan.name(name), scan.parts[0].origin), insist=scan.spec.insist)
    if all(is_number(text) and not is_code(text) for text in first) and not only_look_like_numbers(first):
        return Number(name, "guessed")
    _check_not_half_dates(first, scan.name(name))
    return scan.key(name)


def _check_not_half_dates(texts: Sequence[str], column: str) -> None:
    """A spreadsheet that expects a decimal comma makes a date of 5.07, and leaves 5.70 as text."""
    if sum(bool(_POINTED.fullmatch(text)) for text in texts) < _FEWEST_NUMBERS:
        return
    from evenhand.tables._dates import is_date

    others = sorted(text for text in texts if not is_number(text))
    if others and all(is_date(text) or _DAY_AND_MONTH.fullmatch(text) for text in others):
        raise numbers_made_dates(column, others[0])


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
