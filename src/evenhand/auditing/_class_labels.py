"""From two columns of labels to one list of classes, with the checks of that reading."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Integers
from evenhand.tables import TRUTH, UNKNOWN, CountTable, Key, fold_label, is_number

MOST_CLASSES = 1000
#: More numbers than this, some with decimals, are amounts or scores.
_FEW_NUMBERS = 20
#: Fewer people than this may agree by chance.
SEVERAL = 20


@dataclass(frozen=True, eq=False)
class Labels:
    names: tuple[str, ...]
    #: For each cell, an index into ``names``. The actual class may be UNKNOWN.
    predicted: Integers
    actual: Integers
    predicted_column: str
    actual_column: str | None
    #: The positions of the group columns that hold the actual class itself.
    repeated_by: frozenset[int]


def read_labels(table: CountTable, predicted: int, actual: int | None) -> Labels:
    """``predicted`` and ``actual`` are positions among the table's keys."""
    given, real = table.keys[predicted], Key("", ()) if actual is None else table.keys[actual]
    for key, option in ((real, "actual"), (given, "predicted")):
        _check_classes(key, option)
    folded = {label: fold_label(label) for label in (*real.labels, *given.labels)}
    # A model may write 1 where its labels say yes.
    if set(folded.values()) <= TRUTH.keys() and max(len(real.labels), len(given.labels)) <= 2:
        folded = {label: str(TRUTH[text]) for label, text in folded.items()}
    names = {text: label for label, text in reversed(folded.items())}
    place = {text: at for at, text in enumerate(dict.fromkeys(folded.values()))}

    def classes(position: int) -> Integers:
        texts = (folded.get(label) or fold_label(label) for label in table.keys[position].labels)
        return np.array([*(place.get(text, len(place)) for text in texts), UNKNOWN])[table.codes[:, position]]

    truth = np.full(len(table), UNKNOWN) if actual is None else classes(actual)
    known = truth != UNKNOWN
    same = [at for at in range(len(table.groups)) if known.any() and (classes(at) == truth)[known].all()]
    ordered = tuple(names[text] for text in place)
    return Labels(ordered, classes(predicted), truth, given.column, real.column or None, frozenset(same))


def _check_classes(key: Key, option: str) -> None:
    numbers = [label for label in key.labels[: MOST_CLASSES + 1] if is_number(label)]
    if len(numbers) > _FEW_NUMBERS and (
        len(numbers) > MOST_CLASSES or any("." in text or "," in text for text in numbers)
    ):
        message = msg(
            "The column {column:q} holds {n} different numbers, which are no classes. Audit them with evenhand "
            "amounts, or cut them into classes with --band.",
            column=key.column,
            n=len(key.labels),
        )
        raise InputError(message, option)
    if len(key.labels) > MOST_CLASSES:
        message = msg(
            "The column {column:q} has more than the limit of {n} classes. Is it an id?",
            column=key.column,
            n=MOST_CLASSES,
        )
        raise InputError(message, option)


def doubts(table: CountTable, labels: Labels) -> Iterator[InputError]:
    """Two columns that spell one class differently would make every group seem alike: always wrong."""
    known, count = labels.actual != UNKNOWN, len(labels.names)
    if not known.any():
        return
    confusion = np.bincount(labels.actual[known] * count + labels.predicted[known], table.people[known], count**2)
    confusion = confusion.reshape(count, count)
    real, given = confusion.sum(axis=1), np.bincount(labels.predicted, table.people, count)
    # A class that is never predicted, and a prediction that is never a class, which go together.
    strays = confusion * np.outer(given == 0, real == 0)
    paired = (2 * strays > np.maximum.outer(real, given)) & (strays >= SEVERAL / 2)
    if paired.any() or not (real * given).any():
        one, other = divmod(int((strays * paired if paired.any() else strays).argmax()), count)
        message = msg(
            "The column {actual:q} has {one:q} and never {other:q}, and {predicted:q} the other way round, so none of "
            "these would count as right. Write each class the same way in both.",
            actual=labels.actual_column,
            predicted=labels.predicted_column,
            one=labels.names[one],
            other=labels.names[other],
        )
        yield InputError(message, "actual")
