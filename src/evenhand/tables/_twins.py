"""One value as two programs spell it: True and 1, or 0.5 and 0,5. Files from both may make one table."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence, Set

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._folding import fold_label, shorten
from evenhand.tables._values import TRUTH, looks_missing

_WITH_COMMA = re.compile(r"-?\d+,\d+")
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_AT_MIDNIGHT = re.compile(r"(.+)[ t]00:00(:00(\.0+)?)?")
_TRUTHS = TRUTH | {"t": 1, "f": 0}
#: Files that share out their branches or years have more values than a column such as sex or hours.
_FEW_VALUES = 3


def twins(labels: Collection[str]) -> Iterator[tuple[str, str]]:
    """Pairs of labels that mean the same."""
    spelled = {fold_label(label): label for label in labels}
    for key, label in spelled.items():
        yield from ((spelled[other], label) for other in _respelled(key) if other in spelled)
    filled = [key for key, label in spelled.items() if key and not looks_missing(label)]
    if all(key in _TRUTHS for key in filled):
        sides = [[spelled[key] for key in filled if _TRUTHS[key] == truth] for truth in (1, 0)]
        # Beside 0 and 1, a lone N or F is a third kind.
        is_third_kind = any(map(str.isdigit, filled)) and any(len(key) == 1 and key.isalpha() for key in filled)
        if min(map(len, sides)) > 1 or not is_third_kind:
            yield from ((first, other) for first, *others in filter(None, sides) for other in others)


def _respelled(key: str) -> Iterator[str]:
    if _WITH_COMMA.fullmatch(key):
        yield key.replace(",", ".")
    if _IN_THOUSANDS.fullmatch(key):
        yield key.replace(",", "")
    if midnight := _AT_MIDNIGHT.fullmatch(key):
        yield midnight[1]


def split_in_two(labels: Collection[str], column: str) -> Iterator[InputError]:
    for one, other in twins(labels):
        message = msg(
            "The column {column:q} has both {one:q} and {other:q}, which would count as different values. Spell them "
            "one way, in all the files.",
            column=column,
            one=one,
            other=other,
        )
        yield InputError(message)


def missed_by_filter(files: Mapping[int, Set[str]], named: Set[str], column: str) -> Iterator[InputError]:
    """Rows that a filter would drop for their spelling. ``files`` has each one's labels, and ``named`` are folded."""

    def is_named(label: str) -> bool:
        return fold_label(label) in named

    missed: list[Sequence[str]] = [
        sorted(filter(lambda label: not is_named(label), pair))
        for pair in twins(sorted(set[str]().union(*files.values())))
        if sum(map(is_named, pair)) == 1
    ]
    folded = {name: set(map(fold_label, labels)) - {""} for name, labels in files.items()}
    usual = set[str]().union(*(own for own in folded.values() if own & named))
    if 1 < len(usual) <= _FEW_VALUES:
        missed += [sorted(files[name]) for name, own in folded.items() if len(own) == len(usual) and not own & usual]
    for labels in missed[:1]:
        message = msg(
            "--where would leave out the rows where {column:q} is {values:or}, which may be the same values spelled "
            "another way. Name those to keep too, or spell them one way in all the files.",
            column=column,
            values=[shorten(label) for label in labels if label],
        )
        yield InputError(message, "where")
