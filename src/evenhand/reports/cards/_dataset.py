"""The dataset card: where the audited table came from, and who is in it."""

from evenhand.auditing import Audit, Breakdown, GroupResult
from evenhand.governance import GovernedAudit, Handover, handed_over
from evenhand.i18n import Translator
from evenhand.reports.audit.breakdown_view import BreakdownView
from evenhand.reports.audit.coverage import representation_finding, unknown_finding
from evenhand.reports.audit.methods import as_set, data_section
from evenhand.reports.cards import _parts as parts
from evenhand.reports.cards._markdown import markdown
from evenhand.reports.document import Block, Cell, Document, Paragraph, Section
from evenhand.reports.governance.plan import personal_table
from evenhand.reports.words import RATE_NAMES, rate_cell

_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B", "1B<n<10B")


def dataset_card(audit: Audit, lang: str = "en") -> str:
    """An audit as a dataset card in Markdown, with the make-up by group and intersection, and the plan's answers.

    Parameters
    ----------
    audit
        The result of `evenhand.audit`. No figure in the card rests on fewer than its ``min_shown`` people.
    lang
        "en" or "tr".

    Returns
    -------
    str
        Markdown with YAML front matter, ready to be a README.md on Hugging Face.

    Examples
    --------
    >>> import evenhand
    >>> result = evenhand.audit({"sex": ["F", "M"] * 6, "hired": [1, 1, 0] * 4}, groups="sex", approved="hired")
    >>> "# Dataset card" in dataset_card(result)
    True
    """
    handover = handed_over(audit)
    audit = handover.audit
    t, table = Translator(lang), audit.table
    name, people = ", ".join(table.sources), int(table.people.sum())
    unexplained: dict[str, str | None] = {key.column: None for key in table.groups}
    personal = audit.personal_columns if isinstance(audit, GovernedAudit) else unexplained
    blocks = [
        *parts.notice(audit, t),
        Section(t("Origin"), [parts.answers(audit, ["data.source", "data.preparation", "data.label"], t)]),
        Section(t("Intended use"), [parts.answers(audit, ["system.name", "system.purpose", "system.owner"], t)]),
        data_section(audit, t),
        Section(t("Who is in the table"), _composition(handover, people, t)),
        Section(
            t("Personal and sensitive data"),
            [personal_table(personal, t), parts.answers(audit, ["legal.sensitive_data", "legal.safeguards"], t)],
        ),
        *parts.closing(audit, t),
    ]
    metadata = {
        "pretty_name": name or "audited table",
        "task_categories": ["tabular-classification"],
        "size_categories": [_SIZES[min(max(len(str(people)) - 3, 0), len(_SIZES) - 1)]],
        "tags": ["tabular", "fairness-audit", "evenhand"],
    }
    return markdown(Document(t("Dataset card: {name}", name=name) if name else t("Dataset card"), blocks), metadata)


def _composition(handover: Handover, people: int, t: Translator) -> list[Block]:
    audit = handover.audit
    has_outcome = audit.table.outcome_column is not None

    def cells(_: Breakdown, group: GroupResult) -> list[Cell]:
        outcomes = [rate_cell(group.rates["base_rate"], t), t.number(group.unknown_outcomes)] if has_outcome else []
        return [t.percent(group.n / people, 1), rate_cell(group.rates["selection"], t), *outcomes]

    views = [BreakdownView(audit, breakdown, t) for breakdown in audit.breakdowns[: len(audit.table.groups)]]
    headers = [t("Share of the table"), views[0].positive]
    headers += [t(RATE_NAMES["base_rate"]), t("Outcome unknown")] if has_outcome else []
    return [
        Paragraph(
            t(
                "People: {n}. Brackets hold {confidence} intervals.",
                n=audit.table.persons,
                confidence=as_set(audit.settings.confidence, t),
            )
        ),
        *(block for view in views for block in (*unknown_finding(view), *representation_finding(view))),
        *parts.by_group(handover, headers, cells, t),
    ]
