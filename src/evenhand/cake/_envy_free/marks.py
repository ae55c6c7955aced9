"""Which of the bonuses in the snapshots are large beside the residue."""

from collections.abc import Sequence
from fractions import Fraction

from evenhand.cake._envy_free.graphs import Graph
from evenhand.cake._envy_free.sharing import Sharing, Snapshot


class Marks:
    """The thresholds of the completion, fixed at the residue of the moment. Ye and Bai's symbols are on the right."""

    def __init__(self, sharing: Sharing) -> None:
        self.people = sharing.people
        n = len(self.people)
        self.pairs = n * (n - 1)  # Q
        self.stake = {person: sharing.residue_worth(person) for person in self.people}  # V(R)
        self.large = {person: stake / self.pairs**2 for person, stake in self.stake.items()}  # Γ
        self.margin = {person: large / (4 * n * (self.pairs + 1)) for person, large in self.large.items()}  # η
        self.small = {person: margin / n for person, margin in self.margin.items()}  # ε

    def undecided(self, snapshots: Sequence[Snapshot]) -> str | None:
        """Someone with a bonus that is neither small nor large."""
        bonuses = ((i, bonus) for snapshot in snapshots for (i, _), bonus in snapshot.bonus.items())
        return next((i for i, bonus in bonuses if self.small[i] < bonus < self.large[i]), None)

    def of(self, person: str, snapshot: Snapshot) -> frozenset[str]:
        """The people whose pieces this person marks, as clearly worse than their own."""
        return frozenset(k for k in self.people if snapshot.bonus[person, k] > self.small[person])

    def witnesses(self, i: str, h: str, snapshots: Sequence[Snapshot]) -> list[Snapshot]:
        """The snapshots in which i marks a piece that h does not."""
        return [snapshot for snapshot in snapshots if self.of(i, snapshot) - self.of(h, snapshot)]

    def graph(self, snapshot: Snapshot) -> Graph:
        """An edge leads from each person to those whose pieces are nearly as good as their own."""
        return {i: [k for k in self.people if snapshot.bonus[i, k] <= self.small[i]] for i in self.people}

    def compensation(self, snapshot: Snapshot, k: str) -> Fraction:
        """The share of the residue that makes up for taking k's piece, to anyone who does not mark it."""
        takers = (i for i in self.people if self.stake[i] and snapshot.bonus[i, k] <= self.small[i])
        return max((snapshot.bonus[i, k] / self.stake[i] for i in takers), default=Fraction(0))
