"""Typed rows, copies with added columns, and descriptions of columns."""

import numpy as np
import pandas as pd
import pytest

from evenhand import InputError
from evenhand.tables import Category, CountSpec, Numeric, describe_columns, read_rows, rewriting

spec = CountSpec.from_options

pytestmark = pytest.mark.usefixtures("size")


def test_rows_agree_with_counts_and_with_pandas(shared, count):
    path = shared / "data/compas.csv"
    options = {"groups": "race", "score": "decile_score", "flag_at": 5, "where": "sex=Female"}
    rows = read_rows(path, spec(**options), features="all", yes_no=["c_charge_degree=F"])
    women = pd.read_csv(path).query("sex == 'Female'")

    assert rows.account == count(path, **options).rows
    assert rows.lines.tolist() == (women.index + 2).tolist()
    assert [rows.groups[0].labels[code] for code in rows.groups[0].codes] == women.race.tolist()
    assert rows.decision.tolist() == (women.decile_score >= 5).tolist()
    assert rows.yes_no["c_charge_degree=F"].tolist() == (women.c_charge_degree == "F").tolist()
    assert rows.features["age"].values.tolist() == women.age.tolist()
    assert rows.features["score_text"].labels == ("High", "Low", "Medium")
    assert "race" not in rows.features


def test_a_sample_is_seeded_and_the_same_for_a_frame(write):
    data = pd.DataFrame({"x": np.arange(500) / 4})
    rows = read_rows(write(data.to_csv()), numbers=["x"], sample=20, seed=3)
    assert len(rows) == 20
    assert "20 of the 500 rows" in str(rows.notes[-1])
    assert rows.numbers["x"].values.tolist() == (rows.positions / 4).tolist()
    assert rows.positions.tolist() == read_rows(data, numbers=["x"], sample=20, seed=3).positions.tolist()
    assert rows.positions.tolist() != read_rows(data, numbers=["x"], sample=20, seed=4).positions.tolist()


def test_features_are_typed_by_all_their_values(write):
    path = write("age,zip,late,band\n" + "30,01,1,20\n?,02,2,30\n" * 600 + "40,03,many,40\n")
    rows = read_rows(path, spec(bands="band=25"), features="all")
    assert [type(column) for column in rows.features.values()] == [Numeric, Category, Category, Category]
    assert np.isnan(rows.features["age"].values).sum() == 600
    assert rows.features["late"].labels == ("1", "2", "many")
    assert "“?” were read as empty" in " ".join(map(str, rows.notes))


def test_a_row_knows_its_file_and_line(write):
    files = [write("t,x\nA,1\n", "1.csv"), write("Title\nt,x\n,\na,2\n", "2.csv")]
    rows = read_rows(files, texts=["t"])
    assert rows.texts["t"].labels == ("A", "a")
    assert str(rows.place(1, "t")) == "line 4 of “2.csv”, column “t”"


def copy(source, target, **options):
    with rewriting(source, spec(score="s", **options)) as table, table.writer(target, ["half"]) as write:
        for batch in table.stream():
            write(batch, batch.rows.score / 2)


def test_a_copy_keeps_cells_and_dialect(write, tmp_path):
    copy(write('Title\nid;s;note\n007; 0,50;"a;b"\n\n-1;;=SUM(A1)\n'), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == b'id;s;note;half\r\n007; 0,50;"a;b";0,25\r\n-1;;=SUM(A1);\r\n'


def test_text_from_a_frame_does_not_become_a_formula(tmp_path):
    copy({"name": ["=1+1", "-"], "s": [-2, 4]}, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "name,s,half\n'=1+1,-2,-1\n-,4,2\n"


def test_a_copy_of_several_files_follows_the_first(write, tmp_path):
    copy([write("id,s\n1,2\n2,9\n", "1.csv"), write("S,ID\n4,3\n", "2.csv")], tmp_path / "out.csv", where="id=1,3")
    assert (tmp_path / "out.csv").read_text() == "id,s,half\n1,2,1\n3,4,2\n"


def test_a_copy_is_whole_or_absent(write, tmp_path):
    out = write("id,s,half\n", "out.csv")
    for text, said in [("id,s\n1,2\n2,bad\n", "line 3"), ("Half,s\n1,2\n", "`prefix")]:
        with pytest.raises(InputError, match=said):
            copy(write(text), out)
    with pytest.raises(InputError, match="one of the inputs"):
        copy(source := write("id,s\n1,2\n"), source)
    assert out.read_text() == "id,s,half\n"
    assert {path.name for path in tmp_path.iterdir()} == {"out.csv", "table.csv"}


def test_columns_are_described_without_being_named(write):
    lines = [
        f"{n};{'Kadın' if n % 3 else 'ERKEK'};{n},5;{['evet', 'hayır', 'NA', ''][n % 4]};{n % 28 + 1}.01.2026;"
        for n in range(60)
    ]
    found = describe_columns(write("Başvurular\n\nid;cinsiyet;puan;onay;tarih;not\n" + "\n".join(lines)))
    _, sex, score, decision, *_ = found.columns
    assert found.rows == 60
    assert [column.kind for column in found.columns] == ["text", "category", "number", "yes_no", "date", "empty"]
    assert sex.commonest == (("Kadın", 40), ("ERKEK", 20))
    assert (score.distinct, score.lowest, score.highest) == (60, 0.5, 59.5)
    assert (decision.missing, decision.markers) == (15, ("NA",))
