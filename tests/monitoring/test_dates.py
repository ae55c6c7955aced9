import datetime as dt

import numpy as np
import pytest
from hypothesis import given, strategies as st

from evenhand import monitor
from evenhand.errors import InputError
from evenhand.monitoring._periods import Calendar, complete_through
from evenhand.tables import read_dates


def days(*texts, **options):
    return [str(moment)[:10] for moment in read_dates(texts, "when", **options).moments]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-02-19", "2024/2/19", "2024.02.19", "20240219", "2024-W08-1", " 2024-02-19 ", "2024–02–19"),
        *("2024-02-19T13:05", "2024-02-19 13:05:59.123456", "2024-02-19T13:05:00Z", "2024-02-19 13:05:00 UTC"),
        *("2024-02-19T13:05:00+03:00", "2024-02-19 13:05:00+03", "2024-02-19T13:05:00-0500", "20240219T130500"),
        *("2024-02-19T01:30:00+05:30", "2024-02-19T13:05+03:00[Europe/Istanbul]", "2024-02-19T00:00:00+03:00"),
        *("19/02/2024", "2/19/2024", "19.02.2024", "19-2-2024", "19/02/24", "2/19/24", "19.02.2024 13:05"),
        *(
            "2/19/2024 1:05 PM",
            "2/19/2024, 12:05:00 am",
            "19.02.2024 1:05 ÖS",
            "19.02.2024 13.05",
            "2/19/2024 1:05 p.m.",
        ),
        *("19 February 2024", "Feb 19, 2024", "February 19th, 2024", "19-Feb-24", "19FEB2024", "2024-Feb-19"),
        *("Monday, 19 February 2024", "Mon, 19 Feb 2024 13:05:00 GMT", "the 19th of Feb. 2024 at 1pm"),
        *("19 Şubat 2024", "19 ŞUBAT 2024", "19 subat 2024", "19.Şub.24", "19 Şubat 2024 Pazartesi"),
        *("45341", "45341.75", "45341,5", "1708347900", "1708347900000", "20240219.0"),
        *("Mon Feb 19 13:05:00 2024", "Mon Feb 19 13:05:00 TRT 2024", "Mon Feb 19 13:05:00 +0000 2024"),
        *("19/Feb/2024:13:05:00 +0000", "19FEB2024:13:05:00", "20240219130500", "1708347900000000000"),
        *("2024-02-19 23:05:00 EST", "2024-02-19 01:05:00 Europe/Istanbul", "2024-02-19 13:05:00 +0300 EEST"),
    ],
)
def test_every_spelling_is_the_same_day(text):
    assert days(text) == ["2024-02-19"]


def test_turkish_months_in_capitals():
    names = "OCAK ŞUBAT MART NİSAN MAYIS HAZİRAN TEMMUZ AĞUSTOS EYLÜL EKİM KASIM ARALIK"
    assert days(*(f"1 {name} 2024" for name in names.split())) == [f"2024-{month:02}-01" for month in range(1, 13)]


@given(st.lists(st.dates(dt.date(1970, 1, 1), dt.date(2068, 1, 1)), min_size=1), st.sampled_from(["dmy", "mdy"]))
def test_a_column_is_read_rightly_or_asked_about(dates, order):
    texts = [day.strftime("%d/%m/%Y" if order == "dmy" else "%m/%d/%Y") for day in dates]
    assert days(*texts, order=order) == list(map(str, dates))
    if all(day.day <= 12 for day in dates) and any(day.day != day.month for day in dates):
        with pytest.raises(InputError, match="`date_order"):
            days(*texts)
    else:
        assert days(*texts) == list(map(str, dates))


def test_the_question_shows_both_readings():
    with pytest.raises(InputError, match="1 February 2024 or 2 January 2024"):
        days("01/01/2024", "01/02/2024")


def test_two_orders_in_one_column_are_named():
    with pytest.raises(InputError, match=r"“01/31/2024” cannot be day first, and “31/01/2024” cannot be month first"):
        days("31/01/2024", "01/31/2024")


def test_a_wrong_order_is_refused():
    with pytest.raises(InputError, match=r"“31/01/2024” .* month/day/year"):
        days("31/01/2024", order="mdy")


def test_a_short_year_in_front_is_not_taken_for_a_day():
    texts = ("24-01-05", "24-01-19", "24-02-28")
    with pytest.raises(InputError, match=r"`date_order.*ymd"):
        days(*texts)
    assert days(*texts, order="ymd") == ["2024-01-05", "2024-01-19", "2024-02-28"]


def test_days_without_a_year_are_not_taken_for_months():
    assert days("Ara.23", "Oca.24", "Şub.24") == ["2023-12-01", "2024-01-01", "2024-02-01"]
    with pytest.raises(InputError, match="a day with no year"):
        days("Jan-22", "Jan-23", "Jan-24")


def test_times_of_one_zone_keep_its_calendar_through_summer_time():
    texts = ("2024-01-07T23:30:59-05:00", "2024-07-07T23:30:00-04:00")
    assert days(*texts) == ["2024-01-07", "2024-07-07"]
    assert days(*texts, timezone="UTC") == ["2024-01-08", "2024-07-08"]


