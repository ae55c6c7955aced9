"""A count table's cells in their one canonical form."""

from dataclasses import replace

import numpy as np

from evenhand.tables._counts import CountTable
from evenhand.tables._engines.columns import add_up, combine


def regrouped(table: CountTable) -> CountTable:
    """With cells that are alike added together, in the order of their keys, decision, outcome and bin."""
    keys = (*table.groups, *table.strata)
    splits = [(table.codes[:, at] + 1, len(key.labels) + 1) for at, key in enumerate(keys)]
    bins = len(table.bins.edges) if table.bins else 0
    cells, members = combine(
        [*splits, (table.decision, 2), (table.outcome + 1, 3), (table.bin + 1, bins + 1)], len(table.people)
    )
    people, weight, weight_squared, score_sum, score_squared = (
        add_up(cells, values, len(members))
        for values in (table.people, table.weight, table.weight_squared, table.score_sum, table.score_squared)
    )
    if table.bins and table.bins.exact:
        # A product is the same in every engine, where a long sum differs in its last digits.
        scores = table.bins.edges[table.bin[members]]
        score_sum, score_squared = weight * scores, weight * scores**2
    return replace(
        table,
        codes=table.codes[members],
        decision=table.decision[members],
        outcome=table.outcome[members],
        bin=table.bin[members],
        people=people.astype(np.int64),
        weight=weight,
        weight_squared=weight_squared,
        score_sum=score_sum,
        score_squared=score_squared,
    )
