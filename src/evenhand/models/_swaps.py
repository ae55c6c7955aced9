"""What sets twins apart: a column's value, words in a text, or both."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.errors import InputError, suggestion
from evenhand.i18n import Message, msg
from evenhand.models._rewording import Rewording
from evenhand.models._word_lists import WORD_LISTS, WordList
from evenhand.options import named_values, one_number
from evenhand.stats import Indices
from evenhand.tables import (
    FEMALE,
    MALE,
    TRUTH,
    find_column,
    fold,
    fold_value,
    heading_words,
    is_number,
    no_value,
    proven_mark,
)

#: A column with no more values than this, each used several times, is one of categories.
_FEW_VALUES, _USES = 30, 3
#: Cells that average this many words more than the values to swap are texts, in which those are words.
_LONGER = 2
#: A column of names may be given names that it lacks.
_NAMES = re.compile(r"name|\b(ad|adi|isim|soyad|soyadi)\b")


@dataclass(frozen=True, eq=False)
class Swapped:
    """The twins of ``rows``, the rows in which anything could be changed."""

    groups: tuple[str, ...]
    rows: Indices
    #: For each group, the new values of each changed column, for those rows.
    values: tuple[dict[int, list[Any]], ...]
    #: In how many texts each word was replaced.
    replaced: Counter[str]
    subject: tuple[Message, ...]
    notes: tuple[Message, ...]


def swapped(
    names: Sequence[str], column: Callable[[int], Sequence[Any]], swap: Any, words: Any, *, commas: bool = False
) -> Swapped:
    """Make each row's twins. ``column`` gives a column's cells, which are None where they are empty.

    With ``commas``, the table is a file whose numbers have decimal commas.
    """
    values: dict[int, list[Any]] = {}
    lists: dict[int, list[WordList]] = {}
    for at, given in _by_column(swap, names, "swap"):
        options = [text.strip() for text in given.split(",")] if isinstance(given, str) else list(given)
        if _are_words(options, column(at)):
            lists.setdefault(at, []).append(_own_list([options]))
        else:
            options = _with_commas(options, column(at)) if commas else options
            values[at] = _as_in_column(options, column(at), names[at])
    for at, given in _by_column(words, names, "words"):
        lists.setdefault(at, []).append(_word_list(given))
    labels = [tuple(map(_label, options)) for options in values.values()]
    groups = _groups(
        _indicated([names[at] for at in values], labels) + labels, [one for own in lists.values() for one in own]
    )
    rewordings = {at: Rewording(_joined(own, groups)) for at, own in lists.items()}
    size = len(column(next(iter(values | lists))))
    twins = [
        {at: [options[group]] * size for at, options in values.items()}
        | {
            at: [own(cell, group) if isinstance(cell, str) else cell for cell in column(at)]
            for at, own in rewordings.items()
        }
        for group in range(len(groups))
    ]
    differ = [bool(values) or any(len({own[at][row] for own in twins}) > 1 for at in lists) for row in range(size)]
    if lists and not any(own.replaced for own in rewordings.values()):
        message = msg(
            "None of those words is in {columns:q}. Check the words, and their language.",
            columns=[names[at] for at in lists],
        )
        raise InputError(message, "words")
    rows = np.flatnonzero(differ)
    replaced = sum((own.replaced for own in rewordings.values()), Counter[str]())
    subject = [
        msg("Twins differ in {column:q}: {values:or}.", column=names[at], values=list(map(_label, own)))
        for at, own in values.items()
    ]
    if lists:
        common = [word for word, _ in sorted(replaced.items(), key=lambda item: (-item[1], item[0]))[:4]]
        subject.append(
            msg(
                "Twins differ in the words of {columns:q}, most often {words:q}.",
                columns=[names[at] for at in lists],
                words=common,
            )
        )
    notes = [msg("Also left out: {n} ({reason}).", n=size - len(rows), reason=msg("none of the words"))] * (
        len(rows) < size
    )
    kept = tuple({at: [cells[row] for row in rows] for at, cells in own.items()} for own in twins)
    return Swapped(groups, rows, kept, replaced, tuple(subject), tuple(notes))


def named_columns(*given: Any) -> list[str]:
    """The columns that some swaps name, by which a file's header is found."""
    return [name for own in given for name, value in named_values(own) if value is not None]


def _by_column(given: Any, names: Sequence[str], field: str) -> Iterator[tuple[int, Any]]:
    if given and not isinstance(given, Mapping) and len(names) == 1 and "=" not in str(given):
        yield 0, given
    else:
        for name, value in named_values(given):
            if value is None:
                message = msg("Name the column and what changes in it, as in --swap sex=F,M or --words cv=sex-en.")
                raise InputError(message, field)
            yield find_column(name, names, field=field), value


