"""Made-up populations to try the strategic simulation on, each with settings that show the effect."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, get_args

import numpy as np

from evenhand.errors import check_choice
from evenhand.options import SEED
from evenhand.simulation._population import Exact, Population

ExampleName = Literal["small", "large"]

_SMALL_SCORES = (35, 42, 48, 54, 58, 63, 68, 72, 78, 85)
_LARGE_GROUP = 1_000
_BAR = Fraction("0.6")


@dataclass(frozen=True)
class Example:
    """A population, and the settings that apply to it unless others are given."""

    population: Population
    approve_at: Fraction
    budget: Mapping[str, Fraction]
    feature_cost: Mapping[str, Fraction] = field(default_factory=dict)


def strategic_example(name: ExampleName = "small", seed: int = 0) -> Example:
    """``"small"`` has twenty people, few enough to check by hand. ``"large"`` has 2,000, drawn from the seed.

    In both, the groups are equally able, and A has five times the budget of B.

    Parameters
    ----------
    name
        "small" or "large".
    seed
        Draws the large one.

    Returns
    -------
    Example
        Its population, and its default settings.

    Examples
    --------
    >>> strategic_example("small").population.groups
    ('A', 'B')
    """
    check_choice(name, get_args(ExampleName), "example")
    budget = {"A": Fraction("0.15"), "B": Fraction("0.03")}
    if name == "small":
        return Example(_small(), _BAR, budget)
    costs = {"interview": Fraction("0.6"), "work_sample": Fraction(3)}
    return Example(_large(SEED.checked(seed)), _BAR, budget, costs)


def _small() -> Population:
    score = Exact(_SMALL_SCORES * 2, 100)
    size = len(_SMALL_SCORES)
    return Population(("A", "B"), [0] * size + [1] * size, [1] * 2 * size, score, score.at_least(_BAR), score.floats())


def _large(seed: int) -> Population:
    """The interview measures quality more closely than the work sample does, but is far cheaper to coach for."""
    random = np.random.default_rng(seed)
    quality = random.beta(7, 6, size=2 * _LARGE_GROUP)
    features = {
        name: Exact(np.rint(100 * random.normal(quality, noise).clip(0, 1)).astype(int).tolist(), 100)
        for name, noise in (("interview", 0.05), ("work_sample", 0.07))
    }
    weights = {"interview": Fraction("0.6"), "work_sample": Fraction("0.4")}
    return Population(
        groups=("A", "B"),
        group=[0] * _LARGE_GROUP + [1] * _LARGE_GROUP,
        people=[1] * 2 * _LARGE_GROUP,
        score=Exact.weighted_sum(list(features.values()), weights.values()),
        qualified=(quality >= float(_BAR)).tolist(),
        quality=quality.tolist(),
        features=features,
        weights=weights,
    )
