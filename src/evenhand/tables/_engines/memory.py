"""The NumPy engine, for frames and small files."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.stats import Floats, Integers, add_up
from evenhand.tables import limits
from evenhand.tables._engines.columns import Column, Texts, as_texts, combine, renumber
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import (
    EXACT,
    PLACES,
    SUMS,
    Entries,
    Number,
    Progress,
    Query,
    Recoded,
    Sifted,
    Text,
    Wait,
    person_of,
    rounded,
)
from evenhand.tables._engines.summing import RowsAtHand, Summed, Summing
from evenhand.tables._engines.terms import Term
from evenhand.tables._formats.layout import Record

# Rows that are combined at a time, so that the work stays in the processor's cache.
_CHUNK = 1 << 16
# Rows that are turned into text at a time. Often only the first are wanted.
_ROWS = 1000
_PAIRED = 128


class Memory(Part):
    def __init__(self, header: Sequence[str], length: int, column: Callable[[int], Column]) -> None:
        self.header = tuple(header)
        self.length = length
        self.column = cache(column)
        #: The numbers and each row's cell, from the latest query that is to be revisited.
        self._counted: tuple[dict[Number, Floats], Integers] = {}, np.zeros(0, np.int64)

    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        if query.summing:
            return self._summed(query.summing)
        rows = self._read(query.keys, query)
        if query.only:
            rows = rows.take(self._selected(query))
        if query.revisited:
            tally, cells = _add_up(rows, query)
            self._counted = rows.low, cells
            return tally
        if not query.numbers and math.prod(len(texts.labels) for texts in rows.texts.values()) <= _CHUNK:
            return _count_few(rows.texts)
        if query.resolution.within and (score := query.number("score")):
            rows = rows.take(np.flatnonzero(query.resolution.holds(rows.low[score])))
        return _add_up(rows, query)[0]

    def _summed(self, asked: Summing) -> Entries:
        assert asked.used is not None
        numbers, cells = self._counted

        def leaf(term: Term, index: Any) -> Any:
            if term.operation == "number":
                return numbers[term.value][index]
            return term.value[index] if term.operation == "row" else term.value[asked.offset :].take(cells[index])

        rows, where = RowsAtHand(self.length, leaf), asked.where
        if not asked.used.all():
            where = Term("row", value=asked.used[cells]) & where
        if not (column := asked.person or asked.unnamed):
            return Entries({}, {}, {}, rows.summed(replace(asked, where=where)))
        ids = self._texts(Text(column)).relabel(lambda text: person_of(text, asked.no_id))
        where &= Term("row", value=ids.test(bool) == bool(asked.person))
        if asked.unnamed:
            return Entries({}, {}, {}, rows.summed(replace(asked, where=where)))
        chosen = rows.passing(where)
        keys, *sums = (rows.values(term, chosen) for term in (asked.by, *(t * asked.factor for t in asked.terms)))
        nothing = np.zeros((len(keys), 0))
        own = Summed(keys + 0.0, np.column_stack(sums), np.zeros((len(keys), 0, 0)), nothing, nothing)
        return Entries({Text(column): ids if chosen is None else ids.take(chosen)}, {}, {}, own)

    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        rows = self._read(query.keys, query)
        if query.selects:
            rows = rows.take(chosen := self._selected(query))
            rows.figures |= {"line": chosen + 1, "position": chosen}
        else:
            rows.figures["line"] = np.arange(1, self.length + 1)
        return rows

    def repeats(self, column: int, groups: Sequence[int], count: int) -> tuple[int, int, int]:
        return (self.length, self.length, 0) if self._all_differ(column) else super().repeats(column, groups, count)

    def repeats_throughout(
        self, column: int, groups: Sequence[int], count: int, later: Sequence[Part]
    ) -> tuple[int, int, int]:
        if not later and self._all_differ(column):
            return self.length, self.length, 0
        return super().repeats_throughout(column, groups, count, later)

    def _all_differ(self, column: int) -> bool:
        ids = self.column(column)
        ordered = np.sort(ids.codes if isinstance(ids, Texts) else ids)
        return bool((ordered[1:] != ordered[:-1]).all())

    def first(self, count: int, columns: Sequence[int] | None = None) -> list[list[str]]:
        return [cells for _, cells in self._rows(columns, min(count, self.length))]

    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Record]:
        return self._rows(columns, self.length)

    def _rows(self, columns: Sequence[int] | None, count: int) -> Iterator[Record]:
        chosen = [self.column(at) for at in (range(len(self.header)) if columns is None else columns)]
        for start in range(0, count, _ROWS):
            chunk = slice(start, min(start + _ROWS, count))
            texts = [one.take(chunk) if isinstance(one, Texts) else as_texts(one[chunk]) for one in chosen]
            cells = [[one.labels[code] for code in one.codes.tolist()] for one in texts]
            yield from enumerate(map(list, zip(*cells, strict=True)), start + 1)

    def _read(self, keys: Iterable[Text | Number], query: Query) -> Entries:
        rows = Entries({}, {}, {})
        for key in keys:
            if isinstance(key, Number):
                rows.low[key], rows.texts[key] = _numbers(self.column(self.index(key.column)), key, query)
            else:
                rows.texts[key] = self._texts(key)
        return rows

    def _texts(self, key: Text) -> Texts:
        if isinstance(key, Wait):
            start, end = (self._texts(stamp).whole_numbers(np.nan) for stamp in (key.start, key.end))
            codes = np.where(np.isnan(end - start), -1, np.searchsorted(key.cuts, end - start))
            return Texts.with_gaps(codes, range(len(key.cuts) + 1))
        column = self.column(self.index(key.column))
        if isinstance(key, Sifted):
            if not isinstance(column, Texts):
                return Texts(np.isnan(column).view(np.uint8), [key.OTHER, key.empty])
            holds = re.compile(key.pattern).search
            return column.relabel(lambda label: label if holds(label.lower()) else key.OTHER if label else key.empty)
        texts = as_texts(column)
        return texts.relabel(lambda label: str(key.codes.get(label, ""))) if isinstance(key, Recoded) else texts

    def _selected(self, query: Query) -> Integers:
        rows, passed = self._read((test.key for test in query.only), query), np.ones(self.length, np.bool_)
        for key, labels, inside in query.only:
            among = rows.texts[key].test(frozenset(labels).__contains__) == inside
            passed &= among | ~np.isnan(rows.low[key]) if isinstance(key, Number) else among
        chosen = np.flatnonzero(passed)
        return chosen if query.ranks is None else chosen[query.ranks[query.ranks < len(chosen)]]


def _numbers(column: Column, number: Number, query: Query) -> tuple[Floats, Texts]:
    """The values that are plainly good, and the text of the others."""
    if isinstance(column, Texts):
        return np.full(len(column.codes), np.nan), column
    values = _widened(column, number.cuts) if column.dtype == np.float32 else column.astype(np.float64, copy=False)
    good = (values >= (0 if number.role in ("count", "weight") else -limits.MAGNITUDE)) & (values <= limits.MAGNITUDE)
    if number.role == "count":
        good &= values == np.floor(values)
    for marker in query.missing:
        good &= values != marker
    if good.all():
        return values, Texts(np.zeros(len(values), np.uint8), [""])
    others = as_texts(column[~good])
    codes = np.zeros(len(values), np.int64)
    codes[~good] = others.codes.astype(np.int64) + 1
    return np.where(good, values, np.nan), Texts(codes, ["", *others.labels])


def _widened(column: NDArray[np.float32], cuts: Sequence[float]) -> Floats:
    """32-bit numbers as they were written: 0.7 rather than 0.699999988, which a threshold of 0.7 would refuse."""
    values = column.astype(np.float64)
    for start in range(0, len(column), _CHUNK):
        narrow, wide = column[start : start + _CHUNK], values[start : start + _CHUNK]
        exact = wide.copy()
        for places in reversed(PLACES):
            short = np.copysign(np.floor(np.abs(exact) * 10.0**places + 0.5), exact) / 10.0**places
            np.copyto(wide, short, where=short.astype(np.float32) == narrow)
        for cut in cuts:
            if abs(cut) < np.finfo(np.float32).max.item():
                wide[narrow == np.float32(cut)] = cut
    return values


def _count_few(texts: dict[Text | Number, Texts]) -> Entries:
    """The common case: only a few combinations of texts to count."""
    length = len(next(iter(texts.values())).codes)
    shape = [len(column.labels) for column in texts.values()]
    counts = np.zeros(math.prod(shape), np.int64)
    for start in range(0, length, _CHUNK):
        combined = np.zeros(min(_CHUNK, length - start), np.min_scalar_type(len(counts)))
        for column, size in zip(texts.values(), shape, strict=True):
            combined *= size
            combined += column.codes[start : start + _CHUNK].astype(combined.dtype)
        counts += _occurrences(combined, len(counts))
    cells = np.flatnonzero(counts)
    codes = np.unravel_index(cells, shape) if cells.size else [cells] * len(shape)
    kept = {key: Texts(code, column.labels) for (key, column), code in zip(texts.items(), codes, strict=True)}
    return Entries(kept, {}, dict.fromkeys(SUMS, counts[cells].astype(np.float64)))


def _occurrences(codes: NDArray[Any], size: int) -> Integers:
    """Counting two bytes at a time is nearly twice as quick, while their pairs are few."""
    if size > _PAIRED or len(codes) < _CHUNK:
        return np.bincount(codes, minlength=size)
    pairs = np.bincount(codes.view(np.uint16), minlength=256 * size).reshape(size, 256)[:, :size]
    return np.asarray(pairs.sum(axis=0) + pairs.sum(axis=1))


def _add_up(rows: Entries, query: Query) -> tuple[Entries, Integers]:
    length = len(next(iter(rows.texts.values())).codes)
    factors = {
        number: np.nan_to_num(values, nan=1.0, copy=True) if np.isnan(values).any() else values
        for number, values in rows.low.items()
    }
    cells, members = combine(_splits(rows, factors, query), length)
    factors |= {number: np.nan_to_num(rows.low[number] - number.centre, nan=1) for number in factors if number.centre}
    tally = rows.take(members)
    sums: dict[tuple[Number, ...], Floats] = {}
    for name, powers in query.sums.items():
        if powers not in sums:
            product = None
            for number in powers:
                product = factors[number] if product is None else product * factors[number]
            sums[powers] = add_up(cells, product, len(members))
        tally.figures[name] = sums[powers]
    if score := query.number("score"):
        tally.figures["high"] = tally.low[score].copy()
        with np.errstate(invalid="ignore"):
            np.minimum.at(tally.low[score], cells, rows.low[score])
            np.maximum.at(tally.figures["high"], cells, rows.low[score])
    return tally, cells


def _splits(rows: Entries, values: dict[Number, Floats], query: Query) -> Iterator[tuple[NDArray[Any], int]]:
    for texts in rows.texts.values():
        if len(texts.labels) > 1:
            yield texts.codes, len(texts.labels)
    for number in query.numbers:
        if number.cuts:
            yield number.side(values[number]), len(number.cuts) + 1
        if number.role == "score":
            for bits in query.resolution.bits:
                raw, spare = rounded(values[number], bits).view(np.int64), EXACT - bits
                # Below 1e-308 a float's leading bits are not its first ones.
                yield renumber(raw if np.bitwise_or.reduce(raw) & (2**spare - 1) else raw >> spare)
