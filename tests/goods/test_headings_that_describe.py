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


@pytest.mark.parametrize(("command", "cell"), [(chores, "20 min"), (divide, "250k")])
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
