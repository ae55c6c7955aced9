"""By default, nothing that is handed over rests on fewer than five people."""

import itertools
import random
import re

import numpy as np
import pytest

import evenhand
from evenhand.governance import handed_over
from evenhand.i18n import Translator
from evenhand.reports.cards import dataset_card, model_card, public_summary
from evenhand.reports.document import Details, Section
from evenhand.reports.render import report_document
from tests.auditing.tables import audit_rates, audit_rows

OPTIONS = {"score": "s", "approve_at": 0.5, "outcome": "y"}


def table(few):
    """Two races and two sexes of 200 people each, and a few more as (race, sex, score, outcome)."""
    rng = random.Random(0)
    rows = [
        (race, sex, score, int(rng.random() < score))
        for race, sex in itertools.product("AB", "FM")
        for score in [0.2, 0.4, 0.6, 0.8] * 50
    ]
    return dict(zip(["race", "sex", "s", "y"], map(list, zip(*rows, *few, strict=True)), strict=True))


def everything(audit):
    page = audit.to_html()
    # Verdicts use everybody, at other thresholds too.
    page = page[: page.index("Would another threshold help?")]
    return [audit.summary(), page, model_card(audit), dataset_card(audit)]


@pytest.mark.parametrize(
    ("groups", "who"), [(["race"], ("C", "F")), (["race", "sex"], ("C", "F")), (["race", "sex"], ("A", None))]
)
def test_one_persons_score_and_outcome_change_nothing_that_is_handed_over(groups, who):
    one, other = (
        evenhand.audit(table([(*who, *own)]), groups=groups, tolerance=0.4, **OPTIONS) for own in ((0.8, 1), (0.2, 0))
    )
    assert one.to_dict()["breakdowns"] != other.to_dict()["breakdowns"]
    assert everything(one) == everything(other)
    assert [len(breakdown.groups) for breakdown in handed_over(one).audit.breakdowns] == [2, 2, 4][
        : 2 * len(groups) - 1
    ]


