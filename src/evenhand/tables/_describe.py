"""A first look at a table, before anyone has said what its columns mean."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.options import DECISIONS, READING, Options, takes
from evenhand.stats import Floats, Integers
from evenhand.tables import limits
from evenhand.tables._counts import UNKNOWN
from evenhand.tables._dates import is_date
from evenhand.tables._engines.columns import Texts
from evenhand.tables._engines.query import Progress, Query, Text
from evenhand.tables._engines.sources import open_parts
from evenhand.tables._folding import clean_value, fold, fold_value
from evenhand.tables._formats.files import Scratch
from evenhand.tables._number_columns import proven_mark
from evenhand.tables._numbers import as_float, is_number, reading
from evenhand.tables._sampling import Sample, asking, draw_rows
from evenhand.tables._scan import Scan
from evenhand.tables._spec import CountSpec
from evenhand.tables._values import categories, is_code, looks_missing, truths_among

ColumnKind = Literal["yes_no", "number", "category", "date", "text", "empty"]

_COMMONEST = 50
_SAMPLE = 100_000
_GLANCE = 2000
_FEW_VALUES = 200
_ID = re.compile(r"(^|[\W_])(id|no|key|rownames|index)$")


@dataclass(frozen=True, kw_only=True)
class ColumnSummary:
    name: str
    #: "text" is an id or free text: most of its values are different.
    kind: ColumnKind
    #: Values once their spellings are merged, and empty cells.
    distinct: int
    missing: int
    #: Up to 50 values with their rows, commonest first. For ids and free text these are personal data.
    commonest: tuple[tuple[str, int], ...]
    #: Values such as NA and ?, which are probably meant for ``--missing``. The kind is judged without them.
    markers: tuple[str, ...] = ()
    lowest: float | None = None
    highest: float | None = None


@dataclass(frozen=True, kw_only=True)
class Description:
    columns: tuple[ColumnSummary, ...]
    rows: int
    sources: tuple[str, ...]
    notes: tuple[Message, ...]


@takes(Options(DECISIONS["missing"], READING))
def describe_columns(
    data: Any,
    *,
    missing: Sequence[str] = (),
    progress: Progress | None = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Description:
    """Find a table's header, and say for each named column what kind it seems to be and what it holds.

    The kinds are suggestions for a person to confirm. No result depends on them. In a table of over 100,000 rows, a
    column of more than 200 values is described from a sample of that many rows.

    Parameters
    ----------
    data
        A path, several paths, a frame or a mapping of columns.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    Description
        The number of rows, and a summary of each column.

    Examples
    --------
    >>> [column.kind for column in describe_columns({"age": [31, 45, 52], "hired": ["yes", "no", "no"]}).columns]
    ['number', 'yes_no']
    """
    reading = READING.among(locals())
    spec = CountSpec.from_options(missing=missing, **reading)
    with Scratch() as scratch:
        parts = open_parts(data, {}, spec.read, scratch)
        names = {fold(name): name for name in parts[0].header if name}
        scan = Scan(parts, spec, progress, map(Text, names.values()))
        ranks, total = _drawn(scan) if names else (None, 0)
        if not names or not len(rows := scan.load(ranks)):
            raise InputError(msg("The table has a header but no rows."))

        def summary(name: str) -> ColumnSummary:
            texts = rows.texts[Text(name)].trimmed()
            if ranks is None or len(texts.labels) > _FEW_VALUES:
                return _summary(scan, name, texts, np.ones(len(rows)))
            # A rare group or decision must not be missed.
            cells = asking(scan, Query((Text(name),))).tally()
            return _summary(scan, name, cells.texts[Text(name)], cells.figures["rows"])

        return Description(
            columns=tuple(map(summary, names.values())),
            rows=total or len(rows),
            sources=tuple(part.name for part in parts if part.name),
            notes=tuple(note for part in parts for note in part.notes),
        )


def _drawn(scan: Scan) -> tuple[list[Integers] | None, int]:
    """The rows to load from each part of a long table, and how many it has. It is counted by its plainest column."""
    part = scan.parts[0]
    first = part.first(_GLANCE, [part.index(key.column) for key in scan.query.texts])
    values = [len(set(cells)) for cells in zip(*first, strict=True)]
    if len(first) < _GLANCE or min(values) > _FEW_VALUES:
        return None, 0
    cells = asking(scan, Query((scan.query.texts[values.index(min(values))],))).tally_by_part()
    drawn = draw_rows(scan, cells, np.ones(len(cells), np.bool_), Sample(_SAMPLE))
    return drawn.ranks, drawn.total


def _summary(scan: Scan, name: str, texts: Texts, rows: Floats) -> ColumnSummary:
    texts = texts.trimmed()
    if len(texts.labels) > limits.GROUPS:
        # Too many to be groups, so their spellings are not worth merging.
        texts = texts.relabel(str) if len(scan.parts) > 1 else texts
        codes, labels = np.where(texts.test(scan.missing_test(name)), UNKNOWN, texts.codes), list(texts.labels)
    else:
        codes, labels, _ = categories(texts, rows, scan.missing_test(name), name)
    counts = np.bincount(codes + 1, rows, minlength=len(labels) + 1)[1:]
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    markers = [labels[at] for at in order[: limits.GROUPS] if looks_missing(labels[at])]
    values = [labels[at] for at in order if labels[at] not in markers]
    kind = _kind(name, values, int(counts.sum()))
    span = _numbers(values, scan) if kind == "number" else []
    return ColumnSummary(
        name=name,
        kind=kind,
        distinct=len(order),
        missing=int(rows.sum() - counts.sum()),
        commonest=tuple((clean_value(labels[at]), int(counts[at])) for at in order[:_COMMONEST]),
        markers=tuple(markers),
        lowest=min(span, default=None),
        highest=max(span, default=None),
    )


def _kind(name: str, values: Sequence[str], filled: int) -> ColumnKind:
    if not values:
        return "empty"
    some = values[:: 1 + len(values) // limits.GROUPS]
    if set(map(fold_value, some)) <= truths_among(some).keys():
        return "yes_no"
    if all(is_date(value.strip()) for value in some):
        return "date"
    if _ID.search(fold(name)) and 2 * len(values) > filled:
        return "text"
    if all(is_number(value) and not is_code(value) for value in some):
        return "number"
    return "text" if len(values) > _COMMONEST and 5 * len(values) > filled else "category"


def _numbers(values: Sequence[str], scan: Scan) -> list[float]:
    mark = scan.spec.read.decimal or proven_mark(values[: limits.GROUPS]) or scan.parts[0].usual_mark or "point"
    numbers = None
    if mark == "point":
        with suppress(ValueError):  # Plain numbers, the usual case, are read many times faster so.
            numbers = list(map(float, values))
    numbers = numbers or [as_float(number) for value in values if (number := reading(value).under(mark))]
    return [number for number in numbers if abs(number) <= limits.MAGNITUDE]
