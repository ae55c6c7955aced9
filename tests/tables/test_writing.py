import datetime
import gzip
import json
from decimal import Decimal
from fractions import Fraction

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evenhand import InputError
from evenhand.tables import TableKind
from evenhand.tables._formats import typed_output

KIND = TableKind(("person", "value"), optional=("rank",))
NAMES = ["007", "12345678901234567890", "=1+1", "Çağrı", "<r>&</r>", "1/3", 'a,"b"\nc', "https://example.org", "12"]
RECORDS = [{"person": name, "value": Fraction(at, 4)} for at, name in enumerate(NAMES)]
SUFFIXES = [".csv", ".tsv", ".csv.gz", ".xlsx", ".parquet", ".jsonl", ".jsonl.gz", ""]
PEOPLE = "id;sex;ok;pay;born\n" + "".join(
    f"00{at};{'FM'[at % 2]};{int(at % 3 > 0)};{at},5;1990-01-{at + 1:02}\n" for at in range(24)
)


def read_back(path):
    """Through other libraries than those that wrote it."""
    if path.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(path).active.values][1:]
    if path.suffix == ".parquet":
        return [list(row.values()) for row in pq.read_table(path).to_pylist()]
    if ".jsonl" in path.name:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return [list(json.loads(line).values()) for line in data.splitlines()]
    frame = pd.read_csv(path, sep="\t" if path.suffix == ".tsv" else ",", dtype={"person": str})
    return [[name.removeprefix("'"), value] for name, value in frame.to_numpy()]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_table_is_written_as_its_name_says_and_can_be_written_again(tmp_path, suffix):
    path = tmp_path / f"out[1]{suffix}"
    KIND.write(path, [])
    KIND.write(path, [{"person": "old", "value": 1, "rank": 2}])
    KIND.write(path, RECORDS)
    assert read_back(path) == [[name, at / 4] for at, name in enumerate(NAMES)]
    assert list(tmp_path.iterdir()) == [path]


def test_no_text_becomes_a_formula_or_a_link(tmp_path):
    KIND.write(tmp_path / "a.xlsx", RECORDS)
    KIND.write(tmp_path / "a.csv", RECORDS)
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfperson,value\r\n")
    assert b"\n'=1+1," in (tmp_path / "a.csv").read_bytes()


@pytest.mark.parametrize("name", ["a.xls", "a.pdf", "a.json", "a.html", "a.ods", "a.xlsx.gz", "a.zip"])
def test_another_format_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"End the name with “\.csv”"):
        KIND.write(tmp_path / name, RECORDS)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text", ["person,pay\nAda,1\n", "person,value,notes\nAda,1,call her\n", "Final\nperson,value\nAda,1\n", "\0\1"]
)
def test_somebodys_own_table_is_kept(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match="not an earlier output"):
        KIND.write(path, RECORDS)
    assert path.read_text() == text


def test_a_workbook_that_gained_a_sheet_is_kept(tmp_path):
    KIND.write(path := tmp_path / "a.xlsx", RECORDS)
    book = openpyxl.load_workbook(path)
    book.create_sheet("Notes")["A1"] = "mine"
    book.save(path)
    with pytest.raises(InputError, match="not an earlier output"):
        KIND.check(path)


def test_a_table_too_long_for_excel_is_refused_and_not_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(typed_output, "_EXCEL_ROWS", len(RECORDS))
    with pytest.raises(InputError, match="A workbook holds at most"):
        KIND.write(tmp_path / "a.xlsx", RECORDS)
    assert not list(tmp_path.iterdir())


def mend(run, command, source, out):
    return run("mitigate", command, source, "--group", "sex", "--outcome", "ok", "--out", out)


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_a_copy_keeps_ids_as_text_and_numbers_and_dates_as_such(run, write, tmp_path, suffix):
    out = tmp_path / f"out{suffix}"
    assert mend(run, "reweigh", write(PEOPLE), out).status == 0
    person, sex, ok, pay, born, weight = read_back(out)[1]
    assert (person, sex, ok, pay, str(born)[:10], weight) == ("001", "M", 1, 1.5, "1990-01-02", 1)
    assert isinstance(born, datetime.date)


def test_parquet_keeps_its_types(run, tmp_path):
    columns = {"code": list("1234") * 6, "sex": list("FM") * 12, "ok": [True, True, False] * 8}
    columns |= {"pay": [Decimal("10.50")] * 24, "at": [datetime.datetime(2020, 1, 2, 3, 4, 5, 6)] * 24}
    pq.write_table(table := pa.table(columns), source := tmp_path / "in.parquet")
    out = tmp_path / "out.parquet"
    assert mend(run, "reweigh", source, out).status == 0
    assert pq.read_table(out).drop_columns("weight").equals(table)


@pytest.mark.parametrize("command", ["reweigh", "resample"])
@pytest.mark.parametrize("suffix", SUFFIXES[:-2])
def test_a_command_can_be_run_again(run, write, tmp_path, command, suffix):
    source = write(PEOPLE.replace(",5;", ",123456789012345678;"))
    assert [mend(run, command, source, tmp_path / f"out{suffix}").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("command", ["reweigh", "resample"])
def test_other_data_with_the_same_columns_is_kept(run, write, tmp_path, command):
    (other := tmp_path / "test.csv").write_text(text := PEOPLE + "099;F;1;7,5;1990-02-01\n")
    refused = mend(run, command, write(PEOPLE), other)
    assert (refused.status, "is kept" in refused.err, other.read_text()) == (2, True, text)


def test_resampling_keeps_a_test_set_and_replaces_last_nights_output_when_told(run, write):
    source = write("id,sex\n" + "".join(f"{at},{'FMM'[at % 3]}\n" for at in range(30)))
    part = write(text := "id,sex\n0,F\n1,M\n", "test.csv")
    command = ("mitigate", "resample", source, "--group", "sex", "--out")
    assert ("--replace" in run(*command, part).err, part.read_text()) == (True, text)
    assert [run(*command, part, "--shrink", flag).status for flag in ("--replace", "--seed=1")] == [0, 0]
    assert run(*command, source, "--replace").status == run(*command, write("a\n1\n", "a.csv"), "--replace").status == 2


def test_an_output_does_not_join_the_folder_that_is_read(run, tmp_path):
    pq.write_table(pa.table({"sex": list("FM") * 12, "ok": [1, 1, 0] * 8}), tmp_path / "0.parquet")
    assert "part of the table" in mend(run, "reweigh", tmp_path, tmp_path / "out.parquet").err
