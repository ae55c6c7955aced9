"""Forms, lists and timetables as families and offices send them in."""

import json
import os
from functools import partial
from itertools import permutations
from pathlib import Path

import openpyxl
import polars as pl
import pytest
import xlsxwriter

from evenhand import InputError, assign, chores, cut_cake, divide, rent
from evenhand.goods import forms
from evenhand.tables import Pasted

CHOICES = {"Ann": ["Art", "Bio", "Chem"], "Ben": ["Art", "Chem", "Bio"], "Cem": ["Art", "Bio", "Chem"]}
COSTS = {"Ann": {"Cooking": 90, "Bins": 10}, "Ben": {"Cooking": 60, "Bins": 20}}


@pytest.fixture
def folder(tmp_path):
    for name, sofa in (("Ann", 900), ("Ben", 700)):
        (tmp_path / f"{name}.csv").write_text(f"good,value\nSofa,{sofa}\nDesk,400\n")
    return tmp_path


@pytest.mark.parametrize("name", ["Cem.numbers", "Cem.pdf", "Cem", ".Cem.xlsx.icloud", "late/Cem.csv"])
def test_a_form_that_cannot_be_read_disinherits_nobody(folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("good,value\nSofa,1\nDesk,2\n")
    with pytest.raises(InputError, match=f"also holds “{name.split('/')[0]}”"):
        divide(folder)


def test_a_folder_may_hold_what_is_nobodys_form(folder):
    earlier = divide(folder)
    earlier.save_report(folder / "report.html")
    earlier.save_pages(folder / "pages")
    for name in ("Ann.pdf", ".DS_Store", "~$Ann.xlsx", "Thumbs.db"):
        (folder / name).write_text("x")
    assert list(divide(folder).allocation) == ["Ann", "Ben"]


@pytest.mark.parametrize("name", ["Ben (1).csv", "Ben - Copy.csv"])
def test_a_second_download_is_no_further_heir(folder, name):
    (folder / name).write_text("good,value\nSofa,750\nDesk,400\n")
    with pytest.raises(InputError, match="are both forms of “Ben”"):
        divide(folder)


@pytest.mark.parametrize("run", [divide, assign, chores, lambda table, long: rent(table, rent=3, long=long)])
@pytest.mark.parametrize(("header", "words"), [("", "an answer, and not a header"), ("Room,Name,Answer\n", "person")])
def test_a_long_table_has_a_header_and_the_person_first(run, header, words):
    with pytest.raises(InputError, match=words):
        run(Pasted(f"{header}Ann,Attic,1\nAnn,Den,2\nBen,Attic,2\nBen,Den,1\n"), long=True)


def test_json_with_an_entry_for_each_good_is_refused():
    values = {"Sofa": {"Ann": 900, "Ben": 700}, "Desk": {"Ann": 300, "Ben": 400}}
    with pytest.raises(InputError, match="entries may be goods"):
        divide(Pasted(json.dumps(values)))
    assert list(divide(Pasted(json.dumps({"valuations": values}))).allocation) == ["Sofa", "Desk"]


@pytest.mark.parametrize(
    "rows",
    [
        "pool,seats,goods,,\nDr A,1,Art,Bio,\n",
        "pool,seats,goods\nDr. A,1,Art\ndr a,1,Bio\n",
        "pool,seats,goods\nA,1,Art & Bio\n",
    ],
)
def test_a_pool_holds_all_its_goods(rows):
    found = assign(CHOICES, seats=3, pools=Pasted(rows))
    assert sum(places != ("Chem",) for places in found.allocation.values()) == 1


@pytest.mark.parametrize(
    ("option", "text", "words"),
    [
        ("barred", "Name,Art,Chem\nAnn,x,\nBen,x,x\n", "grid of marks"),
        ("clashes", "Course,Art,Bio\nArt,0,1\nBio,1,0\n", "grid of marks"),
        ("clashes", "Course,Block\nArt,A\nBio,A\n", "“A”.* is not one of the goods"),
        ("clashes", "Course,Block\nArt,Morning\nBio,Morning\n", "“Morning”.* is not one of the goods"),
        ("barred", "Anne,Art\nBen,Art\n", "“Anne”.* is not one of the people"),
        ("barred", "Name,Allowed courses\nAnn,Bio\n", "“Allowed courses” does not seem"),
        ("barred", "Ad,Alabileceği dersler\nAnn,Bio\n", "does not seem"),
        ("barred", "Name,Barred,Fixed\nAnn,Art,Bio\n", "“Fixed” does not seem"),
        ("timetable", "Course,Term,Days,Start,End\nArt,Autumn,Tue,9:00,11:00\nBio,Spring,Tue,9:00,11:00\n", "“Term”"),
        ("timetable", "Course,Days,Start,End,Lab day,Lab start\nArt,Tue,9:00,11:00,Fri,9:00\n", "“Lab day”"),
        ("timetable", "Course,Days,Start,End\nArt,Tue,12:00,14:00\nBio,Tue,1:00,3:00\n", "at night"),
    ],
)
def test_a_constraint_is_not_lost_or_turned_round(option, text, words):
    with pytest.raises(InputError, match=words):
        assign(CHOICES, seats=2, **{option: Pasted(text)})


@pytest.mark.parametrize(
    "text",
    [
        "Ann,Art,Bio\n",
        "Name,Not allowed\nAnn,Art and Bio\n",
        "No,Name,Barred\n1,Ann,Art/Bio\n",
        ",Name,Barred\n0,Ann,Art|Bio\n",
    ],
)
def test_ways_to_bar_two_goods(text):
    assert assign(CHOICES, seats=3, barred=Pasted(text)).allocation["Ann"] == ("Chem",)


def test_one_table_may_bar_and_fix():
    table = Pasted("Name,Barred,Fixed\nAnn,Art,\nBen,,Bio\n")
    assert assign(CHOICES, seats=3, barred=table, fixed=table).allocation == {
        "Ann": ("Bio",),
        "Ben": ("Bio",),
        "Cem": ("Art",),
    }


@pytest.mark.parametrize("spell", ["|".join, str, json.dumps, lambda places: str(places).replace(",", ""), None])
def test_a_list_in_one_cell_keeps_its_order(spell, tmp_path):
    cells = [spell(places) if spell else places for places in CHOICES.values()]
    pl.DataFrame({"Name": list(CHOICES), "Ranking": cells}).write_parquet(path := tmp_path / "t.parquet")
    assert assign(path).to_dict()["profile"] == assign(CHOICES).to_dict()["profile"] == [1, 2]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('Name,Ranking\nAnn,"Art\nBio"\nBen,"Bio\nArt"\n', "would be one place"),
        ("Name,Ranking (worst to best)\nAnn,Art;Bio\nBen,Bio;Art\n", "best comes last"),
        ("Name,Art (2 = most wanted),Bio (2 = most wanted)\nAnn,2,1\nBen,1,2\n", "best comes last"),
        ("Ad,En çok istediğinize 2 verin [Art],En çok istediğinize 2 verin [Bio]\nAnn,2,1\nBen,1,2\n", "comes last"),
    ],
)
def test_a_ranking_that_would_be_misread_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        assign(Pasted(text))


@pytest.mark.parametrize(
    "question",
    [
        "Rank (1 = most wanted)",
        "Rank (2 = least wanted)",
        "Give 1 to your favourite",
        "En çok istediğinize 1 verin",
        "Rank from best to worst",
        "Rank the ones you like (1 = first)",
    ],
)
def test_a_question_may_say_that_one_is_best(question):
    found = assign(Pasted(f"Name,{question} [Art],{question} [Bio]\nAnn,2,1\nBen,1,2\n"))
    assert found.allocation == {"Ann": ("Bio",), "Ben": ("Art",)}


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="This system gives pipes no names.")
def test_seats_may_come_from_a_pipe():
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb"):
        with os.fdopen(writer, "w") as pipe:
            pipe.write("Course,Seats\nArt,3\nBio,1\nChem,1\n")
        assert set(assign(CHOICES, seats=f"/dev/fd/{reader}").allocation.values()) == {("Art",)}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Chore,Every (days)\nCooking,1\nBins,7\n", "does not seem"),
        ("İş,Kaç günde bir\nCooking,1\nBins,7\n", "does not seem"),
        ("Chore,Times,Per\nCooking,1,day\nBins,2,week\n", "“Per” differs"),
    ],
)
def test_how_seldom_is_not_how_often(text, words):
    with pytest.raises(InputError, match=words):
        chores(COSTS, quantities=Pasted(text))


