"""The tables of New York City's Local Law 144, in the report and as a summary to publish."""

from collections.abc import Iterator

from evenhand.auditing import STEADY_GROUP, Audit, DisplayNames, Group
from evenhand.errors import InputError
from evenhand.governance import QUESTIONS, Category, GovernedAudit, Law144, RateTable
from evenhand.i18n import Translator, msg
from evenhand.reports import html
from evenhand.reports.audit.findings import gap_badge
from evenhand.reports.document import (
    Block,
    Callout,
    Cell,
    Document,
    Facts,
    KeyFinding,
    Noted,
    Paragraph,
    Section,
    Table,
)
from evenhand.reports.governance import withheld
from evenhand.reports.governance.plan import answer_text
from evenhand.reports.words import VERDICT_NAMES, breakdown_name, group_name

_DECIMALS = 3


def public_summary(audit: Audit, lang: str = "en") -> str:
    """The summary that Local Law 144 asks to be published: its tables, then its dates and sources. No verdicts.

    Parameters
    ----------
    audit
        An audit with ``profile="ll144"``. Its plan supplies the answers, and any that are missing show as open items.
    lang
        "en" or "tr".

    Returns
    -------
    str
        One self-contained HTML page.

    Examples
    --------
    >>> import evenhand
    >>> table = {"sex": ["F", "F", "M", "M"], "hired": [1, 0, 1, 1]}
    >>> "0.500" in public_summary(evenhand.audit(table, groups="sex", approved="hired", profile="ll144"))
    True
    """
    if not isinstance(audit, GovernedAudit) or audit.law144 is None:
        message = msg("{flag} is a part of Local Law 144. Add --profile ll144.", flag="--public-summary")
        raise InputError(message, "public_summary")
    t, law = Translator(lang), audit.law144
    notes = [*_definitions(audit, law, t), _choices(t), *withheld.notice(audit, t)]
    blocks: list[Block] = [
        *(Callout(words, "unsure") for words in doubts(audit, t)),
        *_rate_sections(audit, law, t),
        Section(t("About this audit"), [_facts(audit, law, t, "legal.auditor"), Paragraph(" ".join(notes), "muted")]),
    ]
    subtitle = " · ".join(filter(None, [audit.answers.get("system.name"), t.date(audit.provenance.date)]))
    return html.page(Document(t("Bias audit: summary of results"), blocks, subtitle), t)


def doubts(audit: GovernedAudit, t: Translator) -> list[str]:
    if audit.law144 is None or (audit.law144.sex and audit.law144.race):
        return []
    words = t(
        "Local Law 144 asks for both sex and race or ethnicity, and these tables are not known to have both. "
        "--sex-column and --race-column say which columns those are."
    )
    return [words]


def exposure(audit: GovernedAudit, t: Translator) -> list[str]:
    """For whoever hands the tables over, since every other figure spares so few people."""
    least, tables = audit.settings.min_shown, audit.law144.tables if audit.law144 else ()
    words = t(
        "The Local Law 144 tables do show the results of fewer than {n} people. Before you publish them, consider "
        "--suppress.",
        n=least,
    )
    return [words] if any(each.n < least for table in tables for each in table.categories) else []


def scoring_verdicts(audit: GovernedAudit, t: Translator) -> list[Paragraph]:
    """What the table of verdicts, which is of the decisions, leaves out of the gate."""
    names = audit.settings.display_names
    found = [f"{breakdown_name(gap.by, names)}: {t(VERDICT_NAMES[gap.verdict])}" for gap in audit.scoring_gaps]
    text = t(
        "That table is of the decisions. On the scores, the four-fifths rule gives: {found}.", found="; ".join(found)
    )
    return [Paragraph(text)] if found else []


def scoring_findings(audit: GovernedAudit, t: Translator) -> list[KeyFinding]:
    """The gaps in scores of a tool that also decides. Page one gives only figures that may be handed over."""
    gaps, names, found = audit.scoring_gaps, audit.settings.display_names, []
    tables = {table.by: table for table in audit.law144.scoring} if audit.law144 else {}
    for gap in [gap for gap in gaps if len(gap.by) == 1 and gap.verdict == gaps[0].verdict] or gaps[:1]:
        table = tables.get(gap.by)
        shown = {each.group: each for each in (table.categories if table else ()) if each.n >= audit.settings.min_shown}
        title, sentences = t("The scores are uneven by {by}.", by=breakdown_name(gap.by, names)), []
        if table and (own := shown.get(gap.group)) and (other := shown.get(gap.against)):
            a, b = (_name(each.group, table, names, t) for each in (own, other))
            title = t("{a:q} people get worse scores than {b:q} people.", a=a, b=b)
            low, high = sorted((own.rate, other.rate))
            figures = {"p": own.rate, "q": other.rate, "ratio": low / high}
            sentences = [
                t("{p:.0%} score above the median, against {q:.0%}: a scoring ratio of {ratio:.3f}.", **figures)
            ]
        found.append(KeyFinding(gap_badge(gap.verdict, t), title, sentences))
    return found


