"""Names and numbers that a program has given another type on the way."""

import pandas as pd
import pytest

from evenhand import InputError, assign, chores, cut_cake, divide, forms, rent
from evenhand.tables import Pasted

ESTATE = Pasted("Heir,House,Car,Piano\nAnn,9000,500,300\nBen,8000,700,200")


def workbook(path, *rows):
    pd.DataFrame(rows[1:], columns=rows[0]).to_excel(path, index=False)
    return path


@pytest.mark.parametrize("millions", ["1.200.000", "1,200,000"])
def test_thousands_that_a_workbook_read_beside_millions_that_it_did_not(millions, tmp_path):
    rows = [("Heir", "House", "Car"), ("Ann", millions, 450), ("Ben", millions, 520)]
    with pytest.raises(InputError, match="taken thousands for decimals"):
        divide(workbook(tmp_path / "a.xlsx", *rows), top_ups=True)
    as_text = [tuple(map(str, row)) for row in rows]
    assert divide(workbook(tmp_path / "b.xlsx", *as_text)).utilities == {"Ann": 1_200_000, "Ben": 520}


def test_a_rent_whose_thousands_became_decimals():
    rooms = "Name,Front,Garden,Attic\nAnn,1.1,800,600\nBen,1.05,900,650\nCleo,1.2,700,750"
    with pytest.raises(InputError, match=r"“Front” .* taken thousands for decimals"):
        rent(Pasted(rooms), rent=2400)
    assert len(divide(Pasted(rooms), insist=True).allocation) == 3


@pytest.mark.parametrize(
    ("chosen", "barred"),
    [("13:30", "01:30:00 PM"), ("1.10", "1.1"), ("3/2/2026", "03/02/26"), ("13/03/2026", "2026/03/13"), ("65+", "65")],
)
def test_a_bar_is_not_lost_with_its_spelling(chosen, barred):
    choices = Pasted(f"Name,1st choice,2nd choice\nAda,{chosen},Online\nBen,Online,{chosen}")
    with pytest.raises(InputError, match="as another program saves it"):
        assign(choices, barred=Pasted(f"Name,Slot\nAda,{barred}"))
    assert assign(choices, barred=Pasted(f"Name,Slot\nAda,{chosen}")).allocation["Ada"] == ("Online",)


def test_a_bar_may_name_a_date_that_nobody_chose():
    choices = Pasted("Name,1st choice\nAda,03/02/2026\nBen,04/02/2026")
    assert assign(choices, barred=Pasted("Name,Slot\nAda,02/03/2026")).allocation["Ada"] == ("03/02/2026",)


@pytest.mark.parametrize(
    ("first", "second"), [("10:00:00", "10:00"), ("2", "02"), ("2026-03-02 00:00:00", "2026-03-02")]
)
def test_a_place_is_not_split_between_two_columns(first, second):
    with pytest.raises(InputError, match="may be one place"):
        assign(Pasted(f"Name,1st choice,2nd choice\nAda,{first},Online\nBen,Hall,{second}"))


def test_an_heir_who_lost_their_zeros_is_no_legatee():
    with pytest.raises(InputError, match="may be “001”"):
        divide(Pasted("id,House,Car\n001,9000,500\n002,8000,700"), top_ups=True, bequests=Pasted("Heir,Good\n1,Car"))


@pytest.mark.parametrize("heading", ["level_0", "index", "Var1"])
def test_goods_under_a_made_up_heading_are_not_the_people(heading):
    table = Pasted(f"{heading},Heir,Worth\nHouse,Ann,9000\nHouse,Ben,8000\nCar,Ann,500\nCar,Ben,700")
    with pytest.raises(InputError, match="would name the people"):
        divide(table, long=True)
    assert divide(table, long=True, person="Heir").instance.people == ("Ann", "Ben")


