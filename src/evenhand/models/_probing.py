"""Paired tests of a model that we can call."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.explaining import Source
from evenhand.i18n import Message, msg
from evenhand.models._calling import Model, as_scores, unnamed_answer
from evenhand.models._cut import Cut
from evenhand.models._options import PROBE
from evenhand.models._pairs import Answers, PairedTest, compare_twins
from evenhand.models._swaps import swapped
from evenhand.options import takes
from evenhand.stats import Floats, Indices, Mask
from evenhand.tables import TRUTH, RowAccount, fold_value


@takes(PROBE)
def probe(
    model: Any,
    rows: Any,
    *,
    swap: Mapping[Any, Any] | str | Sequence[Any] | None = None,
    words: Mapping[Any, Any] | str | Sequence[Any] | None = None,
    approved: Any = None,
    flagged: Any = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    tolerance: float = 0.05,
    confidence: float = 0.95,
) -> PairedTest:
    """Change one thing about each person, ask the model about both twins, and count the decisions that flip.

    The test is exact: where the change does not matter, it accuses the model at most 1 − ``confidence`` of the time.
    Passing does not rule out proxies, which `evenhand.proxies` looks for.

    Parameters
    ----------
    model
        A fitted estimator or pipeline, or a function from rows to decisions or scores.
    rows
        People, as the model takes them: a frame, an array, or a list of texts.

    Returns
    -------
    PairedTest
        What `audit_pairs` gives. Pairs are named by their row's position, from 0.

    Examples
    --------
    >>> people = {"sex": ["F", "M"] * 10, "points": list(range(20))}
    >>> found = probe(lambda rows: rows["points"] + 8 * (rows["sex"] == "M") >= 15, people, swap={"sex": ["F", "M"]})
    >>> found.verdict, found.comparisons[0].decisions.higher
    ('violated', (0, 8))
    """
    cut = Cut.of(locals())
    asked = Model(model, rows, cut=cut)
    names = asked.rows.names
    twins = swapped(names, lambda at: asked.rows.values(at).tolist(), swap, words)
    groups = len(twins.groups)
    # One call for all twins, so that a model which ranks or scales within a batch treats them alike.
    everyone = np.repeat(twins.rows, groups)
    changed = {
        at: [cell for cells in zip(*(own[at] for own in twins.values), strict=True) for cell in cells]
        for at in twins.values[0]
    }
    positive, scores, reading = _answers(asked, everyone, changed, cut)
    answers = Answers(
        pair=np.repeat(np.arange(len(twins.rows)), groups),
        pair_names=[str(row) for row in twins.rows.tolist()],
        group=np.tile(np.arange(groups), len(twins.rows)),
        group_names=twins.groups,
        favoured=None if positive is None else (positive != cut.flags).astype(float),
        scores=scores,
        repeatable=asked.is_estimator and _is_repeatable(asked, twins.rows),
    )
    notes = list(twins.notes)
    if unused := [names[at] for at in changed if at not in asked.columns]:
        notes.append(msg("The model does not take {columns:q}, so that alone can change nothing.", columns=unused))
    size = len(asked.rows)
    return PairedTest(
        by=", ".join(names[at] for at in changed),
        comparisons=compare_twins(answers, tolerance, 1 - confidence),
        direction=None if positive is None else "flag" if cut.flags else "approve",
        subject=(*twins.subject, reading),
        tolerance=tolerance,
        confidence=confidence,
        required=False,
        source=Source(RowAccount(size, size, ()), len(twins.rows), False, 0, (), tuple(notes)),
    )


def _is_repeatable(model: Model, rows: Indices) -> bool:
    """Whether copies of a row get one answer. Only an estimator is asked: a function's calls may cost money."""
    first, again = model.answers(np.repeat(rows[:2000], 2)).reshape(-1, 2).T
    return bool((first == again).all())


def _answers(
    model: Model, rows: Indices, values: dict[int, list[Any]], cut: Cut
) -> tuple[Mask | None, Floats | None, Message]:
    """The positive decisions and the scores, as far as the model gives them, and how they were read."""
    if cut.threshold is not None:
        scores = model.scores(rows, values=values)
        if scores.min() >= 0 and scores.max() <= 1 and not 0 < cut.threshold <= 1:
            message = msg("The model's scores lie between 0 and 1, and the threshold must too. For 50%, write 0.5.")
            raise InputError(message, cut.keyword)
        return (scores >= cut.threshold) != cut.below, scores, cut.reading
    given = model.classes[model.scored] if model.classes else cut.answer
    answers = model.answers(rows, values=values)
    distinct = {fold_value(str(answer)): answer for answer in [*model.classes, *dict.fromkeys(answers.tolist())]}
    if given is None and distinct.keys() <= TRUTH.keys():
        given = next((answer for text, answer in distinct.items() if TRUTH[text]), 1)
    elif given is None and answers.dtype.kind in "iuf" and not model.classes:
        return None, as_scores(answers), msg("The model gives scores, and no threshold was named.")
    elif given is None or (fold_value(str(given)) not in distinct and len(distinct) > 1):
        raise unnamed_answer(cut, list(distinct.values()))
    if len(distinct) > 2 and distinct.keys() & {"", "none", "nan"}:
        raise InputError(
            msg("Some of the model's scores are missing or are no numbers. Give one for every row."), "model"
        )
    wanted = fold_value(str(given))
    is_yes = {text: text == wanted or TRUTH.get(text, -1) == TRUTH.get(wanted) for text in distinct}
    positive = np.array([is_yes[fold_value(str(answer))] for answer in answers.tolist()])
    scored = model.scores(rows, values=values) if model.classes and model.gives_scores else None
    if cut.flags:
        return positive, scored, msg("The answer {answer:q} is a flag.", answer=str(given))
    return positive, scored, msg("The answer {answer:q} is an approval.", answer=str(given))
