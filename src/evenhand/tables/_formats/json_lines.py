"""Tables in JSON Lines: an object on each line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._folding import clean, fold
from evenhand.tables._formats.delimited import TextFile
from evenhand.tables._formats.documents import parse_json
from evenhand.tables._formats.layout import Layout, Record, check_width
from evenhand.tables._formats.sheets import Sheet, cell_text
from evenhand.tables._numbers import Mark


def one_document(name: str) -> InputError:
    return InputError(
        msg(
            "{path:q} is one JSON document. Save the table as CSV, or as JSON Lines: an object on each line.", path=name
        )
    )


class JsonLines(Sheet):
    """The columns are all the keys that any line has, and a key that a line lacks is an empty cell."""

    def __init__(self, text: TextFile, keys: Iterable[str] | None = None, decimal: Mark | None = None) -> None:
        """``keys`` spares a pass over the file. Real numbers are spelled with ``decimal``, to be read like the text."""
        self.text = text
        self._has_commas = decimal == "comma"
        self.name = text.name
        text.settle_encoding()
        if keys is None:
            self.keys = self._keys()
        else:
            first = next(self._objects())[1]
            self.keys = [*first, *sorted(set(keys) - set(first))]
        names: dict[str, str] = {}
        for key in self.keys:
            names.setdefault(fold(key), clean(key))
        order = {folded: index for index, folded in enumerate(names)}
        self._position = {key: order[fold(key)] for key in self.keys}
        self.layout = Layout(tuple(names.values()), 0)

    @property
    def notes(self) -> tuple[Message, ...]:
        return self.text.notes

    def _keys(self) -> list[str]:
        keys: dict[str, Any] = {}
        lines = 0
        for _, members in self._objects():
            keys |= members
            lines += 1
            check_width(len(keys), self.name)
        # pandas and R write a whole table on one line, with an entry for each column.
        if lines == 1 and keys and all(isinstance(value, list | dict) for value in keys.values()):
            raise one_document(self.name)
        return list(keys)

    def _objects(self, lines: Iterable[tuple[int, str]] | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(self.text.lines(), 1) if lines is None else lines:
            if line.strip():
                members = parse_json(line.rstrip(), self.name, first_line=number)
                if not isinstance(members, dict):
                    raise InputError(
                        msg(
                            "Line {line:d} of {path:q} is not a JSON object. Mend or delete it.",
                            line=number,
                            path=self.name,
                        )
                    )
                yield number, members

    def rows(self) -> Iterator[Record]:
        """An object is a row even if all its values are null."""
        return self.records()

    def records(self, lines: Iterable[tuple[int, str]] | None = None) -> Iterator[Record]:
        """Of all the lines, or of some that come with their numbers."""
        for number, members in self._objects(lines):
            cells = [""] * len(self.layout.header)
            for key, value in members.items():
                text = (
                    json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else cell_text(value)
                )
                if self._has_commas and isinstance(value, float):
                    text = text.replace(".", ",")
                # JSON can spell half of a surrogate pair, which could never be written out again.
                text = text if text.isascii() else text.encode(errors="backslashreplace").decode()
                at = self._position[key]
                if cells[at] and text and fold(cells[at]) != fold(text):
                    raise InputError(
                        msg("{path:q} has the key {key:q} twice in one place. Keep one.", path=self.name, key=key)
                    )
                cells[at] = text or cells[at]
            yield number, cells
