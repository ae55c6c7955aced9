"""A list of the hired says nothing of who gets hired, in any command."""

import numpy as np
import pandas as pd
import pytest

import evenhand

REASON = "--where keeps only people with the same decision"


@pytest.fixture(scope="module")
def hires(tmp_path_factory):
    rng, size = np.random.default_rng(0), 1200
    group = rng.choice(["F", "M"], size)
    score = (0.8 * rng.beta(3, 3, size) + 0.2 * (group == "M")).round(2)
    hired = (score >= 0.5).astype(int)
    columns = {"g": group, "s": score, "hired": hired, "old": hired, "y": rng.random(size) < score}
    columns |= {
        "dept": rng.choice(["a", "b"], size),
        "status": np.where(hired, "hire", rng.choice(["wait", "no"], size)),
    }
    columns |= {"day": np.datetime64("2024-01-01") + rng.integers(0, 28, size)}
    path = tmp_path_factory.mktemp("hires") / "hires.csv"
    pd.DataFrame(columns | {"list": np.arange(size) // 20, "place": np.arange(size) % 20 + 1}).to_csv(path, index=False)
    return path


def said(found):
    return " ".join((found.out + found.err).split())


EVERY_COMMAND = pytest.mark.parametrize(
    ("command", "flags", "status"),
    [
        ("audit", "--approved hired --require four_fifths", 3),
        ("audit", "--score s --approve-at 0.5 --outcome y --require equal_opportunity", 3),
        ("funnel", "--stage old --stage hired --require four_fifths", 3),
        ("audit", "--approved hired --within dept --require four_fifths", 3),
        ("monitor", "--approved hired --time day --every week --require four_fifths", 3),
        ("compare", "--approved hired --before old --require four_fifths", 3),
        ("classes", "--predicted status --require demographic_parity", 3),
        ("thresholds", "--score s --approve-at 0.5", 0),
        ("thresholds", "--score s --approve-at 0.5 --outcome y", 0),
        ("subgroups", "--approved hired", 2),
        ("mitigate fit", "--score s --approve-at 0.5 --outcome y --criterion demographic_parity --in-sample", 2),
    ],
)


@EVERY_COMMAND
def test_only_the_hired_pass_nowhere(run, hires, command, flags, status):
    found = run(*command.split(), hires, "--group", "g", "--where", "hired=1", *flags.split())
    assert (found.status, REASON in said(found)) == (status, True)


@pytest.fixture(scope="module")
def only_hires(hires):
    path = hires.with_name("only_hires.csv")
    pd.read_csv(hires).query("hired == 1").to_csv(path, index=False)
    return path


@EVERY_COMMAND
def test_a_file_of_the_hired_passes_nowhere(run, only_hires, command, flags, status):
    found = run(*command.split(), only_hires, "--group", "g", *flags.split())
    assert (found.status, "seem to be missing" in said(found)) == (status, True)


@pytest.mark.parametrize(
    ("whole", "options", "verdict"),
    [
        (False, {}, "inconclusive"),
        (False, {"exact": True}, "met"),
        (False, {"insist": True}, "met"),
        (True, {"where": "status=hire", "exact": True}, "inconclusive"),
        (True, {"where": "status=hire", "insist": True}, "met"),
    ],
)
def test_the_figures_stay_and_the_user_can_settle_it(hires, only_hires, whole, options, verdict):
    audit = evenhand.audit(hires if whole else only_hires, groups="g", approved="hired", **options)
    ratio, gap = (audit.breakdowns[0].criteria[name] for name in ("four_fifths", "demographic_parity"))
    assert (ratio.value, gap.value, ratio.verdict, gap.verdict) == (1, 0, verdict, verdict)


def test_one_department_that_hired_everybody_is_a_fact():
    cells = [("a", 1), ("b", 1), ("b", 0)]
    rows = [{"g": group, "dept": dept, "hired": hired, "n": 5000} for group in "FM" for dept, hired in cells]
    audit = evenhand.audit(rows, groups="g", approved="hired", count="n", within="dept")
    assert [each.verdict for each in audit.within.segments] == ["met", "met"]


@pytest.mark.parametrize("flags", ["ranking --query list --rank place", "amounts --better lower --amount place"])
def test_a_filter_on_what_is_judged_is_refused(run, hires, flags):
    command = (*flags.split(), hires, "--group", "g", "--where", "place=1,2,3")
    assert ("Keep every value" in said(run(*command)), run(*command, "--insist").status) == (True, 0)


@pytest.mark.parametrize(
    ("flags", "sentence"),
    [
        ("--where hired=1", "means hired = 1; refused means hired ≠ 1."),
        ("--where hired=0", "means hired ≠ 0; refused means hired = 0."),
        ("--suppress 5", "means a yes in hired; refused means a no in hired."),
    ],
)
def test_the_opening_names_no_value_that_the_table_lacks(run, hires, flags, sentence):
    assert sentence in said(run("audit", hires, "--group", "g", "--approved", "hired", *flags.split()))
