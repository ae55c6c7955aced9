"""From a table to its counts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Literal

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._bins import bin_scores, counted
from evenhand.tables._counts import CountTable
from evenhand.tables._doubts import settled
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import UNBINNED, Entries, Number, Progress
from evenhand.tables._engines.sources import open_files, open_parts
from evenhand.tables._features import first_values, notes_on, values_throughout
from evenhand.tables._formats.files import Scratch, find_files, is_paths
from evenhand.tables._groups import check_groups, check_spellings, check_subtotals, glance_at_groups
from evenhand.tables._meaning import Meaning, as_read, filters, interpret, without_unused
from evenhand.tables._misreading import checked
from evenhand.tables._parts_played import check_parts
from evenhand.tables._repeats import with_repeats
from evenhand.tables._saved import read_counts
from evenhand.tables._scan import Scan
from evenhand.tables._side_by_side import count_side_by_side, offer
from evenhand.tables._spec import CountSpec
from evenhand.tables._summable import Revisited, SummableRows
from evenhand.tables._units import mixed_units, unit_columns, watched

Need = Literal["groups", "decision"]


def count_table(
    data: Any,
    spec: CountSpec | None = None,
    *,
    needs: Sequence[Need] = ("groups", "decision"),
    sums: Mapping[str, Sequence[str]] | None = None,
    progress: Progress | None = None,
) -> CountTable:
    """Count the people in a table by group, decision, outcome and score bin.

    Every row is used, or is in ``rows.left_out`` with its reason. A missing group or outcome keeps the row. A value
    that could only be guessed at is an `InputError` that names it, its line and the flag that settles it.
    So is a reading that the data speaks against, unless the spec insists.

    Parameters
    ----------
    data
        A path, a glob, several of them, ``-`` for standard input, `Pasted` text, a frame (pandas, Polars, Arrow,
        DuckDB, Spark), or a mapping of names to columns. Or a `CountTable` or the files of saved ones, to be merged.
    spec
        What the columns mean. Saved counts need none.
    needs
        The parts of the spec that must be there.
    sums
        Further sums for the same pass, each with the columns whose product it adds up:
        ``{"pay": ["pay"], "pay_squared": ["pay", "pay"]}``.
    progress
        Called with the share of each pass that is done.

    Returns
    -------
    CountTable
        The counts, and what became of every row.

    Examples
    --------
    >>> spec = CountSpec.from_options(groups="sex", approved="deny=no")
    >>> count_table({"sex": ["F", "M", "M"], "deny": ["no", "no", "yes"]}, spec).people
    array([1, 1, 1])
    """
    summed = dict.fromkeys(chain.from_iterable((sums or {}).values()))
    with open_table(data, spec or CountSpec(), needs=needs, columns=summed, progress=progress) as opened:
        return opened.count(sums=sums)


@dataclass(frozen=True)
class OpenTable:
    """A table that can be read more than once, or else the counts that were saved of one."""

    spec: CountSpec
    parts: Sequence[Part]
    progress: Progress | None
    saved: CountTable | None = None

    def count(self, sums: Mapping[str, Sequence[str]] | None = None) -> CountTable:
        spec = self.spec
        if self.saved is not None:
            return self.saved
        if spec.side_by_side:
            table = count_side_by_side(self.parts, spec, spec.side_by_side)
            return checked(table, insist=spec.insist, real_outcomes=spec.real_outcomes)
        scan = Scan(self.parts, spec, self.progress, sums=sums)
        scan.doubts = check_parts(self.parts, spec)
        return count_scan(scan)

    def name(self, column: str) -> str:
        """A column's name as the table spells it."""
        return self.parts[0].header[self.parts[0].index(column)]

    def first_values(self, column: str) -> list[str]:
        """The different texts of a column's first rows, but for those that are or look missing."""
        return first_values(Scan(self.parts, self.spec, None), column)

    def values_throughout(self, column: str) -> list[str]:
        """`first_values`, and of a longer column of numbers also its extremes and some between."""
        return values_throughout(Scan(self.parts, self.spec, None), column)

    def summable(self, numbers: Sequence[str] = (), optional: Sequence[str] = ()) -> SummableRows:
        """Count it without outcomes or score bins, and keep it open for sums of terms in these columns of numbers.

        A row that lacks one of the ``numbers`` is left out. In the ``optional`` ones, what looks missing is.
        """
        spec = replace(self.spec, outcome=None)
        asked = {column: Number(column, "guessed") for column in optional}
        asked |= {column: Number(column, "summed") for column in numbers}
        units = unit_columns(self.parts, spec)
        scan = Revisited(self.parts, spec, self.progress, [*asked.values(), *watched(self.parts, units)])
        scan.doubts = check_parts(self.parts, spec, asked, features=asked)
        seen: list[tuple[Entries, Meaning]] = []

        def kept(entries: Entries, meaning: Meaning) -> Meaning:
            for error in scan.not_numeric.values():
                raise error
            seen.append((entries, meaning))
            notes = [note for number in asked.values() for note in notes_on(scan, entries, number)]
            notes += settled(mixed_units(scan, entries, units), insist=spec.insist)
            return replace(meaning, notes=[*meaning.notes, *notes])

        table = count_scan(scan, binned=False, refine=kept)
        return SummableRows(table, scan, *seen[0], asked)


