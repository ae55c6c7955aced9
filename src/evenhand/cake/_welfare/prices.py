"""The price of fairness."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from evenhand.cake._catalogue import Fairness
from evenhand.cake._welfare.program import Optimum
from evenhand.result import as_json


@dataclass(frozen=True, repr=False)
class Prices:
    """The best division under each kind of fairness. A price is the best total of all over the best fair one."""

    best: Mapping[Fairness, Optimum]

    def price(self, fairness: Fairness) -> Fraction:
        return self.best["none"].total / self.best[fairness].total

    def to_dict(self) -> dict[str, Any]:
        return {
            fairness: {
                "total": as_json(optimum.total),
                "price": as_json(self.price(fairness)),
                "pieces": as_json(optimum.pieces),
            }
            for fairness, optimum in self.best.items()
        }


def specialists(k: int) -> dict[str, list[int]]:
    """Values for n = k² people, of whom k each want only a stretch of their own, and the rest value all evenly.

    The best total is k, and the best proportional one 2 - 1/k, so the price of proportionality is n/(2√n - 1). That
    is as fast as it can grow (Caragiannis, Kaklamanis, Kanellopoulos and Kyropoulou 2012).

    Parameters
    ----------
    k
        The number of stretches, and of people who want only one.

    Returns
    -------
    dict
        Each person's values, for `cut_cake`.

    Examples
    --------
    >>> specialists(2)
    {'P1': [1, 0], 'P2': [0, 1], 'P3': [1, 1], 'P4': [1, 1]}
    """
    return {f"P{i + 1}": [int(i >= k or i == stretch) for stretch in range(k)] for i in range(k * k)}
