"""False alarms and power of the monitor, over seeded years of 52 weeks with three groups of 500 a week.

Beside it is the usual practice: a 5% test of each group's week against all its earlier weeks.
"""

import statistics
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from benchmarks.harness import Row, report
from evenhand.monitoring import monitor
from tests.monitoring.streams import (
    BASIC,
    EVERYTHING,
    MID_YEAR,
    counted_year,
    exported,
    people_year,
    swinging_year,
    uneven_year,
    week,
)

YEARS, YEARS_OF_ROWS, DROPS = 1000, 200, 200


def counted(seed: int, rate: float = 0.5, drop: float = 0.0):
    return monitor(counted_year(seed, rate, drop), **BASIC, count="n")


def with_baseline(seed: int):
    baseline = counted_year(YEARS + seed, size=100, weeks=1)
    return monitor(counted_year(seed), **BASIC, count="n", baseline=baseline)


def uneven(seed: int):
    return monitor(uneven_year(seed), **BASIC, count="n")


def swinging(seed: int):
    return monitor(swinging_year(seed), **BASIC | {"groups": ["group", "sex"]}, count="n")


def everything(seed: int, drop: float = 0.0):
    return monitor(exported(people_year(seed, drop=drop), "2024-12-29"), **EVERYTHING)


def any_alarm(year, seed: int) -> bool:
    """Early warnings count too, which only makes the test harder."""
    result = year(seed)
    return bool(result.alarms or result.early_warnings)


def weeks_to_alarm(year, seed: int) -> float:
    """Weeks of the lower rate until an alarm for that group's approval rate. One from before the drop is no catch."""
    waits = (
        (alarm.period - week(MID_YEAR)).days // 7 + 1
        for alarm in year(seed).alarms
        if (alarm.measure.kind, alarm.moved.who.group, alarm.against, alarm.rose) == ("selection", ("B",), None, False)
    )
    return min((wait for wait in waits if wait > 0), default=np.inf)


def weekly_test_alarms(seed: int) -> bool:
    approved = counted_year(seed)["n"].reshape(-1, 3, 2)[..., 1]
    earlier = np.arange(1, len(approved))[:, None]
    gap = approved[1:] / 500 - approved.cumsum(axis=0)[:-1] / (500 * earlier)
    return bool((np.abs(gap) > 1.96 * np.sqrt(0.25 / 500 * (1 + 1 / earlier))).any())


def rows(pool: ProcessPoolExecutor) -> Iterator[Row]:
    usual = f"{statistics.mean(map(weekly_test_alarms, range(YEARS))):.1%} (a test every week)"
    for what, year, years, beside in (
        ("approvals", counted, YEARS, usual),
        ("against a baseline of 100 a group", with_baseline, YEARS, ""),
        ("with unequal rates, and 400 to 600 a group each week", uneven, YEARS, ""),
        ("with volumes that often halve or double, by group and sex", swinging, YEARS, ""),
        ("with scores, late outcomes, two features and appeals", everything, YEARS_OF_ROWS, ""),
    ):
        alarmed = sum(pool.map(partial(any_alarm, year), range(years), chunksize=10))
        share = alarmed / years
        yield Row(
            f"Steady years with any alarm: {what}",
            f"{alarmed} of {years:,}",
            beside,
            f"{share:.1%}",
            "at most 5%",
            share <= 0.05,
        )
    cases = [(f"from {rate:.0%}", partial(counted, rate=rate, drop=0.1), DROPS) for rate in (0.2, 0.5, 0.55, 0.8)]
    for what, year, years in (
        *cases,
        ("from 50%, with everything followed", partial(everything, drop=0.1), DROPS // 2),
    ):
        waits = list(pool.map(partial(weeks_to_alarm, year), range(years), chunksize=10))
        caught = sum(wait <= 4 for wait in waits)
        result = f"{caught / years:.1%}; median week {statistics.median(waits):g}"
        yield Row(
            f"Ten-point drop caught in four weeks: {what}",
            f"{caught} of {years}",
            "",
            result,
            "at least 90%",
            caught / years >= 0.9,
        )


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as workers:
        report(rows(workers))
