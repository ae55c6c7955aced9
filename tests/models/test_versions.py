import io

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import InputError

BOTH = {"groups": "sex", "approved": "new", "before": "old"}


@pytest.fixture(scope="module")
def table():
    rng, size = np.random.default_rng(0), 6000
    sex, merit = rng.choice(["F", "M"], size), rng.normal(size=size)
    first = merit + rng.normal(size=size) / 3
    second = first + rng.normal(size=size) / 10 - 0.4 * (sex == "F")
    found = pd.DataFrame({"sex": sex, "first": first, "second": second, "repaid": merit + rng.normal(size=size) > 0})
    return found.assign(old=(first >= 0).astype(int), new=(second >= 0).astype(int))


def test_gains_losses_and_gaps_match_two_audits(table):
    found = evenhand.compare(table, outcome="repaid", **BOTH).breakdowns[0]
    women = table[table.sex == "F"]
    assert (found.groups[0].gained, found.groups[0].lost) == (
        (women.new > women.old).sum(),
        (women.new < women.old).sum(),
    )
    old, new = (
        evenhand.audit(table, groups="sex", approved=name, outcome="repaid").breakdowns[0].criteria
        for name in ("old", "new")
    )
    assert len(found.criteria) == 5
    for name, gap in found.criteria.items():
        assert (gap.before, gap.after) == (old[name].value, new[name].value)
        assert gap.worse_by.value == pytest.approx((gap.after - gap.before) * (-1 if name == "four_fifths" else 1))


def test_scores_flags_and_counts_say_the_same(table):
    expected = evenhand.compare(table, outcome="repaid", **BOTH).breakdowns
    scored = evenhand.compare(table, groups="sex", score="second", approve_at=0, before="first", outcome="repaid")
    counted = table.groupby(["sex", "old", "new", "repaid"]).size().reset_index(name="n")
    assert scored.breakdowns == evenhand.compare(counted, outcome="repaid", count="n", **BOTH).breakdowns == expected
    flagged = evenhand.compare(table, groups="sex", flagged="new=0", before="old", outcome="repaid=False").breakdowns[0]
    assert flagged.groups == expected[0].groups
    for name in ("demographic_parity", "four_fifths", "equal_opportunity", "equalized_odds"):
        assert vars(flagged.criteria[name].worse_by) == pytest.approx(vars(expected[0].criteria[name].worse_by))


def test_the_gate_is_no_worse_than_before(table, run, tmp_path, monkeypatch):
    table.assign(same=table.new).to_csv(tmp_path / "both.csv", index=False)

    def gate(new, old, *more, source=tmp_path / "both.csv"):
        return run(
            "compare", source, "--group", "sex", "--approved", new, "--before", old, "--require", "four_fifths", *more
        )

    worse = gate("new", "old", "--report", tmp_path / "compare.html")
    assert (worse.status, gate("old", "new").status, gate("new", "same").status) == (1, 0, 0)
    assert "The new version widens a gap" in (tmp_path / "compare.html").read_text()
    near = (
        "--margin",
        str(
            round(
                gate("new", "old", "--json").json["breakdowns"][0]["criteria"]["four_fifths"]["worse_by"]["value"]
                + 0.001,
                4,
            )
        ),
    )
    assert [gate("new", "old", *near, *more).status for more in ((), ("--exact",), ("--fail-on", "violated"))] == [
        3,
        0,
        0,
    ]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((tmp_path / "both.csv").read_bytes())))
    assert gate("new", "old", source="-").status == 1


def test_people_of_unknown_group_cannot_hide_a_new_gap(table):
    hidden = table.assign(sex=table.sex.mask(table.index < 600), new=table.old.mask(table.index < 600, 0))
    assert evenhand.compare(hidden, **BOTH).verdict("demographic_parity") == "inconclusive"


def test_outcomes_that_only_the_old_version_let_show_settle_nothing(table):
    for unseen in (np.nan, 0):
        seen = table.assign(repaid=table.repaid.astype(float).where(table.old == 1, unseen))
        assert evenhand.compare(seen, outcome="repaid", **BOTH).verdict("equal_opportunity") == "undefined"


def test_the_checks_of_the_reading_hold_for_both_versions(table):
    with pytest.raises(InputError, match="clearly rarer after a yes in “old”"):
        evenhand.compare(table.assign(old=1 - table.old), outcome="repaid", **BOTH)
    with pytest.raises(InputError, match="does not divide"):
        evenhand.compare(table, groups="sex", score="second", approve_at=0, before="first", before_at=50)
    below = evenhand.compare(
        table.assign(risk=-table.second, was=-table["first"]), groups="sex", score="risk", approve_below=0, before="was"
    )
    assert (below.breakdowns, "risk < 0" in below.summary()) == (evenhand.compare(table, **BOTH).breakdowns, True)


def test_a_report_gives_nothing_of_a_tiny_group(table):
    lone = pd.concat([table, pd.DataFrame({"sex": ["Zed"], "old": [1], "new": [0]})])
    found = evenhand.compare(lone, **BOTH)
    assert found.to_dict()["breakdowns"][0]["groups"][2]["lost"] == 1
    assert "Zed" not in found.to_html()
    assert "too few people to show" in found.summary()


def test_a_person_with_many_rows_counts_once(table):
    repeated = pd.concat([table.head(200).reset_index(names="person_id")] * 10)
    assert (
        evenhand.compare(repeated, id="person_id", **BOTH).breakdowns
        == evenhand.compare(table.head(200), **BOTH).breakdowns
    )


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"before": "new"}, "own column"),
        ({"before": "first"}, "first"),
        ({"before_at": 0.5}, "both versions as scores"),
        ({"require": "calibration"}, "judges scores"),
    ],
)
def test_bad_input_names_the_cause(table, changes, says):
    with pytest.raises(InputError, match=says):
        evenhand.compare(table, **BOTH | changes)
