"""Cases beyond plain brute force, and searches that are cut short."""

import itertools
import json
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from evenhand import divide
from evenhand.goods import RULES, _clock as clock, _packing as packing, maximin_shares, read_instance
from evenhand.goods._analysis import frontier
from evenhand.goods._checks import pareto
from evenhand.goods._rules.nash import rule as nash_rule
from evenhand.goods._rules.nash.equilibrium import is_equilibrium
from evenhand.goods._rules.nash.problem import Problem
from evenhand.goods._rules.nash.product import compare
from evenhand.goods._rules.search import Search


def points(people, goods, seed=0):
    draw = np.random.default_rng(seed)
    return draw.integers(0, 30, goods) + draw.integers(0, 30, (people, goods))


def best_product(values):
    """By dynamic programming over sets of goods."""
    goods = values.shape[1]
    sets = (np.arange(2**goods)[:, None] >> np.arange(goods)) % 2
    best = sets @ values[0]
    for worth in values[1:] @ sets.T:
        after = np.zeros_like(best)
        for own in range(2**goods):
            rest = np.flatnonzero(np.arange(2**goods) & own == 0)
            after[rest | own] = np.maximum(after[rest | own], best[rest] * worth[own])
        best = after
    return best[-1]


@pytest.mark.parametrize("seed", range(8))
def test_nash_matches_dynamic_programming(seed):
    values = points(5, 11, seed)
    if seed % 2:
        values[:, 0] *= 20
    if seed % 4 > 1:
        values[1:] = values[0]
    division = divide(values, check_time=0)
    assert (division.optimal, math.prod(division.utilities.values())) == (True, best_product(values))


def best_ranking(values):
    """Leximin by dynamic programming. Adding one more value to two lists keeps their order."""
    goods = values.shape[1]
    worths = (values @ ((np.arange(2**goods)[:, None] >> np.arange(goods)) % 2).T).tolist()
    best = [[worth] for worth in worths[0]]
    for worth in worths[1:]:
        after = []
        for among in range(2**goods):
            own, options = among, [sorted([*best[among], 0])]
            while own:
                options.append(sorted([*best[among ^ own], worth[own]]))
                own = (own - 1) & among
            after.append(max(options))
        best = after
    return best[-1]


