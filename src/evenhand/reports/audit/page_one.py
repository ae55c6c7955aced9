"""Page one of an audit, for somebody who has never heard of a false positive rate."""

from collections.abc import Iterator, Sequence
from typing import Any

from evenhand.auditing import CRITERIA, Audit, Audited, CriterionName, Finding, Rate, Reason, worst
from evenhand.governance import Handover
from evenhand.i18n import Message, Translator, msg
from evenhand.reports.audit import adjusted, coverage, findings, groups, strata
from evenhand.reports.audit.breakdown_view import MOST_TOLD, BreakdownView, GroupsView, breakdown_views
from evenhand.reports.audit.methods import as_set
from evenhand.reports.audit.next_step import holding_open, next_step
from evenhand.reports.audit.segments import SegmentsView
from evenhand.reports.criteria import remarks
from evenhand.reports.document import Callout, Paragraph, Tone
from evenhand.reports.form import Brief
from evenhand.reports.required import gate_sentences
from evenhand.reports.words import (
    LEFT_OUT_REASONS,
    REASONS,
    condition,
    rows_sentence,
)
from evenhand.tables import UNKNOWN

CAUTION = msg("An audit measures gaps. It does not show what causes them, or whether a system is lawful.")
_MOST_NAMED = 4
_MOST_DOUBTS = 4


def brief(audit: Audit, handover: Handover, t: Translator) -> Brief:
    """Every figure is the handover's. ``audit``, which has everybody, only chooses the next step."""
    shown = handover.audit
    views = {view.breakdown.by: view for view in breakdown_views(shown, t)}
    columns = list(views.values())[: len(shown.table.groups)]
    told = _told(shown.findings)
    lead = told[0] if told else None
    headline, tone = _headline(shown, views, t)
    pooled = Brief(
        headline=headline,
        tone=tone,
        subject=list(_subject(columns[0], t)),
        findings=[findings.key_finding(views[each.by], each, None if each is lead else 2) for each in told],
        also=[
            *_base_rates(views, lead),
            *_also([each for each in shown.findings if each not in told], views, columns, t),
        ],
        chart=findings.chart(views[lead.by] if lead else columns[0], lead),
        sureness=list(_sureness(views[lead.by] if lead else columns[0], lead)),
        unjudged=[*_unjudged(list(views.values()), t), *_left_out(columns, t), *withheld_sentences(handover, t)],
        required=[*gate_sentences(shown, t), *_held_open(shown, views, t)],
        next_step=next_step(audit, t),
        explained=_explained(shown, t),
        caution=t(CAUTION),
    )
    return SegmentsView(audit, audit.within, t).brief(pooled) if audit.within else pooled


def _told(found: Sequence[Finding]) -> list[Finding]:
    """The first violation of each breakdown, then further ones as there is room. With none, one open gap."""
    clear = [each for each in found if each.verdict == "violated"]
    firsts = list({each.by: each for each in reversed(clear)}.values())
    further = [each for each in clear if each not in firsts and not each.against_residual]
    # A small group's gap waits for the next page where it would crowd out nothing but the table.
    weighty = [each for each in further if 20 * each.people >= clear[0].people]
    chosen = [*sorted(firsts, key=clear.index), *weighty][:MOST_TOLD]
    return sorted(chosen, key=clear.index) or list(found[:1])


def _headline(audit: Audit, views: dict[tuple[str, ...], BreakdownView], t: Translator) -> tuple[str, Tone]:
    clear = [each for each in audit.findings if each.verdict == "violated"]
    if clear and (lead := clear[0]).group and lead.against:
        view = views[lead.by]
        words = t("{a:q} people fare worse than {b:q} people.", a=view.name(lead.group), b=view.name(lead.against))
        words = " ".join([words, *(strata.reversal(view, lead) or adjusted.what_remains(view, lead))])
        others = list(dict.fromkeys(views[each.by].by for each in clear if each.by != lead.by and len(each.by) == 1))
        return (f"{words} " + t("The decisions are also uneven by {by}.", by=others) if others else words), "bad"
    if clear:
        return findings.title(views[clear[0].by], clear[0]), "bad"
    return headline_without_gap(audit, t)


