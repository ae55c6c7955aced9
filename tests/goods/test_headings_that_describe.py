"""Units in headings, and lines that describe the goods or the people."""

import pytest

from evenhand import InputError, assign, chores, cut_cake, divide, rent
from evenhand.goods import read_instance
from evenhand.tables import Pasted

UNITS = [
    ", bin TL",
    "(£000)",
    "£'000",
    "(000s)",
    "(thousands)",
    "in thousands",
    "(bin TL)",
    "(k)",
    "(£k)",
    "(millions)",
    "(€m)",
]


def estate(first="House", title=""):
    return Pasted(f'{title}\nHeir,"{first}",Car,Ring\nAnn,250,90,50\nBob,240,120,70')


@pytest.mark.parametrize("unit", UNITS)
def test_one_good_in_thousands_is_refused(unit):
    with pytest.raises(InputError, match="others are not in that unit"):
        divide(estate(f"House {unit}"))
    with pytest.raises(InputError, match="others are not in that unit"):
        divide(Pasted(f'person,good,value\nAnn,"House {unit}",250\nAnn,Car,900\nBob,Car,800'), long=True)


@pytest.mark.parametrize(
    "title", ["All figures in £000", "Values in thousands of euros", "Tutarlar bin TL", "Milyon TL"]
)
def test_a_table_in_thousands_is_refused_only_beside_a_sum(title):
    assert divide(estate(title=title), top_ups=True).allocation == divide(estate(), top_ups=True).allocation
    with pytest.raises(InputError, match="is read as it stands"):
        divide(estate(title=title), cash=30000)
    with pytest.raises(InputError, match="is read as it stands"):
        rent(Pasted(f"{title}\nName,Big,Box\nAnn,9,6\nBob,8,7"), rent=1500)


@pytest.mark.parametrize(
    "name",
    ["Ring (18k)", "Bread bin", "A Thousand Cranes", "Bond (£5 000)", "Bond £10k", "100 bin TL", "Coat (M)", "Deposit"],
)
def test_a_good_may_sound_like_a_unit(name):
    assert name in divide(estate(name), cash=300).instance.goods


@pytest.mark.parametrize(
    "name",
    [
        "Qty",
        "Insured for",
        "Difference",
        "Purchase price",
        "Frequency",
        "Times per week",
        "Size (m2)",
        "Sıklık",
        "Fark",
    ],
)
def test_what_describes_the_goods_is_no_person(name):
    table = Pasted(f"Item,{name},Ann,Alan\nHouse,7,250,240\nCar,1,90,120")
    with pytest.raises(InputError, match="does not look like a person"):
        divide(table, transpose=True)
    assert read_instance(table, transpose=True, ignore=name).people == ("Ann", "Alan")


@pytest.mark.parametrize("name", ["Inheritance %", "Already received", "Year of birth", "Tel", "Doğum yılı"])
def test_what_describes_the_heirs_is_no_good(name):
    with pytest.raises(InputError, match=f"“{name}” seems to"):
        divide(estate(name), top_ups=True)


@pytest.mark.parametrize("name", ["Income", "Deposit", "Current rent", "Mevcut kira"])
def test_what_describes_the_tenants_is_no_room(name):
    table = Pasted(f"Name,Big,Box,{name}\nAnn,900,500,800\nBob,850,550,700")
    with pytest.raises(InputError, match="describe the people"):
        rent(table, rent=1400)
    rent(table, rent=1400, ignore=name)


def test_furniture_in_the_rows_is_no_family():
    with pytest.raises(InputError, match="rows may be goods"):
        divide(Pasted(",Ann,Bob\nDresser,250,240\nChairs,50,80\nQuilt,90,120"))


@pytest.mark.parametrize(("command", "cell"), [(chores, "20 pts"), (divide, "250k")])
def test_a_number_with_letters_is_to_be_written_plainly(command, cell):
    with pytest.raises(InputError, match="Write the numbers in full"):
        command(Pasted(f"Name,A,B\nAnn,{cell},5\nBob,{cell},7"))


