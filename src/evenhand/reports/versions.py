"""Two versions side by side: whether each gap grew, and who gains and loses."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from evenhand.auditing import CRITERIA, MIN_SHOWN, SEVERITY, Criterion, Estimate
from evenhand.governance import safe_in_turn
from evenhand.i18n import Translator, msg
from evenhand.reports import document as doc, examined, form, words
from evenhand.reports.criteria import WORDING, lacking_a_decision, remarks
from evenhand.reports.withheld import withheld_notes

if TYPE_CHECKING:
    from evenhand.auditing import Verdict
    from evenhand.models import BreakdownShift, GapShift, Versions

_FINDINGS, _CHART_ROWS, _SUMMARY_ROWS = 3, 8, 12
_FEWEST_SHOWN = MIN_SHOWN.default
_VERDICTS = {"met": msg("no worse"), "violated": msg("worse")}


def summary(result: Versions, t: Translator) -> doc.Document:
    result = _without_few(result)
    shown = [found for found in result.breakdowns if len(found.by) == 1]
    tables = [table for found in shown for table in (_groups(found, t, _SUMMARY_ROWS), _gaps(found, t))]
    return form.summary(
        _brief(result, t), [*(table for table in tables if table.rows), examined.rows_note(result.source, t)], t
    )


def report(result: Versions, t: Translator) -> doc.Document:
    result = _without_few(result)
    findings = [
        doc.Section(
            words.breakdown_name(found.by),
            [table for table in (_groups(found, t, len(found.groups)), _gaps(found, t)) if table.rows],
        )
        for found in result.breakdowns
    ]
    method = t(
        "Each criterion is the widest gap between two groups, or the lowest ratio. Its change has an interval that "
        "allows for the same people being in both versions, and holds for all pairs of groups at once. Groups of "
        "fewer than five people are not shown."
    )
    evidence = [doc.Section(t("How this was measured"), [doc.Paragraph(method), examined.rows_note(result.source, t)])]
    title = t("The new version against the old")
    return form.report(title, examined.subtitle(result.source, t), _brief(result, t), findings, evidence, t)


def _badge(verdict: Verdict, t: Translator) -> doc.Badge:
    return doc.Badge(t(_VERDICTS.get(verdict, words.VERDICT_NAMES[verdict])), words.VERDICT_TONES[verdict])


def _without_few(result: Versions) -> Versions:
    """With only the groups that no total gives a small one back from. A gap may be left with its verdict alone."""
    finest = result.breakdowns[-1]
    (safe,) = safe_in_turn(finest.by, [{each.group: each.people for each in finest.groups}], _FEWEST_SHOWN)

    def shown(found: BreakdownShift) -> BreakdownShift:
        groups = tuple(each for each in found.groups if (found.by, each.group) in safe)
        # A gap would give back a larger group that is withheld to cover a small one.
        covers = any(each.people >= _FEWEST_SHOWN and None not in each.group for each in {*found.groups} - {*groups})
        criteria = {
            name: replace(gap, before=None, after=None, worse_by=Estimate(reason=gap.worse_by.reason))
            if covers or gap.fewest < _FEWEST_SHOWN
            else gap
            for name, gap in found.criteria.items()
        }
        return replace(found, groups=groups, criteria=criteria)

    breakdowns = tuple(map(shown, result.breakdowns))
    notes = withheld_notes(
        _FEWEST_SHOWN, lacks=any(a.groups != b.groups for a, b in zip(breakdowns, result.breakdowns, strict=True))
    )
    return replace(result, breakdowns=breakdowns, source=replace(result.source, notes=(*notes, *result.source.notes)))


def _brief(result: Versions, t: Translator) -> form.Brief:
    every = [(found, name, gap) for found in result.breakdowns for name, gap in found.criteria.items()]
    judged = sorted(
        (one for one in every if one[2].verdict != "undefined"), key=lambda one: SEVERITY.index(one[2].verdict)
    )
    verdict = judged[0][2].verdict if judged else "undefined"
    headline = {
        "violated": t("The new version widens a gap between groups."),
        "met": t("No gap that could be judged is worse than before."),
    }.get(verdict, t("It is not settled whether the new version is worse for any gap."))
    first = result.breakdowns[0]
    people, gained, lost = (sum(getattr(group, n) for group in first.groups) for n in ("people", "gained", "lost"))
    moved = t(
        "Of {n} people, {gained} gain the favourable decision and {lost} lose it.",
        n=people,
        gained=gained,
        lost=lost,
    )
    sureness = [t("A gap may grow by {points} points and count as no worse.", points=round(100 * result.margin, 6))]
    if not result.exact:
        sureness.append(t("Intervals are at {confidence:.0%} confidence.", confidence=result.confidence))
    undefined = list(dict.fromkeys(t(WORDING[name].name) for _, name, gap in every if gap.verdict == "undefined"))
    unjudged = [t("Could not be compared: {names}.", names=undefined)] if undefined else []
    unjudged += lacking_a_decision((gap.worse_by for _, _, gap in every), t)
    return form.Brief(
        headline=headline,
        tone=words.VERDICT_TONES[verdict],
        subject=[
            t("Old version. {reading}", reading=result.readings[0]),
            t("New version. {reading}", reading=result.readings[1]),
        ],
        findings=[_finding(*one, t) for one in judged if one[2].verdict == verdict != "met"][:_FINDINGS],
        also=[moved] * bool(people),
        chart=_chart(first, t) if first.groups else None,
        sureness=sureness,
        unjudged=[
            *unjudged,
            t("No worse is not fair: a wide gap that stays as it was passes. Audit the new version too."),
        ],
        required=[
            t(
                "{question} The new version was required to be no worse on this. Result: {verdict}.",
                question=WORDING[name].question,
                verdict=_badge(result.verdict(name), t).text,
            )
            for name in result.require
        ],
    )


def _write(name: str, value: float | None, t: Translator) -> str:
    return t.number(value, 2) if CRITERIA[name].is_ratio else words.points(value, t)


def _finding(found: BreakdownShift, name: str, gap: GapShift, t: Translator) -> doc.KeyFinding:
    facts = {"name": WORDING[name].name, "by": words.breakdown_name(found.by)}
    facts |= {"before": _write(name, gap.before, t), "after": _write(name, gap.after, t)}
    if gap.before is None:
        title = t("{name}, by {by:q}: the figures rest on too few people to show.", **facts)
    elif CRITERIA[name].is_ratio:
        title = t("{name}, by {by:q}: the lowest ratio went from {before} to {after}.", **facts)
    else:
        title = t("{name}, by {by:q}: the widest gap went from {before} to {after} points.", **facts)
    sentences = [t("People of unknown group fare clearly differently than before.")] * (gap.worse_by.reason is not None)
    if gap.worse_by.reason == "left_out":
        sentences = [
            t(
                "People with no count, or whom only one version decided on, could reverse it. Fill them in, or add "
                "--insist."
            )
        ]
    if gap.worse_by.reason == "outcomes_doubted":
        sentences = remarks(Criterion(gap.verdict, reason="outcomes_doubted"), t)
    return doc.KeyFinding(_badge(gap.verdict, t), title, sentences)


def _ranged(name: str, estimate: Estimate, t: Translator) -> doc.Cell:
    value, low, high = (_write(name, end, t) for end in (estimate.value, estimate.low, estimate.high))
    return value if low == high else doc.Noted(value, t("from {low} to {high}", low=low, high=high))


def _groups(found: BreakdownShift, t: Translator, most: int) -> doc.Table:
    largest = sorted(found.groups, key=lambda group: -group.people)[:most]
    rows: list[list[doc.Cell]] = [
        [
            words.group_name(group.group, t),
            t.number(group.people),
            t.percent(group.before, 1),
            t.percent(group.after, 1),
            t.number(group.gained),
            t.number(group.lost),
            _ranged("demographic_parity", group.change, t),
        ]
        for group in found.groups
        if group in largest
    ]
    headers = [
        words.breakdown_name(found.by),
        t("People"),
        t("Old"),
        t("New"),
        t("Gain"),
        t("Lose"),
        t("Change, in points"),
    ]
    return doc.Table(headers, rows, t("Favourable rate"))


def _gaps(found: BreakdownShift, t: Translator) -> doc.Table:
    rows: list[list[doc.Cell]] = [
        [
            t(WORDING[name].name),
            _write(name, gap.before, t),
            _write(name, gap.after, t),
            _ranged(name, gap.worse_by, t),
            _badge(gap.verdict, t),
        ]
        for name, gap in found.criteria.items()
    ]
    caption = t("Gaps in points; four-fifths is a ratio")
    return doc.Table([t("Criterion"), t("Old"), t("New"), t("Worse by"), t("Finding")], rows, caption, text_columns=[4])


def _chart(found: BreakdownShift, t: Translator) -> doc.Intervals:
    groups = sorted(found.groups, key=lambda group: -group.people)[:_CHART_ROWS]
    sides = {t("Old"): [group.before for group in groups], t("New"): [group.after for group in groups]}
    panels = [
        doc.Panel(title, [doc.Mark(row, rate, text=t.percent(rate)) for row, rate in enumerate(rates)], most=1)
        for title, rates in sides.items()
    ]
    caption = t("The share of each group that gets the favourable decision, under each version.")
    return doc.Intervals([words.group_name(group.group, t) for group in groups], panels, caption, bars=True)
