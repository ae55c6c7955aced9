"""From a user's options to settings that are spelled as the table spells things."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from evenhand.auditing._criteria import CRITERIA, criterion_named
from evenhand.auditing._options import JUDGING, MIN_SHOWN
from evenhand.auditing._settings import AuditSettings
from evenhand.errors import InputError
from evenhand.files import PathLike
from evenhand.i18n import msg
from evenhand.options import ByColumn, Options, named_values, several
from evenhand.tables import (
    Grid,
    Key,
    find_column,
    find_label,
    fold,
    no_flag_settles,
    parse_numbers,
    read_grid,
    with_columns,
)

_SHARE = re.compile(r"([^:]+):\s*([0-9.]+\s*%?)\s*(?:,|$)")


def verdict_settings(given: Mapping[str, Any], criteria: Collection[str] = CRITERIA) -> AuditSettings:
    """The settings that can be checked without the table."""
    words = given.get("outcome_words")
    names = [name for text in several(given.get("require")) for name in text.split(",")]
    if words is not None and (isinstance(words, str) or len(words) != 2):
        raise InputError(
            msg("--outcome-words takes two phrases, such as “repaid” and “did not repay”."), "outcome_words"
        )

    return AuditSettings(
        **Options(JUDGING, MIN_SHOWN).among(given),
        require=tuple(dict.fromkeys(criterion_named(name, among=criteria) for name in names)),
        outcome_words=None if words is None else (words[0], words[1]),
    )


def not_within(other: str) -> InputError:
    message = msg(
        "--within cannot be used with {other}. Keep the rows of one segment with --where instead.", other=other
    )
    return InputError(message, "within")


def by_column(given: ByColumn | None, flag: str) -> list[tuple[str, Any]]:
    if isinstance(given, Mapping):
        return named_values(given)
    pairs = [(column, value.strip()) for column, value in named_values(given, bare="")]
    if not all(map(all, pairs)):
        raise InputError(msg("{flag} needs a group column, then =, then its value.", flag="--" + flag), flag)
    return pairs


def _group_key(keys: Sequence[Key], typed: str, seen: Iterable[str], flag: str) -> Key:
    key = keys[find_column(typed, [key.column for key in keys], field=flag)]
    if key.column in seen:
        raise InputError(msg("{flag} names {column:q} twice. Name it once.", flag="--" + flag, column=key.column), flag)
    return key


def reference_labels(keys: Sequence[Key], given: Iterable[tuple[str, Any]]) -> dict[str, str]:
    found: dict[str, str] = {}
    for column, value in given:
        key = _group_key(keys, column, found, "reference")
        found[key.column] = key.labels[find_label(str(value), key.labels, column=key.column, field="reference")]
    return found


def populations(keys: Sequence[Key], given: Iterable[tuple[str, Any]]) -> dict[str, dict[str, float]]:
    """Each column's population, by the table's labels. A group that the table lacks keeps its own spelling."""
    found: dict[str, dict[str, float]] = {}
    for column, value in given:
        key = _group_key(keys, column, found, "population")
        spelling = {fold(label): label for label in key.labels}
        sizes: dict[str, float] = {}
        for label, size in _population_entries(value):
            if not (isinstance(size, float) and math.isfinite(size) and size > 0):
                raise InputError(
                    msg("The population of {label:q} must be a number above 0.", label=label), "population"
                )
            if (name := spelling.setdefault(fold(label), label.strip())) in sizes:
                raise InputError(msg("The population names {label:q} twice. Name it once.", label=label), "population")
            sizes[name] = size
        if absent := [label for label in key.labels if label not in sizes]:
            message = msg("The population lacks {labels:q}. Give a size or share for every group.", labels=absent)
            raise InputError(message, "population")
        found[key.column] = sizes
    return found


def population_files(given: ByColumn | None) -> list[PathLike]:
    """The files that ``population`` names, which no output may replace."""
    return [value for _, value in by_column(given, "population") if not _is_inline(value)]


def _is_inline(value: Any) -> bool:
    return hasattr(value, "items") or (isinstance(value, str) and not _SHARE.sub("", value))


def _sizes(grid: Grid) -> list[Fraction | None]:
    """Beside 528 people, 4.479 are over four thousand. ``--decimal`` is for the table of people."""
    texts = [cells[1] for cells in grid.rows]
    try:
        sizes = [row[0] for row in grid.numbers()]
    except InputError as error:
        marked = [row for row, text in enumerate(texts) if re.search(r"[.,]\d{3}", text)]
        if error.field != "decimal" or not marked:
            raise
        raise no_flag_settles(texts[marked[0]], grid.place(marked[0]), "population") from None
    plain = [size or 0 for text, size in zip(texts, sizes, strict=True) if text.isdecimal()]
    if any(re.fullmatch(r"\d+[.,]\d\d?", text) for text in texts):
        return sizes
    for row, (text, size) in enumerate(zip(texts, sizes, strict=True)):
        if size and size < 1000 and max(plain, default=0) >= 100 and re.fullmatch(r"[1-9]\d*[.,]\d{3}", text):
            raise no_flag_settles(text, grid.place(row), "population")
    return sizes


def _population_entries(value: Any) -> list[tuple[str, float | None]]:
    if not _is_inline(value):
        grid = read_grid(value)
        if len(grid.header) == 3 and grid.opens_with_index:
            grid = with_columns(grid, [1, 2])
        if len(grid.header) != 2:
            raise InputError(msg("A population file has two columns: the group, and its size or share."), "population")
        labels, numbers = [row[0] for row in grid.rows], _sizes(grid)
    else:
        pairs = _SHARE.findall(value) if isinstance(value, str) else list(value.items())
        labels, numbers = (
            [str(label) for label, _ in pairs],
            parse_numbers([str(size) for _, size in pairs], decimal="point"),
        )
    return [(label, None if number is None else float(number)) for label, number in zip(labels, numbers, strict=True)]
