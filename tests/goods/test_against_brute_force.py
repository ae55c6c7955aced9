"""Every rule, check and analysis on small random cases: zeros, ties, constraints, and values that floats confuse."""

import itertools
import random
from fractions import Fraction

import pytest

from evenhand import divide
from evenhand.goods import maximin_shares
from evenhand.goods._rules import utilitarian
from evenhand.goods._rules.leximin import rule as leximin_rule
from evenhand.goods._rules.nash import program, rule
from tests.goods.brute_force import bundles_of, random_case

SEEDS = range(40)
PATIENT = {"check_time": 30}


def assert_best(case, name, division):
    bundles = bundles_of(division.allocation)
    assert bundles in case.allocations
    assert tuple(division.utilities.values()) == case.utilities(bundles)
    assert (division.optimal, division.bound_ratio) == (True, 1.0)
    assert case.valued(bundles) in case.optima(name)
    if case.constrained:
        assert bundles == case.valued(bundles)
    else:
        assert sorted(itertools.chain(*bundles)) == list(case.goods)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["nash", "weighted nash", "leximin", "egalitarian", "utilitarian"])
def test_rule_finds_the_optimum_that_the_tie_rule_names(name, seed):
    case = random_case(seed, weighted=name.startswith("weighted"), most=(4, 5) if seed % 3 else (3, 6))
    name = name.removeprefix("weighted ")
    division = divide(case.values, name, **case.options, **PATIENT)
    assert_best(case, name, division)
    first, *others = case.optima(name)
    assert case.valued(bundles_of(division.allocation)) == first
    assert (division.tie.found, division.tie.settled) == (bool(others), True)
    if others:
        assert case.valued(bundles_of(division.tie.alternative)) in others
    assert division.checks["pareto_optimal"].holds
    if name == "nash" and not case.constrained:
        assert division.checks.get("weak_ef1", division.checks["ef1"]).holds


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("route", ["short proofs", "exact pieces", "coarse pieces"])
def test_nash_is_as_exact_by_the_routes_that_large_problems_take(seed, route, monkeypatch):
    monkeypatch.setattr(rule, "_MOST_LISTED_PEOPLE", 0)
    if route != "short proofs":
        monkeypatch.setattr(rule, "_try_short_proofs", lambda *_: None)
        monkeypatch.setattr(program, "is_equilibrium", lambda *_: False)
    if route == "coarse pieces":
        monkeypatch.setattr(program, "_WIDEST_STEPPED", -1)
    case = random_case(seed, weighted=seed % 3 == 0, most=(4, 5))
    assert_best(case, "nash", divide(case.values, **case.options, **PATIENT))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("route", ["steps", "matching", "excuses"])
