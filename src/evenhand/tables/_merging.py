"""Pooling count tables, such as those of several sites."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Integers
from evenhand.tables import limits
from evenhand.tables._control_marks import two_marks
from evenhand.tables._counts import UNKNOWN, CountTable, Key, LeftOut, LeftOutReason, Repeats, RowAccount, YesNo
from evenhand.tables._engines.columns import Texts
from evenhand.tables._folding import fold, fold_label, fold_value
from evenhand.tables._mixed_scales import Span, files_on_other_scales
from evenhand.tables._twins import by_file, split_in_two, twins
from evenhand.tables._values import band_labels, categories

#: Two sites with no more people than this may well have the same counts.
_ALIKE_BY_CHANCE = 3


def merge_counts(tables: Iterable[CountTable]) -> CountTable:
    """One table of all the people in several, as if their rows had been counted together.

    The tables must have the same columns, decision rule, bands and score edges. Their groups may differ. Ids are not
    kept, so all the rows of one person must be in one table.

    Parameters
    ----------
    tables
        What `count_table` or `load_counts` returned.

    Returns
    -------
    CountTable
        For `evenhand.audit`.

    Examples
    --------
    >>> from evenhand.tables import CountSpec, count_table
    >>> spec = CountSpec.from_options(groups="sex", approved="hired")
    >>> table = count_table({"sex": ["F", "M", "M"], "hired": [1, 1, 0]}, spec)
    >>> merge_counts([table, count_table({"sex": ["F", "M"], "hired": [0, 1]}, spec)]).persons
    5
    """
    if not (every := list(tables)):
        raise InputError(msg("There is no count table to merge."))
    first, *others = every
    if not others:
        return first
    for number, other in enumerate(others, 2):
        _check_alike(first, other, number)
    _check_distinct(every)
    for at in () if any(table.insisted for table in every) else range(len(first.keys)):
        _check_spelled_alike(every, at)
    if not any(table.insisted for table in every):
        _check_one_scale(every)
    if sum(int(table.people.sum()) for table in every) > limits.PEOPLE:
        raise InputError(msg("The counts add up to more than the limit of {n} people.", n=limits.PEOPLE))
    notes = [msg("Merged {n} count tables.", n=len(every))]
    notes += {str(note): note for table in every for note in table.notes}.values()
    keys, codes = zip(*(_merged_key(every, at, notes) for at in range(first.codes.shape[1])), strict=True)
    shared = {name: kept for name, kept in first.filters.items() if all(t.filters.get(name) == kept for t in others)}
    if differing := sorted({name for table in every for name in table.filters} - set(shared)):
        notes.append(msg("The merged tables kept different values of {columns:q}.", columns=differing))
    bins = [table.bins for table in every if table.bins]
    groups = keys[: len(first.groups)]
    merged = replace(
        first,
        groups=groups,
        strata=keys[len(groups) :],
        codes=np.column_stack(codes),
        bins=first.bins
        and replace(
            first.bins,
            exact=all(one.exact for one in bins),
            lowest=min(one.lowest for one in bins),
            highest=max(one.highest for one in bins),
        ),
        decision_column=_merged_answers([table.decision_column for table in every]),
        outcome_column=_merged_answers([table.outcome_column for table in every]),
        insisted=any(table.insisted for table in every),
        real_outcomes=all(table.real_outcomes for table in every),
        outcomes_set_aside=any(table.outcomes_set_aside for table in every),
        count_column=next((table.count_column for table in every if table.count_column), None),
        filters=shared,
        rows=_merged_account([table.rows for table in every], groups),
        sources=tuple(source for table in every for source in table.sources),
        notes=tuple(notes),
        decision=np.concatenate([table.decision for table in every]),
        outcome=np.concatenate([table.outcome for table in every]),
        bin=np.concatenate([table.bin for table in every]),
        sums={name: np.concatenate([table.sums[name] for table in every]) for name in first.sums},
    )
    return (_with_repeats(merged, every) if first.repeats else merged).regrouped()


def _check_distinct(tables: Sequence[CountTable]) -> None:
    seen: dict[object, int] = {}
    for number, table in enumerate(tables, 1):
        arrays = (table.codes, table.decision, table.outcome, table.bin, table.people, table.weight)
        earlier = seen.setdefault((table.keys, str(table.filters), *(array.tobytes() for array in arrays)), number)
        if earlier != number and table.people.sum() > _ALIKE_BY_CHANCE:
            message = msg(
                "Count tables {earlier:d} and {number:d} hold exactly the same counts, so everybody would count "
                "twice. Leave one out.",
                earlier=earlier,
                number=number,
            )
            raise InputError(message)


def _check_one_scale(tables: Sequence[CountTable]) -> None:
    """One site's scores from 0 to 1 would all fall in the first bin of another's, from 0 to 100."""
    spans = [
        Span(
            one.bins.highest,
            one.bins.lowest,
            one.sums["score_sum"].sum() / weight,
            one.people.sum(),
            ", ".join(one.sources) or str(number),
        )
        for number, one in enumerate(tables, 1)
        if one.bins and (weight := one.weight.sum())
    ]
    # A site of low risks may reach only 3 of 100 points.
    spans = spans if any(span.high <= 1 for span in spans) else []
    for error in files_on_other_scales(spans, tables[0].bins.column if tables[0].bins else "", tables[0].threshold):
        raise error


def _check_spelled_alike(tables: Sequence[CountTable], at: int) -> None:
    """One site's 1,5 is another's 1.5, and its NA may be the other's empty cell."""
    each = [by_file(np.zeros(len(one.codes), np.int64), one.codes[:, at], one.keys[at].labels) for one in tables]
    if not any(any(twins(own)) for own in each):
        files, key = list(chain(*each)), tables[0].keys[at]
        marks = two_marks(files, key.column) if at >= len(tables[0].groups) and not key.edges else ()
        for error in chain(split_in_two(files, key.column), marks):
            raise error


