"""What becomes of a doubt about the reading of a table."""

from collections.abc import Iterable

from evenhand.errors import InputError
from evenhand.i18n import Message, msg


def settled(doubts: Iterable[InputError], *, insist: bool) -> list[Message]:
    """Raise the first doubt or, for a user who insists, make a note of each."""
    notes = []
    for doubt in doubts:
        if not insist:
            raise type(doubt)(msg("{doubt} If it is right as it is, add --insist.", doubt=doubt.message), doubt.field)
        notes.append(msg("Read as named, because of --insist, despite this: {doubt}", doubt=doubt.message))
    return notes
