"""benchmarks/explain.py has the full simulation, of which this runs a few seeds."""

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from benchmarks.explain import applicants, members, search
from evenhand import InputError
from evenhand.explaining import Condition, subgroups


def decided(chance, rows=8000):
    table = applicants(rows)[["sex", "region", "age", "income"]]
    return table.assign(yes=np.random.default_rng(1).random(rows) < chance(table))


@pytest.mark.parametrize("seed", range(4))
def test_a_planted_subgroup_is_found_once(seed):
    (overlap,) = search(seed, gap=0.2)
    assert overlap >= 0.7


def test_no_finding_where_nobody_is_worse_off():
    assert [search(seed, gap=0, rows=2000) for seed in range(8)] == [[]] * 8


def test_the_direction_decides_who_is_worst_off():
    table = decided(lambda people: 0.5 + 0.3 * (people.region == "east") - 0.3 * (people.region == "west"))
    assert subgroups(table, approved="yes").subgroups[0].conditions == (Condition("region", equals="west"),)
    assert subgroups(table, flagged="yes").subgroups[0].conditions == (Condition("region", equals="east"),)


def test_a_worse_pocket_inside_a_broad_gap_is_reported_too():
    table = decided(lambda p: 0.8 - 0.25 * (p.sex == "F") - 0.35 * ((p.sex == "F") & (p.region == "north")))
    found = [[condition.equals for condition in one.conditions] for one in subgroups(table, approved="yes").subgroups]
    assert found == [["F", "north"], ["F"]]


def test_a_copied_column_makes_no_second_finding():
    table = decided(lambda people: 0.7 - 0.3 * (people.age > 65))
    table = table.assign(born=2026 - table.age, retired=table.age > 64)
    assert len(subgroups(table, approved="yes").subgroups) == 1


def test_a_steady_trend_is_one_finding_and_hides_no_other():
    table = decided(lambda p: (p.age - 10) / 70 - 0.3 * ((p.sex == "F") & (p.region == "north")))
    found = [[condition.column for condition in one.conditions] for one in subgroups(table, approved="yes").subgroups]
    assert found.count(["age"]) == 1
    assert ["sex", "region"] in [columns[:2] for columns in found]


def test_the_stated_conditions_select_the_people_that_were_counted():
    table = decided(lambda people: 0.7 - 0.4 * people.income.between(15_000, 20_000))
    table.loc[::10, ["income", "yes"]] = np.nan, False
    result = subgroups(table, approved="yes")
    assert [found.conditions[0].missing for found in result.subgroups] == [True, False]
    for found in result.subgroups:
        assert members(table, found).sum() == found.people
        assert found.rate.total + found.others.total == result.held_out == 4000
        expected = proportion_confint(found.rate.count, found.rate.total, method="wilson")
        assert (found.rate.low, found.rate.high) == pytest.approx(expected)
        assert found.gap.low < found.others.value - found.rate.value == pytest.approx(found.gap.value)


def test_an_error_rate_is_searched_among_the_people_it_concerns(shared):
    columns = {"score": "decile_score", "flag_at": 5, "outcome": "two_year_recid", "groups": "race"}
    two = "race=African-American,Caucasian"
    result = subgroups(shared / "data" / "compas.csv", rate="fpr", where=two, **columns)
    (found,) = result.subgroups
    assert (found.conditions, found.people) == ((Condition("race", equals="African-American"),), 1795)
    assert (result.overall.count, result.overall.total) == (805 + 349, 1795 + 1488)
    assert found.gap.low < 0.2139 < found.gap.high


def test_depth_tolerance_and_ignore_narrow_the_search():
    table = decided(lambda people: 0.7 - 0.25 * ((people.sex == "F") & (people.region == "north")))
    assert {len(found.conditions) for found in subgroups(table, approved="yes", depth=1).subgroups} == {1}
    assert not subgroups(table, approved="yes", tolerance=0.3).subgroups
    assert not subgroups(table, approved="yes", ignore=["SEX", "region"]).subgroups


def test_conditions_are_written_in_full():
    table = decided(lambda people: 0.8 - 0.6 * (people.age <= 30), rows=2000)
    assert "with age ≤ 30 fare" in subgroups(table, approved="yes", bands="age=30").summary()
    assert "with age ≤ 0.00000003 fare" in subgroups(table.assign(age=table.age / 1e9), approved="yes").summary()


def test_a_serial_number_in_a_sorted_file_is_not_a_subgroup():
    table = decided(lambda people: 0.5, rows=1000).sort_values("yes").assign(row=np.arange(1000))
    result = subgroups(table, approved="yes")
    assert not result.subgroups
    assert "only tell rows apart: “row”" in result.summary()


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({}, "`approved"),
        ({"approved": "yes", "rate": "fpr"}, "`outcome"),
        ({"approved": "yes", "rate": "fprr"}, "Did you mean"),
        ({"approved": "yes", "rate": "tpr", "outcome": "repaid"}, "only one of the two decisions"),
        ({"approved": "yes", "depth": 4}, "`depth"),
        ({"approved": "yes", "min_group": 100}, "`min_group"),
        ({"approved": "yes", "weight": "age"}, "`weight"),
    ],
)
def test_refusals(options, remedy):
    table = decided(lambda people: 0.5, rows=200)
    with pytest.raises(InputError, match=remedy):
        subgroups(table.assign(repaid=np.where(table.yes, table.age % 2, np.nan)), **options)


def test_a_column_that_restates_the_decision_is_named_and_hides_nothing():
    random = np.random.default_rng(0)
    region = random.choice(["north", "south"], 1000)
    score = random.normal(size=1000) - (region == "south")
    table = {"region": region, "score": score, "status": np.where(score > 0, "in", "out"), "yes": score > 0}
    found = subgroups(table | {"salary": np.where(score > 0, random.random(1000), np.nan)}, approved="yes")
    assert (found.settling, found.to_frame().conditions[0][0]["equals"]) == (("score", "status", "salary"), "south")
    assert "Every decision follows from “score”" in found.summary()
