"""Adjusted Winner (Brams and Taylor 1996), for two parties with no money."""

from fractions import Fraction

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._instance import Instance
from evenhand.goods._positions import Parts
from evenhand.i18n import msg


def adjusted_winner(instance: Instance) -> Parts:
    """Both get the same part of their own total, for each unit of entitlement, and at most one good is split.

    The result is envy-free and Pareto optimal. The goods are lined up from those that the first party values most
    against the second to those that they value least, and the line is cut where the two are level. That is where the
    book's procedure ends, by handing goods over one by one. A part of a good is taken to be worth that part of it.
    """
    if len(instance.people) != 2 or instance.constrained:
        raise InputError(msg("Adjusted Winner is for exactly two people, with no constraints."), "rule")
    rows = instance.values.tolist()
    for name, row in zip(instance.people, rows, strict=True):
        if not any(row):
            raise InputError(msg("{name:q} gave every good 0. Ask for their values.", name=name))
    first, second = (
        [Fraction(value, sum(row) * weight) for value in row]
        for row, weight in zip(rows, instance.weights, strict=True)
    )
    valued = [good for good in range(len(first)) if first[good] or second[good]]
    behind = sum(second, Fraction(0))
    parts: Parts = np.zeros(instance.shape, dtype=object)
    for good in sorted(valued, key=lambda good: second[good] / (first[good] + second[good])):
        part = min(max(behind / (first[good] + second[good]), Fraction(0)), Fraction(1))
        if not (first[good] and second[good]):
            # With unequal entitlements, levelling could take a good from the only one who wants it.
            part = Fraction(bool(first[good]))
        parts[:, good] = part, 1 - part
        behind -= part * (first[good] + second[good])
    unvalued = ~(parts > 0).any(0)
    parts[:, unvalued] = instance.with_leftovers(parts > 0)[:, unvalued].astype(int)
    return parts