def headline_without_gap(audit: Audited[Any], t: Translator) -> tuple[str, Tone]:
    verdicts = {found.verdict for found in audit.judged}
    if "inconclusive" in verdicts:
        return t("The data cannot tell whether every group is treated alike."), "unsure"
    if "met" in verdicts:
        return t("No group fares markedly worse than another, on anything that could be checked."), "good"
    return t("Nothing could be judged."), "neutral"


def who_was_compared(audit: Audited[Any], t: Translator, people: str | None = None) -> str:
    """``people`` words their number, where a row is not a decision."""
    table, names = audit.table, audit.settings.display_names
    by = [names.column(key.column) for key in table.groups]
    if people is None:
        people = t.plural("{n} person", "{n} people", table.persons)
        people = t("{n} decisions on {people}", n=int(table.people.sum()), people=people) if table.repeats else people
    if len(table.sources) == 1:
        return t("{people} in {file}, compared by {by}.", people=people, file=table.sources[0], by=by)
    return t("{people}, compared by {by}.", people=people, by=by)


def _subject(view: BreakdownView, t: Translator) -> Iterator[str]:
    table = view.audit.table
    yield who_was_compared(view.audit, t)
    yield view.reading
    if outcome := table.outcome_column:
        yes, no = (condition(outcome, t, view.names, yes=happened) for happened in (True, False))
        if words_for := view.audit.settings.outcome_words:
            yes, no = (f"{test} ({said})" for test, said in zip((yes, no), words_for, strict=True))
        if view.scores_only:
            yield t("A high score counts as right where {yes}, and as wrong where {no}.", yes=yes, no=no)
        elif view.approves:
            yield t("An approval counts as right where {yes}, and as wrong where {no}.", yes=yes, no=no)
        else:
            yield t("A flag counts as right where {yes}, and as wrong where {no}.", yes=yes, no=no)
    if table.insisted:
        yield t("This reading of the columns was insisted on, and was not checked against the data.")
    if table.weight_column:
        yield t("Rates are weighted by {column:q}.", column=view.names.column(table.weight_column))
    if (rows := view.audit.rows) and rows.used < rows.read:
        reasons = [f"{t.number(n)} ({t(LEFT_OUT_REASONS[reason])})" for reason, n in rows.by_reason("people").items()]
        yield t("People left out: {reasons}.", reasons=reasons) if table.count_column else rows_sentence(rows, t)


def _base_rates(views: dict[tuple[str, ...], BreakdownView], lead: Finding | None) -> Iterator[str]:
    """A gap in decisions is read differently where the two groups' outcomes clearly differ too."""
    if not (lead and lead.group and lead.against and lead.gaps[0].measure == "selection"):
        return
    view = views[lead.by]
    own, other = (view.breakdown.group(*labels).rates["base_rate"] for labels in (lead.group, lead.against))
    if (own.low or 0) > (other.high or 1) or (other.low or 0) > (own.high or 1):
        p, q = view.rates(own, other)
        words = {"p": p, "q": q, "a": view.name(lead.group), "b": view.name(lead.against), "did": view.outcome(True)}
        yield view.t("For context, {p} of {a:q} and {q} of {b:q} people {did}.", **words)


