"""Whether an outcome rises or falls with a decision or a score."""

from typing import NamedTuple

import numpy as np

from evenhand.stats._arrays import Floats, Indices, add_up

#: An outcome runs clearly against its predictor where Goodman and Kruskal's gamma is below minus this, which is an
#: AUC of 0.42. Ties inflate gamma, so the limit rises with their share: to an odds ratio of 0.6 for an even decision.
_AGAINST, _AGAINST_TIED = 0.16, 0.18
#: Standard errors by which a trend is clear, and by which it is apparent.
CLEARLY, APPARENTLY = 3.1, 2.0
#: The fewest people in whom a predictor can be seen to work.
_SEVERAL = 20


class Trend(NamedTuple):
    #: How far the outcome rises with the predictor, in standard errors.
    errors: float = 0
    falls_steeply: bool = False
    #: In some group it apparently rises, and in one of some size it does so steeply.
    rises_somewhere: bool = False
    works_somewhere: bool = False

    def leans_against(self, errors: float = APPARENTLY) -> bool:
        return self.errors < -errors and not self.rises_somewhere

    @property
    def runs_against(self) -> bool:
        """One group in which the predictor works shows that the reading is right."""
        return self.errors < -CLEARLY and self.falls_steeply and not self.works_somewhere


def outcome_trend(group: Indices, without: Floats, having: Floats) -> Trend:
    """By van Elteren's (1960) test. Comparing within groups keeps an unfair selection from looking like a reversal.

    Each entry counts the people of one group at one value of the predictor, in ascending order of both.
    """
    negatives, positives, tied = (add_up(group, figures) for figures in (without, having, without * having))
    size, pairs = negatives + positives, negatives * positives
    lower = np.cumsum(without) - without - (np.cumsum(negatives) - negatives)[group]
    # Concordant pairs less discordant ones, and its variance by chance.
    lead = 2 * add_up(group, having * lower) + tied - pairs
    variance = pairs * (size + 1) / 3 * np.maximum(1 - add_up(group, (without + having) ** 3) / size.clip(1e-9) ** 3, 0)
    total, every, untied = (float((figure / (size + 1)).sum()) for figure in (lead, pairs, pairs - tied))
    error = float(np.sqrt((variance / (size + 1) ** 2).sum()))
    if untied <= 0 or not error:
        return Trend()
    rises = (lead > APPARENTLY * np.sqrt(variance)) & (variance > 0)
    works = rises & (lead > _AGAINST * (pairs - tied)) & (size >= _SEVERAL)
    steeply = total / untied < -_AGAINST - _AGAINST_TIED * (1 - untied / every)
    return Trend(total / error, steeply, bool(rises.any()), bool(works.any()))
