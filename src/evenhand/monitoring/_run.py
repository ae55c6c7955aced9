"""The monitor, from any table to its result."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evenhand.auditing import by_column, reference_labels, verdict_settings
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.monitoring._options import MONITOR
from evenhand.monitoring._periods import Every
from evenhand.monitoring._reading import FollowedColumns, read_history
from evenhand.monitoring._result import Monitoring
from evenhand.monitoring._scan import follow
from evenhand.monitoring._settings import MonitorSettings
from evenhand.monitoring._subjects import EventKind
from evenhand.options import TABLE, ByColumn, Column, Columns, YesNoColumn, several, takes
from evenhand.tables import CountSpec, DateOrder, Progress, read_dates


@takes(MONITOR)
def monitor(
    data: Any = None,
    *,
    time: str,
    every: Every,
    baseline: Any = None,
    features: str | Sequence[str] = (),
    appealed: str | None = None,
    harmed: str | None = None,
    outcome_delay: int | None = None,
    outcome_time: str | None = None,
    through: dt.date | str | None = None,
    acknowledged: dt.date | str | None = None,
    date_order: DateOrder | None = None,
    timezone: str | None = None,
    min_change: float = 0,
    confidence: float = 0.95,
    tolerance: float = 0.05,
    ratio_limit: float = 0.8,
    fail_on: str = "unsettled",
    min_group: int = 1,
    reference: ByColumn | None = None,
    require: str | Sequence[str] = (),
    control: str | Sequence[str] = (),
    progress: Progress | None = None,
    groups: Columns | None = None,
    approved: YesNoColumn | None = None,
    flagged: YesNoColumn | None = None,
    score: Column | None = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    outcome: YesNoColumn | None = None,
    count: Column | None = None,
    weight: Column | None = None,
    id: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    real_outcomes: bool = False,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Monitoring:
    """Follow a table of dated decisions, and raise an alarm for each change that chance does not explain.

    Parameters
    ----------
    data
        A path, several paths, a frame or a mapping of columns. Leave it out if every column is given as an array.
    baseline
        Earlier decisions to compare with, in any form that ``data`` takes. They need no dates.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    Monitoring
        The periods, the alarms, and the verdicts on all complete periods together.

    Examples
    --------
    >>> weeks = {"day": ["2024-01-01"] * 2 + ["2024-01-08"] * 2, "sex": ["F"] * 4, "hired": [1, 0] * 2}
    >>> weeks["n"] = [250, 250, 150, 350]
    >>> found = monitor(weeks, time="day", every="week", groups="sex", approved="hired", count="n")
    >>> str(found.alarms[0].since), found.alarms[0].moved.after
    ('2024-01-08', 0.3)
    """
    spec = CountSpec.from_options(strata=control, **TABLE.among(locals()))
    settings = MonitorSettings(
        every=every,
        audit=verdict_settings(locals()),
        min_change=min_change,
        outcome_delay=outcome_delay,
        through=_day(through, "through", date_order),
        acknowledged=_day(acknowledged, "acknowledged", date_order),
    )
    wanted = by_column(reference, "reference")
    _check_columns(spec, outcome_delay, outcome_time)
    events: dict[EventKind, str | None] = {"appeal": appealed, "harm": harmed}
    followed = FollowedColumns(
        time=time,
        outcome_time=outcome_time,
        features=several(features),
        events={kind: text for kind, text in events.items() if text},
        date_order=date_order,
        timezone=timezone,
    )
    with read_history(data, baseline, spec, followed, settings, progress) as history:
        audit = replace(settings.audit, reference=reference_labels(history.decisions.table.groups, wanted))
        return follow(history, replace(settings, audit=audit))


def _day(given: dt.date | str | None, keyword: str, order: DateOrder | None) -> dt.date | None:
    if given is None:
        return None
    try:
        dates = read_dates([str(given)[: 10 if isinstance(given, dt.date) else None]], keyword, order=order)
    except InputError:
        dates = None
    if dates is None or dates.span != "day":
        message = msg("{flag} needs a day such as 2024-01-31, not {value:q}.", flag="--" + keyword, value=given)
        raise InputError(message, keyword)
    day: dt.date = dates.moments[0].astype("datetime64[D]").item()
    return day


def _check_columns(spec: CountSpec, outcome_delay: int | None, outcome_time: str | None) -> None:
    spec.require_groups()
    spec.require_decision()
    if spec.outcome is None and (outcome_delay is not None or outcome_time):
        raise InputError(msg("There is no outcome to wait for. Name its column with --outcome."), "outcome")
    if outcome_time and outcome_delay is None:
        message = msg("--outcome-time needs --outcome-delay: the number of days to wait for an outcome, such as 90.")
        raise InputError(message, "outcome_delay")
