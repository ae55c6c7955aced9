"""How the process ends when it does not end well. Status 0 and 1 are verdicts, so no mishap may give either."""

import errno
import os
import signal
import sys
import threading
import traceback
from collections.abc import Sequence
from itertools import pairwise
from types import FrameType

from evenhand.cli.output import Exit
from evenhand.i18n import LANGUAGES, Message, Translator, msg

_TRACEBACK = "EVENHAND_TRACEBACK"
_CANCELLING = [signal.Signals[name] for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


class Cancellation:
    """Turns the signals that cancel a job into an exit that unwinds, so that temporary files are removed."""

    def __init__(self) -> None:
        #: What a shell reports for the signal that came. A library may swallow the exception, but not this.
        self.status: int | None = None

    def listen(self) -> None:
        for number in _CANCELLING:
            # As under nohup.
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._cancel)

    def _cancel(self, number: int, _: FrameType | None) -> None:
        # A second signal must not cut the tidying short.
        if self.status is None:
            self.status = 128 + number
            raise SystemExit(self.status)


def refuse(message: Message, tokens: Sequence[str]) -> int:
    from evenhand.reports import terminal

    t, screen = _translator(tokens), terminal.console(stderr=True)
    screen.print(terminal.text(t("Error: {message}", message=message)), soft_wrap=not screen.is_terminal)
    return Exit.BAD_INPUT


def mishap(error: BaseException, tokens: Sequence[str]) -> int:
    """Say what ended the command, and give its status."""
    # DuckDB answers Ctrl-C with an error of its own.
    if any(isinstance(one, KeyboardInterrupt) for one in (error, error.__cause__, error.__context__)):
        return Exit.INTERRUPTED
    # Rich, which prints the help, answers a closed pipe with an exit of its own.
    if any(isinstance(one, BrokenPipeError) for one in (error, error.__context__)):
        return Exit.UNREAD
    if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
        return refuse(msg("Reading or writing failed: {reason}. Is the disk full?", reason=str(error)), tokens)
    t = _translator(tokens)
    if isinstance(error, MemoryError):
        cause = t("Evenhand ran out of memory, and gave no result. Close other programs, or use less data.")
    else:
        name = traceback.format_exception_only(error)[0].strip().partition("\n")[0][:200]
        cause = t("Evenhand failed unexpectedly, and gave no result: {error}", error=name)
    if os.environ.get(_TRACEBACK, "0") not in ("", "0"):
        traceback.print_exception(error)
        print(cause, file=sys.stderr)
    else:
        advice = t("To see where, run the command again with the environment variable {name}=1.", name=_TRACEBACK)
        print(cause, advice, sep="\n", file=sys.stderr)
    return Exit.CRASHED


def drop_unwritten() -> None:
    """Python flushes once more at exit, and would put a status of its own in place of ours if that failed."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def leave_solver(status: int) -> None:
    """If HiGHS is still running, end at once. Python would unload what it uses, and it could crash over our status."""
    if any(thread.name == "HiGHS" for thread in threading.enumerate()):
        os._exit(status)


def _translator(tokens: Sequence[str]) -> Translator:
    # Parsing may be what failed, so the language is read from the raw words.
    words = [part for token in tokens for part in token.split("=", 1)]
    asked = (lang for flag, lang in pairwise(words) if flag == "--lang" and lang in LANGUAGES)
    return Translator(next(asked, "en"))
