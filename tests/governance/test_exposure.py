"""Somebody who holds a report's HTML, charts included, learns nothing of a few people.

Most tests change only those people's results, or theirs and a few others' in return, and expect the same page.
"""

import itertools
import random
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from scipy.linalg import null_space

import evenhand
from evenhand.mitigation import Policy, apply_policy, fit_policy, resample_table, reweigh_table, table_alternatives
from evenhand.mitigation._policy import ScoreStep

SCORED = {"score": "s", "approve_at": 0.5, "outcome": "y"}
COLUMNS = pytest.mark.parametrize("groups", [["race"], ["race", "sex"]])


def columns(names, rows):
    return dict(zip(names.split(), map(list, zip(*rows, strict=True)), strict=True))


def same_page(one, other):
    assert one.to_dict() != other.to_dict()
    assert one.summary() == other.summary()
    page = one.to_html()
    assert page == other.to_html()
    return unescape(re.sub(r"<[^>]+>", " ", page))


def everybody(each):
    return [(race, sex, *own) for race in "AB" for sex in "FM" for own in each(race)]


def tables(page):
    """Each table's caption and rows, with the first figure of every cell."""
    for table in re.findall(r"<table.*?</table>", page, re.DOTALL):
        caption = re.search(r"<caption[^>]*>(.*?)</caption>", table, re.DOTALL)
        rows = (re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row, re.DOTALL) for row in table.split("<tr")[1:])
        yield (
            caption and caption[1],
            [[re.split("<", re.sub(r"^\s*<[^>]+>", "", c))[0].strip() for c in r] for r in rows],
        )


def test_no_arithmetic_on_a_sweep_s_tables_gives_the_outcomes_of_a_few():
    """Each true positive rate on the page, times its count, is an equation in the outcomes of some cells."""
    rng = random.Random(0)
    sizes = {"A": [40, 60], "B": [30, 50, 50, 2], "C": [1, 3, 20, 20]}
    cells = [(race, sex, s, rng.choice(sizes[race])) for race in sizes for sex in "FM" for s in range(1, 6)]
    rows = [(*cell[:3], y) for cell in cells for y in (int(rng.random() < cell[2] / 6) for _ in range(cell[3]))]
    swept = evenhand.thresholds(
        columns("race sex s y", rows), groups=["race", "sex"], score="s", approve_at=3, outcome="y"
    )
    equations, blanked = [], []
    for caption, (names, *body) in tables(swept.to_html()):
        for threshold, *figures in body if caption == "True positive rate" else ():
            for name, figure in zip(names[1:], figures, strict=True):
                own = np.array([set(name.split(" · ")) <= set(cell[:2]) for cell in cells])
                pair = [own, own & [cell[2] >= int(threshold) for cell in cells]]
                equations += pair * (figure != "–")
                blanked += pair

    def given_back(known):
        unseen, thin = null_space(np.array(known, float)), [at for at, cell in enumerate(cells) if cell[3] < 5]
        few = (list(some) for n in (1, 2) for some in itertools.combinations(thin, n))
        few = (some for some in few if sum(cells[at][3] for at in some) < 5)
        return [some for some in few if np.linalg.matrix_rank(unseen[some], 1e-9) < len(some)]

    assert given_back(blanked)
    assert not given_back(equations)
    assert len(equations) > len(blanked) / 3


def scored(*few):
    usual = everybody(lambda race: [(s, y, 20 + 10 * y * (s > 0.5)) for s in (0.2, 0.4, 0.6, 0.8) for y in (0, 1)])
    return columns("race sex s y n", [*usual, *few])


def test_a_sweep_s_charts_hold_nothing_of_a_group_of_one():
    options = {"groups": ["race", "sex"], "count": "n", "min_group": 2, **SCORED}
    same_page(*(evenhand.thresholds(scored(("C", "F", s, y, 1)), **options) for s, y in ((0.8, 1), (0.2, 0))))


def test_a_sweep_gives_no_gap_in_calibration_that_is_one_person_s():
    def gap(n):
        table = scored(("A", "F", 0.9, 0, n), ("B", "F", 0.9, 1, 30))
        page = evenhand.thresholds(table, groups="race", count="n", **SCORED).to_html()
        return next(row[1] for _, rows in tables(page) for row in rows if row[0] == "Calibration")

    assert (gap(1), gap(5)) == ("–", "0.900")