@pytest.mark.parametrize("header", ["Hours [Cooking],Minutes [Bins]", "Yemek kaç saat?,Çöp kaç dakika?"])
def test_hours_beside_minutes_are_converted(header):
    found = chores(Pasted(f"Name,{header}\nAnn,1.5,10\nBen,1,20\n"))
    assert found.workload.costs.tolist() == [[90, 10], [60, 20]]


def test_units_that_only_a_format_or_a_colon_shows_are_not_mixed(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "Cooking", "Bins"])
        sheet.write_column(1, 0, ["Ann", "Ben"])
        sheet.write_column(1, 1, [1.5, 1], book.add_format({"num_format": '0.00 "h"'}))
        sheet.write_column(1, 2, [10, 20], book.add_format({"num_format": '0 "min"'}))
    with pytest.raises(InputError, match="not in the same unit"):
        chores(path)
    with pytest.raises(InputError, match="not clear how “20:00”"):
        chores(Pasted("Name,Cooking,Bins\nAnn,1:30:00,20:00\nBen,1:00:00,20:00\n"))


@pytest.mark.parametrize("heading", ["Hisse", "Pay", "Max I can pay", "Lifetime gifts", "Duration (in seconds)"])
def test_what_describes_an_heir_is_no_good(heading):
    with pytest.raises(InputError, match=r"seems to (say something|describe)"):
        divide(Pasted(f"Name,House,Car,{heading}\nAnn,251000,12500,2\nBen,243500,14250,1\n"), top_ups=True)


def test_shares_that_are_worth_money_are_a_good():
    assert "Hisse" in divide(Pasted("Ad,Ev,Hisse\nAnn,251000,9000\nBen,243500,9500\n"), top_ups=True).instance.goods


@pytest.mark.parametrize("name", ["Example", "Örnek", "e.g. John", "Emlak vergisi değeri"])
def test_a_forms_example_inherits_nothing(name):
    with pytest.raises(InputError, match="does not look like a person"):
        divide(Pasted(f"Name,Sofa,Desk\n{name},800,500\nAnn,900,420\nBen,750,610\n"))


def test_forms_pass_over_running_numbers():
    found = forms(people=Pasted("No,Name\n1,Ann\n2,Ben\n"), goods=Pasted("Lot,Item\n7,Sofa\n9,Desk\n"))
    assert (found.people, found.goods) == (("Ann", "Ben"), ("Sofa", "Desk"))


@pytest.mark.parametrize("header", ["9-10.30,10.30-11", "0900-1030,1030-1100"])
def test_times_without_a_colon_are_no_lengths(header):
    with pytest.raises(InputError, match="does not fit an axis"):
        cut_cake(Pasted(f"Name,{header}\nAnn,1,4\nBen,3,1\n"))


ESTATE = {"Ayşe": {"Ring": 100, "Piano": 900}, "Çağla": {"Ring": 300, "Piano": 950}}


def in_one_column(path, lines):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column(0, 0, lines)
    return path


@pytest.mark.parametrize("run", [divide, assign, chores, cut_cake, partial(divide, long=True), partial(rent, rent=9)])
def test_lines_that_a_spreadsheet_did_not_split_are_refused(run, tmp_path):
    with pytest.raises(InputError, match="only one column"):
        run(in_one_column(tmp_path / "t.xlsx", ["Name,Sofa,Desk", "Ann,3,6", "Ben,5,4", "Cem,2,7"]))


def test_a_will_in_one_column_is_not_passed_over(tmp_path):
    for will in (Pasted("Çağla=Ring\nAyşe=Piano\n"), in_one_column(tmp_path / "t.xlsx", ["Heir,Good", "Ayşe,Ring"])):
        with pytest.raises(InputError, match="only one column"):
            divide(ESTATE, bequests=will)


@pytest.mark.parametrize("name", ["Ayse", "Cagla", "Ayşe:"])
def test_an_heir_without_accents_is_no_stranger(name):
    with pytest.raises(InputError, match="is not one of the people"):
        divide(ESTATE, bequests=Pasted(f"Heir,Good\n{name},Ring\n"))


@pytest.mark.parametrize("rows", ['Dr A,1,"Art, Bio"\nDr B,3,Chem\n', "pool,seats,goods\nDr A,1,\"['Art', 'Bio']\"\n"])
def test_a_pool_needs_no_header_and_may_be_a_frames_list(rows):
    found = assign(CHOICES, seats=3, pools=Pasted(rows))
    assert sum(places != ("Chem",) for places in found.allocation.values()) == 1


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("categories", 'category,limit,goods\nLab,1,"Art\nBio"\n'),
        ("barred", "Name,Barred\nAnn,Arts\n"),
        ("clashes", 'Slot,Courses\nMon,"Art, Bio"\n'),
    ],
)
def test_a_slip_makes_no_new_place(option, text):
    with pytest.raises(InputError, match="is not one of the goods"):
        assign(CHOICES, seats=3, **{option: Pasted(text)})


def test_a_number_that_pandas_made_a_float_bars_its_place():
    found = assign({"Ann": ["101", "102"]}, barred=Pasted("Name,Barred\nAnn,101.0\n"))
    assert found.allocation == {"Ann": ("102",)}


def test_clashes_may_have_row_numbers():
    found = assign(CHOICES, seats=3, loads=2, clashes=Pasted(",Course,Clash\n0,Art,Bio\n"))
    assert set(found.allocation.values()) == {("Art", "Chem")}


@pytest.mark.parametrize(
    ("run", "text"),
    [
        (assign, "David,Project 3,Project 1\nBen,Project 1,Project 2\nCem,Project 2,Project 3\n"),
        (assign, "Ann,yes,maybe,no\nBen,no,yes,maybe\nCem,yes,yes,no\n"),
        (chores, "Ann,45 min,20 min,5 min\nBen,30 min,10 min,15 min\n"),
        (divide, "Ann,-,2000,500\nBen,300,1500,900\n"),
    ],
)
def test_a_first_row_of_answers_is_no_header(run, text):
    with pytest.raises(InputError, match="an answer, and not a header"):
        run(Pasted(text))


def test_the_time_beside_a_date_orders_the_answers():
    text = "Date,Time,Name,1st choice\n2026-09-22,13:05,Ann,Art\n2026-09-22,09:05,Ann,Bio\n"
    assert assign(Pasted(text), repeats="last").allocation == {"Ann": ("Art",)}


def test_the_old_row_numbers_of_a_long_table_are_nobody():
    text = ",person,good,value\n2,Ann,Sofa,9\n0,Ann,Desk,4\n3,Ben,Sofa,7\n1,Ben,Desk,6\n"
    assert divide(Pasted(text), long=True).allocation == {"Ann": ("Sofa",), "Ben": ("Desk",)}


def test_forms_lose_no_name_and_make_none_of_a_heading():
    with pytest.raises(InputError, match="whether “House” is the first name"):
        forms(people="A,B", goods=Pasted("House,London\nCar,Leeds\n"))
    assert forms(people=Pasted("Name;E-mail\nAnn;a@x.org\nBen;b@x.org\n"), goods="Sofa").people == ("Ann", "Ben")


def test_ranges_that_became_dates_are_no_equal_stretches():
    with pytest.raises(InputError, match="does not fit an axis"):
        cut_cake(Pasted("Name,0-5,05-Oct,30-Oct\nAnn,1,4,2\nBen,3,1,1\n"))


