"""From what the columns hold to groups, decisions and outcomes, with every row accounted for.

Count tables and typed rows both come through here, so the two cannot disagree.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats, Integers, Mask, add_up
from evenhand.tables import limits
from evenhand.tables._control_marks import two_marks, unambiguous
from evenhand.tables._counts import UNKNOWN, Key, LeftOut, LeftOutReason, OneDecision, RowAccount, YesNo, by_keys
from evenhand.tables._doubts import settled
from evenhand.tables._engines.columns import combine
from evenhand.tables._engines.query import Entries, Number, Text
from evenhand.tables._folding import clean, clean_value, fold_label, fold_value, no_value, shorten
from evenhand.tables._lookalikes import band_made_a_date
from evenhand.tables._named_values import named_labels, one_or_several
from evenhand.tables._numbers import LARGEST_SHARE, is_number
from evenhand.tables._scan import Scan
from evenhand.tables._spec import Choice
from evenhand.tables._twins import by_file, in_two_encodings, missed_by_filter, split_in_two, translated
from evenhand.tables._values import (
    FEMALE,
    MALE,
    YesNoReader,
    band_labels,
    categories,
    has_other_codes,
    is_null,
    marks_nothing,
    stands_for_empty,
)
from evenhand.tables._widened import short_by_rounding

#: The options under which a label such as NA would be judged: as a mistake, or as a list.
_NEVER_EMPTY = ("predicted", "actual", "query")
#: What R, Python and reports write for an empty cell. In another column they may be names.
_NO_SEX = ("NA", "None", "N/A", "n/a")
_MANY_PEOPLE, _GLANCE = 100, 1000


@dataclass(frozen=True, eq=False)
class Meaning:
    """Each array has an entry for each of a tally's."""

    keys: list[Key]
    codes: list[Integers]
    decision: NDArray[np.int8] | None
    outcome: NDArray[np.int8] | None
    people: Floats
    used: Mask
    account: RowAccount
    notes: list[Message]
    outcomes_doubted: bool = False
    one_decision: OneDecision | None = None