def test_a_monitor_s_charts_hold_nothing_of_a_group_of_one():
    def watched(d):
        rows = everybody(lambda race: [(f"2025-01-0{day}", own, 50) for day in (1, 2, 3) for own in (0, 1)])
        table = columns("race sex day d n", [*rows, ("C", "F", "2025-01-02", d, 1)])
        return evenhand.monitor(table, groups=["race", "sex"], approved="d", count="n", time="day", every="day")

    same_page(watched(0), watched(1))


def test_a_policy_s_charts_hold_nothing_of_a_group_of_one():
    goal = {"criterion": "demographic_parity", "in_sample": True, "min_group": 30, "groups": "race", "count": "n"}
    same_page(*(evenhand.fit_policy(scored(("C", "F", 0.8, y, 1)), **goal, **SCORED) for y in (0, 1)))


@COLUMNS
def test_no_interval_quartile_or_adjusted_gap_holds_the_pay_of_a_group_of_one(groups):
    def audited(pay):
        rows = everybody(lambda race: [(at % 3, 1000 + 10 * at - 300 * (race == "B"), 900 + at) for at in range(40)])
        table = columns("race sex level pay real", [*rows, ("C", "F", 1, pay, 950)])
        options = {"amount": "pay", "better": "higher", "control": "level", "actual": "real", "min_group": 2}
        return evenhand.audit_amounts(table, groups=groups, **options)

    assert "is 25% lower" in same_page(audited(700), audited(1500))


@COLUMNS
def test_the_place_of_a_group_of_one_is_not_the_one_left_over(groups):
    def audited(at):
        lists = [[(race, sex) for race in "AB" for sex in order] for order in ("FM", "MF") * 10]
        lists[0].insert(at, ("C", "F"))
        rows = [(*who, query, rank) for query, own in enumerate(lists) for rank, who in enumerate(own, 1)]
        return evenhand.audit_ranking(
            columns("race sex q r", rows), groups=groups, query="q", rank="r", top=2, min_group=2
        )

    assert "They hold 0% of the top 2 places" in same_page(audited(0), audited(4))


def test_one_column_s_recall_is_not_the_other_s_total_less_the_rest():
    def audited(moved):
        """Two “C” people belong in “z”. One more is put there, and three others make up for it in every total."""
        change = {("C", "z"): moved, ("C", "y"): -moved, ("B", "z"): -moved, ("B", "y"): moved}
        rows = []
        for (race, size), sex, real in itertools.product({"A": 90, "B": 60, "C": 20}.items(), "FM", "xyz"):
            n = (2 if sex == "F" else 0) if (race, real) == ("C", "z") else size + 10 * (real == "x")
            right = n * 9 // 10 + change.get((race, real), 0) * (sex == "F")
            rows += [(race, sex, real, real, right), (race, sex, real, {"x": "x", "y": "z", "z": "y"}[real], n - right)]
        options = {"predicted": "given", "actual": "real", "count": "n", "tolerance": 0.5}
        page = evenhand.audit_classes(
            columns("race sex real given n", rows), groups=["race", "sex"], **options
        ).to_html()
        return [rows for _, rows in tables(page[page.index("Appendix: the evidence", page.index("<table")) :])][2::3]

    assert audited(0)[:3] == audited(1)[:3]
    assert ["A", "100.0%", "90.0%", "90.0%"] in audited(0)[0]


@COLUMNS
def test_a_funnel_s_whole_does_not_give_back_the_last_stage_of_a_few(groups):
    def audited(hired):
        """Three of “C” reach the last stage. Whoever of them is hired takes the job of somebody in “B”."""
        rows = [(race, sex, *own) for race in "AB" for sex in "FM" for own in ((0, None, 400), (1, 0, 100))]
        rows += [("A", sex, 1, 1, 200) for sex in "FM"] + [("B", "M", 1, 1, 100), ("B", "F", 1, 1, 100 - hired)]
        rows += [("B", "F", 1, 0, hired), ("C", "F", 1, 1, hired), ("C", "F", 1, 0, 3 - hired)]
        rows += [("C", sex, 0, None, 100) for sex in "FM"]
        if len(groups) == 1:
            rows = [row for row in rows if row[0] != "B"]
        table = columns("race sex seen hired n", rows)
        return evenhand.audit_funnel(table, groups=groups, stage=["seen", "hired"], count="n")

    assert "“C” people pass “seen” less often" in same_page(audited(1), audited(2)).replace("race = ", "")


