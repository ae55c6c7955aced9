"""Individual fairness: do similar people get similar scores?"""

import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any

import numpy as np

from evenhand.auditing import Estimate
from evenhand.errors import InputError
from evenhand.explaining._allowed import Ruler, allowed_for, bounding, complete, namer
from evenhand.explaining._columns import Column, as_numbers, feature_columns
from evenhand.explaining._distance import Metric
from evenhand.explaining._options import SIMILAR
from evenhand.explaining._pair_search import ROUNDING, PairSearch, Space, search_pairs, slopes
from evenhand.explaining._people import People
from evenhand.explaining._rulers import DistanceFunction, FeatureRuler, FunctionRuler, Members, Scaling, has_no_scale
from evenhand.explaining._similar_result import Affected, Pair, Similarity
from evenhand.i18n import msg
from evenhand.options import TABLE, ByColumn, Names, named_values, several, takes
from evenhand.stats import Floats, Indices, wilson
from evenhand.tables import (
    Category,
    CountSpec,
    Progress,
    Rows,
    Spread,
    find_column,
    has_other_codes,
    is_null,
    settled,
    stands_for_empty,
)

_SAMPLE, _FUNCTION_SAMPLE, _MOST_FOR_FUNCTION = 100_000, 2_000, 10_000
#: Every pair is within reach up to this many distinct people. Beyond it, each has fewer partners, down to a floor.
_ALWAYS_EXHAUSTIVE, _FEWEST_PARTNERS = 20_000, 1_000
_PROBE_ALL, _PROBES = 2_000, 400
_CURVE_POINTS, _MANY_LABELS = 24, 50


