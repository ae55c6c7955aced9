"""The Robertson–Webb oracle: all that a protocol may know of the people."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from evenhand.cake._deadline import Deadline
from evenhand.cake._pieces import ONE, ZERO, Interval, Piece, between
from evenhand.cake._valuations import Valuation
from evenhand.result import as_json


class Query(NamedTuple):
    """An ``eval`` gives ``start`` and ``end`` and is told ``value``; a ``cut`` gives ``value`` and is told ``end``."""

    kind: Literal["eval", "cut"]
    person: str
    start: Fraction
    end: Fraction
    value: Fraction

    def __repr__(self) -> str:
        start, end, value = map(as_json, (self.start, self.end, self.value))
        return f"<{self.kind} query to {self.person!r}: [{start}, {end}] is worth {value}>"


class Oracle:
    """Asks and records. A value that follows from a person's earlier answers is not asked for again.

    Whatever someone answers, a cut stays inside the piece that was offered and a value is not negative, so no
    answer can take cake from anyone else.
    """

    def __init__(self, valuations: Mapping[str, Valuation], deadline: Deadline) -> None:
        self.people = tuple(valuations)
        self.deadline = deadline
        self.log: list[Query] = []
        self._valuations = valuations
        self._up_to = {person: {ZERO: ZERO, ONE: ONE} for person in valuations}
        self._adrift: dict[tuple[str, Interval], Fraction] = {}

    def value(self, person: str, start: Fraction, end: Fraction) -> Fraction:
        """A value query: what is [start, end] worth?"""
        self.deadline.check()
        known = self._up_to[person]
        before, after = known.get(start), known.get(end)
        if before is not None and after is not None:
            return max(after - before, ZERO)
        value = self._adrift.get((person, (start, end)))
        if value is None:
            value = max(self._valuations[person].value(start, end), ZERO)
            self.log.append(Query("eval", person, start, end, value))
        if before is not None:
            known[end] = before + value
        elif after is not None:
            known[start] = after - value
        else:
            self._adrift[person, (start, end)] = value
        return value

    def cut(self, person: str, start: Fraction, value: Fraction, limit: Fraction = ONE) -> Fraction:
        """A cut query: where does the piece from ``start`` reach this value? The answer is at most ``limit``."""
        self.deadline.check()
        valuation, known = self._valuations[person], self._up_to[person]
        answer = valuation.cut(start, value)
        end = min(max(answer, start), limit)
        self.log.append(Query("cut", person, start, end, value))
        if valuation.exact_cuts and end == answer and start in known:
            known.setdefault(end, known[start] + value)
        return end

    def worth(self, person: str, piece: Piece) -> Fraction:
        """The value of a piece: at most one query for each of its intervals."""
        return sum((self.value(person, start, end) for start, end in piece), ZERO)

    def split(self, person: str, piece: Piece, value: Fraction) -> tuple[Piece, Piece]:
        """The shortest front part of a piece that has this value, and the rest: at most one cut query."""
        for index, (start, end) in enumerate(piece):
            if value <= 0:
                return piece[:index], piece[index:]
            if index < len(piece) - 1 and (whole := self.value(person, start, end)) < value:
                value -= whole
                continue
            point = self.cut(person, start, value, end)
            return piece[:index] + between(start, point), between(point, end) + piece[index + 1 :]
        return (), ()
