"""A further pass, for a table in which a person has several rows: the sums over every two rows of one person."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import Message, msg, msgn
from evenhand.stats import Floats, Integers, Mask, add_up
from evenhand.tables import limits
from evenhand.tables._bins import counted
from evenhand.tables._counts import CountTable, Repeats, by_keys
from evenhand.tables._engines.columns import combine
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.query import NO_ID, UNBINNED, Entries, Pairing, Text, person_of
from evenhand.tables._engines.sheet_parts import SmallSheet
from evenhand.tables._meaning import Meaning, interpret
from evenhand.tables._scan import Scan

#: The pairs grow as the square of the pools, so a score's bins are joined into this many runs.
_SCORE_RUNS = 16


def with_repeats(table: CountTable, scan: Scan, tally: Entries, meaning: Meaning, cells: Mask) -> CountTable:
    """``table`` has a cell for each of the ``cells`` of the first pass, whose entries have this ``meaning``."""
    spec, parts = scan.spec, scan.parts
    assert spec.id
    edges = table.bins.edges if table.bins else np.zeros(0)
    runs = edges[np.unique(np.arange(1, _SCORE_RUNS) * len(edges) // _SCORE_RUNS)] if len(edges) else edges
    cuts = tuple(np.union1d(runs, scan.score.cuts if scan.score else []).tolist())
    # One person's rows may be in several files, and only here do they meet.
    in_engine = len(parts) == 1 and not isinstance(parts[0], Memory | SmallSheet)
    again = Scan(
        parts, spec, None, [] if in_engine else [Text(spec.id)], scan.query.further, scan.query.only, cuts=cuts
    )
    entries = again.tally(UNBINNED) if in_engine else again.load()
    theirs = interpret(again, entries)
    used = counted(theirs)

    def splits(of: Scan, found: Entries, read: Meaning, among: Mask) -> list[tuple[Integers, int]]:
        answers = [(values + 1, 3) for values in (read.decision, read.outcome) if values is not None]
        run = [(np.searchsorted(cuts, found.low[of.score], "right"), len(cuts) + 1)] if of.score else []
        every: list[tuple[NDArray[Any], int]] = [*by_keys(read.keys, read.codes), *answers, *run]
        return [(codes[among].astype(np.int64), size) for codes, size in every]

    both = zip(splits(scan, tally, meaning, cells), splits(again, entries, theirs, used), strict=True)
    pools, members = combine(
        [(np.append(ours, other), size) for (ours, size), (other, _) in both], len(table) + used.sum()
    )
    pool = np.full(len(entries), -1)
    pool[used] = pools[len(table) :]
    count, weight = (
        np.nan_to_num(entries.low[number]) if number else np.ones(len(entries))
        for number in (again.count, again.weight)
    )
    no_id = (*NO_ID, *(text.strip().lower() for text in spec.missing_of(scan.name(spec.id))))
    pairing = Pairing(spec.id, no_id, pool, count, weight)
    if in_engine:
        found = parts[0].tally(replace(again.query, resolution=UNBINNED, pairing=pairing)).figures
    else:
        found = _paired(entries, pairing, len(members))
    first, second, sums = found["first"].astype(np.int64), found["second"].astype(np.int64), found["sum"]

    def by_pool(mark: int) -> Floats:
        return add_up(first[second == mark], sums[second == mark], len(members))

    people = add_up(pool[used], theirs.people[used], len(members))
    if len(sums) > limits.CELLS:
        raise InputError(msg("With --id there are too many kinds of rows to pair. Use fewer --group columns."), "id")
    if not np.array_equal(people, by_pool(Pairing.ROWS)) or not people.all():
        raise InputError(msg("The table changed while it was being read. Save it to a file, and read that."))
    weights = entries.figures["weight"] if in_engine else count * weight
    pairs, own = second >= 0, pools[: len(table)]
    repeats = Repeats(
        scan.name(spec.id),
        add_up(pool[used], weights[used], len(members)),
        first[pairs],
        second[pairs],
        sums[pairs].clip(0),
    )
    persons = table.sums["people"] * (by_pool(Pairing.PERSONS) / people)[own]
    notes = (*table.notes, *_unnamed(repeats.column, int(by_pool(Pairing.UNNAMED).sum())))
    if not pairs.any():
        raise InputError(msg("The column {column:q} is empty. Name another with --id.", column=repeats.column), "id")
    return replace(table, repeats=repeats, pool=own, sums={**table.sums, "persons": persons}, notes=notes)


def _unnamed(column: str, rows: int) -> list[Message]:
    note = msgn(
        "{n} row has no {column:q}, and counts as a person of its own.",
        "{n} rows have no {column:q}, and each counts as a person of its own.",
        rows,
        column=column,
    )
    return [note] * bool(rows)


def _paired(rows: Entries, pairing: Pairing, pools: int) -> dict[str, Floats]:
    """What an engine answers to a `Pairing`, for rows in memory."""
    from scipy.sparse import coo_array, triu

    used = pairing.pool >= 0
    ids = rows.texts[Text(pairing.column)].take(used).relabel(lambda text: person_of(text, pairing.no_id))
    named, pool, count = ids.test(bool), pairing.pool[used], pairing.count[used]
    weight = count * pairing.weight[used]
    by_person = coo_array((weight[named], (ids.codes[named], pool[named])), (len(ids.labels), pools)).tocsr()
    products = triu(by_person.T @ by_person, format="coo")
    squares = add_up(pool, weight * pairing.weight[used] * named, pools)
    share = np.where(named, count / add_up(ids.codes, count, len(ids.labels))[ids.codes], count)
    marks = {Pairing.PERSONS: share, Pairing.ROWS: count, Pairing.UNNAMED: count * ~named}
    pairs = products.data - squares[products.row] * (products.row == products.col)
    return {
        "first": np.concatenate([products.row, np.tile(np.arange(pools), len(marks))]),
        "second": np.concatenate([products.col, np.repeat(list(marks), pools)]),
        "sum": np.concatenate([pairs, *(add_up(pool, values, pools) for values in marks.values())]),
    }
