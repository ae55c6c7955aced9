from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from evenhand.errors import InputError
from evenhand.simulation import read_population, simulate_strategic, strategic_example
from evenhand.simulation._population import Exact, Population


def accepted(outcome):
    return [(own.after.unqualified, own.after.qualified) for own in outcome.groups]


@pytest.mark.parametrize(
    ("threshold", "expected"), [(0.60, [(3, 5), (1, 5)]), (0.66, [(2, 5), (0, 5)]), (0.74, [(0, 5), (0, 3)])]
)
def test_worked_example(threshold, expected):
    assert accepted(simulate_strategic(approve_at=threshold).gaming.today) == expected


def test_worked_example_has_no_flawless_threshold():
    result = simulate_strategic()
    bounds = result.gaming.separation
    assert (bounds.keep_out_above, bounds.admit_up_to, bounds.possible) == (Fraction("0.73"), Fraction("0.66"), False)
    assert result.honest.separation.possible
    assert all(own.possible for own in result.gaming.separations)


def test_worked_example_spending_and_best_threshold():
    gaming = simulate_strategic().gaming
    assert [own.spent for own in gaming.today.groups] == [
        Fraction("0.12") + Fraction("0.06") + Fraction("0.02"),
        Fraction("0.02"),
    ]
    # 0.66, 0.71 and 0.75 each make two errors.
    assert (gaming.lead.outcome.threshold, gaming.lead.loss, gaming.lead.ties) == (Fraction("0.66"), 2, 2)
    assert simulate_strategic(false_approval_cost=3).gaming.lead.outcome.threshold == Fraction("0.75")


def test_the_best_threshold_is_todays_or_a_short_decimal():
    assert simulate_strategic(approve_at=0.745).gaming.lead.outcome.threshold == Fraction("0.745")
    # Any threshold above 0.58 + 1/3 and up to 0.63 + 1/3 is flawless.
    assert simulate_strategic(cost=3).gaming.lead.outcome.threshold == Fraction("0.96")


def test_a_cost_is_a_budget_in_other_units():
    result = simulate_strategic(cost={"A": Fraction(20, 3), "B": Fraction(100, 3)}, approve_at="0.66")
    assert accepted(result.gaming.today) == [(2, 5), (0, 5)]
    assert result.gaming.today.groups[1].spent == 1


def test_a_levelling_subsidy_lets_one_threshold_work():
    result = simulate_strategic()
    helped = result.subsidised
    assert [own.subsidy for own in helped.means] == [0, Fraction("0.8")]
    assert (helped.lead.outcome.threshold, helped.lead.loss) == (Fraction("0.78"), 0)
    assert accepted(helped.today) == [(3, 5), (3, 5)]
    a, b = helped.lead.outcome.groups
    assert (a.spent, b.spent, b.subsidy_paid) == (Fraction("0.31"), Fraction("0.062"), Fraction("0.248"))
    assert simulate_strategic(budget=0.1).subsidised is None


hundredths = st.integers(-10, 30).map(lambda n: Fraction(n, 100))
rows = st.lists(st.tuples(st.integers(0, 1), hundredths, st.booleans(), st.integers(1, 3)), min_size=1, max_size=9)
pairs = st.tuples(*[st.integers(0, 12)] * 2)


