import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pytest
from statsmodels.stats.proportion import proportion_confint

from evenhand import audit
from evenhand.errors import InputError
from evenhand.monitoring import Level, Measure, Who, monitor
from tests.monitoring.streams import (
    BASIC,
    EVERYTHING,
    MID_YEAR,
    MONDAY,
    counted_year,
    exported,
    people_year,
    swinging_year,
    uneven_year,
    week,
)

COUNTED = BASIC | {"count": "n"}
A, B = Who(("group",), ("A",)), Who(("group",), ("B",))


def own(result, kind, who=B):
    return [each for each in result.alarms if (each.measure.kind, each.moved.who, each.against) == (kind, who, None)]


def table(rows):
    """From (week, group, approved, people)."""
    frame = pd.DataFrame(rows, columns=["date", "group", "approved", "n"])
    return frame.assign(date=frame.date.map(week))


def steady(weeks, rates, size=500):
    """Rates that hold exactly."""
    return [
        (number, group, decision, round(size * share))
        for number in weeks
        for group, rate in rates.items()
        for decision, share in ((1, rate), (0, 1 - rate))
    ]


def test_steady_years_seldom_raise_an_alarm():
    assert sum(bool(monitor(counted_year(seed), **COUNTED).alarms) for seed in range(60)) <= 3


@pytest.mark.parametrize("rate", [0.2, 0.5, 0.9])
def test_a_ten_point_drop_is_caught_within_four_weeks(rate):
    caught = [own(monitor(counted_year(seed, rate, drop=0.1), **COUNTED), "selection") for seed in range(15)]
    assert all(week(MID_YEAR) <= alarms[0].period < week(MID_YEAR + 4) for alarms in caught)
    assert np.median([(alarms[0].since - week(MID_YEAR)).days for alarms in caught]) == 0


def test_an_alarm_says_what_changed_for_whom_and_since_when():
    rows = steady(range(10), {"A": 0.5, "B": 0.5}) + steady(range(10, 20), {"A": 0.5, "B": 0.42})
    (alarm,) = own(monitor(table(rows), **COUNTED), "selection")
    assert (alarm.since, alarm.period, alarm.rose) == (week(10), week(11), False)
    assert alarm.moved[:3] == (B, 0.5, 0.42)


def test_a_recovery_is_a_second_alarm():
    rows = steady([*range(10), *range(20, 30)], {"B": 0.5}) + steady(range(10, 20), {"B": 0.3})
    found = own(monitor(table(rows), **COUNTED), "selection")
    assert [(alarm.since, alarm.rose) for alarm in found] == [(week(10), False), (week(20), True)]


def test_a_slow_creep_is_caught():
    rows = [row for number in range(52) for row in steady([number], {"B": 0.5 - 0.002 * number})]
    assert own(monitor(table(rows), **COUNTED), "selection")


def test_a_gap_is_alarmed_when_it_changes_and_not_when_all_move_together():
    def gaps(later):
        rows = steady(range(10), {"A": 0.6, "B": 0.4}) + steady(range(10, 20), later)
        return [(each.moved.who, each.against.who) for each in monitor(table(rows), **COUNTED).alarms if each.against]

    assert gaps({"A": 0.4, "B": 0.2}) == []
    assert gaps({"A": 0.62, "B": 0.3}) == [(B, A)]


def test_every_one_of_many_groups_has_a_gap_followed():
    rates = {f"g{number:02}": 0.5 for number in range(30)}
    rows = steady(range(10), rates) + steady(range(10, 20), rates | {"g29": 0.3})
    gaps = [each for each in monitor(table(rows), **COUNTED).alarms if each.against]
    assert [(each.moved.who.group, each.against.who.group) for each in gaps] == [(("g29",), ("g00",))]


def test_a_small_but_certain_change_can_be_let_pass():
    rows = steady(range(5), {"B": 0.5}, 10**6) + steady(range(5, 9), {"B": 0.49}, 10**6)
    assert monitor(table(rows), **COUNTED).alarms
    assert not monitor(table(rows), **COUNTED, min_change=0.02).alarms


def test_a_change_of_mix_is_not_blamed_on_the_groups_rates():
    rows = steady(range(20), {"A": 0.7}) + steady(range(10), {"B": 0.3}) + steady(range(10, 20), {"B": 0.3}, 200)
    result = monitor(table(rows), **COUNTED)
    assert [alarm.since for alarm in own(result, "mix")] == [week(10)]
    assert own(result, "selection") == own(result, "selection", A) == []


