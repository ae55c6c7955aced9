"""Cutting pieces on whose values everyone nearly agrees."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from evenhand.cake._envy_free.sharing import require
from evenhand.cake._oracle import Oracle
from evenhand.cake._pieces import ONE, ZERO, Interval, Piece, joined


@dataclass(eq=False)
class _Cell:
    interval: Interval
    values: list[Fraction]
    #: How much of the cell counts towards the first of two parts.
    weight: Fraction


def near_exact(
    oracle: Oracle, people: Sequence[str], cake: Piece, shares: Sequence[Fraction], error: Fraction
) -> list[Piece]:
    """Cut some cake into parts that everyone values at the given shares of it, to within ``error`` of it.

    The shares are positive and add up to 1. They are split in two, again and again (Ye and Bai 2026), and each
    level of that tree may use an equal part of the error.
    """
    stakes = {person: stake for person in people if (stake := oracle.worth(person, cake))}
    depth = max((len(shares) - 1).bit_length(), 1)
    crumbs = {person: 2 * error * stake / (len(stakes) * depth) for person, stake in stakes.items()}

    def divide(region: Piece, wanted: Sequence[Fraction]) -> list[Piece]:
        if len(wanted) == 1:
            return [region]
        left, right = wanted[: len(wanted) // 2], wanted[len(wanted) // 2 :]
        first, second = _split_in_two(oracle, crumbs, region, sum(left, ZERO) / sum(wanted, ZERO))
        return divide(first, left) + divide(second, right)

    parts = divide(cake, shares)
    for part, share in zip(parts, shares, strict=True):
        errors = (abs(oracle.worth(person, part) / stake - share) for person, stake in stakes.items())
        require(all(found <= error for found in errors), "each part is nearly exact")
    return parts


def _split_in_two(oracle: Oracle, crumbs: dict[str, Fraction], region: Piece, share: Fraction) -> tuple[Piece, Piece]:
    """Start with ``share`` of every cell, which is exact, and keep it exact while making whole cells of it.

    At most one cell for each person stays fractional. Those are halved until they are crumbs, and then rounded.
    """
    people = list(crumbs)

    def cell(start: Fraction, end: Fraction, weight: Fraction) -> _Cell:
        return _Cell((start, end), [oracle.value(person, start, end) for person in people], weight)

    waiting = [cell(start, end, share) for start, end in region]
    fractional: list[_Cell] = []
    settled: list[_Cell] = []
    while waiting:
        fractional.append(waiting.pop())
        if len(fractional) > len(people):
            _shift_weights(fractional)
            settled += [each for each in fractional if each.weight in (0, 1)]
            fractional = [each for each in fractional if 0 < each.weight < 1]
        if waiting:
            continue
        for each in list(fractional):
            keen = [
                (person, value) for person, value in zip(people, each.values, strict=True) if value > crumbs[person]
            ]
            if keen:
                (start, end), (person, value) = each.interval, keen[0]
                middle = oracle.cut(person, start, value / 2, end)
                fractional.remove(each)
                waiting += [cell(start, middle, each.weight), cell(middle, end, each.weight)]
    cells = settled + fractional
    return (
        joined((each.interval,) for each in cells if 2 * each.weight > 1),
        joined((each.interval,) for each in cells if 2 * each.weight <= 1),
    )


def _shift_weights(cells: Sequence[_Cell]) -> None:
    """Move weight among the cells, changing nobody's total, until one cell's is 0 or 1."""
    direction = _kernel_vector([list(row) for row in zip(*(cell.values for cell in cells), strict=True)], len(cells))
    moving = [(cell, rate) for cell, rate in zip(cells, direction, strict=True) if rate]
    distance = min(((1 if rate > 0 else 0) - cell.weight) / rate for cell, rate in moving)
    for cell, rate in moving:
        cell.weight += distance * rate


def _kernel_vector(rows: list[list[Fraction]], width: int) -> list[Fraction]:
    """A non-zero x with rows · x = 0, where there are fewer rows than columns, by Gauss–Jordan elimination."""
    rank = 0
    while (found := next((index for index in range(rank, len(rows)) if rows[index][rank]), None)) is not None:
        pivot = [entry / rows[found][rank] for entry in rows[found]]
        rows[found] = rows[rank]
        rows = [[entry - row[rank] * unit for entry, unit in zip(row, pivot, strict=True)] for row in rows]
        rows[rank] = pivot
        rank += 1
    return [-row[rank] for row in rows[:rank]] + [ONE] + [ZERO] * (width - rank - 1)
