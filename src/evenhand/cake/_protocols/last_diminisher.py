from collections.abc import Sequence
from fractions import Fraction

from evenhand.cake._oracle import Oracle
from evenhand.cake._pieces import ONE, ZERO, Division, between
from evenhand.cake._protocols.cut_and_choose import cut_and_choose
from evenhand.cake._protocols.moves import give_rest
from evenhand.cake._steps import Step, Trace


def last_diminisher(oracle: Oracle, trace: Trace, people: Sequence[str]) -> Division:
    """Banach and Knaster's protocol (Steinhaus 1948): proportional, with connected pieces and O(n²) queries.

    The first person left marks off 1/n of the whole cake. Each of the others who thinks it worth more shortens it
    to 1/n, and the last to cut takes it. The last two share the rest by cut-and-choose.
    """
    waiting, start = list(people), ZERO
    division = {}
    while len(waiting) > 2:
        holder, end = _round(oracle, trace, waiting, start, len(people))
        division[holder] = between(start, end)
        trace.append(Step("take", holder, division[holder], gives={holder: division[holder]}))
        waiting.remove(holder)
        start = end
    if len(waiting) == 1:
        return {waiting[0]: give_rest(trace, waiting[0], between(start, ONE))}
    return {**division, **cut_and_choose(oracle, trace, waiting, between(start, ONE))}


def _round(oracle: Oracle, trace: Trace, waiting: Sequence[str], start: Fraction, n: int) -> tuple[str, Fraction]:
    """Pass one piece along, and return who cut it last, and where."""
    holder, share = waiting[0], Fraction(1, n)
    end = oracle.cut(holder, start, share)
    trace.append(Step("propose", holder, between(start, end), count=n, marks=((holder, end),)))
    passed: list[str] = []

    def note_passes() -> None:
        if passed:
            trace.append(Step("pass", piece=between(start, end), people=tuple(passed), count=n))
            passed.clear()

    for person in waiting[1:]:
        if oracle.value(person, start, end) <= share:
            passed.append(person)
            continue
        note_passes()
        holder, end = person, oracle.cut(person, start, share, end)
        trace.append(Step("diminish", person, between(start, end), count=n, marks=((person, end),)))
    note_passes()
    return holder, end
