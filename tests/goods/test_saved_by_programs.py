"""Tables to divide, as R, pandas, sqlite3 and spreadsheets save them again."""

import gzip
import io

import pandas as pd
import pytest

from evenhand import InputError, assign, chores, cut_cake, divide, forms
from evenhand.tables import Pasted

REVIEWS = Pasted("Reviewer,1st choice,2nd choice\n1,1,3\n2,3,1\n3,4,2\n4,2,4")
COSTS = pd.DataFrame({"Name": ["Ann", "Ben", "Cy"], "Dishes": [20, 35, 10], "Bins": [5, 15, 25]})
VALUES = pd.DataFrame({"Student": [1, 2, 3], "101": [7, 16, 27], "102": [15, 7, 0], "103": [6, 9, 14]})
INDEXES = ["X", "...1", "V1", "_c0", "column0", ",X", "X.1,X", ",Unnamed: 0", "rowname", "rn", "Column1", "n"]


def indexed(text, heading):
    header, *rows = text.splitlines()
    numbers = (f"{at}," * (1 + heading.count(",")) for at in range(1, len(rows) + 1))
    return Pasted("\n".join([f"{heading},{header}", *map(str.__add__, numbers, rows)]))


@pytest.mark.parametrize("heading", INDEXES)
@pytest.mark.parametrize("option", ["barred", "fixed"])
def test_an_index_names_nobody_in_a_side_table(heading, option):
    pairs = "Reviewer,Paper\n3,2\n4,4" if option == "fixed" else "Reviewer,Paper\n3,4\n4,2"
    allocation = assign(REVIEWS, **{option: indexed(pairs, heading)}).to_dict()["allocation"]
    assert allocation == {"1": ["1"], "2": ["3"], "3": ["2"], "4": ["4"]}


@pytest.mark.parametrize("heading", INDEXES)
@pytest.mark.parametrize(("job", "frame"), [(chores, COSTS), (divide, VALUES)])
def test_an_index_is_no_good(heading, job, frame):
    text = frame.to_csv(index=False)
    assert job(indexed(text, heading)).allocation == job(Pasted(text)).allocation


def test_goods_may_be_called_x_and_y():
    assert divide(pd.DataFrame({"X": [1, 2], "Y": [9, 1]})).to_dict()["allocation"] == {"P1": ["Y"], "P2": ["X"]}


@pytest.mark.parametrize(
    ("chosen", "other", "saved"),
    [("9:00", "09:30", "09:00:00"), ("09:00:00", "09:30:00", "9:00"), ("2026-03-02", "2026-03-03", "2026/03/02")],
)
def test_a_time_is_barred_however_it_is_saved(chosen, other, saved):
    choices = Pasted(f"Name,1st choice,2nd choice\nAnn,{chosen},{other}")
    assert assign(choices, barred=Pasted(f"Name,Slot\nAnn,{saved}")).to_dict()["allocation"] == {"Ann": [other]}


@pytest.mark.parametrize(
    ("chosen", "saved"),
    [(("2026-03-20", "2026-03-21"), "20.03.2026"), ("12", "21"), ("12", "01"), (("Art", "Law"), "'Art'")],
)
def test_a_place_in_another_spelling_is_no_new_one(chosen, saved):
    choices = Pasted("Name,1st choice,2nd choice\nAnn,{},{}".format(*chosen))
    with pytest.raises(InputError, match="is not one of the goods"):
        assign(choices, barred=Pasted(f"Name,Place\nAnn,{saved}"))


def test_a_place_that_only_a_constraint_names_is_noted():
    result = assign(Pasted("Name,1st choice\nAnn,Art"), barred=Pasted("Name,Place\nAnn,Drama"))
    assert any("Nobody chose “Drama”" in note for note in result.to_dict()["notes"])


def test_a_name_in_another_code_page_is_called_so():
    with pytest.raises(InputError, match="“Ayşe Işık” in another encoding"):
        divide(Pasted("Ad,Ev,Arsa\nAyşe Işık,90,70\nCan,80,75"), entitlements=Pasted("Ad,Pay\nAyþe Iþýk,2\nCan,1"))