def interpret(scan: Scan, tally: Entries, *, keep_missing: bool = False) -> Meaning:
    """With ``keep_missing``, only the filter leaves rows out."""
    spec, kept = scan.spec, tally.figures["kept"]
    if not len(tally):
        raise InputError(msg("The table has a header but no rows."))
    doubts = settled(_check_filters(scan, tally), insist=spec.insist)
    rows = tally.figures["rows"] if "rows" in tally.figures else np.ones(len(tally))
    people = tally.figures.get("people", np.nan_to_num(tally.low[scan.count]) if scan.count else rows)
    if people.sum() > limits.PEOPLE:
        raise InputError(msg("The counts add up to more than the limit of {n} people.", n=limits.PEOPLE), "count")
    notes = scan.notes + doubts
    keys, codes = [], []
    for role in spec.key_roles:
        # A copy keeps every row, and its strata are a policy's groups.
        is_control = role.option == "control" and not keep_missing
        if role.answer:
            key, merged = Key(scan.name(role.column), ("no", "yes")), list[Message]()
            code = yes_no(scan, tally, role.answer, role.option, rows * kept).astype(np.int64)
        else:
            key, code, merged = category(scan, tally, role.column, people, is_control=is_control)
            files = by_file(tally.figures["part"][kept], code[kept], key.labels)
            # Whoever insists on something else must not get a group in two halves with it.
            used_labels = sorted(set[str]().union(*files)) if role.option == "groups" else ()
            for error in in_two_encodings(used_labels, key.column, "groups"):
                raise error
            marks = two_marks(files, key.column) if is_control and not key.edges else ()
            recoded = translated(files, key.column) if role.option == "groups" and not key.edges else ()
            respelled = chain(split_in_two(files, key.column), marks, recoded, _dated_bands(used_labels, key.column))
            notes += settled(respelled, insist=spec.insist)
        if role.option in _NEVER_EMPTY:
            markers = _markers(key, code[kept], partial(_is_no_answer, key.labels))
            notes += settled(chain(markers, _nulls(scan, key, code[kept], people[kept])), insist=spec.insist)
        # A control's NULL is one category, as its empty cells are, unless it has both.
        elif role.option == "groups" or (not keep_missing and (code[kept] == UNKNOWN).any()):
            notes += settled(_nulls(scan, key, code[kept], people[kept]), insist=spec.insist)
        keys.append(key)
        codes.append(code)
        notes += merged
    decision = outcome = None
    if spec.decision:
        decision = yes_no(scan, tally, spec.decision, "flagged" if spec.flags else "approved", rows * kept)
    if scan.score and spec.threshold is not None:
        scores = tally.low[scan.score]
        _check_threshold(scan, scan.score, spec.threshold, tally)
        highest, name = tally.figures.get("high", scores), scan.name(scan.score.column)
        notes += settled(short_by_rounding(highest, people * kept, spec.threshold, name), insist=spec.insist)
        decision = np.where(np.isnan(scores), UNKNOWN, (scores >= spec.threshold) != spec.below).astype(np.int8)
    if spec.outcome:
        outcome = yes_no(scan, tally, spec.outcome, "outcome", rows * kept)
    reasons: dict[LeftOutReason, Mask] = {"filtered": ~kept}
    if not keep_missing:
        reasons |= _gaps(scan, tally, decision)
        reasons |= {
            role.if_empty: code == UNKNOWN for role, code in zip(spec.key_roles, codes, strict=True) if role.if_empty
        }
    groups = len(spec.groups)
    used, left_out = leave_out(reasons, keys[:groups], codes[:groups], rows, people, decision, outcome)
    if not people[used].any():
        raise _nobody(left_out)
    segmented = any(role.option == "within" for role in spec.key_roles)
    gaps = _gaps(scan, tally, decision) if segmented else {}
    by_segment = leave_out(gaps, keys, codes, rows * kept, people * kept, decision, outcome)[1]
    account = RowAccount(int(rows.sum()), int(rows[used].sum()), left_out, by_segment)
    return Meaning(keys, codes, decision, outcome, people, used, account, notes)


def _dated_bands(labels: Sequence[str], column: str) -> Iterator[InputError]:
    if date := band_made_a_date(labels):
        message = msg(
            "The column {column:q} has {value:q} among ranges. A spreadsheet has probably taken a range for a date. "
            "Type it again as text.",
            column=column,
            value=date,
        )
        yield InputError(message, "groups")


def _nulls(scan: Scan, key: Key, codes: Integers, people: Floats) -> Iterator[InputError]:
    """NA may be North America, so it stays a name, unless the file shows that it is R's empty cell."""
    # Counts side by side are not yet added up.
    if people.sum() >= _MANY_PEOPLE or scan.spec.side_by_side:
        yield from _markers(key, codes, is_null)
        yield from _markers(key, codes, lambda label: label == "NA" and _writes_na(scan, key))
        yield from _markers(key, codes, lambda label: label == "-" and "+" not in key.labels)
        if _are_sexes(key.labels):
            yield from _markers(key, codes, _NO_SEX.__contains__)


def _are_sexes(labels: Sequence[str]) -> bool:
    """Among many letters, F and M are grades or kinds of their own. Among titles, None is one."""
    folded = {fold_value(label) for label in labels if label not in _NO_SEX} - {"mr", "bay", "bey"}
    is_plain = len(folded) == 2 or all(len(label) > 1 for label in folded & (FEMALE | MALE))
    return is_plain and not folded.isdisjoint(FEMALE) and not folded.isdisjoint(MALE)


def _writes_na(scan: Scan, key: Key) -> bool:
    part = scan.parts[0]
    if part.origin.is_bare_among_quoted("NA", own := part.index(key.column)):
        return True
    if not part.has_lines or has_other_codes(key.labels):
        return False
    columns = enumerate(map(set, zip(*part.first(_GLANCE), strict=True)))
    # Whoever names it for one column alone has chosen to keep it in the others.
    return any(
        at != own
        and cells > {"NA"}
        and (all(map(is_number, cells - {"NA"})) or _are_sexes(list(cells)))
        and not scan.missing_test(part.header[at])("NA")
        for at, cells in columns
    )


