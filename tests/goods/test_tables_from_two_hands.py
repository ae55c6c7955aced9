"""A table and its side tables, saved by different people or programs."""

import json

import pandas as pd
import pytest

from evenhand import InputError, assign, chores, divide, rent
from evenhand.tables import Pasted

ESTATE = "Name;Ev;Araba\nAnn;250.000;12.500\nBen;262.000;11.000"


def payments(**options):
    return divide(Pasted(ESTATE), decimal="comma", **options).to_dict()["top_ups"]["transfers"]


def test_the_decimal_mark_of_the_values_shrinks_no_budget():
    with pytest.raises(InputError, match=r"“100,000” .* decimals or thousands"):
        payments(budgets=Pasted('Heir,Budget\nAnn,"100,000"\nBen,"110,000"'))
    typed = Pasted("Heir,Budget\nAnn,100.000\nBen,110.000")
    assert payments(budgets=typed) == payments(budgets="Ann=100000,Ben=110000")


def test_one_turkish_table_gives_shares_and_budgets(tmp_path):
    (terms := tmp_path / "terms.csv").write_text("Mirasçı;Pay;Bütçe\nAnn;%75;60.000\nBen;%25;150.000", "utf-8")
    assert payments(entitlements=terms, budgets=terms) == payments(entitlements="3,1", budgets="60000,150000")


def test_a_sum_may_be_closed_as_in_india():
    closed = divide(Pasted('Name,House,Ring\nAsha,"Rs. 2,50,000/-",Rs. 950/-\nRavi,"Rs. 2,62,000/-",Rs. 700/-'))
    assert closed.instance.values.tolist() == [[250_000, 950], [262_000, 700]]


def test_a_project_that_may_have_lost_its_zero_is_refused():
    seats = Pasted("project,seats\n1.1,1\n1.2,1\n1.10,1")
    lost, kept = (Pasted(f"name,choice 1,choice 2\nAnn,1.1,1.2\nBen,{project},1.2") for project in ("1.1", "1.10"))
    with pytest.raises(InputError, match=r"Nobody chose “1\.10”"):
        assign(lost, seats=seats)
    assert assign(lost, seats=seats, insist=True).to_dict()["profile"] == [1, 1]
    assert assign(kept, seats=seats).to_dict()["allocation"] == {"Ann": ["1.1"], "Ben": ["1.10"]}


def test_a_project_that_is_text_has_lost_no_zero(tmp_path):
    seats = Pasted("project,seats\n1.1,1\n1.2,1\n1.10,1")
    pd.DataFrame({"name": ["Ann", "Ben"], "choice 1": ["1.1", "1.2"]}).to_excel(tmp_path / "a.xlsx", index=False)
    for source in (tmp_path / "a.xlsx", Pasted("name,ranking\nAnn,1.1;1.2\nBen,1.2;1.1")):
        assert assign(source, seats=seats).to_dict()["allocation"] == {"Ann": ["1.1"], "Ben": ["1.2"]}


def test_companies_that_rank_are_not_taken_for_places():
    rows = "Acme,Ann,1\nAcme,Ben,2\nAcme,Cem,3\nBolt,Ben,1\nBolt,Cem,2\nBolt,Ann,3"
    with pytest.raises(InputError, match="could name the people"):
        assign(Pasted(f"Company,Candidate,Rank\n{rows}"))


def test_one_persons_semicolons_make_no_ties_of_the_others_commas():
    with pytest.raises(InputError, match=r"“Art, Bio, Chem” .* in order or equally good"):
        assign(Pasted('Name,Ranking\nAnn,"Art, Bio, Chem"\nBen,"Art, Chem, Bio"\nCem,Chem; Art; Bio'))
    named = Pasted('Name,Ranking\nAnn,"Art, Craft"\nBen,"Bio; Art, Craft"')
    assert assign(named).to_dict()["allocation"] == {"Ann": ["Art, Craft"], "Ben": ["Bio"]}


@pytest.mark.parametrize(
    ("beside", "said"),
    [
        ("para birimi;EUR;TL", "same unit"),
        ("currency;EUR;EUR", "same unit"),
        ("unit;thousand;thousand", "not a number"),
    ],
)
def test_a_budget_keeps_the_unit_beside_it(beside, said):
    def settle(heading, one, other):
        budgets = Pasted(f"name;budget;{heading}\nAnn;50000;{one}\nBen;90000;{other}")
        return divide(Pasted("Name;Ev;Araba\nAnn;250000 TL;12500 TL\nBen;262000 TL;11000 TL"), budgets=budgets)

    with pytest.raises(InputError, match=said):
        settle(*beside.split(";"))
    for unit in ("TL", "Türk Lirası", "4B", ""):
        assert settle("birim", unit, unit).to_dict()["top_ups"]["transfers"] == {"Ann": "90000", "Ben": "-90000"}


