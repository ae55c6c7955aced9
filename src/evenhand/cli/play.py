"""``evenhand play``: the picking game in a terminal."""

from typing import Any

from evenhand import game
from evenhand.cli import progress
from evenhand.cli.flags import flags
from evenhand.cli.output import DEFAULT_OUTPUT, Output


@flags(game.START)
def play(*, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Play the picking game: take goods in turn, then see who envies whom and what you could have had.

    Type a good's name or number to take it, and q to stop. Picks can also be piped in, one a line.
    """
    from evenhand.cli.play_dialogue import Dialogue
    from evenhand.reports import terminal

    output.check([])
    progress.stop()
    dealt = game.start(**given)
    # With --json, standard output is the document's alone.
    dialogue = Dialogue(output.translator, terminal.console(stderr=output.json))
    output.show(dialogue.rounds(dealt))
