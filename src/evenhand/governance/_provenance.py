"""What an audit was made from, so that anyone can repeat it."""

import datetime
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.files import unreadable
from evenhand.tables import CountTable


@dataclass(frozen=True)
class Fingerprint:
    #: A file's name without its folders, or None for the counts of a frame.
    name: str | None
    #: None under suppression: whoever guessed the withheld counts could confirm the guess against it.
    sha256: str | None


@dataclass(frozen=True)
class Provenance:
    version: str
    date: datetime.date
    inputs: tuple[Fingerprint, ...]
    plan: Fingerprint | None
    #: Every setting that was in force, and those that were given beside a plan and differ from it.
    settings: Mapping[str, Any]
    overridden: tuple[str, ...]

    @property
    def year_later(self) -> datetime.date:
        """The 29th of February gives the 28th."""
        leap_day = (self.date.month, self.date.day) == (2, 29)
        return self.date.replace(year=self.date.year + 1, day=self.date.day - leap_day)


def of_file(path: Path) -> Fingerprint:
    try:
        with path.open("rb") as file:
            return Fingerprint(path.name, hashlib.file_digest(file, "sha256").hexdigest())
    except OSError as error:
        raise unreadable(path, error) from error


def of_counts(table: CountTable) -> Fingerprint:
    """A frame has no bytes of its own, so it is known by its counts, whatever its library and the order of its rows."""
    digest = hashlib.sha256(json.dumps([(key.column, key.labels) for key in (*table.groups, *table.strata)]).encode())
    for counts in (table.codes, table.decision, table.outcome, table.bin, table.people):
        digest.update(counts.astype("<i8").tobytes())
    if table.bins:
        digest.update(table.bins.edges.astype("<f8").tobytes())
    return Fingerprint(None, digest.hexdigest())