def _thin_reference(table: RateTable, names: DisplayNames, t: Translator) -> Iterator[str]:
    """Why these ratios can be far below the audit's own."""
    for each in table.categories:
        if each.group == table.reference and each.n < STEADY_GROUP:
            name = _name(each.group, table, names, t)
            yield t.plural(
                "The ratios are to the rate of {group:q}, which rests on only {n} person.",
                "The ratios are to the rate of {group:q}, which rests on only {n} people.",
                each.n,
                group=name,
            )


def _name(group: Group, table: RateTable, names: DisplayNames, t: Translator) -> str:
    return group_name(names.group(table.by, group), t)


def brief(audit: GovernedAudit, t: Translator) -> list[Block]:
    law, names = audit.law144, audit.settings.display_names
    if law is None or not law.tables:
        return []

    def lowest(table: RateTable) -> Cell:
        rated = [category for category in table.categories if category.impact_ratio is not None]
        if len(rated) < 2:
            return t.number(None)
        least = min(rated, key=lambda category: category.rate)
        return Noted(t.number(least.impact_ratio, _DECIMALS), _name(least.group, table, names, t))

    kinds = {t("Selection rate"): law.selection, t("Scoring rate"): law.scoring}
    kinds = {title: tables for title, tables in kinds.items() if tables}
    rows = [[breakdown_name(tables[0].by, names), *map(lowest, tables)] for tables in zip(*kinds.values(), strict=True)]
    blocks: list[Block] = [Table([t("Lowest impact ratio"), *kinds], rows, text_columns=(1, 2))]
    thin = dict.fromkeys(words for each in (*law.selection, *law.scoring) for words in _thin_reference(each, names, t))
    blocks += (Paragraph(words, "muted") for words in thin)
    if thin and not law.exclude_rare:
        blocks.append(Paragraph(t("--exclude-rare leaves categories under 2% out of the ratios."), "muted"))
    return [Section(t("Local Law 144 tables"), blocks)]


def section(audit: GovernedAudit, t: Translator) -> list[Section]:
    law = audit.law144
    if law is None:
        return []
    blocks: list[Block] = [
        Paragraph(" ".join(_definitions(audit, law, t))),
        *_rate_sections(audit, law, t),
        _facts(audit, law, t),
        Paragraph(_choices(t), "muted"),
    ]
    return [Section(t("Local Law 144 tables"), blocks)]


def _facts(audit: GovernedAudit, law: Law144, t: Translator, *more: str) -> Facts:
    asked = ["data.source", "data.historical", "system.in_use_since", *["legal.exclusion"] * law.excludes, *more]
    answers = [(t(QUESTIONS[name].title), answer_text(name, audit.answers, t) or t("open item")) for name in asked]
    return Facts([(t("Date of the audit"), t.date(audit.provenance.date)), *answers])


def _definitions(audit: GovernedAudit, law: Law144, t: Translator) -> Iterator[str]:
    if law.selection:
        yield t("To be selected is to get the favourable decision.")
    if law.scoring:
        yield t("The scoring rate is the share of a category that scores strictly above the median of everyone.")
        if law.median is not None:
            yield t("The median is {median}.", median=law.median)
        if audit.table.threshold is not None and (audit.table.direction == "flag") != audit.table.below:
            yield t("Here a high score harms the person, so a high scoring rate is no advantage.")
    yield t(
        "Each ratio is a category's rate over the highest rate that is not excluded, however small that category is. "
        "The rule sets no threshold, and no pass or fail."
    )


def _choices(t: Translator) -> str:
    return t(
        "Where the rule is silent, these tables choose: people of unknown category count in the median and in the "
        "base of the 2%, an excluded category is never the reference, and sampling weights are ignored."
    )


def _rate_sections(audit: GovernedAudit, law: Law144, t: Translator) -> list[Section]:
    kinds = [
        (t("Selection rate"), t("Selected"), law.selection),
        (t("Scoring rate"), t("Above the median"), law.scoring),
    ]
    names = audit.settings.display_names
    return [
        Section(rate, [_table(table, counted, rate, names, t) for table in tables])
        for rate, counted, tables in kinds
        if tables
    ]


def _table(table: RateTable, counted: str, rate: str, names: DisplayNames, t: Translator) -> Section:
    rows: list[list[Cell]] = [
        [
            _name(each.group, table, names, t),
            t.number(each.n),
            t.number(each.count),
            t.percent(each.rate, 1),
            _ratio(each, t),
        ]
        for each in table.categories
    ]
    if table.unknown is None:
        notes = [t("The number of people of unknown category is withheld.")]
    else:
        notes = [t("People of unknown category, who are not in this table: {n}.", n=table.unknown)]
    notes += _thin_reference(table, names, t)
    if not table.complete:
        notes.append(t("Some categories are withheld, so the ratios are to the highest rate that is shown."))
    headers = [breakdown_name(table.by, names), t("People"), counted, rate, t("Impact ratio")]
    return Section("", [Table(headers, rows), Paragraph(" ".join(notes), "muted")], "kept" * (len(rows) < 20))


def _ratio(category: Category, t: Translator) -> Cell:
    return t("excluded: under 2%") if category.excluded else t.number(category.impact_ratio, _DECIMALS)
