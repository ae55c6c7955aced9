"""An audit within each job or branch. Page one then speaks of those, and of the pooled figure only beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from evenhand.auditing import (
    CRITERIA,
    Audit,
    Finding,
    Group,
    Rate,
    RateName,
    Segment,
    Within,
    audit_counts,
    finite,
    shares,
)
from evenhand.governance import AUDIT, beside_total, handed_over
from evenhand.i18n import Translator
from evenhand.reports.audit import findings
from evenhand.reports.audit.breakdown_view import (
    MOST_BARS,
    MOST_TABLE_ROWS,
    MOST_TOLD,
    BreakdownView,
    breakdown_views,
    name_in_sentence,
)
from evenhand.reports.criteria import lacking_a_decision
from evenhand.reports.document import (
    Badge,
    Block,
    Cell,
    Intervals,
    KeyFinding,
    Mark,
    Panel,
    Paragraph,
    Section,
    Table,
    Tone,
)
from evenhand.reports.form import Brief, NextStep
from evenhand.reports.withheld import withheld_notes
from evenhand.reports.words import RATE_NAMES, breakdown_name, decision_names, group_name, verdict_badge

_MOST_IN_FULL, _MOST_GROUPS = 10, 6


class SegmentsView:
    def __init__(self, audit: Audit, within: Within, t: Translator) -> None:
        self.audit, self.within, self.t = audit, within, t
        self.names = audit.settings.display_names
        self.by = breakdown_name(within.by, self.names)
        #: Those with a gap first, and of those the ones where it surely touches most people.
        self.ranked = sorted(within.segments, key=lambda each: (each.verdict != "violated", -_reach(each)))
        self.named = self.ranked[: len(within.named)]

    def label(self, segment: Segment) -> str:
        return group_name(self.names.group(self.within.by, segment.segment), self.t)

    def brief(self, pooled: Brief) -> Brief:
        """From page one of all segments together, of which it keeps what was read and whom that lacks."""
        t, count = self.t, len(self.within.segments)
        common = list(self._common())
        told = [*common[:1], *(block for each in self.named[: MOST_TOLD - bool(common)] for block in self._told(each))]
        rest = list(map(self.label, self.named[MOST_TOLD - bool(common) :]))
        headline, tone = self._headline(common)
        apart = t("Each value of {by} is audited on its own: {n} in all.", by=self.by, n=count)
        sureness = t(
            "Some would look unfair by chance alone. That is allowed for: on average, at most {share:.0%} of those "
            "named "
            "are false alarms.",
            share=self.audit.settings.alpha,
        )
        return replace(
            pooled,
            headline=headline,
            tone=tone,
            subject=[*pooled.subject, apart],
            findings=told,
            also=[*[t("There is also a gap in {segments:q}.", segments=rest)] * bool(rest), *self._pooled(bool(told))],
            chart=self._chart(),
            sureness=pooled.sureness if self.audit.settings.exact else [sureness],
            unjudged=list(self._unjudged()),
            next_step=self._next_step(bool(common)),
        )

    def _headline(self, common: Sequence[KeyFinding]) -> tuple[str, Tone]:
        t, verdicts = self.t, {each.verdict for each in self.ranked}
        if common:
            return common[0].title, "bad"
        if self.named:
            words = {"n": len(self.named), "total": len(self.ranked), "by": self.by}
            return t("There is a clear gap in {n} of the {total} values of {by}.", **words), "bad"
        if "inconclusive" in verdicts:
            return t("No value of {by} shows a clear gap, but one cannot be ruled out.", by=self.by), "unsure"
        if "met" in verdicts:
            return t("Within each value of {by}, no group fares markedly worse than another.", by=self.by), "good"
        return t("Nothing could be judged."), "neutral"

    def _lead(self, segment: Segment) -> tuple[BreakdownView, Finding] | None:
        shown = handed_over(audit_counts(segment.table, segment.settings)).audit
        judged = segment.settings.require or segment.breakdowns[0].criteria
        found = (each for each in shown.findings if each.verdict == "violated" and set(each.criteria) & set(judged))
        views = {view.breakdown.by: view for view in breakdown_views(shown, self.t)}
        return next(((views[each.by], each) for each in found), None)

    @cached_property
    def _pooled_shown(self) -> Audit:
        return handed_over(self.audit).audit

    def _people(self, by: tuple[str, ...], group: Group, rate: RateName) -> list[float]:
        """Those behind a group's rate in each ranked segment."""
        people = []
        for own in (each.tally for segment in self.ranked for each in segment.breakdowns if each.by == by):
            at = [place for place, each in enumerate(own.groups) if each == group]
            people.append(float(min(shares(own, rate).total[at].sum(), own.sizes[at].sum())))
        return people

    def _safe(self, by: tuple[str, ...], group: Group, rate: RateName) -> list[bool]:
        """The ranked segments in which a group's rate may be given. Its pooled rate is their total."""
        whole, shown = (
            sum(each.rates[rate].total for each in audit.breakdown(*by).groups if each.group == group)
            for audit in (self.audit, self._pooled_shown)
        )
        safe = beside_total(self._people(by, group, rate), self.audit.settings.min_shown, inexact=shown != whole)
        return safe if shown else [False] * len(safe)

    def _solves(self, by: tuple[str, ...], group: Group, rate: RateName) -> bool:
        """Whether a rate in another mix, beside the pooled one, would be enough to solve for the withheld segments."""
        both = zip(self._people(by, group, rate), self._safe(by, group, rate), strict=True)
        return 0 < sum(people > 0 and not safe for people, safe in both) <= 2

    def _has_figures(self, segment: Segment, finding: Finding) -> bool:
        at, measures = self.ranked.index(segment), {gap.measure for gap in finding.gaps}
        pair = filter(None, (finding.group, finding.against))
        return all(self._safe(finding.by, group, rate)[at] for group in pair for rate in RATE_NAMES if rate in measures)

    def _told(self, segment: Segment) -> Iterator[KeyFinding]:
        if lead := self._lead(segment):
            block = findings.key_finding(*lead, 1)
            if not self._has_figures(segment, lead[1]):
                block = replace(block, sentences=list(map(self.t, withheld_notes(self.audit.settings.min_shown))))
            yield replace(block, title=f"{self.by} = {self.label(segment)}: {block.title}")

    def _common(self) -> Iterator[KeyFinding]:
        """The gap over all segments, in each breakdown that has one."""
        t, judged = self.t, self.audit.settings.require or CRITERIA
        for common in self.within.common if len(self.ranked) > 1 else ():
            clear = (found for name, found in common.criteria.items() if name in judged and found.verdict == "violated")
            if not (pair := next((found.clearest for found in clear), None)):
                continue
            groups, rates = common.tally.groups, common.rates[str(pair.part)]
            a, b = (name_in_sentence(common.by, groups[at], self.names, t) for at in (pair.lower, pair.higher))
            if pair.part == "favourable":
                title = t("Within the same {by}, {a:q} people fare worse than {b:q} people.", by=self.by, a=a, b=b)
            else:
                title = t(
                    "Within the same {by}, mistakes fall unevenly on {a:q} and {b:q} people.", by=self.by, a=a, b=b
                )
            p, q = finite(rates[pair.lower, pair.higher]), finite(rates[pair.higher, pair.lower])
            part, rate = next((name, words) for name, words in RATE_NAMES.items() if name == pair.part)
            if any(self._solves(common.by, groups[at], part) for at in (pair.lower, pair.higher)):
                p = q = None
            figures = t(
                "{rate}, with both in the same mix of {by}: {p:.1%} against {q:.1%}.", rate=rate, by=self.by, p=p, q=q
            )
            if pair.part == "favourable":
                figures = t(
                    "With both in the same mix of {by}, {p:.1%} against {q:.1%} got the good decision.",
                    by=self.by,
                    p=p,
                    q=q,
                )
            yield KeyFinding(Badge(t("clear gap"), "bad"), title, [] if p is None or q is None else [figures])

    def _pooled(self, found_within: bool) -> Iterator[str]:
        t, judged = self.t, self.audit.settings.require or self.within.segments[0].breakdowns[0].criteria
        both = zip(self.audit.breakdowns, self.within.common, strict=True)
        violated = [
            common.criteria.get(name)
            for whole, common in both
            for name in judged
            if whole.criteria[name].verdict == "violated"
        ]
        if found_within and not violated:
            yield t("With everybody pooled no clear gap shows, so a single audit would have missed this.")
        elif violated and all(found and found.observed for found in violated):
            yield t(
                "With everybody pooled there is a gap, but it comes mostly from who is in which {by}. That may itself "
                "be unfair, and is not judged here.",
                by=self.by,
            )
        elif violated and not found_within:
            yield t(
                "With everybody pooled there is a gap. Whether it holds within the same {by} stays open.", by=self.by
            )

    @property
    def _lacking_a_decision(self) -> list[str]:
        return lacking_a_decision(self.audit.judged, self.t)

    def _unjudged(self) -> Iterator[str]:
        t, table, verdicts = self.t, self.audit.table, [each.verdict for each in self.ranked]
        if n := verdicts.count("inconclusive"):
            yield t("Values of {by} with a gap neither shown nor ruled out: {n}.", by=self.by, n=n)
        if n := verdicts.count("undefined"):
            yield t("Values of {by} in which the groups could not be compared: {n}.", by=self.by, n=n)
        yield from self._lacking_a_decision
        for key, codes in zip(table.groups, table.codes.T, strict=False):
            if unknown := int(table.people[codes < 0].sum()):
                by = self.names.column(key.column)
                yield t.plural("For {n} person, {by} is unknown.", "For {n} people, {by} is unknown.", unknown, by=by)

    def _next_step(self, common: bool) -> NextStep:
        t, request = self.t, self.audit.request
        if common:
            return NextStep(t("Ask the system's owner what explains the gap, then audit it again."))
        if self._lacking_a_decision and not self.named:
            return NextStep(t("Audit everybody who was decided on, whatever the decision was."))
        if not self.named:
            settled = all(each.verdict != "inconclusive" for each in self.ranked)
            again, more = (
                t("Audit again whenever the system or its people change."),
                t("Gather more decisions, then audit again."),
            )
            return NextStep(again if settled else more)
        text, labels = (
            t("Look into each one that is named, starting with {segment:q}.", segment=self.label(self.named[0])),
            self.named[0].segment,
        )
        if request is None or "bands" in request.options or any("," in (label or "") for label in labels):
            return NextStep(text)
        given = {**request.given, "within": None, "where": request.options.get("where")}
        only = [
            word
            for column, label in zip(self.within.by, labels, strict=True)
            for word in ("--where", f"{column}={label or ''}")
        ]
        files, language = request.files if request.files_given else (), ["--lang", t.lang] * (t.lang != "en")
        return NextStep(text, ["evenhand", "audit", *files, *AUDIT.words(given), *only, *language])

    def _selection(self) -> tuple[list[Group], list[dict[Group, Rate]]]:
        """The first column's largest groups, and their rates in each ranked segment, where those may be shown."""
        whole = self.audit.breakdowns[0]
        groups = [each.group for each in sorted(whole.groups, key=lambda each: -each.n) if each.compared][:_MOST_GROUPS]
        safe = {group: self._safe(whole.by, group, "selection") for group in groups}
        rates = [each.breakdowns[0].selection(self.audit.settings.alpha) for each in self.ranked[:MOST_TABLE_ROWS]]
        return groups, [{group: own[group] for group in groups if safe[group][at]} for at, own in enumerate(rates)]

    def _group_names(self, groups: Sequence[Group]) -> list[str]:
        return [name_in_sentence(self.audit.breakdowns[0].by, group, self.names, self.t) for group in groups]

    def _chart(self) -> Intervals | None:
        t, (groups, rates) = self.t, self._selection()
        marks = [
            Mark(row, own[group].value or 0, own[group].low, own[group].high, shade=series)
            for row, own in enumerate(rates[:MOST_BARS])
            for series, group in enumerate(groups[:4])
            if group in own
        ]
        panel = Panel(decision_names(self.audit.table.direction, t)[0], marks)
        rows, caption = (
            list(map(self.label, self.ranked[:MOST_BARS])),
            t("Those with a gap come first, then the nearest to one."),
        )
        return Intervals(rows, [panel], caption, legend=self._group_names(groups[:4])) if marks else None

    def table(self, most: int = MOST_TABLE_ROWS) -> list[Block]:
        t, (groups, rates) = self.t, self._selection()
        rows: list[list[Cell]] = [
            [
                self.label(each),
                t.number(int(each.table.people.sum())),
                *(t.percent(own.get(group, Rate()).value, 1) for group in groups),
                verdict_badge(each.verdict, t),
            ]
            for each, own in zip(self.ranked[:most], rates, strict=False)
        ]
        positive = decision_names(self.audit.table.direction, t)[0]
        headers = [self.by, t("People"), *(f"{positive}: {name}" for name in self._group_names(groups)), t("Verdict")]
        cut = t("{shown} of {total} are shown. --json has all.", shown=most, total=len(self.ranked))
        return [
            Table(headers, rows, text_columns=(len(headers) - 1,)),
            *[Paragraph(cut, "muted")] * (len(self.ranked) > most),
        ]

    def findings(self) -> Section:
        t, blocks = self.t, list[Block](self._common())
        for each in self.named[:_MOST_IN_FULL]:
            if (lead := self._lead(each)) and self._has_figures(each, lead[1]):
                blocks.append(Section(f"{self.by} = {self.label(each)}", [findings.in_full(*lead)]))
            else:
                blocks += self._told(each)
        method = t(
            "A segment is named by the procedure of Benjamini and Hochberg (1995). The gap within the same segment is "
            "added up with Mantel and Haenszel's weights. Either one violates a required criterion. The pooled figures "
            "in the appendix do not."
        )
        return Section(t("Findings"), [*blocks, *self.table(), Paragraph(method, "muted")])


def _reach(segment: Segment) -> float:
    """How far past the tolerance a segment's widest gap is, times its people."""
    criteria = [found for judged in segment.breakdowns for found in judged.criteria.values() if not found.is_ratio]
    return max(found.excess for found in criteria) * int(segment.table.people.sum())
