"""What is saved or written from a file with decimal commas keeps its numbers."""

import json
import re
from functools import partial

import duckdb
import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import InputError
from evenhand.mitigation import reweigh_table
from evenhand.simulation import simulate_strategic
from evenhand.tables import CountSpec, count_table, load_counts, merge_counts, save_counts

RNG, SIZE = np.random.default_rng(3), 400
PEOPLE = pd.DataFrame({"sex": ["F", "M"] * (SIZE // 2), "exam": RNG.permutation(40_000)[:SIZE] / 1000 + 20})
PEOPLE["exam"] = (PEOPLE.exam + 10 * (PEOPLE.sex == "M")).round(3)
PEOPLE["hired"] = (PEOPLE.exam + RNG.normal(0, 8, SIZE) > 45).astype(int)
PEOPLE["fte"] = RNG.choice([0.25, 0.5], SIZE)
FLAGS = {"groups": "sex", "approved": "hired"}
TURKISH = {"sep": ";", "decimal": ",", "float_format": "%.3f"}


def saved(path, rows, **dialect):
    rows.to_csv(path, index=False, **dialect)
    save_counts(
        count_table(path, CountSpec.from_options(strata=["exam"], **FLAGS)), counts := path.with_suffix(".json")
    )
    return load_counts([counts])


def adjusted(data, **flags):
    found = evenhand.audit(data, **flags).to_dict()["breakdowns"][0]["adjusted"]
    return [float(figure) for figure in re.findall(r"-?\d+\.\d+", json.dumps(found))]


def test_a_saved_control_gives_the_gap_of_the_rows(tmp_path):
    sites = [saved(tmp_path / f"{at}.csv", PEOPLE[at * 200 :][:200], **TURKISH) for at in (0, 1)]
    expected = adjusted(PEOPLE, control="exam", **FLAGS)
    assert expected
    assert adjusted(merge_counts(sites)) == pytest.approx(expected)


def test_sites_with_two_decimal_marks_are_not_merged(tmp_path):
    north = PEOPLE[:200]
    south = PEOPLE[~PEOPLE.exam.isin(north.exam)]
    with pytest.raises(InputError, match="Save them with one decimal mark"):
        merge_counts([saved(tmp_path / "north.csv", north), saved(tmp_path / "south.csv", south, **TURKISH)])


@pytest.mark.parametrize("index", [False, True])
def test_a_twins_value_is_written_as_the_files_numbers_are(tmp_path, index):
    PEOPLE[:6].to_csv(path := tmp_path / "people.csv", index=index, sep=";", decimal=",")
    evenhand.twins(path, out := tmp_path / "twins.csv", swap="exam=0.125,37.5")
    assert pd.read_csv(out, sep=";", decimal=",", thousands=".").exam.tolist() == [0.125, 37.5] * 6


@pytest.mark.parametrize(("labels", "sep"), [(["250,000", "500,000", "1,000,000"], ","), (["0,5", "1,125", "2"], ";")])
def test_a_controls_few_values_keep_their_spelling(tmp_path, labels, sep):
    PEOPLE.assign(exam=RNG.choice(labels, SIZE)).to_csv(path := tmp_path / "people.csv", index=False, sep=sep)
    assert set(count_table(path, CountSpec.from_options(strata=["exam"], **FLAGS)).strata[0].labels) == set(labels)


@pytest.mark.parametrize("ending", ["xlsx", "jsonl", "parquet"])
def test_a_copy_keeps_three_decimals_that_only_other_columns_showed(tmp_path, ending):
    def mean(path):
        return evenhand.audit_amounts(path, groups="sex", amount="exam", better="higher").to_records()

    PEOPLE.to_csv(path := tmp_path / "people.csv", index=False, **TURKISH)
    reweigh_table(path, out=(copy := tmp_path / f"copy.{ending}"), groups="sex", outcome="hired")
    assert mean(copy) == mean(path)


def test_a_workbooks_real_numbers_do_not_show_what_its_text_means(tmp_path):
    PEOPLE.assign(exam=PEOPLE.exam.map("{:.3f}".format).str.replace(".", ",")).to_excel(path := tmp_path / "text.xlsx")
    with pytest.raises(InputError, match="could have decimals or thousands"):
        evenhand.audit_amounts(path, groups="sex", amount="exam", better="higher")


@pytest.mark.parametrize("engine", [lambda frame: frame, duckdb.from_df])
def test_the_thousandth_person_is_not_the_first(engine):
    ids = [f"{number:,}".replace(",", ".") for number in (1, 2, 1000, 2000, 1002, 1_002_000)]
    frame = PEOPLE[:8].assign(id=[*ids, "1600", "1600.000"], hired=[0, 0, 1, 1] * 2)
    assert count_table(engine(frame), CountSpec.from_options(id="id", **FLAGS)).persons == 7


@pytest.mark.parametrize("ending", ["xlsx", "jsonl", "parquet"])
def test_thousands_that_a_copy_keeps_as_text_are_not_decimals(tmp_path, ending):
    pay = [f"{at // 2 + 20}.{500 * (at % 2):03}" for at in range(SIZE)]
    PEOPLE.assign(pay=pay).to_csv(path := tmp_path / "people.csv", index=False, **TURKISH)
    reweigh_table(path, out=(copy := tmp_path / f"copy.{ending}"), groups="sex", outcome="hired")
    for job in (partial(evenhand.labels, score="exam", measure="pay"), partial(evenhand.proxies, features="pay")):
        with pytest.raises(InputError, match="can be read in more than one way"):
            job(copy, groups="sex")
        assert job(copy, groups="sex", decimal="comma").to_records() == job(path, groups="sex").to_records()


def test_a_threshold_shows_that_a_databases_decimals_in_json_are_decimals(tmp_path):
    PEOPLE.assign(exam=PEOPLE.exam.map("{:.3f}".format)).to_json(
        path := tmp_path / "a.jsonl", orient="records", lines=True
    )
    table = evenhand.audit(path, groups="sex", score="exam", approve_at=45).table
    assert table.people[table.decision == 1].sum() == (PEOPLE.exam >= 45).sum()


@pytest.mark.parametrize("exams", [[1.234, 2.346], [0.5, 2.346]])
def test_a_decimal_comma_leaves_the_real_numbers_of_json_as_they_are(tmp_path, size, exams):
    people = PEOPLE.assign(exam=exams * (SIZE // 2), pay="44.500")
    people.to_json(path := tmp_path / "a.jsonl", orient="records", lines=True)
    table = evenhand.audit(path, groups="sex", score="exam", approve_at=2, decimal="comma").table
    assert table.people[table.decision == 1].sum() == SIZE // 2
    reweigh_table(path, out=(copy := tmp_path / "copy.jsonl"), groups="sex", outcome="hired", decimal="comma")
    rows = map(json.loads, copy.read_text().splitlines()[:2])
    assert [(row["exam"], row["pay"]) for row in rows] == [(exam, "44.500") for exam in exams]


def test_a_copy_with_decimal_commas_is_not_read_in_thousands(tmp_path):
    people = PEOPLE.assign(exam=[1.234, 2.346] * (SIZE // 2), grade="1.10")
    people.to_json(path := tmp_path / "a.jsonl", orient="records", lines=True)
    reweigh_table(path, out=(copy := tmp_path / "copy.csv"), groups="sex", outcome="hired", decimal="comma")
    job = partial(evenhand.audit, copy, groups="sex", score="exam", approve_at=2)
    with pytest.raises(InputError, match="decimals or thousands"):
        job()
    assert job(decimal="comma").table.bins.highest == 2.346


def test_thousands_are_not_binned_or_simulated_as_decimals(write):
    path = write(
        PEOPLE[["sex", "hired"]].assign(pay=[f"{40 + at % 30}.{at % 997:03}" for at in range(SIZE)]).to_csv(index=False)
    )
    with pytest.raises(InputError, match="decimals or thousands"):
        count_table(path, CountSpec.from_options(score="pay", score_edges="0:100000:100", **FLAGS))
    with pytest.raises(InputError, match="far below the threshold"):
        simulate_strategic(path, groups="sex", score="pay", outcome="hired", approve_at=60_000, budget=2000)