def test_rs_row_names_are_no_numbered_students():
    barred = Pasted('"","Student","Barred"\n"1",1,2\n"2",3,4\n')
    found = assign({"1": ["2", "5"], "2": ["2", "5"], "3": ["4", "5"]}, seats=3, barred=barred)
    assert found.allocation == {"1": ("5",), "2": ("2",), "3": ("5",)}


@pytest.mark.parametrize(
    "form", ["1. {}, 2. {}, 3. {}", "{} -> {} -> {}", 'c("{}", "{}", "{}")', "{{{},{},{}}}", "('{}', '{}', '{}')"]
)
def test_a_rankings_numbers_arrows_and_brackets_are_no_part_of_a_name(form):
    found = assign(
        pl.DataFrame({"Name": list(CHOICES), "Ranking": [form.format(*places) for places in CHOICES.values()]})
    )
    assert found.allocation == assign(CHOICES).allocation


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (Pasted("Name,Ranking\nAnn,3-1-2\nBen,1-2-3\n"), {}, "would be one place"),
        (Pasted("Ann,1,2,3\nBen,2,1,3\nCem,3,1,2\n"), {}, "may be a person"),
        (CHOICES, {"pools": Pasted('1,Dr A,2,"Art,Bio"\n2,Dr B,3,Chem\n')}, "with the columns"),
    ],
)
def test_numbers_that_could_be_two_things_are_refused(source, options, words):
    with pytest.raises(InputError, match=words):
        assign(source, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"clashes": "Art,Bio\n"},
        {"timetable": "Ders,Gün,Başlangıç Saati,Bitiş Saati\nArt,Salı,09.00,10.30\nBio,Salı,10.00,11.00\n"},
        {"barred": "Student ID,Name,Barred\n11,Ann,Bio\n12,Ben,-\n13,Cem,Bio\n"},
    ],
)
def test_ordinary_side_tables_are_not_refused(options):
    found = assign(CHOICES, seats=3, loads=2, **{name: Pasted(text) for name, text in options.items()})
    assert set(found.allocation.values()) == {("Art", "Chem")}


def test_excels_thousands_beside_a_smaller_sum_are_read():
    found = divide(Pasted('Name,House,Ring\nAnn,"250,000",900\nBen,"240,500",950\n'), top_ups=True)
    assert found.instance.values.tolist() == [[250_000, 900], [240_500, 950]]


def test_a_filtered_frames_numbers_do_not_take_the_place_of_first_names():
    assert list(divide(Pasted(",Ad,Ev,Araba\n3,Ayşe,70,20\n7,Ali,50,40\n")).allocation) == ["Ayşe", "Ali"]


def test_the_rule_of_a_markdown_table_is_nobody():
    found = assign(Pasted("| Name | 1st choice |\n|:---|---|\n| Ann | Art |\n| Ben | Bio |\n"))
    assert found.allocation == {"Ann": ("Art",), "Ben": ("Bio",)}


LONG_ESTATE = [
    (heir, good, 1000 * (at + 1) + 70 * row)
    for row, heir in enumerate(["Ann", "Ben", "Cem"])
    for at, good in enumerate(["Ring", "Car", "House"])
]


def long_estate(row=None, column=0, name=""):
    rows = [
        [*cells[:column], name, *cells[column + 1 :]] if at == row else cells for at, cells in enumerate(LONG_ESTATE)
    ]
    return Pasted("\n".join(",".join(map(str, cells)) for cells in [("heir", "good", "value"), *rows]))


@pytest.mark.parametrize("share", [partial(divide, top_ups=True), partial(rent, rent=6000)])
@pytest.mark.parametrize(("column", "name"), [(1, "house"), (1, "HOUSE."), (0, "ben")])
def test_a_capital_adds_no_heir_and_no_house(share, column, name):
    assert share(long_estate(5, column, name), long=True).to_records() == share(long_estate(), long=True).to_records()


@pytest.mark.parametrize(("column", "name"), [(1, "Hosue"), (1, "The house"), (1, "Houses"), (0, "Bne"), (0, "Ben K")])
def test_nor_does_a_slip(column, name):
    with pytest.raises(InputError, match=f"“{name}” \\(line 7.*another spelling"):
        divide(long_estate(5, column, name), long=True)
    assert divide(long_estate(5, column, name), long=True, insist=True).allocation


@pytest.mark.parametrize("goods", [("Room A", "Room B"), ("Ring 1", "Ring 2"), ("Piano", "Violin"), ("a", "A")])
def test_two_heirs_may_each_want_a_good_of_their_own(goods):
    text = "heir,good,value\nAnn,House,900\nBen,House,800\nAnn,{},50\nBen,{},70\n".format(*goods)
    assert sum(map(len, divide(Pasted(text), long=True).allocation.values())) == 3


@pytest.mark.parametrize(
    "values",
    [
        Pasted("heir,House,Car\nAnn,900,70\nBen,800,90\nben,800,90\n"),
        {"Ann": {"House": 900, "Car": 70}, "Ben": {"house": 800, "Car": 90}},
    ],
)
def test_one_name_in_two_entries_is_refused(values):
    with pytest.raises(InputError, match=r"seems to be “(Ben|House)” again"):
        divide(values)


def test_a_chore_keeps_its_mark_under_another_capital():
    text = "person,chore,cost\nAnn,Cooking,9\nAnn,Bins,1\nBen,Cooking,60\nBen,bins,x\n"
    assert "Bins" in chores(Pasted(text), long=True, unavailable="x").allocation["Ann"]


def taken_together(timetable):
    held = assign({"Ann": ["Art", "Biology", "Chem"]}, loads=3, timetable=Pasted(timetable)).allocation["Ann"]
    return sorted(held)


@pytest.mark.parametrize(
    "timetable",
    [
        "course,day,time\nArt,Thu,11:30-13:30\nBiology,Thu,13:00 – 14:00\nChem,Thu,14:00-15:00\n",
        "course,time,days\nArt,11:30am-1:30pm,Thu\nBiology,1pm-2pm,Thu\nChem,2pm-3pm,Thu\n",
        "course,days,time\nArt,Thu,11-1:30pm\nBiology,Thu,1-2pm\nChem,Thu,2 to 3pm\n",
        "course,days,start,end\nArt,R,1130,1330\nBiology,R,1300,1400\nChem,R,0900,1000\n",
    ],
)
def test_times_as_registrars_write_them(timetable):
    assert taken_together(timetable) == ["Art", "Chem"]


@pytest.mark.parametrize("name", ["", "Art (lab)", "Art Lab", "Biolgy"])
def test_no_second_meeting_is_dropped(name):
    with pytest.raises(InputError, match="line 3"):
        taken_together(
            f"course,day,start,end\nArt,Mon,9:00,10:00\n{name},Thu,9:00,10:00\nBiology,Thu,9:00,10:00\nChem,Fri,9:00,10:00\n"
        )


def pooled(heading):
    pools = Pasted(f"Supervisor,Capacity,Project,{heading}\nDr A,2,Art,Bio\n")
    return assign(CHOICES, seats=3, pools=pools).allocation


@pytest.mark.parametrize("heading", ["Second project", "Project2", "İkinci proje", "Other projects"])
def test_a_supervisors_second_project_is_in_the_pool(heading):
    assert sorted(place for (place,) in pooled(heading).values()) == ["Art", "Art", "Chem"]


def test_projects_under_no_clear_heading_are_not_passed_over():
    with pytest.raises(InputError, match="“Column1” also names goods"):
        pooled("Column1")


def listed(heading):
    return Pasted(f"Name,{heading}\n" + "".join(f'{name},"{", ".join(own)}"\n' for name, own in CHOICES.items()))


