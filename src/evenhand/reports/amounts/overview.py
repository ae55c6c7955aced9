"""Page one of an audit of amounts, its summary, and the order of its report."""

from collections.abc import Iterator, Sequence
from typing import Any

from evenhand.auditing import AmountsAudit
from evenhand.governance import AUDIT_AMOUNTS
from evenhand.i18n import Translator
from evenhand.reports import kinds
from evenhand.reports.amounts import evidence
from evenhand.reports.amounts.findings import Found, findings
from evenhand.reports.amounts.view import View, views
from evenhand.reports.criteria import WORDING, remarks
from evenhand.reports.document import Block, Bullets, Cell, Document, Noted, Paragraph, Section, Table, Tone
from evenhand.reports.form import Brief, NextStep
from evenhand.reports.words import CRITERION_NAMES, REASONS, rows_sentence, verdict_badge

_MOST_TOLD = 3
_MOST_ROWS = 6
_NOT_ASKED = ("no_control", "no_actual")


def summary(audit: AmountsAudit, t: Translator) -> Document:
    shown = views(audit, t)
    columns = shown[: len(audit.table.groups)]
    rows = [
        [
            view.name(each.group) if len(columns) > 1 else view.label(each.group),
            t.number(each.persons),
            *map(view.write, (each.mean.value, each.median.value, each.gap.value)),
            t.number(each.ratio.value, 2),
            *(
                [view.write(each.adjusted.gap.value if each.adjusted in view.adjusted and each.adjusted else None)]
                if audit.controls
                else []
            ),
            *([view.write(each.mean_error.value if each.mean_error else None)] if audit.actual else []),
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
    blocks: list[Block] = [*(each.block for each in found[_MOST_TOLD:]), _verdicts(shown)]
    appendix = [*map(evidence.section, shown), _methods(shown[0])]
    return kinds.report(
        audit, t("Audit of amounts"), _brief(shown, found), [Section(t("Findings"), blocks)], appendix, t
    )


def _brief(shown: Sequence[View], found: Sequence[Found]) -> Brief:
    audit, t = shown[0].audit, shown[0].t
    columns, (headline, tone) = shown[: len(audit.table.groups)], _headline(shown, found)
    rest = list(dict.fromkeys(each.view.by for each in found[_MOST_TOLD:] if each.verdict == "violated"))
    also = [t("There are further gaps by {by}.", by=rest)] * bool(rest)
    if any(view.breakdown.swayed for view in columns):
        also.append(t("A few very large amounts sway the means. Check them for slips, and read the medians too."))
    return Brief(
        headline=headline,
        tone=tone,
        subject=list(_subject(columns)),
        findings=[each.block for each in found[:_MOST_TOLD]],
        also=[*also, *[shown[0].adjusting.caution()] * any(each.criterion == "adjusted_parity" for each in found)],
        chart=evidence.chart(found[0].view if found else shown[0], _MOST_ROWS),
        sureness=list(_sureness(audit, found, t)),
        unjudged=list(dict.fromkeys(_unjudged(columns))),
        next_step=_next_step(audit, found, t),
        explained=list(_explained(audit, t)),
        caution=t("An audit measures gaps. It does not show what causes them, or whether a system is lawful."),
    )


def _headline(shown: Sequence[View], found: Sequence[Found]) -> tuple[str, Tone]:
    t, verdicts = shown[0].t, {each.verdict for view in shown for each in view.breakdown.criteria.values()}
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
    if "inconclusive" in verdicts:
        return t("The data cannot tell whether every group is treated alike."), "unsure"
    if "met" in verdicts:
        return t("No group fares markedly worse than another, on anything that could be checked."), "good"
    return t("Nothing could be judged."), "neutral"


def _subject(columns: Sequence[View]) -> Iterator[str]:
    view = columns[0]
    audit, table, t, by = view.audit, view.audit.table, view.t, [each.by for each in columns]
    people = t.plural("{n} person", "{n} people", table.persons)
    if table.repeats:
        people = t("{n} amounts of {people}", n=int(table.people.sum()), people=people)
    if len(table.sources) == 1:
        yield t("{people} in {file}, compared by {by}.", people=people, file=table.sources[0], by=by)
    else:
        yield t("{people}, compared by {by}.", people=people, by=by)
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


def _explained(audit: AmountsAudit, t: Translator) -> Iterator[str]:
    settings = audit.settings
    yield t(
        "A gap counts when one group's mean is more than {tolerance}% below another's.",
        tolerance=100 * settings.exact_tolerance,
    )
    if not settings.exact:
        yield t(
            "Each claim is made with {confidence} confidence.",
            confidence=t.percent(settings.confidence, max(len(str(settings.confidence)) - 4, 0)),
        )


def _unjudged(columns: Sequence[View]) -> Iterator[str]:
    t, settings = columns[0].t, columns[0].audit.settings
    for view in columns:
        refused = [view.adjusting.refusal(each) for each in view.adjusted if each.gap.value is None][:2]
        yield from refused
        for name, found in view.breakdown.criteria.items():
            yield from remarks(found, t)
            told = found.reason in _NOT_ASKED or (refused and name == "adjusted_parity")
            if found.verdict == "undefined" and found.reason and not told:
                yield t(
                    "By {by}, {criterion} cannot be judged, because {reason}.",
                    by=view.by,
                    criterion=CRITERION_NAMES[name],
                    reason=REASONS[found.reason],
                )
        groups = view.breakdown.groups
        if small := [view.name(each.group) for each in groups if not each.compared and None not in each.group]:
            yield t(
                "Too few to judge, with under {n} people: {groups}.",
                n=settings.min_group,
                groups=[f"“{name}”" for name in small],
            )
        if unknown := sum(each.persons for each in groups if None in each.group):
            yield t.plural("For {n} person, {by} is unknown.", "For {n} people, {by} is unknown.", unknown, by=view.by)
    if hidden := [
        f"“{view.name(each.group)}”"
        for view in columns
        for at, each in enumerate(view.breakdown.groups)
        if at not in view.groups
    ]:
        yield t("No figures are given for {groups}.", groups=hidden)
        yield t(
            "That keeps any figure from resting on fewer than {n} people. The verdicts use everybody.",
            n=settings.min_shown,
        )


def _next_step(audit: AmountsAudit, found: Sequence[Found], t: Translator) -> NextStep:
    def again(**more: Any) -> Sequence[str]:
        if (request := audit.request) is None:
            return ()
        files, language = request.files if request.files_given else (), ["--lang", t.lang] * (t.lang != "en")
        return ["evenhand", "amounts", *files, *AUDIT_AMOUNTS.words({**request.given, **more}), *language]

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
    if (
        any(each.verdict == "inconclusive" for breakdown in audit.breakdowns for each in breakdown.criteria.values())
        and not audit.settings.exact
    ):
        return NextStep(
            t("Gather more amounts. Or, if only the people in this table matter, judge it exactly."), again(exact=True)
        )
    if "mean_parity" in clear:
        return NextStep(t("Ask why the groups differ in the controls, since that is where the gap arises."))
    return NextStep(t("Audit again whenever the amounts change."), again())


def _verdicts(shown: Sequence[View]) -> Table:
    t, required = shown[0].t, shown[0].audit.settings.require
    rows: list[list[Cell]] = [
        [
            Noted(t(WORDING[name].name), t(WORDING[name].question)),
            *(verdict_badge(view.breakdown.criteria[name].verdict, t) for view in shown),
        ]
        for name, found in shown[0].breakdown.criteria.items()
        if name in required or found.reason not in _NOT_ASKED
    ]
    return Table([t("Criterion"), *(view.by for view in shown)], rows, text_columns=range(len(shown) + 1))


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
    blocks = [Paragraph(rows_sentence(audit.table.rows, t)), Bullets([*map(t, audit.table.notes), *methods])]
    return Section(t("Data and methods"), blocks)
