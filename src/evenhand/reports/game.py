"""The picking game in words: the table during a round, and the review after it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from evenhand.game import LEVELS, BestResponse, Game, Review, Session
from evenhand.i18n import Translator, msg
from evenhand.reports import charts, document as doc
from evenhand.reports.words import verdict_badge

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_GOODS = {
    "cake": msg("cake"),
    "book": msg("book"),
    "headphones": msg("headphones"),
    "ball": msg("ball"),
    "lamp": msg("lamp"),
    "plant": msg("plant"),
    "scarf": msg("scarf"),
    "kite": msg("kite"),
    "mug": msg("mug"),
    "camera": msg("camera"),
    "guitar": msg("guitar"),
    "umbrella": msg("umbrella"),
}
_OPPONENTS = {
    "greedy": msg("You are P1. P2 is the computer, which always takes its favourite of what is left."),
    "optimal": msg("You are P1. P2 is the computer, which looks ahead to the end of the round."),
    "human": msg("P1 and P2 share this screen."),
}


def players(t: Translator) -> tuple[str, str]:
    return t("P1"), t("P2")


def good_name(good: str, t: Translator) -> str:
    return t(_GOODS[good])


def level_name(game: Game, t: Translator) -> str:
    return t("Level {level} of {last}", level=game.level, last=LEVELS)


def rules(game: Game, t: Translator) -> str:
    aim = t("Take goods in turn, and collect as much as you can by your own values.")
    return f"{aim} {t(_OPPONENTS[game.opponent])}"


def board(game: Game, t: Translator) -> doc.Table:
    """The cards that are left. Each keeps its number for the whole round."""
    rows = [
        [f"{number:>2}  {good_name(card.good, t)}", *map(t.number, card.values)]
        for number, card in enumerate(game.cards, 1)
        if card.good in game.left
    ]
    return doc.Table([t("On the table"), *(t("Worth to {player}", player=player) for player in players(t))], rows)


def move(game: Game, good: str, t: Translator) -> str:
    """Who took a good, and their total now."""
    player = game.taken.index(good) % 2
    return t(
        "{player} takes: {good}. Total: {total}.",
        player=players(t)[player],
        good=_GOODS[good],
        total=game.total(player),
    )


def summary(result: Review | Session, t: Translator) -> doc.Document:
    if isinstance(result, Review):
        blocks: list[doc.Block] = [_lead(result, t), _bundles(result.game, t), *_findings(result, t)]
        return doc.Document(t("Review of level {level}", level=result.game.level), blocks)
    return doc.Document(t("The picking game"), [_rounds(result, t)])


def report(result: Review | Session, t: Translator) -> doc.Document:
    if isinstance(result, Review):
        return doc.Document(t("The picking game"), _in_full(result, t), _setting(result.game, t))
    sections = [doc.Section(_setting(review.game, t), _in_full(review, t)) for review in result.rounds]
    return doc.Document(t("The picking game"), [_rounds(result, t), *sections])


def _setting(game: Game, t: Translator) -> str:
    return level_name(game, t) + (" · " + t("seed {seed:d}", seed=game.seed) if game.level > 1 else "")


def _in_full(review: Review, t: Translator) -> list[doc.Block]:
    game = review.game
    picks = [
        [
            f"{turn}. {good_name(good, t)}",
            players(t)[(turn - 1) % 2],
            *(t.number(game.worth(p, [good])) for p in (0, 1)),
        ]
        for turn, good in enumerate(game.taken, 1)
    ]
    headers = [t("Order of picks"), t("Taken by"), *(t("Worth to {player}", player=player) for player in players(t))]
    caption = t("Both bundles by each player's own values. A player envies when the other's bar is the longer.")
    return [
        _lead(review, t),
        *_findings(review, t),
        doc.Chart(lambda figure: _draw_bundles(figure, game, t), caption, (9, 1.9)),
        _bundles(game, t),
        doc.Details(t("The round, pick by pick"), [doc.Table(headers, picks, text_columns=[1])]),
    ]


def _names(goods: Iterable[str], t: Translator) -> list[str]:
    return [good_name(good, t) for good in goods]


def _lead(review: Review, t: Translator) -> doc.Paragraph:
    first, second = review.totals
    return doc.Paragraph(t("P1 ends with {first}, and P2 with {second}.", first=first, second=second), "lead")


def _bundles(game: Game, t: Translator) -> doc.Table:
    rows = [
        [name, ", ".join(_names(game.bundle(owner), t)), *(t.number(game.worth(p, game.bundle(owner))) for p in (0, 1))]
        for owner, name in enumerate(players(t))
    ]
    headers = [t("Player"), t("Bundle"), *(t("Worth to {player}", player=player) for player in players(t))]
    return doc.Table(headers, rows, text_columns=[1])


def _findings(review: Review, t: Translator) -> list[doc.Finding]:
    responses = [_best_response(review, best, t) for best in review.best_responses]
    return [*responses, _envy(review, t), _ef1(review, t), _envy_free_division(review, t)]


def _best_response(review: Review, best: BestResponse, t: Translator) -> doc.Finding:
    game, player, other = review.game, players(t)[best.player], players(t)[1 - best.player]
    title = t("Best response of {player}", player=player)
    note = (
        t("This supposes that {other} always takes their favourite.", other=other) if game.opponent == "human" else ""
    )
    if game.total(best.player) > best.total:
        words = t(
            "Had {other} always taken their favourite, {player} could have got at most {total}. {other} picked "
            "otherwise, and {player} got {got}.",
            other=other,
            player=player,
            total=best.total,
            got=game.total(best.player),
        )
        return doc.Finding(doc.Badge(t("surpassed"), "good"), title, words)
    if game.total(best.player) == best.total:
        words = t("No way of picking earns more than {total}.", total=best.total)
        return doc.Finding(doc.Badge(t("reached"), "good"), title, words, note)
    words = t(
        "{total} was within reach, by picking in this order: {picks}.",
        total=best.total,
        picks=", ".join(_names(best.picks, t)),
    )
    return doc.Finding(doc.Badge(t("missed"), "unsure"), title, words, note)


def _envy(review: Review, t: Translator) -> doc.Finding:
    if not review.envy:
        words = t("Each player values their own bundle at least as much as the other's.")
        return doc.Finding(doc.Badge(t("no envy"), "good"), t("Who envies whom"), words)
    sentences = [
        t(
            "{player} envies {other}: {player} values that bundle at {theirs}, and their own at {own}.",
            player=players(t)[envy.player],
            other=players(t)[1 - envy.player],
            theirs=envy.theirs,
            own=envy.own,
        )
        for envy in review.envy
    ]
    return doc.Finding(doc.Badge(t("some envy"), "bad"), t("Who envies whom"), " ".join(sentences))


def _ef1(review: Review, t: Translator) -> doc.Finding:
    sentences = [
        t(
            "Without its best good ({good}), the bundle of {other} is worth {rest} to {player}, who has {own}.",
            good=_GOODS[envy.best_good],
            other=players(t)[1 - envy.player],
            rest=envy.theirs - review.game.worth(envy.player, [envy.best_good]),
            player=players(t)[envy.player],
            own=envy.own,
        )
        for envy in review.envy
    ]
    badge = verdict_badge("met" if review.ef1 else "violated", t)
    words = " ".join(sentences) or t("There is no envy to remove.")
    return doc.Finding(badge, t("Envy-freeness up to one good (EF1)"), words)


def _envy_free_division(review: Review, t: Translator) -> doc.Finding:
    title = t("An envy-free division")
    if review.envy_free_division is None:
        words = t("However these goods are divided, someone envies.")
        return doc.Finding(doc.Badge(t("impossible"), "neutral"), title, words)
    if not review.envy:
        return doc.Finding(doc.Badge(t("existed"), "good"), title, t("This round found one."))
    first, second = (_names(bundle, t) for bundle in review.envy_free_division)
    words = t("For example, P1 gets {first}; P2 gets {second}.", first=first, second=second)
    return doc.Finding(doc.Badge(t("existed"), "neutral"), title, words)


def _rounds(session: Session, t: Translator) -> doc.Block:
    if not session.rounds:
        return doc.Paragraph(t("No round was finished."))
    rows: list[list[doc.Cell]] = [
        [
            t.number(review.game.level),
            *map(t.number, review.totals),
            t.number(review.best_responses[0].total),
            doc.Badge(t("some envy"), "bad") if review.envy else doc.Badge(t("no envy"), "good"),
        ]
        for review in session.rounds
    ]
    headers = [t("Level"), *players(t), t("Best response of {player}", player=players(t)[0]), t("Envy")]
    return doc.Table(headers, rows, text_columns=[4])


def _draw_bundles(figure: Figure, game: Game, t: Translator) -> None:
    for judge, axes in enumerate(figure.subplots(1, 2)):
        worth = [game.worth(judge, game.bundle(owner)) for owner in (0, 1)]
        names = [t("Bundle of {player}", player=player) for player in players(t)]
        axes.bar_label(axes.barh(names, worth, 0.6, color=[charts.colour(0), charts.colour(1)]), padding=4)
        axes.set(title=t("Worth to {player}", player=players(t)[judge]), xticks=[], xlim=(0, 1.15 * max(worth)))
        axes.spines["bottom"].set_visible(False)
        axes.invert_yaxis()
        axes.grid(False)
