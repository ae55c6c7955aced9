"""Minimums, pools, credits, categories and fixed assignments in ``divide``, and the sparse routes."""

import random
from dataclasses import replace

import numpy as np
import pytest

from evenhand import InputError, divide
from evenhand.goods import _model as model, maximin_shares, read_instance
from evenhand.goods._reading import values as reading
from evenhand.goods._rules.nash import auction, rule as nash_rule
from tests.goods.brute_force import bundles_of, random_case
from tests.goods.ruled_cases import RuledCase

SEEDS = range(21)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["nash", "weighted nash", "leximin", "egalitarian", "utilitarian"])
def test_rules_match_brute_force(name, seed):
    case = RuledCase(seed + 100 * len(name), weighted=name.startswith("weighted"))
    name = name.removeprefix("weighted ")
    if not case.allocations:
        with pytest.raises(InputError, match="cannot all hold"):
            divide(case.values, name, **case.options)
        return
    division = divide(case.values, name, **case.options, check_time=30)
    bundles = bundles_of(division.allocation)
    assert bundles in case.allocations
    assert not case.has_needless_good(bundles)
    assert division.optimal
    assert case.score(name, bundles) == max(case.score(name, other) for other in case.allocations)
    if division.tie.found:
        other = bundles_of(division.tie.alternative)
        assert other in case.allocations
        assert (other != bundles, case.score(name, other)) == (True, case.score(name, bundles))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("guided", [True, False])
def test_nash_with_one_good_each_is_exact_by_circles_of_moves(seed, guided, monkeypatch):
    monkeypatch.setattr(nash_rule, "worth_settling", lambda _: False)
    if not guided:
        run = model.Model.run
        monkeypatch.setattr(model.Model, "run", lambda *args, **more: replace(run(args[0], {}, **more), bound=1e9))
    case = RuledCase(seed, weighted=seed % 2, single=True)
    case.rules = {name: rule for name, rule in case.rules.items() if name == "min_loads" and seed % 3}
    case.barred, case.seats = [], [max(seats, 2 * bool(case.rules)) for seats in case.seats]
    division = divide(case.values, **case.options, check_time=0)
    best = max(case.score("nash", other) for other in case.allocations)
    assert (division.optimal, case.score("nash", bundles_of(division.allocation))) == (True, best)


@pytest.mark.parametrize("seed", range(42))
def test_round_robin_looks_ahead_to_the_minimums(seed):
    case = RuledCase(seed, weighted=seed % 3 == 0)
    if not case.allocations:
        with pytest.raises(InputError, match="cannot all hold"):
            divide(case.values, "round-robin", **case.options)
        return
    division = divide(case.values, "round-robin", snake=seed % 2, check_time=0, **case.options)
    assert bundles_of(division.allocation) in case.allocations
    assert division.picks == tuple((f"P{p + 1}", f"g{g + 1}") for p, g in case.picks(case.turns(seed % 2)))


@pytest.mark.parametrize("seed", SEEDS)
def test_own_allocation_is_held_to_every_rule_and_checked(seed):
    case, draw = RuledCase(seed), random.Random(seed)
    within_limits = case.splits(case.people)
    wild = [tuple(tuple(g for g in case.goods if draw.random() < 0.4) for _ in case.people) for _ in range(6)]
    for bundles in [*wild, *draw.choices(within_limits, k=4), *case.allocations[-1:]]:
        own = {f"P{person + 1}": [f"g{good + 1}" for good in bundle] for person, bundle in enumerate(bundles)}
        if bundles not in within_limits or not case.meets_minimums(bundles):
            with pytest.raises(InputError, match="not allowed"):
                divide(case.values, allocation=own, **case.options)
        elif bundles in case.allocations:
            checks = divide(case.values, allocation=own, check_time=30, **case.options).checks
            assert checks["envy_free"].holds == case.is_envy_free(bundles)
            for name in ("pareto_optimal", "maximin_share"):
                assert checks[name].holds == case.holds(name, bundles), name
    assert maximin_shares(case.values, **case.options)["P1"] == case.maximin_share(0)


def test_a_minimum_places_somebody_who_values_nothing():
    assert divide([[2, 1], [0, 0]], loads=1).allocation["P2"] == ()
    assert divide([[2, 1], [0, 0]], loads=1, min_loads=1).allocation == {"P1": ("g1",), "P2": ("g2",)}


def test_round_robin_leaves_the_only_good_that_another_can_have():
    division = divide([[2, 1], [2, 1]], "round-robin", loads=1, min_loads=1, barred={"P2": ["g2"]})
    assert division.allocation == {"P1": ("g2",), "P2": ("g1",)}


@pytest.mark.parametrize("rule", ["nash", "round-robin", "leximin", "utilitarian"])
def test_groups_that_need_two(rule):
    division = divide([[2, 1], [2, 1], [1, 2]], rule, loads=1, min_to_run=2)
    assert set(division.allocation.values()) == {("g1",)}
    assert division.missed["P3"][0].reasons == ("load", "too_few")
    assert divide([[0, 0]] * 4, rule, loads=1, min_seats=2).held.sum(0).tolist() == [2, 2]


@pytest.mark.parametrize("rule", ["nash", "round-robin", "leximin", "utilitarian"])
def test_every_paper_gets_its_reviewers(rule):
    bids = {"valuations": [[3, 1], [1, 3], [0, 1], [0, 1]], "agent_conflicts": {"P3": ["g1"], "P4": ["g1"]}}
    division = divide(bids | {"item_capacities": 2, "item_minimums": 2, "agent_capacities": 1}, rule)
    assert list(division.allocation.values()) == [("g1",), ("g1",), ("g2",), ("g2",)]


