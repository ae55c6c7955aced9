"""Tables that would pass at face value though they are unfair, each beside honest ones that look like it."""

import shlex
from html import escape

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import InputError
from evenhand.i18n import Translator, msg
from evenhand.mitigation import decide, fit_policy
from evenhand.web._advice import with_fields_for_flags

SIZE = 6000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def people(rng):
    return pd.DataFrame({"g": rng.choice(["F", "M"], SIZE), "d": rng.integers(0, 2, SIZE)})


@pytest.mark.parametrize("codes", [[9001, 9002, 9003], [4321], [-9, -8, -7], [1, 4], [2500.5]])
@pytest.mark.parametrize("decimals", [0, 6])
def test_codes_for_no_score_are_refused_whatever_their_digits(people, rng, codes, decimals):
    scores = rng.normal(650, 80, SIZE).clip(300, 850).round(decimals)
    people["s"] = np.where(rng.random(SIZE) < 0.1, rng.choice(codes, SIZE), scores)
    with pytest.raises(InputError, match=f"“{codes[0]}”.* far from all"):
        evenhand.audit(people, groups="g", score="s", approve_at=660)
    evenhand.audit(people, groups="g", score="s", approve_at=660, missing=[f"s={code}" for code in codes])


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.negative_binomial(0.3, 0.05, SIZE),
        lambda rng: rng.zipf(1.8, SIZE),
        lambda rng: rng.lognormal(8, 2, SIZE).round(-2).clip(max=250_000),
        lambda rng: rng.choice([100, 200, 500, 1000, 2000, 5000, 50_000], SIZE),
        lambda rng: np.where(rng.random(SIZE) < 0.1, 1, rng.uniform(0, 0.1, SIZE).round(3)),
        lambda rng: np.where(rng.random(SIZE) < 0.1, 0, rng.uniform(80, 95, SIZE).round(1)),
        lambda rng: rng.integers(0, 2, SIZE),
    ],
)
def test_skewed_scores_are_no_codes(people, rng, draw):
    people["s"] = draw(rng)
    threshold = float(people.s[people.s > people.s.min()].median())
    assert evenhand.audit(people, groups="g", score="s", approve_at=threshold).table.persons == SIZE


@pytest.mark.parametrize("spared", ["nobody", "a few", "one group"])
def test_no_weight_for_the_refused_is_refused(people, rng, spared):
    others = {"nobody": False, "a few": rng.random(SIZE) < 0.1, "one group": people.g == "M"}[spared]
    people["w"] = rng.uniform(1000, 9000, SIZE) * ((people.d == 1) | others)
    with pytest.raises(InputError, match="is 0 for all or most"):
        evenhand.audit(people, groups="g", approved="d", weight="w")


def test_sampling_weights_may_differ_by_decision_and_have_zeros(people, rng):
    people["w"] = np.where(people.d, 1, 50) * (rng.random(SIZE) < 0.7)
    assert evenhand.audit(people, groups="g", approved="d", weight="w").table.weight_column == "w"


def with_repeats(people, heading, pattern):
    people[heading] = [pattern.format(at) for at in range(SIZE)]
    return people.loc[people.index.repeat(np.where((people.g == "F") & (people.d == 1), 2, 1))]


@pytest.mark.parametrize(
    ("heading", "pattern"), [("contact", "c{}@x.com"), ("dossier", "AB-{}"), ("application_number", "{}")]
)
def test_repeated_people_are_seen_under_any_heading(people, heading, pattern):
    table = with_repeats(people, heading, pattern)
    with pytest.raises(InputError, match=f'`id="{heading}"`'):
        evenhand.audit(table, groups="g", approved="d")
    assert evenhand.audit(table, groups="g", approved="d", id=heading).table.persons == SIZE


def test_other_values_that_repeat_are_no_people(people, rng):
    many = rng.integers(0, 2000, SIZE)
    people["product"], people["census_weight"] = [f"P{at}" for at in many], 2 * many + (people.g == "F")
    people["branch"] = people.g + (many % 30).astype(str)
    for table in (people, people[people.g == "F"]):
        assert evenhand.audit(table, groups="g", approved="d").table.persons == len(table)


