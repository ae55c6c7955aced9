"""A counted table that stays open, to be asked for sums of terms. Only the sums leave its engine."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from evenhand.stats import Mask
from evenhand.tables._bins import counted
from evenhand.tables._counts import CountTable, by_keys
from evenhand.tables._engines.columns import Texts, combine
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.query import NO_ID, UNBINNED, Entries, Number, Resolution, Text
from evenhand.tables._engines.sheet_parts import SmallSheet
from evenhand.tables._engines.summing import RowsAtHand, Summed, Summing, joined, over_people
from evenhand.tables._engines.terms import Term
from evenhand.tables._meaning import Meaning
from evenhand.tables._scan import Scan

_ALL, _NONE = Term.of(1), Term.of(0)


class Summable:
    """Sums over the people of a count table. This one knows only its cells, so each is a row.

    Every sum is weighted by the sampling weights. ``by`` is a term of whole numbers, and ``where`` a test.
    """

    def __init__(self, table: CountTable) -> None:
        self.table = table

    def of_cell(self, values: ArrayLike) -> Term:
        """A value for each of the table's cells, as a term of the rows in it."""
        return Term("given", value=np.asarray(values))

    def number(self, column: str) -> Term:
        raise KeyError(column)

    @cached_property
    def _people(self) -> Term:
        return self.of_cell(self.table.sums["people"])

    @cached_property
    def weight(self) -> Term:
        """Each person's sampling weight."""
        return self.of_cell(self.table.weight / self.table.sums["people"])

    def add_up(
        self,
        terms: Sequence[Term | float],
        *,
        by: Term = _NONE,
        where: Term = _ALL,
        times: Term = _ALL,
        weighted: bool = True,
        products: Literal["by_key", "total"] | None = None,
        extremes: bool = False,
        whole: bool = True,
    ) -> Summed:
        """Σ weight × ``times`` × each term, and if asked, × every two. Unless ``whole``, keys may be any numbers."""
        factor = self._people * (self.weight if weighted else _ALL) * times
        return self._ask(
            Summing(
                terms=list(map(Term.of, terms)),
                factor=factor,
                where=where,
                by=by,
                whole=whole,
                products=products,
                extremes=extremes,
            )
        )

    def spread(self, terms: Sequence[Term], *, by: Term = _NONE, where: Term = _ALL) -> Summed:
        """In ``products``, the sampling covariance of the weighted sums of terms whose mean is 0.

        That is Σ over people of the product of their own two sums. Cells alone cannot tell whether one person's rows
        agree, and take it that they do.
        """
        squared = self.of_cell(self.table.with_rows_agreeing().weight_squared)
        return self._ask(Summing(terms=terms, factor=squared, where=where, by=by, products="by_key"))

    def _ask(self, asked: Summing) -> Summed:
        return RowsAtHand(len(self.table), lambda leaf, index: leaf.value[index]).summed(asked)


class Revisited(Scan):
    """A scan whose cells keep their parts, so that each part can be asked about its own again."""

    def tally(self, resolution: Resolution | None = None) -> Entries:
        self.query = replace(self.query, resolution=UNBINNED, revisited=True)
        return self.tally_by_part()


