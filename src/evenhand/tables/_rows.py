"""Reading a table into typed rows."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.progress import steps
from evenhand.stats import Floats, Integers, add_up
from evenhand.tables._counts import UNKNOWN, Key
from evenhand.tables._doubts import settled
from evenhand.tables._engines.excerpt import Excerpt
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Number, Progress, Query, Text
from evenhand.tables._engines.sources import open_parts
from evenhand.tables._features import guess, is_guessed, notes_on
from evenhand.tables._folding import clean, fold, positions
from evenhand.tables._formats.files import Scratch
from evenhand.tables._groups import check_groups, check_subtotals
from evenhand.tables._headings import names_an_index
from evenhand.tables._meaning import Meaning, as_read, category, interpret, without_unused, yes_no
from evenhand.tables._misreading import checked_entries
from evenhand.tables._parts_played import check_parts
from evenhand.tables._pivots import check_features_filled
from evenhand.tables._sampling import Sample, asking, draw_rows, ranks_by_part, row_filter, spreads
from evenhand.tables._scan import Scan
from evenhand.tables._spec import CountSpec, one_choice
from evenhand.tables._twins import by_file, split_in_two
from evenhand.tables._typed_rows import Category, Numeric, Rows
from evenhand.tables._values import check_ids_whole

#: Rows that are held as text at a time.
_BATCH = 5000


def read_rows(
    data: Any,
    spec: CountSpec | None = None,
    *,
    features: Sequence[str] | Literal["all"] = (),
    categories: Sequence[str] = (),
    numbers: Sequence[str] = (),
    yes_no: Sequence[str] = (),
    texts: Sequence[str] = (),
    keep_missing: bool = False,
    sample: int | Sample | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Rows:
    """Read rows into arrays, under the same rules as `count_table`. Any part of the spec may be absent.

    Parameters
    ----------
    data
        The table, as for `count_table`.
    spec
        How to read it, and what its columns mean.
    features
        Read as `Numeric` if every value is a number, else as `Category`. ``"all"`` is every column that nothing else
        names. Codes such as 01 are categories, and a column with ``bands`` is banded.
    categories
        Always `Category`, with spellings merged as in a group.
    numbers
        Always `Numeric`. Any other text is an error.
    yes_no
        ``COL`` or ``COL=VALUE,VALUE``, read as 1, 0 or UNKNOWN.
    texts
        `Category`, with labels as written but for their spacing, such as ids.
    keep_missing
        Keep the rows whose decision, score, count or weight is empty.
    sample, seed
        If more rows than ``sample`` are used, that many are drawn, and a note says so. Only those leave the engine,
        and the kinds of the ``features`` are judged on them.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    Rows
        An array for each column that was named.

    Examples
    --------
    >>> read_rows({"pay": ["1,200.50", "980"]}, numbers=["pay"]).numbers["pay"].values.tolist()
    [1200.5, 980.0]
    """
    wanted = {"features": features, "categories": categories, "numbers": numbers, "yes_no": yes_no, "texts": texts}
    asked = sample if sample is None or isinstance(sample, Sample) else Sample(sample, seed)
    with open_rows(data, spec or CountSpec(), keep_missing, progress, **wanted) as reader:
        return reader.read(reader.scan) if asked is None else reader.sample(asked)


@contextmanager
def open_rows(
    data: Any, spec: CountSpec, keep_missing: bool = False, progress: Progress | None = None, **columns: Any
) -> Iterator["RowReader"]:
    """The reader of `read_rows`, held open so that more rows can follow a sample."""
    wanted = Wanted(**columns)
    with Scratch() as scratch:
        parts = open_parts(data, wanted.names(spec), spec.read, scratch, every_column=wanted.features == "all")
        yield RowReader(parts, spec, wanted, keep_missing, progress)


@dataclass(frozen=True)
class Wanted:
    """The further columns of `read_rows`."""

    features: Sequence[str] | Literal["all"] = ()
    categories: Sequence[str] = ()
    numbers: Sequence[str] = ()
    yes_no: Sequence[str] = ()
    texts: Sequence[str] = ()

    def names(self, spec: CountSpec) -> dict[str, str | None]:
        judged = [one_choice(text, "yes_no").column for text in self.yes_no]
        features = () if self.features == "all" else self.features
        return dict.fromkeys([*features, *self.categories, *self.numbers, *judged, *self.texts]) | spec.names

    def feature_names(self, spec: CountSpec, parts: Sequence[Part]) -> list[str]:
        if self.features != "all":
            return list(self.features)
        header = parts[0].header
        taken = {at for name in self.names(replace(spec, bands={})) for at in positions(name, header)}
        # Frames that were joined repeat their row numbers, so only the heading tells them from a feature.
        taken |= {at for at, name in enumerate(header) if names_an_index(name)}
        free = {fold(name): name for at, name in enumerate(header) if name and at not in taken}
        for part in parts:
            for name in free.values():
                part.require(name, None)
        return list(free.values())


def _any_column(part: Part) -> Text:
    """To count rows by. pandas leaves its first column without a name."""
    return Text(next((name for name in part.header if name and part.header.count(name) == 1), part.header[0]))


class RowReader:
    """Reads all of a table's rows, or else counts them first and then reads some, which mean what they do among all."""

    def __init__(
        self, parts: Sequence[Part], spec: CountSpec, wanted: Wanted, keep_missing: bool, progress: Progress | None
    ) -> None:
        self._wanted, self._keep_missing = wanted, keep_missing
        self._choices = {text: one_choice(text, "yes_no") for text in wanted.yes_no}
        spec.check_negatives(self._choices.values())
        plain = Scan(parts, spec, None)
        self._features = {name: guess(plain, name) for name in wanted.feature_names(spec, parts)}
        check_features_filled(parts[0], [*self._features, *wanted.categories, *wanted.numbers])
        #: The further columns that every row must have good values in, whether it is drawn or not.
        self._checked: list[Text | Number] = [
            *map(Number, wanted.numbers),
            *(Text(choice.column) for choice in self._choices.values()),
        ]
        self._typed = [*self._features.values(), *map(plain.key, wanted.categories), *self._checked]
        extra = [*self._typed, *map(Text, wanted.texts)]
        self.scan = Scan(parts, spec, progress, extra if extra or spec.names else [_any_column(parts[0])])
        self._cells: Entries | None = None
        # Those who copy rows draw no conclusions, and those who ask for ids or judge nobody see to repeats themselves.
        decided = spec.decision is not None or spec.threshold is not None
        judges = not (keep_missing or wanted.texts) and bool(decided or (spec.score and spec.groups))
        # A search for subgroups takes its groups as features.
        groups = spec.groups or (tuple(wanted.features) if decided and wanted.features != "all" else ())
        judged = replace(spec, groups=groups, independent=spec.independent and judges)
        self.scan.doubts = check_parts(parts, judged, features=[*self._features, *wanted.numbers])

    def count(self, further: Sequence[Text | Number] = ()) -> tuple[Entries, Meaning]:
        """Check and count every row, by the spec's columns and some ``further`` ones."""
        scan = self.scan
        query = Scan(scan.parts, scan.spec, None, [*self._checked, *further]).query
        # With no column to count by, any one will do.
        self._cells = asking(scan, query if query.keys else Query((_any_column(scan.parts[0]),))).tally_by_part()
        meaning = interpret(scan, self._cells, keep_missing=self._keep_missing)
        self._used_keys(meaning)
        if self._keep_missing and scan.spec.outcome:
            meaning = checked_entries(scan, self._cells, meaning, meaning.people)
        return self._cells, meaning

    def _used_keys(self, meaning: Meaning) -> list[tuple[Key, Integers]]:
        """Each key with its codes, among the entries that are used. What cannot be groups is refused."""
        used, groups = meaning.used, len(self.scan.spec.groups)
        keyed = [without_unused(key, codes[used]) for key, codes in zip(meaning.keys, meaning.codes, strict=True)]
        check_groups([key for key, _ in keyed[:groups]], [codes for _, codes in keyed[:groups]], meaning.people[used])
        if self.scan.spec.count:
            check_subtotals([key for key, _ in keyed], [codes for _, codes in keyed], meaning.people[used])
        return keyed

    def sample(self, sample: Sample) -> Rows:
        required = list(self._features.values()) if sample.complete else []
        cells, meaning = self.count(required)
        if sample.complete and (self.scan.not_numeric or meaning.account.used <= sample.size):
            self._cells = None
            return self.read(self.scan)
        passed, notes = meaning.used.copy(), []
        for key in required:
            passed &= ~(
                np.isnan(cells.low[key])
                if isinstance(key, Number)
                else cells.texts[key].test(self.scan.missing_test(key.column))
            )
            notes += notes_on(self.scan, cells, key)
        if lacking := int(cells.figures["rows"][meaning.used & ~passed].sum()):
            notes.append(msg("Also left out: {n} ({reason}).", n=lacking, reason=msg("a feature is empty")))
        tests = row_filter(self.scan, cells, passed, required)
        if self._keep_missing:
            tests = tuple(test for test in tests if isinstance(test.key, Text) or test.key in required)
        scan = asking(self.scan, replace(self.scan.query, only=tests))
        drawn = draw_rows(scan, cells, passed, sample)
        rows = self.read(scan, drawn.ranks)
        if len(rows) != (drawn.total if drawn.ranks is None else sum(map(len, drawn.ranks))):
            raise InputError(msg("The table changed while it was being read. Save it to a file, and read that."))
        rows = replace(rows.take(drawn.order), notes=(*rows.notes, *notes))
        if drawn.total <= sample.size:
            return rows
        numeric = {name: one for name, one in rows.features.items() if required and isinstance(one, Numeric)}
        found = spreads(scan, {name: float(one.values.mean()) for name, one in numeric.items()})
        found = {numeric[name].column: spread for name, spread in found.items()}
        return replace(rows, notes=(*rows.notes, sample.note(drawn.total)), is_sample=True, spreads=found)

    @property
    def _sizes(self) -> Integers:
        assert self._cells is not None
        return add_up(self._cells.figures["part"], self._cells.figures["rows"], len(self.scan.parts)).astype(np.int64)

    def at(self, positions: Integers) -> Rows:
        """The rows that are used among those at some positions, once each and in order. The table has been counted."""
        return self.read(self.scan, ranks_by_part(np.unique(positions), self._sizes))

    def stretches(self, size: int, beside: Integers) -> Iterator[Rows]:
        """All the rows of a counted table, without their texts. Each stretch has those at some positions too."""
        scan = Scan(self.scan.parts, self.scan.spec, None, self._typed)
        scan.marks = self.scan.marks
        constant = scan.load(ranks_by_part(np.unique(beside), self._sizes))
        for index, (part, length) in enumerate(zip(scan.parts, self._sizes.tolist(), strict=True)):
            for stretch in _stretches(scan, part, length, size):
                stretch.figures["part"] = np.full(len(stretch), index, np.int32)
                both = Entries.join([constant, stretch])
                places = (self._sizes.cumsum() - self._sizes)[both.figures["part"]] + both.figures["position"]
                yield self.read(scan, loaded=both.take(np.unique(places, return_index=True)[1]))

    def find(self, column: str, texts: Iterable[str]) -> Integers:
        """The positions of the rows, used or not, that have one of some texts in a column."""
        wanted = set(map(fold, texts))
        cells = (cell for part in self.scan.parts for _, (cell,) in part.rows([part.index(column)]))
        return np.array([at for at, cell in enumerate(steps(msg("Reading"), cells)) if fold(cell) in wanted], np.int64)

    def read_excerpt(self, excerpt: Part) -> Rows:
        """Some rows of the table that was counted. Their positions are those in the excerpt."""
        rows = self.read(Scan([excerpt], self.scan.spec, None))
        return replace(rows, _files=((sys.maxsize, excerpt.name, excerpt.has_lines),))

    def read(self, scan: Scan, ranks: Sequence[Integers] | None = None, loaded: Entries | None = None) -> Rows:
        """The rows that a scan loads. It is this reader's own, or one of the same columns in some of the rows."""
        spec, wanted, parts = scan.spec, self._wanted, self.scan.parts
        loaded = scan.load(ranks) if loaded is None else loaded
        whole = loaded if self._cells is None else _beside(self._cells, loaded)
        start = len(whole) - len(loaded)
        meaning = interpret(self.scan, whole, keep_missing=self._keep_missing)
        if not self._keep_missing:
            # The rows that were loaded stand for all, since the cells know little of their scores.
            people = np.append(
                np.zeros(start), np.nan_to_num(loaded.low[scan.count]) if scan.count else np.ones(len(loaded))
            )
            meaning = checked_entries(self.scan, whole, meaning, people)
        used, groups, notes = np.flatnonzero(meaning.used), len(spec.groups), list(meaning.notes)
        keyed = self._used_keys(meaning)
        own = slice(np.searchsorted(used, start), None)
        keys, chosen = tuple(Category(*without_unused(key, codes[own])) for key, codes in keyed), used[own]
        if scan.not_numeric:
            as_text = tuple(
                map(Text, [*(key.column for key in scan.not_numeric), *(choice.column for choice in spec.where)])
            )
            loaded.texts |= (
                asking(scan, replace(scan.query, texts=tuple(dict.fromkeys(as_text)), numbers=())).load(ranks).texts
            )
        tally = loaded if len(chosen) == len(loaded) else loaded.take(chosen - start)
        sizes = whole.figures.get("rows", np.ones(len(whole)))

        def as_category(name: str) -> Category:
            key, codes, merged = category(scan, tally, name, np.ones(len(tally)))
            notes.extend(merged)
            return Category(*without_unused(key, codes))

        def as_feature(key: Text | Number) -> Category | Numeric:
            notes.extend(notes_on(scan, tally, key))
            if isinstance(key, Number) and is_guessed(key) and key not in scan.not_numeric:
                return Numeric(scan.name(key.column), tally.low[key].copy())
            return as_category(key.column)

        by_part = add_up(whole.figures["part"], sizes, len(parts)).astype(np.int64)
        ends, positions = by_part.cumsum(), chosen - start
        if "position" in tally.figures:
            positions = (ends - by_part)[tally.figures["part"]] + tally.figures["position"]
        texts = {name: _as_written(scan, tally, Text(name)) for name in wanted.texts if Text(name) in tally.texts}
        for ids in texts.values() if len(scan.parts) > 1 else ():
            files = [labels - {""} for labels in by_file(tally.figures["part"], ids.codes, ids.labels)]
            notes += settled(split_in_two(files, ids.column), insist=spec.insist)
        return Rows(
            groups=keys[:groups],
            strata=keys[groups:],
            decision=None if meaning.decision is None else meaning.decision[chosen],
            outcome=None if meaning.outcome is None else meaning.outcome[chosen],
            score=_own(tally, scan.score),
            count=_own(tally, scan.count),
            weight=_own(tally, scan.weight),
            features={name: as_feature(key) for name, key in self._features.items()},
            categories={name: as_category(name) for name in wanted.categories},
            numbers={name: Numeric(scan.name(name), tally.low[Number(name)].copy()) for name in wanted.numbers},
            yes_no={
                text: yes_no(self.scan, whole, choice, None, sizes * meaning.used)[chosen]
                for text, choice in self._choices.items()
            },
            texts=texts,
            positions=positions,
            lines=tally.figures["line"],
            header=parts[0].header,
            direction="flag" if spec.flags else "approve",
            decision_column=as_read(self.scan, spec.decision),
            outcome_column=as_read(self.scan, spec.outcome),
            account=meaning.account,
            sources=tuple(part.name for part in parts if part.name),
            notes=tuple(notes),
            one_decision=meaning.one_decision,
            outcomes_doubted=meaning.outcomes_doubted,
            _files=tuple((end, part.name, part.has_lines) for end, part in zip(ends.tolist(), parts, strict=True)),
        )


