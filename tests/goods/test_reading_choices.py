"""Choices as people collect them, and the side tables of a registrar."""

import pandas
import pytest

from evenhand import InputError, assign, divide
from evenhand.tables import Pasted

WANTED = {"S1": ["Robots"], "S2": ["Compilers"], "S3": ["Graphics"]}
SHAPES = {
    "form": "Timestamp,Name,1st choice,2nd choice\n2026/09/01 10:00:00,S1,Robots,Graphics\n"
    "2026/09/01 10:05:00,S2,Robots,Compilers\n2026/09/01 10:09:00,S3,Graphics,Robots\n",
    "shuffled columns": "Name,Your second choice,Why is it your first choice?,First choice\nS1,Graphics,fun,Robots\n"
    "S2,Compilers,,robots \nS3,Robots,,Graphics\n",
    "turkish": "Ad Soyad;1. tercih;2. tercih;3. tercih\nS1;Robots;Graphics;Yok\n"
    "S2;Robots;Compilers;-\nS3;Graphics;Robots;\n",
    "names last": "1st choice,2nd choice,Name\nRobots.,Graphics,S1\nRobots,Compilers,S2\nGraphics,Robots,S3\n",
    "numbered projects": "Student,Project 1,Project 2\nS1,Robots,Graphics\nS2,Robots,Compilers\nS3,Graphics,Robots\n",
    "grid": "Student,Year,Robots,Compilers,Graphics\nS1,3,1,,2\nS2,2,1,2,\nS3,1,2,,1\n",
    "grid with zeros": "Student,Robots,Compilers,Graphics,Art\nS1,1,0,2,0\nS2,1,2,0,0\nS3,2,0,1,0\n",
    "form's grid": "Name,Rank them [Robots],Rank them [Compilers],Rank them [Graphics],Anything else?\n"
    "S1,1st choice,,2nd choice,\nS2,1st choice,2nd choice,,no\nS3,2nd choice,,1st choice,thanks\n",
    "long": "student,rank,project\nS1,1,Robots\nS1,2,Graphics\n"
    "S2,1,Robots\nS2,2,Compilers\nS3,1,Graphics\nS3,2,Robots\n",
    "bids": "Reviewer,Robots,Compilers,Graphics\nS1,Yes,no,maybe\nS2,yes,Maybe,no\nS3,maybe,conflict,YES\n",
    "long bids": "who,what,bid\nS1,Robots,yes\nS2,Robots,yes\nS2,Compilers,maybe\nS3,Graphics,yes\n",
    "one cell": "ID,Name,Rank the projects\n1,S1,Robots;Graphics;\n2,S2,Robots;Compilers;\n3,S3,Graphics;Robots;\n",
}


