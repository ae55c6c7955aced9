"""Which counts a monitor asks of its decisions and of their baseline."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg, msgn
from evenhand.monitoring._history import Binned, Counted, History
from evenhand.monitoring._measures import bin_categories, bin_measures, bin_numbers, cuts_of, edges_of, opening_periods
from evenhand.monitoring._periods import Calendar, calendar_of
from evenhand.monitoring._settings import MonitorSettings
from evenhand.monitoring._subjects import EventKind, Measure
from evenhand.stats import Floats
from evenhand.tables import (
    LATE,
    CountSpec,
    CountTable,
    Cut,
    DatedTable,
    DateOrder,
    Key,
    NumberColumn,
    Progress,
    as_measures,
    fold_label,
    is_null,
    merge_counts,
    one_choice,
    open_dated,
    settled,
    shapes,
    stands_for_empty,
    unread_figures,
)


@dataclass(frozen=True, kw_only=True)
class FollowedColumns:
    """The columns that a monitor reads beyond an audit's, and how to read their dates."""

    time: str
    outcome_time: str | None
    features: Sequence[str]
    #: ``COL`` or ``COL=VALUE`` for each kind of event.
    events: dict[EventKind, str]
    date_order: DateOrder | None
    timezone: str | None


@contextmanager
def read_history(
    data: Any,
    baseline: Any,
    spec: CountSpec,
    columns: FollowedColumns,
    settings: MonitorSettings,
    progress: Progress | None,
) -> Iterator[History]:
    """The table stays open, since which of its periods are audited is known only once they have been followed."""
    events = {kind: one_choice(text, "yes_no") for kind, text in columns.events.items()}
    spec.check_negatives(events.values())
    further = [*columns.features, *(choice.column for choice in events.values())]
    dated = [columns.time, *filter(None, [columns.outcome_time])]
    with ExitStack() as stack:
        table = stack.enter_context(open_dated(data, spec, [*dated, *further], progress))
        with _in_the_baseline():
            earlier = None if baseline is None else stack.enter_context(open_dated(baseline, spec, further, None))
        counter = _Counter(table, earlier, spec, columns, settings)
        decisions = counter.count([*events.values()], outcomes=True)
        values: dict[Measure, Binned] = {}
        if spec.score:
            values[Measure("score", table.name(spec.score))] = counter.scores(spec.score, decisions)
        for name in columns.features:
            values[Measure("feature", table.name(name))] = counter.feature(name)
        for name in spec.strata:
            if (measure := Measure("feature", table.name(name))) not in values:
                values[measure] = counter.labels(name)
        yield History(
            decisions=decisions,
            times=counter.times,
            calendar=counter.calendar,
            values=values,
            events={
                Measure(kind, table.name(choice.column)): decisions.numbers(at) == 1
                for at, (kind, choice) in enumerate(events.items())
            },
            settled=counter.settled,
            baseline=counter.baseline_sources,
            notes=tuple(counter.notes.values()),
        )


@contextmanager
def _in_the_baseline() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(msg("In the baseline: {message}", message=error.message), "baseline") from error


