"""Typed rows, for the methods that cannot work from counts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._counts import UNKNOWN, Direction, Key, RowAccount, YesNo
from evenhand.tables._engines.columns import Floats, Integers
from evenhand.tables._engines.part import Part, place_in
from evenhand.tables._engines.query import Entries, Number, Progress, Stamp, Text
from evenhand.tables._engines.sources import open_parts
from evenhand.tables._folding import clean, fold, positions
from evenhand.tables._formats.files import Scratch
from evenhand.tables._groups import check_groups
from evenhand.tables._meaning import as_read, category, filters, interpret, without_unused, yes_no
from evenhand.tables._numbers import is_number
from evenhand.tables._scan import Scan
from evenhand.tables._spec import CountSpec, one_choice
from evenhand.tables._values import is_code, looks_missing
from evenhand.tables._whereabouts import cell_place

# Rows from which to guess whether a feature is numeric. The guess is then checked on them all.
_GLANCE = 1000


@dataclass(frozen=True, eq=False)
class Category:
    """A column of labels. Each code is an index into them, or UNKNOWN."""

    key: Key
    codes: Integers

    @property
    def column(self) -> str:
        return self.key.column

    @property
    def labels(self) -> tuple[str, ...]:
        return self.key.labels

    def take(self, index: Any) -> Self:
        return replace(self, codes=self.codes[index])


@dataclass(frozen=True, eq=False)
class Numeric:
    """A column of numbers, with NaN where one is missing."""

    column: str
    values: Floats

    def take(self, index: Any) -> Self:
        return replace(self, values=self.values[index])


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """Rows in the table's order. Each array has an entry for each, and what the spec does not name is None."""

    groups: tuple[Category, ...]
    strata: tuple[Category, ...]
    #: 1, 0 or UNKNOWN. The decision is the column's, or else ``score >= threshold``.
    decision: NDArray[np.int8] | None
    outcome: NDArray[np.int8] | None
    score: Floats | None
    count: Floats | None
    weight: Floats | None
    #: The further columns that were asked for, each under the name that it was asked by.
    features: Mapping[str, Category | Numeric]
    categories: Mapping[str, Category]
    numbers: Mapping[str, Numeric]
    yes_no: Mapping[str, NDArray[np.int8]]
    texts: Mapping[str, Category]
    #: Each row's position from 0 among all that were read, and its line in its file (in a frame, its number from 1).
    positions: Integers
    lines: Integers

    header: tuple[str, ...]
    direction: Direction
    decision_column: YesNo | None
    outcome_column: YesNo | None
    filters: Mapping[str, tuple[str, ...]]
    #: All the rows, before any sample was drawn from those that were used.
    account: RowAccount
    sources: tuple[str, ...]
    notes: tuple[Message, ...]
    #: For each file: the position after its last row, its name, and whether it has lines.
    _files: tuple[tuple[int, str | None, bool], ...] = field(repr=False)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def is_sample(self) -> bool:
        return len(self) < self.account.used

    def place(self, row: int, column: str | None = None) -> Message:
        """Where a row or cell is, for an error: "line 7 of “a.csv”, column “score”"."""
        name, has_lines = next((name, lined) for end, name, lined in self._files if self.positions[row] < end)
        place = place_in(name, has_lines, int(self.lines[row]))
        return place if column is None else cell_place(place, column)

    def take(self, index: Any) -> Self:
        """Some of the rows, by a slice, mask or positions. Labels and the account stay as they are."""
        arrays = ("decision", "outcome", "score", "count", "weight", "positions", "lines")
        changes: dict[str, Any] = {
            name: values[index] for name in arrays if (values := getattr(self, name)) is not None
        }
        for name in ("groups", "strata"):
            changes[name] = tuple(column.take(index) for column in getattr(self, name))
        for name in ("features", "categories", "numbers", "texts"):
            changes[name] = {asked: column.take(index) for asked, column in getattr(self, name).items()}
        return replace(self, yes_no={asked: values[index] for asked, values in self.yes_no.items()}, **changes)