def table(tmp_path, text, name="choices.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same(run, tmp_path, shape):
    found = run("assign", table(tmp_path, SHAPES[shape]), "--json").json
    assert (found["allocation"], found["profile"], found["optimal"]) == (WANTED, [2, 1], True)


@pytest.mark.parametrize(
    "text",
    [
        "Student,Rank [Robots],Rank [Compilers],Rank [Graphics]\nS1,1,2,3\nS2,3,1,2\nS3,2,3,1\n",
        "Student,1st choice,2nd choice,3rd choice\nS1,12,7,3\nS2,7,3,12\nS3,3,12,7\n",
        "student,course,priority\nS1,A,1\nS1,B,2\nS2,B,1\nS2,C,2\nS3,C,1\nS3,A,2\n",
        "ID,Name,Please rank the projects\n1,S1,A;B;C;\n2,S2,B;C;A;\n3,S3,C;A;B;\n",
        "student,course,rank\nS1,A,1\nS1,B,2\nS2,B,1\nS2,C,2\nS3,C,1\nS3,A,2\n",
    ],
)
def test_divide_refuses_ranks_and_assign_gives_everybody_their_first(run, tmp_path, text):
    path = table(tmp_path, text)
    for flags in [["--long"]] * text.endswith("A,2\n") + [[]] * ("priority" not in text):
        refused = run("divide", path, *flags)
        assert (refused.status, "evenhand assign" in refused.err) == (2, True)
    assert run("assign", path, "--json").json["profile"] == [3]


def test_frames_ties_own_grades_and_preflib(tmp_path):
    frame = pandas.DataFrame({"name": ["S1", "S2"], "choice 1": [12, 12], "choice 2": [7, None]})
    assert assign(frame, seats={12: 1, 7: 1}).allocation == {"S1": ("7",), "S2": ("12",)}
    assert assign(Pasted('name,choice 1\nS1,"A, B"\nS2,A\n'), seats={"A": 1, "B": 1}).profile == (2,)
    own = assign(Pasted("name,A,B\nS1,love,fine\nS2,fine,\n"), grades="love,fine")
    assert (own.profile, "fine" in own.summary()) == ((0, 2), True)
    names = "".join(f"# ALTERNATIVE NAME {at}: {name}\n" for at, name in enumerate("ABC", 1))
    assert assign(table(tmp_path, names + "2: {1,2},3\n1: 1,3\n", "votes.toi")).profile == (2, 1)
    with pytest.raises(InputError, match=r"evenhand\.assign"):
        divide(tmp_path / "votes.toi")
    with pytest.raises(InputError, match="cut short"):
        assign(table(tmp_path, "# NUMBER VOTERS: 4\n" + names + "2: 1,3\n", "votes.soi"))


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("name,choice 1\nS1,A\nS2,B\ns1,B\n", {}, "“S1” answered more than once .line 2 .* and line 4"),
        (
            "name,choice 1\nS1,Robots\nS2,Robtos\n",
            {"seats": {"Robots": 2}},
            "“S2” chose “Robtos” .line 3.*mean “Robots”",
        ),
        ("name,choice 1\nS1,Robots\nS2,Robtos\nS3,Robots\n", {}, "“Robtos” .line 3.* may be one place"),
        ("name,place,rank\nS1,A,1\nS1,A,2\n", {}, "ranks “A” a second time"),
        ("name,A,B\nS1,0,1\nS2,1,0\n", {}, "A rank is 0"),
        ("name,A,B\nS1,70,30\nS2,1,99\n", {}, "70 is no rank.*evenhand.divide"),
        ("name,A,B,C\nS1,5,1,3\nS2,1,5,4\nS3,4,2,5\n", {}, "look like ratings.*5,4,3,2,1"),
        ("name,email,choice 1\nAl,a@x.org,A\nAl,b@x.org,B\n", {"repeats": "last"}, "“email” disagree"),
        ("name,student no,choice 1\nAl Ho,7,A\nAl H.,7,B\n", {}, "“Al Ho” .line 2.* “Al H.” .line 3"),
        ("name,student id,place,rank\nAl,7,A,1\nAl,8,B,1\n", {}, "“student id” disagree"),
        ("name,paper,preference\nS1,A,5\nS1,B,1\nS2,A,2\nS2,B,4\n", {}, "look like ratings"),
        ("name,Top choice,Second choice\nS1,A,B\n", {}, "“Top choice” may hold choices.*“Choice 1”"),
        ("name,1st choice,2nd chioce,3rd choice\nS1,A,B,C\n", {}, "“2nd chioce” may hold choices"),
        ("name,First choice,Backup\nS1,A,B\n", {}, "“Backup” may hold choices.*“Choice 2”"),
        ("name,First choice,Failing that\nS1,A,B\nS2,B,A\n", {}, "“Failing that” may hold choices"),
        ('name,When can you come?\nS1,"Mon, Tue"\nS2,"Mon, Wed"\n', {}, "“Mon, Tue” may be one place or several"),
        (
            "name,choice 1\nS1,A\nS2,B\n",
            {"seats": Pasted("project,supervisor,supervisor capacity\nA,X,1\nB,X,1\n")},
            "“supervisor capacity” seems to be shared.*pools",
        ),
        ("name,place,rating\nS1,A,5\nS1,B,1\n", {}, "holds points"),
        ("name,A,B\nS1,yes,perhaps\n", {}, "“perhaps” is not one of the grades"),
        ("name,A,B\nS1,1,-2\n", {}, "“-2” is not a rank"),
        ("name,Morning 1st choice,Evening 1st choice\nS1,A,B\n", {}, "all ask for choice 1"),
        ("1st choice,2nd choice\nA,B\nB,A\n", {}, "names"),
        ("name,choice 1\nS1,Robots\n", {"pools": {"X": (1, ["Robtos"])}}, "“Robtos” .* is not one of the goods"),
    ],
)
def test_refusals(text, options, words):
    with pytest.raises(InputError, match=words):
        assign(Pasted(text), **options)


