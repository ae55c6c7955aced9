"""Stage 3 of the completion: swap pieces of the snapshots, to open a gap between classes of people."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, pairwise, permutations

from evenhand.cake._envy_free.graphs import paths_from
from evenhand.cake._envy_free.marks import Marks
from evenhand.cake._envy_free.near_exact import near_exact
from evenhand.cake._envy_free.sharing import Sharing, Snapshot, StuckError, require
from evenhand.cake._envy_free.trimming import Offer, trim
from evenhand.cake._pieces import ZERO, Piece
from evenhand.cake._steps import Step

_Class = tuple[str, ...]
#: In each chosen snapshot, whose piece each person is to have.
_Swaps = Mapping[Snapshot, Mapping[str, str]]


def exchange(sharing: Sharing, marks: Marks, snapshots: Sequence[Snapshot]) -> list[_Class]:
    """Leave everyone ahead of all the people of other classes by their margin, and return the classes.

    A class is the people who mark the same pieces. If i marks a piece that h does not, h is made to take it, and i
    is then far ahead of h. If i's marks are all h's too, i has the higher rank, and gets a larger prize from the
    residue. Assumes that every snapshot's graph is strongly connected, and that witnesses are not scarce.
    """
    ranks = _ranked_classes(marks, snapshots)
    require(len(ranks) > 1, "there are at least two classes")
    swaps = _swaps(marks, snapshots)
    unit = Fraction(1, len(marks.people) * marks.pairs**2)  # L
    prizes = {person: unit * max(rank - Fraction(1, 2), ZERO) for group, rank in ranks.items() for person in group}
    bundles, unused = _bundles(sharing, marks, swaps, prizes, unit / (16 * len(marks.people) * (marks.pairs + 1)))

    offers: dict[str, Offer] = {}
    for group in ranks:
        # Ye and Bai add an empty piece, which stands for the cutter's and changes no price.
        matched = trim(sharing.oracle, group, [bundles[person] for person in group])
        if matched is None:
            raise StuckError("each class can share its bundles")
        offers |= matched
    for person, offer in offers.items():
        before = sum(sharing.oracle.worth(person, snapshot.pieces[person]) for snapshot in swaps)
        require(offer.worth(person) >= before + prizes[person] * marks.stake[person], "nobody loses by the swaps")

    for snapshot in swaps:
        sharing.take_back(snapshot)
    pieces = {person: offers[person].piece for person in marks.people}
    sharing.hand_out(pieces, [unused, *(offer.trimmings for offer in offers.values())])
    apart = ((i, h) for ours, theirs in permutations(ranks, 2) for i in ours for h in theirs)
    require(all(sharing.lead[i, h] >= marks.margin[i] for i, h in apart), "classes are a margin apart")
    sharing.trace.append(Step("exchange", piece=sharing.residue, count=len(ranks), gives=pieces))
    return list(ranks)


def _ranked_classes(marks: Marks, snapshots: Sequence[Snapshot]) -> dict[_Class, int]:
    """Each class, with the length of the longest chain of classes that mark strictly more."""
    members: dict[frozenset[tuple[Snapshot, str]], list[str]] = {}
    for person in marks.people:
        marked = frozenset((snapshot, k) for snapshot in snapshots for k in marks.of(person, snapshot))
        members.setdefault(marked, []).append(person)

    @cache
    def rank(marked: frozenset[tuple[Snapshot, str]]) -> int:
        return max((rank(other) + 1 for other in members if other > marked), default=0)

    return {tuple(group): rank(marked) for marked, group in members.items()}


def _swaps(marks: Marks, snapshots: Sequence[Snapshot]) -> _Swaps:
    """Q snapshots. Each witnessed pair (i, h) has one, where a cycle of swaps gives h a piece that i marks."""
    stay = {person: person for person in marks.people}
    swaps: dict[Snapshot, Mapping[str, str]] = {}
    for i, h in permutations(marks.people, 2):
        if witnesses := marks.witnesses(i, h, snapshots):
            snapshot = next(witness for witness in witnesses if witness not in swaps)
            k = min(marks.of(i, snapshot) - marks.of(h, snapshot), key=marks.people.index)
            swaps[snapshot] = stay | dict(pairwise([h, *paths_from(marks.graph(snapshot), k)[h]]))
    spare = [snapshot for snapshot in snapshots if snapshot not in swaps]
    return swaps | dict.fromkeys(spare[: marks.pairs - len(swaps)], stay)


def _bundles(
    sharing: Sharing, marks: Marks, swaps: _Swaps, prizes: Mapping[str, Fraction], error: Fraction
) -> tuple[dict[str, Piece], Piece]:
    """Each person's prize, compensation and swapped pieces, and what is left of the residue."""
    requests = [(person, prize + error) for person, prize in prizes.items() if prize]
    for snapshot, swap in swaps.items():
        requests += [(person, marks.compensation(snapshot, k) + error) for person, k in swap.items()]
    shares = [share for _, share in requests]
    *parts, unused = near_exact(sharing.oracle, marks.people, sharing.residue, [*shares, 1 - sum(shares, ZERO)], error)
    bundles = {}
    for person in marks.people:
        extras = (part for (owner, _), part in zip(requests, parts, strict=True) if owner == person)
        # The snapshots' pieces come last, where no trim reaches them.
        swapped = (snapshot.pieces[swap[person]] for snapshot, swap in swaps.items())
        bundles[person] = tuple(chain(*extras, *swapped))
    return bundles, unused
