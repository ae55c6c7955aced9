import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from evenhand import InputError
from evenhand.explaining import labels
from evenhand.explaining._adjusted_gap import adjusted_gap, score_bands


def patients(size=4000, seed=0, extra=0.8):
    """The score predicts cost alike for both groups. At any score, B has ``extra`` more illness."""
    random = np.random.default_rng(seed)
    in_b = random.random(size) < 0.3
    risk = random.lognormal(0.6 * in_b, 0.8)
    return pd.DataFrame(
        {
            "group": np.where(in_b, "B", "A"),
            "risk": risk,
            "cost": risk * random.gamma(4, 250, size),
            "illness": np.log(risk) + extra * in_b + random.normal(0, 1 + in_b),
        }
    )


def test_a_gap_in_illness_that_cost_hides():
    result = labels(patients(), groups="group", score="risk", measure="illness", label="cost")
    on_illness, on_cost = result.measure.groups[1], result.label.groups[1]
    assert (on_illness.difference, on_cost.difference) == ("higher", "unclear")
    assert on_illness.gap.low < 0.8 < on_illness.gap.high
    assert "understates “illness” for “B”" in result.summary()
    assert "label alone would miss this" in result.summary()


@pytest.mark.parametrize(("slope", "difference"), [(0, "both_ways"), (1, "unclear")])
def test_gaps_of_opposite_sign_do_not_cancel(slope, difference):
    # Both groups average 4.5, but with no slope the score says nothing of B.
    group, risk, noise = np.indices((2, 10, 40)).reshape(3, -1)
    illness = 4.5 + np.where(group, slope, 1) * (risk - 4.5) + noise % 3
    result = labels({"g": group, "risk": risk, "illness": illness}, groups="g", score="risk", measure="illness")
    assert result.to_dict()["measure"]["groups"][1]["difference"] == difference
    assert ("no group is shown to differ" in result.summary()) == bool(slope)


def test_the_gap_and_its_interval_match_statsmodels():
    table = patients(1600)
    table["band"] = score_bands(table.risk.to_numpy(), 20)
    fit = smf.ols("illness ~ group + C(band) * risk", table).fit(cov_type="HC3")
    gap = labels(table, groups="group", score="risk", measure="illness").measure.groups[1].gap
    assert gap.value == pytest.approx(fit.params["group[T.B]"])
    assert (gap.low, gap.high) == pytest.approx(tuple(fit.conf_int().loc["group[T.B]"]), abs=0.002)


def test_higher_scores_in_one_group_do_not_pass_for_a_gap():
    table = patients(100_000, extra=0)
    table["illness"] = table.risk**2 + np.random.default_rng(1).normal(size=len(table))
    assert labels(table, groups="group", score="risk", measure="illness").measure.groups[1].difference == "unclear"
    assert labels(table, groups="group", score="risk", measure="risk").measure.groups[1].difference == "unclear"


@pytest.mark.parametrize("small", [15, 200])
def test_intervals_cover_a_gap_of_nothing_in_a_rare_event(small):
    def misses(seed):
        random = np.random.default_rng(seed)
        scores = random.random(600)
        gap = adjusted_gap(scores, 1.0 * (random.random(600) < scores / 5), np.arange(600) < small, 0.95)
        return not gap.low <= 0 <= gap.high

    assert sum(map(misses, range(400))) <= 0.06 * 400


def test_groups_with_no_scores_in_common_are_not_compared():
    table = patients()
    table["risk"] += 1000 * (table.group == "B")
    result = labels(table, groups="group", score="risk", measure="illness")
    assert result.measure.groups[1].difference == "undefined"
    assert "share too few scores" in result.summary()


@pytest.mark.parametrize("measure", ["admitted", "admitted=evet"])
def test_a_yes_or_no_measure_and_a_chosen_reference(measure):
    table = patients()
    table["admitted"] = np.where(table.illness > 1, "Evet", "Hayır")
    table.loc[:9, "admitted"] = None
    result = labels(table, groups="group", score="risk", measure=measure, reference="group=b")
    assert (result.reference, result.measure.is_share, result.source.examined) == (1, True, 3990)
    assert result.measure.groups[0].difference == "lower"


def test_no_mean_of_fewer_than_five_people_is_given():
    table = patients(300)
    table.loc[:2, "group"] = "C"
    tiny = labels(table, groups="group", score="risk", measure="illness").measure.groups[2]
    assert (tiny.people, tiny.gap, tiny.bands) == (3, None, ())


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"where": "group=A"}, "the rows hold 1"),
        ({"reference": "group=Z"}, "no value “Z”"),
        ({"label": "costs"}, "Did you mean"),
        ({"label": "group"}, "as in group=A"),
    ],
)
def test_refusals(options, remedy):
    with pytest.raises(InputError, match=remedy):
        labels(patients(100), groups="group", score="risk", measure="illness", **options)


@pytest.mark.parametrize("sign", [1, -1])
def test_who_would_be_selected_if_the_measure_were_the_target(sign):
    # Equally ill, B costs 30 less, so the score's top tenth is all A. By illness, it would be half B.
    illness = np.tile(np.arange(100), 2)
    table = {"race": np.repeat(["A", "B"], 100), "cost": illness - np.repeat([0, 30], 100), "need": sign * illness}
    found = labels(table, groups="race", score="cost", measure="need", top_share=0.1)
    second = found.to_dict()["selection"]["groups"][1]
    assert (second["by_score"], second["by_measure"]) == ({"rate": 0, "share": 0}, {"rate": 0.1, "share": 0.5})
    assert found.to_frame().gap[1] == pytest.approx(sign * 30)
    assert "0% are “B”. Chosen by “need” itself, 50% would be" in found.summary()
    assert ("so the lowest are chosen" in found.summary()) == (sign < 0)


def test_a_gap_between_shares_is_in_points():
    # At every score, 20 in 100 of A are ill and 50 in 100 of B.
    group, risk, person = np.indices((2, 5, 100)).reshape(3, -1)
    table = {"g": group, "risk": risk, "ill": (person < 20 + 30 * group).astype(int)}
    result = labels(table, groups="g", score="risk", measure="ill")
    for page in (" ".join(result.summary().split()), result.to_html()):
        assert "30.0 points" in page
        assert "30.0%" not in page


def test_ids_are_compared_as_in_an_audit():
    ids = [*map(str, range(60)), "7.0", *["NA"] * 39]
    table = {"id": ids, "g": ["a", "b"] * 50, "s": list(range(100)), "m": [at + at % 7 for at in range(100)]}
    assert labels(table, groups="g", score="s", measure="m", id="id").source.examined == 99
