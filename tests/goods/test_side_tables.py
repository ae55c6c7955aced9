"""A side table's column is the one that was asked for, in the right unit, and only of rows that take part."""

from collections import Counter

import pytest
import xlsxwriter

from evenhand import InputError, assign, chores, divide, rent
from evenhand.tables import Pasted

CHOICES = {name: ["Art", "Music"] for name in ("Ann", "Bob", "Cy", "Di")}
VALUES = {"Ann": {"Art": 600, "Music": 300}, "Bob": {"Art": 500, "Music": 400}}
OF_GOODS = ("seats", "min_seats", "min_to_run", "credits", "quantities")


def table(option, heading, first, second):
    one, other = ("Art", "Music") if option in OF_GOODS else ("Ann", "Bob")
    return Pasted(f"Name;{heading}\n{one};{first}\n{other};{second}\n")


def sizes(**options):
    return Counter(place for places in assign(CHOICES, **options).allocation.values() for place in places)


def settle(values, **options):
    return divide(values, top_ups=True, **options)


def split_rent(values, **options):
    return rent(values, rent=900, **options)


@pytest.mark.parametrize(
    ("heading", "art", "music"),
    [
        ("Fee;Seats", "£40;1 pupil", "£20;3 pupils"),
        ("Ücret;Kontenjan", "400 TL;1 kişi", "200 TL;3 Kişi"),
        ("Derslik;Kontenjan", "101;1 öğrenci", "102;3 kişilik"),
        ("Room;Class size", "101;1", "102;3"),
        ("Min age;Intake", "11;1", "12;3"),
        ("Seats;Status", "1;Open", "3;Closed on Fridays"),
        ("Seats;Hours", "1;9-11", "3;1-3"),
        ("Seats;Exam", "1;Closed", "3;Open"),
        ("Seats;Cancelled?", "1;no", "3;"),
        *[(heading, 1, 3) for heading in ("#", "n", "Number", "Pupils", "This year", "Per term", "Room capacity")],
        *[(heading, 1, 3) for heading in ("Fee-paying places", "Max enrolled", "Öğrenci sayısı", "Room limit")],
    ],
)
def test_seats_under_ordinary_headings(heading, art, music):
    assert sizes(seats=table("seats", heading, art, music)) == {"Art": 1, "Music": 3}


@pytest.mark.parametrize(
    ("command", "option", "heading", "first", "second", "words"),
    [
        (divide, "seats", "Periods;Seats", "4;two", "2;one", "numbers under “Periods”"),
        (divide, "seats", "Fee;Seats", "£40;two", "£20;one", "“two” is not a number.*line 2.*“Seats”"),
        (divide, "seats", "Room;Seats", "101;", "102;", "line 2.*“Seats”"),
        (divide, "seats", "Min;Seats", "1;TBC", "1;TBC", "“TBC” is not a number"),
        (divide, "seats", "Seats;Min", "2;at least 2", "2;", "“at least 2” is not a number"),
        (settle, "budgets", "Age;Budget", "50;plenty", "45;little", "“plenty” is not a number"),
        (chores, "quantities", "Room;Times", "4;daily", "2;weekly", "“daily” is not a number"),
        (divide, "seats", "n", "£40", "£20", "“£40”.*line 2.* is money"),
        (divide, "loads", "Load", "100%", "100%", "“100%”.* is a percentage"),
        (settle, "budgets", "Budget", "50%", "50%", "“50%”.* is a percentage"),
        (chores, "quantities", "Times", "2 TL", "1 TL", "is money"),
    ],
)
def test_the_bad_cell_is_named(command, option, heading, first, second, words):
    with pytest.raises(InputError, match=words):
        command(VALUES, **{option: table(option, heading, first, second)})


@pytest.mark.parametrize(
    ("command", "option", "headings"),
    [
        (divide, "seats", "Fee,Room,Room no,Enrolled,Seats taken,Derslik,Ücret,Max age,Seats (%),Duration (min)"),
        (divide, "seats", "Weeks,Number of days,Hafta"),
        (divide, "min_seats", "Min age,Taban puan,Price"),
        (divide, "min_to_run", "Year"),
        (divide, "credits", "Course code,Fee"),
        (divide, "loads", "Age,Budget,Priority,FTE,Load (%),Credits earned"),
        (divide, "min_loads", "Student number,Min GPA"),
        (settle, "entitlements", "Budget,Can pay,Age,Yaş,Bütçe,Rank"),
        (settle, "budgets", "Share,Pay (%),Age,Minimum,Weight"),
        (split_rent, "budgets", "Room,Share of rent (%)"),
        (split_rent, "seats", "Rent,Floor"),
        (chores, "loads", "Max hours,Min shifts,Share"),
        (chores, "quantities", "Minutes,Staff"),
        (chores, "seats", "How often,Cost"),
        (chores, "shares", "Age,Budget"),
    ],
)
def test_a_lone_column_under_a_wrong_heading(command, option, headings):
    for heading in headings.split(","):
        with pytest.raises(InputError, match="does not seem to hold") as caught:
            command(VALUES, **{option: table(option, heading, 2, 1)})
        assert f"“{heading}”" in str(caught.value)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seats": "Art=£2,Music=£1"}, "is money"),
        ({"loads": "100%"}, "is a percentage"),
        ({"budgets": {"Ann": "50%"}}, "is a percentage"),
        ({"pools": Pasted("pool;fee;goods\nX;40;Art\n")}, "“fee” does not seem"),
        ({"pools": Pasted("pool;room;seats;goods\nX;40;two;Art\n")}, "“two” is not a number"),
        ({"categories": Pasted("category;limit;goods\nX;100%;Art\n")}, "is a percentage"),
        ({"pools": Pasted("pool;seats;goods;status\nX;2;Art;On leave\n")}, "“X” is marked “On leave”"),
        ({"fixed": Pasted("name;good;note\nAnn;Art;withdrawn\n")}, "“Ann” is marked.*Take it out"),
        ({"loads": table("loads", "Load;Status", "1;Withdrawn", "1;")}, "“Ann” is marked.*Write 0"),
    ],
)
def test_other_ways_to_give_them(options, words):
    with pytest.raises(InputError, match=words):
        divide(VALUES, **options)


