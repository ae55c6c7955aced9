"""What a saved count table holds, and how much it could give away."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.i18n import Translator
from evenhand.reports import words
from evenhand.reports.document import Block, Bullets, Callout, Document, Facts, Paragraph

if TYPE_CHECKING:
    from evenhand.tables import SavedCounts


def summary(result: SavedCounts, t: Translator) -> Document:
    table = result.table
    blocks: list[Block] = [
        Paragraph(
            t("People counted: {people}. Cells: {cells}.", people=table.persons, cells=len(table.people)),
            "lead",
        ),
        Paragraph(words.rows_sentence(table.rows, t)),
        _privacy(result, t),
        Facts(_contents(result, t)),
    ]
    if table.notes:
        blocks.append(Bullets([t(note) for note in table.notes]))
    return Document(t("Count table"), blocks, subtitle=t.join(table.sources))


report = summary


def _privacy(result: SavedCounts, t: Translator) -> Callout:
    if not result.small_cells:
        return Callout(
            t(
                "This table is not anonymous, though no cell holds fewer than five people: "
                "where all of a group had the same decision or outcome, it shows that for each of them."
            )
        )
    return Callout(
        t.plural(
            "This table is not anonymous: {n} cell holds fewer than five people. Share it as you would personal data.",
            "This table is not anonymous: {n} cells hold fewer than five people. Share it as you would personal data.",
            result.small_cells,
        ),
        "unsure",
    )


def _contents(result: SavedCounts, t: Translator) -> list[tuple[str, str]]:
    table = result.table
    columns = [key.column for key in table.keys]
    facts = [
        (t("Split by"), t.join(columns)),
        (words.decision_names(table.direction, t)[0], words.positive_decision(table, t)),
    ]
    if table.outcome_column:
        facts.append((t("Outcome"), words.condition(table.outcome_column, t)))
    if table.bins:
        edges = table.bins.edges
        facts.append(
            (t("Score bins"), t("{n}, with edges from {low} to {high}", n=len(edges), low=edges[0], high=edges[-1]))
        )
    return facts
