"""Rows that would be counted as people: a merged cell's further rows, a second header, percentages and running sums."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._engines.part import Part
from evenhand.tables._folding import fold, shorten
from evenhand.tables._formats.layout import Record
from evenhand.tables._formats.origin import Merged
from evenhand.tables._headings import names_a_count, names_an_id
from evenhand.tables._marked_totals import summands
from evenhand.tables._numbers import is_number
from evenhand.tables._spec import CountSpec
from evenhand.tables._summary_signs import SAMPLE_ROWS, labelling
from evenhand.tables._values import looks_missing
from evenhand.tables._whereabouts import cell_place, merged_down

_PERCENT = re.compile(r"\(?(%|per ?cent(age)?|pct|yüzde(si)?|oran)\)?|% (of|within) .*|(row|column|col) %")
_CARRIED = re.compile(r"(carried|brought) (forward|over|fwd)|\b[bc]/f(wd)?\b|yek[üûu]n|devr[ei]|devir", re.IGNORECASE)
_DITTO = ('"', "''", "”", "〃", "ditto", '-"-', "-//-")
#: So many numbers show that a column holds no words.
_FEWEST_NUMBERS = 10
_TIMES_LONGER = 3


def not_people(part: Part, spec: CountSpec, first: Sequence[Sequence[str]]) -> Iterator[InputError]:
    """``first`` are the rows at the top."""
    counts = spec.side_by_side.counted if spec.side_by_side else [spec.count] if spec.count else []
    if merged := _merged_figure(part, counts):
        yield merged_down(merged.text, _place(part, merged))
    yield from _dittos(part, spec, first[:SAMPLE_ROWS])
    yield from _carried_forward(part, [*counts, *spec.amounts], first)
    yield from _summary_above(part, spec)
    if not counts:
        yield from _second_header(part, spec, first[:SAMPLE_ROWS])
        yield from _merged_people(part, spec)


def _place(part: Part, merged: Merged) -> Message:
    return cell_place(part.place(merged.lines[0]), merged.heading)


def _merged_figure(part: Part, names: Sequence[str]) -> Merged | None:
    headings = {part.header[part.index(name)] for name in names}
    return next((one for one in part.origin.merged if one.heading in headings and is_number(one.text)), None)


def _merged_people(part: Part, spec: CountSpec) -> Iterator[InputError]:
    """A list that is sorted by group and decision may merge each run too, but then not over the same rows."""
    if spec.id or not part.origin.merged:
        return
    merged = _merged_figure(part, [*spec.amounts, *filter(None, [spec.score])])
    if spec.decision and spec.groups:
        spans = defaultdict[str, dict[range, Merged]](dict)
        for one in part.origin.merged:
            spans[one.heading][one.lines] = one
        decided, grouped = (spans[part.header[part.index(name)]] for name in (spec.decision.column, spec.groups[0]))
        merged = merged or (next(iter(decided.values()), None) if decided.keys() <= grouped.keys() else None)
    if merged:
        problem = msg(
            "{value:q} ({place}) is merged down several rows, and each would count as a person. Keep one row for each "
            "person.",
            value=merged.text,
            place=_place(part, merged),
        )
        yield InputError(problem)


def _second_header(part: Part, spec: CountSpec, rows: Sequence[Sequence[str]]) -> Iterator[InputError]:
    """A survey's questions, say: words above numbers, beside a group and a decision that nobody else has."""
    labels = list(map(part.index, labelling(spec)))
    if not labels or len(rows) <= _FEWEST_NUMBERS or any(row[at] == rows[0][at] for at in labels for row in rows[1:]):
        return
    # A person has figures of their own.
    if any(is_number(rows[0][part.index(name)]) for name in (*spec.amounts, *filter(None, [spec.score]))):
        return
    for word, *below in zip(*rows[: _FEWEST_NUMBERS + 1], strict=True):
        if any(map(str.isalpha, word)) and not (is_number(word) or looks_missing(word)) and all(map(is_number, below)):
            problem = msg(
                "The first row, {text:q} ({place}), seems to be a second line of the header. Delete it.",
                text=shorten(" | ".join(filter(None, rows[0]))),
                place=part.place(next(iter(part.rows()))[0]),
            )
            yield InputError(problem)
            return


def _summary_above(part: Part, spec: CountSpec) -> Iterator[InputError]:
    """A row for each group, a gap, and then the header again above many more. Joined files have no gap."""
    if not (spec.groups and part.origin.repeated_headers):
        return
    if any(names_an_id(name) and cell for name, cell in zip(part.header, part.first(1)[0], strict=True)):
        return
    rows = list(islice(part.rows(list(map(part.index, spec.groups))), SAMPLE_ROWS))
    again, end, *_ = *sorted(part.origin.repeated_headers), math.inf
    above = {line: tuple(cells) for line, cells in rows if line < again}
    beneath = sum(again < line < end for line, _ in rows)
    if above and max(above) + 1 < again and len(set(above.values())) == len(above) <= beneath / _TIMES_LONGER:
        problem = msg(
            "The rows above the second header ({place}) seem to sum up those beneath it, and would count as people "
            "too. Delete them.",
            place=part.place(int(again)),
        )
        yield InputError(problem)


def _dittos(part: Part, spec: CountSpec, rows: Sequence[Sequence[str]]) -> Iterator[InputError]:
    for name in spec.keys:
        at = part.index(name)
        for mark in sorted({row[at] for row in rows[1:]}):
            if mark.strip().lower() in _DITTO:
                problem = msg(
                    "{value:q} ({place}) would count as a value of its own. If it means “as above”, write that out.",
                    value=mark,
                    place=cell_place(part.find({name: mark}), part.header[at]),
                )
                yield InputError(problem)


def _carried_forward(part: Part, figures: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[InputError]:
    """A printed list has its running sum at each page's end. A case may be carried over too, but adds up nothing."""
    labels = {cell for cell in set(chain(*rows)) if _CARRIED.search(cell)} if figures else set()
    if not labels:
        return
    values = summands([row[part.index(figures[0])] for row in rows])
    is_sum = (values > 0) & np.isclose(2 * values, values.cumsum(), rtol=1e-4)
    for row in compress(rows, is_sum):
        for heading, label in zip(part.header, row, strict=False):
            if label in labels:
                problem = msg(
                    "{value:q} ({place}) is the sum of the rows above it, which would count twice. Delete every such "
                    "row.",
                    value=label,
                    place=part.find({heading: label}),
                )
                yield InputError(problem)


def percent_rows(rows: Sequence[Record], part: Part) -> Iterator[InputError]:
    """Whole percentages look like counts, and would be added to them."""
    for at, cells in enumerate(zip(*(cells for _, cells in rows), strict=True)):
        marks = {cell for cell in set(cells) if _PERCENT.fullmatch(fold(cell))}
        others = [cell for cell in cells if cell not in marks]
        # Beside “flat”, “percent” is a kind of pay rise. Groups have a row of percentages each.
        are_counts = any(not cell or names_a_count(cell) or fold(cell) in ("number", "no.") for cell in set(others))
        if marks and others and (are_counts or len(set(others)) == len(others) or "%" in "".join(marks)):
            line, row = next(record for record in rows if record[1][at] in marks)
            problem = msg(
                "Rows of percentages, such as {text:q} ({place}), would be added to the counts. Delete them, or keep "
                "the counts with --where.",
                text=shorten(" | ".join(filter(None, row))),
                place=part.place(line),
            )
            yield InputError(problem, "where")
