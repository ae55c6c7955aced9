"""A round of the picking game, as a value."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from evenhand.errors import InputError, suggestion
from evenhand.game._levels import Card, deal
from evenhand.game._opponents import Strategy, Values, favourite, optimal_pick
from evenhand.game._options import START, Opponent
from evenhand.i18n import msg
from evenhand.options import takes

PLAYERS = ("P1", "P2")

_STRATEGIES: dict[Opponent, Strategy] = {"greedy": favourite, "optimal": optimal_pick}


@dataclass(frozen=True)
class Game:
    """The cards, and the goods ``taken`` so far in order. Player 0 starts, and the two take turns.

    Player 1 is the ``opponent``. A computer answers at once, so it is always a person's turn until the round is over.
    """

    level: int
    seed: int
    opponent: Opponent
    cards: tuple[Card, ...]
    taken: tuple[str, ...] = ()

    @property
    def goods(self) -> tuple[str, ...]:
        return tuple(card.good for card in self.cards)

    @property
    def values(self) -> Values:
        return tuple(card.values[0] for card in self.cards), tuple(card.values[1] for card in self.cards)

    @property
    def left(self) -> tuple[str, ...]:
        return tuple(good for good in self.goods if good not in self.taken)

    @property
    def over(self) -> bool:
        return not self.left

    @property
    def turn(self) -> int:
        return len(self.taken) % 2

    @property
    def picks(self) -> tuple[str, ...]:
        """The picks that people made, from which `start` rebuilds this state."""
        return self.taken if self.opponent == "human" else self.bundle(0)

    def bundle(self, player: int) -> tuple[str, ...]:
        return self.taken[player::2]

    def owner(self, good: str) -> int | None:
        return self.taken.index(good) % 2 if good in self.taken else None

    def worth(self, player: int, goods: Iterable[str]) -> int:
        """What some goods are worth to a player."""
        return sum(self.values[player][self.goods.index(good)] for good in goods)

    def total(self, player: int) -> int:
        return self.worth(player, self.bundle(player))

    def pick(self, good: str) -> "Game":
        """The state after the player whose turn it is takes a good, and the computer answers."""
        if self.over:
            raise InputError(msg("The round is over, so nothing is left to pick."), field="picks")
        if good not in self.left:
            hint = suggestion(str(good), self.left)
            raise InputError(msg("{good:q} is not on the table. {hint}", good=good, hint=hint), field="picks")
        picked = self.take(good)
        return picked if picked.over or self.opponent == "human" else picked.follow(_STRATEGIES[self.opponent])

    def take(self, good: str) -> "Game":
        """One move, with no answer."""
        return replace(self, taken=(*self.taken, good))

    def follow(self, strategy: Strategy) -> "Game":
        """One move by a strategy, with no answer."""
        return self.take(self.goods[strategy(self.values, tuple(map(self.goods.index, self.left)))])


@takes(START)
def start(level: int = 1, seed: int = 0, opponent: Opponent = "greedy", picks: Iterable[str] = ()) -> Game:
    """Deal a level. The same arguments always give the same state.

    Parameters
    ----------
    picks
        The goods that people have taken so far, to replay.

    Returns
    -------
    Game
        The position, whose ``pick`` gives the next one.

    Examples
    --------
    >>> start().pick("book").bundle(0)
    ('book',)
    """
    game = Game(level, seed, opponent, deal(level, seed))
    for good in picks:
        game = game.pick(good)
    return game