def test_bare_hours_may_pass_noon():
    def cut(headings):
        return cut_cake(Pasted(f"Name,{headings}\nAnn,1,2,3\nBob,4,3,2")).to_dict()

    assert cut("9-11,11-12,12-1") == cut("09:00-11:00,11:00-12:00,12:00-13:00")
    with pytest.raises(InputError, match="must end after it starts"):
        cut("1-3,3-5,5-4")


def test_a_top_choice_comes_before_a_backup():
    table = Pasted("Name,Backup,Top choice\nAnn,Drama,Art\nBob,Art,Chess")
    assert assign(table).allocation == {"Ann": ("Art",), "Bob": ("Chess",)}


@pytest.mark.parametrize(
    ("heading", "cells", "said"),
    [
        ("Ağırlığı (gr)", "40,900,15", "headed as a measure"),
        ("Plot m²", "400,900,150", "headed as a measure"),
        ("Yapım", "1890,2004,1975", "hold years"),
        ("Lot", "1,2,3", "running numbers"),
        ("Lot", "214,215,216", "running numbers"),
        ("Kat", "3,1,2", "“Kat” add up to 6"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"top_ups": True}])
def test_the_figures_give_away_a_line_under_an_unknown_heading(heading, cells, said, options):
    goods = zip(["House", "Car", "Ring"], cells.split(","), ["90000,80000", "9000,12000", "700,500"], strict=True)
    table = Pasted("\n".join([f"Item,{heading},Ann,Alan", *map(",".join, goods)]))
    with pytest.raises(InputError, match=said):
        divide(table, transpose=True, **options)
    assert list(divide(table, transpose=True, ignore=heading, **options).allocation) == ["Ann", "Alan"]
    if "measure" not in said:
        assert heading in divide(table, transpose=True, insist=True, **options).allocation


@pytest.mark.parametrize(
    "lines",
    [
        "Heir,House,Piano/Ann,90000,1950/Bob,80000,2000/Cy,85000,1999",
        "Heir,Big,Box/Ann,1975,1820/Bob,2010,1790",
        "Heir,House,Car,Ring/Ann,300000,9000,700/Bob,280000,8000,500/Cy,0,9500,900",
        "Heir,House,Car,Ring/Ann,300000,9000,700/Bob,280000,8000,500/Cy,1,9500,900",
        "Heir,House,Car/Miles,900,80/Ben Oz,800,70/Oz,850,90/Min Ha,700,95",
        "Heir,Gold 50 gr,Attic (12 m²),Car/Ann,900,800,70/Bob,800,700,90",
        "Heir,Rice (kg),Flour (kg),Blankets/Ann,900,800,70/Bob,800,700,90",
        "Heir,A,B,C,D/Ann,1,2,3,4/Bob,9,7,2,8/Cy,5,5,6,10",
    ],
)
def test_honest_figures_may_resemble_a_description(lines):
    assert len(divide(Pasted(lines.replace("/", "\n")), top_ups=True).allocation) == lines.count("/")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Name,Cooking (h),Bins (min)\nAnn,2,30\nBob,1.5,45", {}),
        ("Ad;Yemek (saat);Çöp (dk)\nAnn;2;30\nBob;1,5;45", {}),
        ("Name,cooking_hours,Bins min\nAnn,2,30\nBob,1.5,45", {}),
        ("Name,Cooking,Bins\nAnn,2 h,30min\nBob,1 h 30 min,0.75 hours", {}),
        ("Minutes,Cooking,Bins\nAnn,2 h,30\nBob,90,45", {}),
        ("Name,Cooking,Bins\nAnn (h),2,0.5\nBob (min),90,45", {}),
        ("Name,Office hours,Bins\nAnn,120,30\nMin,90,45", {}),
        ("Name,Office hours,Taking minutes\nAnn,120,30\nBob,90,45", {}),
        ("Name,CookingHours,BinsMinutes\nAnn,2,30\nBob,1.5,45", {}),
        ("Name,Cooking hours,Bins minutes\nAnn,2,30\nBob,1.5,45", {}),
        ("Name,Mon (days),Mon (nights)\nAnn,120,30\nBob,90,45", {}),
        ("Name,Cooking (min),Bins (min),Total\nAnn,120,30,150\nBob,90,45,135", {}),
        ("Name,Cooking (h),Bins (min),Total (h)\nAnn,2,30,2.5\nBob,1.5,45,2.25", {}),
        ("Name,Cooking,Bins,House total\nAnn,2 h,30 min,2h30\nBob,90 min,45 min,135 min", {}),
        ("Chore,Ann,Bob\nCooking (h),2,1.5\nBins (min),30,45", {"transpose": True}),
        ("name,chore,minutes\nAnn,Cooking,2 h\nAnn,Bins,30\nBob,Cooking,90\nBob,Bins,45", {"long": True}),
    ],
)
def test_times_are_added_up_in_minutes(text, options):
    workload = chores(Pasted(text), **options).workload
    assert (workload.costs.tolist(), workload.denominator) == ([[120, 30], [90, 45]], 1)