def test_a_consoles_columns_split_no_name():
    clashes = Pasted("Course  Clashes with\n------  ------------\nArt     Data science\n")
    with pytest.raises(InputError, match="lined up with spaces"):
        assign(Pasted("Name,1st choice,2nd choice\nAnn,Art,Data science"), loads=2, clashes=clashes)


@pytest.mark.parametrize("job", [divide, chores, assign, cut_cake])
@pytest.mark.parametrize("orient", ["columns", "index", "values", "split", "table", "list"])
def test_a_table_saved_as_json_is_refused(tmp_path, job, orient):
    text = str(VALUES.to_dict("list")).replace("'", '"') if orient == "list" else VALUES.to_json(orient=orient)
    (path := tmp_path / "table.json").write_text(text)
    with pytest.raises(InputError):
        job(path)


def test_json_lines_may_be_called_json(tmp_path):
    VALUES.to_json(path := tmp_path / "table.json", orient="records", lines=True)
    assert divide(path).allocation == divide(VALUES).allocation


def test_a_side_table_in_one_json_document_is_refused(tmp_path):
    (path := tmp_path / "seats.json").write_text('{"Seats":{"1":2,"2":1}}')
    with pytest.raises(InputError, match="one JSON document"):
        assign(REVIEWS, seats=path)


@pytest.mark.parametrize(
    "headings",
    ["2027-02-01,2027-05-02,2027-06-05", "01-Feb,02-May,05-Jun", "2.Oca,5.Şub,6.May", "9/8/27,10/9/27,12/10/27"],
)
def test_ranges_that_became_dates_are_no_equal_stretches(headings):
    with pytest.raises(InputError, match="made dates of ranges"):
        cut_cake(Pasted(f"Heir,{headings}\nAnn,4,1,0\nBob,1,2,3"))


@pytest.mark.parametrize("name", ["people", "people.csv.gz", "-"])
def test_a_list_keeps_its_surnames(tmp_path, monkeypatch, name):
    data = "Name\nAyşe Işık\nCan Er\n".encode()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    if name != "-":
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    assert forms(people=name, goods="Piano").people == ("Ayşe Işık", "Can Er")


def test_forms_say_which_code_page_they_read(tmp_path):
    (path := tmp_path / "people.csv").write_bytes("Name\nAyşe Işık\nİsmail Çağ\n".encode("cp1254"))
    assert "If letters look wrong" in forms(people=path, goods="Piano").to_dict()["notes"][0]
    assert forms(people=path, goods="Piano", encoding="cp1254").people == ("Ayşe Işık", "İsmail Çağ")


def test_forms_go_by_the_ids_beside_an_index():
    assert forms(people=Pasted("index,Student no\n0,1001\n1,1002"), goods="Piano").people == ("1001", "1002")


@pytest.mark.parametrize(("option", "text"), [("loads", "Ref,Load\n2,1\n1,2"), ("seats", "Ref,Seats\n2,1\n1,2")])
def test_an_index_beside_an_unknown_heading_is_refused(option, text):
    with pytest.raises(InputError, match="could hold the names"):
        assign(Pasted("id,1st choice,2nd choice\n1,1,2\n2,1,2"), **{option: indexed(text, "X")})


@pytest.mark.parametrize("heading", [*INDEXES, "row_number() OVER ()", "Line"])
def test_an_index_holds_no_lot(heading):
    given = divide(VALUES, allocation=indexed("Heir,Lot\n3,101\n1,102\n2,103", heading))
    assert given.to_dict()["allocation"] == {"1": ["102"], "2": ["103"], "3": ["101"]}


def test_running_numbers_before_the_names_are_no_chore():
    text = COSTS.to_csv(index=False)
    assert chores(indexed(text, "Line")).allocation == chores(Pasted(text)).allocation


@pytest.mark.parametrize(("separator", "quote"), [(" ", '"'), ("\t", '"'), (",", '"'), ("\t", ""), (",", "")])
def test_rs_row_names_bar_nobody(separator, quote):
    text = '"Name" "Paper"\n"7" 3 4\n"2" 4 2\n'.replace(" ", separator).replace('"', quote)
    with pytest.raises(InputError, match="as when R writes row names"):
        assign(REVIEWS, barred=Pasted(text))