def _also(
    rest: Sequence[Finding],
    views: dict[tuple[str, ...], BreakdownView],
    columns: Sequence[BreakdownView],
    t: Translator,
) -> Iterator[str]:
    """The findings that have no room, and what else bears on them."""
    clear = [each for each in rest if each.verdict == "violated"]
    # So that no column with a violation goes unnamed, each one's first finding comes before any second.
    firsts = {each.by: each for each in reversed(clear)}
    ranked = sorted(clear, key=lambda each: firsts[each.by] is not each)
    names = [
        t("{a:q} than {b:q}", a=views[each.by].name(each.group), b=views[each.by].name(each.against))
        if each.group and each.against
        else t("some groups by {by}", by=views[each.by].by)
        for each in ranked[: max(len(firsts), 2)]
    ]
    if more := len(clear) - len(names):
        names.append(t("{n} more", n=more))
    if names:
        yield t("Also worse off: {findings}.", findings="; ".join(names))
    verdicts = [{found.verdict for found in view.breakdown.criteria.values()} - {"undefined"} for view in columns]
    even = [view.by for view, found in zip(columns, verdicts, strict=True) if found == {"met"}]
    if even and len(even) < len(columns):
        yield t("By {by}, no group fares markedly worse than another.", by=even)
    for view in columns:
        yield from [*adjusted.sentences(view), *strata.warnings(view)]
    yield from dict.fromkeys(words for view in columns for words in adjusted.caution(view))
    for view in columns:
        found = coverage.representation_finding(view)
        yield from (block.text for block in found if isinstance(block, Paragraph | Callout))


def _sureness(view: BreakdownView, lead: Finding | None) -> Iterator[str]:
    t, settings = view.t, view.audit.settings
    if settings.exact:
        yield t("These are exact counts, which speak for the people in this table alone.")
    elif lead and lead.gaps:
        gap = lead.gaps[0]
        low, high = findings.gap_range(view, gap)
        extent = t("{first} to {last}", first=low, last=high)
        extent = t("{gap} percentage points", gap=extent) if isinstance(gap.own, Rate) else extent
        if lead.verdict == "violated":
            p, q = findings.figures(view, gap)
            yield t(
                "This is more than chance. The gap ({p} against {q}) is very likely {extent}.", p=p, q=q, extent=extent
            )
        elif (gap.difference.low or 0) > 0:
            yield t("There is a gap, of {extent}, but it may be too small to count.", extent=extent)
        else:
            most = t("{gap} percentage points", gap=high) if isinstance(gap.own, Rate) else high
            yield t("This could be chance. The gap may be as wide as {gap}, or nil, or the other way round.", gap=most)
        needed = [view.breakdown.criteria[name].people_needed or 0 for name in gap.criteria]
        if max(needed):
            yield t("At these rates, about {n} people in all would settle it.", n=max(needed))
    elif lead:
        yield t("This is more than chance.")
    elif any(found.verdict == "inconclusive" for found in view.audit.judged):
        yield t("No gap is shown, but one cannot be ruled out.")
    elif any(found.verdict == "met" for found in view.audit.judged):
        yield t(
            "There are enough people to rule out any gap above {tolerance} percentage points.",
            tolerance=100 * settings.exact_tolerance,
        )


def _explained(audit: Audit, t: Translator) -> list[str]:
    judged = any(found.verdict != "undefined" for found in audit.judged)
    return [what_counts(audit, t), *confidence(audit, t)] if judged else []


def what_counts(audit: Audited[Any], t: Translator) -> str:
    return t(
        "A gap is large enough to count when it is over {tolerance} percentage points, or when one group gets the "
        "good decision less than {limit} as often as another.",
        tolerance=100 * audit.settings.exact_tolerance,
        limit=as_set(audit.settings.ratio_limit, t),
    )


def confidence(audit: Audited[Any], t: Translator) -> Iterator[str]:
    if not audit.settings.exact:
        yield t("Each claim is made with {confidence} confidence.", confidence=as_set(audit.settings.confidence, t))


def _topic(name: CriterionName, view: BreakdownView) -> Message:
    """What a criterion is about, in a few plain words."""
    needs = CRITERIA[name].needs
    if needs == "decision" and view.scores_only:
        return msg("whether high scores are equally common")
    if needs == "decision":
        return msg("whether approvals are equally common") if view.approves else msg("whether flags are equally common")
    return msg("whether mistakes are equally common") if needs == "outcome" else msg("whether scores mean the same")