def _merged_answers(columns: Sequence[YesNo | None]) -> YesNo | None:
    read = [column for column in columns if column]
    if not read:
        return None
    yes = {fold_value(value): value for column in reversed(read) for value in column.yes}
    no = {fold_value(value): value for column in reversed(read) for value in column.no}
    return replace(read[0], yes=tuple(sorted(yes.values())), no=tuple(sorted(no.values())))


def _with_repeats(merged: CountTable, tables: Sequence[CountTable]) -> CountTable:
    """Each table keeps its own pools."""
    every = [(table.repeats, table.pool) for table in tables if table.repeats and table.pool is not None]
    starts = np.cumsum([0, *(len(repeats.weight) for repeats, _ in every)])
    moved = [(one.first + at, one.second + at, pool + at) for (one, pool), at in zip(every, starts, strict=False)]
    first, second, pool = map(np.concatenate, zip(*moved, strict=True))
    weight, products = map(np.concatenate, zip(*((one.weight, one.products) for one, _ in every), strict=True))
    return replace(merged, repeats=Repeats(every[0][0].column, weight, first, second, products), pool=pool)


def _meaning(column: YesNo | None) -> object:
    return column and (fold(column.column), set(map(fold_value, column.values)))


def _check_alike(first: CountTable, other: CountTable, number: int) -> None:
    def traits(table: CountTable) -> dict[Message, object]:
        return {
            msg("their group columns"): [fold(key.column) for key in table.groups],
            msg("their control columns"): [fold(key.column) for key in table.strata],
            msg("the edges of their bands"): [key.edges for key in table.keys],
            msg("their decision rule"): (
                table.direction,
                table.threshold,
                table.below,
                _meaning(table.decision_column),
            ),
            msg("their outcome"): _meaning(table.outcome_column),
            msg("their score column"): table.bins and fold(table.bins.column),
            msg("their use of --id"): table.repeats is None,
            msg("the figures that they add up"): set(table.sums),
            msg("their use of sampling weights"): table.weight_column is None,
        }

    for (trait, ours), theirs in zip(traits(first).items(), traits(other).values(), strict=True):
        if ours != theirs:
            raise InputError(
                msg(
                    "Count tables 1 and {number:d} differ in {trait}, so they cannot be merged. "
                    "Save them again with the same flags.",
                    number=number,
                    trait=trait,
                )
            )
    if first.bins and other.bins and not np.array_equal(first.bins.edges, other.bins.edges):
        raise InputError(
            msg(
                "Count tables 1 and {number:d} have different score bins, so they cannot be merged. "
                "Save them again with the same edges, such as --score-edges 0:1:1000.",
                number=number,
            )
        )


def _merged_key(tables: Sequence[CountTable], at: int, notes: list[Message]) -> tuple[Key, Integers]:
    keys = [table.keys[at] for table in tables]
    texts = Texts.join(
        [Texts.with_gaps(table.codes[:, at], key.labels) for table, key in zip(tables, keys, strict=True)]
    )
    if keys[0].edges:
        labels = [label for label in band_labels(keys[0].edges) if label in texts.labels]
        codes = np.array([labels.index(label) if label else UNKNOWN for label in texts.labels])[texts.codes]
    else:
        people = np.concatenate([table.people for table in tables]).astype(np.float64)
        codes, labels, merged = categories(texts, people, lambda label: not label, keys[0].column)
        notes += merged
    return replace(keys[0], labels=tuple(labels)), codes


def _merged_account(accounts: Sequence[RowAccount], groups: Sequence[Key]) -> RowAccount:
    spellings = [{fold_label(label): label for label in key.labels} for key in groups]
    alike: defaultdict[tuple[LeftOutReason, tuple[str | None, ...]], list[LeftOut]] = defaultdict(list)
    for entry in (entry for account in accounts for entry in account.left_out):
        pairs = zip(entry.group, spellings, strict=True)
        group = tuple(label and known.setdefault(fold_label(label), label) for label, known in pairs)
        alike[entry.reason, group].append(entry)
    left_out = tuple(
        LeftOut(
            *key,
            sum(entry.rows for entry in entries),
            sum(entry.people for entry in entries),
            tuple(map(sum, zip(*(entry.decided for entry in entries if entry.decided), strict=True))),
        )
        for key, entries in alike.items()
    )
    return RowAccount(sum(account.read for account in accounts), sum(account.used for account in accounts), left_out)
