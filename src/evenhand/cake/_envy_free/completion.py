"""From rounds of the Core, which leave a residue, to a division of the whole cake."""

from collections.abc import Mapping, Sequence
from itertools import permutations

from evenhand.cake._envy_free.exchange import exchange
from evenhand.cake._envy_free.graphs import smallest_sink
from evenhand.cake._envy_free.marks import Marks
from evenhand.cake._envy_free.sharing import Narrowed, Sharing, Snapshot, require
from evenhand.cake._oracle import Oracle
from evenhand.cake._pieces import Division
from evenhand.cake._protocols import cut_and_choose, selfridge_conway
from evenhand.cake._protocols.moves import give_rest
from evenhand.cake._steps import Step, Trace

#: For each cutter, the rounds that they cut.
Snapshots = Mapping[str, Sequence[Snapshot]]


def envy_free(oracle: Oracle, trace: Trace, people: Sequence[str], *, early_exit: bool = True) -> Division:
    """A complete envy-free division, by Aziz and Mackenzie's Core (2016) and Ye and Bai's completion (2026).

    Each pass finds a smaller group to which the others can leave the residue, until three or fewer share it by a
    classic protocol. Ye and Bai's bound on the queries is from a preprint and assumes positive densities, so every
    invariant is checked, and `StuckError` is raised if one fails.

    We depart from them in two ways, which only save rounds. With ``early_exit`` a pass ends as soon as such a group
    exists. And a residue is shrunk until it is small enough, not for the number of rounds that would ensure it.
    """
    sharing = Sharing(oracle, trace, people, early_exit=early_exit)
    while len(sharing.people) > 3 and sharing.residue:
        try:
            sharing.narrow_to(dominated_group(sharing, take_snapshots(sharing)))
        except Narrowed as found:
            sharing.narrow_to(found.group)
    last = _share_among_few(sharing) if sharing.residue else {}
    return {person: sharing.holdings(person) + last.get(person, ()) for person in people}


def take_snapshots(sharing: Sharing) -> Snapshots:
    """Stage 1: everyone cuts Q² times, where Q = n(n - 1), unless the residue is worth nothing to them."""
    n = len(sharing.people)
    snapshots: dict[str, list[Snapshot]] = {person: [] for person in sharing.people}
    for _ in range((n * (n - 1)) ** 2):
        for cutter in filter(sharing.residue_worth, sharing.people):
            snapshots[cutter].append(sharing.core(cutter))
    return snapshots


def dominated_group(sharing: Sharing, snapshots: Snapshots) -> tuple[str, ...]:
    """The rest of stage 1, and stages 2 and 3: bring about a smaller group that everyone else dominates."""
    marks = _separate_bonuses(sharing, [snapshot for own in snapshots.values() for snapshot in own])
    cutter = next((person for person in sharing.people if marks.stake[person]), None)
    if cutter is None:
        return sharing.people[:1]
    kept = _well_witnessed(marks, snapshots[cutter])
    for snapshot in kept:
        sink = smallest_sink(marks.graph(snapshot))
        if len(sink) < len(sharing.people):
            sharing.trace.append(Step("sink", piece=sharing.residue, people=sink))
            for person in sink:
                sharing.shrink(person, marks.pairs**2)
            return tuple(person for person in sharing.people if person not in sink)
    group = min(exchange(sharing, marks, kept), key=len)
    for person in sharing.people:
        if person not in group:
            sharing.shrink(person, 4 * len(sharing.people) * (marks.pairs + 1) * marks.pairs**2)
    return group


def _separate_bonuses(sharing: Sharing, snapshots: Sequence[Snapshot]) -> Marks:
    """Shrink the residue until every bonus is either small or large beside it. A large bonus stays large."""
    marks = Marks(sharing)
    while (person := marks.undecided(snapshots)) is not None:
        sharing.shrink(person, 4 * len(sharing.people) ** 2 * (marks.pairs + 1))
        marks = Marks(sharing)
    sharing.trace.append(Step("snapshots", piece=sharing.residue, count=len(snapshots)))
    return marks


def _well_witnessed(marks: Marks, snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """Set snapshots aside until each pair of people has no witness or at least Q, so that each can have its own."""
    kept = list(snapshots)
    while True:
        witnesses = (marks.witnesses(i, h, kept) for i, h in permutations(marks.people, 2))
        scarce = next((found for found in witnesses if 0 < len(found) < marks.pairs), None)
        if scarce is None:
            require(len(kept) >= marks.pairs, "at least Q snapshots remain")
            return kept
        kept = [snapshot for snapshot in kept if snapshot not in scarce]


def _share_among_few(sharing: Sharing) -> Division:
    if len(sharing.people) == 1:
        return {sharing.people[0]: give_rest(sharing.trace, sharing.people[0], sharing.residue)}
    protocol = cut_and_choose if len(sharing.people) == 2 else selfridge_conway
    return protocol(sharing.oracle, sharing.trace, sharing.people, sharing.residue)
