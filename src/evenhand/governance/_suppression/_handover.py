"""The figures that a report or card may give: none that rests on a handful of people, nor one that gives it back.

This is milder than `publish`, which withholds every small count. "3 of 1,000 were approved" rests on a thousand people,
and stays. The figures are computed again without what is withheld. The verdicts remain those of everybody.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from typing import Any

import numpy as np

from evenhand.auditing import (
    Audit,
    Breakdown,
    Criterion,
    Group,
    Grouping,
    GroupResult,
    Rate,
    break_down,
    breakdown_keys,
    group_by,
)
from evenhand.governance._cells import Counts
from evenhand.governance._suppression._boxes import Label, boxed_in, is_small
from evenhand.governance._suppression._pattern import RARE, pooled_labels
from evenhand.governance._suppression._publishing import shown_part
from evenhand.governance._suppression._slices import Sliced, cells_outside, groups_aside, safe_in_turn
from evenhand.stats import Mask
from evenhand.tables import UNKNOWN, CountTable

#: People, by group and by score band or stratum.
Parts = Mapping[tuple[Group, Hashable], int]

#: With more thin combinations than this, boxing each would be slow, and would leave next to nothing.
_MOST_BOXES = 300


@dataclass(frozen=True)
class Handover:
    """An audit whose breakdowns hold only what may be shown, and what they lack."""

    audit: Audit
    #: By breakdown: the groups that have no figures, and further groups that have none on outcomes.
    hidden: Mapping[tuple[str, ...], Sequence[Group]] = field(default_factory=dict)
    outcomes_hidden: Mapping[tuple[str, ...], Sequence[Group]] = field(default_factory=dict)
    #: Whether some people, or their outcomes, are also left out of the other columns' figures.
    sets_aside: bool = False


def handed_over(audit: Audit) -> Handover:
    """Withhold each figure of fewer than ``min_shown`` people, and enough others that no subtraction restores it.

    With one group column no total is given, so nothing else need go. With several, each column gives the others'
    totals. Thin groups that are rare are then left out of those totals, and any others are pooled with the next
    smallest groups. In the intersection, each thin combination is withheld with a box of others.
    """
    table, least = audit.table, audit.settings.min_shown
    # Suppression has already withheld more, at a floor that the user chose.
    if least == 1 or getattr(audit, "suppression", None):
        return Handover(audit)
    finest = group_by(table, range(len(table.groups)))
    sizes, bases = (_people(table, finest, some) for some in ([np.ones(len(table), bool)], outcome_kinds(table)))
    aside, pools = _pools(finest.groups, sizes, [frozenset()] * len(table.groups), least)
    sizes[aside] = bases[aside] = 0
    outcomes_aside, outcome_pools = _pools(finest.groups, bases, pools, least)
    bases[outcomes_aside] = 0

    breakdowns, hidden, outcomes_hidden = [], dict[tuple[str, ...], list[Group]](), dict[tuple[str, ...], list[Group]]()
    for positions, whole in zip(breakdown_keys(table), audit.breakdowns, strict=True):
        gone = _withheld(finest.groups, sizes, pools, positions, least)
        blind = _withheld(finest.groups, bases, outcome_pools, positions, least) & ~gone
        for record, mask in ((hidden, gone), (outcomes_hidden, blind)):
            labels = {tuple(group[at] for at in positions) for group in compress(finest.groups, mask)}
            record[whole.by] = [group.group for group in whole.groups if group.group in labels]
        shown, left, unseen = whole, (gone | aside)[finest.of_cell], (blind | outcomes_aside)[finest.of_cell]
        if left.any() or unseen.any():
            shown = _again(audit, whole, positions, ~left, unseen, set(outcomes_hidden[whole.by]))
        partial = bool(((gone | blind) & ~aside & ~outcomes_aside).any())
        breakdowns.append(_without_thin_parts(shown, least, crossed=len(table.groups) > 1, partial=partial))
    sets_aside = bool(aside.any() or outcomes_aside.any())
    return Handover(replace(audit, breakdowns=tuple(breakdowns)), hidden, outcomes_hidden, sets_aside)


def handed_over_in_turn(audits: Sequence[Audit], everybody: CountTable) -> list[Handover]:
    """Audits of the same people at stage after stage. A group that one withholds is withheld from all that follow.

    Those who reach a stage passed the last, and the whole's rate is the product of them all.
    """
    least = audits[0].settings.min_shown
    aside, stages = groups_aside([Sliced(everybody)], least), [Sliced(audit.table) for audit in audits]
    sizes = [
        {
            group: n * (group not in aside)
            for group, n in zip(each.finest.groups, each.people.ravel().tolist(), strict=True)
        }
        for each in stages
    ]
    found = []
    for audit, lines in zip(audits, safe_in_turn(stages[0].finest.by, sizes, least), strict=True):
        breakdowns, hidden = [], {}
        for positions, whole in zip(breakdown_keys(audit.table), audit.breakdowns, strict=True):
            grouping = group_by(audit.table, positions)
            kept = np.array([(whole.by, group) in lines for group in grouping.groups])[grouping.of_cell]
            kept &= cells_outside(audit.table, aside)
            breakdowns.append(whole if kept.all() else _again(audit, whole, positions, kept, kept & False, set()))
            shown = {each.group for each in breakdowns[-1].groups}
            hidden[whole.by] = [each.group for each in whole.groups if each.group not in shown]
        found.append(Handover(replace(audit, breakdowns=tuple(breakdowns)), hidden, sets_aside=bool(aside)))
    return found


def outcome_kinds(table: CountTable) -> list[Mask]:
    """Every rate is a share of everybody, or of the people in one of these sets of cells."""
    known = table.outcome != UNKNOWN
    return [table.outcome == 1, table.outcome == 0, known & (table.decision == 1), known & (table.decision == 0)]


def _people(table: CountTable, grouping: Grouping, kinds: Sequence[Mask]) -> Counts:
    """Groups × kinds. Somebody with several rows is shared out over them, so no count is overstated."""
    people = table.persons_by_cell
    sums = np.column_stack([np.bincount(grouping.of_cell, people * kind, len(grouping.groups)) for kind in kinds])
    return np.asarray(np.maximum(np.floor(sums + 1e-6), sums > 0), np.int64)


def _among(group: GroupResult, rate: Rate) -> int:
    """The people behind a rate, whose total is of rows."""
    return max(rate.total * group.persons // group.n, rate.total > 0)


def _pools(
    groups: Sequence[Group], counts: Counts, start: Sequence[frozenset[Label]], least: int
) -> tuple[Mask, list[frozenset[Label]]]:
    """The finest groups that are left out of every total, and each column's labels to withhold."""
    aside, pools = np.zeros(len(groups), bool), list(start)
    while True:
        kept, before = counts * ~aside[:, None], aside.sum()
        for at, column in enumerate(zip(*groups, strict=True)):
            labels = {label: code for code, label in enumerate(dict.fromkeys(column))}
            codes = np.array([labels[label] for label in column])
            sums = np.zeros((len(labels), counts.shape[1]), np.int64)
            np.add.at(sums, codes, kept)
            thin = np.array([label in pools[at] for label in labels]) | is_small(sums, least).any(axis=1)
            if len(pools) > 1 and is_small(sums[thin].sum(axis=0), least).any():
                if sums[thin].sum() < max(least, RARE * kept.sum()):
                    aside |= thin[codes]
                else:
                    thin = pooled_labels(sums, least, thin, named=False)
            pools[at] = frozenset(compress(labels, thin))
        # Leaving people out can make another column's group thin.
        if aside.sum() == before:
            return aside, pools


