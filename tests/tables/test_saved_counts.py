"""Saving, merging and auditing count tables."""

import json

import numpy as np
import pandas as pd
import pytest

from evenhand import InputError
from evenhand.i18n import Translator
from evenhand.tables import count_table, load_counts, merge_counts, save_counts

OPTIONS = {"score": "s", "approve_at": 0.5, "outcome": "y", "weight": "w", "strata": "age", "bands": "age=30,50"}
COMPAS = ["--group", "race", "--group", "sex", "--score", "decile_score", "--flag-at", 5, "--outcome", "two_year_recid"]


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    columns = {"g": rng.choice(["A", "a", "B", "C", None], 400), "y": rng.choice([0, 1, None], 400)}
    columns |= {"s": np.where(rng.random(400) < 0.1, np.nan, rng.random(400)), "w": rng.random(400)}
    return pd.DataFrame(columns | {"age": np.linspace(70, 18, 400)})


def test_merged_sites_equal_one_table(data, count, assert_same, tmp_path):
    options = OPTIONS | {"score_edges": "0:1:50"}
    for site, rows in enumerate([data[:150], data[150:].query("g != 'B'"), data[150:].query("g == 'B'")]):
        save_counts(count(rows, **options), tmp_path / f"{site}.json")
    merged = count_table(tmp_path / "*.json")
    assert_same(merged, count(data, **options))
    assert all(Translator("tr")(note) != str(note) for note in merged.notes)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"score_edges": "0:1:20"}, "different score bins"),
        ({"approve_at": 0.6}, "decision rule"),
        ({"approve_at": None, "flag_at": 0.5}, "decision rule"),
        ({"outcome": "y=0"}, "outcome"),
        ({"bands": "age=30"}, "bands"),
        ({"weight": None}, "weights"),
        ({"groups": "y", "insist": True}, "group columns"),
    ],
)
def test_only_matching_tables_merge(data, count, change, said):
    options = OPTIONS | {"score_edges": "0:1:10"}
    with pytest.raises(InputError, match=said):
        merge_counts([count(data, **options), count(data, **options | change)])


@pytest.mark.parametrize(
    ("alter", "said"),
    [
        (lambda saved: saved.update(format="evenhand.counts/3"), "newer Evenhand"),
        (lambda saved: saved.update(format="evenhand.audit/1"), "not a saved count table"),
        (lambda saved: saved["cells"]["people"].pop(), "damaged"),
        (lambda saved: saved["cells"]["people"].__setitem__(0, 99), "damaged"),
        (lambda saved: saved["groups"][0]["labels"].pop(), "damaged"),
        (lambda saved: saved["notes"][0].update(template="{column.__class__}"), "damaged"),
        (lambda saved: saved.pop("bins"), "damaged"),
        (lambda saved: saved.update(treshold=0.7), "treshold"),
    ],
)
def test_a_file_that_is_not_as_it_was_saved(data, count, tmp_path, alter, said):
    save_counts(count(data, **OPTIONS), path := tmp_path / "counts.json")
    alter(saved := json.loads(path.read_text()))
    path.write_text(json.dumps(saved))
    with pytest.raises(InputError, match=said):
        load_counts(path)


def test_save_merge_and_audit_later(shared, run, tmp_path):
    rows = pd.read_csv(shared / "data/compas.csv")
    for site, part in (("1", rows[:3000]), ("2", rows[3000:])):
        part.to_csv(tmp_path / f"{site}.csv")
        assert run("counts", "save", tmp_path / f"{site}.csv", *COMPAS, "--out", tmp_path / f"{site}.json").status == 0
    merged = run("counts", "merge", tmp_path / "?.json", "--out", pooled := tmp_path / "pooled.json")

    cells = rows.groupby(["race", "sex", "decile_score", "two_year_recid"]).size()
    assert f"not anonymous: {(cells < 5).sum()} cells hold fewer than five people" in merged.out
    direct = run("audit", shared / "data/compas.csv", *COMPAS, "--json").json
    assert run("audit", pooled, "--json").json["breakdowns"] == direct["breakdowns"]
    assert "Leave out the flags" in run("audit", pooled, "--group", "sex").err
    assert "one of the inputs" in run("counts", "merge", tmp_path / "?.json", "--out", tmp_path / "1.json").err


@pytest.mark.parametrize(
    ("text", "says"), [("", "is empty"), ('// north\n{"format": "evenhand.counts/2"}', "not valid JSON at line 1")]
)
def test_a_spoilt_count_table_is_not_taken_for_rows(run, write, text, says):
    assert says in run("audit", write(text, "north.json")).err
