"""Subtotals are not goods, and highest bids are not heirs."""

import re

import numpy as np
import pytest
import xlsxwriter
from odf import opendocument, table, text as odf_text

from evenhand import InputError, assign, chores, cut_cake, divide, rent
from evenhand.goods import read_instance
from evenhand.tables import Pasted, read_people

HOUSE, FIELD, PROPERTY = "House,300000,280000,290000", "Field,40000,50000,45000", "340000,330000,335000"
RING, WATCH, JEWELS = "Ring,2000,1500,4000", "Watch,800,900,700", "2800,2400,4700"
GRAND = "Grand total,342800,332400,339700"
BIDS = "Heir,House,Car,Piano\nAnn,300000,9000,2000\nBob,280000,12000,1500\nCy,290000,10000,4000\n"


def laid_out(goods, layout):
    header, *rows = (line.split(",") for line in ["Item,Ann,Bob,Cy", *goods])
    if layout == "long":
        rows = [["person", "good", "value"], *([header[at], row[0], row[at]] for at in (1, 2, 3) for row in rows)]
    else:
        rows = [header, *rows] if layout == "transpose" else zip(["Heir", *header[1:]], *rows, strict=True)
    return Pasted("\n".join(map(",".join, rows))), {} if layout == "wide" else {layout: True}


def read(goods, layout):
    source, options = laid_out(goods, layout)
    return read_instance(source, **options)


layouts = pytest.mark.parametrize("layout", ["wide", "transpose", "long"])


@layouts
@pytest.mark.parametrize(
    "goods",
    [
        *(
            [HOUSE, FIELD, f"{name},{PROPERTY}", RING, WATCH]
            for name in ("Property subtotal", "Property total", "Total property", "Subtotal property", "Subtotal")
        ),
        [HOUSE, FIELD, f"Taşınmazlar toplamı,{PROPERTY}", RING, WATCH, f"Ara toplam,{JEWELS}"],
        [HOUSE, FIELD, f"Property subtotal,{PROPERTY}", RING, WATCH, f"Jewellery subtotal,{JEWELS}", GRAND],
        [f"Property total,{PROPERTY}", HOUSE, FIELD, f"Jewellery total,{JEWELS}", RING, WATCH],
        [HOUSE, FIELD, RING, WATCH, f"Property total,{PROPERTY}", f"Jewellery total,{JEWELS}", GRAND],
        [HOUSE, "Homes subtotal,300000,280000,290000", FIELD, RING, WATCH],
        [HOUSE, FIELD, RING, WATCH, GRAND],
        [HOUSE, FIELD, f"Total land,{PROPERTY}", RING, WATCH, GRAND],
        [HOUSE, FIELD, f"Total land,{PROPERTY}", RING, WATCH, f"Total gold,{JEWELS}"],
    ],
)
def test_subtotals_are_left_out(goods, layout):
    instance = read(goods, layout)
    assert instance.goods == ("House", "Field", "Ring", "Watch")
    assert instance.values[0].tolist() == [300000, 40000, 2000, 800]
    assert any("Left out" in str(note) for note in instance.notes)


@layouts
@pytest.mark.parametrize(
    ("goods", "said"),
    [
        ([HOUSE, FIELD, f"Real estate,{PROPERTY}", RING, WATCH, f"Jewellery,{JEWELS}"], "“Real estate” .* is the sum"),
        ([HOUSE, FIELD, "Property subtotal,1,2,3", RING, WATCH], "“Property subtotal” looks like totals"),
        ([HOUSE, FIELD, f"Total land,{PROPERTY}", RING, WATCH, "Total gold,1,2,3"], "“Total gold” looks like totals"),
        ([HOUSE, FIELD, RING, WATCH, f"Total land,{PROPERTY}"], "“Total land” .* is the sum"),
        (["A,3,2,8", "B,4,7,1", "Total art,7,9,9", "C,6,6,2"], "“Total art” .* is the sum"),
        ([HOUSE, FIELD, "Total,1,2,3"], "do not add up"),
        ([HOUSE, FIELD, f"Total Gym,{PROPERTY}"], "“Total Gym” .* is the sum"),
        ([HOUSE, FIELD, f"Total Gym,{PROPERTY}", RING], "“Total Gym” .* is the sum"),
        ([HOUSE, FIELD, f"All Saints jacket,{PROPERTY}"], "“All Saints jacket” .* is the sum"),
        ([HOUSE, FIELD, "Total estate,1,2,3"], "do not add up"),
        (["A,100,200,300", "B,200,200,100", "C,100,300,100", "Yekûn,400,700,500"], "“Yekûn” .* is the sum"),
    ],
)
def test_a_doubtful_sum_is_refused(goods, said, layout):
    with pytest.raises(InputError, match=said):
        read(goods, layout)


