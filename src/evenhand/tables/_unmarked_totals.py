"""Rows of a table of counts that add up the others, though no word says so."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from evenhand.stats import Floats, Integers
from evenhand.tables._folding import fold
from evenhand.tables._headings import heading_words

#: A column's cells, and whether they are the groups that are compared.
Labels = tuple[Sequence[str], bool]

#: Smaller counts add up by chance.
_FEWEST = 20
#: Rounding that moves a sum by more than this share of it leaves too many ways to add up.
_COARSEST = 0.001
#: The most breakdowns that are sought in one column, the most rows in them, and the most luck that may explain one.
_BREAKDOWNS, _BREAKDOWN_ROWS, _CHANCE = 8, 100, 0.02
_A_PART = re.compile(r"\W*(of wh(ich|om)|thereof|bunlar(dan|[ıi]n içinde))\b", re.IGNORECASE)
_DIFFERENCE = re.compile("difference|gap|fark", re.IGNORECASE)
#: “All Saints” and “All other” are groups.
_EVERYBODY = re.compile(
    r"(all|tüm)( \w+)? (groups|ethnicities|races|ages|persons|people|applicants|candidates|staff|employees|students"
    r"|pupils|gruplar|adaylar|başvuranlar|çalişanlar)|all|overall|tümü|(.* )?(total|toplami?)"
)
#: These may be groups, so they must add up exactly.
_MAY_BE_EVERYBODY = re.compile("|persons|combined|every(one|body)|company|genel|herkes|her iki cinsiyet")
_WITH_UNKNOWN = 1.5


def first_total(counts: Floats, labels: Sequence[Labels], kinds: Sequence[str] = ()) -> int | None:
    """The first row that counts the same people as others do.

    ``counts`` has a row for each of the table's, and a column for each kind of person, such as hired and not hired.
    Or it has one column, and ``kinds`` names each row's kind. ``labels`` are the table's other columns. Every kind
    must add up, but for rounding, and one kind alone proves nothing.
    """
    rows = np.arange(len(counts))
    if kinds:
        counts, rows = _side_by_side(counts[:, 0], labels, kinds)
    filled = counts.any(axis=1)
    counts, rows = counts[filled], rows[filled]
    if (counts.sum(axis=0) >= _FEWEST).sum() < 2:
        return None
    labels = [([cells[row] for row in rows.tolist()], are_groups) for cells, are_groups in labels]
    # The last place that is written. Round thousands may be exact, but the check is then only a little looser.
    unit = next((10.0**-at for at in range(-3, 7) if np.allclose(counts.round(at), counts, rtol=1e-12, atol=0)), 0.0)
    checks = chain(
        _by_wording(counts, labels),
        _by_label(counts, unit, labels),
        _by_outline(counts, unit),
        _by_breakdown(counts, unit, labels),
        _by_neighbours(counts, labels),
        _rounded_to_fives(counts),
    )
    return next((int(rows[row]) for row in checks), None)


def _side_by_side(counts: Floats, labels: Sequence[Labels], kinds: Sequence[str]) -> tuple[Floats, Integers]:
    """Rows that differ only in their kind as one row, and where each such row starts."""
    names, codes = np.unique(kinds, return_inverse=True)
    seen: Counter[tuple[str, ...]] = Counter()
    places: dict[tuple[object, ...], int] = {}
    wide = []
    # Figures such as a rate differ between the kinds, and are no labels.
    telling = [cells for cells, are_groups in labels if are_groups or 2 * len(set(cells)) <= len(cells)]
    for row in zip(kinds, *telling, strict=True):
        seen[row] += 1
        wide.append(places.setdefault((seen[row], *row[1:]), len(places)))
    joined = np.zeros((len(places), len(names)))
    joined[wide, codes] = counts
    return joined, np.unique(wide, return_index=True)[1]


def _slack(total: Floats, rows: int, unit: float) -> Floats:
    """How far rounding may leave some rows from their total: over three standard deviations."""
    return np.asarray(np.minimum(unit * np.sqrt(rows), _COARSEST * np.abs(total)))


def _differ(counts: Floats) -> bool:
    """An example that is made up with equal rates adds up in many ways, and so does a table that was reweighed."""
    return bool(np.linalg.matrix_rank(counts, tol=_COARSEST * counts.max()) > 1)


def _by_wording(counts: Floats, labels: Sequence[Labels]) -> Iterator[int]:
    """“Of which” is a part of the row above. “All ethnic groups” also holds those whose group is not known."""
    for cells in (cells for cells, are_groups in labels if are_groups):
        yield from (row for row, cell in enumerate(cells) if row and _A_PART.match(cell))
        for row in (row for row in range(2, len(cells)) if _DIFFERENCE.fullmatch(cells[row])):
            if np.isclose(abs(counts[row - 2] - counts[row - 1]), abs(counts[row])).any():
                yield row
        for row in (0, len(cells) - 1) if len(set(cells)) == len(cells) > 2 else ():
            rest = counts.sum(axis=0) - counts[row]
            words = heading_words(cells[row].partition("(")[0])
            is_everybody = _EVERYBODY.fullmatch(words) and not re.search("other|diğer", words)
            if is_everybody and ((rest <= counts[row]) & (counts[row] <= _WITH_UNKNOWN * rest)).all():
                yield row


def _by_neighbours(counts: Floats, labels: Sequence[Labels]) -> Iterator[int]:
    """One subtotal, such as “Minority”, just above or beneath its parts. Made-up round figures add up by chance."""
    if len(counts) > _BREAKDOWN_ROWS:
        return
    groups = list(zip(*(cells for cells, are_groups in labels if are_groups), strict=True))
    for row, own in enumerate(counts):
        is_worded = bool(groups) and heading_words(groups[row][0]).startswith(("all ", "tüm "))
        is_telling = is_worded or ((own % 5).any() and own.min() >= _FEWEST and own.prod() * _CHANCE**2 >= len(counts))
        for beside in (counts[:row][::-1], counts[row + 1 :]) if is_telling else ():
            if (beside.cumsum(axis=0)[1:] == own).all(axis=1).any():
                yield row


def _rounded_to_fives(counts: Floats) -> Iterator[int]:
    """As official statistics are. A first or last row that is exactly the others is likelier a made-up example."""
    for row in (0, len(counts) - 1) if len(counts) > 3 and not (counts % 5).any() and (counts % 10).any() else ():
        off = abs(counts.sum(axis=0) - 2 * counts[row])
        if off.any() and (off <= np.minimum(5 * np.sqrt(len(counts)), 0.02 * counts[row])).all():
            yield row


def _by_label(counts: Floats, unit: float, labels: Sequence[Labels]) -> Iterator[int]:
    """The rows with one label, such as the firm's name or none, hold as many as those with all the other labels."""
    whole = counts.sum(axis=0)
    for cells, are_groups in labels:
        names, codes, rows = np.unique(cells, return_inverse=True, return_counts=True)
        sums = np.zeros((len(names), len(whole)))
        np.add.at(sums, codes, counts)
        # Rounding is allowed only to rows that are as few as totals are.
        slack = _slack(sums, len(counts), unit) * (3 * rows <= len(counts))[:, None]
        matching = (abs(2 * sums - whole) <= slack).all(axis=1)
        # Rows without a label may be subtotals and a grand total.
        matching[0] |= not names[0] and (abs(3 * sums[0] - 2 * whole) <= slack[0]).all()
        if are_groups and not (sums % 5).any():
            # In a made-up example, one group is often as large as the rest.
            matching &= [bool(_MAY_BE_EVERYBODY.fullmatch(fold(name))) for name in names]
        if len(names) > 2 and matching.sum() == 1 and _differ(sums):
            yield int((codes == matching.argmax()).argmax())


