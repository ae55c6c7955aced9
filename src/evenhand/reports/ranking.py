"""The summary and report of an audit of rankings."""

from collections.abc import Iterator
from typing import NamedTuple

from evenhand.auditing import Criterion, RankingAudit, RankingBreakdown
from evenhand.i18n import Translator
from evenhand.reports import kind_parts as parts, kinds
from evenhand.reports.audit.breakdown_view import MOST_BARS, MOST_TABLE_ROWS, MOST_TOLD, GroupsView
from evenhand.reports.audit.findings import gap_badge
from evenhand.reports.criteria import WORDING
from evenhand.reports.document import Cell, Document, Intervals, KeyFinding, Mark, Panel, Section, Table
from evenhand.reports.form import Brief
from evenhand.reports.words import number_cell, rate_cell, verdict_table

_NAME = "exposure_parity"
_MOST_ROWS = 12


class _View(NamedTuple):
    breakdown: RankingBreakdown
    words: GroupsView

    @property
    def found(self) -> Criterion:
        return self.breakdown.criteria[_NAME]

    def rows(self, most: int) -> list[int]:
        pairs = filter(None, (self.found.clearest, self.found.widest))
        return parts.largest(self.breakdown.groups, most, (at for pair in pairs for at in (pair.lower, pair.higher)))


def _views(audit: RankingAudit, t: Translator) -> list[_View]:
    return list(map(_View, audit.shown, parts.views(audit, audit.shown, t)))


def _findings(audit: RankingAudit, t: Translator) -> list[tuple[_View | None, KeyFinding]]:
    """The clear gaps, widest first, or with none the widest open one."""
    verdicts = {each.by: each.criteria[_NAME].verdict for each in audit.breakdowns}
    views = sorted(_views(audit, t), key=lambda view: -view.found.excess)
    told = [view for view in views if view.found.verdict == verdicts[view.breakdown.by] == "violated"]
    unshown = [
        (None, parts.unshown_finding(words, _NAME))
        for words in parts.views(audit, audit.breakdowns, t)
        if verdicts[words.breakdown.by] == "violated" and all(view.breakdown.by != words.breakdown.by for view in told)
    ]
    if not (told or unshown):
        told = [view for view in views if view.found.observed is False and view.found.verdict == "inconclusive"][:1]
    return [*((view, _finding(view, audit.top)) for view in told), *unshown]


def _finding(view: _View, top: int) -> KeyFinding:
    t, found = view.words.t, view.found
    pair = found.clearest if found.verdict == "violated" else found.widest
    assert pair
    who, lower = (
        {"a": view.words.name(pair.lower), "b": view.words.name(pair.higher)},
        view.breakdown.groups[pair.lower],
    )
    ratio = float(view.breakdown.ratios[pair.lower, pair.higher])
    said = [
        t("In the same lists, they get {ratio:.0%} of the attention that {b:q} people get.", ratio=ratio, b=who["b"])
    ]
    if (lower.top_share.value or 0) < (lower.shuffled_top_share or 0) - 1e-9:
        p, q = view.words.percents(lower.top_share.value, lower.shuffled_top_share)
        said.append(t("They hold {p} of the top {top} places, where shuffling would give them {q}.", p=p, q=q, top=top))
    return KeyFinding(gap_badge(found.verdict, t), t("{a:q} people are placed lower than {b:q} people.", **who), said)


def _single_lists(view: _View) -> Iterator[str]:
    t, (lists, under, shuffled) = view.words.t, view.breakdown.lists.lopsided
    if lists > 1 and shuffled is not None and under:
        yield t(
            "Taken one at a time, {under} of {lists} lists are lopsided. Shuffling alone would make about "
            "{shuffled:.0f} so.",
            under=under,
            lists=lists,
            shuffled=shuffled,
        )


def _sureness(view: _View) -> Iterator[str]:
    t, found, write = view.words.t, view.found, view.words.ratio
    if found.verdict == "violated":
        yield t("This is more than chance.")
    if found.value is not None:
        ends = {"value": write(found.value), "low": write(found.low), "high": write(found.high)}
        yield t(
            "By {by}, the lowest ratio of attention is {value}, and very likely {low} to {high}.",
            by=view.words.by,
            **ends,
        )
    yield from parts.people_needed(found, t)


