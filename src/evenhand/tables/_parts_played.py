"""Doubts that need no count of the table: a column in two parts, the wrong one or none, and an id that repeats."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, combinations, islice

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.spelling import flag
from evenhand.tables._doubts import settled
from evenhand.tables._engines.part import FEW_PARTS, Part
from evenhand.tables._engines.sheet_parts import SheetPart
from evenhand.tables._folding import fold_value, positions
from evenhand.tables._forgotten_count import forgotten_count
from evenhand.tables._headings import (
    heading_words,
    names_a_code,
    names_a_persons_id,
    names_a_places_id,
    names_an_id,
    says_whose_id,
)
from evenhand.tables._lost_points import lost_points
from evenhand.tables._mixed_scales import columns_in_other_units
from evenhand.tables._numbers import as_float, reading
from evenhand.tables._side_by_side import counts_read_as_decisions
from evenhand.tables._spec import CountSpec
from evenhand.tables._stray_codes import may_be_code, stray_code, stray_doubt
from evenhand.tables._twins import split_in_two
from evenhand.tables._values import check_ids_whole, looks_missing
from evenhand.tables._widened import widened_numbers

#: A decision may be read off the score's own column, and groups may be compared at each score or outcome.
#: A classifier may be asked for the group itself, as in face analysis.
_COMPATIBLE = (
    {"approved", "score"},
    {"flagged", "score"},
    {"control", "score"},
    {"control", "outcome"},
    {"groups", "actual"},
)
#: Rows enough to meet some people twice, even among millions in no order.
_GLANCE = 20_000
#: Files that are read once more for a bare “id”, with no sign that it repeats.
_SMALL_BYTES = 20_000_000
#: Fewer ids than this are more likely those of places or kinds, unless their heading says otherwise.
_MANY_IDS = 20
#: Ids under other headings: the rows that show their shape, the most rows to an id, and the most columns to follow.
_FIRST_LOOK, _MOST_ROWS_EACH, _MOST_UNHEADED = 100, 10, 3
_IDS_COMPARED = 5000
_SERIAL = re.compile(r"[^@\s]+@[^@\s]+|[^\W\d]+[-/]?\d[\w/-]*|[\da-fA-F]{8}-?[\da-fA-F-]{24,}")
_NUMBERED = re.compile(rf"{_SERIAL.pattern}|\d[\d/-]*")
_REFERENCE = re.compile(r"(.* )?(number|no|nr|ref|reference|key|#|numarasi)")
_CODES_SOUGHT = 1000


def check_parts(
    parts: Sequence[Part], spec: CountSpec, further: Iterable[str] = (), *, features: Iterable[str] = ()
) -> list[Message]:
    """Refuse what is doubtful, or note it for a user who insists.

    ``further`` are other columns that are used, and ``features`` those that must be in one unit throughout.
    """
    further = list(further)
    measured = dict.fromkeys([*spec.amounts, *spec.bands, *features])
    # Of a long run of files with one header, the first speak for the rest.
    some = dict.fromkeys([*parts[:FEW_PARTS], *{part.header: part for part in parts}.values()])
    for part in some if spec.id else ():
        at = part.index(spec.id or "")
        check_ids_whole(part.round_ids(at, _FIRST_LOOK), part.header[at])
    doubts = chain(
        _doubled_columns(parts[0], spec),
        islice((doubt for part in some for doubt in counts_read_as_decisions(part, spec)), 1),
        islice((doubt for part in some for doubt in forgotten_count(part, spec, further)), 1),
        islice((doubt for part in some for doubt in widened_numbers(part, spec)), 1),
        islice((doubt for part in some for doubt in _lost_points(part, [*spec.names, *further])), 1),
        islice((doubt for part in some for doubt in _codes_in_bands(part, spec)), 1),
        islice(columns_in_other_units(list(some), measured, spec.read.decimal), 1),
        _repeated_ids(parts, spec, further),
        _ids_spelled_apart(list(some), spec.id) if spec.id and len(some) > 1 else (),
    )
    return settled(doubts, insist=spec.insist)


def _lost_points(part: Part, names: Sequence[str]) -> Iterator[InputError]:
    if isinstance(part, SheetPart):
        for at in dict.fromkeys(at for name in names for at in positions(name, part.header)):
            yield from lost_points({cells[at] for _, cells in part.sheet.sample}, part.header[at], part.origin)


def _codes_in_bands(part: Part, spec: CountSpec) -> Iterator[InputError]:
    """An age of −999 would be among the young, unless it has a band to itself."""
    for column, edges in spec.bands.items():
        (texts,) = part.usual_labels([at := part.index(column)], _CODES_SOUGHT)
        # In a sorted file, the first rows show neither the range nor a code such as 999.
        later = list(dict.fromkeys(part.later_ids(at, _CODES_SOUGHT) or ()))
        texts.update([*later[:: 1 + len(later) // _CODES_SOUGHT], *filter(may_be_code, later)])
        missing = set(map(fold_value, spec.missing_of(part.header[at])))
        numbers = {text: reading(text).point for text in texts if fold_value(text) not in missing}
        bands = {text: bisect_left(edges, as_float(number)) for text, number in numbers.items() if number}
        if (code := stray_code(bands)) and list(bands.values()).count(bands[code]) > 1:
            yield stray_doubt(part.header[at], [code], "missing")


def _ids_spelled_apart(parts: Sequence[Part], column: str) -> Iterator[InputError]:
    """Where one file has lost the zeros of 000101, each person would count as two."""
    files = [set(part.first_ids(part.index(column), _IDS_COMPARED)) for part in parts]
    return split_in_two([{one for one in ids if one and not looks_missing(one)} for ids in files], column)


def _doubled_columns(part: Part, spec: CountSpec) -> Iterator[InputError]:
    decision, outcome = spec.decision, spec.outcome
    roles = [
        *((role.option, role.column) for role in spec.key_roles),
        ("flagged" if spec.flags else "approved", decision and decision.column),
        ("outcome", outcome and outcome.column),
        *((role, getattr(spec, role)) for role in ("score", "count", "weight", "id")),
    ]
    # One column of statuses may hold both: approved=repaid,defaulted and outcome=repaid.
    values = [set(map(fold_value, choice.values)) for choice in (decision, outcome) if choice and choice.values]
    shares_statuses = len(values) == 2 and values[0] != values[1] and values[0] & values[1]
    for (one, column), (other, same) in combinations([(role, name) for role, name in roles if name], 2):
        if part.index(column) != part.index(same) or {one, other} in _COMPATIBLE:
            continue
        if not (shares_statuses and other == "outcome" and one in ("approved", "flagged")):
            yield named_twice(part.header[part.index(column)], one, other)


def named_twice(column: str, one: str, other: str) -> InputError:
    message = msg(
        "The column {column:q} is named in both {flags}, so it would be compared with itself. Name another column "
        "for one of them.",
        column=column,
        flags=[flag(one), flag(other)],
    )
    return InputError(message, other)


def _repeated_ids(parts: Sequence[Part], spec: CountSpec, further: Iterable[str]) -> Iterator[InputError]:
    """Columns headed as ids, whose values come again and again but never in another group."""
    if spec.id or spec.count or spec.side_by_side or not spec.independent:
        return
    part, *later = parts
    # A column that --missing or --where names may still be the id.
    taken = set(map(part.index, [*spec.keys, *further]))
    groups = [part.index(name) for name in spec.groups if not spec.edges_of(name)]
    for at in _unheaded_ids(part, taken, groups):
        rows, ids, mixed = part.repeats(at, groups, _GLANCE)
        few_rows_each = ids >= max(_MANY_IDS, rows / _MOST_ROWS_EACH)
        if few_rows_each and _within_groups(rows, ids, mixed) and _chance_would_mix(part, groups, rows - ids):
            yield _repeated(part.header[at], rows, ids)
    for at, heading in enumerate(part.header):
        if at in taken or not names_an_id(heading) or names_a_places_id(heading):
            continue
        personal = names_a_persons_id(heading)
        if not (personal or groups):
            continue
        rows, ids, mixed = part.repeats(at, groups, _GLANCE)
        # In a file sorted by date, or in a file for each month, nobody comes again until much later.
        if not _come_again(rows, ids) and (says_whose_id(heading) or (personal and _may_recur(parts, at, groups))):
            rows, ids, mixed = part.repeats_throughout(at, groups, _GLANCE, later)
        if _within_groups(rows, ids, mixed) and ids >= (3 if personal else _MANY_IDS):
            yield _repeated(heading, rows, ids)


def _unheaded_ids(part: Part, taken: Set[int], groups: Sequence[int]) -> list[int]:
    """Under any other heading, the columns that begin with many different e-mail addresses or serial numbers."""
    others = [at for at, name in enumerate(part.header) if at not in taken and not names_an_id(name)]
    if not groups or part.searchable == 0:
        return []
    numbered = {at for at in others if _REFERENCE.fullmatch(heading_words(part.header[at]))}
    if not (others := sorted({*part.worded(others), *numbered})):
        return []
    found = []
    for at, cells in zip(others, zip(*part.first(_FIRST_LOOK, others), strict=True), strict=False):
        values, heading = set(cells) - {""}, part.header[at]
        if len(values) < len(cells) / _MOST_ROWS_EACH:
            continue
        # Bare digits are as often an amount or a census weight, which also go with the group.
        shape = _NUMBERED if at in numbered else _SERIAL
        if all(map(shape.fullmatch, values)) and not names_a_code(heading):
            found.append(at)
    return found[:_MOST_UNHEADED]


def _within_groups(rows: int, ids: int, mixed: int) -> bool:
    """Of the people who come again, a few may be written down in two groups."""
    return _come_again(rows, ids) and 20 * mixed <= min(ids, rows - ids)


def _chance_would_mix(part: Part, groups: Sequence[int], again: int) -> bool:
    """Where nearly all of the first rows are of one group, any value stays within it."""
    sizes = Counter(map(tuple, part.first(_GLANCE, groups)))
    apart = 1 - sum((size / sizes.total()) ** 2 for size in sizes.values())
    return apart > 0.15 and again * apart >= 7


def _repeated(column: str, rows: int, ids: int) -> InputError:
    message = msg(
        "The column {column:q} repeats: {rows} of its rows have only {ids} ids, each within one group. Rows of "
        "one person would count as different people. Add --id {column}.",
        column=column,
        rows=rows,
        ids=ids,
    )
    return InputError(message, "id")


def _may_recur(parts: Sequence[Part], at: int, groups: Sequence[int]) -> bool:
    """A bare “id” usually numbers the rows, so a large table is read again only if a quick look speaks against that."""
    part, *later = parts
    if later and not groups:
        # Only their groups tell people who come again from files that each number their own rows.
        return False
    # No id of a Spark frame reaches the driver, so it has no quick look.
    if part.searchable == 0 or (part.name and sum(each.size for each in parts) <= _SMALL_BYTES):
        return True
    ids, heading = set(part.first_ids(at, _GLANCE)) - {""}, part.header[at]
    if len(ids) < _GLANCE // 2:
        return bool(later)
    others = ((each, place) for each in later for place in positions(heading, each.header))
    return part.may_recur(at, ids, _GLANCE) or any(
        not ids.isdisjoint(each.first_ids(place, _GLANCE)) or each.may_recur(place, ids, _GLANCE)
        for each, place in others
    )


def _come_again(rows: int, ids: int) -> bool:
    return rows - ids >= max(2, rows / 500)
