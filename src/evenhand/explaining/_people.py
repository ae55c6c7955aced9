"""Reading one row for each person, and saying which rows those were."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing import Group, rows_json
from evenhand.errors import InputError
from evenhand.explaining._columns import Column, as_numbers
from evenhand.explaining._words import is_free_text
from evenhand.i18n import Message, msg
from evenhand.options import Names, several
from evenhand.stats import Floats, Indices, Mask
from evenhand.tables import (
    UNKNOWN,
    Category,
    CountSpec,
    Key,
    Numeric,
    RowAccount,
    RowReader,
    Rows,
    Sample,
    as_measures,
    check_one_row_each,
    is_code,
    is_number,
    only_look_like_numbers,
    open_rows,
    parse_numbers,
    positions,
    settled,
    unread_figures,
)

_NEARLY_ALL = 0.95
#: In milliseconds: the quarter hour, by which every zone's midnights differ from UTC's, and three years.
_QUARTER_HOUR, _FAR_FROM_1970 = 900_000, 1e11
#: From 2001 to 2033.
_PRESENT = 1e12, 2e12


def _as_dates(column: Column) -> Column:
    """pandas writes a date in JSON as milliseconds since 1970. No other numbers are all so large and so round."""
    if isinstance(column, Category):
        return column
    known = ~np.isnan(column.values)
    times = column.values[known]
    if np.abs(times).max(initial=0) < _FAR_FROM_1970 or np.abs(times).max() > 2 * _PRESENT[1]:
        return column
    if (times % (1000 if _PRESENT[0] <= times.min() <= times.max() < _PRESENT[1] else _QUARTER_HOUR)).any():
        return column
    codes = np.full(len(known), UNKNOWN)
    days, codes[known] = np.unique(times.astype(np.int64).astype("M8[ms]").astype("M8[D]"), return_inverse=True)
    return Category(Key(column.column, tuple(map(str, days))), codes)


@dataclass(frozen=True)
class Source:
    """The rows behind a result."""

    account: RowAccount
    #: The people that the method worked on, after sampling and its own exclusions.
    examined: int
    sampled: bool
    seed: int
    files: tuple[str, ...]
    notes: tuple[Message, ...]

    def to_dict(self) -> dict[str, Any]:
        rows = rows_json(self.account) | {"examined": self.examined, "sampled": self.sampled, "seed": self.seed}
        return {"sources": list(self.files), "rows": rows, "notes": [str(note) for note in self.notes]}


class People:
    """Rows as they are narrowed down. Each step that drops some leaves a note."""

    def __init__(self, rows: Rows, sample: Sample, random: np.random.Generator, reader: RowReader) -> None:
        self.rows, self.seed, self.random = rows, sample.seed, random
        self.notes = list(rows.notes)
        self.sampled = rows.is_sample
        self._sample, self.reader = replace(sample, random=random), reader

    @classmethod
    def read(cls, data: Any, spec: CountSpec, **options: Any) -> "People":
        with cls.open(data, spec, **options) as people:
            return people

    @classmethod
    @contextmanager
    def open(
        cls,
        data: Any,
        spec: CountSpec,
        *,
        sample: int,
        seed: int,
        among: Literal["all", "complete", "loaded"] | None = None,
        **wanted: Any,
    ) -> Iterator["People"]:
        """Read at most ``sample`` people. A row that stands for several is repeated.

        With ``among``, the caller may narrow the rows and must then call `draw`. They may have been drawn already,
        among "all" or among those whose features are "complete", but never if they are to be "loaded".
        """
        if spec.weight:
            raise InputError(msg("This method cannot use sampling weights. Leave out --weight."), "weight")
        random, of_people = np.random.default_rng([seed, 1]), bool(spec.count or among)
        asked = Sample(sample, seed, of_people, among == "complete", random if of_people else None)
        with open_rows(data, spec, **wanted) as reader:
            yield cls(reader.read(reader.scan) if among == "loaded" else reader.sample(asked), asked, random, reader)

    def with_rows(self, rows: Rows) -> "People":
        """Other rows of the table that was sampled, while it is open."""
        return People(rows, self._sample, self.random, self.reader)

    def draw(self) -> Indices:
        """The positions of the sample among the rows, in order."""
        if len(self.rows) > self._sample.size:
            self.sampled = True
            self.notes.append(self._sample.note(len(self.rows)))
        return self._sample.draw(len(self.rows))

    def read_labels_as_numbers(self, ignore: Names = ()) -> None:
        """As labels, birthdays would say nothing of age. A few dates, such as those of intakes, stay as they are."""
        features = dict(self.rows.features)
        # A typed table has a type for dates, so its large numbers are something else, such as durations.
        if not all(part.sql_types for part in self.reader.scan.parts):
            features = {name: _as_dates(column) for name, column in features.items()}
        numeric = {column.column for column in features.values() if isinstance(column, Numeric)}
        spreads = {name: spread for name, spread in self.rows.spreads.items() if name in numeric}
        spec = self.reader.scan.spec
        for name, column in features.items():
            if not isinstance(column, Category) or any(positions(typed, [column.column]) for typed in several(ignore)):
                continue
            if not spec.edges_of(name) and (numbers := self._plain_numbers(column)) is not None:
                features[name] = Numeric(column.column, np.append(numbers, np.nan)[column.codes])
            elif found := as_measures(column.labels, column.column, spec.read.decimal):
                self.notes.append(found.note)
                features[name] = Numeric(column.column, np.append(found.values, np.nan)[column.codes])
            else:
                # What is different for nearly everybody is set aside as an id, unless it is tried by its words.
                is_used = len(column.labels) < _NEARLY_ALL * len(self.rows) or is_free_text(column)
                unread = is_used and unread_figures(column.labels, column.column)
                doubts = chain(self.rows.spelled_apart(column), [unread] if unread else [])
                self.notes += settled(doubts, insist=spec.insist)
        self.rows = replace(self.rows, features=features, spreads=spreads)

    def _plain_numbers(self, column: Category) -> Floats | None:
        """A column is read as labels for one word, though that is in a footnote or another row that is left out."""
        labels, scan = column.labels, self.reader.scan
        is_plain = labels and all(is_number(label) and not is_code(label) for label in labels)
        if is_plain and not (scan.parts[1:] or scan.parts[0].origin.currencies or only_look_like_numbers(labels)):
            with suppress(InputError):
                return np.array(parse_numbers(labels, decimal=scan.spec.read.decimal), float)
        return None

    def keep(self, kept: Mask, reason: Message) -> None:
        if not kept.all():
            self.notes.append(msg("Also left out: {n} ({reason}).", n=int((~kept).sum()), reason=reason))
            self.rows = self.rows.take(kept)

    def keep_one_row_each(self, ids: Column) -> None:
        """Keep a random row of each person: a method that met someone twice would count that as fresh evidence."""
        order = self.random.permutation(len(self.rows))
        values = as_numbers(ids.as_ids() if isinstance(ids, Category) else ids)
        kept = np.isnan(values)
        kept[order[np.unique(values[order], return_index=True)[1]]] = True
        self.keep(kept, msg("further rows with the same {column:q}", column=ids.column))

    def refuse_repeats(self, but: Iterable[str] = ()) -> None:
        """While the table is open. A half that is held out proves nothing if it has the same people as the other."""
        known = set(map(str, self.notes))
        self.notes += [note for note in check_one_row_each(self.reader.scan, but) if str(note) not in known]

    def known_groups(self) -> tuple[Indices, tuple[Group, ...]]:
        """Drop the people of unknown group. Gives each other's group, and the groups: those of all columns at once."""
        if not self.rows.groups:
            raise InputError(msg("Name the column of groups to compare, as in --group sex."), "groups")
        self.keep(np.all([column.codes != UNKNOWN for column in self.rows.groups], axis=0), msg("group unknown"))
        groups, of_row = Category.combined(self.rows.groups)
        return of_row, groups

    def halves(self, classes: NDArray[Any]) -> tuple[Indices, Indices]:
        """Two random halves of the rows, each with half of every class."""
        order = self.random.permutation(len(classes))
        order = order[np.argsort(classes[order], kind="stable")]
        return self.random.permutation(order[::2]), self.random.permutation(order[1::2])

    def source(self) -> Source:
        rows = self.rows
        return Source(rows.account, len(rows), self.sampled, self.seed, rows.sources, tuple(self.notes))
