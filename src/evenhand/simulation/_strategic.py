"""Strategic classification: people move their scores to meet a threshold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor, inf, log10
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import ByColumn, Column, Columns, Number, YesNoColumn, takes
from evenhand.simulation._examples import ExampleName, strategic_example
from evenhand.simulation._goodhart import Scores
from evenhand.simulation._options import POPULATION, STRATEGIC
from evenhand.simulation._population import Population
from evenhand.simulation._reading import read_population
from evenhand.simulation._response import Means, RankedPopulation, honest
from evenhand.simulation._settings import ByName, by_name, number
from evenhand.simulation._strategic_result import Scenario, StrategicResult
from evenhand.simulation._weights import FeatureCosts, shift_weights, through_features
from evenhand.spelling import flag

_CURVE_POINTS = 120


@takes(STRATEGIC)
def simulate_strategic(
    data: Any = None,
    *,
    approve_at: Number | None = None,
    budget: ByName | None = None,
    cost: ByName | None = None,
    subsidy: ByName | None = None,
    feature_cost: ByName | None = None,
    false_approval_cost: Number = 1,
    max_score: Number | None = None,
    example: ExampleName | None = None,
    seed: int = 0,
    groups: Columns | None = None,
    score: Column | None = None,
    features: Any = None,
    outcome: YesNoColumn | None = None,
    qualified_at: Any = None,
    quality: Column | None = None,
    count: Column | None = None,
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
) -> StrategicResult:
    """Find who would game a threshold, what that costs whom, and what the institution can do about it.

    A person moves up to the threshold when distance × cost × (1 − subsidy) is within their budget, compared exactly.

    Parameters
    ----------
    data
        A path, a frame, or a `Population` from `read_population`. Without it, the ``example`` is used, with its own
        settings for those that are not given.
    features
        The weight of each column in a linear score, in place of ``score``.
    budget, cost
        What a person can spend, and the price of a point of score: one number, or a mapping from groups. At least one
        of the two is needed, and the other is then 1.
    subsidy
        By group, the share of its bill that the institution pays. By default, what lets all groups reach equally far.
    feature_cost
        By column, the price of a unit of that feature; ``"inf"`` for one that cannot be changed.

    Returns
    -------
    StrategicResult
        The same people without gaming, with it, and with a subsidy.

    Examples
    --------
    >>> simulate_strategic(example="small").gaming.today.overall.gaming.total
    4
    """
    reading = POPULATION.among(locals())
    if data is not None and example is not None:
        raise InputError(msg("Give a file or --example, not both."), field="example")
    if data is None or isinstance(data, Population):
        _refuse_columns(reading)
    if data is None:
        example = example or "small"
        preset = strategic_example(example, seed)
        data = preset.population
        approve_at = preset.approve_at if approve_at is None else approve_at
        budget = preset.budget if budget is None and cost is None else budget
        feature_cost = preset.feature_cost if feature_cost is None else feature_cost
    if approve_at is None:
        raise InputError(msg("Give today's threshold with --approve-at."), field="approve_at")
    if budget is None and cost is None:
        raise InputError(
            msg("Say how far people can game, with --budget or --cost, as in --budget A=0.15 --budget B=0.03."),
            field="budget",
        )
    threshold = number(approve_at, "approve_at", least=None)
    loss_ratio = number(false_approval_cost, "false_approval_cost", positive=True)
    population = data if isinstance(data, Population) else read_population(data, **reading)
    if 0 < 100 * (highest := max(population.score.floats())) < threshold:
        problem = msg(
            "The highest score is {high}, far below the threshold. Give it on the scores' scale or, if points mark "
            "thousands in the table, add --decimal comma.",
            high=highest,
        )
        raise InputError(problem, "approve_at")
    costs = _feature_costs(population, feature_cost)
    own_means = _means(population.groups, budget, cost)
    means = through_features(own_means, population.weights, costs) if costs else own_means
    helped = _levelled(means) if subsidy is None else _subsidised(population.groups, means, subsidy)

    ranked = RankedPopulation(population, population.score, _ceiling(population, threshold, max_score))

    def scenario(of: Sequence[Means]) -> Scenario:
        return Scenario(
            tuple(of), ranked.respond(threshold, of), ranked.lead(of, loss_ratio, threshold), ranked.separations(of)
        )

    gaming, scores = scenario(means), Scores(population, threshold)
    return StrategicResult(
        groups=population.groups,
        example=example,
        seed=int(seed) if example == "large" else None,
        sources=population.sources,
        left_out=population.left_out,
        notes=population.notes,
        false_approval_cost=loss_ratio,
        honest=scenario(honest(means)),
        gaming=gaming,
        subsidised=scenario(helped) if any(own.subsidy for own in helped) else None,
        levelling=subsidy is None,
        curve=tuple(ranked.respond(point, means) for point in _curve_thresholds(population, gaming)),
        goodhart=scores.decay(ranked, means),
        histogram=scores.histogram(means),
        feature_cost=costs,
        shifts=shift_weights(population, own_means, costs, loss_ratio) if costs else (),
    )


def _refuse_columns(columns: Mapping[str, Any]) -> None:
    for name, value in columns.items():
        if value is not None and value not in ([], (), {}):
            raise InputError(msg("{flag} describes a file of scores. Name the file too.", flag=flag(name)), field=name)


def _means(groups: Sequence[str], budget: ByName | None, cost: ByName | None) -> list[Means]:
    budgets = by_name(1 if budget is None else budget, groups, "budget")
    costs = by_name(1 if cost is None else cost, groups, "cost")
    return [Means(number(budgets[name], "budget"), number(costs[name], "cost", positive=True)) for name in groups]


def _subsidised(groups: Sequence[str], means: Sequence[Means], subsidy: ByName) -> list[Means]:
    shares = [number(share, "subsidy") for share in by_name(subsidy, groups, "subsidy", default=0).values()]
    if max(shares) >= 1:
        raise InputError(msg("--subsidy is a share of the bill, so it must be below 1, such as 0.5."), field="subsidy")
    return [replace(own, subsidy=share) for own, share in zip(means, shares, strict=True)]


def _levelled(means: Sequence[Means]) -> list[Means]:
    """No discount helps a group that has nothing to spend, so it gets none."""
    furthest = max(own.reach for own in means)
    return [replace(own, subsidy=1 - own.reach / furthest) if own.reach else own for own in means]


def _feature_costs(population: Population, given: ByName | None) -> FeatureCosts:
    if not population.features:
        if given:
            raise InputError(
                msg("--feature-cost is for a linear score. Give its weights with --feature COLUMN=WEIGHT."),
                field="feature_cost",
            )
        return {}
    costs = by_name({} if given is None else given, list(population.features), "feature_cost")
    return {
        name: None if cost in ("inf", inf) else number(cost, "feature_cost", positive=True)
        for name, cost in costs.items()
    }


def _ceiling(population: Population, threshold: Fraction, max_score: Number | None) -> Fraction | None:
    if max_score is None:
        return None
    if population.features:
        raise InputError(msg("A linear score has no fixed top. Leave out --max-score."), field="max_score")
    ceiling = number(max_score, "max_score", least=None)
    highest = max(threshold, Fraction(max(population.score.units), population.score.scale))
    if highest > ceiling:
        raise InputError(
            msg("--max-score must be at least {highest}, to cover every score and the threshold.", highest=highest),
            field="max_score",
        )
    return ceiling


def _curve_thresholds(population: Population, gaming: Scenario) -> list[Fraction]:
    """Round numbers across the scores that people can show, with today's threshold and the best."""
    marked = {gaming.today.threshold, gaming.lead.outcome.threshold}
    low = Fraction(min(population.score.units), population.score.scale)
    width = population.score.span + max(own.reach for own in gaming.means)
    if not width:
        return sorted(marked)
    power = Fraction(10) ** floor(log10(width.numerator) - log10(width.denominator * _CURVE_POINTS))
    step = next(power * factor for factor in (1, 2, 5, 10) if width <= power * factor * _CURVE_POINTS or factor == 10)
    return sorted(marked | {step * index for index in range(floor(low / step), ceil((low + width) / step) + 1)})
