"""A table of dated rows, held open and counted in several ways. No row leaves the engine."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats, Integers, Mask, add_up
from evenhand.tables._counting import count_scan
from evenhand.tables._counts import UNKNOWN, CountTable, Key, RowAccount
from evenhand.tables._date_cells import DateOrder, Span
from evenhand.tables._dates import read_dates
from evenhand.tables._engines.query import (
    QUARTER_HOUR,
    UNBINNED,
    Among,
    Entries,
    Number,
    Progress,
    Recoded,
    Stamp,
    Text,
    Wait,
)
from evenhand.tables._engines.sources import open_parts
from evenhand.tables._features import first_values, guess, is_guessed, notes_on
from evenhand.tables._folding import clean
from evenhand.tables._formats.files import Scratch
from evenhand.tables._lookalikes import only_look_like_numbers
from evenhand.tables._meaning import Meaning, interpret, leave_out, yes_no
from evenhand.tables._mixed_scales import columns_in_other_units
from evenhand.tables._numbers import is_number
from evenhand.tables._parts_played import check_parts
from evenhand.tables._pivots import check_filled_down
from evenhand.tables._sampling import measuring, row_filter
from evenhand.tables._scan import Scan
from evenhand.tables._spec import Choice, CountSpec
from evenhand.tables._values import is_code, looks_missing

#: The codes of a wait for an outcome.
_EARLY, IN_TIME, LATE = range(3)
#: A column is one of numbers with slips if it opens with so many numbers, and this share or less is words.
_MANY_NUMBERS, _STRAY_SHARE = 20, 0.05


@dataclass(frozen=True, eq=False)
class Times:
    """The different times of a column, to the quarter hour, with the people at each."""

    column: str
    moments: NDArray[np.datetime64]
    people: Floats
    span: Span
    notes: tuple[Message, ...]
    _stamp: Stamp
    _labels: Sequence[str]

    def as_codes(self, codes: Integers) -> Recoded:
        """A column to count by, given a whole number for each of the `moments`."""
        return Recoded(self.column, self._stamp.spared, codes=dict(zip(self._labels, codes.tolist(), strict=True)))


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """A column that has been found to hold numbers."""

    name: str
    #: The people who have a number, by period.
    filled: Floats
    _has_number: tuple[Among, ...] = ()


@dataclass(frozen=True)
class Cut:
    """A column of numbers, coded by how many ``cuts`` lie below each.

    The table's sums "offset" and "offset_squared" are of their distances from ``centre``.
    """

    column: str
    cuts: tuple[float, ...]
    centre: float


class DatedTable:
    def __init__(self, scan: Scan, progress: Progress | None) -> None:
        self._plain, self._spec, self._progress = scan, scan.spec, progress
        #: The tests that the rows in use pass, once any pass has been made.
        self._used: tuple[Among, ...] = ()

    def name(self, column: str) -> str:
        return self._plain.name(column)

    def check_filled_down(self, column: str) -> None:
        check_filled_down(self._plain.parts, column)

    def times(self, column: str, order: DateOrder | None, timezone: str | None) -> Times:
        """Read a column of dates. Only those of the rows that are used have to be good."""
        stamp = Stamp(column, self._spec.missing_of(self.name(column)))
        scan, cells, meaning = self._cells(stamp)
        texts = cells.texts[stamp].take(meaning.used).trimmed().relabel(str)
        dated = sorted((label, at) for at, label in enumerate(texts.labels) if not scan.missing_test(column)(label))
        labels, name = [label for label, _ in dated], self.name(column)
        files = np.zeros(len(texts.labels), np.int64)
        files[texts.codes] = cells.figures["part"][meaning.used]
        dates = read_dates(
            list(map(clean, labels)),
            name,
            lambda at: self._place(Among(stamp, [labels[at]])),
            order=order,
            timezone=timezone,
            files=files[[at for _, at in dated]].tolist(),
        )
        moments = dates.moments - (dates.moments.astype(np.int64) % QUARTER_HOUR).astype("timedelta64[m]")
        people = add_up(texts.codes, meaning.people[meaning.used], len(texts.labels))[[at for _, at in dated]]
        return Times(name, moments, people, dates.span, dates.notes, stamp, labels)

    def waits(self, decided: Times, known: Times, delay: int) -> Wait:
        """A column to count by: whether the outcome came `IN_TIME`, within some days of the decision, or `LATE`."""
        start, end = (one.as_codes(one.moments.astype("datetime64[D]").astype(np.int64)) for one in (decided, known))
        # A day's grace, since one column may have times and a zone and the other not.
        wait = Wait(known.column, start=start, end=end, cuts=(-2, delay))
        _, cells, meaning = self._cells(wait, start, outcomes=True)
        assert self._spec.outcome
        counted = meaning.used & (meaning.people > 0) & cells.texts[start].test(bool) & (meaning.outcome != UNKNOWN)
        outcome = Text(self._spec.outcome.column)
        tests = Among(outcome, cells.texts[outcome].take(counted).trimmed().labels), Among(start, [""], inside=False)
        found = cells.texts[wait].take(counted).trimmed().labels
        if "" in found:
            message = msg(
                "An outcome has no date ({place}). Fill it in, or leave out --outcome-time.",
                place=self._place(Among(wait, [""]), *tests),
            )
            raise InputError(message, "outcome_time")
        if known.span == "day" and str(_EARLY) in found:
            message = msg(
                "An outcome is dated before its decision ({place}). Correct it, or check --time and --outcome-time.",
                place=self._place(Among(wait, [str(_EARLY)]), *tests),
            )
            raise InputError(message, "outcome_time")
        return wait

    def numbers(self, column: str, period: Recoded | None, periods: int) -> tuple[NumberColumn | None, list[Message]]:
        """A feature, if it holds numbers, and what was assumed. Without ``period``, all rows are in period 0.

        One mistyped or ambiguous cell among many numbers is an error, since it would turn them all into labels.
        """
        first, number = first_values(self._plain, column), Number(column, "guessed")
        numeric = is_guessed(guess(self._plain, column))
        many = sum(
            is_number(text) and not is_code(text) for text in first
        ) >= _MANY_NUMBERS and not only_look_like_numbers(first)
        if self._spec.edges_of(column) or not (numeric or many):
            return None, []
        scan, cells, meaning = self._cells(number, *filter(None, [period]))
        periods_of = cells.texts[period].whole_numbers(UNKNOWN) if period else np.zeros(len(cells), np.int64)
        people = meaning.people * (meaning.used & (periods_of >= 0) & (periods_of < periods))
        if many and number in scan.not_numeric:
            words = cells.texts[number].test(
                lambda text: not (is_number(text) or scan.missing_test(column)(text) or looks_missing(text))
            )
            if people[words].sum() < _STRAY_SHARE * people.sum():
                raise scan.not_numeric[number]
        notes = notes_on(scan, cells, number) if numeric else []
        if not numeric or number in scan.not_numeric:
            return None, notes
        filled = add_up(periods_of.clip(0, periods - 1), people * ~np.isnan(cells.low[number]), periods)
        return NumberColumn(column, filled, row_filter(scan, cells, meaning.used, [number])), notes

    def in_other_units(self, other: "DatedTable", column: str) -> Iterator[InputError]:
        """Signs that two tables hold a column's numbers differently."""
        return columns_in_other_units([self._plain.parts[0], other._plain.parts[0]], [column], self._spec.read.decimal)

    def distribution(self, column: NumberColumn, during: tuple[Times, Mask] | None) -> tuple[Floats, Floats]:
        """A column's values, with the people at each, at some of the times. Many values are binned as scores are."""
        tests = [*(column._has_number or self._used)]
        if during:
            times, kept = during
            tests.append(Among(times.as_codes(kept.astype(np.int64)), ["1"]))
        table = count_scan(measuring(self._plain, column.name, tests, count=self._spec.count))
        assert table.bins
        return table.bins.edges[table.bin], table.sums["people"]

    def count(
        self,
        by: Sequence[Recoded | Wait | Cut | Choice] = (),
        *,
        strata: Sequence[str] = (),
        outcomes: bool = True,
        binned: bool = False,
    ) -> CountTable:
        """Count by the groups, some ``strata``, and then one more stratum of whole numbers for each of ``by``.

        A `Choice` is a column of yes and no, as 1 and 0. A row with no code in a `Recoded` is left out as undated.
        """
        spec = replace(self._spec, strata=tuple(strata), outcome=self._spec.outcome if outcomes else None)
        keys = {split: _key(split) for split in by}
        numbers = [key for key in keys.values() if isinstance(key, Number)]
        sums = {name: [key] * power for key in numbers for name, power in (("offset", 1), ("offset_squared", 2))}
        scan = self._scan(spec, list(keys.values()), sums)

        def refine(cells: Entries, meaning: Meaning) -> Meaning:
            self._used = row_filter(scan, cells, meaning.used)
            for split, key in keys.items():
                if isinstance(split, Choice):
                    values = yes_no(scan, cells, split, None, cells.figures["rows"] * meaning.used).astype(np.int64)
                elif isinstance(key, Number):
                    values = np.where(np.isnan(cells.low[key]), UNKNOWN, key.side(cells.low[key]))
                else:
                    values = cells.texts[key].whole_numbers(UNKNOWN)
                if isinstance(key, Recoded):
                    meaning = _without_undated(meaning, cells, ~cells.texts[key].test(bool), len(spec.groups))
                labels = tuple(map(str, range(values.max() + 1)))
                stratum = Key(key.column, labels)
                meaning = replace(meaning, keys=[*meaning.keys, stratum], codes=[*meaning.codes, values.clip(UNKNOWN)])
            return meaning

        return count_scan(scan, binned=binned, refine=refine)

    def _scan(self, spec: CountSpec, extra: Sequence[Text | Number], sums: Mapping[str, Any] | None = None) -> Scan:
        scan = Scan(self._plain.parts, spec, self._progress, extra, sums)
        scan.marks, scan.doubts = self._plain.marks, self._plain.doubts
        return scan

    def _cells(self, *keys: Text | Number, outcomes: bool = False) -> tuple[Scan, Entries, Meaning]:
        """A pass by these keys, and by no group."""
        spec = replace(self._spec, groups=(), strata=(), outcome=self._spec.outcome if outcomes else None)
        scan = self._scan(spec, keys)
        meaning = interpret(scan, cells := scan.tally(UNBINNED))
        self._used = row_filter(scan, cells, meaning.used)
        return scan, cells, meaning

    def _place(self, test: Among, *others: Among) -> Message:
        """Where the cell is that ``test`` is about, in an early row that is used and passes all the tests."""
        scan = Scan(
            self._plain.parts, CountSpec(read=self._spec.read), None, [test.key], only=[test, *others, *self._used]
        )
        rows = scan.load([np.zeros(1, np.int64)] * len(scan.parts))
        return scan.locate(rows, 0, test.key) if len(rows) else scan.parts[0].somewhere