def _unjudged(views: Sequence[BreakdownView], t: Translator) -> Iterator[str]:
    """What stays open or undefined. An intersection speaks only of what its columns have settled."""
    doubts: dict[tuple[Reason | None, tuple[Message, ...]], list[str]] = {}
    spoken: set[Message] = set()
    said: dict[str, None] = {}
    for view in views:
        by_reason: dict[Reason | None, list[Message]] = {}
        criteria = view.breakdown.criteria
        for topic in dict.fromkeys(_topic(name, view) for name in criteria):
            found = [each for name, each in criteria.items() if _topic(name, view) == topic]
            verdict = worst(each.verdict for each in found)
            reason = next((each.reason for each in found if each.verdict == "undefined"), None)
            if (
                verdict == "met"
                or reason in ("no_outcome", "no_score")
                or (len(view.breakdown.by) > 1 and topic in spoken)
            ):
                continue
            spoken.add(topic)
            if verdict != "violated":
                by_reason.setdefault(reason if verdict == "undefined" else None, []).append(topic)
                said |= dict.fromkeys(words for each in found for words in remarks(each, t))
        for reason, topics in by_reason.items():
            doubts.setdefault((reason, tuple(topics)), []).append(view.by)
    for (reason, asked), by in list(doubts.items())[:_MOST_DOUBTS]:
        if reason:
            yield t(
                "By {by}, it cannot be judged {topics}, because {reason}.", by=by, reason=REASONS[reason], topics=asked
            )
        else:
            yield t("By {by}, the data cannot tell {topics}.", by=by, topics=asked)
    yield from said
    criteria = views[0].breakdown.criteria
    if any(found.reason == "no_outcome" for found in criteria.values()):
        yield t("Whether decisions were right was not checked: that needs what happened afterwards (--outcome).")


def _held_open(audit: Audit, views: dict[tuple[str, ...], BreakdownView], t: Translator) -> Iterator[str]:
    """The small groups that alone keep what was required open."""
    for by, held in holding_open(audit).items() if audit.settings.require else ():
        names = _few(list(map(views[by].name, held)), t)
        yield t("By {by}, it stays open only because there are few people in {groups}.", by=views[by].by, groups=names)


def _left_out(columns: Sequence[BreakdownView], t: Translator) -> Iterator[str]:
    """The people whom the comparisons lack."""
    audit = columns[0].audit
    if small := [name for view in columns for name in groups.too_small(view)]:
        yield t("Too few to judge, with under {n} people: {groups}.", n=audit.settings.min_group, groups=_few(small, t))
    for view in columns:
        yield from unknown_group(view)
    table = audit.table
    if table.outcome_column and (unknown := int(table.people[table.outcome == UNKNOWN].sum())):
        if table.repeats:
            yield t("The outcome of {n} decisions is unknown.", n=unknown)
        else:
            yield t.plural("The outcome is unknown for {n} person.", "The outcome is unknown for {n} people.", unknown)


def unknown_group(view: GroupsView) -> Iterator[str]:
    if unknown := sum(group.persons for group in view.breakdown.groups if None in group.group):
        yield view.t.plural("For {n} person, {by} is unknown.", "For {n} people, {by} is unknown.", unknown, by=view.by)


def _few(names: Sequence[str], t: Translator) -> str:
    return t.join((t.format_field(name, "q") for name in names), most=_MOST_NAMED)


def withheld_sentences(handover: Handover, t: Translator) -> Iterator[str]:
    """Which columns' groups lack figures. The intersection's are named in the evidence."""
    audit = handover.audit
    columns, least = breakdown_views(audit, t)[: len(audit.table.groups)], audit.settings.min_shown
    hidden, blind = (
        [view.name(group) for view in columns for group in record.get(view.breakdown.by, ())]
        for record in (handover.hidden, handover.outcomes_hidden)
    )
    if hidden:
        yield t("No figures are given for {groups}.", groups=_few(hidden, t))
    if blind:
        yield t("No outcomes are given for {groups}.", groups=_few(blind, t))
    if hidden or blind:
        yield t("That keeps any figure from resting on fewer than {n} people. The verdicts use everybody.", n=least)
    if handover.sets_aside:
        yield t("The other figures leave out what is withheld, so that subtraction cannot reveal it.")
