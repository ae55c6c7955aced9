"""Impact ratios: each group's rate of the favourable decision over the reference group's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from evenhand.auditing._rates import Estimate, Shares, finite
from evenhand.auditing._repeats import effective_size
from evenhand.auditing._settings import STEADY_GROUP
from evenhand.auditing._tally import Group, Kind, Tally
from evenhand.auditing._unknown_groups import is_stated
from evenhand.stats import Bounds, Floats, divide, fisher_exact, ratio, wilson


@dataclass(frozen=True)
class ImpactRatio(Estimate):
    """``p`` is Fisher's exact test against the reference, for this pair alone."""

    p: float | None = None


@dataclass(frozen=True)
class RatioRange:
    """The least and the most that a ratio could be, and the same widened for sampling error. None is unbounded."""

    least: float | None
    most: float | None
    low: float | None
    high: float | None


def choose_reference(tally: Tally, favourable: Shares, min_group: int, wanted: Mapping[int, str]) -> int | None:
    return steadiest(
        tally.groups, tally.sizes, np.where(favourable.base > 0, favourable.value, np.nan), min_group, wanted
    )


def steadiest(
    groups: Sequence[Group], sizes: Floats, merit: Floats, min_group: int, wanted: Mapping[int, str]
) -> int | None:
    """The best-off group of a steady size, among those with the wanted label at each wanted position."""
    pool = [index for index, group in enumerate(groups) if None not in group and not np.isnan(merit[index])]
    pool = [index for index in pool if all(groups[index][at] == label for at, label in wanted.items())] or pool
    pool = [index for index in pool if sizes[index] >= min_group] or pool
    pool = [index for index in pool if is_stated(groups[index])] or pool
    pool = [index for index in pool if sizes[index] >= STEADY_GROUP] or pool
    return max(pool, key=lambda index: (merit[index], sizes[index]), default=None)


def impact_ratios(favourable: Shares, reference: int | None, alpha: float) -> list[ImpactRatio]:
    if reference is None:
        return [ImpactRatio(reason="one_group")] * len(favourable.base)
    if not favourable.hits[reference]:
        return [ImpactRatio(reason="reference_never_favoured")] * len(favourable.base)
    bounds = favourable.bounds(alpha)
    ratios = ratio(bounds, bounds.take(reference))
    sizes = np.round(favourable.size).astype(int).tolist()
    hits = np.round(np.nan_to_num(bounds.value) * sizes).astype(int).tolist()

    def exact(index: int) -> Fraction:
        return Fraction(favourable.hits[index]) / Fraction(favourable.base[index])

    def against_reference(index: int) -> ImpactRatio:
        if index == reference:
            return ImpactRatio(1.0)
        if favourable.reasons[index]:
            return ImpactRatio(reason=favourable.reasons[index])
        p = fisher_exact(hits[index], sizes[index], hits[reference], sizes[reference])
        return ImpactRatio(
            float(exact(index) / exact(reference)), finite(ratios.low[index]), finite(ratios.high[index]), p=p
        )

    return [against_reference(index) for index in range(len(sizes))]


def ranges_over_unknowns(tally: Tally, reference: int | None, alpha: float) -> dict[int, RatioRange]:
    """Bounds on each ratio to this reference, over every way that the people of unknown group could be assigned.

    A ratio is least when the group takes every unfavoured person who could belong to it, and the reference takes
    every favoured one; it is most the other way round. Someone with one label known keeps that label.
    """
    # Groups × (Σw, Σw²) × (unfavoured, favoured).
    sums = np.array([tally.among(side)[1:] for side in (Kind.NEGATIVE, Kind.POSITIVE)]).T
    sums = sums if tally.direction == "approve" else sums[:, :, ::-1]
    unknown = {group: sums[index] for index, group in enumerate(tally.groups) if None in group}
    if reference is None or not unknown:
        return {}
    patterns = {tuple(label is None for label in group) for group in unknown}

    def could_belong(group: Group) -> Floats:
        masked = (tuple(None if gone else label for label, gone in zip(group, mask, strict=True)) for mask in patterns)
        return sum((unknown[key] for key in masked if key in unknown), np.zeros((2, 2)))

    known = len(tally.groups) - len(unknown)
    spare = np.array([could_belong(group) for group in tally.groups[:known]])

    def rate_taking(favoured: bool) -> Bounds:
        weight, squared = np.moveaxis(sums[:known] + spare * [not favoured, favoured], 1, 0)
        total = weight.sum(axis=1)
        return wilson(divide(weight[:, 1], total), effective_size(total, squared.sum(axis=1)), alpha)

    lowest, highest = rate_taking(False), rate_taking(True)
    least, most = ratio(lowest, highest.take(reference)), ratio(highest, lowest.take(reference))
    return {
        index: RatioRange(*map(finite, (least.value[index], most.value[index], least.low[index], most.high[index])))
        for index in range(known)
        if index != reference
    }
