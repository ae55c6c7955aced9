"""A scorecard: a base, plus points for each factor, in exact arithmetic."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from evenhand.tables import fold_value, is_at_cut

#: A number, a text, or nothing.
Value = Fraction | str | None


@dataclass(frozen=True)
class Wording:
    """The scorecard's own words, as pairs of language and text. The first serves any language that is not given."""

    texts: tuple[tuple[str, str], ...]

    def text(self, lang: str = "en") -> str:
        return dict(self.texts).get(lang, self.texts[0][1])


def _is_widened(number: Fraction, top: Fraction) -> bool:
    return abs(number - top) < 1 and float(number) != float(top) and is_at_cut(float(number), float(top))


class Band(NamedTuple):
    """Numbers up to ``top``, which is included if ``closed``. The last band may have no top."""

    top: Fraction | None
    closed: bool
    points: Fraction

    def holds(self, number: Fraction) -> bool:
        if self.top is None:
            return True
        if number == self.top or (number.denominator > 1 and _is_widened(number, self.top)):
            return self.closed
        return number < self.top


@dataclass(frozen=True, kw_only=True)
class Factor:
    """One column's points: by ``weight``, by ``bands`` of numbers, or by ``categories`` of text."""

    column: str
    name: Wording
    #: What a notice says when this factor falls short. Factors with the same reason count as one.
    reason: Wording | None = None
    weight: Fraction | None = None
    bands: tuple[Band, ...] = ()
    categories: Mapping[str, Fraction] | None = None
    #: The points for an empty value. Without them, such a person cannot be scored.
    if_empty: Fraction | None = None
    average_points: Fraction | None = None

    def points(self, value: Value) -> Fraction | None:
        """None for a value that the scorecard does not provide for."""
        if value is None:
            return self.if_empty
        if isinstance(value, str):
            listed = (self.categories or {}).items()
            return next((points for text, points in listed if fold_value(text) == fold_value(value)), None)
        if self.weight is not None:
            return self.weight * value
        return next((band.points for band in self.bands if band.holds(value)), None)

    @property
    def possible_points(self) -> list[Fraction]:
        """Empty for a weight, which has no bounds."""
        return [*(band.points for band in self.bands), *(self.categories or {}).values()]


@dataclass(frozen=True, kw_only=True)
class Scorecard:
    factors: tuple[Factor, ...]
    base: Fraction = Fraction(0)
    #: A score at or above it is approved, or if ``flags``, flagged.
    threshold: Fraction
    flags: bool = False
    #: The decision is named for the other side: those who are not flagged are "approved", or the reverse.
    below: bool = False
    #: The points are log-odds, and the threshold a probability.
    logistic: bool = False
    name: Wording | None = None
    issuer: Wording | None = None
    appeal: Wording | None = None

    @property
    def refusal_is_a_flag(self) -> bool:
        return self.flags != self.below

    @property
    def cut(self) -> Fraction:
        """The threshold, in points."""
        return Fraction(math.log(self.threshold / (1 - self.threshold))) if self.logistic else self.threshold

    def refuses(self, total: Fraction) -> bool:
        return (total >= self.cut) == self.flags

    def score(self, total: Fraction) -> float:
        """A total of points, on the threshold's scale."""
        return (1 + math.tanh(total / 2)) / 2 if self.logistic else float(total)
