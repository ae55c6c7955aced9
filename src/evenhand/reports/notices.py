"""The notices of a whole table: what they say in sum, and each on a sheet of its own."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from evenhand.i18n import Translator
from evenhand.reports import personal, reasons
from evenhand.reports.document import Block, Document, Paragraph, Table
from evenhand.tables import TableKind

if TYPE_CHECKING:
    from evenhand.governance.reasons import Notices

LETTERS = TableKind(("person",), optional=(*(f"reason_{at}" for at in range(1, 1000)), "change", "appeal"))


def summary(result: Notices, t: Translator) -> Document:
    lead = t("Refused: {refused} of {n} applicants.", refused=len(result.notices), n=result.applicants)
    blocks: list[Block] = [Paragraph(lead, "lead")]
    given = [[reason.wording.text(t.lang) for reason in notice.reasons] for notice in result.notices]
    if given:
        first, anywhere = Counter(own[0] for own in given), Counter(words for own in given for words in own)
        rows = [[words, t.number(first[words]), t.number(count)] for words, count in anywhere.most_common()]
        blocks.append(Table([t("Reason given"), t("Given first"), t("Given at all")], rows))
    if sought := [notice.change for notice in result.notices if notice.change is not None]:
        blocks.append(Paragraph(t("Notices with a change that would have been enough: {n}.", n=sum(map(bool, sought)))))
    return Document(t("Notices of refusal"), [*blocks, *(Paragraph(t(note), "muted") for note in result.notes)])


def report(result: Notices, t: Translator) -> Document:
    cover = summary(result, t)

    def sheet(at: int) -> list[Block]:
        page = reasons.report(result.notices[at], t)
        return [Paragraph(page.subtitle, "muted"), *page.blocks]

    titles = [t("The reasons for this decision")] * len(result.notices)
    return Document(cover.title, [*cover.blocks, personal.sheets(titles, sheet, t)])


def pages(result: Notices, t: Translator) -> dict[str, Document]:
    return {notice.person or "": reasons.report(notice, t) for notice in result.notices}


def letters(result: Notices, t: Translator) -> list[dict[str, Any]]:
    """Each notice's sentences as a row, for a mail merge."""
    return [
        {"person": notice.person}
        | {f"reason_{at}": reasons.reason_text(reason, t) for at, reason in enumerate(notice.reasons, 1)}
        | ({} if notice.change is None else {"change": reasons.change_text(notice, t)})
        | {"appeal": notice.appeal and notice.appeal.text(t.lang)}
        for notice in result.notices
    ]
