"""Blank forms: who is asked what, and what to do with the answers."""

from evenhand.goods import Forms
from evenhand.i18n import Translator
from evenhand.reports import personal
from evenhand.reports.document import Block, Code, Document, Facts, Paragraph, Section, Table

_COMMANDS = {
    "money": "evenhand divide {folder} --top-ups",
    "points": "evenhand divide {folder}",
    "rent": "evenhand rent {folder} --rent {amount}",
    "costs": "evenhand chores {folder}",
}


def summary(forms: Forms, t: Translator) -> Document:
    _, kind, question = forms.headings(t.lang)
    command = _COMMANDS[forms.ask].format(folder=t("FOLDER"), amount=t("AMOUNT"))
    blocks: list[Block] = [
        Facts([(kind, t.join(forms.goods)), (t("Question"), question)]),
        Paragraph(
            t(
                "Send each person only their own form, and open none until all are back: whoever sees the others' "
                "answers first can gain by it. Then put them in one folder, and run:"
            )
        ),
        Code(command),
        *(Paragraph(t(note), "muted") for note in forms.notes),
    ]
    return Document(t("Blank forms for {people}", people=personal.named(forms.people, t)), blocks)


def report(forms: Forms, t: Translator) -> Document:
    """The forms on paper, a sheet for each person."""
    table = Table(forms.headings(t.lang)[1:], [(good, "") for good in forms.goods])
    first = summary(forms, t)
    return Document(first.title, [*first.blocks, *(Section(name, [table], "page") for name in forms.people)])
