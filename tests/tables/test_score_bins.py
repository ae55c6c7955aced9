"""Bins against the raw scores that they stand for."""

from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from evenhand import InputError
from evenhand.tables import _bins, _scan
from evenhand.tables._engines.sql_grouping import CellGrouping

SIZE = 30_000
SHAPES = {
    "normal": lambda z: z,
    "log-normal": lambda z: np.exp(4 * z),
    "offset": lambda z: 1e6 + z,
    "near 0": lambda z: np.exp(-30 + 5 * z),
    "down to the least floats": lambda z: np.exp(-720 + 8 * z),
    "near 1": lambda z: 1 - np.exp(-14 - z),
    "outlier": lambda z: np.where(z < -3, -9e9, 5 + z / 1000),
    "half tied": lambda z: np.maximum(z, 0),
}


@pytest.fixture(autouse=True)
def _as_if_large(monkeypatch):
    """So that these small tables take the several passes that large ones do."""
    monkeypatch.setattr(_bins, "_PEOPLE", 100)


def scored(shape):
    rng = np.random.default_rng(0)
    z = rng.normal(size=SIZE)
    return pd.DataFrame({"g": rng.integers(0, 2, SIZE), "s": shape(z), "y": z + rng.normal(size=SIZE) > 0.5})


def assert_holds_the_scores(table, scores):
    expected = np.bincount(np.searchsorted(table.bins.edges, scores, "right") - 1, minlength=len(table.bins.edges))
    np.testing.assert_array_equal(np.bincount(table.bin, table.people, len(expected)), expected)
    assert (table.bins.lowest, table.bins.highest) == (scores.min(), scores.max())


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_bins_are_fine_whatever_the_shape(count, assert_same, shape):
    data = scored(shape)
    threshold = float(data.s.quantile(0.7))
    options = {"score": "s", "approve_at": threshold, "outcome": "y", "insist": True}
    table = count(data, **options)

    assert_holds_the_scores(table, data.s)
    assert threshold in table.bins.edges
    assert table.people[table.decision == 1].sum() == (data.s >= threshold).sum()
    assert not table.bins.exact
    assert 400 < len(table.bins.edges) < 2 * 4096
    auc = roc_auc_score(table.outcome, table.bin, sample_weight=table.people)
    assert auc == pytest.approx(roc_auc_score(data.y, data.s), abs=1e-4)
    assert_same(table, count(duckdb.from_df(data[::-1].copy()), **options))


@pytest.mark.usefixtures("size")
def test_a_file_gets_the_same_bins_as_a_frame(count, assert_same, write):
    data = scored(SHAPES["offset"])[:8000]
    assert_same(count(write(data.to_csv()), score="s", flag_at=1e6), count(data, score="s", flag_at=1e6))


def with_late_labels():
    """Labels, gaps and a score that the first thousand rows do not show."""
    data = scored(SHAPES["normal"])[:3000].astype({"g": str, "y": float})
    data["h"] = np.resize(["it's", 'a "b", c', "ğ", None], len(data))
    data.loc[2000::7, "g"], data.loc[2001::9, "g"], data.loc[2002::11, "h"] = "late", None, "x,y"
    data.loc[::4, "y"], data.loc[2500::13, "s"], data.loc[2600::3, "s"] = None, None, 1.0
    return data, {"groups": ["g", "h"], "score": "s", "approve_at": 0.5, "outcome": "y"}


@pytest.mark.usefixtures("size")
def test_labels_that_come_late_get_their_own_cells(count, assert_same, write, tmp_path):
    data, options = with_late_labels()
    data.to_parquet(path := tmp_path / "t.parquet")
    for saved in (write(data.to_csv(index=False)), path):
        assert_same(count(saved, **options), count(data, **options))


@pytest.mark.usefixtures("size")
@pytest.mark.parametrize("late", ["10", "2", "ğ", ""])
def test_a_column_of_digits_may_hold_anything_further_in(count, people, write, late):
    groups = [late if at == 2000 else str(at % 2) for at in range(20_000)]
    table = count(write("g,d\n" + "".join(f"{group},{at % 3 // 2}\n" for at, group in enumerate(groups))))
    assert people(table) == Counter((group or None, at % 3 // 2) for at, group in enumerate(groups))


def test_labels_with_one_hash_are_not_merged(count, assert_same, tmp_path, monkeypatch):
    by_hash = CellGrouping.by_hash
    monkeypatch.setattr(CellGrouping, "by_hash", lambda *given: by_hash(*given).replace("hash(k0, ", "hash("))
    data, options = with_late_labels()
    data.to_parquet(path := tmp_path / "t.parquet")
    assert_same(count(path, **options), count(data, **options))


def test_many_files_get_the_same_bins_as_one_frame(count, assert_same, tmp_path, monkeypatch):
    monkeypatch.setattr(_scan, "_PILE", 0)
    data = scored(SHAPES["offset"]).assign(s=lambda rows: rows.s.mask(rows.index % 50 == 0))
    for part in range(5):
        data[part::5].to_parquet(tmp_path / f"{part}.parquet")
    data[:100].to_csv(tmp_path / "5.csv")
    options = {"score": "s", "flag_at": 1e6, "outcome": "y"}
    assert_same(count(tmp_path / "*", **options), count(pd.concat([data, data[:100]]), **options))


def test_few_scores_each_get_a_bin_however_close(count):
    data = scored(lambda z: 1e6 + np.round(z, 2) / 1000)
    table = count(data, score="s", approve_at=1e6)
    assert table.bins.exact
    np.testing.assert_array_equal(table.bins.edges, np.unique(data.s))
    assert_holds_the_scores(table, data.s)


def test_rows_that_are_left_out_do_not_shape_the_bins(count):
    table = count({"g": list("aab"), "s": [0.1, 0.2, 7.0]}, score="s", approve_at=0.15, where="g=a")
    assert (table.bins.edges.tolist(), table.bins.highest) == ([0.1, 0.2], 0.2)


def test_given_edges(count, assert_same):
    data = scored(lambda z: 1 / (1 + np.exp(-z)))
    options = {"score": "s", "approve_at": 0.4321, "score_edges": "0:1:1000"}
    table = count(data, **options)
    assert table.bins.edges.tolist() == sorted([0.4321, *(step / 1000 for step in range(1001))])
    assert_holds_the_scores(table, data.s)
    assert_same(table, count(duckdb.from_df(data), **options))
    with pytest.raises(InputError, match="below the first edge"):
        count(data, score="s", approve_at=0.5, score_edges=[0.2, 0.8])
