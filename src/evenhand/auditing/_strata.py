"""The gap within strata, beside the pooled one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.auditing._rates import RATES, Rate, RateName, Shares, shares
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Group, Tally, group_by, tally
from evenhand.stats import MantelHaenszel, mantel_haenszel
from evenhand.tables import CountTable

#: More strata than the first, with fewer people in each than the second, are too thin to be read one by one.
_FEW_STRATA, _THICK = 12, 10


@dataclass(frozen=True)
class Stratum:
    values: Group
    #: The rates of each group that has people here, by its index in the breakdown.
    rates: Mapping[int, Mapping[RateName, Rate]]


@dataclass(frozen=True)
class ControlledPair:
    """The favourable decision, for the group that gets it less often overall against the other."""

    lower: int
    higher: int
    pooled: MantelHaenszel
    within: MantelHaenszel
    #: Simpson's paradox: within strata, the gap runs the other way.
    reversal: bool


@dataclass(frozen=True)
class Controlled:
    by: tuple[str, ...]
    strata: tuple[Stratum, ...]
    #: Each compared group, paired with the most favoured one.
    pairs: tuple[ControlledPair, ...]


def control(
    table: CountTable,
    positions: Sequence[int],
    pooled: Tally,
    favourable: Shares,
    top: int | None,
    settings: AuditSettings,
) -> Controlled | None:
    """Compare each group with ``top`` within the table's strata. A missing stratum value is a stratum of its own."""
    strata = range(len(table.groups), len(table.groups) + len(table.strata))
    if len(group_by(table, strata).groups) > max(_FEW_STRATA, table.persons / _THICK):
        return None
    split = tally(table, group_by(table, [*strata, *positions]))
    by_rate = {name: shares(split, name) for name in RATES}
    rates = {name: found.rates(settings.alpha) for name, found in by_rate.items()}

    index_of = {group: index for index, group in enumerate(pooled.groups)}
    by_stratum: dict[Group, dict[int, dict[RateName, Rate]]] = defaultdict(dict)
    cells_of: dict[int, dict[Group, int]] = defaultdict(dict)
    for cell, labels in enumerate(split.groups):
        stratum, index = labels[: len(strata)], index_of[labels[len(strata) :]]
        by_stratum[stratum][index] = {name: rates[name][cell] for name in RATES}
        cells_of[index][stratum] = cell

    def compare(found: Shares, first: list[int], second: list[int]) -> MantelHaenszel:
        hits = [
            np.nan_to_num(found.hits[cells] / found.base[cells].clip(1e-300)) * found.size[cells]
            for cells in (first, second)
        ]
        return mantel_haenszel(hits[0], found.size[first], hits[1], found.size[second], settings.alpha)

    overall_rate = favourable.value

    def pair(one: int, other: int) -> ControlledPair:
        lower, higher = (one, other) if overall_rate[one] <= overall_rate[other] else (other, one)
        common = [stratum for stratum in cells_of[one] if stratum in cells_of[other]]
        lower_cells, higher_cells = ([cells_of[index][stratum] for stratum in common] for index in (lower, higher))
        overall = compare(favourable, [lower], [higher])
        within = compare(by_rate["favourable"], lower_cells, higher_cells)
        # The strata that both are in must hold most of one group, or the reversal would be a few people's.
        shared = max(
            split.sizes[lower_cells].sum() / pooled.sizes[lower], split.sizes[higher_cells].sum() / pooled.sizes[higher]
        )
        reversal = bool(overall_rate[lower] < overall_rate[higher] and shared >= 0.5) and (within.gap or 0) > 1e-12
        return ControlledPair(lower, higher, overall, within, reversal)

    others = np.flatnonzero(pooled.compared(settings.min_group) & (favourable.base > 0)).tolist()
    pairs = () if top is None else tuple(pair(index, top) for index in others if index != top)
    by = tuple(key.column for key in table.strata)
    return Controlled(by, tuple(Stratum(values, found) for values, found in by_stratum.items()), pairs)