class SummableRows(Summable):
    """Each question is one more pass over the rows."""

    def __init__(
        self, table: CountTable, scan: Scan, entries: Entries, meaning: Meaning, numbers: Mapping[str, Number]
    ) -> None:
        super().__init__(table)
        self._scan, self._entries, self._used = scan, entries, counted(meaning)
        self._numbers = {column: self._number(number) for column, number in numbers.items()}
        ours = []
        for key, own, code in zip(table.keys, meaning.keys, meaning.codes, strict=True):
            place = {label: at for at, label in enumerate(key.labels)}
            ours.append(np.array([*(place.get(label, -1) for label in own.labels), -1])[code])
        decision = np.zeros(len(entries), np.int8) if meaning.decision is None else meaning.decision.clip(0)
        splits = by_keys(table.keys, [np.append(*both) for both in zip(table.codes.T, ours, strict=True)])
        kinds, members = combine([*splits, (np.append(table.decision, decision), 2)], len(table) + len(entries))
        cell_of = np.zeros(len(members), np.int64)
        cell_of[kinds[: len(table)]] = np.arange(len(table))
        self._cell = cell_of[kinds[len(table) :]]

    def only(self, cells: Mask) -> Self:
        """The rows in some of the table's cells."""
        some = copy(self)
        some.table, some._used = self.table.take(cells), self._used & cells[self._cell]
        some._cell = (cells.cumsum() - 1).clip(0)[self._cell]
        return some

    def of_cell(self, values: ArrayLike) -> Term:
        return Term("given", value=np.asarray(values)[self._cell])

    def number(self, column: str) -> Term:
        return self._numbers[column]

    def _number(self, number: Number) -> Term:
        """What the engine reads, or else what Python made of the text."""
        values, read = self._entries.low[number], Term("number", value=number)
        written = self._entries.texts[number].test(bool) & ~np.isnan(values)
        return read.otherwise(Term("given", value=np.where(written, values, np.nan))) if written.any() else read

    def is_percent(self, column: str) -> bool:
        """Whether its numbers were written as percentages, and so read as shares."""
        return self._scan.name(column) in self._scan.percents

    def lacks(self, column: str) -> bool:
        """Whether somebody has no number in this column."""
        return bool(np.isnan(self._seen(column)).any())

    def typical(self, column: str) -> float:
        """One of its numbers. Sums of their distances from it keep the digits that large, close numbers would lose."""
        seen = np.sort(self._seen(column))
        return float(np.nan_to_num(seen[np.count_nonzero(~np.isnan(seen)) // 2]))

    def _seen(self, column: str) -> Any:
        return self._entries.low[next(self._numbers[column].leaves()).value][self._used]

    @cached_property
    def _people(self) -> Term:
        return self._number(self._scan.count) if self._scan.count else _ALL

    @cached_property
    def weight(self) -> Term:
        return self._number(self._scan.weight) if self._scan.weight else _ALL

    def spread(self, terms: Sequence[Term], *, by: Term = _NONE, where: Term = _ALL) -> Summed:
        scan, factor = self._scan, self._people * self.weight
        alone = Summing(terms=terms, factor=factor * self.weight, where=where, by=by, products="by_key")
        if not (column := scan.spec.id):
            return self._ask(alone)
        no_id = (*NO_ID, *(text.strip().lower() for text in scan.spec.missing_of(scan.name(column))))
        # One person's rows may be in several files, and only here do they meet.
        apart = len(scan.parts) > 1 or isinstance(scan.parts[0], Memory | SmallSheet)
        answers = self._answers(replace(alone, factor=factor, person=column, no_id=no_id, apart=apart))
        found = answers[0].summed
        if apart:
            people = Texts.join([each.texts[Text(column)] for each in answers]).relabel(str).codes
            found = over_people(people, Summed(*map(np.concatenate, zip(*(a.summed for a in answers), strict=True))))
        # Somebody without an id is a person of their own.
        unnamed = self._ask(replace(alone, no_id=no_id, unnamed=column))
        return joined([found, unnamed], alone)

    def _ask(self, asked: Summing) -> Summed:
        return joined([each.summed for each in self._answers(asked)], asked)

    def _answers(self, asked: Summing) -> list[Any]:
        scan, of_part = self._scan, self._entries.figures["part"]
        counts = [each > 0 for each in (self._people, self.weight) if asked.extremes and each is not _ALL]
        asked = replace(asked, where=Term.all([asked.where, *counts]))
        answers = []
        for at, part in enumerate(scan.parts):
            if self._used[own := np.flatnonzero(of_part == at)].any():
                summing = replace(asked, cells=self._entries.take(own), used=self._used[own], offset=int(own[0]))
                answers.append(part.tally(replace(scan.query, summing=summing)))
        return answers
