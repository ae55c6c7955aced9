"""A row for each person, and the stretches in the line's order."""

import pytest

from evenhand import InputError, cut_cake
from evenhand.tables import Pasted


def cut(headings, **options):
    more = ",1" * headings.count(",")
    return cut_cake(Pasted(f"name,{headings}\nA,5{more}\nB,0{more}\n"), "cut-and-choose", **options)


@pytest.mark.parametrize("axis", [None, "08:00,12:00", "08:00,09:00,10:00,11:00,12:00"])
@pytest.mark.parametrize(
    "headings",
    [
        "10-11,11-12,8-9,9-10",
        "11:00-12:00,10:00-11:00,09:00-10:00,08:00-09:00",
        "10:00,11:00,8:00,9:00",
        "11:00,10:00,09:00,08:00",
        "10am,11am,12pm,9am",
        "Fri,Mon,Thu,Tue",
        "Cuma,Çarşamba,Perşembe,Salı",
        "Fri AM,Mon AM,Thu AM,Tue AM",
        "Ağustos,Eylül,Haziran,Temmuz",
        "April,July,June,May",
        "Week 10,Week 11,Week 8,Week 9",
    ],
)
def test_stretches_out_of_order_are_refused_whatever_the_axis(headings, axis):
    with pytest.raises(InputError, match="out of order"):
        cut(headings, axis=axis)


@pytest.mark.parametrize(
    "headings",
    [
        "Fri,Sat,Sun",
        "Fri,Mon,Tue",
        "Dec,Jan,Feb",
        "11:00,12:00,1:00",
        "12:00,18:00,00:00,06:00",
        "06:00-18:00,18:00-06:00",
        "Plot 3,Plot 1,Plot 2",
        "Week 50,Week 51,Week 52,Week 6",
        "Fri PM,Sat AM,Sat PM",
        "11am,12pm,1pm",
        "08:00-16:00,16:00-24:00,00:00-08:00",
        "Jul,Dec,Apr,Aug",
        "Mon,Thu,Sun,Wed",
        "Apples,Barley,Corn",
    ],
)
def test_an_order_that_may_be_meant_is_kept(headings):
    assert set(cut(headings).pieces) == {"A", "B"}


def test_two_ends_do_not_make_uneven_ranges_equal():
    with pytest.raises(InputError, match="different lengths"):
        cut("09:00-10:00,10:00-12:00,13:00-17:00", axis="09:00,17:00")
    assert cut("09:00-10:00,10:00-12:00,13:00-17:00", axis="0,1").axis.is_plain
    assert cut("09:00-10:00,10:00-11:00,13:00-14:00", axis="0,3").axis.end == 3
    assert cut("0-10 m,11-20 m,21-30 m", axis="0,30").axis.end == 30


@pytest.mark.parametrize("rows", ["June,July,August", "Week 1,Week 2", "Morning,Evening", "Mon AM,Mon PM"])
def test_periods_are_no_people(rows):
    with pytest.raises(InputError, match="rows may be stretches"):
        cut_cake(Pasted("when,Ann,Ben\n" + "".join(f"{row},1,2\n" for row in rows.split(","))))


def test_a_couple_may_have_the_names_of_months():
    assert set(cut_cake(Pasted("heir,north,south\nJan,1,2\nMay,2,1\n")).pieces) == {"Jan", "May"}


@pytest.mark.parametrize(
    "division",
    [
        "To,From,Until\nA,09:00,11:00\nB,11:00,13:00",
        "end,start,name\n11:00,09:00,A\n13:00,11:00,B",
        ",name,start,end\n0,A,09:00,11:00\n1,B,11:00,13:00",
    ],
)
def test_a_division_goes_by_its_headings(division):
    result = cut_cake(Pasted("name,09:00-10:00,10:00-13:00\nA,1,3\nB,1,0\n"), allocation=Pasted(division))
    assert result.to_dict()["axis"]["pieces"] == {"A": [["09:00", "11:00"]], "B": [["11:00", "13:00"]]}


@pytest.mark.parametrize("division", ["name,start,length\nA,0,40\nB,40,80", "name,start,end\nA,0%,50%\nB,50%,100%"])
def test_a_length_or_a_share_is_no_place(division):
    with pytest.raises(InputError, match="no place on the axis"):
        cut_cake(Pasted("name,0-40 m,40-120 m\nA,1,3\nB,1,0\n"), allocation=Pasted(division))


def test_a_division_is_in_the_unit_of_the_axis():
    values, division = Pasted("name,0-40 m,40-120 m\nA,1,3\nB,1,0\n"), "name,start ({0}),end ({0})\nA,40,120\nB,0,40"
    with pytest.raises(InputError, match="another unit than the axis"):
        cut_cake(values, allocation=Pasted(division.format("ft")))
    assert cut_cake(values, allocation=Pasted(division.format("m"))).to_dict()["axis"]["pieces"]["B"] == [["0", "40"]]
