"""The form of a report for people who decide: page one, the findings, then the evidence as an appendix.

A view fills in a `Brief`, and gets both the terminal's summary and page one from it, so the two cannot disagree.
"""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.i18n import Translator
from evenhand.reports.document import (
    Block,
    Callout,
    Code,
    Details,
    Document,
    KeyFinding,
    Paragraph,
    Picture,
    Section,
    Tone,
)

#: Past so many letters, page one is printed in smaller type.
_SMALLER_TYPE = ((2500, "crowded"), (1900, "full"))


@dataclass(frozen=True)
class NextStep:
    """What to do, and the words of a command that does it."""

    text: str
    command: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Brief:
    """Page one, in short sentences and plain words. A part that is empty is left out.

    It fits one sheet with up to about 600 words, and a chart of six rows.
    """

    #: The answer, in one sentence. The terminal gives it only where there is no finding to say it better.
    headline: str
    tone: Tone
    #: What was examined, and how its columns were read.
    subject: Sequence[str]
    findings: Sequence[KeyFinding] = ()
    #: What else was found, or where the rest of the findings are.
    also: Sequence[str] = ()
    chart: Picture | None = None
    sureness: Sequence[str] = ()
    unjudged: Sequence[str] = ()
    #: What the user required or put first, why, and how it came out.
    required: Sequence[str] = ()
    next_step: NextStep | None = None
    #: What the page adds for a lay reader, and the terminal leaves out: more on sureness, and a closing caution.
    explained: Sequence[str] = ()
    caution: str = ""


def summary(brief: Brief, table: Sequence[Block], t: Translator) -> Document:
    """Page one for a terminal, a sentence a line, then the table."""
    blocks: list[Block] = [Paragraph(words) for words in brief.subject]
    blocks += brief.findings or [Callout(brief.headline, brief.tone)]
    blocks += map(Paragraph, [*brief.sureness, *brief.also, *brief.unjudged, *brief.required])
    if step := brief.next_step:
        blocks += [Paragraph(t("Next: {step}", step=step.text)), *_command(step)]
    return Document("", [*blocks, *table])


def page_one(brief: Brief, t: Translator) -> Section:
    """The part that prints on a sheet of its own."""

    def row(title: str, sentences: Sequence[str], *more: Block) -> list[Section]:
        return [Section(title, [Paragraph(" ".join(sentences)), *more], "labelled")] if sentences else []

    found: list[Block] = [*brief.findings, *([Paragraph(" ".join(brief.also))] if brief.also else [])]
    found += [brief.chart] if brief.chart else []
    step = brief.next_step
    blocks: list[Block] = [
        Callout(brief.headline, brief.tone),
        *row(t("What was audited"), brief.subject),
        *([Section(t("What was found"), found)] if found else []),
        *row(t("How sure this is"), [*brief.sureness, *brief.explained]),
        *row(t("What could not be judged"), brief.unjudged),
        *row(t("What was required"), brief.required),
        *(row(t("What to do next"), [step.text], *_command(step)) if step else []),
        *([Paragraph(brief.caution, "muted")] if brief.caution else []),
    ]
    sentences = [words for finding in brief.findings for words in (finding.title, *finding.sentences)]
    sentences += [*brief.subject, *brief.also, *brief.sureness, *brief.explained, *brief.unjudged, *brief.required]
    letters = sum(map(len, [brief.headline, *sentences, *(step.command if step else ())]))
    return Section("", blocks, "front" + next((f" {kind}" for most, kind in _SMALLER_TYPE if letters > most), ""))


def appendix(evidence: Sequence[Section], t: Translator) -> Section:
    """Sections that are folded on a screen, and follow on new sheets in print."""
    return Section(t("Appendix: the evidence"), [Details(part.title, part.blocks) for part in evidence], "appendix")


def report(
    title: str, subtitle: str, brief: Brief, findings: Sequence[Section], evidence: Sequence[Section], t: Translator
) -> Document:
    return Document(title, [page_one(brief, t), *findings, appendix(evidence, t)], subtitle)


def _command(step: NextStep) -> list[Block]:
    return [Code(shlex.join(step.command))] if step.command else []
