"""Features whose numbers come with a unit, or wrapped for a spreadsheet."""

import json
from fractions import Fraction

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pytest
from babel.dates import format_date

import evenhand
from evenhand.errors import InputError
from evenhand.mitigation import reweigh_table
from evenhand.tables import Pasted, as_measures
from evenhand.tables._date_measures import as_years

RNG = np.random.default_rng(0)
SIZE = 1500
PEOPLE = pd.DataFrame(
    {
        "sex": RNG.choice(["F", "M"], SIZE),
        "day": pd.date_range("2024-01-01", periods=SIZE, freq="4h").strftime("%Y-%m-%d"),
        "ok": RNG.choice(["yes", "no"], SIZE),
    }
)
#: In quarters, so that they are the same as hours. They differ by sex, and rise late in the year.
VALUES = (4 * (RNG.normal(200, 40, SIZE) + 90 * (PEOPLE.sex == "M") + 100 * (PEOPLE.index > 1100))).round() / 4
DRESSES = {
    "formula": '="{}"'.format,
    "seconds": lambda value: f"PT{value * 3600:.0f}S",
    "apostrophe": "'{}".format,
    "unit": "{} kg".format,
    "lost sign": lambda value: f"?{value:.2f}".replace(".", ","),
    "comma": lambda value: f"{value}m2".replace(".", ","),
    "duration": lambda value: f"{int(value)}:{int(value % 1 * 60):02}",
}
DECIDED = {"groups": "sex", "approved": "ok"}
JOBS = {
    "proxies": lambda table: evenhand.proxies(table, groups="sex", ignore="day").to_dict()["proxies"],
    "control": lambda table: evenhand.audit(table, control="x", **DECIDED).to_dict()["breakdowns"][0]["adjusted"],
    "monitor": lambda table: evenhand.monitor(table, time="day", every="month", features="x", **DECIDED).to_records(),
}


def rounded(found):
    if isinstance(found, dict):
        return {key: rounded(value) for key, value in found.items()}
    return (
        list(map(rounded, found)) if isinstance(found, list) else round(found, 6) if isinstance(found, float) else found
    )


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
@pytest.mark.parametrize("dress", DRESSES.values(), ids=DRESSES)
def test_numbers_in_one_dress_give_the_plain_result(job, dress):
    assert rounded(job(PEOPLE.assign(x=VALUES.map(dress)))) == rounded(job(PEOPLE.assign(x=VALUES)))


def test_a_rise_in_durations_raises_the_same_alarms():
    found = [
        evenhand.monitor(PEOPLE.assign(x=x), time="day", every="month", features="x", **DECIDED).to_dict()["alarms"]
        for x in (VALUES, VALUES.map(DRESSES["duration"]))
    ]
    assert found[0]
    assert rounded(found[0]) == rounded(found[1])


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
@pytest.mark.parametrize("other", ["{} CR", "{}k"])
def test_numbers_in_two_dresses_are_refused(job, other):
    with pytest.raises(InputError, match="“x” seems to hold amounts"):
        job(PEOPLE.assign(x=[other.format(value) if value < 220 else str(value) for value in VALUES]))


def test_a_column_that_is_left_out_is_not_refused():
    table = PEOPLE.assign(x=[f"{value} CR" if value < 220 else str(value) for value in VALUES])
    assert [proxy.column for proxy in evenhand.proxies(table, groups="sex", ignore=["day", "X"]).proxies] == ["ok"]


@pytest.mark.parametrize(
    "labels",
    [
        [f"{row}{seat}" for row in range(1, 30) for seat in "ABC"],
        [f"{hour} {half}" for hour in range(1, 13) for half in ("AM", "PM")],
        [f'="{code:05}"' for code in range(900, 1000)],
        [f"E{code / 10}" for code in range(100, 200)],
        [f"{1000 + at} {chr(65 + at % 26)}B" for at in range(100)],
        ["36 months", "60 months"],
    ],
)
def test_codes_stay_labels(labels):
    assert as_measures(labels, "x", None) is None


def test_one_files_dates_beside_anothers_milliseconds(tmp_path):
    table = PEOPLE.assign(born=pd.Timestamp("1950-01-01") + pd.to_timedelta((40 * VALUES).round(), "D"))
    table[:1400].to_parquet(first := tmp_path / "a.parquet")
    table[1400:].assign(born=table.born.astype("M8[ms]").astype("int64")).to_json(
        second := tmp_path / "b.jsonl", orient="records", lines=True
    )
    with pytest.raises(InputError, match="in one column with numbers"):
        evenhand.proxies([first, second], groups="sex")