@pytest.mark.parametrize("seed", range(8))
def test_leximin_and_maximin_shares_match_dynamic_programming(seed, monkeypatch):
    monkeypatch.setattr(packing, "_WORTH_REPRICING", 10)
    draw = np.random.default_rng(seed)
    values = draw.integers(1, 10 ** (2 + seed % 2 * 5), 10) + draw.integers(0, (1, 3, 50, 3)[seed // 2], (5, 10))
    values[:, 0] *= 1 + 20 * (seed > 5)
    division = divide(values, "leximin", check_time=30)
    assert (division.optimal, sorted(division.utilities.values())) == (True, best_ranking(values))
    assert maximin_shares(values)["P1"] == best_ranking(values[[0] * 5])[0]


@pytest.mark.parametrize("name", ["nash", "leximin", "egalitarian"])
def test_one_appraisal_of_many_goods_is_split_to_the_cent(name):
    cents = np.random.default_rng(0).integers(10**3, 10**6, 120)
    division = divide([cents] * 3, name)
    assert max(division.utilities.values()) - min(division.utilities.values()) <= 1
    assert (division.optimal, division.tie.found) == (True, True)


def test_leximin_does_not_spend_its_time_limit_on_the_last_cents():
    cents = np.random.default_rng(0).integers(10**11, 10**12, 70)
    division = divide([cents] * 3, "leximin", check_time=0)
    assert (division.optimal, division.stopped) == (False, "precision")
    assert 1 - 1e-6 < division.bound_ratio <= 3 * division.welfare.egalitarian / int(cents.sum()) + 1e-9


def test_leximin_with_far_more_people_than_goods():
    values = np.random.default_rng(0).permutation(50).reshape(10, 5) + 1
    # Each value costs twice the next, which outweighs any set of larger ones.
    best = values[linear_sum_assignment(2.0 ** (50 - values))]
    division = divide(values, "leximin")
    assert (division.optimal, sorted(division.utilities.values())) == (True, [0] * 5 + sorted(best))


def test_pareto_witness_moves_a_holder_to_an_empty_seat(monkeypatch):
    monkeypatch.setattr(pareto, "Model", None)
    values, own = [[5, 5, 0], [9, 0, 1]], {"P1": ["g1"], "P2": ["g3"]}
    witness = divide(values, allocation=own, loads=1).checks["pareto_optimal"].witness
    assert witness.allocation == {"P1": ("g2",), "P2": ("g1",)}


def test_listing_and_the_integer_program_agree(monkeypatch):
    listed = divide(points(6, 13))
    monkeypatch.setattr(nash_rule, "_MOST_LISTED_PEOPLE", 0)
    solved = divide(points(6, 13), check_time=30)
    assert listed.optimal
    assert solved.optimal
    assert math.prod(listed.utilities.values()) == math.prod(solved.utilities.values())


def test_appraised_estate_with_countless_ties_is_proved():
    prices = [250_000, *range(100, 2_500, 100)]
    division = divide([prices] * 3, check_time=0)
    assert (sorted(division.utilities.values()), division.optimal) == ([15_000, 15_000, 250_000], True)


@pytest.mark.parametrize(("second", "proved"), [([10**8 - 1, 10**8], False), ([10**8, 10**8 + 1], True)])
def test_prices_prove_an_exact_tie_but_not_a_near_one(second, proved):
    instance = read_instance([[10**8, 10**8 + 1], second], loads=1)
    problem = Problem(Search(instance, clock.Clock(60), 0, instance.nothing()))
    problem.held = np.array([[False, True], [True, False]])
    assert is_equilibrium(problem, np.array([1, 1 + 1e-8])) == proved


@pytest.mark.parametrize("seats", [None, 3])
def test_far_more_people_than_goods(seats):
    values = points(40, 6) * (np.random.default_rng(1).random((40, 6)) < 0.5)
    division, copies = divide(values, seats=seats, check_time=0), np.repeat(values, seats or 1, axis=1)
    best = copies[linear_sum_assignment(np.log(np.maximum(copies, 1e-99)), maximize=True)]
    assert (division.optimal, math.prod(filter(None, division.utilities.values()))) == (True, math.prod(best.tolist()))
    assert divide(values, seats=seats, time_limit=0).bound_ratio > 0.5


def test_tie_between_people_who_differ_only_in_a_load_that_they_cannot_fill():
    division = divide([[1, 1], [1, 1], [1, 1]], loads=[1, 2, 2])
    assert (division.allocation["P1"], division.tie.found, division.tie.settled) == (("g1",), True, True)
    assert divide([[1, 1], [1, 1]], loads=[1, 2], seats={"g1": 1, "g2": 0}).tie.alternative == {"P1": (), "P2": ("g1",)}


def test_huge_powers_are_compared_exactly():
    weights = [10**12, 2 * 10**12]
    assert compare([36, 5], [9, 10], weights, 1) == 0
    assert compare([36, 5], [9, 10], [10**12 + 1, 2 * 10**12], 1) == 1
    assert compare([10**60 - 1, 10**60 + 1], [10**60, 10**60], [10**9, 10**9], 1) == -1


@pytest.mark.parametrize("rule", ["nash", "leximin", "egalitarian"])
@pytest.mark.parametrize("seed", range(6))
def test_with_no_time_the_allocation_is_whole_and_its_bound_is_true(rule, seed):
    values = points(3, 7, seed) * (np.random.default_rng(seed).random((3, 7)) > 0.3)
    rushed, best = divide(values, rule, time_limit=0), divide(values, rule, check_time=0)
    reached, optimum = (getattr(d.welfare, "nash" if rule == "nash" else "egalitarian") for d in (rushed, best))
    assert sorted(itertools.chain(*rushed.allocation.values())) == [f"g{good}" for good in range(1, 8)]
    assert rushed.bound_ratio <= reached / optimum + 1e-9
    assert (rushed.optimal, rushed.stopped) == (False, "time_limit") or reached == optimum


@pytest.mark.parametrize("seed", range(20))
def test_nash_is_ef1_even_with_no_time(seed):
    draw = np.random.default_rng(seed)
    values = (
        draw.integers(0, 9, (12, 10 + seed * 3)) ** 5
        * (draw.random((12, 1)) < 0.9)
        * 10 ** draw.integers(0, 6, (12, 1))
    )
    division = divide(values, time_limit=0)
    assert division.checks["ef1"].holds
    assert not division.optimal
    assert division.bound_ratio < 1


@pytest.mark.parametrize("calls", [1, 50, 400, 2000])
def test_interrupt_returns_the_best_so_far(calls, monkeypatch):
    monkeypatch.setattr(clock, "_REPORT_SECONDS", 0)
    reports = []

    def press_control_c(progress):
        reports.append(progress)
        if len(reports) == calls:
            raise KeyboardInterrupt

    division = divide(points(40, 200), progress=press_control_c)
    assert (division.optimal, division.stopped, division.checks["ef1"].holds) == (False, "interrupted", True)
    assert reports[-1].bound_ratio <= division.bound_ratio < 1
    assert not division.unallocated
    assert "Stopped early" in division.summary()


def test_hard_checks_say_when_they_are_not_settled():
    own = {"P1": ["g1", "g3", "g4"], "P2": ["g2", "g5"]}
    division = divide([[3, 3, 2, 2, 2]] * 2, allocation=own, check_time=0)
    assert division.to_dict()["checks"]["maximin_share"] == {"holds": None, "witness": None}
    assert "--check-time" in division.summary()


def test_frontier_that_is_too_large_does_not_cost_the_division(monkeypatch):
    monkeypatch.setattr(frontier, "MOST_OUTCOMES", 5)
    division = divide(points(3, 6), frontier=True)
    assert (division.optimal, division.frontier) == (True, None)
    assert "more than 5 outcomes" in str(division.notes[-1])


def test_threads_get_the_same_answers():
    rules = [rule for rule in RULES if rule != "adjusted-winner"]
    with ThreadPoolExecutor(len(rules)) as pool:
        threaded = list(pool.map(lambda rule: divide(points(3, 6), rule, check_time=30).to_dict(), rules))
    assert threaded == [divide(points(3, 6), rule, check_time=30).to_dict() for rule in rules]


@pytest.mark.parametrize(
    ("rule", "measure", "goal"), [("utilitarian", "utilitarian", 14_678), ("nash", "nash", 18.675)]
)
def test_a_university(shared, rule, measure, goal):
    path = shared / "data" / "umass_courses.json"
    data, division = json.loads(path.read_text()), divide(path, rule, check_time=0)
    assert getattr(division.welfare, measure) == pytest.approx(goal, abs=0.0005)
    assert division.optimal
    taken = list(itertools.chain(*division.allocation.values()))
    assert all(taken.count(course) <= seats for course, seats in data["item_capacities"].items())
    for student, courses in division.allocation.items():
        assert len(courses) <= data["agent_capacities"][student]
        assert all(data["valuations"][student][course] for course in courses)
        assert not any(set(courses) & set(data["item_conflicts"].get(course, ())) for course in courses)
        assert all(miss.reasons for miss in division.missed[student])
