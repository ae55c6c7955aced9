"""Made-up values for goods."""

import numpy as np

POINTS = 1000


def valuations(people: int, goods: int, seed: int) -> np.ndarray:
    """Each person shares out 1,000 whole points: half by a taste that all have in common, half by their own."""
    draw = np.random.default_rng(seed)
    common, private = draw.random(goods), draw.random((people, goods))
    shares = POINTS * (common / common.sum() + private / private.sum(1, keepdims=True)) / 2
    points = shares.astype(int)
    by_remainder = (points - shares).argsort(1).argsort(1)
    return points + (by_remainder < POINTS - points.sum(1, keepdims=True))
