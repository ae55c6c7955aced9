"""The little that the app remembers between requests: recent results, in memory, and never a table's rows."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from evenhand.errors import InputError
from evenhand.files import json_text
from evenhand.i18n import Translator, msg
from evenhand.result import Result

Item = TypeVar("Item")
Shown = TypeVar("Shown", bound=Result, covariant=True)
#: Makes a file to download.
Writer = Callable[[Translator], str | bytes]

_CAPACITY = 32
FILE_GONE = msg("The browser could not keep your file. Choose it again: the rest is as you left it.")


@dataclass(frozen=True)
class Kept(Generic[Shown]):
    """A result, and the files that can be made from it beside its report and its JSON."""

    result: Shown
    #: The start of its files' names.
    name: str
    extras: Mapping[str, Writer] = field(default_factory=dict)
    #: Files with the table's rows. Those are not kept, so each is made from the table when the browser sends it again.
    copies: Mapping[str, Callable[[Path], bytes]] = field(default_factory=dict, kw_only=True)

    @property
    def files(self) -> dict[str, Writer]:
        return {
            "report.html": lambda t: self.result.to_html(t.lang),
            "result.json": lambda _: json_text(self.result.to_dict()),
            **self.extras,
        }

    def made(self, file: str, t: Translator, table: Path | None) -> str | bytes:
        if file in self.files:
            return self.files[file](t)
        if table is None:
            raise InputError(FILE_GONE)
        return self.copies[file](table)


class Shelf:
    """Holds the most recently used items, each under a token that cannot be guessed."""

    def __init__(self) -> None:
        self._items: OrderedDict[str, object] = OrderedDict()
        self._lock = threading.Lock()

    def put(self, item: object) -> str:
        token = secrets.token_urlsafe(16)
        with self._lock:
            self._items[token] = item
            if len(self._items) > _CAPACITY:
                self._items.popitem(last=False)
        return token

    def get(self, token: str, kind: type[Item]) -> Item | None:
        with self._lock:
            item = self._items.get(token)
            if not isinstance(item, kind):
                return None
            self._items.move_to_end(token)
            return item
