"""Simulated tables with several rows for each person. The benchmarks run the same code at greater length."""

import numpy as np

from evenhand.auditing import AuditSettings, group_by, judge, tally
from evenhand.tables import CountSpec, count_table

ROWS = {
    "even": lambda rng, people: np.full(people, 10),
    "uneven": lambda rng, people: rng.geometric(0.1, people),
    "heavy-tailed": lambda rng, people: np.ceil(rng.lognormal(1, 1.5, people)).astype(int),
}


def parity(rng, rates, people, rows, correlation, id="id"):
    """The verdict on parity. Each person has a chance of their own, whose mean is their group's rate."""
    rate, strength = np.repeat(rates, people), 1 / correlation - 1
    visits = ROWS[rows](rng, len(rate))
    hits = rng.binomial(visits, rng.beta(rate * strength, (1 - rate) * strength))
    person = np.tile(np.arange(len(rate)), 2)
    columns = {
        "id": person,
        "g": person // people,
        "d": np.repeat([1, 0], len(rate)),
        "n": np.append(hits, visits - hits),
    }
    table = count_table(columns, CountSpec.from_options(groups="g", approved="d", count="n", id=id))
    found = judge(tally(table, group_by(table, [0])), AuditSettings(), names=["demographic_parity"], advise=False)
    return found["demographic_parity"].verdict


def verdict_share(runs, verdict, *design, **options):
    rng = np.random.default_rng(0)
    return sum(parity(rng, *design, **options) == verdict for _ in range(runs)) / runs
