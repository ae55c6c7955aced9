"""The same table gives the same labels, numbers, dates and samples from text, Parquet, every frame and Spark."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evenhand import InputError, monitor
from evenhand.tables import CountSpec, Sample, count_table, read_rows

spec = CountSpec.from_options

TYPED = {
    "binary": (pa.array(["kadın".encode(), b"erkek", None]), ["kadın", "erkek"]),
    "money": (pa.array([Decimal("10.50"), Decimal("100.00"), None]), ["10.5", "100"]),
    "share": (pa.array([Decimal("-0.250"), Decimal(0), None], pa.decimal128(3, 3)), ["-0.25", "0"]),
    "narrow": (pa.array([0.25, 2, np.nan], pa.float32()), ["0.25", "2"]),
    "wall": (
        pa.array([dt.datetime(2024, 2, 19), dt.datetime(2024, 2, 19, 0, 0, 0, 500_000), None]),
        ["2024-02-19", "2024-02-19 00:00:00.500000"],
    ),
    "instant": (
        pa.array([dt.datetime(2024, 2, 19, hour, tzinfo=dt.UTC) for hour in (1, 2)] + [None]),
        ["2024-02-19 01:00:00+00:00", "2024-02-19 02:00:00+00:00"],
    ),
}


def labels_of(column):
    return [None if code < 0 else column.labels[code] for code in column.codes]


def test_typed_values_have_the_same_labels(engine):
    table = engine({"row": [1, 2, 3]} | {name: column for name, (column, _) in TYPED.items()})
    found = read_rows(table, categories=list(TYPED), numbers=["row"]).categories
    assert {name: labels_of(found[name]) for name in TYPED} == {name: [*one, None] for name, (_, one) in TYPED.items()}


@pytest.mark.parametrize("frequency", ["M", "Q", "Q-MAR", "Y", "D", "W", "W-THU", "h", "min", "s"])
def test_periods_in_parquet_are_named_as_pandas_names_them(tmp_path, frequency):
    periods = pd.PeriodIndex(["1961-05-17 03:04:05", "2024-12-31 23:59:59", None], freq=frequency)
    pd.DataFrame({"g": periods}).to_parquet(tmp_path / "t.parquet")
    found = read_rows(tmp_path / "t.parquet", categories=["g"]).categories["g"]
    assert labels_of(found) == [*map(str, periods[:2]), None]


@pytest.mark.parametrize("zone", ["America/St_Johns", dt.timezone(dt.timedelta(hours=3))])
def test_parquet_keeps_the_time_zone_of_its_frame(tmp_path, zone):
    times = pd.to_datetime(["2024-01-07 23:30", "2024-07-07 23:30"]).tz_localize(zone)
    pd.DataFrame({"t": times}).to_parquet(tmp_path / "t.parquet")
    assert labels_of(read_rows(tmp_path / "t.parquet", texts=["t"]).texts["t"]) == list(map(str, times))


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_durations_in_parquet_are_named_as_pandas_names_them(tmp_path, unit):
    column = pd.Series(pd.to_timedelta(["90min", "36h", "-1h", None])).astype(f"timedelta64[{unit}]")
    pd.DataFrame({"g": column, "d": 1}).to_parquet(path := tmp_path / "t.parquet")
    table = count_table(path, CountSpec.from_options(groups="g", approved="d"))
    assert set(table.groups[0].labels) == set(map(str, column.dropna()))


def test_parquet_columns_that_differ_only_in_case_are_refused(tmp_path, count):
    pq.write_table(pa.table({"G": ["a"], "nested": [{"x": [1]}], "g": ["b"], "d": [1]}), tmp_path / "t.parquet")
    with pytest.raises(InputError, match="they differ"):
        count(tmp_path / "t.parquet")


def test_numbers_in_text_follow_one_rule(engine):
    odd = {"java": "3d", "hexadecimal": "0x1p3", "python": "1_0", "signs": "+-1"}
    table = engine({"comma": ["0,5", "1.250,25"], **{name: ["1", text] for name, text in odd.items()}})
    assert read_rows(table, numbers=["comma"]).numbers["comma"].values.tolist() == [0.5, 1250.25]
    for name in odd:
        with pytest.raises(InputError, match="is not a number"):
            read_rows(table, spec(score=name))


def test_scores_that_are_not_finite(frame, count):
    table = count(frame({"g": list("aaab"), "s": [0.5, np.nan, None, 0.25]}), score="s", approve_at=0.5)
    assert (table.sums["score_sum"].tolist(), table.rows.left_out[0].rows) == ([0.5, 0.25], 2)
    for bad in (np.inf, -np.inf, 1e300):
        with pytest.raises(InputError, match=r"is not a number|too large"):
            count(frame({"g": list("aab"), "s": [0.5, np.nan, bad]}), score="s", approve_at=0.5)


def test_a_sample_is_drawn_among_the_rows_that_are_used(engine):
    row = np.arange(300)
    decided = pa.array(row % 2 == 0, mask=row % 7 == 0)
    score = pa.array(np.where(row % 13 == 0, -9.0, row / 8), mask=row % 11 == 0)
    table = engine({"row": row, "kind": (row % 3) / 2, "decided": decided, "score": score})
    options = spec(approved="decided", score="score", where="kind=0,0.5", missing="-9")
    rows = read_rows(table, options, numbers=["row"], sample=20, seed=5)

    used = row[(row % 3 < 2) & (row % 7 > 0) & (row % 11 > 0) & (row % 13 > 0)]
    drawn = used[np.sort(np.random.default_rng(5).choice(len(used), 20, replace=False))]
    assert rows.numbers["row"].values.tolist() == rows.positions.tolist() == drawn.tolist()
    assert (rows.score.tolist(), rows.decision.tolist()) == ((drawn / 8).tolist(), (drawn % 2 == 0).tolist())
    assert (rows.account.read, rows.account.used) == (300, len(used))


def test_instants_are_placed_on_the_calendar_of_the_time_zone(engine):
    # In Kathmandu, which is 5:45 ahead, Monday begins at 18:15 on Sunday.
    times = [dt.datetime(2024, 1, 7, 18, minute, 59, 250_000, dt.UTC) for minute in (14, 15, 16)]
    table = engine({"t": times, "g": ["a"] * 3, "d": [1, 0, 1]})
    result = monitor(table, time="t", every="week", groups="g", approved="d", timezone="Asia/Kathmandu")
    assert [(str(period.start), period.people) for period in result.periods] == [("2024-01-01", 1), ("2024-01-08", 2)]


@pytest.mark.parametrize(
    "write",
    [
        lambda times: times.strftime("%d/%m/%Y %H:%M:%S"),
        lambda times: times.strftime("%m/%d/%Y %I:%M:%S %p"),
        lambda times: times.strftime("%d/%b/%Y:%H:%M:%S +0000"),
        lambda times: times.strftime("%a %b %d %H:%M:%S %Y"),
        lambda times: times.strftime("%Y%m%d%H%M%S").astype(int),
        lambda times: (times - pd.Timestamp(0)) // pd.Timedelta("1ms"),
        lambda times: (times - pd.Timestamp(0)) / pd.Timedelta("1s") + 0.5,
        lambda times: (times - pd.Timestamp("1899-12-30")) / pd.Timedelta("1D"),
    ],
)
def test_cutting_times_in_the_engine_moves_nobody_to_another_day(tmp_path, write):
    times = pd.date_range("2024-02-19 00:00:03", periods=400, freq="599s")
    pd.DataFrame({"t": write(times), "g": "a", "d": 1}).to_parquet(tmp_path / "t.parquet")
    result = monitor(tmp_path / "t.parquet", time="t", every="day", groups="g", approved="d")
    assert {period.start: period.people for period in result.periods} == pd.Series(times.date).value_counts().to_dict()


@pytest.mark.usefixtures("size")
def test_a_sample_of_several_files_knows_its_lines(write):
    files = [
        write("Title\nx,d\n" + "".join(f"{n},{n % 2}\n,\n" for n in range(at, at + 40)), f"{at}.csv") for at in (0, 40)
    ]
    rows = read_rows(files, spec(approved="d"), numbers=["x"], sample=9)
    drawn = rows.numbers["x"].values.astype(int)
    assert rows.positions.tolist() == drawn.tolist()
    assert [str(rows.place(at)) for at in range(9)] == [f"line {3 + n % 40 * 2} of “{n // 40 * 40}.csv”" for n in drawn]


def test_a_sample_means_what_the_whole_table_does():
    table = {"g": ["female"] * 98 + ["Female", "m"], "d": ["refused"] * 99 + ["hired"]}
    rows = read_rows(table, spec(groups="g", approved="d=hired"), sample=3)
    assert (rows.groups[0].labels, rows.decision.tolist()) == (("Female",), [0, 0, 0])


def test_people_are_drawn_from_the_rows_that_count_them(frame):
    table = frame({"g": list("abcd"), "n": [0, 900, 100, 50], "kept": [1, 1, 1, 0]})
    rows = read_rows(table, spec(groups="g", count="n", where="kept=1"), sample=Sample(500, of_people=True))
    people = np.sort(np.random.default_rng(0).choice(1000, 500, replace=False))
    assert labels_of(rows.groups[0]) == ["b" if person < 900 else "c" for person in people]


def test_a_sample_of_complete_rows_has_the_spreads_of_them_all(frame):
    values = 1e9 + np.random.default_rng(0).lognormal(size=500)
    lacking = np.arange(500) % 5 == 0
    table = frame({"s": np.ones(500), "x": values, "kind": pa.array(["a"] * 500, mask=lacking)})
    rows = read_rows(table, spec(score="s"), features=["x", "kind"], sample=Sample(30, complete=True))
    assert rows.spreads["x"] == pytest.approx((values[~lacking].std(), np.ptp(values[~lacking])))
    assert labels_of(rows.features["kind"]) == ["a"] * 30
    assert "Also left out: 100" in " ".join(map(str, rows.notes))
