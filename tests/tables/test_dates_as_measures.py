"""A control's dates are read as they were meant, or refused."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import InputError
from evenhand.tables import as_measures

CALENDARS = {
    "any": lambda days: days,
    "first": lambda days: days[days.day == 1],
    "fifteenth": lambda days: days[days.day == 15],
    "twice a month": lambda days: days[days.day.isin([1, 15])],
    "first week": lambda days: days[days.day <= 7],
    "month's end": lambda days: days[days.is_month_end],
    "Mondays": lambda days: days[days.day_of_week == 0],
}


def years_of(texts):
    return as_measures(list(texts), "start", None).values


@pytest.mark.parametrize("form", ["%d/%m/%y", "%d.%m.%y", "%m/%d/%y", "%y-%m-%d"])
@pytest.mark.parametrize("calendar", CALENDARS)
@pytest.mark.parametrize("first", [2001, 2012, 2019, 2023])
def test_a_short_year_is_never_taken_for_the_day(form, calendar, first):
    days = CALENDARS[calendar](pd.date_range(f"{first}-01-01", "2025-12-31"))
    days = days[np.random.default_rng(first).permutation(len(days))[:200]]
    try:
        found = years_of(days.strftime(form))
    except InputError as error:
        assert "Write them like 2024-01-31" in str(error)  # noqa: PT017
        assert calendar not in ("any", "Mondays")
    else:
        assert np.allclose(found, days.year + (days.day_of_year - 1) / 366, rtol=0)


@pytest.mark.parametrize("form", ["%d/%m/%y", "%m/%d/%y", "%y/%m/%d"])
def test_first_days_with_short_years_are_read(form):
    days = pd.date_range("2010-01-01", "2025-12-01", freq="MS")
    assert np.floor(years_of(days.strftime(form))).tolist() == days.year.tolist()


@pytest.mark.parametrize("year", [2016, 2024])
@pytest.mark.parametrize("form", ["%d/%m/%y", "%d.%m.%y", "%Y-%m-%d"])
@pytest.mark.parametrize("calendar", ["twice a month", "Mondays"])
def test_set_days_of_one_year_are_read(year, form, calendar):
    days = CALENDARS[calendar](pd.date_range(f"{year}-01-01", f"{year}-09-25"))
    assert set(np.floor(years_of(days.strftime(form)))) == {year}


def test_a_last_15_may_be_the_year_or_the_day():
    with pytest.raises(InputError, match="year first or last"):
        years_of(pd.date_range("2019-01-01", "2021-12-01", freq="MS").strftime("%y/%m/15"))


def test_decimals_that_all_became_dates():
    with pytest.raises(InputError, match="taken numbers for dates"):
        years_of(f"2027-0{tenth}-0{whole}" for whole in range(1, 9) for tenth in range(1, 10))


def test_decimals_of_which_some_became_dates():
    with pytest.raises(InputError, match="in one column with numbers"):
        years_of([*(f"2027-05-{whole}" for whole in range(10, 32)), "34.5", "36.7", "39.8"])


def test_decimals_of_which_some_became_a_dates_number(tmp_path):
    rates = [22.42, 26.48, 13.85, 46430, 46479, 46401] * 5
    pd.DataFrame({"sex": ["F", "M"] * 15, "rate": rates}).to_csv(path := tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match="among small decimals"):
        evenhand.audit_amounts(path, groups="sex", amount="rate", better="higher")


def test_a_funnel_names_numbers_of_days():
    table = {"sex": ["F", "M"] * 3, "screened": [45306, 45310, 45340, 45341, None, None], "hired": [1, 0, 0, 1, 0, 0]}
    with pytest.raises(InputError, match="saved as numbers of days"):
        evenhand.audit_funnel(table, groups="sex", stage=["screened", "hired"])
