from collections.abc import Sequence

from evenhand.cake._oracle import Oracle
from evenhand.cake._pieces import WHOLE, Division, Piece
from evenhand.cake._protocols.moves import cut_and_pick
from evenhand.cake._steps import Trace


def cut_and_choose(oracle: Oracle, trace: Trace, people: Sequence[str], cake: Piece = WHOLE) -> Division:
    """The first of two people cuts the cake in half by their own measure, and the second chooses.

    Envy-free, and so proportional, with one cut query and one value query. An indifferent chooser takes the left.
    """
    cutter, chooser = people
    return cut_and_pick(oracle, trace, [chooser, cutter], cake)
