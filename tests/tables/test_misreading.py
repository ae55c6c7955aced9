"""Readings that the data speaks against are refused by every command, and sound ones by none."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.errors import InputError

CREDIT = "group,score,default,n\n" + "".join(
    f"{group},{score},{default},{n}\n"
    for group, counts in {
        "A": [120, 280, 780, 420, 3128, 272, 4950, 50],
        "B": [600, 1400, 1950, 1050, 2760, 240, 1980, 20],
    }.items()
    for score, default, n in zip(np.repeat([560, 620, 680, 740], 2), [0, 1] * 4, counts, strict=True)
)
DECLINED = "group,approved,repaid,n\nA,1,1,3600\nA,1,0,400\nA,0,0,1000\nB,1,1,1800\nB,1,0,200\nB,0,0,3000\n"
TICKS = "sex,status,n\nF,Hired,300\nF,,2700\nM,Hired,2700\nM,,300\n"
COMMANDS = {
    "audit": [],
    "counts save": ["--out", "counts.json"],
    "thresholds": [],
    "subgroups": [],
    "monitor": ["--time", "day", "--every", "week"],
    "mitigate fit": ["--criterion", "demographic_parity", "--in-sample"],
}


def loans(size=3000, strength=2.0, seed=0):
    rng = np.random.default_rng(seed)
    chance = 1 / (1 + np.exp(-strength * rng.normal(size=size)))
    table = {"g": rng.choice(["a", "b"], size), "s": chance, "y": (rng.random(size) < chance).astype(int)}
    return pd.DataFrame(table).assign(day="2026-01-05", d=(chance >= 0.5).astype(int))


def criteria(result):
    return {name: (found.verdict, found.value) for name, found in result.breakdowns[0].criteria.items()}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--approve-at 0.5 --outcome default", "--outcome default=0"),
        ("--approve-at 50 --outcome y", "does not divide people"),
        ("--approve-at 0.5 --outcome y --group y", "named in both"),
        ("--approve-at 0.5 --outcome y", "--id patient_id"),
    ],
)
def test_every_command_refuses_a_misreading(run, tmp_path, monkeypatch, command, words, said):
    monkeypatch.chdir(tmp_path)
    table = loans(400).eval("default = 1 - y")
    (table.assign(patient_id=table.g + (table.index % 20).astype(str)) if "patient_id" in said else table).to_csv(
        "t.csv"
    )
    done = run(*command.split(), "t.csv", "--group", "g", "--score", "s", *words.split(), *COMMANDS[command])
    assert (done.status, said in " ".join(done.err.split()), "--insist" in done.err) == (2, True, True)


def test_a_simulation_refuses_a_reversed_outcome(write, run):
    words = ["--group", "group", "--score", "score", "--approve-at", 640, "--count", "n", "--outcome", "default"]
    assert "default=0" in run("simulate", "strategic", write(CREDIT), *words, "--cost", 1).err


def test_a_reversed_outcome_is_mended_by_the_offer_or_insisted_on(write):
    path, options = write(CREDIT), {"groups": "group", "score": "score", "approve_at": 640, "count": "n"}
    with pytest.raises(InputError, match="default=0"):
        evenhand.audit(path, outcome="default", **options)
    mended = evenhand.audit(path, outcome="default=0", **options)
    assert mended.breakdowns[0].group("B").rates["tpr"].value == 4740 / 7290
    assert mended.to_dict()["settings"]["outcome"] == {"column": "default", "values": ["0"], "yes": ["0"], "no": ["1"]}
    assert "despite this" in evenhand.audit(path, outcome="default", insist=True, **options).to_dict()["notes"][0]


def test_a_decision_against_its_outcome_is_refused():
    with pytest.raises(InputError, match="rarer after a yes"):
        evenhand.audit(loans(), groups="g", flagged="d=0", outcome="y")


def test_a_risk_score_beside_approvals_is_told_how_to_be_read():
    table = loans().eval("s = 1 - s")
    with pytest.raises(InputError) as refusal:
        evenhand.audit(table, groups="g", approved="d", outcome="y", score="s")
    assert "--flagged d=0 --outcome y=0" in str(refusal.value.message)
    assert not evenhand.audit(table, groups="g", flagged="d=0", outcome="y=0", score="s").table.notes


def test_poor_and_unfair_models_are_no_misreading():
    table, noise = loans(20_000), np.random.default_rng(1).normal(size=20_000)
    in_b = table.g == "b"
    for score in (noise, noise - 0.15 * table.y, np.where(in_b, 1 - table.s, 0.5 + 0.3 * noise + 0.1 * table.y)):
        evenhand.audit(table.assign(s=score), groups="g", score="s", approve_at=0.5, outcome="y")
    # The group that repays less is picked more, so over both the decision runs against the outcome.
    biased = table.assign(
        y=np.random.default_rng(2).random(20_000) < np.where(in_b, 0.1, 0.9), d=noise + 3 * in_b > 1.5
    )
    assert evenhand.audit(biased, groups="g", approved="d", outcome="y").verdict("four_fifths") == "violated"


def test_outcomes_that_the_refused_could_not_show_are_unknown(write):
    options = {"groups": "group", "approved": "approved", "outcome": "repaid", "count": "n"}
    empty = criteria(evenhand.audit(write(DECLINED.replace(",0,0,", ",0,,"), "empty.csv"), **options))
    assert criteria(evenhand.audit(write(DECLINED), **options)) == empty
    assert criteria(evenhand.audit(write(DECLINED.replace(",0,0,", ",0,1,")), **options)) == empty
    assert empty["equal_opportunity"] == ("undefined", None)
    assert evenhand.audit(write(DECLINED), real_outcomes=True, **options).verdict("equal_opportunity") == "met"


@pytest.mark.parametrize("threshold", [0.3, 0.6, 0.8])
def test_they_are_unknown_wherever_the_score_is_cut_now(threshold):
    table = loans().eval("y = y * (s >= 0.6)")
    result = evenhand.audit(table, groups="g", score="s", approve_at=threshold, outcome="y")
    assert result.verdict("equal_opportunity") == "undefined"


@pytest.mark.parametrize("strength", [2, 5])
def test_a_good_score_keeps_its_run_of_one_outcome(count, strength):
    for seed in range(10):
        table = loans(2000, strength, seed).eval("d = s >= 0.03")
        for options in ({"approve_at": 0.03}, {"approve_at": 0.5}, {"approved": "d"}):
            assert not count(
                table.eval("s = 300 + 500 * s") if "approved" in options else table, score="s", outcome="y", **options
            ).notes


def test_a_small_table_with_an_excellent_score_keeps_its_outcomes(count):
    assert not any(count(loans(100, 5, seed), score="s", approve_at=0.5, outcome="y").notes for seed in range(40))


@pytest.mark.parametrize(("usual", "other"), ["01", "10"])
def test_a_few_overrides_do_not_make_the_outcomes_of_the_refused_real(write, usual, other):
    table = DECLINED.replace(",0,0,", f",0,{usual},") + f"A,0,{other},2\nB,0,{other},3\n"
    result = evenhand.audit(write(table), groups="group", approved="approved", outcome="repaid", count="n")
    assert result.verdict("equal_opportunity") == "undefined"


def test_a_rare_outcome_is_real_among_the_refused(count):
    # Of 100,000 who are not referred, 100 are ill; of 5,000 who are, 500.
    rows = {"g": ["a"] * 4, "d": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [99_900, 100, 4500, 500]}
    assert not count(rows, outcome="y", count="n").notes


@pytest.mark.parametrize(
    ("wrong", "right", "said"),
    [
        ({"approved": "declined"}, {"approved": "declined=0"}, "a refusal"),
        ({"approved": "status=Denied"}, {"flagged": "status=Denied"}, "a refusal"),
        ({"score": "PD", "approve_at": 0.5}, {"score": "PD", "approve_below": 0.5}, "a risk"),
        ({"approved": "d", "outcome": "default"}, {"approved": "d", "outcome": "default=0"}, "default=0"),
    ],
)
def test_a_setback_is_not_read_as_good_news(wrong, right, said):
    table = loans(400).eval("declined = 1 - d").eval("PD = 1 - s")
    table = table.assign(status=np.where(table.d, "Booked", "Denied"), default=(1 - table.y).where(table.d == 1))
    with pytest.raises(InputError, match=said):
        evenhand.audit(table, groups="g", **wrong)
    assert evenhand.audit(table, groups="g", **right).breakdowns[0].group("a").rates["favourable"].value == (
        pytest.approx(table.d[table.g == "a"].mean())
    )


def test_ticks_and_blanks(write):
    options = {"groups": "sex", "approved": "status=Hired", "count": "n"}
    with pytest.raises(InputError, match="only one answer and empty cells"):
        evenhand.audit(write(TICKS), **options)
    groups = evenhand.audit(write(TICKS), negative="status=", **options).breakdowns[0].groups
    assert [group.rates["selection"].value for group in groups] == [0.1, 0.9]
    with pytest.raises(InputError, match="“y” holds only one answer"):
        evenhand.audit(loans().replace({"y": {0: None}}), groups="g", approved="d", outcome="y")


@pytest.mark.parametrize(
    "options",
    [
        {"approved": "d", "negative": "d=in,out"},
        {"approved": "d=inn", "negative": "d=in,out"},
        {"approved": "d=in,out"},
    ],
)
def test_every_value_marked_alike_is_refused(count, options):
    with pytest.raises(InputError, match="the same meaning"):
        count({"g": list("abab"), "d": ["in", "out"] * 2}, **options)


@pytest.mark.parametrize(
    ("scores", "threshold", "refused"),
    [
        ([0.2, 0.7], 50, True),
        ([20, 70], 0.5, True),
        ([0] + [20, 70] * 99, 0.5, True),
        ([0.2, 0.7], 0.9, False),
        ([0.2, 0.7] * 50, 0.9, False),
        ([0.2, 0.7] * 50, 1, True),
        ([0.002, 0.07] * 50, 0.5, True),
        ([2, 7], 2, False),
    ],
)
def test_which_thresholds_are_off_the_scale(count, scores, threshold, refused):
    assert (
        bool(count({"g": ["a"] * len(scores), "s": scores}, score="s", approve_at=threshold, insist=True).notes)
        == refused
    )


def test_one_column_of_statuses_may_hold_the_decision_and_the_outcome(count):
    rows = {"g": list("aabb"), "d": ["repaid", "lost", "refused", "repaid"]}
    with pytest.raises(InputError, match="named in both"):
        count(rows, approved="d=repaid", outcome="D=repaid")
    with pytest.raises(InputError, match="may not all mean no"):
        count(rows, approved="d=repaid,lost", outcome="d=repaid")


def test_a_missing_text_may_hold_for_one_column(engine, count, people):
    rows = {"g": ["NA", "EU", "EU", "-1"], "d": ["1", "NA", "0", "1"], "s": [2.0, 3.0, -1.0, 4.0]}
    assert people(count(engine(rows), score="s", missing=["d=NA", "s=-1"])) == {("NA", 1, 2): 1, ("-1", 1, 4): 1}


def test_a_missing_text_for_no_column_is_refused(count):
    with pytest.raises(InputError, match="no column “e”"):
        count({"g": ["a"], "d": [1]}, missing="e=NA")


@pytest.mark.parametrize("way", ["approve", "flag"])
def test_a_threshold_from_below_is_its_mirror_image(way):
    table = loans().round(2)
    low = table.assign(s=(1 - table.s).round(2))
    columns = {"groups": "g", "score": "s", "outcome": "y"}
    above, below = {f"{way}_at": 0.4}, {f"{way}_below": 0.605}
    ours, theirs = (
        evenhand.audit(rows, **columns, **rule).breakdowns[0] for rows, rule in ((low, below), (table, above))
    )
    for one, other in zip(ours.groups, theirs.groups, strict=True):
        assert (one.counts, one.scores.auc.value) == (other.counts, pytest.approx(other.scores.auc.value))
        assert one.scores.positive_mean.low == pytest.approx(1 - other.scores.positive_mean.high)
    assert ours.criteria["calibration"].value < 0.15
    swept = evenhand.thresholds(low, **columns, **below).breakdowns[0]
    assert swept.today.criteria["equalized_odds"].value == ours.criteria["equalized_odds"].value
    assert (swept.roc(0)[0], swept.roc(0)[-1]) == ((1, 1), (0, 0))
    followed = evenhand.monitor(low, time="day", every="week", **columns, **below).standing
    assert followed.breakdowns[0].groups[0].counts == ours.groups[0].counts


def test_copies_of_a_file_or_of_saved_counts_are_refused(write, run, tmp_path):
    words = ["--group", "group", "--approved", "approved", "--count", "n"]
    one, other = write(DECLINED, "a.csv"), write(DECLINED, "b.csv")
    assert "exact copy" in run("audit", one, other, *words).err
    for path in (one, other):
        run("counts", "save", path, *words, "--out", path.with_suffix(".json"))
    assert "the same counts" in " ".join(run("audit", tmp_path / "a.json", tmp_path / "b.json").err.split())


def decided(named):
    """A table whose column is named by ``COL`` or ``COL=VALUE``. A word's other value says nothing."""
    column, _, value = named.partition("=")
    yes, no = {"": "10", "0": "10", "no": ("yes", "no")}.get(value, (value, "x"))
    return {"sex": list("FFMM"), column: [yes, no, yes, no], "n": [30, 70, 60, 40]}