def read_rows(
    data: Any,
    spec: CountSpec | None = None,
    *,
    features: Sequence[str] | Literal["all"] = (),
    categories: Sequence[str] = (),
    numbers: Sequence[str] = (),
    yes_no: Sequence[str] = (),
    texts: Sequence[str] = (),
    times: Sequence[str] = (),
    keep_missing: bool = False,
    sample: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Rows:
    """Read rows into arrays, under the same rules as `count_table`. Any part of the spec may be absent.

    Further columns can be asked for in six ways:

    - ``features``: `Numeric` if every value is a number, else `Category`. ``"all"`` is every column that nothing
      else names. Codes such as 01 are categories, and a column with ``bands`` is banded.
    - ``categories``: always `Category`, with spellings merged as in a group.
    - ``numbers``: always `Numeric`. Any other text is an error.
    - ``yes_no``: ``COL`` or ``COL=VALUE,VALUE``, as 1, 0 or UNKNOWN.
    - ``texts``: `Category`, with labels as written but for their spacing, such as ids.
    - ``times``: among the ``texts``, but perhaps without their seconds.

    A row whose decision, score, count or weight is empty is left out, unless ``keep_missing``. If more than
    ``sample`` rows are used, that many are drawn by ``seed``, and a note says so. The draw is the same for a file
    and for a frame of its rows.
    """
    spec = spec or CountSpec()
    wanted = Wanted(features, categories, numbers, yes_no, texts, times)
    with Scratch() as scratch:
        parts = open_parts(data, wanted.names(spec), spec.read, scratch, every_column=features == "all")
        return load_rows(parts, spec, wanted, keep_missing=keep_missing, draw=(sample, seed), progress=progress)


@dataclass(frozen=True)
class Wanted:
    """The further columns of `read_rows`."""

    features: Sequence[str] | Literal["all"] = ()
    categories: Sequence[str] = ()
    numbers: Sequence[str] = ()
    yes_no: Sequence[str] = ()
    texts: Sequence[str] = ()
    times: Sequence[str] = ()

    def names(self, spec: CountSpec) -> dict[str, str | None]:
        judged = [one_choice(text, "yes_no").column for text in self.yes_no]
        features = () if self.features == "all" else self.features
        return (
            dict.fromkeys([*features, *self.categories, *self.numbers, *judged, *self.texts, *self.times]) | spec.names
        )

    def feature_names(self, spec: CountSpec, parts: Sequence[Part]) -> list[str]:
        if self.features != "all":
            return list(self.features)
        header = parts[0].header
        taken = {at for name in self.names(replace(spec, bands={})) for at in positions(name, header)}
        free = {fold(name): name for at, name in enumerate(header) if name and at not in taken}
        for part in parts:
            for name in free.values():
                part.require(name, None)
        return list(free.values())


def load_rows(
    parts: Sequence[Part],
    spec: CountSpec,
    wanted: Wanted,
    *,
    keep_missing: bool,
    draw: tuple[int | None, int] = (None, 0),
    progress: Progress | None,
) -> Rows:
    choices = {text: one_choice(text, "yes_no") for text in wanted.yes_no}
    spec.check_negatives(choices.values())
    plain = Scan(parts, spec, None)
    features = {name: _guess(plain, name) for name in wanted.feature_names(spec, parts)}
    written = [*map(Text, wanted.texts), *map(Stamp, wanted.times)]
    extra = [
        *features.values(),
        *map(plain.key, wanted.categories),
        *map(Number, wanted.numbers),
        *written,
    ]
    extra += [Text(choice.column) for choice in choices.values()]
    scan = Scan(parts, spec, progress, extra if extra or spec.names else [Text(parts[0].header[0])])
    whole = scan.load()
    meaning = interpret(scan, whole, keep_missing=keep_missing)
    used = np.flatnonzero(meaning.used)
    groups = len(spec.groups)
    keyed = [without_unused(key, codes[used]) for key, codes in zip(meaning.keys, meaning.codes, strict=True)]
    check_groups([key for key, _ in keyed[:groups]], [codes for _, codes in keyed[:groups]], meaning.people[used])
    notes = list(meaning.notes)
    drawn = _draw(len(used), *draw, notes)
    chosen = used[drawn]
    keys = tuple(Category(*without_unused(key, codes[drawn])) for key, codes in keyed)
    if scan.not_numeric:
        again = Scan(parts, spec, None, [Text(number.column) for number in scan.not_numeric]).load()
        whole.texts |= again.texts
    tally = whole if len(chosen) == len(whole) else whole.take(chosen)

    def as_category(name: str) -> Category:
        key, codes, merged = category(scan, tally, name, np.ones(len(tally)))
        notes.extend(merged)
        return Category(*without_unused(key, codes))

    ends = np.cumsum(np.bincount(whole.figures["part"], minlength=len(parts))).tolist()
    return Rows(
        groups=keys[:groups],
        strata=keys[groups:],
        decision=None if meaning.decision is None else meaning.decision[chosen],
        outcome=None if meaning.outcome is None else meaning.outcome[chosen],
        score=_own(tally, scan.score),
        count=_own(tally, scan.count),
        weight=_own(tally, scan.weight),
        features={name: _feature(scan, tally, key, as_category, notes) for name, key in features.items()},
        categories={name: as_category(name) for name in wanted.categories},
        numbers={name: Numeric(scan.name(name), tally.low[Number(name)].copy()) for name in wanted.numbers},
        yes_no={
            text: yes_no(scan, whole, choice, None, meaning.used.astype(np.float64))[chosen]
            for text, choice in choices.items()
        },
        texts={key.column: _as_written(scan, tally, key) for key in written},
        positions=chosen,
        lines=tally.figures["line"],
        header=parts[0].header,
        direction="flag" if spec.flags else "approve",
        decision_column=as_read(scan, spec.decision),
        outcome_column=as_read(scan, spec.outcome),
        filters=filters(scan),
        account=meaning.account,
        sources=tuple(part.name for part in parts if part.name),
        notes=tuple(notes),
        _files=tuple((end, part.name, part.has_lines) for end, part in zip(ends, parts, strict=True)),
    )


def _own(tally: Entries, number: Number | None) -> Floats | None:
    """A copy, since the values may be a view of the caller's frame."""
    return None if number is None else tally.low[number].copy()


def _draw(count: int, sample: int | None, seed: int, notes: list[Message]) -> Integers | slice:
    if sample is not None and (sample < 1 or seed < 0):
        raise InputError(msg("A sample needs at least one row, and a seed of 0 or more."), "sample")
    if sample is None or count <= sample:
        return slice(None)
    notes.append(
        msg(
            "Used a random sample of {n} of the {total} rows, drawn with seed {seed:d}.",
            n=sample,
            total=count,
            seed=seed,
        )
    )
    return np.sort(np.random.default_rng(seed).choice(count, sample, replace=False))


def _guess(scan: Scan, name: str) -> Text | Number:
    if scan.spec.edges_of(name):
        return scan.key(name)
    part = scan.parts[0]
    first = {text for (text,) in part.first(_GLANCE, [part.index(name)])}
    known = [text for text in first if not scan.is_missing(text) and not looks_missing(text)]
    return Number(name, "guessed") if all(is_number(text) and not is_code(text) for text in known) else scan.key(name)


def _feature(
    scan: Scan, tally: Entries, key: Text | Number, as_category: Callable[[str], Category], notes: list[Message]
) -> Category | Numeric:
    if isinstance(key, Text) or key.role != "guessed":
        return as_category(key.column)
    name = scan.name(key.column)
    if key in scan.not_numeric:
        notes.append(
            msg("The column {column:q} was read as labels, since not all of it is plainly numbers.", column=name)
        )
        return as_category(key.column)
    markers = {
        clean(text) for text in tally.texts[key].trimmed().labels if looks_missing(text) and not scan.is_missing(text)
    }
    if markers:
        notes.append(
            msg(
                "Among the numbers of the column {column:q}, {values:q} were read as empty.",
                column=name,
                values=sorted(markers),
            )
        )
    return Numeric(name, tally.low[key].copy())


def _as_written(scan: Scan, tally: Entries, key: Text) -> Category:
    texts = tally.texts[key].trimmed().relabel(clean)
    if scan.spec.missing:
        texts = texts.relabel(lambda text: "" if scan.is_missing(text) else text)
    order = sorted((code for code, label in enumerate(texts.labels) if label), key=texts.labels.__getitem__)
    codes = np.full(len(texts.labels), UNKNOWN)
    codes[order] = np.arange(len(order))
    return Category(Key(scan.name(key.column), tuple(texts.labels[code] for code in order)), codes[texts.codes])
