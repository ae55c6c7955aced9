"""What a report says of the figures that it lacks."""

from evenhand.i18n import Message, msg


def withheld_notes(least: int, *, lacks: bool = True, sets_aside: bool = False) -> list[Message]:
    few = msg(
        "A figure is left out if it rests on fewer than {n} people, or if subtraction would give one that does. "
        "--json has them all.",
        n=least,
    )
    aside = msg("For the same reason, the people of rare groups are left out of the other columns' rates.")
    return [few, aside] if sets_aside else [few] * lacks
