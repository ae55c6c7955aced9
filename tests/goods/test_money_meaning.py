"""Numbers that are not what a command takes them for, and honest ones that only look so."""

import datetime as dt
import random
from fractions import Fraction

import openpyxl
import pytest

from evenhand import InputError, assign, chores, divide, rent
from evenhand.goods import read_instance
from evenhand.tables import Pasted

ROOMS = "Name,Big,Mid,Small"


def table(lines):
    return Pasted(lines.replace("|", "\n"))


def form(question):
    return table(f'Name,"{question} [Alpha]","{question} [Beta]"|Ann,1,5|Bob,4,2')


@pytest.mark.parametrize("written", ["{}%", "%{}", "0.{}", "{}"])
def test_shares_of_a_rent_are_no_pennies(written):
    rows = {"Ann": (40, 35, 25), "Bob": (45, 30, 25), "Cy": (38, 32, 30)}
    values = table("|".join([ROOMS, *(",".join([name, *map(written.format, row)]) for name, row in rows.items())]))
    with pytest.raises(InputError, match="same_scale"):
        rent(values, 1800)
    assert rent(values, 1800, same_scale=True).payments == {"Ann": 570, "Bob": 750, "Cy": 480}


@pytest.mark.parametrize(
    "rows", ["Ann,9,6,3|Bob,10,5,4|Cy,8,7,5", "Ann,90,60,30|Bob,99,50,40|Cy,80,70,50", "Ann,9,5,0|Bob,8,0,4|Cy,7,5,0"]
)
def test_marks_are_no_money(rows):
    values = table(f"{ROOMS}|{rows}")
    with pytest.raises(InputError, match="seem to be points"):
        rent(values, 1800)
    for sums in ({"cash": 50_000}, {"debts": 50_000}):
        with pytest.raises(InputError, match="seem to be points"):
            divide(values, **sums)
    assert sum(rent(values, 1800, insist=True).payments.values()) == 1800


@pytest.mark.parametrize("lines", ["Name,House,Car|Ann,90%,20%|Bob,80%,20%", "Name,House (%),Car (%)|A,90,10|B,80,20"])
def test_percentages_are_no_money_but_can_be_divided_by(lines):
    with pytest.raises(InputError, match="is in percent"):
        divide(table(lines), top_ups=True)
    assert len(divide(table(lines)).allocation) == 2


def test_small_sums_may_be_money():
    assert rent(table("Name,Big,Small|Ann,100,0|Bob,60,0"), 1200).prices == {"Big": 640, "Small": 560}
    estate = table("Name,Bond (5%),Half share 50%|Ann,150,320|Bob,120,400")
    assert sum(divide(estate, cash=50_000).top_ups.transfers.values()) == 50_000


@pytest.mark.parametrize(
    ("question", "more_is_better"),
    [
        ("How much do you like it? (5 = love)", True),
        ("How much do you enjoy these?", True),
        ("Rate each (1 = hate, 5 = don't mind)", True),
        ("How much do you want it? (1 = not at all)", True),
        ("From 1 (worst) to 5 (best)", True),
        ("How much would you hate to lose it? (5 = want most)", True),
        ("Ne kadar seviyorsunuz?", True),
        ("Rate each (1 = want most)", False),
        ("How much do you like it? (1 = very much, 5 = not at all)", False),
        ("Rate each (lower is better)", False),
        ("How much would you like to avoid it?", False),
        ("Rating, where 1 is best", False),
        ("How much do you dislike it?", False),
        ("Puan verin (1 = en çok istediğim)", False),
        ("Ne kadar? (5 = hiç sevmiyorum)", False),
    ],
)
def test_a_question_says_which_way_its_numbers_run(question, more_is_better):
    right, wrong = (divide, chores) if more_is_better else (chores, divide)
    assert right(form(question)).allocation["Ann"][0].strip("]").endswith("Beta" if more_is_better else "Alpha")
    with pytest.raises(InputError, match=r"number is better|costs of chores"):
        wrong(form(question))


def test_the_direction_is_read_from_each_private_form(tmp_path):
    (tmp_path / "Ann.csv").write_text("good,value\nAlpha,1\nBeta,5")
    (tmp_path / "Bob.csv").write_text("good,value (1 = best)\nAlpha,4\nBeta,2")
    with pytest.raises(InputError, match="low number is better"):
        divide(tmp_path)


@pytest.mark.parametrize("heading", ["Big (per week)", "Big pw", "Big (£/wk)", "Big (haftalık)"])
def test_rooms_are_priced_for_one_period(heading):
    for other in ("Box (per month)", "Box"):
        with pytest.raises(InputError, match="same period"):
            rent(table(f"Name,{heading},{other}|Ann,160,500|Bob,175,550"), 1200)


@pytest.mark.parametrize("name", ["Chalet (1 week per year)", "Monthly pass", "Love letters", "Hard drive [2 TB]"])
def test_a_name_is_no_period_and_no_question(name):
    assert divide(table(f"Name,{name},Car|Ann,900,500|Bob,700,550"), top_ups=True).allocation["Ann"] == (name,)


