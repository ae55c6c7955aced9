"""Outcomes that arrive late, or never: which count, and which periods are still waiting for theirs."""

import datetime as dt
from dataclasses import replace

import numpy as np

from evenhand.auditing import Kind, Tally
from evenhand.i18n import Message, msg, msgn
from evenhand.monitoring._evidence import surprise
from evenhand.monitoring._history import Counted
from evenhand.monitoring._measures import known_outcomes
from evenhand.monitoring._periods import Calendar
from evenhand.stats import Floats
from evenhand.tables import UNKNOWN, CountTable

#: Periods are waiting if their share of known outcomes is clearly below this part of the earlier periods'.
_SETTLED = 0.9
_CLEARLY = np.log(10_000)
#: A change of so many standard errors raises no alarm.
_SHORT_OF_ALARM = 3


def known_in_time(decisions: Counted, delay: int | None) -> tuple[CountTable, list[Message]]:
    """The table without the outcomes that came after the delay, so that every period has had the same wait."""
    table = decisions.table
    if table.outcome_column and (table.outcome[decisions.period > 0] == UNKNOWN).all():
        return table, [msg("No outcome is known yet, so no rate of outcomes could be followed.")]
    late = decisions.late & (table.outcome != UNKNOWN)
    note = msgn(
        "{n} outcome came more than {days} days after its decision, and counts as unknown.",
        "{n} outcomes came more than {days} days after their decisions, and count as unknown.",
        int(table.people[late].sum()),
        days=delay,
    )
    return table.without_outcomes(late), [note] * bool(late.any())


def first_not_due(calendar: Calendar, through: dt.date, delay: int, last: int) -> int:
    """The first period with a decision whose outcome may not be final yet."""
    return min(max(calendar.period(through - dt.timedelta(days=delay - 1)), 1), last + 1)


def baseline_worth(everyone: Tally) -> float:
    """For how much each of the baseline's outcomes counts, where clearly fewer are known than just after it.

    Those that come first are seldom like the rest, so the later rates would seem to have changed. Where a few are
    lacking, it counts as so few people that they could move a rate by no alarming amount. Where many are, as nobody.
    """
    stops = np.arange(2, len(everyone.groups) + 1)
    before, after = known_outcomes(everyone).split(0, np.ones_like(stops), stops)
    clear = surprise(before, after) > _CLEARLY
    lacking = float((1 - before.share[clear] / after.share[clear]).max(initial=0))
    if not 0 < lacking <= 1 - _SETTLED:
        return float(lacking <= 0)
    kinds = [everyone.among(kind).weight[0] for kind in (Kind.TP | Kind.FN, Kind.FP | Kind.TN)]
    rarer = min(min(kinds) / sum(kinds) + lacking, 0.5)
    return float(min(1, rarer * (1 - rarer) * (_SHORT_OF_ALARM / lacking) ** 2 / before.people[:, 0].sum()))


def with_baseline_at(tally: Tally, worth: float) -> Tally:
    """With each person of period 0 counting for so much of one in the tests."""

    def scaled(sums: Floats, by: float) -> Floats:
        return np.concatenate([by * sums[:1], sums[1:]])

    weight, squared = scaled(tally.weight, worth), scaled(tally.weight_squared, worth)
    return replace(tally, people=scaled(tally.people, worth > 0), weight=weight, weight_squared=squared)


def first_awaited(everyone: Tally) -> int:
    """With no stated delay: where the share of known outcomes starts to tail off, or one past the last period.

    No alarm's validity rests on this. It only keeps back those whose figures are still filling in.
    """
    known = known_outcomes(everyone)
    stop = len(everyone.groups)
    # A baseline may have been followed up more thoroughly, so it is no measure of this.
    while stop > 2:
        onsets = np.arange(stop - 1, 1, -1)
        before, after = known.split(1, onsets, np.full_like(onsets, stop))
        fall = np.where(after.share < _SETTLED * before.share, -surprise(before, after), 0).max(axis=0)
        if fall.max() < _CLEARLY:
            break
        stop = int(onsets[fall.argmax()])
    return stop
