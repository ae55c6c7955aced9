"""Files as the first release of each format stored them. They are never edited: a new format adds a file."""

import hashlib
import json
from pathlib import Path

import pytest

import evenhand
from evenhand.i18n._translator import _translations
from evenhand.mitigation import Policy, decide

HERE = Path(__file__).parent


def test_counts_1_audits_as_its_rows_do():
    saved = evenhand.audit(HERE / "counts-1.json").to_dict()
    columns = {"groups": ["sex", "age"], "score": "score", "outcome": "repaid", "count": "people", "weight": "weight"}
    fresh = evenhand.audit(HERE / "people.csv", bands={"age": [25]}, approve_at=0.5, control="branch", **columns)
    assert saved["breakdowns"] == fresh.to_dict()["breakdowns"]
    assert (saved["rows"]["read"], saved["rows"]["left_out"]) == (10, {"missing_score": 1})
    assert saved["breakdowns"][0]["groups"][0]["counts"] == {"tp": 40, "fp": 0, "fn": 20, "tn": 40}


def test_counts_2_audits_as_its_rows_do():
    columns = {"groups": "sex", "score": "score", "flag_below": 0.5, "outcome": "repaid=0", "count": "people"}
    fresh = evenhand.audit(HERE / "people.csv", id="age", **columns).to_dict()
    saved = evenhand.audit(HERE / "counts-2.json").to_dict()
    assert (saved["breakdowns"], saved["persons"]) == (fresh["breakdowns"], fresh["persons"])


@pytest.mark.parametrize("template", json.loads((HERE / "counts-notes.json").read_text(encoding="utf-8")))
def test_every_note_that_saved_counts_may_hold_still_has_its_turkish(template):
    # A note that is reworded or dropped keeps its old words in tables._saved.RETIRED_NOTES.
    assert _translations("tr").gettext(template) != template


def test_policy_1_gives_each_person_the_same_decision():
    policy, ids = Policy.load(HERE / "policy-1.json"), [f"P{number}" for number in range(50)]
    probability, decision = decide(policy, {"id": ids, "sex": ["M"] * 50, "score": [0.6] * 50}, id="id")
    draws = [int.from_bytes(hashlib.sha256(f"7:{name}".encode()).digest()[:6]) / 2**48 for name in ids]
    assert set(probability) == {0.8}
    assert list(decision) == [draw < 0.8 for draw in draws]
    assert list(decide(policy, {"id": [1, 2], "sex": ["F", "F"], "score": [0.39, 0.4]}, id="id")[1]) == [0, 1]


def test_policy_1_of_flags_is_described_by_the_rate_that_it_made_equal():
    policy = Policy.load(HERE / "policy-1-flag.json")
    assert (policy.criterion, policy.rules) == ("tpr_parity", Policy.load(HERE / "policy-1.json").rules)
    assert "True positive rate parity" in policy.summary()
    assert Policy.from_dict(policy.to_dict()) == policy


def test_policy_1_keeps_its_own_draws_for_ids_written_with_a_point():
    policy, ids = Policy.load(HERE / "policy-1.json"), [f"{number}.0" for number in range(50)]
    draws = [int.from_bytes(hashlib.sha256(f"7:{name}".encode()).digest()[:6]) / 2**48 for name in ids]
    for kept in (policy, Policy.from_dict(policy.to_dict())):
        decided = decide(kept, {"id": ids, "sex": ["M"] * 50, "score": [0.6] * 50}, id="id")
        assert list(decided.decision) == [draw < 0.8 for draw in draws]


def test_policy_2_keeps_its_limit_and_its_scale():
    policy = Policy.load(HERE / "policy-2.json")
    assert (policy.ratio_limit, policy.scores.lowest, policy.scores.highest) == (0.9, 0.2, 0.8)
    assert list(decide(policy, {"id": [1, 2], "sex": ["F", "F"], "score": [0.39, 0.4]}, id="id")[1]) == [0, 1]


def test_plan_1_keeps_its_settings_and_answers():
    result = evenhand.audit(plan=HERE / "plan-1.toml").to_dict()
    assert result["required"] == {"equal_opportunity": "violated", "four_fifths": "violated"}
    assert (result["settings"]["tolerance"], result["settings"]["min_group"]) == (0.1, 10)
    assert [group["n"] for group in result["breakdowns"][1]["groups"]] == [90, 113]
    assert [profile["name"] for profile in result["profiles"]] == ["oecd"]
    assert result["plan"]["personal_columns"] == {"sex": "To compare groups.", "age": None}
    assert {key for key, answer in result["plan"]["answers"].items() if answer} == {
        *("system.name", "system.purpose", "fairness.criterion", "fairness.consulted"),
        *("legal.risk_tier", "sign_off.date"),
    }


def test_scorecard_1_gives_the_same_points():
    result = evenhand.reasons(HERE / "scorecard-1.toml", values={"income": 20_000, "months": 6, "housing": "rent"})
    assert (result.total, result.refused) == (100 + 20 + 5 + 15, True)
    assert [reason["shortfall"] for reason in result.to_dict()["reasons"]] == [50 - 20, 25 - 5, 21 - 15]


def test_plan_2_names_its_kind_of_audit():
    planned = evenhand.audit_amounts(plan=HERE / "plan-2.toml").to_dict()
    columns = {"groups": "sex", "amount": "score", "count": "people", "control": ["branch", "age"], "as_number": "age"}
    direct = evenhand.audit_amounts(HERE / "people.csv", better="higher", exact=True, **columns)
    assert planned["breakdowns"] == direct.to_dict()["breakdowns"]
    assert planned["required"] == {"mean_parity": direct.verdict("mean_parity")}
