from collections.abc import Sequence
from fractions import Fraction

from evenhand.cake._oracle import Oracle
from evenhand.cake._pieces import ONE, ZERO, Division, between
from evenhand.cake._protocols.moves import give_rest
from evenhand.cake._steps import Step, Trace


def even_paz(
    oracle: Oracle, trace: Trace, people: Sequence[str], start: Fraction = ZERO, end: Fraction = ONE
) -> Division:
    """Even and Paz's protocol (1984): proportional, with connected pieces and O(n log n) queries.

    Each of n people marks ⌊n/2⌋/n of the stretch, which is a half only for even n. The ⌊n/2⌋ with the leftmost
    marks share the part up to the last of their marks, and the others the rest. Ties go by order of play.
    """
    if len(people) == 1:
        return {people[0]: give_rest(trace, people[0], between(start, end))}
    left = len(people) // 2
    share = Fraction(left, len(people))
    marks = {person: oracle.cut(person, start, share * oracle.value(person, start, end), end) for person in people}
    order = sorted(people, key=marks.__getitem__)
    by_mark = tuple((person, marks[person]) for person in order)
    trace.append(Step("halve", piece=between(start, end), people=tuple(order), count=left, marks=by_mark))
    middle, goes_left = marks[order[left - 1]], set(order[:left])
    return {
        **even_paz(oracle, trace, [person for person in people if person in goes_left], start, middle),
        **even_paz(oracle, trace, [person for person in people if person not in goes_left], middle, end),
    }