def test_a_pooled_rate_less_a_segment_s_finding_gives_no_thin_segment():
    def audited(approved):
        rows = [("large", "A", 1, 900), ("large", "A", 0, 100), ("small", "A", 1, 50), ("small", "A", 0, 50)]
        rows += [("large", "B", 1, 50 - approved), ("large", "B", 0, 50 + approved)]
        rows += [("small", "B", 1, approved), ("small", "B", 0, 3 - approved)]
        return evenhand.audit(columns("job g d n", rows), groups="g", approved="d", count="n", within="job")

    assert "job = large: “g = B” people are approved less often" in same_page(audited(1), audited(2))


def test_the_shares_of_the_chosen_do_not_add_up_to_a_group_of_one():
    def checked(chosen):
        rows = [
            (race, at, at + 30 * (race == "A")) for race, n in (("A", 200), ("B", 100), ("D", 9)) for at in range(n)
        ]
        rows += [("C", 50, 999 * chosen), ("D", 50, 999 * (not chosen))]
        result = evenhand.labels(columns("race s ill", rows), groups="race", score="s", measure="ill")
        return next(rows for _, rows in tables(result.to_html()) if "By the measure" in rows[0])

    assert checked(True) == checked(False)
    assert sorted(row[0] for row in checked(True)[1:]) == ["A", "B"]


@pytest.mark.parametrize(("thin", "missing"), [(2, 2), (5, 0)])
def test_a_group_s_mean_less_its_bands_gives_no_thin_band(thin, missing):
    rows = [(race, s, at % 2) for race in "AB" for s in range(4) for at in range(thin if (race, s) == ("B", 3) else 60)]
    page = evenhand.labels(columns("race s ill", rows), groups="race", score="s", measure="ill").to_html()
    bands = next(rows for _, rows in tables(page) if rows[0] == ["s", "A", "B"])
    assert [row[2] for row in bands].count("–") == missing


def test_everybody_s_base_rate_gives_no_tiny_group_s(run, tmp_path):
    def said(y):
        rows = [("A", 1)] * 60 + [("A", 0)] * 40 + [("B", 1 - y), ("C", y)] + [("B", 0), ("B", 1)] * 20
        path = tmp_path / "rows.csv"
        path.write_text("g,y\n" + "".join(f"{g},{own}\n" for g, own in rows), encoding="utf-8")
        return run("mitigate", "reweigh", path, "--group", "g", "--outcome", "y", "--out", tmp_path / "out.csv").out

    assert said(0) == said(1)
    assert "60.0% → " in said(0)


def test_a_paired_test_names_no_pair_and_gives_no_score_of_a_few():
    def tested(score):
        rows = [(f"case-{at}", twin, at + (twin == "M")) for at in range(20) for twin in "FM"]
        rows += [("case-x", "F", score), ("case-x", "X", score)]
        return evenhand.audit_pairs(columns("pair twin s", rows), pair="pair", groups="twin", score="s")

    assert "case-" not in same_page(tested(3), tested(77))


def versions(rows, **options):
    return evenhand.compare(
        columns("g old new y n", rows), groups="g", approved="new", before="old", count="n", **options
    )


UNCHANGED = [(g, d, d, y, 60 if d == y else 20) for g in "AB" for d in (0, 1) for y in (0, 1)]


def test_those_who_gain_less_each_group_s_give_no_person_of_unknown_group():
    rows = [*UNCHANGED, ("A", 0, 1, 1, 7)]
    assert "Of 327 people, 7 gain" in same_page(*(versions([*rows, (None, 0, new, 1, 1)]) for new in (0, 1)))


