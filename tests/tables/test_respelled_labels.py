"""A label that one program has saved in another way is never a second value, and is never filtered out."""

import pandas as pd
import pytest

import evenhand
from evenhand import InputError
from evenhand.mitigation import resample_table, reweigh_table
from evenhand.mitigation._draws import draws
from evenhand.tables import Pasted, read_dates


def saved(folder, first, second):
    paths = [folder / "a.csv", folder / "b.csv"]
    for path, labels in zip(paths, (first, second), strict=True):
        rows = [(label, sex, hired) for label in labels for sex in "FM" for hired in (0, 1, 1)]
        pd.DataFrame(rows * 10, columns=["kind", "sex", "hired"]).assign(note=path.stem).to_csv(path, index=False)
    return paths


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["≥40", "<40"], ["?40", "<40"]),
        (["≥40", "<40"], ["=40", "<40"]),
        (["≥40", "<40"], [">=40", "<40"]),
        (["65+", "18-64"], ["65", "18-64"]),
        (["20:00", "none"], ["08:00:00 PM", "none"]),
        (["9am", "none"], ["09:00:00", "none"]),
        (["9/1", "top"], ["2027-09-01", "top"]),
        (["1.2", "top"], ["2027-02-01", "top"]),
        (["True", "False"], ["WAHR", "FALSCH"]),
        (["True", "False"], ["-1", "0"]),
        (["2024-01-15", "2024-02-15"], ["45306", "45337"]),
        (["2024-01-15", "2024-02-15"], ["1705276800", "1707955200"]),
    ],
)
def test_a_respelled_label_is_refused(first, second, tmp_path):
    paths = saved(tmp_path, first, second)
    for asked in ({"groups": "kind"}, {"groups": "sex", "within": "kind"}):
        with pytest.raises(InputError, match="would count as different values"):
            evenhand.audit(paths, approved="hired", **asked)
    with pytest.raises(InputError, match="spelled another way"):
        evenhand.audit(paths, groups="sex", approved="hired", where={"kind": [first[0]]})


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["<40"], ["≥40"]),
        (["A+", "A", "B"], ["A", "B"]),
        (["A+", "B"], ["A", "B"]),
        (["-1", "2"], ["1", "2"]),
        (["45306", "7"], ["2024-01-16", "7"]),
        (["N", "S", "E"], ["0", "W", "C"]),
        (["Leeds", "York", "Hull"], ["Bath", "Ely", "Wells"]),
    ],
)
def test_files_may_have_different_values(first, second, tmp_path):
    found = evenhand.audit(saved(tmp_path, first, second), groups="kind", approved="hired").to_dict()
    assert {group["group"][0] for group in found["breakdowns"][0]["groups"]} == {*first, *second}


@pytest.mark.parametrize("word", ["None", "NA"])
def test_a_filter_misses_no_value_that_pandas_has_emptied(word, tmp_path):
    paths = saved(tmp_path, [word, "Some"], ["", "Some"])
    with pytest.raises(InputError, match="pandas empties such cells"):
        evenhand.audit(paths, groups="sex", approved="hired", where={"kind": word})
    assert evenhand.audit(paths, groups="sex", approved="hired", where="kind=Some").to_dict()["rows"]["used"] == 120


def test_two_groups_under_two_codings_are_refused(tmp_path):
    paths = saved(tmp_path, ["F", "M"], ["Female", "Male"])
    with pytest.raises(InputError, match="may be the same two groups"):
        evenhand.audit(paths, groups="kind", approved="hired")
    assert len(evenhand.audit(paths, groups="sex", within="kind", approved="hired").to_dict()["segments"]) == 4
    (third := tmp_path / "c.csv").write_text("kind,hired\nF,1\nF,0")
    with pytest.raises(InputError, match="may be the same two groups"):
        evenhand.audit([*paths, third], groups="kind", approved="hired")
    third.write_text("kind,hired\nF,1\nMale,0")
    assert evenhand.audit([*paths, third], groups="kind", approved="hired").to_dict()["rows"]["used"] == 242


@pytest.mark.parametrize("marker", ["NA", "NULL"])
@pytest.mark.parametrize("rebalance", [reweigh_table, resample_table])
def test_an_empty_cell_is_no_group_to_balance(rebalance, marker, tmp_path):
    rows = "".join(f"{sex},{at % 2}\n" for sex, n in (("F", 60), ("M", 90), (marker, 10)) for at in range(n))
    (path := tmp_path / "in.csv").write_text(f"sex,repaid\n{rows}")
    with pytest.raises(InputError, match="would count as a value like the others"):
        rebalance(path, out=tmp_path / "out.csv", groups="sex", outcome="repaid")
    assert not (tmp_path / "out.csv").exists()


def test_people_with_an_empty_feature_are_not_alike():
    text = "housing,score\nown,0.8\nown,0.8\nrent,0.5\nrent,0.5\nNA,0.2\nNA,0.9"
    with pytest.raises(InputError, match="has “NA”"):
        evenhand.similar(Pasted(text), score="score", features="housing")
    assert evenhand.similar(Pasted(text.replace("own", "EU")), score="score", features="housing").to_dict()
    insisted = evenhand.similar(Pasted(text), score="score", features="housing", insist=True)
    assert "because of" in str(insisted.to_dict()["notes"])


@pytest.mark.parametrize(
    ("shown", "held"),
    [("+905551234567", "905551234567"), ("023-45-6789", "23456789"), ("(555) 123-4567", "5551234567")],
)
def test_an_id_draws_the_same_lot_without_its_format(shown, held):
    assert draws([shown], 7) == draws([held], 7) != draws([f"{held}1"], 7)


def test_a_short_year_before_a_time_as_sas_writes_it():
    short, long = (read_dates([text], "when") for text in ("01Apr24:06:43:40", "2024-04-01 06:43"))
    assert short.moments == long.moments
