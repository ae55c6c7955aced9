"""The monitor's summary and report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from evenhand.i18n import Translator, msg
from evenhand.monitoring import Measure, Who
from evenhand.reports import words
from evenhand.reports.criteria import lacking_a_decision, remarks
from evenhand.reports.document import Block, Bullets, Callout, Cell, Details, Document, Facts, Paragraph, Section, Table
from evenhand.reports.monitoring import _words as say
from evenhand.reports.monitoring._charts import MOST_DRAWN, Panels
from evenhand.reports.monitoring._withholding import without_few

if TYPE_CHECKING:
    from evenhand.auditing import Breakdown
    from evenhand.monitoring import Alarm, Monitoring

_TITLES = {"day": msg("Monitoring by day"), "week": msg("Monitoring by week"), "month": msg("Monitoring by month")}
_IN_SUMMARY, _IN_REPORT, _IN_TABLE = 4, 8, 500


def summary(result: Monitoring, t: Translator) -> Document:
    result = without_few(result)
    blocks: list[Block] = [*_answer(result, t), *_findings(result, t, _IN_SUMMARY)]
    for breakdown in result.standing.breakdowns[: len(result.standing.table.groups)]:
        blocks.append(_groups_table(result, breakdown, _shown(result, breakdown), t))
    blocks += _standing(result, t)
    blocks += [Paragraph(note, "muted") for note in _notes(result, t)]
    return _document(result, blocks, t)


def report(result: Monitoring, t: Translator) -> Document:
    result = without_few(result)
    blocks: list[Block] = [*_answer(result, t)]
    if alarms := (*result.alarms, *result.early_warnings):
        table = Details(t("Every alarm and early warning, in order"), [_alarms_table(alarms, result, t)])
        blocks.append(Section(t("What changed"), [*_findings(result, t, _IN_REPORT), table]))
    for breakdown in result.standing.breakdowns:
        title = t("Timelines by {columns}", columns=words.breakdown_name(breakdown.by))
        blocks.append(Section(title, list(_timelines(result, breakdown, t))))
    blocks += [
        Section(t("Where things stand"), [*_standing(result, t), *_verdicts(result, t)]),
        Section(t("How alarms are raised"), [Bullets(list(_method(result, t)))]),
        Section(t("Data and settings"), [Facts(list(_settings(result, t))), Bullets(list(_notes(result, t)))]),
    ]
    return _document(result, blocks, t)


def _document(result: Monitoring, blocks: Sequence[Block], t: Translator) -> Document:
    first, last = (say.period_label(result.periods[at].start, result, t) for at in (0, -1))
    subtitle = [*result.standing.table.sources[:3], first if first == last else f"{first} – {last}"]
    return Document(t(_TITLES[result.settings.every]), blocks, " · ".join(subtitle))


def _answer(result: Monitoring, t: Translator) -> Iterator[Block]:
    if still_open := result.open_alarms:
        first = say.period_name(still_open[0].period, result, t)
        text = t.plural(
            "Something changed: {n} alarm. Raised: {period}.",
            "Something changed: {n} alarms. First raised: {period}.",
            len(still_open),
            period=first,
        )
        yield Callout(text, "bad")
    elif result.early_warnings:
        yield Callout(t("No alarm yet, but figures that are not final point to a change."), "unsure")
    elif not result.compared:
        text = t("Nothing can be compared yet. That takes two complete periods, or one and a --baseline file.")
        yield Callout(text, "unsure")
    elif result.alarms:
        yield Callout(t("No new alarm since {day}.", day=result.settings.acknowledged), "good")
    else:
        yield Callout(t("No alarm: nothing that was followed changed by more than chance explains."), "good")
    yield Paragraph(words.favourable_sentence(result.standing.table, t), "muted")


def _findings(result: Monitoring, t: Translator, most: int) -> Iterator[Block]:
    alarms, early = (say.by_importance(found, result) for found in (result.alarms, result.early_warnings))
    split = len(result.open_alarms)
    ranked = [*alarms[:split], *early, *alarms[split:]]
    yield from (say.finding(alarm, result, t) for alarm in ranked[:most])
    if rest := ranked[most:]:
        names = dict.fromkeys(say.measure_name(alarm.measure, result, t) for alarm in rest)
        text = t(
            "Other changes ({n}), listed in the report and the JSON: {measures}.", n=len(rest), measures=list(names)
        )
        yield Paragraph(text, "muted")


def _alarms_table(alarms: Sequence[Alarm], result: Monitoring, t: Translator) -> Table:
    rows: list[list[Cell]] = [
        [
            say.period_label(alarm.period, result, t),
            say.badge(alarm, result, t),
            say.who_name(alarm.moved.who, result, t),
            say.what_changed(alarm, result, t),
            say.period_label(alarm.since, result, t),
            *say.figures(alarm, t),
        ]
        for alarm in alarms[-_IN_TABLE:]
    ]
    headers = [
        t("Raised in"),
        t("Status"),
        t("For whom"),
        t("What changed"),
        t("Likely start"),
        t("Before"),
        t("After"),
    ]
    caption = t("The last {n}. The JSON has them all.", n=_IN_TABLE) if len(alarms) > _IN_TABLE else ""
    return Table(headers, rows, caption, text_columns=(1, 2, 3, 4))


def _shown(result: Monitoring, breakdown: Breakdown) -> list[Who]:
    """The groups that there is room for: those with alarms, then the largest. They keep the table's order."""
    sizes = {
        line.who: float(line.size.sum())
        for line in result.timelines
        if line.measure.kind == "selection" and line.who.by == breakdown.by and not line.against
    }
    alarmed = {alarm.moved.who for alarm in (*result.alarms, *result.early_warnings)}
    kept = sorted(sizes, key=lambda who: (who not in alarmed, -sizes[who]))[:MOST_DRAWN]
    return [who for who in sizes if who in kept]


