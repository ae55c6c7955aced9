import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.stats import binom, fisher_exact

from evenhand.monitoring._evidence import Counts, gap_surprise, surprise, time_slices, windows


def counts(hits, people):
    return Counts(*np.broadcast_arrays(np.atleast_1d(hits).astype(float), float(people)))


@given(st.lists(st.integers(0, 400), min_size=4, max_size=4))
def test_surprise_is_fishers_test_and_errs_on_the_safe_side(cells):
    a, b, c, d = cells
    (found,) = surprise(counts(c, c + d), counts(a, a + b))
    exact = -np.log(fisher_exact([[a, b], [c, d]], alternative="greater" if a * d > b * c else "less").pvalue)
    assert abs(found) <= exact + 1e-9
    if exact > 7:
        assert found == pytest.approx(exact * np.sign(a * d - b * c), abs=0.1)


@pytest.mark.parametrize("rate", [0.002, 0.1, 0.5])
@pytest.mark.parametrize(("earlier", "later"), [(5, 300), (300, 5), (150, 150)])
def test_a_comparison_keeps_to_its_slice_at_any_size_and_rate(rate, earlier, later):
    before, after = np.indices((earlier + 1, later + 1))
    chance = binom.pmf(before, earlier, rate) * binom.pmf(after, later, rate)
    found = surprise(counts(before, earlier), counts(after, later))
    for allowed in (1e-2, 1e-4, 1e-6):
        assert chance[found >= -np.log(allowed)].sum() <= allowed
        assert chance[found <= np.log(allowed)].sum() <= allowed


def test_a_gap_keeps_to_its_slice_when_both_groups_move_alike():
    hits, rates = np.indices((21,) * 4), (0.7, 0.4, 0.5, 0.2)
    chance = np.prod([binom.pmf(each, 20, rate) for each, rate in zip(hits, rates, strict=True)], axis=0)
    sides = [counts(each, 20) for each in hits]
    assert 0 < chance[gap_surprise(sides[:2], sides[2:]) >= np.log(100)].sum() <= 0.01


def test_the_slices_never_add_up_to_more_than_the_whole():
    slices = time_slices(np.arange(200_000) % 2 == 0, 52)
    assert slices[:104].sum() == pytest.approx(0.5)
    assert 0.999 < slices.sum() < 1


def test_each_periods_windows_share_its_slice():
    onsets, stops, parts = windows(3, np.arange(4, 60))
    assert np.bincount(stops, parts)[5:] == pytest.approx(1)
    assert (stops - onsets)[stops == 15].tolist() == [1, 2, 3, 4, 6, 8, 11]
    assert onsets.min() == 4
