"""What pandas and plain Python hand over is read by its labels, and never as something else."""

import math

import numpy as np
import pandas as pd
import pytest

from evenhand import InputError, assign, chores, cut_cake, divide, rent

IDS = [207, 105]
ROOMS = pd.DataFrame({"Big": [700, 300], "Small": [200, 650]}, index=IDS)
BEST = {"207": ("Big",), "105": ("Small",)}


@pytest.mark.parametrize("frame", [ROOMS, ROOMS.rename_axis("flatmate")])
def test_an_index_of_whole_numbers_names_the_people(frame):
    assert divide(frame).allocation == rent(frame, 900).allocation == BEST
    assert chores(frame).allocation == {"207": ("Small",), "105": ("Big",)}
    assert list(cut_cake(frame).pieces) == ["207", "105"]
    assert divide(frame.T, transpose=True).allocation == BEST
    assert divide(frame.melt(ignore_index=False), long=True).allocation == BEST
    shares = pd.DataFrame({"share": [1, 3]}, index=IDS[::-1])
    assert divide(frame, entitlements=shares).instance.weights == (3, 1)


@pytest.mark.parametrize(
    "columns",
    [
        {"Big": [1, None], "Small": [2, 1]},
        {"Big": ["yes", "no"], "Small": ["no", "yes"]},
        {"1st choice": ["Big", "Small"], "2nd choice": ["Small", None]},
    ],
)
def test_an_index_names_those_who_choose(columns):
    assert assign(pd.DataFrame(columns, index=IDS)).allocation == BEST


def test_an_index_gives_way_to_a_column_of_names_and_row_numbers_name_nobody():
    for heading, names in (("flatmate", ["Ada", "Ben"]), ("id", [8, 9])):
        filtered = ROOMS.assign(**{heading: names})[[heading, "Big", "Small"]]
        assert list(divide(filtered).allocation) == list(map(str, names))
    assert list(divide(ROOMS.reset_index(drop=True)).allocation) == ["P1", "P2"]


def test_an_index_of_several_levels_is_only_for_a_long_table():
    long = ROOMS.stack().to_frame("value")
    assert divide(long, long=True).allocation == BEST
    with pytest.raises(InputError, match="several levels"):
        divide(long)


@pytest.mark.parametrize("empty", [math.nan, np.float32("nan"), pd.NA, pd.NaT, None, "n/a"])
def test_an_empty_choice_is_no_place(empty):
    for choices in (
        {"P1": ["X", empty], "P2": ["X", empty]},
        [["X", empty], ["X", empty]],
        {"P1": {"X": 1, "Y": empty}, "P2": {"X": 1}},
    ):
        found = assign(choices)
        assert sorted(found.allocation.values()) == [(), ("X",)]


def test_series_of_a_cake_are_matched_by_label():
    first = pd.Series({"09:00-10:00": 9, "10:00-13:00": 1})
    second = pd.Series({"10:00-13:00": 9, "09:00-10:00": 1})
    found = cut_cake({"A": first, "B": second}, "best-total")
    assert found.pieces == {"A": ((0, 0.25),), "B": ((0.25, 1),)}
    shuffled = pd.Series([1, 9], index=[1, 0])
    assert cut_cake({"A": shuffled, "B": pd.Series([1, 9])}, "best-total").pieces["A"] == ((0, 0.5),)
    assert list(cut_cake(pd.Series({"Ada": [1, 2], "Ben": [2, 1]})).pieces) == ["Ada", "Ben"]
    with pytest.raises(InputError, match="same index"):
        cut_cake({"A": first, "B": second.rename({"10:00-13:00": "later"})})


@pytest.mark.parametrize("options", [{"loads": True}, {"seats": {"Big": np.True_}}, {"cash": True}, {"budgets": True}])
def test_true_is_no_amount(options):
    with pytest.raises(InputError, match="“True” is not a number"):
        divide(ROOMS, **options)


def test_a_rent_is_a_sum_of_money_and_true_still_approves():
    with pytest.raises(InputError, match="“True” is not a number"):
        rent(ROOMS, rent=True)
    with pytest.raises(InputError, match=r"is negative \(.*rent.*\)\. Write 0 or more\.$"):
        rent(ROOMS, rent=-5)
    assert divide({"A": [True, False], "B": [0.5, True]}).allocation == {"A": ("g1",), "B": ("g2",)}
