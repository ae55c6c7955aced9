"""A count of hires that is only ever 0 or 1 is not a decision."""

import pandas as pd
import pytest

from evenhand import InputError, audit
from evenhand.tables import Pasted

FEW_HIRES = "dept,sex,applied,hired\nA,F,20,1\nA,M,30,1\nB,F,12,0\nB,M,25,1\nC,F,41,1\nC,M,10,0\n"


def rate_of_women(source, **options):
    rate = audit(source, groups="sex", min_group=1, **options).breakdowns[0].group("F").rates["selection"]
    return rate.count, rate.total


@pytest.mark.parametrize(
    "text",
    [
        FEW_HIRES,
        FEW_HIRES.replace("A,", "2021,").replace("B,", "2022,").replace("C,", "2023,"),
        "sex,applied,hired\nF,20,1\nM,30,1\nF,12,0\nM,25,1\nF,41,1\nM,17,1\n",
        "sex,applied,hired\nF,20,1\nM,30,1\nF,12,0\nM,25,1\nF,41,1\nM,10,0\n",
        "sex,applied,hired\nF,73,1\nM,30,1\n",
    ],
)
def test_hires_beside_applicants_are_refused(text, tmp_path):
    (path := tmp_path / "hires.csv").write_text(text)
    for source in (path, pd.read_csv(path)):
        with pytest.raises(InputError, match="seems to count people"):
            rate_of_women(source, approved="hired", count="applied")


def test_the_remedies_work():
    assert rate_of_women(Pasted(FEW_HIRES), approved_counts="hired", total_count="applied") == (2, 73)
    assert rate_of_women(Pasted(FEW_HIRES), approved="hired", count="applied", insist=True) == (61, 73)


@pytest.mark.parametrize(
    "text",
    [
        "sex,hired,applicants\nF,1,20\nF,0,53\nM,1,31\nM,0,47\n",
        "sex,hired,applicants\nF,1,20\nF,0,53\nM,1,31\n",
        "row,sex,hired,applicants,share\n1,F,1,20,27%\n2,F,0,53,73%\n3,M,1,31,40%\n4,M,0,47,60%\n",
        "sex,hired,applicants\nF,1,8\nF,0,50\nM,1,31\nM,0,47\nF,1,12\nF,0,3\nM,1,6\nM,0,19\n",
        "sex,grade,hired,applicants\nF,A,1,20\nF,B,0,53\nM,A,1,31\nM,B,0,47\n",
        "dept,sex,hired,count\nA,F,1,20\nB,F,0,53\nB,M,1,31\nC,M,0,47\n",
    ],
)
def test_an_ordinary_table_of_counts_runs(text):
    count = "count" if "count" in text else "applicants"
    assert rate_of_women(Pasted(text), approved="hired", count=count) == (20, 73)
