"""Small cases whose answers are known, most of which some other tool gets wrong."""

from fractions import Fraction

import pytest

from evenhand import divide
from evenhand.goods import RULES, maximin_shares


def utilities(division):
    return tuple(division.utilities.values())


def bundles(division):
    return tuple(" ".join(goods) for goods in division.allocation.values())


def verdicts(division, *names):
    return tuple(division.checks[name].holds for name in names)


def test_first_textbook_case():
    values = [[8, 5, 2, 1], [9, 6, 1, 1]]
    turns = divide(values, "round-robin")
    assert utilities(turns) == (10, 7)
    assert verdicts(turns, "envy_free", "ef1", "pareto_optimal") == (False, True, True)
    assert turns.checks["envy_free"].witness.envier == "P2"
    assert (turns.optimal, turns.bound_ratio) == (False, None)
    best = divide(values, frontier=True, price_of_fairness=True)
    assert utilities(best) == (8, 9)
    assert verdicts(best, "envy_free") == (True,)
    assert sum(point.allocations for point in best.frontier) == 11
    assert best.price_of_fairness["envy_free"].price == Fraction(18, 17)
    assert (best.welfare.utilitarian, best.welfare.egalitarian, best.welfare.nash) == (17, 8, pytest.approx(72**0.5))
    assert divide(values, "utilitarian").welfare.utilitarian == 18


def test_second_textbook_case():
    values = [[8, 4, 2, 1], [5, 5, 4, 1]]
    turns = divide(values, "round-robin")
    assert (utilities(turns), turns.checks["envy_free"].witness.amount) == ((10, 6), 3)
    best = divide(values, price_of_fairness=True)
    assert (bundles(best), utilities(best)) == (("g1 g4", "g2 g3"), (9, 9))
    assert best.price_of_fairness["envy_free"].price == 1


def test_scale_matters_to_nash_only_when_somebody_must_go_without_and_the_result_says_so():
    assert bundles(divide([[8000, 4000, 2000, 1000], [5, 5, 4, 1]])) == ("g1 g4", "g2 g3")
    assert bundles(divide([[3], [2]])) == ("g1", "")
    scaled = divide([[3], [20]], price_of_fairness=True)
    assert bundles(scaled) == ("", "g1")
    assert "higher values go first" in str(scaled.notes[0])
    assert verdicts(scaled, "envy_free", "ef1") == (False, True)
    assert scaled.price_of_fairness["envy_free"].exists is False


def test_picking_game():
    goods = ("cake", "book", "headphones", "ball")
    values = {"P1": dict(zip(goods, (5, 4, 3, 1), strict=True)), "P2": dict(zip(goods, (1, 9, 8, 1), strict=True))}
    greedy = divide(values, "round-robin", best_response="P1")
    assert (bundles(greedy)[0], utilities(greedy), verdicts(greedy, "envy_free")) == (
        "cake headphones",
        (8, 10),
        (True,),
    )
    assert (greedy.best_response.picks, greedy.best_response.value) == (("book", "cake"), 9)
    planned = divide(values, allocation={"P1": ["book", "cake"], "P2": ["headphones", "ball"]})
    assert (utilities(planned), planned.checks["envy_free"].witness.other) == ((9, 9), 10)
    assert verdicts(planned, "ef1") == (True,)


def test_best_response_may_let_the_favourite_go():
    values = [[31, 30, 20, 10], [2, 1, 4, 3], [4, 3, 2, 1]]
    response = divide(values, "round-robin", order="P1,P2,P3,P1", best_response="P1").best_response
    assert (response.sincere, response.value, response.picks) == (41, 50, ("g3", "g2"))


def test_nash_chooses_among_all_the_largest_sets_of_people():
    assert utilities(divide([[500, 500], [900, 100], [100, 900]])) == (0, 900, 900)


def test_somebody_who_wants_nothing():
    assert bundles(divide([[0, 0], [1, 2]])) == ("", "g1 g2")
    assert maximin_shares([[0, 0], [1, 2]]) == {"P1": 0, "P2": 1}


