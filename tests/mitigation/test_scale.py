"""A policy decides only scores like those that it was fitted to, and only from outcomes that can be trusted."""

import json
from dataclasses import replace

import numpy as np
import pytest

from evenhand.errors import InputError
from evenhand.mitigation import Policy, decide, fit_policy
from evenhand.mitigation._policy import Rule

RNG = np.random.default_rng(0)
GROUP, CHANCE = RNG.choice(["A", "B"], 2000), RNG.beta(3, 3, 2000).round(3)
REPAID = RNG.random(2000) < CHANCE
COLUMNS = {"groups": "g", "score": "s", "outcome": "y", "in_sample": True}


def fitted(scale):
    table = {"g": GROUP, "s": CHANCE * scale, "y": REPAID}
    return fit_policy(table, **COLUMNS, approve_at=scale / 2, criterion="demographic_parity").policy


def batch(scores):
    return {"id": np.arange(len(scores)), "g": GROUP[: len(scores)], "s": scores}


@pytest.mark.parametrize("knows_its_scores", [True, False])
@pytest.mark.parametrize(("then", "now"), [(1, 100), (100, 1), (10, 1000), (850, 1)])
def test_scores_on_another_scale_are_refused(then, now, knows_its_scores):
    policy = fitted(then) if knows_its_scores else replace(fitted(then), scores=None)
    with pytest.raises(InputError, match="that scale"):
        decide(policy, batch(CHANCE[:20] * now), id="id")
    assert len(set(decide(policy, batch(CHANCE[:20] * now), id="id", insist=True).decision)) == 1


@pytest.mark.parametrize("knows_its_scores", [True, False])
@pytest.mark.parametrize("scale", [1, 100])
def test_a_batch_that_is_merely_odd_is_decided(scale, knows_its_scores):
    policy = fitted(scale) if knows_its_scores else replace(fitted(scale), scores=None)
    for scores in ([0.004], [1], CHANCE[CHANCE < 0.3], CHANCE[CHANCE > 0.8], [*CHANCE[:50], 40], [0] * 30):
        assert not np.isnan(decide(policy, batch(np.array(scores) * scale), id="id").decision).any()


def test_a_refused_batch_writes_nothing(tmp_path, run):
    policy, table, out = (tmp_path / name for name in ("policy.json", "new.csv", "out.csv"))
    fitted(1).save(policy)
    table.write_text("id,g,s\n1,A,12\n2,B,71\n")
    refused = run("mitigate", "apply", policy, table, "--id", "id", "--out", out)
    assert (refused.status, "--insist" in refused.err, out.exists()) == (2, True, False)
    assert run("mitigate", "apply", policy, table, "--id", "id", "--out", out, "--insist").status == 0


def test_a_policy_keeps_its_ratio_limit():
    table = {"g": GROUP, "s": CHANCE - 0.1 * (GROUP == "B"), "y": REPAID & (0.6 * (GROUP == "B") < CHANCE)}
    found = fit_policy(table, **COLUMNS, approve_at=0.5, criterion="four_fifths", ratio_limit=0.9)
    assert found.criteria["four_fifths"].after == pytest.approx(0.9)
    assert Policy.from_dict(json.loads(json.dumps(found.policy.to_dict()))) == found.policy


def counted(known_below):
    """Scores from 1 to 9, of which only a share under 5 were followed up."""
    rows = []
    for name, people in (("A", np.arange(1, 10)), ("B", np.arange(9, 0, -1))):
        for score, size in enumerate(1000 * people, 1):
            known = size * (known_below if score < 5 else 1)
            rows += [(name, score, 1, known * score / 10), (name, score, 0, known * (10 - score) / 10)]
            rows.append((name, score, None, size - known))
    return dict(zip("gsyn", zip(*((*row[:3], round(row[3])) for row in rows if row[3]), strict=True), strict=True))


def test_a_trial_among_the_refused_gives_the_policy_that_full_outcomes_would():
    full, trial = (
        fit_policy(counted(share), **COLUMNS, count="n", approve_at=5, criterion="equal_opportunity")
        for share in (1, 0.1)
    )
    assert trial.policy.rules == full.policy.rules
    for ours, theirs in zip(trial.to_records(), full.to_records(), strict=True):
        assert ours == pytest.approx(theirs)


@pytest.mark.parametrize("today", [3, 5, 7])
def test_outcomes_known_only_for_the_approved_cannot_be_fitted_to(today):
    with pytest.raises(InputError, match="one end of the scores"):
        fit_policy(counted(0), **COLUMNS, count="n", approve_at=today, criterion="demographic_parity")


