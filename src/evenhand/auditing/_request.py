"""How an audit of files was asked for, so that a report can suggest a command on the same files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Request:
    #: As they were typed, or as the plan has them.
    files: Sequence[str]
    files_given: bool
    #: The options that were given, ``plan`` among them, and those in force once the plan's are added.
    given: Mapping[str, Any]
    options: Mapping[str, Any]
