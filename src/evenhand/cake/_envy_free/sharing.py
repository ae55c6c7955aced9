"""A division in progress: the envy-free rounds so far, the residue, and who still has a claim on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from evenhand.cake._envy_free.graphs import smallest_sink
from evenhand.cake._envy_free.trimming import Offer, trim
from evenhand.cake._oracle import Oracle
from evenhand.cake._pieces import WHOLE, ZERO, Division, Piece, joined
from evenhand.cake._protocols.moves import cut_evenly
from evenhand.cake._steps import Step, Trace


class StuckError(Exception):
    """Something that is proved for positive densities did not hold."""


class Narrowed(Exception):  # noqa: N818 - good news, which leaves every stage at once
    """Everyone outside ``group`` dominates everyone in it."""

    def __init__(self, group: tuple[str, ...]) -> None:
        self.group = group


def require(holds: bool, invariant: str) -> None:
    if not holds:
        raise StuckError(invariant)


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """A division of part of the cake. ``bonus[i, k]`` is how much more i values their own piece than k's."""

    pieces: Division
    bonus: Mapping[tuple[str, str], Fraction]


class Sharing:
    def __init__(self, oracle: Oracle, trace: Trace, people: Sequence[str], *, early_exit: bool = True) -> None:
        self.oracle = oracle
        self.trace = trace
        self.people = tuple(people)
        self.residue: Piece = WHOLE
        #: The bonuses of all the rounds so far, added up.
        self.lead = {(i, k): ZERO for i in people for k in people}
        self._rounds: list[Snapshot] = []
        self._early_exit = early_exit

    def residue_worth(self, person: str) -> Fraction:
        return self.oracle.worth(person, self.residue)

    def holdings(self, person: str) -> Piece:
        return joined(snapshot.pieces.get(person, ()) for snapshot in self._rounds)

    def hand_out(self, pieces: Division, residue: Iterable[Piece]) -> Snapshot:
        worth = {(i, k): self.oracle.worth(i, pieces[k]) for i in self.people for k in self.people}
        snapshot = Snapshot(pieces, {(i, k): worth[i, i] - worth[i, k] for i, k in worth})
        self._rounds.append(snapshot)
        self.residue = joined(residue)
        for pair, bonus in snapshot.bonus.items():
            self.lead[pair] += bonus
        require(min(self.lead.values()) >= 0, "nobody envies anybody")
        return snapshot

    def take_back(self, snapshot: Snapshot) -> None:
        self._rounds.remove(snapshot)
        for pair, bonus in snapshot.bonus.items():
            self.lead[pair] -= bonus

    def core(self, cutter: str) -> Snapshot:
        """One round of Aziz and Mackenzie's Core (2016), for a cutter who values the residue.

        It is envy-free, and the new residue is worth at most (n - 2)/n of the old to the cutter. If stretches
        worth nothing defeat the trimming, the next person cuts instead.
        """
        first = self.people.index(cutter)
        for person in filter(self.residue_worth, self.people[first:] + self.people[:first]):
            pieces = cut_evenly(self.oracle, self.trace, person, self.residue, len(self.people))
            offers = trim(self.oracle, [other for other in self.people if other != person], pieces, person)
            if offers is not None:
                return self._close_round(person, offers)
            self.trace.append(Step("retry", person, self.residue))
        raise StuckError("the Core succeeds for some cutter")

    def _close_round(self, cutter: str, offers: Mapping[str, Offer]) -> Snapshot:
        pieces = {person: offers[person].piece for person in self.people}
        snapshot = self.hand_out(pieces, (offer.trimmings for offer in offers.values()))
        marks = tuple((offer.trimmer, offer.trimmings[-1][1]) for offer in offers.values() if offer.trimmer)
        self.trace.append(Step("core", cutter, self.residue, marks=marks, gives=pieces))
        if self._early_exit and len(group := self._dominated()) < len(self.people):
            raise Narrowed(group)
        return snapshot

    def shrink(self, person: str, factor: int) -> None:
        """Run the Core until the residue is worth at most 1/factor as much to this person."""
        n, goal = len(self.people), self.residue_worth(person) / factor
        bound = self.residue_worth(person)
        while self.residue_worth(person) > goal:
            require(bound > goal, "each round shrinks the residue")
            self.core(person)
            bound *= Fraction(n - 2, n)

    def narrow_to(self, group: Sequence[str]) -> None:
        """Leave the residue to a group, whose members nobody else could envy even if one of them got it all."""
        outsiders = [person for person in self.people if person not in group]
        require(bool(outsiders), "the group gets smaller")
        require(all(self.lead[i, k] >= self.residue_worth(i) for i in outsiders for k in group), "outsiders dominate")
        self.people = tuple(group)
        if self.residue:
            self.trace.append(Step("dominate", piece=self.residue, people=self.people))

    def _dominated(self) -> tuple[str, ...]:
        """The smallest group that everyone outside it dominates."""
        stake = {person: self.residue_worth(person) for person in self.people}
        return smallest_sink({k: [i for i in self.people if self.lead[i, k] < stake[i]] for k in self.people})