def test_repeats_and_doubles_are_said():
    text = Pasted("name,choice 1,choice 2,choice 3\nS1,A,,\nS2,C,C,D\nS1,B,,\nS3,,,\n")
    found = assign(text, repeats="last")
    assert (found.allocation["S1"], assign(text, repeats="first").allocation["S1"]) == (("B",), ("A",))
    for words in ("“S1” answered more than once", "“S2” named a place more than once", "“S3” chose nothing"):
        assert words in found.summary()


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2026/09/01 9:00:05 AM GMT+3", "2026/09/01 9:00:40 AM GMT+3"),
        ("9/30/2026 23:00:00", "10/1/2026 8:00:00"),
        ("9/12/26 10:00:00", "10/1/26 9:00:00"),
        ("12.09.2026 10:00:00", "01.10.2026 09:00:00"),
    ],
)
def test_the_last_answer_goes_by_its_time_and_not_its_row(earlier, later):
    wide = "ID,Timestamp,Email,Name,Choice 1\n", f"1,{earlier},anonymous,S1,A\n", f"2,{later},anonymous,S1,B\n"
    long = "Timestamp,Name,Place,Rank\n", f"{earlier},S1,A,1\n{earlier},S1,B,2\n", f"{later},S1,A,2\n{later},S1,B,1\n"
    for header, old, new in (wide, long):
        for text in (header + old + new, header + new + old):
            kept = [assign(Pasted(text), repeats=which).allocation["S1"] for which in ("first", "last")]
            assert kept == [("A",), ("B",)]


def test_namesakes_ticks_and_ratings_are_settled_as_advised():
    namesakes = Pasted("name,email,choice 1\nAl,a@x.org,A\nAl,b@x.org,B\n")
    assert assign(namesakes, person="email").allocation == {"a@x.org": ("A",), "b@x.org": ("B",)}
    assert assign(namesakes, ignore="email", repeats="last").allocation == {"Al": ("B",)}
    ticks = Pasted('name,When can you come?\nS1,"Mon, Tue"\nS2,"Mon, Wed"\n')
    assert assign(ticks, seats={"Mon": 0, "Tue": 1, "Wed": 1}).allocation == {"S1": ("Tue",), "S2": ("Wed",)}
    ratings = Pasted("name,A,B,C\nS1,5,1,3\nS2,1,5,4\nS3,4,2,5\n")
    assert assign(ratings, grades="5,4,3,2,1").allocation == {"S1": ("A",), "S2": ("B",), "S3": ("C",)}
    assert divide(ratings).allocation == {"S1": ("A",), "S2": ("B",), "S3": ("C",)}


@pytest.mark.parametrize(
    ("grades", "best", "worst"), [("A+,A,A-", "a+", "A −"), ("1,0,-1", "1.0", "-1"), ("++,+,-", "++", "-")]
)
def test_a_grade_keeps_its_sign(grades, best, worst):
    found = assign(Pasted(f"name,X,Y\nS1,{worst},{best}\nS2,{best},{worst}\n"), grades=grades)
    assert (found.allocation, found.profile) == ({"S1": ("Y",), "S2": ("X",)}, (2,))


def test_a_first_column_with_gaps_does_not_name_the_people():
    form = Pasted("Comments,2nd choice,1st choice,Name\n,X,Y,S1\nThanks,Y,X,S2\n")
    assert assign(form).allocation == {"S1": ("Y",), "S2": ("X",)}


def test_command_writes_a_table_a_report_and_pages(run, tmp_path):
    outputs = ("--out", tmp_path / "out.csv", "--report", tmp_path / "all.html", "--pages", tmp_path / "pages")
    done = run("assign", table(tmp_path, SHAPES["form"]), *outputs)
    assert done.out.index("Choice 1") < done.out.rindex("Robots")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").split()[:3:2] == [
        "person,place,rank",
        "S2,Compilers,2",
    ]
    assert "S1" not in (tmp_path / "pages" / "S2.html").read_text(encoding="utf-8").partition("</style>")[2]
    assert assign(tmp_path / "choices.csv", fixed=tmp_path / "out.csv", seed=9).profile == (2, 1)


VALUES = {"S1": {"Algebra": 5, "Biology": 3, "Art": 3}}
CATALOGUE = Pasted("course,credits,seats\nAlgebra,4,1\nBiology,2,1\nArt,2,1\n")


@pytest.mark.parametrize(
    ("options", "gets"),
    [
        ({"loads": Pasted("student,credits\nS1,4\n")}, ("Biology", "Art")),
        ({"loads": 4, "credits": CATALOGUE}, ("Biology", "Art")),
        ({"loads": Pasted("student,max credits,max courses\nS1,4,1\n")}, ("Algebra",)),
        ({"loads": 1, "credits": 1}, ("Algebra",)),
        ({"loads": "7.5", "credits": {"Algebra": 7.5, "Biology": 3.75, "Art": 4}}, ("Algebra",)),
    ],
)
def test_a_column_of_credits_is_honoured(options, gets):
    assert divide(VALUES, seats=CATALOGUE, **options).allocation["S1"] == gets


