"""Clean tables whose headings or cells only sound like a name, an id, a remark or no answer."""

import pytest

from evenhand import InputError, assign, chores, divide
from evenhand.goods import forms
from evenhand.tables import Pasted

RANKS = ("Ann,1,2,3", "Ben,2,1,3", "Cara,2,3,1")


def table(*lines):
    return Pasted("\n".join(lines) + "\n")


@pytest.mark.parametrize(
    "places",
    [
        "K,1st,2nd",
        "Ground,First,Second",
        "Algebra,Geometry,Number",
        "Emma,Dracula,Notes from Underground",
        "Art [Mon],Drama [Tue],Chess",
        "Yoga [Mon],Yoga [Tue],Drama [Mon]",
    ],
)
def test_every_column_of_a_grid_of_ranks_is_a_place(places):
    found = assign(table(f"Name,{places}", *RANKS))
    assert [own for (own,) in found.allocation.values()] == places.split(",")


def test_first_beside_last_is_a_name():
    found = assign(table("Last,First,Art,Drama,Music", *(f"Lee,{row}" for row in RANKS)))
    assert found.allocation == {"Ann Lee": ("Art",), "Ben Lee": ("Drama",), "Cara Lee": ("Music",)}


@pytest.mark.parametrize(
    "lines",
    [
        ["Name,Choice 1,Choice 2", "Ann,EMEA,NA", "Ben,EMEA,"],
        ["Name,Ranking", "Ann,EMEA > NA", "Ben,EMEA > none"],
        ["Name,Place,Rank", "Ann,EMEA,1", "Ann,NA,2", "Ben,EMEA,1"],
    ],
)
def test_na_is_a_place_where_the_seats_list_it(lines):
    assert assign(table(*lines), seats=table("Region,Seats", "NA,1", "EMEA,1")).allocation["Ann"] == ("NA",)
    assert assign(table(*lines)).instance.goods == ("EMEA",)


@pytest.mark.parametrize(
    "rows",
    [
        ["Dishes,30 min,20 min,25 min", "Bins,5 min,10 min,15 min"],
        ["1,3,5,2", "2,6,2,4", "3,4,7,5"],
        ["Dishes,312450,305250,298750", "Bins,151250,160750,149950"],
        ["2027-01-09,3,5,9", "2027-01-16,4,1,7"],
    ],
)
def test_adi_is_a_person_across_the_top(rows):
    found = chores(table(f"{'Date' if '-' in rows[0] else 'Task'},Adi,Ben,Cara", *rows), transpose=True)
    assert list(found.allocation) == ["Adi", "Ben", "Cara"]


@pytest.mark.parametrize(
    "lines",
    [
        ["id,Lab,Office,Staff", "1,10,20,70", "2,30,30,40", "3,50,25,25"],
        ["Name,House,Car,Private number", "Ann,200000,8000,3000", "Ben,210000,7000,5000"],
        ["Name,Pack,Clean,Change address", "Ann,60,45,10", "Ben,50,70,15"],
    ],
)
def test_a_good_may_be_called_staff_or_end_in_number(lines):
    found = divide(table(*lines), insist=True)
    assert found.instance.goods == tuple(lines[0].split(",")[1:])
    assert found.instance.people == tuple(line.split(",")[0] for line in lines[1:])


def test_a_role_may_be_called_reviewer():
    found = assign(table("Name,Chair,Secretary,Reviewer", "Ann,no,yes,no", "Ben,yes,no,maybe", "Cara,maybe,no,yes"))
    assert found.allocation == {"Ann": ("Secretary",), "Ben": ("Chair",), "Cara": ("Reviewer",)}


def test_shifts_of_two_days_are_not_one():
    rows = ["Ann,2027-01-09,Early,1", "Ben,2027-01-10,Early,1", "Ben,2027-01-10,Late,2"]
    with pytest.raises(InputError, match="The choices of “Ann” have different dates"):
        assign(table("Name,Date,Shift,Rank", "Ann,2027-01-10,Late,2", *rows))
    assert assign(table("Name,Date,Shift,Rank", "Ann,2027-01-09,Late,2", *rows)).profile == (1, 1)


@pytest.mark.parametrize("reason", ["Reason for choice 1", "Choice 1 (reason)"])
@pytest.mark.parametrize("aside", ["see notes", "leave a comment if none"])
def test_a_choice_may_point_to_the_notes(reason, aside):
    header = f"Name,Choice 1,{reason},Choice 2 ({aside})"
    assert assign(table(header, "Ann,Art,Fun,Drama", "Ben,Art,Easy,")).allocation["Ann"] == ("Drama",)


