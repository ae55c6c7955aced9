"""Files with something unusual about them. Both readers of text must give the same result, or the same error."""

import bz2
import gzip
import io
import sys

import openpyxl
import pandas as pd
import pytest

from evenhand import InputError
from evenhand.tables import limits
from evenhand.tables._engines.large_sheet import LargeSheet

AB = {("a", 1): 1, ("b", 0): 1}

pytestmark = pytest.mark.usefixtures("size")


@pytest.mark.parametrize(
    "text",
    [
        "g,d\na,1\r\nb,0\r",
        "g,d\n\n   \n,\na,1\n,,,\nb,0\n,\n\n",
        "g,d,\na,1,\nb,0,\n",
        "g,d,,\na,1\nb,0,,,,\n",
        "g,d\na,1,\nb,0,\n",
        'g, "d"\n  "a" , 1\nb,  "0"  \n',
        '"A title\non two lines"\ng,d\na,1\nb,0\n',
        'g,d,"long\nname"\na,1,x\nb,0,"y\nz"\n',
        "g,d,height\na,1,5'4\"\nb,0,6'1\"\n",
        "g\nExported on:,Monday\ng,d\na,1\nb,0\n",
        "g,d,x,x\na,1,2,3\nb,0,4,5\n",
        "g;d;Ad, Soyad\na;1;0,5\nb;0;0,7\n",
        "g,d\na,1\n\ufeffg,d\nb,0\n",
        "g,d\na,1.000\nb,0.000\n",
        "g,d\na,1.000000\nb,0.000000000000000000e+00\n",
        "g   d\n a  1\nb 0 \n",
        '{"g": "a", "d": true}\n\n{"D": 0.0, "g": "b", "more": [1]}\n',
        '{"g": "a", "d": true}\n{"d": 0, "g": "b", "more": {"x": null}}\n',
    ],
)
def test_untidy_files_lose_nothing(write, count, people, text):
    table = count(write(text))
    assert people(table) == AB
    assert table.rows.read == 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ("g,d\n", "no rows"),
        ("g,d\n,\n", "no rows"),
        ("g,d\na,1\nb\na,0\n", "Line 3 .* 1 cell where"),
        ("g,d\na,1\nb,0,x\n", "Line 3 .* 3 cells"),
        ('g,d,x\na,1,"open\nb,0,z\na,0,z\n', "quotation mark on line 2"),
        ('g,d,x\na,1,"\nb,0,"\na,0,z\n', "quotation mark on line 2"),
        ('g,d,x\na,1,"two\nlines"\n\nb,maybe,z\n', "“maybe” \\(line 5 "),
        ("g:d\na:1\nb:0\n", "`separator"),
        ('"g,d"\n"a,1"\n"b,0"\n', "whole header is one cell"),
        ("g,d\nKadın,1\nKadÄ±n,0\n", "same name in another encoding"),
        ("g,d\na,1\nb,\\N\n", "neither yes nor no"),
        ("<html><table><tr><td>g</td><td>d</td></tr></table></html>", "HTML format"),
        (bz2.compress(b"g,d\na,1\n"), "bzip2 format"),
        ("g,d\na,1\nb,0\nToplam,1\n", "Line 4 .* totals"),
        ("g,d\nTotal,1\na,1\nb,0\n", "Line 2 .* totals"),
        ("g,d\na,1\nb,0\nSum,1\nAverage,0\nSource: HR,\n", "Line 4 .* totals"),
        ("g,d\na,1\nb\0,0\n", "line 3|Line 3|encoding"),
        ("g,d,d\na,1,1\nb,0,1\n", "named “d”, and they differ \\(line 3 "),
        ("Title\n\ngroup,decision,dd\na,1,1\n", "no column “g”"),
        ('{"g": "a", "d": 1}\n{"g": "b", "d": \n', "not valid JSON at line 2"),
        ('{"g": "a", "d": 1}\n[1]\n', "Line 2 .* not a JSON object"),
        ('{"g": "a", "d": 1, "d": 0}\n', "key “d” twice"),
        ('[{"g": "a", "d": 1}]', "JSON Lines"),
        (gzip.compress(b"g,d\n" + b"a,1\nb,0\n" * 5000, mtime=0)[:-20], "cut short"),
        (b"PAR1\x15\x04 and no more", "damaged"),
        (b"PK\x03\x04 and no more", "not a workbook"),
    ],
)
def test_what_is_wrong_is_named(write, count, text, said):
    with pytest.raises(InputError, match=said):
        count(write(text))


def test_a_row_that_is_empty_only_in_our_columns_is_still_a_row(write, count):
    rows = count(write("id,g,d\n1,a,1\n2,,\n,,\n3,b,0\n")).rows
    assert (rows.read, rows.used, rows.left_out[0].group) == (3, 2, (None,))


def test_an_object_of_nulls_is_a_row(write, count):
    assert count(write('{"g": "a", "d": 1}\n{"g": null, "d": null}\n'), insist=True).rows.read == 2


