"""A plan's answers and open items, and an audit's provenance."""

import datetime
import json
from collections.abc import Mapping
from contextlib import suppress

from evenhand.auditing import Audit, GroupAudit
from evenhand.governance import PERSONAL_COLUMNS, QUESTIONS, RISK_TIERS, SECTIONS, Governed, Provenance
from evenhand.i18n import Translator
from evenhand.reports.document import Badge, Block, Callout, Cell, Code, Facts, Paragraph, Section, Table
from evenhand.reports.required import Questions, answered, gate_sentences
from evenhand.reports.words import CRITERION_NAMES

_MOST_OPEN_NAMED = 6
_LONGEST_ANSWER = 240


def open_badge(t: Translator) -> Badge:
    return Badge(t("open item"), "unsure")


def answer_text(name: str, answers: Mapping[str, str], t: Translator) -> str | None:
    """An answer as it was written, except that a choice or a date is put in the reader's words."""
    text = answers.get(name)
    if text is None:
        return None
    if name == "fairness.criterion":
        return t(CRITERION_NAMES[text])
    if name == "legal.risk_tier":
        return t(RISK_TIERS[text])
    if name in ("system.in_use_since", "sign_off.date"):
        with suppress(ValueError):
            return t.date(datetime.date.fromisoformat(text))
    return text


def personal_table(columns: Mapping[str, str | None], t: Translator) -> Table:
    rows: list[list[Cell]] = [[column, why or open_badge(t)] for column, why in columns.items()]
    return Table([t("Column"), t("Why it is needed")], rows, text_columns=(1,))


def _open_items(audit: Governed, t: Translator, most: int) -> Block:
    names = audit.open_items
    if not names:
        return Paragraph(t("The plan has no open items."))
    listed = [*names[:most], *(["…"] if len(names) > most else [])]
    words = t.plural("{n} item is open: {names}", "{n} items are open: {names}", len(names), names=", ".join(listed))
    return Callout(words, "unsure")


def required(
    governed: Governed | None, audit: Audit | GroupAudit, t: Translator, questions: Questions = None
) -> list[str]:
    """What the plan puts first, how it came out and why it was chosen, then the rest of the gate."""
    if governed is None or governed.plan is None:
        return gate_sentences(audit, t, questions)
    if (name := governed.plan.criterion) is None:
        return gate_sentences(audit, t, questions) or [t("The plan names no criterion, so nothing is gated.")]
    why = governed.answers.get("fairness.why")
    reason = t("The plan's reason: {why}", why=shortened(why)) if why else t("It does not yet say why.")
    first = t("The audit plan puts one question first.")
    return [f"{first} {answered(audit, name, t, questions)}", reason, *gate_sentences(audit, t, questions, name)]


def subtitle(governed: Governed, t: Translator) -> str:
    name = governed.answers.get("system.name")
    return " · ".join(filter(None, [name and shortened(name), t.date(governed.provenance.date)]))


def shortened(answer: str) -> str:
    """An answer that fits page one. The plan's section has it whole."""
    words = " ".join(answer.split())
    return words if len(words) <= _LONGEST_ANSWER else words[:_LONGEST_ANSWER].rsplit(" ", 1)[0] + " …"


def _overridden(provenance: Provenance, t: Translator) -> list[Block]:
    words = t("These settings were given beside the plan, and differ from it: {names}.", names=provenance.overridden)
    return [Callout(words, "unsure")] if provenance.overridden else []


def brief(audit: Governed, t: Translator) -> list[Block]:
    if audit.plan is None:
        return []
    return [*_overridden(audit.provenance, t), _open_items(audit, t, _MOST_OPEN_NAMED)]


def section(audit: Governed, t: Translator) -> list[Section]:
    if audit.plan is None:
        return []
    open_items = audit.open_items
    rows: list[list[Cell]] = [
        [t(question.title), answer_text(name, audit.answers, t) or open_badge(t)]
        for name, question in QUESTIONS.items()
        if name in audit.answers or (name in open_items and name != PERSONAL_COLUMNS)
    ]
    blocks = [
        Paragraph(t("These answers are the plan's own words. Evenhand records them, and does not check them.")),
        _open_items(audit, t, len(QUESTIONS)),
        Table([t("Question"), t("Answer")], rows, text_columns=(1,)),
        Section(t(SECTIONS[PERSONAL_COLUMNS]), [personal_table(audit.personal_columns, t)]),
    ]
    return [Section(t("The audit plan"), blocks)]


def provenance_facts(provenance: Provenance, t: Translator) -> Facts:
    files = [*provenance.inputs, *([provenance.plan] if provenance.plan else [])]
    digests = [
        (
            t("SHA-256 of {name}", name=each.name) if each.name else t("SHA-256 of the frame's counts"),
            each.sha256 or t("withheld, since it could confirm a guess at the small counts"),
        )
        for each in files
    ]
    return Facts(
        [(t("Date of the audit"), t.date(provenance.date)), (t("Evenhand's version"), provenance.version), *digests]
    )


def provenance_section(provenance: Provenance, t: Translator) -> Section:
    settings = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in provenance.settings.items()]
    blocks = [
        provenance_facts(provenance, t),
        Paragraph(t("The settings in force were these. Any other had its default.")),
        Code("\n".join(settings)),
        *_overridden(provenance, t),
    ]
    return Section(t("Provenance"), blocks)
