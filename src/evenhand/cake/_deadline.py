"""The time limit of one run."""

import time

from evenhand.errors import InputError
from evenhand.i18n import msg


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        """Stop a run that is out of time: half a protocol guarantees nothing, so there is no result to keep."""
        if self.seconds_left <= 0:
            raise InputError(
                msg(
                    "The cake was not divided within the time limit of {seconds} s. Raise --time-limit, "
                    "or use even-paz, the quickest protocol.",
                    seconds=self._seconds,
                ),
                field="time_limit",
            )
