"""Real Spark, with two executor processes on loopback, against DuckDB."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.tables import CountSpec, read_rows


@pytest.fixture(scope="module")
def parquet(tmp_path_factory):
    rng, size = np.random.default_rng(0), 12_000

    def gappy(values):
        return pd.Series(values).mask(rng.random(size) < 0.05)

    columns = {
        "the.group": gappy(rng.choice(["a", "A", "b", "Kadın"], size)),
        "age": gappy(rng.integers(18, 70, size)),
        "decided": gappy(rng.choice(["yes", "no", "?"], size)),
        "repaid": gappy(rng.random(size) < 0.5).astype("boolean"),
        "score": gappy(1e6 + rng.normal(size=size)),
        "narrow": gappy(rng.integers(0, 11, size) / 10).astype("float32"),
        "weight": gappy(rng.random(size)),
        "people": rng.integers(0, 4, size),
    }
    folder = tmp_path_factory.mktemp("rows")
    for part in range(2):
        pd.DataFrame(columns)[part::2].to_parquet(folder / f"{part}.parquet", index=False)
    return folder


def test_there_are_two_executors(spark):
    drivers = 1
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 2 + drivers


def test_spark_counts_as_duckdb_does(spark, parquet, count, assert_same):
    options = {"groups": ["the.group", "age"], "bands": "age=25,40", "approved": "decided", "missing": "?"}
    options |= {"outcome": "repaid", "score": "score", "weight": "weight", "count": "people"}
    table = count(spark.read.parquet(str(parquet)), **options)
    assert_same(table, count(parquet, **options))
    assert {left.reason for left in table.rows.left_out} == {"missing_decision", "missing_score", "missing_weight"}


def test_an_audit_brings_only_cells_to_the_driver(spark, parquet, monkeypatch):
    frame = spark.read.parquet(str(parquet))
    fetched, collect = [], type(frame).collect
    monkeypatch.setattr(type(frame), "collect", lambda self: fetched.append(collect(self)) or fetched[-1])
    monkeypatch.delattr(type(frame), "toLocalIterator")
    options = {"groups": "the.group", "score": "narrow", "approve_at": 0.7, "outcome": "repaid"}

    ours = evenhand.audit(frame, **options).to_dict()
    assert ours == evenhand.audit(duckdb.connect().read_parquet(f"{parquet}/*.parquet"), **options).to_dict()
    assert max(map(len, fetched)) <= 5 * 12 * 3
    fetched.clear()
    evenhand.audit(frame.drop("decided", "people"), **options)
    assert len(fetched) == 1


def test_a_sample_and_a_monitor_bring_no_other_rows_to_the_driver(spark, parquet, monkeypatch):
    frame = (
        spark.read.parquet(str(parquet)).repartition(3).selectExpr("*", "date_add('2024-01-01', int(people)) AS day")
    )
    fetched, collect = [], type(frame).collect
    monkeypatch.setattr(type(frame), "collect", lambda self: fetched.append(collect(self)) or fetched[-1])
    monkeypatch.delattr(type(frame), "toLocalIterator")
    options = {"groups": "the.group", "approved": "decided", "missing": "?"}

    assert len(read_rows(frame, CountSpec.from_options(**options), numbers=["score"], sample=70)) == 70
    assert len(evenhand.monitor(frame, time="day", every="day", **options).periods) == 4
    assert max(map(len, fetched)) <= 5 * 4 * 4


def test_no_id_reaches_the_driver(spark, monkeypatch):
    frame = spark.range(6000).selectExpr("id % 600 AS patient_id", "id % 2 AS g", "id % 600 % 7 < 3 OR id < 99 AS d")
    fetched, collect = [], type(frame).collect
    monkeypatch.setattr(type(frame), "collect", lambda self: fetched.append(collect(self)) or fetched[-1])
    monkeypatch.delattr(type(frame), "toLocalIterator")
    with pytest.raises(evenhand.InputError, match="6,000 of its rows have only 600 ids"):
        evenhand.audit(frame, groups="g", approved="d")
    assert evenhand.audit(frame, groups="g", approved="d", id="patient_id").table.persons == 600
    assert max(map(len, fetched)) < 20


@pytest.mark.parametrize(
    "ids", ["2.024E11 + id % 9 * 1E6", "concat('2.0240', id % 9, 'E+11')", "4000123412340000 + id * 10"]
)
def test_rounded_ids_are_refused(spark, ids):
    frame = spark.range(600).selectExpr(f"{ids} AS who", "id % 2 AS g", "id % 7 < 3 AS d")
    with pytest.raises(evenhand.InputError, match="which a spreadsheet has rounded"):
        evenhand.audit(frame, groups="g", approved="d", id="who")


def test_regressions_and_medians_bring_only_sums_to_the_driver(spark, monkeypatch):
    frame = spark.range(30_000).selectExpr(
        "id % 2 AS g", "id % 3 AS job", "id * 7 % 1009 / 10 AS years", "900 + id * 13 % 10007 / 100 + id % 2 AS pay"
    )
    rows = pd.DataFrame([row.asDict() for row in frame.collect()])
    fetched, collect = [], type(frame).collect
    monkeypatch.setattr(type(frame), "collect", lambda self: fetched.append(collect(self)) or fetched[-1])
    monkeypatch.delattr(type(frame), "toLocalIterator")

    def figures(data):
        options = {"groups": "g", "control": ["job", "years"], "reference": "g=0"}
        own = evenhand.audit_amounts(data, amount="pay", better="higher", **options).breakdowns[0].group("1")
        return [end for each in (own.median, own.adjusted.gap) for end in (each.value, each.low, each.high)]

    assert figures(frame) == pytest.approx(figures(rows), rel=1e-6)
    # The most are the bins around the medians and the quartiles' edges.
    assert max(map(len, fetched)) < len(rows) / 10
