"""The one line that shows long work, on standard error and only on a terminal."""

import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from evenhand.cli.startup import defer_numpy_tools
from evenhand.i18n import Message, Translator, msg
from evenhand.progress import stage, watching

Returned = TypeVar("Returned")

# Work that ends sooner than this shows nothing, so that quick commands do not flicker.
_PATIENCE = 0.7

_shown = ExitStack()


def start(t: Translator) -> None:
    """From now until `stop`, show the stage that the work is in and the time that it has taken."""
    stop()
    if not sys.stderr.isatty():
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(20), TaskProgressColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task(t("Working"), total=None)
    (task,) = bar.tasks

    def show(label: Message | None, share: float | None) -> None:
        # A stage that is all done has been followed by work that gave no name.
        if label is None or share == 1:
            label, share = msg("Working"), None
        task.description, task.completed, task.total = t(label), share or 0, None if share is None else 1

    def wipe() -> None:
        timer.cancel()
        timer.join()
        # The terminal may be gone.
        with suppress(OSError):
            if bar.live.is_started:
                bar.stop()

    timer = threading.Timer(_PATIENCE, bar.start)
    timer.start()
    _shown.callback(wipe)
    _shown.enter_context(watching(show))


def stop() -> None:
    """Wipe the line. Call it before anything else is printed."""
    _shown.close()


def reading(function: Callable[..., Returned], /, *arguments: Any, **options: Any) -> Returned:
    """Call a function that reads a table, and make its ``progress`` the bar."""
    defer_numpy_tools()
    with stage(msg("Reading")) as advance:
        return function(*arguments, progress=advance, **options)
