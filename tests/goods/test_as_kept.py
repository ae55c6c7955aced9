"""Forms and lists as schools, executors and households keep them: who is who, and what is meant beside the figures."""

from fractions import Fraction

import pytest
import xlsxwriter

from evenhand import InputError, assign, chores, cut_cake, divide, rent
from evenhand.goods import forms
from evenhand.tables import Pasted

ESTATE = {"Ann": {"House": 250_000, "Car": 8000}, "Ben": {"House": 240_000, "Car": 9500}}
CHOICES = {"Ada": ["Art", "Drama"], "Ben": ["Art", "Music"]}


def table(*lines):
    return Pasted("\n".join(lines) + "\n")


@pytest.mark.parametrize("heading", ["Okul No", "Roll No", "NetID", "Admission No", "UPN", "Sınıf", "Class", "Surname"])
def test_namesakes_are_not_one_pupil_who_answered_twice(heading):
    def answers(again):
        return table(f"Name,{heading},1st choice", "Ada,9-A,Art", "Ben,7-B,Art", f"Ada,{again},Drama")

    with pytest.raises(InputError, match=f"may be two people, since “{heading}” differs"):
        assign(answers("9-C"), repeats="last")
    assert assign(answers("9a"), repeats="last").allocation == {"Ada": ("Drama",), "Ben": ("Art",)}


@pytest.mark.parametrize("heading", ["ID", "Response ID", "Needs the bus"])
def test_what_differs_between_one_pupils_answers_makes_no_namesake(heading):
    answers = table(f"Name,{heading},1st choice", "Ada,r1,Art", "Ben,r2,Art", "Ada,r3,Drama")
    assert assign(answers, repeats="last").allocation == {"Ada": ("Drama",), "Ben": ("Art",)}


def test_namesakes_in_a_long_table_are_refused_too():
    rows = ["Ada,412,Art,1", "Ada,907,Drama,1", "Ben,388,Art,1", "Ben,388,Drama,2"]
    with pytest.raises(InputError, match="may be two people"):
        assign(table("Name,Okul No,Place,Rank", *rows))


@pytest.mark.parametrize(
    "headings",
    [
        "Your name,Student name",
        "Parent name,Child's name",
        "Your name,Son/daughter's name",
        "Name,Child's name",
        "Adınız Soyadınız,Öğrencinin Adı Soyadı",
    ],
)
def test_places_go_to_the_children_and_not_to_their_parent(headings):
    answers = table(f"{headings},1st choice", "Mary Lee,Ada Lee,Art", "Mary Lee,Tom Lee,Drama")
    assert assign(answers, repeats="last").allocation == {"Ada Lee": ("Art",), "Tom Lee": ("Drama",)}


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["Name,1st choice,Status", "Ada,Art,Withdrawn", "Ben,Art,"], "is marked “Withdrawn”"),
        (["Name,1st choice", "Year 7,", "Ada,Art", "Ben,Drama"], "“Year 7” .* does not look like a person"),
        (["Name,1st choice", "Ada,Art", "Ben,same as Ada"], "“same as Ada” would be a place"),
    ],
)
def test_what_is_no_pupil_or_no_place_gets_no_seat(lines, said):
    with pytest.raises(InputError, match=said):
        assign(table(*lines), anywhere=True)


def test_choices_in_a_pupils_own_words():
    found = assign(table("Name,1st choice", "Ada,Art or Drama", "Ben,Art", "Cem,ABSENT", "Dee,Drama"), seats=2)
    assert (found.instance.goods, found.profile, found.allocation["Cem"]) == (("Art", "Drama"), (3,), ())
    numbered = assign(table("Name,Ranking", 'Ada,"2. Art, 1. Drama"', 'Ben,"1. Art, 2. Drama"'))
    assert numbered.ranks == {"Ada": {"Drama": 1}, "Ben": {"Art": 1}}


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["Course,Day,Time", "Art,Mon,6:00-8:00", "Drama,Mon,5:30-7:00 pm"], "morning or the evening"),
        (["Course,Day,Time,Lab day,Lab time", "Art,Mon,09:00-10:00,Wed,09:00-11:00"], "Give each meeting a row"),
    ],
)
def test_a_timetable_hides_no_clash(lines, said):
    with pytest.raises(InputError, match=said):
        assign(CHOICES, loads=2, timetable=table(*lines))