@contextmanager
def open_table(
    data: Any,
    spec: CountSpec,
    *,
    needs: Sequence[Need] = ("groups",),
    columns: Mapping[str, str | None] | None = None,
    progress: Progress | None = None,
) -> Iterator[OpenTable]:
    """Open what `count_table` takes. ``columns`` are those beside the spec's, each with the option that names it."""
    if isinstance(data, CountTable):
        yield OpenTable(spec, (), progress, _as_saved(data, spec, columns))
        return
    with Scratch() as scratch:
        files = find_files(data, scratch) if is_paths(data) else None
        if files and all(file.kind == "counts" for file in files):
            yield OpenTable(spec, (), progress, _as_saved(read_counts(files), spec, columns))
            return

        def opened(names: Mapping[str, str | None]) -> list[Part]:
            if files is None:
                # Totals may be marked in a column that is not named.
                return open_parts(data, names, spec.read, scratch, every_column=bool(spec.count or spec.side_by_side))
            return open_files(files, names, spec.read, scratch)

        try:
            _check_complete(spec, needs)
            yield OpenTable(spec, opened({**(columns or {}), **spec.names}), progress)
        except InputError as error:
            if error.field in ("approved", "flagged", "outcome") and not (spec.side_by_side or spec.score):
                _offer_side_by_side(error, spec, opened)
            raise


def _offer_side_by_side(
    error: InputError, spec: CountSpec, opened: Callable[[Mapping[str, str | None]], list[Part]]
) -> None:
    try:
        part = opened(dict.fromkeys(spec.groups))[0]
        advice = None if part.searchable == 0 else offer(part, spec)
    except InputError:
        return
    if advice:
        raise InputError(
            msg("{advice} Otherwise: {problem}", advice=advice, problem=error.message), error.field
        ) from None


def _check_complete(spec: CountSpec, needs: Sequence[Need]) -> None:
    if "groups" in needs:
        spec.require_groups()
    if "decision" in needs:
        spec.require_decision()
    spec.check_negatives()
    for column in spec.bands:
        if not any(spec.edges_of(key) is spec.bands[column] for key in spec.keys):
            raise InputError(
                msg("--band names {column:q}, which is not a group. Add --group {column}.", column=column), "bands"
            )


def _as_saved(table: CountTable, spec: CountSpec, columns: object) -> CountTable:
    if columns or replace(spec, read=CountSpec().read, insist=False, real_outcomes=False) != CountSpec():
        raise InputError(
            msg(
                "A saved count table already records its groups, decision and outcome. "
                "Leave out the flags that name columns."
            )
        )
    if spec.real_outcomes and table.outcomes_set_aside:
        message = msg("Those outcomes were left out of the counts. Count the rows again, and add --real-outcomes then.")
        raise InputError(message, "real_outcomes")
    # Merged tables may show what none did alone, and the first release checked nothing.
    return checked(table, insist=spec.insist, real_outcomes=spec.real_outcomes)


def count_scan(
    scan: Scan, *, binned: bool = True, refine: Callable[[Entries, Meaning], Meaning] | None = None
) -> CountTable:
    """Unless ``binned``, the table has no scores. ``refine`` may add strata to the cells, and leave some out."""
    parts, spec = scan.parts, scan.spec
    glance_at_groups(parts[0], spec)
    tally = scan.tally(None if binned else UNBINNED)
    check_spellings(tally, spec)
    meaning, bins = interpret(scan, tally), None
    if scan.score and binned:
        tally, meaning, bins = bin_scores(scan, tally, meaning)
    unrefined, meaning = meaning, refine(tally, meaning) if refine else meaning
    cells = counted(meaning)
    keyed = [without_unused(key, code[cells]) for key, code in zip(meaning.keys, meaning.codes, strict=True)]
    keys, codes = tuple(key for key, _ in keyed), [code for _, code in keyed]
    groups = len(spec.groups)
    check_groups(keys[:groups], codes[:groups], meaning.people[cells])
    if spec.count:
        check_subtotals(keys, codes, meaning.people[cells])
    sums = {name: tally.figures[name][cells] for name in scan.query.sums if name != "rows"}
    if not sums["weight"].any():
        raise InputError(msg("Every weight is 0, so the table holds nobody."), "weight")
    table = CountTable.from_cells(
        codes,
        None if meaning.decision is None else meaning.decision[cells],
        None if meaning.outcome is None else meaning.outcome[cells],
        tally.low[scan.score][cells] if scan.score else None,
        sums,
        bins,
        groups=keys[:groups],
        strata=keys[groups:],
        direction="flag" if spec.flags else "approve",
        decision_column=as_read(scan, spec.decision),
        threshold=spec.threshold,
        below=spec.below,
        outcome_column=as_read(scan, spec.outcome),
        count_column=spec.count and scan.name(spec.count),
        weight_column=spec.weight and scan.name(spec.weight),
        filters=filters(scan),
        rows=meaning.account,
        sources=tuple(part.name for part in parts if part.name),
        notes=tuple(meaning.notes),
    )
    table = (with_repeats(table, scan, tally, unrefined, cells) if spec.id else table).regrouped()
    return checked(table, insist=spec.insist, real_outcomes=spec.real_outcomes)
