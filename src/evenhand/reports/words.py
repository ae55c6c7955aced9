"""The names of groups, rates, criteria and verdicts, and what became of the rows: the same in every report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from evenhand.auditing import MIN_SHOWN
from evenhand.i18n import Message, Translator, msg
from evenhand.reports.criteria import WORDING
from evenhand.reports.document import Badge, Cell, Noted, Paragraph, Table, Tone

if TYPE_CHECKING:
    from evenhand.auditing import Audited, CriterionName, DisplayNames, Estimate, RateName, Reason, Verdict
    from evenhand.tables import CountTable, Direction, LeftOutReason, RowAccount, YesNo

_MOST_VALUES = 4

CRITERION_NAMES: dict[CriterionName, Message] = {name: wording.name for name, wording in WORDING.items()}
RATE_NAMES: dict[RateName, Message] = {
    "selection": msg("Selection rate"),
    "favourable": msg("Favourable rate"),
    "base_rate": msg("Base rate"),
    "tpr": msg("True positive rate"),
    "fpr": msg("False positive rate"),
    "fnr": msg("False negative rate"),
    "ppv": msg("Positive predictive value"),
    "npv": msg("Negative predictive value"),
    "accuracy": msg("Accuracy"),
}
VERDICT_NAMES: dict[Verdict, Message] = {
    "met": msg("met"),
    "violated": msg("violated"),
    "inconclusive": msg("inconclusive"),
    "undefined": msg("undefined"),
}
VERDICT_TONES: dict[Verdict, Tone] = {
    "met": "good",
    "violated": "bad",
    "inconclusive": "unsure",
    "undefined": "neutral",
}
#: Why a figure is undefined.
REASONS: dict[Reason, Message] = {
    "no_outcome": msg("no outcome column was given (--outcome)"),
    "no_score": msg("no score column was given (--score)"),
    "no_people": msg("nobody in the group has any weight"),
    "no_known_outcomes": msg("no outcome is known"),
    "outcomes_follow_decision": msg("outcomes are known for only one of the two decisions"),
    "no_actual_positives": msg("nobody had the outcome"),
    "no_actual_negatives": msg("everybody had the outcome"),
    "no_positive_decisions": msg("nobody got the positive decision"),
    "no_negative_decisions": msg("everybody got the positive decision"),
    "nobody_favoured": msg("nobody got the favourable decision"),
    "one_decision": msg("everybody in the table has the same decision"),
    "one_decision_kept": msg("--where keeps only people with the same decision"),
    "reference_never_favoured": msg("nobody in the reference group got the favourable decision"),
    "one_group": msg("there are fewer than two groups to compare"),
    "one_score": msg("everybody has the same score"),
    "no_shared_band": msg("no other group has similar scores"),
    "unknown_group": msg("people of unknown group could reverse it"),
    "left_out": msg("rows that were left out could reverse it"),
    "outcome_reversed": msg("the outcome may be named the wrong way round"),
    "outcomes_doubted": msg("the outcomes of the refused may have been filled in"),
    "rare_class": msg("a rare class is given very unevenly"),
    "uneven_follow_up": msg("outcomes are known more often after one decision than after the other"),
    "no_overlap": msg("too few of their people are alike in the controls"),
    "decided_by_controls": msg("the controls alone settle every decision"),
    "too_many_groups": msg("a regression takes at most 100 groups"),
    "no_control": msg("no control was given (--control)"),
    "no_actual": msg("no column of actual amounts was given (--actual)"),
    "all_zero": msg("every amount is 0"),
    "no_actual_class": msg("no column of actual classes was given (--actual)"),
    "actual_follows_class": msg("the actual class is known only where certain classes were given"),
    "absent_class": msg("a group has nobody of some class"),
    "class_is_group": msg("these groups are the actual classes themselves"),
    "uneven_blanks": msg("some groups are given no class far more often"),
    "uneven_amounts": msg("some groups have an amount less often"),
    "uneven_controls": msg("some groups lack a control's number more often"),
    "uneven_ranks": msg("some groups have a rank less often"),
    "no_shared_query": msg("the groups never meet in one list"),
    "opposite_gaps": msg("gaps in opposite directions cancel out"),
    "withheld": msg("figures are withheld to protect small groups"),
}
LEFT_OUT_REASONS: dict[LeftOutReason, Message] = {
    "filtered": msg("outside the filter"),
    "missing_decision": msg("no decision"),
    "missing_score": msg("no score"),
    "missing_count": msg("no count"),
    "missing_weight": msg("no weight"),
    "missing_date": msg("no date"),
    "missing_number": msg("no number"),
    "missing_query": msg("no query"),
}


def group_name(group: Sequence[str | None], t: Translator) -> str:
    return " · ".join(t("(unknown)") if label is None else label for label in group)


def breakdown_name(by: Sequence[str], names: DisplayNames | None = None) -> str:
    return " × ".join(map(names.column, by) if names else by)


def verdict_badge(verdict: Verdict, t: Translator) -> Badge:
    return Badge(t(VERDICT_NAMES[verdict]), VERDICT_TONES[verdict])


def decision_names(direction: Direction, t: Translator) -> tuple[str, str]:
    """Headings for the positive decision and the negative one."""
    return (t("Approved"), t("Refused")) if direction == "approve" else (t("Flagged"), t("Not flagged"))


def few_note(least: int, t: Translator) -> str:
    return t("A figure that would rest on fewer than {n} people is left out. --json has it.", n=least)


def tiny_groups_note(people: float, t: Translator, least: int = MIN_SHOWN.default) -> list[Paragraph]:
    """For a report whose figures leave out the groups that are too small to show."""
    words = msg("Groups of fewer than {least} people are left out of these figures: {n} in all. --json has them.")
    return [Paragraph(t(words, least=least, n=people), "muted")] if people else []


def rate_cell(estimate: Estimate, t: Translator) -> Cell:
    """A percentage over its interval."""
    if estimate.value is None:
        return t.percent(None)
    return Noted(t.percent(estimate.value, 1), f"{t.percent(estimate.low, 1)}–{t.percent(estimate.high, 1)}")


def number_cell(estimate: Estimate, t: Translator, decimals: int = 2) -> Cell:
    """A number over its interval, if it has one."""
    if estimate.value is None or estimate.low is None:
        return t.number(estimate.value, decimals)
    return Noted(t.number(estimate.value, decimals), number_range(estimate.low, estimate.high, t, decimals))


def points(share: float | None, t: Translator, decimals: int = 1) -> str:
    """A gap between rates in percentage points."""
    return t.number(None if share is None else 100 * share, decimals)


def number_range(low: float | None, high: float | None, t: Translator, decimals: int = 2) -> str:
    """ "0.74–0.85". A missing upper end is unbounded."""
    return f"{t.number(low, decimals)}–{'∞' if high is None else t.number(high, decimals)}"


def condition(column: YesNo, t: Translator, names: DisplayNames | None = None, *, yes: bool = True) -> str:
    """The values that were read as yes, or as no: "deny = no"."""
    name, read = names.column(column.column) if names else column.column, column.yes if yes else column.no
    if column.side_by_side:
        return t("a count under {columns:q}", columns=read)
    if not read and column.values:
        return f"{name} {'=' if yes else '≠'} {t.join(column.values, 'or')}"
    if occurring := read or (*column.yes, *column.no):
        values = (value or t("(blank)") for value in occurring)
        return f"{name} {'=' if read else '≠'} {t.join(values, 'or', most=_MOST_VALUES, kept=_MOST_VALUES)}"
    # Suppressed and older counts do not say how yes and no were written.
    return t("a yes in {column}", column=name) if yes else t("a no in {column}", column=name)


def positive_decision(table: CountTable, t: Translator, names: DisplayNames | None = None) -> str:
    """The test that makes a decision positive: "score ≥ 5"."""
    if table.decision_column:
        return condition(table.decision_column, t, names)
    score = table.bins.column if table.bins else ""
    return f"{names.column(score) if names else score} {'<' if table.below else '≥'} {t.number(table.threshold)}"


def favourable_sentence(table: CountTable, t: Translator, names: DisplayNames | None = None) -> str:
    """Which decision is good for the person, and how it was read. Every ratio depends on it."""
    yes, approves = positive_decision(table, t, names), table.direction == "approve"
    if table.decision_column is None:
        flagged = msg("Being flagged harms a person, and here means {yes}.")
        return t(msg("Being approved helps a person, and here means {yes}.") if approves else flagged, yes=yes)
    approved = msg("Being approved helps a person, and here means {yes}; refused means {no}.")
    flagged = msg("Being flagged harms a person, and here means {yes}; not flagged means {no}.")
    return t(approved if approves else flagged, yes=yes, no=condition(table.decision_column, t, names, yes=False))


def rows_sentence(rows: RowAccount | None, t: Translator) -> str:
    """What became of every row."""
    if rows is None:
        return t("The numbers of rows read and left out are withheld.")
    if rows.used == rows.read:
        return t.plural("The one row was used.", "All {n} rows were used.", rows.read)
    reasons = [f"{t.number(count)} ({t(LEFT_OUT_REASONS[reason])})" for reason, count in rows.by_reason().items()]
    return t("Rows used: {used} of {read}. Left out: {reasons}.", used=rows.used, read=rows.read, reasons=reasons)


def verdict_table(audit: Audited[Any], questions: Mapping[CriterionName, Message], t: Translator) -> Table:
    """Each criterion with its question, and its verdict in every breakdown."""
    headers = [t("Criterion"), *(breakdown_name(each.by, audit.settings.display_names) for each in audit.breakdowns)]
    rows: list[list[Cell]] = [
        [
            Noted(t(CRITERION_NAMES[name]), t(asks)),
            *(verdict_badge(each.criteria[name].verdict, t) for each in audit.breakdowns),
        ]
        for name, asks in questions.items()
    ]
    return Table(headers, rows, text_columns=range(len(headers)))
