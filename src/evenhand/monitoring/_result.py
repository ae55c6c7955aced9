"""What a monitor found."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evenhand.auditing import Audit
from evenhand.i18n import Message
from evenhand.monitoring._history import Followed
from evenhand.monitoring._settings import MonitorSettings
from evenhand.monitoring._subjects import EVERYONE, Level, Measure, Who
from evenhand.monitoring._timelines import Timeline
from evenhand.monitoring._watches import BeforeAndAfter
from evenhand.result import Result, as_json
from evenhand.stats import Floats


@dataclass(frozen=True)
class Alarm:
    """A change that chance does not explain. Periods are named by their first day.

    Nothing in it depends on data from after it fired. For a gap, ``moved`` is the group that moved more.
    """

    #: When it fired, and the estimated onset.
    period: dt.date
    since: dt.date
    #: The last period of decisions that it rests on: ``period``, unless outcomes were waited for.
    until: dt.date
    measure: Measure
    level: Level | None
    rose: bool
    moved: BeforeAndAfter
    against: BeforeAndAfter | None
    #: An upper bound on the one comparison's p-value, before any allowance for the others.
    p: float

    def to_dict(self) -> dict[str, Any]:
        return {
            "period": as_json(self.period),
            "since": as_json(self.since),
            "until": as_json(self.until),
            **_what(self.measure, self.level),
            **_step(self.moved),
            "direction": "up" if self.rose else "down",
            "against": self.against and _step(self.against),
            "p": self.p,
        }


@dataclass(frozen=True)
class Period:
    start: dt.date
    people: int
    complete: bool


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Monitoring(Result):
    """Alarms, earliest first, and the timelines behind them."""

    view = "monitoring"

    settings: MonitorSettings
    time_column: str
    measures: tuple[Measure, ...]
    periods: tuple[Period, ...]
    #: The last day that the data covers in full.
    through: dt.date
    #: The first period whose outcomes are still awaited, if there is one.
    awaiting_from: dt.date | None
    alarms: tuple[Alarm, ...]
    #: What would be alarms, but rest on an unfinished period or on awaited outcomes, and so may yet change.
    early_warnings: tuple[Alarm, ...]
    timelines: tuple[Timeline, ...]
    counts: Followed
    #: An audit of the complete periods together, at a confidence that allows for one look in every period.
    standing: Audit
    #: The baseline's files and people.
    baseline: tuple[str, ...]
    baseline_people: int
    notes: tuple[Message, ...]

    def timeline(self, measure: Measure, who: Who = EVERYONE, level: Level | None = None) -> Timeline:
        """One group's own figure, period by period."""
        for line in self.timelines:
            if (line.measure, line.who, line.level, line.against) == (measure, who, level, None):
                return line
        raise KeyError((measure, who, level))

    def is_final(self, period: Period, measure: Measure) -> bool:
        """Whether the period is complete, and is not waiting for outcomes that the measure needs."""
        waiting = measure.needs_outcomes and period.start >= (self.awaiting_from or dt.date.max)
        return period.complete and not waiting

    @cached_property
    def open_alarms(self) -> tuple[Alarm, ...]:
        """The alarms that have not been acknowledged."""
        return tuple(alarm for alarm in self.alarms if alarm.period > (self.settings.acknowledged or dt.date.min))

    @property
    def compared(self) -> bool:
        """Whether there was a complete period and something earlier to compare it with."""
        return sum(period.complete and period.people > 0 for period in self.periods) + bool(self.baseline_people) > 1

    def to_dict(self) -> dict[str, Any]:
        audit, settings = self.standing.to_dict(), self.settings
        return {
            "format": "evenhand.monitor/1",
            "settings": audit["settings"]
            | {
                "time": self.time_column,
                "every": settings.every,
                "confidence": settings.audit.confidence,
                "min_change": settings.min_change,
                "outcome_delay": settings.outcome_delay,
                "acknowledged": as_json(settings.acknowledged),
                "measures": [_what(measure, None) for measure in self.measures],
            },
            "rows": audit["rows"],
            "baseline": {"sources": list(self.baseline), "n": self.baseline_people} if self.baseline_people else None,
            "notes": [str(note) for note in self.notes],
            "through": as_json(self.through),
            "awaiting_outcomes_from": as_json(self.awaiting_from),
            "compared": self.compared,
            "alarms": [alarm.to_dict() for alarm in self.alarms],
            "open_alarms": len(self.open_alarms),
            "early_warnings": [alarm.to_dict() for alarm in self.early_warnings],
            "required": audit["required"],
            "gate": audit["gate"],
            "standing": {"confidence": self.standing.settings.confidence, "breakdowns": audit["breakdowns"]},
            "periods": [as_json(each, start="period", people="n") for each in self.periods],
            "timelines": [self._timeline(timeline) for timeline in self.timelines],
        }

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each period of each timeline."""
        rows = []
        for line in map(self._timeline, self.timelines):
            series = {name: line.pop(name) for name in (*self.timelines[0].bounds._fields, "n")}
            what = {
                name: " × ".join(map(str, value)) if isinstance(value, list) else value
                for name, value in line.items()
                if name != "baseline"
            }
            for at, period in enumerate(self.periods):
                rows.append({"period": period.start, **what, **{name: values[at] for name, values in series.items()}})
        return rows

    def _timeline(self, timeline: Timeline) -> dict[str, Any]:
        columns = {
            name: _numbers(values) for name, values in (timeline.bounds._asdict() | {"n": timeline.size}).items()
        }
        return {
            **_what(timeline.measure, timeline.level),
            **as_json(timeline.who),
            "against": timeline.against and list(timeline.against.group),
            "baseline": {name: values[0] for name, values in columns.items()} if self.baseline_people else None,
            **{name: values[1:] for name, values in columns.items()},
        }


def _what(measure: Measure, level: Level | None) -> dict[str, Any]:
    return {"measure": measure.kind, "column": measure.column, "level": as_json(level)}


def _step(step: BeforeAndAfter) -> dict[str, Any]:
    return {**as_json(step.who), "before": step.before, "after": step.after}


def _numbers(values: Floats) -> list[float | None]:
    return [value if ok else None for value, ok in zip(values.tolist(), np.isfinite(values).tolist(), strict=True)]
