"""Workbooks and published tables whose layout or formats say something that their cells do not."""

import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import evenhand
from evenhand import InputError
from evenhand.tables import is_number, only_look_like_numbers, read_grid

RNG, SIZE = np.random.default_rng(0), 300
STAFF = pd.DataFrame({"id": range(1000, 1000 + SIZE), "sex": ["F", "M"] * 150, "hired": RNG.integers(0, 2, SIZE)})
STAFF["years"] = RNG.integers(1, 15, SIZE) + 8 * (STAFF.sex == "F")
COUNTED = {"groups": "group", "approved_counts": "hired", "total_count": "applied"}


def sizes(result):
    return {group["group"][0]: group["n"] for group in result.to_dict()["breakdowns"][0]["groups"]}


@pytest.fixture
def book(tmp_path):
    def write(rows, dress=lambda sheet, style: None):
        with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as file:
            sheet = file.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
            dress(sheet, lambda **style: file.add_format(style))
        return path

    return write


@pytest.fixture
def text(tmp_path):
    def write(*lines):
        (path := tmp_path / "table.csv").write_text("\n".join(lines) + "\n")
        return path

    return write


@pytest.mark.parametrize("corner", ["", "group"])
def test_a_header_in_two_rows_is_one(text, corner):
    path = text("group,applied,,hired,", f"{corner},2023,2024,2023,2024", "A,500,400,150,60", "B,480,300,140,90")
    with pytest.raises(InputError, match="Did you mean “hired 202"):
        evenhand.audit(path, **COUNTED)
    found = evenhand.audit(path, groups="group", approved_counts="hired 2024", total_count="applied 2024")
    assert sizes(found) == {"A": 400, "B": 300}


def test_a_lower_heading_that_stands_once_names_its_column(text):
    path = text("group,Outcome,", ",hired,applied", "A,150,500", "B,140,480")
    assert sizes(evenhand.audit(path, **COUNTED)) == {"A": 500, "B": 480}


@pytest.mark.parametrize("second", [",2024,2024", "group,(n),(n)", "1,2,3"])
def test_a_second_row_of_units_or_numbers_is_nobody(text, second):
    path = text("group,applied,hired", second, "A,500,150", "B,480,140")
    assert sizes(evenhand.audit(path, **COUNTED)) == {"A": 500, "B": 480}


def test_a_first_row_that_may_be_a_group_stays_one(text):
    path = text("group,applied,hired", "1,3,2", "2,2024,2000", "3,480,140")
    assert sizes(evenhand.audit(path, **COUNTED)) == {"1": 3, "2": 2024, "3": 480}


def test_a_currency_in_brackets_is_no_zero():
    assert [is_number(cell) for cell in ("(TL)", "(£)", "($5)", "$ -")] == [False, False, True, True]


@pytest.mark.parametrize(
    ("first", "said"),
    [("Response,What is your sex?,Hired?,Years", "second line of the header"), ('999,"""",1,3', "as above")],
)
def test_a_surveys_questions_and_ditto_marks_are_no_group(text, first, said):
    header, one, *rows = STAFF.to_csv(index=False).splitlines()
    lines = [header, first, one] if "header" in said else [header, one, first]
    with pytest.raises(InputError, match=said):
        evenhand.audit_amounts(text(*lines, *rows), groups="sex", amount="hired", better="higher")


@pytest.mark.parametrize(("grouped", "refused"), [((1, 2), True), ((1, 3), False)])
def test_a_person_who_is_merged_down_two_rows_is_not_two(book, grouped, refused):
    def dress(sheet, styled):
        sheet.merge_range(grouped[0], 0, grouped[1], 0, "F", styled())
        sheet.merge_range(1, 1, 2, 1, "yes", styled())

    path = book([["sex", "hired", "line"], *(["F" if at < 3 else "M", "no", "abcdef"[at]] for at in range(6))], dress)
    if refused:
        with pytest.raises(InputError, match="each would count as a person"):
            evenhand.audit(path, groups="sex", approved="hired")
    else:
        assert sizes(evenhand.audit(path, groups="sex", approved="hired")) == {"F": 3, "M": 3}


