"""The summary and report of a funnel."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from evenhand.auditing import Finding, FunnelAudit, Group, GroupResult, Rate
from evenhand.governance import handed_over_in_turn
from evenhand.i18n import Message, Translator, msg
from evenhand.reports import kind_parts as parts, kinds
from evenhand.reports.audit import findings as told, groups as tables, page_one
from evenhand.reports.audit.breakdown_view import MOST_TABLE_ROWS, MOST_TOLD, BreakdownView, breakdown_views
from evenhand.reports.document import Block, Cell, Document, Intervals, KeyFinding, Mark, Panel, Section, Table
from evenhand.reports.form import Brief
from evenhand.reports.withheld import withheld_notes
from evenhand.reports.words import rate_cell, verdict_badge, verdict_table

_QUESTIONS = {
    "demographic_parity": msg("Does every group pass equally often, at each stage and over the whole?"),
    "four_fifths": msg(
        "Is every group's pass rate at least four-fifths of the highest, at each stage and over the whole?"
    ),
}
_MOST_COLUMNS = 6


class _Found(NamedTuple):
    stage: str | None
    view: BreakdownView
    finding: Finding


@dataclass(frozen=True, eq=False)
class _Funnel:
    audit: FunnelAudit
    #: What may be shown of each stage, then of the whole under None, by breakdown.
    steps: dict[str | None, dict[tuple[str, ...], BreakdownView]]
    #: On the figures that are withheld.
    notes: list[Message]
    t: Translator

    @classmethod
    def of(cls, audit: FunnelAudit, t: Translator) -> "_Funnel":
        stages = {stage.name: stage.audit for stage in (*audit.stages, audit.whole)}
        handovers = dict(zip(stages, handed_over_in_turn(list(stages.values()), audit.table), strict=True))
        steps = {
            name: {view.breakdown.by: view for view in breakdown_views(each.audit, t)}
            for name, each in handovers.items()
        }
        lacks = any(any(each.hidden.values()) for each in handovers.values())
        aside = handovers[None].sets_aside and len(audit.table.groups) > 1
        return cls(audit, steps, withheld_notes(audit.settings.min_shown, lacks=lacks, sets_aside=aside), t)

    @property
    def first(self) -> dict[tuple[str, ...], BreakdownView]:
        """The first stage has every group that any step shows."""
        return next(iter(self.steps.values()))

    def name(self, stage: str | None) -> str:
        return self.t("All stages") if stage is None else self.audit.settings.display_names.column(stage)

    def group(self, stage: str | None, by: tuple[str, ...], group: Group) -> GroupResult | None:
        return next((each for each in self.steps[stage][by].breakdown.groups if each.group == group), None)

    def passed(self, stage: str | None, by: tuple[str, ...], group: Group) -> Rate:
        return found.rates["favourable"] if (found := self.group(stage, by, group)) else Rate()

    def found(self) -> list[_Found]:
        """The first clear gap of each step in each breakdown, the whole's first. With none, one open gap."""
        every = [
            _Found(stage, view, first)
            for stage, views in self.steps.items()
            for by, view in views.items()
            if (first := next((each for each in view.audit.findings if each.by == by), None))
        ]
        every.sort(key=lambda each: (len(each.finding.by) > 1, each.stage is not None, -each.finding.people))
        clear = [each for each in every if each.finding.verdict == "violated"]
        # A gap is told together with the stages at which it arises.
        return sorted(clear, key=lambda each: each.finding.by != clear[0].finding.by) or every[:1]


def _key_finding(funnel: _Funnel, found: _Found) -> KeyFinding:
    (stage, view, finding), t = found, funnel.t
    plain = told.key_finding(view, finding)
    if not (finding.group and finding.against):
        return KeyFinding(plain.badge, f"{funnel.name(stage)}: {plain.title}", plain.sentences)
    who = {"a": view.name(finding.group), "b": view.name(finding.against)}
    p, q = view.rates(*(funnel.passed(stage, finding.by, group) for group in (finding.group, finding.against)))
    if stage is None:
        title = t("{a:q} people get through all stages less often than {b:q} people.", **who)
        return KeyFinding(plain.badge, title, [t("{p} against {q} got through.", p=p, q=q)])
    title = t("{a:q} people pass {stage:q} less often than {b:q} people.", stage=funnel.name(stage), **who)
    return KeyFinding(plain.badge, title, [t("Of those who reached it, {p} against {q} passed.", p=p, q=q)])


def _where(funnel: _Funnel, lead: _Found) -> Iterator[str]:
    """At which stages the lead finding's gap arises."""
    t, finding = funnel.t, lead.finding
    if finding.verdict != "violated" or not (finding.group and finding.against):
        return
    breakdown = funnel.audit.breakdown(*finding.by)
    if lead.stage is not None:
        if breakdown.steps[None].criteria["four_fifths"].observed:
            yield t("The end result is more even, but that is no help to the people who were stopped there.")
        return
    ratios = {}
    for stage in funnel.audit.stages:
        own, other = (funnel.passed(stage.name, finding.by, group).value for group in (finding.group, finding.against))
        if own is not None and other and own < other:
            ratios[stage.name] = own / other
    if clear := [funnel.name(stage) for stage in breakdown.arises_at if stage in ratios]:
        yield t("The gap arises at {stages:q}.", stages=clear)
    elif ratios:
        widest = funnel.name(min(ratios, key=ratios.__getitem__))
        yield t("No stage shows a clear gap on its own. The largest part is at {stage:q}.", stage=widest)


