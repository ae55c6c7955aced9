"""The closing sections: what was read, with which settings, and how it was judged."""

from evenhand.auditing import Audit
from evenhand.i18n import Translator
from evenhand.reports.audit.breakdown_view import MOST_TABLE_ROWS, BreakdownView
from evenhand.reports.criteria import WORDING
from evenhand.reports.document import Block, Bullets, Facts, Paragraph, Section, Table
from evenhand.reports.words import (
    CRITERION_NAMES,
    LEFT_OUT_REASONS,
    breakdown_name,
    condition,
    group_name,
    positive_decision,
    rows_sentence,
)
from evenhand.tables import CountTable


def data_section(audit: Audit, t: Translator) -> Section:
    table, settings = audit.table, audit.settings
    names = settings.display_names
    renamed = [
        *names.columns.items(),
        *((f"{column} = {label}", name) for (column, label), name in names.labels.items()),
    ]
    facts = [
        (t("Data"), t.join(table.sources)),
        (t("Group columns"), t.join(key.column for key in table.groups)),
        (BreakdownView(audit, audit.breakdowns[0], t).positive, positive_decision(table, t)),
        (t("Outcome"), condition(table.outcome_column, t) if table.outcome_column else ""),
        (t("Score"), table.bins.column if table.bins else ""),
        *counting_facts(table, t),
        (t("Controls"), t.join(audit.controls)),
        (t("Lowest ratio allowed"), t.number(settings.ratio_limit)),
        (t("Tolerance"), t("{tolerance} percentage points", tolerance=100 * settings.exact_tolerance)),
        (t("Confidence"), as_set(settings.confidence, t)),
        (t("Smallest group compared"), t.number(settings.min_group)),
        (t("Chosen reference"), "; ".join(f"{column} = {label}" for column, label in settings.reference.items())),
        (t("Display names"), "; ".join(f"{shown} ({own})" for own, shown in renamed)),
        (t("Required criteria"), t.join(t(CRITERION_NAMES[name]) for name in settings.require)),
    ]
    blocks: list[Block] = [
        Facts([(name, value) for name, value in facts if value]),
        Paragraph(rows_sentence(audit.rows, t)),
    ]
    if table.rows.left_out:
        largest = sorted(table.rows.left_out, key=lambda left: -left.rows)[:MOST_TABLE_ROWS]
        least, by = settings.min_shown, [key.column for key in table.groups]
        few = t("fewer than {n}", n=least)
        rows = [
            [
                group_name(settings.display_names.group(by, left.group), t),
                t(LEFT_OUT_REASONS[left.reason]),
                *(few if left.people < least else t.number(n) for n in (left.rows, left.people)),
            ]
            for left in largest
        ]
        headers = [breakdown_name([key.column for key in table.groups]), t("Why left out"), t("Rows"), t("People")]
        blocks.append(Table(headers, rows, text_columns=(1,)))
    if table.notes:
        blocks.append(Section(t("Notes on the data"), [Bullets([t(note) for note in table.notes])]))
    return Section(t("Data and settings"), blocks)


def counting_facts(table: CountTable, t: Translator) -> list[tuple[str, str]]:
    return [
        (t("People in a row"), table.count_column or ""),
        (t("Person's id"), table.repeats.column if table.repeats else ""),
        (t("Sampling weight"), table.weight_column or ""),
        (t("Filter"), "; ".join(f"{column} = {t.join(values, 'or')}" for column, values in table.filters.items())),
    ]


def as_set(share: float, t: Translator) -> str:
    """A setting as a percentage, with every decimal that it was given."""
    return t.percent(share, max(len(str(share)) - 4, 0))


def methods_section(audit: Audit, t: Translator) -> Section:
    rows = [[t(WORDING[name].name), t(WORDING[name].question), t(WORDING[name].view)] for name in audit.criteria]
    views = t(
        "The applicant's view starts from what a person really does, and asks how they are treated. The institution's "
        "view starts from the decision or score, and asks what it means. The first two criteria take neither view: "
        "they ignore the outcome."
    )
    methods = [
        t("The rows are treated as independent draws from the people whom the system decides on."),
        t(
            "A rate's interval is Wilson's (1927). A ratio's combines two of them (Donner and Zou 2012); its test is "
            "Fisher's."
        ),
        t(
            "A verdict's interval combines exact intervals (Clopper and Pearson 1934; Newcombe 1998), and allows for "
            "the number of pairs of groups. Each criterion and breakdown is judged on its own."
        ),
        t(
            "A finding compares a group with the chosen reference, or else with the largest group that fares clearly "
            "better. Its people are the gap times the group's number of such people in this table."
        ),
        t("The number of people that would settle a verdict assumes the same mix of groups and the same rates."),
        t(
            "Unless one is chosen, the reference group has the highest favourable rate among groups of 30 people or "
            "more."
        ),
    ]
    if audit.settings.exact:
        methods[0] = t("The table is taken as everybody of interest, so verdicts follow its own figures.")
        del methods[4], methods[2]
    elif audit.table.repeats:
        methods[0] = t("People are treated as independent draws, and intervals allow for each one's repeated rows.")
    if (least := audit.settings.min_shown) > 1:
        methods.append(
            t(
                "No figure rests on fewer than {n} people, or gives such a figure back by subtraction. A dash may "
                "stand "
                "for one that would. The verdicts use everybody.",
                n=least,
            )
        )
    if audit.scale:
        methods.append(
            t(
                "Calibration uses up to ten score bands of about equal size. The balances are gaps in mean score as a "
                "share of the score's range (intervals after Gaffke 2005; for AUC, Newcombe 2006)."
            )
        )
    if audit.table.weight_column:
        methods.append(
            t("Rates are weighted, and intervals use the effective sample size (Kish 1965). Counts are of people.")
        )
    limits = t(
        "An audit measures gaps. It does not show their cause, it cannot tell whether the recorded outcome is itself "
        "biased, and it does not say whether a system is lawful."
    )
    table = Table([t("Criterion"), t("What it asks"), t("Whose view")], rows, text_columns=(1, 2))
    return Section(t("Methods"), [table, Paragraph(views), Bullets(methods), Paragraph(limits)])