def test_rows_of_percentages_are_not_added_to_counts(text):
    lines = ["A,Number,43,12", "A,Percent,100,28", "B,Number,49,22", "B,Percent,100,45"]
    path = text("group,measure,applied,hired", *lines)
    with pytest.raises(InputError, match="Rows of percentages"):
        evenhand.audit(path, **COUNTED)
    assert sizes(evenhand.audit(path, **COUNTED, where="measure=Number")) == {"A": 43, "B": 49}


@pytest.mark.parametrize("blank", ["(blank)", "(boş)", "NULL"])
def test_a_pivots_blank_is_no_group(text, blank):
    with pytest.raises(InputError, match="would count as a value like the others"):
        evenhand.audit(text("group,applied,hired", "A,500,150", "B,480,140", f"{blank},45,2"), **COUNTED)


def test_a_tally_that_pandas_heads_id_is_not_four_people():
    with pytest.raises(InputError, match="stand for the number of people in “id”"):
        evenhand.audit(STAFF.groupby(["sex", "hired"]).id.count().reset_index(), groups="sex", approved="hired")


def test_means_beneath_a_narrow_table_are_no_people(text):
    lines = STAFF[["id", "sex", "years"]].to_csv(index=False).splitlines()
    with pytest.raises(InputError, match="looks like a row of totals"):
        evenhand.audit_amounts(text(*lines, ",,", ",F,15.5", ",M,7.5"), groups="sex", amount="years", better="higher")


def test_the_header_of_pandas_aggregates(tmp_path):
    STAFF.groupby("sex").agg({"hired": ["sum", "count"]}).to_excel(path := tmp_path / "counts.xlsx")
    found = evenhand.audit(path, groups="sex", approved_counts="sum", total_count="count")
    assert sizes(found) == {"F": 150, "M": 150}


@pytest.mark.parametrize("style", [{}, {"num_format": '0.0"%"'}])
def test_a_plain_number_among_percentages_is_refused(book, style):
    def dress(sheet, styled):
        for row in range(1, 21):
            sheet.write(row, 1, row / 500, styled(num_format="0.0%"))
        sheet.write(7, 1, 2.7, styled(**style))

    path = book([["sex", "rise"], *([["F"], ["M"]] * 10)], dress)
    with pytest.raises(InputError, match=r"“2\.7” \(line 8 .* and “0\.2%” are not in the same unit"):
        evenhand.audit_amounts(path, groups="sex", amount="rise", better="higher")


def test_a_cell_that_is_struck_through_stops_only_what_would_count_it(book):
    def struck(row, column):
        rows = [list(STAFF), *STAFF.to_numpy().tolist()]
        return book(rows, lambda sheet, styled: sheet.write(row, column, rows[row][column], styled(font_strikeout=1)))

    for cell in ((5, 0), (5, 1)):
        with pytest.raises(InputError, match=r"line 6 .* is struck through"):
            evenhand.audit(struck(*cell), groups="sex", approved="hired")
    assert sizes(evenhand.audit(struck(5, 3), groups="sex", approved="hired")) == {"F": 150, "M": 150}
    with pytest.raises(InputError, match=r"“years” \(line 1 .* is struck through"):
        read_grid(struck(0, 3))


