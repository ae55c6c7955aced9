"""Each promise, checked by a plain walk over the stretches rather than by the library's checker."""

import json
import math
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

from benchmarks.cake import is_envy_free, is_partition, noisy_land, worth
from evenhand import InputError, cut_cake
from evenhand.cake import PROTOCOLS, PiecewiseConstant, _protocols as protocols, _running as running
from tests.cake.people import QUARTERS, Liar, oracle_for, tables

PROPORTIONAL = ["last-diminisher", "moving-knife", "even-paz"]


@pytest.mark.parametrize("protocol", PROPORTIONAL)
@settings(max_examples=40)
@given(tables(1, 9))
def test_everyone_gets_a_fair_share_in_one_piece(protocol, rows):
    pieces = list(cut_cake(rows, protocol).pieces.values())
    assert is_partition(pieces)
    assert all(
        len(piece) == 1 and worth(row, piece) >= Fraction(1, len(rows)) for row, piece in zip(rows, pieces, strict=True)
    )


@pytest.mark.parametrize(("protocol", "people", "cuts"), [("cut-and-choose", 2, 1), ("selfridge-conway", 3, 5)])
@given(data=st.data())
def test_nobody_envies_and_cuts_are_few(protocol, people, cuts, data):
    rows = data.draw(tables(people, people))
    result = cut_cake(rows, protocol)
    pieces = list(result.pieces.values())
    assert is_partition(pieces)
    assert is_envy_free(rows, pieces)
    assert result.cuts <= result.queries["cut"] <= cuts


@pytest.mark.parametrize(
    ("rows", "kinds"),
    [
        ([[1, 1, 1], [2, 2, 1], [1, 1, 3]], "cut tie choose choose rest"),
        ([[1, 1, 1], [3, 2, 1], [9, 1, 1]], "cut trim choose choose rest cut choose choose rest"),
        ([[1, 1, 1], [3, 2, 1], [1, 1, 9]], "cut trim choose take-trimmed rest cut choose choose rest"),
    ],
)
def test_each_branch_of_selfridge_conway(rows, kinds):
    result = cut_cake(rows, "selfridge-conway")
    assert [step.kind for step in result.trace] == kinds.split()
    assert is_envy_free(rows, list(result.pieces.values()))


@pytest.mark.parametrize("name", ["cut-and-choose", "selfridge-conway", *PROPORTIONAL])
@given(data=st.data(), seed=st.integers(0, 10**6))
def test_an_honest_person_keeps_their_share_among_liars(name, data, seed):
    promise = PROTOCOLS[name]
    rows = data.draw(tables(promise.fewest, min(promise.most, 7)))
    honest = data.draw(st.integers(0, len(rows) - 1))
    oracle = oracle_for([row if at == honest else Liar(seed + at) for at, row in enumerate(rows)])
    division = getattr(protocols, name.replace("-", "_"))(oracle, [], oracle.people)
    values = [worth(rows[honest], division[person]) for person in oracle.people]
    assert is_partition(list(division.values()))
    assert values[honest] >= (max(values) if promise.fairness == "envy_free" else Fraction(1, len(rows)))


@pytest.mark.parametrize("n", [3, 8, 21, 64])
def test_queries_grow_as_theory_says(n):
    rows = [[1 + (person * 7 + at * at) % 11 for at in range(12)] for person in range(n)]
    asked = {protocol: len(cut_cake(rows, protocol).log) for protocol in PROPORTIONAL}
    assert asked["moving-knife"] == n * (n + 1) // 2 - 1
    assert n * (n - 1) // 2 <= asked["last-diminisher"] <= n * n
    assert n * math.floor(math.log2(n)) <= asked["even-paz"] <= 2 * n * math.ceil(math.log2(n))


@pytest.mark.parametrize("protocol", [*PROPORTIONAL, "selfridge-conway"])
def test_the_log_holds_every_question_that_was_put(protocol):
    asked = []

    class Watched(PiecewiseConstant):
        def value(self, *query):
            asked.append("eval")
            return super().value(*query)

        def cut(self, *query):
            asked.append("cut")
            return super().cut(*query)

    result = cut_cake({name: Watched(row) for name, row in QUARTERS.items()}, protocol)
    assert [query.kind for query in result.log] == asked
    assert all(worth(QUARTERS[query.person], [(query.start, query.end)]) == query.value for query in result.log)


def test_even_paz_serves_256_people_on_real_land(shared):
    rows = noisy_land(json.loads((shared / "data" / "nz_land_values.json").read_text()), 256)
    result = cut_cake(rows, "even-paz")
    pieces = list(result.pieces.values())
    assert is_partition(pieces)
    assert all(worth(rows[at], pieces[at]) >= Fraction(1, 256) for at in range(256))
    assert result.queries["cut"] == 256 * 8


def test_a_division_that_breaks_its_promise_is_never_returned(monkeypatch):
    monkeypatch.setitem(running._ASKING, "selfridge-conway", protocols.last_diminisher)
    with pytest.raises(AssertionError, match="fails its own check"):
        cut_cake(QUARTERS, "selfridge-conway")


@pytest.mark.parametrize(
    ("people", "protocol", "words"),
    [
        (3, "cut-and-choose", "exactly 2 people, not 3"),
        (2, "selfridge-conway", "exactly 3 people, not 2"),
        (9, "envy-free", "up to 8 people, not 9. Use `protocol.*best-envy-free"),
        (513, "even-paz", "at most 512 people"),
        (2, "even-pas", "Did you mean “even-paz”"),
    ],
)
def test_a_protocol_that_does_not_fit_is_refused(people, protocol, words):
    with pytest.raises(InputError, match=words):
        cut_cake([[1]] * people, protocol)


@pytest.mark.parametrize("protocol", ["even-paz", "envy-free", "best-envy-free"])
def test_the_time_limit_stops_a_run(protocol):
    with pytest.raises(InputError, match="Raise `time_limit") as caught:
        cut_cake(QUARTERS, protocol, time_limit=1e-9)
    assert caught.value.field == "time_limit"


@pytest.mark.parametrize("seconds", [-1, math.nan])
def test_a_time_limit_is_a_number_of_seconds(seconds):
    with pytest.raises(InputError, match=r"at least 0|needs a number"):
        cut_cake(QUARTERS, time_limit=seconds)
