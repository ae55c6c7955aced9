"""The declined are recorded as not having repaid, but for some who got their loan after all."""

import numpy as np
import pytest

import evenhand
from evenhand.errors import InputError
from evenhand.mitigation import fit_policy
from evenhand.tables import load_counts, save_counts
from tests.auditing.overrides import loans, opportunity

COLUMNS = {"groups": "g", "outcome": "repaid"}


@pytest.mark.parametrize(("overridden", "handicap"), [(0.1, 0.3), (0.15, 0.25), (0.3, 0.17)])
@pytest.mark.parametrize(("scored", "verdict"), [(True, "undefined"), (False, "inconclusive")])
def test_overrides_hide_no_gap(overridden, handicap, scored, verdict):
    truth, recorded = (loans(0, auc=0.85, handicap=handicap, overridden=share) for share in (1, overridden))
    approved = [truth["approved"][truth["repaid"] & (truth["g"] == group)].mean() for group in (False, True)]
    assert approved[0] - approved[1] > 0.05
    assert opportunity(recorded, scored=scored, real_outcomes=True) == "met"
    assert opportunity(recorded, scored=scored) == verdict


def test_the_same_facts_as_flags_and_defaults_are_doubted_too():
    table = loans(0, handicap=0.3, overridden=0.1)
    table |= {"defaulted": ~table["repaid"], "risk": -table["points"] - 1}
    for decision, verdict in (
        ({"flagged": "approved=false"}, "inconclusive"),
        ({"score": "risk", "flag_at": -600}, "undefined"),
    ):
        result = evenhand.audit(table, groups="g", outcome="defaulted", require="equal_opportunity", **decision)
        assert (result.verdict("equal_opportunity"), "--real-outcomes" in result.summary()) == (verdict, True)


def test_the_declined_recorded_as_not_in_default_show_in_the_score():
    table = loans(0, overridden=0.2)
    table["repaid"] |= ~table["seen"]
    assert opportunity(table, scored=True) == "undefined"


def test_a_jump_is_found_where_the_loans_were_cut_and_not_only_at_the_threshold():
    result = evenhand.audit(loans(0, overridden=0.2), **COLUMNS, score="points", approve_at=630)
    unknown = result.table.bins.edges[result.table.bin[result.table.outcome < 0]]
    assert (result.verdict("equal_opportunity"), unknown.max()) == ("undefined", 599)


@pytest.mark.parametrize("auc", [0.6, 0.8, 0.95])
@pytest.mark.parametrize("scored", [True, False])
def test_an_honest_model_passes(auc, scored):
    assert opportunity(loans(1, auc=auc, repaying=(0.8, 0.65), approved=0.5), scored=scored) == "met"


def test_a_gradual_score_vouches_for_a_very_accurate_model():
    table = loans(1, auc=0.98, repaying=(0.8, 0.55), approved=0.7, size=50_000, handicap=0.2)
    assert [opportunity(table, scored=scored) for scored in (True, False)] == ["met", "inconclusive"]


@pytest.mark.parametrize(("tpr", "fpr"), [(0.9, 0.1), (0.95, 0.05), (0.95, 0.2)])
@pytest.mark.parametrize(
    "decision", [{"approved": "d", "outcome": "repaid"}, {"flagged": "d=0", "outcome": "repaid=0"}]
)
def test_an_accurate_model_with_equal_odds_passes_whatever_the_base_rates(tpr, fpr, decision):
    cells = [
        {"g": group, "repaid": repaid, "d": approved, "n": round(people * (rate if approved else 1 - rate))}
        for group, good in (("A", 7000), ("B", 4000))
        for repaid, people, rate in ((1, good, tpr), (0, 10_000 - good, fpr))
        for approved in (0, 1)
    ]
    assert evenhand.audit(cells, groups="g", count="n", **decision).verdict("equalized_odds") == "met"


def test_a_gap_between_calibrated_scores_is_no_jump():
    rng = np.random.default_rng(0)
    chance = np.where(rng.random(20_000) < 0.5, rng.uniform(0.05, 0.2, 20_000), rng.uniform(0.7, 0.9, 20_000))
    table = {"g": rng.random(20_000) < 0.5, "p": chance, "repaid": rng.random(20_000) < chance}
    assert evenhand.audit(table, **COLUMNS, score="p", approve_at=0.5).verdict("equal_opportunity") == "met"


def test_saved_counts_keep_what_was_set_aside_and_what_was_doubted(tmp_path):
    table, path = loans(0, handicap=0.3, overridden=0.1), tmp_path / "counts.json"
    save_counts(evenhand.audit(table, **COLUMNS, score="points", approve_at=600).table, path)
    assert load_counts(path).outcomes_set_aside
    with pytest.raises(InputError, match="Count the rows again"):
        evenhand.audit(path, real_outcomes=True)
    save_counts(evenhand.audit(table, **COLUMNS, approved="approved").table, path)
    verdicts = [evenhand.audit(path, real_outcomes=real).verdict("equal_opportunity") for real in (False, True)]
    assert verdicts == ["inconclusive", "met"]


def test_no_policy_is_fitted_to_such_outcomes():
    with pytest.raises(InputError, match="no outcome is known"):
        fit_policy(loans(0, overridden=0.1), **COLUMNS, score="points", approve_at=600, criterion="equal_opportunity")


def test_a_new_version_is_not_cleared_by_such_outcomes():
    # The new version also approves some of the better treated group, whose outcomes nobody saw.
    table = loans(0, handicap=0.3, overridden=0.08)
    table["new"] = table["approved"] | (~table["g"] & (table["points"] >= 590))
    found = [
        evenhand.compare(table, **COLUMNS, approved="new", before="approved", real_outcomes=real)
        for real in (True, False)
    ]
    assert [each.verdict("equal_opportunity") for each in found] == ["met", "inconclusive"]
