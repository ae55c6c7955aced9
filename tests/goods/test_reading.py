"""Values and constraints, in the forms that people have them."""

import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from evenhand import InputError, divide
from evenhand.goods import read_instance
from evenhand.tables import Pasted

ROWS = [[8, 5, 2, 1], [9, 6, 1, 1]]
GOODS = ["g1", "g2", "g3", "g4"]
MAPPING = {f"P{number}": dict(zip(GOODS, row, strict=True)) for number, row in enumerate(ROWS, 1)}
FRAME = pd.DataFrame(ROWS, index=["P1", "P2"], columns=GOODS)


@pytest.mark.parametrize(
    "source",
    [
        ROWS,
        np.array(ROWS),
        np.array(ROWS, dtype=np.float32),
        np.array(ROWS, dtype=object),
        [[Decimal(8), Fraction(5), "2", 1.0], [np.int8(9), 6, True, 1]],
        MAPPING,
        {"P1": MAPPING["P1"], "P2": dict(reversed(MAPPING["P2"].items()))},
        {"valuations": MAPPING, "description": "text is ignored"},
        FRAME,
        FRAME.reset_index(names="name"),
        FRAME.reset_index(drop=True),
        pl.DataFrame(ROWS, schema=GOODS, orient="row"),
        pl.DataFrame({"who": ["P1", "P2"], **FRAME.to_dict("list")}),
        Pasted("\tg1\tg2\tg3\tg4\nP1\t8\t5\t2\t1\nP2\t9\t6\t1\t1"),
        Pasted("Our goods\n\nad;g1;g2;g3;g4;Toplam\nP1;8,0;5;2;1;16\nP2;9;6;1;1;17\n"),
        Pasted(json.dumps({"valuations": MAPPING})),
    ],
)
def test_every_form_of_values_gives_the_same_division(source):
    division = divide(source)
    assert (division.allocation, division.utilities) == ({"P1": ("g2", "g3", "g4"), "P2": ("g1",)}, {"P1": 8, "P2": 9})


def test_unlisted_values_are_zero_and_blank_ones_only_on_request():
    expected = [[2, 0], [0, 3]]
    assert read_instance({"A": {"x": 2}, "B": {"y": 3}}).values.tolist() == expected
    assert read_instance(Pasted("student,course,rating\nA,x,2\nB,y,3"), long=True).values.tolist() == expected
    assert read_instance(Pasted("name,x,y\nA,2,\nB,,3"), blank_is_zero=True).values.tolist() == expected


def test_large_and_mixed_numbers_keep_every_digit():
    assert divide([[2**63 + 1, 0.5]]).utilities["P1"] == 2**63 + Fraction(3, 2)
    assert divide(np.full((1, 4), 2**62)).utilities["P1"] == 2**64
    assert divide(np.array([[0.1, 0.2]], dtype=np.float32)).utilities["P1"] == Fraction(3, 10)


def constraints(instance):
    return (
        instance.capacities.tolist(),
        instance.loads.tolist(),
        instance.clashes,
        instance.barred.tolist(),
        instance.weights,
    )


def test_registrars_tables_match_the_json_instance():
    instance = {
        "valuations": MAPPING,
        "item_capacities": {"g1": 30, "g2": 0, "g3": 1, "g4": 2},
        "agent_capacities": {"P1": 2, "P2": 3},
        "item_conflicts": {"g1": ["g2", "g3"]},
        "agent_conflicts": {"P2": ["g4"]},
        "agent_entitlements": {"P1": 1, "P2": 1.5},
    }
    tables = {
        "seats": Pasted("Course,Title,Capacity\nG1,Algebra,30\ng2,Biology,0\ng3,Chemistry,1\ng4,Drama,2\ng5,Ethics,9"),
        "loads": Pasted("öğrenci;ders sayısı\nP2;3\nP1;2"),
        "barred": Pasted("student,course,reason\nP2,g4,passed"),
        "entitlements": "P1=40%,P2=60%",
    }
    forms = [
        {"clashes": Pasted("course,clashes with\ng2,g1\ng1,g3")},
        {"clashes": Pasted("g2,g1\ng1,g3")},
        {"clashes": Pasted('course,clashes\ng1,"g2, g3"\ng4,')},
        {
            "timetable": Pasted(
                ""
                "course,days,start,end\ng1,MW,9am,10:30\ng1,Cuma,13.00,14.00\n"
                "g2,Wed,10:00,11:00\ng3,TuF,1:30 PM,15:00\ng4,Mon,10:30,12:00"
            )
        },
    ]
    for clashes in forms:
        assert constraints(read_instance(MAPPING, **tables, **clashes)) == constraints(read_instance(instance))