def test_weekly_budgets_limit_no_monthly_rent():
    def prices(period):
        rooms = Pasted("name,Big (per month),Small (per month)\nAnn,700,300\nBen,600,400")
        return rent(rooms, 1000, budgets=Pasted(f"name,budget (per {period})\nAnn,690")).to_dict()["prices"]

    with pytest.raises(InputError, match="different periods"):
        prices("week")
    assert sorted(map(float, prices("month").values())) == [350, 650]


WISHES = "Name,1st choice,2nd choice\nAnn,1,2\nBen,1,2\nCem,1,2"


@pytest.mark.parametrize(
    "seats",
    [
        "Project,Seats\nProject 1,1\nProject 2,2",
        "Project,Room,Seats\nProject 1,2,1\nProject 2,1,4",
        "Sıra,Proje no,Kontenjan\n1,2,3\n2,1,1",
        "index,Project,Seats\n0,2,3\n1,1,1",
        "id,Project number,Seats\n1,2,3\n2,1,1",
        "rowid,project_id,capacity\n1,2,3\n2,1,1",
        "index,id,seats\n1,2,3\n2,1,1",
        "Seats,Project\n1,Project 1\n2,Project 2",
        "Row,Code,Seats\n1,2,3\n2,1,1",
        "Room,Project,Seats\n1,2,3\n2,1,1",
        "id,Project,Room,Seats\n1,Robots,2,1\n2,Graphics,1,3",
    ],
)
def test_numbered_projects_are_not_found_among_other_numbers(seats):
    assert assign(Pasted(WISHES), seats=Pasted(seats)).to_dict()["profile"] == [1, 2]


def test_row_numbers_bar_no_project():
    found = assign(Pasted(WISHES), seats=3, barred=Pasted("index,Name,Project\n1,Ann,2\n2,Ben,1"))
    assert found.to_dict()["allocation"] == {"Ann": ["1"], "Ben": ["2"], "Cem": ["1"]}


@pytest.mark.parametrize("heading", ["index", "No", "ID", ""])
def test_students_go_by_their_numbers_and_not_their_rows(heading):
    wishes = Pasted(f"{heading},Student ID,1st choice\n1,2024011,Art\n2,2024057,Bio")
    assert assign(wishes).to_dict()["allocation"] == {"2024011": ["Art"], "2024057": ["Bio"]}


@pytest.mark.parametrize("orient", ["list", "split"])
def test_a_frames_columns_are_no_people(orient):
    frame = pd.DataFrame({"Name": ["Ann", "Ben"], "1st choice": ["Art", "Bio"], "2nd choice": ["Bio", "Art"]})
    with pytest.raises(InputError, match=r"Save (it|the table) as CSV"):
        assign(Pasted(json.dumps(frame.to_dict(orient))))


@pytest.mark.parametrize("heading", ["id", "No"])
def test_a_room_or_a_number_could_name_the_place(heading):
    with pytest.raises(InputError, match="could hold the names"):
        assign(Pasted(WISHES), seats=Pasted(f"{heading},Room,Seats\n1,2,1\n2,1,3"))


@pytest.mark.parametrize(
    "header",
    ["project,student", "Proje,Öğrenci", "project_id,student_id", "good,person", "Paper,Reviewer", "Item,Goes to"],
)
def test_numbered_people_may_follow_their_numbered_goods(header):
    wishes = Pasted("Student,1st choice,2nd choice\n1,1,2\n2,1,2\n3,1,2")
    expected = {"1": ["2"], "2": ["1"], "3": ["1"]}
    assert assign(wishes, seats=3, fixed=Pasted(f"{header}\n2,1")).to_dict()["allocation"] == expected
    assert assign(wishes, seats=3, barred=Pasted(f"{header}\n1,1\n2,3")).to_dict()["allocation"] == expected


def test_teams_keep_their_numbers_after_an_index():
    found = assign(Pasted(",Team,1st choice\n0,2,Art\n1,1,Bio"))
    assert found.to_dict()["allocation"] == {"2": ["Art"], "1": ["Bio"]}


