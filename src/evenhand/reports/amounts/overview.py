"""Page one of an audit of amounts, its summary, and the order of its report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from evenhand.auditing import AmountsAudit
from evenhand.i18n import Translator
from evenhand.reports import kind_parts, kinds
from evenhand.reports.amounts import evidence
from evenhand.reports.amounts.findings import Found, findings
from evenhand.reports.amounts.view import View, views
from evenhand.reports.audit.breakdown_view import MOST_TOLD
from evenhand.reports.audit.page_one import headline_without_gap, who_was_compared
from evenhand.reports.criteria import WORDING, remarks
from evenhand.reports.document import Block, Document, Section, Table, Tone
from evenhand.reports.form import Brief, NextStep
from evenhand.reports.words import CRITERION_NAMES, REASONS, rows_sentence, verdict_table

_MOST_ROWS = 6
_NOT_ASKED = ("no_control", "no_actual")


def summary(audit: AmountsAudit, t: Translator) -> Document:
    shown = views(audit, t)
    columns = shown[: len(audit.table.groups)]
    rows = [
        [
            view.name(each.group) if len(columns) > 1 else view.label(each.group),
            t.number(each.persons),
            *map(view.write, (each.mean.value, each.median.value)),
            view.write_gap(each.gap.value),
            t.number(each.ratio.value, 2),
            *(
                [view.write_gap(each.adjusted.gap.value if each.adjusted in view.adjusted and each.adjusted else None)]
                if audit.controls
                else []
            ),
            *([view.write_gap(each.mean_error.value if each.mean_error else None)] if audit.actual else []),
        ]
        for view in columns
        for each in view.largest(max(10 // len(columns), _MOST_ROWS))
    ]
    headers = [", ".join(view.by for view in columns), t("People"), t("Mean"), t("Median"), t("Gap"), t("Ratio")]
    headers += [t("Adjusted gap")] * bool(audit.controls) + [t("Mean error")] * bool(audit.actual)
    return kinds.summary(audit, _brief(shown, findings(shown)), [Table(headers, rows)] if rows else [], t)


def report(audit: AmountsAudit, t: Translator) -> Document:
    shown = views(audit, t)
    found = findings(shown)
    blocks: list[Block] = [*(each.block for each in found[MOST_TOLD:]), _verdicts(audit, t)]
    appendix = [*map(evidence.section, shown), _methods(shown[0])]
    return kinds.report(
        audit, t("Audit of amounts"), _brief(shown, found), [Section(t("Findings"), blocks)], appendix, t
    )


def _brief(shown: Sequence[View], found: Sequence[Found]) -> Brief:
    audit, t = shown[0].audit, shown[0].t
    columns, (headline, tone) = shown[: len(audit.table.groups)], _headline(audit, found, t)
    also = kind_parts.further_gaps((each.view.by for each in found[MOST_TOLD:] if each.verdict == "violated"), t)
    if any(view.breakdown.swayed for view in columns):
        also.append(t("A few very large amounts sway the means. Check them for slips, and read the medians too."))
    if any(each.criterion == "adjusted_parity" for each in found):
        also.append(" ".join([shown[0].adjusting.caution(), *shown[0].adjusting.entered()]))
    limit = 100 * audit.settings.exact_tolerance
    explained = [t("A gap counts when one group's mean is more than {tolerance}% below another's.", tolerance=limit)]
    if audit.is_percent:
        explained.append(t("That is a share of the mean: where it is 10%, {gap} points.", gap=limit / 10))
    return Brief(
        headline=headline,
        tone=tone,
        subject=list(_subject(columns[0])),
        findings=[each.block for each in found[:MOST_TOLD]],
        also=also,
        chart=evidence.chart(found[0].view if found else shown[0], _MOST_ROWS),
        sureness=list(_sureness(audit, found, t)),
        unjudged=list(dict.fromkeys(_unjudged(columns))),
        next_step=_next_step(audit, found, t),
        explained=explained,
    )


def _headline(audit: AmountsAudit, found: Sequence[Found], t: Translator) -> tuple[str, Tone]:
    if (
        found
        and found[0].verdict != "met"
        and (lead := next((each for each in found if each.clear and each.verdict != "met"), None))
    ):
        words = lead.title
        adjusted = next(
            (each for each in found if each.view is lead.view and each.criterion == "adjusted_parity"), None
        )
        if lead.criterion == "mean_parity" and adjusted:
            after = {
                "violated": t("A gap remains among people who are otherwise alike."),
                "met": t("Among people who are otherwise alike, no marked gap remains."),
            }
            words += " " + after.get(
                adjusted.verdict, t("Whether a marked gap remains among people who are otherwise alike stays open.")
            )
        return words, "bad" if lead.verdict == "violated" else "unsure"
    return headline_without_gap(audit, t)


def _subject(view: View) -> Iterator[str]:
    audit, table, t = view.audit, view.audit.table, view.t
    people = t.plural("{n} person", "{n} people", table.persons)
    if table.repeats:
        people = t("{n} amounts of {people}", n=int(table.people.sum()), people=people)
    yield who_was_compared(audit, t, people)
    if audit.better == "higher":
        yield t("A higher {amount} is better for a person.", amount=view.amount)
    else:
        yield t("A lower {amount} is better for a person.", amount=view.amount)
    if audit.actual:
        yield t("It is a prediction of {actual}.", actual=view.column(audit.actual))
    if table.weight_column:
        yield t("The figures are weighted by {column:q}.", column=view.column(table.weight_column))
    if table.rows.used < table.rows.read:
        yield rows_sentence(table.rows, t)


def _sureness(audit: AmountsAudit, found: Sequence[Found], t: Translator) -> Iterator[str]:
    if audit.settings.exact:
        yield t("These are exact figures, which speak for the people in this table alone.")
    elif found and (needed := found[0].view.breakdown.criteria[found[0].criterion].people_needed):
        yield t("With amounts like these, about {n} people in all would settle it.", n=needed)


def _unjudged(columns: Sequence[View]) -> Iterator[str]:
    t, settings = columns[0].t, columns[0].audit.settings
    for view in columns:
        refused = [view.adjusting.refusal(each) for each in view.adjusted if each.gap.value is None][:2]
        yield from refused
        for name, found in view.breakdown.criteria.items():
            yield from remarks(found, t)
            told = found.reason in _NOT_ASKED or (refused and name == "adjusted_parity")
            if found.verdict == "undefined" and found.reason and not told:
                yield kind_parts.undefined(view, [CRITERION_NAMES[name]], REASONS[found.reason])
        yield from kind_parts.left_out(replace(view, breakdown=view.whole))
    if hidden := [f"“{view.name(each.group)}”" for view in columns for each in view.hidden]:
        yield t("No figures are given for {groups}.", groups=hidden)
        yield t(
            "That keeps any figure from resting on fewer than {n} people. The verdicts use everybody.",
            n=settings.min_shown,
        )


def _next_step(audit: AmountsAudit, found: Sequence[Found], t: Translator) -> NextStep:
    again = partial(kind_parts.same_command, audit, "amounts", t)
    clear = {each.criterion for each in found if each.clear and each.verdict != "met"}
    if "error_parity" in clear:
        return NextStep(
            t("Ask the model's owner why it errs differently for these groups, then audit it again."), again()
        )
    if audit.verdict("adjusted_parity") == "violated":
        return NextStep(t("Review the amounts of the group that fares worse, since the controls leave a gap."))
    if "mean_parity" in clear and not audit.controls:
        return NextStep(
            t(
                "See whether the gap remains among people alike in what should set the amount: add --control for each "
                "such column."
            )
        )
    unsettled = [each for each in audit.judged if each.verdict == "inconclusive"]
    if any(each.reason for each in unsettled):
        return NextStep(t("Settle what keeps the verdict open, then audit again."))
    if unsettled and any(
        breakdown.swayed for breakdown in (audit.shown or audit).breakdowns[: len(audit.table.groups)]
    ):
        return NextStep(t("Check the largest amounts, then audit again."), again())
    if unsettled and not audit.settings.exact:
        return NextStep(
            t("Gather more amounts. Or, if only the people in this table matter, judge it exactly."), again(exact=True)
        )
    if "mean_parity" in clear:
        return NextStep(t("Ask why the groups differ in the controls, since that is where the gap arises."))
    return NextStep(t("Audit again whenever the amounts change."), again())


def _verdicts(audit: AmountsAudit, t: Translator) -> Table:
    criteria, required = audit.breakdowns[0].criteria, audit.settings.require
    asked = (name for name, found in criteria.items() if name in required or found.reason not in _NOT_ASKED)
    return verdict_table(audit, {name: WORDING[name].question for name in asked}, t)


def _methods(view: View) -> Section:
    t, audit = view.t, view.audit
    methods = [
        t(
            "A mean's interval is Student's, on its log where no amount is below 0. No group's spread is taken to be "
            "below the pooled one."
        ),
        t("People who tie at the edge of a quarter are shared out evenly between its two sides."),
    ]
    if audit.controls:
        methods.append(
            t(
                "Adjusted gaps are by least squares, with HC2 errors. The percentage and the verdict come from the "
                "logs of the "
                "amounts, unless some amount is 0 or less."
            )
        )
    if audit.actual:
        methods.append(
            t(
                "Error parity holds the gap in mean error to the tolerance, as a share of the mean actual amount, and "
                "the ratio "
                "of mean absolute errors to {limit}.",
                limit=audit.settings.ratio_limit,
            )
        )
    return kind_parts.closing(audit, [(t("Controls"), t.join(each.column for each in audit.controls))], methods, t)