@pytest.mark.parametrize(
    ("lines", "options", "said"),
    [
        (["Email,Name,House,Car", "a@x.org,Ann,9,8", "b@x.org,Ben,7,9", "a@x.org,Ann Lee,9,7"], {}, "one person"),
        (["Heir,House,Car", "Ann,900,80", "Ben,700,90", "Ann (revised),950,70"], {}, "seems to be “Ann” again"),
        (["Item,Date of death value,Ann", "House,900,800", "Car,70,60"], {"transpose": True}, "like a person"),
        (["Item,FMV,Ann", "House,900,800", "Car,70,60"], {"transpose": True}, "like a person"),
        (["Lot,Item,Ann,Ben", "1,House,900,800", "2,Car,70,60"], {"transpose": True}, "leave out “Lot”"),
        (["Heir,House,Can afford to pay", "Ann,900,80", "Ben,700,90"], {}, "describe the people"),
        (["Heir,House,Car", "Ann,£250k,8000", "Ben,240000,9500"], {}, "Write it in full"),
    ],
)
def test_an_estate_gains_no_heir_and_no_good(lines, options, said):
    with pytest.raises(InputError, match=said):
        divide(table(*lines), **options)


def test_a_valuation_among_the_forms_is_no_heir(tmp_path):
    for name, house in (("Ann", 900), ("Ben", 700), ("Valuation", 850)):
        (tmp_path / f"{name}.csv").write_text(f"good,value\nHouse,{house}\nCar,40\n")
    with pytest.raises(InputError, match=r"“Valuation” .* does not look like a person"):
        divide(tmp_path)


@pytest.mark.parametrize("headings", ["Mirasçı,Pay,Payda", "Heir,Numerator,Denominator"])
def test_a_share_in_two_columns_is_a_fraction(headings):
    found = divide(ESTATE, entitlements=table(headings, "Ann,1,4", "Ben,6,8"))
    assert found.entitlements == {"Ann": Fraction(1, 4), "Ben": Fraction(3, 4)}


def test_no_limit_is_no_budget():
    limited = divide(ESTATE, top_ups=True, budgets=table("Heir,Budget", "Ann,no limit", "Ben,Sınırsız"))
    assert limited.top_ups.transfers == divide(ESTATE, top_ups=True).top_ups.transfers


@pytest.mark.parametrize("headings", ["Dishes (daily),Oven (monthly)", "Dishes x7,Oven"])
def test_a_daily_chore_does_not_count_as_a_monthly_one(headings):
    costs = table(f"Name,{headings}", "Al,20,60", "Bo,30,45")
    with pytest.raises(InputError, match="Each chore would be done once"):
        chores(costs)
    assert chores(costs, quantities=1).costs == {"Al": 20, "Bo": 45}


def test_a_side_table_that_says_the_opposite_is_refused():
    with pytest.raises(InputError, match="“Days away” does not seem"):
        chores({"Al": {"Bins": 1}, "Bo": {"Bins": 2}}, shares=table("Name,Days away", "Al,1", "Bo,4"))
    with pytest.raises(InputError, match="“Prerequisites passed” does not seem"):
        assign(CHOICES, barred=table("Student,Prerequisites passed", "Ada,Art"))


def test_one_tenants_weekly_sums_are_not_taken_for_monthly_ones():
    values = table("Name,Big,Middle,Box", "Al,185,150,104", "Bo,750,650,500", "Cy,850,600,450")
    with pytest.raises(InputError, match="No value of “Al” is above 185"):
        rent(values, rent=1900)
    assert sum(rent(values, rent=1900, insist=True).payments.values()) == 1900