def test_rs_spaces_part_cells_that_hold_commas():
    pools = Pasted('"Pool" "Seats" "Goods"\n"Dr A" 1 "1, 3"\n"Dr B" 2 "2, 4"\n')
    assert sum(map(len, assign(REVIEWS, pools=pools).allocation.values())) == 3


def test_shares_that_lost_their_points_are_refused():
    with pytest.raises(InputError, match="“375” may stand for 3/8"):
        divide(VALUES, entitlements=Pasted("Student,Share\n1,0.5\n2,375\n3,125"))
    assert divide(VALUES, entitlements="501,374,125").allocation


def test_values_that_lost_their_points_are_refused(tmp_path):
    frame = pd.DataFrame({"Heir": ["Ann", "Ben"], "Sofa": ["0.5", 375], "Desk": [125, "0.25"], "Lamp": [375, 375]})
    frame.to_excel(path := tmp_path / "values.xlsx", index=False)
    with pytest.raises(InputError, match="taken decimal points for thousands"):
        divide(path)


HEIRS = pd.DataFrame({"Heir": [1041, 1007, 1123, 1200], "House": [250, 240, 275, 260], "Car": [125, 140, 90, 70]})


@pytest.mark.parametrize("job", [divide, chores, cut_cake])
@pytest.mark.parametrize(
    ("heading", "stamped"), [("Heir", False), ("Student no", True), ("ID", False), ("Öğrenci No", True)]
)
@pytest.mark.parametrize("index", [[1, 0, 3, 2], [0, 2, 3, 5], [17, 240, 33, 1051]])
def test_a_sorted_or_filtered_frames_index_names_nobody(job, heading, index, stamped):
    frame = HEIRS.rename(columns={"Heir": heading}).set_axis(index)
    if stamped:
        frame.insert(0, "Timestamp", "2026-03-02 10:15:07")
    saved, plain = (job(Pasted(frame.to_csv(index=kept))).to_records() for kept in (True, False))
    assert saved == plain


@pytest.mark.parametrize("heading", ["Unnamed: 0", "index"])
def test_the_oldest_index_may_name_the_people(heading):
    text = HEIRS.rename(columns={"Heir": heading}).to_csv()
    assert list(divide(Pasted(text)).allocation) == ["1041", "1007", "1123", "1200"]


@pytest.mark.parametrize("text", [",index,Reviewer,Paper\n0,1,3,2\n1,2,4,4", ",Reviewer,Paper\n2,3,2\n1,4,4"])
def test_a_filtered_side_table_goes_by_its_heading(text):
    assert assign(REVIEWS, fixed=Pasted(text)).to_dict()["allocation"] == {
        "1": ["1"],
        "2": ["3"],
        "3": ["2"],
        "4": ["4"],
    }


def test_sorted_seats_go_by_their_heading():
    given = divide(Pasted("Name,1,2\nAnn,5,3\nBen,4,6"), seats=Pasted(",Course,Seats\n2,1,2\n1,2,0"))
    assert given.to_dict()["allocation"] == {"Ann": ["1"], "Ben": ["1"]}


def test_forms_go_by_the_ids_beside_a_sorted_index():
    assert forms(people=Pasted(",Student no\n1,1002\n0,1001"), goods="Piano").people == ("1002", "1001")


def test_dates_beside_a_range_are_no_equal_stretches():
    with pytest.raises(InputError, match="does not fit an axis"):
        cut_cake(Pasted("name;09/08/2027;10/09/2027;12/10/2027;12-13\nAnn;4;1;0;2\nBob;1;2;3;1"))


@pytest.mark.parametrize(
    ("job", "heading"), [(chores, "Shift"), (assign, "Project"), (assign, "Paper"), (divide, "Lot")]
)
def test_an_index_is_no_good_in_a_table_that_lies_the_other_way(job, heading):
    frame = pd.DataFrame({heading: [1, 2, 4], "Ann": [1, 2, 3], "Ben": [2, 1, 3], "Cem": [3, 3, 1]})
    frame = frame if job is assign else frame.assign(Ann=[20, 35, 50], Ben=[45, 10, 30], Cem=[25, 40, 15])
    saved, plain = (job(Pasted(frame.to_csv(index=kept)), transpose=True).allocation for kept in (True, False))
    assert saved == plain


