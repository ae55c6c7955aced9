"""The choices that alarms depend on."""

import datetime as dt
from dataclasses import dataclass, field

from evenhand.auditing import AuditSettings
from evenhand.errors import InputError, check_choice
from evenhand.i18n import msg
from evenhand.monitoring._periods import PERIODS_A_YEAR, Every

_LONGEST_DELAY = 20_000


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

    def __post_init__(self) -> None:
        check_choice(self.every, PERIODS_A_YEAR, "every")
        if not 0 <= self.min_change < 1:
            message = msg("--min-change must be at least 0 and below 1. For two percentage points, write 0.02.")
            raise InputError(message, "min_change")
        if self.outcome_delay is not None and not 0 <= self.outcome_delay <= _LONGEST_DELAY:
            message = msg("--outcome-delay is a number of days, from 0 to {most}.", most=_LONGEST_DELAY)
            raise InputError(message, "outcome_delay")
