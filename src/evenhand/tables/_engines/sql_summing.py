"""Sums of terms as SQL. Each row is joined to its cell, which brings all that Python has made of its texts."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from evenhand.tables._engines.summing import Summed, Summing
from evenhand.tables._engines.terms import Term


class Match(NamedTuple):
    """One thing that tells cells apart: its SQL in a row, each cell's value as text, and the SQL that reads that."""

    of_row: str
    of_cells: Sequence[str]
    read: str


def spelled_number(number: float) -> str:
    """As both engines cast it back."""
    return repr(number) if math.isfinite(number) else {math.inf: "Infinity", -math.inf: "-Infinity"}.get(number, "NaN")


def sums_sql(
    asked: Summing,
    rows: str,
    matches: Sequence[Match],
    column: Callable[[Any], str],
    items: Callable[[Iterator[str]], str],
    person: str | None,
) -> str:
    assert asked.used is not None
    every = [*asked.terms, asked.factor, asked.where, asked.by]
    leaves = dict.fromkeys(leaf for term in every for leaf in term.leaves() if leaf.operation == "given")
    given = {leaf: f"g{at}" for at, leaf in enumerate(leaves)}
    # Cells that differ only in what is not matched, such as the size of their weights, mean the same.
    distinct = {tuple(match.of_cells[cell] for match in matches): cell for cell in np.flatnonzero(asked.used).tolist()}
    chosen = np.array(list(distinct.values())) + asked.offset
    values = [["" if x != x else repr(x) for x in leaf.value[chosen].astype(float).tolist()] for leaf in given]
    listed = items(":".join(["0", *labels, *rest]) for labels, *rest in zip(distinct, *values, strict=True))
    reads = [match.read for match in matches] + ["try_cast({} AS DOUBLE)"] * len(given)
    names = [*(f"m{at}" for at in range(len(matches))), *given.values()]
    fields = [
        read.replace("{}", f"split_part(item, ':', {at})") + f" AS {name}"
        for at, (read, name) in enumerate(zip(reads, names, strict=True), 2)
    ]
    same = " AND ".join(f"{match.of_row} = m{at}" for at, match in enumerate(matches)) or "true"

    def sql(term: Term) -> str:
        return f"CAST({term.sql(lambda leaf: given.get(leaf) or column(leaf.value))} AS DOUBLE)"

    terms = [f"t{at}" for at in range(len(asked.terms))]
    shown = [f"{sql(term)} AS {name}" for term, name in zip(asked.terms, terms, strict=True)]
    shown += [f"{sql(asked.factor)} AS f", f"{sql(asked.by)} AS bucket", f"{person or 0} AS person"]
    table = (
        f"SELECT {', '.join(shown)} FROM ({rows}) JOIN (SELECT {', '.join(['item', *fields])} FROM ({listed})) "
        f"ON {same} WHERE {sql(asked.where)} > 0"
    )
    factor = "" if asked.factor.is_constant(1) else "f * "
    if asked.unnamed:
        table = f"SELECT * FROM ({table}) WHERE person IS NULL"
    if asked.person:
        sums = ", ".join(f"sum({factor}{name}) AS {name}" for name in terms)
        table, factor = f"SELECT person, bucket, {sums} FROM ({table}) WHERE person IS NOT NULL GROUP BY 1, 2", ""
        if asked.apart:
            return table
    figures = [f"sum({factor}{name}) AS {name}" for name in terms]
    figures += [f"sum({factor}t{one} * t{other}) AS p{one}_{other}" for one, other in asked.pairs]
    figures += [f"{end}({name}) AS {end}_{name}" for end in ("min", "max") for name in terms if asked.extremes]
    return f"SELECT bucket, {', '.join(figures)} FROM ({table}) GROUP BY bucket"


def read_sums(asked: Summing, answer: Mapping[str, Any], floats: Callable[[Any], Any]) -> Summed:
    keys, width = floats(answer["bucket"]) + 0.0, len(asked.terms)

    def columns(prefix: str, count: int) -> Any:
        return np.array([floats(answer[f"{prefix}t{at}"]) for at in range(count)]).reshape(count, len(keys)).T

    pairs = [] if asked.apart else asked.pairs
    products = np.zeros((len(keys), *[width * bool(pairs)] * 2))
    for one, other in pairs:
        products[:, one, other] = products[:, other, one] = floats(answer[f"p{one}_{other}"])
    ends = (columns(end, width * asked.extremes) for end in ("min_", "max_"))
    return Summed(keys, columns("", width), products, *ends)
