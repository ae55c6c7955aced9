"""Small tables and other files that are read whole."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from evenhand import InputError
from evenhand.tables import Pasted, read_grid, read_json, read_text, read_toml


@pytest.mark.parametrize(
    "source",
    [
        Pasted("name,car,house\nP1,0.1,1200\nP2,3,4\n"),
        Pasted("The estate\n\n;car;house\nP1;0,1;1.200\nP2;3;4\nToplam;3,1;1.204\n"),
        Pasted("Prepared:,Monday\n\n,car,house,Total\nP1,0.1,1200,1200.1\nP2,3,4,7\n"),
        Pasted("car\thouse\r\nP1\t1/10\t$1,200.00\r\nP2\t3\t4"),
        Pasted(",,,\n,name,car,house,\n,P1,0.1,1200,\n,,,\n,P2,3,4,\n"),
        pd.DataFrame({"car": [0.1, 3], "house": [1200, 4]}, index=["P1", "P2"]),
        pl.DataFrame({"name": ["P1", "P2"], "car": [0.1, 3], "house": [1200, 4]}),
    ],
)
def test_names_and_numbers(source):
    grid = read_grid(source)
    assert grid.header[1:] == ("car", "house")
    assert [row[0] for row in grid.rows] == ["P1", "P2"]
    assert grid.numbers() == [[Fraction(1, 10), 1200], [3, 4]]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Title\n,a,b\nP1,1,2\n\nP2,3,lots\n", "“lots” is not a number \\(line 5 of “pasted table”, column “b”\\)"),
        (",a,b\nP1,1,2\nP2,3\n", "Line 3"),
        (",a,b\nP1,1\nP2,3,4\n", "Line 2"),
        ("P1,1,2\nP2,3,4\n", "may be a person"),
        ("Eldest,6,4\nYoungest,3,4\n", "may be a person"),
        (",a,b\nP1,1,2\nTotal,3,4\n", "do not add up"),
        (",a,b\nTotal,1,2\nP1,1,2\n", "looks like totals"),
        (";a\nP1;1.200\n", "`decimal"),
        ("name,a\n", "no rows"),
    ],
)
def test_what_would_lose_or_invent_a_person(text, said):
    with pytest.raises(InputError, match=said):
        read_grid(Pasted(text)).numbers()


def test_hours_make_a_header():
    assert read_grid(Pasted("Team,9,10,11\nRed,1,2,3\n")).header == ("Team", "9", "10", "11")


def test_a_first_person_with_gaps_is_not_taken_for_the_header():
    grid = read_grid(Pasted(",a,b,c\nP1,,,3\nP2,1,,\nP3,1,2,3\n"))
    assert grid.numbers() == [[None, None, 3], [1, None, None], [1, 2, 3]]


def test_named_columns(write):
    path = write("Autumn term,2026\nCourse ID,Seats,Total\nC1,30,5\n")
    grid = read_grid(path, names=["course_id", "seats"])
    assert (grid.numbers([grid.column("SEATS")]), grid.lines, grid.has("total")) == ([[30]], (3,), True)
    with pytest.raises(InputError, match="Did you mean “Seats”"):
        read_grid(path, names=["course_id", "seets"])


def test_documents(write):
    assert read_text(write("a\r\nğ", encoding="utf-16")) == "a\nğ"
    assert read_json(write('{"x": 0.1}', encoding="utf-8-sig"), exact=True) == {"x": Decimal("0.1")}
    assert read_toml(write("x = 0.1\r\n"), exact=True) == {"x": Decimal("0.1")}


@pytest.mark.parametrize(
    ("read", "text", "said"),
    [
        (read_json, '{"a": {"x": 1, "x": 2}}', "key “x” twice"),
        (read_json, '{\n"a": 1\n"b": 2}', "line 3"),
        (read_json, "[" * 100_000, "nested too deeply"),
        (read_toml, "a = 1\nb = \n", "line 2"),
    ],
    ids=["repeated key", "comma", "nesting", "toml"],
)
def test_bad_documents(write, read, text, said):
    with pytest.raises(InputError, match=said):
        read(write(text))


def test_small_jobs_load_only_what_they_use(write):
    script = f"""
import sys
from evenhand import tables
tables.read_grid({str(write("g,d" + chr(10) + "a,1"))!r})
assert not {{"numpy", "duckdb", "chardet"}} & set(sys.modules)
tables.count_table({{"g": ["a"], "d": [1]}}, tables.CountSpec.from_options(groups="g", approved="d"))
assert not {{"duckdb", "narwhals", "pandas"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("digits", [9, 10, 15, 17])
def test_lengthened_32_bit_values_keep_their_ties(digits):
    cells = ",".join(str(round(float(np.float32(value)), digits)) for value in (0.1, 0.2, 0.3, 12.5))
    assert read_grid(Pasted(f"name,a,b,c,d\nAnn,{cells}")).numbers() == [[Fraction(n, 10) for n in (1, 2, 3, 125)]]


def test_a_measurement_that_is_near_a_32_bit_value_stays_as_written():
    cells = ["0.1000000015", "0.123456789"]
    assert read_grid(Pasted(f"name,a,b\nAnn,{','.join(cells)}")).numbers() == [list(map(Fraction, cells))]
