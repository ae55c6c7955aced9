"""Pairs against brute force, and the Lipschitz example."""

import numpy as np
import pandas as pd
import pytest

from evenhand import InputError
from evenhand.explaining import _allowed, allowed_scores, similar
from evenhand.explaining._distance import FeatureSpace
from evenhand.explaining._pair_search import search_pairs
from evenhand.tables._engines import sources
from evenhand.tables._scan import Scan

WEIGHTS = {"x": 1, "y": 2.5, "kind": 0.7}
NORMS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


def people(size, seed, coarse=False):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"x": random.normal(size=size), "y": random.exponential(3, size)})
    table["score"] = table.x / 5 + random.normal(0, 0.1, size)
    table["kind"] = random.choice(list("abc"), size)
    return table.round({"x": 0, "y": 0, "score": 1}) if coarse else table


def brute_force(table, scaling, metric):
    """Each pair's slope, with the lower score on the row."""
    parts = [(table.kind.to_numpy()[:, None] != table.kind.to_numpy()) * WEIGHTS["kind"]]
    for name in "xy":
        values = table[name].to_numpy()
        unit = {"standard": values.std(), "range": np.ptp(values), "none": 1}[scaling]
        parts.append((values[:, None] - values) * WEIGHTS[name] / unit)
    gaps = table.score.to_numpy() - table.score.to_numpy()[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(gaps > 0, gaps / np.linalg.norm(parts, NORMS[metric], axis=0), 0)


def named(result):
    return {(int(pair.first) - 1, int(pair.second) - 1) for pair in result.pairs}


def test_the_lipschitz_example():
    assert allowed_scores([0.25], [0.1], lipschitz=3, scale=(0, 1)) == pytest.approx((0, 0.55))

    def check(score):
        table = {"x": [0, 0.1], "f": [0.25, score]}
        return similar(table, score="f", features="x", scaling="none", lipschitz=3, person=2)

    on_the_limit, over = check(0.55), check(0.5501)
    (person,) = on_the_limit.allowed
    assert (person.low, person.high) == pytest.approx((0, 0.55))
    assert (person.low_set_by, person.high_set_by, person.within) == (None, "1", True)
    assert (on_the_limit.verdict, on_the_limit.least_lipschitz) == ("met", pytest.approx(3))
    assert (over.verdict, over.breaking_pairs, over.allowed[0].within) == ("violated", 1, False)


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize(
    ("seed", "scaling", "metric"), [(0, "standard", "euclidean"), (1, "range", "manhattan"), (2, "none", "chebyshev")]
)
def test_pairs_match_brute_force(seed, scaling, metric, coarse):
    table, limit = people(700, seed, coarse), {"range": 2.017}.get(scaling, 0.617)
    slopes = brute_force(table, scaling, metric)
    expected = set(map(tuple, np.argwhere(slopes > limit).tolist()))
    options = {"score": "score", "features": WEIGHTS, "scaling": scaling, "metric": metric}
    result = similar(table, lipschitz=limit, pairs=10**6, **options)
    assert len(expected) > 20
    assert named(result) == expected
    assert (result.breaking_pairs, len(result.pairs)) == (len(expected), len(expected))
    assert result.breaking_people == len({row for pair in expected for row in pair})
    assert next(at.share.value for at in result.affected if at.limit == limit) == result.breaking_people / 700

    for found in (result, similar(table, **options)):
        assert found.complete
        assert found.identical_pairs == np.isinf(slopes).sum()
        assert found.steepest == pytest.approx(slopes[np.isfinite(slopes)].max())
        assert (found.least_lipschitz is None) == coarse
    steepest = [pair.slope or np.inf for pair in similar(table, pairs=30, **options).pairs]
    assert steepest == pytest.approx(np.sort(slopes, axis=None)[:-31:-1])


def test_a_function_gives_the_same_pairs_as_the_features_it_imitates():
    def distance(one, other):
        return abs(one["x"] - other["x"]) + 2.5 * abs(one["y"] - other["y"]) + 0.7 * (one["kind"] != other["kind"])

    table, asked = people(250, 3), {"score": "score", "lipschitz": 0.3, "pairs": 10**5, "person": 7}
    ours = similar(table, features=WEIGHTS, scaling="none", metric="manhattan", **asked)
    theirs = similar(table, distance=distance, **asked)
    assert named(theirs) == named(ours) != set()
    assert theirs.allowed[0].high == pytest.approx(ours.allowed[0].high)


def test_the_index_spares_most_comparisons_and_a_cut_search_admits_it():
    class Counting(FeatureSpace):
        def between(self, these, those):
            compared.append(len(these) * len(those))
            return super().between(these, those)

    random, compared = np.random.default_rng(0), []
    space = Counting(random.random((5000, 2)), np.ones(2), np.zeros(2, bool), "euclidean")
    scores, each = random.random(5000), np.ones(5000, int)
    full = search_pairs(space, scores, each, limit=20, keep=0, partners=None)
    assert full.exhaustive
    assert sum(compared) < 5000**2 / 2 / 4
    cut = search_pairs(space, scores, each, limit=20, keep=0, partners=100)
    assert not cut.exhaustive
    assert cut.breaking < full.breaking
    assert cut.steepest <= full.steepest <= cut.steepest_at_most


def test_a_sample_can_prove_a_violation_but_never_that_there_is_none():
    table = people(600, 4)
    clean, broken = (similar(table, score="score", features="x", lipschitz=limit, sample=200) for limit in (1e9, 1))
    assert (clean.verdict, broken.verdict, clean.complete) == ("inconclusive", "violated", False)
    assert "not exhaustive" in clean.summary()
    assert "sample of 200 of the 600" in clean.summary()


def test_the_least_limit_as_it_is_printed_holds():
    table = {"x": [0, 3], "f": [0, 1]}
    assert "least L that holds is 0.3334" in similar(table, score="f", features="x", scaling="none").summary()


def test_numbers_that_read_two_ways_are_not_taken_for_labels(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("x;f\n" + "".join(f"1.{100 + 10 * row};{row}\n" for row in range(12)))
    options = {"score": "f", "features": "x", "scaling": "none"}
    with pytest.raises(InputError, match="`decimal"):
        similar(path, **options)
    assert similar(path, decimal="comma", **options).least_lipschitz == pytest.approx(0.1)
    assert similar(path, decimal="point", **options).least_lipschitz == pytest.approx(100)


def test_nobody_is_named_unless_asked(run, tmp_path):
    path, out = tmp_path / "scores.csv", tmp_path / "pairs.csv"
    path.write_text("who,x,f\n=P1,1,0.2\nP-two,1.1,0.9\nP-three,,0.5\nP-four,9,0.9\n")
    words = ["similar", path, "--score", "f", "--feature", "x", "--id", "who", "--lipschitz", "1"]
    for more in ([], ["--json"], ["--out", out]):
        shown = run(*words, "--report", tmp_path / "report.html", *more).out
        assert "P-two" not in shown + (tmp_path / "report.html").read_text()
    assert out.read_text().splitlines()[1].startswith("'=P1,P-two,0.2,0.9,")
    assert "P-two" in run(*words, "--pairs", "5").out
    assert "Also left out: 1 (a feature is empty)" in run(*words).out
    assert run(*words, "--out", path).status == 2


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({}, "`features"),
        ({"features": "x=-1"}, "above 0"),
        ({"features": "x=heavy"}, "above 0"),
        ({"features": ["x", "X"]}, "twice"),
        ({"features": "x", "metric": "cosine"}, "euclidean"),
        ({"features": "x", "lipschitz": float("nan")}, "`lipschitz"),
        ({"features": "x", "person": 1}, "`lipschitz"),
        ({"features": "x", "person": 99, "lipschitz": 1}, "matches 0"),
        ({"features": "x", "person": "a", "id": "kind", "lipschitz": 1}, "Give one value"),
        ({"distance": lambda one, other: -1}, "0 or more"),
        ({"distance": lambda one, other: None}, "0 or more"),
    ],
)
def test_refusals(options, remedy):
    with pytest.raises(InputError, match=remedy):
        similar(people(20, 0), score="score", **options)