def _withheld(
    groups: Sequence[Group], counts: Counts, pools: Sequence[frozenset[Label]], positions: Sequence[int], least: int
) -> Mask:
    """The finest groups that lie in a withheld group of this breakdown."""
    pooled = np.array([[label in labels for label, labels in zip(group, pools, strict=True)] for group in groups])
    withheld = np.asarray(pooled[:, positions].any(axis=1))
    thin = is_small(counts, least).any(axis=1)
    if len(positions) == 1 or not thin.any():
        return withheld
    if (thin & ~withheld).sum() > _MOST_BOXES or any(is_small(counts[m].sum(axis=0), least).any() for m in pooled.T):
        return np.ones_like(withheld)
    boxed = boxed_in(groups, counts, pools, least)
    return withheld | [group in boxed for group in groups]


def _again(
    audit: Audit, whole: Breakdown, positions: Sequence[int], kept: Mask, unseen: Mask, blind: set[Group]
) -> Breakdown:
    """A breakdown from the cells that are kept, without the outcomes of some, under the verdicts of the whole."""
    bare = {name: _verdict_alone(found) for name, found in whole.criteria.items()}
    if not kept.any():
        return replace(
            whole, groups=(), reference=None, criteria=bare, trade_offs=None, controlled=None, representation=()
        )
    scale = audit.scale
    if scale:
        scale = replace(scale, band=scale.band[kept], mean=scale.mean[kept], variance=scale.variance[kept])
    found = break_down(audit.table.without_outcomes(unseen).take(kept), positions, scale, audit.settings)
    shown = {group.group for group in found.groups}
    # The ranges over unknown people need every one of them.
    ranges = all(group.group in shown for group in whole.groups if None in group.group)

    def criterion(name: str, own: Criterion) -> Criterion:
        if own.verdict != bare[name].verdict:
            return bare[name]
        lacking = {at: why for at, why in own.lacking.items() if found.groups[at].group not in blind}
        if lacking != own.lacking:
            # Its interval was left open for those groups, whose figures are in fact known.
            own = replace(own, low=None, high=None, lacking=lacking)
        reason = None if own.verdict in ("met", "violated") else bare[name].reason
        return replace(own, reason=reason, people_needed=None, held_open_by=())

    return replace(
        found,
        groups=tuple(shown_part(group, group.group in blind, ranges) for group in found.groups),
        criteria={name: criterion(name, own) for name, own in found.criteria.items()},
        representation=tuple(share for share in whole.representation if not 0 < share.n < audit.settings.min_shown),
    )


