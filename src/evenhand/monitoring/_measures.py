"""From each group's counts to the watches that follow them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, product
from typing import Literal

import numpy as np

from evenhand.auditing import Kind, Tally, breakdown_keys, group_by, rate_kinds
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.monitoring._evidence import Tracks
from evenhand.monitoring._history import Binned, Cohort, Counted
from evenhand.monitoring._subjects import EVERYONE, Level, OutcomeRate, Who
from evenhand.monitoring._watches import GapWatch, GroupWatch
from evenhand.stats import Floats, Integers, Mask, add_up
from evenhand.tables import UNKNOWN

FollowedRate = Literal["selection"] | OutcomeRate
#: The rates whose gaps the criteria compare.
GAP_RATES: tuple[FollowedRate, ...] = ("selection", "tpr", "fpr", "ppv")
MOST_CATEGORIES = 500
MOST_CATEGORY_CELLS = 10_000_000
#: A group's gaps are followed once it has enough people for one to show. So many of a breakdown's first such groups
#: are paired with each other, and every later one with the first, so that the pairs do not grow as the square.
LEAST_PAIRED, MOST_PAIRED = 100, 12
#: A numeric column is cut at these quantiles of its opening periods, which hold at least this many values.
_QUANTILES, _OPENING = (0.1, 0.3, 0.5, 0.7, 0.9), 100
_CONTINUOUS = 50
#: In log odds: about what it does to a share if volumes differ by up to a third from period to period.
_MIX_WOBBLE = 0.25

RATES: tuple[FollowedRate, ...] = ("selection", "tpr", "fpr", "ppv", "npv", "accuracy", "base_rate")
_SIDES = Kind.NEGATIVE, Kind.POSITIVE


def _sums(tally: Tally, kind: Kind) -> Floats:
    """Σw and Σw² over some kinds of people, as 2 × 1 × periods."""
    return np.stack(tally.among(kind)[1:])[:, None]


def rate_watch(who: Who, tally: Tally, kind: FollowedRate) -> GroupWatch:
    counted, among = rate_kinds(kind, tally.direction)
    hits, misses = _sums(tally, counted), _sums(tally, among & ~counted)
    # The people who might be a hit or a miss, before their outcome is known.
    waiting = None if among == Kind.ANY else next((side for side in _SIDES if among in side), Kind.ANY)
    confirmed = Tracks(np.concatenate([hits, misses], axis=1), _sums(tally, waiting)) if waiting else None
    # Where only one decision was ever followed up, the known outcomes say nothing about the rates that need both.
    followed = np.all([tally.among(side & Kind.KNOWN).weight.cumsum() > 0 for side in _SIDES], axis=0)
    ready = followed if waiting == Kind.ANY else np.ones_like(followed)
    return GroupWatch(who, Tracks(hits, hits + misses), ready, confirmed=confirmed)


def known_outcomes(tally: Tally) -> Tracks:
    """The share of outcomes that are known, after a negative decision and after a positive one."""
    known = np.concatenate([_sums(tally, side & Kind.KNOWN) for side in _SIDES], axis=1)
    return Tracks(known, np.concatenate([_sums(tally, side) for side in _SIDES], axis=1))


def mix_watch(who: Who, tally: Tally, everyone: Tally) -> GroupWatch:
    return GroupWatch(
        who, Tracks(_sums(tally, Kind.ANY), _sums(everyone, Kind.ANY)), tally.sizes.cumsum() > 0, wobble=_MIX_WOBBLE
    )


def event_watch(cohort: Cohort, happened: Mask) -> GroupWatch:
    """Appeals and harms are reported late, which looks like a fall, so only a rise is tested."""
    sums = cohort.weights(happened.view(np.int8), 2)
    tracks = Tracks(sums[:, 1:], sums.sum(axis=1, keepdims=True))
    return GroupWatch(cohort.who, tracks, np.ones(cohort.periods, dtype=bool), only_rises=True)


def with_parts(watches: Sequence[GroupWatch]) -> list[GroupWatch]:
    """Tell the watch of everyone, and of each group of one column, the smallest groups that its people fall into.

    Those whose group is not known in every column are one more part.
    """
    columns = max((watch.who.by for watch in watches), key=len)
    parts: defaultdict[Who, list[Tracks]] = defaultdict(list)
    for watch in watches:
        if watch.who.by == columns and None not in watch.who.group:
            wholes = (Who((column,), (label,)) for column, label in zip(columns, watch.who.group, strict=True))
            for whole in {EVERYONE, *wholes} - {watch.who}:
                parts[whole].append(watch.tracks)

    def rest(whole: Tracks, known: Sequence[Tracks]) -> Tracks:
        return Tracks(whole.hits - sum(one.hits for one in known), whole.total - sum(one.total for one in known))

    return [
        replace(watch, parts=[*known, rest(watch.tracks, known)]) if (known := parts.get(watch.who)) else watch
        for watch in watches
    ]


def gap_watches(watches: Sequence[GroupWatch], sizes: dict[Who, Floats], min_group: int) -> Iterator[GapWatch]:
    """Pairs of known groups within each breakdown. Which pairs are followed in a period depends on no later one."""
    ready = {who: people.cumsum() >= max(LEAST_PAIRED, min_group) for who, people in sizes.items()}
    by_breakdown: dict[tuple[str, ...], list[GroupWatch]] = {}
    for watch in watches:
        if watch.who != EVERYONE and None not in watch.who.group and ready[watch.who].any():
            by_breakdown.setdefault(watch.who.by, []).append(watch)

    def arrival(watch: GroupWatch) -> tuple[int, float, str]:
        period = int(ready[watch.who].argmax())
        return period, -sizes[watch.who][: period + 1].sum(), repr(watch.who.group)

    for members in by_breakdown.values():
        members.sort(key=arrival)
        for first, second in chain(combinations(members[:MOST_PAIRED], 2), product(members[:1], members[MOST_PAIRED:])):
            yield GapWatch(first.who, first, second, ready[first.who] & ready[second.who])


def column_watch(column: Binned, cohort: Cohort) -> GroupWatch:
    numeric = column.centre is not None
    sums = cohort.weights(column.slot, len(column.levels) + numeric)
    empty, filled = sums[:, :1], sums[:, 1:]
    hits = filled
    if numeric:
        # Slots run: below the first cut, at it, then above each cut in turn.
        hits = np.concatenate([filled[:, :1], filled[:, :1:-1].cumsum(axis=1)[:, ::-1]], axis=1)
    known = filled.sum(axis=1, keepdims=True)
    total = np.concatenate([empty + known, np.broadcast_to(known, hits.shape)], axis=1)
    return GroupWatch(cohort.who, Tracks(np.concatenate([empty, hits], axis=1), total), column.ready, column.levels)


def bin_categories(counted: Counted, periods: int) -> Binned:
    table, values = counted.table, counted.table.strata[0]
    groups = 1 + sum(len(group_by(table, positions).groups) for positions in breakdown_keys(table))
    most = min(MOST_CATEGORIES, MOST_CATEGORY_CELLS // (groups * periods))
    if len(values.labels) > most:
        message = msg(
            "{column:q} has {n} different texts, and at most {most} can be followed here. Choose another --feature, "
            "or if it holds numbers, name the texts that stand for no value with --missing.",
            column=values.column,
            n=len(values.labels),
            most=most,
        )
        raise InputError(message, field="features")
    levels = (Level("empty"), *(Level("is", label) for label in values.labels))
    return Binned(counted, table.codes[:, len(table.groups)] + 1, levels, np.ones(periods, dtype=bool))


def opening_periods(filled: Floats) -> tuple[Mask, int]:
    """Given the people who have a number in each period: when it can be tested, and the last period to cut it by."""
    ready = filled.cumsum() >= _OPENING
    return ready, int(ready.argmax()) if ready.any() else len(filled)


def cuts_of(opening: Sequence[tuple[Floats, Floats]]) -> Floats:
    """Where to cut a column, given the values of its opening periods with the people at each."""
    if not opening:
        return np.zeros(1)
    values, people = np.concatenate(opening, axis=1)
    cuts: Floats = np.unique(np.quantile(values, _QUANTILES, weights=people, method="inverted_cdf"))
    if len(cuts) > 1 and len(np.unique(values)) > _CONTINUOUS:
        # Round cuts read better, and are nobody's own value.
        return np.unique(cuts.round(-int(np.floor(np.log10(np.diff(cuts).min() / 2)))))
    return cuts


def edges_of(cuts: Floats) -> tuple[float, ...]:
    """With one more just below the first, which sets apart the values that equal it."""
    return float(np.nextafter(cuts[0], -np.inf)), *cuts.tolist()


def bin_numbers(counted: Counted, side: Integers, cuts: Floats, centre: float, ready: Mask) -> Binned:
    levels = (Level("empty"), Level("below", float(cuts[0])), *(Level("above", cut) for cut in cuts.tolist()))
    return Binned(counted, side + 1, levels, ready, centre)


def bin_measures(counted: Counted, of_label: Floats, periods: int) -> Binned:
    """`bin_numbers` for a column that was counted by its labels, given the number that each stands for."""
    table = counted.table
    values = np.append(of_label, np.nan)[table.codes[:, len(table.groups)]]
    people = table.sums["people"] * ~np.isnan(values)
    ready, last = opening_periods(add_up(counted.period, people, periods))
    opening = (people > 0) & (counted.period <= last)
    cuts = cuts_of([(values[opening], people[opening])] if opening.any() else [])
    centre = float(np.median(cuts))
    offset = np.nan_to_num(values - centre)
    sums = {**table.sums, "offset": table.weight * offset, "offset_squared": table.weight * offset**2}
    side = np.where(np.isnan(values), UNKNOWN, np.searchsorted(edges_of(cuts), values))
    return bin_numbers(replace(counted, table=replace(table, sums=sums)), side, cuts, centre, ready)
