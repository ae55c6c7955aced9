"""What a rule knows so far. It is kept outside the rule, so that a search can be cut short at any point."""

from dataclasses import dataclass

from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance


@dataclass
class Search:
    instance: Instance
    clock: Clock
    #: Seconds for the work that follows a proof, or that only sharpens one.
    patience: float
    #: The best allocation so far, which is legal from the start. Goods that nobody wants are not in it.
    held: Held
    optimal: bool = False
    bound_ratio: float = 0.0
    #: Whether the search ended because only rounding separates the allocation from its bound.
    too_close: bool = False
    #: Whether it ended before its time, since the problem is too large for any proof.
    too_large: bool = False
    #: Whether the search has proved that nobody could gain unless somebody lost.
    efficient: bool = False
    #: Another allocation that the rule rates exactly as highly.
    rival: Held | None = None
    #: Whether every tie was considered, so that `held` is the one that the tie rule names.
    ties_settled: bool = False

    def set_ratio(self, ratio: float) -> None:
        self.bound_ratio = self.clock.bound_ratio = min(ratio, 1.0)

    def prove(self, *, efficient: bool = True) -> None:
        self.optimal, self.efficient = True, efficient
        self.set_ratio(1.0)
