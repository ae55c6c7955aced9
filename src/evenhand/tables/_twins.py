"""One value as two programs spell it: True and 1, or 0.5 and 0,50. Files from both may make one table."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from html import unescape
from itertools import chain, combinations, filterfalse, islice, product
from typing import NamedTuple

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Integers
from evenhand.tables._durations import clock_minutes
from evenhand.tables._engines.columns import combine
from evenhand.tables._engines.part import FEW_PARTS
from evenhand.tables._folding import clean, fold_label, fold_value, shapes, shorten, unaccented
from evenhand.tables._numbers import as_float, both_widths, is_number, reading
from evenhand.tables._values import LETTERS, TRUTH, looks_missing, marks_nothing, stands_for_empty

#: The labels of one column in each of a table's files, with "" for an empty cell.
ByFile = Sequence[Set[str]]

_WITH_COMMA = re.compile(r"-?\d+,\d+")
_NOT_ASCII, _IN_LATIN = re.compile(r"[^\x00-\x7f]+"), re.compile("[A-Za-z]")
_CODE_PAGES = ("cp1252", "cp1254", "cp1250", "cp1257", "cp857", "mac-roman", "mac-turkish")
#: A date as a spreadsheet's days, or as seconds or milliseconds since 1970.
_COUNTS_TIME = re.compile(r"[2-5]\d{4}(\.\d+)?|1\d{7}00|\d{9,10}000")
_BAND = re.compile(r"(\d\d?|[a-z]{3})[-.](\d\d?|[a-z]{3})")
_TRUTHS = TRUTH | LETTERS
#: As spreadsheets in other languages save true and false, and as Access does.
_ABROAD = dict.fromkeys(("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant", "prawda", "-1"), 1)
_ABROAD |= dict.fromkeys(("falsch", "faux", "falso", "onwaar", "falskt", "falsz"), 0)
#: What is left of a sign that a code page lacks. Windows writes = for ≥.
_LOST_SIGNS = frozenset("?=\ufffd")
_TYPED_SIGNS = str.maketrans({"≥": ">=", "≤": "<="})
_HALF_DAY = re.compile(r"(\d\d?)(?::(\d\d)(?::00)?)? ?([ap])m")
_DAY_AND_MONTH = re.compile(r"(\d\d?|[a-z]{3,9})[-/. ](\d\d?|[a-z]{3,9})")
#: pandas reads these as empty, and saves them so.
_EMPTIED = ("na", "none", "n/a", "null")
#: Files that share out their branches or years have more values than a column such as sex or hours.
_FEW_VALUES = 3
#: A file that is spelled another way shows it in so many labels. A float tells so many digits apart.
_MOST_LABELS, _MOST_DIGITS = 20_000, 15
_MOST_COMPARED = 1000


def by_file(parts: Integers, codes: Integers, labels: Sequence[str]) -> ByFile:
    """From each entry's part and code, which is −1 for an empty cell."""
    every, files = [*labels, ""], defaultdict[int, set[str]](set)
    _, members = combine([(parts, int(parts.max(initial=0)) + 1), (codes % len(every), len(every))], len(codes))
    for part, code in zip(parts[members].tolist(), codes[members].tolist(), strict=True):
        files[part].add(every[code])
    return list(files.values())


def twins(files: ByFile) -> Iterator[tuple[str, str]]:
    """Pairs of labels that mean the same."""
    return chain(_in_any_file(sorted(set[str]().union(*files))), _between(files) if len(files) > 1 else ())


def _in_any_file(labels: Collection[str]) -> Iterator[tuple[str, str]]:
    spelled = {fold_label(label): label for label in labels}
    for key, label in spelled.items():
        if _WITH_COMMA.fullmatch(key) and (other := spelled.get(key.replace(",", "."))):
            yield other, label
        # A code page that lacks a letter has a question mark for it.
        if "?" in key and any(map(str.isalnum, key)) and len(spelled) <= _MOST_COMPARED:
            whole = re.compile(re.escape(label).replace(r"\?", r"[^\x00-\x7f]"))
            yield from ((other, label) for other in labels if whole.fullmatch(other))
    yield from _garbled(labels)
    filled = [key for key, label in spelled.items() if key and not looks_missing(label)]
    if all(key in _TRUTHS for key in filled):
        sides = [[spelled[key] for key in filled if _TRUTHS[key] == truth] for truth in (1, 0)]
        # Beside 0 and 1, a lone N or F is a third kind.
        is_third_kind = any(map(str.isdigit, filled)) and any(len(key) == 1 and key.isalpha() for key in filled)
        if min(map(len, sides)) > 1 or not is_third_kind:
            yield from ((first, other) for first, *others in filter(None, sides) for other in others)