@pytest.mark.parametrize(("gain", "shown"), [(4, False), (5, True)])
def test_a_gap_before_and_after_gives_no_outcome_of_the_few_who_gain(gain, shown):
    page = versions([*UNCHANGED, ("A", 0, 1, 1, gain)], outcome="y").to_html()
    new = {row[0]: row[2] for _, rows in tables(page) for row in rows}
    assert (new["Equal opportunity"] != "–", new["Demographic parity"] != "–") == (shown, True)


@pytest.mark.parametrize(("who", "gap"), [(("C", "F", 7), "−20.0"), (("A", "F", None), "−18.5")])
def test_the_gap_before_the_controls_is_of_the_same_people_as_the_rates(who, gap):
    """Otherwise the two differ by one person's decision: somebody who is set aside, or who lacks the control."""
    rows = [("AB"[at % 2], sex, at, int(at % 5 < 2 + (sex == "M"))) for at in range(40) for sex in "FM"]
    audit = evenhand.audit(
        columns("race sex age d", [*rows, (*who, 1)]), groups=["sex", "race"], approved="d", control="age"
    )
    found = {rows[0][1]: rows[1:] for _, rows in reversed(list(tables(audit.to_html())))}
    assert found["Gap before"][0][1] == gap
    assert found["Entered as"] == [["age", "a number", "–"]]


def returning(results, people=3):
    """Group C is a few people with many rows each, whose scores and outcomes are these in turn."""
    usual = everybody(lambda race: [(s, int(n < 10 * s)) for s in (0.2, 0.4, 0.6, 0.8) for n in range(10)])
    few = [(f"c{person}", "C", "F", *own) for person in range(people) for own in results * 8]
    return columns("who race sex s y", [*((f"p{at}", *row) for at, row in enumerate(usual)), *few])


FIT = {"groups": "race", "id": "who", "criterion": "four_fifths", "in_sample": True, **SCORED}
RESULTS = [(0.8, 1), (0.2, 0)], [(0.8, 0), (0.6, 1)]


def test_a_fit_counts_people_and_not_their_rows():
    assert "“C”" in same_page(*(fit_policy(returning(own), **FIT, min_group=4) for own in RESULTS))
    assert not fit_policy(returning(RESULTS[0]), **FIT, min_group=4).policy.rules["C",].covered
    for people, row in ((3, []), (10, ["C", "10"])):
        page = fit_policy(returning(RESULTS[0], people), **FIT).to_html()
        (by_group,) = (rows for _, rows in tables(page) if "Rows that gain" in rows[0])
        assert [cell for own in by_group[1:] for cell in own[:2]] == ["A", "80", "B", "80", *row]


@pytest.mark.parametrize(("people", "averaged"), [(1, True), (20, False)])
def test_the_outcomes_of_one_person_s_many_rows_between_two_thresholds_are_averaged(people, averaged):
    usual = [("A", 0.8, 1)] * 60 + [("A", 0.2, 0)] * 40 + [("B", 0.8, 1)] * 40 + [("B", 0.2, 0)] * 40
    between = [(f"x{n % people}", "B", 0.4, 1) for n in range(20)]
    table = columns("who race s y", [*((f"p{at}", *row) for at, row in enumerate(usual)), *between])
    fitted = fit_policy(table, **FIT, real_outcomes=True)
    assert fitted.groups[1].gain == 20
    assert ("averaged with their" in " ".join(fitted.summary().split())) == averaged


def test_an_applied_policy_counts_people_and_not_their_rows(tmp_path):
    policy = fit_policy(returning(RESULTS[0], 10), **FIT).policy
    # Low scores go to the lot, so a count of shared draws would give them away.
    lottery = replace(policy.rules["C",], steps=(ScoreStep(-np.inf, 0.5), ScoreStep(0.5, 1.0)))
    policy = replace(policy, rules={**policy.rules, ("C",): lottery})

    def applied(results, people):
        return apply_policy(
            policy, returning(results, people), id="who", out=tmp_path / f"{people}-{results[0][1]}.csv"
        )

    assert "4 in all" in same_page(applied([(0.8, 1), (0.8, 1)], 4), applied([(0.1, 0), (0.1, 0)], 4))
    _, (names, *rows) = next(tables(applied(RESULTS[0], 5).to_html()))
    assert (names[1], rows[-1][:2]) == ("Rows", ["C", "80"])


