"""What Python's users hand over: frames, series and lists that could be matched up the wrong way."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import evenhand
from evenhand import InputError, governance
from evenhand.mitigation import (
    FairLogisticRegression,
    FairReduction,
    FairThresholds,
    Reweighed,
    compare_stages,
    decide,
    resample,
)


@pytest.fixture(scope="module")
def people():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"male": rng.integers(2, size=600), "old": rng.integers(2, size=600)})
    frame["x"] = rng.normal(frame.male - frame.old / 2)
    frame["y"] = (frame.x + rng.normal(size=600) > 0).astype(int)
    return frame.assign(sex=np.array(["F", "M"])[frame.male], hired=frame.male)


def test_a_frame_of_one_column_is_checked_for_its_order(people):
    assert (
        evenhand.audit(groups=people.sex, approved=people[["hired"]], insist=True).verdict("four_fifths") == "violated"
    )
    with pytest.raises(InputError, match="in another order"):
        evenhand.audit(groups=people.sex, approved=people[["hired"]][::-1])


def test_lists_of_numpys_texts_and_of_pairs_are_values(people):
    expected = evenhand.audit(groups=[people.sex.tolist(), people.old.tolist()], approved=people.y).to_records()
    for groups in (list(zip(people.sex, people.old, strict=True)), [list(people.sex.to_numpy(str)), people.old.values]):
        assert evenhand.audit(groups=groups, approved=people.y).to_records() == expected
    assert evenhand.audit(groups=list(people.sex.to_numpy(str)), approved=people.y).to_records() == expected[:2]


def test_a_funnels_stages_may_be_arrays(people):
    frame = people.assign(second=people.y * people.old)
    named = evenhand.audit_funnel(frame, groups="sex", stage=["y", "second"])
    assert evenhand.audit_funnel(groups=frame.sex, stage=[frame.y, frame.second]).to_records() == named.to_records()


@pytest.mark.parametrize(
    ("kind", "own"),
    [
        ("decisions", {"approved": "y"}),
        ("amounts", {"amount": "x", "better": "higher"}),
        ("classes", {"predicted": "y"}),
    ],
)
def test_false_overrides_a_plans_switch_in_every_audit(kind, own, people, tmp_path):
    plan = tmp_path / "plan.toml"
    plan.write_text(governance.plan_text({"kind": kind, "groups": ["sex"], "exact": True, **own}), "utf-8")
    function = getattr(evenhand, f"audit_{kind}", evenhand.audit)
    assert [function(people, plan=plan, exact=exact).settings.exact for exact in (None, False)] == [True, False]


def test_thresholds_match_group_columns_by_name(people):
    X, groups = people[["x"]], people[["male", "old"]]
    model = FairThresholds(LogisticRegression().fit(X, people.y), in_sample=True, prefit=True).fit(X, people.y, groups)
    assert (model.predict(X, groups[["old", "male"]]) == model.predict(X, groups)).all()
    assert (model.predict(X, groups.values[:, ::-1]) != model.predict(X, groups)).any()
    with pytest.raises(InputError, match="fitted with"):
        model.predict(X, people[["male", "hired"]])


def test_weights_in_another_order_are_refused(people):
    with pytest.raises(InputError, match="different indexes"):
        FairLogisticRegression().fit(people[["x"]], people.y, people.sex, sample_weight=(people.old + 1)[::-1])


@pytest.mark.parametrize("estimator", [FairThresholds, FairReduction, Reweighed])
def test_estimators_refuse_a_seed_as_the_commands_do(estimator, people):
    with pytest.raises(InputError, match="`seed` must be at least 0"):
        estimator(seed=-1).fit(people[["x"]], people.y, people.sex)


def test_the_other_learners_read_and_refuse_settings_alike(people):
    data = people[["x"]], people.y, people.sex
    typed, plain = (FairLogisticRegression(C=C, tolerance=gap).fit(*data) for C, gap in (("inf", "0.2"), (np.inf, 0.2)))
    assert typed.coef_ == plain.coef_
    with pytest.raises(InputError, match="`shrink` is true or false"):
        resample(people.sex, shrink="false")
    with pytest.raises(InputError, match="`seed` must be at least 0"):
        compare_stages(*data, seed=-1)


def test_a_policy_decides_from_its_file_and_by_an_index(people, tmp_path):
    columns = {"groups": "sex", "score": "x", "approve_at": 0, "outcome": "y"}
    fitted = evenhand.fit_policy(people, **columns, criterion="demographic_parity", in_sample=True)
    fitted.policy.save(tmp_path / "policy.json")
    expected = decide(fitted.policy, people.reset_index(), id="index").to_frame()
    assert list(expected) == ["probability", "decision"]
    assert decide(tmp_path / "policy.json", people, id=people.index).to_frame().equals(expected)
    with pytest.raises(InputError, match="Give a policy"):
        decide(fitted, people, id=people.index)


@pytest.mark.parametrize("labelled", [dict, pd.Series])
def test_regions_are_matched_by_their_names(labelled):
    found = evenhand.simulate_feedback(labelled({7: 6, 8: 5}), labelled({8: 1, 7: 9}), days=4)
    assert found.to_dict() == evenhand.simulate_feedback([6, 5], [9, 1], days=4, regions=["7", "8"]).to_dict()
    with pytest.raises(InputError, match="same regions"):
        evenhand.simulate_feedback(labelled({7: 6, 8: 5}), labelled({8: 1, 9: 9}))


def test_what_is_no_file_or_no_list_gets_a_clear_error(people):
    with pytest.raises(InputError, match="`plan` takes the name of a file"):
        evenhand.audit(people, plan={"groups": "sex"})
    with pytest.raises(InputError, match="Give from 2 to"):
        evenhand.simulate_feedback(6, 3)


def test_a_mistyped_part_of_a_result_is_offered_the_right_one(people):
    audit = evenhand.audit(people, groups="sex", approved="y")
    with pytest.raises(KeyError, match="equal_opportunity"):
        audit.verdict("equal_oportunity")
    with pytest.raises(KeyError, match="sex"):
        audit.breakdown("race")


def test_python_is_advised_a_function_and_not_a_command(people):
    with pytest.raises(InputError, match=r'`evenhand\.audit_amounts` with `amount="x"`'):
        evenhand.audit(people, groups="sex", approved="x")


def test_a_frame_holds_numbers_and_its_records_fractions():
    split = evenhand.rent({name: {"a": 1, "b": 1, "c": 1} for name in "XYZ"}, rent=1000)
    assert Fraction(33333, 100) in [value for row in split.to_records() for value in row.values()]
    assert "333.33" in split.to_frame().to_csv()


def test_the_frame_of_segments_has_each_ones_rates(people):
    frame = evenhand.audit(people, groups="sex", approved="y", within="old").to_frame()
    assert frame["selection"].tolist() == pytest.approx(people.groupby(["old", "sex"]).y.mean().tolist())


@pytest.mark.parametrize("spelled", [pd.Series, lambda values: [f"{name}={value}" for name, value in values.items()]])
def test_numbers_by_name_may_be_a_series_or_words(people, spelled):
    asked = {"groups": "sex", "qualified_at": 0.5, "approve_at": 0.5, "feature_cost": 1}
    weights, budgets = {"x": 1}, {"M": 0.25, "F": 0.5}
    expected = evenhand.simulate_strategic(people, features=weights, budget=budgets, **asked).to_dict()
    assert (
        evenhand.simulate_strategic(people, features=spelled(weights), budget=spelled(budgets), **asked).to_dict()
        == expected
    )
    for bare in (["x"], 1):
        with pytest.raises(InputError, match="features"):
            evenhand.simulate_strategic(people, features=bare, budget=1, **asked)


def test_a_switch_is_not_a_share():
    with pytest.raises(InputError, match="`explore` needs a number"):
        evenhand.simulate_feedback([6, 5], [3, 3], explore=True)