def _garbled(labels: Collection[str]) -> Iterator[tuple[str, str]]:
    """A name, and its UTF-8 bytes as a code page shows them. The first may be in the wrong code page too."""
    alike = defaultdict[str, list[str]](list)
    for label in islice(filterfalse(str.isascii, labels), _MOST_LABELS):
        alike[_NOT_ASCII.sub("?", label)].append(label)
    for names in (names for names in alike.values() if 1 < len(names) <= _MOST_COMPARED):
        for label, page in product(names, _CODE_PAGES):
            if (garbled := clean(label.encode(errors="replace").decode(page, "replace"))) in names:
                yield label, garbled
            with suppress(UnicodeError):
                length = len(label.encode(page).decode())
                yield from ((other, label) for other in names if len(other) == length and _IN_LATIN.search(other))


def _between(files: ByFile) -> Iterator[tuple[str, str]]:
    """In one file, 01 and 1 are two codes. Where no file has both, one of them has been through a spreadsheet."""
    holders, spelled = defaultdict[str, set[int]](set), dict[str, str]()
    for at, labels in enumerate(files):
        for label in sorted(labels)[:_MOST_LABELS]:
            holders[key := fold_label(label)].add(at)
            spelled.setdefault(key, label)
    alike = defaultdict[object, list[str]](list)
    partial = [key for key, own in holders.items() if len(own) < len(files)]
    # Where the files share no values, NA is likelier a region.
    may_be_empty = len(holders) - len(partial) > 1
    partial = partial[: 2 * _MOST_LABELS]
    has_words = not all(map(is_number, filter(None, partial)))
    for key in partial:
        is_empty = may_be_empty and (not key or marks_nothing(key) or key in _EMPTIED)
        for meaning in [None] if is_empty else _meanings(spelled[key], among_words=has_words):
            alike[meaning].append(key)
    for meaning, keys in alike.items():
        # Many dates share a day and a month.
        if isinstance(meaning, _DayAndMonth) and not any(_DAY_AND_MONTH.fullmatch(unaccented(key)) for key in keys):
            continue
        for one, other in combinations(sorted(keys), 2):
            if holders[one].isdisjoint(holders[other]) and _may_both_mean(meaning, one, other):
                yield spelled[one], spelled[other]


class Spellings:
    """Some labels, to find the one that another program may have saved as a given text."""

    def __init__(self, labels: Iterable[str]) -> None:
        self._alike = defaultdict[object, list[str]](list)
        for label in labels:
            for meaning in _meanings(label, among_words=True):
                self._alike[meaning].append(label)

    def of(self, text: str) -> str | None:
        """
        >>> Spellings(["13:30", "001"]).of("01:30:00 PM"), Spellings(["13:30", "001"]).of("1")
        ('13:30', '001')
        """
        found = (
            label
            for meaning in _meanings(text, among_words=True)
            for label in self._alike.get(meaning, ())
            if _may_both_mean(meaning, fold_label(label), fold_label(text))
        )
        return min(found, default=None)


class _Bare(NamedTuple):
    """A label's letters and digits, without its signs."""

    text: str


class _DayAndMonth(NamedTuple):
    """In either order. A spreadsheet gives 9/1 a year."""

    numbers: frozenset[int]


def _may_both_mean(meaning: object, one: str, other: str) -> bool:
    are_numbers = is_number(one) and is_number(other)
    if isinstance(meaning, _Bare):
        # 65+ may become 65, and ≥40 become ?40. But <40 never becomes ≥40.
        signs = [set(re.sub(r"[\w\s]", "", label)) for label in (one, other)]
        return not are_numbers and any(own <= _LOST_SIGNS for own in signs)
    if isinstance(meaning, _DayAndMonth):
        return len({bool(_DAY_AND_MONTH.fullmatch(unaccented(label))) for label in (one, other)}) == 2
    if isinstance(meaning, tuple):
        # 1/2/24 may be read as 2/1/24, but not within one format.
        return not (are_numbers or _is_reordered(one, other))
    if isinstance(meaning, frozenset):
        # Of a band and its date, one has no letters.
        return one.islower() != other.islower()
    return not (are_numbers and meaning in ("is 0", "is 1"))


def _is_reordered(one: str, other: str) -> bool:
    first, second = (re.findall(r"\d+", text) for text in (one, other))
    is_one_format = len(shapes([one, other])) == 1 and [len(part) > 2 for part in first] == [
        len(part) > 2 for part in second
    ]
    return is_one_format and list(map(int, first)) != list(map(int, second))


