"""The time that a call has left, and the progress that it reports."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

Stage = Literal["solving", "ties", "checking", "analysing"]

_REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class Progress:
    """What a ``progress`` callback is told. It may raise `KeyboardInterrupt` to stop as Ctrl-C does."""

    stage: Stage
    seconds: float
    #: How close the best allocation so far is proved to be, where that is known.
    bound_ratio: float | None


class UnsettledError(Exception):
    """A search ended without an answer: its time ran out, or the solver failed."""


class TooManyError(Exception):
    """There are too many bundles, or too many ties, to list."""


class Clock:
    """Long loops call `tick`, which raises `UnsettledError` when time is up. `allow` catches it."""

    def __init__(self, seconds: float, progress: Callable[[Progress], None] | None = None) -> None:
        self.interrupted = False
        #: Whether a program was given up that no more time would solve.
        self.beyond_solver = False
        self.bound_ratio: float | None = None
        self._started = self._reported = time.monotonic()
        self._deadline = self._started + seconds
        self._progress = progress
        self._stage: Stage = "solving"

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def left(self) -> float:
        return 0.0 if self.interrupted else max(self._deadline - time.monotonic(), 0.0)

    def report(self) -> None:
        if self._progress and time.monotonic() - self._reported >= _REPORT_SECONDS:
            self._reported = time.monotonic()
            self._progress(Progress(self._stage, self.elapsed, self.bound_ratio))

    def tick(self) -> None:
        self.report()
        if not self.left:
            raise UnsettledError

    @contextmanager
    def allow(self, seconds: float, stage: Stage | None = None) -> Iterator[None]:
        """Give a block at most this long. If it is cut short, by that or by Ctrl-C, carry on after it."""
        outer = self._deadline, self._stage
        self._deadline = min(self._deadline, time.monotonic() + seconds)
        self._stage = stage or self._stage
        try:
            yield
        except UnsettledError:
            pass
        except KeyboardInterrupt:
            self.interrupted = True
        finally:
            self._deadline, self._stage = outer
