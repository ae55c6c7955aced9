"""Two groups compared within strata."""

import math
from dataclasses import dataclass

import numpy as np

from evenhand.stats._arrays import Floats
from evenhand.stats._intervals import critical_z, divide
from evenhand.stats._special import special


@dataclass(frozen=True)
class MantelHaenszel:
    """The first group against the second. A figure is None where the strata cannot give it."""

    odds_ratio: float | None = None
    low: float | None = None
    high: float | None = None
    #: The average difference in rates within a stratum. It has the sign of the log odds ratio.
    gap: float | None = None
    p: float | None = None
    #: A small value says that the strata do not share one odds ratio.
    agreement_p: float | None = None


def mantel_haenszel(hits: Floats, size: Floats, other_hits: Floats, other_size: Floats, alpha: float) -> MantelHaenszel:
    """Mantel and Haenszel's (1959) common odds ratio and test, with one entry in each array for each stratum.

    The test has no continuity correction. The interval is that of Robins, Breslow and Greenland (1986).
    """
    both = (size > 0) & (other_size > 0)
    if not both.any():
        return MantelHaenszel()
    a, b, c, d = hits[both], (size - hits)[both], other_hits[both], (other_size - other_hits)[both]
    n = a + b + c + d
    for_first, for_second = a * d / n, b * c / n
    top, bottom = float(for_first.sum()), float(for_second.sum())
    gap = (top - bottom) / float(((a + b) * (c + d) / n).sum())
    variance = float(((a + b) * (c + d) * (a + c) * (b + d) / (n**2 * (n - 1))).sum())
    p = float(special().chdtrc(1, (top - bottom) ** 2 / variance)) if variance > 0 else None
    if not top or not bottom:
        return MantelHaenszel(odds_ratio=0.0 if bottom else None, gap=gap, p=p)

    odds_ratio = top / bottom
    concordant, discordant = (a + d) / n, (b + c) / n
    log_variance = (
        concordant @ for_first / top**2
        + (concordant @ for_second + discordant @ for_first) / (top * bottom)
        + discordant @ for_second / bottom**2
    ) / 2
    factor = math.exp(min(critical_z(alpha) * math.sqrt(log_variance), 700))
    agreement = _breslow_day(a, a + b, c + d, a + c, odds_ratio)
    return MantelHaenszel(odds_ratio, odds_ratio / factor, odds_ratio * factor, gap, p, agreement)


def _breslow_day(hits: Floats, size: Floats, other_size: Floats, all_hits: Floats, odds_ratio: float) -> float | None:
    """Breslow and Day's (1980) test. It leaves out strata that expect under one person in a cell, which break it."""
    linear = other_size - all_hits + odds_ratio * (size + all_hits)
    constant = odds_ratio * size * all_hits
    fitted = divide(2 * constant, linear + np.sqrt(np.maximum(linear**2 + 4 * (1 - odds_ratio) * constant, 0)))
    cells = np.stack([fitted, size - fitted, all_hits - fitted, other_size - all_hits + fitted])
    usable = cells.min(axis=0) >= 1
    if usable.sum() < 2:
        return None
    statistic = (hits - fitted)[usable] ** 2 @ (1 / cells[:, usable]).sum(axis=0)
    return float(special().chdtrc(usable.sum() - 1, statistic))