@given(
    rows, pairs, pairs, hundredths, st.sampled_from([Fraction(1, 2), 1, 3]), st.sampled_from([None, Fraction("0.3")])
)
def test_matches_each_person_deciding_alone(table, budgets, costs, threshold, loss_ratio, ceiling):
    table = [*table, (0, Fraction(0), False, 1), (1, Fraction("0.1"), True, 1)]
    group, score, qualified, people = zip(*table, strict=True)
    budgets, costs = [Fraction(n, 100) for n in budgets], [1 + n % 3 for n in costs]
    population = Population(("A", "B"), group, people, Exact.of(score), qualified, [float(q) for q in qualified])
    result = simulate_strategic(
        population,
        approve_at=threshold,
        budget=dict(zip("AB", budgets, strict=True)),
        cost=dict(zip("AB", costs, strict=True)),
        false_approval_cost=loss_ratio,
        max_score=ceiling,
    )
    persons = [row[:3] for row in table for _ in range(row[3])]

    def gets_in(g, s, bar):
        return (bar - s) * costs[g] <= budgets[g] and (ceiling is None or bar <= ceiling)

    def loss(bar):
        return sum((not gets_in(g, s, bar)) if q else loss_ratio * gets_in(g, s, bar) for g, s, q in persons)

    for index, own in enumerate(result.gaming.today.groups):
        admitted = [(s, q) for g, s, q in persons if g == index and gets_in(g, s, threshold)]
        assert (own.after.total, own.after.qualified) == (len(admitted), sum(q for _, q in admitted))
        assert own.gaming.total == sum(s < threshold for s, _ in admitted)
        assert own.spent == sum(max(threshold - s, 0) * costs[index] for s, _ in admitted)
        assert sum(result.histogram.after[index]) == own.people.total

    # Every reach is a multiple of 1/600, so this grid holds every threshold that matters.
    least = min(loss(Fraction(n, 600)) for n in range(-61, 254))
    assert result.gaming.lead.loss == loss(result.gaming.lead.outcome.threshold) == least
    assert result.gaming.separation.possible == (least == 0)

    shown = [float(max(s, threshold) if gets_in(g, s, threshold) else s) for g, s, _ in persons]
    link = next(link for link in result.goodhart if link.pressure == 1)
    expected = np.corrcoef(shown, [q for *_, q in persons])[0, 1] if len(set(shown)) > 1 else None
    assert link.correlation == pytest.approx(expected, abs=1e-9)


def test_the_link_to_quality_decays():
    links = simulate_strategic(example="large").goodhart[::4]
    for figures in ([link.correlation for link in links], [link.precision for link in links]):
        assert figures == sorted(figures, reverse=True)
        assert figures[0] - figures[-1] > 0.2


def test_the_large_example_follows_its_seed():
    first, again, other = (strategic_example("large", seed).population for seed in (1, 1, 2))
    assert first == again != other


def linear(test_unit=1, **settings):
    """The test alone tells who is qualified, and the essay is noise."""
    frame = pd.DataFrame(
        {"g": ["A"] * 4, "essay": [10, 0, 10, 0], "test": [n * test_unit for n in (0, 4, 6, 10)], "ok": [0, 0, 1, 1]}
    )
    population = read_population(
        frame, groups="g", outcome="ok", features={"essay": 0.5, "test": Fraction(1, 2 * test_unit)}
    )
    return simulate_strategic(population, approve_at=6, budget=4, **settings)


def test_effort_goes_to_the_cheapest_feature():
    result = linear(feature_cost={"essay": 1, "test": 4})
    # The scores are 5, 2, 8 and 5. Four units of essay buy two points, so both 5s move up, for two units each.
    assert result.gaming.means[0].reach == 2
    assert (result.gaming.today.overall.gaming.total, result.gaming.today.overall.spent) == (2, 4)
    assert result.shifts[0].gamed_feature == "essay"
    assert result.shifts[-1].weights == {"essay": Fraction("0.2"), "test": Fraction("0.8")}


def test_moving_weight_to_a_fixed_feature_ends_gaming():
    result = linear(feature_cost={"essay": 1, "test": "inf"})
    first, last = result.shifts[0], result.shifts[-1]
    assert (first.lead.loss, last.lead.loss) == (1, 0)
    assert (last.weights, last.gamed_feature) == ({"essay": 0, "test": 1}, None)
    assert last.lead.outcome.overall.gaming.total == 0


def test_moving_weight_does_not_depend_on_units():
    points = linear(feature_cost={"essay": 1, "test": 4})
    thousands = linear(1000, feature_cost={"essay": 1, "test": Fraction(4, 1000)})
    assert [shift.lead for shift in points.shifts] == [shift.lead for shift in thousands.shifts]


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"budget": {"A": 0.1}}, "budget"),
        ({"budget": {"A": 0.1, "B": 0.1, "C": 0.1}}, "budget"),
        ({"budget": -0.1}, "budget"),
        ({"cost": 0}, "cost"),
        ({"subsidy": {"B": 1}}, "subsidy"),
        ({"approve_at": float("inf")}, "approve_at"),
        ({"max_score": 0.8}, "max_score"),
        ({"feature_cost": {"x": 1}}, "feature_cost"),
        ({"example": "large", "feature_cost": {"interview": 1}}, "feature_cost"),
        ({"example": "huge"}, "example"),
        ({"score": "points"}, "score"),
    ],
)
def test_bad_settings_name_their_field(settings, field):
    with pytest.raises(InputError) as refusal:
        simulate_strategic(**settings)
    assert refusal.value.field == field