def _key(split: Recoded | Wait | Cut | Choice) -> Text | Number:
    if isinstance(split, Cut):
        return Number(split.column, "guessed", split.cuts, split.centre)
    return Text(split.column) if isinstance(split, Choice) else split


def _without_undated(meaning: Meaning, cells: Entries, undated: Mask, groups: int) -> Meaning:
    rows = cells.figures["rows"]
    reasons: Any = {"missing_date": undated & meaning.used}
    keys, codes = meaning.keys[:groups], meaning.codes[:groups]
    dated, left_out = leave_out(reasons, keys, codes, rows, meaning.people, meaning.decision, meaning.outcome)
    used = meaning.used & dated
    account = RowAccount(meaning.account.read, int(rows[used].sum()), (*meaning.account.left_out, *left_out))
    return replace(meaning, used=used, account=account)


@contextmanager
def open_dated(data: Any, spec: CountSpec, further: Sequence[str], progress: Progress | None) -> Iterator[DatedTable]:
    """``further`` are the columns that will be asked for, beyond the spec's."""
    with Scratch() as scratch:
        parts = open_parts(data, dict.fromkeys(further) | spec.names, spec.read, scratch)
        scan = Scan(parts, spec, None)
        scan.doubts = check_parts(parts, spec, further)
        yield DatedTable(scan, progress)