@pytest.mark.parametrize("as_parquet", [False, True])
def test_subtotals_are_found_wherever_sorting_has_put_them(tmp_path, as_parquet):
    table = PEOPLE.assign(name=[f"n{at}" for at in range(SIZE)], score=VALUES)[["name", "sex", "score"]]
    totals = table.groupby("sex", as_index=False).score.sum().assign(name="Subtotal")
    table = pd.concat([table, totals]).sample(frac=1, random_state=1, ignore_index=True)
    table.to_parquet(path := tmp_path / "a.parquet")
    with pytest.raises(InputError, match="totals of the others"):
        evenhand.audit(path if as_parquet else table, groups="sex", score="score", approve_at=250)


def test_a_code_that_a_workbook_keeps_as_text_is_copied_as_text(tmp_path):
    PEOPLE[:40].assign(branch="118", age=40).to_excel(source := tmp_path / "a.xlsx", index=False)
    reweigh_table(source, groups="sex", outcome="ok", out=(out := tmp_path / "o.xlsx"))
    assert list(openpyxl.load_workbook(out).active.values)[1][3:5] == ("118", 40)


def test_no_copy_has_two_decimal_marks_in_a_column(write, tmp_path):
    texts = (PEOPLE[:40].assign(x=0.5).to_csv(index=False), PEOPLE[40:80].assign(x="0,5").to_csv(index=False, sep=";"))
    with pytest.raises(InputError, match="another decimal mark"):
        reweigh_table(list(map(write, texts, ["a.csv", "b.csv"])), groups="sex", outcome="ok", out=tmp_path / "o.csv")


@pytest.mark.parametrize(
    "spelled",
    [
        ["5179 days", "0 days", "-3 days"],
        ["5179 days", "00:00:00", "-3 days"],
        ["124296:00", "0:00", "-72:00"],
        ["14 years 4 months 19 days", "0 days 00:00:00", "-4 days +24:00:00"],
        ["INTERVAL '5179 00:00:00' DAY TO SECOND", "INTERVAL '0' DAY", "INTERVAL '-2 24' DAY TO HOUR"],
    ],
)
def test_a_tenure_is_as_long_from_every_program(spelled):
    assert as_measures(spelled, "x", None, forced=True).values.tolist() == [5179 * 24, 0, -72]


@pytest.mark.parametrize("save", [duckdb.from_df, lambda table: Pasted(table.to_csv(index=False))])
def test_and_gives_the_same_adjusted_gap(save):
    table = PEOPLE.assign(x=pd.to_timedelta((20 * (VALUES - VALUES.min())).round(), "D"))
    assert rounded(JOBS["control"](save(table))) == rounded(JOBS["control"](table))


@pytest.mark.parametrize(
    "text",
    ["7 Yıl 3 Ay", "7 yıl 3 ay 0 gün", "7 years, 3 months", "7 yrs 3 mos", "7y 3m", "+07-03", "P7Y3M", "62640h 0m"],
)
def test_a_tenure_as_payrolls_write_it(text):
    assert as_measures([text], "x", None, forced=True).values.tolist() == [87 * 30 * 24]


@pytest.mark.parametrize("ending", ["-00.00.00.000000", "-08:00"])
def test_dates_from_db2_and_xml(ending):
    assert as_years([f"1960-07-02{ending}"]).round(2).tolist() == [1960.5]


def test_times_of_day_and_polars_durations():
    assert as_measures(["12:30 AM", "5:15 PM", "PT150300S"], "x", None, forced=True).values == pytest.approx(
        [0.5, 17.25, 41.75]
    )


@pytest.mark.parametrize("text", ['="1960-07-02"', "2.07.1960 ÖÖ 12:00"])
def test_guarded_dates_and_the_turkish_twelve_hour_clock(text):
    assert as_years([text]).round(2).tolist() == [1960.5]


def test_durations_beside_bare_numbers_are_refused():
    with pytest.raises(InputError, match="“x” seems to hold amounts"):
        JOBS["proxies"](PEOPLE.assign(x=[*VALUES[:700].map(DRESSES["duration"]), *VALUES[700:].map(str)]))


