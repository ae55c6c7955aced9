"""From ranks to sums of exposure, by query and group. No rank leaves its engine."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing._repeats import clustered_size, effective_size
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats, Mask, add_up, divide
from evenhand.tables import CountTable, Summable, SummableRows, Summed, Term, settled

#: Fewer lists than this say too little of how the ranks are numbered.
_SEVERAL_LISTS = 3


@dataclass(frozen=True, eq=False)
class Ranks:
    """The table's one stratum is the query. Its further sums are "exposure", "square", "cube" and "top"."""

    table: CountTable
    rows: SummableRows
    #: The rank, from 1.
    place: Term
    #: By query: the weighted mean exposure, and its second and third moments about that.
    mean: Floats
    variance: Floats
    third: Floats
    #: By query: the share of its rows that are at the top, and its best rank.
    top: Floats
    first: Floats
    #: Whether every list has each rank once, from its first on, and no weights.
    unbroken: bool

    def design_effects(self, group: NDArray[np.intp], groups: int) -> Floats:
        """How far people in several lists multiply each group's variance. ``group`` is -1 to leave a cell out."""
        table, rows, used = self.table, self.rows, group >= 0
        if table.repeats is None or not used.any():
            return np.ones(groups)

        def by_group(values: Floats) -> Floats:
            return add_up(group[used], values[used], groups)

        expected, weight, squared = (
            self.mean[table.codes[:, -1]],
            by_group(table.weight),
            by_group(table.weight_squared),
        )
        lead = np.nan_to_num(divide(by_group(table.sums["exposure"] - table.weight * expected), weight))
        residual, by = _exposure(self.place) - rows.of_cell(expected + lead[group]), rows.of_cell(group)
        alone = rows.add_up([residual * residual], by=by, where=by >= 0, times=rows.weight).dense(groups).sums[:, 0]
        together = rows.spread([Term.of(1), residual], by=by, where=by >= 0).dense(groups).products
        pairs, agreement = (together[:, 0, 0] - squared).clip(0), together[:, 1, 1] - alone
        # A small group says little of how far one person's places agree, so it is held to what all groups show.
        pooled = np.nan_to_num(divide(agreement.sum() * squared.sum(), alone.sum() * pairs.sum()), nan=1).clip(0, 1)
        size = clustered_size(weight, squared, pairs, alone, agreement, pooled)
        return np.nan_to_num(divide(effective_size(weight, squared), size), nan=1).clip(1)


def read_ranks(rows: SummableRows, typed: str, column: str, top: int) -> Ranks:
    table, place = rows.table, rows.number(typed)
    query, found, notes = table.codes[:, -1], _summed(rows, place, top), list(table.notes)
    first, last = _ends(query, found)
    # Lists that count from 0 have as many rows there as at any rank. A 0 for "not ranked" has more, or none.
    if np.nanmin(first) == 0 and _starts_at_zero(rows, place, first, last, add_up(query, found.sums[:, 5])):
        place += 1
        found = _summed(rows, place, top)
        first, last = _ends(query, found)
        notes.append(msg("The ranks in {column:q} start at 0, which was read as the top.", column=column))
    _check(column, first, last, odd=bool(found.sums[:, 6].any()))
    notes += settled(_doubts(table, column, first, last, add_up(query, table.sums["people"])), insist=table.insisted)
    return _ranks(replace(table, notes=tuple(notes)), rows, place, found)


def closed_up(ranks: Ranks, kept: Mask, top: int) -> Ranks:
    """The lists as they would be without a few people, whose places would otherwise be those left over."""
    rows, query = ranks.rows, ranks.table.codes[:, -1]
    lists = int(query.max()) + 1
    taken = rows.add_up([1], by=ranks.place * lists + rows.of_cell(query), where=rows.of_cell(~kept)).keys
    places, owners = np.divmod(np.sort(taken).astype(np.int64), lists)
    rows, place = rows.only(kept), ranks.place
    while len(places):
        own, first = np.unique(owners, return_index=True)
        gone = np.full(lists, np.finfo(np.float32).max, float)
        gone[own] = places[first]
        place -= rows.of_cell(gone[query[kept]]) < ranks.place
        places, owners = np.delete(places, first), np.delete(owners, first)
    return _ranks(rows.table, rows, place, _summed(rows, place, top))


