"""Numbers that could run either way are refused, and a second table is read as the first is."""

import signal

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from evenhand import InputError, assign, chores, cut_cake, divide, rent
from evenhand.goods import _dividing, read_instance
from evenhand.tables import Pasted

RANKS = "name,A,B,C\nS1,1,2,3\nS2,3,1,2\nS3,2,3,1\n"
FIRST = {"S1": ("A",), "S2": ("B",), "S3": ("C",)}
VALUES = {"Işıl": {"A": 5, "B": 1}, "Ben": {"A": 4, "B": 3}}


def grid(*rows):
    header = ",".join(["name", *"ABCDEFGHIJKL"[: rows[0].count(",") + 1]])
    return Pasted("\n".join([header, *(f"S{at},{row}" for at, row in enumerate(rows, 1))]))


@pytest.mark.parametrize(
    "rows",
    [
        ("1,2,3", "3,1,2"),
        ("1.0,2.0,3.0", "3.0,1.0,2.0"),
        ("1,2,,", ",1,,2", "2,,1,"),
        ("1,2,3,0,0", "0,1,0,2,3", "3,0,0,1,2", "0,0,3,2,1"),
        ("1,2,2,4", "1,2,2,3", "1,2.5,2.5,4", "4,3,2,1"),
        ("1,2,3", "3,1,2", "2,3,1", "1,3,2", "1,3,5"),
    ],
)
def test_bare_ranks_are_refused_with_both_remedies(rows):
    with pytest.raises(InputError, match=r"evenhand.assign.*`insist=True`"):
        divide(grid(*rows))
    assert read_instance(grid(*rows), insist=True, blank_is_zero=True).shape[0] == len(rows)


def test_each_remedy_reads_them_its_own_way(run, tmp_path):
    (path := tmp_path / "ranks.csv").write_text(RANKS)
    assert run("divide", path).status == run("rent", path, "--rent", 900).status == 2
    assert assign(path).allocation == chores(path).allocation == FIRST
    assert run("divide", path, "--insist", "--json").json["allocation"] == {"S1": ["C"], "S2": ["A"], "S3": ["B"]}
    long = pd.read_csv(path).melt("name", var_name="good", value_name="n")
    for source, options in ((pd.read_csv(path), {}), (long, {"long": True})):
        with pytest.raises(InputError, match=r"evenhand\.assign"):
            divide(source, **options)
    assert divide(long.rename(columns={"n": "points"}), long=True).allocation["S1"] == ("C",)


@pytest.mark.parametrize(
    "source",
    [
        grid("1,2", "2,1"),
        grid("2,1,0", "2,0,1"),
        grid(*["3,2,1,0", "0,1,2,3"] * 4),
        grid("31,30,20,10", "2,1,4,3", "4,3,2,1"),
        grid(*["2,1,1,0,0,2", "1,1,2,2,1,0"] * 4),
        grid("1.000 TL,2.000 TL,3.000 TL", "3.000 TL,1.000 TL,2.000 TL"),
        Pasted(RANKS.replace("A,B,C", "A points,B points,C points")),
        {"S1": [1, 2, 3], "S2": [3, 1, 2], "S3": [2, 3, 1]},
    ],
)
def test_small_values_bids_and_named_points_need_no_flag(source):
    assert read_instance(source).notes == ()


def test_assign_refuses_ratings_that_skip_nothing_and_points_among_many_places():
    ratings = grid("3,1,1,2,2,1", "1,3,2,1,1,2")
    with pytest.raises(InputError, match="look like ratings"):
        assign(ratings)
    assert assign(ratings, grades="3,2,1").allocation == {"S1": ("A",), "S2": ("B",)}
    with pytest.raises(InputError, match="look like points"):
        assign(grid("12,8" + "," * 10, "9,11" + "," * 10))


def test_a_cell_of_places_says_whether_they_are_in_order():
    text = "name,Projects\nS1,A;B\nS2,B;A;C\n"
    with pytest.raises(InputError, match=r"“ranking”.*“any of”"):
        assign(Pasted(text))
    for ordered in (text.replace("Projects", "Ranking"), text.replace(";", " > ")):
        assert assign(Pasted(ordered), seats={"A": 0, "B": 0, "C": 1}).ranks["S2"] == {"C": 3}
    assert assign(Pasted(text.replace("Projects", "Any of")), seats={"A": 0, "B": 0, "C": 1}).ranks["S2"] == {"C": 1}


@pytest.mark.parametrize(
    "text",
    [
        "A,B,C,Name\nyes,no,no,S1\nmaybe,yes,no,S2\nno,no,yes,S3\n",
        "A,B,C,Name\n1,2,,S1\n,1,2,S2\n2,,1,S3\n",
        "Ranking,Name\nA;B,S1\nB;A,S2\nC;A,S3\n",
        "Name,Ranking,Remarks\nS1,A;B,late\nS2,B;A,\nS3,C;A,\n",
    ],
)
def test_names_may_come_last_and_remarks_are_no_choices(text):
    assert assign(Pasted(text)).allocation == FIRST