def _groups_table(result: Monitoring, breakdown: Breakdown, shown: Sequence[Who], t: Translator) -> Table:
    latest = max((at for at, each in enumerate(result.periods, 1) if each.complete and each.people), default=1)
    name = say.measure_name(Measure("selection"), result, t)
    headers = [words.breakdown_name(breakdown.by), t("People"), t("Impact ratio"), name, t("In the latest period")]
    standing = {found.group: found for found in breakdown.groups}
    rows: list[list[Cell]] = []
    for who in shown:
        found, by_period = standing.get(who.group), result.timeline(Measure("selection"), who).bounds.value
        rows.append(
            [
                words.group_name(who.group, t),
                t.number(found.n if found else None),
                t.number(found.impact_ratio.value if found else None, 2),
                t.percent(found.rates["selection"].value if found else None, 1),
                t.percent(by_period[latest], 1),
                *([t.percent(by_period[0], 1)] if result.baseline_people else []),
            ]
        )
    caption = ""
    if len(breakdown.groups) > len(shown):
        caption = t(
            "{shown} of {all} groups: those with alarms, then the largest.", shown=len(shown), all=len(breakdown.groups)
        )
    return Table(headers + [t("In the baseline")] * bool(result.baseline_people), rows, caption)


def _standing(result: Monitoring, t: Translator) -> Iterator[Block]:
    """Alarms are about change, so a gap that was always there must be said too."""
    audit = result.standing
    if violated := [t(words.CRITERION_NAMES[name]) for name in audit.criteria if audit.verdict(name) == "violated"]:
        text = t("Over all complete periods together, these criteria are violated: {criteria}.", criteria=violated)
        yield Callout(text, "unsure")
    yield Paragraph(
        t("Alarms are about change. A gap that was always there raises none: run evenhand audit for that."), "muted"
    )
    for name in audit.settings.require:
        verdict = audit.verdict(name)
        text = t(
            "Required: {criterion} is {verdict}.",
            criterion=words.CRITERION_NAMES[name],
            verdict=words.VERDICT_NAMES[verdict],
        )
        yield Callout(text, words.VERDICT_TONES[verdict])
    judged = [each.criteria[name] for each in audit.breakdowns for name in each.criteria]
    required = (each.criteria[name] for each in audit.breakdowns for name in audit.settings.require)
    said = [*lacking_a_decision(judged, t), *(text for found in required for text in remarks(found, t))]
    yield from map(Paragraph, dict.fromkeys(said))


def _verdicts(result: Monitoring, t: Translator) -> Iterator[Block]:
    audit = result.standing
    rows: list[list[Cell]] = [
        [
            t(words.CRITERION_NAMES[name]),
            *(words.verdict_badge(each.criteria[name].verdict, t) for each in audit.breakdowns),
        ]
        for name in audit.criteria
        if any(each.criteria[name].reason not in ("no_outcome", "no_score") for each in audit.breakdowns)
    ]
    caption = t(
        "All complete periods together, at a tolerance of {tolerance} and with room for one look in every period.",
        tolerance=audit.settings.tolerance,
    )
    headers = [t("Criterion"), *(words.breakdown_name(each.by) for each in audit.breakdowns)]
    yield Table(headers, rows, caption, text_columns=range(1, len(headers)))


