from fractions import Fraction

import pytest
from hypothesis import given, strategies as st
from scipy import stats

from evenhand.errors import InputError
from evenhand.simulation import simulate_feedback


@pytest.mark.parametrize(
    ("records", "rates", "after", "recorded", "true"),
    [("6,5", "3,3", [18, 5], 0.78, 0.50), ("7,5", "2,4", [15, 5], 0.75, 0.33)],
)
def test_worked_examples(run, records, rates, after, recorded, true):
    found = run("simulate", "feedback", "--records", records, "--true-rates", rates, "--days", 4, "--json").json
    assert found["format"] == "evenhand.feedback/1"
    assert repr(found["records"]) == repr(after)
    assert found["recorded_share"]["mean"][0] == pytest.approx(recorded, abs=0.005)
    assert found["true_share"][0] == pytest.approx(true, abs=0.005)


tenths = st.integers(0, 12).map(lambda n: Fraction(n, 10))


@given(
    st.lists(st.tuples(tenths, tenths), min_size=2, max_size=5).filter(lambda rs: any(r for _, r in rs)), st.booleans()
)
def test_greedy_patrol_matches_exact_bookkeeping(regions, per_visit):
    records, rates = map(list, zip(*regions, strict=True))
    result = simulate_feedback(map(float, records), map(float, rates), days=12, per_visit=per_visit, runs=1)
    visits = [1] * len(records)
    for _ in range(12):
        evidence = [record / n for record, n in zip(records, visits, strict=True)] if per_visit else records
        region = evidence.index(max(evidence))
        records[region] += rates[region]
        visits[region] += 1
    assert result.records == [float(record) for record in records]
    assert list(result.course.visits) == [n - 1 for n in visits]


@pytest.mark.parametrize("incidents", ["steady", "poisson"])
def test_the_remedies_work_together_and_not_alone(incidents):
    result = simulate_feedback([7, 5], [2, 4], days=2000, explore=0.1, per_visit=True, incidents=incidents, seed=1)
    neither, exploring, dividing, both = result.remedies
    assert both is result.course
    assert both.per_visit_share.mean == pytest.approx([1 / 3, 2 / 3], abs=0.01)
    assert both.error < 0.02
    assert min(neither.error, exploring.error) > 0.5
    assert dividing.error > 0.1


def test_the_remedies_work_for_many_regions():
    result = simulate_feedback([9, 1, 4, 4, 2], [1, 5, 2, 3, 4], days=3000, explore=0.2, per_visit=True, runs=30)
    assert result.course.per_visit_share.mean == pytest.approx([n / 15 for n in (1, 5, 2, 3, 4)], abs=0.005)


def test_an_urn_with_equal_rates_follows_polyas_law():
    days = 300
    share = simulate_feedback([6, 3], [3, 3], days=days, model="urn", runs=4000).course.recorded_share
    # Visits to the first region are beta-binomial, with the starting records over the rate as parameters.
    low, high = (6 + 3 * stats.betabinom(days, 2, 1).ppf([0.05, 0.95])) / (9 + 3 * days)
    assert (share.mean[0], share.low[0], share.high[0]) == pytest.approx((2 / 3, low, high), abs=0.02)


def test_an_urn_with_unequal_rates_runs_away_from_a_true_start():
    history = simulate_feedback([2, 1], [2, 1], days=2000, model="urn", runs=100).course.history
    assert history[0].error == pytest.approx(0)
    assert history[-1].share.mean[0] > 0.95


def test_an_urn_never_draws_an_empty_region_unless_all_are():
    assert simulate_feedback([0, 1, 0], [1, 1, 1], days=20, model="urn").course.visits == (0, 20, 0)
    visits = simulate_feedback([0, 0], [1, 1], days=1, model="urn", runs=2000).course.visits
    assert visits == pytest.approx((0.5, 0.5), abs=0.04)


def test_poisson_incidents_have_the_true_mean():
    result = simulate_feedback([1, 0], [0.25, 1], days=100, incidents="poisson", runs=1000)
    assert result.records == pytest.approx([26, 0], abs=0.5)


def test_the_seed_settles_everything():
    first, again, other = (simulate_feedback([1, 1], [1, 1], model="urn", days=20, seed=s) for s in (3, 3, 4))
    assert first.to_dict() == again.to_dict()
    assert first.records != other.records


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"records": [1, 2, 3]}, "true_rates"),
        ({"records": [1], "true_rates": [1]}, "records"),
        ({"records": [1, -1]}, "records"),
        ({"records": [1, float("nan")]}, "records"),
        ({"records": ["1", "many"]}, "records"),
        ({"true_rates": [0, 0]}, "true_rates"),
        ({"explore": 10}, "explore"),
        ({"days": 0}, "days"),
        ({"days": 2.5}, "days"),
        ({"days": 100_000, "runs": 10_000}, "runs"),
        ({"seed": -1}, "seed"),
        ({"model": "polya"}, "model"),
        ({"regions": ["North", "North"]}, "regions"),
    ],
)
def test_bad_settings_name_their_field(changes, field):
    with pytest.raises(InputError) as refusal:
        simulate_feedback(**{"records": [6, 5], "true_rates": [3, 3], **changes})
    assert refusal.value.field == field


@pytest.mark.parametrize(
    ("lang", "words"), [("en", "ends with 78% of the records, and has 50%"), ("tr", "kayıtlardaki payı %78")]
)
def test_summary_and_report(run, tmp_path, lang, words):
    page = tmp_path / "loop.html"
    flags = ["--records", "6, 5", "--true-rates", "3,3", "--days", 4, "--regions", "<b>North,South"]
    done = run("simulate", "feedback", *flags, "--report", page, "--lang", lang)
    html = page.read_text(encoding="utf-8")
    assert words in done.out
    assert words in html
    assert html.count("<svg") == 2
    assert "<b>North" not in html