def test_a_list_keeps_the_row_that_became_its_columns(tmp_path):
    frame = pd.DataFrame({"Ben": ["Ann"], "House": ["Piano"]})
    frame.to_parquet(tmp_path / "fixed.parquet")
    for fixed in (frame, tmp_path / "fixed.parquet"):
        assert divide(ESTATE, fixed=fixed).allocation == {"Ann": ("Car", "Piano"), "Ben": ("House",)}
    with pytest.raises(InputError, match="or a heading"):
        forms(people=frame[["Ben"]], goods="Piano")


@pytest.mark.parametrize(("people", "written"), [("A,B", "A"), ("Ann,Bob", "ann"), ("101,102", "101")])
def test_any_name_may_have_become_a_frames_heading(people, written):
    first, second = people.split(",")
    values = Pasted(f"id,House,Car\n{first},9,1\n{second},2,8")
    barred = pd.DataFrame({written: [second], "House": ["Car"]})
    assert divide(values, barred=barred).allocation == {first: ("Car",), second: ("House",)}


def test_a_frames_own_headings_are_no_row():
    values = pd.DataFrame({"name": ["Ann", "Ben"], "A": [5, 1], "B": [5, 1], "C": [1, 5], "Sport": [1, 5]})
    assert divide(values, clashes=pd.DataFrame({"A": ["A"], "B": ["C"]})).allocation["Ann"] == ("A", "B")
    assert divide(values, barred=pd.DataFrame({"Student": ["Ann"], "Sport": ["A"]})).allocation["Ann"] == ("B",)
    numbered = pd.DataFrame({"name": ["Ann", "Ben"], 1: [5, 1], 2: [1, 5]})
    assert divide(numbered, barred=pd.DataFrame({"nurse": ["Ben"], 1: [2]})).allocation["Ben"] == ("1",)
    assert assign({"Ali": ["Tarih", "Fizik"]}, seats=pd.DataFrame([("Tarih", 2), ("Fizik", 1)])).allocation
    assert forms(people="Ann", goods=pd.DataFrame({"Furniture": ["Sofa", "Desk"]})).goods == ("Sofa", "Desk")


def test_a_form_that_was_saved_as_a_page_is_not_passed_over(tmp_path):
    for name in ("Ann", "Ben"):
        (tmp_path / f"{name}.csv").write_text("Good,Worth\nHouse,9000\nCar,500")
    divide(tmp_path).save_report(tmp_path / "report.html")
    assert divide(tmp_path).instance.people == ("Ann", "Ben")
    (tmp_path / "Cem.html").write_text("<!DOCTYPE html><table><tr><td>House</td><td>9500</td></tr></table>")
    with pytest.raises(InputError, match=r"also holds “Cem\.html”"):
        divide(tmp_path)


@pytest.mark.parametrize(
    ("shuffled", "in_order"),
    [
        ("01/04/2026,02/04/2026,30/03/2026,31/03/2026", "30/03/2026,31/03/2026,01/04/2026,02/04/2026"),
        ("Feb,Mar,Jan,Apr", "Nov,Dec,Jan,Feb"),
        ("Wed,Mon,Thu,Tue", "Mon,Wed,Mon,Wed"),
    ],
)
def test_a_cakes_days_must_follow_the_calendar(shuffled, in_order):
    with pytest.raises(InputError, match="out of order"):
        cut_cake(Pasted(f"Name,{shuffled}\nAnn,9,6,1,3\nBen,7,9,8,11"))
    assert cut_cake(Pasted(f"Name,{in_order}\nAnn,9,6,1,3\nBen,7,9,8,11")).people == ("Ann", "Ben")


def test_stamps_that_are_half_text_and_half_serials_show_no_order():
    text = "Timestamp,Name,1st choice\n28/02/2026 09:15:00,Ada,Drama\n46056.3333,Ada,French\n46084.5,Cem,Art"
    with pytest.raises(InputError, match="do not show which answer"):
        assign(Pasted(text), repeats="last")


def test_hours_that_are_held_as_days():
    with pytest.raises(InputError, match="counted in days"):
        chores(Pasted("Name,Bins (min),Floors (h)\nAnn,5,0.03125\nBen,10,0.0486111111111111"))
    assert chores(Pasted("Name,Bins (min),Floors (h)\nAnn,5,0.333333333333333\nBen,10,0.25")).allocation


