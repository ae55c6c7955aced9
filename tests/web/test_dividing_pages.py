"""The grid of values, and the two pages that use it."""

import io

import openpyxl
import pytest

import evenhand

pytestmark = pytest.mark.usefixtures("undrawn")

TWO = [["", "g1", "g2", "g3", "g4"], ["P1", "8", "5", "2", "1"], ["P2", "9", "6", "1", "1"]]


def typed(rows):
    return {"cell": [cell for row in rows for cell in row], "width": str(len(rows[0])), "share": []}


def with_cell(row, column, text):
    rows = [list(cells) for cells in TWO]
    rows[row][column] = text
    return typed(rows)


def result(page):
    assert not page.errors
    return page.download("result.json").json()


@pytest.mark.parametrize(("rule", "utilities"), [("nash", ["8", "9"]), ("round-robin", ["10", "7"])])
def test_a_typed_grid_is_divided(tab, rule, utilities):
    page = tab("/divide").do("run", rule=rule, **typed(TWO))
    assert list(result(page)["utilities"].values()) == utilities
    assert page.grid == TWO


def test_a_persons_page_holds_nobody_elses_values(tab):
    page = tab("/divide").do("run", **typed([["", "car", "boat"], ["P1", "701", "13"], ["P2", "29", "877"]]))
    own = page.download("person-1.html").text.partition("<body>")[2]
    assert "You get car" in own
    assert "877" not in own
    assert "P2,boat,877" in page.download("allocation.csv").text


def test_entitlements(tab):
    page = tab("/divide")
    equal = typed([["", *"abcd"], ["P1", *"1111"], ["P2", *"1111"]])
    assert result(page.do("run", **equal | {"share": ["3/4", "25%"]}))["utilities"] == {"P1": "3", "P2": "1"}
    assert "“P2”" in page.do("run", share=["3/4", ""]).errors["entitlements"]


@pytest.mark.parametrize(
    ("row", "column", "text", "words"),
    [
        (2, 3, "abc", "“abc” is not a number (“P2”, “g3”)"),
        (1, 2, "-4", "below 0 (“P1”, “g2”)"),
        (1, 4, " ", "Type it, or tick “Count empty cells as 0”"),
        (2, 0, "p1", "“p1” is there twice"),
        (0, 2, "", "A name is missing"),
    ],
)
@pytest.mark.parametrize("path", ["/divide", "/cake"])
def test_an_error_marks_its_cell_and_keeps_what_was_typed(tab, path, row, column, text, words):
    page = tab(path).do("run", **with_cell(row, column, text))
    assert words in page.errors["values"]
    assert page.invalid == [f"cell-{row}-{column}"]
    assert page.fields["cell"] == with_cell(row, column, text)["cell"]


def test_empty_cells_count_as_zero_only_when_asked_and_empty_rows_never_count(tab):
    rows = [["", "a", "b", ""], ["P1", "", "2", ""], ["", "", "", ""], ["P2", "3", "1", ""]]
    page = tab("/divide").do("run", blank_is_zero="on", **typed(rows))
    assert result(page)["allocation"] == {"P1": ["b"], "P2": ["a"]}


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_a_number_that_reads_two_ways_is_asked_about(tab, lang):
    page = tab(f"/divide?lang={lang}").do("run", **typed([["", "house"], ["P1", "24.000"]]))
    assert page.invalid == ["decimal"]
    assert result(page.do("run", decimal="comma"))["utilities"] == {"P1": "24000"}
    assert result(page.do("run", decimal="point"))["utilities"] == {"P1": "24"}


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("add-row", [*TWO, [""] * 5]),
        ("add-column", [[*row, ""] for row in TWO]),
        ("remove-row:1", [TWO[0], TWO[2]]),
        ("remove-column:2", [row[:2] + row[3:] for row in TWO]),
        ("remove-row:0", TWO),
        ("remove-column:99", TWO),
        ("transpose", [list(column) for column in zip(*TWO, strict=True)]),
        ("clear", [[""] * 4] * 3),
    ],
)
def test_editing_the_grid(tab, action, expected):
    assert tab("/divide").do(action, **typed(TWO)).grid == expected


