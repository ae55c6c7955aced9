"""The little that the app remembers between requests: recent results, in memory, and never a table's rows."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from evenhand.files import json_text
from evenhand.i18n import Translator
from evenhand.result import Result

Item = TypeVar("Item")
Shown = TypeVar("Shown", bound=Result, covariant=True)
#: Makes a file to download.
Writer = Callable[[Translator], str | bytes]

_CAPACITY = 32


@dataclass(frozen=True)
class Kept(Generic[Shown]):
    """A result, and the files that can be made from it beside its report and its JSON."""

    result: Shown
    #: The start of its files' names.
    name: str
    extras: Mapping[str, Writer] = field(default_factory=dict)

    @property
    def files(self) -> dict[str, Writer]:
        return {
            "report.html": lambda t: self.result.to_html(t.lang),
            "result.json": lambda _: json_text(self.result.to_dict()),
            **self.extras,
        }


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
