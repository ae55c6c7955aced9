"""The game's options."""

from typing import Literal, get_args

from evenhand.game._levels import LEVELS
from evenhand.options import SEED, Option, Options, choice, whole

Opponent = Literal["greedy", "optimal", "human"]
OPPONENTS: tuple[Opponent, ...] = get_args(Opponent)

START = Options(
    Option(
        "level",
        whole(1, LEVELS),
        f"Where to start, from 1 to {LEVELS}. The first level is fixed; later ones are drawn from the seed, and grow.",
        1,
    ),
    Option(
        "opponent",
        choice(*OPPONENTS),
        "The greedy computer takes its favourite. The optimal one looks ahead. Or a second human shares the screen.",
        "greedy",
    ),
    SEED.but("The same seed deals the same cards."),
)
