"""Classes, rankings, funnels and segments give the same result in every engine."""

import numpy as np
import pytest

import evenhand

RNG = np.random.default_rng(0)
PERSON = RNG.integers(0, 60, 240)
TABLE = {
    "who": [f"p{n}" for n in PERSON],
    "g": ["AB"[n % 2] for n in PERSON],
    "q": [f"q{n // 8}" for n in range(240)],
    "r": [n % 8 + 1 for n in range(240)],
    "a": RNG.choice(["low", "mid", "high"], 240).tolist(),
    "p": RNG.choice(["low", "mid", "high"], 240).tolist(),
    "w": RNG.integers(1, 4, 240).tolist(),
}


def figures(data):
    shared = {"groups": "g", "id": "who", "weight": "w"}
    audits = (
        evenhand.audit_classes(data, predicted="p", actual="a", **shared),
        evenhand.audit_ranking(data, query="q", rank="r", **shared),
        evenhand.audit_funnel(data, reached="p=low,mid,high", **shared),
    )
    within = evenhand.audit(data, approved="p=high", negative="p=low,mid", within="a", **shared).within
    breakdowns = [*(audit.breakdowns[0] for audit in audits), *within.common, within.segments[0].breakdowns[0]]
    return [
        end for each in breakdowns for found in each.criteria.values() for end in (found.value, found.low, found.high)
    ]


@pytest.mark.parametrize("engine", ["pandas", "parquet", "streamed-csv", "spark"], indirect=True)
def test_every_engine_agrees(engine):
    assert figures(engine(TABLE)) == pytest.approx(figures(TABLE))