def test_nan_in_json_is_missing(write, count):
    table = count(write('{"g": "a", "d": 1, "s": 0.5}\n{"g": "b", "d": 0, "s": NaN}\n'), score="s")
    assert [left.reason for left in table.rows.left_out] == ["missing_score"]


def test_a_regular_file_is_read_where_it_lies(write, count, monkeypatch):
    monkeypatch.delattr(LargeSheet, "_copy")
    assert count(write(gzip.compress('Title\r\n\r\ng;d\r\n"Kadın";1\r\n;\r\n\r\n'.encode()))).rows.read == 1
    assert count(write('{"g": "a", "d": 1}\n{"d": 0}\n')).rows.read == 2


def test_total_can_be_a_real_value(write, count):
    assert count(write("g,d\nTotal,1\nPartial,0\nTotal,0\n")).rows.used == 3


def test_a_mistyped_column_offers_the_nearest(write, count):
    with pytest.raises(InputError, match="Did you mean “approved”") as raised:
        count(write("Title\n\ng;approved\na;1\n"), approved="aproved")
    assert raised.value.field == "approved"


def test_names_ignore_case_spacing_and_underscores(write, count):
    assert count(write("CİNSİYET, Two Year Recid\na,1\n"), groups="cinsiyet", approved="two_year_recid").rows.used == 1


def test_a_code_page_is_found_after_a_long_plain_start(write, count):
    rows = "g,d,note\n" + f"Erkek,1,{'x' * 1000}\n" * 1100 + "Kadın,0,başvuru reddedildi çünkü geliri düşük\n"
    assert count(write(rows, encoding="cp1254")).groups[0].labels == ("Erkek", "Kadın")


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        *[(encoding, ("Diğer", "Erkek", "Kadın")) for encoding in ("cp1254", "cp857", "mac-turkish")],
        *[(encoding, ("divers", "männlich", "weiblich")) for encoding in ("cp1252", "mac-roman")],
    ],
)
def test_each_kind_of_csv_that_excel_saves_keeps_its_letters(write, count, encoding, labels):
    note = "başvuru değerlendirildi" if "Kadın" in labels else "Antrag geprüft"
    rows = "g,d,note\r\n" + "".join(f"{label},1,{note}\r\n" for label in labels)
    assert count(write(rows, encoding=encoding)).groups[0].labels == labels


def test_the_encoding_can_be_given(write, count):
    path = write("g,d\nЖ,1\n", encoding="koi8-r")
    assert count(path, encoding="koi8-r").groups[0].labels == ("Ж",)
    for wrong, said in [
        ("utf-8", "not text in the encoding utf-8"),
        ("klingon", "not an encoding"),
        ("rot13", "not an encoding"),
    ]:
        with pytest.raises(InputError, match=said):
            count(path, encoding=wrong)


def test_columns_can_be_named(write, count, people):
    assert people(count(write("junk\na,1\nb,0\n"), columns="g,d")) == AB
    assert people(count(write("G,D\na,1\nb,0\n"), columns=["g", "d"])) == AB
    with pytest.raises(InputError, match=r"Line 1 .* 3 cells"):
        count(write("a,1,x\nb,0\n"), columns="g,d")


def test_files_in_different_dialects_are_one_table(write, count, people, tmp_path):
    write("g,d,s\na,1,0.5\n", "1.csv")
    write("S;D;G\n0,25;0;b\n", "2.csv")
    table = count(tmp_path / "*.csv", score="s")
    assert people(table) == {("a", 1, 0.5): 1, ("b", 0, 0.25): 1}
    assert table.sources == ("1.csv", "2.csv")
    with pytest.raises(InputError, match="given twice"):
        count([tmp_path / "*.csv", tmp_path / "1.csv"])
    with pytest.raises(InputError, match=r"In “3.csv”: There is no column “d”"):
        count([tmp_path / "1.csv", write("g,x\na,1\n", "3.csv")])


@pytest.mark.parametrize("name", ["it's.csv", "a[1].csv", "*.csv", "g=z.csv", "başvuru 2026.CSV.gz"])
def test_a_name_means_that_one_file(write, count, people, name):
    write("g,d\nz,1\n", "a1.csv")
    assert people(count(write("g,d\na,1\nb,0\n", name))) == AB


def test_a_folder_of_parquet_parts(tmp_path, count, people):
    pd.DataFrame({"g": ["a"], "d": [1]}).to_parquet(tmp_path / "part-0.parquet")
    pd.DataFrame({"d": [False], "g": ["b"]}).to_parquet(tmp_path / "part-1.parquet")
    (tmp_path / "_SUCCESS").touch()
    assert people(count(tmp_path)) == AB


def test_standard_input(monkeypatch, count, people):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"g,d\na,1\nb,0\n"))))
    assert people(count("-")) == AB


def test_an_address_is_never_fetched(count):
    with pytest.raises(InputError, match="nothing is fetched"):
        count("example://host/table.csv")