@pytest.mark.parametrize("changed", [lambda risk: risk / 10, lambda risk: 1 - risk])
def test_risks_that_are_shrunk_or_turned_round_are_refused(changed):
    risk = np.random.default_rng(1).beta(1.5, 8, 2000)
    table = {"g": GROUP, "s": risk, "y": np.random.default_rng(2).random(2000) < risk}
    policy = fit_policy(table, **COLUMNS, flag_at=0.25, criterion="demographic_parity").policy
    with pytest.raises(InputError, match="insist"):
        decide(policy, batch(changed(risk)), id="id")
    for scores in (risk[:60], risk[risk > 0.25], risk[risk < 0.15]):
        assert not np.isnan(decide(policy, batch(scores), id="id").decision).any()


@pytest.mark.parametrize(("then", "today", "now"), [(100, 50, 10), (1000, 600, 100), (10, 8, 70), (100, 90, 700)])
def test_thresholds_alone_show_a_neighbouring_scale(then, today, now):
    table = {"g": GROUP, "s": CHANCE * then, "y": REPAID}
    policy = fit_policy(
        table, **COLUMNS, approve_at=today, criterion="demographic_parity", false_approval_cost=1
    ).policy
    first_format = replace(policy, scores=None, rules=dict.fromkeys(policy.rules, Rule.at(today, False)))
    with pytest.raises(InputError, match="that scale"):
        decide(first_format, batch(CHANCE[:100] * now), id="id")
    own = CHANCE[:100] * then
    assert (decide(first_format, batch(own), id="id").decision == (own >= today)).all()


def test_a_scale_that_is_wider_at_both_ends_is_refused_and_a_drift_is_not():
    table = {"g": GROUP, "s": 300 + 550 * CHANCE, "y": REPAID}
    policy = fit_policy(table, **COLUMNS, approve_at=640, criterion="demographic_parity").policy
    with pytest.raises(InputError, match="that scale"):
        decide(Policy.from_dict(policy.to_dict()), batch(1000 * CHANCE), id="id")
    assert len(decide(policy, batch(table["s"] - 120), id="id").decision) == len(CHANCE)


def test_minus_one_among_marks_out_of_100_is_no_score():
    marks = (100 * CHANCE).round()
    coded = np.where(np.arange(len(marks)) % 20, marks, -1)
    options = {**COLUMNS, "approve_at": 50, "criterion": "demographic_parity"}
    with pytest.raises(InputError, match="-1"):
        fit_policy({"g": GROUP, "s": coded, "y": REPAID}, **options)
    policy = fit_policy({"g": GROUP, "s": marks, "y": REPAID}, **options).policy
    with pytest.raises(InputError, match="-1"):
        decide(policy, batch(coded[:200]), id="id")


def first_format(today, **more):
    document = replace(fitted(1000), today=today, scores=None).to_dict() | {"format": "evenhand.policy/1"} | more
    for rule in document["rules"]:
        rule["steps"] = [{"from": None, "probability": 0}, {"from": today, "probability": 1}]
    return Policy.from_dict(document)


def test_a_threshold_outside_a_bureaus_scale_shows_another():
    with pytest.raises(InputError, match="that scale"):
        decide(first_format(250), batch(300 + 550 * CHANCE), id="id")
    for scores in (1000 * CHANCE, 150 + 850 * CHANCE, 300 + 200 * CHANCE):
        assert (decide(first_format(250), batch(scores), id="id").decision == (scores >= 250)).all()


def test_a_first_format_policy_can_be_told_its_scale():
    policy = first_format(640, scores={"lowest": 300, "median": 600, "highest": 850, "full": True})
    with pytest.raises(InputError, match="that scale"):
        decide(policy, batch(1000 * CHANCE), id="id")
    assert (decide(policy, batch(250 + 550 * CHANCE), id="id").decision == (250 + 550 * CHANCE >= 640)).all()


@pytest.mark.parametrize("criterion", ["demographic_parity", "four_fifths", "equal_opportunity"])
def test_many_low_scorers_of_no_group_are_not_fitted_around(criterion):
    def fit(blank, **options):
        table = {"g": np.where(blank, "", GROUP), "s": CHANCE, "y": REPAID}
        return fit_policy(table, **COLUMNS, approve_at=0.5, criterion=criterion, false_approval_cost=1, **options)

    low = (CHANCE < 0.5) & (np.arange(len(GROUP)) % 3 > 0)
    with pytest.raises(InputError, match="no group"):
        fit(low)
    assert fit(low, insist=True).without_group == low.sum()
    assert fit(np.arange(len(GROUP)) % 3 == 0).without_group == 667
    assert fit(CHANCE < 0.08).without_group == (CHANCE < 0.08).sum() > 0
