"""The promise for new data. benchmarks/mitigation.py runs the same check on many more populations."""

import pickle

import numpy as np
import pytest

from benchmarks.populations import Population
from evenhand import InputError
from evenhand.mitigation import TooFewPeopleError
from evenhand.mitigation._goal import goal_for
from evenhand.mitigation._risk import risk_of_breach

#: The criterion, the population, and the fit's options. Three groups are unequal, and so bind on more pairs.
KINDS = [
    ("equalized_odds", {}, {}),
    ("equalized_odds", {"coarse": True}, {"flag_at": 0.5, "no_levelling_down": True}),
    ("demographic_parity", {"shares": (5, 2, 1)}, {"weight": "weight"}),
    ("four_fifths", {"shares": (4, 1), "base_rates": (0.4, 0.8)}, {"flag_at": 0.5}),
    ("equal_opportunity", {"coarse": True}, {"no_randomness": True}),
]


def test_the_promise_holds_where_a_fit_in_sample_breaks_it(fit):
    held = {False: 0, True: 0}
    for seed in range(20):
        criterion, shape, options = KINDS[seed % len(KINDS)]
        population = Population.drawn(seed, **shape)
        table = population.sample(20_000, seed, weighted="weight" in options)
        for in_sample in held:
            held[in_sample] += population.judge(fit(table, criterion, in_sample=in_sample, **options).policy)[0]
    assert held[False] >= 19
    assert held[True] <= 15


def test_more_confidence_keeps_more_room(fit):
    table = Population(np.array([0.5, 0.5]), np.array([0.3, 0.6]), np.array([1.5, 1.5])).sample(30_000, 0)
    gaps = [
        fit(table, "demographic_parity", confidence=level).criteria["demographic_parity"].after
        for level in (0.8, 0.999)
    ]
    assert 0.05 > gaps[0] > gaps[1] + 0.005 > 0.02


def test_a_rule_that_is_safely_inside_is_not_tightened(fit):
    table = Population(np.array([0.5, 0.5]), np.array([0.4, 0.4]), np.array([1.5, 1.5])).sample(30_000, 0)
    guarded, plain = (fit(table, "equalized_odds", tolerance=0.25, in_sample=flag) for flag in (False, True))
    assert guarded.policy.rules == plain.policy.rules


def test_thin_data_names_the_group_and_its_advice_is_enough(fit, loans):
    table = loans | {"n": [1000] * 100 + [1] * 100}
    with pytest.raises(TooFewPeopleError, match=r"“B” needs about [\d,]+ more people.*`in_sample") as caught:
        fit(table, "equal_opportunity", count="n")
    (group, more), *others = pickle.loads(pickle.dumps(caught.value)).more_people.items()
    assert (group, others) == (("B",), [])
    assert fit(table | {"n": [1000] * 100 + [1 + more // 100] * 100}, "equal_opportunity", count="n").margin > 0
    assert more < 1000


@pytest.mark.parametrize("options", [{}, {"no_randomness": True}, {"no_levelling_down": True}])
def test_thin_data_never_slides_to_a_constant_rule(fit, loans, options):
    with pytest.raises(TooFewPeopleError):
        fit(loans, "equalized_odds", **options)


def test_large_weights_are_not_more_people(fit, loans):
    with pytest.raises(TooFewPeopleError):
        fit(loans | {"w": [10_000] * 200}, "demographic_parity", weight="w")


def test_a_perfect_record_in_a_small_group_is_not_certainty(fit):
    table = {"group": list("AABB"), "score": [0.9, 0.1] * 2, "outcome": [1, 0] * 2, "n": [5000, 5000, 20, 5000]}
    with pytest.raises(TooFewPeopleError, match="“B”"):
        fit(table, "equal_opportunity", count="n")


def test_no_sample_promises_a_gap_of_zero(fit, loans):
    with pytest.raises(InputError, match="`in_sample"):
        fit(loans, "demographic_parity", tolerance=0)


@pytest.mark.parametrize(
    ("criterion", "centre", "error"),
    [
        ("demographic_parity", [[0.5, 0.53]], [[0.01, 0.002]]),
        ("equalized_odds", [[0.97, 0.99, 0.96], [0.1, 0.12, 0.13]], [[0.015, 0.001, 0.01], [0.004, 0.01, 0.002]]),
        ("four_fifths", [[0.1, 0.09, 0.095, 0.1]], [[0.002, 0.005, 0.004, 0.001]]),
    ],
)
def test_the_risk_agrees_with_simulation(criterion, centre, error):
    goal, centre, error = goal_for(criterion, 0.05, "approve"), np.array(centre), np.array(error)
    size = centre * (1 - centre) / error**2 - 1
    rates = np.random.default_rng(0).beta(centre * size, (1 - centre) * size, (200_000, *centre.shape))
    simulated = (goal.ratio * rates.max(axis=2) - rates.min(axis=2) > goal.gap).any(axis=1).mean()
    assert risk_of_breach(centre, error, goal) == pytest.approx(simulated, rel=0.06)
