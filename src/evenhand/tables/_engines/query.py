"""What every engine is asked, and what it answers.

An engine (NumPy, DuckDB or Spark) only groups and adds. It reads a number itself where that is plainly safe, and
hands back every other cell as text, so that all the rules about what values mean are written once, in Python.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evenhand.stats import Floats, Indices, Integers, Mask
from evenhand.tables._engines.columns import Texts
from evenhand.tables._engines.summing import Summed, Summing
from evenhand.tables._number_columns import doubted_shape, evidence_in, safe_mark
from evenhand.tables._numbers import Mark

#: Called with the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]

#: The bits of a float. A score that is rounded to this many is unchanged.
EXACT = 53
#: A 32-bit number is read as the decimal with the fewest of these places that it could have been written as.
PLACES = (2, 4, 6)
#: In minutes. Every time zone is a whole number of these from UTC, so no finer time can change a date.
QUARTER_HOUR = 15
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
    #: Where the mark was only inferred, the cells that show it.
    evidence: tuple[str, ...] | None = None
    #: The shape of the numbers that would put it in doubt, which the engine leaves unread.
    doubted: str | None = None

    @classmethod
    def shown_by(
        cls, texts: Collection[str], decimal: Mark | None, usual: Mark | None, last: Collection[str] = ()
    ) -> Self:
        """What a column's first cells show. Any later cell in another style comes back as text, and is judged then."""
        mark = decimal or safe_mark(texts, usual, last)
        percent = any("%" in text for text in texts)
        if decimal or not mark:
            return cls(mark, percent)
        evidence = evidence_in(texts) + evidence_in(last)
        return cls(mark, percent, evidence, doubted_shape(evidence, last) if mark == "point" and not percent else None)


@dataclass(frozen=True)
class Text:
    """A column to group by as it is written."""

    column: str


@dataclass(frozen=True)
class Stamp(Text):
    """A column of times. An engine may cut them to the quarter hour, which leaves far fewer distinct texts."""

    #: Texts to leave whole, since they stand for no time.
    spared: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Recoded(Stamp):
    """A column of times as whole numbers, such as their weeks. One whose text has no code is empty."""

    codes: Mapping[str, int] = field(hash=False)


@dataclass(frozen=True, kw_only=True)
class Wait(Text):
    """How many of the ``cuts`` lie below ``end`` less ``start``. It is empty where either is."""

    start: Recoded
    end: Recoded
    cuts: tuple[int, ...]


@dataclass(frozen=True)
class Sifted(Text):
    """A column whose texts are kept only if they hold a pattern once in lower case. Any other is ``OTHER``.

    So many columns can be searched in one pass that makes few cells. The pattern has no quotes or backslashes.
    """

    OTHER: ClassVar[str] = "."
    pattern: str
    #: What an empty cell gives. Told apart, those of a survey's many columns would make a cell for each row.
    empty: str = OTHER


@dataclass(frozen=True)
class Number:
    """A column of numbers. No cell straddles a cut: a score at a cut goes above it, and any other number below.

    A "guessed" column only looks numeric from its first rows, so text further down is no error. A "summed" one
    only enters a query's further sums, and splits no cells but by whether it is there.
    """

    column: str
    role: Literal["count", "weight", "score", "plain", "guessed", "summed"] = "plain"
    cuts: tuple[float, ...] = ()
    #: What is taken from it before it is added up, so that the spread of large, close values is not lost to rounding.
    centre: float = 0

    def side(self, values: Floats) -> Indices:
        if len(self.cuts) == 1:
            return (values >= self.cuts[0] if self.role == "score" else values > self.cuts[0]).astype(np.intp)
        return np.searchsorted(self.cuts, values, "right" if self.role == "score" else "left")


class Among(NamedTuple):
    """A test of a row: whether its text is among some labels, or with ``inside`` false, outside them.

    A number that the engine reads itself always passes.
    """

    key: Text | Number
    labels: Collection[str]
    inside: bool = True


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


#: Scores are split at their cuts alone.
UNBINNED = Resolution(bits=())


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


#: Ids that name nobody.
NO_ID = (
    *("", "na", "n/a", "nan", "null", "none", "<na>", "#n/a", "\\n", "?", "-", ".", "unknown", "bilinmiyor"),
    *("(null)", "[null]", "<null>", "#null!", "#yok"),
)
#: What a number's format adds to a whole id. A comma and three zeros are a thousand.
ZERO_DECIMALS = "([.]0+|,00?)$"


def person_of(text: str, no_id: Collection[str]) -> str:
    """An id as every engine compares it, or nothing. An engine cannot apply all the rules for spellings."""
    text = text.strip(" ").lower()
    # 2.000 and 1.002.000 may be in thousands, and then are not the ids 2 and 1.002.
    is_grouped = text.endswith(".000") and (len(text) <= len("999.000") or text[-8] == ".")
    text = re.sub(ZERO_DECIMALS, "", text) if text.endswith("0") and not is_grouped else text
    return "" if text in no_id else text


@dataclass(frozen=True, eq=False)
class Pairing:
    """Asks, in place of a query's cells, for sums over the people whom a column names.

    The answer has the figures "first", "second" and "sum". For two pools, that is Σw·w′ over every two rows of one
    person. Where "second" is one of the marks below, it is that figure for the first pool.
    """

    #: People, each shared out over their rows; rows; and rows without an id.
    PERSONS: ClassVar[int] = -1
    ROWS: ClassVar[int] = -2
    UNNAMED: ClassVar[int] = -3

    column: str
    no_id: tuple[str, ...]
    #: For each of the query's cells in order: its pool or -1, and its count and weight where those were text.
    pool: Integers
    count: Floats
    weight: Floats


@dataclass(frozen=True, eq=False)
class Query:
    texts: tuple[Text, ...]
    numbers: tuple[Number, ...] = ()
    #: Numbers that stand for a missing value, such as -999. They come back as text.
    missing: tuple[float, ...] = ()
    resolution: Resolution = field(default_factory=Resolution)
    #: Sums beyond `SUMS`, by name: each adds up count × weight × the product of some of the numbers.
    further: Mapping[str, tuple[Number, ...]] = field(default_factory=dict)
    #: Only the rows that pass all these tests are counted or loaded. Their columns need not be among the keys.
    only: tuple[Among, ...] = ()
    #: Which of the rows that pass are loaded, ascending from 0, or None for all.
    ranks: Integers | None = None
    pairing: Pairing | None = None
    summing: Summing | None = None
    #: Whether a `Summing` will follow, so that an engine in memory does well to keep each row's cell.
    revisited: bool = False

    @property
    def selects(self) -> bool:
        return bool(self.only) or self.ranks is not None

    @property
    def read_keys(self) -> tuple[Text | Number, ...]:
        """The keys, and then the columns that are only tested."""
        ids = [self.pairing and self.pairing.column, self.summing and (self.summing.person or self.summing.unnamed)]
        person = [Text(column) for column in ids if isinstance(column, str)]
        return tuple(dict.fromkeys([*self.keys, *(test.key for test in self.only), *person]))

    @property
    def read_numbers(self) -> tuple[Number, ...]:
        return tuple(key for key in self.read_keys if isinstance(key, Number))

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
    #: The query's sums, and "high" for the highest score. Where each entry is a row, its "line" instead, and
    #: if rows were selected, its "position" from 0 among all.
    figures: dict[str, NDArray[Any]]
    #: The answer to a `Summing`.
    summed: Summed | None = None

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