@layouts
@pytest.mark.parametrize(
    "goods",
    [
        [HOUSE, FIELD, "Total Recall poster,40,10,25", RING],
        ["Sofa,3000,3000,3000", "Desk,2000,2000,2000", "All other contents,5000,5000,5000", "Rug,70,70,70"],
        ["A,10,20,30", "B,20,10,30", "C,30,30,60", "D,5,0,5"],
        ["A,500,500,500", "B,130,270,310", "C,370,230,190"],
    ],
)
def test_a_good_that_only_resembles_a_sum_stays(goods, layout):
    assert len(read(goods, layout).goods) == len(goods)


def test_chance_sums_and_a_person_called_max_pass():
    rng = np.random.default_rng(0)
    for _ in range(300):
        values = rng.integers(0, rng.choice([2, 4, 10]), (3, rng.integers(2, 6))) * rng.choice([1, 100])
        rows = [["name", *"ABCDE"[: values.shape[1]], "Z"]]
        rows += [[name, *map(str, row), "0"] for name, row in zip(["Ann", "Bob", "Max"], values, strict=True)]
        grid = read_people(Pasted("\n".join(map(",".join, rows))))
        assert [list(grid.header), *map(list, grid.rows)] == rows


def test_few_totals_under_an_unknown_name_pass_and_few_honest_tables_fail():
    def refused(values):
        rows = [["name", *"ABCDEF"[: values.shape[1]]], *([f"P{at}", *map(str, row)] for at, row in enumerate(values))]
        try:
            read_people(Pasted("\n".join(map(",".join, rows))))
        except InputError:
            return True
        return False

    rng = np.random.default_rng(0)
    tables = [rng.integers(1, 11, (rng.integers(2, 5), rng.integers(2, 6))) * 100 for _ in range(150)]
    assert not any(map(refused, tables))
    assert sum(refused(np.c_[values, values.sum(1)]) for values in tables) >= 140
    assert sum(refused(np.r_[values, [values.sum(0)]]) for values in tables) >= 140


def with_formula(path, rows, cell, formula):
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for at, cells in enumerate(rows):
                sheet.write_row(at, 0, cells)
            sheet.write_formula(*cell, formula, value=rows[cell[0]][cell[1]])
        return path
    (book := opendocument.OpenDocumentSpreadsheet()).spreadsheet.addElement(sheet := table.Table(name="Values"))
    for at, cells in enumerate(rows):
        sheet.addElement(row := table.TableRow())
        for column, value in enumerate(cells):
            kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            if (at, column) == cell:
                kind["formula"] = "of:" + re.sub(r"(\$?[A-D]\d)(?::([A-D]\d))?", r"[.\1:.\2]", formula).replace(
                    ":.]", "]"
                )
            row.addElement(box := table.TableCell(**kind))
            box.addElement(odf_text.P(text=str(value)))
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_a_formula_shows_a_sum_that_might_be_chance(tmp_path, name):
    rows = [["Heir", "A", "B", "Rest"], ["Ann", 10, 10, 20], ["Bob", 10, 10, 20], ["Us", 20, 20, 40]]
    for cell, formula, line in (
        ((1, 3), "=SUM($B2:C2)", "Rest"),
        ((2, 3), "=B3+C3", "Rest"),
        ((3, 1), "=SUM(B2:B3)", "Us"),
    ):
        with pytest.raises(InputError, match=f"“{line}” .* is the sum"):
            read_instance(with_formula(tmp_path / name, rows, cell, formula))
    assert read_instance(with_formula(tmp_path / name, rows, (1, 3), "=SUM(12,8)")).shape == (3, 3)


def test_a_long_table_of_chores_has_no_chore_called_total():
    text = "person,chore,minutes\nAnn,Dishes,30\nAnn,Bins,10\nAnn,Total,40\nBob,Bins,15\nBob,Dishes,20\nBob,Total,35"
    assert chores(Pasted(text), long=True).workload.chores == ("Dishes", "Bins")