def test_shares_that_became_dates_and_then_milliseconds():
    with pytest.raises(InputError, match="seems to have changed"):
        divide(Pasted("Heir,House\nA,9\nB,8\nC,7"), entitlements=[1798848000000, 1799020800000, 1799020800000])


@pytest.mark.parametrize("header", ["X1st.choice,X2nd.choice", "X1..tercih,X2..tercih"])
def test_choices_keep_their_order_through_r(header):
    assert assign(Pasted(f"Name,{header}\nAda,Art,Bio\nBen,Bio,Art")).allocation == {"Ada": ("Art",), "Ben": ("Bio",)}


@pytest.mark.parametrize("heading", ["Heir", "Student", "Badge"])
@pytest.mark.parametrize("index", [True, False])
def test_a_persons_number_in_their_one_row_is_no_good(heading, index, tmp_path):
    for person, *values in ((1017, 5200, 900), (1042, 4100, 1200)):
        pd.DataFrame([[person, *values]], columns=[heading, "House", "Car"]).to_csv(
            tmp_path / f"{person}.csv", index=index
        )
    assert divide(tmp_path).allocation == {"1017": ("House",), "1042": ("Car",)}


@pytest.mark.parametrize(
    ("places", "barred"), [("9am,11am", "09:00:00"), ("3 March,4 March", "2027-03-03"), ("3 March,4 March", "46449")]
)
def test_a_bar_in_a_form_that_no_place_has_is_refused(places, barred):
    with pytest.raises(InputError, match="is not one of the goods"):
        assign(Pasted(f"Student,1st choice,2nd choice\nAnn,{places}"), barred=Pasted(f"Student,Slot\nAnn,{barred}"))


@pytest.mark.parametrize("projects", [("Robot", "Map"), ("1", "2")])
def test_running_numbers_beside_the_places_make_no_student(projects):
    grid = Pasted(f"No,Project,Ali,Can\n1,{projects[0]},2,1\n2,{projects[1]},1,2")
    assert assign(grid, transpose=True).allocation == {"Ali": projects[1:], "Can": projects[:1]}


def test_an_index_is_passed_over_beside_a_column_that_is_ignored():
    table = Pasted(",Item,Notes,Ann,Ben\n0,House,old,900,800\n1,Car,red,50,70")
    assert divide(table, transpose=True, ignore="Notes").allocation == {"Ann": ("House",), "Ben": ("Car",)}


def test_numbered_places_beside_other_numbers_make_no_student():
    with pytest.raises(InputError, match="“Project” would be a person"):
        assign(Pasted("No,Project,Ali,Can\n17,1,2,1\n2,2,1,2"), transpose=True)


@pytest.mark.parametrize(
    ("stamps", "said"),
    [
        (("2026-05-10 09:15", "2026-02-11 13:00", "2026-03-11 13:00"), "swapped days and months"),
        (("9/29/2026 9:15:00", "01/10/26 09:15 AM", "9/30/2026 9:15:00"), "do not show which answer"),
        (("0000-01-01 09:15", "2026-02-11 13:00", "2026-03-11 13:00"), "do not show which answer"),
        (("2026-10-05 09:15", "2026-11-02 13:00", "2026-11-03 13:00"), None),
    ],
)
def test_stamps_whose_days_and_months_were_swapped(stamps, said):
    text = "Timestamp,Name,1st choice\n{},Ann,Art\n{},Ann,Drama\n{},Cem,Bio".format(*stamps)
    if said is None:
        assert assign(Pasted(text), repeats="last").allocation["Ann"] == ("Drama",)
        return
    with pytest.raises(InputError, match=said):
        assign(Pasted(text), repeats="last")


@pytest.mark.parametrize(
    "text", ["Name Ranking\nAnn  Art,Bio\nBen  Bio,Art", "Name Ranking\n Ann Art,Bio\n Ben Bio,Art"]
)
def test_columns_that_are_lined_up_may_hold_commas(text):
    assert assign(Pasted(text)).allocation == {"Ann": ("Art",), "Ben": ("Bio",)}


