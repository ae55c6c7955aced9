"""Pay lists as offices keep them: summaries at the foot, numbers as text, currencies as formats."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from odf import opendocument, table, text

import evenhand
from evenhand import InputError, audit_amounts
from evenhand.tables import read_grid

STAFF = [[f"E{at}", "FM"[at % 2], 30_000.5 + 1_250 * at] for at in range(20)]
HEADER = ["name", "sex", "pay"]


def book(path, rows, formats=()):
    made = openpyxl.Workbook()
    for cells in rows:
        made.active.append(cells)
    for cell, code in dict(formats).items():
        made.active[cell].number_format = code
    made.save(path := path / "table.xlsx")
    return path


def lines(rows):
    return "".join(",".join(map(str, cells)) + "\n" for cells in rows)


def means(data, **options):
    records = audit_amounts(data, groups="sex", amount="pay", better="higher", **options).to_records()
    return {record["group"]: record["mean"] for record in records}


def true_means(rows):
    return pytest.approx(pd.DataFrame(rows).astype({2: float}).groupby(1)[2].mean().to_dict())


@pytest.mark.parametrize(
    "foot",
    [
        [[], ["Headcount", "F", 10], ["Headcount", "M", 10]],
        [["Average", "F", 41250.5], ["Average", "M", 42500.5]],
        [["ORTALAMA", "F", 41250.5], ["ORTALAMA", "M", 42500.5]],
        [["Kişi sayısı", "F", 10]],
        [["Median:", "", 41875.5]],
        [[], ["Mean pay of women", "F", 41250.5]],
        [[], ["Max", "M", 53750.5]],
        [["Min", "F", 30000.5], ["Max", "M", 53750.5]],
        [[], ["", "Gender", "Headcount"], ["", "F", 10]],
        [["", "M Count", 10]],
    ],
)
def test_a_summary_at_the_foot_is_no_person(write, tmp_path, size, foot):
    rows = [HEADER, *STAFF, *foot]
    for path in (write(lines(rows)), book(tmp_path, rows)):
        with pytest.raises(InputError, match=f"Line {22 + (not foot[0])} of .* row of totals"):
            means(path)


@pytest.mark.parametrize(
    "rows",
    [
        [*STAFF, ["Max", "M", 30000.5]],
        [*STAFF, ["Min", "F", 41000], ["Max", "M", 42000]],
        [*STAFF, [], ["Max", "M", 42000]],
        [*STAFF, ["Count Basie", "M", 42000]],
        [["Good" if at < 18 else "Average", *cells[1:]] for at, cells in enumerate(STAFF)],
        [*([["Good", "Average"][at % 3 > 0], *cells[1:]] for at, cells in enumerate(STAFF)), [], ["Average", "F", 9]],
        [["Good", "F", 5], [], ["Good", "M", 6], [], ["Poor", "F", 4], [], ["Average", "M", 7]],
    ],
)
def test_a_name_or_a_grade_stays_data(write, size, rows):
    assert means(write(lines([HEADER, *rows]))) == true_means(list(filter(None, rows)))


def test_a_cells_own_text_ends_a_merged_range(tmp_path):
    index = pd.MultiIndex.from_product([["HR", "IT", "Ops"], ["F", "M"], ["no", "yes"]], names=["dept", "g", "d"])
    frame = pd.DataFrame({"n": [58, 47, 41, 42, 59, 47, 44, 48, 61, 50, 46, 57]}, index)
    frame.to_excel(tmp_path / "pivot.ods")
    found = read_grid(tmp_path / "pivot.ods", names=["g"])
    assert list(map(list, found.rows)) == frame.reset_index().astype(str).to_numpy().tolist()


@pytest.mark.parametrize("written", [1, 5, 20])
def test_real_numbers_do_not_show_the_mark_of_text(tmp_path, written):
    rows = [[name, sex, f"{pay // 1000:.0f}.755"] for name, sex, pay in STAFF[:written]]
    path = book(tmp_path, [HEADER, *rows, *STAFF[written:]])
    with pytest.raises(InputError, match=r"“30.755” \(line 2 .* decimals or thousands"):
        means(path)
    thousands = [[name, sex, pay.replace(".", "")] for name, sex, pay in rows]
    assert means(path, decimal="comma") == true_means(thousands + STAFF[written:])
    assert means(path, decimal="point") == true_means(rows + STAFF[written:])


def test_such_a_sheet_saved_as_text_is_refused_too(write, size):
    rows = [["E", "F", "37.750"], *STAFF]
    with pytest.raises(InputError, match=r"“37.750” \(line 2 .* decimals or thousands"):
        means(path := write(lines([HEADER, *rows])))
    assert means(path, decimal="point") == true_means(rows)


@pytest.mark.parametrize("pays", [[1.125, 2.375, 3.625, 4.875], ["1.125", "12.25", "3.625", 4.875]])
def test_three_decimals_that_are_shown_to_be_such(tmp_path, pays):
    rows = [[name, sex, pay] for (name, sex, _), pay in zip(STAFF, pays, strict=False)]
    assert means(book(tmp_path, [HEADER, *rows])) == true_means(rows)


@pytest.mark.parametrize("other", ['"$"#,##0', "[$₺-41F]#,##0.00", r"#,##0\ \T\L", '_-£* #,##0_-;_-£* "-"_-'])
def test_formats_in_two_currencies_are_refused(tmp_path, other):
    formats = {f"C{at + 2}": other if at % 2 else "[$€-2] #,##0" for at in range(20)}
    path = book(tmp_path, [HEADER, *STAFF], formats)
    with pytest.raises(InputError, match=r"\(line 3 .* and “30000.5 €” are not in the same unit"):
        means(path)
    assert means(path, where="name=E0,E2,E4") == true_means(STAFF[0:5:2])


@pytest.mark.parametrize("other", ['0 "EUR"', "[$-409]#,##0", r"#,##0\ _₺", '[Red]0 "net"'])
def test_formats_in_one_currency_are_read(tmp_path, other):
    formats = {"C2": "[$€-2] #,##0", "C3": other, "D2": '"$"0'}
    rows = [[*HEADER, "bonus"], *([*cells, 100] for cells in STAFF)]
    assert means(book(tmp_path, rows, formats)) == true_means(STAFF)


@pytest.mark.parametrize("other", ['#,##0 "TL"', "[$₺-41F]0"])
def test_two_currencies_in_an_old_workbook(tmp_path, other):
    sheet = (made := xlwt.Workbook()).add_sheet("Pay")
    styles = {"F": xlwt.easyxf(num_format_str="[$€-2] #,##0"), "M": xlwt.easyxf(num_format_str=other)}
    for row, cells in enumerate([HEADER, *STAFF]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, styles.get(cells[1], styles["F"]))
    made.save(path := tmp_path / "pay.xls")
    with pytest.raises(InputError, match=r"“31250.5 ₺” .* not in the same unit"):
        means(path)
    assert means(path, where="name=E0,E2,E4") == true_means(STAFF[0:5:2])


@pytest.mark.parametrize("lira", [{"valuetype": "currency", "currency": "TRY"}, {"valuetype": "float"}])
def test_two_currencies_in_an_opendocument_sheet(tmp_path, lira):
    made, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Pay")
    for cells in [HEADER, *STAFF]:
        sheet.addElement(row := table.TableRow())
        for cell in cells:
            money = {"value": cell} | ({"valuetype": "currency", "currency": "EUR"} if cells[1] == "F" else lira)
            row.addElement(made_cell := table.TableCell(**{"valuetype": "string"} if isinstance(cell, str) else money))
            made_cell.addElement(text.P(text=cell if isinstance(cell, str) else f"{cell:,} TL"))
    made.spreadsheet.addElement(sheet)
    made.save(tmp_path / "pay.ods")
    with pytest.raises(InputError, match=r"“31250.5 ₺” .* not in the same unit"):
        means(tmp_path / "pay.ods")


def written_once(size):
    rng, half = np.random.default_rng(0), [""] * (size // 2 - 1)
    columns = {"tier": ["gold", *half, "plain", *half], "id": range(size), "sex": rng.choice(["F", "M"], size)}
    return pd.DataFrame(columns | {"ok": rng.integers(0, 2, size), "score": rng.random(size)})


def test_labels_written_once_are_found_past_the_first_rows(write, size):
    with pytest.raises(InputError, match="has each label once"):
        evenhand.audit(write(written_once(4000).to_csv(index=False)), groups="tier", approved="ok")


TIERS = {"column": "tier", "points": {"gold": 9, "plain": 1}, "if_empty": 0}


@pytest.mark.parametrize(
    "job",
    [
        lambda path: evenhand.subgroups(path, approved="ok"),
        lambda path: evenhand.proxies(path, groups="sex", features="tier"),
        lambda path: evenhand.similar(path, score="score", features="tier"),
        lambda path: evenhand.notices({"appeal": "Write.", "approve_at": 5, "factor": [TIERS]}, path, id="id"),
    ],
)
def test_a_feature_that_is_written_once_is_refused_at_the_left_edge(write, job):
    table = written_once(600)
    with pytest.raises(InputError, match="has each label once"):
        job(write(table.to_csv(index=False)))
    job(write(table.assign(tier=table.tier.replace("", None).ffill()).to_csv(index=False)))
