"""The words of a column of free text, such as a CV, and which of them go with some class of people."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from evenhand.explaining._columns import Column
from evenhand.stats import Floats, Indices, Mask, fisher_exact
from evenhand.tables import Category, fold

#: A rarer word could point to a person, so it is never used or named.
FEWEST_USERS = 10
_WORD = re.compile(r"[^\W\d_]{2,}(?:['’][^\W\d_]+)?")
#: Free text averages this many words; or a few, as a full name or a job's title does, if it has many values.
_MANY_WORDS, _FEW_WORDS, _MANY_VALUES = 4, 1.9, 30
_GLANCE = 200
#: The most words that are put to the held-out rows, and the evidence that each needs to be.
_MOST_NAMED, _WORTH_TESTING = 10, 2.5


@dataclass(frozen=True, eq=False)
class Words:
    """``used`` is rows × words: 1 where the row's text has the word."""

    words: Sequence[str]
    used: sparse.csr_array

    def users(self, word: int) -> Mask:
        return np.asarray(self.used @ (np.arange(len(self.words)) == word) > 0)

    def evidence(self, classes: Indices, rows: Indices) -> Floats:
        """Words × classes: by how many standard errors a class's use of a word exceeds the others', in these rows."""
        members = np.eye(classes.max() + 1)[classes[rows]]
        inside, sizes = self.used[rows].T @ members, members.sum(axis=0)
        rate = inside.sum(axis=1, keepdims=True) / len(rows)
        variance = rate * (1 - rate) * sizes * (1 - sizes / len(rows))
        return np.asarray((inside - rate * sizes) / np.sqrt(np.maximum(variance, 1e-12)))


@dataclass(frozen=True)
class TellingWord:
    """A word that one group uses more. The shares who use it come from held-out rows."""

    word: str
    group: int
    share: float
    others: float


def telling_words(
    text: Words, groups: Indices, fit: Indices, held_out: Indices, alpha: float
) -> tuple[TellingWord, ...]:
    """The words that the rows ``fit`` put forward and Fisher's exact test confirms on the others, clearest first."""
    evidence = text.evidence(groups, fit)
    strongest = evidence.max(axis=1)
    proposed = [
        word for word in np.argsort(-strongest, kind="stable")[:_MOST_NAMED] if strongest[word] > _WORTH_TESTING
    ]
    found = []
    for word in proposed:
        group, uses = int(evidence[word].argmax()), text.users(word)[held_out]
        own, others = uses[groups[held_out] == group], uses[groups[held_out] != group]
        p = fisher_exact(int(own.sum()), len(own), int(others.sum()), len(others))
        if own.mean() > others.mean() and p <= alpha / len(proposed):
            found.append(TellingWord(text.words[word], group, float(own.mean()), float(others.mean())))
    return tuple(found)


def is_free_text(column: Column) -> bool:
    if not isinstance(column, Category) or not column.labels:
        return False
    some = column.labels[:: 1 + len(column.labels) // _GLANCE]
    length = np.mean([sum(bool(_WORD.search(part)) for part in label.split()) for label in some])
    return bool(length >= (_FEW_WORDS if len(column.labels) >= _MANY_VALUES else _MANY_WORDS))


def words_of(column: Column) -> Words | None:
    """None unless it is free text, with some word that enough people use."""
    if not isinstance(column, Category) or not is_free_text(column):
        return None
    found = [set(_WORD.findall(label)) for label in column.labels]
    # Lower case sorts after capitals, so a word is shown with a capital only if it always has one.
    folded = {word: fold(word) for word in sorted(set().union(*found))}
    spellings = {plain: word for word, plain in folded.items()}
    place = {plain: at for at, plain in enumerate(sorted(spellings))}
    places = [sorted({place[folded[word]] for word in own}) for own in found]
    # The last row is for an empty text.
    starts = np.cumsum([0, *map(len, places), 0])
    indices = np.fromiter((at for own in places for at in own), np.int64, starts[-1])
    used = sparse.csr_array((np.ones(len(indices), np.float32), indices, starts), (len(places) + 1, len(place)))[
        column.codes
    ]
    common = np.flatnonzero(used.sum(axis=0) >= FEWEST_USERS)
    names = [spellings[plain] for plain in place]
    return Words([names[at] for at in common], used[:, common]) if len(common) else None
