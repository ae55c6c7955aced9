"""Linear scores: what is gained and lost by moving weight to the features that are hard to game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Context
from fractions import Fraction

from evenhand.simulation._population import Exact, Population
from evenhand.simulation._response import Lead, Means, RankedPopulation, honest

#: The cost of changing each feature by one unit. None is a feature that cannot be changed.
FeatureCosts = Mapping[str, Fraction | None]

_STEPS = 10
_FOUR_DIGITS = Context(prec=4)


@dataclass(frozen=True)
class Shift:
    """The score with ``share`` of its weight moved, and its best threshold with gaming and without."""

    share: Fraction
    weights: Mapping[str, Fraction]
    gamed_feature: str | None
    lead: Lead
    honest_lead: Lead


def cheapest(weights: Mapping[str, Fraction], costs: FeatureCosts) -> tuple[str | None, Fraction]:
    """The feature that buys the most score for its cost, and how much. With linear costs, all effort goes there."""
    gains = {name: abs(weights[name]) / cost for name, cost in costs.items() if cost and weights[name]}
    name = max(gains, key=gains.__getitem__, default=None)
    return name, Fraction(0) if name is None else gains[name]


def through_features(means: Sequence[Means], weights: Mapping[str, Fraction], costs: FeatureCosts) -> list[Means]:
    """The groups' means in points of score, when a group's cost multiplies each feature's."""
    _, gain = cheapest(weights, costs)
    return [replace(own, cost=own.cost / gain) for own in means] if gain else honest(means)


def shift_weights(
    population: Population, means: Sequence[Means], costs: FeatureCosts, false_approval_cost: Fraction
) -> tuple[Shift, ...]:
    """Move in even steps from today's weights to the hardest to game, choosing the best threshold at each step."""
    today, hardest = population.weights, _hardest(population, costs)
    shifts = []
    for step in range(_STEPS + 1):
        share = Fraction(step, _STEPS)
        # Rounded, so that the weights which a report prints are the ones that were simulated.
        moved = {name: _rounded(weight + share * (hardest[name] - weight)) for name, weight in today.items()}
        weights = moved if step else dict(today)
        ranked = RankedPopulation(
            population, Exact.weighted_sum([population.features[name] for name in weights], weights.values())
        )
        shifts.append(
            Shift(
                share,
                weights,
                cheapest(weights, costs)[0],
                ranked.lead(through_features(means, weights, costs), false_approval_cost),
                ranked.lead(honest(means), false_approval_cost),
            )
        )
    return tuple(shifts)


def _hardest(population: Population, costs: FeatureCosts) -> dict[str, Fraction]:
    """The weights under which effort buys the least score.

    They are in proportion to the costs, or wholly on the features that cannot be changed. Signs are kept, and so is
    the sum of |weight| × range, which makes the answer independent of each feature's unit.
    """
    today = population.weights
    spans = {name: column.span for name, column in population.features.items()}
    # A feature on which everyone is alike tells nobody apart, so it earns no weight.
    fixed = {name: Fraction(1) / spans[name] for name in today if costs[name] is None and spans[name]}
    sizes = fixed or {name: cost for name, cost in costs.items() if cost and spans[name]}
    if not sizes:
        return dict(today)
    total = sum(abs(weight) * spans[name] for name, weight in today.items())
    factor = Fraction(total, sum(size * spans[name] for name, size in sizes.items()))
    return {name: sizes.get(name, Fraction(0)) * factor * (-1 if weight < 0 else 1) for name, weight in today.items()}


def _rounded(value: Fraction) -> Fraction:
    return Fraction(_FOUR_DIGITS.divide(value.numerator, value.denominator))
