"""The model card, with the sections of Mitchell et al. (2019) and Hugging Face's front matter."""

from collections.abc import Iterator
from typing import Any

from evenhand.auditing import Audit, Breakdown, GroupResult, RateName
from evenhand.governance import Handover, handed_over
from evenhand.i18n import Translator
from evenhand.reports.audit.breakdown_view import BreakdownView, breakdown_views
from evenhand.reports.audit.findings import key_finding
from evenhand.reports.audit.groups import ratio_cell
from evenhand.reports.audit.methods import as_set
from evenhand.reports.audit.overview import verdict_blocks
from evenhand.reports.cards import _parts as parts
from evenhand.reports.cards._markdown import markdown
from evenhand.reports.document import Block, Bullets, Cell, Document, Paragraph, Section
from evenhand.reports.required import gate_sentences
from evenhand.reports.words import (
    RATE_NAMES,
    breakdown_name,
    group_name,
    number_cell,
    rate_cell,
    rows_sentence,
)

_MOST_FINDINGS = 20
_ERROR_RATES: tuple[RateName, ...] = ("accuracy", "tpr", "fpr", "ppv")
#: Hugging Face's own names, where it has one.
_METRIC_TYPES: dict[RateName, str] = {
    "selection": "selection_rate",
    "accuracy": "accuracy",
    "tpr": "recall",
    "fpr": "false_positive_rate",
    "ppv": "precision",
}


def model_card(audit: Audit, lang: str = "en") -> str:
    """An audit as a model card in Markdown, with results by group and intersection, and the plan's answers.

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
    >>> "# Model card" in model_card(result)
    True
    """
    handover = handed_over(audit)
    audit = handover.audit
    t, name = Translator(lang), parts.answers_of(audit).get("system.name")

    def answers(*names: str) -> Block:
        return parts.answers(audit, names, t)

    views = breakdown_views(audit, t)
    factors = t("Results are given by {breakdowns}.", breakdowns=[view.by for view in views])
    metrics = t(
        "Brackets hold {confidence} intervals. An impact ratio is a group's rate of the favourable decision over the "
        "reference group's. A criterion is met when the data rule out a gap above {tolerance} percentage points, or "
        "for the four-fifths rule a ratio below {limit}.",
        limit=audit.settings.ratio_limit,
        confidence=as_set(audit.settings.confidence, t),
        tolerance=100 * audit.settings.exact_tolerance,
    )
    caveat = t("These figures describe one table. They show gaps, not their causes, and not what is lawful.")
    blocks = [
        *parts.notice(audit, t),
        Section(t("Model details"), [answers("system.owner", "system.version", "system.in_use_since", "system.logic")]),
        Section(t("Intended use"), [answers("system.purpose", "legal.risk_tier")]),
        Section(t("Factors"), [Paragraph(factors)]),
        Section(
            t("Metrics"),
            [
                Paragraph(f"{views[0].reading} {metrics}"),
                answers("fairness.criterion", "fairness.why"),
            ],
        ),
        Section(t("Evaluation data"), [answers("data.source", "data.label"), Paragraph(rows_sentence(audit.rows, t))]),
        Section(t("Training data"), [answers("data.training")]),
        Section(t("Findings"), _findings(audit, t)),
        Section(t("Results by group"), _results(handover, t)),
        Section(
            t("Ethical considerations"),
            [
                answers(
                    "fairness.harms", "fairness.mitigation", "fairness.consulted", "oversight.human", "oversight.appeal"
                )
            ],
        ),
        Section(t("Caveats"), [answers("system.limits", "oversight.monitoring"), Paragraph(caveat)]),
        Section(t("Sign-off"), [answers("sign_off.name", "sign_off.date")]),
        *parts.closing(audit, t),
    ]
    title = t("Model card: {name}", name=name) if name else t("Model card")
    return markdown(Document(title, blocks), _metadata(audit, name))


def _findings(audit: Audit, t: Translator) -> list[Block]:
    views = {view.breakdown.by: view for view in breakdown_views(audit, t)}
    told = [key_finding(views[each.by], each) for each in audit.findings[:_MOST_FINDINGS]]
    sentences = [" ".join([each.title, *each.sentences]) for each in told]
    if (more := len(audit.findings) - _MOST_FINDINGS) > 0:
        sentences.append(t("Further findings, which touch fewer people: {n}. --json has all.", n=more))
    gate = map(Paragraph, gate_sentences(audit, t))
    return [*([Bullets(sentences)] if sentences else []), *gate, *verdict_blocks(list(views.values()), t)]


def _results(handover: Handover, t: Translator) -> list[Section]:
    audit = handover.audit
    rates = _ERROR_RATES if audit.table.outcome_column else ()

    def cells(breakdown: Breakdown, group: GroupResult) -> list[Cell]:
        return [
            rate_cell(group.rates["selection"], t),
            ratio_cell(BreakdownView(audit, breakdown, t), group),
            *(rate_cell(group.rates[rate], t) for rate in rates),
            *([number_cell(group.scores.auc, t)] if group.scores else []),
        ]

    headers = [breakdown_views(audit, t)[0].positive, t("Impact ratio"), *(t(RATE_NAMES[rate]) for rate in rates)]
    return parts.by_group(handover, [*headers, *(["AUC"] if audit.scale else [])], cells, t)


def _metadata(audit: Audit, name: str | None) -> dict[str, Any]:
    """Machines read this part, so it is the same in every language."""
    metadata: dict[str, Any] = {"pipeline_tag": "tabular-classification", "tags": ["fairness-audit", "evenhand"]}
    if metrics := list(_metrics(audit)):
        dataset = {"type": "custom", "name": ", ".join(audit.table.sources) or "audited table"}
        result = {"task": {"type": "tabular-classification"}, "dataset": dataset, "metrics": metrics}
        metadata["model-index"] = [{"name": name or "unnamed model", "results": [result]}]
    return metadata


def _metrics(audit: Audit) -> Iterator[dict[str, Any]]:
    t = Translator("en")
    for breakdown in audit.breakdowns:
        for _, group in BreakdownView(audit, breakdown, t).rows():
            figures = [(kind, t(RATE_NAMES[rate]), group.rates[rate].value) for rate, kind in _METRIC_TYPES.items()]
            figures.append(("impact_ratio", t("Impact ratio"), group.impact_ratio.value))
            # The format has no field for a group, so the metric's name carries it.
            whose = f"{breakdown_name(breakdown.by)}: {group_name(group.group, t)}"
            for kind, title, value in figures:
                if value is not None:
                    yield {"type": kind, "name": f"{title} ({whose})", "value": value}
