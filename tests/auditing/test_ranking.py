from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import InputError
from evenhand.stats import critical_z
from tests.auditing import fair_systems


def lists(*orders, first=1):
    rows = [
        (query, first + at, None if g == "?" else g) for query, order in enumerate(orders) for at, g in enumerate(order)
    ]
    return pd.DataFrame(rows, columns=["q", "r", "g"])


def audit(frame, **options):
    return evenhand.audit_ranking(frame, groups="g", query="q", rank="r", **options)


def parity(frame, **options):
    return audit(frame, **options).breakdowns[0].criteria["exposure_parity"]


def test_xing_is_as_shuffling_would_make_it(shared, run, tmp_path):
    command = ["ranking", shared / "data" / "xing_ranks.csv", "--group", "sex", "--query", "query", "--rank", "rank"]
    # One person is listed as "mf", which is too few to clear.
    assert run(*command, "--require", "exposure_parity").status == 3
    assert "--min-group 30" in run(*command).out
    done = run(*command, "--require", "exposure_parity", "--min-group", 30, "--json")
    queries = done.json["breakdowns"][0]["queries"]
    ratios = {each["query"]: round(each["ratio"], 3) for each in queries["lowest"]}
    assert [ratios[name] for name in ("economist", "Market Research Analyst", "Copywriter")] == [0.959, 0.836, 0.702]
    assert (done.status, queries["under_limit"], queries["compared"]) == (0, 20, 55)
    assert queries["shuffled_under_limit"] == pytest.approx(18.6, abs=0.5)
    alone = run(*command, "--where", "query=Copywriter", "--json").json["breakdowns"][0]["criteria"]["exposure_parity"]
    assert (round(alone["value"], 3), alone["verdict"]) == (0.702, "inconclusive")
    assert run(*command, "--lang", "tr", "--report", tmp_path / "r.html").status == 0


def test_figures_by_hand():
    found = audit(lists("MMFF", "MFF"), top=2, min_shown=1).breakdown("g").group("F")
    assert found.exposure.value == pytest.approx(np.mean(1 / np.log2([4, 5, 3, 4])))
    assert (found.top_share.value, found.top_rate.value) == (0.25, 0.25)
    assert found.shuffled_top_share == pytest.approx((2 * 2 / 4 + 2 * 2 / 3) / 4)


def test_the_interval_has_the_spread_of_every_shuffle():
    """In a thousand lists alike, the ratio is near 1 and its interval is that of the gap."""
    places = 1 / np.log2(np.arange(5) + 2)
    gaps = [np.mean(order[:2]) - np.mean(order[2:]) for order in permutations(places)]
    found = parity(lists(*map("".join, list(permutations("FFMMM")) * 10)))
    assert found.value == pytest.approx(1)
    assert 1 - found.low == pytest.approx(critical_z(0.05) * np.std(gaps) / 1200**0.5 / places.mean(), rel=0.03)


def test_a_group_in_longer_lists_is_not_placed_lower():
    found = audit(lists(*["MFM", "MMF", "FMM"] * 100, *("F" * at + "M" + "F" * (29 - at) for at in range(30))))
    women, men = found.breakdown("g").groups
    assert women.exposure.value / men.exposure.value < 0.7
    assert found.verdict("exposure_parity") == "met"


def test_lists_of_one_group_hide_no_gap():
    found = audit(lists(*["MMMMMFFFFF"] * 30, *["F" * 10, "M" * 10] * 500))
    assert found.verdict("exposure_parity") == "violated"
    assert "“g = F” people are placed lower" in found.summary()


@pytest.mark.parametrize(
    ("orders", "verdict", "reason"),
    [
        (["MMMMMFFFFF", "FFFFFMMMMM"] * 100, "inconclusive", "opposite_gaps"),
        (["MF????", "FM????"] * 400, "inconclusive", "unknown_group"),
        (["MMM", "FFF"] * 10, "undefined", "no_shared_query"),
    ],
)
def test_what_shuffling_cannot_clear_is_not_met(orders, verdict, reason):
    found = parity(lists(*orders))
    assert (found.verdict, found.reason) == (verdict, reason)


def test_ranks_may_start_at_zero():
    assert audit(lists("MMF", "FMF", first=0)).to_records() == audit(lists("MMF", "FMF")).to_records()
    some = lists(*["MFMFMFMF"] * 200).sample(frac=0.7, random_state=0)
    assert audit(some.assign(r=some.r - 1)).to_records() == audit(some).to_records()


def test_a_zero_that_only_some_lists_have_is_not_their_top():
    """The last of seven lists in ten was not ranked. Read as the top, that would put the women first."""
    frame = lists(*["MFMFMFMF"] * 40)
    with pytest.raises(InputError, match="not ranked"):
        audit(frame.assign(r=frame.r.where((frame.r < 8) | (frame.q % 10 >= 7), 0)))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda frame: frame.assign(r=frame.r / 7), "as a score does"),
        (lambda frame: frame.assign(r=frame.r + 50), "may be a score"),
        (lambda frame: frame.assign(r=frame.r.where(frame.r < 3, 0)), "not ranked"),
        (lambda frame: frame.assign(q=frame.q % 2), "several lists"),
        (lambda frame: frame.assign(q=range(len(frame))), "two different ranks"),
    ],
)
def test_what_is_no_ranking_is_refused(change, said):
    with pytest.raises(InputError, match=said):
        audit(change(lists(*["MFMFMFMF"] * 8)))


def test_weights_and_counts_stand_for_lists():
    few, copies = lists("MMFF", "FMMF"), lists(*["MMFF"] * 3, "FMMF")
    few["n"] = [3] * 4 + [1] * 4
    assert parity(few, weight="n").value == pytest.approx(parity(copies).value)
    assert parity(few, count="n").value == pytest.approx(parity(copies).value)


def test_the_same_people_in_many_lists_are_no_new_evidence():
    frame = lists(*["MMFMFF"] * 50).assign(who=lambda frame: frame.r)
    assert (parity(frame).verdict, parity(frame, id="who").verdict) == ("violated", "inconclusive")


def test_a_fair_ranker_is_seldom_accused():
    assert fair_systems.accusations(fair_systems.ranker, 40, 4, 500, ratio_limit=1)["exposure_parity"] <= 0.1