def test_volumes_that_wobble_from_week_to_week_are_no_change_but_a_step_among_them_is():
    assert sum(bool(monitor(uneven_year(seed), **COUNTED).alarms) for seed in range(40)) <= 2
    for seed in range(5):
        result = monitor(uneven_year(seed, step=400), **COUNTED)
        assert week(MID_YEAR) <= own(result, "mix")[0].period <= week(MID_YEAR + 5)


def test_volumes_that_swing_widely_raise_no_alarm_of_any_kind():
    years = (monitor(swinging_year(seed, size=5000), **COUNTED | {"groups": ["group", "sex"]}) for seed in range(20))
    assert sum(bool(year.alarms) for year in years) <= 1


def test_a_change_in_every_group_is_still_one_for_everyone():
    rows = steady(range(10), {"A": 0.7, "B": 0.3}) + steady(range(10, 20), {"A": 0.65, "B": 0.25})
    assert [alarm.since for alarm in own(monitor(table(rows), **COUNTED), "selection", Who())] == [week(10)]


def test_a_mix_that_differs_from_the_baselines_is_caught():
    rows = steady(range(8), {"A": 0.5}, 700) + steady(range(8), {"B": 0.5}, 300)
    baseline = table(steady(range(10), {"A": 0.5, "B": 0.5}))
    (alarm,) = own(monitor(table(rows), **COUNTED, baseline=baseline), "mix")
    assert alarm.since == week(0) <= alarm.period <= week(5)


def test_a_new_group_is_a_change_of_mix_and_is_then_followed():
    rows = steady(range(30), {"A": 0.5}) + steady(range(10, 20), {"B": 0.2}) + steady(range(20, 30), {"B": 0.05})
    result = monitor(table(rows), **COUNTED)
    assert [alarm.since for alarm in own(result, "mix") + own(result, "selection")] == [week(10), week(20)]


def test_uneven_and_empty_periods_and_tiny_groups_raise_nothing():
    rng = np.random.default_rng(0)
    rows = []
    for number in sorted(set(range(40)) - {5, 6, 20}):
        for group, size in zip("ABC", rng.multinomial(rng.choice([2, 40, 3000]), [0.7, 0.298, 0.002]), strict=True):
            yes = rng.binomial(size, 0.3)
            rows += [(number, group, 1, yes), (number, group, 0, size - yes)]
    result = monitor(table(rows), **COUNTED)
    assert not result.alarms
    assert [period.start for period in result.periods if not period.people] == [week(5), week(6), week(20)]
    assert "3 periods have no decisions" in result.summary()


def test_the_baselines_own_noise_is_allowed_for():
    live = table(steady(range(8), {"B": 0.5}, 5000))
    small, large = (table(steady([0], {"b": 0.6}, size)).drop(columns="date") for size in (50, 5000))
    assert not monitor(live, baseline=small, **COUNTED).alarms
    (alarm,) = own(monitor(live, baseline=large, **COUNTED), "selection")
    assert (alarm.period, alarm.moved.before) == (week(0), 0.6)


@pytest.mark.parametrize("rest", [None, 0])
def test_a_baseline_that_still_awaited_outcomes_raises_no_alarm(rest):
    # Four in five repay. When the baseline was saved, most of them had not yet done so, or else they never did.
    live = [(week(at), "A", 1, repaid, n) for at in range(4) for repaid, n in ((1, 800), (0, 200))]
    earlier = [(week(0), "A", 1, repaid, n) for repaid, n in ((1, 601), (rest, 1000), (0, 400))]
    live, earlier = (pd.DataFrame(rows, columns=["date", "group", "approved", "y", "n"]) for rows in (live, earlier))
    result = monitor(live, baseline=earlier, outcome="y", **COUNTED)
    assert (bool(result.alarms), "do not use it" in " ".join(result.summary().split())) == (rest == 0, rest is None)


@pytest.mark.parametrize(
    ("baseline", "later", "alarms"),
    [
        ((36_500, 10_000, 3500), (8000, 2000), False),
        ((40_000, 6500, 3500), (8000, 2000), False),
        ((49_000, 500, 500), (9800, 200), False),
        ((100, 300, 4600), (8000, 2000), False),
        ((36_500, 10_000, 3500), (6000, 4000), True),
    ],
)
def test_the_outcomes_that_a_baseline_awaits_are_no_change_and_hide_no_large_one(baseline, later, alarms):
    live = [(week(at), "A", 1, repaid, n) for at in range(4) for repaid, n in zip((1, 0), later, strict=True)]
    earlier = [(week(0), "A", 1, repaid, n) for repaid, n in zip((1, 0, None), baseline, strict=True)]
    live, earlier = (pd.DataFrame(rows, columns=["date", "group", "approved", "y", "n"]) for rows in (live, earlier))
    assert bool(monitor(live, baseline=earlier, outcome="y", **COUNTED).alarms) == alarms


