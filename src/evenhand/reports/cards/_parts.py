"""What the two cards share."""

from collections.abc import Callable, Mapping, Sequence

from evenhand.auditing import Audit, Breakdown, GroupResult
from evenhand.governance import QUESTIONS, GovernedAudit, Handover
from evenhand.i18n import Translator
from evenhand.reports.audit.breakdown_view import MOST_TABLE_ROWS, BreakdownView
from evenhand.reports.audit.overview import withheld_note
from evenhand.reports.document import Block, Callout, Cell, Facts, Paragraph, Section, Table
from evenhand.reports.governance import plan, withheld


def answers_of(audit: Audit) -> Mapping[str, str]:
    return audit.answers if isinstance(audit, GovernedAudit) else {}


def answers(audit: Audit, names: Sequence[str], t: Translator) -> Facts:
    """The plan's answers to these questions. Nothing is made up for one that it leaves open."""
    given = answers_of(audit)
    return Facts([(t(QUESTIONS[name].title), plan.answer_text(name, given, t) or t("open item")) for name in names])


def notice(audit: Audit, t: Translator) -> list[Block]:
    words = withheld.notice(audit, t) if isinstance(audit, GovernedAudit) else []
    return [Callout(" ".join(words))] if words else []


def closing(audit: Audit, t: Translator) -> list[Section]:
    if not isinstance(audit, GovernedAudit):
        return []
    return [*withheld.section(audit, t), Section(t("Provenance"), [plan.provenance_facts(audit.provenance, t)])]


def by_group(
    handover: Handover, headers: Sequence[str], cells: Callable[[Breakdown, GroupResult], Sequence[Cell]], t: Translator
) -> list[Section]:
    """A table for each group column, and one for their intersection."""
    sections, audit = [], handover.audit
    for breakdown in audit.breakdowns:
        view = BreakdownView(audit, breakdown, t)
        rows = [[name, t.number(group.persons), *cells(breakdown, group)] for name, group in view.rows()]
        table = Table([view.by, t("People"), *headers], rows) if rows else Paragraph(t("Every group here is withheld."))
        sections.append(
            Section(t("By {by}", by=view.by), [table, *withheld_note(view, handover), *view.cut_note(MOST_TABLE_ROWS)])
        )
    return sections