@pytest.mark.parametrize("name", ["Valuer's estimate", "Estate agent", "Auction house estimate", "Emlakçı"])
def test_a_valuer_is_no_heir(name):
    with pytest.raises(InputError, match="does not look like a person"):
        divide(table(f"Name,House,Car|Ann,250000,12000|Bob,260000,11000|{name},255000,11500"), top_ups=True)


def test_a_telephone_is_no_good():
    lines = "Ad,{},Ev,Araba|Ali,5321234567,4500000,600000|Can,5339876543,4000000,650000"
    assert read_instance(table(lines.format("Cep"))).goods == ("Ev", "Araba")
    with pytest.raises(InputError, match="telephone or identity numbers"):
        divide(table(lines.format("Irtibat")))
    assert len(read_instance(table(lines.format("Irtibat")), insist=True).goods) == 3
    assert len(read_instance(table("Name,Rumah,Motor|Ayu,1250000000,9000000|Budi,1300000000,8500000")).goods) == 2


@pytest.mark.parametrize("heading", ["Can afford", "Currently paying", "Bills", "Nebenkosten"])
def test_a_fact_about_the_tenants_is_no_room(heading):
    values = table(f"{ROOMS},{heading}|Ann,700,600,500,750|Bob,750,550,500,800|Cy,680,620,500,650")
    with pytest.raises(InputError, match=f"“{heading}”.*ignore"):
        rent(values, 1800)
    if heading == "Nebenkosten":
        assert rent(values, 1800, insist=True).allocation["Ann"] in (("Mid",), (heading,))
    else:
        with pytest.raises(InputError, match="describe the people"):
            rent(values, 1900)


@pytest.mark.parametrize("rooms", ["Master,Second,Third", "First,Second,Third"])
def test_rooms_may_be_called_second_and_third(rooms):
    values = table(f"Name,{rooms}|Ann,2000,1600,1400|Bob,1950,1700,1350|Cy,1975,1500,1525")
    assert rent(values, 5000).allocation["Cy"] == ("Third",)


@pytest.mark.parametrize(
    "lines",
    [
        "Name,House,Car,Piano|Ann,100000,10000,2000|Bob,120000,12000,3000|Cy,220000,22000,5000",
        "Name,A,B,C,D|Ann,130,250,310,690|Bob,170,220,330,720",
        "Name,House,Car,Ring|Ann,3000,900,200|Bob,2800,1200,100|Max,3000,1200,200",
        ",Alpha,Beta|Ann,9000,7000|Bob,900,1200|Cy,500,700",
    ],
)
@pytest.mark.parametrize("share", [divide, chores])
def test_insisting_settles_a_doubt_about_figures(share, lines):
    with pytest.raises(InputError):
        share(table(lines))
    header, *rows = lines.split("|")
    found = share(table(lines), insist=True).allocation
    assert len(found) == len(rows)
    assert sorted(sum(found.values(), ())) == sorted(header.split(",")[1:])


def test_insisting_keeps_a_person_whose_ranks_add_up():
    ranks = table("Name,Art,Music,Drama,Chess|Ann,1,2,3,4|Bob,3,1,2,4|Cy,2,4,1,3|Max,3,4,3,4")
    with pytest.raises(InputError, match="insist"):
        assign(ranks)
    assert "Max" in assign(ranks, insist=True).allocation


def test_points_that_happen_to_count_up_are_points():
    values = table("Name,Lamp,Sofa,Desk,Rug|Ann,1,50,29,20|Bob,2,40,38,20|Cy,3,30,47,20|Di,4,60,26,10")
    assert read_instance(values).shape == (4, 4)


def test_ordinary_instances_are_read():
    draw = random.Random(0)
    for top in [10, 100, 1000] * 40:
        goods = range(draw.randint(2, 12))
        rows = [
            ",".join([name, *(str(draw.randint(0, top)) for _ in goods)]) for name in "ABCDEF"[: draw.randint(2, 6)]
        ]
        header = ",".join(["Name", *(f"g{good}" for good in goods)])
        assert read_instance(table("|".join([header, *rows]))).shape == (len(rows), len(goods))


def test_times_on_a_clock_face_are_costs(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Dishes", "Garden"])
    book.active.append(["Ann", dt.time(0, 30, 30), dt.timedelta(hours=30)])
    book.active.append(["Bob", dt.time(1, 15), dt.timedelta(hours=25)])
    book.save(path := tmp_path / "times.xlsx")
    for source in (path, table("Name,Dishes,Garden|Ann,0:30:30,30:00:00|Bob,75 min,25:00:00")):
        assert chores(source).costs == {"Ann": Fraction(61, 2), "Bob": 1500}
    with pytest.raises(InputError, match="not clear how “2:30”"):
        chores(table("Name,Dishes (min),Bins (min)|Ann,2:30,5|Bob,3,4"))
