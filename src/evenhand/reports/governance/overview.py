"""What a plan, profiles and suppression add to an audit's summary and report."""

from dataclasses import replace

from evenhand.governance import GovernedAudit, handed_over
from evenhand.i18n import Translator
from evenhand.reports import form
from evenhand.reports.audit import overview, page_one
from evenhand.reports.document import Document
from evenhand.reports.governance import checklists, law144, plan, withheld


def _with_scoring(brief: form.Brief, audit: GovernedAudit, t: Translator) -> form.Brief:
    """A gap in scores leads, unless the decisions have one that is as firm."""
    if not (found := law144.scoring_findings(audit, t)):
        return brief
    clear = audit.scoring_gaps[0].verdict == "violated"
    if brief.tone == "bad" or not (clear or brief.tone == "good"):
        return replace(brief, findings=[*brief.findings, *found] if clear or brief.findings else found)
    decisions = [t("That is in the scores. The decisions themselves show no clear gap.")]
    brief = replace(brief, findings=[*found, *brief.findings], also=[*decisions, *brief.also], sureness=[], chart=None)
    if not clear:
        step = form.NextStep(t("Gather more decisions, then audit again."))
        headline = t("The data cannot tell whether every group is treated alike.")
        return replace(brief, headline=headline, tone="unsure", next_step=step)
    step = form.NextStep(t("Ask the system's owner what explains the gap, then audit it again."))
    return replace(brief, headline=found[0].title, tone="bad", next_step=step)


def _governed(brief: form.Brief, audit: GovernedAudit, t: Translator) -> form.Brief:
    brief = _with_scoring(brief, audit, t)
    purpose = audit.answers.get("system.purpose")
    return replace(
        brief,
        subject=[
            *([t("The system's purpose: {purpose}", purpose=plan.shortened(purpose))] if purpose else []),
            *brief.subject,
        ],
        unjudged=[*brief.unjudged, *law144.exposure(audit, t), *law144.doubts(audit, t), *withheld.notice(audit, t)],
        required=plan.required(audit, audit, t),
    )


def summary(audit: GovernedAudit, t: Translator) -> Document:
    handover = handed_over(audit)
    after = [
        *overview.summary_table(handover.audit, t),
        *withheld.brief(audit, t),
        *plan.brief(audit, t),
        *law144.brief(audit, t),
        *checklists.brief(audit, t),
    ]
    return form.summary(_governed(page_one.brief(audit, handover, t), audit, t), after, t)


def report(audit: GovernedAudit, t: Translator) -> Document:
    parts = overview.parts(audit, t)
    evidence = [
        *plan.section(audit, t),
        *withheld.section(audit, t),
        *parts.evidence,
        *checklists.sections(audit, t),
        *parts.closing,
        plan.provenance_section(audit.provenance, t),
    ]
    subtitle = plan.subtitle(audit, t)
    first, *others = parts.findings
    first = replace(first, blocks=[*first.blocks, *law144.scoring_verdicts(audit, t)])
    findings = [first, *others, *law144.section(audit, t)]
    return form.report(t("Fairness audit"), subtitle, _governed(parts.brief, audit, t), findings, evidence, t)