def _by_outline(counts: Floats, unit: float) -> Iterator[int]:
    """As in a compact pivot table: from top to bottom, a heading's row and then its parts. Or the parts first."""
    for step in (1, -1):
        for depth in (1, 2, 3, 4):
            rows, heads = counts[::step], [0]
            while heads[-1] < len(rows) and (end := _end_of_parts(rows, heads[-1], depth, unit)):
                heads.append(end)
            tops = len(heads) - 1
            if heads[-1] == len(rows) > (depth + 1) * max(tops, 2) and tops * depth > 1 and _differ(rows):
                yield 0 if step == 1 else len(rows) - 1 - heads[-2]


def _end_of_parts(rows: Floats, head: int, depth: int, unit: float) -> int | None:
    """Where the rows end that make up a heading, if it has so many levels beneath it."""
    left, at = rows[head], head + 1
    if not depth:
        return at
    while at < len(rows) and (end := _end_of_parts(rows, at, depth - 1, unit)):
        left, at, slack = left - rows[at], end, _slack(rows[head], end - head, unit)
        if (left < -slack).any():
            return None
        if (left <= slack).all():
            return at
    return None


def _by_breakdown(counts: Floats, unit: float, labels: Sequence[Labels]) -> Iterator[int]:
    """The same people by sex, and then by race, in one column, as audits are published."""
    if len(counts) > _BREAKDOWN_ROWS:
        return
    running, sizes, usual = counts.cumsum(axis=0), counts.sum(axis=1), counts.mean(axis=0)
    groups = list(zip(*(cells for cells, are_groups in labels if are_groups), strict=True))
    for times in range(2, min(_BREAKDOWNS, len(counts) // 2) + 1):
        each = running[-1] / times
        slack = _slack(each, len(counts), unit)
        cuts = [np.flatnonzero((abs(running - part * each) <= slack).all(axis=1)) for part in range(1, times)]
        chance = np.prod((np.maximum(2 * slack, min(unit, 1)) / np.maximum(usual, 1e-9)).clip(max=1)[usual > 0])
        if chance > _CHANCE or not all(cut.size for cut in cuts):
            continue
        starts = [int(cut[0]) + 1 for cut in cuts]
        blocks = np.split(sizes, starts)
        # Two departments of one size have the same groups in them, and two breakdowns have not.
        apart = not groups or set(groups[: starts[0]]) != set(groups[starts[0] :])
        unlike = len({tuple(np.sort(one)) for one in blocks}) > times // 2
        # One breakdown does not end, and the next begin, among the rows of one group.
        if groups and any(groups[start - 1] == groups[start] for start in starts if start < len(groups)):
            continue
        if min(map(len, blocks)) > 1 and unlike and (apart or chance < _CHANCE**2) and _differ(counts):
            yield starts[0]
