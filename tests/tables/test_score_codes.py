"""A code for "no score" is not read as a score."""

import numpy as np
import pytest

from evenhand import audit
from evenhand.errors import InputError
from evenhand.mitigation import decide, fit_policy

SIZE = 4000
RANDOM = np.random.default_rng(0)
CHANCES, NORMAL = RANDOM.random(SIZE), RANDOM.normal(size=SIZE)
POINTS = RANDOM.integers(300, 851, SIZE)


def table(scores, code=None, people=200):
    scores = np.array(scores, float)
    if code is not None:
        scores[:people] = code
    return {"id": np.arange(SIZE), "g": ["A", "B"] * (SIZE // 2), "s": scores}


def audited(data, **options):
    return audit(data, groups="g", score="s", approve_at=float(np.quantile(data["s"], 0.7)), **options)


@pytest.mark.parametrize(
    ("scores", "code", "people"),
    [
        *((CHANCES, code, 200) for code in (-1, -9, 99, 999)),
        *((POINTS, code, 200) for code in (-1, -99, 0, 999, 9999)),
        (CHANCES.round(1), -1, 200),
        (CHANCES, -1, 1),
        (CHANCES, 9999, 1),
        (NORMAL, -999, 200),
        (np.ceil(10 * CHANCES), 99, 200),
    ],
)
def test_a_far_code_is_refused(scores, code, people):
    data = table(scores, code, people)
    with pytest.raises(InputError, match=rf"s={code}\b.*insist"):
        audited(data)
    assert audited(data, missing=f"s={code}").table.rows.used == SIZE - people
    assert audited(data, insist=True).table.rows.used == SIZE


@pytest.mark.parametrize(
    "data",
    [
        table(np.ceil(10 * CHANCES)),
        table(np.floor(6 * CHANCES) - 1),
        table(100 * np.floor(6 * CHANCES)),
        table(NORMAL),
        table(NORMAL.clip(-1, 1)),
        table((4 * NORMAL).clip(-9, 9)),
        table(CHANCES, 0, 2000),
        table(0.5 + CHANCES / 2, 0, 2000),
        table(np.exp(6 + NORMAL), 0, 2000),
        table(np.exp(4 + NORMAL).round().clip(0, 999)),
        table(600 + 70 * NORMAL, 0, 1),
        table((50 + 6 * NORMAL).round(), 99, 10),
    ],
)
def test_ordinary_scales_run(data):
    assert audited(data).table.rows.used == SIZE


@pytest.mark.parametrize(("scores", "code"), [(CHANCES, -1), (POINTS, 0), (POINTS, 999)])
def test_a_policy_does_not_decide_a_code(scores, code):
    paid = np.random.default_rng(1).random(SIZE) < (scores - scores.min()) / np.ptp(scores)
    options = {"groups": "g", "score": "s", "approve_at": float(np.median(scores)), "outcome": "paid"}
    policy = fit_policy(table(scores) | {"paid": paid}, **options, criterion="four_fifths", in_sample=True).policy
    new = table(scores, code, 1)
    with pytest.raises(InputError, match=rf"s={code}\b.*insist"):
        decide(policy, new, id="id")
    blank = np.isnan(decide(policy, new, id="id", missing=f"s={code}", otherwise="blank").decision)
    assert np.flatnonzero(blank).tolist() == [0]
    assert not np.isnan(decide(policy, new, id="id", insist=True).decision).any()


def test_two_clumps_of_scores_are_no_codes(count):
    scores = [*range(10, 20), *range(90, 100)] * 10
    assert count({"g": list("ab") * 100, "s": scores}, score="s", approve_at=50).people.sum() == 200