@pytest.mark.parametrize(
    "seats", [["Seats,Project", "2,1", "3,2", "1,3"], ["No,Project,Seats", "1,Robots,2", "2,Maps,3", "3,Games,1"]]
)
def test_a_count_of_seats_is_no_projects_number(seats):
    choices = table("Name,Choice 1,Choice 2", "Ann,1,2", "Ben,1,3", "Cara,1,2", "Dan,2,3")
    assert assign(choices, seats=table(*seats)).allocation == assign(choices, seats={"1": 2, "2": 3, "3": 1}).allocation


def test_a_dash_among_sums_does_not_make_them_the_heirs():
    found = divide(table("Car,Name,Piano", "-,Ann,£1200", "£6200,Bob,£900"))
    assert found.allocation == {"Ann": ("Piano",), "Bob": ("Car",)}


@pytest.mark.parametrize("above", ["", "Estate of J. Smith\nName\n", "Smith\n\nperson\n", "0\n", "column_0\n"])
def test_a_title_above_a_list_gets_no_form(tmp_path, above):
    (path := tmp_path / "people.csv").write_text(f"{above}Adi\nBen\n")
    assert forms(people=path, goods="Piano").people == ("Adi", "Ben")


def test_nor_does_a_title_with_no_heading_beneath_it(tmp_path):
    (path := tmp_path / "people.csv").write_text("Heirs of J. Smith\nAnn\nBen\n")
    with pytest.raises(InputError, match="or a heading"):
        forms(people=path, goods="Piano")


def test_the_headings_of_pandas_json_are_no_students(tmp_path):
    (path := tmp_path / "choices.json").write_text(
        '{"Student": {"0": 2041, "1": 2057}, "1st choice": {"0": 1, "1": 2}}'
    )
    with pytest.raises(InputError, match="saved as JSON"):
        assign(path)


@pytest.mark.parametrize("between", [" ", "\u202f", ".", ","])
def test_a_separator_in_ids_draws_the_same_lot(between):
    def places(sign):
        rows = [f"2{sign}{number:03};Art;Drama" for number in range(41, 50)]
        return list(assign(table("id;Choice 1;Choice 2", *rows), seats=5).allocation.values())

    assert places(between) == places("")


THREE = ("Name,Choice 1,Choice 2", "Ann,Art,Chess", "Ben,Art,Chess", "Cy,Art,Chess")


@pytest.mark.parametrize(
    "seats",
    [
        ["Unit,Seats,Alternative", "Art,1,Chess", "Chess,3,Art"],
        ["Unit,Seats,Prerequisite", "Art,1,", "Chess,3,Art"],
        ["Club,Seats,Alt room", "Art,1,2", "Chess,3,3"],
    ],
)
def test_other_columns_beside_the_seats_move_nobody(seats):
    assert assign(table(*THREE), seats=table(*seats)).profile == (1, 2)


def test_the_fewest_staff_are_not_the_fewest_pupils():
    with pytest.raises(InputError, match="numbers under “Min staff”"):
        assign(table(*THREE), seats=table("Club,Seats,Min staff", "Art,3,1", "Chess,3,2"))
    assert assign(table(*THREE), seats=table("Shift,Max staff,Min staff", "Art,3,1", "Chess,3,2")).profile == (1, 2)


@pytest.mark.parametrize("heading", ["Comments on a third choice", "Notes (e.g. a 4th choice)", "Q4 Any comments?"])
def test_a_remark_with_a_number_is_no_choice(heading):
    found = assign(table(f"{THREE[0]},{heading}", "Ann,Art,Chess,", "Ben,Art,Chess,nut allergy"))
    assert found.instance.goods == ("Art", "Chess")


def test_two_grid_questions_name_their_places_in_brackets():
    header = "Name,Siblings,Morning [Art],Morning [Chess],Afternoon [Drama]"
    found = assign(table(header, *(row.replace(",", ",1,", 1) for row in RANKS)))
    assert found.instance.goods == ("Art", "Chess", "Drama")


def test_numbered_places_stand_under_ordinals_beside_empty_comments():
    assert assign(table("Name,1st,2nd,3rd,Comments", "Ann,2,3,1,", "Ben,3,1,2,")).allocation["Ann"] == ("2",)


def test_two_contacts_may_mean_two_children():
    with pytest.raises(InputError, match="may be two people"):
        assign(table("Name,Contact email,Choice 1", "Sam,a@x.org,Art", "Sam,b@y.org,Chess"), repeats="last")


def test_a_turkish_lower_limit_is_a_minimum():
    assert assign(table(*THREE), seats=table("Ders,Alt değer,Üst değer", "Art,0,3", "Chess,2,3")).profile == (1, 2)
