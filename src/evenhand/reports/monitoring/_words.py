"""Alarms in words."""

from __future__ import annotations

import datetime as dt
import math
from typing import TYPE_CHECKING

from evenhand.i18n import Translator, msg
from evenhand.reports import words
from evenhand.reports.document import Badge, Finding
from evenhand.reports.withheld import withheld_notes

if TYPE_CHECKING:
    from evenhand.monitoring import Alarm, Level, Measure, Monitoring, Who


def period_name(start: dt.date, result: Monitoring, t: Translator) -> str:
    """A period, as it stands in a sentence."""
    if result.settings.every == "week":
        return t("the week of {day}", day=start)
    return period_label(start, result, t)


def period_label(start: dt.date, result: Monitoring, t: Translator) -> str:
    """A period, as it stands in a table."""
    from babel.dates import format_date

    return format_date(start, "LLLL y", locale=t.lang) if result.settings.every == "month" else t.date(start)


def who_name(who: Who, result: Monitoring, t: Translator) -> str:
    """A group's name, with its column where several columns could share it."""
    if not who.by:
        return t("Everyone")
    name = words.group_name(who.group, t)
    return f"{name} ({who.by[0]})" if len(who.by) == 1 < len(result.standing.table.groups) else name


def measure_name(measure: Measure, result: Monitoring, t: Translator) -> str:
    match measure.kind:
        case "selection":
            return t("Approval rate") if result.standing.table.direction == "approve" else t("Flag rate")
        case "impact_ratio":
            return t("Impact ratio")
        case "mix":
            return t("Share of all people")
        case "appeal":
            return t("Rate of appeals")
        case "harm":
            return t("Rate of reported harms")
        case "score" | "feature":
            return measure.column or ""
        case rate:
            return t(words.RATE_NAMES[rate])


def subject(measure: Measure, level: Level | None, result: Monitoring, t: Translator) -> str:
    """The share or rate that is followed."""
    name = measure_name(measure, result, t)
    if level is None:
        return name
    if level.test == "empty":
        return t("Share with no {column}", column=name)
    if level.test == "is":
        return t("Share whose {column} is {value:q}", column=name, value=level.value)
    if level.test == "above":
        return t("Share whose {column} is above {value}", column=name, value=level.value)
    return t("Share whose {column} is below {value}", column=name, value=level.value)


def what_changed(alarm: Alarm, result: Monitoring, t: Translator) -> str:
    name = subject(alarm.measure, alarm.level, result, t)
    if alarm.against:
        return t("{rate}, gap to {other}", rate=name, other=who_name(alarm.against.who, result, t))
    return name


def figures(alarm: Alarm, t: Translator) -> tuple[str, str]:
    """Before and after: shares, or for a gap, signed percentage points."""
    if alarm.against is None or math.isnan(alarm.moved.after):
        return t.percent(alarm.moved.before, 1), t.percent(alarm.moved.after, 1)
    gaps = (alarm.moved.before - alarm.against.before, alarm.moved.after - alarm.against.after)
    before, after = (t("{gap} points", gap="+" * (gap >= 0.0005) + t.number(100 * gap, 1)) for gap in gaps)
    return before, after


def by_importance(alarms: tuple[Alarm, ...], result: Monitoring) -> list[Alarm]:
    """Open ones first. One change echoes in gaps, totals and intersections, so each measure's lead goes ahead."""
    still_open = set(result.open_alarms)

    def rank(alarm: Alarm) -> tuple[bool, bool, int, bool, dt.date, float]:
        order, echo = result.measures.index(alarm.measure), len(alarm.moved.who.by) != 1
        return alarm not in still_open, alarm.against is not None, order, echo, alarm.period, alarm.p

    ranked = sorted(alarms, key=rank)
    leads = {alarm.measure: alarm for alarm in reversed(ranked)}
    return sorted(ranked, key=lambda alarm: (alarm not in still_open, alarm is not leads[alarm.measure]))


def badge(alarm: Alarm, result: Monitoring, t: Translator) -> Badge:
    if alarm in result.early_warnings:
        return Badge(t("early warning"), "unsure")
    return Badge(t("alarm"), "bad") if alarm in result.open_alarms else Badge(t("acknowledged"))


def finding(alarm: Alarm, result: Monitoring, t: Translator) -> Finding:
    before, after = figures(alarm, t)
    values = {"before": before, "after": after, "since": period_name(alarm.since, result, t)}
    if math.isnan(alarm.moved.after):
        moved = msg("Up, starting about {since}.") if alarm.rose else msg("Down, starting about {since}.")
        (note,) = withheld_notes(result.settings.audit.min_shown)
        text = f"{t(moved, **values)} {t(note)}"
    elif alarm.rose:
        text = t("Up from {before} to {after}, starting about {since}.", **values)
    else:
        text = t("Down from {before} to {after}, starting about {since}.", **values)
    notes = []
    if alarm not in result.early_warnings:
        notes.append(t("Raised: {period}.", period=period_name(alarm.period, result, t)))
    if (later := _afterwards(alarm, result)) is not None:
        notes.append(t("In the periods after that: {share:.1%}.", share=later))
    title = f"{who_name(alarm.moved.who, result, t)} — {what_changed(alarm, result, t)}"
    return Finding(badge(alarm, result, t), title, text, " ".join(notes))


def _afterwards(alarm: Alarm, result: Monitoring) -> float | None:
    """The share since the alarm, which tells whether the change lasted, and is free of the luck that tripped it."""
    if alarm.against:
        return None
    line = result.timeline(alarm.measure, alarm.moved.who, alarm.level)
    later = [
        at
        for at, period in enumerate(result.periods, 1)
        if period.start > alarm.until
        and result.is_final(period, alarm.measure)
        and math.isfinite(line.bounds.value[at])
    ]
    return float(line.bounds.value[later] @ line.size[later] / line.size[later].sum()) if later else None
