"""Every kind of frame gives the same result."""

import datetime
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from evenhand import InputError
from evenhand.tables import CountSpec, read_rows

GAPPY = {
    "g": ["a", "A ", "b", None, "b", "b"],
    "d": [True, False, True, True, None, False],
    "y": [1, None, 0, 1, 1, 0],
    "s": [0.9, 0.1, 0.7, 0.7, 0.2, None],
    "w": [1.5, 2.0, 1.0, 0.5, 1.0, 1.0],
}


def test_missing_values_weights_and_scores(frame, count, people):
    table = count(frame(GAPPY), outcome="y", score="s", weight="w")
    assert people(table) == {("A", 1, 1, 0.9): 1, ("A", 0, None, 0.1): 1, ("b", 1, 0, 0.7): 1, (None, 1, 1, 0.7): 1}
    assert [(left.reason, left.group) for left in table.rows.left_out] == [
        ("missing_decision", ("b",)),
        ("missing_score", ("b",)),
    ]
    assert table.sums["score_sum"].sum() == pytest.approx(1.5 * 0.9 + 2 * 0.1 + 0.7 + 0.5 * 0.7)


def test_typed_rows(frame):
    rows = read_rows(frame(GAPPY), CountSpec.from_options(groups="g", approved="d"), features="all")
    assert rows.lines.tolist() == [1, 2, 3, 4, 6]
    assert rows.groups[0].codes.tolist() == [0, 0, 1, -1, 1]
    np.testing.assert_array_equal(rows.features["s"].values, [0.9, 0.1, 0.7, 0.7, np.nan])


@pytest.mark.parametrize(
    ("column", "labels"),
    [
        (pa.array(["b", "a", None]).dictionary_encode(), ("a", "b")),
        (pa.array([1000, -2, None]), ("-2", "1000")),
        (pa.array([True, False, None]), ("False", "True")),
        (pa.array([1.0, 0.5, float("nan")]), ("0.5", "1")),
        (pa.array([datetime.date(2026, 2, 1), datetime.date(2026, 1, 9), None]), ("2026-01-09", "2026-02-01")),
    ],
    ids=["category", "integer", "boolean", "float", "date"],
)
def test_groups_of_any_type(frame, count, people, column, labels):
    table = count(frame({"g": column, "d": [1, 0, 1]}))
    assert people(table) == {(labels[0], 0): 1, (labels[1], 1): 1, (None, 1): 1}


def test_decimals_and_text_as_scores(frame, count):
    for scores in ([Decimal("0.70"), Decimal("0.10"), None], ["0.7", "10%", ""]):
        table = count(frame({"g": list("abc"), "s": scores}), score="s", approve_at=0.7)
        assert (table.bins.edges.tolist(), table.decision.tolist()) == ([0.1, 0.7], [1, 0])


@pytest.mark.parametrize("convert", [pa.Table.to_pandas, pl.from_arrow, lambda table: duckdb.from_arrow(table)])
@pytest.mark.parametrize("threshold", [0.7, 650.1, 0.53271234])
def test_a_32_bit_score_meets_the_threshold_that_it_was_written_as(count, convert, threshold):
    scores = np.float32([threshold, np.nextafter(np.float32(threshold), np.float32(0)), 0.1])
    table = count(convert(pa.table({"g": list("abc"), "s": scores})), score="s", approve_at=threshold)
    assert table.decision.tolist() == [1, 0, 0]
    assert table.bins.edges[[0, 2]].tolist() == [0.1, threshold]


@pytest.mark.parametrize(("value", "said"), [(-1.0, r"negative.*row 2"), (float("inf"), "not a number")])
def test_a_bad_weight(frame, count, value, said):
    with pytest.raises(InputError, match=said):
        count(frame({"g": list("abc"), "d": [1, 0, 1], "w": [1.0, value, 1.0]}), weight="w")


def test_an_empty_frame(frame, count):
    with pytest.raises(InputError, match=r"no rows|Name a file"):
        count(
            frame({"g": pa.array([], pa.string()), "d": pa.array([], pa.int8()), "s": pa.array([], pa.float64())}),
            score="s",
        )


def test_the_callers_data_is_untouched(count):
    data = pd.DataFrame(GAPPY)
    arrays = {"g": np.array(list("ab")), "s": np.array([0.3, -0.0])}
    count(data, outcome="y", score="s", weight="w")
    read_rows(arrays, CountSpec.from_options(score="s")).score[:] = 9
    pd.testing.assert_frame_equal(data, pd.DataFrame(GAPPY))
    assert arrays["s"].tolist() == [0.3, 0]


def test_nothing_is_left_in_the_callers_database(count):
    connection = duckdb.connect()
    count(connection.sql("SELECT 'a' AS g, 1 AS d"))
    assert connection.sql("SHOW ALL TABLES").fetchall() == []


def test_a_named_index_is_a_column(count):
    assert count(pd.DataFrame(GAPPY).set_index("g")).groups[0].labels == ("A", "b")


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ({"g": pd.Series(["a", "b"]), "d": pd.Series([1, 0], index=[1, 0])}, "different indexes"),
        ({"g": ["a", "b"], "d": [1]}, "differ in length"),
        ({"g": "ab", "d": [1, 0]}, "flat list"),
        ({"g": ["a"], "d": np.ones((1, 2))}, "flat list"),
        (pd.DataFrame([["a", 1, 0]], columns=["g", "d", "D"]), "they differ"),
        (np.ones((2, 2, 2)), "is not a table"),
        (None, "is not a table"),
    ],
)
def test_what_is_not_one_table(count, data, said):
    with pytest.raises(InputError, match=said):
        count(data)


def test_a_plain_array_needs_names_for_its_columns(count, people):
    array = np.array([[7, 1], [8, 0]])
    assert people(count(array, columns=["g", "d"])) == {("7", 1): 1, ("8", 0): 1}
    with pytest.raises(InputError, match="a name for each"):
        count(array)


def test_values_in_place_of_a_name_are_refused(count):
    table = pd.DataFrame({"g": ["a", "a", "b"], "d": [1, 0, 1]})
    for groups in (table.g, [table.g], table.g.to_numpy()):
        with pytest.raises(InputError, match="takes a column's name"):
            count(table, groups=groups)
    assert count(table, groups=table.columns[:1]).rows.used == 3
    with pytest.raises(InputError, match="not a table"):
        count(table.groupby("g"))


@pytest.mark.parametrize("groups", [3, 63, 200])
def test_a_long_frame_is_counted_as_pandas_counts_it(count, people, groups):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"g": rng.integers(groups, size=140_001).astype(str), "d": rng.integers(2, size=140_001)})
    assert people(count(table)) == table.value_counts().to_dict()
