"""A control's numbers are kept as labels, which outlive the file that showed what 36,065 means."""

from collections.abc import Iterator, Sequence

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Integers
from evenhand.tables._engines.columns import Texts
from evenhand.tables._number_columns import proven_mark
from evenhand.tables._numbers import Mark, is_number, reading
from evenhand.tables._twins import ByFile
from evenhand.tables._values import FEW_VALUES


def unambiguous(texts: Texts, parts: Integers, decimal: Mark | None, usual: Sequence[Mark | None]) -> Texts:
    """With 36,0650 for a 36,065 that has decimals, and 1020 for a 1.020 that has none. ``usual`` is by part."""
    if not any(("," in label or "." in label) and reading(label).is_ambiguous for label in texts.labels):
        return texts
    codes, labels = texts.codes.astype(np.int64), list(texts.labels)
    for part in np.unique(parts).tolist():
        own = texts.take(rows := parts == part).trimmed()
        mark = decimal or proven_mark(own.labels) or usual[part]
        # A point is what a label is taken to have.
        if mark == "comma" and len(own.labels) > FEW_VALUES and _are_numbers(own.labels):
            codes[rows] = own.codes + len(labels)
            labels += map(_plain, own.labels)
    return Texts(codes, labels).trimmed().relabel(str)


def _plain(label: str) -> str:
    if not (found := reading(label)).is_ambiguous or found.unit:
        return label
    return f"{label.strip()}0" if "," in label else label.replace(".", "")


def _are_numbers(labels: Sequence[str]) -> bool:
    return all(is_number(label) for label in labels if any(map(str.isdigit, label)))


def two_marks(files: ByFile, column: str) -> Iterator[InputError]:
    """One file's 36.065 beside another's 41,250 would be read under one mark, and be a thousand times too large."""
    numbers = [sorted(own) for own in files if _are_numbers(list(own))] if len(files) > 1 else []
    point, comma = (
        next((label for own in numbers for label in own if sign in label and proven_mark(own) != other), None)
        for sign, other in ((".", "comma"), (",", "point"))
    )
    if point and comma:
        message = msg(
            "The column {column:q} has {one:q} in one file and {other:q} in another. Save them with one decimal mark, "
            "or as xlsx, and count them again.",
            column=column,
            one=point,
            other=comma,
        )
        yield InputError(message)
