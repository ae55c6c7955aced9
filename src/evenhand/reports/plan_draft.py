"""What ``evenhand init`` found in a table, and what is left to do."""

import shlex

from evenhand.governance import PlanDraft, column_contents
from evenhand.i18n import Translator
from evenhand.reports.document import Block, Bullets, Code, Document, Paragraph, Section, Table

_MOST_SUMMARY_COLUMNS = 15


def summary(draft: PlanDraft, t: Translator) -> Document:
    return Document("", [_opening(draft, t), *_columns(draft, t, _MOST_SUMMARY_COLUMNS), _next_steps(draft, t)])


def report(draft: PlanDraft, t: Translator) -> Document:
    blocks = [
        _opening(draft, t),
        *_columns(draft, t, len(draft.table.columns)),
        _next_steps(draft, t),
        Section(str(draft.path), [Code(draft.text(t.lang))]),
    ]
    return Document(t("A draft audit plan"), blocks, t.join(draft.table.sources))


def _opening(draft: PlanDraft, t: Translator) -> Paragraph:
    if draft.lacking:
        return Paragraph(t("The plan is drafted, but needs more settings before it can run."), "lead")
    return Paragraph(t("The plan is drafted and can run. Its questions are still open."), "lead")


def _columns(draft: PlanDraft, t: Translator, most: int) -> list[Block]:
    table = draft.table
    rows = [[column.name, t(column_contents(column)), t.number(column.missing)] for column in table.columns[:most]]
    notes = [t.plural("The table has {n} row.", "The table has {n} rows.", table.rows), *map(t, table.notes)]
    if len(table.columns) > most:
        notes.append(t("The plan lists all {n} columns.", n=len(table.columns)))
    headers = [t("Column"), t("What it holds"), t("Empty cells")]
    return [Table(headers, rows, text_columns=(1,)), Paragraph(" ".join(notes), "muted")]


def _next_steps(draft: PlanDraft, t: Translator) -> Section:
    steps = []
    if draft.groups_guessed:
        steps.append(t("Check the groups, {groups:q}, which were picked by name.", groups=draft.settings["groups"]))
    if "groups" in draft.lacking:
        steps.append(t("Set groups to the columns that you want to compare."))
    if "decision" in draft.lacking:
        steps.append(t("Set exactly one of approved, flagged, approve_at and flag_at."))
    steps += [t("Answer the questions that you can. The rest will show as open items."), t("Run the plan:")]
    command = Code(shlex.join(["evenhand", "audit", "--plan", str(draft.path), "--report", "audit.html"]))
    return Section(t("Next steps"), [Bullets(steps, numbered=True), command])