@pytest.mark.parametrize("heading", ["Top 3", "Your top three clubs", "İlk 3 tercihiniz", "Clubs"])
def test_choices_typed_with_commas_are_not_taken_for_a_tie(heading):
    with pytest.raises(InputError, match="whether the places in a cell are in order"):
        assign(listed(heading), seats={"Art": 1, "Bio": 1, "Chem": 1})


@pytest.mark.parametrize(
    "table",
    [
        listed("Top 3 (best first)"),
        Pasted(
            "Ad,I. Tercih,II. Tercih,III. Tercih\n" + "\n".join(",".join([name, *own]) for name, own in CHOICES.items())
        ),
    ],
)
def test_an_order_that_the_heading_gives_is_kept(table):
    assert assign(table).to_dict()["profile"] == assign(CHOICES).to_dict()["profile"]


def test_choices_without_their_ranks_are_not_called_second_answers():
    with pytest.raises(InputError, match="add a column “rank”"):
        assign(Pasted("student,course\nAnn,Art\nAnn,Bio\nBen,Bio\nBen,Art\n"))


@pytest.mark.parametrize("units", [",Hours,Minutes,,", ",Big (hours),Small (minutes),,", ",h,min,min,min"])
def test_units_above_the_headings_are_not_skipped(units):
    found = chores(Pasted(f"{units}\nName,Cooking,Dishes,Bins,Floors\nAnn,1.5,20,5,45\nBen,1,30,10,75\n"))
    assert found.costs == chores({"Ann": [90, 20, 5, 45], "Ben": [60, 30, 10, 75]}).costs


def test_units_that_stand_apart_from_the_headings_are_refused():
    with pytest.raises(InputError, match="“Hours Minutes” above the headings"):
        chores(Pasted(",Hours,Minutes,,\n\nName,Cooking,Dishes,Bins,Floors\nAnn,1.5,20,5,45\nBen,1,30,10,75\n"))


def test_thousands_typed_with_a_bare_comma_shift_no_column():
    with pytest.raises(InputError, match="has 3 cells where the table has 2"):
        divide(Pasted("Sibling,House\nAnn,250,000\nBen,240,500\n"))


def test_shares_as_a_word_processor_sets_them():
    shares = [divide(long_estate(), long=True, top_ups=True, entitlements=text) for text in ("½,¼,¼", "2,1,1")]
    assert shares[0].to_records() == shares[1].to_records()


def test_a_day_of_cake_may_pass_noon():
    found = cut_cake(Pasted("name,9-10am,10-noon,noon-1pm,1-5pm\nA,1,2,3,4\nB,4,3,2,1\n")).to_dict()["axis"]
    assert (found["start"], found["end"]) == ("09:00", "17:00")
    with pytest.raises(InputError, match="“9-Oct” does not fit an axis"):
        cut_cake(Pasted("name,9-Oct,12-Oct,13-Dec,13-17\nA,1,2,3,4\nB,4,3,2,1\n"))


GOODS = {"Ann": [5, 900, 70, 10], "Bob": [9, 500, 20, 80], "Cem": [30, 990, 10, 20]}
HEIRS = {heir: dict(zip(["Ring", "House", "Piano", "Car"], values, strict=True)) for heir, values in GOODS.items()}


@pytest.mark.parametrize("header", ["", "Heir,Gifts\n", "Gifts in the will\n\nHeir,Gifts,,\n"])
@pytest.mark.parametrize("rows", ["Bob,House\nAnn,Ring,Piano,Car\n", "Ann,Ring,Piano,Car\nBob,House\n"])
@pytest.mark.parametrize("option", ["bequests", "fixed", "allocation"])
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_short_list_is_no_title(tmp_path, header, rows, option, ending):
    (path := tmp_path / f"lists.{ending}").write_text(header + rows)
    if ending == "xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for at, line in enumerate((header + rows).splitlines()):
                sheet.write_row(at, 0, line.split(","))
    found = divide(HEIRS, **{option: path}).allocation
    assert {heir: set(goods) for heir, goods in found.items() if goods} == {
        "Ann": {"Ring", "Piano", "Car"},
        "Bob": {"House"},
    }


def test_clashes_may_be_listed_both_ways():
    assert len(assign(CHOICES, seats=3, loads=3, clashes=Pasted("Art,Bio\nBio,Art\n")).allocation["Ann"]) == 2


def test_seats_need_no_header():
    assert assign(CHOICES, seats=Pasted("Art,3\nBio,0\nChem,0\n")).to_dict()["profile"][0] == 3


@pytest.mark.parametrize(
    "text",
    [
        "heir,House,Books\nAnn,250000,150.5\nCem,262.000,90\n",
        "heir,House,Books\nAnn,250000,150.5\nCem,262.125,90\n",
        "heir;House;Books\nAnn;250000;150,5\nCem;262,000;90\n",
        "heir,House,Books\nAnn,1.100,650.50\nCem,950,800\n",
    ],
)
def test_another_heirs_cents_do_not_settle_ones_thousands(text):
    with pytest.raises(InputError, match="could have decimals or thousands"):
        divide(Pasted(text))


@pytest.mark.parametrize("rows", ["Ann,2500.125,1.125\nCem,2400.5,9\n", "Ann,2.5,1.125\nCem,2,9\n"])
def test_three_decimals_are_believed_where_nothing_speaks_against_them(rows):
    assert list(divide(Pasted("heir,House,Books\n" + rows)).allocation["Cem"]) == ["Books"]


@pytest.mark.parametrize("name", ["Anne", "Ann Smith", "Ann (daughter)", "Residue", "Paylaşılacak"])
def test_no_legatee_is_made_of_an_heir_or_of_the_residue(name):
    with pytest.raises(InputError, match="is not one of the people"):
        divide(HEIRS, bequests={name: ["Ring"]})


@pytest.mark.parametrize("name", ["Ann's son", "Red Cross", "Dan"])
def test_a_real_legatee_is(name):
    assert "Ring" not in str(divide(HEIRS, bequests={name: ["Ring"]}).allocation.values())


@pytest.mark.parametrize("name", ["Ben v2", "Ben revised", "Ben_2027-01-03", "Copy of Ben", "Ben - Kopie"])
def test_a_form_that_is_sent_again_is_no_further_heir(folder, name):
    (folder / f"{name}.csv").write_text("good,value\nSofa,750\nDesk,400\n")
    with pytest.raises(InputError, match="are both forms of “Ben”"):
        divide(folder)


def test_a_second_choice_is_not_passed_over_for_its_heading():
    with pytest.raises(InputError, match=r"“And your second\?” may hold choices"):
        assign(Pasted("Name,First choice,And your second?\nAnn,Art,Bio\nBen,Art,Chem\n"))


@pytest.mark.parametrize(
    ("share", "rows"), [(partial(rent, rent=1600), ("Front", "Attic")), (chores, ("Cooking", "Dishes"))]
)
def test_rooms_and_chores_are_no_people_whoever_heads_the_columns(share, rows):
    with pytest.raises(InputError, match="The rows may be goods"):
        share(Pasted(",Jess,Tunde\n{},1100,950\n{},500,650\n".format(*rows)))


def test_a_forms_question_hides_no_axis():
    text = "Name,Hours [9-11am],Hours [11am to 12 noon],Hours [noon-5pm]\nAnn,1,5,2\nBob,4,4,1\n"
    given = Pasted("name,start,end\nAnn,11.00,5:00 PM\nBob,9:00 AM,11.00\n")
    assert cut_cake(Pasted(text), allocation=given).to_dict()["axis"]["pieces"]["Ann"] == [["11:00", "17:00"]]


