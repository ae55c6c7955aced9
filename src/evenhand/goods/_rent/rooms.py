"""Which room each person gets."""

import math

import numpy as np

from evenhand.goods._clock import Clock
from evenhand.goods._money.chains import heaviest_chains
from evenhand.goods._money.estate import Estate
from evenhand.goods._money.placing import Placing, within_budgets
from evenhand.goods._pairs import Counts, Wholes
from evenhand.goods._positions import Parts, multiplied


def place_people(estate: Estate, places: Counts, clock: Clock, patience: float) -> Placing:
    """The assignment with the largest total value, which is the only kind that any prices make envy-free.

    If the budgets rule out every such price, it is the assignment that leaves the least envy.
    """
    endless = Clock(math.inf)
    rooms = _most_valuable(estate.values, places)
    if any(budget is not None for budget in estate.budgets):
        rooms = _easiest_on_budgets(estate, rooms, endless)
    parts: Parts = (rooms[:, None] == np.arange(len(places))).astype(np.int64)
    if estate.payments(parts, endless).possible():
        return Placing(parts, proved=True)
    return within_budgets(estate, parts, estate.allowed, clock, patience)


def _most_valuable(values: Wholes, places: Counts) -> Counts:
    """Seat each newcomer along the chain of moves that loses least value (the Hungarian method), in whole numbers.

    SciPy's assignment works in floats, and takes longer to load than all the rest of the command.
    """
    people = len(values)
    values = multiplied(values, 1, room=4 * people)
    rooms, prices = np.full(people, -1), np.zeros(len(places), dtype=values.dtype)
    for newcomer in range(people):
        losses = (values[newcomer] - prices).max() - (values[newcomer] - prices)
        movers, unseen = np.full(len(places), newcomer), np.ones(len(places), dtype=np.bool_)
        while True:
            room = np.flatnonzero(unseen)[losses[unseen].argmin()]
            if len(occupants := np.flatnonzero(rooms == room)) < places[room]:
                break
            unseen[room] = False
            for occupant in occupants:
                surplus = values[occupant] - prices
                through = losses[room] + surplus[room] - surplus
                shorter = unseen & (through < losses)
                losses[shorter], movers[shorter] = through[shorter], occupant
        prices[~unseen] += losses[room] - losses[~unseen]
        while room >= 0:
            mover = movers[room]
            rooms[mover], room = room, rooms[mover]
    return rooms


def _easiest_on_budgets(estate: Estate, rooms: Counts, clock: Clock) -> Counts:
    """Of the assignments that are worth as much, one that the budgets limit least (Procaccia, Velez and Yu 2018).

    People can only trade rooms within a circle who are all indifferent, and a circle's prices move together. So in each
    circle it is best to make the smallest margin between a budget and a price as large as it can be.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components, maximum_bipartite_matching

    seen = multiplied(estate.values[:, rooms], 100, room=4 * len(rooms))
    envy = seen - seen.diagonal()[:, None]
    discounts, _ = heaviest_chains(envy, 0 * envy[0], clock)
    indifferent = envy + discounts == discounts[:, None]
    budgets = [math.inf if budget is None else int(budget * 100 * estate.denominator) for budget in estate.budgets]
    margins = np.array(budgets, dtype=object)[:, None] + discounts.astype(object)
    _, circles = connected_components(csr_array(indifferent), connection="strong")
    easiest = rooms.copy()
    for circle in np.flatnonzero(np.bincount(circles) > 1):
        among = np.flatnonzero(circles == circle)
        block = np.ix_(among, among)
        levels = sorted(set(margins[block][indifferent[block]].tolist()))
        # The lowest is met by the rooms as they are.
        low, high = 0, len(levels)
        while high - low > 1:
            middle = (low + high) // 2
            possible = csr_array(indifferent[block] & (margins[block] >= levels[middle]))
            if (taken := maximum_bipartite_matching(possible, perm_type="column")).min() >= 0:
                low, easiest[among] = middle, rooms[among[taken]]
            else:
                high = middle
    return easiest
