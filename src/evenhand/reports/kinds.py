"""The summary and report of any further kind of audit, with what is required of it and what its plan adds."""

from collections.abc import Sequence
from dataclasses import replace

from evenhand.auditing import GroupAudit
from evenhand.i18n import Translator
from evenhand.reports import form
from evenhand.reports.audit.page_one import CAUTION, confidence
from evenhand.reports.document import Block, Document, Paragraph, Section
from evenhand.reports.governance import plan
from evenhand.reports.required import Questions


def summary(
    audit: GroupAudit, brief: form.Brief, table: Sequence[Block], t: Translator, questions: Questions = None
) -> Document:
    notes = [Paragraph(t(note), "muted") for note in audit.table.notes]
    planned = plan.brief(audit.governed, t) if audit.governed else []
    return form.summary(_completed(brief, audit, t, questions), [*table, *notes, *planned], t)


def report(
    audit: GroupAudit,
    title: str,
    brief: form.Brief,
    findings: Sequence[Section],
    evidence: Sequence[Section],
    t: Translator,
    questions: Questions = None,
) -> Document:
    subtitle = ""
    if governed := audit.governed:
        evidence = [*plan.section(governed, t), *evidence, plan.provenance_section(governed.provenance, t)]
        subtitle = plan.subtitle(governed, t)
    return form.report(title, subtitle, _completed(brief, audit, t, questions), findings, evidence, t)


def _completed(brief: form.Brief, audit: GroupAudit, t: Translator, questions: Questions) -> form.Brief:
    """With what was required, and the closing words that every kind has."""
    required = plan.required(audit.governed, audit, t, questions)
    return replace(brief, required=required, explained=[*brief.explained, *confidence(audit, t)], caution=t(CAUTION))