def test_a_removed_person_takes_their_entitlement_along(tab):
    assert tab("/divide").do("remove-row:2", share=["1", "2", "3"]).fields["share"] == ["1", "3"]


def test_a_block_is_pasted_where_the_cursor_is_and_a_whole_table_replaces_the_grid(tab):
    page = tab("/divide").do("paste:2,4", clipboard="7\t8\r\n9\t10\r\n", **typed(TWO))
    assert page.grid == [[*TWO[0], ""], [*TWO[1], ""], [*TWO[2][:4], "7", "8"], ["", "", "", "", "9", "10"]]
    assert page.do("paste:1,1", clipboard="\n".join(map("\t".join, TWO))).grid == TWO


def test_subtotals_are_not_divided(tab):
    pasted = "Heir,House,Field,Land total,Ring,Total\nAnn,300,40,340,2,342\nBob,280,90,370,1,371"
    assert result(tab("/divide").do("run", pasted=pasted))["utilities"] == {"Ann": "300", "Bob": "91"}


def test_a_files_thousands_and_currency_reach_the_estate(tab):
    page = tab("/divide").do("load", pasted="Heir,House\nAnn,900.000\nBob,800.000")
    assert (page.invalid, page.grid[1]) == (["decimal"], ["Ann", "900.000"])
    dollars = typed([["", "House"], ["Ann", "$900"], ["Bob", "$800"]])
    assert tab("/divide").do("run", top_ups="on", cash="50.000 TL", **dollars).invalid == ["cash"]


def test_a_table_left_in_the_paste_box_is_the_one_divided(tab):
    page = tab("/divide").do("run", pasted="\n".join(map(",".join, TWO)))
    assert result(page)["utilities"] == {"P1": "8", "P2": "9"}


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_a_files_numbers_keep_their_meaning_in_the_grid(tab, tmp_path, temporary, lang):
    path = tmp_path / "miras.csv"
    path.write_bytes("ad;ev;yüzük;saat\nMirasçı 1;1.250;2,125;1/3\nMirasçı 2;900;0,5;7\n".encode("cp1254"))
    page = tab(f"/divide?lang={lang}")
    page.file = path.name, path.read_bytes()
    page.do("load").file = None
    assert result(page.do("run"))["utilities"] == evenhand.divide(path).to_dict()["utilities"]
    assert not list(temporary.iterdir())


def test_a_workbook_goes_in_with_its_hidden_rows_settled_and_comes_out_as_one(tab):
    book = openpyxl.Workbook()
    for row in (["heir", "house", "car"], ["007", 5, 1], ["gone", 9, 9], ["=H2", 1, 5]):
        book.active.append(row)
    book.active["A4"].data_type, book.active.row_dimensions[3].hidden = "s", True
    book.save(saved := io.BytesIO())
    page = tab("/divide")
    page.file = "estate.xlsx", saved.getvalue()
    assert "1 hidden row" in page.do("load").errors["hidden"]
    page.do("load", hidden="skip").file = None
    sheet = openpyxl.load_workbook(io.BytesIO(page.do("run").download("allocation.xlsx").content)).active
    assert list(sheet.values)[1:] == [("007", "house", 5), ("=H2", "car", 5)]


def test_a_bad_paste_or_too_large_a_one_leaves_the_grid_alone(tab):
    page = tab("/divide").do("load", pasted="name,car\nP1,cheap", **typed(TWO))
    assert "“cheap”" in page.errors["pasted"]
    assert ("name,car\nP1,cheap" in page.html, page.grid) == (True, TWO)
    assert "at most 10,000 cells" in page.do("paste:1,1", clipboard=("1\t" * 200 + "\n") * 60).errors["values"]
    assert page.grid == TWO