def test_points_are_not_weighed_against_money():
    points = {"A": {"Big": 66, "Box": 33}, "B": {"Big": 50, "Box": 50}}
    with pytest.raises(InputError, match=r"seem to be points.*same_scale.*insist"):
        rent(points, 1000)
    assert rent(points, 1000, insist=True).prices == {"Big": 508.25, "Box": 491.75}
    with pytest.raises(InputError, match="cannot be weighed against cash"):
        divide(points, cash=5000)
    assert sum(divide(points, cash=5000, insist=True).top_ups.transfers.values()) == 5000


@pytest.mark.parametrize(
    ("shares", "decimal", "weights"),
    [("1.500;500", "comma", (3, 1)), ("1.500;3", "point", (1, 2)), ("0.75;0.25", "comma", (3, 1))],
)
def test_decimal_settles_what_a_side_table_does_not_show(shares, decimal, weights):
    side = Pasted("name;share\nIşıl;{}\nBen;{}\n".format(*shares.split(";")))
    assert read_instance(VALUES, entitlements=side, decimal=decimal).weights == weights


def test_decimal_reaches_pools():
    pools = Pasted("pool;seats;goods\nP;1.000;A\nQ;1;B\n")
    assert [pool.limit for pool in read_instance(VALUES, pools=pools, decimal="comma").pools] == [1000, 1]


@pytest.mark.parametrize("saved", ["cp857", "utf-8"])
def test_encoding_and_separator_reach_a_side_table_that_needs_them(tmp_path, saved):
    (side := tmp_path / "shares.csv").write_text("name~share\nIşıl~3\nBen~1\n", saved)
    assert read_instance(VALUES, entitlements=side, encoding="cp857", separator="~").weights == (3, 1)


def test_one_workbook_holds_the_choices_and_the_seats(tmp_path):
    sheets = {"Answers": ["name,choice 1", "S1,A", "S2,A"], "Seats": ["place,seats,title", "A,2,Art", "B,9,Bio"]}
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row.split(","))
        sheet.set_row(2, options={"hidden": True})
    found = assign(path, sheet="Answers", seats=path, hidden="skip")
    assert (found.allocation, found.instance.goods) == ({"S1": ("A",), "S2": ("A",)}, ("A",))
    with pytest.raises(InputError, match="call one of them “min loads”"):
        assign(path, sheet="Answers", min_loads=path)


def test_a_side_table_may_have_totals_and_remarks():
    seats = Pasted("good,title,seats\nA,Art,2\nB,Bio,1\nTotal,,3\n")
    instance = read_instance(VALUES, seats=seats, barred=Pasted("person,good,Remarks\nBen,B,asked\n"))
    assert (instance.capacities.tolist(), instance.barred.tolist()) == ([2, 1], [[False, False], [False, True]])