def test_each_form_loses_its_subtotals(tmp_path):
    for name, house in (("Ann", 500), ("Bob", 700)):
        text = f"good,value\nHouse,{house}\nField,40\nLand total,{house + 40}\nRing,9\n"
        (tmp_path / f"{name}.csv").write_text(text)
    assert read_instance(tmp_path).goods == ("House", "Field", "Ring")


@pytest.mark.parametrize("command", [divide, chores, assign, cut_cake, lambda values: rent(values, rent=900)])
@pytest.mark.parametrize("name", ["Highest bid", "Max", "Highest", "En yüksek", "Rayiç bedel", "Appraised value"])
def test_a_summary_is_not_a_person(command, name):
    with pytest.raises(InputError, match=f"“{name}” .line 5.* (does not look like a person|holds just the highest)"):
        command(Pasted(f"{BIDS}{name},300000,12000,4000"))


@pytest.mark.parametrize("name", ["Max", "Min", "Max (son)", "En küçük", "Azami", "George Best"])
def test_a_name_alone_does_not_make_a_summary(name):
    assert read_instance(Pasted(f"{BIDS}{name},295000,9500,1000")).people[-1] == name


@layouts
def test_max_is_a_person_if_his_values_are_his_own(layout):
    def people(*goods):
        source, options = laid_out(goods, layout)
        return read_instance(Pasted(source.text.replace("Cy", "Max")), **options).people

    assert people("House,3000,2800,3100", "Car,90,120,120") == ("Ann", "Bob", "Max")
    assert people("House,3000,3000,3000", "Car,90,90,90") == ("Ann", "Bob", "Max")
    with pytest.raises(InputError, match="holds just the highest"):
        people("House,3000,2800,3000", "Car,90,120,120")


@pytest.mark.parametrize("at", [0, 1, 2])
@pytest.mark.parametrize(
    ("command", "header", "answers"),
    [
        (assign, "Name,Choice 1,Choice 2", ["Art,Drama", "Chess,Art", "Drama,Chess"]),
        (assign, "Name,Art,Chess,Drama", ["1,2,3", "1,2,3", "2,3,1"]),
        (divide, "Name,House,Car", ["3000,90", "2800,120", "3100,100"]),
    ],
)
def test_sum_is_a_person_whose_figures_are_no_sum(command, header, answers, at):
    names = ["Ann", "Bob"]
    names.insert(at, "Sum")
    rows = [f"{name},{cells}" for name, cells in zip(names, answers, strict=True)]
    assert list(command(Pasted("\n".join([header, *rows]))).allocation) == names


def test_a_sum_never_inherits_even_if_it_is_out_of_date():
    assert read_instance(Pasted(f"{BIDS}Sum,870000,31000,7500")).people == ("Ann", "Bob", "Cy")
    assert read_instance(Pasted("Heir,House,Sum\nAnn,900,900\nBob,800,800")).goods == ("House",)
    with pytest.raises(InputError, match="do not add up"):
        read_instance(Pasted(f"{BIDS}Sum,580000,21000,3500"))


@layouts
def test_insisting_keeps_a_good_that_happens_to_add_up(layout):
    goods = ["Lamp,50,100,70", "Desk,100,100,200", "Total Gym,150,200,270"]
    for lines in (goods, [*goods, "Total,300,400,540"]):
        source, options = laid_out(lines, layout)
        instance = read_instance(source, insist=True, **options)
        assert instance.goods == ("Lamp", "Desk", "Total Gym")
        assert any("--insist" in str(note) or "insist=" in str(note) for note in instance.notes)


@layouts
@pytest.mark.parametrize("at", [0, 2])
def test_ranks_have_no_subtotals(layout, at):
    places = ["Chess,1,1,2", "Drama,2,2,1"]
    places.insert(at, "Total Fitness,3,3,3")
    source, options = laid_out(places, layout)
    assert ("Total Fitness",) in assign(Pasted(source.text.replace("value", "rank")), **options).allocation.values()


def test_email_is_a_chore_where_it_has_costs():
    assert chores(Pasted("Name,Dishes,Email\nAnn,30,25\nBob,20,40")).workload.chores == ("Dishes", "Email")


def test_sum_is_a_person_in_a_side_table_too(tmp_path):
    (shares := tmp_path / "shares.csv").write_text("heir,entitlement\nAnn,1\nBob,1\nSum,2")
    values = Pasted(BIDS.replace("Cy", "Sum"))
    typed = divide(values, entitlements={"Ann": 1, "Bob": 1, "Sum": 2})
    assert divide(values, entitlements=shares).instance.weights == typed.instance.weights
