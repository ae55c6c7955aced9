"""The legal profiles' evidence checklists."""

from itertools import groupby

from evenhand.governance import PERSONAL_COLUMNS, Checked, Checklist, Evidence, GovernedAudit, Principle, Status
from evenhand.i18n import Message, Translator, msg
from evenhand.reports.document import Badge, Block, Cell, Facts, Noted, Paragraph, Section, Table
from evenhand.reports.governance.plan import answer_text, open_badge

_PRINCIPLES: dict[Principle, Message] = {
    "transparency": msg("Transparency"),
    "accountability": msg("Accountability"),
    "fairness": msg("Fairness"),
    "privacy": msg("Privacy"),
}
_NEEDS_OUTCOME = msg("This needs an outcome column (--outcome), with figures that are not withheld.")
_NEEDS_GROUPS = msg("This needs at least two groups that are not withheld.")
_WITHHELD = msg("This is withheld to protect small groups.")
_NEEDS_COLUMNS = msg(
    "This needs both sex and race or ethnicity as groups, with nothing withheld. --sex-column and --race-column say "
    "which columns those are."
)
#: Where the report has it, and what it would take if not.
_EVIDENCE: dict[Evidence, tuple[Message, Message]] = {
    "rates": (msg("The rates of each group, above."), _WITHHELD),
    "criteria": (msg("The verdicts on the criteria, above."), _NEEDS_GROUPS),
    "accuracy": (msg("The error rates of each group, above."), _NEEDS_OUTCOME),
    "trade_offs": (msg("The section on which criteria can hold together, above."), _NEEDS_OUTCOME),
    "representation": (
        msg("Each group's share against the population, above."),
        msg("This needs the population's shares (--population), and no group withheld."),
    ),
    "fingerprint": (msg("Under Provenance, below."), _WITHHELD),
    "date": (msg("Under Provenance, below."), _WITHHELD),
    "valid_until": (msg("Until {date}."), _WITHHELD),
    "three_tables": (
        msg("The Local Law 144 tables, above."),
        _NEEDS_COLUMNS,
    ),
    "unknowns": (msg("Under each Local Law 144 table, above."), _NEEDS_COLUMNS),
}
_NO_ADVICE = msg("A checklist shows what is on record. It is not legal advice, and says nothing on what is lawful.")


def _tally(checklist: Checklist, t: Translator) -> str:
    return t(
        "{computed} computed, {answered} answered, {open} open",
        computed=checklist.count("computed"),
        answered=checklist.count("answered"),
        open=checklist.count("open"),
    )


def brief(audit: GovernedAudit, t: Translator) -> list[Block]:
    if not audit.checklists:
        return []
    facts = Facts([(each.profile.title[t.lang], _tally(each, t)) for each in audit.checklists])
    return [Section(t("Evidence checklists"), [facts, Paragraph(t(_NO_ADVICE), "muted")])]


def sections(audit: GovernedAudit, t: Translator) -> list[Section]:
    if not audit.checklists:
        return []
    about = t("An item is computed if this audit supplies it, answered if the plan speaks to it, and otherwise open.")
    lists = [_checklist(audit, checklist, t) for checklist in audit.checklists]
    return [Section(t("Evidence checklists"), [Paragraph(f"{about} {t(_NO_ADVICE)}"), *lists])]


def _checklist(audit: GovernedAudit, checklist: Checklist, t: Translator) -> Section:
    profile = checklist.profile
    badges: dict[Status, Badge] = {
        "computed": Badge(t("computed")),
        "answered": Badge(t("answered")),
        "open": open_badge(t),
    }
    rows: list[list[Cell]] = [
        [
            "" if position else t(_PRINCIPLES[principle]),
            Noted(checked.item.asks[t.lang], checked.item.article[t.lang]),
            badges[checked.status],
            _on_record(audit, checked, t),
        ]
        for principle, items in groupby(checklist.items, lambda checked: checked.item.principle)
        for position, checked in enumerate(items)
    ]
    headers = [t("Principle"), t("What to record"), t("Status"), t("On record")]
    blocks: list[Block] = [
        Paragraph(t("As of {date}: {tally}.", date=profile.as_of, tally=_tally(checklist, t))),
        Paragraph(profile.note[t.lang], "muted"),
        Table(headers, rows, text_columns=range(len(headers))),
    ]
    return Section(profile.title[t.lang], blocks)


def _on_record(audit: GovernedAudit, checked: Checked, t: Translator) -> str:
    if checked.item.computed:
        return t(_EVIDENCE[checked.item.computed][checked.status == "open"], date=audit.provenance.year_later)
    if checked.unanswered:
        return t("To be answered in the plan: {names}.", names=checked.unanswered)
    personal = " · ".join(f"{column}: {why}" for column, why in audit.personal_columns.items())
    answers = (
        personal if name == PERSONAL_COLUMNS else answer_text(name, audit.answers, t) for name in checked.item.answers
    )
    return " · ".join(filter(None, answers))