def _exposure(place: Term) -> Term:
    return math.log(2) / (place.clip(1) + 1).log()


def _summed(rows: Summable, place: Term, top: int) -> Summed:
    exposure, cells = _exposure(place), len(rows.table)
    square, odd = exposure * exposure, (place * 2).floor() < place * 2
    terms = [exposure, square, square * exposure, place <= top, place, place < 1, odd]
    return rows.add_up(terms, by=rows.of_cell(np.arange(cells)), extremes=True).dense(cells)


def _ends(query: NDArray[Any], found: Summed) -> tuple[Floats, Floats]:
    first, last = np.full((2, int(query.max()) + 1), np.nan)
    np.fmin.at(first, query, found.low[:, 4])
    np.fmax.at(last, query, found.high[:, 4])
    return first, last


def _ranks(table: CountTable, rows: SummableRows, place: Term, found: Summed) -> Ranks:
    by_query = partial(add_up, table.codes[:, -1])
    (first, last), weight = _ends(table.codes[:, -1], found), by_query(table.weight)
    sums = dict(zip(("exposure", "square", "cube", "top"), found.sums.T, strict=False))
    mean, square, cube, at_top = (np.nan_to_num(divide(by_query(values), weight)) for values in sums.values())
    size, people = effective_size(weight, by_query(table.weight_squared)), by_query(table.sums["people"])
    variance = (square - mean**2).clip(0) * size / np.maximum(size - 1, 1)
    run = (last - first + 1 == people) & (2 * by_query(found.sums[:, 4]) == people * (first + last))
    table, third = replace(table, sums={**table.sums, **sums}), cube - 3 * mean * square + 2 * mean**3
    return Ranks(table, rows, place, mean, variance, third, at_top, first, bool(run.all() and not table.weight_column))


def _starts_at_zero(rows: Summable, place: Term, first: Floats, last: Floats, at_zero: Floats) -> bool:
    query = rows.table.codes[:, -1]
    crowded = at_zero.sum() > 1.5 * np.nansum(add_up(query, rows.table.weight) / (last + 1))
    # Rows that are missing take a list's second place about as often as its first, but "not ranked" never does.
    with_second = rows.add_up([1], by=rows.of_cell(query), where=Term.all([place > 0, place < 2])).keys
    lack_second = np.setdiff1d(np.flatnonzero(first == 0), with_second)
    occasional = (first == 1).sum() > 2 * len(lack_second) + max(2, len(first) / 20)
    return bool(2 * (first == 0).sum() > len(first) and not (crowded or occasional))


def _check(column: str, first: Floats, last: Floats, *, odd: bool) -> None:
    if odd:
        message = msg(
            "The column {column:q} has decimals, as a score does. Give each row's place in its list: 1, 2, 3 and so "
            "on.",
            column=column,
        )
    elif np.nanmin(first) < 1:
        message = msg(
            "The column {column:q} has the rank {value}, but the top is 1. If it means “not ranked”, name it with "
            "--missing, or give those rows the last place.",
            column=column,
            value=float(np.nanmin(first)),
        )
    elif not (last > first).any():
        message = msg(
            "No list has two different ranks in {column:q}. Does --query name the list that a row is in?", column=column
        )
    else:
        return
    raise InputError(message, "rank")


def _doubts(table: CountTable, column: str, first: Floats, last: Floats, people: Floats) -> Iterator[InputError]:
    whole = not (table.rows.left_out or table.weight_column)
    if whole and len(first) >= _SEVERAL_LISTS and 2 * (first > 2).sum() > len(first):
        message = msg(
            "Most lists have nobody at the top of {column:q}, so it may be a score. Give each row's place in its own "
            "list, from 1.",
            column=column,
        )
        yield InputError(message, "rank")
    if not (table.repeats or table.count_column) and people.sum() >= 2 * np.nansum(last) and (people > 2).any():
        message = msg(
            "Each value of {column:q} has several rows at one rank, as if it held several lists. Name a column that "
            "tells the lists apart with --query, or the person with --id. If {rank:q} is a rating, give each "
            "row's place instead, with 1 for the best.",
            rank=column,
            column=table.strata[-1].column,
        )
        yield InputError(message, "query")