def _verdict_alone(found: Criterion) -> Criterion:
    figures: dict[str, Any] = dict.fromkeys(("value", "low", "high", "observed", "widest", "clearest", "people_needed"))
    return replace(found, **figures, lacking={}, held_open_by=(), reason=found.reason or "withheld")


def _without_thin_parts(shown: Breakdown, least: int, *, crossed: bool, partial: bool) -> Breakdown:
    """Without the rates of a few people in one score band, or in one stratum."""

    def thin(parts: Parts) -> set[tuple[Group, Hashable]]:
        cells = _thin_parts(parts, least, crossed=crossed, partial=partial)
        return set(parts) if len(shown.by) > 1 and (cells or partial) else cells

    if bands := thin(_by_band(shown)):
        groups = [
            replace(each, scores=replace(each.scores, calibration=points)) if each.scores else each
            for each in shown.groups
            for points in [
                tuple(p for p in (each.scores.calibration if each.scores else ()) if (each.group, p.band) not in bands)
            ]
        ]
        criteria = dict(shown.criteria)
        for name, found in shown.criteria.items():
            if (pair := found.clearest) and isinstance(pair.part, int):
                told = not any((groups[at].group, pair.part) in bands for at in (pair.higher, pair.lower))
                criteria[name] = replace(
                    _verdict_alone(found), clearest=pair if told and found.verdict == "violated" else None
                )
        shown = replace(shown, groups=tuple(groups), criteria=criteria)
    if shown.controlled and (cells := thin(_by_stratum(shown))):
        strata = [
            replace(
                each,
                rates={at: r for at, r in each.rates.items() if (shown.groups[at].group, each.values) not in cells},
            )
            for each in shown.controlled.strata
        ]
        shown = replace(shown, controlled=replace(shown.controlled, strata=tuple(strata)))
    return shown


def _by_band(breakdown: Breakdown) -> Parts:
    scored = ((group, group.scores.calibration) for group in breakdown.groups if group.scores)
    return {
        (group.group, point.band): _among(group, point.outcome_rate) for group, points in scored for point in points
    }


def _by_stratum(breakdown: Breakdown) -> Parts:
    return {
        (breakdown.groups[at].group, stratum.values): _among(breakdown.groups[at], rates["favourable"])
        for stratum in (breakdown.controlled.strata if breakdown.controlled else ())
        for at, rates in stratum.rates.items()
    }


def _thin_parts(shown: Parts, least: int, *, crossed: bool, partial: bool) -> set[tuple[Group, Hashable]]:
    """The (group, part) cells to withhold, so that what is missing from any known total is enough people.

    ``partial`` says that a withheld group is in the totals. It could have one person in any part.
    """
    thin = {cell for cell, people in shown.items() if 0 < people < least}
    lines: dict[tuple[int, Hashable], list[tuple[Group, Hashable]]] = {}
    # A group's total is always known. A part's is known from another column.
    for cell in sorted(shown, key=shown.__getitem__):
        for side in range(1 + crossed):
            lines.setdefault((side, cell[side]), []).append(cell)
    before = -1
    while before < len(thin):
        before = len(thin)
        for (side, _), cells in lines.items():
            missing = sum(shown[cell] for cell in cells if cell in thin)
            if missing < least and (missing or (side and partial)):
                thin.update(islice((cell for cell in cells if cell not in thin and shown[cell]), 1))
    return thin
