"""Who is placed where, over many lists."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand.auditing._asked import verdict_settings
from evenhand.auditing._display import display_names
from evenhand.auditing._examining import (
    Examined,
    Members,
    blanks_differ,
    members,
    refuse_a_filter_on,
    spec_with,
    whole_and_shown,
    withheld,
)
from evenhand.auditing._judging import Criterion, Question, answer, unless_alone
from evenhand.auditing._kind_options import RANKING, RANKING_CRITERIA
from evenhand.auditing._kinds import AuditKind, GroupAudit
from evenhand.auditing._meetings import MOST_PAIRED, Meetings, by_pair
from evenhand.auditing._ranking.reading import Ranks, closed_up, read_ranks
from evenhand.auditing._ranking.shuffling import Exposure, Lists
from evenhand.auditing._rates import Estimate, Reason, estimates, finite
from evenhand.auditing._repeats import effective_size
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Tally, group_by, group_label, tally
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats, Mask, add_up, bounded_mean, divide, wilson
from evenhand.tables import CountTable, Progress, Role, open_table

_MOST_LISTED = 1000


@dataclass(frozen=True)
class GroupRanks(Members):
    #: The mean of 1 / log2(1 + rank).
    exposure: Estimate
    #: The group's share of the top places, and the share of its rows that are there.
    top_share: Estimate
    top_rate: Estimate
    #: What shuffling each list would give on average.
    shuffled_exposure: float | None
    shuffled_top_share: float | None

    def to_dict(self) -> dict[str, Any]:
        own = {name: getattr(self, name).to_dict() for name in ("exposure", "top_share", "top_rate")}
        shuffled = {"exposure": self.shuffled_exposure, "top_share": self.shuffled_top_share}
        return super().to_dict() | own | {"shuffled": shuffled}


@dataclass(frozen=True, eq=False)
class RankingBreakdown(Examined[GroupRanks]):
    #: Groups × groups: the first's exposure over the second's, in the lists that they share.
    ratios: Floats
    lists: Lists


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RankingAudit(GroupAudit):
    """Groups are compared only within a list, so a list's length and its mix of people make no gap."""

    view = "ranking"

    breakdowns: Sequence[RankingBreakdown]
    #: Without the people whose figures no report may give.
    shown: Sequence[RankingBreakdown]
    query: str
    rank: str
    top: int

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each group of each breakdown."""
        return [
            {"by": " × ".join(found.by), "group": group_label(each.group), "n": each.n}
            | {"exposure": each.exposure.value, "shuffled_exposure": each.shuffled_exposure}
            | {"top_share": each.top_share.value, "shuffled_top_share": each.shuffled_top_share}
            for found in self.breakdowns
            for each in found.groups
        ]

    def to_dict(self) -> dict[str, Any]:
        names = self.table.strata[0].labels

        def queries(lists: Lists) -> dict[str, Any]:
            compared, under, shuffled = lists.lopsided
            order = np.argsort(lists.ratios.round(12), kind="stable")[: min(compared, _MOST_LISTED)].tolist()
            lowest = [{"query": names[at], "ratio": float(lists.ratios[at])} for at in order]
            return {"compared": compared, "under_limit": under, "shuffled_under_limit": shuffled, "lowest": lowest}

        head = self.json_head("evenhand.ranking/1", query=self.query, rank=self.rank, top=self.top)
        breakdowns = [found.to_dict() | {"queries": queries(found.lists)} for found in self.breakdowns]
        return head | {"queries": len(names), "breakdowns": breakdowns}


def run_ranking(data: Any, given: Mapping[str, Any], progress: Progress | None) -> RankingAudit:
    settings, top = verdict_settings(given, RANKING_CRITERIA), given.get("top", RANKING["top"].default)
    for option in ("query", "rank"):
        if option not in given:
            raise InputError(msg("Name the list that a row is in with --query, and its place with --rank."), option)
    spec = spec_with(given, [Role(given["query"], "query", "missing_query")])
    with open_table(data, spec, columns={given["rank"]: "rank"}, progress=progress) as opened:
        rows, column = opened.summable([given["rank"]]), opened.name(given["rank"])
        groups = rows.table.split_by(range(len(spec.groups)))
        if len(group_by(groups, range(len(spec.groups))).groups) > MOST_PAIRED:
            message = msg("A ranking is compared among at most {n} groups. Use fewer --group columns.", n=MOST_PAIRED)
            raise InputError(message, "groups")
        query = rows.table.strata[0].column
        settings = replace(settings, display_names=display_names(groups, given.get("display_names"), [query, column]))
        ranks = read_ranks(rows, given["rank"], column, top)
        refuse_a_filter_on(column, rows.table)
        breakdowns, shown = whole_and_shown(ranks.table, settings.min_shown, _breaking_down(ranks, settings, top))
    return RankingAudit(
        table=ranks.table, settings=settings, breakdowns=breakdowns, shown=shown, query=query, rank=column, top=top
    )


RANKING_KIND = AuditKind(RANKING, RANKING_CRITERIA, run_ranking)


def _breaking_down(
    ranks: Ranks, settings: AuditSettings, top: int
) -> Callable[[Mask, Sequence[int]], RankingBreakdown]:
    """Those who are left out keep their places, unless they are so few that the gaps would tell their ranks."""
    people = ranks.table.persons_by_cell

    def of_cells(cells: Mask, positions: Sequence[int]) -> RankingBreakdown:
        if 0 < people[~cells].sum().round(6) < settings.min_shown:
            return _break_down(closed_up(ranks, cells, top), settings, cells[cells], positions)
        return _break_down(ranks, settings, cells, positions)

    return of_cells


def _break_down(ranks: Ranks, settings: AuditSettings, cells: Mask, positions: Sequence[int]) -> RankingBreakdown:
    table = ranks.table.take(cells)
    grouping = group_by(table, positions)
    # Every query is a pool of its own, and the design effects come from the rows instead.
    everybody = tally(replace(table, repeats=None), grouping)
    if table.repeats:
        everybody = replace(everybody, persons=np.ceil(np.bincount(grouping.of_cell, table.sums["persons"]).round(6)))
    group = np.full(len(cells), -1)
    group[cells] = grouping.of_cell
    effects = ranks.design_effects(group, len(grouping.groups))
    compared = everybody.compared(settings.min_group)

    # The cells that are left out still hold their places, as one more group.
    whole, count = ranks.table, len(compared)
    meetings = Meetings(whole.codes[:, -1], group % (count + 1), count + 1)
    weight, exposure = meetings.add(whole.weight), meetings.add(whole.sums["exposure"])
    squared, share = meetings.add(whole.weight_squared * np.append(effects, 1)[group]), meetings.share(weight)
    variance, third = ranks.variance[meetings.stratum], ranks.third[meetings.stratum]
    cubed = np.nan_to_num(divide(squared**2, weight))
    base, hits, spread, lean = (
        meetings.crossed(values, share**power)[:count, :count]
        for values, power in ((weight, 1), (exposure, 1), (variance * squared, 2), (third * cubed, 3))
    )
    error, skew = np.nan_to_num(divide(np.sqrt(spread), base)), np.abs(np.nan_to_num(divide(lean, spread**1.5)))
    measures = [
        Exposure("exposure", own_hits, own_base, everybody.sizes, error=own_error, skew=own_skew)
        for own_base, own_hits, own_error, own_skew in by_pair(compared, base, hits, error, skew)
    ]
    alone = ((base - np.diag(base.diagonal())) @ compared == 0) & (compared.sum() > 1)
    reasons: list[Reason | None] = ["no_shared_query" if apart else None for apart in alone]
    found = answer(Question("ratio", measures, reasons), compared, settings.limit(True), settings, everybody.sizes)

    first, counted = ranks.first if ranks.unbroken else None, np.append(compared, False)[meetings.group] & (weight > 0)
    lists = Lists(meetings, counted, weight, exposure, first, settings.ratio_limit)
    rest = divide(meetings.in_stratum(squared) - squared, (meetings.in_stratum(weight) - weight) ** 2)
    if found.verdict == "met" and lists.cancel_out(variance * (divide(squared, weight**2) + rest), settings.alpha):
        found = withheld(found, "opposite_gaps")
    found = _beside_unknown(unless_alone(found, everybody.groups, compared), everybody, hits, compared)
    if blank := blanks_differ(table, grouping, settings, "uneven_ranks"):
        found = withheld(found, blank)
    groups = _groups(ranks, table, everybody, grouping.of_cell, effects, settings)
    return RankingBreakdown(grouping.by, groups, {"exposure_parity": found}, divide(hits, hits.T), lists)


def _beside_unknown(found: Criterion, everybody: Tally, hits: Floats, compared: Mask) -> Criterion:
    """Not met if the people of unknown group would reverse it, were they all of one group."""
    unknown = np.array([None in group for group in everybody.groups])
    if found.limit is None or not unknown.any():
        return found
    joined = divide(hits + hits[unknown].sum(axis=0), hits.T + hits[:, unknown].sum(axis=1))
    ratios = joined[np.outer(compared, compared) & ~np.eye(len(hits), dtype=bool)]
    reverses = ((ratios < found.limit) | (ratios * found.limit > 1)).any()
    return withheld(found, "unknown_group") if reverses else found


def _groups(
    ranks: Ranks, table: CountTable, everybody: Tally, group: Any, effects: Floats, settings: AuditSettings
) -> tuple[GroupRanks, ...]:
    sums = {name: add_up(group, values) for name, values in table.sums.items()}
    weight, top = sums["weight"], sums["top"]
    size, mean = effective_size(weight, sums["weight_squared"]) / effects, divide(sums["exposure"], weight)
    by_chance, at_top = (
        np.bincount(group, table.weight * each[table.codes[:, -1]]) for each in (ranks.mean, ranks.top)
    )
    places = np.nansum(size * divide(top, weight))
    empty: list[Reason | None] = [None if own else "no_people" for own in weight]
    columns = (
        estimates(bounded_mean(mean, (divide(sums["square"], weight) - mean**2).clip(0), size, settings.alpha), empty),
        estimates(wilson(divide(top, top.sum()), places, settings.alpha), empty),
        estimates(wilson(divide(top, weight).clip(max=1), size, settings.alpha), empty),
        map(finite, divide(by_chance, weight)),
        map(finite, divide(at_top, at_top.sum())),
    )
    return tuple(
        GroupRanks(*who, *figures)
        for who, *figures in zip(members(everybody, settings.min_group), *columns, strict=True)
    )