def test_a_folder_is_not_made_under_a_workbooks_name(tmp_path):
    with pytest.raises(InputError, match="is a file's name"):
        forms(people="Ann,Ben", goods="House").save(tmp_path / "forms.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("corners", [("Heir", ""), ("", "Heir"), ("Heir", "Heir")])
@pytest.mark.parametrize(
    ("above", "said"),
    [
        ("Property (£000),,Chattels (£),", "in thousands or millions"),
        ("UK (£),,France (€),", "not in the same unit"),
        ("Assets,,Liabilities,", "as money owed"),
    ],
)
def test_what_a_heading_says_of_the_goods_beneath_it_counts(corners, above, said):
    rows = ["Ann,250,40,8000,1200", "Ben,240,45,9500,900"]
    with pytest.raises(InputError, match=said):
        divide(table(f"{corners[0]},{above}", f"{corners[1]},Hall,Field,Nova,Opal", *rows), top_ups=True)


def test_a_header_in_two_rows_names_its_goods():
    rows = ["Al,20,10,2,1.5", "Bo,25,5,3,1"]

    def names(above, beneath):
        return {name for own in chores(table(above, beneath, *rows)).allocation.values() for name in own}

    assert names("Name,Sat,,Sun,", ",AM,PM,AM,PM") == {"Sat AM", "Sat PM", "Sun AM", "Sun PM"}
    assert names("Name,Inside,,Outside,", ",Dishes,Bins,Lawn,Car") == {"Dishes", "Bins", "Lawn", "Car"}
    timed = chores(table("Name,Minutes,,Hours,", ",Dishes,Bins,Lawn,Car", *rows))
    assert timed.costs == chores({"Al": [20, 10, 120, 90], "Bo": [25, 5, 180, 60]}).costs


def test_thousands_that_only_a_format_adds_are_refused(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([("Heir", "Car", "House"), ("Ann", 8000), ("Ben", 9500)]):
            sheet.write_row(at, 0, row)
        sheet.write_column(1, 2, (250, 240), book.add_format({"num_format": '"£"0",000"'}))
    with pytest.raises(InputError, match="only in the cell's format"):
        divide(path)


def test_a_number_that_is_merged_beside_two_names_counts_for_neither(tmp_path):
    def merged(*header):
        with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
            sheet = book.add_worksheet()
            for at, row in enumerate([header, ("Art", 0, 4), ("Drama", 0, 5), ("Music", 3, 6)]):
                sheet.write_row(at, 0, row[: len(header)])
            sheet.merge_range(1, 1, 2, 1, 2, book.add_format())
        return path

    with pytest.raises(InputError, match="is merged down several rows"):
        assign(CHOICES, seats=merged("Project", "Seats"))
    with pytest.raises(InputError, match="is merged down several rows"):
        divide(merged("Item", "Ann", "Ben"), transpose=True)


@pytest.mark.parametrize(
    ("remark", "refused"),
    [("make that £950", True), ("make that 2000", True), ("euros", True), ("bought in 2000", False)],
)
def test_a_remark_beside_a_value_is_never_dropped_unsaid(tmp_path, remark, refused):
    (tmp_path / "Ann.csv").write_text("good,value\nSofa,900\nDesk,400\n")
    (tmp_path / "Ben.csv").write_text(f"good,value,notes\nSofa,700,{remark}\nDesk,400,\n", encoding="utf-8")
    if refused:
        with pytest.raises(InputError, match=f"The remark “{remark}”"):
            divide(tmp_path)
    else:
        assert "has remarks beside its values" in " ".join(map(str, divide(tmp_path).notes))


@pytest.mark.parametrize("shares", [("33 1/3%", "66 2/3%"), ("33⅓%", "66⅔%")])
def test_a_wills_thirds(shares):
    found = divide(ESTATE, entitlements=table("Heir,Share", f"Ann,{shares[0]}", f"Ben,{shares[1]}"))
    assert found.entitlements == {"Ann": Fraction(1, 3), "Ben": Fraction(2, 3)}


def test_a_form_with_a_section_for_each_year():
    header = "Name,Year 7 first choice,Year 7 second choice,Year 8 first choice,Year 8 second choice"
    found = assign(table(header, "Amy,Art,Chess,,", "Ben,,,Art,"))
    assert found.ranks == {"Amy": {"Chess": 2}, "Ben": {"Art": 1}}


def test_bare_hours_under_time_clash():
    timetable = table("Course,Days,Time", "Art,Mon,9-11", "Drama,Mon,10-12", "Music,Mon,11-13")
    found = assign(CHOICES, seats=2, loads=2, timetable=timetable)
    assert found.allocation == {"Ada": ("Art",), "Ben": ("Art", "Music")}


def test_forms_list_the_items_of_an_inventory(tmp_path):
    (people := tmp_path / "people.csv").write_text("Beneficiaries\nAnn\nBen\n")
    (goods := tmp_path / "goods.csv").write_text("Room,Item\nLounge,Piano\nGarage,Car\n")
    made = forms(people=people, goods=goods)
    assert (made.people, made.goods) == (("Ann", "Ben"), ("Piano", "Car"))


def test_stretches_of_different_lengths_are_not_made_equal():
    land = table("Name,Orchard (10 m),Meadow (60 m),Wood (30 m)", "A,50,30,20", "B,10,70,20")
    with pytest.raises(InputError, match="The stretches would be equal"):
        cut_cake(land, axis="0,100")
    assert cut_cake(land, axis="0,10,70,100").to_dict()["axis"]["end"] == "100"


@pytest.mark.parametrize("total", [False, True])
def test_a_fair_share_is_not_handed_out(total):
    rows = [("Ann", 250_000, 8000), ("Ben", 240_000, 9100), ("Cat", 260_000, 7000)]
    lines = (f"{name},{a},{b},{f'{a + b},' * total}{(a + b) / 3:.2f}" for name, a, b in rows)
    with pytest.raises(InputError, match="“Each” holds just each person's total, divided by 3"):
        divide(table(f"Heir,House,Car,{'Total,' * total}Each", *lines))


@pytest.mark.parametrize("last", [["", "Cash at bank,45000,,"], ["Grandchildren,,,", "Dan,5,6,7"]])
def test_blank_is_zero_makes_no_heir_of_a_label(last):
    lines = ["Heir,House,Car,Ring", "Ann,9,8,1", "Ben,7,9,2", "Cat,8,8,3", *last]
    with pytest.raises(InputError, match="does not look like a person"):
        divide(table(*lines), blank_is_zero=True)


def test_a_first_row_that_nearly_names_somebody_is_no_header():
    with pytest.raises(InputError, match="the car"):
        divide(ESTATE, top_ups=True, bequests=table("Mrs Jones,the car", "Ann,House"))


def test_choices_under_one_merged_heading():
    found = assign(table("Name,Choices,,", "Ada,Art,Drama,Music", "Ben,Art,,"))
    assert found.ranks == {"Ada": {"Drama": 2}, "Ben": {"Art": 1}}


def test_a_share_that_became_a_date_is_explained():
    with pytest.raises(InputError, match="makes a date of a fraction"):
        divide(ESTATE, entitlements=table("Heir,Share", "Ann,2027-02-01", "Ben,2027-02-01"))


def test_a_list_that_somebody_typed_under_the_same_words_is_kept(tmp_path):
    (path := tmp_path / "gifts.csv").write_text(typed := "Person,Good,Value\nAnn,Ring,500\nBen,Clock,300\n")
    with pytest.raises(InputError, match="so it is kept"):
        divide(ESTATE).save_allocation(path)
    assert path.read_text() == typed


def test_a_projects_name_is_not_a_parents():
    rows = ["Art,Ann,1,Dr X", "Drama,Ann,2,Dr Y", "Art,Ben,1,Dr X"]
    found = assign(table("Project name,Student name,Rank,Supervisor", *rows), long=True, person="Student name")
    assert found.allocation == {"Ann": ("Drama",), "Ben": ("Art",)}


def test_siblings_and_namesakes_keep_their_places():
    rows = ["Ann,Lee,Art", "Ben,Lee,Drama"]
    assert list(assign(table("First name,Student surname,1st choice", *rows)).allocation) == ["Ann Lee", "Ben Lee"]
    with pytest.raises(InputError, match="may be two people"):
        assign(table("Child's name,Your name,1st choice", "Ann,Mary Lee,Art", "Ann,Li Wu,Drama"), repeats="last")


def test_min_is_a_pupil_and_no_unit():
    found = assign(table("Name,1st choice,2nd choice", "Min,,", "Ann,Art,Drama"), anywhere=True)
    assert found.allocation == {"Min": ("Drama",), "Ann": ("Art",)}


@pytest.mark.parametrize(
    "title",
    [
        "Flat 4,Monthly rent,2400,",
        'Rent,"£2,400",per month,',
        'Smith estate,Cash:,"£30,000",',
        "Smith estate,Total:,250000,",
        "Rota,,Time in minutes,",
        "Rota,Time in:,minutes,",
    ],
)
def test_a_title_in_several_cells_is_no_part_of_the_goods_names(title):
    found = divide(table(title, "Name,Front,Garden,Attic", "Al,900,800,700", "Bo,950,750,720"))
    assert found.instance.goods == ("Front", "Garden", "Attic")


@pytest.mark.parametrize("heading", ["Notes", "Old valuation"])
def test_a_struck_cell_that_is_not_read_stops_nothing(tmp_path, heading):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([("Heir", "House", "Car", heading), ("Ann", 250_000, 8000), ("Ben", 240_000, 9500)]):
            sheet.write_row(at, 0, row)
        sheet.write(1, 3, "old", book.add_format({"font_strikeout": 1}))
    assert divide(path, ignore=heading).allocation == divide(ESTATE).allocation


def test_two_clubs_may_share_a_merged_room(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([("Club", "Seats", "Room"), ("Art", 2), ("Drama", 1), ("Music", 1, 102)]):
            sheet.write_row(at, 0, row)
        sheet.merge_range(1, 2, 2, 2, 101, book.add_format())
    assert assign(CHOICES, seats=path).profile == (2,)


def test_a_telephone_number_typed_two_ways_is_one_pupils():
    def answers(again):
        return table("Name,Phone number,1st choice", "Ada,07700 900123,Art", f"Ada,{again},Drama")

    assert assign(answers("+44 7700 900123"), repeats="last").allocation == {"Ada": ("Drama",)}
    with pytest.raises(InputError, match="may be two people"):
        assign(answers("07700 900456"), repeats="last")


def test_a_header_may_hold_a_places_name():
    seats = table("Music option,Places", "Art,2", "Drama,1", "Music,1")
    assert assign(CHOICES, seats=seats).profile == (2,)


def test_a_pupil_who_cancelled_something_else_takes_part():
    found = assign(table("Name,1st choice,Comments", "Ada,Art,Cancelled my piano lesson so I can come", "Ben,Drama,"))
    assert found.allocation == {"Ada": ("Art",), "Ben": ("Drama",)}


@pytest.mark.parametrize("command", [divide, assign])
def test_a_table_turned_round_with_nobody_left_is_refused(command):
    with pytest.raises(InputError, match="only one column"):
        command(table("Item,Notes", "Piano,x"), transpose=True, ignore="Notes")


@pytest.mark.parametrize("between", [" > ", ";"])
def test_the_first_of_some_lists_with_no_header_is_not_lost(between):
    lines = [f"{name}\t{between.join(places)}" for name, places in CHOICES.items()] + [f"Cem\tDrama{between}Music"]
    with pytest.raises(InputError, match="seems to be an answer"):
        assign(table(*lines))
    assert list(assign(table("Kid\tArt, or another ranking?", *lines)).allocation) == ["Ada", "Ben", "Cem"]


@pytest.mark.parametrize("separator", [";", "\t"])
def test_the_commas_of_a_time_stamp_part_no_cells(separator):
    lines = ["Timestamp|Name|1st choice", "Sep 1, 2026, 9:05 AM|Ada|Art", "Sep 2, 2026, 9:05 AM|Ben|Drama"]
    found = assign(table(*(line.replace("|", separator) for line in lines)))
    assert found.allocation == {"Ada": ("Art",), "Ben": ("Drama",)}


def test_pandas_row_numbers_make_no_namesakes():
    answers = table(",Timestamp,Name,1st choice", "0,2026-09-01 09:05,Ada,Art", "1,2026-09-02 09:05,Ada,Drama")
    assert assign(answers, repeats="last").allocation == {"Ada": ("Drama",)}


def test_a_workbooks_third_is_a_third(tmp_path):
    values = {name: {"House": 300, "Flat": 200, "Land": 100} for name in ("Ann", "Ben", "Cem")}
    shares = {"Ann": Fraction(1, 2), "Ben": Fraction(1, 3), "Cem": Fraction(1, 6)}
    with xlsxwriter.Workbook(path := tmp_path / "shares.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([("Heir", "Share"), *((name, float(share)) for name, share in shares.items())]):
            sheet.write_row(at, 0, row)
    for given in (path, {name: float(share) for name, share in shares.items()}):
        assert divide(values, entitlements=given).entitlements == shares


def test_values_with_17_digits_tie_as_the_short_ones_do():
    def found(form):
        row = ",".join(format(value, form) for value in (10.1, 20.2, 30.3))
        return divide(table("Name,Vase,Lamp,Rug", f"Ann,{row}", f"Ben,{row}")).to_dict()

    assert found(".17g") == found("g")
