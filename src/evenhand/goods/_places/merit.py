"""How good an assignment is by a rule, as one whole number."""

from functools import cached_property

import numpy as np

from evenhand.goods._instance import Held
from evenhand.goods._pairs import Counts, Pairs, Wholes
from evenhand.goods._places.catalogue import PLACE_RULES, PlaceRule
from evenhand.goods._places.ranking import Ranking


class Merit:
    """First the people placed, then the places given, then the rule's aims: each outweighs all that follow."""

    def __init__(self, ranking: Ranking, rule: PlaceRule) -> None:
        self.ranking, instance = ranking, ranking.instance
        self.aims = list(PLACE_RULES[rule](np.unique(ranking.ranks(instance.wants)).tolist()))
        #: What each good counts among the places given.
        self.sizes: Counts = np.maximum(instance.sizes, 1)
        self._base = 2 * (len(instance.valued) + len(instance.fixed) + 1) * max(ranking.worst, int(self.sizes.max()))
        self._for_a_place = self._base ** len(self.aims)
        self.for_a_person: int = self._for_a_place * self._base

    @cached_property
    def _by_rank(self) -> Wholes:
        gains = np.zeros(self.ranking.worst + 1, dtype=object)
        for power, aim in enumerate(reversed(self.aims)):
            for rank, gain in aim.items():
                gains[rank] += gain * self._base**power
        return gains

    def gains(self, pairs: Pairs) -> Wholes:
        """What each pair adds, apart from placing its person. A place that they did not choose is no gain."""
        ranks = self.ranking.ranks(pairs)
        sizes = np.where(ranks <= self.ranking.last_chosen, 1, -1) * self.sizes[pairs.goods]
        return np.asarray(sizes.astype(object) * self._for_a_place + self._by_rank[ranks])

    def of(self, held: Held) -> int:
        pairs = Pairs.of(held)
        placing = self.ranking.ranks(pairs) <= self.ranking.last_chosen + self.ranking.anywhere
        return len(np.unique(pairs.people[placing])) * self.for_a_person + int(self.gains(pairs).sum())