def _stretches(scan: Scan, part: Part, length: int, size: int) -> Iterator[Entries]:
    """An engine would pass over a whole file for each stretch, so only rows in memory are loaded by their ranks."""
    columns = sorted({part.index(key.column) for key in scan.query.keys})
    records, own = part.rows(columns), copy(scan)

    def load(source: Part, ranks: Sequence[Integers] | None = None) -> Entries:
        own.parts, own.marks = [source], {source: dict(scan.marks[part])}
        return own.load(ranks)

    for start in range(0, length, size):
        ranks = np.arange(start, min(start + size, length))
        if isinstance(part, Memory):
            stretch = load(part, [ranks])
        else:
            batches = (list(islice(records, min(_BATCH, len(ranks) - at))) for at in range(0, len(ranks), _BATCH))
            marks, missing = scan.marks[part], scan.query.missing
            stretch = Entries.join([load(Excerpt(part, batch, marks, missing, columns)) for batch in batches])
        stretch.figures["position"] = ranks[: len(stretch)]
        yield stretch


def _beside(cells: Entries, rows: Entries) -> Entries:
    """A table's cells, and then some of its rows as cells of nobody, since they are counted already."""
    figures = {
        name: rows.figures.get(name, np.zeros(len(rows), values.dtype)) for name, values in cells.figures.items()
    }
    shared = [key for key in cells.texts if key in rows.texts]
    texts, low = (
        {key: cells.texts[key] for key in shared},
        {key: one for key, one in cells.low.items() if key in shared},
    )
    return Entries.join([Entries(texts, low, cells.figures), replace(rows, figures=figures)])


def _own(tally: Entries, number: Number | None) -> Floats | None:
    """A copy, since the values may be a view of the caller's frame."""
    return None if number is None else tally.low[number].copy()


def _as_written(scan: Scan, tally: Entries, key: Text) -> Category:
    texts = tally.texts[key].trimmed().relabel(clean)
    check_ids_whole(texts.labels, scan.name(key.column))
    if scan.spec.missing_of(scan.name(key.column)):
        is_missing = scan.missing_test(key.column)
        texts = texts.relabel(lambda text: "" if is_missing(text) else text)
    order = sorted((code for code, label in enumerate(texts.labels) if label), key=texts.labels.__getitem__)
    codes = np.full(len(texts.labels), UNKNOWN)
    codes[order] = np.arange(len(order))
    return Category(Key(scan.name(key.column), tuple(texts.labels[code] for code in order)), codes[texts.codes])
