from collections.abc import Sequence
from fractions import Fraction

from evenhand.cake._oracle import Oracle
from evenhand.cake._pieces import ONE, ZERO, Division, between
from evenhand.cake._protocols.moves import give_rest
from evenhand.cake._steps import Step, Trace


def moving_knife(oracle: Oracle, trace: Trace, people: Sequence[str]) -> Division:
    """Dubins and Spanier's protocol (1961): proportional, with connected pieces and n(n + 1)/2 - 1 cut queries.

    A knife moves from the left, and whoever first thinks the piece behind it worth 1/n calls out and takes it.
    A knife cannot move in the query model, so everyone is asked where they would call. Ties go by order of play.
    """
    waiting, start, share = list(people), ZERO, Fraction(1, len(people))
    division = {}
    while len(waiting) > 1:
        calls = {person: oracle.cut(person, start, share) for person in waiting}
        caller = min(calls, key=calls.__getitem__)
        piece = division[caller] = between(start, calls[caller])
        start = calls[caller]
        trace.append(Step("stop", caller, piece, count=len(people), marks=((caller, start),), gives={caller: piece}))
        waiting.remove(caller)
    return {**division, waiting[0]: give_rest(trace, waiting[0], between(start, ONE))}
