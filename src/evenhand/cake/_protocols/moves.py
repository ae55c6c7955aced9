"""The moves that several protocols are made of."""

from collections.abc import Sequence

from evenhand.cake._oracle import Oracle
from evenhand.cake._pieces import Division, Piece
from evenhand.cake._steps import Step, Trace


def cut_evenly(oracle: Oracle, trace: Trace, cutter: str, cake: Piece, count: int) -> list[Piece]:
    """Cut some cake into ``count`` parts of equal value to the cutter."""
    share = oracle.worth(cutter, cake) / count
    parts, rest = [], cake
    for _ in range(count - 1):
        part, rest = oracle.split(cutter, rest, share)
        parts.append(part)
    marks = tuple((cutter, part[-1][1]) for part in parts if part)
    trace.append(Step("cut", cutter, cake, count=count, marks=marks))
    return [*parts, rest]


def choose(oracle: Oracle, trace: Trace, person: str, parts: list[Piece]) -> Piece:
    """Remove a person's favourite from ``parts``: the first of equals. The last part needs no question."""
    if len(parts) == 1:
        return give_rest(trace, person, parts.pop())
    favourite = max(parts, key=lambda part: oracle.worth(person, part))
    parts.remove(favourite)
    trace.append(Step("choose", person, favourite, gives={person: favourite}))
    return favourite


def cut_and_pick(oracle: Oracle, trace: Trace, pickers: Sequence[str], cake: Piece) -> Division:
    """The last of the pickers cuts an equal part for each, and they pick in order."""
    parts = cut_evenly(oracle, trace, pickers[-1], cake, len(pickers))
    return {person: choose(oracle, trace, person, parts) for person in pickers}


def give_rest(trace: Trace, person: str, rest: Piece) -> Piece:
    trace.append(Step("rest", person, rest, gives={person: rest}))
    return rest