def test_names_stay_text(tab):
    page = tab("/divide").do("run", **typed([["", '<b>"car", red'], ["=1+1", "5"], ["<script>", "0"]]))
    assert result(page)["allocation"] == {"=1+1": ['<b>"car", red'], "<script>": []}
    assert "<script>" not in page.html
    assert "'=1+1" in page.download("allocation.csv").text


def test_last_diminisher_on_the_worked_example(tab):
    rows = [["", *"abcd"], ["P1", *"1111"], ["P2", *"1234"], ["P3", *"4321"]]
    page = tab("/cake").do("run", protocol="last-diminisher", **typed(rows))
    assert result(page)["pieces"] == {"P1": [["5/24", "29/48"]], "P2": [["29/48", "1"]], "P3": [["0", "5/24"]]}
    assert "Step 1 of" in page.text


def test_a_protocol_for_another_number_of_people_is_refused_beside_the_list(tab):
    assert tab("/cake").do("run", protocol="cut-and-choose").invalid == ["protocol"]


@pytest.mark.parametrize("protocol", ["moving-knife", "even-paz", "envy-free", "best-total", "best-envy-free"])
def test_the_example_cake_is_cut_on_its_own_hours(tab, protocol):
    page = tab("/cake?lang=tr").do("run", protocol=protocol, price_of_fairness="on")
    assert (result(page)["axis"]["start"], result(page)["axis"]["end"]) == ("09:00", "15:00")


@pytest.mark.parametrize(
    ("headings", "ends"),
    [
        (["09.00-10.30", "10.30-12.00"], ("09:00", "12:00")),
        (["9am-11am", "11am-1pm"], ("09:00", "13:00")),
        (["11:00-1:00", "1:00-2:00"], ("11:00", "14:00")),
        (["0-1.000 m", "1.000-2.500,5 m"], None),
    ],
)
def test_the_grids_headings_make_the_same_axis_as_a_files(tab, tmp_path, headings, ends):
    rows = [["", *headings], ["P1", "1", "3"], ["P2", "2", "1"]]
    (tmp_path / "cake.tsv").write_text("\n".join(map("\t".join, rows)))
    axis = result(tab("/cake").do("run", protocol="cut-and-choose", **typed(rows)))["axis"]
    assert axis == evenhand.cut_cake(tmp_path / "cake.tsv").to_dict()["axis"]
    assert ends in (None, (axis["start"], axis["end"]))


def test_thousands_in_a_heading_are_asked_about(tab):
    rows = [["", "0-1.000 m", "1.000-2.500 m"], ["P1", "1", "1"], ["P2", "1", "1"]]
    page = tab("/cake").do("run", protocol="cut-and-choose", **typed(rows))
    assert page.invalid == ["decimal"]
    assert "1,250" in page.do("run", decimal="comma").text


def test_a_gap_for_lunch_is_named_beside_the_grid_and_an_axis_of_ones_own_settles_it(tab):
    rows = [["", "09:00-12:00", "13:00-17:00"], ["P1", "1", "3"], ["P2", "2", "1"]]
    page = tab("/cake").do("run", protocol="cut-and-choose", **typed(rows))
    assert "“13:00-17:00”" in page.errors["values"]
    assert result(page.do("run", axis="0,3,7", unit="h"))["axis"]["end"] == "7"


def test_every_step_of_a_long_run_can_be_shown(tab):
    rows = [["", "a", "b"], *([f"P{person}", str(10 + person), "10"] for person in range(9))]
    page = tab("/cake").do("run", protocol="last-diminisher", **typed(rows))
    steps = len(result(page)["trace"])
    assert steps > 30
    assert f"Step {steps} of {steps}" in page.do("slide", step=str(steps)).text


def test_an_untouched_example_and_its_result_follow_the_language_and_a_changed_one_does_not(tab):
    page = tab("/divide").do("run")
    page.path = "/divide?lang=tr"
    assert page.do("redraw").grid == tab("/divide?lang=tr").grid
    assert list(result(page)["allocation"]) == [row[0] for row in page.grid[1:]]
    changed = [*page.fields["cell"][:-1], "1"]
    page.path = "/divide?lang=en"
    assert page.do("redraw", cell=changed).fields["cell"] == changed