def test_a_parquet_files_large_durations_are_no_dates(tmp_path):
    PEOPLE.assign(x=(VALUES * 3_600_000_000).astype(int)).to_parquet(path := tmp_path / "a.parquet")
    assert not [
        note for note in evenhand.proxies(path, groups="sex", features="x").to_dict()["notes"] if "Dates" in note
    ]


def test_a_feature_that_tells_everybody_apart_does_not_pass_for_consistent():
    table = PEOPLE.assign(score=VALUES, x=[f"day {at} of term" for at in range(SIZE)])
    with pytest.raises(InputError, match="hardly any two would count as similar"):
        evenhand.similar(table, score="score", features="x", lipschitz=1000)


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
@pytest.mark.parametrize("day", ["1899-12-31", "12/30/1899", "1970-01-01"])
def test_a_time_of_day_is_not_lost_in_its_placeholder_date(job, day):
    clock = (VALUES * 2).astype(int).map(lambda minutes: f"{minutes // 60:02}:{minutes % 60:02}:00")
    assert rounded(job(PEOPLE.assign(x=f"{day} " + clock))) == rounded(job(PEOPLE.assign(x=clock)))


@pytest.mark.parametrize("text", ["ÖS 01:30", "13:30:00+03", "13H 30M 0S"])
def test_half_past_one(text):
    assert as_measures([text], "x", None, forced=True).values.tolist() == [13.5]