def test_records_of_places_are_no_people(tmp_path):
    (path := tmp_path / "a.json").write_text('[{"Project": 1, "Ann": 1, "Ben": 2}, {"Project": 2, "Ann": 2, "Ben": 1}]')
    with pytest.raises(InputError, match="saved as JSON"):
        assign(path)
    with pytest.raises(InputError, match="is for one table"):
        assign({"Ann": ["Art"]}, transpose=True)


def test_a_sorted_list_keeps_the_row_that_became_its_columns():
    fixed = pd.DataFrame({"Ben": ["Ben", "Ann"], "House": ["Car", "Piano"]}, index=[1, 0])
    assert divide(ESTATE, fixed=fixed).allocation == {"Ann": ("Piano",), "Ben": ("House", "Car")}


@pytest.mark.parametrize("person", [None, "Heir"])
def test_a_long_tables_values_must_come_last(person):
    with pytest.raises(InputError, match="would hold the values"):
        divide(Pasted("Value,Lot,Heir\n5200,1,1\n900,2,1\n4100,1,2\n1200,2,2"), long=True, person=person)


@pytest.mark.parametrize("text", [",Flat,Oven\n0,100,27\n1,300,19", ",Badge,Oven\n0,100,27\n1,200,19\n2,300,8"])
def test_round_numbers_may_name_the_people_too(text):
    with pytest.raises(InputError, match="could name the people"):
        chores(Pasted(text))


def test_an_index_names_nobody_where_ids_stand_further_on():
    text = ",1st choice,2nd choice,Student ID\n0,Art,Bio,20417\n1,Bio,Art,20388"
    assert assign(Pasted(text)).allocation == {"20417": ("Art",), "20388": ("Bio",)}
    assert list(assign(Pasted(",Class,Student name,1st choice\n0,7A,Ann,Art\n1,7B,Bob,Bio")).allocation) == [
        "Ann",
        "Bob",
    ]
    with pytest.raises(InputError):
        divide(Pasted(",House,Car,Heir\n0,5200,900,3\n1,4100,1200,1"))


@pytest.mark.parametrize("header", [",0,1", ",V1,V2", "column,column_0,column_1"])
def test_a_made_up_header_names_nobody_above_the_real_one(header):
    rows = "Heir,103,101\nHouse,5200,4100\nCar,900,1200"
    with pytest.raises(InputError, match="above the real header"):
        divide(Pasted(f"{header}\n{rows}"), transpose=True)
    assert divide(Pasted(rows.replace("Heir", "")), transpose=True).allocation == {"103": ("House",), "101": ("Car",)}


@pytest.mark.parametrize(
    ("fixed", "said"), [("X2,X1\n1,2", "R took for the header"), (",V1,V2\n1,2,1\n2,1,2", "could hold the names")]
)
def test_a_bare_list_that_went_through_r(fixed, said):
    with pytest.raises(InputError, match=said):
        divide(Pasted("id,1,2\n1,9,2\n2,3,8"), fixed=Pasted(fixed))


def test_a_clash_that_r_took_for_a_header():
    choices = Pasted("Name,1st choice,2nd choice\nZoe,Art History,Bio 101\nAnn,Chem,Drama")
    with pytest.raises(InputError, match="may be “Art History”"):
        assign(choices, loads=2, clashes=Pasted("Art.History,Bio.101\nChem,Drama"))


def test_a_tie_that_became_a_decimal_is_no_place():
    with pytest.raises(InputError, match="one place or several"):
        assign(Pasted("Student,1st choice,2nd choice\nZoe,1.2,3\nAnn,1,2"))


def test_a_frame_of_one_column_cannot_be_turned_round():
    with pytest.raises(InputError, match="a column for each person"):
        divide(pd.DataFrame({"Ann": [1, 2]}), transpose=True)


def test_names_may_stand_under_any_of_polars_headings():
    assert forms(people=Pasted("column_1,column_2\n7,Ann\n9,Bob"), goods="Piano").people == ("Ann", "Bob")
