"""Spreadsheets and tables as they are kept, and files that are no tables."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlwt
from odf import opendocument, table, text

from evenhand import InputError
from evenhand.tables import describe_columns, read_grid

ESTATE = [["heir", "House", "Boat", "Car"], ["H1", 5, 1, 4], ["H2", 9, 9, 1], ["H3", 4, 2, 5]]


def xlsx(path, rows, hidden_rows, hidden_columns):
    book = openpyxl.Workbook()
    book.active.row_dimensions[2].hidden = True
    sheet = book.create_sheet("Table")
    for at, cells in enumerate(rows):
        for place, cell in enumerate(cells):
            sheet.cell(at + 2, place + 2, cell)
    for at in hidden_rows:
        sheet.row_dimensions[at + 2].hidden = True
    for at in hidden_columns:
        sheet.column_dimensions[chr(ord("B") + at)].hidden = True
    book.save(path)


def xls(path, rows, hidden_rows, hidden_columns):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Table")
    for at, cells in enumerate(rows):
        for place, cell in enumerate(cells):
            sheet.write(at, place, cell)
    for line in [*map(sheet.row, hidden_rows), *map(sheet.col, hidden_columns)]:
        line.hidden = True
    book.save(path)


def ods_cell(value, **more):
    kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
    cell = table.TableCell(**kind, **more)
    cell.addElement(text.P(text=str(value)))
    return cell


def ods(path, rows, hidden_rows=(), hidden_columns=()):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Table")
    for at in range(8):
        sheet.addElement(table.TableColumn(visibility="collapse" if at in hidden_columns else "visible"))
    sheet.addElement(table.TableRow(numberrowsrepeated=2))
    for at, cells in enumerate(rows):
        sheet.addElement(row := table.TableRow(visibility="filter" if at in hidden_rows else "visible"))
        for cell in cells:
            row.addElement(ods_cell(cell) if isinstance(cell, str | int) else cell)
    book.spreadsheet.addElement(sheet)
    book.save(path)


@pytest.fixture(params=[xlsx, xls, ods], ids=lambda write: write.__name__)
def workbook(request, tmp_path):
    def write(rows, hidden_rows=(), hidden_columns=()):
        request.param(str(path := tmp_path / f"table.{request.param.__name__}"), rows, hidden_rows, hidden_columns)
        return path

    return write


def test_the_user_says_whether_what_is_hidden_counts(run, workbook):
    path = workbook(ESTATE, [2], [2])
    refused = run("divide", path)
    assert (refused.status, "1 hidden row" in refused.err, "hidden column (“Boat”)" in refused.err) == (2, True, True)
    assert run("divide", path, "--hidden", "skip", "--json").json["allocation"] == {"H1": ["House"], "H3": ["Car"]}
    assert run("divide", path, "--hidden", "include", "--json").json["allocation"]["H2"] == ["Boat"]


def test_what_is_hidden_but_empty_or_unused_is_no_matter(workbook, count, people):
    assert read_grid(workbook(ESTATE, [6], [6])).rows[1] == ("H2", "9", "9", "1")
    path = workbook([["g", "pay", "d"], ["a", 7, 1], ["b", 8, 0]], hidden_columns=[1, 2])
    assert people(count(path)) == {("a", 1): 1, ("b", 0): 1}


def test_filtered_rows_are_audited_only_as_told(workbook, count, people):
    path = workbook([["g", "d"], ["a", 1], ["a", 0], ["b", 0]], [2])
    with pytest.raises(InputError, match="hidden row"):
        count(path)
    assert people(count(path, hidden="skip")) == {("a", 1): 1, ("b", 0): 1}
    assert count(path, hidden="include").people.sum() == 3


def test_merged_and_repeated_cells_of_an_open_document(tmp_path, count, people):
    rows = [["g", "d"], [ods_cell("a", numberrowsspanned=2), 1], [table.CoveredTableCell(), 0], ["b", 0]]
    ods(path := tmp_path / "a.ods", rows)
    assert people(count(path)) == {("a", 1): 1, ("a", 0): 1, ("b", 0): 1}
    ods(path, [*rows, [ods_cell(1, numbercolumnsrepeated=10**8)]])
    with pytest.raises(InputError, match="over the limit"):
        count(path)


COUNTS = "dept,g,d,n\n" + "".join(
    f"{dept},{g},{d},{n}\n"
    for dept in ("Sales", "Stores")
    for g, d, n in [("F", 1, 10), ("F", 0, 15), ("M", 1, 15), ("M", 0, 10)]
)
TOTALS = "{0},F,1,20\n{0},F,0,30\n{0},M,1,30\n{0},M,0,20\n"


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (COUNTS + TOTALS.format("Total"), 10),
        (COUNTS + TOTALS.format("All departments"), 10),
        (COUNTS.replace("n\n", "n\n" + TOTALS.format("TOPLAM")), 2),
        (COUNTS + "Sales,All,1,25\nSales,All,0,25\nStores,All,1,25\nStores,All,0,25\n", 10),
        (COUNTS.replace("Stores", "Sales Total,,,50\nStores", 1) + "Stores Total,,,50\nAll,,,100\n", 6),
        (COUNTS + "2026,Total,,100\n", 10),
    ],
)
def test_totals_are_refused_in_whatever_column_they_are_marked(size, write, count, rows, line):
    with pytest.raises(InputError, match=f"(?i)totals.*line {line} |line {line} .*totals"):
        count(write(rows), count="n")


def test_totals_in_a_frame_are_refused_too(count):
    with pytest.raises(InputError, match="row 9"):
        count(pd.read_csv(io.StringIO(COUNTS + TOTALS.format("All"))), count="n")


@pytest.mark.parametrize("where", ["dept=Total", "dept=Sales,Stores"])
def test_either_the_totals_or_the_parts_can_be_chosen(size, write, count, where):
    assert count(write(COUNTS + TOTALS.format("Total")), count="n", where=where).people.sum() == 100


def test_a_value_that_only_sounds_like_a_total_is_kept(size, write, count):
    assert count(write(COUNTS.replace("Stores", "Total")), count="n").people.sum() == 100
    assert (
        count(
            write("id,loss,g,d,age\n1,Partial,a,1,30\n2,Partial,b,0,40\n3,Partial,a,0,35\n4,Total,b,1,38\n")
        ).rows.used
        == 4
    )


def test_a_column_of_totals_is_never_a_good(write):
    with pytest.raises(InputError, match="looks like totals"):
        read_grid(write("heir,Total,House,Car\nH1,5,3,2\nH2,5,1,4\n"))


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ("g,d,n\nWhite,yes,800\n,no,200\nBlack,yes,300\n,no,700\n", {"count": "n"}),
        ("dept,g,d,n\nA,F,1,8\n,,0,2\n,M,1,3\n,,0,7\nB,F,1,8\n,,0,2\n", {"count": "n"}),
        ("g,d\nF,1\n,0\n,1\nM,1\n,1\n,0\n", {}),
    ],
)
def test_labels_that_are_written_once_are_not_taken_for_unknown(size, write, count, rows, options):
    with pytest.raises(InputError, match=r"line 3 .*pivot table"):
        count(write(rows), **options)


@pytest.mark.parametrize(
    "rows", ["a,1,8\na,0,2\nb,1,3\nb,0,7\n,1,1\n,0,1\n", "a,1,8\nb,1,3\n,1,1\na,0,2\nb,0,7\n,0,1\n"]
)
def test_people_of_unknown_group_are_no_pivot(size, write, count, people, rows):
    assert people(count(write("g,d,n\n" + rows), count="n"))[None, 1] == 1


FRAME = pd.DataFrame({"g": ["a", "b"], "d": [1, 0]})


def stata(version):
    FRAME.to_stata(stream := io.BytesIO(), version=version)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("kind", "start"),
    [
        ("Stata", stata(114)),
        ("Stata", stata(118)),
        ("SAS", bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")),
        ("SAS", b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!"),
        ("SPSS", b"$FL2@(#) IBM SPSS STATISTICS"),
        ("PNG", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
        ("JPEG", b"\xff\xd8\xff\xe0\0\x10JFIF\0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_named_with_those_that_are_read(write, count, kind, start):
    with pytest.raises(InputError, match=f"in the {kind} format.*CSV, xlsx, ods, Parquet or JSON Lines"):
        count(write(start, "table"))


@pytest.mark.parametrize("log", ["_delta_log/0.json", ".hoodie/hoodie.properties", "metadata/v1.metadata.json"])
@pytest.mark.parametrize("named", ["", "data/year=1", "**/*.parquet"])
def test_a_table_with_a_log_is_refused_however_it_is_named(tmp_path, count, log, named):
    for name in (log, "data/year=1/old.parquet"):
        (tmp_path / name).parent.mkdir(parents=True)
        FRAME.to_parquet(tmp_path / name)
    with pytest.raises(InputError, match="rows that were replaced or deleted"):
        count(str(tmp_path / named))


@pytest.mark.parametrize("name", ["a[1].parquet", "a[1].csv", "a\N{NO-BREAK SPACE}b.csv"])
def test_a_bracket_in_a_path_needs_no_link(size, tmp_path, monkeypatch, count, name):
    monkeypatch.setattr(Path, "symlink_to", lambda *_: pytest.fail("Windows does not allow it"))
    for folder, file, frame in [("x[y]", name, FRAME), ("xy", "a1" + Path(name).suffix, pd.concat([FRAME] * 2))]:
        (tmp_path / folder).mkdir()
        (frame.to_csv if name.endswith("csv") else frame.to_parquet)(tmp_path / folder / file)
    assert count(tmp_path / "x[y]" / name).rows.used == 2


PARTS = "Sales,F,100,20\nSales,M,100,50\nOps,F,60,30\nOps,M,40,20\n"
SIDE_BY_SIDE = {"approved": None, "approved_counts": "picked", "total_count": "all"}


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (PARTS + ",,300,120\n", 6),
        (PARTS + "Acme Ltd,F,160,50\nAcme Ltd,M,140,70\n", 6),
        (PARTS.replace("Ops", "Sales Result,,200,70\nOps", 1) + "Ops Result,,100,50\n,,300,120\n", 4),
        (",Sales,200,70\n,F,100,20\n,M,100,50\n,Ops,100,50\n,F,60,30\n,M,40,20\n", 2),
        (",F,100,20\n,M,200,90\n,White,180,80\n,Black,120,30\n", 4),
    ],
    ids=["unlabelled", "named otherwise", "two levels", "compact pivot", "two breakdowns"],
)
def test_totals_that_no_word_marks_are_known_by_their_figures(size, write, count, rows, line):
    path = write("dept,g,all,picked\n" + rows)
    with pytest.raises(InputError, match=f"count twice.*line {line} "):
        count(path, **SIDE_BY_SIDE)
    assert count(path, insist=True, **SIDE_BY_SIDE).people.sum() >= 600


def test_unmarked_totals_are_found_among_counts_in_one_column(count):
    rows = COUNTS.replace("Sales,F,1,10", "Sales,F,1,13") + TOTALS.format("Acme").replace("F,1,20", "F,1,23")
    with pytest.raises(InputError, match=r"count twice.*row 9"):
        count(pd.read_csv(io.StringIO(rows)), count="n")


@pytest.mark.parametrize(
    "rows",
    [
        "A,200,100\nB,100,50\nC,100,50\n",
        "A,100,50\nB,100,30\nC,100,40\nD,100,40\n",
        "A,90,40\nB,90,40\n",
        "A,200,100\nB,100,40\nC,100,60\n",
    ],
)
def test_round_figures_that_add_up_by_design_are_no_totals(write, count, rows):
    assert len(count(write("g,all,picked\n" + rows), **SIDE_BY_SIDE).groups[0].labels) == rows.count("\n")


def test_thousands_of_people_are_not_read_as_a_few(size, write, count):
    path = write("g,d,n\nF,1,1.000\nF,0,2.000\nM,1,3.000\nM,0,1.000\n")
    with pytest.raises(InputError, match="decimals or thousands"):
        count(path, count="n")
    assert count(path, count="n", decimal="comma").people.sum() == 7000


VALUES = "heir,House,Car,Piano{}\nAnn,2500,90,7{}\nBob,2000,110,9{}\n"


@pytest.mark.parametrize(
    "text",
    [
        VALUES.format(",Genel Toplam (TL)", ",2597", ",2119"),
        VALUES.format(",All goods", ",2597", ",2119"),
        VALUES.format("", "", "") + "All heirs,4500,200,16\n",
    ],
)
def test_totals_under_a_looser_name_are_neither_heir_nor_good(run, write, text):
    assert run("divide", write(text), "--rule", "utilitarian", "--json").json["utilities"] == {
        "Ann": "2500",
        "Bob": "119",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VALUES.format(",Estate", ",2597", ",2119"), "sum of the others"),
        (VALUES.format(",Yaş", ",54", ",50"), "describe the people"),
        (VALUES.format("", "", "") + ",,,\nPrepared by the clerk,,,\n", "not look like a person"),
    ],
)
def test_what_an_estate_sheet_holds_beside_values_is_not_divided(run, write, text, cause):
    assert cause in run("divide", write(text), "--blank-is-zero").err


def test_a_formula_without_its_result_is_not_an_empty_cell(tmp_path, count):
    xlsx(path := tmp_path / "a.xlsx", [["g", "d", "e"], ["a", 1, 1], ["b", 0, "=1-1"], ["b", 1, 1]], (), ())
    assert count(path).rows.used == 3
    with pytest.raises(InputError, match=r"no saved result \(line 4 "):
        count(path, approved="e")


def test_a_table_beside_its_own_export_does_not_count_twice(tmp_path, count):
    FRAME.to_excel(tmp_path / "a.xlsx", index=False)
    FRAME.to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match="count twice"):
        count(str(tmp_path / "a.*"))
    FRAME.assign(d=[0, 1]).to_csv(tmp_path / "a.csv", index=False)
    assert count(str(tmp_path / "a.*")).rows.used == 4


def test_a_long_table_is_described_from_a_sample_that_misses_no_group(size, write, monkeypatch):
    monkeypatch.setattr("evenhand.tables._describe._SAMPLE", 500)
    rows = "".join(f"{at},{'X' if at == 2500 else 'FM'[at % 2]}\n" for at in range(3000))
    found = describe_columns(write("id,g\n" + rows))
    assert (found.rows, found.columns[0].distinct, found.columns[0].kind) == (3000, 500, "text")
    assert found.columns[1].commonest == (("M", 1500), ("F", 1499), ("X", 1))


def test_a_binary_workbook_is_refused_since_its_hidden_rows_cannot_be_seen(tmp_path, run):
    with zipfile.ZipFile(tmp_path / "estate.xlsb", "w") as archive:
        archive.writestr("xl/workbook.bin", b"")
    done = run("divide", tmp_path / "estate.xlsb")
    assert (done.status, "Save it as xlsx" in done.err) == (2, True)


def test_gnumerics_times_are_read_as_any_others(tmp_path, count):
    times = [table.TableCell(valuetype="time", timevalue=value) for value in ("PT09H00M00S", "PT010H30M00S")]
    ods(path := tmp_path / "a.ods", [["g", "d"], [times[0], 1], [times[1], 0]])
    assert count(path).groups[0].labels == ("09:00:00", "10:30:00")
