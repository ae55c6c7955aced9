"""What every engine is asked, and what it answers.

An engine (NumPy, DuckDB or Spark) only groups and adds. It reads a number itself where that is plainly safe, and
hands back every other cell as text, so that all the rules about what values mean are written once, in Python.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evenhand.tables._engines.columns import Floats, Mask, Texts
from evenhand.tables._numbers import Mark

#: Called with the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]

#: The bits of a float. A score that is rounded to this many is unchanged.
EXACT = 53
#: A 32-bit number is read as the decimal with the fewest of these places that it could have been written as.
PLACES = (2, 4, 6)
#: Each sum over a cell's rows, as the powers of the count, weight and score that are multiplied in it.
SUMS = {
    "rows": (0, 0, 0),
    "people": (1, 0, 0),
    "weight": (1, 1, 0),
    "weight_squared": (1, 2, 0),
    "score_sum": (1, 1, 1),
    "score_squared": (1, 1, 2),
}
FACTORS = ("count", "weight", "score")


class Style(NamedTuple):
    """Which numbers an engine reads from a column of text. With no mark known, it reads only whole numbers."""

    mark: Mark | None
    percent: bool = False


@dataclass(frozen=True)
class Text:
    """A column to group by as it is written."""

    column: str


@dataclass(frozen=True)
class Stamp(Text):
    """A column of times. An engine may drop their seconds, which leaves far fewer distinct texts."""


@dataclass(frozen=True)
class Number:
    """A column of numbers. No cell straddles a cut: a score at a cut goes above it, and any other number below.

    A "guessed" column only looks numeric from its first rows, so text further down is no error. A "summed" one
    only enters a query's further sums, and splits no cells but by whether it is there.
    """

    column: str
    role: Literal["count", "weight", "score", "plain", "guessed", "summed"] = "plain"
    cuts: tuple[float, ...] = ()

    def side(self, values: Floats) -> NDArray[np.intp]:
        if len(self.cuts) == 1:
            return (values >= self.cuts[0] if self.role == "score" else values > self.cuts[0]).astype(np.intp)
        return np.searchsorted(self.cuts, values, "right" if self.role == "score" else "left")


@dataclass(frozen=True, eq=False)
class Resolution:
    """How finely scores are grouped: by their rounding to each number of ``bits`` in turn.

    Only the scores whose earlier roundings are all ``within`` those listed are counted.
    """

    bits: tuple[int, ...] = (11,)
    within: tuple[Floats, ...] = ()

    def holds(self, scores: Floats) -> Mask:
        held = np.ones(len(scores), np.bool_)
        for bits, wanted in zip(self.bits, self.within, strict=False):
            held[held] = np.isin(rounded(scores[held], bits), wanted)
        return held


def splitter(bits: int) -> float:
    return float(2 ** (EXACT - bits) + 1)


def rounded(scores: Floats, bits: int) -> Floats:
    """Scores rounded to some leading bits, by Veltkamp's splitting.

    It needs only a product and two differences, so that every engine gets exactly the same result.
    """
    if bits >= EXACT:
        return scores + 0.0
    scaled = scores * splitter(bits)
    scaled -= scaled - scores
    return scaled


@dataclass(frozen=True, eq=False)
class Query:
    texts: tuple[Text, ...]
    numbers: tuple[Number, ...] = ()
    #: Numbers that stand for a missing value, such as -999. They come back as text.
    missing: tuple[float, ...] = ()
    resolution: Resolution = field(default_factory=Resolution)
    #: Sums beyond `SUMS`, by name: each adds up count × weight × the product of some of the numbers.
    further: Mapping[str, tuple[Number, ...]] = field(default_factory=dict)

    @property
    def keys(self) -> tuple[Text | Number, ...]:
        return (*self.texts, *self.numbers)

    def number(self, role: str) -> Number | None:
        return next((number for number in self.numbers if number.role == role), None)

    @property
    def sums(self) -> dict[str, tuple[Number, ...]]:
        """Each sum that is asked for, with the numbers whose product it adds up."""
        factors = list(map(self.number, FACTORS))
        usual = {
            name: tuple(number for number, power in zip(factors, powers, strict=True) if number for _ in range(power))
            for name, powers in SUMS.items()
        }
        return usual | {name: usual["weight"] + numbers for name, numbers in self.further.items()}


@dataclass(eq=False)
class Entries:
    """An entry for each cell, or for each row if it has no sums.

    A number that the engine did not read is NaN in ``low``, has its text in ``texts``, and counts as 1 in the sums.
    """

    texts: dict[Text | Number, Texts]
    low: dict[Number, Floats]
    #: The query's sums, and "high" for the highest score. Where each entry is a row, "line" instead.
    figures: dict[str, NDArray[Any]]

    def __len__(self) -> int:
        return len(next(iter(self.figures.values())))

    def take(self, index: NDArray[Any]) -> Self:
        return type(self)(
            {key: texts.take(index) for key, texts in self.texts.items()},
            {key: values[index] for key, values in self.low.items()},
            {key: values[index] for key, values in self.figures.items()},
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        first = parts[0]
        if len(parts) == 1:
            return first
        return cls(
            {key: Texts.join([part.texts[key] for part in parts]) for key in first.texts},
            {key: np.concatenate([part.low[key] for part in parts]) for key in first.low},
            {key: np.concatenate([part.figures[key] for part in parts]) for key in first.figures},
        )