def test_a_sample_drawn_in_the_engine_is_measured_on_everyones_scales():
    rng = np.random.default_rng(0)
    table = {"x": np.where(rng.random(400) < 0.1, np.nan, rng.lognormal(size=400)), "p": rng.random(400)}
    options = {"score": "p", "features": "x", "lipschitz": 1, "sample": 50}
    scaled, plain = similar(table, **options), similar(table, scaling="none", **options)
    assert scaled.steepest == pytest.approx(plain.steepest * np.nanstd(table["x"]))


@pytest.mark.parametrize("saved", ["", "csv", "parquet"])
@pytest.mark.parametrize("id", [None, "name"])
def test_everyone_bounds_a_person_though_few_are_loaded_at_once(monkeypatch, tmp_path, saved, id):
    table = people(400, 5).sort_values("kind", ignore_index=True).assign(name=[f"P{at + 1}" for at in range(400)])
    table.loc[::7, "x"] = table.loc[::11, "score"] = np.nan
    data = table
    if saved == "parquet":
        table.to_parquet(data := tmp_path / "a.parquet")
    elif saved:
        monkeypatch.setattr(sources, "SMALL_BYTES", 0)
        data = [tmp_path / "a.csv", tmp_path / "b.csv"]
        data[0].write_text(table[:170].to_csv(index=False) + ",,,,\n")
        table[170:].to_csv(data[1], index=False)
    monkeypatch.setattr(_allowed, "_STRETCH", 150)
    lengths, load = [], Scan.load
    monkeypatch.setattr(Scan, "load", lambda *given: lengths.append(len(rows := load(*given))) or rows)
    prefix, known = "P" if id else "", table.dropna()
    options = {"score": "score", "features": WEIGHTS, "lipschitz": 0.5, "sample": 10, "id": id}
    found = similar(data, person=[f"{prefix}3", f"{prefix}398"], **options).allowed
    assert max(lengths) < 200
    for one, row in zip(found, (2, 397), strict=True):
        own, others = known.loc[row], known.drop(row)
        parts = [(others[name] - own[name]) * WEIGHTS[name] / known[name].std(ddof=0) for name in "xy"]
        reach = 0.5 * np.linalg.norm([*parts, (others.kind != own.kind) * WEIGHTS["kind"]], axis=0)
        lows, highs = others.score - reach, others.score + reach
        assert (one.low, one.high) == pytest.approx((lows.max(), highs.min()))
        assert (one.low_set_by, one.high_set_by) == (f"{prefix}{lows.idxmax() + 1}", f"{prefix}{highs.idxmin() + 1}")
        assert one.within == (lows.max() <= own.score <= highs.min())
    with pytest.raises(InputError, match="matches 0"):
        similar(data, person=f"{prefix}8", **options)


@pytest.mark.parametrize("sample", [None, 100])
@pytest.mark.parametrize(
    ("first", "step", "dates"), [("1950", "97D", 200), ("2020", "97D", 5), ("2020", "100001s", 200)]
)
def test_dates_are_the_same_as_milliseconds(tmp_path, first, step, dates, sample):
    random = np.random.default_rng(0)
    hired = pd.Series(random.choice(pd.date_range(first, periods=dates, freq=step, unit="ms"), 200))
    table = pd.DataFrame({"hired": hired, "x": random.random(200).round(4), "p": random.random(200).round(4)})
    table.to_csv(tmp_path / "t.csv", index=False)
    table.assign(hired=hired.astype("int64")).to_json(tmp_path / "t.jsonl", orient="records", lines=True)
    written, counted = (
        similar(tmp_path / name, score="p", features=["hired", "x"], sample=sample) for name in ("t.csv", "t.jsonl")
    )
    assert (counted.least_lipschitz, counted.categories) == (written.least_lipschitz, written.categories)
    assert counted.steepest == written.steepest
