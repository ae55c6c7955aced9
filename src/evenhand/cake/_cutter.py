"""The cutter's choice in cut-and-choose."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from evenhand.cake._valuations import PiecewiseConstant
from evenhand.options import Number
from evenhand.result import as_json

_HALF = Fraction(1, 2)


@dataclass(frozen=True, repr=False)
class CutterAnalysis:
    """What each cut is worth to a cutter, who may or may not know the chooser's values."""

    cutter: PiecewiseConstant
    chooser: PiecewiseConstant

    def guarantee(self, point: Number) -> Fraction:
        """What a cut leaves the cutter whatever the chooser does: the lesser of the two pieces."""
        left = self.cutter.value(0, point)
        return min(left, 1 - left)

    def outcome(self, point: Number) -> Fraction:
        """What a cut leaves the cutter against this chooser, who is not trusted to be kind when indifferent."""
        tempting, left = self.chooser.value(0, point), self.cutter.value(0, point)
        if tempting == _HALF:
            return self.guarantee(point)
        return left if tempting < _HALF else 1 - left

    @property
    def honest_cut(self) -> Fraction:
        """Where the guarantee peaks, at a half."""
        return self.cutter.cut(0, _HALF)

    @property
    def indifference(self) -> tuple[Fraction, Fraction]:
        """The first and last cuts that leave the chooser with no preference."""
        first = self.chooser.cut(0, _HALF)
        return first, max([first, *(point for point in self.chooser.breakpoints if self.chooser.up_to(point) == _HALF)])

    @property
    def informed_cut(self) -> Fraction:
        """The point that a cutter who knows the chooser stops just short of, coming from the honest cut."""
        return self._informed()[1]

    @property
    def informed_value(self) -> Fraction:
        """What such a cutter can come as near to as they like."""
        return self._informed()[0]

    @property
    def gain(self) -> Fraction:
        """What knowing the chooser is worth."""
        return self.informed_value - _HALF

    def _informed(self) -> tuple[Fraction, Fraction]:
        first, last = self.indifference
        options = [(_HALF, self.honest_cut), (self.cutter.up_to(first), first), (1 - self.cutter.up_to(last), last)]
        return max(options, key=lambda option: option[0])

    def to_dict(self) -> dict[str, Any]:
        corners = sorted({*self.cutter.breakpoints, self.honest_cut})
        return {
            "honest_cut": as_json(self.honest_cut),
            "guarantee": [[as_json(point), as_json(self.guarantee(point))] for point in corners],
            "informed_cut": as_json(self.informed_cut),
            "informed_value": as_json(self.informed_value),
            "gain": as_json(self.gain),
        }