def test_names_need_not_be_a_tables_first_column():
    assert read_instance(MAPPING, loads=Pasted("load,student\n3,P2\n1,P1")).loads.tolist() == [1, 3]
    own = divide(MAPPING, allocation=Pasted("item,heir\ng1,P2\ng2,P1\ng3,P1\ng4,P2"))
    assert own.allocation == {"P1": ("g2", "g3"), "P2": ("g1", "g4")}


def test_what_is_assumed_is_noted():
    notes = " ".join(map(str, read_instance(MAPPING, seats={"g1": 2, "g2": 2}, loads={"P1": 1}).notes))
    assert "“g3” and “g4”, so each has one" in notes
    assert "No load was given for “P2”" in notes


@pytest.mark.parametrize(
    ("source", "options", "said"),
    [
        ([[1, -2]], {}, "−2 is negative (person “P1”, good “g2”)"),
        (np.array([[1, 2], [np.nan, 3]]), {}, "(person “P2”, good “g1”)"),
        ([[1, float("inf")]], {}, "“inf” is not a number"),
        ([[1, None]], {}, "good “g2”"),
        ([[1, [2]]], {}, "good “g2”"),
        ([[1, Decimal("1e999999999")]], {}, "limit of 150 digits"),
        ([[1, 2], [3]], {}, "is 1 for “P2”"),
        ([1, 2], {}, "an entry for each person"),
        ({}, {}, "nothing to divide"),
        ({"A": {}}, {}, "nothing to divide"),
        ({1: [1], "1": [2]}, {}, "“1” appears a second time"),
        (Pasted("name,x,y\nA,1,-2"), {}, "line 2 of “pasted table”, column “y”"),
        (Pasted("name,x,y\nA,1,"), {}, "`blank_is_zero"),
        (Pasted("name,x,y\nA,1,2\nA,3,4"), {}, "“A” appears a second time (line 3"),
        (Pasted("name,x,x\nA,1,2"), {}, "“x” appears a second time (the header, column 3)"),
        (Pasted("house,car\n5,1\n4,2"), {}, "may be values"),
        (Pasted("Item,Ann,Bo\nhouse,5,1\ncar,4,2"), {}, "rows may be goods"),
        (Pasted("EŞYA;Ali;Can\nev;5;1\naraba;4;2"), {}, "rows may be goods"),
        (Pasted("name,good,value\nA,x,1\nA,x,2"), {"long": True}, "a second time (line 3"),
        ({"valuations": ROWS, "item_capacity": 2}, {}, "Did you mean “item_capacities”"),
        ({"valuations": ROWS, "item_capacities": "seats.csv"}, {}, "holds text"),
        ({"valuations": ROWS, "item_capacities": 2}, {"seats": 1}, "Keep one"),
        (ROWS, {"seats": {"g1": 1.5}}, "not a whole number"),
        (ROWS, {"seats": {"g11": 2}}, "is not one of the goods"),
        (ROWS, {"loads": [1]}, "needs length 2"),
        (ROWS, {"clashes": {"g1": ["g9"]}}, "“g9”"),
        (ROWS, {"entitlements": "P1=1"}, "none for “P2”"),
        (ROWS, {"entitlements": "P1=1,P1=2,P2=1"}, "a second time"),
        (ROWS, {"entitlements": [2, 1], "rule": "leximin"}, 'need `rule="nash"'),
        (ROWS, {"timetable": Pasted("course,days,start,end\ng1,Mon-Wed,9:00,10:00")}, "not a list of days"),
        (ROWS, {"timetable": Pasted("course,days,start,end\ng1,Mon,11:00,1:00")}, "24-hour clock"),
        (ROWS, {"rule": "nsah"}, "Did you mean “nash”"),
        (ROWS, {"order": "P1"}, "leaves out “P2”"),
        (ROWS, {"snake": True}, 'need `rule="round-robin"'),
        (ROWS, {"time_limit": float("nan")}, "`time_limit"),
        (ROWS, {"allocation": {"P1": ["g1"], "P2": ["g1"]}}, "“g1” goes to “P1” and “P2”"),
        (ROWS, {"allocation": {"P1": ["g1", "g2"]}, "clashes": {"g1": "g2"}}, "which clash"),
        (ROWS, {"allocation": {"P1": ["g1", "g2"]}, "loads": 1}, "load of 1"),
    ],
)
def test_bad_input_is_named(source, options, said):
    with pytest.raises(InputError) as raised:
        divide(source, **options)
    assert said in str(raised.value)
