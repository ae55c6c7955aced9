"""Sums of terms by a key: the question, and its answer for rows in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, Literal, NamedTuple

import numpy as np

from evenhand.stats import Floats, Integers, Mask, add_up
from evenhand.tables._engines.columns import renumber
from evenhand.tables._engines.terms import Term

# Rows that are worked on at a time, so that each step finds the last one's result in the processor's cache.
_CHUNK = 1 << 14


@dataclass(frozen=True, eq=False, kw_only=True)
class Summing:
    """Asks, in place of a query's cells, for sums over the rows of those cells that are ``used``."""

    terms: Sequence[Term]
    #: What each term, and each product of two, is multiplied by.
    factor: Term
    where: Term
    by: Term
    #: Whether the key is a whole number, which is quicker to group by.
    whole: bool = True
    #: The products of every two terms: for each key, or over all keys.
    products: Literal["by_key", "total"] | None = None
    #: Asks for the least and the greatest of each term too.
    extremes: bool = False
    #: A column of ids. The products are then of each person's sums. With ``apart``, those sums are the answer.
    person: str | None = None
    no_id: tuple[str, ...] = ()
    apart: bool = False
    #: A column of ids, to take only the rows that have none.
    unnamed: str | None = None

    #: The query's own answer, which of its cells are used, and where they lie in the arrays that terms are given.
    cells: Any = None
    used: Mask | None = None
    offset: int = 0

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations_with_replacement(range(len(self.terms)), 2)) if self.products else []


class Summed(NamedTuple):
    """An entry for each key that occurs, in ascending order. What was not asked for is empty."""

    keys: Floats
    #: Keys × terms.
    sums: Floats
    #: Keys × terms × terms, or with one entry for all keys.
    products: Floats
    low: Floats
    high: Floats

    def dense(self, size: int) -> "Summed":
        """With an entry for each whole number below ``size``. The extremes of an absent one are NaN."""

        def spread(values: Floats, empty: float) -> Floats:
            full = np.full((size, *values.shape[1:]), empty)
            full[self.keys.astype(np.intp)] = values
            return full

        products = spread(self.products, 0.0) if len(self.products) == len(self.keys) else self.products
        return Summed(
            np.arange(float(size)),
            spread(self.sums, 0.0),
            products,
            spread(self.low, np.nan),
            spread(self.high, np.nan),
        )


def joined(answers: Sequence[Summed], asked: Summing) -> Summed:
    """Several parts' answers as one."""
    keys, *figures = (np.concatenate(each) for each in zip(*answers, strict=True))
    distinct, at = np.unique(keys, return_inverse=True)

    def merged(values: Floats, merge: np.ufunc, start: float) -> Floats:
        found = np.full((len(distinct), *values.shape[1:]), start)
        merge.at(found, at, values)
        return found

    sums, products, low, high = figures
    products = merged(products, np.add, 0.0) if asked.products == "by_key" else products.sum(axis=0, keepdims=True)
    return Summed(
        distinct,
        merged(sums, np.add, 0.0),
        products,
        merged(low, np.minimum, np.inf),
        merged(high, np.maximum, -np.inf),
    )


class RowsAtHand:
    """Rows in memory. ``leaf`` gives a leaf's values at some of them."""

    def __init__(self, length: int, leaf: Callable[[Term, Any], Any]) -> None:
        self._length, self._leaf = length, leaf

    def chunks(self, terms: Sequence[Term], rows: Integers | None, size: int = _CHUNK) -> Iterator[list[Any]]:
        length = self._length if rows is None else len(rows)
        for start in range(0, length, size):
            span, done = slice(start, start + size), dict[Term, Any]()
            index = span if rows is None else rows[span]
            values = [term.computed(lambda leaf, index=index: self._leaf(leaf, index), done) for term in terms]  # type: ignore[misc]
            yield [each if np.ndim(each) else np.full(min(size, length - start), each) for each in values]

    def values(self, term: Term, rows: Integers | None = None) -> Any:
        return np.concatenate([values for (values,) in self.chunks([term], rows)] or [np.zeros(0)])

    def passing(self, test: Term) -> Integers | None:
        """The rows that pass, or None for all."""
        passed = True if test.is_constant(1) else self.values(test)
        return None if np.all(passed) else np.flatnonzero(passed)

    def summed(self, asked: Summing) -> Summed:
        rows, width = self.passing(asked.where), len(asked.terms)
        keys, codes = self._keys(asked, rows)
        size, plain = len(keys), asked.factor.is_constant(1)
        by_key = asked.products == "by_key" and size != 1
        sums = np.zeros((width, size))
        products = np.zeros((size if by_key else 1, *[width * bool(asked.products)] * 2))
        low, high = (np.full((width * asked.extremes, size), end) for end in (np.inf, -np.inf))
        step = max(_CHUNK, size)
        for number, values in enumerate(self.chunks([*asked.terms, *[asked.factor] * (not plain)], rows, step)):
            code = codes[number * step : (number + 1) * step]
            factor = None if plain else values.pop()
            weighted = values if plain else [each * factor for each in values]
            for at, each in enumerate(weighted):
                sums[at] += each.sum() if size == 1 else np.bincount(code, each, size)
                if asked.extremes:
                    np.minimum.at(low[at], code, values[at])
                    np.maximum.at(high[at], code, values[at])
            if by_key:
                for one, other in asked.pairs:
                    products[:, one, other] += np.bincount(code, weighted[one] * values[other], size)
                    products[:, other, one] = products[:, one, other]
            elif asked.products:
                stacked = np.array(values, np.float64)
                products[0] += (stacked if plain else np.array(weighted)) @ stacked.T
        return Summed(keys, sums.T, products, low.T, high.T)

    def _keys(self, asked: Summing, rows: Integers | None) -> tuple[Floats, Integers]:
        values = self.values(asked.by, rows)
        if not asked.whole:
            return np.unique(values + 0.0, return_inverse=True)
        codes, size = renumber(values.astype(np.int64, copy=False))
        keys = np.empty(size)
        keys[codes] = values
        return keys, codes


def over_people(people: Integers, own: Summed) -> Summed:
    """The products of each person's sums, added up by key. ``own`` has any number of entries for each person."""
    keys, key = np.unique(own.keys, return_inverse=True)
    person, count = renumber(people * len(keys) + key)
    totals = [add_up(person, values, count) for values in own.sums.T]
    key_of = np.empty(count, np.int64)
    key_of[person] = key
    terms = [Term("given", value=values) for values in totals]
    by, one = Term("given", value=keys[key_of]), Term.of(1)
    rows = RowsAtHand(count, lambda leaf, index: leaf.value[index])
    return rows.summed(Summing(terms=terms, factor=one, where=one, by=by, products="by_key"))
