"""Several rows for one person: the sums, in every engine, and the intervals that come of them."""

from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.errors import InputError
from evenhand.tables import load_counts, merge_counts, save_counts
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.typed import Typed

SCORED = {"groups": "g", "score": "s", "approve_at": 0.5, "outcome": "y", "id": "id"}


def visits(people=60, seed=0):
    rng = np.random.default_rng(seed)
    person = rng.permutation(np.repeat(np.arange(people), rng.integers(1, 12, people)))
    score = (rng.random(people)[person] + rng.normal(0, 0.15, len(person))).clip(0, 1).round(3)
    return {
        "id": [f"P{number}" if number % 20 else "" for number in person],
        "g": [("a", "A ", "b", "b")[number % 4] for number in person],
        "s": score.tolist(),
        "y": (rng.random(len(person)) < 0.2 + 0.6 * score).astype(int).tolist(),
        "w": (1 + person % 3 / 2).tolist(),
        "year": rng.choice([1, 2, 2], len(person)).tolist(),
    }


def sizes(result):
    """Every interval's lower end, which rests on its effective size."""
    found = []
    for group in result.breakdowns[0].groups:
        scores = group.scores
        found += [group.persons, scores.auc.low, scores.positive_mean.low, *(rate.low for rate in group.rates.values())]
        found += [point.outcome_rate.low for point in scores.calibration]
    return found


def test_every_engine_finds_the_same_pairs(engine):
    options = SCORED | {"weight": "w", "where": "year=2"}
    assert sizes(evenhand.audit(engine(visits()), **options)) == pytest.approx(
        sizes(evenhand.audit(visits(), **options))
    )


def test_a_person_may_be_spread_over_files_that_are_written_any_way(tmp_path, size):
    rows, expected = pd.DataFrame(visits()), sizes(evenhand.audit(visits(), **SCORED, weight="w"))
    (tmp_path / "all.csv").write_text(rows.to_csv(index=False, sep=";", decimal=",") + " ;;;;;\n")
    rows[:100].to_csv(tmp_path / "1.csv", index=False)
    rows[100:].assign(id=rows.id[100:].str.lower()).to_csv(tmp_path / "2.csv", index=False)
    for files in (["all.csv"], ["1.csv", "2.csv"]):
        assert sizes(evenhand.audit([tmp_path / name for name in files], **SCORED, weight="w")) == pytest.approx(
            expected
        )


def test_the_size_is_that_of_the_cluster_robust_variance():
    from scipy.stats import norm, t

    rows = pd.DataFrame(visits(400)).query("id != '' and g == 'b'")
    rows = rows.assign(hit=(rows.s >= 0.5) * rows.w)
    share, own = rows.hit.sum() / rows.w.sum(), rows.groupby("id")[["hit", "w"]].sum()
    effect = ((own.hit - share * own.w) ** 2).sum() / ((rows.hit - share * rows.w) ** 2).sum()
    persons = own.w.sum() ** 2 / (own.w**2).sum()
    penalty = (norm.ppf(0.975) / t.ppf(0.975, persons - 1)) ** 2 * (persons - 1) / persons
    (group,) = evenhand.audit(rows, **SCORED, weight="w").breakdowns[0].groups
    assert group.effective_n == pytest.approx(rows.w.sum() ** 2 / (rows.w**2).sum() / effect * penalty)
    assert (group.persons, group.n) == (len(own), len(rows))


@pytest.mark.parametrize("copies", [1, 7])
def test_copies_of_a_row_add_nothing(copies):
    once = pd.DataFrame(visits(300)).query("id != ''").drop_duplicates("id")
    plain = evenhand.audit(once, **SCORED | {"id": None}).breakdowns[0].groups
    repeated = evenhand.audit(pd.concat([once] * copies), **SCORED).breakdowns[0].groups
    for ours, theirs in zip(repeated, plain, strict=True):
        assert [rate.low for rate in ours.rates.values()] == pytest.approx([rate.low for rate in theirs.rates.values()])
        assert ours.scores.positive_mean.low == pytest.approx(theirs.scores.positive_mean.low)


def test_saved_and_merged_counts_keep_the_pairs_and_no_id(tmp_path, count):
    rows, options = pd.DataFrame(visits()), SCORED | {"score_edges": "0:1:10"}
    north = rows.id.str.endswith(("1", "2", "3"))
    for name, part in (("north", rows[north]), ("south", rows[~north])):
        save_counts(count(part, **options), tmp_path / f"{name}.json")
    assert "P1" not in (tmp_path / "north.json").read_text()
    merged = load_counts([tmp_path / "north.json", tmp_path / "south.json"])
    assert sizes(evenhand.audit(merged)) == pytest.approx(sizes(evenhand.audit(count(rows, **options))), rel=0.01)
    with pytest.raises(InputError, match="their use of"):
        merge_counts([merged, count(rows, **options | {"id": None, "insist": True})])


def test_the_sweep_is_the_audit_at_each_threshold():
    rows = visits() | {"s": np.round(visits()["s"], 1)}
    for step in evenhand.thresholds(rows, **SCORED).breakdowns[0].choices:
        audited = evenhand.audit(rows, **SCORED | {"approve_at": step.threshold}).breakdowns[0]
        assert step.criteria["equalized_odds"].high == pytest.approx(audited.criteria["equalized_odds"].high)