@pytest.mark.parametrize(
    ("column", "cell"), [("", ' table:style-name="gone"'), (' table:default-cell-style-name="gone"', "")]
)
def test_so_does_one_in_ods(tmp_path, column, cell):
    def row(name, style=""):
        cells = (f'<table:table-cell{style} office:value-type="string"><text:p>{one}</text:p>' for one in (name, "x"))
        return f"<table:table-row>{'</table:table-cell>'.join(cells)}</table:table-cell></table:table-row>"

    plain = ' table:style-name="plain"'
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "style"))
    with zipfile.ZipFile(path := tmp_path / "book.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml",
            f'<office:document-content {spaces}><style:style style:name="gone"><style:text-properties '
            'style:text-line-through-style="solid"/></style:style><office:body><office:spreadsheet>'
            f'<table:table table:name="One"><table:table-column{column}/>{row("Heir", plain)}{row("Ann", plain)}'
            f"{row('Ben', cell)}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    with pytest.raises(InputError, match=r"“Ben” .* is struck through"):
        read_grid(path)


@pytest.mark.parametrize(
    ("dress", "said"),
    [
        (lambda sheet, styled: sheet.write_rich_string(2, 1, "700", styled(font_script=1), "1"), "“700¹” is not a"),
        (lambda sheet, styled: sheet.merge_range(1, 1, 2, 1, 500, styled()), "merged down several rows"),
    ],
)
def test_a_count_is_not_inflated_by_its_dress(book, dress, said):
    with pytest.raises(InputError, match=said):
        evenhand.audit(book([["group", "applied", "hired"], ["A", 500, 150], ["B", 700, 150]], dress), **COUNTED)


@pytest.mark.parametrize("last", ["  of which Black,200,50", "All ethnic groups,1900,495", "England,1800,475"])
def test_published_counts_count_nobody_twice(text, last):
    lines = ["group,applied,hired", "White,1005,300", "Black,400,80", "Asian,305,70", "Mixed,95,20"]
    with pytest.raises(InputError, match=f"may count twice. The first is “{last.split(',')[0].strip()}"):
        evenhand.audit(text(*lines, last), **COUNTED)
    assert sum(sizes(evenhand.audit(text(*lines, "All other,1900,495"), **COUNTED)).values()) == 3705


def test_a_second_sheet_with_a_reworded_heading_is_not_passed_over(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "sites.xlsx") as file:
        STAFF[:150].to_excel(file, sheet_name="London", index=False)
        STAFF[150:].rename(columns={"sex": "Gender"}).to_excel(file, sheet_name="Leeds", index=False)
    with pytest.raises(InputError, match="“London” or “Leeds”"):
        evenhand.audit(path, groups="sex", approved="hired")


def test_labels_that_are_written_once_lose_nobody(tmp_path):
    staff = STAFF.assign(day=[f"2024-01-{1 + at // 10:02}" for at in range(SIZE)], dept=np.arange(SIZE) // 100)
    staff.assign(day=staff.day.mask(staff.day.duplicated())).to_csv(path := tmp_path / "list.csv", index=False)
    with pytest.raises(InputError, match="“day” has each label once"):
        evenhand.monitor(path, time="day", every="week", groups="sex", approved="hired")
    staff = staff.sort_values(["dept", "sex"])
    nested = {
        "sex": staff.sex.mask(staff.duplicated(["dept", "sex"])),
        "dept": staff.dept.mask(staff.dept.duplicated()),
    }
    staff.assign(**nested).to_csv(path, index=False)
    with pytest.raises(InputError, match="“sex” has each label once"):
        evenhand.audit(path, groups="sex", approved="hired")
    twins = STAFF.assign(pair=[None if at % 2 else at for at in range(SIZE)])
    with pytest.raises(InputError, match="No two rows share a value of “pair”"):
        evenhand.audit_pairs(twins, pair="pair", groups="sex", approved="hired")


@pytest.mark.parametrize("form", ["{} year(s), 3 month(s), 2 day(s)", "{} yrs 3 mths", "{}Y 3A 2G"])
def test_length_of_service_is_as_strong_a_proxy_as_its_years(form):
    def found(years):
        return evenhand.proxies(STAFF.assign(years=years), groups="sex", features="years").to_records()

    assert found(STAFF.years.map(form.format)) == found(STAFF.years)


def test_a_word_in_a_row_that_is_left_out_spoils_no_numbers(tmp_path):
    def found(last):
        staff = pd.concat([STAFF.assign(site="in"), pd.DataFrame([last | {"sex": "F", "site": "out"}])])
        staff.to_csv(path := tmp_path / "staff.csv", index=False)
        return evenhand.proxies(path, groups="sex", features="years", where="site=in").to_records()

    assert found({"years": "n/k"}) == found({"years": 3})


def test_pay_by_the_hour_and_by_the_year_under_one_letter_codes():
    pay = STAFF.assign(basis=["H", "A", "A"] * 100, pay=np.tile([20, 40_000, 45_000], 100) + STAFF.years)
    with pytest.raises(InputError, match="different units, which “basis” names"):
        evenhand.audit_amounts(pay, groups="sex", amount="pay", better="higher")


@pytest.mark.parametrize(("top", "refused"), [(30, None), (0.3, "B")])
def test_a_percentage_meets_only_bands_that_are_shares(tmp_path, text, top, refused):
    (card := tmp_path / "card.toml").write_text(
        'format = "evenhand.scorecard/1"\nbase = 0\napprove_at = 50\nappeal = "Write"\n[[factor]]\ncolumn = "dti"\n'
        f"bands = [{{below = {top}, points = 60}}, {{points = 10}}]\naverage_points = 52\n"
    )
    applicants = text("id,dti", "A,10%", "B,60%")
    if refused:
        assert [row["person"] for row in evenhand.notices(card, applicants, id="id").to_records()] == [refused]
    else:
        with pytest.raises(InputError, match=r"60% is 0\.6"):
            evenhand.notices(card, applicants, id="id")


@pytest.mark.parametrize("above", ["2024,,,,2025,,", ",,,,2025,,"])
def test_the_left_block_does_not_answer_for_both(text, above):
    path = text(above, "group,applied,hired,,group,applied,hired", "A,200,80,,A,220,44", "B,300,120,,B,310,130")
    with pytest.raises(InputError, match=r"no column “group”|more than one|differ"):
        evenhand.audit(path, **COUNTED)
    if above.startswith("2024"):
        assert sizes(evenhand.audit(path, **{key: f"2024 {name}" for key, name in COUNTED.items()})) == {
            "A": 200,
            "B": 300,
        }


@pytest.mark.parametrize("second", [",(n),(%)", ",n,%"])
def test_a_percent_sign_in_the_second_row_is_not_lost(text, second):
    with pytest.raises(InputError, match=r"hired \(%\)"):
        evenhand.audit(text("group,applied,hired", second, "A,400,50", "B,900,52"), **COUNTED)


@pytest.mark.parametrize("label", ["Number of women", "Kadın Sayısı", "On the books"])
def test_a_headcount_at_the_foot_is_no_salary(text, label):
    lines = STAFF[["id", "hired", "sex", "years"]].to_csv(index=False).splitlines()
    with pytest.raises(InputError, match="looks like a row of totals"):
        evenhand.audit_amounts(text(*lines, ",,,", f"{label},,F,150"), groups="sex", amount="years", better="higher")


def test_a_source_line_is_no_row_and_a_changed_header_is_no_person(text):
    lines = ["group,applied,hired,site", "A,500,150,x", "B,480,140,x"]
    assert sizes(evenhand.audit(text(*lines, "Source: HR,,,"), **COUNTED)) == {"A": 500, "B": 480}
    with pytest.raises(InputError, match=r"Line 4 .* is a second header"):
        evenhand.audit(text(*lines, "group,applied,offers,hired", "A,100,20,10"), **COUNTED)


@pytest.mark.parametrize("label", ["Carried forward", "Balance c/f", "NAKLİ YEKÜN", "Devreden"])
def test_a_pages_running_sum_is_no_group(text, label):
    def table(applied):
        return text("group,applied,hired", "A,500,150", "B,480,100", f"{label},{applied},{applied - 730}", "C,300,40")

    with pytest.raises(InputError, match=f"“{label}” .line 4 .* is the sum of the rows above"):
        evenhand.audit(table(980), **COUNTED)
    assert sizes(evenhand.audit(table(800), **COUNTED))[label] == 800


@pytest.mark.parametrize("whole", ["Applied", "All applicants", "Başvuran"])
def test_a_row_that_counts_everybody_is_not_the_refused(text, whole):
    def audit(men, **options):
        path = text("sex,status,n", f"F,{whole},500", "F,Hired,100", f"M,{whole},{men}", "M,Hired,160")
        return sizes(evenhand.audit(path, groups="sex", approved="status=Hired", count="n", **options))

    with pytest.raises(InputError, match="seems to count everybody"):
        audit(400)
    assert audit(400, insist=True) == {"F": 600, "M": 560}
    assert audit(150) == {"F": 600, "M": 310}


def test_a_funnels_counts_may_include_those_who_got_further(text):
    def people(heading, hired):
        rows = ["F,applied,500", "F,seen,200", "F,hired,100", "M,applied,400", "M,seen,250", f"M,hired,{hired}"]
        path, reached = text(f"sex,{heading},n", *rows), f"{heading}=applied,seen,hired"
        return sizes(evenhand.audit_funnel(path, groups="sex", reached=reached, count="n").whole.audit)

    with pytest.raises(InputError, match="may include those who got further"):
        people("stage", 160)
    assert people("Last stage", 160) == people("Son Aşama", 160) == {"F": 800, "M": 810}
    assert people("stage", 260) == {"F": 800, "M": 910}


def test_a_first_person_who_says_n_is_no_row_of_units(text):
    path = text("disabled,hired,notes", "N,N,", "N,Y,", "Y,N,", "Y,Y,")
    assert sizes(evenhand.audit(path, groups="disabled", approved="hired")) == {"N": 2, "Y": 2}
    found = evenhand.audit(text("group,applied,hired", ",N,N", "A,500,150", "B,480,140"), **COUNTED)
    assert sizes(found) == {"A": 500, "B": 480}
    assert "Read “N | N” in “table.csv” as the second row of the header." in map(str, found.table.notes)


@pytest.mark.parametrize(
    "rows",
    [
        ["All Saints,200,90", "St Marys,80,30", "Oakfield,70,35"],
        ["Next,205,101", "Zara,61,30", "Gap,103,45"],
    ],
)
def test_groups_that_only_sound_like_sums_are_groups(text, rows):
    expected = {row.split(",")[0]: int(row.split(",")[1]) for row in rows}
    assert sizes(evenhand.audit(text("group,applied,hired", *rows), **COUNTED)) == expected


def test_a_row_that_is_the_gap_between_two_is_no_group(text):
    with pytest.raises(InputError, match="The first is “Gap"):
        evenhand.audit(text("group,applied,hired", "Men,205,101", "Women,61,30", "Gap,144,71"), **COUNTED)


def test_a_kind_of_rise_may_be_called_percent(text):
    rows = ["A,percent,43,12", "B,percent,49,22", "A,flat,31,7", "B,flat,18,9"]
    assert sizes(evenhand.audit(text("group,rise,applied,hired", *rows), **COUNTED)) == {"A": 74, "B": 67}


def test_a_first_person_unlike_the_others_is_no_second_header(text):
    header, *rows = STAFF[["id", "sex", "years"]].to_csv(index=False).splitlines()
    found = evenhand.audit_amounts(text(header, "CEO,X,20", *rows), groups="sex", amount="years", better="higher")
    assert sizes(found)["X"] == 1


def test_a_sheet_of_pay_is_no_second_sheet_of_decisions(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "staff.xlsx") as file:
        for column in ("hired", "years"):
            STAFF[["id", "sex", column]].to_excel(file, sheet_name=column, index=False)
    assert sizes(evenhand.audit(path, groups="sex", approved="hired")) == {"F": 150, "M": 150}


def test_ratios_that_have_lost_their_percent_format_are_still_ratios(book):
    def means(dress):
        path = book([["sex", "quota"], *(["FM"[at % 2], 0.9 + at / 50] for at in range(20))], dress)
        return evenhand.audit_amounts(path, groups="sex", amount="quota", better="higher").to_records()

    formatted = means(lambda sheet, styled: sheet.write(1, 1, 0.9, styled(num_format="0%")))
    assert formatted == means(lambda sheet, styled: None)


@pytest.mark.parametrize("form", ["%d%m%Y", "%m%d%Y", "%y%m%d", "%d%m%y", "%Y年%m月%d日"])
@pytest.mark.parametrize("cell", [str, lambda text: text.lstrip("0")])
def test_dates_with_nothing_between_their_parts_are_dates(form, cell):
    days = pd.Timestamp("2005-01-01") + pd.to_timedelta(365 * STAFF.years // 2 + STAFF.id * 37 % 365, "D")

    def found(hired):
        return evenhand.proxies(STAFF.assign(hired=hired), groups="sex", features="hired").to_records()

    assert found(days.dt.strftime(form).map(cell)) == found(days.dt.strftime("%Y-%m-%d"))


@pytest.mark.parametrize("numbers", [range(100_101, 100_400), range(101_000, 131_000, 1000), range(40_100, 43_100, 7)])
def test_serial_numbers_and_salaries_are_no_packed_dates(numbers):
    assert not only_look_like_numbers(list(map(str, numbers)))


def test_sums_that_fall_short_of_the_threshold_by_a_last_digit(tmp_path):
    def approved(short, **options):
        scores = np.where(np.arange(SIZE) < short, 0.7 + 0.1, np.tile([0.3, 0.6, 0.9], 100))
        STAFF.assign(score=scores).to_csv(path := tmp_path / "scores.csv", index=False)
        table = evenhand.audit(path, groups="sex", score="score", approve_at=0.8, **options).table
        return table.people[table.decision == 1].sum()

    with pytest.raises(InputError, match=r"“0\.7999999999999999”, which a spreadsheet would show as the threshold"):
        approved(60)
    assert (approved(60, insist=True), approved(1)) == (80, 100)


PAID = {"groups": "sex", "amount": "pay", "better": "higher"}
PAY = [f"{'FM'[at % 2]},{1000 + at**2}" for at in range(40)]


def test_a_summary_above_the_same_header_is_no_people(text):
    path = text("sex,pay", "F,1494", "M,1533", "", "sex,pay", *PAY)
    with pytest.raises(InputError, match=r"above the second header \(line 5"):
        evenhand.audit_amounts(path, **PAID)
    assert sizes(evenhand.audit_amounts(path, insist=True, **PAID)) == {"F": 21, "M": 21}


@pytest.mark.parametrize("parts", [[PAY[:2], ["sex,pay"], PAY[2:]], [PAY[:4], ["", "sex,pay"], PAY[4:]]])
def test_joined_files_and_pages_are_no_summary(text, parts):
    path = text("sex,pay", *(line for part in parts for line in part))
    assert sizes(evenhand.audit_amounts(path, **PAID)) == {"F": 20, "M": 20}


@pytest.mark.parametrize(("beside", "is_refused"), [(250, True), ("checked", False), (None, False)])
def test_a_heading_that_is_merged_over_two_numbers_is_refused(book, beside, is_refused):
    rows = [["sex", "pay", None, "town"], *(["FM"[at % 2], 1000 + at**2, beside, "York"] for at in range(40))]
    path = book(rows, lambda sheet, style: sheet.merge_range("B1:C1", "pay", style()))
    if is_refused:
        with pytest.raises(InputError, match=r"“pay” .* is merged over several columns"):
            evenhand.audit_amounts(path, **PAID)
    else:
        assert sizes(evenhand.audit_amounts(path, **PAID)) == {"F": 20, "M": 20}
