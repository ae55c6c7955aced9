"""The stages of the completion. Ordinary inputs end before them, so the snapshots here are made to order."""

import random
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

from benchmarks.cake import is_envy_free, is_partition, seeded_values, worth
from evenhand import cut_cake
from evenhand.cake import WHOLE, PiecewiseConstant
from evenhand.cake._checks import check
from evenhand.cake._envy_free import StuckError, completion, envy_free
from evenhand.cake._envy_free.marks import Marks
from evenhand.cake._envy_free.near_exact import near_exact
from evenhand.cake._envy_free.sharing import Sharing
from evenhand.cake._pieces import joined
from evenhand.cake._steps import Step
from evenhand.i18n import Translator
from evenhand.reports.cake.story import tell
from evenhand.reports.cake.words import Wording
from tests.cake.people import Fractal, oracle_for, tables

OWN, RESIDUE = 10**9, 8

# A row for each person: whose pieces they mark. Every graph here but the last is strongly connected.
TWO_CAMPS = ["4", "4", "1", "1"]
ALL_DIFFERENT = ["34", "41", "12", "23"]
NESTED = ["34", "4", "", ""]
FIVE = ["345", "45", "5", "", "2"]
SINK = ["34", "34", "", ""]


def staged(patterns, seed=0):
    """People who have had one round for each pattern of marks, and differ over a residue at the end of the cake.

    A marked piece is worth half of one's own. The others are worth a hair less, which must be compensated.
    """
    draw, n = random.Random(seed), len(patterns[0])
    rows = [
        [
            OWN if k == i else OWN // 2 if str(k + 1) in pattern[i] else OWN - draw.randint(0, 99)
            for pattern in patterns
            for k in range(n)
        ]
        + [draw.randint(OWN // 10, OWN) for _ in range(RESIDUE)]
        for i in range(n)
    ]
    oracle, cells = oracle_for(rows), len(rows[0])
    state = Sharing(oracle, [], oracle.people, early_exit=False)
    snapshots = []
    for first in range(0, n * len(patterns), n):
        pieces = {k: ((Fraction(at, cells), Fraction(at + 1, cells)),) for at, k in enumerate(oracle.people, first)}
        snapshots.append(state.hand_out(pieces, [((Fraction(first + n, cells), Fraction(1)),)]))
    return rows, state, {"P1": snapshots}


def assert_outsiders_dominate(rows, state, group):
    pieces = {person: state.holdings(person) for person in state.people}
    assert is_partition([*pieces.values(), state.residue])
    assert 0 < len(group) < len(rows)
    for row, person in zip(rows, state.people, strict=True):
        valuation = PiecewiseConstant(row)
        for other, piece in pieces.items():
            at_worst = state.residue if person not in group and other in group else ()
            assert valuation.worth(pieces[person]) >= valuation.worth(piece + at_worst)


def kinds(trace):
    return [step.kind for step in trace]


@pytest.mark.parametrize("seed", [2, 6, 18])
def test_stage_1_on_nearly_identical_values_uses_up_the_residue(seed):
    rows = seeded_values(seed, people=4)
    oracle, trace = oracle_for(rows), []
    pieces = list(envy_free(oracle, trace, oracle.people, early_exit=False).values())
    assert "snapshots" in kinds(trace)
    assert is_partition(pieces)
    assert is_envy_free(rows, pieces)


def test_stages_1_and_2_in_full_on_a_residue_that_never_runs_out():
    people = [Fractal(f"0{letter}") for letter in "abcd"]
    oracle, trace = oracle_for(people), []
    division = envy_free(oracle, trace, oracle.people, early_exit=False)
    end_of_stage_1 = kinds(trace).index("snapshots")
    assert trace[end_of_stage_1].count == 4 * 12**2
    assert kinds(trace[:end_of_stage_1]).count("core") > 4 * 12**2, "some bonus was neither small nor large"
    assert trace[end_of_stage_1 + 1].kind == "sink"
    checks = check(dict(zip(oracle.people, people, strict=True)), division, oracle.deadline)
    assert not any(checks.witnesses.values())


def test_stage_2_leaves_the_residue_to_those_outside_a_sink():
    rows, state, snapshots = staged([SINK] * 12)
    group = completion.dominated_group(state, snapshots)
    assert (state.trace[1].kind, state.trace[1].people, group) == ("sink", ("P1", "P2"), ("P3", "P4"))
    assert_outsiders_dominate(rows, state, group)


def test_stage_2_sets_aside_a_snapshot_with_scarce_witnesses():
    rows, state, snapshots = staged([["234", "4", "1", "1"]] + [TWO_CAMPS] * 12)
    group = completion.dominated_group(state, snapshots)
    assert "sink" not in kinds(state.trace)
    assert_outsiders_dominate(rows, state, group)


@pytest.mark.parametrize(
    ("patterns", "classes"),
    [
        ([TWO_CAMPS] * 12, 2),
        ([ALL_DIFFERENT] * 12, 4),
        ([NESTED] * 12, 3),
        ([TWO_CAMPS, NESTED] * 12, 3),
        ([FIVE] * 20, 5),
    ],
)
def test_stage_3_puts_a_margin_between_classes(patterns, classes, monkeypatch):
    rows, state, snapshots = staged(patterns)
    margins, before = Marks(state).margin, {person: state.holdings(person) for person in state.people}
    exchange, seen = completion.exchange, {}

    def watched(*arguments):
        seen["classes"] = exchange(*arguments)
        seen["pieces"] = {person: state.holdings(person) for person in state.people}
        return seen["classes"]

    monkeypatch.setattr(completion, "exchange", watched)
    group = completion.dominated_group(state, snapshots)
    assert len(seen["classes"]) == classes
    assert any(joined([before[person], piece]) != piece for person, piece in seen["pieces"].items()), "a swap was made"
    for row, person in zip(rows, state.people, strict=True):
        values = {other: PiecewiseConstant(row).worth(piece) for other, piece in seen["pieces"].items()}
        (own_class,) = (found for found in seen["classes"] if person in found)
        assert values[person] == max(values.values()) >= worth(row, before[person])
        assert all(values[person] - values[other] >= margins[person] > 0 for other in values if other not in own_class)
    assert_outsiders_dominate(rows, state, group)


def test_a_run_through_stage_3_ends_complete_and_envy_free(monkeypatch):
    rows, state, snapshots = staged([TWO_CAMPS] * 12)
    monkeypatch.setattr(completion, "Sharing", lambda *_, **__: state)
    monkeypatch.setattr(completion, "take_snapshots", lambda _: snapshots)
    pieces = list(envy_free(state.oracle, state.trace, state.people).values())
    assert "exchange" in kinds(state.trace)
    assert is_partition(pieces)
    assert is_envy_free(rows, pieces)


def test_a_group_that_is_not_dominated_is_never_given_the_residue():
    _, state, _ = staged([TWO_CAMPS] * 12)
    with pytest.raises(StuckError, match="outsiders dominate"):
        state.narrow_to(["P1", "P2"])


@settings(max_examples=15)
@given(tables(1, 4), st.lists(st.integers(1, 50), min_size=1, max_size=5))
def test_everyone_nearly_agrees_on_a_near_exact_cut(rows, weights):
    oracle, error = oracle_for(rows), Fraction(1, 10**4)
    shares = [Fraction(weight, sum(weights)) for weight in weights]
    parts = near_exact(oracle, oracle.people, WHOLE, shares, error)
    assert is_partition(parts)
    assert all(
        abs(worth(row, part) - share) <= error for row in rows for part, share in zip(parts, shares, strict=True)
    )


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (Step("snapshots", count=576), "After 576 recorded rounds"),
        (Step("sink", people=("P1", "P2")), "gives P1 and P2 a large lead"),
        (Step("exchange", count=3), "each of 3 groups"),
    ],
)
def test_each_stage_has_its_sentence(step, words):
    result = cut_cake([[1], [1]])
    assert words in tell(step, result, Wording(result.axis, Translator()))
