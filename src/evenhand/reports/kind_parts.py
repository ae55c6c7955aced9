"""The parts of page one and of the appendix that read alike in the further kinds of audit."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from evenhand.auditing import STEADY_GROUP, Criterion, CriterionName, GroupAudit
from evenhand.governance import AUDIT, KINDS
from evenhand.i18n import Message, Translator, msg
from evenhand.options import Options
from evenhand.reports.audit import page_one
from evenhand.reports.audit.breakdown_view import GroupsView
from evenhand.reports.audit.findings import gap_badge
from evenhand.reports.audit.groups import too_small
from evenhand.reports.audit.methods import counting_facts
from evenhand.reports.audit.next_step import command_words, towards_a_verdict
from evenhand.reports.criteria import remarks
from evenhand.reports.document import (
    Block,
    Bullets,
    Facts,
    KeyFinding,
    Paragraph,
    Section,
    Tone,
)
from evenhand.reports.form import NextStep
from evenhand.reports.words import (
    CRITERION_NAMES,
    REASONS,
    rows_sentence,
    tiny_groups_note,
)

CHART_CAPTION = msg("Each line spans the range in which the true figure very likely lies.")


def views(audit: GroupAudit, breakdowns: Iterable[Any], t: Translator) -> list[GroupsView]:
    """For naming groups and writing figures, which needs only the settings and the groups' labels."""
    return [GroupsView(audit, breakdown, t) for breakdown in breakdowns]


def largest(groups: Sequence[Any], most: int, first: Iterable[int] = ()) -> list[int]:
    """The indices of the groups to show, in display order: some that must be, then the largest."""
    named = set(first)
    return sorted(sorted(range(len(groups)), key=lambda at: (at not in named, -groups[at].n))[:most])


def unshown_finding(view: GroupsView, name: CriterionName) -> KeyFinding:
    t = view.t
    title = t("By {by}, some groups are treated differently.", by=view.by)
    why = t("{criterion} is violated, in groups too small to give figures for.", criterion=CRITERION_NAMES[name])
    return KeyFinding(gap_badge("violated", t), title, [why])


def headline(audit: GroupAudit, findings: Sequence[KeyFinding], t: Translator) -> tuple[str, Tone]:
    if any(found.verdict == "violated" for found in audit.judged):
        return findings[0].title, "bad"
    return page_one.headline_without_gap(audit, t)


def further_gaps(by: Iterable[str], t: Translator) -> list[str]:
    """Names the breakdowns of the findings that page one has no room for."""
    names = list(dict.fromkeys(by))
    return [t("There are further gaps by {by}.", by=names)] if names else []


def subject(audit: GroupAudit, t: Translator, *own: str, people: str | None = None) -> Iterator[str]:
    table, names = audit.table, audit.settings.display_names
    yield page_one.who_was_compared(audit, t, people)
    yield from own
    if table.weight_column:
        yield t("Rates are weighted by {column:q}.", column=names.column(table.weight_column))
    if table.rows.used < table.rows.read:
        yield rows_sentence(table.rows, t)


def people_needed(found: Criterion, t: Translator) -> list[str]:
    needed = found.people_needed
    return [t("At these rates, about {n} people in all would settle it.", n=needed)] if needed else []


def how_sure(audit: GroupAudit, t: Translator, *of_a_sample: str) -> Sequence[str]:
    exact = t("These are exact counts, which speak for the people in this table alone.")
    return [exact] if audit.settings.exact else of_a_sample


def _holding_open(breakdown: Any) -> list[Any]:
    """The tiny groups without which everything that can be judged would be met."""
    unsettled = [name for name, found in breakdown.criteria.items() if found.verdict in ("violated", "inconclusive")]
    tiny = list(map(breakdown.held_open_by, unsettled))
    return [group for groups in tiny for group in groups] if all(tiny) else []


def unjudged(audit: GroupAudit, whole: Sequence[GroupsView], unasked: Sequence[str] = ()) -> list[str]:
    """What stays open or undefined, and whom the comparisons lack. ``whole`` has everybody."""
    t, said, columns = whole[0].t, list[str](), whole[: len(audit.table.groups)]
    for view, breakdown in zip(whole, audit.breakdowns, strict=True):
        verdicts = [found.verdict for found in breakdown.criteria.values()]
        if tiny := list(dict.fromkeys(view.name(each.group) for each in _holding_open(breakdown))):
            said.append(
                t("By {by}, it stays open only because there are few people in {groups:q}.", by=view.by, groups=tiny)
            )
        elif "inconclusive" in verdicts and "violated" not in verdicts:
            said.append(t("By {by}, a gap cannot be ruled out.", by=view.by))
        by_reason: dict[Message, list[Message]] = {}
        for name, found in breakdown.criteria.items():
            said += remarks(found, t)
            if found.verdict == "undefined" and found.reason and found.reason not in unasked and view in columns:
                by_reason.setdefault(REASONS[found.reason], []).append(CRITERION_NAMES[name])
        said += [undefined(view, names, reason) for reason, names in by_reason.items()]
    return list(dict.fromkeys([*said, *(words for view in columns for words in left_out(view))]))


def undefined(view: GroupsView, names: list[Message], reason: Message) -> str:
    return view.t(
        "By {by}, {criterion} cannot be judged, because {reason}.", by=view.by, criterion=names, reason=reason
    )


def left_out(view: GroupsView) -> Iterator[str]:
    """The people whom a column's comparisons lack."""
    if small := [f"“{name}”" for name in too_small(view)]:
        yield view.t(
            "Too few to judge, with under {n} people: {groups}.", n=view.audit.settings.min_group, groups=small
        )
    yield from page_one.unknown_group(view)


def small_groups(audit: GroupAudit, t: Translator) -> list[str]:
    least = audit.settings.min_shown
    people = sum(each.persons for each in audit.breakdowns[-1].groups if each.persons < least)
    return [note.text for note in tiny_groups_note(people, t, least)]


def same_command(audit: GroupAudit, kind: str, t: Translator, **more: Any) -> Sequence[str]:
    """The words that run this audit again, with some further options. There are none for a frame."""
    return command_words(audit, t, kind, Options(AUDIT["plan"], KINDS[kind].options), **more)


def next_step(audit: GroupAudit, kind: str, if_violated: str, t: Translator) -> NextStep:
    again = partial(same_command, audit, kind, t)
    criteria = audit.judged
    unsettled = [found for found in criteria if found.verdict == "inconclusive"]
    if any(found.verdict == "violated" for found in criteria):
        return NextStep(if_violated)
    if any(found.reason for found in unsettled):
        return NextStep(t("Settle what keeps the verdict open, then audit again."))
    tiny = [group.persons for each in audit.breakdowns for group in _holding_open(each)]
    step = towards_a_verdict(audit, again, t, without_small=bool(tiny) and max(tiny) < STEADY_GROUP)
    return step or NextStep(t("Audit again whenever the system or its people change."), again())


def closing(
    audit: GroupAudit, facts: Sequence[tuple[str, str | None]], methods: Sequence[str], t: Translator
) -> Section:
    table = audit.table
    every = [
        (t("Data"), t.join(table.sources)),
        (t("Group columns"), t.join(key.column for key in table.groups)),
        *facts,
        *counting_facts(table, t),
    ]
    blocks: list[Block] = [
        Facts([(name, value) for name, value in every if value]),
        Paragraph(rows_sentence(table.rows, t)),
    ]
    return Section(t("Data and methods"), [*blocks, Bullets([*map(t, table.notes), *methods])])
