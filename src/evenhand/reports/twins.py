"""What was changed to make twin rows, and what to do with them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.i18n import Translator
from evenhand.reports import document as doc

if TYPE_CHECKING:
    from evenhand.models import Twins


def summary(result: Twins, t: Translator) -> doc.Document:
    step = t(
        "Have the system answer every row, without showing it the columns “pair” and “twin”. Add its answers as a "
        "column, such as “approved”, and audit them:"
    )
    blocks: list[doc.Block] = [
        doc.Paragraph(t("Pairs made: {pairs}, in {rows} rows.", pairs=result.pairs, rows=len(result.rows)), "lead"),
        *(doc.Paragraph(t(sentence)) for sentence in result.subject),
        *(doc.Paragraph(t(note), "muted") for note in result.notes),
        doc.Paragraph(step),
        doc.Code("evenhand pairs answers.csv --pair pair --group twin --approved approved"),
    ]
    return doc.Document(t("Twins"), blocks)


def report(result: Twins, t: Translator) -> doc.Document:
    rows = [[word, t.number(count)] for word, count in result.replaced.items()]
    words = [doc.Table([t("Word"), t("Texts in which it was replaced")], rows)] if rows else []
    return doc.Document(t("Twins"), [*summary(result, t).blocks, *words])
