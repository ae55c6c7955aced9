"""Closing a gap by lot, on a loan model that is small enough to check by hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from evenhand.options import Number, takes
from evenhand.result import Result
from evenhand.simulation._options import LOTTERY
from evenhand.simulation._settings import number, plain


class Loans(NamedTuple):
    """A group's applicants, by decision and by whether they would repay. After a lottery these are expected counts."""

    tp: Fraction
    fp: Fraction
    fn: Fraction
    tn: Fraction

    @property
    def rates(self) -> dict[str, Fraction]:
        tp, fp, fn, tn = self
        return {
            "selection": (tp + fp) / sum(self),
            "tpr": tp / (tp + fn),
            "fpr": fp / (fp + tn),
            "ppv": tp / (tp + fp),
            "accuracy": (tp + tn) / sum(self),
        }

    def by_lot(self, chance: Fraction) -> "Loans":
        """The lot cannot tell who would repay, so it takes the same share of both kinds of the refused."""
        tp, fp, fn, tn = self
        return Loans(tp + chance * fn, fp + chance * tn, (1 - chance) * fn, (1 - chance) * tn)


_MODEL = {"A": Loans(*map(Fraction, (40, 10, 10, 40))), "B": Loans(*map(Fraction, (16, 4, 16, 64)))}


@dataclass(frozen=True)
class LotteryResult(Result):
    """The model's two groups ``before``, and group B ``after`` each of its refused is approved with a ``chance``."""

    view = "lottery"

    chance: Fraction
    before: Mapping[str, Loans]

    @property
    def after(self) -> Loans:
        return self.before["B"].by_lot(self.chance)

    def chance_for_equal(self, rate: str) -> Fraction:
        """The chance at which B reaches A in "selection", "tpr" or "fpr". Each rises in a straight line to 1."""
        wanted, start = (self.before[group].rates[rate] for group in "AB")
        return (wanted - start) / (1 - start)

    def to_records(self) -> list[dict[str, Any]]:
        rows = [("A", Fraction(0)), ("B", Fraction(0)), ("B", self.chance)]
        return [
            {"group": group, "chance": plain(chance)}
            | {name: plain(figure) for name, figure in (loans._asdict() | loans.rates).items()}
            for group, chance in rows
            for loans in [self.before[group].by_lot(chance)]
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "evenhand.lottery/1",
            "chance": plain(self.chance),
            "groups": self.to_records(),
            "chance_for_equal": {rate: plain(self.chance_for_equal(rate)) for rate in ("selection", "tpr", "fpr")},
        }


@takes(LOTTERY)
def simulate_lottery(chance: Number = 0.2) -> LotteryResult:
    """Approve some of group B's refused applicants by lot, and see what that does to each rate.

    The model has two groups of 100. It is right about 80 in each, but approves 80% of those in A who would repay, and
    only 50% of those in B.

    Parameters
    ----------

    Returns
    -------
    LotteryResult
        Expected counts and rates, as exact fractions.

    Examples
    --------
    >>> simulate_lottery(0.6).after.rates["tpr"]
    Fraction(4, 5)
    """
    return LotteryResult(number(chance, "chance", most=1), _MODEL)
