import numpy as np
import pytest
from scipy.stats import ttest_1samp
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar

from evenhand.stats import auc_difference, growth_of_gap, paired_gap, paired_mean, sign_test


@pytest.mark.parametrize("flips", [(18, 0), (0, 5), (7, 7), (12, 31), (999, 1100)])
def test_the_sign_test_is_mcnemars_exact_test(flips):
    assert sign_test(*flips) == pytest.approx(mcnemar([[50, flips[0]], [flips[1], 50]], exact=True).pvalue)


def test_a_paired_mean_has_students_limits():
    differences = np.random.default_rng(0).normal(size=12)
    assert paired_mean(differences, 0.05)[1:] == pytest.approx(ttest_1samp(differences, 0).confidence_interval())


@pytest.mark.parametrize(("pairs", "chances"), [(30, (0.2, 0.05)), (300, (0.02, 0.0)), (100, (0.3, 0.3))])
def test_a_paired_gap_covers_the_truth(pairs, chances):
    draws = np.random.default_rng(0).multinomial(pairs, [*chances, 1 - sum(chances)], 2000)
    limits = [paired_gap(up - down, up + down, pairs, 0.05)[1:] for up, down, _ in draws.tolist()]
    assert np.mean([low <= chances[0] - chances[1] <= high for low, high in limits]) >= 0.935


def test_two_aucs_and_the_spread_of_their_difference():
    rng, found = np.random.default_rng(0), []
    for _ in range(400):
        outcome = rng.random(300) < 0.3
        first = (outcome + rng.normal(size=300)).round(1)
        second = first + rng.normal(size=300) / 2
        found.append(auc_difference(first, second, outcome))
    assert found[-1][:2] == pytest.approx((roc_auc_score(outcome, first), roc_auc_score(outcome, second)))
    first, second, error = np.transpose(found)
    assert error.mean() == pytest.approx((first - second).std(), rel=0.1)


@pytest.mark.parametrize("is_ratio", [False, True])
@pytest.mark.parametrize(
    "chances",
    [
        [[0.45, 0.05, 0.05, 0.45]] * 3,
        [[0.6, 0.02, 0.08, 0.3], [0.45, 0.05, 0.05, 0.45]],
        [[0.5, 0.2, 0.0, 0.3], [0.5, 0.0, 0.2, 0.3]],
        [[1.0, 0.0, 0.0, 0.0], [0.3, 0.2, 0.0, 0.5]],
    ],
    ids=["level", "grows", "reverses", "nobody"],
)
def test_the_growth_of_a_gap_covers_the_truth(chances, is_ratio):
    # The kinds are: refused by both, approved only after, only before, and by both.
    hits, among = np.array([[[0, 0, 1, 1]], [[0, 1, 0, 1]]], float), np.ones((2, 1, 4))
    before, after = (np.array(chances) @ own[0] for own in hits)
    truth = before.min() / before.max() - after.min() / after.max() if is_ratio else np.ptp(after) - np.ptp(before)
    draws = np.random.default_rng(0).multinomial(200, chances, (400, len(chances))).astype(float)
    found = np.array([growth_of_gap(people, hits, among, 0.05, is_ratio=is_ratio) for people in draws])
    assert ((found[:, 1] <= truth) & (truth <= found[:, 2])).mean() >= 0.93
    many = growth_of_gap(100_000 * np.array(chances), hits, among, 0.05, is_ratio=is_ratio)
    assert many == pytest.approx([truth] * 3, abs=0.015)
