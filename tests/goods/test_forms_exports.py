"""Columns that are not data, and tables that lie the other way."""

import pandas as pd
import pytest

from evenhand import InputError
from evenhand.goods import read_instance
from evenhand.tables import Pasted

CLEAN = (("S1", "S2"), ("Robots", "Compilers"), [[5, 1], [2, 4]])
ESTATE = "House,60,50\nCar,30,20\nPiano,10,30"


def read(source, **options):
    instance = read_instance(Pasted(source) if isinstance(source, str) else source, **options)
    people, goods = map(range, instance.shape)
    return instance.people, instance.goods, [[instance.value(one, [good]) for good in goods] for one in people]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Name,Student ID,Robots,Compilers\nS1,2041877,5,1\nS2,2041901,2,4", {}),
        ("Robots,Compilers,Person\n5,1,S1\n2,4,S2", {}),
        (",name,Robots,Compilers\n0,S1,5,1\n1,S2,2,4", {}),
        ("student_id,Robots,Compilers,Full name\n2041877,5,1,S1\n2041901,2,4,S2", {}),
        ("Name,Robots,Compilers,Phone,ZIP code\nS1,5,1,5321234567,34000\nS2,2,4,5327654321,06100", {}),
        (
            "Timestamp,Email Address,What is your name?,Rate each project [Robots],Rate each project [Compilers]\n"
            "2026/09/01 10:00:00,a@example.org,S1,5,1\n2026/09/01 10:05:00,b@example.org,S2,2,4",
            {},
        ),
        (
            "ID,Start time,Completion time,Email,Name,Your name,Robots,Compilers\n"
            "1,46266.4,46266.5,anonymous,,S1,5,1\n2,46266.6,46266.7,anonymous,,S2,2,4",
            {},
        ),
        ("Zaman damgası;Öğrenci No;ADI SOYADI;Robots;Compilers\n1.9.2026;17;S1;5;1\n2.9.2026;18;S2;2;4", {}),
        ("Timestamp,Nickname,Robots,Compilers,Total\n1.9.2026,S1,5,1,6\n2.9.2026,S2,2,4,6", {}),
        ("Year,Robots,Handle,Compilers,Why\n2,5,S1,1,\n3,2,S2,4,fun", {"person": "handle", "ignore": ["year", "Why"]}),
        ("Project,S1,S2\nRobots,5,2\nCompilers,1,4\nTotal,6,6", {"transpose": True}),
        ("Item no,Item,S1,S2,Notes\n1,Robots,5,2,new\n2,Compilers,1,4,", {"transpose": True, "ignore": "Notes"}),
        (
            "Timestamp,Student ID,Course ID,Points\n1.9.2026,S1,Robots,5\n1.9.2026,S1,Compilers,1\n"
            "2.9.2026,S2,Robots,2\n2.9.2026,S2,Compilers,4",
            {"long": True},
        ),
    ],
)
def test_an_export_reads_as_the_clean_table(text, options):
    assert read(text, **options) == CLEAN


def test_what_was_left_out_is_noted():
    instance = read_instance(Pasted("First name,Surname,Student ID,Robots\nA,B,17,5\nA,C,18,2"))
    assert (instance.people, instance.goods) == (("A B", "A C"), ("Robots",))
    assert "Left out “Student ID”" in str(instance.notes[0])


def test_a_frame_loses_its_ids_too():
    frame = pd.DataFrame({"StudentID": [17, 18], "Robots": [5, 2], "Compilers": [1, 4]}, index=["S1", "S2"])
    assert read(frame) == CLEAN
    assert read(frame.reset_index(drop=True)) == (("17", "18"), *CLEAN[1:])


def test_goods_that_sound_like_particulars_stay():
    goods = ("Phone", "Address book", "Chanel No 5", "Piano", "Student", "Dr No")
    assert read(f"heir,{','.join(goods)}\nA,300,2,3,4,5,6\nB,250,2,3,4,5,6")[1] == goods


@pytest.mark.parametrize("header", ["Property,H1,H2", ",H1,H2", "Name,Heir 1,Heir 2", "Varlık,H1,H2"])
def test_a_table_with_a_row_for_each_good_is_refused_until_transposed(header):
    with pytest.raises(InputError, match="add `transpose"):
        read(f"{header}\n{ESTATE}")
    assert read(f"{header}\n{ESTATE}", transpose=True)[1:] == (("House", "Car", "Piano"), [[60, 30, 10], [50, 20, 30]])


def test_rows_that_are_said_to_be_people_are_believed():
    assert read("Course,Hall,Lab\nAlgebra,1,2\nDrama,3,4", person="Course")[0] == ("Algebra", "Drama")


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("name,x,Comments\nA,1,thanks\nB,2,", {}, "Leave it out with `ignore"),
        ("Timestamp,x,y\n1.9.2026,1,2\n2.9.2026,3,4", {}, "say which it is with `person"),
        ("name,x,y\nA,1,2", {"ignore": "z"}, "There is no column “z”"),
        ("Item,H1,H2\nHouse,1,\nCar,3,4", {"transpose": True}, "line 2 of .*, column “H2”"),
        ("Item,Market value,H1\nHouse,1,2\nCar,3,4", {"transpose": True}, "does not look like a person"),
        ('{"A": {"x": 1}}', {"transpose": True}, "`transpose` is for one table"),
    ],
)
def test_doubt_is_refused_with_the_remedy(text, options, words):
    with pytest.raises(InputError, match=words):
        read(text, **options)
