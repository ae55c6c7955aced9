from itertools import permutations

import numpy as np
import pytest
from scipy import stats as scipy_stats
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from evenhand import stats

COUNTS = [(0, 3), (3, 3), (1, 2), (1, 1), (50, 100), (7, 1000), (999_999, 1_000_000)]


def wilson(hits, size, alpha=0.05):
    return stats.wilson(hits / size, size, alpha)


@pytest.mark.parametrize(("hits", "size"), COUNTS)
@pytest.mark.parametrize("alpha", [0.05, 0.001])
@pytest.mark.parametrize(("ours", "method"), [(stats.wilson, "wilson"), (stats.clopper_pearson, "beta")])
def test_rate_intervals_match_statsmodels(hits, size, alpha, ours, method):
    assert ours(hits / size, size, alpha)[1:] == pytest.approx(proportion_confint(hits, size, alpha, method), abs=1e-9)


def chance_of_at_least(hits, size, rate):
    """By adding up the binomial terms, with no beta function."""
    k = np.arange(size)
    log_terms = np.append(0, np.cumsum(np.log((size - k) / (k + 1) * rate / (1 - rate))))
    terms = np.exp(log_terms - log_terms.max())
    return terms[hits:].sum() / terms.sum()


@pytest.mark.parametrize("alpha", [0.05, 1e-5])
@pytest.mark.parametrize("hits", [1, 30, 998, 999, 1000, 1001])
def test_exact_limits_leave_the_right_chance_in_each_tail(hits, alpha):
    # statsmodels takes its quantiles from SciPy too, so it would share a fault.
    misses = np.array([1, 999, 1000, 1001, 2500, *range(9050, 9200, 2), 20_000])
    sizes = hits + misses
    for bounds in (
        stats.clopper_pearson(hits / sizes, sizes, alpha),
        stats.bounded_mean(hits / sizes, hits * misses / sizes**2, sizes, alpha),
    ):
        for size, low, high in zip(sizes, bounds.low, bounds.high, strict=True):
            tails = chance_of_at_least(hits, size, low), chance_of_at_least(size - hits, size, 1 - high)
            assert tails == pytest.approx([alpha / 2] * 2, rel=1e-5)


@pytest.mark.parametrize(("first", "second"), list(permutations(COUNTS[:6], 2)))
def test_difference_matches_newcombe_in_statsmodels(first, second):
    expected = confint_proportions_2indep(*first, *second, method="newcomb")
    assert stats.difference(wilson(*first), wilson(*second))[1:] == pytest.approx(expected, abs=1e-9)


def test_compas_gaps_have_the_reference_intervals():
    assert stats.difference(wilson(805, 1795), wilson(349, 1488)) == pytest.approx((0.2139, 0.1821, 0.2450), abs=5e-5)
    assert stats.difference(wilson(1369, 2174), wilson(505, 854)) == pytest.approx((0.0384, -0.00004, 0.0773), abs=5e-5)


@pytest.mark.parametrize(
    ("first", "second"), [((243, 339), (1852, 2041)), ((30, 100), (60, 90)), ((20, 2000), (40, 2000))]
)
def test_ratio_is_close_to_the_score_interval_of_statsmodels(first, second):
    expected = confint_proportions_2indep(*first, *second, compare="ratio", method="score")
    assert stats.ratio(wilson(*first), wilson(*second))[1:] == pytest.approx(expected, rel=0.02)


def test_a_ratio_with_a_rate_of_zero_keeps_one_finite_end():
    _, low, high = stats.ratio(wilson(0, 20), wilson(10, 20))
    assert low == 0
    assert 0.1 < high < 0.5
    assert stats.ratio(wilson(10, 20), wilson(0, 20)).low == pytest.approx(1 / high)