def test_conflict_names_only_the_rules_at_fault():
    rules = {"loads": 2, "seats": 3, "min_seats": {"g5": 1}, "clashes": [("g1", "g2"), ("g3", "g4")]}
    with pytest.raises(InputError) as refusal:
        divide(np.ones((4, 5)), fixed=[("P2", "g1"), ("P2", "g2"), ("P1", "g3")], **rules)
    assert str(refusal.value) == (
        "The rules cannot all hold. These are settled beforehand: P2 in “g1” and P2 in “g2” (`fixed`). "
        "“g1” and “g2” clash. Ease one of these."
    )


def test_too_many_worthless_pairs_prove_only_what_the_bound_shows(monkeypatch):
    monkeypatch.setattr(model, "_MOST_FILLERS", 0)
    free = divide([[2, 1], [0, 0]], "utilitarian", loads=1, min_loads=1)
    assert (free.optimal, free.allocation["P2"]) == (True, ("g2",))
    costly = divide([[2, 1], [0, 0]], "utilitarian", min_loads=1)
    assert (costly.optimal, costly.bound_ratio) == (False, pytest.approx(2 / 3))


def test_similarity_scores_at_full_precision_are_proved():
    from scipy.optimize import linprog

    scores = np.maximum(np.random.default_rng(0).normal(0, 0.25, (118, 177)), 0)
    division = divide(scores, "utilitarian", loads=3, seats=4, check_time=0)
    rows = np.vstack([np.kron(np.eye(118), np.ones(177)), np.tile(np.eye(177), 118)])
    best = -linprog(-scores.ravel(), rows, [3] * 118 + [4] * 177, bounds=(0, 1)).fun
    assert (division.optimal, float(division.welfare.utilitarian)) == (True, pytest.approx(best))
    assert divide(scores, "egalitarian", loads=3, seats=4, check_time=0).stopped == "size"


@pytest.mark.parametrize("seed", SEEDS)
def test_sparse_values_give_what_a_full_table_does(seed, monkeypatch):
    case = RuledCase(seed) if seed % 2 else random_case(seed, weighted=seed % 4 == 0, most=(4, 6))
    values = {f"P{p + 1}": {f"g{g + 1}": value for g, value in enumerate(row)} for p, row in enumerate(case.values)}
    options = {"seats": 2} | case.options
    if not case.allocations:
        options |= dict.fromkeys(["min_loads", "min_seats", "fixed"])
    full = divide(values, "round-robin", check_time=30, **options)
    monkeypatch.setattr(reading, "_FEWEST_SPARSE", 0)
    monkeypatch.setattr(reading, "_SPARSENESS", 0)
    sparse = divide(values, "round-robin", check_time=30, **options)
    assert (sparse.instance.sparse, sparse.allocation, sparse.missed) == (True, full.allocation, full.missed)
    for name, check in full.checks.items():
        assert sparse.checks[name].holds == check.holds
        assert getattr(sparse.checks[name].witness, "amount", 0) == getattr(check.witness, "amount", 0)
    for name, view in full.viewpoints.items():
        seen = sparse.viewpoints[name]
        assert replace(seen, others=()) == replace(view, others=())
        assert [o.scaled for o in seen.others if o.scaled] == [o.scaled for o in view.others if o.scaled]


def campus(students, sections, seed=0):
    draw = np.random.default_rng(seed)
    taste = draw.gumbel(size=(students, sections)) - np.log(np.arange(1, sections + 1))
    values = {
        f"S{student}": {f"C{section}": int(draw.integers(1, 11)) for section in rated}
        for student, rated in enumerate(np.argsort(-taste)[:, :5])
    }
    names = sorted({section for rated in values.values() for section in rated})
    return values, {name: names[at % 7 :: 7] for at, name in enumerate(names)}


@pytest.mark.parametrize("rule", ["nash", "round-robin", "utilitarian"])
def test_values_stay_sparse_from_the_input_to_the_report(rule, monkeypatch):
    monkeypatch.setattr(reading, "_FEWEST_SPARSE", 0)
    monkeypatch.setattr(auction, "_FEWEST_PEOPLE", 0)
    monkeypatch.setattr(auction, "_MOST_FOR_A_PROOF", 0)
    monkeypatch.setattr("evenhand.goods._rules.ties._MOST_SEARCHED", 0)
    monkeypatch.setattr("evenhand.goods._pairs.MOST_DENSE", 0)
    values, clashes = campus(60, 40)
    division = divide(read_instance(values, seats=3, loads=3, clashes=clashes), rule)
    assert "S59" in division.to_html()
    assert len(division.to_dict()["missed"]) == 60


@pytest.mark.parametrize(("seats", "seed"), [(1, 0), (2, 1), (3, 2), (6, 3)])
def test_auction_is_near_the_proved_optimum_and_its_bound_is_true(seats, seed, monkeypatch):
    values, clashes = campus(24, 16, seed)
    options = {"seats": seats, "loads": 3, "clashes": clashes}
    best = divide(values, **options, check_time=0)
    monkeypatch.setattr(auction, "_FEWEST_PEOPLE", 0)
    monkeypatch.setattr(auction, "_MOST_FOR_A_PROOF", 0)
    near = divide(values, **options, check_time=0)
    assert (best.optimal, near.welfare.served) == (True, best.welfare.served)
    assert 0.95 < near.bound_ratio <= near.welfare.nash_among_served / best.welfare.nash_among_served + 1e-9