GOOD_NEWS = [
    *("hired", "approved", "IsApproved", "loan_granted", "status=Hired", "not_rejected", "deny=no", "not_hired=0"),
    *("onaylandı", "ise_alindi", "durum=KABUL EDİLDİ", "reddedilmedi"),
]
BAD_NEWS = [
    *("declined", "not_approved", "status=Not Selected", "not_hired", "not_selected", "non-selected", "turned_down"),
    *("adverse_action", "unsuccessful", "ineligible", "disqualified", "approved=no", "hired=0"),
    *("onaylanmadı", "işe alınmadı", "durum=SEÇİLMEDİ", "karar=uygun değil", "başarısız"),
]
EITHER = ["selected", "selected=0", "admitted", "not_admitted", "eviction=granted", "search=Not Selected", "invoice"]


@pytest.mark.parametrize("named", GOOD_NEWS + BAD_NEWS)
def test_a_decision_whose_name_is_plain_is_read_only_that_way(named):
    right, wrong = ("approved", "flagged") if named in GOOD_NEWS else ("flagged", "approved")
    options = {"data": decided(named), "groups": "sex", "count": "n"}
    with pytest.raises(InputError, match=f"sounds like .* with `{right}`") as refusal:
        evenhand.audit(**options, **{wrong: named})
    assert refusal.value.field == wrong
    assert not evenhand.audit(**options, **{right: named}).table.notes
    evenhand.audit(**options, **{wrong: named}, insist=True)