def _is_no_answer(labels: Sequence[str], label: str) -> bool:
    """Among words, None may be a class. Among numbers it is Python's empty cell."""
    if label == "None":
        return len(labels) > 1 and all(is_number(other) for other in labels if other != label)
    return marks_nothing(label)


def _markers(key: Key, codes: Integers, is_marker: Callable[[str], bool]) -> Iterator[InputError]:
    for at, label in enumerate(key.labels):
        if is_marker(label) and (codes == at).any():
            yield stands_for_empty(key.column, label)


def category(
    scan: Scan, tally: Entries, column: str, people: Floats, *, is_control: bool = False
) -> tuple[Key, Integers, list[Message]]:
    name, key = scan.name(column), scan.key(column)
    if isinstance(key, Number):
        values, labels = tally.low[key], band_labels(key.cuts)
        if name in scan.percents and key.cuts[0] > LARGEST_SHARE and not (values > LARGEST_SHARE).any():
            message = msg(
                "The percentages in {column:q} are read as shares, so that 60% is 0.6, and the first band ends at "
                "{edge}. Write them as plain numbers, or the edges as shares.",
                column=name,
                edge=key.cuts[0],
            )
            raise InputError(message, "bands")
        note = msg("The column {column:q} was cut into the bands {labels:q}.", column=name, labels=labels)
        return Key(name, tuple(labels), key.cuts), np.where(np.isnan(values), UNKNOWN, key.side(values)), [note]
    texts = tally.texts[key]
    if is_control:
        marks = [part.usual_mark for part in scan.parts]
        texts = unambiguous(texts, tally.figures["part"], scan.spec.read.decimal, marks)
    codes, labels, notes = categories(texts, people, scan.missing_test(column), name)
    return Key(name, tuple(labels)), codes, notes


def yes_no(scan: Scan, tally: Entries, choice: Choice, field: str | None, rows: Floats) -> NDArray[np.int8]:
    key = Text(choice.column)
    negative = scan.spec.negatives_of(choice.column)
    reader = YesNoReader(scan.name(choice.column), field, choice.values, negative)

    is_marker = scan.missing_test(choice.column)

    texts = tally.texts[key]
    if "" in negative and all(map(clean, texts.trimmed().labels)):
        # An export that leaves no cell empty has written NULL in those that were.
        texts = texts.relabel(lambda text: "" if is_marker(text) and marks_nothing(text) else text)

    def is_missing(text: str) -> bool:
        return is_marker(text) and ("" not in negative or bool(clean(text)))

    values = reader.read(texts, rows, is_missing, partial(scan.locate, tally, key=key))
    scan.answers[choice] = reader.yes, reader.no
    return values


def as_read(scan: Scan, choice: Choice | None) -> YesNo | None:
    if choice is None:
        return None
    return YesNo(scan.name(choice.column), tuple(map(clean, choice.values)), *scan.answers[choice])


def filters(scan: Scan) -> dict[str, tuple[str, ...]]:
    return {scan.name(choice.column): tuple(map(clean, choice.values)) for choice in scan.spec.where}


def without_unused(key: Key, codes: Integers) -> tuple[Key, Integers]:
    """A key with only the labels that these codes use."""
    present = np.zeros(len(key.labels) + 1, np.bool_)
    present[codes] = True
    renumbered = np.append(np.cumsum(present[:-1]) - 1, UNKNOWN)
    labels = tuple(label for label, here in zip(key.labels, present, strict=False) if here)
    return replace(key, labels=labels), renumbered[codes]


def _check_filters(scan: Scan, tally: Entries) -> Iterator[InputError]:
    """A mistyped value would silently drop the rows that it was meant to keep."""
    for choice in scan.spec.where:
        texts, name = tally.texts[Text(choice.column)], scan.name(choice.column)
        labels = texts.trimmed().labels
        named, absent = named_labels(choice.values, [*labels, ""], name)
        if absent:
            shown = sorted({shorten(clean_value(label)) for label in labels})
            raise no_value(name, absent[0], shown, "where")
        files = by_file(tally.figures["part"], texts.codes, texts.labels)
        # Each file was filtered alone. One that lacks “Sales, North” has then kept “Sales”.
        strays = (named_labels(choice.values, own, name)[0] & set(map(fold_value, own)) - named for own in files)
        if len(files) > 1 and any(strays):
            raise one_or_several(name, choice.values)
        yield from missed_by_filter(files, set(map(fold_label, named)), name)