def _meanings(label: str, *, among_words: bool) -> set[object]:
    """The words, the numbers or the moments that a label may be."""
    plain = unaccented(unescape(label).translate(_TYPED_SIGNS))
    meanings: set[object] = {plain.strip("{}")}
    if (truth := TRUTH.get(fold_value(label), _ABROAD.get(plain))) is not None and plain not in ("y", "n"):
        meanings.add(f"is {truth}")
    if not (digits := sum(map(str.isdigit, label))):
        return meanings
    from evenhand.tables._date_cells import month_number, read_day, split_cell

    if among_words:
        meanings.add(_Bare(" ".join(re.findall(r"\w+", plain))))
        if parts := _DAY_AND_MONTH.fullmatch(plain):
            numbers = (int(part) if part.isdecimal() else month_number(part) or 0 for part in parts.groups())
            meanings.add(_DayAndMonth(frozenset(numbers)))
    if (found := reading(label.removeprefix('="').removesuffix('"'))).is_number:
        meanings |= {as_float(number) for number in found[:2] if number and digits <= _MOST_DIGITS}
        # 0.699999988 is the 0.7 of a 32-bit column.
        meanings |= set((both_widths(as_float(found.point or found.comma or "0")) or ())[:1])
        if not (among_words and _COUNTS_TIME.fullmatch(label)):
            return meanings
    if half := _HALF_DAY.fullmatch(plain):
        return {f"{60 * (int(half[1]) % 12 + 12 * (half[3] == 'p')) + int(half[2] or 0)} minutes"}
    if (time := clock_minutes(label)) is not None:
        return {f"{time} minutes"}
    if band := _BAND.fullmatch(unaccented(label)):
        # A spreadsheet makes Oct-19 of 10-19, and 10-May or 5-Oct of 5-10.
        ends = sorted(int(end) if end.isdecimal() else month_number(end) or -1 for end in band.groups())
        meanings |= {frozenset(ends)} if ends[0] > 0 else set()
    day, minutes, _ = split_cell(label)
    midnights = [midnight for order, midnight in read_day(day).readings.items() if order != "ymd"]
    meanings |= {_DayAndMonth(frozenset((midnight.day, midnight.month))) for midnight in midnights if not minutes}
    return meanings | {(midnight, minutes) for midnight in midnights}


def split_in_two(files: ByFile, column: str) -> Iterator[InputError]:
    """The first value of a column that would count as two."""
    for one, other in islice(twins(files), 1):
        message = msg(
            "The column {column:q} has both {one:q} and {other:q}, which would count as different values. Spell them "
            "one way, in all the files.",
            column=column,
            one=one,
            other=other,
        )
        doubt = InputError(message) if one else stands_for_empty(column, other)
        yield next(in_two_encodings([one, other], column), doubt)


def translated(files: ByFile, column: str) -> Iterator[InputError]:
    """Two files with two groups each, and none in common: F and M in one, and 1 and 2 in the other."""
    kinds = {frozenset(map(fold_label, labels - {""})): sorted(labels - {""}) for labels in files}
    if max(map(len, kinds), default=0) > 2:
        return
    pairs = combinations([kind for kind in kinds if len(kind) == 2][:FEW_PARTS], 2)
    # A third file that has some of each shows them to be four groups.
    apart = ((one, other) for one, other in pairs if not any(one & kind and other & kind for kind in kinds))
    for one, other in ((kinds[one], kinds[other]) for one, other in islice(apart, 1)):
        message = msg(
            "The column {column:q} has {one:q} in one file, and {other:q} in another, which may be the same two "
            "groups. Spell them one way, in all the files.",
            column=column,
            one=one,
            other=other,
        )
        yield InputError(message, "groups")


def in_two_encodings(labels: Collection[str], column: str, field: str | None = None) -> Iterator[InputError]:
    for label, garbled in _garbled(labels):
        message = msg(
            "The column {column:q} has both {label:q} and {garbled:q}, which is the same name in another encoding. "
            "Replace one with the other, or give the files that were joined one by one.",
            column=column,
            label=label,
            garbled=garbled,
        )
        yield InputError(message, field)


def missed_by_filter(files: ByFile, named: Set[str], column: str) -> Iterator[InputError]:
    """Rows that a filter would drop for their spelling. The values that it has ``named`` are folded."""
    unnamed = ([label for label in pair if fold_label(label) not in named] for pair in twins(files))
    missed = [labels for labels in unnamed if len(labels) == 1 and labels[0]]
    folded = [set(map(fold_label, labels)) - {""} for labels in files]
    usual = set[str]().union(*(own for own in folded if own & named))
    if 1 < len(usual) <= _FEW_VALUES:
        pairs = zip(files, folded, strict=True)
        missed += [sorted(labels) for labels, own in pairs if len(own) == len(usual) and not own & usual]
    for word in (word for word in _EMPTIED if word in named & usual and "" not in named):
        if any("" in labels and word not in own for labels, own in zip(files, folded, strict=True)):
            message = msg(
                "--where would leave out the empty cells of {column:q} in a file that has no {value:q}. pandas empties "
                "such cells, unless it reads them with keep_default_na=False. Fill them in.",
                column=column,
                value=next(label for labels in files for label in labels if fold_label(label) == word),
            )
            yield InputError(message, "where")
    for labels in missed[:1]:
        message = msg(
            "--where would leave out the rows where {column:q} is {values:or}, which may be the same values spelled "
            "another way. Name those to keep too, or spell them one way in all the files.",
            column=column,
            values=[shorten(label) for label in labels if label],
        )
        yield InputError(message, "where")
