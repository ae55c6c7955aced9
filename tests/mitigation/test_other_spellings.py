"""A policy that is fitted on one program's file, and applied to another's."""

import json
from fractions import Fraction
from hashlib import sha256

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.errors import InputError
from evenhand.governance.reasons._scorecard import Band
from evenhand.mitigation import Policy, apply_policy, fit_policy
from evenhand.mitigation._draws import draws

RNG, SIZE = np.random.default_rng(1), 600
LOANS = pd.DataFrame({"id": range(700, 700 + SIZE), "grade": ["0610", "0720"] * 300})
LOANS["score"] = (RNG.integers(1, 8, SIZE) / 10 + 0.01 + 0.2 * (LOANS.index % 2)).round(2)
LOANS["repaid"] = RNG.random(SIZE) < LOANS.score
WIDENED = LOANS.assign(score=LOANS.score.astype("float32").astype(float))
SCORED = {"groups": "grade", "score": "score", "outcome": "repaid"}


def fitted(table):
    return fit_policy(
        table, **SCORED, approve_at=0.5, criterion="demographic_parity", tolerance=0.01, in_sample=True
    ).policy


@pytest.fixture(scope="module")
def policy():
    return fitted(LOANS)


@pytest.fixture
def decided(tmp_path):
    def apply(policy, table, **options):
        apply_policy(policy, table, id="id", out=tmp_path / "out.csv", **options)
        return pd.read_csv(tmp_path / "out.csv")[["probability", "decision"]]

    return apply


@pytest.mark.parametrize(
    "spell", ["{:.3f}".format, "{},000".format, "{:.3E}".format, lambda id: f"{id:.3E}".replace("+0", "")]
)
def test_an_id_that_is_written_as_a_number_draws_the_same_lot(policy, decided, spell):
    plain = decided(policy, LOANS)
    assert plain.probability.between(0, 1, inclusive="neither").sum() > 20
    assert decided(policy, LOANS.assign(id=LOANS.id.map(spell))).equals(plain)


@pytest.mark.parametrize("digits", [10, 15])
def test_widened_scores_meet_the_same_steps(policy, decided, digits):
    plain, widened = decided(policy, LOANS), WIDENED.round({"score": digits})
    assert decided(policy, widened).equals(plain)
    assert decided(fitted(widened), LOANS).equals(plain)


def test_an_audit_refuses_widened_scores_only_where_a_decision_would_move():
    with pytest.raises(InputError, match="an export has lengthened"):
        evenhand.audit(WIDENED, **SCORED, approve_at=0.41)
    approved = [evenhand.audit(table, **SCORED, approve_at=0.31).table for table in (WIDENED, LOANS)]
    assert len({table.people[table.decision == 1].sum() for table in approved}) == 1


def test_an_audit_refuses_widened_numbers_only_where_they_would_change_bands():
    def sizes(table, edge):
        found = evenhand.audit(table, groups="score", bands={"score": [edge]}, approved="repaid")
        return [group["n"] for group in found.to_dict()["breakdowns"][0]["groups"]]

    with pytest.raises(InputError, match="an export has lengthened"):
        sizes(WIDENED, 0.31)
    assert sizes(WIDENED, 0.41) == [(LOANS.score <= 0.41).sum(), (LOANS.score > 0.41).sum()]


def test_a_widened_value_stays_in_its_band():
    band = Band(Fraction("0.3"), closed=True, points=Fraction(1))
    assert [band.holds(Fraction(text)) for text in ("0.300000011920929", "0.3", "0.30000002")] == [True, True, False]


@pytest.mark.parametrize("otherwise", ["stop", "today"])
@pytest.mark.parametrize("labels", [["610", "0720"], ["WAHR", "FALSCH"]])
def test_a_respelled_group_does_not_go_without_its_rule(policy, decided, labels, otherwise):
    with pytest.raises(InputError, match="Spell the groups as the policy does"):
        decided(policy, LOANS.assign(grade=labels * 300), otherwise=otherwise)


@pytest.mark.parametrize(("first", "insist"), [("0610", False), ("0888", True)])
def test_a_new_group_still_gets_todays_rule(policy, decided, first, insist):
    found = decided(policy, LOANS.assign(grade=[first, "0999"] * 300), otherwise="today", insist=insist)
    assert found.decision[1::2].tolist() == (LOANS.score[1::2] >= 0.5).tolist()


def test_a_lost_letter_makes_no_second_group():
    with pytest.raises(InputError, match="would count as different values"):
        evenhand.audit(LOANS.assign(grade=["Kadın", "Erkek", "Kad?n"] * 200), **SCORED, approve_at=0.5)


def test_ids_that_may_have_decimals_or_thousands_draw_no_lot(policy, decided):
    with pytest.raises(InputError, match="the lot would differ"):
        decided(policy, LOANS.assign(id=[f"{at + 1}.000" for at in range(SIZE)]))


def test_a_policy_has_one_rule_for_a_number_but_opens_with_rs_spelling_beside_it(policy, tmp_path):
    def opened(*labels):
        stored = policy.to_dict()
        for rule, label in zip(stored["rules"], labels, strict=True):
            rule["group"] = [label]
        (path := tmp_path / "policy.json").write_text(json.dumps(stored))
        return Policy.load(path)

    with pytest.raises(InputError, match=r"rules\[1\]\.group"):
        opened("1", "1.0")
    assert list(opened("1e+05", "100000").rules) == [("1e+05",), ("100000",)]
    with pytest.raises(InputError, match="two rules for “100000”"):
        opened("1e+05", "100000").group_named(("100000",))
    assert opened("1e+05", "7").group_named(("100000",)) == ("1e+05",)


@pytest.mark.parametrize(
    ("plain", "others"),
    [
        ("1000003", ['="1000003"', "'1000003", "1,000,003.00", "1.000.003,00", "1000003."]),
        (UUID := "0f8fad5b-d9cb-469f-a165-70867728950e", [UUID.upper(), f"{{{UUID.upper()}}}"]),
    ],
)
def test_an_id_draws_one_lot_however_it_is_exported(plain, others):
    expected = int.from_bytes(sha256(f"7:{plain}".encode()).digest()[:6]) / 2**48
    assert set(draws(others, 7)) == {expected}
