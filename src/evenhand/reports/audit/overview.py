"""The summary, and the order of the report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evenhand.auditing import Audit
from evenhand.governance import Handover, handed_over
from evenhand.i18n import Translator
from evenhand.reports import form
from evenhand.reports.audit import (
    adjusted,
    coverage,
    findings,
    groups,
    methods,
    other_thresholds,
    page_one,
    strata,
    tradeoffs,
)
from evenhand.reports.audit.breakdown_view import BreakdownView, breakdown_views
from evenhand.reports.audit.segments import SegmentsView
from evenhand.reports.criteria import WORDING
from evenhand.reports.document import Block, Cell, Document, Paragraph, Section, Table
from evenhand.reports.words import verdict_table

_MOST_SUMMARY_ROWS = 10
_MOST_FINDINGS = 10


@dataclass(frozen=True)
class Parts:
    """An audit's report, for a governed audit to add to."""

    brief: form.Brief
    findings: Sequence[Section]
    evidence: Sequence[Section]
    closing: Sequence[Section]


def summary(audit: Audit, t: Translator) -> Document:
    handover = handed_over(audit)
    return form.summary(page_one.brief(audit, handover, t), summary_table(handover.audit, t), t)


def report(audit: Audit, t: Translator) -> Document:
    found = parts(audit, t)
    return form.report(t("Fairness audit"), "", found.brief, found.findings, [*found.evidence, *found.closing], t)


def parts(audit: Audit, t: Translator) -> Parts:
    handover = handed_over(audit)
    shown, views = handover.audit, breakdown_views(handover.audit, t)
    found, pooled = _findings_section(views, t), []
    if audit.within:
        pooled = [Section(t("Everybody pooled"), found.blocks)]
        found = SegmentsView(audit, audit.within, t).findings()
    return Parts(
        page_one.brief(audit, handover, t),
        [found],
        [*pooled, *(_breakdown_section(view, handover) for view in views), *other_thresholds.section(audit, t)],
        [methods.data_section(shown, t), methods.methods_section(shown, t)],
    )


def summary_table(audit: Audit, t: Translator) -> list[Block]:
    """Each column's groups, then what was assumed in reading."""
    views = breakdown_views(audit, t)[: len(audit.table.groups)]
    most = max(_MOST_SUMMARY_ROWS // len(views), 6)
    approves = audit.table.direction == "approve"
    mistakes = {"tpr": t("Wrongly refused"), "ppv": t("Wrong approvals")} if approves else {}
    if views[0].scores_only:
        mistakes = {"tpr": t("Wrongly low"), "ppv": t("Wrong high scores")}
    mistakes = mistakes or {"fpr": t("Wrongly flagged"), "ppv": t("Wrong flags")}
    mistakes = mistakes if audit.table.outcome_column else {}

    def row(view: BreakdownView, index: int) -> list[Cell]:
        group = view.breakdown.groups[index]
        told = (findings.as_told(view, name, rate) for name, rate in group.rates.items() if name in mistakes)
        name = f"{view.by} {view.name(index)}" if None in group.group else view.name(index)
        return [
            name if len(views) > 1 else view.label(index),
            t.number(group.persons),
            t.percent(group.rates["selection"].value, 1),
            groups.ratio_cell(view, group),
            t.p_value(group.impact_ratio.p),
            *(t.percent(rate.value, 1) for rate in told),
        ]

    rows = [row(view, index) for view in views for index in view.shown(most)]
    positive = views[0].positive
    headers = [", ".join(view.by for view in views), t("People"), positive, t("Impact ratio"), "p", *mistakes.values()]
    return [
        *(SegmentsView(audit, audit.within, t).table(_MOST_SUMMARY_ROWS) if audit.within else []),
        *([Table(headers, rows)] if rows else []),
        *(block for view in views for block in view.cut_note(most)),
        *(Paragraph(t(note), "muted") for note in audit.table.notes),
    ]


def _findings_section(views: Sequence[BreakdownView], t: Translator) -> Section:
    audit, by = views[0].audit, {view.breakdown.by: view for view in views}
    columns = views[: len(audit.table.groups)]
    blocks: list[Block] = [findings.in_full(by[each.by], each) for each in audit.findings[:_MOST_FINDINGS]]
    if any(each.gaps for each in audit.findings):
        key = t(
            "“Worse by” is the range in which the gap very likely lies. The next column counts those who would have "
            "fared otherwise at the other group's rate."
        )
        exact_key = t(
            "The column after “Worse by” counts those who would have fared otherwise at the other group's rate."
        )
        blocks.append(Paragraph(exact_key if audit.settings.exact else key, "muted"))
    if (more := len(audit.findings) - _MOST_FINDINGS) > 0:
        blocks.append(Paragraph(t("Further findings, which touch fewer people: {n}. --json has all.", n=more), "muted"))
    if conflict := next(filter(None, map(tradeoffs.conflict_sentence, columns)), None):
        blocks.append(Paragraph(conflict))
    blocks += [block for view in columns for block in coverage.unknown_finding(view)]
    return Section(t("Findings"), [*blocks, Section(t("Verdicts"), verdict_blocks(views, t), "kept")])


def verdict_blocks(views: Sequence[BreakdownView], t: Translator) -> list[Block]:
    """The verdicts on all that was required or could be asked, and their key."""
    audit = views[0].audit
    asked = {
        name: WORDING[name].question
        for name in audit.criteria
        if name in audit.settings.require or views[0].breakdown.criteria[name].reason not in ("no_outcome", "no_score")
    }
    key = t(
        "A criterion is violated when the data show a gap beyond the tolerance, met when they rule one out, and "
        "inconclusive when they cannot tell."
    )
    exact_key = t("A criterion is violated when this table's own gap is beyond the tolerance, and otherwise met.")
    return [verdict_table(audit, asked, t), Paragraph(exact_key if audit.settings.exact else key, "muted")]


def withheld_note(view: BreakdownView, handover: Handover) -> Iterator[Paragraph]:
    t, by = view.t, view.breakdown.by
    words = []
    if hidden := handover.hidden.get(by):
        words.append(t("No figures are given for {groups}.", groups=[f"“{view.name(group)}”" for group in hidden]))
    if blind := handover.outcomes_hidden.get(by):
        words.append(t("No outcomes are given for {groups}.", groups=[f"“{view.name(group)}”" for group in blind]))
    if words:
        why = t(
            "They would rest on fewer than {n} people, or give such a figure back by subtraction. The figures here are "
            "for the rest, and the verdicts are for everybody.",
            n=view.audit.settings.min_shown,
        )
        yield Paragraph(" ".join([*words, why]), "muted")


def _breakdown_section(view: BreakdownView, handover: Handover) -> Section:
    t = view.t
    if not view.breakdown.groups:
        return Section(t("By {by}", by=view.by), [Paragraph(t("Every group here is withheld."))])
    return Section(
        t("By {by}", by=view.by),
        [
            *withheld_note(view, handover),
            *groups.verdict_blocks(view),
            groups.ratio_section(view),
            *([groups.error_section(view)] if view.audit.table.outcome_column else []),
            *groups.score_section(view),
            *(tradeoffs.trade_off_section(view) if len(view.breakdown.by) == 1 else []),
            *adjusted.section(view),
            *strata.strata_section(view),
            *coverage.unknown_section(view),
            *coverage.representation_section(view),
        ],
    )