def test_ctrl_c_keeps_the_allocation_and_does_not_exit_0(run, tmp_path, monkeypatch):
    (path := tmp_path / "values.csv").write_text("name,A,B\nS1,5,1\nS2,9,2\n")
    monkeypatch.setattr(_dividing.checks, "check_maximin", lambda *_: signal.raise_signal(signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        done = run("divide", path, "--json", "--out", tmp_path / "out.csv")
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert (done.status, done.json["allocation"]) == (130, {"S1": ["A"], "S2": ["B"]})
    assert (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("rule", ["leximin", "egalitarian", "utilitarian"])
def test_a_rule_that_compares_people_needs_one_scale(rule):
    table = grid("9,5,4,2", "10,20,80,90")
    with pytest.raises(InputError, match=r"add up to 200.*to 20.*same_scale.*insist"):
        divide(table, rule)
    assert divide(table, rule, same_scale=True).allocation == {"S1": ("A", "B"), "S2": ("C", "D")}
    assert divide(table, rule, insist=True).allocation["S2"] != ("C", "D")
    with pytest.raises(InputError, match="same_scale"):
        divide(grid("0.9,0.5,0.4,0.2", "10,20,80,90", "50,60,70,20"), rule)
    for rows in (("7,0,0,0", "7,6,6,5"), ("10,8,6,9", "3,1,5,1"), ("1,0,0,0", "9,8,7,9", "8,9,9,6")):
        assert divide(grid(*rows), rule).optimal


def test_a_class_on_one_scale_needs_no_flag_though_some_never_give_full_marks():
    ratings = np.random.default_rng(0).integers(1, 11, (60, 10))
    assert divide(pd.DataFrame(ratings), "utilitarian").welfare.utilitarian == ratings.max(0).sum()
    ratings[::2] *= 10
    with pytest.raises(InputError, match="same_scale"):
        divide(pd.DataFrame(ratings), "utilitarian")


def test_nobody_wins_a_scarce_good_by_writing_larger_numbers():
    table = grid("9,1", "1,9", "500,500")
    with pytest.raises(InputError, match="same_scale"):
        divide(table)
    assert divide(table, same_scale=True).allocation == {"S1": ("A",), "S2": ("B",), "S3": ()}
    assert divide(grid("9,1", "500,500")).allocation == {"S1": ("A",), "S2": ("B",)}


@pytest.mark.parametrize(
    "text", [",Ada,Ben\nVase,50,10\nRug,30,25\nClock,20,65", ",Ada,Ben\nBarn,90000,70000\nRug,300,450\nClock,80,60"]
)
def test_the_numbers_show_that_a_table_lies_the_wrong_way(text):
    with pytest.raises(InputError, match="transpose"):
        divide(Pasted(text))
    assert list(divide(Pasted(text), transpose=True).allocation) == ["Ada", "Ben"]
    assert len(divide(Pasted("person" + text), insist=True).allocation) == 3


@pytest.mark.parametrize("rows", [("09:00-10:00", "10:00-12:00"), ("Mon", "Tue"), ("Pazartesi", "Salı")])
def test_hours_and_days_are_not_people(rows):
    with pytest.raises(InputError, match="rows may be stretches"):
        cut_cake(Pasted(",Ada,Ben\n{},1,5\n{},4,2".format(*rows)))


def test_grades_are_not_people():
    with pytest.raises(InputError, match="needs a column of names"):
        assign(Pasted("X,Y\nyes,no\nno,yes"))


def test_the_last_answer_goes_by_its_stamp_though_another_row_has_none():
    form = "Timestamp,Name,1st choice\n{},S1,New\n2026-09-01 10:00:00.1,S1,Old\n,S2,Other"
    for later in ("2026-09-02 10:00:00.0", "2026-09-01 10:00:00.9"):
        assert assign(Pasted(form.format(later)), repeats="last").allocation["S1"] == ("New",)
    for unclear in ("", "Tuesday"):
        with pytest.raises(InputError, match="which answer of “S1” is the later"):
            assign(Pasted(form.format(unclear)), repeats="last")
    assert assign(Pasted(form.format("")), repeats="last", ignore="Timestamp").allocation["S1"] == ("Old",)


def test_a_full_stop_after_a_name_wins_no_second_place():
    form = Pasted("Name,1st choice\nBen,Old\nBen.,New")
    with pytest.raises(InputError, match="answered more than once"):
        assign(form)
    assert list(assign(form, repeats="last").allocation.values()) == [("New",)]


def test_two_lists_in_one_order_do_not_show_that_boxes_were_ticked():
    with pytest.raises(InputError, match="does not say whether"):
        assign(Pasted("Name,Projects\nS1,A;B\nS2,A;C"))


def test_nobody_with_a_share_or_a_budget_is_left_out():
    for share in (
        lambda: chores(VALUES, shares="Işıl=1,Ben=1,Cem=1"),
        lambda: rent(VALUES, 9, budgets="Işıl=9,Ben=9,Cem=0"),
        lambda: divide(VALUES, entitlements="Işıl=1,Ben=1,Cem=1"),
    ):
        with pytest.raises(InputError, match=r"Cem.*has no values"):
            share()
    assert divide(VALUES, entitlements="Işıl=2,Ben=1,Cem=0", bequests="Cem=B").top_ups.bequests == {"B": "Cem"}


@pytest.mark.parametrize("days", ["MTWTF", "M T W T F"])
def test_thursday_is_not_taken_for_tuesday(days):
    with pytest.raises(InputError, match="not a list of days"):
        divide(VALUES, timetable=Pasted(f"course,days,start,end\nA,{days},09:00,10:00\nB,Thu,09:00,10:00"))


@pytest.mark.parametrize(
    "text",
    [
        ",Ann,Bob,Priya\nTelescope,40,10,30\nBanjo,20,60,30\nStamp albums,35,35,50\n",
        "Name;AYŞE;Mehmet Kaya\nSemaver;40;10\nSaz;20;60\n",
        "What,Mum,Uncle Joe,Me\nTelescope,40,10,30\nAnna's banjo,20,60,30\n",
    ],
)
def test_a_family_in_the_header_is_not_shared_out(text):
    with pytest.raises(InputError, match="may be goods, and not people"):
        divide(Pasted(text))
    assert len(divide(Pasted(text), transpose=True).allocation) == text.split("\n")[0].replace(";", ",").count(",")


@pytest.mark.parametrize(
    "text",
    [
        "Mentee,Ann,Bob\nXiu,40,10\nNgozi,20,60\n",
        ",Ann,Bob\nClara,40,10\nNgozi,20,60\n",
        ",Ann,Bob\nPaper 1,40,10\nPaper 2,20,60\n",
        ",Anna's banjo,Tom's telescope\nXiu,40,10\nNgozi,20,60\n",
    ],
)
def test_people_may_be_what_is_shared_out(text):
    first, second = divide(Pasted(text)).allocation.values()
    assert first + second == tuple(text.split("\n")[0].split(",")[1:])


def test_the_empty_rows_of_a_sheet_are_nobody_in_its_frame():
    frame = pd.DataFrame({"name": ["Ann", None, "Bob", None], "A": [1, None, 3, None], "B": [2, None, 1, None]})
    assert divide(frame).allocation == {"Ann": ("B",), "Bob": ("A",)}
    with pytest.raises(InputError, match="missing"):
        divide(frame.drop(columns="name"))
