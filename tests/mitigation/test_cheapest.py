"""In-sample policies, against worked examples, a program written another way, and brute force."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy.optimize import linprog

from benchmarks.populations import Population
from evenhand import InputError
from evenhand.mitigation import fit_policy

CRITERIA = ["demographic_parity", "four_fifths", "equal_opportunity", "equalized_odds", "tpr_parity", "fpr_parity"]


def chances(result, group, scores):
    return result.policy.rules[(group,)].probability(np.array(scores, dtype=float)).tolist()


def test_the_most_accurate_equal_opportunity_lowers_the_leading_group(fit, loans):
    result = fit(loans, "equal_opportunity", tolerance=0, in_sample=True)
    assert (result.accuracy.before, result.accuracy.after) == pytest.approx((0.8, 0.74375))
    assert chances(result, "A", [0.2, 0.8]) == [0, 0.625]
    assert chances(result, "B", [0.2, 0.8]) == [0, 1]
    assert [(group.gain, group.lose, group.random) for group in result.groups] == [(0, 18.75, 50), (0, 0, 0)]


@pytest.mark.parametrize(
    ("q", "tpr", "false_positives", "accuracy"),
    [(0, 0.5, 4, 0.8), (0.2, 0.6, 16.8, 0.704), (0.4, 0.7, 29.6, 0.608), (0.6, 0.8, 42.4, 0.512)],
)
def test_the_q_table(fit, loans, q, tpr, false_positives, accuracy):
    result = fit(loans, "equal-opportunity", tolerance=round(0.8 - tpr, 2), in_sample=True, no_levelling_down=True)
    rates = result.groups[1].rates
    assert chances(result, "A", [0.2, 0.8]) == [0, 1]
    assert chances(result, "B", [0.2, 0.8]) == [q, 1]
    assert [rates[name].after for name in ("tpr", "fpr", "accuracy")] == pytest.approx(
        [tpr, false_positives / 68, accuracy]
    )


def test_equal_opportunity_costs_predictive_parity(fit, loans):
    result = fit(loans, "equal_opportunity", tolerance=0, in_sample=True, no_levelling_down=True)
    assert result.accuracy.after == pytest.approx(0.656)
    assert result.criteria["predictive_parity"].before == pytest.approx(0)
    assert result.criteria["predictive_parity"].after == pytest.approx(0.8 - 25.6 / 68)


class Case:
    """A small random table of counts, as groups × scores × outcomes (no, yes, unknown), with random wishes."""

    def __init__(self, seed, criterion):
        random = np.random.default_rng(seed)
        self.criterion, self.groups = criterion, int(random.integers(2, 4))
        self.people = random.integers(1, 30, (self.groups, 5, 3)) + 6 * np.outer(np.arange(5), [0, 1, 0])
        self.people[:, :, 2] = (self.people[:, :, :2].sum(axis=2) // 3 + self.people[:, :, 2] % 4) * (seed % 4 == 0)
        self.flags, self.keep_up = random.random(2) < 0.5
        self.tolerance = float(random.choice([0, 0.03, 0.15]))
        self.approval, self.refusal = random.choice([1, 2.5], 2)

    def fit(self, fit, **options):
        group, score, outcome = np.indices(self.people.shape).reshape(3, -1)
        labels = np.array(["0", "1", ""])[outcome].tolist()
        result = fit(
            {"group": group, "score": score, "outcome": labels, "n": self.people.ravel()},
            self.criterion,
            count="n",
            in_sample=True,
            tolerance=self.tolerance,
            no_levelling_down=self.keep_up,
            false_approval_cost=self.approval,
            false_refusal_cost=self.refusal,
            **{"flag_at" if self.flags else "approve_at": 2},
            **options,
        )
        return np.array([chances(result, str(group), range(5)) for group in range(self.groups)])

    def cost(self, rule):
        positive, negative = (self.refusal, self.approval) if self.flags else (self.approval, self.refusal)
        return (positive * self.people[:, :, 0] * rule + negative * self.people[:, :, 1] * (1 - rule)).sum()

    def excesses(self, rule):
        """Each is at most 0 for a rule that is allowed."""

        def rate(among, chance):
            return (among * chance).sum(axis=1) / among.sum(axis=1)

        everybody, today = self.people.sum(axis=2), 1.0 * (np.arange(5) >= 2)
        favourable, before = (rate(everybody, 1 - chance if self.flags else chance) for chance in (rule, today))
        fpr, tpr = (rate(self.people[:, :, outcome], rule) for outcome in (0, 1))
        compared = {
            "equal_opportunity": [fpr if self.flags else tpr],
            "equalized_odds": [tpr, fpr],
            "tpr_parity": [tpr],
            "fpr_parity": [fpr],
        }.get(self.criterion, [favourable])
        ratio, gap = (0.8, 0) if self.criterion == "four_fifths" else (1, self.tolerance)
        pairs = [ratio * r[g] - r[h] - gap for r in compared for g, h in permutations(range(self.groups), 2)]
        if self.criterion == "demographic_parity":
            pairs += [0.8 * one - other for one, other in permutations(favourable, 2)]
        return np.concatenate([pairs, (before - favourable) * self.keep_up, -np.diff(rule).ravel()])


@pytest.mark.parametrize("criterion", CRITERIA)
def test_no_rising_rule_is_cheaper(fit, criterion):
    for seed in range(16):
        case = Case(seed, criterion)
        rule = case.fit(fit)
        zero, units = np.zeros_like(rule), np.eye(rule.size).reshape(-1, *rule.shape)
        best = linprog(
            [case.cost(unit) - case.cost(zero) for unit in units],
            np.transpose([case.excesses(unit) - case.excesses(zero) for unit in units]),
            -case.excesses(zero),
            bounds=(0, 1),
        )
        assert case.excesses(rule).max() < 1e-8, seed
        assert case.cost(rule) == pytest.approx(best.fun + case.cost(zero)), seed


@pytest.mark.parametrize("criterion", CRITERIA)
def test_no_plain_thresholds_are_cheaper(fit, criterion):
    for seed in range(12):
        case = Case(seed, criterion)
        rule = case.fit(fit, no_randomness=True)
        every = (1.0 * (np.arange(5) >= np.array(cuts)[:, None]) for cuts in product(range(6), repeat=case.groups))
        assert set(rule.ravel()) <= {0, 1}
        assert case.excesses(rule).max() < 1e-9, seed
        assert case.cost(rule) == min(case.cost(other) for other in every if case.excesses(other).max() < 1e-9), seed


def test_tied_scores_share_a_probability_in_any_row_order(fit, loans):
    order = np.random.default_rng(0).permutation(200)
    shuffled = {name: np.array(column)[order] for name, column in loans.items()}
    policies = [fit(table, "demographic_parity", in_sample=True).policy.to_dict() for table in (loans, shuffled)]
    assert policies[0] == policies[1]
    assert any(0 < step["probability"] < 1 for rule in policies[0]["rules"] for step in rule["steps"])


def test_a_group_without_positives_allows_parity_but_not_equalized_odds(fit, loans):
    table = loans | {"outcome": loans["outcome"][:100] + [0] * 100}
    result = fit(table, "demographic_parity", tolerance=0, in_sample=True)
    assert result.criteria["demographic_parity"].after == pytest.approx(0, abs=1e-9)
    assert result.to_dict()["criteria"]["equalized_odds"] == {"before": None, "after": None}
    with pytest.raises(InputError, match="Nobody in “B” had the outcome"):
        fit(table, "equalized_odds", in_sample=True)


@pytest.mark.parametrize("criterion", CRITERIA[:4])
def test_thresholds_from_fewer_cuts_meet_the_goal_at_nearly_the_least_cost(fit, monkeypatch, criterion):
    random = np.random.default_rng(0)
    member = random.integers(4, size=8000)
    score = random.beta(2 + member / 2, 3).round(3)
    table = {"group": member, "score": score, "outcome": random.random(8000) < score}
    options = {"in_sample": True, "no_randomness": True, "no_levelling_down": True, "tolerance": 0.08}
    exact = fit(table, criterion, **options)
    monkeypatch.setattr("evenhand.mitigation._single_cuts._MOST_EDGES", 800)
    thinned = fit(table, criterion, **options)
    figure = thinned.criteria[criterion].after
    assert figure >= 0.8 - 1e-9 if criterion == "four_fifths" else figure <= 0.08 + 1e-9
    assert all(effect.lose == effect.random == 0 for effect in thinned.groups)
    assert -1e-9 <= exact.accuracy.after - thinned.accuracy.after < 0.003


def test_outcomes_known_only_for_the_approved_are_refused(fit, loans):
    seen = [outcome if score > 0.5 else None for score, outcome in zip(loans["score"], loans["outcome"], strict=True)]
    with pytest.raises(InputError, match="no outcome is known at one end"):
        fit(loans | {"outcome": seen}, "demographic_parity", in_sample=True)


def test_a_rule_that_already_meets_the_criterion_is_left_alone(fit, loans):
    result = fit(loans, "equalized_odds", tolerance=0.3, in_sample=True)
    assert [(group.gain, group.lose) for group in result.groups] == [(0, 0), (0, 0)]
    assert [step["from"] for step in result.policy.to_dict()["rules"][0]["steps"]] == [None, 0.5]


def test_equalized_odds_does_not_put_a_whole_group_in_the_lottery(fit):
    population = Population(np.array([0.5, 0.5]), np.array([0.4, 0.4]), np.array([1.8, 1.2]))
    result = fit(population.sample(20_000, 0), "equalized_odds", tolerance=0, in_sample=True)
    assert result.criteria["equalized_odds"].after < 1e-8
    assert result.groups[0].random < 0.6 * result.groups[0].people


def test_sampling_weights_count_as_people_in_sample(fit, loans):
    weighted = loans | {"w": [1 + number % 3 for number in range(200)]}
    by_weight, by_count = (
        fit(weighted, "equalized_odds", in_sample=True, **{role: "w"}) for role in ("weight", "count")
    )
    assert by_weight.policy == by_count.policy != fit(loans, "equalized_odds", in_sample=True).policy


@pytest.mark.parametrize("costs", [(1e-9, 1e-9), (1e12, 1e12), (1, 1e6), (1e6, 1)])
def test_only_the_ratio_of_the_costs_matters(fit, loans, costs):
    options = {"false_approval_cost": costs[0], "false_refusal_cost": costs[1], "tolerance": 0, "in_sample": True}
    expected = {1: [0, 0.625], 1e-6: [1, 1], 1e6: [0, 0]}[costs[0] / costs[1]]
    assert chances(fit(loans, "equal_opportunity", **options), "A", [0.2, 0.8]) == expected


def test_hundreds_of_groups(fit):
    table = Population.drawn(0, shares=[1] * 200).sample(20_000, 0)
    result = fit(table, "demographic_parity", in_sample=True)
    rates = [result.policy.rules[(str(g),)].probability(table["score"][table["group"] == g]).mean() for g in range(200)]
    assert np.ptp(rates) == pytest.approx(0.05)
    with pytest.raises(InputError, match="limited to 50 groups"):
        fit(table, "demographic_parity", in_sample=True, no_randomness=True)
    with pytest.raises(InputError, match="limited to 100 groups"):
        fit(table, "demographic_parity")


def test_small_groups_can_stay_on_todays_rule(fit, loans):
    extra = {"id": list("abcdefg"), "group": [*"CCCCCC", None], "score": [0.8, 0.2] * 3 + [0.8], "outcome": [0] * 7}
    table = {name: column + extra[name] for name, column in loans.items()}
    result = fit(table, "equal_opportunity", tolerance=0, in_sample=True, min_group=30)
    assert chances(result, "C", [0.49, 0.5]) == [0, 1]
    assert chances(result, "A", [0.8]) == [0.625]
    assert "That leaves out “C”" in result.summary()
    assert "1 person has no group" in result.summary()


def test_a_nearly_constant_rule_says_so(fit, loans):
    flat = fit(loans, "demographic_parity", in_sample=True, false_approval_cost=50)
    assert flat.to_dict()["nearly_constant"]
    assert "nearly constant" in flat.summary()
    assert "nearly constant" in flat.to_html()
    assert "nearly constant" not in fit(loans, "demographic_parity", in_sample=True).summary()


@pytest.mark.parametrize(("cost", "moved"), [(1, False), (3, True)])
def test_a_policy_that_moves_everybodys_rate_says_so(fit, cost, moved):
    # At three to one, it pays to approve the third of each group of whom 4 in 10 repay.
    rows = [(group, score / 10, at < score) for group in "AB" for score in (1, 4, 9) for at in range(10)] * 5
    table = dict(zip(("group", "score", "outcome"), map(list, zip(*rows, strict=True)), strict=True))
    said = " ".join(fit(table, "demographic_parity", in_sample=True, false_refusal_cost=cost).summary().split())
    assert ("67% of people get the favourable decision, against 33% today" in said) == moved
    assert ("does more than close a gap" in said) == moved


@pytest.mark.parametrize(
    ("deciding", "cost"), [("approve_at", "false_approval_cost"), ("flag_at", "false_refusal_cost")]
)
def test_equal_costs_are_not_assumed_where_they_would_move_everybody(deciding, cost):
    # At equal costs it pays to select both of the upper two thirds, of whom 6 and 9 in 10 have the outcome.
    rows = [(group, score / 10, at < score) for group in "AB" for score in (1, 6, 9) for at in range(10)] * 5
    table = dict(zip(("g", "s", "y"), map(list, zip(*rows, strict=True)), strict=True))
    options = {"groups": "g", "score": "s", "outcome": "y", deciding: 0.8, "criterion": "demographic_parity"}
    with pytest.raises(InputError, match=cost) as refusal:
        fit_policy(table, **options, in_sample=True)
    advised = float(refusal.value.message.values["cost"])
    fits = [fit_policy(table, **options, in_sample=True, **{cost: given}) for given in (advised, 1)]
    assert [fitted.groups[0].rates["selection"].after for fitted in fits] == pytest.approx([1 / 3, 2 / 3])


@pytest.mark.parametrize(("deciding", "rare"), [("flag_at", 1), ("approve_below", 0)])
def test_equal_costs_are_not_assumed_where_they_would_end_a_rare_decision(deciding, rare):
    # Today 4% are stopped, and 3 in 10 of those are frauds. At equal costs it pays to stop nobody.
    cells = [(0.3, rare, 120), (0.3, 1 - rare, 280), (0.01, rare, 96), (0.01, 1 - rare, 9504)]
    table = dict(zip("gsyn", map(list, zip(*((g, *cell) for g in "AB" for cell in cells), strict=True)), strict=True))
    options = {"groups": "g", "score": "s", "outcome": "y", "count": "n", deciding: 0.2, "criterion": "four_fifths"}
    with pytest.raises(InputError, match="from 96% to 100%") as refusal:
        fit_policy(table, **options)
    advised = {"false_refusal_cost" if rare else "false_approval_cost": float(refusal.value.message.values["cost"])}
    assert fit_policy(table, **options, **advised).groups[0].rates["favourable"].after == pytest.approx(0.96)


def test_the_curve_rises_with_the_tolerance(fit, loans):
    curve = dict(fit(loans, "equal_opportunity", in_sample=True).frontier)
    assert (curve[0], curve[0.15], curve[0.3]) == pytest.approx((0.74375, (0.74375 + 0.8) / 2, 0.8))


def test_parity_at_low_rates_keeps_the_ratio_that_an_audit_asks_for(fit):
    rare = {"group": list("AABB"), "score": [0.9, 0.1] * 2, "outcome": [1, 0] * 2, "n": [800, 19200, 200, 19800]}

    def ratio(**options):
        return fit(rare, "demographic_parity", count="n", **options).criteria["four_fifths"].after

    # Raising B from 1% to 3.2% costs 440 errors; lowering A from 4% to 1.25% would cost 550.
    found = fit(rare, "demographic_parity", count="n", in_sample=True)
    assert [group.rates["selection"].after for group in found.groups] == pytest.approx([0.04, 0.032])
    assert "kept at 0.8 or more" in found.summary()
    assert 0.85 < ratio() < 1
    assert ratio(in_sample=True, ratio_limit=0.2) == pytest.approx(0.25)
    assert ratio(in_sample=True, no_randomness=True) in (1, None)