@pytest.mark.parametrize("named", EITHER)
def test_a_decision_that_may_help_or_harm_is_read_as_it_is_named(named):
    for how in ("approved", "flagged"):
        assert not evenhand.audit(decided(named), groups="sex", count="n", **{how: named}).table.notes


@pytest.mark.parametrize(("how", "name", "other"), [("flagged", "hired", "rest"), ("approved", "rejected", "rest")])
def test_counts_side_by_side_are_checked_by_name_too(how, name, other):
    table = {"sex": ["F", "M"], name: [30, 60], other: [70, 40]}
    with pytest.raises(InputError, match="sounds like the opposite"):
        evenhand.audit(table, groups="sex", other_counts=other, **{f"{how}_counts": name})


def test_a_negated_repayment_is_a_default():
    with pytest.raises(InputError, match="not_repaid=0"):
        evenhand.audit(
            loans(strength=0.01).rename(columns={"y": "not_repaid"}), groups="g", approved="d", outcome="not_repaid"
        )


@pytest.mark.parametrize(
    "reading",
    [
        {"score": "NAME", "flag_at": 0.5, "outcome": "y"},
        {"score": "NAME", "approve_below": 0.5, "outcome": "y=0"},
        {"score": "NAME", "flagged": "d"},
        {"score": "NAME", "approve_at": 0.5, "insist": True},
        {"approved": "d=0", "features": "NAME"},
    ],
)
def test_a_monitor_follows_a_risk_of_default_as_it_does_any_column(reading):
    def followed(name):
        table = loans(400).rename(columns={"s": name}).assign(day=["2026-01-05", "2026-01-12"] * 200)
        options = {key: name if value == "NAME" else value for key, value in reading.items()}
        found = evenhand.monitor(table, time="day", every="week", groups="g", baseline=table, **options)
        return [line.bounds.value for line in found.timelines]

    np.testing.assert_array_equal(followed("pd"), followed("s"))
