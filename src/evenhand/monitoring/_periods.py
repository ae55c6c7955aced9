"""The calendar: days, weeks that start on Monday, and months."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats, Integers, special
from evenhand.tables import Times

Every = Literal["day", "week", "month"]
PERIODS_A_YEAR: dict[Every, int] = {"day": 365, "week": 52, "month": 12}
MOST_PERIODS = 4000

Moments = NDArray[np.datetime64]
# NumPy counts days from a Thursday.
_DAYS_SINCE_MONDAY = 3
# With no earlier period to go by, a week is complete on Friday, and a month on its 28th.
_CUSTOMARY_REACH: dict[Every, int] = {"day": 0, "week": 4, "month": 27}
#: A last day is held to so many earlier ones like it, and may fall so many standard errors short of them by chance.
_DAYS_LIKE_IT, _SHORT_BY_CHANCE = 8, 3


@dataclass(frozen=True)
class Calendar:
    """Numbers the periods. The one that holds ``first`` is period 1; period 0 is kept for a baseline."""

    every: Every
    first: np.datetime64

    def periods(self, moments: Moments) -> Integers:
        return self._count(moments) - self._count(np.asarray(self.first)) + 1

    def period(self, day: dt.date) -> int:
        return int(self.periods(np.array([day], dtype="datetime64[D]"))[0])

    def starts(self, periods: Integers) -> Moments:
        count = periods - 1 + self._count(np.asarray(self.first))
        if self.every == "month":
            return count.astype("datetime64[M]").astype("datetime64[D]")
        return (count * 7 - _DAYS_SINCE_MONDAY if self.every == "week" else count).astype("datetime64[D]")

    def start(self, period: int) -> dt.date:
        day: dt.date = self.starts(np.array([period]))[0].item()
        return day

    def end(self, period: int) -> dt.date:
        return self.start(period + 1) - dt.timedelta(days=1)

    def _count(self, moments: Moments) -> Integers:
        count = moments.astype("datetime64[M]" if self.every == "month" else "datetime64[D]").astype(np.int64)
        return (count + _DAYS_SINCE_MONDAY) // 7 if self.every == "week" else count


def calendar_of(times: Times, every: Every, through: dt.date | None) -> Calendar:
    column, moments = times.column, times.moments[times.people > 0]
    if not len(moments):
        raise InputError(msg("The column {column:q} has no dates. Choose another with --time.", column=column), "time")
    if times.span not in ("day", every):
        message = msg(
            "Some dates in {column:q} name no day. Use --every {span}, or write them in full, such as 2024-01-31.",
            column=column,
            span=times.span,
        )
        raise InputError(message, "every")
    calendar = Calendar(every, moments.min())
    first, last = (moment.astype("datetime64[D]").item() for moment in (moments.min(), moments.max()))
    if calendar.period(last) > MOST_PERIODS:
        message = msg(
            "The dates in {column:q} run from {first} to {last}, which is more than {most} periods. "
            "Correct any stray date, or use a longer period with --every.",
            column=column,
            first=first,
            last=last,
            most=MOST_PERIODS,
        )
        raise InputError(message, "every")
    if through and through < first:
        raise InputError(msg("--through is before the first decision, on {first}.", first=first), "through")
    return calendar


def complete_through(calendar: Calendar, moments: Moments, people: NDArray[np.floating] | Integers) -> dt.date:
    """The last day that the data covers in full, judged by how far into their periods the earlier rows went.

    A file of weekdays is complete to Sunday once it reaches Friday, and one that dates every row by its Monday is
    complete as soon as it has the week. A last day is unfinished if it stops hours before nearly all the others did,
    or clearly has fewer people.
    """
    day_numbers = moments.astype("datetime64[D]").astype(np.int64)
    sizes = np.bincount(day_numbers - day_numbers.min(), people)
    moments = np.unique(moments)
    days = moments.astype("datetime64[D]")
    last_day: dt.date = days[-1].item()
    closing = (moments - days)[np.append(days[1:] != days[:-1], True)] / np.timedelta64(1, "h")
    if len(closing) > 1 and (closing[-1] < _low(closing[:-1]) - 1 or _falls_short(sizes)):
        return last_day - dt.timedelta(days=1)
    periods = calendar.periods(days)
    reach = (days - calendar.starts(periods)).astype(np.int64)
    earlier = reach[periods < periods[-1]]
    if len(earlier):
        complete = reach[-1] >= earlier.max()
    else:
        complete = reach[-1] == 0 or reach[-1] >= _CUSTOMARY_REACH[calendar.every]
    return calendar.end(int(periods[-1])) if complete else last_day


def _falls_short(sizes: Floats | Integers) -> bool:
    """Whether the last of the days has too few people: by half, or by more than such days vary.

    A day's first rows may be of one group or decision, so even a small part that is lacking can pass for a change.
    """
    earlier, same_weekday = sizes[:-1][sizes[:-1] > 0], sizes[::-7][:0:-1]
    if sizes[-1] < _low(earlier) / 2:
        return True
    alike = (same_weekday[same_weekday > 0] if np.count_nonzero(same_weekday) > 2 else earlier)[-_DAYS_LIKE_IT:]
    if len(alike) < 3:
        return False
    wobble = special().stdtrit(len(alike) - 1, 0.99) * alike.std(ddof=1) * np.sqrt(1 + 1 / len(alike))
    return bool(sizes[-1] < alike.mean() - max(wobble, _SHORT_BY_CHANCE * np.sqrt(2 * alike.mean())))


def _low(values: NDArray[np.floating] | Integers) -> float:
    """Low enough to allow for the quietest day of the week."""
    return float(np.quantile(values, 0.1, method="lower"))
