"""Exports that were joined, or that are read beside another program's."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import InputError
from evenhand.mitigation import resample_table, reweigh_table
from evenhand.tables._values import check_ids_whole


def rows(n, first=0):
    return "".join(f"{first + at},{'FM'[at % 2]},{'AB'[at % 3 > 0]}\n" for at in range(n))


@pytest.mark.parametrize("again", ['\ufeff"id","sex","grade"', "ID,Sex,Grade"])
@pytest.mark.parametrize("n", [40, 60_000])
def test_a_header_is_known_again_after_a_mark_or_in_another_case(again, n, tmp_path):
    (path := tmp_path / "a.csv").write_text(f'\ufeff"id","sex","grade"\n{rows(n)}{again}\n{rows(n, n)}', "utf-8")
    assert evenhand.audit_classes(path, groups="sex", predicted="grade").to_dict()["rows"]["read"] == 2 * n


def test_a_row_may_have_the_headings_words_in_another_case(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "minority,hired\n" + "Minority,Hired\nMinority,No\nWhite,Hired\nWhite,No\n" * 5
    )
    assert evenhand.audit(path, groups="minority", approved="hired=Hired").to_dict()["rows"]["used"] == 20


def staff(n=400):
    random = np.random.default_rng(3)
    columns = {"sex": random.choice(["F", "M"], n), "hired": random.integers(0, 2, n), "dti": random.random(n).round(2)}
    days = pd.date_range("2024-01-01", "2024-04-30").strftime("%Y-%m-%d")
    return pd.DataFrame(columns | {"fte": random.choice([0.5, 0.7, 0.9], n), "date": random.choice(days, n)})


def widened(frame):
    return frame.assign(fte=frame.fte.astype("float32").astype(float))


def test_a_filter_misses_no_lengthened_number(tmp_path):
    staff()[:200].to_csv(tmp_path / "a.csv", index=False)
    widened(staff())[200:].to_excel(tmp_path / "b.xlsx", index=False)
    with pytest.raises(InputError, match="spelled another way"):
        evenhand.audit(sorted(tmp_path.iterdir()), groups="sex", approved="hired", where="fte=0.7")


@pytest.mark.parametrize(
    ("feature", "changed", "said"),
    [("fte", widened, "different values"), ("dti", lambda frame: frame.assign(dti=100 * frame.dti), "different units")],
)
def test_a_baseline_holds_its_numbers_as_the_log_does(feature, changed, said, tmp_path):
    staff().to_csv(log := tmp_path / "log.csv", index=False)
    asked = {"groups": "sex", "approved": "hired", "time": "date", "every": "month", "features": feature}
    staff(300).to_csv(baseline := tmp_path / "baseline.csv", index=False)
    assert evenhand.monitor(log, baseline=baseline, **asked).to_dict()["periods"]
    changed(staff(300)).to_csv(baseline, index=False)
    with pytest.raises(InputError, match=said):
        evenhand.monitor(log, baseline=baseline, **asked)
    with pytest.raises(InputError, match=said):
        evenhand.monitor(staff(), baseline=changed(staff(300)), **asked)


def test_a_footnote_is_no_group_to_resample(tmp_path):
    path, body = tmp_path / "a.csv", "sex,id\n" + "".join(f"{'FMM'[at % 3]},{at}\n" for at in range(60))
    path.write_text(f"{body}Applied filters: Year is 2024,\n")
    resample_table(path, groups="sex", shrink=True, out=tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").sex.value_counts().to_dict() == {"F": 20, "M": 20}
    path.write_text(f"{body}Printed on Monday,\n")
    with pytest.raises(InputError, match="has only one row"):
        resample_table(path, groups="sex", shrink=True, out=tmp_path / "other.csv")


def test_a_margin_is_no_group_to_reweigh(tmp_path):
    counts = {"sex": ["F", "M", "Sum"] * 2, "hired": [0, 0, 0, 1, 1, 1], "n": [30, 20, 50, 10, 40, 50]}
    with pytest.raises(InputError, match="twice"):
        reweigh_table(counts, groups="sex", outcome="hired", count="n", out=tmp_path / "out.csv")


def test_case_numbers_of_which_some_became_dates():
    check_ids_whole(["3/2008", "13/2008"], "id")
    with pytest.raises(InputError, match="taken numbers for dates"):
        check_ids_whole(["2008-03-01", "13/2008"], "id")