def test_a_baseline_with_other_names_for_the_groups_is_refused():
    with pytest.raises(InputError, match="is in both files"):
        monitor(table(steady(range(2), {"F": 0.5})), baseline=table(steady([0], {"Female": 0.1})), **COUNTED)


def test_a_feature_that_has_gone_empty_since_the_baseline_raises_an_alarm():
    frame = table(steady([0], {"B": 0.5}))
    result = monitor(frame.assign(region=np.nan), baseline=frame.assign(region="north"), features="region", **COUNTED)
    assert [alarm.level for alarm in own(result, "feature")] == [Level("empty")]


def test_later_data_changes_no_earlier_alarm():
    year = people_year(3, drop=0.15, size=200, defaults=0.3)
    late = year["date"] >= np.datetime64(week(35))
    year["group"] = np.where(late & (year["score"] < 0.1), "0", year["group"])
    year["region"] = np.where(late & year["appealed"], "abroad", year["region"])
    year["income"] = np.where(late, 3 * year["income"], year["income"])
    options = EVERYTHING | {"outcome_time": "known_on", "outcome_delay": 60}
    final = monitor(exported(year, "2024-12-29"), **options).alarms
    assert {"selection", "base_rate", "feature", "mix"} <= {alarm.measure.kind for alarm in final}
    for day in ("2024-07-03", "2024-07-14", "2024-09-01", "2024-09-05", "2024-10-13"):
        result = monitor(exported(year, day), **options)
        assert result.alarms == final[: len(result.alarms)]
        assert all(alarm.period + dt.timedelta(days=6) > result.through for alarm in final[len(result.alarms) :])


def test_an_unfinished_period_warns_until_it_is_declared_complete():
    year = exported(people_year(0, drop=0.3), MONDAY + np.timedelta64(7 * MID_YEAR + 3, "D"))
    result = monitor(year, **BASIC)
    assert (result.alarms, result.periods[-1].complete) == ((), False)
    assert result.early_warnings[0].moved.who in (B, Who())
    assert own(monitor(year, **BASIC, through="7 July 2024"), "selection")


def test_defaults_that_are_known_sooner_raise_nothing():
    result = monitor(exported(people_year(0), "2024-12-29"), **EVERYTHING)
    repaid = result.timeline(Measure("ppv")).bounds.value
    assert repaid[10] - repaid[48] > 0.4
    assert result.alarms == result.early_warnings == ()
    assert week(30) < result.awaiting_from < week(44)


def test_an_outcome_column_that_is_still_empty_is_pointed_out():
    frame = table(steady(range(3), {"B": 0.5})).assign(repaid=np.nan)
    assert "No outcome is known yet" in monitor(frame, **COUNTED, outcome="repaid").summary()


def test_a_real_rise_in_defaults_is_caught_though_outcomes_are_late():
    year = exported(people_year(0, defaults=0.2), "2024-12-29")
    (alarm,) = own(monitor(year, **BASIC, outcome="repaid"), "ppv")
    assert (alarm.since, alarm.rose) == (week(MID_YEAR), False)
    (waited,) = own(monitor(year, **BASIC, outcome="repaid", outcome_time="known_on", outcome_delay=91), "ppv")
    assert (waited.since, waited.period - waited.until) == (week(MID_YEAR), dt.timedelta(weeks=13))


def test_outcomes_known_only_for_the_approved_give_no_error_rates():
    year = people_year(0, drop=0.2)
    year["repaid"] = np.where(year["approved"], year["repaid"], np.nan)
    result = monitor(year, **BASIC, outcome="repaid")
    assert {alarm.measure.kind for alarm in result.alarms} == {"selection", "ppv"}
    assert np.isnan(result.timeline(Measure("tpr"), B).bounds.value).all()
    assert result.awaiting_from is None


@pytest.mark.parametrize(
    ("column", "change", "kind", "tests"),
    [
        ("score", lambda values: 0.25 + values / 2, "score", {"above", "below"}),
        ("income", lambda values: values * 0.6, "feature", {"above", "below"}),
        ("income", lambda values: np.where(values % 5 == 0, np.nan, values), "feature", {"empty"}),
        ("region", lambda values: np.where(values == "east", "west", values), "feature", {"is"}),
        ("appealed", lambda values: values | (np.arange(len(values)) % 9 == 0), "appeal", {None}),
    ],
)
def test_scores_features_and_appeals_are_followed(column, change, kind, tests):
    year = people_year(1, size=150)
    later = (year["group"] == "B") & (year["date"] >= np.datetime64(week(MID_YEAR)))
    year[column] = np.where(later, change(year[column]), year[column])
    result = monitor(year, **EVERYTHING)
    assert {alarm.measure for alarm in result.alarms} == {Measure(kind, column)}
    alarm = own(result, kind)[0]
    assert (alarm.since, (alarm.level and alarm.level.test in tests) or None in tests) == (week(MID_YEAR), True)