@pytest.mark.parametrize("kind", ["csv", "parquet"])
@pytest.mark.parametrize(
    "frame", [pd.DataFrame({"Paper": [2, 4]}, range(3, 5)), pd.DataFrame({"Student": [3, 4]}, range(2, 5, 2))]
)
def test_an_unnamed_index_may_be_the_people_or_their_goods(tmp_path, kind, frame):
    getattr(frame, f"to_{kind}")(path := tmp_path / f"fixed.{kind}")
    assert assign(REVIEWS, fixed=path).to_dict()["allocation"] == {"1": ["1"], "2": ["3"], "3": ["2"], "4": ["4"]}


def test_a_pivots_two_levels_are_refused(tmp_path):
    ranks = pd.DataFrame({"student": [1, 1, 2, 2], "project": [1, 2, 1, 2], "rank": [2, 1, 1, 2]})
    ranks.pivot(index="student", columns="project").to_parquet(path := tmp_path / "ranks.parquet")
    with pytest.raises(InputError, match="have two levels"):
        assign(path)


def test_columns_that_are_lined_up_are_no_list_of_names():
    with pytest.raises(InputError, match="or a heading"):
        forms(people=Pasted("Name Class\nAyşe 9A\nCan  9B"), goods="Piano")
    assert forms(people=Pasted("Heir One\nHeir Two"), goods="Piano").people == ("Heir One", "Heir Two")


@pytest.mark.parametrize("job", [divide, chores, cut_cake])
@pytest.mark.parametrize("read_again", [False, True])
def test_a_column_that_is_also_the_index_is_no_good(job, read_again):
    text = HEIRS.set_index("Heir", drop=False).to_csv()
    text = pd.read_csv(io.StringIO(text)).to_csv() if read_again else text
    assert job(Pasted(text)).to_records() == job(HEIRS).to_records()


def test_forms_are_for_no_row_name_or_made_up_heading():
    assert forms(people=Pasted("0\n1041\n1007"), goods="Piano").people == ("1041", "1007")
    with pytest.raises(InputError, match="or a heading"):
        forms(people=Pasted("Name\n2,Ann\n1,Ben"), goods="Piano")


NUMBERED = pd.DataFrame({"Piano": [425, 375, 450], "Lamp": [20, 30, 25]}, [3, 1, 2])
NAMED = pd.DataFrame({"Name": ["Ann", "Ben"], "Art": [10, 20], "Drama": [50, 10]}, [1041, 1187])


@pytest.mark.parametrize(
    ("values", "options", "people"),
    [
        (NUMBERED, {}, ["3", "1", "2"]),
        (Pasted(NUMBERED.to_csv()), {}, ["3", "1", "2"]),
        (Pasted(",Piano,Sofa\n1,899,200\n2,749,350\n3,999,150"), {}, ["1", "2", "3"]),
        (Pasted(",Ann,Ben\n1,312,350\n2,133,150\n3,461,400"), {"transpose": True}, ["Ann", "Ben"]),
        (Pasted(",Tenant,Landlord\n1,40,50\n2,60,30"), {"transpose": True}, ["Tenant", "Landlord"]),
        (NAMED, {"ignore": "Name"}, ["1041", "1187"]),
        (Pasted(NAMED.to_csv()), {"ignore": "Name"}, ["1041", "1187"]),
        (NAMED.reset_index(), {"ignore": "index"}, ["Ann", "Ben"]),
        (Pasted(NAMED.to_csv(index_label="X")), {"ignore": "X"}, ["Ann", "Ben"]),
        (Pasted(NAMED.to_csv(index_label="row_id")), {"person": "row_id"}, ["1041", "1187"]),
        (Pasted("index,course,value\n1041,Art,30\n1187,Drama,40"), {"long": True}, ["1041", "1187"]),
        (NAMED, {"entitlements": "Ann=41000,Ben=46000"}, ["Ann", "Ben"]),
    ],
)
def test_plain_tables_keep_their_people(values, options, people):
    assert list(divide(values, **options).allocation) == people


