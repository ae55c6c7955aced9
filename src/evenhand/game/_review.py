"""What a finished round teaches. The verdicts on fairness come from `evenhand.goods`."""

from dataclasses import dataclass, replace
from typing import Any

from evenhand.errors import InputError
from evenhand.game._opponents import optimal_pick
from evenhand.game._state import PLAYERS, Game
from evenhand.goods import Instance, divide, read_instance
from evenhand.i18n import msg
from evenhand.result import Result

Bundle = tuple[str, ...]


@dataclass(frozen=True)
class Envy:
    """What a player's ``own`` bundle and the other's are worth to them, and the good there that they want most."""

    player: int
    own: int
    theirs: int
    best_good: str


@dataclass(frozen=True)
class BestResponse:
    """The most that a player could have had, and their picks, in order, that reach it."""

    player: int
    total: int
    picks: Bundle


@dataclass(frozen=True)
class Review(Result):
    """A finished round. Each human player has a best response; ``envy_free_division`` is None if none exists."""

    view = "game"

    game: Game
    envy: tuple[Envy, ...]
    ef1: bool
    best_responses: tuple[BestResponse, ...]
    envy_free_division: tuple[Bundle, ...] | None

    @property
    def totals(self) -> tuple[int, int]:
        return self.game.total(0), self.game.total(1)

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each good that was taken."""
        game = self.game
        return [
            {"level": game.level, "player": name, "good": good, "value": game.worth(player, [good])}
            for player, name in enumerate(PLAYERS)
            for good in game.bundle(player)
        ]

    def to_dict(self) -> dict[str, Any]:
        game, division = self.game, self.envy_free_division
        return {
            "format": "evenhand.round/1",
            "level": game.level,
            "seed": game.seed,
            "opponent": game.opponent,
            "values": _valuations(game),
            "taken": list(game.taken),
            "bundles": {name: list(game.bundle(player)) for player, name in enumerate(PLAYERS)},
            "totals": dict(zip(PLAYERS, self.totals, strict=True)),
            "envy": [
                {"player": PLAYERS[one.player], "envies": PLAYERS[1 - one.player], "own": one.own, "theirs": one.theirs}
                for one in self.envy
            ],
            "ef1": self.ef1,
            "best_responses": [
                {"player": PLAYERS[best.player], "total": best.total, "picks": list(best.picks)}
                for best in self.best_responses
            ],
            "envy_free_division": division and dict(zip(PLAYERS, map(list, division), strict=True)),
        }


@dataclass(frozen=True)
class Session(Result):
    """The rounds that were finished in one sitting."""

    view = "game"

    rounds: tuple[Review, ...]

    def to_records(self) -> list[dict[str, Any]]:
        return [{"round": at, **row} for at, played in enumerate(self.rounds, 1) for row in played.to_records()]

    def to_dict(self) -> dict[str, Any]:
        return {"format": "evenhand.play/1", "rounds": [finished.to_dict() for finished in self.rounds]}


def review(game: Game) -> Review:
    """Judge a finished round.

    A best response is against the computer that was played. Nobody knows how a second person would have answered, so
    between two people it is against an opponent who takes favourites.

    Parameters
    ----------
    game
        A position in which every good is taken.

    Returns
    -------
    Review
        Who envies whom, and the most that each person could have had.

    Examples
    --------
    >>> from evenhand.game import start
    >>> review(start(picks=["cake", "headphones"])).totals
    (8, 10)
    """
    if not game.over:
        raise InputError(msg("The round is not over. Pick the remaining goods first."), field="picks")
    instance = read_instance(_valuations(game))
    bundles = {name: list(game.bundle(player)) for player, name in enumerate(PLAYERS)}
    division = divide(instance, allocation=bundles, price_of_fairness=True, check_time=0)
    fairest = (division.price_of_fairness or {})["envy_free"].allocation
    people = (0, 1) if game.opponent == "human" else (0,)
    return Review(
        game,
        # The check names only the worst case, and here both players may envy.
        envy=tuple(envy for envy in (_appraisal(game, 0), _appraisal(game, 1)) if envy.theirs > envy.own),
        ef1=bool(division.checks["ef1"].holds),
        best_responses=tuple(_best_response(game, instance, player) for player in people),
        envy_free_division=None if fairest is None else tuple(fairest[name] for name in PLAYERS),
    )


def _valuations(game: Game) -> dict[str, dict[str, int]]:
    return {name: {card.good: card.values[player] for card in game.cards} for player, name in enumerate(PLAYERS)}


def _appraisal(game: Game, player: int) -> Envy:
    theirs = game.bundle(1 - player)
    best_good = max(theirs, key=lambda good: game.worth(player, [good]))
    return Envy(player, game.total(player), game.worth(player, theirs), best_good)


def _best_response(game: Game, instance: Instance, player: int) -> BestResponse:
    if game.opponent == "optimal":
        # In an equilibrium, each player's strategy is the best response to the other's.
        best = replace(game, taken=())
        while not best.over:
            best = best.follow(optimal_pick)
        picks = best.bundle(player)
    else:
        response = divide(instance, "round-robin", best_response=PLAYERS[player], check_time=0).best_response
        # Twelve goods are settled in milliseconds, far inside the time limit.
        assert response is not None
        assert response.picks is not None
        picks = response.picks
    return BestResponse(player, game.worth(player, picks), picks)
