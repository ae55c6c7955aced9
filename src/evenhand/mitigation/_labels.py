"""Groups, outcomes and weights as Python callers hand them over."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg, msgn
from evenhand.stats import Floats, Integers
from evenhand.tables import Category, Key, clean, fold_label


@dataclass(frozen=True, eq=False)
class Labelled:
    """``codes`` has each person's index into ``labels``."""

    labels: tuple[str, ...]
    codes: Integers


def group_name(label: tuple[str, ...]) -> str:
    return " · ".join(label)


def parts_of(names: Sequence[str]) -> list[Integers]:
    """For each column behind the names of an intersection, every group's code in it."""
    split = [name.split(" · ") for name in names]
    if len(set(map(len, split))) > 1 or len(split[0]) < 2:
        return []
    return [np.unique(own, return_inverse=True)[1] for own in zip(*split, strict=True)]


def text_of(value: object) -> str:
    """A label or id as text, the same whether it came as 7, 7.0 or "7". A missing one is empty."""
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(int(value)) if value.is_integer() else str(value)
    return str(value).strip()


def labelled(values: Any, field: str = "groups") -> Labelled:
    """Code one column of labels, or the intersection of several."""
    table = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    if table.ndim not in (1, 2) or not table.size:
        raise InputError(msg("{field:q} must have one value for each person.", field=field), field)
    columns = []
    for column in table.reshape(len(table), -1).T:
        texts, of_row = _coded(column)
        if "" in texts:
            problem = msgn(
                "{field:q} is missing for {n} person. Leave such rows out, or give them a label of their own.",
                "{field:q} is missing for {n} people. Leave such rows out, or give them a label of their own.",
                int((of_row == texts.index("")).sum()),
                field=field,
            )
            raise InputError(problem, field)
        columns.append((texts, of_row))
    groups, codes = combined(columns)
    return Labelled(tuple(map(group_name, groups)), codes)


def combined(columns: Sequence[tuple[Sequence[str], Integers]]) -> tuple[list[tuple[str, ...]], Integers]:
    """The combinations that occur in some columns of (labels, codes), and each row's. A code of -1 reads as ""."""
    groups, of_row = Category.combined([Category(Key("", tuple(labels)), codes) for labels, codes in columns])
    return [tuple(label or "" for label in group) for group in groups], of_row


def _coded(column: np.ndarray) -> tuple[list[str], Integers]:
    """Spellings that differ only in case or spacing are one label, as they are in a file."""
    seen: dict[object, int] = {}
    first_seen = np.array([seen.setdefault(value, len(seen)) for value in column.tolist()])
    texts = sorted((clean(text_of(value)), index) for value, index in seen.items())
    _, shown, of_text = np.unique([fold_label(text) for text, _ in texts], return_index=True, return_inverse=True)
    of_value = np.empty(len(texts), dtype=np.int64)
    of_value[[index for _, index in texts]] = of_text
    return [texts[index][0] for index in shown], of_value[first_seen]


def check_aligned(**columns: Any) -> None:
    """Refuse columns of different lengths, or pandas objects whose rows are in different orders."""
    given = {name: column for name, column in columns.items() if column is not None}
    lengths = [column.shape[0] if hasattr(column, "shape") else len(np.asarray(column)) for column in given.values()]
    if len(set(lengths)) > 1:
        raise InputError(
            msg("{names:q} must be equally long, but have {lengths} rows.", names=list(given), lengths=lengths)
        )
    indexes = {name: column.index for name, column in given.items() if hasattr(column, "iloc")}
    if any(not index.equals(next(iter(indexes.values()))) for index in indexes.values()):
        raise InputError(
            msg("{names:q} have different indexes, so their rows may not match. Align them first.", names=list(indexes))
        )


def checked_weights(sample_weight: Any, people: int) -> Floats:
    if sample_weight is None:
        return np.ones(people)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape != (people,) or not np.isfinite(weights).all() or (weights < 0).any() or not weights.any():
        raise InputError(
            msg("Give one weight for each person. None may be negative or missing, and not all may be zero."),
            "sample_weight",
        )
    return weights
