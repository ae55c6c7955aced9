"""A command's option as a field of a form. Its name, its default and its check come from the table of options."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from hashlib import blake2s
from pathlib import Path
from typing import Any, Literal

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.options import ANY, COLUMN, COLUMNS, SEED, SWITCH, TIME_LIMIT, YES_NO, Option, number
from evenhand.tables import Pasted, read_side_table
from evenhand.web._shelf import FILE_GONE
from evenhand.web._visit import Visit, typed_number

#: These have a field for each ticked column of groups.
_ByColumn = Literal["by_group", "sizes"]
Control = Literal[
    "check", "cards", "select", "column", "columns", "number", "percent", "table", "file", "list", "text", _ByColumn
]

LONGEST_SOLVE = 120
_NUMBERS = re.compile(r"\d[\d .,;:/%]*")
_AMOUNT = r"[^\w\s]?\d[\d.,/]*(?: ?[^\w\s])?"
#: Only before a number does a tab, a comma or a space part a name from its value, since headings have them too.
_PAIRS = (
    re.compile(r"([^\t]+?)=([^\t]*)"),
    re.compile(r"([^\t]+)\t([^\w\s]?\d[\d.,/ ]*[^\w\s]?)"),
    re.compile(r"([^\t]+):([^\t:]*)"),
    re.compile(rf"([^\t,;]+?)(?: - |[,;] ?| )({_AMOUNT})"),
)


@dataclass(frozen=True)
class Field:
    option: Option
    #: Where the option has none, or this page has better words.
    title: Message | None = None
    hint: Message | None = None
    #: Where the option's kind does not say.
    shown_as: Control | None = None
    #: For each choice its name and, on a card, its small print.
    choices: Mapping[str, tuple[Message, ...]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.option.name

    @property
    def label(self) -> Message:
        label = self.title or self.option.label
        assert label is not None
        return label

    @property
    def control(self) -> Control:
        kind = self.option.kind
        if self.shown_as or self.choices:
            return self.shown_as or "select"
        if kind.typed in (int, float):
            return "number"
        by_kind: dict[Any, Control] = {SWITCH: "check", COLUMN: "column", YES_NO: "column", COLUMNS: "columns"}
        return "table" if kind is ANY else by_kind.get(kind, "text")

    @property
    def default(self) -> str:
        default = self.option.default
        if isinstance(default, int | float):
            return f"{default * (100 if self.control == 'percent' else 1):g}"
        return default or ""

    def read(self, visit: Visit) -> Any:
        """The keyword argument, or None where the field is empty."""
        if self.control == "file":
            return self._file(visit)
        if self.control in ("by_group", "sizes"):
            said = {column: visit.text(field_name(self.name, column)).strip() for column in visit.texts("groups")}
            sized = self.control == "sizes"
            return {column: self._sizes(text) if sized else text for column, text in said.items() if text} or None
        text = visit.text(self.name).strip()
        if not text:
            if self.option.required:
                raise InputError(
                    msg("Fill this in.") if self.control in ("text", "number") else msg("Choose one of these."),
                    self.name,
                )
            return None
        match self.control:
            case "check":
                return True
            case "cards" | "select":
                return visit.choice(self.name, self.choices)
            case "columns":
                return visit.texts(self.name)
            case "list":
                return [item.strip() for item in text.split(";") if item.strip()]
            case "number":
                return self.option.checked(visit.number(self.name))
            case "percent":
                return self._share(typed_number(text.replace("%", ""), self.name))
            case "table":
                return self._table(text, visit)
        return text

    def _file(self, visit: Visit) -> Path | None:
        if not visit.text("attached"):
            if self.option.required:
                raise InputError(msg("Choose a file."), self.name)
            return None
        if visit.attachment is None:
            raise InputError(FILE_GONE, self.name)
        return visit.attachment

    def _sizes(self, text: str) -> dict[str, float]:
        """Never the text itself, which the library could take for the name of a file to open."""
        parts = [part.rpartition("=") for part in text.split(";") if part.strip()]
        sizes = {group.strip(): size for group, _, size in parts}
        if "" in sizes or len(sizes) < len(parts):
            raise InputError(msg("Name each group once, with its size, as in “F = 51; M = 49”."), self.name)
        return {group: float(typed_number(size, self.name)) for group, size in sizes.items()}

    def _share(self, percent: Fraction) -> float:
        least, most = self.option.kind.bounds
        if not least <= (share := float(percent / 100)) <= most:
            shown = {"least": math.ceil(least * 10**4) / 100, "most": math.floor(most * 10**4) / 100}
            raise InputError(msg("Write a number from {least} to {most}.", **shown), self.name)
        return share

    def _table(self, text: str, visit: Visit) -> str | Pasted:
        """Plain numbers, or else a table. To the library, any other text would be the name of a file to open."""
        if _NUMBERS.fullmatch(text):
            return text
        lines = text.splitlines()
        if _pairs(lines[0]):
            rows = [row for at, line in enumerate(lines, 1) for row in self._rows(line, at)]
            return Pasted("\n".join(rows), visit.t(self.label), ("name", self.name))
        if len(lines) == 1:
            raise self._not_a_pair(text, 1)
        # An empty last cell is lost when the box is trimmed.
        table = Pasted(text + "\t" * (lines[0].count("\t") - lines[-1].count("\t")), visit.t(self.label))
        try:
            grid = read_side_table(table, self.name, {}, uneven=True)
        except InputError as error:
            raise InputError(error.message, self.name) from error
        if len(grid.header) == 1:
            raise self._not_a_pair(lines[0], 1)
        return table

    def _rows(self, line: str, at: int) -> list[str]:
        if not line.strip() or line.count("\t") == 1:
            return [line]
        if rows := _pairs(line):
            return rows
        raise self._not_a_pair(line, at)

    def _not_a_pair(self, line: str, at: int) -> InputError:
        problem = msg(
            "Line {n:d}, {text:q}, needs a name, then “=”, then its value. Or paste a table with its headings.",
            n=at,
            text=line,
        )
        return InputError(problem, self.name)


def _pairs(line: str) -> list[str]:
    """The names and values on a line, each with a tab between. Empty if it may be the headings of a table."""
    parts = re.split(r"[,;](?=[^,;=]*=)", line) if line.count("=") > 1 else [line]
    found = [next(filter(None, (pair.fullmatch(part.strip()) for pair in _PAIRS)), None) for part in parts]
    return [f"{pair[1].strip()}\t{pair[2].strip()}" for pair in found if pair] if all(found) else []


def field_name(role: str, *about: str) -> str:
    """The field for a column, or one of its values. An answer about one can then never be taken for another's."""
    return f"{role}-{blake2s(repr(about).encode(), digest_size=6).hexdigest()}"


def is_about_a_column(name: str) -> bool:
    """Whether `field_name` made it. An option's name has no hyphen."""
    return "-" in name


def given(visit: Visit, fields: Iterable[Field]) -> dict[str, Any]:
    """What the fields say. Each is read even if another is wrong, so that the form shows all its errors at once."""
    options = {}
    for each in fields:
        with visit.attempt(each.name):
            if (value := each.read(visit)) is not None:
                options[each.name] = value
    return options


def labelled(visit: Visit, fields: Iterable[Field]) -> dict[str, Message]:
    """The labels by name. Unsent fields get their defaults."""
    labels = {}
    for each in fields:
        visit.default({each.name: each.default})
        labels[each.name] = each.label
    return labels


SEED_FIELD = Field(SEED, msg("Seed"), msg("Agree on any whole number. The same one gives the same draw."))
TIME_FIELD = Field(TIME_LIMIT.but(kind=number(1, LONGEST_SOLVE), default=20, required=True))