def test_a_feature_that_was_constant_is_still_followed():
    frame = table(steady(range(10), {"B": 0.5}))
    frame["version"] = np.where(frame.date < week(6), 3, 2)
    (alarm,) = own(monitor(frame, **COUNTED, features="version"), "feature")
    assert (alarm.level, alarm.moved[:3]) == (Level("below", 3), (B, 0, 1))


def test_weights_count_as_the_people_behind_them_and_not_as_more():
    rng = np.random.default_rng(0)
    year = people_year(0, rate=0.05, size=100)
    # Every refusal is kept, and one approval in a few stands for fifty.
    year["weight"] = np.where(year["approved"], 50.0, 1.0) * rng.uniform(0.5, 1.5, len(year["date"]))
    assert not monitor(year, **BASIC, weight="weight").alarms
    frame = table(steady(range(10), {"B": 0.5}) + steady(range(10, 20), {"B": 0.4})).assign(weight=1000)
    weighted, plain = monitor(frame, **COUNTED, weight="weight"), monitor(frame, **COUNTED)
    assert [(each.period, pytest.approx(each.p)) for each in weighted.alarms] == [(a.period, a.p) for a in plain.alarms]


def test_timelines_agree_with_pandas_and_the_standing_with_the_audit():
    frame = pd.DataFrame(people_year(0, size=40))
    result = monitor(frame, **EVERYTHING | {"every": "month"}, through="2024-12-31")
    months = frame[frame.group == "B"].groupby(frame.date.dt.month)
    rate = result.timeline(Measure("selection"), B).bounds
    assert rate.value[1:] == pytest.approx(months.approved.mean().to_numpy())
    assert rate.low[1:] == pytest.approx(
        proportion_confint(months.approved.sum(), months.size(), method="wilson")[0].to_numpy()
    )
    assert result.timeline(Measure("feature", "income"), B).bounds.value[1:] == pytest.approx(
        months.income.mean().to_numpy()
    )
    columns = {"groups": "group", "approved": "approved", "score": "score", "outcome": "repaid"}
    same = audit(frame, **columns, confidence=result.standing.settings.confidence).breakdowns[0]
    for name, criterion in result.standing.breakdowns[0].criteria.items():
        assert (criterion.verdict, criterion.value) == (
            same.criteria[name].verdict,
            pytest.approx(same.criteria[name].value),
        )


def test_frames_files_and_row_order_give_the_same_alarms(tmp_path):
    frame = pd.DataFrame(counted_year(0, drop=0.1))
    frame["date"] += pd.Timedelta(hours=1)
    expected = monitor(frame, **COUNTED).alarms
    zoned = frame.assign(date=frame.date.dt.tz_localize("UTC").dt.tz_convert("America/New_York"))
    zoned.to_parquet(tmp_path / "a.parquet")
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    sources = [frame.sample(frac=1, random_state=0), pl.from_pandas(frame), zoned, pl.from_pandas(zoned).lazy()]
    assert expected
    for source in (*sources, tmp_path / "a.parquet", tmp_path / "a.xlsx"):
        assert monitor(source, **COUNTED, timezone="UTC").alarms == expected


@pytest.mark.parametrize("every", ["day", "week"])
def test_an_export_that_stops_partway_through_a_day_raises_no_alarm(every):
    # Twelve weeks of weekdays and quiet weekends, to a Friday. Each day's refusals are written last.
    day, group, decision = np.indices((82, 2, 2)).reshape(3, -1)
    people = np.random.default_rng(0).poisson(np.where(day % 7 < 5, 5000, 500))
    people = np.where((day == 81) & (decision == 0), people // 2, people) * ((every == "day") | (day % 7 < 5))
    table = {"date": MONDAY + day, "group": group, "approved": decision, "n": people}
    options = BASIC | {"every": every, "count": "n"}
    result = monitor(table, **options)
    assert (result.alarms, result.periods[-1].complete, bool(result.early_warnings)) == ((), False, True)
    # With all of that day's people, the same shares are a real change.
    whole = np.where(day == 81, people * 4 // 3, people)
    assert monitor(table | {"n": whole}, **options).alarms