def test_a_good_called_x_may_come_before_the_names():
    given = divide(Pasted("X,Z,name\n50,30,Ann\n20,40,Ben"), person="name")
    assert given.to_dict()["allocation"] == {"Ann": ["X"], "Ben": ["Z"]}


def test_two_dates_in_one_month_are_stretches():
    assert len(cut_cake(Pasted("Name,2026-06-01,2026-06-08\nAnn,4,1\nBob,1,2")).to_dict()["pieces"]) == 2


@pytest.mark.parametrize("holder", ["Reviewer", "Goes to"])
@pytest.mark.parametrize("heading", ["", "X"])
def test_an_index_names_nobody_where_the_good_comes_first(holder, heading):
    allocation = assign(REVIEWS, fixed=indexed(f"Paper,{holder}\n2,3\n4,4", heading)).to_dict()["allocation"]
    assert allocation == {"1": ["1"], "2": ["3"], "3": ["2"], "4": ["4"]}


def test_a_filtered_index_clashes_with_nothing():
    choices, clashes = Pasted("Name,Ranking\nAnn,2;4;1;3"), Pasted(",Course 1,Course 2\n1,3,1\n3,4,2")
    assert sorted(assign(choices, loads=4, clashes=clashes).allocation["Ann"]) == ["1", "2"]


def test_a_sorted_parquet_file_may_lie_the_other_way(tmp_path):
    frame = pd.DataFrame({"Lot": [12, 11], "Ann": [900, 200], "Ben": [500, 400]}).sort_values("Lot")
    frame.to_parquet(path := tmp_path / "lots.parquet")
    assert divide(path, transpose=True).to_dict()["allocation"] == {"Ann": ["12"], "Ben": ["11"]}


def test_flats_beside_an_index_are_no_good():
    with pytest.raises(InputError, match="and “Flat” could name"):
        divide(indexed("Flat,Parking,Garden\n4,30,70\n7,55,45\n12,20,80", ""))


def test_a_long_table_that_was_saved_twice_keeps_its_people():
    text = ",Unnamed: 0,project,rank\n0,7,Art,1\n1,7,Law,2\n2,9,Law,1"
    assert assign(Pasted(text)).to_dict()["allocation"] == {"7": ["Art"], "9": ["Law"]}


def test_forms_take_no_index_for_names_unasked():
    flats = pd.DataFrame({"Daire": [7, 12]}, [1, 0])
    assert forms(people=flats, goods="Piano").people == ("7", "12")
    with pytest.raises(InputError, match="Both the index and"):
        forms(people=flats.set_axis([11, 12]), goods="Piano")


@pytest.mark.parametrize(
    "text", [",Chair,Chair.1,Table\n1,5,5,20\n2,6,6,10", "Car,Piano,Rug,name\n1,5,9,Ann\n2,3,8,Ben\n3,1,7,Cem"]
)
def test_no_good_is_taken_for_an_index(text):
    assert sum(map(len, divide(Pasted(text)).allocation.values())) == 3


def test_a_count_or_a_value_in_a_side_table_names_nobody():
    shares = divide(VALUES, entitlements=Pasted(",People\n1,2\n2,3\n3,1")).to_dict()
    assert shares["allocation"] == divide(VALUES, entitlements="2:3:1").to_dict()["allocation"]
    given = divide(VALUES, allocation=Pasted(",Item,Value\n1,101,2\n2,102,1\n3,103,3"))
    assert given.to_dict()["allocation"] == {"1": ["101"], "2": ["102"], "3": ["103"]}


@pytest.mark.parametrize("heading", ["__UNNAMED__0", "_duplicated_0", "nan", "Column0", "Unnamed: 0"])
@pytest.mark.parametrize("rows", ["Student,House,Car\n1041,50,30\n1007,20,40", "Bidder,House,Car\nXi,50,30\nBo,20,40"])
@pytest.mark.parametrize("is_ignored", [False, True])
def test_an_index_under_a_placeholder_is_no_good(heading, rows, is_ignored):
    assert divide(indexed(rows, heading), ignore=[heading] * is_ignored).allocation == divide(Pasted(rows)).allocation
