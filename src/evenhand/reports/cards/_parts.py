"""What the two cards share."""

from collections.abc import Callable, Mapping, Sequence

from evenhand.auditing import Audit, Breakdown, GroupResult
from evenhand.governance import QUESTIONS, GovernedAudit
from evenhand.i18n import Translator
from evenhand.reports.audit.voice import MOST_TABLE_ROWS, Voice
from evenhand.reports.document import Block, Cell, Facts, Paragraph, Section, Table
from evenhand.reports.governance import plan, withheld


def answers_of(audit: Audit) -> Mapping[str, str]:
    return audit.answers if isinstance(audit, GovernedAudit) else {}


def answers(audit: Audit, names: Sequence[str], t: Translator) -> Facts:
    """The plan's answers to these questions. Nothing is made up for one that it leaves open."""
    given = answers_of(audit)
    return Facts([(t(QUESTIONS[name].title), plan.answer_text(name, given, t) or t("open item")) for name in names])


def notice(audit: Audit, t: Translator) -> list[Block]:
    return withheld.notice(audit, t) if isinstance(audit, GovernedAudit) else []


def closing(audit: Audit, t: Translator) -> list[Section]:
    if not isinstance(audit, GovernedAudit):
        return []
    return [*withheld.section(audit, t), Section(t("Provenance"), [plan.provenance_facts(audit.provenance, t)])]


def by_group(
    audit: Audit, headers: Sequence[str], cells: Callable[[Breakdown, GroupResult], Sequence[Cell]], t: Translator
) -> list[Section]:
    """A table for each group column, and one for their intersection."""
    sections = []
    for breakdown in audit.breakdowns:
        voice = Voice(audit, breakdown, t)
        rows = [[name, t.number(group.n), *cells(breakdown, group)] for name, group in voice.rows()]
        table = (
            Table([voice.by, t("People"), *headers], rows) if rows else Paragraph(t("Every group here is withheld."))
        )
        sections.append(Section(t("By {by}", by=voice.by), [table, *voice.cut_note(MOST_TABLE_ROWS)]))
    return sections