def test_forty_patients_are_not_a_thousand(shared):
    path, options = shared / "cases" / "visits.csv", {"groups": "group", "flagged": "flagged"}
    with pytest.raises(InputError, match="1,000 of its rows have only 40 ids"):
        evenhand.audit(path, **options)
    assert evenhand.audit(path, id="patient_id", **options).verdict("demographic_parity") == "inconclusive"


def test_a_monitor_raises_no_alarm_over_a_few_people():
    rows = {"id": np.arange(1000) // 25, "g": ["a"] * 1000, "day": np.repeat(["2026-01-05", "2026-01-12"], 500)}
    rows["d"] = np.repeat([1, 0, 1, 0], [325, 175, 200, 300])
    options = {"time": "day", "every": "week", "groups": "g", "approved": "d"}
    assert evenhand.monitor(rows, insist=True, **options).alarms
    assert not evenhand.monitor(rows, id="id", **options).alarms


def test_an_id_that_repeats_is_seen_in_every_engine(engine, count):
    with pytest.raises(InputError, match="“id” repeats"):
        count(engine(visits()), score="s", approve_at=0.5)


@pytest.mark.parametrize(
    ("heading", "ids", "refused"),
    [
        ("Hasta No", np.arange(400) % 40, True),
        ("NHS number", np.arange(400) % 40, True),
        ("Patient", np.arange(400) % 40, True),
        ("customer", np.arange(400) % 2, False),
        ("familyID", np.arange(400) % 40, True),
        ("id", np.arange(400), False),
        ("job_id", np.arange(400) // 10, False),
        ("sex_id", np.arange(400) % 2, False),
        ("id", ["NA"] * 400, False),
    ],
)
def test_which_columns_are_taken_for_a_persons_id(count, heading, ids, refused):
    rows = {heading: ids, "g": np.arange(400) % 2, "d": np.arange(400) % 3 == 0}
    assert bool(count(rows, insist=True).notes) == refused


@pytest.mark.parametrize(("people", "refused"), [(100, True), (300, False)])
def test_an_id_that_repeats_only_after_the_first_rows_is_seen(engine, count, monkeypatch, people, refused):
    monkeypatch.setattr("evenhand.tables._parts_played._GLANCE", 50)
    rows = {"patient_id": np.arange(300) % people, "g": np.arange(300) % 2, "d": np.arange(300) % 3 == 0}
    assert any("repeats" in str(note) for note in count(engine(rows), insist=True).notes) == refused


def test_people_who_come_again_in_the_next_file_are_seen(write, count):
    def months(heading, groups=(2, 2)):
        rows = [
            "".join(f"{at},{at % n},{int(at % step == 0)}\n" for at in range(60))
            for n, step in zip(groups, (3, 5), strict=True)
        ]
        return [write(f"{heading},g,d\n{text}", f"{at}.csv") for at, text in enumerate(rows)]

    for heading in ("MRN", "id"):
        with pytest.raises(InputError, match="120 of its rows have only 60 ids"):
            count(months(heading))
    # Each file may number its own rows, and the same number is then often in another group.
    assert count(months("id", groups=(2, 3))).people.sum() == 120


@pytest.mark.parametrize("kind", ["csv", "parquet", "files", "frame"])
@pytest.mark.parametrize("again", [True, False])
def test_a_bare_id_is_followed_in_a_large_table_only_if_it_comes_again(kind, again, tmp_path, monkeypatch):
    engine = Typed if kind == "parquet" else Part
    followed, follow = [], engine.repeats_throughout
    monkeypatch.setattr(engine, "repeats_throughout", lambda *given: followed.append(1) or follow(*given))
    monkeypatch.setattr("evenhand.tables._parts_played._SMALL_BYTES", 0)
    monkeypatch.setattr("evenhand.tables._engines.sources.SMALL_BYTES", 0)
    monkeypatch.setattr("evenhand.tables._engines.frames._THINNING", 50)
    row = np.arange(60_000)
    data = frame = pd.DataFrame({"id": row % 30_000 if again else row, "g": row % 2, "ok": row // 2 % 2})
    if kind == "parquet":
        frame.to_parquet(data := tmp_path / "all.parquet")
    elif kind != "frame":
        pieces = [frame] if kind == "csv" else [frame[:30_000], frame[30_000:].assign(ok=1 - frame.ok)]
        data = [tmp_path / f"{at}.csv" for at in range(len(pieces))]
        for piece, path in zip(pieces, data, strict=True):
            piece.to_csv(path, index=False)
    with pytest.raises(InputError, match="repeats") if again else nullcontext():
        evenhand.audit(data, groups="g", approved="ok")
    assert bool(followed) == again


@pytest.mark.parametrize("kind", ["small", "large", "frame"])
def test_an_id_that_only_the_last_rows_repeat_is_seen(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("evenhand.tables._parts_played._GLANCE", 500)
    monkeypatch.setattr("evenhand.tables._parts_played._SMALL_BYTES", 0)
    monkeypatch.setattr("evenhand.tables._engines.sources.SMALL_BYTES", 10**9 * (kind == "small"))
    monkeypatch.setattr("evenhand.tables._engines.frames._THINNING", 20)
    person = np.concatenate([np.arange(4000), np.arange(4000, 4100).repeat(20)])
    data = pd.DataFrame({"id": person, "g": person % 2, "ok": person // 2 % 2})
    if kind != "frame":
        data.to_csv(data := tmp_path / "visits.csv", index=False)
    with pytest.raises(InputError, match="repeats"):
        evenhand.audit(data, groups="g", approved="ok")
