"""What a count table can hold, and do, beyond an audit's needs."""

import numpy as np
import pytest

from evenhand.tables import CountSpec, count_table, load_counts, merge_counts, save_counts

PAY = {"sex": ["F", "M", "F", "M", "M"], "pay": [10.5, 20.0, -30.0, None, 4e6], "years": ["1", "2", "3", "4", "0"]}
SUMS = {"pay": ["pay"], "pay_squared": ["pay", "pay"], "pay_years": ["pay", "years"]}


def test_further_sums_need_no_decision_in_any_engine(frame):
    spec = CountSpec.from_options(groups="sex", weight="w")
    table = count_table(frame(PAY | {"w": [1, 2, 3, 4, 5]}), spec, needs=["groups"], sums=SUMS)
    assert not table.has_decision
    assert table.sums["pay"].tolist() == [10.5 - 90, 40 + 2e7]
    assert table.sums["pay_squared"].tolist() == [10.5**2 + 2700, 800 + 8e13]
    assert table.sums["pay_years"].tolist() == [10.5 - 270, 80]
    assert [(left.reason, left.group) for left in table.rows.left_out] == [("missing_number", ("M",))]


def test_further_sums_are_taken_regrouped_and_merged():
    table = count_table(PAY, CountSpec(groups=("sex",)), needs=(), sums=SUMS)
    assert table.take(np.array([True, False])).sums["pay"].tolist() == [-19.5]
    assert table.split_by([]).sums["pay"].tolist() == [4e6 + 0.5]
    other = count_table({"sex": ["F"], "pay": [1], "years": [1]}, CountSpec(groups=("sex",)), needs=(), sums=SUMS)
    assert merge_counts([table, other]).sums["pay"].tolist() == [-18.5, 4e6 + 20]


def test_further_sums_are_saved(tmp_path):
    spec = CountSpec.from_options(groups="sex", approved="sex2=F")
    table = count_table(PAY | {"sex2": list("FFMMM")}, spec, sums=SUMS)
    save_counts(table, tmp_path / "counts.json")
    assert load_counts(tmp_path / "counts.json").sums["pay_years"] == pytest.approx(table.sums["pay_years"])