@pytest.mark.parametrize(
    "form",
    [
        "Sofa,Desk,Lamp\n{sofa},400,30\n",
        "Sofa,Desk,Lamp\n£{sofa},£400,£30\n",
        ",Sofa,Desk,Lamp\n0,{sofa},400,30\n",
        "Timestamp,Sofa,Desk,Lamp\n2027-01-03 10:15:00,{sofa},400,30\n",
        "Timestamp,Name,Sofa,Desk,Lamp\n2027-01-03 10:15:00,{name},{sofa},400,30\n",
    ],
)
def test_a_form_of_one_row_loses_no_good(tmp_path, form):
    values = {"Ann": 900, "Ben": 700}
    for name, sofa in values.items():
        (tmp_path / f"{name}.csv").write_text(form.format(name=name, sofa=sofa), encoding="utf-8")
    expected = divide({name: {"Sofa": sofa, "Desk": 400, "Lamp": 30} for name, sofa in values.items()})
    assert divide(tmp_path).to_records() == expected.to_records()


@pytest.mark.parametrize(
    ("heading", "cell"), [("Lab", "Thu 9:00-10:00"), ("", "Thu"), ("Unnamed: 2", "Thu"), ("Uygulama", "Perşembe")]
)
def test_a_meeting_in_a_further_column_is_not_passed_over(heading, cell):
    timetable = "course,day,{},start,end\nArt,Mon,{},9:00,10:00\nBiology,Thu,,9:00,10:00\n"
    with pytest.raises(InputError, match="would not count"):
        taken_together(timetable.format(heading, cell))
    assert len(taken_together(timetable.format("Exam", cell))) == 3


@pytest.mark.parametrize("mark", ["-", "–", "?", "0", "Yok", "#N/A"])
def test_a_mark_for_nobody_inherits_nothing(mark):
    with pytest.raises(InputError, match="is not one of the people"):
        divide(HEIRS, bequests=Pasted(f"Item,Left to\nHouse,{mark}\nRing,Ann\n"))


@pytest.mark.parametrize("header", ["What,Who,How much", "Which room,Who,Rent", "Name,Flatmate,Bid", "Ne,Kim,Tutar"])
def test_rooms_in_the_first_column_pay_no_rent(header):
    with pytest.raises(InputError, match="would name the people"):
        rent(Pasted(f"{header}\nA,Ann,600\nB,Ann,400\nA,Ben,700\nB,Ben,300\n"), rent=1000, long=True)


def test_option_blocks_are_not_read_along_the_rows():
    with pytest.raises(InputError, match="each to list goods that clash"):
        assign(CHOICES, loads=2, clashes=Pasted("Block 1,Block 2\nArt,Bio\nChem,\n"))


def test_a_tally_by_place_is_not_read_as_choices():
    with pytest.raises(InputError, match="needs a column of names"):
        assign(Pasted('Project,1st choice,2nd choice\nArt,"Ann, Ben",Cem\nBio,Cem,"Ann, Ben"\n'))


def test_numbered_questions_keep_their_axis():
    found = cut_cake(Pasted("Name,1. 09:00-10:00,2. 10:00-17:00\nAnn,5,1\nBen,1,6\n")).to_dict()["axis"]
    assert (found["start"], found["end"]) == ("09:00", "17:00")


@pytest.mark.parametrize(
    ("share", "title"), [(assign, "Score each club (3 = most wanted)"), (cut_cake, "Rank the slots (1 = want most)")]
)
def test_a_title_that_turns_the_scale_round_is_heeded(share, title):
    with pytest.raises(InputError, match="Turn the"):
        share(Pasted(f"{title},,,\nName,Robots,Art,Chess\nAnn,3,2,1\nBen,1,3,2\n"))


@pytest.mark.parametrize("name", ["Ayþe", "Ay?e", "AyÅŸe", "1. Ayşe", "ditto"])
def test_a_garbled_heir_is_no_legatee(name):
    with pytest.raises(InputError, match="is not one of the people"):
        divide({"Ayşe": HEIRS["Ann"], "Bob": HEIRS["Bob"]}, bequests={name: ["Ring"]})


def test_a_pools_goods_may_run_across_the_columns():
    found = assign(CHOICES, seats=3, pools=Pasted("pool,seats,goods\nDr A,2,Art,Bio\nDr B,3,Chem\n")).allocation
    assert sorted(place for (place,) in found.values()) == ["Art", "Art", "Chem"]


def test_the_report_does_not_replace_somebodys_page(run, folder, tmp_path_factory):
    pages = tmp_path_factory.mktemp("pages")
    done = run("divide", folder, "--pages", pages, "--report", pages / "Ben.html")
    assert (done.status, "Two outputs" in done.err) == (2, True)
    assert "900" not in (pages / "Ben.html").read_text(encoding="utf-8").partition("<body>")[2]


def test_pounds_in_a_windows_csv_are_pounds(tmp_path):
    rows = [f'{heir}," £{house},000.00 "," £{car},500.00 "' for heir, house, car in (("Ann", 219, 9), ("Ben", 240, 7))]
    (path := tmp_path / "estate.csv").write_text("\r\n".join(["Heir,House,Car", *rows]), encoding="cp1252")
    assert divide(path, top_ups=True).to_dict()["utilities"] == {"Ann": "9500", "Ben": "240000"}


def test_pounds_that_were_taken_for_a_letter_are_refused(tmp_path):
    text = "Heir,House (Ł000),Car (Ł000)\nMężczyzna Żółć,296,9\nŁukasz Wałęsa,280,7\n"
    (path := tmp_path / "estate.csv").write_text(text, encoding="cp1250")
    with pytest.raises(InputError, match="a £ may have been meant"):
        divide(path, cash=30_000)


@pytest.mark.parametrize("slash", ["", "/"])
def test_a_share_in_two_cells_is_not_read_as_one_part(slash):
    with pytest.raises(InputError, match="each fraction in one cell"):
        divide(HEIRS, entitlements=Pasted(f"Heir,Share,\nAnn,1,{slash}2\nBob,1,{slash}4\nCem,1,{slash}4\n"))


def test_a_remark_beneath_an_earlier_output_is_kept(tmp_path):
    (found := divide(HEIRS)).save_allocation(path := tmp_path / "o.xlsx")
    found.save_allocation(path)
    (book := openpyxl.load_workbook(path)).active["A12"] = "Agreed by all on 3 May"
    book.save(path)
    with pytest.raises(InputError):
        found.save_allocation(path)
    assert openpyxl.load_workbook(path).active["A12"].value == "Agreed by all on 3 May"


def test_so_is_a_sentence_beneath_a_csv(tmp_path):
    (found := divide(HEIRS)).save_allocation(path := tmp_path / "o.csv")
    path.write_text(text := path.read_text() + "Agreed by all on 3 May,,\n")
    with pytest.raises(InputError):
        found.save_allocation(path)
    assert path.read_text() == text


@pytest.mark.parametrize("header", [",Name,0", "variable,Name,value", "Room,Resident,Value", "Oda,Ev arkadaşı,Teklif"])
def test_a_melted_frames_rooms_pay_no_rent(header):
    with pytest.raises(InputError, match="would name the people"):
        rent(Pasted(f"{header}\nA,Ann,600\nB,Ann,400\nA,Ben,700\nB,Ben,300\n"), rent=1000, long=True)


@pytest.mark.parametrize("line", ["Ann Ring", "Ann: Ring"])
def test_a_first_row_without_its_comma_is_no_title(line):
    with pytest.raises(InputError, match="seems to be a row"):
        divide(HEIRS, bequests=Pasted(f"{line}\nBob,Car\nCem,Piano\n"))


def test_a_list_may_run_on_into_the_notes():
    found = divide(HEIRS, bequests=Pasted("Heir,Goods,Notes\nBob,Ring,Piano\nCem,Car,as promised\n")).allocation
    assert {"Ring", "Piano"} <= set(found["Bob"])


def test_a_quantity_bars_no_lot():
    values = {"Ann": {"Lot 1": 90, "Lot 2": 5}, "Ben": {"Lot 1": 80, "Lot 2": 9}}
    assert list(divide(values, barred=Pasted("Name,Lot,Qty\nBen,2,1\nAnn,1,1\n")).allocation["Ben"]) == ["Lot 1"]


