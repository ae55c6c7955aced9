import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, strategies as st

from evenhand import InputError
from evenhand.mitigation import resample, reweigh

GROUPS = list("aaaabbbbcccc")
OUTCOMES = [int(digit) for digit in "111010001100"]
WEIGHTS = [2 / 3] * 3 + [2, 2] + [2 / 3] * 3 + [1] * 4


@pytest.mark.parametrize(
    "column", [list, np.array, pd.Series, pl.Series, lambda values: pd.Series(values, dtype="category")]
)
def test_reweighing_three_groups(column):
    assert reweigh(column(OUTCOMES), column(GROUPS)) == pytest.approx(WEIGHTS)


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=2, max_size=6), st.booleans())
def test_weights_make_group_and_outcome_independent(cells, equal):
    group, outcome = (np.repeat(axis.ravel(), np.ravel(cells)) for axis in np.indices((len(cells), 2)))
    base = 1.0 + np.arange(len(group)) % 3
    weight = reweigh(outcome, group, sample_weight=base, population="equal" if equal else None)
    sizes = np.bincount(group, weight)
    assert np.bincount(group, weight * outcome) / sizes == pytest.approx(np.average(outcome, weights=base))
    assert sizes == pytest.approx(base.sum() / len(cells) if equal else np.bincount(group, base))


def test_a_group_with_one_outcome_keeps_its_weight():
    with pytest.warns(UserWarning, match=r"\['b'\]"):
        assert reweigh([1, 1, 0, 0, 0], list("aaabb"))[3:].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"groups": [*GROUPS[:-1], None]}, "missing for 1 person"),
        ({"y": [*OUTCOMES[:-1], np.nan]}, "missing for 1 person"),
        ({"groups": GROUPS[:-1]}, "equally long"),
        ({"sample_weight": [-1] + [1] * 11}, "negative"),
        ({"population": {"a": 1, "b": 1}}, "“c”"),
        ({"population": {"a": 1, "b": 1, "c": 1, "d": 1}}, "nobody in the group “d”"),
    ],
)
def test_bad_input_is_named(arguments, said):
    with pytest.raises(InputError, match=said):
        reweigh(**{"y": OUTCOMES, "groups": GROUPS} | arguments)


def test_resampling_keeps_everybody_and_repeats_evenly():
    groups = np.repeat(["a", "b"], [70, 20])
    copies = np.bincount(resample(groups))
    assert (set(copies[:70]), set(copies[70:]), copies[70:].sum()) == ({1}, {3, 4}, 70)
    assert (resample(groups) == resample(groups)).all()
    assert (resample(groups) != resample(groups, seed=1)).any()


def test_shrinking_repeats_nobody():
    groups = np.repeat(["a", "b"], [70, 20])
    rows = resample(groups, population={"a": 60, "b": 40}, shrink=True)
    assert len(set(rows)) == len(rows)
    assert ((groups[rows] == "a").sum(), (groups[rows] == "b").sum()) == (30, 20)


def test_the_command_adds_the_weights_and_loses_no_row(run, write, tmp_path):
    source, out = write({"g": [*GROUPS, "", "a"], "y": [*OUTCOMES, 1, ""]}), tmp_path / "out.csv"
    result = run("mitigate", "reweigh", source, "--group", "g", "--outcome", "y", "--out", out, "--json").json
    assert pd.read_csv(out).weight.tolist() == pytest.approx([*WEIGHTS, 1, 1])
    assert result["untouched"] == 2
    assert result["groups"][0]["base_rate"] == pytest.approx({"before": 0.75, "after": 0.5})


def test_the_command_takes_counts_and_a_population(run, write, tmp_path):
    source, out = write({"g": list("aabb"), "y": [1, 0, 1, 0], "n": [60, 30, 2, 8]}), tmp_path / "out.csv"
    flags = ["--group", "g", "--outcome", "y", "--count", "n", "--population", "g=a:70%,b:30%"]
    assert "70.0%" in run("mitigate", "reweigh", source, *flags, "--out", out).out
    table = pd.read_csv(out)
    assert (table.n * table.weight).tolist() == pytest.approx([70 * 0.62, 70 * 0.38, 30 * 0.62, 30 * 0.38])


def test_the_command_resamples_as_the_function_does(run, write, tmp_path):
    table = {"id": range(36), "g": GROUPS * 2 + ["a"] * 12, "y": OUTCOMES * 3}
    out = tmp_path / "out.csv"
    done = run("mitigate", "resample", write(table), "--group", "g", "--outcome", "y", "--seed", "4", "--out", out)
    written = pd.read_csv(out)
    assert written.id.tolist() == resample(table["g"], table["y"], seed=4).tolist()
    assert written.groupby(["g", "y"]).size().nunique() == 1
    assert f"from 36 rows to {len(written)}" in done.out
