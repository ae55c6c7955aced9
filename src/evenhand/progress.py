"""How long work says what it is doing. Whoever runs it may watch, as the command does on a terminal."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from evenhand.i18n import Message

Item = TypeVar("Item")
#: Is told the innermost stage, or None between stages, and the share of it that is done, where that is known.
Watcher = Callable[[Message | None, float | None], None]

_UPDATES = 200
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_stage: ContextVar[Message | None] = ContextVar("stage", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Tell ``watcher`` of the stages that this thread goes through. It may raise, to stop the work."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def stage(label: Message) -> Iterator[Callable[[float], None]]:
    """Name a stretch of work. Yields a function that takes the share done, from 0 to 1, for work that knows it."""
    tell, outer = _watcher.get() or (lambda label, share: None), _stage.get()
    _stage.set(label)
    try:
        tell(label, None)
        yield lambda share: tell(label, share)
    finally:
        _stage.set(outer)
    tell(outer, None)


def announce(label: Message) -> None:
    """Say what is being done now, for work whose stages do not nest."""
    if tell := _watcher.get():
        tell(label, None)


def steps(label: Message, items: Iterable[Item], total: int | None = None) -> Iterator[Item]:
    """The items of a loop, as a stage with a bar. Give ``total`` where they have no length."""
    if (tell := _watcher.get()) is None:
        yield from items
        return
    total = total or (len(items) if isinstance(items, Sized) else 0)
    every = 1 + total // _UPDATES
    for done, item in enumerate(items):
        if not done % every:
            tell(label, done / total if total else None)
        yield item
    tell(_stage.get(), None)
