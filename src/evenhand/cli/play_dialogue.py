"""The questions and answers of ``evenhand play``."""

import sys
from io import TextIOWrapper

from rich.console import Console

from evenhand.game import LEVELS, Game, Session, review, start
from evenhand.i18n import LANGUAGES, Translator
from evenhand.reports import game as words, terminal
from evenhand.reports.document import Block, Callout, Document, Paragraph
from evenhand.tables import fold

# Either language's words are understood, so that a script of picks works under any --lang.
_QUIT = {"q", "quit", "exit", "çık", "çıkış"}
_AGAIN = {"r", "retry", "t", "tekrar"}
_NEXT = {"", "n", "next", "s", "sonraki"}


class Dialogue:
    """The conversation with the players. Any question raises `EOFError` when they stop."""

    def __init__(self, t: Translator, screen: Console) -> None:
        self.t = t
        self.screen = screen
        if isinstance(sys.stdin, TextIOWrapper):
            # A garbled pick is a wrong pick, to be asked again.
            sys.stdin.reconfigure(errors="replace")

    def rounds(self, game: Game) -> Session:
        """Play from this deal on. However the players leave, the rounds that they finished are kept."""
        finished = []
        try:
            while True:
                finished.append(review(self.play(game)))
                self.show(words.summary(finished[-1], self.t))
                if not self.wants_retry(last=game.level == LEVELS):
                    game = start(game.level + 1, game.seed, game.opponent)
        except (EOFError, KeyboardInterrupt):
            self.screen.print()
        return Session(tuple(finished))

    def play(self, game: Game) -> Game:
        t = self.t
        how = Paragraph(t("Type a good's name or number, or q to stop."), "muted")
        self.show(Document(words.level_name(game, t), [Paragraph(words.rules(game, t)), how]))
        while not game.over:
            self.say(words.board(game, t))
            turn = len(game.taken)
            game = game.pick(self.ask_good(game))
            self.say(*(Paragraph(words.move(game, good, t)) for good in game.taken[turn:]))
        return game

    def ask_good(self, game: Game) -> str:
        t = self.t
        while True:
            typed = self.ask(t("{player}, your pick:", player=words.players(t)[game.turn]))
            meant = _goods_meant(typed, game)
            free = [good for good in meant if good in game.left]
            if len(free) == 1:
                return free[0]
            if meant and not free:
                problem = t("{good:q} is already taken.", good=words.good_name(meant[0], t))
            else:
                problem = t("{typed:q} does not name one good.", typed=typed[:40])
            choices = [words.good_name(good, t) for good in game.left]
            remedy = t("Choose from {names:or}.", names=choices)
            self.say(Callout(f"{problem} {remedy}", "unsure"))

    def wants_retry(self, *, last: bool) -> bool:
        t = self.t
        self.screen.print()
        while True:
            if last:
                typed = self.ask(t("That was the last level. Enter to finish, r to retry:"))
            else:
                typed = self.ask(t("Enter for the next level, r to retry, q to stop:"))
            if last and _among(typed, _NEXT):
                raise EOFError
            if _among(typed, _NEXT | _AGAIN):
                return _among(typed, _AGAIN)

    def ask(self, question: str) -> str:
        self.screen.print(terminal.text(f"{question} ", "bold"), end="", soft_wrap=True)
        line = sys.stdin.readline() if sys.stdin else ""
        if not line or not sys.stdin.isatty():
            # A terminal shows what was typed; a pipe does not.
            self.screen.print(terminal.text(line.strip()), soft_wrap=True)
        if not line or _among(line, _QUIT):
            raise EOFError
        return line.strip()

    def show(self, document: Document) -> None:
        self.screen.print()
        terminal.show(document, self.screen)

    def say(self, *blocks: Block) -> None:
        terminal.show(Document("", blocks), self.screen)


def _among(typed: str, answers: set[str]) -> bool:
    return fold(typed) in map(fold, answers)


def _goods_meant(typed: str, game: Game) -> list[str]:
    """The good with this number, or those whose name in some language starts this way."""
    opening = fold(typed)
    translators = [Translator(lang) for lang in LANGUAGES]
    return [
        good
        for number, good in enumerate(game.goods, 1)
        if opening == str(number)
        or (opening and any(fold(words.good_name(good, t)).startswith(opening) for t in translators))
    ]