@pytest.mark.parametrize("places", [("1", "2"), ("Art", "Bio")])
@pytest.mark.parametrize(
    "fixed",
    [
        "No,Project,Student\n1,{},3",
        "Sıra,Proje,Öğrenci\n1,{},3",
        ",Course,Student no\n1,{},3",
        "No,Student no,Project\n2,3,{}",
        "No,Student no,Project\n17,3,{}",
        "No,Project,Remark\n3,{},",
        "id,Project\n3,{}",
        "Reviewer,Paper\n3,{}",
    ],
)
def test_a_list_finds_its_numbered_people_in_any_column(places, fixed):
    first, second = places
    wishes = Pasted("Student,1st choice,2nd choice\n" + "".join(f"{at},{first},{second}\n" for at in (1, 2, 3)))
    found = assign(wishes, seats=3, fixed=Pasted(fixed.format(second)))
    assert found.to_dict()["allocation"] == {"1": [first], "2": [first], "3": [second]}


def test_a_form_that_lost_an_answer_still_goes_by_student_numbers():
    wishes = Pasted("ID,Student number,1st choice\n1,2304,Art\n3,2311,Bio")
    assert assign(wishes).to_dict()["allocation"] == {"2304": ["Art"], "2311": ["Bio"]}


def test_a_frames_floats_stand_for_numbered_projects():
    wishes = Pasted(WISHES.replace(",1,2", ",1,2.0"))
    assert assign(wishes, seats=Pasted("Project,Seats\nProject 1,1\nProject 2,2")).to_dict()["profile"] == [1, 2]


@pytest.mark.parametrize("job", [divide, chores, assign])
@pytest.mark.parametrize("people", [[1, 2], ["Xiadani", "Oluwaseun"], ["A", "B"]])
@pytest.mark.parametrize("indent", [0, 2])
def test_pandas_json_is_refused_where_no_name_shows_the_people(job, people, indent):
    frame = pd.DataFrame({"Zither": [1, 2], "Kayak": [2, 1]}, people)
    with pytest.raises(InputError, match="The entries may be goods"):
        job(Pasted(frame.to_json(indent=indent)))


@pytest.mark.parametrize(
    "text",
    [
        '{"Ann":{"Zither":5,"Kayak":2},"Bo":{"Zither":2,"Kayak":3}}',
        '{"Tenant": {"Zither": 5, "Kayak": 2}, "Bo": {"Zither": 2, "Kayak": 3}}',
        '{"Xi":{"House":5,"Car":2},"Bo":{"House":2,"Car":3}}',
        '{"Xi": {"Zither": 5, "Kayak": 2}, "Bo": {"Zither": 2, "Kayak": 3}}',
        '{"valuations":{"Xi":{"Zither":5,"Kayak":2},"Bo":{"Zither":2,"Kayak":3}}}',
    ],
)
def test_json_that_shows_its_people_is_read(text):
    assert list(divide(Pasted(text)).allocation)[1] == "Bo"


@pytest.mark.parametrize("values", [[500, 450, 520], [7, 4, 9]])
def test_numbers_of_flats_after_an_index_are_no_good(values):
    frame = pd.DataFrame({"Flat": [101, 204, 315], "Garage": values, "Shed": values[::-1]})
    with pytest.raises(InputError, match="and “Flat” could name"):
        divide(Pasted(frame.to_csv()))
    assert list(divide(Pasted(frame.drop(columns="Flat").to_csv(index_label="id"))).allocation) == ["0", "1", "2"]


@pytest.mark.parametrize("serials", [(46024, 46026, 46026), (46054, 46113, 46113), (46024, 42370, 42552)])
def test_shares_that_became_dates_are_refused(serials):
    values = Pasted("Heir,House,Car\nAnn,900,70\nBen,800,90\nCy,850,60")
    with pytest.raises(InputError, match="seems to have changed"):
        divide(values, entitlements=list(serials))
    assert divide(values, entitlements=[46024, 46027, 46030]).allocation


def test_times_with_a_point_are_no_decimals():
    with pytest.raises(InputError, match=r"“01\.30” .* a time or a decimal"):
        chores(Pasted("Name;Dishes;Bins\nAnn;01.30;00.45\nBen;02.00;00.15"))


def test_a_side_table_goes_by_the_roll_number_and_not_the_rows():
    values, loads = Pasted("id,Art,Law,Maths\n1,9,8,7\n2,9,7,6"), Pasted("No,Roll no,Load\n1,2,1\n2,1,2")
    assert {name: len(own) for name, own in divide(values, loads=loads).allocation.items()} == {"1": 2, "2": 1}
