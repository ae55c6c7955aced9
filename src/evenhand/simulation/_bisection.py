"""Finding where to cut a cake, by asking only what stretches are worth."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from evenhand.cake import Bisected, Halving, PiecewiseConstant
from evenhand.options import Number, takes
from evenhand.result import Result
from evenhand.simulation._options import BISECTION
from evenhand.simulation._settings import listed, number


@dataclass(frozen=True)
class BisectionResult(Result):
    """The search for the point up to which the cake is worth ``share``. ``true_cut`` is that point, exactly."""

    view = "bisection"

    share: Fraction
    halvings: tuple[Halving, ...]
    true_cut: Fraction

    @property
    def cut(self) -> Fraction:
        return (self.halvings[-1].low + self.halvings[-1].high) / 2

    @property
    def error_bound(self) -> Fraction:
        return self.cut - self.halvings[-1].low

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each step."""
        return [
            {"step": step, **{name: float(figure) for name, figure in halving._asdict().items()}}
            for step, halving in enumerate(self.halvings, 1)
        ]

    def to_dict(self) -> dict[str, Any]:
        figures = {name: float(getattr(self, name)) for name in ("share", "cut", "error_bound", "true_cut")}
        return {"format": "evenhand.bisection/1", **figures, "steps": self.to_records()}


@takes(BISECTION)
def simulate_bisection(
    worths: str | Iterable[Number] = "1,3", *, share: Number = 0.5, steps: int = 8
) -> BisectionResult:
    """Find a cut by halving, one value query a step, and keep every step.

    Parameters
    ----------

    Returns
    -------
    BisectionResult
        Each question and its answer, the cut, and how far off it can be.

    Examples
    --------
    >>> float(simulate_bisection([1, 3], steps=8).cut)
    0.666015625
    """
    valuation = PiecewiseConstant(number(value, "worths") for value in listed(worths))
    wanted = number(share, "share", most=1, positive=True)
    halvings = Bisected(lambda _, end: valuation.up_to(Fraction(end))).halvings(wanted, steps)
    return BisectionResult(wanted, tuple(halvings), valuation.cut(0, wanted))
