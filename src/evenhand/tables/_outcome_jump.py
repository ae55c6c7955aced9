"""A jump in the outcome's rate at one score. A real outcome changes gradually, unlike one that was filled in."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand.stats import Floats, Indices, Mask, add_up

#: The most cuts that are tried.
_TRIED = 256
#: Each of the two blocks on a side of a cut holds at most this share of the people, and then this.
_WIDTHS = np.array([[1 / 8], [1 / 32]])


@dataclass(frozen=True, eq=False)
class Jumps:
    """For two widths × the cuts: the change in log odds that the slopes on both sides leave unexplained."""

    #: The lowest score above each cut, and the share of people below it. The first is nearest the one asked for.
    cuts: Floats
    below: Floats
    #: The outcome that is rarer below the cut.
    rarer: Mask
    #: Towards that outcome, on the scale of scores that leaves least.
    size: Floats
    error: Floats
    #: Whether both outcomes occur away from the cut, on both sides. Otherwise the score is merely very good.
    mixed: Mask

    @classmethod
    def of(cls, favour: Floats, people: Floats, outcome: Mask, share: float) -> Self | None:
        """``share`` of the people are below the first cut. None if the scores are too few to show a slope."""
        scores, level = np.unique(favour, return_inverse=True)
        if len(scores) < 4:
            return None
        sizes = add_up(level, people)
        before = np.append(0, sizes.cumsum())
        own = np.abs(before - share * before[-1]).argmin()
        cuts = np.append(own, np.searchsorted(before, np.linspace(0, before[-1], min(_TRIED, 4 * len(scores)))))
        cuts = cuts.clip(2, len(scores) - 2)
        edges = _blocks(before, cuts)

        def by_block(figures: Floats) -> Floats:
            return np.diff(np.append(0, figures.cumsum())[edges], axis=0)

        everyone, hits = by_block(sizes), by_block(add_up(level, people * outcome))
        misses = (everyone - hits).clip(0)
        steps, variance = np.diff(np.log((hits + 0.5) / (misses + 0.5)), axis=0), 1 / (hits + 0.5) + 1 / (misses + 0.5)
        # A gap in the scores explains a jump between neighbours, and so does a scale that crowds them together.
        scales = [scores - scores[0], _logit((before[1:] - sizes / 2) / before[-1])]
        if np.abs(scores).max() <= 1 and scores[0] * scores[-1] >= 0:
            scales.append(_logit(0.001 + 0.998 * (scores + (scores[0] < 0))))
        apart = np.array([np.diff(by_block(sizes * scale) / everyone, axis=0) for scale in scales]).clip(1e-12)
        low, high = apart[:, 1] / apart[:, 0] / 2, apart[:, 1] / apart[:, 2] / 2
        size = np.sign(steps[1]) * (steps[1] - low * steps[0] - high * steps[2])
        error = np.sqrt((np.array([low, 1 + low, 1 + high, high]) ** 2 * variance[:, None]).sum(axis=0))
        least = (size / error).argmin(axis=0)[None]
        return cls(
            cuts=scores[cuts],
            below=before[cuts] / before[-1],
            rarer=steps[1] > 0,
            size=np.take_along_axis(size, least, axis=0)[0],
            error=np.take_along_axis(error, least, axis=0)[0],
            mixed=(np.minimum(hits, misses)[[0, 3]] > 0.01).all(axis=0),
        )


def _logit(shares: Floats) -> Floats:
    return np.log(shares / (1 - shares))


def _blocks(before: Floats, cuts: Indices) -> Indices:
    """The five edges of two blocks on each side of each cut. People with one score stay together."""
    last, total = len(before) - 1, before[-1]
    width = np.minimum(np.minimum(before[cuts], total - before[cuts]) / 2, _WIDTHS * total)
    lower = (np.searchsorted(before, before[cuts] - width, "right") - 1).clip(1, cuts - 1)
    upper = np.searchsorted(before, before[cuts] + width).clip(cuts + 1, last - 1)
    lowest = (np.searchsorted(before, before[lower] - width, "right") - 1).clip(0, lower - 1)
    highest = np.searchsorted(before, before[upper] + width).clip(upper + 1, last)
    return np.array([lowest, lower, np.broadcast_to(cuts, lower.shape), upper, highest])
