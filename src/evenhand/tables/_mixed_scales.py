"""Numbers from two sources, such as one month's scores from 0 to 1 and the next's from 0 to 100."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._as_read import SEVERAL, Reading
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Number
from evenhand.tables._folding import positions
from evenhand.tables._headings import names_a_code, names_an_id
from evenhand.tables._number_columns import two_ways
from evenhand.tables._numbers import Mark, as_float, reading
from evenhand.tables._twins import split_in_two
from evenhand.tables._values import FEW_VALUES
from evenhand.tables._whereabouts import cell_place

#: Scales are this many times apart or more, and no distribution thins out so many times over at one point.
_APART, _CLIFF = 5, 8
#: The fewest different fractions that make a scale, and the fewest scores that show a file's.
_STEPS, _FEWEST = 8, 5
_THOUSAND, _GLANCE = 1000, 100
#: Less than the 60 of hours and minutes, and more than one office's pay is of another's.
_OTHER_UNIT = 40


class FileScales:
    """Compares the numbers of a table's files, as a pass comes to each."""

    def __init__(self, decimal: Mark | None) -> None:
        self._thousands = defaultdict[Number, _Thousands](lambda: _Thousands(decimal))
        self._spans: list[Span] = []
        self._is_judged = False

    def add(self, entries: Entries, numbers: Sequence[Number], score: Number | None, part: Part) -> None:
        for number in numbers:
            self._thousands[number].add(entries, number, part)
        if score and score in entries.low and not self._is_judged and (span := _span_of(entries, score, part.name)):
            self._spans.append(span)

    def doubts(self, column: str, threshold: float | None) -> Iterator[InputError]:
        """At the end of a pass. Only the first one that saw the scores raises any."""
        spans, self._spans = self._spans, []
        self._is_judged |= bool(spans)
        return files_on_other_scales(spans, column, threshold)


class Span(NamedTuple):
    """The scores of one file."""

    high: float
    low: float
    mean: float
    rows: float
    name: str | None


def _span_of(entries: Entries, score: Number, name: str | None) -> Span | None:
    """None for a file with no scores."""
    figures, low = entries.figures, entries.low[score]
    used = figures["kept"] & ~np.isnan(low)
    rows = figures["rows"][used].sum() if "rows" in figures else used.sum()
    if not rows:
        return None
    if "rows" not in figures:
        return Span(float(low[used].max()), float(low[used].min()), float(low[used].mean()), rows, name)
    mean = figures["score_sum"][used].sum() / (figures["weight"][used].sum() or 1)
    return Span(float(figures["high"][used].max()), float(low[used].min()), float(mean), rows, name)


def files_on_other_scales(spans: Sequence[Span], column: str, threshold: float | None) -> Iterator[InputError]:
    below = 0.0
    for small, large in pairwise(sorted(spans, key=lambda span: span.high)):
        below += small.rows
        # The highest of a few scores says little of their scale, unless all are under 1.
        if below < (_FEWEST if small.high <= 1 else SEVERAL) or large.rows < _FEWEST:
            continue
        # A table that was sorted by score, or cut at a threshold, goes on where the last file ended.
        is_cut = threshold is not None and small.high < threshold <= large.low
        follows_on = 1 < small.high <= large.low and (is_cut or large.low <= 1.25 * small.high)
        is_apart = small.high > 0 and large.high > max(1, _APART * small.high) and large.mean > 2 * small.high
        if is_apart and not follows_on:
            message = msg(
                "The scores in {column:q} go up to {small} in {one:q}, and to {large} in {other:q}, so they seem to be "
                "on different scales. Put them on one, or give the files one at a time.",
                column=column,
                small=small.high,
                one=small.name,
                large=large.high,
                other=large.name,
            )
            yield InputError(message, "score")
            return