def test_no_page_gives_a_rule_whose_thresholds_are_the_scores_of_a_few(tmp_path):
    fit_policy(returning([(0.4321, 1), (0.2, 0)]), **FIT).policy.save(tmp_path / "policy.json")
    policy = Policy.load(tmp_path / "policy.json")
    assert policy.rules["C",].steps[-1].start == 0.4321
    # An older policy does not say whom it was fitted on, so only the size of the batch can tell.
    older = replace(policy, rules={group: replace(rule, few=False) for group, rule in policy.rules.items()})
    for number, (used, people, shown) in enumerate([(policy, 10, False), (older, 3, False), (older, 10, True)]):
        page = apply_policy(used, returning(RESULTS[0], people), id="who", out=tmp_path / f"{number}.csv").to_html()
        assert ("0.4321" in page, "or more: always approve" in page) == (shown, True)
    assert "0.4321" not in policy.summary() + policy.to_html()


@pytest.mark.parametrize(
    ("mend", "more"), [(reweigh_table, {}), (resample_table, {}), (resample_table, {"shrink": True})]
)
def test_rebalancing_counts_people_and_not_their_rows(mend, more, tmp_path):
    names = (tmp_path / f"{number}.csv" for number in itertools.count())

    def mended(table, **options):
        return mend(table, groups="race", outcome="y", out=next(names), **more, **options)

    def with_successes(count, people=3):
        """Of the 48 rows of group C. Group A makes up the difference, so that the total stays."""
        rows = [(f"c{at % people}", "C", int(at < count)) for at in range(48)]
        for race, size, successes in (("A", 100, 60 - count), ("B", 200, 80)):
            rows += [(f"{race}{at}", race, int(at < successes)) for at in range(size)]
        return columns("patient_id race y", rows)

    same_page(*(mended(with_successes(count), id="patient_id") for count in (12, 30)))
    assert "same outcome" not in mended(with_successes(48), id="patient_id").to_html()
    assert "25.0% →" in mended(with_successes(12, people=5), id="patient_id").to_html()
    with pytest.raises(evenhand.InputError, match="“patient_id” repeats"):
        mended(with_successes(12))


def test_a_sweep_and_a_monitor_count_people_and_not_their_rows():
    options = {"groups": "race", "id": "who", "min_group": 4, **SCORED}
    both = [returning(own) for own in RESULTS]
    same_page(*(evenhand.thresholds(table, **options) for table in both))
    days = {"day": ["2026-01-05", "2026-01-12"] * (len(both[0]["who"]) // 2)}
    same_page(*(evenhand.monitor(table | days, time="day", every="week", **options) for table in both))


@pytest.mark.parametrize(("side", "total"), list(itertools.product(["rate", "others"], [4, 5])))
def test_a_subgroup_has_no_figures_where_it_or_the_rest_are_a_few(side, total):
    table = {"shift": ["night", "day"] * 400, "kept": [0, 1, 0, 1, 0, 1, 1, 1, 0, 0] * 80}
    result = evenhand.subgroups(table, approved="kept", groups="shift")
    (found,) = result.subgroups
    result = replace(result, subgroups=(replace(found, **{side: replace(getattr(found, side), total=total)}),))
    for page in (result.summary(), result.to_html()):
        assert "shift = night" in page
        assert [f"{rate.value:.1%}" in page for rate in (found.rate, found.others)] == [total == 5] * 2


def test_a_search_for_alternatives_gives_no_rate_of_a_few_nor_one_that_gives_it_back():
    rng = np.random.default_rng(0)
    table = {"race": rng.choice(list("ABC"), 600), "x": rng.normal(size=600), "y": rng.integers(0, 2, 600)}
    result = table_alternatives(table, groups="race", outcome="y", approve_share=0.5, tries=1)

    def shown(sizes, others):
        changed = replace(result, sizes=sizes, parts=(300, 150, sum(sizes) + others))
        found = ["".join(re.findall(r"Approved: ([ABC])\b", page)) for page in (changed.summary(), changed.to_html())]
        assert found[0] == found[1]
        return found[0]

    assert [shown((70, 70, 5), 0), shown((70, 70, 4), 1), shown((70, 70, 4), 0)] == ["ABC", "AB", ""]
