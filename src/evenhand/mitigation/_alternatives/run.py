"""The search, for a caller's own estimator or for a table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.explaining import People, Source, as_numbers, feature_columns, identifier_columns
from evenhand.files import PathLike
from evenhand.i18n import Message, msg
from evenhand.mitigation._alternatives.options import ALTERNATIVES, SEARCH
from evenhand.mitigation._alternatives.result import Alternatives
from evenhand.mitigation._alternatives.search import Aim, search
from evenhand.mitigation._alternatives.weighted import check_copy, write_copy
from evenhand.mitigation._labels import Labelled, check_aligned, group_name, labelled
from evenhand.mitigation._learning.scoring import boosted_trees
from evenhand.models import names_a_protected_attribute
from evenhand.options import TABLE, ByColumn, Column, Columns, YesNoColumn, several, takes
from evenhand.stats import Floats, Integers
from evenhand.tables import (
    TRUTH,
    UNKNOWN,
    Category,
    CountSpec,
    Numeric,
    RowAccount,
    fold_value,
    heading_words,
)

#: Trees take a category's commonest values, up to this many. The rest count as empty.
_MOST_VALUES = 250
#: A column with fewer values teaches nothing, and might have none at all in the rows that train.
_FEWEST_FILLED = 30
#: A model this good has been told the answer.
_TOO_GOOD = 0.9995
#: Without a decision, nothing in the data shows which way an outcome runs. Its name may.
_MISFORTUNE = re.compile(r"\b(default|delinq|fraud|recid|reoffen|rearrest|churn|charge|arrears|bad\b|temerr|batik)")


@takes(SEARCH)
def alternatives(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    groups: Any,
    approve_share: float,
    budget: float = 0.01,
    tries: int = 6,
    min_group: int = 100,
    confidence: float = 0.95,
    seed: int = 0,
) -> Alternatives:
    """Search for a model that approves the same share, loses at most ``budget`` of AUC, and has the best impact ratio.

    Each candidate is the estimator, trained on half of the rows with weights that pull the groups' outcomes together
    (Kamiran and Calders 2012, with a strength that we search over). The group is used in training and never in
    deciding. A quarter of the rows chooses, and the last quarter confirms: where no candidate is better, the chance
    that one is confirmed is about half of 1 − ``confidence`` at most. Finding none does not show that none exists.

    Parameters
    ----------
    estimator
        Any scikit-learn classifier or pipeline, LightGBM and XGBoost included. It is copied, not changed.
    X
        A row for each person, as the estimator takes it, without the group.
    y
        1 for the outcome that earns approval, and 0 for the other.
    groups
        Each person's group, or a table of several such columns.

    Returns
    -------
    Alternatives
        Its ``model`` has ``predict_proba`` and ``predict``. Its frame lists all that was tried.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> rng = np.random.default_rng(0)
    >>> sex, X = rng.integers(0, 2, 8000), rng.normal(size=(8000, 2))
    >>> X[:, 1] += sex
    >>> y = X @ [2, 0.6] + rng.logistic(size=8000) > 0
    >>> alternatives(LogisticRegression(), X, y, groups=sex, approve_share=0.3, budget=0.02).outcome
    'confirmed'
    """
    aim = Aim(**SEARCH.among(locals()))
    check_aligned(X=X, y=y, groups=groups)
    outcomes = labelled(np.ravel(y), "y")
    truths = [TRUTH.get(fold_value(label)) for label in outcomes.labels]
    if None in truths:
        message = msg(
            "y must be 1 for the outcome that earns approval and 0 for the other, not {values:q}.",
            values=outcomes.labels[:4],
        )
        raise InputError(message, "y")
    size = len(outcomes.codes)
    subject = [msg("The model is {name}, and y = 1 earns approval.", name=type(estimator).__name__)]
    source = Source(RowAccount(size, size), size, False, seed, (), ())
    return search(estimator, X, np.array(truths)[outcomes.codes], labelled(groups), aim, subject, source)


@takes(ALTERNATIVES)
def table_alternatives(
    data: Any = None,
    *,
    out: PathLike | None = None,
    approve_share: float | None = None,
    budget: float = 0.01,
    tries: int = 6,
    min_group: int = 100,
    confidence: float = 0.95,
    seed: int = 0,
    features: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    sample: int = 200_000,
    id: Any = None,
    groups: Columns | None = None,
    approved: YesNoColumn | None = None,
    flagged: YesNoColumn | None = None,
    score: Column | None = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    outcome: YesNoColumn | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    real_outcomes: bool = False,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Alternatives:
    """`alternatives` for a table, with boosted trees as the model. It shows what this data allows.

    Parameters
    ----------
    data
        A file or frame with a row for each person.

    Returns
    -------
    Alternatives
        Its ``model`` takes our coding of the columns, so train your own with its ``weights``, or those in ``out``.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> table = {"sex": rng.choice(["F", "M"], 400), "income": rng.normal(size=400), "repaid": rng.integers(0, 2, 400)}
    >>> table_alternatives(table, groups="sex", outcome="repaid", approve_share=0.5, tries=1).confirmed is None
    True
    """
    options = TABLE.without("id").among(locals())
    spec = replace(CountSpec.from_options(**options), id=id)
    if spec.outcome is None:
        raise InputError(msg("Name the outcome that earns approval, as in --outcome repaid."), "outcome")
    is_guess = not (spec.outcome.values or spec.decision or spec.score or spec.insist)
    if is_guess and _MISFORTUNE.search(heading_words(spec.outcome.column)):
        message = msg(
            "{column:q} sounds like an outcome to avoid, but --outcome names the one that earns approval. Give its "
            "value, as in --outcome {column}=0.",
            column=spec.outcome.column,
        )
        raise InputError(message, "outcome")
    if out is not None:
        check_copy(data, spec, out)
    wanted: dict[str, Any] = {"features": several(features) or "all", "texts": several(id)}
    with People.open(data, spec, sample=sample, seed=seed, **wanted) as people:
        people.refuse_repeats()
    people.read_labels_as_numbers(ignore)
    if id is not None:
        people.keep_one_row_each(people.rows.texts[id])
    codes, groups = people.known_groups()
    rows = people.rows
    assert rows.outcome is not None
    assert rows.outcome_column is not None
    if approve_share is None:
        if rows.decision is None:
            raise InputError(
                msg("Give the share to approve with --approve-share, or name today's decision."), "approve_share"
            )
        approve_share = SEARCH["approve_share"].checked((rows.decision != spec.flags).mean())
    skipped = [*several(ignore), *spec.groups, spec.outcome.column]
    identifiers = [] if several(features) else identifier_columns(rows, skipped)
    every = [column.column for column in feature_columns(rows, [*skipped, *identifiers])]
    protected = [] if several(features) else list(filter(names_a_protected_attribute, every))
    empty = [one.column for one in rows.features.values() if np.isfinite(as_numbers(one)).sum() < _FEWEST_FILLED]
    used = feature_columns(rows, [*skipped, *identifiers, *protected, *empty])
    if protected:
        note = msg("Not used, since they are protected too: {names:q}. --feature chooses the columns.", names=protected)
        people.notes.append(note)
    if identifiers:
        people.notes.append(msg("Not used, since they only tell rows apart: {names:q}.", names=identifiers))
    earned: Integers = np.where(rows.outcome == UNKNOWN, -1, rows.outcome != spec.flags)
    names = [column.column for column in used]
    value = msg("{column} = {values:or}", column=rows.outcome_column.column, values=list(rows.outcome_column.values))
    value = value if rows.outcome_column.values else msg("{column} = yes", column=rows.outcome_column.column)
    subject: list[Message] = [
        msg("People without {outcome} earn approval.", outcome=value)
        if spec.flags
        else msg("People with {outcome} earn approval.", outcome=value),
        msg("The model is boosted trees on {columns:q}.", columns=names),
    ]
    found = search(
        boosted_trees([isinstance(column, Category) for column in used]),
        np.column_stack([_numbers(column) for column in used]),
        earned,
        Labelled(tuple(group_name(tuple(map(str, group))) for group in groups), codes),
        Aim(**SEARCH.among(locals())),
        subject,
        people.source(),
        names,
    )
    if found.baseline.auc > _TOO_GOOD:
        message = msg(
            "The model foretells the outcome without error, so one of {columns:q} records it. Leave that one out with "
            "--ignore.",
            columns=names,
        )
        raise InputError(message, "ignore")
    if out is not None:
        write_copy(data, spec, out, found.weights)
        note = msg("Pass the column “training_weight” to your model as its sample weight, and never as a feature.")
        note = note if found.confirmed else msg("With nothing confirmed, every training weight is 1.")
        found = replace(found, source=replace(found.source, notes=(*found.source.notes, note)))
    return found


def _numbers(column: Category | Numeric) -> Floats:
    values = as_numbers(column)
    if isinstance(column, Category) and len(column.labels) > _MOST_VALUES:
        common = np.argsort(-np.bincount(column.codes[column.codes != UNKNOWN]), kind="stable")[:_MOST_VALUES]
        return np.where(np.isin(column.codes, common), values, np.nan)
    return values