@pytest.mark.parametrize(("hits", "size"), COUNTS)
def test_bounded_mean_of_zeros_and_ones_is_clopper_pearson(hits, size):
    p = np.array(hits / size)
    found = stats.bounded_mean(p, p * (1 - p), np.array(float(size)), 0.05)
    assert found[1:] == pytest.approx(proportion_confint(hits, size, 0.05, "beta"), abs=1e-7)


@pytest.mark.parametrize("size", [1, 2, 5, 30, 400])
@pytest.mark.parametrize("shape", [(0.1, 3), (1, 1), (8, 2), (0.05, 0.05)])
def test_bounded_mean_covers(size, shape):
    samples = np.random.default_rng(size).beta(*shape, (2000, size))
    _, low, high = stats.bounded_mean(samples.mean(axis=1), samples.var(axis=1), np.full(2000, size), 0.05)
    truth = shape[0] / sum(shape)
    assert ((low <= truth) & (truth <= high)).mean() >= 0.945


@pytest.mark.parametrize(("positives", "negatives", "shift"), [(3, 4, 1), (20, 200, 2.5), (150, 150, 0.7)])
def test_auc_interval_covers(positives, negatives, shift):
    rng = np.random.default_rng(0)
    areas = (rng.normal(shift, 1, (1000, positives, 1)) > rng.normal(0, 1, (1000, 1, negatives))).mean(axis=(1, 2))
    _, low, high = stats.auc_interval(areas, np.array(positives), np.array(negatives), 0.05)
    truth = scipy_stats.norm.cdf(shift / 2**0.5)
    assert ((low <= truth) & (truth <= high)).mean() >= 0.935


def test_fisher_matches_scipy():
    rng = np.random.default_rng(1)
    for _ in range(300):
        sizes = rng.integers(1, 10 ** rng.integers(1, 6), 2) + 1
        a, c = rng.binomial(sizes, np.clip(rng.random() + rng.normal(0, 0.05, 2), 0, 1)).tolist()
        m, n = sizes.tolist()
        expected = scipy_stats.fisher_exact([[a, m - a], [c, n - c]]).pvalue
        assert stats.fisher_exact(a, m, c, n) == pytest.approx(expected, rel=1e-6, abs=1e-290)


def test_fisher_on_a_billion_people_matches_the_chi_squared_test():
    table = [[500_040_000, 499_960_000], [500_000_000, 500_000_000]]
    expected = scipy_stats.chi2_contingency(table).pvalue
    assert stats.fisher_exact(table[0][0], 10**9, table[1][0], 10**9) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_pruning_many_groups_keeps_the_extreme_pairs(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 10 ** rng.integers(1, 5, 300))
    groups = stats.clopper_pearson(rng.binomial(sizes, rng.beta(2, 2, 300)) / sizes, sizes, 1e-4)
    first, second = (groups.take(index) for index in np.nonzero(~np.eye(300, dtype=bool)))
    gaps, ratios = stats.difference(first, second), stats.ratio(first, second)
    assert stats.widest_gap(groups)[:2] == pytest.approx((max(gaps.low.max(), 0), min(gaps.high.max(), 1)))
    assert stats.lowest_ratio(groups)[:2] == pytest.approx((ratios.low.min(), min(np.nanmin(ratios.high), 1)))


@pytest.mark.parametrize("seed", range(5))
def test_mantel_haenszel_matches_statsmodels(seed):
    cells = np.random.default_rng(seed).integers(10, 200, (2, 2, 5)).astype(float)
    found = stats.mantel_haenszel(cells[0, 0], cells[0].sum(axis=0), cells[1, 0], cells[1].sum(axis=0), 0.05)
    expected = StratifiedTable(cells)
    assert found.odds_ratio == pytest.approx(expected.oddsratio_pooled)
    assert (found.low, found.high) == pytest.approx(expected.oddsratio_pooled_confint())
    assert found.p == pytest.approx(expected.test_null_odds().pvalue)
    assert found.agreement_p == pytest.approx(expected.test_equal_odds().pvalue)
