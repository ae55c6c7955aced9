import numpy as np
import pytest

import evenhand
from tests.auditing import selectors
from tests.auditing.visits import verdict_share


@pytest.mark.parametrize("groups", [2, 5, 14])
def test_a_fair_selector_is_rarely_called_unfair(groups):
    assert selectors.false_violations(200, groups) <= 0.05


@pytest.mark.parametrize("groups", [2, 6])
def test_intervals_cover_the_true_figure(groups):
    assert min(selectors.coverage(300, groups).values()) >= 0.94


def test_six_fair_groups_can_pass():
    assert selectors.verdict_share(200, [0.5] * 6, 3000, "met") >= 0.5


@pytest.mark.parametrize(("low", "wrong"), [(0.4749, "met"), (0.4751, "violated")])
def test_a_gap_at_the_tolerance_is_rarely_put_on_the_wrong_side(low, wrong):
    assert selectors.verdict_share(300, [0.525, low], 30_000, wrong) <= 0.05


def test_a_real_gap_is_found():
    assert selectors.power(200) >= 0.9


@pytest.mark.parametrize("scale", [1, 10])
def test_a_fair_score_is_rarely_called_unfair_even_at_tolerance_zero(scale):
    rng = np.random.default_rng(scale)
    alarms = []
    for _ in range(60):
        member = np.repeat(list("abcd"), selectors.group_sizes(rng, 4))
        risk = rng.beta(1, 2, len(member)).round(1)
        table = {"g": member, "s": risk * scale, "y": rng.random(len(member)) < risk}
        found = evenhand.audit(table, groups="g", score="s", flag_at=scale / 2, outcome="y", tolerance=0)
        alarms.append(
            [found.verdict(name) == "violated" for name in ("calibration", "positive_balance", "negative_balance")]
        )
    assert np.mean(alarms, axis=0).max() <= 0.05


def test_repeated_rows_do_not_accuse_a_fair_system():
    design = ((0.5, 0.5), 100, "uneven", 0.9)
    assert verdict_share(100, "violated", *design) <= 0.05 < verdict_share(100, "violated", *design, id=None)
