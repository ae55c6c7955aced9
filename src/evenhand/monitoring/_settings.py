"""The choices that alarms depend on."""

import datetime as dt
from dataclasses import dataclass, field

from evenhand.auditing import AuditSettings
from evenhand.monitoring._periods import Every


@dataclass(frozen=True, kw_only=True)
class MonitorSettings:
    every: Every
    #: Its confidence is the chance that a steady system never raises an alarm.
    audit: AuditSettings = field(default_factory=AuditSettings)
    #: A smaller change in a share raises no alarm, however certain it is.
    min_change: float = 0
    #: The days after a decision at which its outcome is final.
    outcome_delay: int | None = None
    #: The last day that the data covers in full. Without it, that is judged from the rows.
    through: dt.date | None = None
    #: Alarms raised in periods that began on or before this day have been dealt with.
    acknowledged: dt.date | None = None
