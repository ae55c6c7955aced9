"""Chains of envy, which decide what payments can do (Halpern and Shah 2019)."""

import numpy as np

from evenhand.goods._clock import Clock
from evenhand.goods._pairs import Wholes


def heaviest_chains(envy: Wholes, floors: Wholes, clock: Clock) -> tuple[Wholes, list[int]]:
    """The least payments, from the floors up, that leave no envy; or else a circle of envy that no payments end.

    This is Bellman and Ford's method. ``envy`` is 0 on its diagonal.
    """
    chains, following = floors, np.full(len(envy), -1)
    while True:
        clock.tick()
        through = envy + chains
        heaviest = through.max(1)
        longer = heaviest > chains
        if not longer.any():
            return chains, []
        chains, following = heaviest, np.where(longer, through.argmax(1), following)
        # A link is made only where it adds weight, so any circle of links has positive weight.
        ahead = np.append(following, -1)
        for _ in range(len(envy).bit_length()):
            ahead = ahead[ahead]
        if ahead.max() >= 0:
            circle = [int(ahead.max())]
            while following[circle[-1]] != circle[0]:
                circle.append(int(following[circle[-1]]))
            return chains, circle
