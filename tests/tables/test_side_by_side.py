"""Tables with a column for each count, as audits are published and textbooks print them."""

import re
import shlex

import pytest

import evenhand
from evenhand.errors import InputError

HIRED = "race,Hired,Not hired\nWhite,80,20\nBlack,30,70\nAsian,50,50\n"
APPLICANTS = "sex,Applicants,Selected\nF,100,20\nM,100,50\n"
MATRICES = "grup,TP,FP,FN,TN\nA,40,10,10,40\nB,16,4,16,64\n"
TURKISH = "cinsiyet;Seçilen;Başvuran;Oran\nK;200;1000;%20\nE;500;1000;%50\n"


@pytest.mark.parametrize(
    ("table", "tried", "rate", "expected"),
    [
        (HIRED, [], "selection", [0.5, 0.3, 0.8]),
        (HIRED, ["--approved", "Hired"], "selection", [0.5, 0.3, 0.8]),
        (APPLICANTS, ["--approved", "Selected", "--count", "Applicants"], "selection", [0.2, 0.5]),
        (TURKISH, [], "selection", [0.5, 0.2]),
        (MATRICES, [], "tpr", [0.8, 0.5]),
    ],
)
def test_the_flags_that_an_error_offers_audit_the_table(write, run, table, tried, rate, expected):
    words = ["audit", write(table), "--group", re.split("[,;]", table)[0]]
    offered = re.search("Audit it with (.*?), or with", " ".join(run(*words, *tried).err.split()))[1]
    groups = run(*words, *shlex.split(offered), "--json").json["breakdowns"][0]["groups"]
    assert [group["rates"][rate]["value"] for group in groups] == expected


def test_it_is_the_audit_of_the_same_people_in_rows(frame):
    wide = {"g": ["A", "B"], "TP": [40, 16], "FP": [10, 4], "FN": [10, 16], "TN": [40, 64]}
    long = {"g": list("AB") * 4, "d": [1] * 4 + [0] * 4, "y": [1, 1, 0, 0] * 2, "n": [40, 16, 10, 4, 10, 16, 40, 64]}
    ours = evenhand.audit(
        frame(wide), groups="g", flagged_counts="TP,FP", other_counts=["FN", "TN"], outcome_counts="TP,FN"
    )
    theirs = evenhand.audit(long, groups="g", flagged="d", outcome="y", count="n")
    assert ours.to_dict()["breakdowns"] == theirs.to_dict()["breakdowns"]


@pytest.mark.parametrize(
    ("table", "options", "said"),
    [
        (APPLICANTS, {"approved_counts": "Applicants", "total_count": "Selected"}, "line 2.*swapped"),
        (APPLICANTS, {"approved_counts": "Selected"}, "Say who else"),
        (APPLICANTS, {"approved_counts": "Selected", "other_counts": "selected"}, "named twice"),
        (APPLICANTS.replace(",50", ","), {}, r"empty \(line 3"),
        (APPLICANTS.replace(",50", ",0.5"), {}, "whole number"),
        (APPLICANTS + "All,200,70\n", {}, "count twice"),
        (APPLICANTS, {"total_count": "Applicants"}, "needs"),
    ],
)
def test_what_does_not_add_up_is_refused(write, table, options, said):
    with pytest.raises(InputError, match=said):
        evenhand.audit(
            write(table), groups="sex", **options or {"approved_counts": "Selected", "total_count": "Applicants"}
        )


def test_the_summary_names_the_rest_of_a_total(write):
    result = evenhand.audit(write(APPLICANTS), groups="sex", approved_counts="Selected", total_count="Applicants")
    assert "Applicants − Selected" in " ".join(result.summary().split())


def test_the_offer_in_python_quotes_a_name_once():
    with pytest.raises(InputError, match='`approved_counts="Got a job"` `other_counts="Not hired"`'):
        evenhand.audit({"g": ["a", "b"], "Got a job": [30, 40], "Not hired": [50, 70]}, groups="g")


def test_a_table_of_people_gets_no_such_offer(write, run):
    assert (
        "side by side" not in run("audit", write("sex,age,income\nF,30,100\nF,41,250\nM,52,90\n"), "--group", "sex").err
    )
