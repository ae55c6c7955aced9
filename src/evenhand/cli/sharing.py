"""What the commands that share things out have in common: their outputs, their progress and their exit status."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.cli.output import Exit, Output
from evenhand.errors import InputError
from evenhand.files import FOLDER, Kind
from evenhand.i18n import msg
from evenhand.progress import announce

if TYPE_CHECKING:
    from evenhand.goods import Progress

_STAGES = {
    "solving": msg("Searching"),
    "ties": msg("Looking for ties"),
    "checking": msg("Checking fairness"),
    "analysing": msg("Analysing"),
}


def share(
    function: Callable[..., Any],
    files: Sequence[str],
    table: Kind,
    output: Output,
    *,
    require: Sequence[str] = (),
    out: Path | None = None,
    pages: Path | None = None,
    **given: Any,
) -> Exit:
    """Call a function whose result has ``checks``, ``save_allocation`` and ``save_pages``, and show that."""
    # Any option's text may be the name of a table.
    inputs = [*files, *(value for value in given.values() if isinstance(value, str) and value)]
    if out and any(os.path.realpath(folder) == os.path.realpath(out.parent) for folder in files):
        problem = msg("{path:q} is in the folder of forms. Write it somewhere else.", path=str(out))
        raise InputError(problem, "out")
    output.check(inputs, (out, table), (pages, FOLDER))
    with _interrupts() as interrupts:
        result = function(files[0] if len(files) == 1 else list(map(Path, files)), progress=_announce, **given)
    if out:
        result.save_allocation(out)
    if pages:
        output.save_pages(result, pages)
    output.show(result, out, pages)
    if interrupts:
        return Exit.INTERRUPTED
    held = [result.checks[name].holds for name in require]
    return Exit.VIOLATED if False in held else Exit.UNSETTLED if None in held else Exit.DONE


@contextmanager
def _interrupts() -> Iterator[list[int]]:
    """Count Ctrl-C. The library answers it with the best result so far, and a script must not take that as finished."""
    seen: list[int] = []

    def interrupt(number: int, _: object) -> None:
        seen.append(number)
        raise KeyboardInterrupt

    # A background job ignores it, and only the main thread may listen.
    listening = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if listening := listening and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield seen
    finally:
        if listening:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _announce(progress: "Progress") -> None:
    """A search has no known length, so in place of a bar it shows how good its answer already is."""
    label = _STAGES[progress.stage]
    if progress.stage == "solving" and progress.bound_ratio:
        ratio = int(progress.bound_ratio * 10**5) / 10**5
        label = msg(
            "{stage}: at least {ratio:.3%} of the best. Ctrl-C keeps this allocation.", stage=label, ratio=ratio
        )
    announce(label)
