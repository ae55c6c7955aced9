"""A probability's threshold does not divide scores out of five or ten."""

import numpy as np
import pytest

import evenhand
from evenhand.errors import InputError


def audit_of(scores, **deciding):
    return evenhand.audit({"g": np.arange(len(scores)) % 2, "s": scores}, groups="g", score="s", **deciding)


@pytest.mark.parametrize("deciding", ["approve_at", "flag_at", "approve_below"])
@pytest.mark.parametrize("scores", [range(11), range(6), range(1, 11), range(3), np.arange(101) / 10])
def test_a_half_is_refused_on_a_scale_of_points(scores, deciding):
    with pytest.raises(InputError, match="on the scores' scale"):
        audit_of(np.repeat(scores, 10), **{deciding: 0.5})


@pytest.mark.parametrize(
    ("scores", "options", "share"),
    [
        ([0, 1], {"flag_at": 0.5}, 0.5),
        ([0, 0, 1, 7], {"flag_at": 1}, 0.5),
        ([0, 0, 1, 7], {"flag_at": 0.5, "insist": True}, 0.5),
        ([0, 1, 2, 3], {"flag_at": 2.5}, 0.25),
        ([0.1, 0.3, 1.2, 6.5], {"flag_at": 0.5}, 0.5),
        ([-2, 0, 1, 2], {"flag_at": 0.5}, 0.5),
    ],
)
def test_what_is_meant_can_still_be_said(scores, options, share):
    table = audit_of(np.repeat(scores, 10), **options).table
    assert np.average(table.decision, weights=table.people) == share
