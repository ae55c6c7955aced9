"""One file or frame, whichever engine reads it."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from types import MappingProxyType

from evenhand.i18n import Message, msg
from evenhand.tables._engines.query import NO_ID, Among, Entries, Progress, Query, Style, Text, person_of
from evenhand.tables._folding import find_column, fold_label, fold_value, positions
from evenhand.tables._formats.layout import FOOT, Record
from evenhand.tables._formats.origin import Origin
from evenhand.tables._numbers import Mark
from evenhand.tables._whereabouts import copies_differ, row_place

#: Ids enough to show whether people come again.
_FOLLOWED = 500
#: A sample needs so many to show that they do not.
_FEWEST_SAMPLED = 100

#: A total has its label early in its row, and each further column of a wide table takes time to reach.
LABELLING = 3
#: More parts than this were written by a program, and are not looked at one by one.
FEW_PARTS = 20


def _repeats(entries: Iterable[tuple[Sequence[str], int]]) -> tuple[int, int, int]:
    """`Part.repeats`, from an id with its groups' labels, and the number of such rows."""
    rows, seen = 0, defaultdict[str, set[tuple[str, ...]]](set)
    for (text, *labels), count in entries:
        if person := person_of(text, NO_ID):
            rows += count
            seen[person].add(tuple(labels))
    return rows, len(seen), sum(len({tuple(map(fold_label, labels)) for labels in own}) > 1 for own in seen.values())


def place_in(name: str | None, has_lines: bool, line: int) -> Message:
    if name and not has_lines:
        return msg("row {number:d} of {path:q}", number=line, path=name)
    return row_place(line, name)


