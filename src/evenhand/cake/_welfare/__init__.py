"""With valuations known: the best total value under each kind of fairness, and so the price of fairness."""

from evenhand.cake._welfare.prices import Prices, specialists
from evenhand.cake._welfare.program import Optimum, best_division

__all__ = ["Optimum", "Prices", "best_division", "specialists"]
