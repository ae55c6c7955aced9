"""The lottery and the bisection, against figures that were worked out by hand."""

from fractions import Fraction

import pytest

from evenhand import InputError
from evenhand.cake import Bisected
from evenhand.simulation import simulate_bisection, simulate_lottery


@pytest.mark.parametrize(
    ("chance", "tpr", "false_approvals", "accuracy"),
    [
        (0, "0.5", "4", "0.8"),
        (0.2, "0.6", "16.8", "0.704"),
        (0.4, "0.7", "29.6", "0.608"),
        (0.6, "0.8", "42.4", "0.512"),
    ],
)
def test_a_chance_is_tried_on_the_loan_model(chance, tpr, false_approvals, accuracy):
    rates = simulate_lottery(chance).after.rates
    expected = Fraction(tpr), Fraction(false_approvals) / 68, Fraction(accuracy)
    assert (rates["tpr"], rates["fpr"], rates["accuracy"]) == expected


@pytest.mark.parametrize("rate", ["selection", "tpr", "fpr"])
def test_the_chance_that_is_named_for_a_rate_makes_it_equal(rate):
    result = simulate_lottery(simulate_lottery().chance_for_equal(rate))
    assert result.after.rates[rate] == result.before["A"].rates[rate]


def test_a_bisection_shows_the_steps_that_a_protocol_takes():
    result = simulate_bisection([1, 3], steps=8)
    assert [(step["asked"], step["value"]) for step in result.to_records()[:3]] == [
        (0.5, 0.25),
        (0.75, 0.625),
        (0.625, 0.4375),
    ]
    assert (result.cut, result.true_cut, result.error_bound) == (0.666015625, Fraction(2, 3), 2**-9)
    assert result.cut == Bisected(lambda _, end: end / 2 + max(end - 0.5, 0), 8).cut(0, 0.5)


def test_the_commands(run):
    assert "51.2%" in run("simulate", "lottery", "--chance", "0.6").out
    assert "0,666015625" in run("simulate", "bisection", "--worths", "1,3", "--lang", "tr").out
    assert len(run("simulate", "bisection", "--steps", "3", "--json").json["steps"]) == 3


@pytest.mark.parametrize("given", [{"share": 0}, {"share": 2}, {"steps": 0}, {"worths": "1,x"}, {"worths": "0,0"}])
def test_a_bisection_that_cannot_be_made_is_refused(given):
    with pytest.raises(InputError):
        simulate_bisection(**given)
