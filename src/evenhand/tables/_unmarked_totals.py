"""Rows of a table of counts that add up the others, though no word says so."""

from collections.abc import Iterator, Sequence

import numpy as np

from evenhand.stats import Floats, Mask

#: A column's cells, and whether they are the groups that are compared.
Labels = tuple[Sequence[str], bool]

#: Smaller counts add up by chance.
_FEWEST = 20


def first_total(counts: Floats, labels: Sequence[Labels]) -> int | None:
    """The first row that counts the same people as others do.

    ``counts`` has a row for each of the table's, and a column for each kind of person, such as hired and not hired.
    ``labels`` are the table's other columns. Every kind must add up exactly, and one kind alone proves nothing.
    """
    if (counts.sum(axis=0) >= _FEWEST).sum() < 2:
        return None
    for marked in (*_by_label(counts, labels), *_by_outline(counts), *_by_breakdown(counts)):
        return int(marked.argmax())
    return None


def _differ(counts: Floats) -> bool:
    """An example that is made up with equal rates and round sizes adds up in many ways."""
    return bool(np.linalg.matrix_rank(counts) > 1)


def _by_label(counts: Floats, labels: Sequence[Labels]) -> Iterator[Mask]:
    """The rows with one label, such as the firm's name or none, hold as many as those with all the other labels."""
    whole = counts.sum(axis=0)
    for cells, are_groups in labels:
        names, codes = np.unique(cells, return_inverse=True)
        sums = np.zeros((len(names), len(whole)))
        np.add.at(sums, codes, counts)
        matching = (2 * sums == whole).all(axis=1)
        # Rows without a label may be subtotals and a grand total.
        matching[0] |= not names[0] and (3 * sums[0] == 2 * whole).all()
        if are_groups and not (sums % 5).any():
            # In a made-up example, one group is often as large as the rest.
            matching &= names == ""
        if len(names) > 2 and matching.sum() == 1 and _differ(sums):
            yield codes == matching.argmax()


def _by_outline(counts: Floats) -> Iterator[Mask]:
    """As in a compact pivot table: from top to bottom, a heading's row and then its parts. Or the parts first."""
    for step in (1, -1):
        rows, heads, at = counts[::step], np.zeros(len(counts), np.bool_), 0
        while at < len(rows) and (ends := np.flatnonzero((rows[at + 1 :].cumsum(axis=0) == rows[at]).all(axis=1))).size:
            heads[at] = True
            at += int(ends[-1]) + 2
        if at == len(rows) and 2 < 2 * heads.sum() < len(rows) and _differ(rows):
            yield heads[::step]


def _by_breakdown(counts: Floats) -> Iterator[Mask]:
    """The same people by sex, and then by race, in one column, as audits are published."""
    running, sizes = counts.cumsum(axis=0), counts.sum(axis=1)
    for times in (2, 3):
        cuts = [np.flatnonzero((times * running == part * running[-1]).all(axis=1)) for part in range(1, times)]
        if all(cut.size for cut in cuts) and (counts > 0).all(axis=1).any():
            blocks = np.split(sizes, [cut[0] + 1 for cut in cuts])
            if min(map(len, blocks)) > 1 and len({tuple(np.sort(one)) for one in blocks}) == times and _differ(counts):
                yield np.arange(len(counts)) > cuts[0][0]
