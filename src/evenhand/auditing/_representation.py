"""Each group's share of the table, against its share of a population."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evenhand.auditing._repeats import effective_size
from evenhand.auditing._tally import Kind, Tally
from evenhand.stats import clopper_pearson


@dataclass(frozen=True)
class Share:
    label: str
    n: int
    #: Of the people whose group is known. The intervals hold for all groups at once.
    value: float
    low: float
    high: float
    population: float
    finding: Literal["under", "over", "consistent"]


def representation(tally: Tally, population: Mapping[str, float], alpha: float) -> tuple[Share, ...]:
    """``population`` gives a size or share, on any scale, for every known group and perhaps for absent ones."""
    known = {group[0]: index for index, group in enumerate(tally.groups) if group[0] is not None}
    people, weight, squared = tally.among(Kind.ANY)
    total = weight[list(known.values())].sum()
    if not total:
        return ()
    values = [min(weight[known[label]] / total, 1) if label in known else 0.0 for label in population]
    size = effective_size(total, squared[list(known.values())].sum())
    # With two groups, one share settles the other, so there is one claim.
    claims = 1 if len(population) == 2 else len(population)
    rows = np.stack(clopper_pearson(values, size, alpha / claims), axis=1).tolist()
    everyone = sum(population.values())

    def share(label: str, value: float, low: float, high: float) -> Share:
        expected = population[label] / everyone
        n = int(people[known[label]]) if label in known else 0
        return Share(
            label,
            n,
            value,
            low,
            high,
            expected,
            "under" if high < expected else "over" if low > expected else "consistent",
        )

    return tuple(share(label, *row) for label, row in zip(population, rows, strict=True))
