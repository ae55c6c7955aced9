"""Payments by SciPy's linear programs, written straight from the definitions. Nothing here is shared with the source.

``worths[i][j]`` is what the goods of j are worth to i. The unknowns are what each person receives.
"""

import itertools
from fractions import Fraction

import numpy as np
from scipy.optimize import linprog

CENT = Fraction(1, 100)


def worths_of(values, owners):
    people = range(len(values))
    return [
        [sum(value for value, owner in zip(row, owners, strict=True) if owner == j) for j in people] for row in values
    ]


def largest_envy(worths, weights, cash):
    """In the envier's own money, exactly."""
    return max(
        Fraction(worths[i][j] + cash[j]) * weights[i] / weights[j] - worths[i][i] - cash[i]
        for i, j in itertools.product(range(len(cash)), repeat=2)
    )


def _envy_rows(worths, weights):
    """Rows over the payments and one more unknown, which is left at 0, and their limits."""
    rows, limits = [], []
    for i, j in itertools.permutations(range(len(worths)), 2):
        row, ratio = np.zeros(len(worths) + 1), weights[i] / weights[j]
        row[i], row[j] = -1, ratio
        rows.append(row)
        limits.append(float(worths[i][i] - worths[i][j] * ratio))
    return rows, limits


def _solve(objective, rows, limits, total, bounds):
    adding = [[1] * len(bounds) + [0]]
    found = linprog(objective, rows, limits, adding, [float(total)], [*bounds, (None, None)])
    return found.x if found.status == 0 else None


def least_envy(worths, weights, total, bounds):
    rows, limits = _envy_rows(worths, weights)
    last = np.eye(len(worths) + 1)[-1]
    return _solve(last, [*(row - last for row in rows), -last], [*limits, 0], total, bounds)[-1]


def gains(worths, weights, total, cash):
    """Over each person's proportional share, for each unit of entitlement."""
    return [float((row[i] + cash[i]) / weights[i] - (sum(row) + total) / sum(weights)) for i, row in enumerate(worths)]


def fairest(worths, weights, total, bounds):
    """The envy-free payments whose gains are largest from the smallest up, or None if there are none."""
    people = len(worths)
    rows, limits = _envy_rows(worths, weights)
    starts, unit = gains(worths, weights, total, [0] * people), np.eye(people + 1)
    free = set(range(people))
    while free:
        level = [unit[-1] - unit[i] / weights[i] for i in free]
        point = _solve(-unit[-1], rows + level, limits + [starts[i] for i in free], total, bounds)
        if point is None:
            return None
        floors = {i: (-unit[i] / weights[i], starts[i] - point[-1] + 1e-7) for i in free}
        held = rows + [row for row, _ in floors.values()], limits + [limit for _, limit in floors.values()]
        for i in list(free):
            if starts[i] + _solve(-unit[i], *held, total, bounds)[i] / weights[i] < point[-1] + 1e-4:
                free.remove(i)
                rows, limits = [*rows, floors[i][0]], [*limits, floors[i][1]]
    return point[:-1]