def _chart(view: _View, top: int) -> Intervals:
    t, rows = view.words.t, view.rows(MOST_BARS)
    groups = [view.breakdown.groups[at] for at in rows]
    marks = [
        Mark(row, each.top_share.value or 0, each.top_share.low, each.top_share.high, shade=0)
        for row, each in enumerate(groups)
    ]
    marks += [Mark(row, each.shuffled_top_share or 0, shade=1) for row, each in enumerate(groups)]
    panel = Panel(t("Share of the top {top}", top=top), marks)
    return Intervals(
        list(map(view.words.label, rows)), [panel], t(parts.CHART_CAPTION), legend=[t("As ranked"), t("If shuffled")]
    )


def _brief(audit: RankingAudit, t: Translator) -> Brief:
    found, names, table = _findings(audit, t), audit.settings.display_names, audit.table
    blocks = [block for _, block in found]
    lead = next((view for view, _ in found if view), None if found else next(iter(_views(audit, t)), None))
    headline, tone = parts.headline(audit, blocks, t)
    lists = t.plural("{n} list", "{n} lists", len(table.strata[0].labels))
    read = t(
        "Each value of {query:q} is a list, and {rank:q} is the place in it. A higher place gets more attention, and "
        "helps a person.",
        query=names.column(audit.query),
        rank=names.column(audit.rank),
    )
    rule = t(
        "A gap counts when one group gets under {limit:.0%} of another's attention in the same lists. The third place "
        "gets half the attention of the first, and the seventh a third.",
        limit=audit.settings.ratio_limit,
    )
    advice = t("Ask the ranker's owner which signals place this group lower, then audit it again.")
    return Brief(
        headline=headline,
        tone=tone,
        subject=list(
            parts.subject(audit, t, read, people=t("{n} places in {lists}", n=int(table.people.sum()), lists=lists))
        ),
        findings=blocks[:MOST_TOLD],
        also=list(_single_lists(lead)) if lead else [],
        chart=_chart(lead, audit.top) if lead else None,
        sureness=parts.how_sure(audit, t, *(_sureness(lead) if lead else ())),
        unjudged=[*parts.unjudged(audit, parts.views(audit, audit.breakdowns, t)), *parts.small_groups(audit, t)],
        next_step=parts.next_step(audit, "ranking", advice, t),
        explained=[rule],
    )


def _table(views: list[_View], top: int, most: int, t: Translator) -> Table:
    rows: list[list[Cell]] = [
        [
            view.words.name(at) if len(views) > 1 else view.words.label(at),
            t.number(each.n),
            number_cell(each.exposure, t, 3),
            t.number(each.shuffled_exposure, 3),
            rate_cell(each.top_share, t),
            t.percent(each.shuffled_top_share, 1),
        ]
        for view in views
        for at in view.rows(most)
        for each in [view.breakdown.groups[at]]
    ]
    by, shuffled = ", ".join(view.words.by for view in views), t("If shuffled")
    return Table([by, t("Rows"), t("Exposure"), shuffled, t("Share of the top {top}", top=top), shuffled], rows)


def summary(audit: RankingAudit, t: Translator) -> Document:
    columns = _views(audit, t)[: len(audit.table.groups)]
    return kinds.summary(audit, _brief(audit, t), [_table(columns, audit.top, _MOST_ROWS, t)] if columns else [], t)


def report(audit: RankingAudit, t: Translator) -> Document:
    rest = [block for _, block in _findings(audit, t)[MOST_TOLD:]]
    findings = Section(t("Findings"), [*rest, verdict_table(audit, {_NAME: WORDING[_NAME].question}, t)])
    methods = [
        t("Exposure is the attention that a place gets, 1 / log₂(1 + rank) (Järvelin and Kekäläinen 2002)."),
        t(
            "Two groups are compared only within the lists that they share, with Mantel and Haenszel's weights. The "
            "interval comes from the spread that shuffling each list would give."
        ),
        t("A list is lopsided where its own lowest ratio is under the limit. Short lists often are, by chance."),
    ]
    evidence = [
        Section(t("By {by}", by=view.words.by), [_table([view], audit.top, MOST_TABLE_ROWS, t)])
        for view in _views(audit, t)
    ]
    closing = parts.closing(audit, [(t("Lowest ratio allowed"), t.number(audit.settings.ratio_limit))], methods, t)
    return kinds.report(audit, t("Audit of rankings"), _brief(audit, t), [findings], [*evidence, closing], t)
