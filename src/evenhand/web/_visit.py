"""One request to a page: what its form holds, what was asked for, and what is wrong."""

import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from evenhand.errors import InputError
from evenhand.i18n import Message, Translator, msg
from evenhand.tables import as_exact
from evenhand.web._shelf import Kept, Shelf

Option = TypeVar("Option", bound=str)
Recalled = TypeVar("Recalled", bound=Kept[Any])

#: What a page hands to its template.
Context = dict[str, Any]

_MOST_DIGITS = 59


@dataclass
class Visit:
    """A page is drawn from ``fields`` alone, so whatever was typed is still there after an error."""

    t: Translator
    shelf: Shelf
    fields: dict[str, list[str]] = field(default_factory=dict)
    upload: Path | None = None
    #: What the user calls it, which may be more than the working copy's name can hold.
    upload_name: str = ""
    #: A second file, such as a policy. It counts only while the field "attached" has its name.
    attachment: Path | None = None
    #: When the time for this request is up, by `time.monotonic`.
    deadline: float = float("inf")
    errors: dict[str, Message] = field(default_factory=dict)
    #: The fields as they came, before the action changed any.
    sent: Mapping[str, list[str]] = field(default_factory=dict)
    #: Tells the script to hold on to the file that it had.
    file_refused: bool = False

    @property
    def action(self) -> str:
        """What the user did, such as "run". It is empty when the page is first opened.

        "redraw" asks for the page as it was, after a reload, Back or a change of language. It comes without the file.
        """
        return self.text("action").partition(":")[0]

    @property
    def argument(self) -> str:
        """What the action is about: "book" in "pick:book"."""
        return self.text("action").partition(":")[2]

    @property
    def again(self) -> bool:
        """Whether this run only puts the result on show into another language."""
        return self.text("action") == "run:again"

    def run_again(self) -> None:
        """An example's words have followed the language, so its result must too, unless the form has moved on."""
        if self.text("kept") and not self.text("stale"):
            self.fill({"action": "run:again"})

    def refuse_file(self, name: str, problem: Message) -> None:
        """A wrong file takes nothing away: the page is drawn as it was, with the problem beside the file's field."""
        self.fields, self.file_refused = {**self.sent, "action": ["redraw"]}, True
        self.errors[name] = msg("{problem} Your earlier file is still in use.", problem=problem)

    def texts(self, name: str) -> list[str]:
        return self.fields.get(name, [])

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def reading(self) -> dict[str, Any]:
        """How the form says that its table is to be read. A separator may be a space."""
        typed = {name: self.text(name).strip() or None for name in ("sheet", "hidden", "encoding", "decimal")}
        return typed | {"separator": self.text("separator") or None}

    def fill(self, values: Mapping[str, object]) -> None:
        """Set fields, as if the user had."""
        for name, value in values.items():
            self.fields[name] = [str(item) for item in (value if isinstance(value, list) else [value])]

    def default(self, values: Mapping[str, object]) -> None:
        """Set the fields that were not sent."""
        self.fill({name: value for name, value in values.items() if name not in self.fields})

    def choice(self, name: str, options: Collection[Option]) -> Option:
        for option in options:
            if option == self.text(name):
                return option
        raise InputError(msg("Choose one of these."), name)

    def number(self, name: str) -> Fraction:
        return typed_number(self.text(name), name)

    def within(self, name: str, least: float, most: float) -> Fraction:
        number = self.number(name)
        if not Fraction(str(least)) <= number <= Fraction(str(most)):
            raise InputError(msg("Write a number from {least} to {most}.", least=least, most=most), name)
        return number

    def whole(self, name: str, least: int, most: int) -> int:
        number = self.number(name)
        if number.denominator != 1 or not least <= number <= most:
            raise InputError(msg("Write a whole number from {least} to {most}.", least=least, most=most), name)
        return int(number)

    @contextmanager
    def attempt(self, fallback: str = "form", places: Mapping[str, str] | None = None) -> Iterator[None]:
        """Note bad input for its field, and go on. ``places`` has the fields that are not named as their keywords."""
        try:
            yield
        except InputError as error:
            name = error.field or fallback
            self.errors.setdefault((places or {}).get(name, name), error.message)

    def check_time(self, _share_done: float) -> None:
        """As a reader's ``progress``, this stops work whose answer nobody is waiting for any more."""
        if time.monotonic() > self.deadline:
            raise TimeoutError

    def keep(self, kept: Recalled) -> Recalled:
        """Shelve a new result for its downloads. The form carries its token."""
        self.fill({"kept": self.shelf.put(kept), "tab": self.text("tab") if self.again else 0})
        return kept

    def recall(self, kind: type[Recalled]) -> Recalled | None:
        return self.shelf.get(self.text("kept"), kind)


def typed_number(text: str, name: str) -> Fraction:
    """A number with either decimal mark, whatever the page's language."""
    if not text.strip():
        raise InputError(msg("Fill this in."), name)
    return as_exact(text, field=name, digits=_MOST_DIGITS, usual=None)
