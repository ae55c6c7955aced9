"""Who would be selected if the second measure, and not the score, ranked people."""

from dataclasses import dataclass

import numpy as np

from evenhand.auditing import Estimate
from evenhand.stats import Floats, Indices, paired_gap


@dataclass(frozen=True)
class GroupSelected:
    """Each pair of figures is by the score, then by the measure."""

    #: The share of the group that is selected, and the group's share of all who are.
    rates: tuple[float, float]
    shares: tuple[float, float]
    #: The rate by the measure less that by the score.
    change: Estimate


@dataclass(frozen=True)
class OtherTarget:
    top_share: float
    #: A high score goes with a low measure, so the lowest measures are selected.
    lowest_first: bool
    groups: tuple[GroupSelected, ...]


def other_target(scores: Floats, measure: Floats, codes: Indices, share: float, alpha: float) -> OtherTarget:
    """Select the same share by each. The measure stands for a model that predicted it without error."""
    by_score, by_measure = _selected(scores, share), _selected(measure, share)
    lowest_first = bool(np.cov(_selected(scores, 0.5), _selected(measure, 0.5))[0, 1] < 0)
    by_measure = _selected(-measure, share) if lowest_first else by_measure
    moved, sizes = by_measure - by_score, np.bincount(codes)
    before, after, squares = (np.bincount(codes, values) for values in (by_score, by_measure, moved**2))
    groups = (
        GroupSelected(
            (old / size, new / size),
            (old / (share * len(codes)), new / (share * len(codes))),
            Estimate(*paired_gap(new - old, square, size, alpha / len(sizes))),
        )
        for old, new, square, size in zip(
            before.tolist(), after.tolist(), squares.tolist(), sizes.tolist(), strict=True
        )
    )
    return OtherTarget(share, lowest_first, tuple(groups))


def _selected(values: Floats, share: float) -> Floats:
    """Each person's chance of a place among the highest. People who tie for the last places share them."""
    _, level, counts = np.unique(-values, return_inverse=True, return_counts=True)
    return np.asarray(np.clip((share * len(values) - (np.cumsum(counts) - counts)) / counts, 0, 1)[level])
