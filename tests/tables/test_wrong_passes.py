"""Slips that would make an unfair table seem fair: a forgotten count, a filter on the decision, a name, t and f."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.errors import InputError

HIRES = {"sex": ["F", "F", "M", "M"], "hired": [1, 0, 1, 0], "n": [100, 900, 500, 500]}
HIRING = {"groups": "sex", "approved": "hired"}


def by_store():
    stores = [pd.DataFrame(HIRES).assign(store_id=f"S{at}", day=f"2026-0{at}-05") for at in range(1, 7)]
    table = pd.concat(stores, ignore_index=True)
    return table.assign(n=table.n + np.random.default_rng(0).integers(0, 40, len(table)))


def people(size=3000):
    rng = np.random.default_rng(0)
    score = rng.random(size)
    table = pd.DataFrame({"sex": rng.choice(["F", "M"], size), "score": score, "good": rng.random(size) < score})
    return table.assign(hired=(score >= 0.5).astype(int), day=rng.choice(["2026-01-05", "2026-02-05"], size))


def verdicts(result):
    return {name: found.verdict for name, found in result.breakdowns[0].criteria.items()}


@pytest.mark.parametrize("heading", ["n", "Freq", "head_count", "total", "num_people", "Kişi sayısı", "adet"])
def test_a_forgotten_count_is_refused(heading):
    table = pd.DataFrame(HIRES).rename(columns={"n": heading})
    with pytest.raises(InputError, match=f'Add `count="{heading}"`.*insist'):
        evenhand.audit(table, **HIRING)
    assert verdicts(evenhand.audit(table, **HIRING, count=heading))["four_fifths"] == "violated"
    assert evenhand.audit(table, **HIRING, insist=True).table.persons == 4


@pytest.mark.parametrize(
    "run",
    [
        lambda path: evenhand.audit(path, **HIRING),
        lambda path: evenhand.monitor(path, **HIRING, time="day", every="month"),
        lambda path: evenhand.audit_classes(path, groups="sex", predicted="hired"),
        lambda path: evenhand.subgroups(path, approved="hired", groups="sex"),
    ],
)
def test_every_command_asks_for_the_count_beside_row_numbers_and_shares(run, tmp_path):
    table = by_store()
    table.assign(percent=table.n / table.n.sum()).to_csv(path := tmp_path / "tally.csv")
    with pytest.raises(InputError, match="number of people in “n”"):
        run(path)


def tables_of_people():
    rng = np.random.default_rng(1)
    some = pd.DataFrame({"sex": rng.choice(["F", "M"], 60), "hired": rng.integers(0, 2, 60)})
    amounts = rng.integers(2, 90, 60)
    yield pd.DataFrame(HIRES).drop(columns="n").assign(priors_count=[0, 3, 12, 1])
    yield pd.DataFrame(HIRES).assign(n=[1, 2, 3, 4])
    yield pd.DataFrame(HIRES).assign(name=list("abcd"))
    yield pd.DataFrame(HIRES).assign(n=[10.5, 3.25, 8, 1])
    yield some.assign(total=amounts, basket=[[1, 2]] * 60)
    yield some.assign(total=amounts, age=rng.normal(40, 9, 60))
    yield some.assign(total=amounts, **{f"answer {at}": rng.integers(0, 4, 60) for at in range(9)})
    # A woman and a man apply to each job, which has its own number of applicants.
    yield some.assign(sex=["F", "M"] * 30, job=np.arange(60) // 2, applicants=amounts[:30].repeat(2))


@pytest.mark.parametrize("table", list(tables_of_people()))
def test_a_table_of_people_runs(table):
    assert evenhand.audit(table, **HIRING).table.persons == len(table)


@pytest.mark.parametrize("decision", [{"approved": "hired"}, {"approve_at": 0.5}])
def test_keeping_the_approved_leaves_only_what_they_can_show(decision):
    table = people(100_000)
    found = verdicts(evenhand.audit(table, groups="sex", score="score", outcome="good", where="hired=1", **decision))
    for name in ("demographic_parity", "four_fifths", "equal_opportunity", "equalized_odds"):
        assert found[name] == "inconclusive"
    assert found["predictive_parity"] == found["calibration"] == "met"


@pytest.mark.parametrize(
    "run",
    [
        lambda table, **given: evenhand.audit(table, **HIRING, **given),
        lambda table, **given: evenhand.audit(table, **HIRING, within="day", **given),
        lambda table, **given: evenhand.monitor(table, **HIRING, time="day", every="month", **given),
        lambda table, **given: evenhand.audit_classes(table, groups="sex", predicted="hired", **given),
        lambda table, **given: evenhand.audit_funnel(
            table.assign(seen=table.score > 0.2), groups="sex", stage=["seen", "hired"], **given
        ),
    ],
)
def test_nothing_is_met_among_the_hired_alone(run):
    assert "'met'" not in str(run(people(), where="hired=1", require="demographic_parity").to_dict())


def test_the_next_step_is_to_keep_everybody():
    assert "Audit everybody who was decided on" in evenhand.audit(people(), **HIRING, where="hired=1").summary()


def test_other_filters_leave_the_verdicts():
    table = pd.DataFrame(HIRES).assign(hired=["Hired", "Rejected"] * 2, store="A")
    table = pd.concat([table, table.assign(hired="Withdrew"), table[::2].assign(store="B")])
    given = {"groups": "sex", "approved": "hired=Hired", "count": "n", "insist": True}
    for store, verdict in (("A", "violated"), ("B", "met")):
        found = evenhand.audit(table, **given, where=["hired=Hired,Rejected", f"store={store}"])
        assert verdicts(found)["four_fifths"] == verdict


@pytest.mark.parametrize(
    "name",
    [
        "flagged",
        "auto_reject",
        "screened_out",
        "knockout",
        "terminated",
        "laid_off",
        "işten çıkarıldı",
        "bail_denied",
        "detained",
        "Red",
        "tutuklandı",
    ],
)
def test_bad_news_is_no_approval(name):
    table = pd.DataFrame(HIRES).rename(columns={"hired": name})
    with pytest.raises(InputError, match="sounds like a refusal"):
        evenhand.audit(table, groups="sex", approved=name, count="n")
    for right in ({"flagged": name}, {"approved": f"{name}=0"}):
        assert verdicts(evenhand.audit(table, groups="sex", count="n", **right))["four_fifths"] == "violated"


def test_a_high_chance_of_fraud_is_not_approved_but_a_high_risk_may_earn_care():
    table = people().assign(p_fraud=lambda t: t.score, risk=lambda t: t.score, high_risk=lambda t: t.hired)
    with pytest.raises(InputError, match="sounds like a risk"):
        evenhand.audit(table, groups="sex", score="p_fraud", approve_at=0.2)
    for right in ({"score": "p_fraud", "approve_below": 0.2}, {"score": "risk", "approve_at": 0.2}):
        assert evenhand.audit(table, groups="sex", **right).table.persons == len(table)
    assert evenhand.audit(table, groups="sex", approved="high_risk").table.persons == len(table)


def test_t_and_f_are_true_and_false():
    table = people()
    letters = table.assign(hired=np.where(table.hired, "t", "f"), good=np.where(table.good, "t", "f"))
    plain, read = (evenhand.audit(one, **HIRING, outcome="good").to_records() for one in (table, letters))
    assert read == plain
    assert evenhand.audit(letters, **HIRING, where="hired=t").table.persons == table.hired.sum()
    with pytest.raises(InputError, match="sounds like a refusal"):
        evenhand.audit(letters.rename(columns={"hired": "rejected"}), groups="sex", approved="rejected")


@pytest.mark.parametrize("values", ["ffff", "FMFM", "tfxt", "tf10"])
def test_other_letters_are_not(values):
    with pytest.raises(InputError, match="not plainly yes/no"):
        evenhand.audit(HIRES | {"hired": list(values)}, **HIRING, count="n")


@pytest.mark.parametrize(("heading", "stores"), [("size", 1), ("Count of ID", 1), ("0", 1), ("Volume", 6)])
def test_a_tally_shows_by_its_shape_under_other_headings(heading, stores):
    table = by_store()[: 4 * stores][["store_id", "sex", "hired", "n"]].rename(columns={"n": heading})
    with pytest.raises(InputError, match=f"number of people in “{heading}”"):
        evenhand.audit(table, **HIRING)


def test_a_few_people_with_a_trait_in_the_last_column_are_no_tally():
    rng = np.random.default_rng(0)
    for size in [4, 16, 20, 30] * 25:
        table = {"region": rng.integers(8, size=size), "sex": np.arange(size) % 2, "hired": rng.random(size) < 0.5}
        assert evenhand.audit(table | {"age": rng.integers(18, 70, size)}, **HIRING).table.persons == size


def test_a_total_or_a_rate_is_no_count_of_the_others():
    table = {"sex": ["F", "M"], "Applicants": [500, 500], "Hired": [35, 47], "Hire rate": [7, 9]}
    table["Applicants not hired"] = [465, 453]
    for picked, others, problem in (
        ("Hired", "Applicants", "everybody"),
        ("Hire rate", "Applicants not hired", "a rate"),
    ):
        with pytest.raises(InputError, match=problem):
            evenhand.audit(table, groups="sex", approved_counts=picked, other_counts=others)
    found = evenhand.audit(table, groups="sex", approved_counts="Hired", other_counts="Applicants not hired")
    assert found.table.persons == 1000


def test_wards_of_one_sex_are_no_people():
    table = people().assign(ward_id=lambda rows: rows.index % 20 + 20 * (rows.sex == rows.sex[0]))
    assert evenhand.audit(table, **HIRING).table.persons == len(table)