def _pair(funnel: _Funnel, lead: _Found | None) -> tuple[BreakdownView, list[Group]]:
    view = funnel.first[lead.finding.by if lead else funnel.audit.breakdowns[0].by]
    if lead and lead.finding.group and lead.finding.against:
        return view, [lead.finding.group, lead.finding.against]
    return view, [view.breakdown.groups[at].group for at in parts.largest(view.breakdown.groups, 2)]


def _chart(funnel: _Funnel, lead: _Found | None) -> Intervals | None:
    t, (view, pair) = funnel.t, _pair(funnel, lead)
    marks = [
        Mark(row, rate.value, rate.low, rate.high, shade=series)
        for row, stage in enumerate(funnel.steps)
        for series, group in enumerate(pair)
        if (rate := funnel.passed(stage, view.breakdown.by, group)).value is not None
    ]
    panel = Panel(t("Passed, of those who reached it"), marks)
    return (
        Intervals(
            list(map(funnel.name, funnel.steps)), [panel], t(parts.CHART_CAPTION), legend=list(map(view.label, pair))
        )
        if marks
        else None
    )


def _brief(funnel: _Funnel) -> Brief:
    audit, t, found = funnel.audit, funnel.t, funnel.found()
    blocks, lead = [_key_finding(funnel, each) for each in found], next(iter(found), None)
    (headline, tone), where = parts.headline(audit, blocks, t), list(_where(funnel, lead)) if lead else []
    order = " → ".join(funnel.name(stage.name) for stage in audit.stages)
    unjudged = parts.unjudged(audit, breakdown_views(audit.whole.audit, t))
    unjudged += [
        t("Left out at {stage:q}, with no answer yet: {n}.", stage=funnel.name(stage.name), n=stage.waiting)
        for stage in audit.stages
        if stage.waiting
    ]
    unjudged += map(t, funnel.notes)
    sure = t("This is more than chance, even allowing for the number of stages.")
    advice = t("Review how people are chosen where the gap arises, then audit again.")
    return Brief(
        headline=" ".join([headline, *where]),
        tone=tone,
        subject=list(parts.subject(audit, t, t("The stages are {order}. Passing one helps a person.", order=order))),
        findings=blocks[:MOST_TOLD],
        also=[*where, *parts.further_gaps((each.view.by for each in found[MOST_TOLD:]), t)],
        chart=_chart(funnel, lead),
        sureness=parts.how_sure(audit, t, *[sure] * (tone == "bad")),
        unjudged=unjudged,
        next_step=parts.next_step(audit, "funnel", advice, t),
        explained=[page_one.what_counts(audit, t)],
    )


def _by_stage(funnel: _Funnel, by: tuple[str, ...]) -> Table:
    """A row for each stage, with each group's pass rate and the verdict."""
    t, view, breakdown = funnel.t, funnel.first[by], funnel.audit.breakdown(*by)
    groups = [view.breakdown.groups[at].group for at in view.shown(_MOST_COLUMNS)]
    rows: list[list[Cell]] = [
        [
            funnel.name(stage),
            *(t.percent(funnel.passed(stage, by, group).value, 1) for group in groups),
            verdict_badge(breakdown.verdict_at(stage), t),
        ]
        for stage in funnel.steps
    ]
    return Table([t("Passed"), *map(view.name, groups), t("Verdict")], rows, text_columns=(len(groups) + 1,))


def summary(audit: FunnelAudit, t: Translator) -> Document:
    funnel = _Funnel.of(audit, t)
    tables = [_by_stage(funnel, (key.column,)) for key in audit.table.groups]
    return kinds.summary(audit, _brief(funnel), tables, t, _QUESTIONS)


def _evidence(funnel: _Funnel, by: tuple[str, ...]) -> Section:
    t, blocks = funnel.t, list[Block]()
    for stage, views in funnel.steps.items():
        view = views[by]
        rows: list[list[Cell]] = [
            [label, t.number(each.n), rate_cell(each.rates["favourable"], t), tables.ratio_cell(view, each)]
            for label, each in view.rows(MOST_TABLE_ROWS)
        ]
        blocks.append(
            Section(funnel.name(stage), [Table([view.by, t("Reached it"), t("Passed"), t("Impact ratio")], rows)])
        )
    return Section(t("By {by}", by=funnel.steps[None][by].by), blocks)


def report(audit: FunnelAudit, t: Translator) -> Document:
    funnel = _Funnel.of(audit, t)
    blocks: list[Block] = [_key_finding(funnel, each) for each in funnel.found()[MOST_TOLD:]]
    blocks += [*(_by_stage(funnel, each.by) for each in audit.breakdowns), verdict_table(audit, _QUESTIONS, t)]
    methods = [
        t("Each stage is an audit of its own, among the people who reached it. A criterion takes its worst verdict."),
        t("The intervals hold for all stages and the whole at once, so they are wider than a single audit's."),
    ]
    evidence = [*(_evidence(funnel, each.by) for each in audit.breakdowns), parts.closing(audit, [], methods, t)]
    return kinds.report(
        audit, t("Audit of a funnel"), _brief(funnel), [Section(t("Findings"), blocks)], evidence, t, _QUESTIONS
    )
