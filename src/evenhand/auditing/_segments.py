"""One audit for each job or branch, with false discoveries held down, and the gap that they have in common."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from evenhand.auditing._comparison import Measure
from evenhand.auditing._criteria import CRITERIA, CriterionName, criteria_judged
from evenhand.auditing._follow_up import as_followed_up, stand_ins
from evenhand.auditing._judging import Criterion, Question, Verdict, answer, unless_one_decision, worst
from evenhand.auditing._meetings import MOST_PAIRED, Meetings, by_pair
from evenhand.auditing._questions import beside_others, judge
from evenhand.auditing._rates import Rate, RateName, shares
from evenhand.auditing._scores import score_scale, score_tally
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Group, Grouping, Tally, breakdown_keys, group_by, tally
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.progress import steps
from evenhand.stats import Floats, Indices, divide
from evenhand.tables import CountTable, LeftOut, limits

#: A segment with one group, or in which nobody was chosen, has no gap to find.
_NOTHING_TO_COMPARE = ("one_group", "nobody_favoured")
#: Of the chance of an error, the share for the common gap. It has everybody behind it, so it needs little.
_COMMON_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Judged:
    """One breakdown's verdicts. A criterion names a group by its index in the tally."""

    by: tuple[str, ...]
    tally: Tally
    criteria: Mapping[CriterionName, Criterion]

    def selection(self, alpha: float) -> dict[Group, Rate]:
        """Each group's share of positive decisions."""
        return dict(zip(self.tally.groups, shares(self.tally, "selection").rates(alpha), strict=True))


@dataclass(frozen=True, eq=False)
class Common(Judged):
    """The groups compared only within segments, and those comparisons added up."""

    #: By rate, groups × groups: the first group's, in the mix of segments that it shares with the second.
    #: It is NaN where it would rest on too few people for a report.
    rates: Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Segment:
    """`audit_counts` of its ``table`` and ``settings`` is its whole audit."""

    segment: Group
    table: CountTable
    settings: AuditSettings
    breakdowns: tuple[Judged, ...]

    @cached_property
    def verdict(self) -> Verdict:
        """The worst on the required criteria, or with none on all that can be judged."""
        required = self.settings.require
        found = [
            each
            for judged in self.breakdowns
            for name, each in judged.criteria.items()
            if name in (required or CRITERIA)
        ]
        return worst([each.verdict for each in found if required or each.verdict != "undefined"] or ["undefined"])


@dataclass(frozen=True, eq=False)
class Within:
    by: tuple[str, ...]
    segments: tuple[Segment, ...]
    common: tuple[Common, ...]

    @property
    def named(self) -> list[Segment]:
        """Those that have a gap."""
        return [each for each in self.segments if each.verdict == "violated"]

    def verdict(self, name: CriterionName) -> Verdict | None:
        """Violated by a named segment or by the common gap, and met where it is in all. None if it was not judged."""
        if name not in self.segments[0].breakdowns[0].criteria:
            return None
        verdicts: list[Verdict] = [
            "inconclusive" if found.verdict == "violated" != each.verdict else found.verdict
            for each in self.segments
            for judged in each.breakdowns
            if (found := judged.criteria[name]).reason not in _NOTHING_TO_COMPARE
        ]
        if any(name in each.criteria and each.criteria[name].verdict == "violated" for each in self.common):
            return "violated"
        return worst(verdicts or ["undefined"])


