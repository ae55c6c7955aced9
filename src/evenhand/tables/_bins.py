"""Score bins that depend only on the scores: not on their order, nor on the engine that counts them.

The first pass groups scores by their leading 11 bits, and records the lowest and highest in each cell. That is
usually enough. Where it is not, as for scores that differ only far after the point, further passes count the crowded
stretches again with more bits. Neighbours are then joined into bins of about equal size.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats, Mask
from evenhand.tables._counts import ScoreBins
from evenhand.tables._engines.query import EXACT, Entries, Resolution, rounded
from evenhand.tables._meaning import Meaning, interpret
from evenhand.tables._scan import Scan

# A stretch with more than this share of the people, and more than one score, is split.
_CROWDED = 1 / 400
# What a further pass may cost: this many new stretches, or one for each score of this many people.
_STRETCHES = 16_384
_PEOPLE = 200_000


@dataclass(frozen=True, eq=False)
class _Stretches:
    """The scores counted so far, in runs that the resolution cannot tell apart."""

    tally: Entries
    meaning: Meaning
    resolution: Resolution
    low: Floats
    high: Floats
    people: Floats
    #: The scores that are known to occur: the lowest and highest of every cell.
    seen: Floats

    @property
    def mixed(self) -> Mask:
        return self.low < self.high


def bin_scores(scan: Scan, tally: Entries, meaning: Meaning) -> tuple[Entries, Meaning, ScoreBins]:
    """The bins, and a tally in which no cell straddles two of them."""
    spec = scan.spec
    assert spec.score
    first = _stretches(scan, tally, meaning, Resolution())
    cuts = [] if spec.threshold is None else [spec.threshold]
    if spec.score_edges:
        edges = np.unique([*spec.score_edges, *cuts])
        if first.low[0] < edges[0]:
            raise InputError(
                msg(
                    "The score {score} is below the first edge, {edge}. Start the edges lower.",
                    score=first.low[0],
                    edge=edges[0],
                ),
                "score_edges",
            )
        found = _split(
            scan, first, lambda s: np.searchsorted(edges, s.low, "right") < np.searchsorted(edges, s.high, "right")
        )
    else:
        found = _split(scan, first, lambda s: s.mixed & (len(s.seen) <= spec.score_bins))
        edges = found.seen
        if len(found.seen) > spec.score_bins:
            # From the first pass again: how far the search for exact bins got depends on the engine.
            found = _split(scan, first, lambda s: s.mixed & (s.people > _CROWDED * s.people.sum()))
            edges = _even_edges(found, spec.score_bins, cuts)
    exact = bool(np.isin(found.seen, edges).all()) and not _has_mixed_cell(scan, found)
    bins = ScoreBins(scan.name(spec.score), edges + 0.0, exact, float(found.low[0]) + 0.0, float(found.high[-1]) + 0.0)
    return found.tally, found.meaning, bins


def _has_mixed_cell(scan: Scan, found: _Stretches) -> bool:
    assert scan.score
    return bool((found.tally.low[scan.score] < found.tally.figures["high"])[counted(found.meaning)].any())


def counted(meaning: Meaning) -> Mask:
    """The cells that hold somebody."""
    return meaning.used & (meaning.people > 0)


def _stretches(scan: Scan, tally: Entries, meaning: Meaning, resolution: Resolution) -> _Stretches:
    assert scan.score
    cells = np.flatnonzero(counted(meaning))
    cells = cells[np.argsort(tally.low[scan.score][cells])]
    low, high = tally.low[scan.score][cells], tally.figures["high"][cells]
    starts = np.diff(scan.score.side(low), prepend=-1) != 0
    for depth, bits in enumerate(resolution.bits):
        refined = Resolution(resolution.bits, resolution.within[:depth]).holds(low)
        starts |= refined & (np.diff(rounded(low, bits), prepend=np.nan) != 0)
    at = np.flatnonzero(starts)
    people = np.add.reduceat(meaning.people[cells], at)
    return _Stretches(tally, meaning, resolution, low[at], np.maximum.reduceat(high, at), people, np.union1d(low, high))


def _split(scan: Scan, found: _Stretches, is_too_coarse: Callable[[_Stretches], Mask]) -> _Stretches:
    """Count the stretches that are too coarse again, more finely, until none is. Each pass adds at least 3 bits."""
    assert scan.score
    while (coarse := is_too_coarse(found)).any() and found.resolution.bits[-1] < EXACT:
        resolution = found.resolution
        within = np.unique(rounded(found.low[coarse], resolution.bits[-1]))
        resolution = Resolution((*resolution.bits, _finer_bits(found, coarse)), (*resolution.within, within))
        tally = found.tally
        stale = tally.figures["parsed"] & resolution.holds(tally.low[scan.score])
        if stale.any():
            again = scan.tally(resolution)
            if again.figures["rows"].sum() != tally.figures["rows"][stale].sum():
                raise InputError(msg("The table changed while it was being read. Save it to a file, and read that."))
            tally = Entries.join([tally.take(~stale), again])
        found = _stretches(scan, tally, interpret(scan, tally) if stale.any() else found.meaning, resolution)
    return found


def _finer_bits(found: _Stretches, coarse: Mask) -> int:
    if found.people[coarse].sum() <= _PEOPLE:
        return EXACT
    low, high = found.low[coarse], found.high[coarse]
    width = ((high - low) / np.maximum(np.abs(low), np.abs(high))).sum()
    bits = max(found.resolution.bits[-1] + 3, int(np.log2(max(_STRETCHES, 32 * len(low)) / width)))
    return bits if bits < EXACT - 3 else EXACT


def _even_edges(found: _Stretches, count: int, cuts: list[float]) -> Floats:
    """Edges at the lowest scores of runs of about equal size. A score that many people share has a bin to itself."""
    size = found.people.sum() / count
    before = np.cumsum(found.people) - found.people
    starts = (np.diff(before // size, prepend=-1) != 0) | (found.people >= size)
    edges = found.low.copy()
    for cut in cuts:
        if 0 < (at := int(np.searchsorted(edges, cut))) < len(edges):
            starts[at], edges[at] = True, cut
    result: Floats = edges[starts]
    return result