def test_leximin_is_as_exact_by_each_integer_program(seed, route, monkeypatch):
    monkeypatch.setattr(leximin_rule, "can_list", lambda _: False)
    if route != "steps":
        monkeypatch.setattr(leximin_rule, "MOST_STEPS", -1)
    if route != "matching":
        monkeypatch.setattr(leximin_rule, "one_good_each", lambda _: False)
    case = random_case(seed, weighted=False, most=(5, 4) if route == "matching" else (4, 5))
    division = divide(case.values, "leximin", **case.options, **PATIENT)
    assert_best(case, "leximin", division)
    assert case.valued(bundles_of(division.allocation)) == case.optima("leximin")[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_utilitarian_is_as_exact_from_the_prices_of_a_part(seed, monkeypatch):
    monkeypatch.setattr(utilitarian, "_unlikely", lambda model: list(range(0, len(model.pairs), 2)))
    case = random_case(seed, most=(4, 5))
    assert_best(case, "utilitarian", divide(case.values, "utilitarian", check_time=0, **case.options))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("snake", [False, True])
def test_round_robin_and_the_best_response_to_it(seed, snake):
    case = random_case(seed, weighted=seed % 3 == 0, most=(4, 8))
    planner = seed % len(case.people)
    division = divide(
        case.values, "round-robin", snake=snake, best_response=f"P{planner + 1}", check_time=0, **case.options
    )
    assert {case.valued(bundles_of(division.allocation))} == case.drafts(snake)
    assert division.checks["ef1"].holds or case.constrained
    best = max(case.value(planner, bundles[planner]) for bundles in case.drafts(snake, planner))
    (plan,) = bundles_of({"plan": division.best_response.picks})
    (played,) = case.drafts(snake, planner, plan)
    assert division.best_response.value == best == case.value(planner, played[planner])


def some_allocation(case, seed):
    """Mostly a good one, since a random one fails every check."""
    draw = random.Random(seed)
    tried = draw.choices(case.allocations, k=draw.choice([1, 10, 100]))
    bundles = max(tried, key=lambda bundles: case.score("nash", bundles))
    return bundles, {f"P{person + 1}": [f"g{good + 1}" for good in bundle] for person, bundle in enumerate(bundles)}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("weighted", [False, True])
def test_checks_and_their_witnesses(seed, weighted):
    case = random_case(seed, weighted=weighted)
    bundles, allocation = some_allocation(case, seed)
    own = case.utilities(bundles)
    for name, check in divide(case.values, allocation=allocation, **case.options, **PATIENT).checks.items():
        assert check.holds == case.holds(name, bundles), name
        witness = check.witness
        if check.holds:
            assert witness is None
        elif name == "pareto_optimal":
            better = bundles_of(witness.allocation)
            gains = [new - old for new, old in zip(case.utilities(better), own, strict=True)]
            assert better in case.allocations
            assert min(gains) >= 0 < max(gains)
        elif name in ("proportional", "maximin_share"):
            person = int(witness.person[1:]) - 1
            share = case.proportional_share if name == "proportional" else case.maximin_share
            assert own[person] == witness.own < witness.share <= share(person)
        else:
            envier, holder = int(witness.envier[1:]) - 1, int(witness.envied[1:]) - 1
            (part,) = bundles_of({"part": [good for good in witness.goods if good != witness.without]})
            assert set(part) <= set(bundles[holder])
            ratio = Fraction(case.weights[envier], case.weights[holder])
            assert 0 < witness.amount == case.value(envier, part) * ratio - own[envier]


@pytest.mark.parametrize("seed", SEEDS)
def test_maximin_shares(seed):
    case = random_case(seed, weighted=seed % 3 == 0)
    assert list(maximin_shares(case.values, **case.options).values()) == list(map(case.maximin_share, case.people))


@pytest.mark.parametrize("seed", SEEDS)
def test_frontier_and_price_of_fairness(seed):
    case = random_case(seed, weighted=seed % 3 == 0)
    division = divide(case.values, frontier=True, price_of_fairness=True, **case.options)
    assert [tuple(point.utilities.values()) for point in division.frontier] == case.frontier
    efficient = [bundles for bundles in case.wasteless if case.utilities(bundles) in case.frontier]
    assert sum(point.allocations for point in division.frontier) == len(efficient)
    if case.constrained:
        whole = [
            bundles for bundles in case.wasteless if not any(case.can_add(bundles, person) for person in case.people)
        ]
    else:
        whole = [bundles for bundles in case.allocations if sum(map(len, bundles)) == len(case.goods)]
    for name, price in division.price_of_fairness.items():
        totals = [sum(case.utilities(bundles)) for bundles in whole if case.holds(name, bundles)]
        assert (price.exists, price.fair_total) == (bool(totals), max(totals, default=None)), name
        assert price.best_total == max(map(sum, case.frontier))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("weighted", [False, True])
def test_top_ups_are_the_least_that_remove_envy(seed, weighted):
    case = random_case(seed, weighted=weighted, most=(4, 5))
    first, allocation = some_allocation(case, seed)
    division = divide(case.values, allocation=allocation, top_ups=True, check_time=0, **case.options)
    found, final = division.top_ups, bundles_of(division.allocation)

    def envy(bundles, path):
        def worth(person, holder):
            parts = [part for size in range(6) for part in itertools.combinations(bundles[holder], size)]
            best = max(case.value(person, part) for part in parts if case.may_hold(person, part))
            return Fraction(best, case.weights[holder])

        return sum(worth(person, holder) - worth(person, person) for person, holder in itertools.pairwise(path))

    paths = [path for size in case.people for path in itertools.permutations(case.people, size + 1)]
    assert (found.reassigned or not found.possible) == any(envy(first, (*path, path[0])) > 0 for path in paths)
    assert final in case.allocations
    assert found.possible or len(set(case.weights)) > 1
    if found.possible:
        assert all(envy(final, (*path, path[0])) <= 0 for path in paths)
        least = [max(envy(final, path) for path in paths if path[0] == person) for person in case.people]
        assert list(found.payments.values()) == [chain * w for chain, w in zip(least, case.weights, strict=True)]
        assert sum(found.transfers.values()) == 0
