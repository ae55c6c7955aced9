"""Empty cells, codes and slips, as payrolls, loan books and hiring systems have them."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.errors import InputError

PAY = {"groups": "sex", "amount": "pay", "better": "higher", "reference": "sex=M"}
LOANS = {"groups": "sex", "approved": "approved", "reference": "sex=M"}


@pytest.fixture
def rows():
    """Pay is fair. Approval follows the score alone, which is lower for women."""
    random, n = np.random.default_rng(0), 2000
    rows = pd.DataFrame({"sex": np.resize(["F", "M"], n), "years": random.uniform(0, 30, n).round(1)})
    rows["pay"] = (5e4 * np.exp(0.005 * rows.years + random.normal(0, 0.05, n))).round()
    rows["score"] = (random.normal(700, 50, n) - 30 * (rows.sex == "F")).round()
    return rows.assign(approved=(rows.score + random.logistic(0, 25, n) > 690).astype(int))


def criterion(audit, name):
    found = audit.breakdowns[0].criteria[name]
    return found.verdict, found.reason


def test_a_bonus_left_empty_hides_no_gap(rows):
    uneven = rows.assign(pay=rows.pay.mask(rows.index % 4 == 0))
    audit = evenhand.audit_amounts(uneven, **PAY)
    assert criterion(audit, "mean_parity") == ("inconclusive", "uneven_amounts")
    assert "write 0" in audit.summary()
    assert evenhand.audit_amounts(uneven.fillna(0), **PAY).verdict("mean_parity") == "violated"
    assert evenhand.audit_amounts(uneven, **PAY, insist=True).verdict("mean_parity") == "met"
    even = rows.assign(pay=rows.pay.mask(rows.index % 4 < 2))
    assert evenhand.audit_amounts(even, **PAY).verdict("mean_parity") == "met"


def test_nor_does_a_control_left_empty(rows):
    temporary = rows.index % 4 == 0
    rows = rows.assign(years=rows.years.mask(temporary), pay=rows.pay * np.where(temporary, 0.7, 1))
    audit = evenhand.audit_amounts(rows, **PAY, control="years")
    assert criterion(audit, "adjusted_parity") == ("inconclusive", "uneven_controls")
    banded = evenhand.audit_amounts(rows, **PAY, control="years", bands={"years": [10, 20]})
    assert banded.breakdowns[0].group("F").adjusted.people == len(rows)


def test_nor_does_a_rank_left_empty():
    lists = [
        {"query": query, "sex": sex, "rank": rank}
        for query in range(300)
        for sex, rank in [*zip("FMFM" if query % 2 else "MFMF", (1, 2, 3, 4), strict=True), ("F", None), ("F", None)]
    ]
    rows, options = pd.DataFrame(lists), {"groups": "sex", "query": "query", "rank": "rank"}
    assert criterion(evenhand.audit_ranking(rows, **options), "exposure_parity") == ("inconclusive", "uneven_ranks")
    assert evenhand.audit_ranking(rows, **options, insist=True).verdict("exposure_parity") == "met"


@pytest.mark.parametrize("code", [9999, -1, -999])
def test_a_code_for_no_score_is_not_a_score(rows, code):
    coded = rows.assign(score=rows.score.astype(int).mask(rows.index % 25 == 0, code))
    with pytest.raises(InputError, match=f"score={code}"):
        evenhand.audit(coded, **LOANS, control="score")
    audit = evenhand.audit(coded, **LOANS, control="score", missing=f"score={code}")
    (found,) = audit.adjusted.gaps["sex",]
    assert found.people == 1920
    assert found.gap.low < 0 < found.gap.high
    assert "Entered as a number: score" in audit.summary()


def test_a_cap_on_skewed_amounts_is_no_code(rows):
    gains = np.random.default_rng(0).lognormal(8, 1, len(rows)).round().clip(max=9999)
    assert evenhand.audit_amounts(rows.assign(pay=gains), **PAY).breakdowns[0].group("F").n == 1000


def test_a_number_that_only_the_approved_have_gives_no_gap(rows):
    audit = evenhand.audit(rows.assign(score=rows.score.where(rows.approved == 1)), **LOANS, control="score")
    assert audit.adjusted.gaps["sex",][0].gap.reason == "decided_by_controls"


def test_many_dates_enter_as_years(rows):
    hired = (pd.Timestamp("2020-01-01") - pd.to_timedelta(rows.years * 365, "D")).dt.strftime("%Y-%m-%d")
    by_date, by_years = (
        evenhand.audit_amounts(rows.assign(hired=hired), **PAY, control=column) for column in ("hired", "years")
    )
    assert by_date.controls[0].categories is None
    gaps = [audit.breakdowns[0].group("F").adjusted.gap.value for audit in (by_date, by_years)]
    assert gaps[0] == pytest.approx(gaps[1], abs=1)


def test_one_slip_is_pointed_out(rows):
    rows.loc[0, "pay"] *= 100
    summary = evenhand.audit_amounts(rows, **PAY).summary()
    assert "sway the means" in summary
    assert "Check the largest amounts" in summary


def test_a_clear_gap_within_the_tolerance_is_told(rows):
    audit = evenhand.audit_amounts(rows.assign(pay=rows.pay * np.where(rows.sex == "F", 0.97, 1)), **PAY)
    assert audit.verdict("mean_parity") == "met"
    assert "There is a gap" in audit.summary()


def test_a_stage_may_be_the_day_it_was_passed(rows):
    passed = pd.DataFrame({"screened": rows.score > 650, "hired": (rows.score > 650) & (rows.approved == 1)})
    dated = passed.map(lambda yes: "2024-03-05" if yes else "")
    options = {"groups": "sex", "stage": ["screened", "hired"]}
    with pytest.raises(InputError, match="screened="):
        evenhand.audit_funnel(dated.assign(sex=rows.sex), **options)
    found = evenhand.audit_funnel(dated.assign(sex=rows.sex), **options, negative=["screened=", "hired="])
    assert found.to_records() == evenhand.audit_funnel(passed.assign(sex=rows.sex), **options).to_records()


def test_a_decision_of_three_values_names_classes(rows):
    with pytest.raises(InputError, match=r"evenhand\.audit_classes"):
        evenhand.audit(rows.assign(approved=np.resize(["approve", "refer", "deny"], len(rows))), **LOANS)


def test_a_log_of_statuses_is_not_read_as_refusals(rows):
    statuses = np.array(["applied", "screened", "hired"])
    rows = rows.assign(id=rows.index, step=(rows.score > 650) * (1 + rows.approved))
    log = pd.concat([rows[rows.step >= at].assign(status=status) for at, status in enumerate(statuses)])
    options = {"groups": "sex", "reached": "status=applied,screened,hired", "id": "id"}
    with pytest.raises(InputError, match="last row"):
        evenhand.audit_funnel(log, **options)
    four_jobs_each = rows.assign(status=statuses[rows.step], id=rows.index // 8 * 2 + rows.index % 2)
    assert evenhand.audit_funnel(four_jobs_each, **options).table.persons == 500


def test_points_that_may_mark_thousands_are_asked_about(tmp_path):
    path = tmp_path / "pay.csv"
    path.write_text("sex,pay\n" + "F,950\nM,1.250\n" * 20)
    with pytest.raises(InputError, match="thousands"):
        evenhand.audit_amounts(path, **PAY)
    assert evenhand.audit_amounts(path, **PAY, decimal="comma").breakdowns[0].group("F").gap.value == -300