def test_money_that_only_a_format_shows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "fees.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Course", "Art", "Music"])
        sheet.write_column(0, 1, ["Amount", 40, 20], book.add_format({"num_format": "£#,##0"}))
    with pytest.raises(InputError, match="is money"):
        assign(CHOICES, seats=tmp_path / "fees.xlsx")


@pytest.mark.parametrize("heading", ["Share (%)", "Pay (%)", "Weight (%)", "%", "Percentage", "Yüzde"])
def test_percentages_by_their_heading_make_the_whole(heading):
    with pytest.raises(InputError, match=r"add up to 90\.0%"):
        divide(VALUES, entitlements=table("entitlements", heading, 75, 15))
    for shares in ((75, 25), ("75%", "25%"), (0.75, 0.25)):
        assert settle(VALUES, entitlements=table("entitlements", heading, *shares)).top_ups == THREE_TO_ONE


THREE_TO_ONE = settle(VALUES, entitlements=[3, 1]).top_ups


@pytest.mark.parametrize(("heading", "ann", "bob"), [("FTE (%)", 90, 30), ("Claim", "£900", "£300"), ("Shares", 6, 2)])
def test_a_ratio_needs_no_whole(heading, ann, bob):
    assert settle(VALUES, entitlements=table("entitlements", heading, ann, bob)).top_ups == THREE_TO_ONE


@pytest.mark.parametrize(
    ("heading", "gone", "runs"),
    [
        ("Status", "Cancelled", "Open"),
        ("Durum", "İPTAL", "Açık"),
        ("Durum", "Kapalı", ""),
        ("Status", "Not running this term", ""),
        ("Notes", "Canceled - no teacher", "Bring boots"),
        ("Teacher", "(withdrawn)", "Ms Lee"),
        ("Cancelled", "x", ""),
        ("Running?", "No", "Yes"),
    ],
)
def test_a_cancelled_row_is_refused_until_it_has_no_seats(heading, gone, runs):
    with pytest.raises(InputError, match=r"“Art” is marked.*line 2.*Write 0"):
        sizes(seats=table("seats", f"Room;Seats;{heading}", f"101;4;{gone}", f"102;4;{runs}"))
    assert sizes(seats=table("seats", f"Room;Seats;{heading}", f"101;0;{gone}", f"102;4;{runs}")) == {"Music": 4}


def test_a_withdrawal_may_be_why_a_good_is_barred():
    assert divide(VALUES, barred=Pasted("name;good;reason\nAnn;Art;withdrawn\n")).allocation["Bob"] == ("Art",)


@pytest.mark.parametrize(
    "answer",
    ["Any", "Don’t mind", "Not sure", "-- Select --", "?", "Fark etmez", "İstemiyorum", "Tercih yok", "Seçiniz"],
)
def test_a_non_answer_is_no_place(answer):
    for source in (
        {"Ann": ["Anything Goes", answer], "Bob": ["Anything Goes", answer]},
        Pasted(f"Name,1st choice,2nd choice\nAnn,Anything Goes,{answer}\nBob,Anything Goes,{answer}\n"),
        Pasted(f"Name,Ranking\nAnn,Anything Goes > {answer}\nBob,Anything Goes > {answer}\n"),
        Pasted(f"Name,Place,Rank\nAnn,Anything Goes,1\nAnn,{answer},2\nBob,Anything Goes,1\n"),
    ):
        assert sorted(assign(source).allocation.values()) == [(), ("Anything Goes",)]


@pytest.mark.parametrize(
    "title", ["Seats 2027,\nExported,01/02/2027\n,\n", "Faculty:,Arts\n", "Seats,\nFaculty:,Arts\nAs of,1 Şubat 2027\n"]
)
def test_a_caption_as_wide_as_the_table_is_no_header(title):
    assert sizes(seats=Pasted(f"{title}course,seats\nArt,1\nMusic,3\n")) == {"Art": 1, "Music": 3}