def test_the_group_of_one_is_in_the_json_and_the_gate_but_not_in_the_report(run, shared, tmp_path):
    flags = ["--group", "group", "--score", "score", "--approve-at", "0.5", "--outcome", "repaid"]
    words = ["audit", shared / "cases/group-of-one.csv", *flags, "--model-card", tmp_path / "card.md"]
    assert run(*words, "--json").json["breakdowns"][0]["groups"][2]["n"] == 1
    assert "No figures are given for “group = C”." in run(*words).out
    assert not re.search(r"^\| C \||group: C", (tmp_path / "card.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert re.search(r"^C +1 ", run(*words, "--min-shown", "1").out, re.MULTILINE)


def test_a_small_count_among_many_people_stays():
    assert "0.30% of “Black”" in audit_rates({"White": (500, 1000), "Black": (3, 1000)}).summary()


def test_a_violation_by_a_tiny_group_is_still_told():
    audit = audit_rates({"Many": (990, 1000), "More": (1980, 2000), "Few": (0, 4)}, require="four_fifths")
    said = audit.summary()
    assert (audit.gate, audit.findings[0].group) == ("failed", ("Few",))
    assert "The gap lies in figures that are withheld" in said
    assert not re.search(r"^Few|\(0/4\)", said, re.MULTILINE)


@pytest.mark.parametrize("seed", range(25))
def test_no_sum_or_difference_of_what_is_shown_is_about_a_handful_of_people(seed):
    """Play the reader: what can be had from the figures is the span of their groups, as sets of finest cells."""
    rng = random.Random(seed)
    cells = list(itertools.product(*("abcd"[: rng.randint(2, 4)] for _ in range(rng.choice([2, 2, 3])))))
    rare = {(at, label) for at in range(3) for label in "bcd" if rng.random() < 0.15}
    thin = [rng.random() < 0.12 or any(label in rare for label in enumerate(cell)) for cell in cells]
    counts = np.array([[rng.choice([0, 0, 1]) if few else rng.randint(3, 60) for _ in range(4)] for few in thin])
    kinds = [(1, 1), (1, 0), (0, 1), (0, 0)]
    rows = [
        (*cell, *kind, int(n))
        for cell, own in zip(cells, counts, strict=True)
        for kind, n in zip(kinds, own, strict=True)
        if n
    ]
    columns = list("pqr"[: len(cells[0])])
    audit = audit_rows(
        " ".join([*columns, "d y n"]), rows, groups=columns, approved="d", outcome="y", insist=True, real_outcomes=True
    )
    shown = handed_over(audit).audit

    def members(by, group):
        return np.array(
            [all(cell[columns.index(c)] == label for c, label in zip(by, group, strict=True)) for cell in cells]
        )

    for rate, base in {"selection": [0, 1, 2, 3], "tpr": [0, 2], "fpr": [1, 3], "ppv": [0, 1], "npv": [2, 3]}.items():
        people, known = counts[:, base].sum(axis=1), []
        for breakdown in shown.breakdowns:
            for group in (group for group in breakdown.groups if group.rates[rate].value is not None):
                known.append((members(breakdown.by, group.group), group.rates[rate].total))
        # Cells that are set aside are in no figure: in no group whose total is that of all its cells.
        whole = [inside for inside, total in known if people[inside].sum() == total]
        counted = np.any(whole, axis=0) if len(whole) < len(known) else np.ones(len(cells), bool)
        assert all(total >= 5 for _, total in known)
        span = np.array([inside & counted & (people > 0) for inside, _ in known], dtype=float).reshape(-1, len(cells))
        small = [at for at in range(len(cells)) if 0 < people[at] < 5]
        for some in (*itertools.combinations(small, 1), *itertools.combinations(small, 2)):
            if people[list(some)].sum() < 5 and len(span):
                wanted = np.isin(range(len(cells)), some)
                assert np.linalg.matrix_rank(np.vstack([span, wanted])) > np.linalg.matrix_rank(span), (rate, some)


def test_a_thin_score_band_or_stratum_takes_another_with_it():
    few = [("A", "F", 0.9, 1)] * 2 + [("B", "F", 0.9, y) for y in (0, 1)] * 30
    columns = table(few)
    audit = evenhand.audit(columns | {"site": columns["s"]}, groups="race", control="site", **OPTIONS)
    breakdown = handed_over(audit).audit.breakdowns[0]
    assert [len(group.scores.calibration) for group in audit.breakdowns[0].groups] == [5, 5]
    assert [len(group.scores.calibration) for group in breakdown.groups] == [3, 5]
    assert sum(0 in stratum.rates for stratum in breakdown.controlled.strata) == 3


def test_the_other_reports_leave_out_a_group_of_one():
    def texts(own):
        columns = table([("C", "F", *own)])
        columns |= {"day": [f"2025-01-0{1 + at % 3}" for at in range(801)], "id": list(range(801))}
        swept = evenhand.thresholds(columns, groups="race", **OPTIONS)
        watched = evenhand.monitor(columns, groups="race", time="day", every="day", **OPTIONS)
        fitted = evenhand.fit_policy(
            columns, groups="race", criterion="demographic_parity", tolerance=0.2, min_group=30, **OPTIONS
        )
        figures = [each for each in report_document(swept, Translator()).blocks[1].blocks if isinstance(each, Details)]
        assert len(figures) == 2
        return [figures, watched.summary(), fitted.summary()]

    assert texts((0.8, 1)) == texts((0.2, 0))


@pytest.mark.parametrize("people", [4, 5])
def test_an_alarm_about_a_handful_of_people_gives_no_figures(people):
    days = [f"2025-01-0{day}" for day in (1, 2, 3)]
    rows = [(day, group, d, n) for day in days[:2] for group in "AB" for d, n in ((1, 9999), (0, 1))]
    rows += [(days[2], "A", 1, 9999), (days[2], "A", 0, 1), (days[2], "B", 0, people)]
    columns = dict(zip(["day", "g", "d", "n"], map(list, zip(*rows, strict=True)), strict=True))
    watched = evenhand.monitor(columns, groups="g", approved="d", count="n", time="day", every="day", through=days[2])
    assert ("B",) in [alarm.moved.who.group for alarm in watched.alarms if alarm.moved.after == 0]
    assert ("from 100.0% to 0.0%" in watched.summary()) == (people == 5)
    assert ("Down, starting about" in watched.summary()) == (people == 4)


@pytest.mark.parametrize(("approved", "today"), [(4, "– → "), (5, "60.0% → ")])
def test_a_policy_gives_no_precision_of_a_handful_of_approvals(approved, today):
    rows = [("A", 0.8, 1, 40), ("A", 0.8, 0, 10), ("A", 0.2, 1, 10), ("A", 0.2, 0, 40)]
    rows += [("B", 0.8, 1, 3), ("B", 0.8, 0, approved - 3), ("B", 0.4, 1, 30), ("B", 0.4, 0, 15), ("B", 0.2, 0, 50)]
    columns = dict(zip(["g", "s", "y", "n"], map(list, zip(*rows, strict=True)), strict=True))
    fitted = evenhand.fit_policy(
        columns, groups="g", count="n", criterion="demographic_parity", in_sample=True, **OPTIONS
    )
    sections = {each.title: each for each in report_document(fitted, Translator()).blocks if isinstance(each, Section)}
    assert sections["Before and after, by group"].blocks[1].rows[1][3].startswith(today)
    gaps = {row[0]: row[1] for row in sections["What happens to each criterion"].blocks[1].rows}
    assert gaps["Predictive parity"] == ("–" if approved == 4 else "20.0 points")
    assert fitted.groups[1].rates["ppv"].before == pytest.approx(3 / approved)


def test_whoever_publishes_the_law_s_tables_is_told_whom_they_show():
    def audit(few):
        return evenhand.audit(table([("C", "F", 0.8, 1)] * few), groups=["race", "sex"], score="s", profile="ll144")

    exposed, thin = "tables do show the results of fewer than 5 people", "the rate of “C”, which rests on only 2 people"
    assert all(words in text for words in (exposed, thin) for text in (audit(2).summary(), audit(2).to_html()))
    assert thin in public_summary(audit(2))
    assert not re.search("do show|rests on only", audit(30).summary())


@pytest.mark.parametrize("outcome", [None, "y"])
def test_a_tool_that_only_scores_is_not_said_to_have_approved_anybody(outcome):
    rows = table([("B", "F", 0.2, 0)] * 200 + [("A", "F", 0.8, 0)] * 200)
    audit = evenhand.audit(rows, groups="race", score="s", outcome=outcome, profile="ll144")
    for text in (audit.summary(), model_card(audit)):
        assert "The tool only scores" in text
        assert "33% of “race = B” and 67% of “race = A” people scored above the median." in text
    for text in (audit.summary(), audit.to_html(), model_card(audit), dataset_card(audit), public_summary(audit)):
        assert not re.search("(?i)approv|refus", text)
