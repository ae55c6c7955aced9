"""What a check of individual fairness finds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.auditing import Estimate, Verdict
from evenhand.explaining._distance import Metric
from evenhand.explaining._pair_search import ROUNDING
from evenhand.explaining._people import Source
from evenhand.explaining._rulers import Scaling
from evenhand.files import PathLike
from evenhand.result import Result, as_json
from evenhand.tables import TableKind

PAIRS_TABLE = TableKind(("first", "second", "first_score", "second_score", "distance", "slope"))


@dataclass(frozen=True)
class Pair:
    """Two people, by id or else by row number from 1. The first has the lower score."""

    first: str
    second: str
    first_score: float
    second_score: float
    distance: float

    @property
    def slope(self) -> float | None:
        """The least L that allows this pair. None at distance 0, where no L does."""
        return (self.second_score - self.first_score) / self.distance if self.distance else None


@dataclass(frozen=True)
class AllowedScores:
    """The scores that one person may have, given everyone else's. If ``low`` is above ``high``, there is none."""

    person: str
    score: float
    low: float
    high: float
    #: The neighbour who sets each end, or None where the scale does.
    low_set_by: str | None
    high_set_by: str | None
    within: bool


@dataclass(frozen=True)
class Affected:
    """The share of people who are in a pair that breaks a limit."""

    limit: float
    share: Estimate


@dataclass(frozen=True, repr=False, kw_only=True)
class Similarity(Result):
    """Whether similar people score alike. Unless the search was ``complete``, counts and slopes are lower bounds."""

    view = "similar"

    score: str
    #: Each feature's weight. ``scaling`` and ``metric`` are None with the user's own function.
    features: Mapping[str, float]
    #: The features that were read as labels.
    categories: tuple[str, ...]
    scaling: Scaling | None
    metric: Metric | None
    lipschitz: float | None
    #: The steepest slope between people at a distance above 0, and the most that it can be among those examined.
    steepest: float
    steepest_at_most: float | None
    #: Pairs at distance 0 with different scores. If there is one, no L holds.
    identical_pairs: int
    #: None without ``lipschitz``.
    breaking_pairs: int | None
    breaking_people: int | None
    #: Whether every pair that could matter, among the people examined, was compared.
    exhaustive: bool
    #: From comparing ``probed`` people with all who were examined.
    affected: tuple[Affected, ...]
    probed: int
    #: These two name people, and are empty unless they were asked for.
    pairs: tuple[Pair, ...]
    allowed: tuple[AllowedScores, ...]
    #: The column that names them, or None where they go by row number.
    id: str | None
    confidence: float
    source: Source
    #: How many pairs went to a file instead of into ``pairs``, if any did.
    pairs_saved: int | None = None

    @property
    def complete(self) -> bool:
        return self.exhaustive and not self.source.sampled

    @property
    def least_lipschitz(self) -> float | None:
        """The least L that holds for the pairs compared, or None if none does."""
        return None if self.identical_pairs else self.steepest

    @property
    def verdict(self) -> Verdict:
        """On ``lipschitz``. One pair proves a violation, but only a full search shows that there is none."""
        if self.identical_pairs:
            return "violated"
        if self.lipschitz is None:
            return "undefined"
        limit = self.lipschitz * (1 + ROUNDING)
        if self.steepest > limit:
            return "violated"
        proved = self.steepest_at_most is not None and self.steepest_at_most <= limit and not self.source.sampled
        return "met" if proved else "inconclusive"

    def to_records(self) -> list[dict[str, Any]]:
        """The pairs, if they were asked for. Else a row for each limit, with the share of people who break it."""
        return [as_json(pair) for pair in self.pairs] or [
            {"limit": each.limit, **as_json(each.share)} for each in self.affected
        ]

    def save_pairs(self, path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
        """Write the pairs as a table, in the format that the name says."""
        records = ({name: getattr(pair, name) for name in PAIRS_TABLE.columns} for pair in self.pairs)
        PAIRS_TABLE.write(path, records, inputs)

    def to_dict(self) -> dict[str, Any]:
        plain = "score", "scaling", "metric", "lipschitz", "verdict", "least_lipschitz", "steepest", "steepest_at_most"
        counts = (
            "identical_pairs",
            "breaking_pairs",
            "breaking_people",
            "exhaustive",
            "complete",
            "probed",
            "confidence",
        )
        return {
            "format": "evenhand.similar/1",
            "features": dict(self.features),
            "categories": list(self.categories),
            "id": self.id,
            **{name: getattr(self, name) for name in (*plain, *counts)},
            **self.source.to_dict(),
            "affected": as_json(self.affected),
            "pairs": [as_json(pair) | {"slope": pair.slope} for pair in self.pairs],
            "allowed": as_json(self.allowed),
        }