@pytest.mark.parametrize("dash", ["â€“", "?", "/"])
def test_another_mark_for_the_dash_loses_no_axis(dash):
    found = cut_cake(Pasted(f"Name,09:00{dash}10:00,10:00{dash}17:00\nAnn,5,1\nBen,1,6\n")).to_dict()["axis"]
    assert (found["start"], found["end"]) == ("09:00", "17:00")


@pytest.mark.parametrize("header", ["Name,Top choice,Backup 1,Backup 2", "Ad,Asıl tercih,1. yedek,2. yedek"])
def test_the_first_backup_is_the_second_choice(header):
    table = Pasted("\n".join([header, *(",".join([name, *own]) for name, own in CHOICES.items())]))
    assert assign(table).to_dict()["profile"] == assign(CHOICES).to_dict()["profile"]


def test_whole_hours_with_a_point_are_times():
    given = Pasted("name,start,end\nAnn,10.00,11.30\nBen,11.30,17.00\n")
    found = cut_cake(Pasted("Name,10.00-11.00,11.00-17.00\nAnn,5,1\nBen,1,6\n"), allocation=given)
    assert found.to_dict()["axis"]["pieces"]["Ann"] == [["10:00", "11:30"]]


def test_a_pivots_means_are_no_heir():
    with pytest.raises(InputError, match=r"“All” .* does not look like a person"):
        divide(Pasted("Heir,House,Car,All\nAnn,900,70,485\nBen,800,90,445\nAll,850,80,465\n"))


@pytest.mark.parametrize(
    "header",
    ["Ad,Tercih,Yedek tercih", 'Name,First choice,"If your first choice is full, what is your second choice?"'],
)
def test_a_second_choice_that_is_asked_for_in_other_words(header):
    found = assign(Pasted(f"{header}\nAnn,Art,Bio\nBen,Art,Chem\n"), seats={"Art": 1, "Bio": 1, "Chem": 0})
    assert found.to_dict()["allocation"] == {"Ann": ["Bio"], "Ben": ["Art"]}


def test_no_output_goes_among_the_forms(run, folder):
    (form := folder / "Ann.csv").write_text(text := "person,good,value\nAnn,Sofa,900\nAnn,Desk,400\n")
    assert (run("divide", folder, "--out", form).status, form.read_text()) == (2, text)


def test_a_forms_column_of_currencies_is_not_dropped(folder):
    (folder / "Ann.csv").write_text("good,value,currency\nSofa,900,EUR\nDesk,400,EUR\n")
    with pytest.raises(InputError, match=r"“currency” of “Ann\.csv” would not count"):
        divide(folder)


def test_a_clause_of_the_will_is_no_lot():
    values = {"Ann": {"Lot 3": 90, "Lot 4": 50}, "Ben": {"Lot 3": 80, "Lot 4": 9}}
    with pytest.raises(InputError, match="under “Clause” would be read as goods"):
        divide(values, bequests=Pasted("Heir,Item,Clause\nBen,Lot 3,4\n"))
    assert len(divide(values, bequests=Pasted("Heir,Item,Item 2\nBen,3,4\n")).allocation["Ben"]) == 2


def test_numbered_projects_are_not_read_as_ranks():
    with pytest.raises(InputError, match="may be places and not ranks"):
        assign(Pasted("Name,1,2,3\nAda,1,2,4\nBen,2,1,3\nCem,1,3,2\n"))


def test_pandas_intervals_make_an_axis():
    found = cut_cake(Pasted('Name,"(0, 500]","(500, 600]"\nAnn,5,1\nBen,1,6\n')).to_dict()["axis"]
    assert (found["start"], found["end"]) == ("0", "600")


def test_a_heading_merged_over_two_columns_of_seats():
    with pytest.raises(InputError, match="beside “Seats” have no heading"):
        assign(CHOICES, seats=Pasted("Place,Seats,\nArt,1,3\nBio,0,2\nChem,0,2\n"))


def test_a_rooms_size_is_its_seats():
    seats = Pasted("Place,Minimum,Room size\nArt,0,3\nBio,0,2\nChem,0,2\n")
    assert assign(CHOICES, seats=seats).to_dict()["profile"][0] == 3


@pytest.mark.parametrize("question", ["How much is {} m worth to you?", "{} m arası"])
def test_a_range_inside_a_question_makes_the_axis(question):
    header = ",".join(["Name", *map(question.format, ["0-10", "10-120"])])
    assert cut_cake(Pasted(f"{header}\nAnn,5,1\nBen,1,6\n")).to_dict()["axis"]["end"] == "120"


def test_a_comma_in_a_places_name_makes_no_second_place():
    orders = list(permutations(["Art, Craft", "Drama", "Chess"]))

    def form(mark):
        return {"name": list("ABCDEF"), "ranking": [mark.join(order) for order in orders]}

    with pytest.raises(InputError, match="“Art, Craft” may be one place or two"):
        assign(pl.DataFrame(form(", ")), seats=2)
    assert assign(pl.DataFrame(form("; ")), seats=2).to_dict()["profile"][0] == 6


def test_project_1_10_is_not_taken_for_1_1():
    typed = pl.DataFrame({"name": list("ABCD"), "1st choice": ["1.1", "1.9", "1.10", "1.11"]})
    assert assign(typed).to_dict()["profile"] == [4]
    with pytest.raises(InputError, match=r"may have turned it into “1\.1”"):
        assign(typed.cast({"1st choice": float}))


def test_saving_an_allocation_keeps_one_persons_form(tmp_path):
    (form := tmp_path / "Ann.csv").write_text(filled := "person,good,value\nAnn,house,5\nAnn,car,2\n")
    with pytest.raises(InputError, match="may be a table of wishes"):
        divide({"Ann": {"house": 5, "car": 2}, "Ben": {"house": 1, "car": 3}}).save_allocation(form)
    assert form.read_text() == filled


@pytest.mark.parametrize("job", [divide, chores, cut_cake, assign, partial(rent, rent=5)])
@pytest.mark.parametrize(
    "header",
    [
        "Cooking..hours.per.week.,Dishes..minutes.per.week.",
        "Early..09.00.12.00.,Late..12.00.18.00.",
        "Early.9.12,Late.12.18",
        "X09.00.10.00,X10.00.14.00",
        "X0.5,X5.30",
        "House...000.,Car....",
        "Big.per.week,Small.per.month",
        "Cooking.h,Bins.min",
    ],
)
def test_headings_whose_signs_r_has_dropped_are_refused(job, header):
    with pytest.raises(InputError, match=r"check\.names = FALSE"):
        job(Pasted(f"Name,{header}\nAnn,1,2\nBen,2,1\n"))


def test_a_dot_in_a_name_is_no_sign_of_r():
    assert divide(Pasted("Name,Garden.tools,St.Ives,A.1,X1\nAnn,9,2,5,3\nBen,2,7,4,4\n")).instance.shape == (2, 4)


@pytest.mark.parametrize(
    "stamps",
    [
        ["1788253370000", "1788253331000", "1788259600000"],
        ["46266.376968", "46266.376516", "46266.5"],
        ["2026-09-01 9:02", "2026-09-01 9:02", "2026-09-01 8:00"],
    ],
)
def test_the_last_answer_within_a_minute_counts(stamps):
    form = pl.DataFrame({"Timestamp": stamps, "Name": ["Ann", "Ann", "Ben"], "1st choice": ["Drama", "Art", "Bio"]})
    for table in (form, form.reverse()):
        assert assign(table, repeats="last").to_dict()["allocation"]["Ann"] == ["Drama"]


@pytest.mark.parametrize("seed", range(4))
def test_ids_saved_as_floats_draw_the_same_lots(seed):
    def drawn(ending):
        rows = "".join(f"{100000 + at}{ending},101{ending}\n" for at in range(6))
        found = assign(Pasted(f"id,1st choice\n{rows}"), seed=seed).to_dict()["allocation"]
        return {float(name): places for name, places in found.items()}

    assert drawn(".0") == drawn("")


