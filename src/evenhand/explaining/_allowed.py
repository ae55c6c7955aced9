"""The scores that one person may have, given everyone else's."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from evenhand.errors import InputError
from evenhand.explaining._columns import as_numbers, feature_columns
from evenhand.explaining._pair_search import ROUNDING, slopes
from evenhand.explaining._people import People
from evenhand.explaining._rulers import FeatureRuler, FunctionRuler
from evenhand.explaining._similar_result import AllowedScores
from evenhand.i18n import msg
from evenhand.progress import steps
from evenhand.stats import Floats, Indices
from evenhand.tables import UNKNOWN, Rows, fold

Ruler = FeatureRuler | FunctionRuler

#: Rows that are loaded at a time.
_STRETCH = 200_000


def allowed_scores(
    scores: ArrayLike, distances: ArrayLike, lipschitz: float, scale: tuple[float, float] = (-math.inf, math.inf)
) -> tuple[float, float]:
    """The lowest and highest score that someone may have, given their neighbours' scores and distances.

    Parameters
    ----------
    scores
        The scores of the other people.
    distances
        The person's distance from each of them.
    lipschitz
        The widest score gap allowed for each unit of distance.
    scale
        The lowest and highest scores there are.

    Returns
    -------
    AllowedScores
        The range of scores that breaks no pair.

    Examples
    --------
    >>> allowed_scores([0.25], [0.1], lipschitz=3, scale=(0, 1))
    (0.0, 0.55)
    """
    known, reach = np.asarray(scores, dtype=float), lipschitz * np.asarray(distances, dtype=float)
    return float(np.max(known - reach, initial=scale[0])), float(np.min(known + reach, initial=scale[1]))


def namer(rows: Rows, id: str | None) -> Callable[[int], str]:
    if id is None:
        return lambda row: str(rows.positions[row] + 1)
    ids = rows.texts[id]
    if (empty := ids.codes == UNKNOWN).any():
        raise InputError(
            msg("There is no id at {place}. Fill it in, or leave out --id.", place=rows.place(int(empty.argmax()))),
            "id",
        )
    return lambda row: ids.labels[ids.codes[row]]


def allowed_for(who: str, rows: Rows, id: str | None, ruler: Ruler, lipschitz: float) -> AllowedScores:
    row, name, scores = _row_of(who, rows, id), namer(rows, id), rows.score
    assert scores is not None
    others, theirs, distances = _others(row, scores, ruler)
    scale = (0.0, 1.0) if scores.min() >= 0 and scores.max() <= 1 else (-math.inf, math.inf)
    low, high = allowed_scores(theirs, distances, lipschitz, scale)
    return AllowedScores(
        person=name(row),
        score=float(scores[row]),
        low=low,
        high=high,
        low_set_by=None if low == scale[0] else name(others[np.argmax(theirs - lipschitz * distances)]),
        high_set_by=None if high == scale[1] else name(others[np.argmin(theirs + lipschitz * distances)]),
        within=bool(slopes(np.abs(theirs - scores[row]), distances).max() <= lipschitz * (1 + ROUNDING)),
    )


def complete(people: People) -> Rows:
    """The rows that have every feature, with dates as years."""
    people.read_labels_as_numbers()
    known = np.all([~np.isnan(as_numbers(column)) for column in feature_columns(people.rows)], axis=0)
    people.keep(known, msg("a feature is empty"))
    return people.rows


def bounding(
    sample: People, ruler_of: Callable[[Rows], Ruler], persons: Sequence[str], id: str | None, lipschitz: float
) -> Rows:
    """The sample, the persons and the few who bound them, from a table that is loaded a stretch at a time.

    The sample is loaded beside each stretch, so that a sorted table's columns are of the same kinds in all of them.
    """
    total = sample.rows.account.read
    asked = sample.reader.find(id, persons) if id else [at for at in map(_position, persons) if 0 <= at < total]
    kept = [sample.rows.positions, np.array(asked, np.intp)]
    named = complete(sample.with_rows(sample.reader.at(np.concatenate(kept))))
    own = named.positions[[_row_of(who, named, id) for who in persons]]
    stretches = sample.reader.stretches(_STRETCH, np.concatenate(kept))
    for stretch in steps(msg("Reading"), stretches, total // _STRETCH + len(sample.reader.scan.parts)):
        rows = complete(sample.with_rows(stretch))
        ruler, scores = ruler_of(rows), rows.score
        assert scores is not None
        for row in np.searchsorted(rows.positions, own).tolist():
            others, theirs, distances = _others(row, scores, ruler)
            reach, steepness = lipschitz * distances, slopes(np.abs(theirs - scores[row]), distances)
            extremes = [np.argmax(each) for each in (theirs - reach, -theirs - reach, steepness, theirs, -theirs)]
            kept.append(rows.positions[others[extremes]])
    return complete(sample.with_rows(sample.reader.at(np.concatenate(kept))))


def _others(row: int, scores: Floats, ruler: Ruler) -> tuple[Indices, Floats, Floats]:
    """Everyone else, with their scores and their distances from a row."""
    others = np.delete(np.arange(len(scores)), row)
    return others, scores[others], np.minimum(ruler.from_row(row)[others], 1e100)


def _position(who: str) -> int:
    return int(who) - 1 if who.strip().isdecimal() and len(who) < 18 else -1


def _row_of(who: str, rows: Rows, id: str | None) -> int:
    if id is None:
        found = np.flatnonzero(rows.positions == _position(who))
    else:
        ids, wanted = rows.texts[id], fold(who)
        found = np.flatnonzero(np.isin(ids.codes, [at for at, label in enumerate(ids.labels) if fold(label) == wanted]))
    if len(found) != 1:
        raise InputError(
            msg(
                "--person {who:q} matches {n} of the rows that have a score and every feature. "
                "Give one value of the --id column, or without it a row number from 1.",
                who=who,
                n=len(found),
            ),
            "person",
        )
    return int(found[0])
