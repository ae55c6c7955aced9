"""The same rows in two of a table's files, where everybody would count twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, starmap, zip_longest
from operator import eq
from pathlib import Path

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.progress import steps
from evenhand.stats import Floats
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.sheet_parts import SmallSheet
from evenhand.tables._folding import positions, wordless_shapes
from evenhand.tables._formats.files import File, partitions
from evenhand.tables._formats.sheets import in_any_format

_OPENING, _MANY_FILES = 20, 10


def refuse_copies(files: list[File], parts: list[Part]) -> None:
    """Two partitions may well be alike, and so may two files of hardly any rows."""
    by_size: defaultdict[object, list[int]] = defaultdict(list)
    for at, file in enumerate(files):
        by_size[file.path.stat().st_size, *partitions(file.path).items()].append(at)
    seen: dict[object, File] = {}
    # Among a year's daily files, two days of three people will match.
    fewest = 2 if len(files) < _MANY_FILES else _MANY_FILES
    for kind, at in ((kind, at) for kind, alike in by_size.items() if len(alike) > 1 for at in alike):
        import hashlib

        with files[at].path.open("rb") as stream:
            earlier = seen.setdefault((kind, hashlib.file_digest(stream, "sha256").digest()), files[at])
        if earlier is not files[at] and len(parts[at].first(fewest)) == fewest:
            raise _copy(files[at].name, earlier.name)


def refuse_exports(files: list[File], parts: list[Part], names: Sequence[str]) -> None:
    """A workbook and the CSV that was saved from it, say, which one pattern of names takes in together."""
    forms = {
        (*file.path.suffixes, len(part.header), getattr(getattr(part, "sheet", None), "separator", ""))
        for file, part in zip(files, parts, strict=True)
    }
    seen: dict[object, Part] = {}
    for file, part in zip(files, parts, strict=True) if len(forms) > 1 else ():
        first = tuple(islice(_as_values(part, names), _OPENING))
        # Files of a few rows may be alike by chance, but not under one name.
        name = len(first) < _OPENING and file.path.parent / Path(file.path.name.removesuffix(".gz")).stem
        earlier = seen.setdefault((first, name, *partitions(file.path).items()), part)
        if earlier is not part and len(first) > 1 and _agree(earlier, part, names):
            raise _copy(file.name, earlier.name)
    _refuse_sorted_copies(files, parts, names)


def _refuse_sorted_copies(files: list[File], parts: list[Part], names: Sequence[str]) -> None:
    """The same rows in another order, among files that are read whole. Few kinds of row may match by chance."""
    seen: dict[object, Part] = {}
    for file, part in zip(files, parts, strict=True) if len(files) > 1 else ():
        if isinstance(part, SmallSheet):
            counts = frozenset(Counter(_as_values(part, names)).items())
            if (earlier := seen.setdefault((counts, *partitions(file.path).items()), part)) is not part:
                _refuse_same_rows(earlier, part, names)


@dataclass
class Tallied:
    """Files that are too large to compare row by row, unless their tallies turn out alike."""

    names: Sequence[str]
    _seen: dict[object, Part] = field(default_factory=dict)

    def add(self, part: Part, sums: Mapping[str, Floats]) -> None:
        # The order of the rows changes the last digits of a sum.
        totals = tuple(f"{np.nansum(figure):.6g}" for figure in sums.values())
        earlier = self._seen.setdefault((np.sort(sums["rows"]).astype(float).tobytes(), totals), part)
        if earlier is not part and (earlier.streams or part.streams):
            _refuse_same_rows(earlier, part, self.names)


def _refuse_same_rows(earlier: Part, part: Part, names: Sequence[str]) -> None:
    shared = [*names, *_comparable(earlier, part, names)]
    rows = (steps(msg("Reading"), _as_values(one, shared)) for one in (earlier, part))
    ours, theirs = (np.sort(np.fromiter(map(hash, own), np.int64)) for own in rows)
    if np.array_equal(ours, theirs) and len(np.unique(ours)) >= _OPENING:
        raise _copy(part.name, earlier.name)


def _comparable(one: Part, other: Part, names: Sequence[str]) -> list[str]:
    """The further columns that both have, but for dates and the like that each writes in a form of its own."""
    taken = {at for name in names for at in positions(name, one.header)}
    rest = [name for at, name in enumerate(one.header) if name and at not in taken and positions(name, other.header)]

    def forms(part: Part, name: str) -> set[str]:
        rows = part.first(_OPENING, positions(name, part.header)[:1])
        return wordless_shapes(text for (text,) in rows)

    def is_respelled(ours: set[str], theirs: set[str]) -> bool:
        return ours.isdisjoint(theirs) and any(form.count("0") > 2 for form in ours | theirs)

    return [name for name in rest if not is_respelled(forms(one, name), forms(other, name))]


def _agree(one: Part, other: Part, names: Sequence[str]) -> bool:
    """In all that is read, and in most of the other columns. A format may respell some, and a new year changes more."""
    rest = _comparable(one, other, names)
    columns = (zip(*islice(_as_values(part, rest), _OPENING), strict=True) for part in (one, other))
    if rest and 3 * sum(map(eq, *columns)) < 2 * len(rest):
        return False
    return all(starmap(eq, zip_longest(_as_values(one, names), _as_values(other, names))))


def _as_values(part: Part, names: Sequence[str]) -> Iterator[tuple[object, ...]]:
    columns = [at for name in names for at in positions(name, part.header)[:1]]
    return (tuple(map(in_any_format, cells)) for _, cells in part.rows(columns))


def _copy(name: str | None, earlier: str | None) -> InputError:
    return InputError(
        msg(
            "{path:q} is an exact copy of {earlier:q}, so everybody would count twice. Leave one out.",
            path=name,
            earlier=earlier,
        )
    )
