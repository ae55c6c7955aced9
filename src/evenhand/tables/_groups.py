"""Refusing columns that cannot be meant as groups."""

from collections.abc import Sequence
from itertools import product

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats, Integers, add_up
from evenhand.tables import limits
from evenhand.tables._counts import Key, by_keys
from evenhand.tables._engines.columns import combine
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Text
from evenhand.tables._folding import fold_label, fold_value
from evenhand.tables._formats.layout import is_total
from evenhand.tables._spec import CountSpec

_MANY_GROUPS = 50
_FEW_PEOPLE = 5
_GLANCE = 300
# More ways of writing each group than any file has.
_SPELLINGS = 10


def check_groups(keys: Sequence[Key], codes: Sequence[Integers], people: Floats) -> None:
    total = int(people.sum())
    for key in keys:
        _check_code_page(key)
        if len(key.labels) > _MANY_GROUPS and total < _FEW_PEOPLE * len(key.labels):
            raise InputError(
                msg(
                    "The column {column:q} has {n} different values among {people} people, too many to compare as "
                    "groups. If it is a number, cut it into bands, as in --band {column}=25,40.",
                    column=key.column,
                    n=len(key.labels),
                    people=total,
                ),
                "groups",
            )
    if keys and len(combine(by_keys(keys, codes), len(people))[1]) > limits.GROUPS:
        raise _past_limit([key.column for key in keys])


def _check_code_page(key: Key) -> None:
    """Refuse a group that is split in two, since a file was taken for a neighbouring code page: Diğer and Diðer."""
    if all(map(str.isascii, key.labels)):
        return
    seen: dict[str, str] = {}
    for label, page in product(key.labels, ("cp1250", "cp1252", "cp1254")):
        turkish = label.encode(page, "backslashreplace").decode("cp1254", "backslashreplace")
        if (other := seen.setdefault(fold_label(turkish), label)) != label:
            message = msg(
                "The column {column:q} has both {label:q} and {other:q}, which is the same name read in the wrong "
                "code page. Name the right one, as in --encoding windows-1254, or save the table as UTF-8.",
                column=key.column,
                label=other,
                other=label,
            )
            raise InputError(message, "encoding")


def glance_at_groups(part: Part, spec: CountSpec) -> None:
    """Refuse an id from the first rows of a large file, rather than after counting millions of them."""
    columns = [name for name in spec.groups if not spec.edges_of(name)]
    if not part.streams or not columns or spec.where:
        return
    positions = list(map(part.index, columns))

    def distinct(rows: int) -> int:
        return len({tuple(map(fold_value, cells)) for cells in part.first(rows, positions)})

    # Twice the limit, since some of these rows may yet be left out.
    if 2 * distinct(_GLANCE) > _GLANCE and distinct(5 * limits.GROUPS) > 2 * limits.GROUPS:
        raise _past_limit(columns)


def check_spellings(tally: Entries, spec: CountSpec) -> None:
    """Refuse an id before the slow work of merging its spellings."""
    for name in spec.groups:
        texts = tally.texts.get(Text(name))
        if texts and len(set(texts.take(tally.figures["kept"]).trimmed().labels)) > _SPELLINGS * limits.GROUPS:
            raise _past_limit([name])


def _past_limit(columns: Sequence[str]) -> InputError:
    return InputError(
        msg(
            "There would be more than the limit of {n} groups by {columns:q}. "
            "Use fewer columns, or cut numbers into bands with --band.",
            n=limits.GROUPS,
            columns=list(columns),
        ),
        "groups",
    )


def check_subtotals(keys: Sequence[Key], codes: Sequence[Integers], people: Floats) -> None:
    """In a table of counts, refuse a "Total" that holds as many people as all the rest, since it is the rest."""
    for key, code in zip(keys, codes, strict=True):
        sizes = add_up(code + 1, people, len(key.labels) + 1)[1:]
        for label, size in zip(key.labels, sizes, strict=True):
            if 2 * size == people.sum() and len(key.labels) > 2 and (is_total(label) or fold_value(label) == "all"):
                raise InputError(
                    msg(
                        "The rows where {column:q} is {value:q} add up all the others, so everyone would count "
                        "twice. Delete them, or keep only the others with --where.",
                        column=key.column,
                        value=label,
                    ),
                    "where",
                )
