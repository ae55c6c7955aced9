"""The summary and report of an audit of classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from evenhand.auditing import ClassesAudit, ClassesBreakdown, Criterion, Group, GroupClasses, Pair, Rate
from evenhand.governance import beside_total, safe_in_turn
from evenhand.i18n import Translator, msg
from evenhand.reports import kind_parts as parts, kinds
from evenhand.reports.audit.breakdown_view import MOST_BARS, MOST_TABLE_ROWS, MOST_TOLD, GroupsView
from evenhand.reports.audit.findings import gap_badge
from evenhand.reports.document import (
    Block,
    Cell,
    Document,
    Intervals,
    KeyFinding,
    Mark,
    Panel,
    Paragraph,
    Section,
    Shaded,
    Table,
)
from evenhand.reports.form import Brief
from evenhand.reports.words import few_note, points, rate_cell, verdict_table

#: In the order in which their findings are told.
_QUESTIONS = {
    "accuracy_parity": msg("Is the class right equally often in every group?"),
    "equal_opportunity": msg("Among people who belong in a class, is every group put there equally often?"),
    "demographic_parity": msg("Is every group given each class equally often?"),
}
_MOST_CLASSES, _MOST_IN_TERMINAL, _MOST_ROWS = 10, 5, 12
#: Each group's classes whose recall is withheld. None stands for its accuracy, and takes them all.
Hidden = dict[Group, set[str | None]]


@dataclass(frozen=True, eq=False)
class _View:
    audit: ClassesAudit
    breakdown: ClassesBreakdown
    words: GroupsView
    hidden: Hidden

    def class_name(self, name: str) -> str:
        return self.audit.settings.display_names.labels.get((self.audit.predicted, name), name)

    def accuracy(self, group: GroupClasses) -> Rate:
        return Rate() if None in self.hidden[group.group] else group.accuracy

    def recalls(self, group: GroupClasses) -> dict[str, Rate]:
        rates = {name: each.recall for name, each in group.classes.items() if each.recall.total}
        return {name: rate for name, rate in rates.items() if not {name, None} & self.hidden[group.group]}

    def classes(self, most: int) -> list[str]:
        """Those in a finding, then the largest."""
        names, groups = self.audit.classes, self.breakdown.groups
        told = {
            names[at]
            for found in self.breakdown.criteria.values()
            if (pair := _pair(found)) and isinstance(at := pair.part, int)
        }
        size = {name: sum(each.classes[name].selection.count for each in groups) for name in names}
        return sorted(sorted(names, key=lambda name: (name not in told, -size[name]))[:most], key=names.index)

    def rows(self, most: int) -> list[tuple[int, GroupClasses]]:
        told = [
            at
            for found in self.breakdown.criteria.values()
            if (pair := _pair(found))
            for at in (pair.lower, pair.higher)
        ]
        return [(at, self.breakdown.groups[at]) for at in parts.largest(self.breakdown.groups, most, told)]


@dataclass(frozen=True)
class _Found:
    view: _View
    criterion: Criterion
    block: KeyFinding


def _views(audit: ClassesAudit, t: Translator) -> list[_View]:
    views = zip(parts.views(audit, audit.shown, t), _hidden(audit), strict=True)
    return [_View(audit, words.breakdown, words, hidden) for words, hidden in views]


def _people(group: GroupClasses, rows: int) -> int:
    return max(rows * group.persons // group.n, rows > 0)


def _hidden(audit: ClassesAudit) -> Iterator[Hidden]:
    """A group's accuracy is the total of its classes. With several columns, each also gives the others' totals."""
    if not audit.shown:
        return
    least, finest, anywhere = audit.settings.min_shown, audit.shown[-1], set[str | None]()
    known = {each.group: _people(each, each.accuracy.total) for each in finest.groups}
    (accurate,) = safe_in_turn(finest.by, [known], least)
    for breakdown in audit.shown:
        sizes = {
            each.group: {name: _people(each, each.classes[name].recall.total) for name in audit.classes}
            for each in sorted(breakdown.groups, key=lambda each: each.n)
        }
        thin: Hidden = {
            group: {
                name
                for name, shown in zip(own, beside_total([*own.values()], least), strict=True)
                if own[name] and not shown
            }
            for group, own in sizes.items()
        }
        hidden = {
            group: names | ({None} if (breakdown.by, group) not in accurate else set()) for group, names in thin.items()
        }
        for group, names in thin.items() if len(finest.by) > 1 else ():
            anywhere |= names
            thick = (other for other, own in sizes.items() if all(own[str(name)] >= least for name in names))
            for other in [*islice((other for other in thick if other != group), 1)] or sizes:
                hidden[other] |= names
        yield {group: names | anywhere for group, names in hidden.items()} if len(breakdown.by) > 1 else hidden


def _pair(found: Criterion) -> Pair | None:
    return found.clearest if found.verdict == "violated" else found.widest if found.observed is False else None


def _findings(audit: ClassesAudit, t: Translator) -> tuple[list[_Found], list[KeyFinding]]:
    """The clear gaps, or with none the widest open one, and what is told of them. That includes any without figures."""
    views, unshown = {view.breakdown.by: view for view in _views(audit, t)}, []
    clear: list[tuple[int, float, _Found]] = []
    unsure: list[tuple[int, float, _Found]] = []
    for order, name in enumerate(_QUESTIONS):
        for whole, words in zip(audit.breakdowns, parts.views(audit, audit.breakdowns, t), strict=True):
            view, verdict = views.get(whole.by), whole.criteria[name].verdict
            if view and (shown := view.breakdown.criteria[name]).verdict == verdict != "met" and (pair := _pair(shown)):
                found = _Found(view, shown, KeyFinding(gap_badge(shown.verdict, t), *_told(view, name, pair)))
                (clear if verdict == "violated" else unsure).append((order, -shown.excess, found))
            elif verdict == "violated":
                unshown.append(parts.unshown_finding(words, name))
    ranked = sorted(clear or ([] if unshown else unsure), key=lambda entry: entry[:2])
    chosen = [each for _, _, each in (ranked if clear else ranked[:1])]
    return chosen, [*(each.block for each in chosen), *unshown]


def _told(view: _View, name: str, pair: Pair) -> tuple[str, list[str]]:
    t, words = view.words.t, view.words
    lower, higher = view.breakdown.groups[pair.lower], view.breakdown.groups[pair.higher]
    who = {"a": words.name(pair.lower), "b": words.name(pair.higher)}
    if not isinstance(pair.part, int):
        title = t("Decisions are wrong more often for {a:q} than for {b:q} people.", **who)
        own, other = view.accuracy(lower).value, view.accuracy(higher).value
        if own is None or other is None:
            return title, []
        p, q = words.percents(1 - own, 1 - other)
        said = [
            t("{p} of the decisions on {a:q} people were wrong, and {q} of those on {b:q} people.", p=p, q=q, **who)
        ]
        for mistake in lower.mistakes[:1]:
            if _people(lower, mistake.n) >= view.audit.settings.min_shown:
                one, taken_for = view.class_name(mistake.actual), view.class_name(mistake.predicted)
                said.append(t("The commonest mistake was to take {one:q} for {other:q}.", one=one, other=taken_for))
        return title, said
    label = view.audit.classes[pair.part]
    who["class_"] = view.class_name(label)
    if name == "equal_opportunity":
        title = t("{a:q} people who belong in {class_:q} are put there less often than {b:q} people.", **who)
        if not all(label in view.recalls(each) for each in (lower, higher)):
            return title, []
        p, q = words.rates(lower.classes[label].recall, higher.classes[label].recall)
        return title, [t("{p} against {q} were put there.", p=p, q=q)]
    p, q = words.rates(lower.classes[label].selection, higher.classes[label].selection)
    said = [t("{p} against {q} were put there.", p=p, q=q)]
    few, many = lower.classes[label].base_rate, higher.classes[label].base_rate
    if (few.high or 1) < (many.low or 0) and all(view.accuracy(each).total for each in (lower, higher)):
        p, q = words.rates(few, many)
        said.append(t("For context, {p} against {q} really belong there.", p=p, q=q))
    return t("{a:q} people are given {class_:q} less often than {b:q} people.", **who), said


def _rare_classes(views: Sequence[_View]) -> Iterator[str]:
    """A gap within the tolerance can still be several times over."""
    for view in views:
        t, ratio, words = view.words.t, view.breakdown.ratio, view.words
        pair = (
            ratio.clearest
            if ratio.verdict == "violated" != view.breakdown.criteria["demographic_parity"].verdict
            else None
        )
        if pair and isinstance(pair.part, int):
            label = view.audit.classes[pair.part]
            p, q = words.rates(
                *(view.breakdown.groups[at].classes[label].selection for at in (pair.higher, pair.lower))
            )
            who = {"a": words.name(pair.higher), "b": words.name(pair.lower), "class_": view.class_name(label)}
            yield t(
                "{a:q} people are clearly given {class_:q} more often than {b:q} people: {p} against {q}.",
                p=p,
                q=q,
                **who,
            )


def _brief(audit: ClassesAudit, t: Translator) -> Brief:
    views, (found, blocks), names = _views(audit, t), _findings(audit, t), audit.settings.display_names
    (headline, tone), rare = parts.headline(audit, blocks, t), list(_rare_classes(views))[:1]
    if rare and tone != "bad":
        headline, tone = t("No wide gap is shown, but one class falls unevenly."), "unsure"
    read = [
        t.plural(
            "The column {column:q} puts everybody in {n} class.",
            "The column {column:q} puts each in one of {n} classes.",
            len(audit.classes),
            column=names.column(audit.predicted),
        )
    ]
    unchecked = [t("Whether the classes were right was not checked, since the actual ones were not given (--actual).")]
    if audit.actual:
        read.append(t("It counts as right where it agrees with {column:q}.", column=names.column(audit.actual)))
        unknown = sum(each.n - each.accuracy.total for each in audit.breakdowns[0].groups if each.accuracy.total)
        unchecked = [t("Rows without an actual class: {n}.", n=unknown)] * bool(unknown)
    by_design = () if audit.gate == "unsettled" else ("no_actual_class", "class_is_group")
    return Brief(
        headline=headline,
        tone=tone,
        subject=list(parts.subject(audit, t, *read)),
        findings=blocks[:MOST_TOLD],
        also=[*parts.further_gaps((each.view.words.by for each in found[MOST_TOLD:]), t), *rare],
        chart=_chart(found[0].view if found else views[-1], _pair(found[0].criterion) if found else None)
        if views
        else None,
        sureness=parts.how_sure(audit, t, *(_sureness(found[0].criterion, t) if found else ())),
        unjudged=[
            *parts.unjudged(audit, parts.views(audit, audit.breakdowns, t), by_design),
            *unchecked,
            *parts.small_groups(audit, t),
        ],
        next_step=parts.next_step(
            audit, "classes", t("Ask the system's owner what explains the gap, then audit it again."), t
        ),
        explained=[
            t(
                "A gap counts when it is wider than {tolerance} percentage points, in any class.",
                tolerance=100 * audit.settings.exact_tolerance,
            ),
        ],
    )


def _sureness(found: Criterion, t: Translator) -> list[str]:
    ends = {"low": points(found.low, t), "high": points(found.high, t)}
    words = t("The widest such gap is very likely {low} to {high} percentage points.", **ends)
    return (
        [t("This is more than chance."), words]
        if found.verdict == "violated"
        else [words, *parts.people_needed(found, t)]
    )


def _chart(view: _View, pair: Pair | None) -> Intervals | None:
    t, rows = view.words.t, view.rows(MOST_BARS)
    checked = view.breakdown.criteria["accuracy_parity"].value is not None
    if checked and not (pair and isinstance(pair.part, int)):
        title, rates = t("Classed rightly"), [view.accuracy(each) for _, each in rows]
    else:
        label = view.audit.classes[pair.part] if pair and isinstance(pair.part, int) else view.classes(1)[0]
        if pair and pair is _pair(view.breakdown.criteria["equal_opportunity"]):
            title = t("Put in {class_:q}, of those who belong there", class_=view.class_name(label))
            rates = [view.recalls(each).get(label, Rate()) for _, each in rows]
        else:
            title = t("Given {class_:q}", class_=view.class_name(label))
            rates = [each.classes[label].selection for _, each in rows]
    marks = [
        Mark(
            row, rate.value, rate.low, rate.high, t.percent(rate.value), "bad" if pair and at == pair.lower else "muted"
        )
        for row, ((at, _), rate) in enumerate(zip(rows, rates, strict=True))
        if rate.value is not None
    ]
    return (
        Intervals([view.words.label(at) for at, _ in rows], [Panel(title, marks)], t(parts.CHART_CAPTION), bars=True)
        if marks
        else None
    )


def _cut(view: _View, rows: int, classes: int) -> list[Block]:
    cut = len(view.breakdown.groups) > rows or len(view.audit.classes) > classes
    return [Paragraph(view.words.t("Only some groups or classes are shown. --json has all."), "muted")] if cut else []


def summary(audit: ClassesAudit, t: Translator) -> Document:
    table: list[Block] = []
    for view in _views(audit, t)[-1:]:
        classes = view.classes(_MOST_IN_TERMINAL)
        rows = [
            [view.words.label(at), t.number(each.persons)]
            + [t.percent(view.accuracy(each).value, 1)] * bool(audit.actual)
            + [t.percent(each.classes[name].selection.value, 1) for name in classes]
            for at, each in view.rows(_MOST_ROWS)
        ]
        given = [t("Given {class_:q}", class_=view.class_name(name)) for name in classes]
        headers = [view.words.by, t("People"), *[t("Accuracy")] * bool(audit.actual), *given]
        table = [Table(headers, rows), *_cut(view, _MOST_ROWS, _MOST_IN_TERMINAL)]
    return kinds.summary(audit, _brief(audit, t), table, t, _QUESTIONS)


def _evidence(view: _View) -> Section:
    t, rows, classes = view.words.t, view.rows(MOST_TABLE_ROWS), view.classes(_MOST_CLASSES)

    def heat(title: str, rates: Sequence[dict[str, Rate]]) -> Section:
        def cell(share: float | None) -> Cell:
            return t.percent(None) if share is None else Shaded(t.percent(share, 1), share)

        cells = [
            [view.words.label(at), *(cell(own.get(name, Rate()).value) for name in classes)]
            for (at, _), own in zip(rows, rates, strict=True)
        ]
        return Section(title, [Table([view.words.by, *map(view.class_name, classes)], cells)])

    selection = [{name: rates.selection for name, rates in each.classes.items()} for _, each in rows]
    blocks: list[Block] = [heat(t("The share of each group that was given each class"), selection)]
    if any(each.accuracy.total for _, each in rows):
        accuracy: list[list[Cell]] = [
            [view.words.label(at), t.number(each.persons), rate_cell(view.accuracy(each), t)] for at, each in rows
        ]
        recalls = [view.recalls(each) for _, each in rows]
        blocks = [
            Table([view.words.by, t("People"), t("Accuracy")], accuracy),
            *blocks,
            heat(t("Of those who belong in each class, the share that was put there"), recalls),
            Paragraph(few_note(view.audit.settings.min_shown, t), "muted"),
        ]
    return Section(t("By {by}", by=view.words.by), [*blocks, *_cut(view, MOST_TABLE_ROWS, _MOST_CLASSES)])


def report(audit: ClassesAudit, t: Translator) -> Document:
    asked = {
        name: asks
        for name, asks in _QUESTIONS.items()
        if audit.actual or name in ("demographic_parity", *audit.settings.require)
    }
    findings = Section(t("Findings"), [*_findings(audit, t)[1][MOST_TOLD:], verdict_table(audit, asked, t)])
    method = t(
        "A verdict's interval combines exact intervals (Clopper and Pearson 1934; Newcombe 1998), and holds for all "
        "classes and all pairs of groups at once."
    )
    facts = [(t("Class that was given"), audit.predicted), (t("Actual class"), audit.actual)]
    evidence = [
        *map(_evidence, _views(audit, t)),
        parts.closing(audit, facts, [method] * (not audit.settings.exact), t),
    ]
    return kinds.report(audit, t("Audit of classes"), _brief(audit, t), [findings], evidence, t, _QUESTIONS)
