from itertools import product

import numpy as np
import pytest
from scipy.stats import binomtest

import evenhand
from tests.auditing.tables import audit_rates, audit_rows

RATES = {"F": (100, 300), "M": (300, 700)}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("direction", ["approved", "flagged"])
def test_ratio_ranges_match_every_assignment_of_the_unknown(seed, direction):
    rng = np.random.default_rng(seed)
    cells = list(product("ab", "xy"))
    known = [(*cell, decision, int(rng.integers(1, 6))) for cell in cells for decision in (0, 1)]
    unknown = [(*[("a", None), (None, "y"), (None, None)][rng.integers(3)], int(rng.integers(2)), 1) for _ in range(5)]
    found = audit_rows("g h d n", known + unknown, groups=["g", "h"], **{direction: "d"}).breakdown("g", "h")

    def rate(cell, rows):
        inside = [(decision, n) for *where, decision, n in rows if tuple(where) == cell]
        return sum(n for decision, n in inside if decision == (direction == "approved")) / sum(n for _, n in inside)

    choices = [
        [(*cell, d, 1) for cell in cells if g in (None, cell[0]) and h in (None, cell[1])] for g, h, d, _ in unknown
    ]
    worlds = [known + list(assigned) for assigned in product(*choices)]
    reference = found.groups[found.reference].group
    for cell in set(cells) - {reference}:
        ratios = [rate(cell, rows) / rate(reference, rows) for rows in worlds]
        bounds = found.group(*cell).ratio_range
        assert (bounds.least, bounds.most) == pytest.approx((min(ratios), max(ratios)))
        assert bounds.low < bounds.least


def test_the_report_says_when_unknown_people_could_change_the_answer():
    assert "either side of 0.8" in audit_rates({"a": (50, 100), "b": (45, 100), None: (20, 40)}).to_html()
    assert "no ratio in this table crosses" in audit_rates({"a": (50, 100), "b": (20, 100), None: (3, 6)}).to_html()


@pytest.mark.parametrize("population", ["g=f:51,m:49", "g=F: 51%, M: 49%", {"g": {"F": 5100, "M": 4900}}, "file"])
def test_representation(population, tmp_path):
    if population == "file":
        (tmp_path / "census.csv").write_text("sex;share\nF;0,51\nM;0,49\n")
        population = f"g={tmp_path / 'census.csv'}"
    women, men = audit_rates(RATES, population=population).breakdowns[0].representation
    assert (women.label, women.value, women.finding, men.finding) == ("F", 0.3, "under", "over")
    assert women.population == pytest.approx(0.51)
    assert (women.low, women.high) == pytest.approx(binomtest(300, 1000).proportion_ci())


def test_a_group_that_the_table_lacks_is_under_represented():
    shares = audit_rates(RATES, population="g=F:29,M:68,X:3").breakdowns[0].representation
    assert [(share.n, share.finding) for share in shares] == [(300, "consistent"), (700, "consistent"), (0, "under")]


@pytest.mark.parametrize(
    ("population", "cause"),
    [("g=F:51", "lacks “M”"), ("g=F:1,f:2,M:3", "twice"), ({"g": {"F": -1, "M": 1}}, "above 0")],
)
def test_a_bad_population_is_refused(population, cause):
    with pytest.raises(evenhand.InputError, match=cause):
        audit_rates(RATES, population=population)


def test_a_gap_that_persists_within_strata_is_no_reversal():
    rows = [
        (g, z, d, n)
        for g, hits in (("a", 70), ("b", 40), ("c", 68))
        for z in "xy"
        for d, n in ((1, hits), (0, 100 - hits))
    ]
    audit = audit_rows("g z d n", rows, approved="d", control="z")
    controlled = audit.to_dict()["breakdowns"][0]["controlled"]
    assert (controlled["reversal"], controlled["odds_ratio"]) == (False, None)
    assert [pair["odds_ratio"] for pair in controlled["pairs"]] == pytest.approx([40 / 60 * 30 / 70, 68 / 32 * 30 / 70])
    assert "Simpson" not in audit.summary()


def test_groups_that_share_no_stratum_cannot_be_compared_within_one():
    rows = [("a", "x", 1, 30), ("a", "x", 0, 10), ("b", "y", 1, 10), ("b", "y", 0, 30)]
    audit = audit_rows("g z d n", rows, approved="d", control="z")
    assert audit.to_dict()["breakdowns"][0]["controlled"]["odds_ratio"] is None
    assert "cannot be compared at the same z" in audit.summary()
