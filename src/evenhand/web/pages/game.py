"""The picking game. The form holds the picks so far, and every request replays them."""

from evenhand.game import LEVELS, OPPONENTS, Game, review, start
from evenhand.reports import game as words
from evenhand.web._visit import Context, Visit

_HIGHEST_SEED = 10**9


def page(visit: Visit) -> Context:
    visit.default({"level": 1, "opponent": "greedy", "seed": 0, "dealt": 0})
    if visit.action == "pick" or (visit.action == "deal" and visit.argument != "typed"):
        visit.fill({"seed": visit.text("dealt")})
    seed = _seed(visit)
    if visit.action == "deal" and not visit.errors:
        visit.fill({"picks": [], "level": visit.argument if visit.argument.isdecimal() else visit.text("level")})
    game = start()
    with visit.attempt():
        game = start(visit.whole("level", 1, LEVELS), seed, visit.choice("opponent", OPPONENTS), visit.texts("picks"))
        if visit.action == "pick":
            game = game.pick(visit.argument)
    return {
        "game": game,
        "words": words,
        "players": words.players(visit.t),
        "levels": LEVELS,
        "latest": _latest(game),
        "review": words.summary(review(game), visit.t) if game.over else None,
    }


def _seed(visit: Visit) -> int:
    """The number of the deal on the table. A mistyped one does not take its place."""
    with visit.attempt():
        typed = visit.whole("seed", 0, _HIGHEST_SEED)
        if visit.action in ("", "deal"):
            visit.fill({"dealt": typed})
    with visit.attempt():
        return visit.whole("dealt", 0, _HIGHEST_SEED)
    return 0


def _latest(game: Game) -> tuple[str, ...]:
    """The last pick that a person made, and the computer's answer to it."""
    return game.taken[game.taken.index(game.picks[-1]) :] if game.picks else ()