@pytest.mark.parametrize("headings", ["A (h),B", "A (days),B (h)", "A (h/week),B (min/day)", "A (mins daily),B (min)"])
def test_times_that_cannot_be_compared_are_refused(headings):
    with pytest.raises(InputError, match="not clear how"):
        chores(Pasted(f"Name,{headings}\nAnn,2,30\nBob,1,45"))


def test_a_given_name_is_no_currency():
    assert rent(Pasted('Name,Big,Box\n"Wang, Lei",900,500\n"LEE, RON",850,550'), "$1400").rent == 1400


def test_each_form_has_its_times_converted(tmp_path):
    (tmp_path / "Ann.csv").write_text("chore,minutes\nCooking,2 h\nBins,30\nTotal,150")
    (tmp_path / "Bob.csv").write_text("chore,cost\nCooking,1.5 h\nBins,45 min")
    assert chores(tmp_path).workload.costs.tolist() == [[120, 30], [90, 45]]


def test_the_mark_for_unavailable_is_no_time():
    rota = chores(Pasted("Name,A (h),B (min)\nAnn,99,30\nBob,1,45"), unavailable="99")
    assert rota.workload.most.tolist() == [[0, 1], [1, 1]]
    assert not chores(Pasted("Name,Mon (days),Mon (nights)\nAnn,x,3\nBob,1,4"), unavailable="x").notes


@pytest.mark.parametrize(
    ("budgets", "said"),
    [
        ("name,budget\nAnn,$900\nBob,$800", "not in the same unit"),
        ("name,budget (USD)\nAnn,900\nBob,800", "not in the same unit"),
        ("name,budget_usd\nAnn,900\nBob,800", "not in the same unit"),
        ("name,budget (€000)\nAnn,900\nBob,800", "in thousands"),
        ({"Ann": "$900"}, "not in the same unit"),
    ],
)
def test_budgets_are_in_the_currency_of_the_values(tmp_path, budgets, said):
    values = Pasted("Name,Big,Box\nAnn,€900,€500\nBob,€850,€550")
    if isinstance(text := budgets, str):
        (budgets := tmp_path / "budgets.csv").write_text(text, encoding="utf-8")
    for share in (
        lambda: rent(values, 1400, budgets=budgets),
        lambda: rent(values, "€1400", budgets=budgets, same_scale=True),
        lambda: divide(values, budgets=budgets),
    ):
        with pytest.raises(InputError, match=said):
            share()
    assert rent(values, 1400, budgets=Pasted("name,budget (EUR)\nAnn,900\nBob,800")).budgets["Bob"] == 800


@pytest.mark.parametrize("words", [["divide"], ["chores"], ["rent", "--rent", "950"]])
def test_a_summary_opens_with_the_people_and_the_goods(run, tmp_path, words):
    (path := tmp_path / "values.csv").write_text("Name,Big,Box,Etage\nAnn,500,400,3\nBob,550,350,1")
    title, subtitle, *_ = run(words[0], path, *words[1:]).out.splitlines()
    assert title.endswith("Ann and Bob")
    assert ": Big, Box, Etage" in subtitle
