"""Whether two rates differ."""

import math

import numpy as np

# Past this spread the normal law matches the exact test to several digits, and summing would only cost time.
_NORMAL_SPREAD = 2000
_UNDERFLOW_SPREADS = 40


def fisher_exact(hits: int, size: int, other_hits: int, other_size: int) -> float:
    """Fisher's two-sided p-value: the chance of a table no likelier than this one, given its margins."""
    everyone, all_hits = size + other_size, hits + other_hits
    fewest, most = max(0, all_hits - other_size), min(size, all_hits)
    if fewest == most:
        return 1.0
    expected = size * all_hits / everyone
    spread = math.sqrt(expected * other_size * (everyone - all_hits) / everyone / (everyone - 1))
    distance = abs(hits - expected)
    if spread > _NORMAL_SPREAD or distance > _UNDERFLOW_SPREADS * (spread + 25):
        return math.erfc(distance / spread / math.sqrt(2))

    reach = distance + 10 * spread + 30
    first, last = max(fewest, int(expected - reach)), min(most, int(expected + reach))
    k = np.arange(first, last, dtype=float)
    steps = np.log((size - k) * (all_hits - k) / ((k + 1) * (other_size - all_hits + k + 1)))
    log_chance = np.concatenate(([0.0], np.cumsum(steps)))
    chance = np.exp(log_chance - log_chance.max())
    no_likelier = log_chance <= log_chance[hits - first] + 1e-7
    return min(1.0, float(chance[no_likelier].sum() / chance.sum()))
