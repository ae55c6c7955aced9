"""Follow a history: share the chance of a false alarm among all that is watched, and gather what fires."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from evenhand.auditing import Audit, Breakdown, Tally, audit_counts, slot_of
from evenhand.i18n import Message, msg, msgn
from evenhand.monitoring import _measures as measures, _timelines as lines
from evenhand.monitoring._evidence import time_slices
from evenhand.monitoring._history import Binned, Cohort, Counted, Followed, History, cohorts
from evenhand.monitoring._outcomes import (
    baseline_worth,
    first_awaited,
    first_not_due,
    known_in_time,
    with_baseline_at,
)
from evenhand.monitoring._periods import PERIODS_A_YEAR, Calendar, complete_through
from evenhand.monitoring._result import Alarm, Monitoring, Period
from evenhand.monitoring._settings import MonitorSettings
from evenhand.monitoring._subjects import EVERYONE, Level, Measure, Who
from evenhand.monitoring._watches import BeforeAndAfter, Change, GroupWatch, Watch
from evenhand.stats import Floats, Mask
from evenhand.tables import CountTable

#: The selection rates' part of the error. It is fixed, so that following more does not blunt the main alarm.
_SELECTION_PART = 0.5
_HIGHEST_CONFIDENCE = 0.999999
_MIX = Measure("mix")
_WAITING = msg("The baseline has fewer outcomes known than the periods after it, so rates of outcomes do not use it.")
_STILL_WAITING = msg("The baseline still lacks a few outcomes, so rates of outcomes give it less weight.")


def follow(history: History, settings: MonitorSettings) -> Monitoring:
    """Find every change in a history.

    If people are independent draws and nothing changes, the chance of ever raising an alarm, over all measures, groups
    and periods together, is at most 1 − confidence. Each period is judged on itself and the earlier ones alone.
    """
    calendar, period, times = history.calendar, history.decisions.period, history.times
    last, occupied = int(period.max()), times.people > 0
    through = settings.through or complete_through(calendar, times.moments[occupied], times.people[occupied])
    unfinished = min(max(calendar.period(through + dt.timedelta(days=1)), 1), last + 1)
    table, late = known_in_time(history.decisions, settings.outcome_delay)

    scan = _Scan(list(cohorts(table, period, last + 1)), settings)
    counts = Followed(Counted(table), history.values, history.events)
    followed = scan.run(counts)
    everyone = scan.tallies[EVERYONE]
    awaited = last + 1
    if table.outcome_column:
        delay = settings.outcome_delay
        awaited = first_awaited(everyone) if delay is None else first_not_due(calendar, through, delay, last)

    alarms, early = [], []
    for measure, change in scan.changes:
        waits = measure.needs_outcomes
        if change.period < (min(awaited, unfinished) if waits else unfinished):
            alarms.append(_alarm(measure, change, calendar, (settings.outcome_delay or 0) * waits))
        else:
            early.append(_alarm(measure, change, calendar, 0))

    sizes = everyone.sizes
    standing = _standing(history, unfinished, awaited, scan.slices, settings)
    starts = calendar.starts(np.arange(1, last + 1)).tolist()
    waiting = [_STILL_WAITING if scan.baseline_worth else _WAITING] * (scan.baseline_worth < 1)
    return Monitoring(
        settings=settings,
        time_column=times.column,
        measures=followed,
        periods=tuple(Period(start, int(sizes[at]), at < unfinished) for at, start in enumerate(starts, 1)),
        through=through,
        awaiting_from=calendar.start(awaited) if awaited <= last else None,
        alarms=tuple(sorted(alarms, key=lambda alarm: alarm.period)),
        early_warnings=tuple(sorted(early, key=lambda alarm: alarm.period)),
        timelines=(*scan.timelines, *lines.gap_timelines(standing, scan.tallies, settings.audit.alpha)),
        counts=counts,
        standing=standing,
        baseline=history.baseline,
        baseline_people=int(sizes[0]),
        notes=(*history.notes, *late, *waiting, *_empty_periods(sizes, calendar)),
    )


def among(result: Monitoring, kept: Callable[[CountTable], Mask], drawn: Callable[[Who], bool]) -> Monitoring:
    """The same alarms and timelines, with the figures of only some of each table's cells. The mix is everybody's.

    Gaps are to a group that is ``drawn``, if there is one.
    """

    def only(counted: Counted) -> Counted:
        table, cells = counted.table, kept(counted.table)
        return Counted(replace(table, sums={name: sums * cells for name, sums in table.sums.items()}))

    values = {
        measure: replace(column, counted=only(column.counted)) for measure, column in result.counts.values.items()
    }
    decisions = only(result.counts.decisions)
    levels = [(line.measure, line.level) for line in result.timelines if line.level and line.who == EVERYONE]
    scan = _Scan(list(cohorts(decisions.table, decisions.period, len(result.periods) + 1)), result.settings, levels)
    scan.run(Followed(decisions, values, result.counts.events))

    def step(alarm: Alarm, found: BeforeAndAfter) -> BeforeAndAfter:
        watch, (start, onset, stop) = scan.watches[alarm.measure, found.who], found.span
        return watch.step(watch.levels.index(alarm.level) if alarm.level else 0, start, onset, stop - 1)

    def again(alarm: Alarm) -> Alarm:
        if alarm.measure == _MIX:
            return alarm
        return replace(alarm, moved=step(alarm, alarm.moved), against=alarm.against and step(alarm, alarm.against))

    standing = result.standing
    if (cells := kept(standing.table)).any():
        # Which group is the reference must not turn on the others' decisions.
        standing = audit_counts(standing.table.take(cells), standing.settings)
    standing = replace(standing, breakdowns=tuple(_against(each, drawn) for each in standing.breakdowns))
    gaps = lines.gap_timelines(standing, scan.tallies, result.settings.audit.alpha)
    own = (line for line in scan.timelines if line.measure != _MIX)
    return replace(
        result,
        alarms=tuple(map(again, result.alarms)),
        early_warnings=tuple(map(again, result.early_warnings)),
        timelines=(*own, *gaps, *(line for line in result.timelines if line.measure == _MIX)),
    )


def _against(breakdown: Breakdown, drawn: Callable[[Who], bool]) -> Breakdown:
    rates = {
        at: each.rates["favourable"].value or 0
        for at, each in enumerate(breakdown.groups)
        if each.compared and drawn(Who(breakdown.by, each.group))
    }
    if breakdown.reference in rates or not rates:
        return breakdown
    return replace(breakdown, reference=max(rates, key=rates.__getitem__))


@dataclass
class _Scan:
    cohorts: list[Cohort]
    settings: MonitorSettings
    #: The shares to draw, where the changes are known already. Nothing is then tested.
    known: Sequence[tuple[Measure, Level]] | None = None
    watches: dict[tuple[Measure, Who], GroupWatch] = field(default_factory=dict)
    changes: list[tuple[Measure, Change]] = field(default_factory=list)
    timelines: list[lines.Timeline] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.table = self.cohorts[0].table
        self.alpha = self.settings.audit.alpha
        slot = slot_of(self.table.decision, self.table.outcome)
        self.tallies: dict[Who, Tally] = {cohort.who: cohort.tally(slot) for cohort in self.cohorts}
        self.sizes = {who: tally.sizes for who, tally in self.tallies.items()}
        self.baseline_worth = baseline_worth(self.tallies[EVERYONE])
        occupied = self.sizes[EVERYONE] > 0
        occupied[0] = False
        self.slices = time_slices(occupied, PERIODS_A_YEAR[self.settings.every])

    def run(self, history: Followed) -> tuple[Measure, ...]:
        """Scan every measure, and return them, most important first."""
        rates = measures.RATES if self.table.outcome_column else measures.RATES[:1]
        followed = (*map(Measure, rates), *history.events, *history.values, _MIX)
        gaps = [rate for rate in rates if rate in measures.GAP_RATES]
        part = (1 - _SELECTION_PART) / (len(followed) - 1 + len(gaps))
        settled = self.tallies
        if self.baseline_worth < 1:
            settled = {who: with_baseline_at(tally, self.baseline_worth) for who, tally in settled.items()}
        for rate in rates:
            tallies = self.tallies if rate == "selection" else settled
            watches = measures.with_parts([measures.rate_watch(who, tally, rate) for who, tally in tallies.items()])
            self._test(Measure(rate), watches, _SELECTION_PART if rate == "selection" else part)
            if rate in gaps:
                pairs = measures.gap_watches(watches, self.sizes, self.settings.audit.min_group)
                self._test(Measure(rate), list(pairs), part)
            self.timelines += [lines.rate_timeline(who, tally, rate, self.alpha) for who, tally in tallies.items()]
        for measure, happened in history.events.items():
            watches = [measures.event_watch(cohort, happened) for cohort in self.cohorts]
            self._shares(measure, measures.with_parts(watches), part)
        for measure, values in history.values.items():
            self._column(measure, values, part)
        everyone = self.tallies[EVERYONE]
        mix = [measures.mix_watch(who, tally, everyone) for who, tally in self.tallies.items() if who != EVERYONE]
        self._shares(_MIX, mix, part)
        return followed

    def _test(self, measure: Measure, watches: Sequence[Watch], part: float) -> list[Change]:
        """Split a measure's part of each period's slice evenly among the watches that are at work in that period."""
        if self.known is not None:
            self.watches |= {(measure, watch.who): watch for watch in watches if isinstance(watch, GroupWatch)}
            return []
        least = self.settings.audit.min_group
        working = [(watch.tests() > 0) & (self.sizes[watch.who].cumsum() >= least) for watch in watches]
        budget = self.alpha * part * self.slices / np.maximum(sum(working), 1)
        found = [
            change
            for watch, at_work in zip(watches, working, strict=True)
            for change in watch.changes(budget * at_work, self.settings.min_change)
        ]
        self.changes += [(measure, change) for change in found]
        return found

    def _shares(self, measure: Measure, watches: Sequence[GroupWatch], part: float) -> None:
        self._test(measure, watches, part)
        self.timelines += [lines.share_timeline(measure, watch, None, self.alpha) for watch in watches]

    def _column(self, measure: Measure, column: Binned, part: float) -> None:
        """Test a score or feature. Draw its mean or its commonest value, and whichever of its shares changed."""
        table, drawn = column.counted.table, []
        groups = list(cohorts(table, column.counted.period, len(self.slices)))
        if column.centre is None:
            drawn.append(column.levels[np.bincount(column.slot, table.people).argmax()])
        else:
            self.timelines += lines.mean_timelines(measure, column, groups, self.alpha)
        watches = measures.with_parts([measures.column_watch(column, cohort) for cohort in groups])
        drawn += [change.level for change in self._test(measure, watches, part) if change.level]
        if self.known is not None:
            drawn = [level for own, level in self.known if own == measure]
        for level in dict.fromkeys(drawn):
            self.timelines += [lines.share_timeline(measure, watch, level, self.alpha) for watch in watches]


def _alarm(measure: Measure, change: Change, calendar: Calendar, delay: int) -> Alarm:
    fired = calendar.period(calendar.end(change.period) + dt.timedelta(days=delay))
    return Alarm(
        period=calendar.start(fired),
        since=calendar.start(change.onset),
        until=calendar.start(change.period),
        measure=measure,
        level=change.level,
        rose=change.rose,
        moved=change.moved,
        against=change.against,
        p=change.p,
    )


def _standing(history: History, unfinished: int, awaited: int, slices: Floats, settings: MonitorSettings) -> Audit:
    """Audit the complete periods, or the one that there is, with this look's slice of the error."""
    stop = max(unfinished, 2)
    settled = history.settled(history.decisions, awaited, stop)
    this_look = slices[:stop][slices[:stop] > 0][-1]
    confidence = min(1 - settings.audit.alpha * float(this_look), _HIGHEST_CONFIDENCE)
    return audit_counts(settled, replace(settings.audit, confidence=confidence))


def _empty_periods(sizes: Floats, calendar: Calendar) -> Iterator[Message]:
    if len(empty := np.flatnonzero(sizes[1:] == 0)):
        yield msgn(
            "{n} period has no decisions; it starts on {first}.",
            "{n} periods have no decisions; the first starts on {first}.",
            len(empty),
            first=calendar.start(int(empty[0]) + 1),
        )