class _Counter:
    """Counts the decisions by period, with the baseline as period 0."""

    def __init__(
        self,
        table: DatedTable,
        baseline: DatedTable | None,
        spec: CountSpec,
        columns: FollowedColumns,
        settings: MonitorSettings,
    ) -> None:
        self._table, self._baseline, self._spec = table, baseline, spec
        table.check_filled_down(columns.time)
        self.times = table.times(columns.time, columns.date_order, columns.timezone)
        self.calendar: Calendar = calendar_of(self.times, settings.every, settings.through)
        self._period_of = self.calendar.periods(self.times.moments)
        self._periods = int(self._period_of[self.times.people > 0].max()) + 1
        # The time of a row that counts nobody may lie outside the calendar.
        self._period = self.times.as_codes(self._period_of.clip(1, self._periods - 1))
        self._about_dates, self._wait = self.times.notes, None
        if columns.outcome_time and settings.outcome_delay is not None:
            known = table.times(columns.outcome_time, columns.date_order, columns.timezone)
            self._wait = table.waits(self.times, known, settings.outcome_delay)
            self._about_dates += known.notes
        self.notes: dict[str, Message] = {}
        self.baseline_sources: tuple[str, ...] = ()

    def _note(self, notes: Sequence[Message], *, of_baseline: bool = False) -> None:
        for note in notes:
            self.notes.setdefault(str(note), msg("In the baseline: {message}", message=note) if of_baseline else note)

    def count(self, by: Sequence[Any] = (), strata: Sequence[str] = (), *, outcomes: bool = False) -> Counted:
        waits = [self._wait] if outcomes and self._wait else []
        table = own = self._table.count([*by, *waits, self._period], strata=strata, outcomes=outcomes)
        self._note([*own.notes, *self._about_dates])
        if self._baseline:
            with _in_the_baseline():
                earlier = self._baseline.count(by, strata=strata, outcomes=outcomes)
            self._note(earlier.notes, of_baseline=True)
            if left_out := earlier.rows.read - earlier.rows.used:
                self._note([msgn("{n} row was left out.", "{n} rows were left out.", left_out)], of_baseline=True)
            self.baseline_sources = earlier.sources
            table = replace(merge_counts([own, _as_period_zero(earlier, own)]), rows=own.rows, sources=own.sources)
        counted = Counted(table)
        return replace(counted, late=counted.numbers(-2) == LATE) if waits else counted

    def settled(self, decisions: Counted, awaited: int, stop: int) -> CountTable:
        """The periods before ``stop`` together, as an audit counts them, with no outcomes from ``awaited`` on."""
        spec, counted = self._spec, decisions
        if spec.score or spec.strata or self._baseline:
            # Periods that are treated alike are counted as one, which leaves room for the scores' bins.
            firsts = np.unique([1, min(awaited, stop), stop])
            merged = firsts[np.searchsorted(firsts, self._period_of.clip(1), "right") - 1]
            by: list[Any] = [*filter(None, [self._wait]), self.times.as_codes(merged)]
            counted = Counted(self._table.count(by, strata=spec.strata, binned=True))
            counted = replace(counted, late=counted.numbers(-2) == LATE) if self._wait else counted
        table = counted.table.without_outcomes((counted.period >= awaited) | counted.late)
        return replace(table.take(counted.period < stop).split_by(range(len(spec.keys))), notes=())

    def scores(self, column: str, decisions: Counted) -> Binned:
        people = np.bincount(decisions.period, decisions.table.people, self._periods)
        later = np.append(0, people[1:])
        return self._numbers(NumberColumn(column, later), NumberColumn(column, people - later))

    def labels(self, column: str) -> Binned:
        counted = self.count(strata=[column])
        (key, *_) = counted.table.strata
        if measures := as_measures(key.labels, key.column, self._spec.read.decimal):
            self._note([measures.note])
            return bin_measures(counted, measures.values, self._periods)
        nulls = (stands_for_empty(key.column, label) for label in key.labels if is_null(label))
        self._note(settled(filter(None, [unread_figures(key.labels, key.column), *nulls]), insist=self._spec.insist))
        return bin_categories(counted, self._periods)

    def feature(self, column: str) -> Binned:
        own, notes = self._table.numbers(column, self._period, self._periods)
        self._note(notes)
        found = [own]
        if self._baseline:
            with _in_the_baseline():
                earlier, notes = self._baseline.numbers(column, None, self._periods)
            self._note(notes, of_baseline=True)
            self._note(settled(self._table.in_other_units(self._baseline, column), insist=self._spec.insist))
            found.append(earlier)
        numbers = [one for one in found if one]
        if len(numbers) == len(found):
            return self._numbers(*numbers)
        # A column that is wholly empty reads as numbers.
        if any(one.filled.any() for one in numbers):
            message = msg(
                "{column:q} holds numbers in one file and texts in the other. Write it the same way in both, "
                "or name the texts that stand for no value with --missing.",
                column=self._table.name(column),
            )
            raise InputError(message, "features")
        return self.labels(column)

    def _numbers(self, own: NumberColumn, earlier: NumberColumn | None = None) -> Binned:
        """Cut a column where its opening periods say, so that later rows move no cut."""
        ready, last = opening_periods(own.filled + (earlier.filled if earlier else 0))
        opening: list[tuple[Floats, Floats]] = []
        if self._baseline and earlier and earlier.filled.any():
            opening.append(self._baseline.distribution(earlier, None))
        if own.filled[: last + 1].any():
            opening.append(self._table.distribution(own, (self.times, self._period_of <= last)))
        cuts = cuts_of(opening)
        centre = float(np.median(cuts))
        counted = self.count([Cut(own.name, edges_of(cuts), centre)])
        return bin_numbers(counted, counted.numbers(0), cuts, centre, ready)


def _are_spelled_apart(theirs: Sequence[str], ours: Sequence[str], *, are_groups: bool) -> bool:
    """A feature may really move on from v1 to v2, but not from Y and N to yes and no."""

    def forms(labels: Sequence[str]) -> set[str]:
        folded = set(map(fold_label, labels))
        return folded if are_groups else shapes(folded)

    return min(len(theirs), len(ours)) >= (1 if are_groups else 2) and forms(theirs).isdisjoint(forms(ours))


def _as_period_zero(baseline: CountTable, own: CountTable) -> CountTable:
    """A baseline with the keys of the decisions, and with their spellings."""
    for at, (theirs, ours) in enumerate(zip(baseline.keys, own.keys, strict=False)):
        if _are_spelled_apart(theirs.labels, ours.labels, are_groups=at < len(own.groups)):
            message = msg(
                "No value of {column:q} is in both files: the baseline has {theirs:q}, and the decisions have "
                "{ours:q}. Spell them the same way.",
                column=ours.column,
                theirs=theirs.labels,
                ours=ours.labels,
            )
            raise InputError(message, "baseline")
    keys = []
    for theirs, ours in zip(baseline.keys, own.keys, strict=False):
        spelled = {fold_label(label): label for label in ours.labels}
        keys.append(replace(ours, labels=tuple(spelled.get(fold_label(label), label) for label in theirs.labels)))
    of_times = [Key(key.column, ("0",)) for key in own.keys[len(keys) :]]
    return replace(
        baseline,
        groups=tuple(keys[: len(own.groups)]),
        strata=(*keys[len(own.groups) :], *of_times),
        codes=np.pad(baseline.codes, ((0, 0), (0, len(of_times)))),
    )