def test_entitlements_that_are_not_in_one_unit_or_miss_the_whole_are_refused(tab):
    assert "same unit" in tab("/divide").do("run", share=["50%", "25", "25"]).errors["entitlements"]
    assert "85.0%" in tab("/divide").do("run", share=["50%", "25%", "10%"]).errors["entitlements"]
    with pytest.raises(evenhand.InputError, match="same unit"):
        evenhand.divide([[1, 2], [2, 1]], entitlements="50%,25")


@pytest.mark.parametrize(("shares", "product"), [([], "8 × 9 = 72"), (["4", "3"], "≈ 2.99 × 10^6")])
def test_the_nash_product_stands_beside_its_mean(tab, shares, product):
    page = tab("/divide").do("run", **typed([["", "a", "b"], ["P1", "8", "0"], ["P2", "0", "9"]]) | {"share": shares})
    assert product in page.text


def test_a_title_in_thousands_is_not_lost(tab):
    page = tab("/divide").do("load", pasted="All figures in £000\nHeir,House,Car\nAnn,250,9\nBob,240,12")
    assert "keeps only the table" in page.errors["pasted"]
    assert ["Ann", "250", "9"] not in page.grid


def test_insisting_keeps_a_good_that_adds_up(tab):
    page = tab("/divide").do("load", insist="on", pasted="Heir,Lamp,Desk,Total Gym\nAnn,50,100,150\nBob,100,100,200")
    assert page.grid[0][-1] == "Total Gym"


@pytest.mark.parametrize(
    ("path", "title"),
    [("/chores", "How much do you like each chore? (5 = love)"), ("/divide", "Mark each item (1 = want most)")],
)
def test_a_title_that_turns_the_scale_round_is_not_lost_on_the_way_to_the_grid(tab, path, title):
    page = tab(path).do("load", pasted=f"{title},,,\nName,Art,Bio,Gym\nAnn,5,1,2\nBen,2,4,4\n")
    assert title in page.errors["values"]
    assert title in page.do("run").errors["values"]


def test_nor_is_its_currency(tab):
    page = tab("/divide").do("load", pasted="All values in EUR,,\nName,House,Car\nAnn,250000,12000\nBen,262000,9000\n")
    assert result(page.do("run", top_ups="on", cash="€5000"))["allocation"]["Ben"] == ["House"]
    assert "not in the same unit" in "".join(page.do("run", top_ups="on", cash="$5000").errors.values())


@pytest.mark.parametrize(
    "text",
    [
        ",Name,Desk,Lamp\n0,Ann,50,20\n1,Ben,10,60\n",
        ",Lab,Desk,Lamp\n0,Ann,50,20\n1,Ben,10,60\n",
        "Timestamp,Name,Desk,Lamp\n2027-01-03 10:15:00,Ann,50,20\n2027-01-03 10:17:00,Ben,10,60\n",
    ],
)
def test_the_grid_finds_the_names_as_the_command_does(tab, text):
    page = tab("/divide").do("load", pasted=text)
    assert result(page.do("run"))["allocation"] == {"Ann": ["Desk"], "Ben": ["Lamp"]}


def test_a_block_with_student_numbers_is_a_whole_table(tab):
    page = tab("/divide").do("paste:0,1", clipboard="Student no\tDesk\tLamp\n2024017\t50\t20\n2023104\t10\t60\n")
    assert result(page.do("run"))["allocation"] == {"2024017": ["Desk"], "2023104": ["Lamp"]}


def test_the_last_pasted_budget_may_be_empty(tab):
    page = tab("/divide").do("run", top_ups="on", budgets="name\tbudget\nP1\t5\nP2\t", **typed(TWO))
    assert result(page)["top_ups"]["budgets"] == {"P1": "5"}