def test_a_databases_true_is_a_yes():
    grid = "Name,Art,Bio\nAnn,{0},maybe\nBen,{1},yes\nCem,{0},no\n"
    found = [assign(Pasted(grid.format(*words)), seats=2).ranks for words in (["true", "false"], ["yes", "no"])]
    assert found[0] == found[1]


@pytest.mark.parametrize("midnight", ["24:00", "24:00:00.000000000", "1 day, 0:00:00", "PT24H00M00S"])
def test_a_meeting_may_end_at_midnight(midnight):
    times = Pasted(f"course;days;start;end\nArt;Mon;20:00;{midnight}\nBio;Mon;23:00;23:30\nChem;Tue;9:00;10:00\n")
    found = assign({"Ann": ["Art", "Bio", "Chem"]}, loads=2, timetable=times)
    assert found.to_dict()["allocation"] == {"Ann": ["Art", "Chem"]}


def test_a_form_may_have_its_rows_numbered(tmp_path):
    for name, house in (("Ann", 9), ("Ben", 3)):
        (tmp_path / f"{name}.csv").write_text(f",person,good,value\n0,{name},house,{house}\n1,{name},car,4\n")
    assert divide(tmp_path).to_dict()["allocation"] == {"Ann": ["house"], "Ben": ["car"]}


ROOMS = {"Ann": {"Big": 1400, "Small": 600}, "Ben": {"Big": 1300, "Small": 700}}


@pytest.mark.parametrize(
    ("table", "decimal"),
    [
        ("Ann,950.000\nBen,1250.000", None),
        ("Ann;950,000\nBen;1250,000", None),
        ('Ann,950\nBen,"1,250"', None),
        ("Ann;950 TL\nBen;1.250 TL", None),
        ("Ann;950\nBen;1.250", "comma"),
    ],
)
def test_a_table_of_budgets_has_one_decimal_mark(table, decimal):
    values = Pasted("Name,Big,Small\nAnn,1400,600\nBen,1300,700\n")
    budgets = Pasted(f"tenant{table[3]}budget\n{table}\n")
    found = rent(values, rent=2000, budgets=budgets, decimal=decimal).to_dict()["prices"]
    assert found == rent(ROOMS, rent=2000, budgets={"Ann": 950, "Ben": 1250}).to_dict()["prices"]


@pytest.mark.parametrize("table", ["tenant,budget\nAnn,950.000\n", "tenant;budget\nAnn;950,000\n"])
def test_a_budget_with_three_decimals_is_not_taken_for_thousands(table):
    with pytest.raises(InputError, match="decimals or thousands"):
        rent(ROOMS, rent=2000, budgets=Pasted(table))


def test_a_typed_budget_keeps_its_decimals():
    budgets = pl.DataFrame({"tenant": ["Ann"], "budget": [950.125]})
    assert rent(ROOMS, rent=2000, budgets=budgets).to_dict()["allocation"]["Ann"] == ["Small"]


def test_three_decimals_after_a_comma_are_no_thousands_among_small_costs():
    table = Pasted('Name,Cooking,Bins\nAnn,90,"45,000"\nBen,50,"30,500"\n')
    with pytest.raises(InputError, match="decimals or thousands"):
        chores(table)
    assert (
        chores(table, decimal="comma").to_dict()
        == chores(Pasted("Name,Cooking,Bins\nAnn,90,45\nBen,50,30.5\n")).to_dict()
    )


@pytest.mark.parametrize("numbering", ["index", "id", "rowid", "level_0", ",Unnamed: 0"])
@pytest.mark.parametrize("first", [20240071, 11])
@pytest.mark.parametrize(
    ("job", "table"),
    [
        (divide, ["student,Art,Law", "{0},70,30", "{1},45,55"]),
        (chores, ["student,Art,Law", "{0},70,30", "{1},45,55"]),
        (assign, ["Student,1st choice", "{0},Art", "{1},Law"]),
        (assign, ["student,project,rank", "{0},Art,1", "{0},Law,2", "{1},Law,1", "{1},Art,2"]),
    ],
)
def test_numbered_rows_are_not_the_people_beside_students_numbers(job, table, first, numbering):
    header, *rows = (line.format(first, first + 31) for line in table)
    numbered = [f"{numbering},{header}", *(f"{at}," * len(numbering.split(",")) + row for at, row in enumerate(rows))]
    found = [job(Pasted("\n".join(lines))).to_dict()["allocation"] for lines in (numbered, [header, *rows])]
    assert found[0] == found[1]


def test_students_numbers_are_no_good_beside_their_names():
    table = Pasted("Name,Student,Art,Law\nAnn,20240071,70,30\nBen,20240102,45,55\n")
    assert divide(table).to_dict()["allocation"] == {"Ann": ["Art"], "Ben": ["Law"]}


def test_an_assignment_replaces_its_like_and_no_short_lists_of_wishes(tmp_path):
    found, path = assign(CHOICES), tmp_path / "out.csv"
    found.save_allocation(path)
    found.save_allocation(path)
    path.write_text("person,place,rank\nA,X,1\nA,Y,2\nB,Z,1\nB,W,2\nC,V,1\n")
    with pytest.raises(InputError, match="may be a table of wishes"):
        found.save_allocation(path)


def test_stamps_that_a_spreadsheet_half_converted_give_no_order():
    form = Pasted("Timestamp,Name,1st choice\n2024-01-04 10:00:00,Ann,Drama\n15/03/2024 13:05:10,Ann,Art\n")
    with pytest.raises(InputError, match="which answer of “Ann” is the later"):
        assign(form, repeats="last")


@pytest.mark.parametrize("job", [chores, assign])
def test_json_with_an_entry_for_each_good_is_refused_by_every_command(job):
    with pytest.raises(InputError, match="The entries may be goods"):
        job(Pasted('{"Cooking": {"Ann": 1, "Ben": 2}, "Dishes": {"Ann": 2, "Ben": 1}}'))


@pytest.mark.parametrize("header", ["column0,column1,column2,column3", "V1,V2,V3,V4"])
@pytest.mark.parametrize("corner", ["Tenant", "Lab", "Band"])
def test_a_header_beneath_made_up_headings_is_no_person(header, corner):
    with pytest.raises(InputError, match="above the real header"):
        divide(Pasted(f"{header}\n{corner},101,102,201\nAnn,1100,800,500\nBen,900,900,600\n"), insist=True)


def test_records_are_read_as_their_frame_is():
    values = pl.DataFrame({"Heir": [11, 12], "Art": [70, 45], "Law": [30, 55]})
    choices = pl.DataFrame({"Student": [11, 12], "1st choice": [101, 102]})
    for job, frame in ((divide, values), (assign, choices)):
        assert job(frame.to_dicts()).to_dict()["allocation"] == job(frame).to_dict()["allocation"]


@pytest.mark.parametrize(("goods", "cell"), [((102, 205), "102205"), ((1, 2), "1.2")])
def test_goods_that_a_spreadsheet_ran_together_are_no_new_good(goods, cell):
    with pytest.raises(InputError, match="is not one of the goods"):
        assign({"Ann": [*map(str, goods), "7"]}, loads=3, clashes=Pasted(f"course,clashes\n7,{cell}\n"))


@pytest.mark.parametrize("cell", ['"101,102"', "101103"])
def test_a_tie_of_places_is_no_new_place(cell):
    with pytest.raises(InputError, match="may be one place or several"):
        assign(Pasted(f"Name,1st choice,2nd choice\nAnn,{cell},103\nBen,101,103\n"))


@pytest.mark.parametrize(
    "text", [",Id,Name\n0,1,Ann\n1,2,Ben\n", '"","Name"\n"1","Ann"\n"2","Ben"\n', 'Name,Share\n"Ann",2\n"Ben",1\n']
)
def test_forms_find_the_names_in_a_programs_list(tmp_path, text):
    (path := tmp_path / "people.csv").write_text(text)
    assert forms(people=path, goods="A,B").people == ("Ann", "Ben")