MONTHS = pd.to_datetime({"year": 2000 + VALUES // 30, "month": 1 + VALUES % 12 // 1, "day": 1})


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("form", ["%b%y", "%m/%Y", "%m.%Y", "%Y/%m", "%m/%y", "%m/%d/%Y", "%d.%m.%Y", "%Y%m%d"])
def test_a_month_is_no_fraction_and_its_first_day_no_january(job, form):
    found = [JOBS[job](PEOPLE.assign(x=MONTHS.dt.strftime(one))) for one in (form, "%Y-%m")]
    assert rounded(found[0]) == rounded(found[1])


@pytest.mark.parametrize("texts", [["07/10", "09/10"], ["1/2", "3/4"], ["8.2012", "0.5"], ["2012.08", "2012.5"]])
def test_fractions_and_decimals_stay_numbers(texts):
    assert as_years(texts) is None


def test_dates_that_fit_both_orders_are_refused():
    with pytest.raises(InputError, match="the day or the month first"):
        as_years(["01/02/2024", "03/04/2024"])


@pytest.mark.parametrize("low", [-300, 0])
def test_a_mean_that_is_surely_no_more_than_zero_has_a_ratio_of_zero(low):
    table = PEOPLE.assign(pay=VALUES.where(PEOPLE.sex == "M", low * VALUES / 200))
    found = evenhand.audit_amounts(table, groups="sex", amount="pay", better="higher").to_dict()
    parity = json.loads(json.dumps(found, allow_nan=False))["breakdowns"][0]["criteria"]["mean_parity"]
    assert (parity["value"], parity["low"], parity["verdict"]) == (0, 0, "violated")


@pytest.mark.parametrize("none", ["1900-01-01", "12/30/1899", "1970-01-01", "00.00.0000", "9999-12-31", "NaT"])
def test_a_stand_in_for_no_date_is_no_long_service(none):
    days = MONTHS.dt.strftime("%Y-%m-%d")
    table, gaps = PEOPLE.assign(x=days.mask(PEOPLE.index % 30 == 0, none)), days.mask(PEOPLE.index % 30 == 0)
    with pytest.raises(InputError, match=f"“{none}”"):
        JOBS["control"](table)
    named = evenhand.audit(table, control="x", missing=[none], **DECIDED).to_dict()["breakdowns"][0]["adjusted"]
    assert rounded(named) == rounded(JOBS["control"](PEOPLE.assign(x=gaps)))


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize(
    "form", ['{"$date": "%Y-%m-%dT00:00:00Z"}', "#%Y-%m-%d#", "%b. %d, %Y, midnight", "%j%y.00:00:00"]
)
def test_many_figures_that_cannot_be_read_are_not_categories(job, form):
    with pytest.raises(InputError, match="cannot be read as one"):
        JOBS[job](PEOPLE.assign(x=MONTHS.dt.strftime(form)))


def test_a_word_among_a_controls_dates_is_named():
    table = PEOPLE.assign(x=MONTHS.dt.strftime("%Y-%m-%d").mask(PEOPLE.index % 30 == 0, "None"))
    with pytest.raises(InputError, match="“None” cannot be read"):
        JOBS["control"](table)
    assert (
        evenhand.audit(table, control="x", as_category="x", **DECIDED).to_dict()["controls"][0]["kind"] == "categories"
    )


BORN = pd.Timestamp("1960-01-01") + pd.to_timedelta((37 * VALUES).round(), "D")


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("form", ["%d-%b", "%b-%d", "%d %B", "%m/%d", "%d/%m", "%d.%m", "%d.%m.", "%d. %b"])
def test_dates_that_have_lost_their_year_are_refused(job, form):
    with pytest.raises(InputError, match="seem to have no year"):
        JOBS[job](PEOPLE.assign(x=BORN.dt.strftime(form).str.lstrip("0")))


@pytest.mark.parametrize(
    "texts",
    [
        [f"{right}/{asked}" for right in range(1, 6) for asked in range(5, 31)],
        [f"{whole}.{tenth}" for whole in range(1, 31) for tenth in range(1, 10)],
        [f"Room {number}" for number in range(1, 31)],
    ],
)
def test_marks_decimals_and_rooms_are_no_days(texts):
    assert as_years(texts) is None


def test_a_monitor_follows_birth_dates_as_years():
    years = BORN.dt.year + (BORN.dt.day_of_year - 1) / 366
    assert rounded(JOBS["monitor"](PEOPLE.assign(x=BORN))) == rounded(JOBS["monitor"](PEOPLE.assign(x=years)))


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("lang", ["de", "fr"])
@pytest.mark.parametrize("form", ["d. MMM yy", "dd-MMM-yy", "d MMMM yyyy", "EEEE d MMMM yyyy", "MMM yy", "w 'WK' yyyy"])
def test_dates_in_another_language_are_not_categories(job, lang, form):
    with pytest.raises(InputError, match="cannot be read as one"):
        JOBS[job](PEOPLE.assign(x=[format_date(day, form, lang) for day in BORN]))


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("form", ["@ {} hours 9 mins", "PT-{}H-51M", "P-{}M-6D", "INTERVAL '{}:09' MINUTE TO SECOND"])
def test_nor_are_durations_in_an_unknown_style(job, form):
    with pytest.raises(InputError, match="cannot be read as one"):
        JOBS[job](PEOPLE.assign(x=VALUES.round().astype(int).map(form.format)))


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
@pytest.mark.parametrize("form", ["'{}' MONTH", "'{}' MINUTE", "'{}:00' HOUR TO MINUTE"])
def test_sparks_intervals_are_numbers(job, form):
    whole = VALUES.round().astype(int) - 200
    assert rounded(job(PEOPLE.assign(x=whole.map(f"INTERVAL {form}".format)))) == rounded(job(PEOPLE.assign(x=whole)))


@pytest.mark.parametrize("form", ["Team {}", "G{}-S3", "{} High Street", "P{}"])
def test_many_numbered_names_stay_categories(form):
    table = PEOPLE.assign(x=[form.format(at % 70) for at in range(SIZE)])
    assert evenhand.audit(table, control="x", **DECIDED).to_dict()["controls"][0]["categories"] == 70


@pytest.mark.parametrize("text", ["-1 day, 14:00:00", "-1 days +14:00:00", "-10:00", "\u221210:00", "-PT10H00M00S"])
def test_a_negative_duration_is_minus_ten_hours(text):
    assert as_measures([text, "0:30"], "x", None, forced=True).values.tolist() == [-10, 0.5]


def test_a_grade_and_step_is_no_fraction():
    codes = pd.Series([f"{1 + int(value) // 30}/{1 + at % 4}" for at, value in enumerate(VALUES)])
    table = PEOPLE.assign(x=codes)
    assert rounded(JOBS["control"](table)) == rounded(JOBS["control"](PEOPLE.assign(x=codes.str.replace("/", "!"))))
    assert {row["level"]["test"] for row in JOBS["monitor"](table) if row["column"] == "x"} <= {"is", "empty"}
    assert rounded(JOBS["proxies"](table)) != rounded(JOBS["proxies"](PEOPLE.assign(x=codes.map(Fraction).map(float))))