def _are_words(options: Sequence[Any], cells: Sequence[Any]) -> bool:
    texts = [cell for cell in cells if isinstance(cell, str) and cell.strip()]
    if not texts or {fold_value(str(option)) for option in options} & set(map(fold_value, set(texts))):
        return False
    longest = max(len(str(option).split()) for option in options)
    return bool(np.mean([len(text.split()) for text in texts]) >= longest + _LONGER)


def _with_commas(options: Sequence[Any], cells: Sequence[str | None]) -> list[Any]:
    """A list is typed with points, and the system that reads the file would take 0.125 for 125."""
    written = set(filter(None, cells))
    if proven_mark(written) == "point" or not any(map(is_number, written)):
        return list(options)
    return [
        str(one).replace(".", ",")
        if isinstance(one, float) or (one not in written and proven_mark([str(one)]) == "point")
        else one
        for one in options
    ]


def _as_in_column(options: Sequence[Any], cells: Sequence[Any], name: str) -> list[Any]:
    """The values as the column spells them. A model ignores a category that it never saw, and would pass unasked."""
    known = {
        fold_value(str(cell)): cell for cell in dict.fromkeys(reversed(cells)) if cell is not None and cell == cell
    }
    absent = [str(option) for option in options if fold_value(str(option)) not in known]
    is_numeric = all(isinstance(cell, int | float) for cell in known.values())
    is_lone = len(known) == 1 and len(absent) < len(options)
    is_quantity = len(known) > 2 and all(text.replace(".", "").replace(",", "").isdigit() for text in known)
    is_open = is_lone or is_quantity or bool(_NAMES.search(heading_words(name)))
    if absent and len(known) <= min(_FEW_VALUES, max(2, len(cells) / _USES)) and not is_open:
        raise no_value(name, absent[0], map(str, known.values()), "swap")
    new = {
        str(option): one_number(option, "swap") if is_numeric else option for option in options if str(option) in absent
    }
    return [new[str(option)] if str(option) in new else known[fold_value(str(option))] for option in options]


def _label(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def _word_list(given: Any) -> WordList:
    if isinstance(given, Mapping):
        return _own_list(list(given.items()))
    if not isinstance(given, str):
        return _own_list([given] if all(isinstance(word, str) for word in given) else given)
    if "," in given:
        return _own_list([given.split(",")])
    if given not in WORD_LISTS:
        message = msg("There is no word list {name:q}. {hint}", name=given, hint=suggestion(given, WORD_LISTS))
        raise InputError(message, "words")
    return WORD_LISTS[given]


def _own_list(sets: Sequence[Sequence[Any]]) -> WordList:
    words = tuple(tuple(str(word).strip() for word in own) for own in sets)
    return WordList(words[0] if words else (), words, any(letter in str(words) for letter in "ğışİŞ"))


def _indicated(columns: Sequence[str], labels: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """If the columns are one-hot, the name of the column that is on in each twin."""
    if len(columns) < 2 or len(set(map(len, labels))) > 1:
        return []
    twins = [[TRUTH.get(fold_value(label)) for label in own] for own in zip(*labels, strict=True)]
    if any(None in own or own.count(1) > 1 for own in twins):
        return []
    return [tuple(columns[own.index(1)] if 1 in own else "" for own in twins)]


def _groups(columns: Sequence[tuple[str, ...]], lists: Sequence[WordList]) -> tuple[str, ...]:
    """The twins' names: the first column's values, or else the first list's."""
    given = [*columns, *(one.groups for one in lists)]
    if not given:
        raise InputError(
            msg("Name the column and what changes in it, as in --swap sex=F,M or --words cv=sex-en."), "swap"
        )
    sizes = {len(own) for own in [*given, *(words for one in lists for words in one.words)]}
    if len(sizes) > 1 or len(set(map(fold_value, given[0]))) < max(2, len(given[0])):
        message = msg("Give two or more different values, one for each twin, and as many for every column and word.")
        raise InputError(message, "swap" if columns else "words")
    return tuple(name or "–" for name in given[0])


def _joined(lists: Sequence[WordList], groups: Sequence[str]) -> WordList:
    """One column's lists as one, with the shipped lists turned to match the order of the groups."""
    words: list[tuple[str, ...]] = []
    for one in lists:
        if one not in WORD_LISTS.values():
            words += one.words
            continue
        first, second = (fold(name).removesuffix("'s").rstrip(".") for name in groups)
        if not ((first in FEMALE and second in MALE) or (first in MALE and second in FEMALE)):
            message = msg(
                "It is not clear which of {values:q} goes with a list's words for women. Give your own pairs of "
                "words, in the same order as those values.",
                values=list(groups),
            )
            raise InputError(message, "words")
        words += [pair if first in FEMALE else pair[::-1] for pair in one.words]
    return WordList(tuple(groups), tuple(words), any(one.turkish for one in lists))
