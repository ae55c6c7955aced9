import shlex

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control

import evenhand
from evenhand import InputError
from tests.auditing import fair_systems

FLAGS = ["--group", "sex", "--approved", "hired", "--count", "n", "--within", "job"]


def jobs(*openings):
    """Each opening is (women hired, women, men hired, men)."""
    rows = [
        (f"R{at:02}", sex, answer, n)
        for at, counts in enumerate(openings)
        for sex, (hired, everybody) in zip("FM", (counts[:2], counts[2:]), strict=True)
        for answer, n in (("yes", hired), ("no", everybody - hired))
    ]
    return pd.DataFrame(rows, columns=["job", "sex", "hired", "n"])


def audit(frame, **options):
    return evenhand.audit(frame, groups="sex", approved="hired", count="n", within="job", **options)


def test_the_one_unfair_opening_is_named_and_fails_the_gate(run, tmp_path):
    jobs(*[(30, 100, 30, 100)] * 7, (10, 100, 50, 100), *[(30, 100, 30, 100)] * 30).to_csv(
        path := tmp_path / "t.csv", index=False
    )
    done = run("audit", path, *FLAGS, "--require", "four_fifths", "--json")
    assert [each["segment"] for each in done.json["segments"] if each["verdict"] == "violated"] == [["R07"]]
    assert (done.status, done.json["breakdowns"][0]["criteria"]["four_fifths"]["verdict"]) == (1, "met")
    said = run("audit", path, *FLAGS).out
    assert "a single audit would have missed this" in said
    command = next(line for line in said.splitlines() if "evenhand audit" in line)
    assert run(*shlex.split(command)[1:], "--json").json["people"] == 200
    assert run("audit", path, *FLAGS, "--lang", "tr", "--report", tmp_path / "r.html").status == 0


def test_naming_is_that_of_benjamini_and_hochberg():
    """Each opening's p-value is the least α at which an audit of it alone is violated. Segments share 4%."""
    openings = [(hired, 100, 50, 100) for hired in (15, 22, 25, 27, 28, 29, 40, 45, 50, 50, 50, 50)]

    def p_value(opening):
        def violated(alpha):
            found = evenhand.audit(jobs(opening), groups="sex", approved="hired", count="n", confidence=1 - alpha)
            return found.verdict("demographic_parity") == "violated"

        return next(filter(violated, 0.04 * np.arange(1, 13) / 12), 1) - 1e-9

    p = np.array([*map(p_value, openings[:6]), *[1] * 6])
    named = [
        each.verdict == "violated" for each in audit(jobs(*openings), require="demographic_parity").within.segments
    ]
    assert named == list(false_discovery_control(p) <= 0.04)
    assert 1 < sum(named) < (p <= 0.04).sum()


def test_a_gap_that_the_mix_of_jobs_makes_fails_no_gate():
    found = audit(jobs((1200, 2000, 12000, 20000), (4000, 20000, 400, 2000)), require="four_fifths")
    assert (found.breakdowns[0].criteria["four_fifths"].verdict, found.gate) == ("violated", "passed")
    assert "comes mostly from who is in which job" in " ".join(found.summary().split())


def test_a_gap_too_small_for_any_one_job_shows_in_all():
    found = audit(jobs(*[(2, 10, 4, 10)] * 60), require="four_fifths")
    assert (found.within.named, found.gate) == ([], "failed")
    assert found.within.common[0].criteria["four_fifths"].value == pytest.approx(0.5)
    assert "20.0% against 40.0%" in found.summary()


def test_berkeley_favours_women_in_one_department(shared):
    columns = {"groups": "Gender", "approved": "Admit=Admitted", "count": "Freq"}
    found = evenhand.audit(shared / "data" / "berkeley.csv", **columns, within="Dept")
    assert [each.segment for each in found.within.named] == [("A",)]
    assert found.within.common[0].criteria["demographic_parity"].observed


def test_a_fair_employer_is_not_named():
    rng = np.random.default_rng(0)
    assert [len(fair_systems.employer(rng, 60).within.named) for _ in range(3)] == [0, 0, 0]


def test_a_few_people_get_no_figure_of_their_own():
    found = audit(jobs((1, 3, 30, 100), (13, 80, 30, 100), (30, 100, 30, 100)))
    assert [rate for rate in ("33.3%", "16.3%") if rate in found.summary()] == []


@pytest.mark.parametrize("other", [{"control": "n"}, {"suppress": 5}, {"profile": "ll144"}])
def test_what_would_ignore_the_segments_is_refused(other):
    with pytest.raises(InputError, match="`within`"):
        audit(jobs((10, 100, 50, 100)), **other)


def test_a_required_criterion_of_the_score_is_judged_in_each_segment():
    rng, job, group = np.random.default_rng(0), np.arange(4000) % 2, np.arange(4000) // 2000
    score = rng.random(4000).round(1)
    outcome = rng.random(4000) < np.where(job & group, score / 2, score)
    found = evenhand.audit(
        groups=group, score=score, approve_at=0.5, outcome=outcome, within=job, require="calibration"
    )
    assert [each.segment for each in found.within.named] == [("1",)]
    assert "within = 1" in found.summary()