def _timelines(result: Monitoring, breakdown: Breakdown, t: Translator) -> Iterator[Block]:
    shown = _shown(result, breakdown)
    panels = Panels(result, shown, t)
    own = [line for line in result.timelines if not line.against]
    key = t(
        "Bands are {confidence:.0%} intervals, one period at a time. A ring marks an alarm, and the red strip runs "
        "back to its likely start.",
        confidence=result.settings.audit.confidence,
    )
    if result.baseline_people:
        key += " " + t("Dashed lines are the baseline.")
    yield _groups_table(result, breakdown, shown, t)
    yield from panels.blocks([line for line in own if line.measure.kind == "selection"], key)
    yield from panels.blocks(
        [line for line in result.timelines if line.against],
        t("Each group beside the reference group. The grey line is at four-fifths for the ratio, and at 0 for a gap."),
    )
    yield from panels.blocks(
        [line for line in own if line.measure.needs_outcomes], t("Rates among the people whose outcome is known.")
    )
    yield from panels.blocks(
        [line for line in own if line.measure.kind in ("appeal", "harm")],
        t("By the date of the decision. Recent periods may rise as more are reported."),
    )
    yield from panels.blocks(
        [line for line in own if line.measure.kind in ("score", "feature", "mix")],
        t("Who is being decided on. A change here can move the rates even if the system is the same."),
    )


def _method(result: Monitoring, t: Translator) -> Iterator[str]:
    yield t(
        "At the end of each period, the latest periods are compared with all the earlier ones, and with the baseline "
        "if there is one. Each comparison is Fisher's exact test, or for a gap the bound of Hoeffding (1963)."
    )
    yield t(
        "If nothing changes, the chance of ever raising an alarm is at most {alpha:.1%}. That holds for all groups and "
        "measures together, however often the monitor is run, provided that people are independent of each other.",
        alpha=result.settings.audit.alpha,
    )
    yield t("A lasting change raises one alarm; the new level then becomes the one to keep to.")
    yield t(
        "An alarm says that a figure changed, not why. Seasons and campaigns are changes too. Its first figures tend "
        "to overstate the change, and a small group may change without an alarm."
    )
    if result.standing.table.outcome_column:
        yield t(
            "Outcomes that are late can only make known results scarcer. So a rate of outcomes raises an alarm only "
            "if some known result has become more common."
        )


def _settings(result: Monitoring, t: Translator) -> Iterator[tuple[str, str]]:
    table, settings = result.standing.table, result.settings
    yield t("Date column"), result.time_column
    yield t("Complete through"), t.date(result.through)
    baseline = t("{files} ({n} people)", files=t.join(result.baseline) or t("Baseline"), n=result.baseline_people)
    yield t("Compared with"), baseline if result.baseline_people else t("The earlier periods")
    yield t("What is followed"), t.join(say.measure_name(measure, result, t) for measure in result.measures)
    if table.outcome_column:
        yield t("Outcome"), words.condition(table.outcome_column, t)
    if settings.outcome_delay is not None:
        yield t("Days allowed for an outcome"), t.number(settings.outcome_delay)
    if settings.min_change:
        yield t("Smallest change that counts"), t("{gap} points", gap=100 * settings.min_change)


def _notes(result: Monitoring, t: Translator) -> Iterator[str]:
    yield words.rows_sentence(result.standing.table.rows, t)
    if unfinished := [period for period in result.periods if not period.complete]:
        yield t(
            "The data is unfinished from {period}, which can give early warnings but no alarm. "
            "If it is in fact complete, give its last day with --through.",
            period=say.period_name(unfinished[0].start, result, t),
        )
    if result.awaiting_from:
        period = say.period_name(result.awaiting_from, result, t)
        if result.settings.outcome_delay is None:
            yield t(
                "Fewer outcomes are known from {period}, so they can give early warnings but no alarm. "
                "Use --outcome-delay to say how many days an outcome takes.",
                period=period,
            )
        else:
            yield t("Outcomes from {period} are not due yet. They can give early warnings but no alarm.", period=period)
    yield from map(t, result.notes)