def _check_threshold(scan: Scan, score: Number, threshold: float, tally: Entries) -> None:
    name = scan.name(score.column)
    if name in scan.percents and threshold > 1 and not (tally.low[score] >= threshold).any():
        raise InputError(
            msg(
                "The scores in {column:q} are percentages, which are read as shares, so none reaches {threshold}. "
                "Give the threshold as a share too: 0.5 for 50%.",
                column=name,
                threshold=threshold,
            ),
            ("flag" if scan.spec.flags else "approve") + ("_below" if scan.spec.below else "_at"),
        )


def _gaps(scan: Scan, tally: Entries, decision: NDArray[np.int8] | None) -> dict[LeftOutReason, Mask]:
    gaps: dict[LeftOutReason, Mask] = {}
    if scan.spec.decision and decision is not None:
        gaps["missing_decision"] = decision == UNKNOWN
    numbers: dict[LeftOutReason, Number | None] = {
        "missing_score": scan.score,
        "missing_count": scan.count,
        "missing_weight": scan.weight,
    }
    if summed := [np.isnan(values) for number, values in tally.low.items() if number.role == "summed"]:
        gaps["missing_number"] = np.any(summed, axis=0)
    return gaps | {reason: np.isnan(tally.low[number]) for reason, number in numbers.items() if number}


def leave_out(
    reasons: dict[LeftOutReason, Mask],
    keys: Sequence[Key],
    codes: Sequence[Integers],
    rows: Floats,
    people: Floats,
    decision: NDArray[np.int8] | None,
    outcome: NDArray[np.int8] | None,
) -> tuple[Mask, tuple[LeftOut, ...]]:
    """Which entries are used, and the others by group, each under the first reason that applies."""
    used = np.ones(len(rows), np.bool_)
    left_out = []
    for reason, applies in reasons.items():
        entries = np.flatnonzero(applies & used)
        used[entries] = False
        groups, members = combine(by_keys(keys, [code[entries] for code in codes]), len(entries))
        sizes = [add_up(groups, figure[entries], len(members)) for figure in (rows, people)]
        decided = np.zeros((len(members), 0), np.int64)
        if decision is not None and reason not in ("filtered", "missing_decision"):
            size = (rows if reason == "missing_count" else people)[entries] * (decision[entries] != UNKNOWN)
            slot = 3 * decision[entries].clip(0) + (2 if outcome is None else outcome[entries] % 3)
            decided = add_up(6 * groups.astype(np.int64) + slot, size, 6 * len(members)).astype(np.int64).reshape(-1, 6)
        for entry, row_count, people_count, own in zip(entries[members], *sizes, decided.tolist(), strict=True):
            pairs = zip(keys, codes, strict=True)
            group = tuple(None if code[entry] == UNKNOWN else key.labels[code[entry]] for key, code in pairs)
            left_out.append(LeftOut(reason, group, int(row_count), int(people_count), tuple(own)))
    return used, tuple(left_out)


def _nobody(left_out: Sequence[LeftOut]) -> InputError:
    words = {
        "filtered": msg("it does not pass --where"),
        "missing_decision": msg("its decision is empty"),
        "missing_score": msg("its score is empty"),
        "missing_count": msg("its count is empty"),
        "missing_weight": msg("its weight is empty"),
        "missing_number": msg("one of its numbers is empty"),
        "missing_query": msg("its query is empty"),
    }
    if not left_out:
        return InputError(msg("Every count is 0, so the table holds nobody."), "count")
    reasons = [words[reason] for reason in dict.fromkeys(entry.reason for entry in left_out)]
    return InputError(msg("Nobody is left to count. A row was left out where {reasons}.", reasons=reasons))
