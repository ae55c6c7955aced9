"""A table of values gets the same answer, or the same refusal, however it comes."""

import csv
import io
import json
import re

import openpyxl
import pandas as pd
import pytest
import xlwt
from odf import opendocument, table, text

import evenhand
from evenhand.tables import Pasted

pytestmark = pytest.mark.usefixtures("undrawn")

COMMANDS = {"divide": evenhand.divide, "chores": evenhand.chores, "rent": evenhand.rent, "cake": evenhand.cut_cake}
SUM, UNIT = "is the sum of the others", "not in the same unit"
TURNED, TOP_UPS, INSIST = {"transpose": True}, {"top_ups": True}, {"insist": True}
PLAIN = "Heir,House,Car,Ring/Ann,3000,900,200/Bob,2800,1200,100"


def typed(cell):
    return int(cell) if cell.isdigit() else float(cell) if re.fullmatch(r"\d+\.\d", cell) else cell or None


def workbook(path, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for cells in rows:
            book.active.append(cells)
    elif path.suffix == ".xls":
        sheet = (book := xlwt.Workbook()).add_sheet("Values")
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
    else:
        (book := opendocument.OpenDocumentSpreadsheet()).spreadsheet.addElement(sheet := table.Table(name="Values"))
        for cells in rows:
            sheet.addElement(row := table.TableRow())
            for cell in cells:
                kind = {"valuetype": "string"} if isinstance(cell, str) else {"valuetype": "float", "value": cell}
                row.addElement(box := table.TableCell(**({} if cell is None else kind)))
                box.addElement(text.P(text="" if cell is None else str(cell)))
    book.save(str(path))
    return path


def containers(written, folder):
    header, *rows = csv.reader(io.StringIO(written))
    rows = [list(map(typed, cells)) for cells in rows]
    (folder / "t.csv").write_text(written, encoding="utf-8")
    (folder / "t.jsonl").write_text("\n".join(json.dumps(dict(zip(header, cells, strict=True))) for cells in rows))
    (frame := pd.read_csv(folder / "t.csv")).to_parquet(folder / "t.parquet")
    files = [folder / f"t.{kind}" for kind in ("csv", "jsonl", "parquet")]
    files += [workbook(folder / f"t.{kind}", [header, *rows]) for kind in ("xlsx", "xls", "ods")]
    indexed = pd.read_csv(folder / "t.csv", index_col=0)
    return {path.suffix: path for path in files} | {"frame": frame, "indexed": indexed, "text": Pasted(written)}


def shares(document):
    return json.dumps(document.get("allocation") or document["pieces"], ensure_ascii=False)


@pytest.mark.parametrize(
    ("command", "lines", "options", "expected"),
    [
        ("divide", PLAIN, TOP_UPS, '{"Ann": ["House", "Ring"], "Bob": ["Car"]}'),
        ("divide", ",House,Car/Ann,3000,900/Bob,2800,1200", TOP_UPS, '{"Ann": ["House"], "Bob": ["Car"]}'),
        ("divide", PLAIN + "/Total,5800,2100,300", TOP_UPS, '{"Ann": ["House", "Ring"], "Bob": ["Car"]}'),
        ("divide", "Heir,A,B,Total estate/Ann,70,20,90/Bob,10,30,40", {}, '{"Ann": ["A"], "Bob": ["B"]}'),
        ("divide", PLAIN + "/Total,5000,2100,300", {}, "do not add up"),
        ("divide", PLAIN + "/Smiths,5800,2100,300", {}, SUM),
        ("cake", PLAIN + "/Smiths,5800,2100,300", {}, SUM),
        ("divide", "Heir,A,B,Yekûn/Ann,700,200,900/Bob,100,300,400", {}, SUM),
        ("divide", "Heir,Lamp,Desk,Total Gym/Ann,150,100,250/Bob,100,300,400", {}, SUM),
        ("divide", "Heir,A,B,/Ann,10,10,20/Bob,20,20,40", {}, "name is missing"),
        ("divide", "Heir,A,B/Ann,10,20/Bob,10,20/,20,40", {}, "name is missing"),
        ("cake", "Heir,A,B,/Ann,10,10,20/Bob,20,20,40", {}, "name is missing"),
        ("divide", PLAIN + "/Highest bid,3000,1200,200", {}, "does not look like a person"),
        ("divide", PLAIN + "/Max,3000,1200,200", {}, "holds just the highest"),
        ("divide", "Item,Ann,Bob/Barn,300,280/Pony,90,120", {}, "rows may be goods"),
        ("divide", ",Ann,Bob/Barn,9000,7000/Pony,900,1200/Harp,500,700", {}, "rows may be goods"),
        ("divide", "Item,Ann,Bob/Barn,300,280/Pony,90,120", TURNED, '{"Ann": ["Barn"], "Bob": ["Pony"]}'),
        ("divide", "Item,Baujahr,Ann,Bob/Barn,1932,300,280/Pony,2019,90,120", TURNED, "seems to hold years"),
        ("divide", "Item,Los,Ann,Bob/Barn,1,300,280/Pony,2,90,120/Harp,3,70,80", TURNED, "running numbers"),
        ("divide", "Item,Gewicht kg,Ann,Bob/Harp,35,300,280/Pony,200,90,120", TURNED, "headed as a measure"),
        ("divide", "Item,Karat,Ann,Bob/Ring,18,3000,2800/Pin,14,900,1200", TURNED, "“Karat” add up to 32"),
        ("divide", "Heir,Jahrgang,Barn,Pony/Ann,1961,300,90/Bob,1974,280,120", {}, "seems to hold years"),
        ("divide", "Heir,Barn,Pony/Ann (EUR),300,90/Bob (USD),280,120", TOP_UPS, UNIT),
        ("divide", "Heir,Barn EUR,Pony USD/Ann,300,90/Bob,280,120", {}, UNIT),
        ("divide", "Heir,Barn (€k),Pony ($k)/Ann,300,90/Bob,280,120", {}, UNIT),
        ("divide", "Heir,Barn,Pony/Ann,€300,€90/Bob,$280,$120", {}, UNIT),
        ("divide", "Heir,Barn (£000),Pony/Ann,300,90/Bob,280,120", {}, "not in that unit"),
        ("divide", "Values (£000),Barn,Pony/Ann,300,90/Bob,280,120", {"cash": "500"}, "is read as it stands"),
        ("divide", "Cost,Barn,Pony/Ann,300,90/Bob,280,120", {}, "costs of chores"),
        ("divide", "Name,A,B,C/Ann,1,2,3/Bob,3,1,2/Cy,2,3,1", {}, "ranks"),
        ("rent", "Name,Big,Box,Deposit/Ann,900,500,800/Bob,850,550,700", {"rent": "1400"}, "describe the people"),
        ("rent", "Name,Big (EUR),Box (EUR)/Ann,900,500/Bob,850,550", {"rent": "$1400"}, UNIT),
        ("chores", "Name,A (h),B (min),C (min)/Ann,2,30,40/Bob,1.5,50,60", {}, '{"Ann": ["B (min)", "C (min)"],'),
        ("chores", "Name,A,B,C/Ann,2 h,30 min,40 min/Bob,1h30,50 min,1 h", {}, '{"Ann": ["B", "C"], "Bob": ["A"]}'),
        ("chores", "Name,A (h),B,C/Ann,2,30,40/Bob,1,50,60", {}, "not clear how “30”"),
        ("chores", "Name,A,B,Total/Ann,2 h,30 min,150 min/Bob,1 h,50 min,1h50", {}, '{"Ann": ["B"], "Bob": ["A"]}'),
        ("chores", "Name,A,B,Summa/Ann,1 h,35 min,95 min/Bob,10 min,45 min,55 min", {}, SUM),
        ("chores", "Name,A (1-10),B (1-100)/Ann,2,30/Bob,1,50", {}, "different scales"),
        ("divide", "Heir,A,B/Ann,10,10/Bob,10,10/Σ,20,20", {}, SUM),
        ("divide", "Heir,Barn (lakh),Pony/Ann,30,9000/Bob,28,12000", {}, "not in that unit"),
        ("divide", "Heir,Barn (Euro),Pony (US dollars)/Ann,300,90/Bob,280,120", {}, UNIT),
        ("chores", "Name,A (EUR),B (TL)/Ann,2,30/Bob,1,50", {}, UNIT),
        ("rent", "Name,Big,Box/Ann,0.6,0.4/Bob,0.7,0.3", {"rent": "1400"}, "seem to be points"),
        ("rent", "Name,S,M,L/A,400,600,1000/B,450,550,1000/C,350,650,1000", {"rent": "2000"}, '"B": ["S"], "C": ["M"]'),
        ("divide", PLAIN + "/Cy,5800,2100,300", TOP_UPS | INSIST, '"Cy": ["House", "Car", "Ring"]'),
        ("cake", PLAIN + "/Cy,5800,2100,300", INSIST, '"Cy": ['),
        ("chores", "Name,A,B/Ann,1:10,0:50/Bob,0:45,1:00", {}, '{"Ann": ["B"], "Bob": ["A"]}'),
    ],
)
def test_every_container_agrees(tab, tmp_path, command, lines, options, expected):
    written, outcomes = lines.replace("/", "\n"), {}
    for kind, source in containers(written, tmp_path).items():
        try:
            outcomes[kind] = shares(COMMANDS[command](source, **options).to_dict())
        except evenhand.InputError as error:
            outcomes[kind] = str(error)
    fields = {name: "on" if value is True else value for name, value in options.items()}
    page = tab(f"/{command}").do("run", pasted=written.replace(",", "\t"), **fields)
    outcomes["web"] = " ".join(page.errors.values()) or shares(page.download("result.json").json())
    assert {kind: said for kind, said in outcomes.items() if expected not in said} == {}


def test_the_page_offers_both_answers_to_rows_that_may_be_goods(tab):
    rows = "\tAnn\tBob\nBarn\t9000\t7000\nPony\t900\t1200\nHarp\t500\t700"
    page = tab("/divide").do("run", pasted=rows)
    assert 'id="cell-0-0"' in page.html
    page.do("run", cell=["person", *page.fields["cell"][1:]], same_scale="on")
    assert "Division for Barn, Pony and Harp" in page.text
    assert "Division for Ann and Bob" in page.do("load", pasted="Item" + rows).do("transpose").do("run").text
