import pandas as pd
import pytest

import evenhand
from evenhand import InputError, governance

STAGES = ["screened", "interviewed", "hired"]
ANSWERS = [("no", None, None), ("yes", "no", None), ("yes", "yes", "no"), ("yes", "yes", "yes")]


def funnel(women, men=(2000, 2000, 2000, 2000)):
    """How many stop at each stage, then how many are hired."""
    rows = [(sex, at, *ANSWERS[at], n) for sex, counts in (("F", women), ("M", men)) for at, n in enumerate(counts)]
    return pd.DataFrame(rows, columns=["sex", "got", *STAGES, "n"])


def audit(frame, **options):
    return evenhand.audit_funnel(frame, groups="sex", count="n", **(options or {"stage": STAGES}))


def test_each_stage_is_among_those_who_reached_it():
    found = audit(funnel((2000, 4000, 1000, 1000)))
    steps = found.breakdown("sex").steps
    assert {
        stage: (step.group("F").n, step.group("F").impact_ratio.value)
        for stage, step in steps.items()
        if stage != "hired"
    } == {
        None: (8000, 0.5),
        "screened": (8000, 1),
        "interviewed": (6000, 0.5),
    }
    assert found.breakdown("sex").arises_at == ["interviewed"]
    assert "The gap arises at “interviewed”." in found.summary()


def test_one_column_of_statuses_says_the_same():
    frame = funnel((2000, 4000, 1000, 1000))
    figures = [found.to_frame().drop(columns="stage") for found in (audit(frame), audit(frame, reached="got=0,1,2,3"))]
    assert figures[0].equals(figures[1])


def test_an_even_total_does_not_excuse_a_stage(run, tmp_path):
    funnel((5000, 500, 500, 2000)).to_csv(tmp_path / "t.csv", index=False)
    plan = {
        "kind": "funnel",
        "files": ["t.csv"],
        "groups": ["sex"],
        "stage": STAGES,
        "count": "n",
        "require": ["four_fifths"],
    }
    (tmp_path / "plan.toml").write_text(governance.plan_text(plan), "utf-8")
    done = run("funnel", "--plan", tmp_path / "plan.toml", "--json", "--lang", "tr", "--report", tmp_path / "r.html")
    assert (done.status, done.json["breakdowns"][0]["whole"]["verdict"]) == (1, "met")


def test_somebody_without_an_answer_is_not_refused():
    frame = funnel((2000, 2000, 2000, 2000))
    frame.loc[len(frame)] = ["F", 1, "yes", None, None, 700]
    found = audit(frame)
    assert ([stage.waiting for stage in found.stages], found.verdict("four_fifths")) == ([0, 700, 0], "met")


@pytest.mark.parametrize(("men", "verdict"), [(0, "inconclusive"), (2500, "met")])
def test_those_who_never_hear_back_hide_no_gap(men, verdict):
    # Were only the women refused, 4,000 of their 8,500 would pass, against 4,000 of 6,000 men: a ratio of 0.71.
    frame = funnel((2000, 2000, 2000, 2000))
    for sex, waiting in (("F", 2500), ("M", men)):
        frame.loc[len(frame)] = [sex, 1, "yes", None, None, waiting]
    found = audit(frame)
    assert (found.verdict("four_fifths"), "could reverse it" in found.summary()) == (verdict, not men)
    assert audit(frame, stage=STAGES, insist=True).verdict("four_fifths") == "met"


def test_ticks_need_a_word_on_their_blanks():
    frame = funnel((2000, 4000, 1000, 1000))
    ticks = frame.assign(hired=frame.hired.where(frame.hired == "yes"))
    with pytest.raises(InputError, match="negative"):
        audit(ticks)
    assert audit(ticks, stage=STAGES, negative="hired=").to_records() == audit(frame).to_records()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"stage": STAGES[::-1]}, "in order"),
        ({"stage": "hired"}, "two stages or more"),
        ({"reached": "got=0,1,3"}, "also holds “2”"),
    ],
)
def test_stages_that_make_no_funnel_are_refused(options, said):
    with pytest.raises(InputError, match=said):
        audit(funnel((2000, 4000, 1000, 1000)).fillna("no"), **options)


def test_the_ratio_limit_is_told_as_it_was_set():
    found = audit(funnel((2000, 4000, 1000, 1000)), stage=STAGES, ratio_limit=0.8125)
    assert "less than 81.25% as often" in found.to_html()
