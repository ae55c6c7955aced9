"""Pre-processing: weights, or copies of rows, that loosen the tie between group and outcome."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError, suggestion
from evenhand.i18n import msg
from evenhand.mitigation._labels import Labelled, check_aligned, checked_weights, labelled, text_of
from evenhand.mitigation._options import LEARNING
from evenhand.stats import Floats, Integers, Mask
from evenhand.tables import fold_label

#: Each group's size or share in the population, or "equal".
Shares = Mapping[Any, float] | Literal["equal"]

#: Resampling refuses to make the data more than this many times as large.
MOST_GROWTH = 100
_STRETCH = 500_000


def reweigh(y: Any, groups: Any, *, population: Shares | None = None, sample_weight: Any = None) -> Floats:
    """A training weight for each person, under which every group has the same mix of outcomes.

    A person's weight is P(group) × P(outcome) / P(group and outcome) (Kamiran and Calders 2012), times any
    ``sample_weight``. The total weight is unchanged. With ``population``, groups are also brought to those shares.
    A group that lacks an outcome cannot be mended by weights: its mix is kept, with a warning.

    Parameters
    ----------
    y, groups
        Each person's outcome and group.
    population
        A size or share for each group, or ``"equal"``.
    sample_weight
        The weights that people have already.

    Returns
    -------
    numpy.ndarray
        A weight for each person.

    Examples
    --------
    >>> reweigh([1, 1, 1, 0, 1, 0, 0, 0], list("aaaabbbb")).round(2).tolist()
    [0.67, 0.67, 0.67, 2.0, 2.0, 0.67, 0.67, 0.67]
    """
    check_aligned(y=y, groups=groups, sample_weight=sample_weight)
    coded, outcomes = labelled(groups), labelled(y, "y")
    weight = checked_weights(sample_weight, len(coded.codes))
    return np.asarray(weight * _factors(coded, outcomes, weight, population)[coded.codes, outcomes.codes])


def resample(
    groups: Any, y: Any = None, *, population: Shares = "equal", shrink: bool = False, seed: int = 0
) -> Integers:
    """The positions of the rows in a sample where each group has its share of the ``population``.

    Everybody is kept and the under-represented are repeated; with ``shrink``, nobody is repeated and the
    over-represented are thinned. With ``y``, every group also gets the same mix of outcomes. Within a group and
    outcome, people's numbers of copies differ by at most one. Resample training data only, and after splitting.

    Parameters
    ----------
    groups, y
        Each person's group and, optionally, outcome.
    population
        A size or share for each group, or ``"equal"``.
    shrink
        Leave people out, and repeat nobody.
    seed
        Fixes who is repeated or left out.

    Returns
    -------
    numpy.ndarray
        Row positions, in ascending order.

    Examples
    --------
    >>> resample(["a", "a", "b"]).tolist()
    [0, 1, 2, 2]
    """
    shrink, seed = LEARNING["shrink"].checked(shrink), LEARNING["seed"].checked(seed)
    check_aligned(groups=groups, y=y)
    coded = labelled(groups)
    outcomes = labelled(np.zeros(len(coded.codes)) if y is None else y, "y")
    factors = _factors(coded, outcomes, np.ones(len(coded.codes)), population)
    cells = coded.codes * len(outcomes.labels) + outcomes.codes
    people = np.bincount(cells, minlength=factors.size).reshape(factors.shape)
    wanted = resampled_sizes(people, factors, shrink=shrink)
    return np.repeat(np.arange(len(cells)), dealt(cells, wanted.ravel(), seed))


def _factors(groups: Labelled, outcomes: Labelled, weight: Floats, population: Shares | None) -> Floats:
    totals = np.zeros((len(groups.labels), len(outcomes.labels)))
    np.add.at(totals, (groups.codes, outcomes.codes), weight)
    if lacking := [groups.labels[group] for group in np.flatnonzero(lacks_an_outcome(totals))]:
        warnings.warn(f"These groups lack an outcome, so their mix of outcomes is kept: {lacking}", stacklevel=3)
    return cell_factors(totals, wanted_shares(groups.labels, population))


def lacks_an_outcome(totals: Floats) -> Mask:
    return np.asarray((totals[:, totals.any(axis=0)] == 0).any(axis=1))


def cell_factors(totals: Floats, shares: Floats | None) -> Floats:
    """For a table of groups × outcomes, what to multiply each cell by."""
    sizes = totals.sum(axis=1, keepdims=True)
    wanted = sizes if shares is None else shares[:, None] * totals.sum()
    own_mix = np.divide(totals, sizes, out=np.zeros_like(totals), where=sizes > 0)
    mix = np.where(lacks_an_outcome(totals)[:, None], own_mix, totals.sum(axis=0) / totals.sum())
    return np.asarray(np.divide(wanted * mix, totals, out=np.ones_like(totals), where=totals > 0))


def wanted_shares(labels: Sequence[str], population: Shares | None) -> Floats | None:
    if population is None:
        return None
    if population == "equal":
        return np.full(len(labels), 1 / len(labels))
    if not isinstance(population, Mapping):
        raise InputError(msg("Give the population as “equal”, or as a size or share for each group."), "population")
    spelling = {fold_label(label): label for label in labels}
    sizes = {spelling.get(fold_label(text_of(label)), text_of(label)): size for label, size in population.items()}
    if absent := [label for label in sizes if label not in labels]:
        hint = suggestion(absent[0], labels)
        raise InputError(
            msg("The data has nobody in the group {name:q}. {hint}", name=absent[0], hint=hint), "population"
        )
    if unsized := [label for label in labels if not 0 < sizes.get(label, 0) < np.inf]:
        raise InputError(
            msg("The population needs a size or share above 0 for {names:q}.", names=unsized), "population"
        )
    total = sum(sizes.values())
    return np.array([sizes[label] / total for label in labels])


def resampled_sizes(people: Integers, factors: Floats, *, shrink: bool) -> Integers:
    """Each cell's new size, scaled so that no cell shrinks, or with ``shrink`` so that none grows."""
    present = factors[people > 0]
    wanted = np.maximum(np.rint(people * factors / (present.max() if shrink else present.min())), people > 0)
    if wanted.sum() > MOST_GROWTH * people.sum():
        raise InputError(
            msg(
                "Resampling would make the data over {most} times as large. "
                "Merge very small groups, use --shrink, or reweigh instead.",
                most=MOST_GROWTH,
            )
        )
    return np.asarray(wanted, dtype=np.int64)


