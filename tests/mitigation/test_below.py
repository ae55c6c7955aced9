"""Policies for a score where low is the positive decision, and for people with several rows."""

import numpy as np
import pandas as pd
import pytest

from evenhand.mitigation import Policy, TooFewPeopleError, decide, fit_policy

COLUMNS = {"groups": "group", "score": "score", "outcome": "outcome"}


def scored(size):
    rng = np.random.default_rng(0)
    group = rng.choice(["a", "b"], size)
    score = (rng.integers(10, 80, size) + 15 * (group == "a")).astype(float)
    return pd.DataFrame({"id": range(size), "group": group, "score": score, "outcome": rng.random(size) < score / 100})


@pytest.mark.parametrize("way", ["approve", "flag"])
@pytest.mark.parametrize("criterion", ["demographic_parity", "equalized_odds"])
def test_a_policy_from_below_decides_as_its_mirror_image(way, criterion):
    high = scored(1500)
    low = high.assign(score=100 - high.score)
    options = COLUMNS | {"criterion": criterion, "in_sample": True, "tolerance": 0.01}
    ours, theirs = (
        fit_policy(low, **options, **{f"{way}_below": 50.5}),
        fit_policy(high, **options, **{f"{way}_at": 50}),
    )
    policy = Policy.from_dict(ours.policy.to_dict())
    assert ours.criteria == theirs.criteria
    assert list(decide(policy, low, id="id").probability) == list(decide(theirs.policy, high, id="id").probability)
    strangers = {"id": [1, 2], "group": ["c", "c"], "score": [50, 51]}
    assert list(decide(policy, strangers, id="id", otherwise="today").decision) == [1, 0]


def test_copies_of_a_few_people_support_no_promise():
    rows, options = pd.concat([scored(100)] * 100), COLUMNS | {"approve_at": 50, "criterion": "equalized_odds"}
    assert fit_policy(rows, insist=True, **options).policy.confidence == 0.95
    with pytest.raises(TooFewPeopleError):
        fit_policy(rows, id="id", **options)
