"""``evenhand monitor``."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.cli.progress import progress_bar
from evenhand.cli.table_options import DEFAULT_DECISIONS, DEFAULT_READING, Decisions, Reading, Repeated, input_paths


@Parameter(name="*", group="What to follow")
@dataclass(frozen=True, kw_only=True)
class Following:
    """What is followed, beyond the decisions.

    Parameters
    ----------
    baseline
        A file of earlier decisions to compare with, such as the audited ones. It needs no dates.
    features
        A column whose values to follow, such as income. Repeatable.
    appealed
        COL or COL=VALUE,...: whether the person appealed. An empty cell is no.
    harmed
        COL or COL=VALUE,...: whether a harm was reported. An empty cell is no.
    outcome_delay
        The days after a decision at which its outcome is final.
    outcome_time
        The column of dates on which outcomes became known. Those later than --outcome-delay count as unknown.
    control
        A column, such as department, to follow as a feature and to compare the groups within. Repeatable.
    """

    baseline: str | None = None
    features: Annotated[Repeated, Parameter(name="--feature")] = ()
    appealed: str | None = None
    harmed: str | None = None
    outcome_delay: int | None = None
    outcome_time: str | None = None
    control: Repeated = ()


@Parameter(name="*", group="Dates")
@dataclass(frozen=True, kw_only=True)
class Dating:
    """How dates are read.

    Parameters
    ----------
    date_order
        The order of day, month and year, where the column does not show it.
    timezone
        The zone whose calendar to use for times that have an offset, such as Europe/Istanbul. By default their
        own, or UTC if they are of several zones.
    through
        The last day that the data covers in full. By default, judged from the rows.
    """

    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    timezone: str | None = None
    through: str | None = None


@Parameter(name="*", group="Alarms and verdicts")
@dataclass(frozen=True, kw_only=True)
class Alarming:
    """When the monitor objects.

    Parameters
    ----------
    confidence
        The chance that a steady system never raises an alarm.
    min_change
        Raise no alarm for a smaller change in a rate or share. 0.02 is two percentage points.
    min_group
        Raise no alarm for a group until it has had this many people, and leave it out of the criteria.
    acknowledged
        A day: alarms raised by then are still listed, but no longer set the exit status.
    require
        A criterion that all complete periods together must meet: exit 1 if violated, 3 if not settled. Repeatable.
    tolerance
        For the criteria, the widest gap between two groups that counts as none. It does not affect alarms.
    reference
        COL=VALUE: the group that ratios and gaps are drawn against. By default, the most favoured.
    """

    confidence: float = 0.95
    min_change: float = 0
    min_group: int = 1
    acknowledged: str | None = None
    require: Repeated = ()
    tolerance: float = 0.05
    reference: Repeated = ()


_FOLLOWING, _DATING, _ALARMING = Following(), Dating(), Alarming()


def monitor(
    files: list[str],
    /,
    *,
    time: str,
    every: Literal["day", "week", "month"],
    decisions: Decisions = DEFAULT_DECISIONS,
    following: Following = _FOLLOWING,
    dating: Dating = _DATING,
    alarming: Alarming = _ALARMING,
    reading: Reading = DEFAULT_READING,
    output: Output = DEFAULT_OUTPUT,
) -> Exit:
    """Follow decisions over time, and raise an alarm (exit 1) for any change that chance does not explain.

    Example: `evenhand monitor loans.csv --time date --every week --group sex --approved approved`

    Parameters
    ----------
    files
        All the decisions so far: CSV, xlsx, Parquet or JSON Lines files, read as one table, or - for standard input.
    time
        The column of decision dates.
    every
        The length of a period. Weeks start on Monday.
    """
    from evenhand import monitoring

    output.check([*input_paths(files), *input_paths(following.baseline or ())])
    t = output.translator
    flags: dict[str, Any] = asdict(following) | asdict(dating) | asdict(alarming) | dict(decisions.options(reading))
    with progress_bar(t("Reading")) as progress:
        result = monitoring.monitor(files, time=time, every=every, progress=progress, **flags)
    output.show(result)
    if result.open_alarms or result.standing.gate == "failed":
        return Exit.VIOLATED
    return Exit.UNSETTLED if result.standing.gate == "unsettled" else Exit.DONE