@pytest.mark.parametrize("k", [10**8, 10**17, 10**40])
@pytest.mark.parametrize("flip", [1, -1])
def test_products_that_tie_as_floats(k, flip):
    division = divide([[k, k + 1][::flip], [k - 1, k][::flip]])
    assert (utilities(division), division.optimal, division.tie.found) == ((k, k), True, False)


def test_product_does_not_overflow():
    division = divide([[1000 * (person == good) for good in range(7)] for person in range(7)])
    assert (utilities(division), division.welfare.nash, division.optimal) == ((1000,) * 7, 1000, True)


def test_decimals_are_exact():
    division = divide([[0.1, 0.2, 0.3]] * 2, allocation={"P1": ["g1", "g2"], "P2": ["g3"]})
    assert (verdicts(division, "envy_free"), division.to_dict()["utilities"]) == ((True,), {"P1": "3/10", "P2": "3/10"})


def test_efx_skips_goods_that_the_envier_does_not_value():
    division = divide([[2, 1, 0], [2, 0, 1]], allocation={"P1": ["g1", "g2"], "P2": ["g3"]})
    assert verdicts(division, "envy_free", "efx") == (False, True)


def test_leximin_looks_past_the_worst_off():
    assert bundles(divide([[1, 0, 0], [1, 0, 0], [0, 1, 1]], "leximin"))[2] == "g2 g3"


def test_round_robin_can_waste_value():
    division = divide([[6, 5, 1, 1], [10, 1, 1, 1]], "round-robin")
    better = division.checks["pareto_optimal"].witness.utilities
    assert (utilities(division), division.tie.found) == ((7, 2), True)
    assert better["P1"] >= 7
    assert better["P2"] >= 2
    assert sum(better.values()) > 9


def test_maximin_share_that_a_greedy_split_misses():
    values = [[3, 3, 2, 2, 2]] * 2
    assert maximin_shares(values) == {"P1": 6, "P2": 6}
    check = divide(values, allocation={"P1": ["g1", "g3", "g4"], "P2": ["g2", "g5"]}).checks["maximin_share"]
    assert (check.witness.share, sorted(check.witness.partition)) == (6, [("g1", "g2"), ("g3", "g4", "g5")])


@pytest.mark.parametrize("rule", ["nash", "round-robin"])
@pytest.mark.parametrize("entitlements", ["3:1", {"P1": 0.75, "P2": "1/4"}, [3_000_000_001, 10**9]])
def test_entitlements(rule, entitlements):
    assert utilities(divide([[1] * 4] * 2, rule, entitlements=entitlements)) == (3, 1)


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != "adjusted-winner"])
def test_constraints_bind_every_rule(rule):
    assert bundles(divide([[5, 4, 1]], rule, loads=2, clashes={"g1": ["g2"]})) == ("g1 g3",)
    assert bundles(divide([[5, 0, 1]], rule, seats=[0, 1, 1])) == ("g3",)


def test_missed_goods_say_what_stood_in_the_way():
    division = divide(
        [[9, 8, 7, 1, 2], [0, 0, 0, 0, 0]],
        seats=[1, 1, 0, 1, 1],
        loads=[2, 1],
        clashes=[("g1", "g2")],
        barred={"P1": "g5"},
    )
    assert division.to_dict()["missed"]["P1"] == {
        "g2": ["clash", "load"],
        "g3": ["full", "load"],
        "g5": ["barred", "load"],
    }
    assert division.missed["P1"][0].clashes_with == ("g1",)


def test_top_ups_reassign_bundles_when_no_cash_would_do():
    division = divide([[10], [30]], allocation={"P1": ["g1"]}, top_ups=True)
    assert (bundles(division), division.top_ups.reassigned) == (("", "g1"), True)
    assert (division.top_ups.payments, division.top_ups.transfers) == ({"P1": 10, "P2": 0}, {"P1": 5, "P2": -5})


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != "adjusted-winner"])
def test_order_decides_ties_and_a_seed_repeats_it(rule):
    assert bundles(divide([[1], [1], [1]], rule, order="P2,P3,P1")) == ("", "g1", "")
    winners = [bundles(divide([[1], [1], [1]], rule, order="random", seed=seed)) for seed in (*range(8), 0)]
    assert len(set(winners)) == 3
    assert winners[0] == winners[-1]