def test_an_empty_list_of_people_is_refused(tmp_path):
    (path := tmp_path / "people.json").write_text("{}")
    with pytest.raises(InputError):
        forms(people=path, goods="A,B")


def test_wishes_in_which_everybody_wants_the_house_are_kept(tmp_path):
    (path := tmp_path / "w.csv").write_text("person,good,value\nA,house,9\nB,house,8\nC,house,7\nA,car,1\nB,ring,2\n")
    with pytest.raises(InputError, match="may be a table of wishes"):
        divide({"A": {"x": 1, "y": 2}, "B": {"x": 2, "y": 1}}).save_allocation(path)


def test_equal_stamps_in_an_unsorted_table_give_no_order():
    rows = ["10:00,Ann,Art", "09:00,Cem,Bio", "11:00,Ben,Art", "11:00,Ben,Bio"]
    with pytest.raises(InputError, match="which answer of “Ben” is the later"):
        assign(Pasted("Timestamp,Name,1st choice\n" + "".join(f"2026-09-01 {row}\n" for row in rows)), repeats="last")


def test_a_ranking_that_became_one_number_is_no_place():
    with pytest.raises(InputError, match="would be one place"):
        assign(Pasted("Name,Ranking\nAnn,101102103\nBen,103102\n"))


def test_numbered_rooms_are_not_the_tenants_of_pandas_json():
    with pytest.raises(InputError, match="The entries may be goods"):
        rent(Pasted('{"101":{"Ayşe":1100,"Ben":1000},"102":{"Ayşe":800,"Ben":900}}'), rent=1900)


def test_a_consoles_columns_are_not_parted_at_a_comma():
    clashes = Pasted("Project  Clashes\n-------  -------\n1        2,3\n")
    assert assign({"Ann": ["1", "2", "3", "4"]}, loads=2, clashes=clashes).to_dict()["allocation"]["Ann"] in (
        ["1", "4"],
        ["2", "3"],
    )


def test_cells_in_single_quotation_marks_are_refused():
    with pytest.raises(InputError, match="single quotation marks"):
        assign(Pasted("'Name','Ranking'\n'Ann','Art;Bio'\n"))


def test_a_frames_mapping_of_columns_is_no_list_of_clashes():
    with pytest.raises(InputError, match="a mapping from names to lists"):
        assign(CHOICES, loads=2, clashes={"Clashes with": {"Art": "Bio"}})


@pytest.mark.parametrize(("job", "key"), [(divide, "valuations"), (chores, "costs"), (assign, "choices")])
def test_the_key_that_a_refusal_of_json_names_settles_it(job, key):
    entries = {"Cooking": {"Ann": 1, "Ben": 2}, "Dishes": {"Ann": 2, "Ben": 1}}
    with pytest.raises(InputError, match=f"under the key “{key}”"):
        job(Pasted(json.dumps(entries)))
    assert list(job(Pasted(json.dumps({key: entries}))).to_dict()["allocation"]) == list(entries)


def formatted(path, rows, formats):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, rows[0])
        for row, (name, *values) in enumerate(rows[1:], 1):
            sheet.write(row, 0, name)
            for at, (value, code) in enumerate(zip(values, formats, strict=True), 1):
                sheet.write(row, at, value, book.add_format({"num_format": code}))
    return path


@pytest.mark.parametrize(
    ("formats", "words"),
    [
        (["0%", "0"], "is in percent"),
        ([10, "0"], "is in percent"),
        (['0"k"', "0"], "only in the cell's format"),
        (['"£"0"/week"', '"£"0"/month"'], "not in the same unit"),
    ],
)
def test_a_scale_that_only_a_format_shows_is_not_lost(tmp_path, formats, words):
    path = formatted(tmp_path / "t.xlsx", [["Name", "House", "Car"], ["Ann", 245, 900], ["Ben", 230, 950]], formats)
    with pytest.raises(InputError, match=words):
        divide(path, top_ups=True)


def test_a_format_that_only_shortens_a_sum_changes_nothing(tmp_path):
    rows = [["Name", "House", "Car"], ["Ann", 245000, 900], ["Ben", 230000, 950]]
    found = [divide(formatted(tmp_path / "t.xlsx", rows, [code, "0"]), top_ups=True) for code in ('#,##0,"k"', "0")]
    assert found[0].top_ups.transfers == found[1].top_ups.transfers


def test_budgets_in_percent_are_no_cents(tmp_path):
    budgets = formatted(tmp_path / "b.xlsx", [["tenant", "budget"], ["Ann", 0.5]], ["0%"])
    with pytest.raises(InputError, match="“50%” is in percent"):
        rent(ROOMS, rent=2000, budgets=budgets)


def test_a_workbooks_hours_under_a_heading_in_minutes_are_refused():
    with pytest.raises(InputError, match="It is not clear how “02:30:00”"):
        chores(Pasted("Name,Bins (min),Cooking (min)\nAnn,02:30:00,30\nBen,01:45:00,40\n"))


def test_opendocuments_long_durations_are_read():
    assert chores(Pasted("Name,Bins,Garden\nAnn,0:10,PT25H30M00S\nBen,0:20,9:00\n")).workload.costs[0].tolist() == [
        10,
        1530,
    ]


@pytest.mark.parametrize("answers", [("evet", "hayır"), ("1st choice", "NA"), ("1", "NA")])
def test_history_is_a_course_whatever_its_answers(answers):
    table = Pasted("Öğrenci,Matematik,Tarih\nAyşe,{0},{1}\nİsmail,{1},{0}\n".format(*answers))
    assert assign(table).to_dict()["allocation"] == {"Ayşe": ["Matematik"], "İsmail": ["Tarih"]}


@pytest.mark.parametrize("form", ["0:{}", "{} min", "PT{}M", "P0DT0H{}M0S"])
def test_email_is_a_chore_whatever_its_costs(form):
    rows = (
        f"{name},{form.format(one)},{form.format(other)}\n" for name, one, other in (("Ann", 50, 20), ("Ben", 40, 30))
    )
    assert chores(Pasted("Name,Cooking,Email\n" + "".join(rows))).workload.costs.tolist() == [[50, 20], [40, 30]]


@pytest.mark.parametrize(
    "names",
    [
        (["Ayşe", "Çağla", "Işık", "Ömer", "Şule"], ["Ayþe", "Çaðla", "Iþýk", "Ömer", "Þule"]),
        (["007", "012", "035", "140", "090"], ["7", "12", "35", "140", "90"]),
    ],
)
def test_the_lot_is_the_same_once_saving_has_changed_the_names(names):
    def drawn(people, seed):
        order = assign({name: ["Art"] for name in people}, "lottery", seed=seed).order
        return list(map(people.index, order))

    for seed in range(5):
        assert drawn(names[0], seed) == drawn(names[1], seed)


def test_names_that_differ_only_in_such_letters_draw_apart():
    people = ["Анна", "Иван", "Олег", "Bob"]
    orders = {assign({name: ["Art"] for name in people}, "lottery", seed=seed).order for seed in range(120)}
    assert len(orders) == 24


@pytest.mark.parametrize("seats", [1, 2])
def test_an_allocation_keeps_a_sparse_table_of_wishes(tmp_path, seats):
    wishes = [(f"P{at}", "house" if at < 2 * seats else f"lot {at}", 5) for at in range(8)]
    (path := tmp_path / "wishes.csv").write_text(
        text := "person,good,value\n" + "".join(f"{person},{good},{value}\n" for person, good, value in wishes)
    )
    found = divide({"Ann": {"a": 5, "b": 0}, "Ben": {"a": 4, "b": 0}, "Cem": {"a": 0, "b": 3}}, seats=seats)
    with pytest.raises(InputError, match="may be a table of wishes"):
        found.save_allocation(path)
    assert path.read_text() == text
    for _ in range(2):
        found.save_allocation(tmp_path / "allocation.csv")
