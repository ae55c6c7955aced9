"""What suppression withholds, and what that means for the findings."""

from collections.abc import Iterator

from evenhand.auditing import DisplayNames
from evenhand.governance import GovernedAudit, Suppression
from evenhand.i18n import Translator
from evenhand.reports.document import Block, Bullets, Paragraph, Section
from evenhand.reports.words import LEFT_OUT_REASONS, group_name

_MOST_NAMED = 12


def notice(audit: GovernedAudit, t: Translator) -> list[str]:
    """What a reader must know of any figure."""
    record = audit.suppression
    if record is None:
        return []
    words = [t("Counts below {n} are withheld, along with any figure that would give one back.", n=record.least)]
    if record.pattern.withholds:
        words.append(t("The findings, and the choice of reference group, rest only on the groups that are shown."))
    if record.withholds and record.required:
        words.append(
            t("The required criteria were judged on everyone, so their verdicts can differ from the findings.")
        )
    return [*words, t("This protects one release: two releases on the same people can be subtracted from each other.")]


def brief(audit: GovernedAudit, t: Translator) -> list[Block]:
    items = list(_items(audit.suppression, audit.settings.display_names, t)) if audit.suppression else []
    return [Bullets(items)] if items else []


def section(audit: GovernedAudit, t: Translator) -> list[Section]:
    if audit.suppression is None:
        return []
    why = t(
        "A group is withheld if it has a small count of any decision or outcome, or if it could be subtracted from a "
        "total to find one. So a withheld group need not be small. Notes on reading the file are left out too."
    )
    listed = brief(audit, t) or [Paragraph(t("No count was that small."))]
    return [Section(t("What is withheld"), [*listed, Paragraph(why, "muted")])]


def _items(record: Suppression, display: DisplayNames, t: Translator) -> Iterator[str]:
    by = [column.name for column in record.pattern.columns]

    def names(at: int, part: str) -> list[str]:
        return [group_name(display.group([by[at]], [label]), t) for label in record.labels(at, part)]

    columns = record.pattern.columns
    for at, column in enumerate(columns):
        if groups := names(at, "set_aside"):
            yield t(
                "By {by}, the few people of {groups:q} are left out of every figure.",
                by=display.column(column.name),
                groups=groups,
            )
        if groups := names(at, "hidden"):
            yield t("By {by}, all figures for {groups:q} are withheld.", by=display.column(column.name), groups=groups)
        if groups := names(at, "outcomes_hidden"):
            yield t("By {by}, the outcomes of {groups:q} are withheld.", by=display.column(column.name), groups=groups)
    if len(columns) > 1 and any(column.touched for column in columns):
        yield t("In the intersection, every combination with one of those groups is withheld.")
    if combinations := [group_name(display.group(by, group), t) for group in record.combinations]:
        if len(combinations) > _MOST_NAMED:
            yield t("In the intersection, {n} combinations are withheld; the JSON names them.", n=len(combinations))
        else:
            yield t("In the intersection, these combinations are withheld: {groups:q}.", groups=combinations)
    if record.outcome:
        yield t("All outcomes are withheld, since even their totals hold a small count.")
    if record.scores:
        yield t("Figures on the score are withheld: calibration, mean scores, AUC and other thresholds.")
    if record.pattern.scoring_withheld:
        yield t("The scoring rates of Local Law 144 are withheld.")
    if record.strata:
        yield t("The comparison within each value of {by} is withheld.", by=record.strata)
    if record.rows and record.left_out:
        few = t("fewer than {n}", n=record.least)
        reasons = [
            f"{few if people is None else t.number(people)} ({t(LEFT_OUT_REASONS[reason])})"
            for reason, people in record.left_out.items()
        ]
        yield t("People who were left out are not counted by group. In all: {reasons}.", reasons=reasons)