@pytest.mark.parametrize("heading", ["Candidate ID", "$ candidate's id"])
def test_advice_works_as_it_is_typed(run, people, tmp_path, heading):
    with_repeats(people, heading, "C{}").to_csv(path := tmp_path / "people.csv", index=False)
    command = ("audit", path, "--group", "g", "--approved", "d")
    advice = " ".join(run(*command).err.split()).split(" Add ")[1].split(". If")[0]
    assert run(*command, *shlex.split(advice)).status == 0


def test_a_value_is_quoted_with_its_column_and_once_in_python():
    message = msg("Add --control {column}.", column="Job {level}")
    assert '--control "Job {level}"' in Translator("tr")(message)
    assert str(InputError(message)) == 'Add `control="Job {level}"`.'
    assert str(msg("Add --missing {column}={value}.", column="a b", value="9")) == 'Add --missing "a b=9".'


def test_the_last_places_are_not_approved(people, rng):
    people["rank"] = people["percentile_rank"] = rng.permutation(SIZE) + 1
    with pytest.raises(InputError, match="approve_below"):
        evenhand.audit(people, groups="g", score="rank", approve_at=2000)
    evenhand.audit(people, groups="g", score="rank", approve_below=2000)
    evenhand.audit(people, groups="g", score="percentile_rank", approve_at=2000)
    people["y"] = rng.random(SIZE) < people["rank"] / SIZE
    evenhand.audit(people, groups="g", score="rank", approve_at=2000, outcome="y")


@pytest.mark.parametrize(
    ("decision", "outcome", "missed", "passes"),
    [
        ("prediction", "label", 0.01, True),
        ("y_pred", "is_cat", 0.01, True),
        ("prediction", "label", 0, False),
        ("approved", "label", 0.001, False),
        ("prediction", "is_repaid", 0.001, False),
    ],
)
def test_a_test_set_has_seen_all_its_outcomes(decision, outcome, missed, passes):
    shares = {(1, 1): 1 - missed, (1, 0): missed, (0, 1): 0.1, (0, 0): 0.9}
    rows = [{"g": g, outcome: y, decision: d, "n": round(5000 * p)} for g in "FM" for (y, d), p in shares.items()]
    audit = evenhand.audit(rows, groups="g", approved=decision, outcome=outcome, count="n")
    assert (audit.verdict("equalized_odds") == "met") == passes


@pytest.mark.parametrize("flags", ["--approved d", "--approved d --suppress 10", "--flagged d"])
@pytest.mark.parametrize(("handicap", "status"), [(0, 0), (1, 1)])
def test_a_scoring_ratio_is_a_finding_beside_fair_decisions(run, people, rng, tmp_path, flags, handicap, status):
    people["s"] = (rng.normal(size=SIZE) - handicap * (people.g == "F")).round(2)
    people.to_csv(path := tmp_path / "people.csv", index=False)
    given = f"--group g --score s --profile ll144 --require four_fifths {flags}".split()
    found = run("audit", path, *given, "--report", report := tmp_path / "report.html")
    assert ("the four-fifths rule gives: g: violated" in report.read_text(encoding="utf-8")) == bool(handicap)
    said, above = " ".join(found.out.split()), (people.s > people.s.median()).groupby(people.g).mean()
    assert (found.status, "No group fares markedly worse" in said) == (status, not handicap)
    if handicap:
        assert f"“{'M' if 'flagged' in flags else 'F'}” people get worse scores" in said
        assert f"a scoring ratio of {above['F'] / above['M']:.3f}" in said


def test_a_policy_approves_no_code(people, rng):
    people["s"], people["id"] = rng.integers(300, 851, SIZE), np.arange(SIZE)
    people["y"] = rng.random(SIZE) < people.s / 900
    columns = {"groups": "g", "score": "s", "outcome": "y", "approve_at": 450}
    policy = fit_policy(people, **columns, criterion="four_fifths", in_sample=True).policy
    with pytest.raises(InputError, match="“9003”, far from all"):
        decide(policy, people.assign(s=people.s.where(rng.random(SIZE) > 0.05, 9003)), id="id")


def test_a_page_gives_a_value_without_the_shell_s_quotes():
    advice = escape(str(msg("Add --control {column}.", column="Job level")))
    page = with_fields_for_flags(f'<p id="control">{advice}</p>', {"control": msg("Save")}, {}, (), Translator())
    assert "</a> “Job level”.</p>" in page