@takes(SIMILAR)
def similar(
    data: Any = None,
    *,
    score: str,
    features: Names | Mapping[str, float] = (),
    scaling: Scaling = "standard",
    metric: Metric = "euclidean",
    distance: DistanceFunction | None = None,
    lipschitz: float | None = None,
    pairs: int = 0,
    person: Names | int = (),
    id: str | None = None,
    exhaustive: bool = False,
    confidence: float = 0.95,
    sample: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    insist: bool = False,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Similarity:
    """Check ``|f(x) − f(y)| ≤ L·d(x, y)`` (Dwork et al. 2012), and find the least L that holds.

    ``features`` make the distance: names, ``"COL=WEIGHT"`` texts, or a mapping to weights. Or ``distance`` is a
    symmetric function of two people's features. The result names people only if asked: ``pairs`` lists that many
    of the steepest (those over ``lipschitz``, if it is given), and ``person`` gives someone's allowed scores.

    Parameters
    ----------
    data
        A path, several paths, a frame or a mapping of columns. Leave it out if every column is given as an array.
    distance
        A symmetric function of two people's features, in place of ``scaling`` and ``metric``.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    Similarity
        The least L that holds, and who is affected by a lower one.

    Examples
    --------
    >>> table = {"years": [1.0, 1.1, 4.0], "p": [0.25, 0.75, 0.9]}
    >>> found = similar(table, score="p", features="years", scaling="none", lipschitz=3, pairs=5)
    >>> round(found.least_lipschitz, 6), [(pair.first, pair.second) for pair in found.pairs]
    (5.0, [('1', '2')])
    """
    spec = CountSpec.from_options(**TABLE.without("id").among(locals()))
    alpha = 1 - confidence
    weights, persons = _weights(features), several([str(person)] if isinstance(person, int) else person)
    if sample is None:
        usual, largest = (_FUNCTION_SAMPLE, _MOST_FOR_FUNCTION) if distance else (_SAMPLE, sys.maxsize)
        sample = largest if exhaustive else usual
    _check(weights, scaling, metric, distance, lipschitz, persons, sample)
    wanted = {"features": list(weights) or "all", "texts": several(id)}
    # A function is called on everyone who may bound a person's score, and their kinds are judged on all rows.
    among: Any = "complete" if distance is None else "loaded" if persons else "all"
    with People.open(data, spec, sample=sample, seed=seed, among=among, progress=progress, **wanted) as people:
        everyone = people.rows if distance else complete(people)
        measured = feature_columns(everyone)
        if len(everyone) < 2:
            raise InputError(
                msg("Fewer than two people have a score and every feature, so there is no pair to compare.")
            )
        if not distance:
            people.notes += settled(_misleading_labels(measured, len(everyone)), insist=spec.insist)
        if len(measured) < len(weights):
            raise InputError(msg("A feature is named twice. Name each once."), "features")
        spreads = {one.column: Spread(as_numbers(one).std(), np.ptp(as_numbers(one))) for one in measured}

        def ruler_of(rows: Rows) -> Ruler:
            found = feature_columns(rows)
            if distance:
                return FunctionRuler(found, distance)
            return FeatureRuler(found, list(weights.values()), scaling, metric, spreads | dict(everyone.spreads))

        near = everyone
        if persons and everyone.is_sample:
            near = bounding(people, ruler_of, persons, id, lipschitz or 0)
    allowed = tuple(allowed_for(who, near, id, ruler_of(near), lipschitz or 0) for who in persons)
    scores = everyone.score
    assert scores is not None
    chosen = people.draw()
    people.rows = everyone.take(chosen)

    space, members = ruler_of(everyone).space(chosen, scores)
    own, sizes = scores[members.firsts], members.sizes
    partners = None if exhaustive or distance else max(_FEWEST_PARTNERS, _ALWAYS_EXHAUSTIVE**2 // len(own))
    found = search_pairs(space, own, sizes, limit=lipschitz, keep=pairs, partners=partners)
    probes = np.repeat(np.arange(len(own)), sizes)
    if len(probes) > _PROBE_ALL:
        probes = people.random.choice(probes, _PROBES, replace=False)
    steepest_of = _steepest_of(space, own, probes)
    name = namer(everyone, id)
    return Similarity(
        score=everyone.header[find_column(score, everyone.header)],
        features=dict(
            zip((column.column for column in measured), weights.values() or [1.0] * len(measured), strict=True)
        ),
        categories=tuple(column.column for column in measured if has_no_scale(column)),
        scaling=None if distance else scaling,
        metric=None if distance else metric,
        lipschitz=lipschitz,
        # Where the search was cut short, a probe may have met a steeper pair.
        steepest=float(steepest_of.max(where=steepest_of < np.inf, initial=found.steepest)),
        steepest_at_most=found.steepest_at_most if found.steepest_at_most < np.inf else None,
        identical_pairs=found.coincident,
        breaking_pairs=None if lipschitz is None else found.breaking,
        breaking_people=None if lipschitz is None else int(sizes[found.in_breaking].sum()),
        exhaustive=found.exhaustive,
        affected=_affected(steepest_of, lipschitz, alpha if people.sampled or len(probes) < len(everyone) else None),
        probed=len(probes),
        pairs=tuple(islice(_pairs(found, members, scores, name), pairs)),
        allowed=allowed,
        id=None if id is None else everyone.texts[id].column,
        confidence=confidence,
        source=people.source(),
    )


def _weights(features: Names | Mapping[str, float]) -> dict[str, float]:
    weights = {}
    for column, written in named_values(features, bare=""):
        try:
            weight = 1.0 if written == "" else float(written)
        except (TypeError, ValueError):
            weight = math.nan
        if not 0 < weight < 1e30:
            raise InputError(
                msg("The weight of {column:q} must be a number above 0, as in {column}=0.5.", column=column), "features"
            )
        if column in weights:
            raise InputError(msg("A feature is named twice. Name each once."), "features")
        weights[column] = weight
    return weights


def _check(
    weights: Mapping[str, float],
    scaling: str,
    metric: str,
    distance: DistanceFunction | None,
    lipschitz: float | None,
    persons: Sequence[str],
    sample: int,
) -> None:
    if not weights and distance is None:
        raise InputError(
            msg("Say what makes two people similar, as in --feature income --feature debt=2 (a weight of 2)."),
            "features",
        )
    if distance and (any(weight != 1 for weight in weights.values()) or (scaling, metric) != ("standard", "euclidean")):
        raise InputError(
            msg("A distance function takes the place of weights, scaling and metric. Leave them out."), "distance"
        )
    if distance and sample > _MOST_FOR_FUNCTION:
        raise InputError(
            msg("A distance function is called on every pair, so the sample can be at most {n}.", n=_MOST_FOR_FUNCTION),
            "sample",
        )
    if persons and lipschitz is None:
        raise InputError(msg("The scores that a person may have depend on the limit. Add --lipschitz."), "lipschitz")


def _steepest_of(space: Space, scores: Floats, probes: Indices) -> Floats:
    """Each probe's steepest slope to anyone at all."""
    distinct, position = np.unique(probes, return_inverse=True)
    steepest = np.zeros(len(distinct))
    for others in np.array_split(np.arange(len(scores)), 1 + len(scores) // 256):
        gaps = np.abs(scores[distinct, None] - scores[others])
        np.maximum(steepest, slopes(gaps, space.between(distinct, others)).max(axis=1), out=steepest)
    return steepest[position]


def _affected(steepest: Floats, lipschitz: float | None, alpha: float | None) -> tuple[Affected, ...]:
    """The share in a breaking pair, over the limits at which it changes. It is exact where ``alpha`` is None."""
    finite = steepest[(steepest > 0) & (steepest < np.inf)]
    spaced = np.geomspace(np.quantile(finite, 0.02) / 1.2, finite.max() * 1.1, _CURVE_POINTS) if len(finite) else [1.0]
    limits = sorted({float(f"{limit:.2g}") for limit in spaced} | ({lipschitz} if lipschitz is not None else set()))
    share = np.array([(steepest > limit * (1 + ROUNDING)).mean() for limit in limits])
    bounds = (share, share, share) if alpha is None else wilson(share, len(steepest), alpha)
    return tuple(
        Affected(limit, Estimate(*row)) for limit, row in zip(limits, np.transpose(bounds).tolist(), strict=True)
    )


def _pairs(found: PairSearch, members: Members, scores: Floats, name: Callable[[int], str]) -> Iterator[Pair]:
    for first, second, distance in zip(
        found.first.tolist(), found.second.tolist(), found.distance.tolist(), strict=True
    ):
        lower, higher = sorted((members.of(first), members.of(second)), key=lambda rows: scores[rows[0]])
        for one, other in product(lower, higher):
            yield Pair(name(one), name(other), float(scores[one]), float(scores[other]), distance)


def _misleading_labels(features: Sequence[Column], people: int) -> Iterator[InputError]:
    """Times or amounts that were read as labels would leave nobody alike, and so no pair to break the limit."""
    for one in (one for one in features if isinstance(one, Category)):
        nulls = (label for label in one.labels if is_null(label) or (label == "NA" and not has_other_codes(one.labels)))
        yield from (stands_for_empty(one.column, label) for label in nulls)
        if len(one.labels) > max(_MANY_LABELS, people / 2):
            message = msg(
                "The column {column:q} has a different text for most people, such as {value:q}, so hardly any two "
                "would count as similar. Write it as plain numbers or dates, or name other features.",
                column=one.column,
                value=one.labels[0][:60],
            )
            yield InputError(message, "features")