@pytest.mark.parametrize("pattern", ["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%Y%m%d%H%M%S"])
def test_stamps_are_read_to_the_minute(pattern):
    stamps = np.datetime64("2024-02-19", "s") + np.arange(0, 200_000, 37)
    texts = [stamp.strftime(pattern) for stamp in stamps.tolist()]
    assert (read_dates(texts, "when").moments == stamps.astype("datetime64[m]")).all()
    assert (read_dates(stamps.astype(int).astype(str).tolist(), "when").moments == stamps.astype("datetime64[m]")).all()


def test_an_instant_is_placed_on_one_calendar():
    same = ("2024-03-03T22:30:00Z", "2024-03-04T01:30:00+03:00", "2024-03-03T17:30:00-05:00")
    assert days(*same) == ["2024-03-03"] * 3
    assert days(*same, timezone="Europe/Istanbul") == ["2024-03-04"] * 3
    assert days("2024-03-03 22:30", timezone="Europe/Istanbul") == ["2024-03-03"]
    with pytest.raises(InputError, match="no time zone"):
        days(*same, timezone="Istanbul")


@pytest.mark.parametrize(
    "text", ["2024-03", "03/2024", "March 2024", "Mart 2024", "202403", "Mar-24", "Mar.24", "2024M03"]
)
def test_a_month_is_known_for_one(text):
    assert (days(text), read_dates([text], "when").span) == (["2024-03-01"], "month")


@pytest.mark.parametrize(
    "text", ["soon", "2024-02-30", "31/31/2024", "7", "2024", "1900-01-01", "9999-12-31", "2024-02-19 25:00", "Mar 24"]
)
def test_what_is_no_date_is_named(text):
    with pytest.raises(InputError, match=f"“{text}” .* is not a date"):
        days("2024-01-01", text)


@given(st.dates(dt.date(1950, 1, 1), dt.date(2099, 1, 1)), st.integers(0, 800))
def test_periods_agree_with_the_standard_library(first, later):
    day = first + dt.timedelta(days=later)
    starts = {"day": day, "week": day - dt.timedelta(days=day.weekday()), "month": day.replace(day=1)}
    for every, start in starts.items():
        calendar = Calendar(every, np.datetime64(first))
        assert calendar.period(first) == 1
        assert calendar.start(calendar.period(day)) == start


@pytest.mark.parametrize(
    ("every", "moments", "through"),
    [
        ("week", ["2024-01-01", "2024-01-08"], "2024-01-14"),
        ("week", ["2024-01-01", "2024-01-05", "2024-01-12"], "2024-01-14"),
        ("week", ["2024-01-01", "2024-01-05", "2024-01-11"], "2024-01-11"),
        ("week", ["2024-01-01", "2024-01-02"], "2024-01-02"),
        ("month", ["2024-01-31", "2024-02-29"], "2024-02-29"),
        ("month", ["2024-01-31", "2024-02-12"], "2024-02-12"),
        ("day", ["2024-01-01T17:50", "2024-01-02T17:40", "2024-01-03T17:20"], "2024-01-03"),
        ("day", ["2024-01-01T17:50", "2024-01-02T17:40", "2024-01-03T11:00"], "2024-01-02"),
    ],
)
def test_a_last_period_is_complete_once_it_goes_as_far_as_the_others(every, moments, through):
    moments = np.array(moments, dtype="datetime64[m]")
    assert str(complete_through(Calendar(every, moments[0]), moments, np.ones(len(moments)))) == through


@pytest.mark.parametrize(("people", "through"), [(400, "2024-01-21"), (90, "2024-01-14")])
def test_a_last_day_with_far_fewer_people_is_unfinished(people, through):
    mondays = np.array(["2024-01-01", "2024-01-08", "2024-01-15"], dtype="datetime64[m]")
    assert str(complete_through(Calendar("week", mondays[0]), mondays, np.array([500, 450, people]))) == through


def test_milliseconds_before_2001():
    assert days("946684800000", "631152000000") == ["2000-01-01", "1990-01-01"]


def test_dates_that_a_spreadsheet_half_converted_are_refused():
    real = [dt.date(2024, 1, 1) + dt.timedelta(at) for at in range(90)]
    as_text = [f"{day:%d/%m/%Y}" for day in real if day.day > 12]
    with pytest.raises(InputError, match="swapped their day and month"):
        read_dates([*as_text, *(f"{day:%Y-%d-%m}" for day in real if day.day <= 12)], "date")
    assert len(read_dates([*as_text, *map(str, real)], "date").moments) == len(as_text) + 90


@pytest.mark.parametrize("mark", "./")
def test_one_files_order_is_not_imposed_on_another(tmp_path, mark):
    def write(name, dates):
        rows = (f"{date},{at % 2},{at % 3 // 2}\n" for date in dates for at in range(30))
        (tmp_path / name).write_text("date,g,ok\n" + "".join(rows))

    def months():
        return monitor(tmp_path / "*.csv", time="date", every="month", groups="g", approved="ok").to_dict()["periods"]

    write("a.csv", [f"{day}{mark}09{mark}2024" for day in range(10, 31)])
    write("b.csv", [f"0{day}/10/2024" for day in range(1, 10)])
    assert len(months()) == 2
    write("b.csv", [f"10/0{day}/2024" for day in range(1, 10)])
    with pytest.raises(InputError, match="another order than the rest"):
        months()


def test_oracles_timestamps():
    assert str(read_dates(["01-Apr-24 01.30.00.000000 PM"], "date").moments[0]) == "2024-04-01T13:30"
