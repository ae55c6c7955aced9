"""The monitor, from any table to its result."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack, get_args

from evenhand.auditing import ByColumn, by_column, reference_labels, verdict_settings
from evenhand.errors import InputError, check_choice
from evenhand.i18n import msg
from evenhand.monitoring._periods import Every
from evenhand.monitoring._reading import Columns, read_history
from evenhand.monitoring._result import Monitoring
from evenhand.monitoring._scan import follow
from evenhand.monitoring._settings import MonitorSettings
from evenhand.monitoring._subjects import EventKind
from evenhand.tables import CountOptions, CountSpec, DateOrder, Progress, read_dates, several


def monitor(
    data: Any,
    /,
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
    **options: Unpack[CountOptions],
) -> Monitoring:
    """Follow a table of dated decisions, and raise an alarm for each change that chance does not explain.

    ``data`` and ``baseline`` are paths, frames or mappings of arrays. The keyword arguments are the flags of
    ``evenhand monitor``; groups and decisions are named as for `audit`. Bad input raises `InputError`.

    >>> weeks = {"day": ["2024-01-01"] * 2 + ["2024-01-08"] * 2, "sex": ["F"] * 4, "hired": [1, 0] * 2}
    >>> weeks["n"] = [250, 250, 150, 350]
    >>> found = monitor(weeks, time="day", every="week", groups="sex", approved="hired", count="n")
    >>> str(found.alarms[0].since), found.alarms[0].moved.after
    ('2024-01-08', 0.3)
    """
    if date_order is not None:
        check_choice(date_order, get_args(DateOrder), "date_order")
    settings = MonitorSettings(
        every=every,
        audit=verdict_settings(locals()),
        min_change=min_change,
        outcome_delay=outcome_delay,
        through=_day(through, "through", date_order),
        acknowledged=_day(acknowledged, "acknowledged", date_order),
    )
    wanted = by_column(reference, "reference")
    options["strata"] = control
    spec = CountSpec.from_options(**options)
    _check_columns(spec, outcome_delay, outcome_time)
    events: dict[EventKind, str | None] = {"appeal": appealed, "harm": harmed}
    columns = Columns(
        time=time,
        outcome_time=outcome_time,
        features=several(features),
        events={kind: text for kind, text in events.items() if text},
        date_order=date_order,
        timezone=timezone,
    )
    with read_history(data, baseline, spec, columns, settings, progress) as history:
        audit = replace(settings.audit, reference=reference_labels(history.decisions.table.groups, wanted))
        return follow(history, replace(settings, audit=audit))


def _day(given: dt.date | str | None, keyword: str, order: DateOrder | None) -> dt.date | None:
    if given is None:
        return None
    try:
        dates = read_dates([str(given)[:10] if isinstance(given, dt.date) else given], keyword, order=order)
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