def audit_within(table: CountTable, settings: AuditSettings) -> Within:
    """The table's strata are the segments.

    A segment is named by Benjamini and Hochberg's (1995) procedure, run on verdicts rather than p-values: those still
    violated are judged again at α × their share of all segments, until none drops out.
    """
    by = group_by(table, range(len(table.groups), len(table.keys)))
    if len(by.groups) > limits.GROUPS:
        message = msg(
            "--within makes more than the limit of {n} segments. Is {columns:q} an id?", n=limits.GROUPS, columns=by.by
        )
        raise InputError(message, "within")
    pooled = replace(table, strata=(), codes=table.codes[:, : len(table.groups)])
    names = [name for name in criteria_judged(settings.require) if name in settings.require or _is_judged(name, table)]
    of_score = table.outcome_column is not None and any(CRITERIA[name].needs == "score" for name in names)

    def judged(segment: Group, counts: CountTable, shared_by: float) -> Segment:
        strict, breakdowns = replace(settings, shared_by=shared_by, population={}), []
        scale = score_scale(counts, counts.bins) if of_score and counts.bins else None
        for positions in breakdown_keys(counts):
            grouping = group_by(counts, positions)
            counted = as_followed_up(counts, grouping, tally(counts, grouping))
            scores = score_tally(counts, scale, grouping, counted) if scale else None
            breakdowns.append(Judged(grouping.by, counted, judge(counted, strict, scores, names=names, advise=False)))
        return Segment(segment, counts, strict, tuple(breakdowns))

    order = np.argsort(by.of_cell, kind="stable")
    spans = list(zip(by.groups, pairwise([0, *np.bincount(by.of_cell).cumsum()]), strict=True))
    absent = defaultdict[Group, list[LeftOut]](list)
    for left in table.rows.by_segment:
        absent[left.group[len(table.groups) :]].append(replace(left, group=left.group[: len(table.groups)]))

    def own(segment: Group, cells: Indices) -> CountTable:
        return replace(pooled.take(cells), rows=replace(table.rows, left_out=tuple(absent[segment])))

    segments = [
        judged(label, own(label, order[start:end]), 1)
        for label, (start, end) in steps(msg("Judging each segment"), spans)
    ]
    # Any figure in any breakdown can name a segment, so they share its chance of an error.
    figures = {
        part for name in settings.require or names for part in CRITERIA[name].compared(table.direction) or [name]
    }
    each_has = len(figures) * len(breakdown_keys(table))
    claims = each_has * sum(each.verdict != "undefined" for each in segments) / (1 - _COMMON_SHARE)
    before = None
    while not settings.exact and (named := sum(each.verdict == "violated" for each in segments)) not in (0, before):
        before = named
        segments = [
            judged(each.segment, each.table, claims / named) if each.verdict == "violated" else each
            for each in segments
        ]
    of_rates = [name for name in names if CRITERIA[name].rates]
    across = replace(settings, shared_by=each_has / _COMMON_SHARE)
    common = (_common(pooled, by, positions, of_rates, across) for positions in breakdown_keys(table))
    return Within(by.by, tuple(segments), tuple(common))


def _is_judged(name: CriterionName, table: CountTable) -> bool:
    return CRITERIA[name].needs == "decision" or (
        CRITERIA[name].needs == "outcome" and table.outcome_column is not None
    )


def _common(
    table: CountTable, by: Grouping, positions: Sequence[int], names: Sequence[CriterionName], settings: AuditSettings
) -> Common:
    """A gap too small to show in any one segment shows here, and one that the mix of segments makes does not."""
    grouping = group_by(table, positions)
    whole = tally(table, grouping)
    if len(whole.groups) > MOST_PAIRED:
        return Common(grouping.by, whole, {}, {})
    meetings, compared = Meetings(by.of_cell, grouping.of_cell, len(whole.groups)), whole.compared(settings.min_group)
    entries = Grouping(grouping.by, tuple(whole.groups[at] for at in meetings.group), meetings.of_cell)
    apart = as_followed_up(table, entries, tally(table, entries))

    @cache
    def standardised(rate: RateName) -> tuple[Floats, Floats, Floats]:
        found = shares(apart, rate)
        share = meetings.share(found.base)
        base = meetings.crossed(found.base, share)
        size = divide(base**2, meetings.crossed(np.nan_to_num(divide(found.base**2, found.size)), share**2))
        if table.repeats:
            # Somebody who applies for ten jobs is not ten people.
            size *= divide(shares(whole, rate).size, np.bincount(meetings.group, found.size)).clip(max=1)[:, None]
        return base, meetings.crossed(found.hits * (found.base > 0), share), np.nan_to_num(size)

    found, rates = {}, {}
    for name in names:
        definition, measures = CRITERIA[name], []
        for rate in definition.compared(table.direction):
            base, hits, size = standardised(rate)
            rates[str(rate)] = np.where(size >= settings.min_shown, divide(hits, base), np.nan)
            pairs = by_pair(compared, base, hits, size)
            measures += [
                Measure(rate, top, bottom, n) for bottom, top, n in pairs if top.any() or not definition.is_ratio
            ]
        question = Question("ratio" if definition.is_ratio else "gap", measures, [None] * len(compared))
        found[name] = answer(question, compared, settings.limit(definition.is_ratio), settings)
        if definition.needs == "outcome" and found[name].value is not None and stand_ins(whole) is not None:
            found[name] = replace(found[name].reaching(), reason="uneven_follow_up")
        if definition.needs_both_decisions:
            found[name] = unless_one_decision(found[name], whole.one_decision, settings)
    return Common(
        grouping.by, whole, {name: beside_others(own, CRITERIA[name], found) for name, own in found.items()}, rates
    )