@pytest.fixture
def workbook(tmp_path):
    def workbook(change=lambda sheet: None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        change(sheet)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


def test_the_sheet_is_found_or_asked_for(workbook, count, people):
    rows = [["g", "d"], ["a", True], ["b", 0]]
    assert people(count(workbook(Notes=[["Read me"]], Empty=[], Data=rows))) == AB
    two = workbook(First=rows[:2], Second=rows)
    with pytest.raises(InputError, match="“First” or “Second” with `sheet"):
        count(two)
    assert people(count(two, sheet="second")) == people(count(two, sheet=2)) == AB
    with pytest.raises(InputError, match="Did you mean “Second”"):
        count(two, sheet="Secnod")


def test_a_cell_merged_down_holds_for_each_row(workbook, count, people):
    path = workbook(
        lambda sheet: sheet.merge_cells("B3:B4"), Data=[[], [None, "g", "d"], [None, "a", 1], [None, None, 0]]
    )
    assert people(count(path)) == {("a", 1): 1, ("a", 0): 1}


def test_a_spreadsheet_error_is_not_an_empty_cell(workbook, count):
    with pytest.raises(InputError, match="“#DIV/0!” is not a number \\(line 4 "):
        count(workbook(Data=[[], ["g", "d", "s"], ["a", 1, 0.5], ["b", 0, "#DIV/0!"]]), score="s")


def test_a_typed_number_is_never_read_as_thousands(workbook, count):
    path = workbook(Data=[["g", "d", "s"], ["a", 1, 1.234], ["b", 0, "0,5"]])
    with pytest.raises(InputError, match=r"`decimal.*comma"):
        count(path, score="s")
    assert count(path, score="s", decimal="comma").bins.edges.tolist() == [0.5, 1.234]


def test_limits(write, workbook, count, monkeypatch):
    with pytest.raises(InputError, match=r"Line 3 .* longer than the limit"):
        count(write("g,d\na,1\nb," + "0" * limits.LINE_LENGTH))
    with pytest.raises(InputError, match="spans 1,000,000 rows and 16,384 columns"):
        count(workbook(lambda sheet: sheet.cell(1_000_000, 16_384, "stray"), Data=[["g", "d"], ["a", 1]]))
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        count(workbook(Data=[["g", "d"], ["a", 1]]))
    monkeypatch.setattr(limits, "GROUPS", 10)
    many = write("g,d\n" + "".join(f"{n % 40},1\n" for n in range(400)))
    with pytest.raises(InputError, match="limit of 10 groups"):
        count(many)
    monkeypatch.setattr(limits, "CELLS", 20)
    with pytest.raises(InputError, match="limit of 20 combinations"):
        count(many, groups="d", strata="g", insist=True)


def test_files_joined_end_to_end_say_that_their_header_was_skipped(write, count, people):
    table = count(write("g,d,s\n" + "a,1,0.5\n" * 1200 + "g,d,s\nb,0,0.25\n"), score="s")
    assert people(table) == {("a", 1, 0.5): 1200, ("b", 0, 0.25): 1}
    assert "Skipped the header" in str(table.notes[0])


@pytest.mark.parametrize("good", ["0.5", "50%", "%50"])
@pytest.mark.parametrize("typo", ["+-0.5", "1_0", "0x1", "1e", "12%5", "%5%"])
def test_no_reader_takes_a_typo_for_a_number(write, count, good, typo):
    with pytest.raises(InputError, match=r"is not a number \(line 3"):
        count(write(f"g,d,s\na,1,{good}\nb,0,{typo}\n"), score="s")


@pytest.mark.parametrize("form", ["{}%", "%{}", "{} %"])
def test_a_percent_sign_may_lead_or_follow(write, count, people, form):
    table = count(write(f"g;d;s\na;1;{form.format('12,5')}\nb;0;{form.format(7)}\n"), score="s")
    assert people(table) == {("a", 1, 0.125): 1, ("b", 0, 0.07): 1}


def test_a_column_of_ticks_is_refused_and_its_empty_cells_can_mean_no(write, count, people):
    path = write("g,d\na,x\nb,\n")
    with pytest.raises(InputError, match="only one answer and empty cells"):
        count(path, approved="d=x")
    table = count(path, approved="d=x", negative="d=")
    assert (people(table), table.notes) == (AB, ())


def test_a_partitioned_folder_has_the_columns_that_its_folders_name(tmp_path, count, people):
    rows = pd.DataFrame({"g": ["a/b's", "b", None], "year": [2025, 2026, 2026], "d": [1, 0, 1]})
    rows.to_parquet(folder := tmp_path / "d=0", partition_cols=["year", "g"])
    assert people(count(folder)) == {("a/b's", 1): 1, ("b", 0): 1, (None, 1): 1}
    assert people(count(folder, where="year=2026")) == {("b", 0): 1, (None, 1): 1}