def test_a_minimum_column_is_a_minimum():
    values = {"S1": {"A": 2, "B": 1}, "S2": {"A": 0, "B": 0}}
    for loads in ("student,min_load\nS1,0\nS2,1\n", "student,min_load,max_load\nS1,,2\nS2,1,1\n"):
        assert divide(values, loads=Pasted(loads)).allocation == {"S1": ("A",), "S2": ("B",)}
    assert divide(values, loads=Pasted("student,min_load\nS1,1\nS2,0\n")).allocation["S1"] == ("A", "B")
    seats = Pasted("paper,min,max\nA,0,1\nB,0,1\nUnbid,2,2\n")
    assert divide(values, seats=seats).allocation["S2"] == ("Unbid",)
    assert divide(values, seats=seats, min_to_run=seats).allocation["S2"] == ()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seats": CATALOGUE, "loads": 4}, "whether they count that or goods"),
        ({"loads": Pasted("student,credits\nS1,4\n")}, "is in credits"),
        ({"credits": CATALOGUE}, "in credits too"),
        ({"seats": Pasted("course,seats,reserved\nAlgebra,1,1\nBiology,1,0\nArt,1,0\n")}, "numbers under “reserved”"),
        ({"min_loads": Pasted("student,max load\nS1,4\n")}, "needs names in its first column"),
        ({"pools": Pasted("pool,seats,min,goods\nX,2,1,Art\n")}, "one column of numbers.*“min”"),
        ({"pools": Pasted("project,seats,supervisor,supervisor limit\nArt,1,X,2\n")}, "numbers under “seats”"),
        ({"pools": Pasted("project,title,offered by,capacity\nArt,Oils,X,2\n")}, "with the columns “pool”"),
        ({"fixed": {"S1": ["Art"]}, "barred": {"S1": ["Art"]}}, "both fixed"),
        ({"min_loads": 1, "frontier": True}, "no constraints but"),
    ],
)
def test_a_column_of_numbers_is_never_dropped_or_read_as_another(options, words):
    with pytest.raises(InputError, match=words):
        divide(VALUES, **options)


@pytest.mark.parametrize(
    "rows",
    [
        'pool,seats,goods\nX,1,"Algebra, Art"\n',
        "project,supervisor,capacity\nAlgebra,X,1\nArt,X,\n",
        "project,title,supervisor,capacity\nAlgebra,Rings,X,1\nArt,Oils,X,1\n",
    ],
)
def test_pools_in_one_cell_or_a_row_each(rows):
    assert divide(VALUES, pools=Pasted(rows)).allocation["S1"] == ("Algebra", "Biology")


def test_days_in_a_registrars_code():
    timetable = Pasted("course,days,start,end\nAlgebra,TuTh,9:00,10:00\nBiology,Thu,9:00,10:00\nArt,MWF,9:00,10:00\n")
    assert divide(VALUES, timetable=timetable).allocation["S1"] == ("Algebra", "Art")


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("heading", ["Student", "Öğrenci No", "Ad"])
def test_the_row_numbers_that_pandas_and_r_write_name_nobody(heading, first):
    rows = f",{heading},1st choice,2nd choice\n{first},20231,Art,Chess\n{first + 1},20245,Chess,Art\n"
    assert assign(Pasted(rows)).allocation == {"20231": ("Art",), "20245": ("Chess",)}


def test_a_footnote_is_no_student():
    rows = "Name,1st choice\nAnn,Art\nBob,Chess\n{}Checked by the office,\n"
    with pytest.raises(InputError, match="does not look like a person"):
        assign(Pasted(rows.format("\n")))
    assert len(assign(Pasted(rows.format(""))).allocation) == 3


def test_row_numbers_are_passed_over_beside_a_named_column():
    found = divide(Pasted(",Kim,Lamba,Masa\n0,Ayşe,10,40\n1,Can,30,20\n"), person="Kim")
    assert found.allocation == {"Ayşe": ("Masa",), "Can": ("Lamba",)}


@pytest.mark.parametrize(("cells", "goods"), [(("45", "35"), ("Fizik", "Tarih")), (("1.9.2026", "45901"), ("Fizik",))])
def test_history_is_no_date(cells, goods):
    assert divide(Pasted("Öğrenci,Fizik,Tarih\nAyşe,10,{}\nCan,40,{}\n".format(*cells))).instance.goods == goods