class Part(ABC):
    header: tuple[str, ...]
    #: The file's name without folders, or None for a frame.
    name: str | None = None
    #: Whether rows are named by their line in a file, rather than by their number.
    has_lines = False
    #: Bytes in the file, for sharing out a progress bar.
    size = 1
    #: Whether it is read from disk in a stream, so that its first rows cost far less than all of them.
    streams = False
    #: How many rows may be read one by one to find where a bad value is, or None for all.
    searchable: int | None = None
    #: The columns' types as DuckDB names them, where it knows them, for a copy to keep.
    sql_types: Sequence[str] = ()
    #: The time zones that it names for its columns of instants, by position.
    zones: Mapping[int, str] = MappingProxyType({})
    #: The columns that were the index of the frame that it was saved from.
    row_labels: Sequence[int] = ()
    #: That index, where only its start and step were saved.
    row_numbers = range(0)
    #: The use for which its layout has passed `check_layout`.
    checked_for: object = None
    #: Whether its rows have been looked at for totals.
    searched = False
    #: Notes of what that check found, for a user who insists.
    overruled: tuple[Message, ...] = ()

    @abstractmethod
    def tally(self, query: Query, progress: Progress | None = None) -> Entries:
        """The rows grouped into cells."""

    @abstractmethod
    def load(self, query: Query, progress: Progress | None = None) -> Entries:
        """The rows one by one, in order."""

    @abstractmethod
    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Record]:
        """The cells of each row as text, in some columns or in all."""

    @property
    def notes(self) -> tuple[Message, ...]:
        return ()

    @property
    def usual_mark(self) -> Mark | None:
        return "point"

    @property
    def origin(self) -> Origin:
        return Origin()

    def style(self, column: str) -> Style | None:
        """How the engine reads numbers from a column of text, if it reads any."""
        return None

    def first(self, count: int, columns: Sequence[int] | None = None) -> list[list[str]]:
        """The cells of the first rows, without touching the rest."""
        return [cells for _, cells in islice(self.rows(columns), count)]

    def last(self) -> list[Record]:
        """The rows at the foot."""
        return list(deque(self.rows(), FOOT))

    def end_labels(self, columns: Sequence[int]) -> Iterable[str] | None:
        """Texts of the first row and the foot, from those of some columns where a total would have its label.

        None if that means reading all the rows.
        """
        return None

    def worded(self, columns: Iterable[int]) -> list[int]:
        """Those of some columns that may hold words."""
        return list(columns)

    def row_name(self, line: int) -> str:
        """What a frame calls a row, apart from its columns."""
        return ""

    def variety(self, columns: Sequence[int], count: int) -> tuple[int, int]:
        """How many first rows there are, and the most different texts that any of some columns has in them."""
        rows = self.first(count, columns)
        return len(rows), max((len(set(cells)) for cells in zip(*rows, strict=True)), default=0)

    def usual_labels(self, columns: Sequence[int], count: int) -> list[Counter[str]]:
        """For each of some columns, how many of the first rows have each text. One that is alone may be left out."""
        rows = self.first(count, columns)
        return [Counter(cells[at] for cells in rows) for at in range(len(columns))]

    def is_narrow(self, column: int) -> bool:
        """Whether its type is known to hold 32-bit or whole numbers, which no export has lengthened."""
        return False

    def first_ids(self, column: int, count: int) -> list[str]:
        return [text for (text,) in self.first(count, [column])]

    def round_ids(self, column: int, count: int) -> list[str]:
        """`first_ids`, of which an engine may withhold those that show no sign of having been rounded."""
        return self.first_ids(column, count)

    def later_ids(self, column: int, skipped: int) -> list[str] | None:
        """A sample of the ids past the first rows, with some neighbours. None if that means reading them all."""
        return None

    def repeats(self, column: int, groups: Sequence[int], count: int) -> tuple[int, int, int]:
        """Among the first rows: how many have an id in a column, how many ids there are, and how many change group."""
        ids = self.first_ids(column, count)
        if len(set(ids)) == len(ids):
            return len(ids), len(ids), 0
        return _repeats((cells, 1) for cells in self.first(count, [column, *groups]))

    def may_recur(self, column: int, ids: Set[str], skipped: int) -> bool:
        """Whether rows past the first may repeat these ids or their own, as far as a sample can tell."""
        later = list(filter(None, self.later_ids(column, skipped) or ()))
        # So short a sample could miss them, and so short a table is soon read.
        return len(later) < _FEWEST_SAMPLED or len(set(later) - ids) < len(later)

    def repeats_throughout(
        self, column: int, groups: Sequence[int], count: int, later: Sequence["Part"]
    ) -> tuple[int, int, int]:
        """`repeats`, for a sample of its ids, in all the rows of this part and of the ``later`` ones."""
        ids = self.first_ids(column, count)
        if not ids or (len(ids) < count and not later):
            return 0, 0, 0
        keys = [Text(self.header[at]) for at in (column, *groups)]
        samples = (ids, self.later_ids(column, count) or [])
        followed = Among(keys[0], sorted({text for own in samples for text in own[:: 1 + len(own) // _FOLLOWED]}))
        query = Query(tuple(dict.fromkeys(keys)), only=(followed,))
        parts = [part for part in (self, *later) if all(positions(key.column, part.header) for key in keys)]
        cells = Entries.join([part.tally(query) for part in parts])
        labels = [[cells.texts[key].labels[code] for code in cells.texts[key].codes] for key in keys]
        return _repeats(zip(zip(*labels, strict=True), map(int, cells.figures["rows"]), strict=True))

    def index(self, column: str) -> int:
        return find_column(column, self.header)

    def require(self, column: str, field: str | None) -> None:
        """Refuse a column that is absent, or that is there twice with different values."""
        find_column(column, self.header, field=field)
        if len(copies := positions(column, self.header)) > 1:
            for line, cells in self.rows(copies):
                if len(set(cells)) > 1 and len(set(map(fold_value, cells))) > 1:
                    raise copies_differ(column, self.place(line))

    def place(self, line: int) -> Message:
        return place_in(self.name, self.has_lines, line)

    def find(self, texts: Mapping[str, str]) -> Message:
        """Where the first row is that has these texts in these columns."""
        # An engine may spell a typed -1 as -1.0.
        wanted = [text.strip().removesuffix(".0") for text in texts.values()]
        for line, cells in islice(self.rows([self.index(column) for column in texts]), self.searchable):
            if wanted[0] in cells[0] and [cell.strip().removesuffix(".0") for cell in cells] == wanted:
                return self.place(line)
        return self.somewhere

    @property
    def somewhere(self) -> Message:
        return msg("in {path:q}", path=self.name) if self.name else msg("in the table")