def dealt(cells: NDArray[np.integer], wanted: Integers, seed: int) -> NDArray[np.int32]:
    """Each row's number of copies, when a cell's ``wanted`` copies are dealt round its rows in a random order."""
    each, spare = np.divmod(wanted, np.bincount(cells, minlength=len(wanted)).clip(1))
    rows = np.arange(len(cells), dtype=np.min_scalar_type(len(cells)))
    in_turn, copies = np.empty_like(rows), each.astype(np.int32)[cells]
    in_turn[np.random.default_rng(seed).permutation(rows)] = rows
    # In stretches, to spare memory. The spare copies go to the rows of each cell whose turns come first.
    for stretch in np.array_split(in_turn, 1 + len(cells) // _STRETCH):
        by_cell = stretch[np.argsort(cells[stretch], kind="stable")]
        people = np.bincount(cells[by_cell], minlength=len(wanted))
        turn = np.arange(len(by_cell)) - np.repeat(np.cumsum(people) - people, people)
        copies[by_cell] += turn < spare[cells[by_cell]]
        spare -= people
    return np.asarray(copies)


def copies_by_weight(weight: Floats, classes: Any, seed: int) -> Integers:
    """Whole numbers that average the weights, by systematic sampling. No class that has any weight is lost."""
    random = np.random.default_rng(seed)
    order = random.permutation(len(weight))
    copies = np.zeros(len(weight), dtype=np.int64)
    copies[order] = np.diff(np.floor(np.cumsum(weight[order]) + random.random()), prepend=0)
    for lost in np.setdiff1d(classes[weight > 0], classes[copies > 0]):
        copies[np.argmax(weight * (classes == lost))] = 1
    return copies
