"""Tables, JSON, frames and axes."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from evenhand import InputError, cut_cake
from evenhand.tables import Pasted
from tests.cake.people import QUARTERS

TABLE = "name,a,b,c,d\nP1,1,1,1,1\nP2,1,2,3,4\nP3,4,3,2,1\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="values.csv"):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    return save


def test_every_form_of_the_same_values_gives_the_same_pieces(saved):
    frame = pd.DataFrame(QUARTERS, index=list("abcd")).T
    forms = [
        list(QUARTERS.values()),
        np.array(list(QUARTERS.values())) / 10,
        frame,
        frame.reset_index(drop=True),
        pd.DataFrame(list(QUARTERS.values())),
        pl.from_pandas(frame.reset_index()),
        {name: pd.Series(row) for name, row in QUARTERS.items()},
        QUARTERS | {"P1": [7]},
        saved(TABLE),
        saved("Saatler\n\nad;a;b;c;d\r\nP1;1;1;1;1\r\nP2;0,1;0,2;0,3;0,4\r\nP3;4;3;2;1\r\n", "tr.csv"),
        saved("name,0-0.25,0.25-0.5,0.5-0.75,0.75-1" + TABLE[12:], "ranges.csv"),
        saved(QUARTERS, "bare.json"),
        saved({"valuations": QUARTERS | {"P2": {"values": [0.1, "1/5", 0.3, 0.4]}}}, "keyed.json"),
    ]
    expected = cut_cake(QUARTERS, "last-diminisher").pieces
    assert [cut_cake(form, "last-diminisher").pieces for form in forms] == [expected] * len(forms)


@pytest.mark.parametrize(
    ("axis", "pieces"),
    [
        ("09:00,17:00", [["09:00", "14:20"], ["14:20", "17:00"]]),
        ("9:00-17:00", [["09:00", "14:20"], ["14:20", "17:00"]]),
        ("22:00,04:00", [["22:00", "02:00"], ["02:00", "04:00"]]),
        ("00:00,24:00", [["00:00", "16:00"], ["16:00", "24:00"]]),
        ("-30,30", [["-30", "10"], ["10", "30"]]),
        ("0;1,5", [["0", "1"], ["1", "3/2"]]),
        ([0, 10, 100], [["0", "40"], ["40", "100"]]),
    ],
)
def test_pieces_are_given_on_the_users_axis(axis, pieces):
    found = cut_cake({"C": [1, 3], "U": [3, 1]}, "cut-and-choose", axis=axis).to_dict()["axis"]["pieces"]
    assert found["U"] + found["C"] == pieces


def test_numbers_can_be_names_where_that_is_plain(saved):
    indexed = pd.DataFrame([[1, 1], [1, 3]], index=pd.Index([7, 9], name="flat"))
    assert cut_cake(saved("id,a,b\n7,1,1\n9,1,3\n")).utilities == {"7": 0.5, "9": 0.75} == cut_cake(indexed).utilities


def test_headings_that_are_ranges_give_the_axis(saved):
    result = cut_cake(saved("plot,0-10 m,10-100 m\nC,1,3\nU,3,1\n"), "cut-and-choose")
    assert result.pieces["C"] == ((Fraction(2, 5), 1),)
    assert "40 – 100 m" in result.summary()


@pytest.mark.parametrize("headings", ["0-0.33,0.33-0.67,0.67-1", "2024-01,2024-02,2024-03", "1-5,6-10,11-15"])
def test_other_headings_leave_the_stretches_equal(saved, headings):
    result = cut_cake(saved(f"name,{headings}\nA,1,1,0\nB,0,1,1\n"), "cut-and-choose")
    assert result.pieces["A"] == ((0, Fraction(1, 3)),)
    assert result.axis.is_plain


def test_each_person_can_have_their_own_breakpoints(saved):
    people = {
        "A": {"breakpoints": ["09:00", "10:00", "17:00"], "densities": [7, 1]},
        "B": {"breakpoints": ["09:00", "13:00", "17:00"], "values": [1, 1]},
    }
    assert cut_cake(saved(people, "own.json")).to_dict()["axis"]["pieces"] == {
        "A": [["09:00", "10:00"]],
        "B": [["10:00", "17:00"]],
    }


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("name,a,b\nA,1,-2\nB,1,1\n", "negative .line 2 of “values.csv”, column “b”"),
        ("name,a,b\nA,1,2\nB,,1\n", "empty or negative .line 3"),
        ("name,a,b\nA,1,lots\nB,1,1\n", "“lots” is not a number"),
        ("name,a,b\nA,1,2\na,1,1\n", "“a” is empty or used twice"),
        ("name,a,b\nA,1,2\n,1,1\n", "has no name .line 3"),
        ("P1,1,2\nP2,1,1\nP3,1,1\n", "may be a person"),
        ("early,late\n1,2\n2,1\n", "may be values"),
        ("name\nA\nB\n", "only one column"),
    ],
)
def test_a_bad_table_is_explained(saved, table, words):
    with pytest.raises(InputError, match=words):
        cut_cake(saved(table))


@pytest.mark.parametrize(
    ("values", "options", "words"),
    [
        ({}, {}, "no values"),
        (7, {}, "no values"),
        ({"A": 3}, {}, "“A”. Give a list of numbers"),
        ({"A": [1, float("nan")]}, {}, "“A”. “nan” is not a number"),
        ({"A": [1, None]}, {}, "“None” is not a number"),
        ({"A": [1, -1]}, {}, "Stretch 2 has a negative value"),
        ({"A": {"value": [1]}}, {}, "Did you mean “values”"),
        ({"A": {"breakpoints": [0, 1]}}, {}, "either “values” or “densities”"),
        ({"A": [Fraction(1, 10**400 + k) for k in range(50)]}, {}, "Round them"),
        ({"A": [1, 2]}, {"axis": "0,1,2,3"}, "Breakpoints: 4; values: 2"),
        ({"A": [1, 2]}, {"axis": "0,1e900"}, "Use a larger unit"),
        ({"A": [1, 2]}, {"axis": "0,5,3"}, "must lie after"),
        ({"A": [1, 2]}, {"axis": "09:00,12:00,11:00"}, "must lie after"),
        ({"A": [1, 2]}, {"axis": "09:00,17"}, "An axis is two or more"),
        ({"A": {"values": [1], "breakpoints": [0, 2]}}, {"axis": "0,3"}, "begin and end at the same places"),
    ],
)
def test_bad_values_are_explained(values, options, words):
    with pytest.raises(InputError, match=words):
        cut_cake(values, **options)


@pytest.mark.parametrize("text", ['"values.csv"', '{"valuations": "values.csv"}', '{"A": [1e999999999]}', "[[[1]]]"])
def test_odd_json_is_refused(saved, text):
    with pytest.raises(InputError, match=r"no values|not a number|1,000 digits|JSON object"):
        cut_cake(saved(text, "odd.json"))


@pytest.mark.parametrize(
    ("headings", "middle", "end"),
    [
        ("09.00-10.30;10.30-12.00", "10:30", "12:00"),
        ("9:00-11:00;11:00-1:00", "11:00", "13:00"),
        ("9am-11am;11am-1pm", "11:00", "13:00"),
        ("11-1 p.m.;1-3 p.m.", "13:00", "15:00"),
        ("10pm-12am;12am-2am", "00:00", "02:00"),
        ("20:00-24:00;00:00-04:00", "00:00", "04:00"),
        ("0-1.000 m;1.000-1.500,5 m", "1000", "3001/2"),
        ("9.00-10.30 km;10.30-11.00 km", "103/10", "11"),
    ],
)
def test_headings_as_people_write_them(saved, headings, middle, end):
    found = cut_cake(saved(f"name;{headings}\nA;1;1\nB;1;3\n"), "cut-and-choose").to_dict()["axis"]
    assert found["pieces"]["B"] == [[middle, end]]


@pytest.mark.parametrize(
    ("headings", "named"),
    [
        ("09:00-12:00;13:00-17:00;17:00-18:00", "13:00-17:00"),
        ("9-12;13-17;18-19", "13-17"),
        ("9.00-10.30;10.30-12.00;12.00-13.00", "9.00-10.30"),
        ("0-1.000 m;1.000-2.500 m;2.500-3.000 m", "0-1.000 m"),
        ("09:00-11:00;11:00-01:00;01:00-03:00", "11:00-01:00"),
        ("0-500 m;500-900 m;0.9-2 km", "0.9-2 km"),
        ("09:00-10:00;10:00-11:00;later", "later"),
    ],
)
def test_a_heading_that_fits_no_axis_is_named(saved, headings, named):
    with pytest.raises(InputError, match=f"heading “{named}”"):
        cut_cake(saved(f"name;{headings}\nA;1;1;0\nB;0;1;1\n"), "cut-and-choose")


@pytest.mark.parametrize(
    "headings", ["09:00 10:00,10:00 13:00", "09:00_10:00,10:00_13:00", "Early (09:00-10:00),Late (10:00-13:00)"]
)
def test_a_range_needs_no_dash_and_may_have_a_label(headings):
    result = cut_cake(Pasted(f"name,{headings}\nA,1,3\nB,1,0\n"), "cut-and-choose")
    assert result.to_dict()["axis"]["pieces"] == {"A": [["11:00", "13:00"]], "B": [["09:00", "11:00"]]}


def test_hours_of_different_days_make_no_clock():
    def axis(headings):
        return cut_cake(Pasted(f"name,{headings}\nA,1,3\nB,1,0\n"), "cut-and-choose").axis

    assert axis("Mon 09:00-12:00,Tue 12:00-13:00").is_plain
    assert axis("Mon 09:00-12:00,Mon 12:00-13:00").clock
    assert axis("Fri 20:00-23:00,Sat 23:00-02:00").clock
    assert axis("Fri 22:00-01:00,Sat 01:00-06:00").clock


def test_uneven_times_are_not_taken_for_equal_stretches():
    with pytest.raises(InputError, match=r"“12:00”.*not evenly spaced"):
        cut_cake(Pasted("name,09:00,10:00,12:00\nA,1,3,1\nB,1,0,1\n"))
    assert cut_cake(Pasted("name,11:00,12:00,1:00\nA,1,3,1\nB,1,0,1\n")).axis.is_plain


@pytest.mark.parametrize(
    ("axis", "ends"),
    [("9:00am-5:00pm", ("09:00", "17:00")), ("9am to 11am", ("09:00", "11:00")), ("10pm-6am", ("22:00", "06:00"))],
)
def test_an_axis_reads_am_and_pm_as_a_heading_does(axis, ends):
    found = cut_cake({"A": [1, 3], "B": [3, 1]}, axis=axis).to_dict()["axis"]
    assert (found["start"], found["end"], found["unit"]) == (*ends, None)