def columns_in_other_units(parts: Sequence[Part], columns: Iterable[str], decimal: Mark | None) -> Iterator[InputError]:
    """pandas saves a duration as days in a workbook, and as milliseconds in JSON. Pay may be in thousands in one."""
    columns = [name for name in columns if not (names_an_id(name) or names_a_code(name))]
    if len(parts) < 2 or not columns or not all(positions(name, part.header) for part in parts for name in columns):
        return
    firsts = [part.first(_GLANCE, list(map(part.index, columns))) for part in parts]
    for at, column in enumerate(columns):
        labels = [{cells[at] for cells in rows} for rows in firsts]
        if max(map(len, labels)) <= FEW_VALUES:
            yield from split_in_two([set(filter(_is_lengthened_or_short, own)) for own in labels], column)
        seen = (
            (_sizes([cells[at] for cells in rows], decimal or part.usual_mark), part)
            for rows, part in zip(firsts, parts, strict=True)
        )
        files = sorted(((sizes, part) for sizes, part in seen if sizes), key=lambda file: median_low(file[0]))
        for (small, one), (large, other) in pairwise(files):
            if median_low(large) >= _OTHER_UNIT * median_low(small) and large[len(large) // 10] > small[-1]:
                message = msg(
                    "{column:q} is about {small} {one}, and {large} {other}, so they seem to be in different "
                    "units. Put them in one.",
                    column=one.header[one.index(column)],
                    small=float(f"{median_low(small):.2g}"),
                    one=one.somewhere,
                    large=float(f"{median_low(large):.2g}"),
                    other=other.somewhere,
                )
                yield InputError(message)


def _is_lengthened_or_short(text: str) -> bool:
    """0.699999988 and 0.7 are one number, but 0.70 and 0.7 are read alike anyway."""
    return bool(re.fullmatch(r"\d+\.\d*[1-9]", text))


def _sizes(texts: Sequence[str], usual: Mark | None) -> list[float]:
    """The different sizes of a file's first numbers, in order. No sizes where they say nothing of its other rows."""
    found = [one for one in map(reading, texts) if one.is_number]
    mark = next((one.proves for one in found if one.proves), usual)
    if not mark and any(one.is_ambiguous for one in found):
        return []
    values = [as_float(one.under(mark or "point") or "0") for one in found]
    sizes = sorted(set(map(abs, values)) - {0})
    is_sorted = sorted(values) in (values, values[::-1])
    return [] if is_sorted or len(sizes) <= FEW_VALUES or 2 * len(found) < len(texts) else sizes


class _Thousands:
    """Refuses 58.837 as decimals in one file, where another has 58837 or 58,837 in that column."""

    def __init__(self, decimal: Mark | None) -> None:
        self._decimal = decimal
        #: A text that could be read in two ways and its file, by whether it was read as thousands.
        self._open: dict[bool, tuple[str, Part]] = {}
        self._has_large = False

    def add(self, entries: Entries, number: Number, part: Part) -> None:
        if number not in entries.low:
            return
        highest = entries.figures.get("high") if number.role == "score" else None
        is_large = bool((np.abs(entries.low[number] if highest is None else highest) >= _THOUSAND).any())
        self._has_large |= is_large
        cells = list(entries.texts[number].labels)
        if self._decimal and part.has_lines:
            # Told the mark, an engine reads the numbers itself, and hands back no text.
            cells += [cell for (cell,) in part.first(_GLANCE, [part.index(number.column)])]
        texts = part.origin.written([text for text in cells if "." in text or "," in text])
        if texts and all((found := reading(text)).is_ambiguous and not found.proves for text in texts):
            self._open.setdefault(is_large, (texts[0], part))
        if False not in self._open:
            return
        small, own = self._open[False]
        if self._has_large and not self._decimal:
            raise two_ways(small, cell_place(own.somewhere, number.column))
        if True in self._open and ("," in small) != ("," in self._open[True][0]):
            message = msg(
                "{column:q} has {one:q} in {path:q}, and {other:q} in {other_path:q}. One --decimal cannot fit both, "
                "so save the files with the same decimal mark.",
                column=number.column,
                one=small,
                path=own.name,
                other=self._open[True][0],
                other_path=self._open[True][1].name,
            )
            raise InputError(message, "decimal")


def shares_among_points(table: Reading) -> Iterator[InputError]:
    """The same within one table: fractions crowd up to 1, and then hardly any score follows until much larger ones."""
    if table.score is None or table.score_range is None or table.score_range[1] < _APART:
        return
    score, people = table.score, table.people
    below, above = (people[(score > low) & (score < high)].sum() for low, high in ((0.5, 1), (1, 1.5)))
    large = people[score >= _APART].sum()
    is_cliff = table.score_range[0] >= 0 and min(below, large) >= max(SEVERAL, _CLIFF * above)
    # A scale of a few steps may have 0.75 and then 2.
    if is_cliff and len(np.unique(score[(score > 0) & (score < 1)])) >= _STEPS:
        message = msg(
            "Some scores in {column:q} run from 0 to 1, and others up to {high}, so they seem to be on different "
            "scales. Put them on one.",
            column=table.score_column,
            high=table.score_range[1],
        )
        yield InputError(message, "score")
