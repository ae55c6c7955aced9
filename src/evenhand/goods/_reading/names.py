"""The names of people and goods."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal

from evenhand.errors import InputError, suggestion
from evenhand.files import spreadsheet_text
from evenhand.i18n import Message, msg
from evenhand.tables import fold


class Names:
    """Finds a name as written or, where that leaves no doubt, whatever its case and spacing."""

    def __init__(self, names: Sequence[str], kind: Literal["person", "good"]) -> None:
        self.names, self.kind = names, kind
        self._exact = {name: position for position, name in enumerate(names)}

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def _folded(self) -> dict[str, int | None]:
        folded: dict[str, int | None] = {}
        for position, name in enumerate(self.names):
            # Our own CSV files put an apostrophe before a name that looks like a formula.
            for form in {fold(name), fold(spreadsheet_text(name))}:
                folded[form] = None if form in folded else position
        return folded

    def get(self, name: object) -> int | None:
        text = str(name)
        return self._exact[text] if text in self._exact else self._folded.get(fold(text))

    def find(self, name: object, place: Message, field: str | None = None) -> int:
        if (position := self.get(name)) is not None:
            return position
        details = {"name": str(name), "place": place, "advice": suggestion(str(name), self.names)}
        if self.kind == "person":
            raise InputError(msg("{name:q} ({place}) is not one of the people. {advice}", **details), field)
        raise InputError(msg("{name:q} ({place}) is not one of the goods. {advice}", **details), field)


def distinct(names: Sequence[str], place: Callable[[int], Message]) -> tuple[str, ...]:
    """Refuse an empty or repeated name."""
    seen = set()
    for position, name in enumerate(names):
        if not name.strip():
            raise InputError(
                msg("A name is missing ({place}). Every person and good needs one.", place=place(position))
            )
        if name in seen:
            raise repeated(name, place(position))
        seen.add(name)
    return tuple(names)


def place_in(option: str, name: object = None) -> Message:
    """Where something was said that is not in a table."""
    if name is None:
        return msg("in {option:q}", option=option)
    return msg("in {option:q}, for {name:q}", option=option, name=str(name))


def repeated(name: str, place: Message, field: str | None = None) -> InputError:
    return InputError(
        msg("{name:q} appears a second time ({place}). Rename or remove one.", name=name, place=place), field
    )
