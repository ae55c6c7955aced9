"""Shapley values against real people: what each of a person's columns adds to a score."""

from collections.abc import Callable
from math import comb

import numpy as np

from evenhand.stats import Floats, Indices, Mask

#: Scores mixed rows. Each takes the person's value where its row of the mask is true, and else that other person's.
Mixed = Callable[[Mask, Indices], Floats]


def is_exact(columns: int, others: int, evaluations: int) -> bool:
    return bool(2**columns * others <= max(evaluations, 2 * (columns + 1) * others))


def shapley(score: Mixed, columns: int, others: int, evaluations: int, seed: int) -> Floats:
    """Others × columns: how the step from each other person's score to this person's divides among the columns.

    Their mean is the interventional Shapley value (Lundberg and Lee 2017; Janzing et al. 2020). Every coalition is
    scored if ``evaluations`` allow. Otherwise each other person gets random orders of the columns, each with its
    reverse, which is still exact where no three columns interact. Either way, a row adds up to the whole step.
    """
    if is_exact(columns, others, evaluations):
        masks = (np.arange(2**columns)[:, None] >> np.arange(columns)) % 2 == 1
        scores = score(np.tile(masks, (others, 1)), np.repeat(np.arange(others), len(masks))).reshape(others, -1)
        # The chance that a random order has just this coalition before a given column.
        chance = np.array([1 / (columns * comb(columns - 1, size)) for size in range(columns)] + [0.0])
        sizes = masks.sum(axis=1)[:, None]
        return np.asarray(scores @ np.where(masks, chance[sizes - 1], -chance[sizes]))
    rounds = max(1, evaluations // (2 * (columns + 1) * others))
    places = np.random.default_rng(seed).random((others, rounds, columns)).argsort(axis=2)
    places = np.concatenate([places, columns - 1 - places], axis=1)
    found = np.empty((others, columns))
    # A few others at a time, so that a model of hundreds of columns needs no more memory than a small one.
    for some in np.array_split(np.arange(others), min(others, 1 + places.size * columns // 2_000_000)):
        masks = places[some, :, None, :] < np.arange(columns + 1)[:, None]
        scores = score(masks.reshape(-1, columns), np.repeat(some, 2 * rounds * (columns + 1)))
        steps = np.diff(scores.reshape(len(some), 2 * rounds, columns + 1), axis=2)
        found[some] = np.take_along_axis(steps, places[some], axis=2).mean(axis=1)
    return found
