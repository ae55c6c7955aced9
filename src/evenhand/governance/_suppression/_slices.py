"""Figures along a line of thresholds or periods: where each group's may be cut, so that no difference is about a few.

A figure at a threshold adds up the people on one side of a cut, and one for a period those between two cuts. The line
is halved again and again. A group that either half would leave thin is withheld there and at every finer cut, with
enough others that no total gives it back. So whatever a reader adds or subtracts rests on enough people.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, compress

import numpy as np

from evenhand.auditing import Group, Grouping, breakdown_keys, group_by
from evenhand.governance._suppression._pattern import RARE
from evenhand.stats import Floats, Integers, Mask
from evenhand.tables import CountTable

#: A breakdown's columns and one of its groups, or ((), ()) for everybody.
Line = tuple[tuple[str, ...], Group]
#: Whether each cut may be shown. Cut i is before slice i. The first and the last stand for the group as a whole.
Cuts = dict[Line, Mask]

#: Rare groups stay in the figures, unless that shows less than this share of what leaving them out would.
_WORTH_KEEPING = 0.75
#: Shares of a person do not add up exactly.
_DUST = 1e-6


@dataclass(frozen=True, eq=False)
class Sliced:
    """The kinds of people that some figures are shares of, as masks of a table's cells, and each cell's slice."""

    table: CountTable
    kinds: Sequence[Mask | bool] = (True,)
    slice: Integers | int = 0
    slices: int = 1

    @cached_property
    def finest(self) -> Grouping:
        return group_by(self.table, range(len(self.table.groups)))

    @cached_property
    def people(self) -> Floats:
        """Finest groups × slices × kinds. Somebody with several rows is shared out over them."""
        people = self.table.persons_by_cell
        return np.dstack([self.finest.sum(people * kind, np.asarray(self.slice), self.slices) for kind in self.kinds])


def groups_aside(layers: Sequence[Sliced], least: int) -> set[Group]:
    """The finest groups to leave out of every figure. The first layer counts everybody.

    They are the tiny ones, and also the rare ones where protecting those would cost much of what the rest could show.
    """
    finest, sizes = layers[0].finest, layers[0].people.sum(axis=(1, 2))
    own = np.array([np.bincount(column, sizes)[column] for column in _codes(finest.groups)])
    tiny, rare = _thin(own, least) & (least > 1), own < RARE * sizes.sum()
    rare &= (rare @ sizes < RARE * sizes.sum())[:, None]
    fewer, more = (set(compress(finest.groups, labels.sum(axis=0))) for labels in (tiny, tiny | rare))
    if len(finest.by) == 1 or fewer == more:
        return fewer

    def shown(layer: Sliced, aside: set[Group]) -> float:
        cuts, by = safe_cuts(layer, aside, least), list(enumerate(finest.by))
        return float(sizes @ [sum(cuts[(name,), (group[at],)].sum() for at, name in by) for group in finest.groups])

    return more if any(shown(layer, fewer) < _WORTH_KEEPING * shown(layer, more) for layer in layers) else fewer


def safe_cuts(layer: Sliced, aside: Collection[Group], least: int, wanted: Collection[int] = ()) -> Cuts:
    """The cuts that may be shown. Those that are ``wanted`` are made first, where that costs nothing."""
    groups, columns = layer.finest.groups, layer.finest.by
    kept = np.array([group not in aside for group in groups])
    # At a floor of one nothing is withheld, not even a share of a person.
    people = layer.people * kept[:, None, None] * (least > 1)
    halving = _Halving(_codes(groups), least)
    shown = halving.shown(np.pad(people.cumsum(axis=1), ((0, 0), (1, 0), (0, 0))), wanted)
    found: Cuts = {((), ()): shown[-1][0]}
    for positions, lines, own in zip(breakdown_keys(layer.table), halving.lines, shown, strict=False):
        by, left = tuple(columns[at] for at in positions), np.bincount(lines, kept) > 0
        for group, line in zip(groups, lines, strict=True):
            found[by, tuple(group[at] for at in positions)] = own[line] & left[line]
    return found


def safe_in_turn(by: tuple[str, ...], steps: Sequence[Mapping[Group, float]], least: int) -> Iterator[set[Line]]:
    """The groups that may have a figure at each step, given its people by finest group. None comes back later."""
    groups = list(dict.fromkeys(group for step in steps for group in step))
    halving = _Halving(_codes(groups), least)
    names: list[list[Line]] = [[((name,), (group[at],)) for group in groups] for at, name in enumerate(by)]
    names += [[(by, group) for group in groups]] * halving.crossed + [[((), ())] * len(groups)]
    hidden = halving.none()
    for step in steps:
        hidden = halving.whole(hidden, np.array([[step.get(group, 0) * (least > 1)] for group in groups], float))
        shown = (compress(own, ~gone[lines]) for own, gone, lines in zip(names, hidden, halving.lines, strict=True))
        yield {line for own in shown for line in own}


def cells_outside(table: CountTable, aside: Collection[Group]) -> Mask:
    finest = group_by(table, range(len(table.groups)))
    return np.array([group not in aside for group in finest.groups])[finest.of_cell]


def _thin(people: Floats, least: int) -> Mask:
    return (people > _DUST) & (people < least - _DUST)


def _codes(groups: Sequence[Group]) -> Integers:
    """Columns × groups: a number for each label."""
    return np.array([_numbered(column) for column in zip(*groups, strict=True)])


def _numbered(labels: Sequence[object]) -> Integers:
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    return np.array([numbers[label] for label in labels])


def _summed(codes: Integers, values: Floats) -> Floats:
    sums = np.zeros((codes.max() + 1, *values.shape[1:]))
    np.add.at(sums, codes, values)
    return sums


class _Halving:
    """A *line* is a group of some breakdown. Lists go by breakdown: each column, their intersection, then everybody."""

    def __init__(self, codes: Integers, least: int) -> None:
        self.codes, self.least, self.crossed = codes, least, len(codes) > 1
        size = codes.shape[1]
        #: Each finest group's line.
        self.lines = [*codes, *[np.arange(size)] * self.crossed, np.zeros(size, np.int64)]
        #: The intersection is withheld by the labels of its longest column, each with all the other columns' labels.
        self.longest = int(codes.max(axis=1).argmax())
        self.others = _numbered([tuple(row) for row in np.delete(codes, self.longest, axis=0).T.tolist()])

    def none(self) -> list[Mask]:
        return [np.zeros(lines.max() + 1, bool) for lines in self.lines]

    def whole(self, before: Sequence[Mask], people: Floats) -> list[Mask]:
        """The lines to withhold of finest groups × kinds. That is like a cut with everybody on both sides."""
        return self._hidden(before, np.stack([people] * 2, axis=1))

    def shown(self, running: Floats, wanted: Collection[int]) -> list[Mask]:
        """Lines × cuts, from the people before each cut as finest groups × cuts × kinds."""
        last, sums = running.shape[1] - 1, [_summed(lines, running) for lines in self.lines]
        shown = [np.zeros(each.shape[:2], bool) for each in sums]
        whole = self.whole(self.none(), running[:, last])
        for own, gone in zip(shown, whole, strict=True):
            own[:, [0, last]] = ~gone[:, None]
        is_wanted, spans = np.isin(np.arange(last), list(wanted)), [(0, last, whole)]
        while spans:
            start, stop, hidden = spans.pop()
            if stop - start < 2 or all(gone.all() for gone in hidden):
                continue
            inner = np.arange(start + 1, stop)
            lines = np.concatenate([each[~gone, start : stop + 1] for each, gone in zip(sums, hidden, strict=True)])
            if not (any(gone.any() for gone in hidden) or _thin(np.diff(lines, axis=1), self.least).any()):
                for own in shown:
                    own[:, inner] = True
                continue
            before, after = lines[:, 1:-1] - lines[:, :1], lines[:, -1:] - lines[:, 1:-1]
            thinned = (_thin(before, self.least) | _thin(after, self.least)).any(axis=2)
            lost = (lines[:, -1] - lines[:, 0]).sum(axis=1) @ thinned
            cut = int(inner[np.lexsort([abs(2 * inner - start - stop), ~is_wanted[inner], lost.round(6)])[0]])
            hidden = self._hidden(hidden, np.diff(running[:, [start, cut, stop]], axis=1))
            for own, gone in zip(shown, hidden, strict=True):
                own[:, cut] = ~gone
            spans += [(start, cut, hidden), (cut, stop, hidden)]
        return shown

    def _hidden(self, before: Sequence[Mask], halves: Floats) -> list[Mask]:
        """The lines to withhold at a cut, which makes ``halves``: finest groups × 2 × kinds."""
        sums = [_summed(lines, halves) for lines in self.lines]
        hidden = [gone | _thin(own, self.least).any(axis=(1, 2)) for gone, own in zip(before, sums, strict=True)]
        if not self.crossed:
            # Only everybody's figure gives a total here, so that goes rather than another group's.
            pool = sums[0][hidden[0]]
            return [hidden[0], hidden[1] | self._short(pool.sum(axis=0), pool.min(axis=1).sum(axis=0)).any()]
        for labels, gone, own in zip(self.codes, hidden, sums, strict=False):
            smaller = _summed(labels, halves.min(axis=1))
            gone |= self._short(own, smaller).any(axis=1) & (np.bincount(labels, hidden[-2]) > 0)
            while (short := self._short(own[gone].sum(axis=0), smaller[gone].sum(axis=0))).any():
                helpful = np.flatnonzero(~gone & (smaller[:, short] > _DUST).any(axis=1))
                if not len(helpful):
                    return [np.ones_like(each) for each in hidden]
                gone[helpful[own[helpful].sum(axis=(1, 2)).argmin()]] = True
        hidden[-2] = self._combinations(hidden[-2] | hidden[self.longest][self.codes[self.longest]], halves)
        for first, second in combinations(range(len(self.codes)), 2) if hidden[-2].all() else ():
            # The withheld labels of a column are known as one.
            one, other = (np.where(hidden[at][self.codes[at]], 0, self.codes[at] + 1) for at in (first, second))
            both = np.unique(one * (other.max() + 1) + other, return_inverse=True)[1]
            apart = sum(sign * _summed(key, halves)[key] for sign, key in ((1, one), (1, other), (-2, both)))
            # Two groups that are nearly the same people differ by the few who are in only one.
            if not hidden[first].all() and _thin(np.asarray(apart), self.least).any():
                hidden[second][:] = True
        return hidden

    def _short(self, halves: Floats, smaller: Floats) -> Mask:
        """The kinds for which a sum of withheld parts would tell too much.

        A reader may know each part's total over both halves. Whatever they take from the sum, one half of each part
        is left in it. So the parts' ``smaller`` halves must add up to enough people.
        """
        return np.asarray((halves > _DUST).all(axis=-2) & (smaller < self.least - _DUST))

    def _combinations(self, hidden: Mask, halves: Floats) -> Mask:
        """Whole labels of the longest column, one of which is thick wherever the others have anybody."""
        labels = self.codes[self.longest]
        gone = np.bincount(labels, hidden) > 0
        cells = np.zeros((len(gone), self.others.max() + 1, *halves.shape[1:]))
        cells[labels, self.others] = halves
        pool = cells[gone].sum(axis=0)
        needed = (pool.sum(axis=1) > _DUST) & (pool.sum(axis=0) > _DUST).all(axis=0)
        thick = np.flatnonzero((cells.min(axis=2)[:, needed] >= self.least - _DUST).all(axis=1))
        if needed.any() and not gone[thick].any():
            gone[thick[cells[thick].sum(axis=(1, 2, 3)).argmin()] if len(thick) else slice(None)] = True
        return np.asarray(gone[labels])
