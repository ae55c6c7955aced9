import io
import re

import openpyxl
import pytest

import evenhand

pytestmark = pytest.mark.usefixtures("undrawn")

HIRES = "sex,hired,age\n" + "F,yes,30\nF,no,52\nF,no,41\nF,no,23\nM,yes,35\nM,yes,60\nM,yes,28\nM,no,44\n" * 5
SAME_AS_LOANS = [
    *("loans.csv", "excel-utf8.csv", "unicode-text.txt", "sep-hint.csv", "title-rows.csv", "workbook.xlsx"),
    *("typed-by-hand.csv", "percent-scores.csv", "repeated-column.csv"),
]


def answers(page, role, meanings):
    return {page.meaning(role, value): meaning for value, meaning in meanings.items()}


def hires(tab, text=HIRES, name="hires.csv", direction="approve"):
    page = tab("/audit").open(name, text).do("refresh", groups="sex", decision="hired", direction=direction)
    return page.do("refresh", **answers(page, "decision", {"yes": "yes", "no": "no"}))


def selection(page):
    assert not page.errors
    groups = page.download("result.json").json()["breakdowns"][0]["groups"]
    return {group["group"][0]: group["rates"]["selection"]["value"] for group in groups}


def test_the_example_gives_what_the_demo_gives(tab, run, tmp_path):
    page = tab("/audit").do("example")
    shown, demo = page.download("result.json").json(), run("demo", "--json", "--report", tmp_path / "demo.html").json
    assert (shown["rows"], shown["breakdowns"]) == (demo["rows"], demo["breakdowns"])
    assert "ProPublica" in page.download("report.html").text


@pytest.mark.parametrize("name", SAME_AS_LOANS)
def test_a_table_gives_the_same_verdicts_however_it_was_saved(tab, shared, name):
    page = tab("/audit").open(name, (shared / "inputs" / name).read_bytes())
    column = {text.strip().lower(): text for text in re.findall(r'name="groups" value="([^"]*)"', page.html)}
    names = {"groups": "group", "decision": "approved", "score": "score", "outcome": "repaid"}
    page.do("refresh", direction="approve", **{role: column[text] for role, text in names.items()})
    values = re.findall(r'<b id="((?:approved|outcome)-\w+)">([^<]*)', page.html)
    page.do("run", **{field: "yes" if text.lower() in ("1", "yes", "true", "y") else "no" for field, text in values})
    assert not page.errors
    expected = evenhand.audit(
        shared / "inputs" / "loans.csv", groups="group", approved="approved", score="score", outcome="repaid"
    )
    criteria = page.download("result.json").json()["breakdowns"][0]["criteria"]
    for criterion, found in expected.breakdowns[0].criteria.items():
        assert criteria[criterion]["verdict"] == found.verdict
        assert criteria[criterion]["value"] == pytest.approx(found.value, abs=1e-9)


def test_the_plan_repeats_the_audit_on_the_command_line(tab, run, tmp_path):
    page = hires(tab, name="işe alım.csv").do("refresh", groups=["sex", "age"])
    bands = next(name for name in page.fields if name.startswith("bands-"))
    page.do("run", tolerance="7,5 %", confidence="90", **{bands: "40"})
    (tmp_path / "işe alım.csv").write_text(HIRES)
    (tmp_path / "plan.toml").write_bytes(page.download("plan.toml").content)
    again, shown = run("audit", "--plan", tmp_path / "plan.toml", "--json").json, page.download("result.json").json()
    assert again["breakdowns"] == shown["breakdowns"]
    assert (shown["settings"]["tolerance"], shown["settings"]["confidence"]) == (0.075, 0.9)
    assert [group["n"] for group in shown["breakdowns"][1]["groups"]] == [20, 20]


def test_the_form_sets_the_limits_and_the_gate(tab, run, tmp_path):
    page = hires(tab).do("run", exact="on", ratio_limit="30", require="four_fifths", fail_on="violated")
    (tmp_path / "hires.csv").write_text(HIRES)
    (tmp_path / "plan.toml").write_bytes(page.download("plan.toml").content)
    for found in (page.download("result.json").json(), run("audit", "--plan", tmp_path / "plan.toml", "--json").json):
        assert (found["gate"], found["settings"]["fail_on"]) == ("passed", "violated")


def test_nothing_about_the_decision_is_guessed(tab):
    page = tab("/audit").open("hires.csv", HIRES).do("run")
    assert page.errors.keys() == {"groups", "direction", "decision"}
    page.do("run", groups="sex", decision="hired", direction="approve")
    assert page.errors.keys() == {"decision_values"}
    assert "Fairness audit" not in page.text


def test_the_direction_decides_who_is_favoured(tab):
    def ratios(direction):
        page = hires(tab, direction=direction).do("run", insist="on")
        groups = page.download("result.json").json()["breakdowns"][0]["groups"]
        return [group["impact_ratio"]["value"] for group in groups]

    assert ratios("approve") == pytest.approx([1 / 3, 1])
    assert ratios("flag") == pytest.approx([1, 1 / 3])


def test_approved_values_do_not_become_flagged_ones(tab):
    assert hires(tab).do("run", direction="flag").errors.keys() == {"decision_values"}


def test_choices_survive_a_mended_file_and_a_failed_reading_but_not_another_table(tab):
    page = hires(tab).open("hires.csv", HIRES + "F,yes,30\n" * 10)
    assert page.do("read", encoding="no such").errors.keys() == {"encoding"}
    assert selection(page.do("read", encoding="").do("run")) == {"F": 0.5, "M": 0.75}
    page.open("fraud.csv", "sex,hired,claim\nF,yes,1\nM,no,2\n")
    assert "direction" not in page.fields
    assert (page.fields["groups"], page.fields["decision"]) == (["sex"], ["hired"])
    assert "Fairness audit" not in page.text


def test_another_version_of_a_table_keeps_the_answers_that_still_have_their_columns(tab):
    wider = HIRES.replace("\n", ",Leeds\n").replace("Leeds", "town", 1)
    page = hires(tab).do("refresh", score="age", tolerance="9").open("hires.csv", wider).do("run")
    assert selection(page) == {"F": 0.25, "M": 0.75}
    assert (page.fields["score"], page.fields["tolerance"]) == (["age"], ["9"])
    page.open("hires.csv", wider.replace("age", "years"))
    assert "This table has no “age”" in page.text
    assert (page.fields["score"], page.fields["direction"]) == ([""], ["approve"])
    page.open("hires.csv", wider.replace("age", "years").replace("hired", "fired"))
    assert "direction" not in page.fields
    assert page.open("hires.csv", wider).fields["score"] == ["age"]


def test_the_examples_direction_does_not_carry_over(tab):
    page = tab("/audit").do("example").open("hires.csv", HIRES)
    assert "direction" not in page.fields
    assert (page.fields["tolerance"], page.fields["example"]) == (["5"], [""])


def test_each_value_can_be_yes_no_or_not_known(tab):
    page = hires(tab, HIRES + "F,waitlist,30\n" * 5 + "M,pending,30\n" * 7).do("run")
    assert "“pending” and “waitlist”" in page.errors["decision_values"]
    page.do("run", **answers(page, "decision", {"waitlist": "no", "pending": "unknown"}))
    assert selection(page) == {"F": 0.2, "M": 0.75}
    assert "Left out: 7 (no decision)" in page.text


def test_not_known_in_one_column_does_not_erase_a_group(tab):
    page = hires(tab, HIRES + "NA,yes,30\nF,NA,30\n")
    page.do("run", **answers(page, "decision", {"NA": "unknown"}))
    assert selection(page) == {"F": 0.25, "M": 0.75, "NA": 1}
    assert selection(page.do("run", missing="NA")) == {"F": 0.25, "M": 0.75, None: 1}


def test_empty_cells_beside_ticks_must_be_given_a_meaning(tab):
    page = tab("/audit").open("hires.csv", HIRES.replace("no", ""))
    page.do("refresh", groups="sex", decision="hired", direction="approve")
    assert "empty cells" in page.do("run", **answers(page, "decision", {"yes": "yes"})).errors["decision_values"]
    assert selection(page.do("run", **answers(page, "decision", {"Empty cell": "no"}))) == {"F": 0.25, "M": 0.75}


def test_an_id_that_repeats_is_named_on_the_form_and_in_its_plan(tab, run, tmp_path):
    text = "patient_id,sex,hired\n" + "1,F,yes\n2,F,no\n3,M,yes\n4,M,yes\n" * 30
    page = hires(tab, text).do("run")
    assert "repeats" in page.errors["id"]
    shown = page.do("run", id="patient_id").download("result.json").json()
    (tmp_path / "hires.csv").write_text(text)
    (tmp_path / "plan.toml").write_bytes(page.download("plan.toml").content)
    assert run("audit", "--plan", tmp_path / "plan.toml", "--json").json["persons"] == shown["persons"] == 4


def test_a_low_score_may_be_the_one_that_is_picked(tab):
    page = hires(tab).do("refresh", decision=" ", score="age")
    assert selection(page.do("run", threshold="30", below="on")) == {"F": 0.25, "M": 0.25}


def test_counts_side_by_side(tab):
    page = tab("/audit").open("t.csv", "sex,Applicants,Selected\nF,100,20\nM,90,45\n")
    page.do("refresh", groups="sex", direction="approve", decision="  ")
    assert selection(page.do("run", picked_counts="Selected", total_count="Applicants")) == {"F": 0.2, "M": 0.5}


def test_a_table_in_which_nobody_is_approved(tab):
    page = tab("/audit").open("hires.csv", HIRES.replace("yes", "no"))
    page.do("refresh", groups="sex", decision="hired", direction="approve")
    assert selection(page.do("run", **answers(page, "decision", {"no": "no"}))) == {"F": 0, "M": 0}


def test_an_error_that_names_a_flag_links_to_the_field_that_settles_it(tab):
    page = hires(tab, HIRES + "F,no,n/a\n").do("run", score="age")
    (error,) = page.errors.values()
    assert "--" not in error
    assert "#missing" in page.links
    assert page.fields["score"] == ["age"]
    assert selection(page.do("run", missing="n/a; ?")) == {"F": 0.25, "M": 0.75}


def test_an_ambiguous_decimal_mark_is_asked_for(tab):
    page = tab("/audit").open("pay.tsv", "sex\tpay\nF\t1.250\nF\t2.500\nM\t3.750\nM\t4.125\n")
    page.do("run", groups="sex", direction="approve", decision=" ", score="pay", threshold="2000")
    assert page.invalid == ["decimal"]
    assert selection(page.do("run", decimal="comma")) == {"F": 0.5, "M": 1}


def test_a_workbook_with_two_tables_asks_for_the_sheet(tab):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title in ("2025", "2026"):
        sheet = book.create_sheet(title)
        for line in HIRES.splitlines():
            sheet.append(line.split(","))
    book.save(saved)
    page = tab("/audit").open("hires.xlsx", saved.getvalue())
    assert page.invalid == ["sheet"]
    assert "Rows: 40. Columns: 3." in page.do("read", sheet="2026").text


def test_a_column_of_many_numbers_asks_for_bands(tab):
    page = tab("/audit").open("ages.csv", "age,hired\n" + "".join(f"{age},{age % 2}\n" for age in range(18, 78)))
    page.do("refresh", groups="age", decision="hired", direction="approve")
    page.do("run", **answers(page, "decision", {"1": "yes", "0": "no"}))
    assert "#bands" in page.links
    bands = next(name for name in page.fields if name.startswith("bands-"))
    assert "one cut or two" in page.do("run", **{bands: "25,40"}).errors[bands]
    for typed in ("25; 40", "40, 25", "age=25,40"):
        assert list(selection(page.do("run", **{bands: typed}))) == ["≤ 25", "> 25, ≤ 40", "> 40"]


def test_the_slider_needs_no_file_and_agrees_with_the_audit_at_its_threshold(tab):
    page = hires(tab).do("run", score="age")
    file, page.file = page.file, None
    page.do("slide", position="4")
    assert "50.0% of people reach this threshold." in page.text
    assert re.search(r'id="threshold-value"[^>]*>41<', page.html)
    page.file = file
    assert selection(page.do("adopt")) == {"F": 0.5, "M": 0.5}
    assert (page.fields["threshold"], page.fields["position"]) == (["41"], ["4"])


def test_switching_language_keeps_the_form_and_the_result(tab):
    page = hires(tab).do("run", tolerance="12")
    page.path, page.file = "/audit?lang=tr", None
    page.do("redraw")
    assert "Beşte dört kuralı" in page.text
    assert (page.fields["tolerance"], page.fields["direction"]) == (["12"], ["approve"])
    assert "Beşte dört kuralı" in page.download("report.html").text


def test_a_legal_checklist_can_be_added(tab):
    assert "GDPR Article 22" in hires(tab).do("run", profile="gdpr").download("report.html").text


@pytest.mark.parametrize("content", [b"", b"\x00\x01\x02\xff" * 50, b"PK\x03\x04broken", b"sex,hired\n"])
def test_a_file_that_is_no_table_is_explained_and_deleted(tab, temporary, content):
    page = tab("/audit").open("table.csv", content)
    assert page.errors
    assert str(temporary) not in page.html
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    "name", ["hires.csv", "../../hires.csv", "C:\\Users\\hires.csv", "ş" * 300 + ".csv", "..", "*"]
)
def test_an_upload_is_deleted_whatever_its_name(tab, tmp_path, temporary, name):
    assert selection(hires(tab, name=name).do("run")) == {"F": 0.25, "M": 0.75}
    assert list(tmp_path.rglob("*")) == [temporary]


def test_names_in_a_table_stay_text_and_people_are_not_listed(tab):
    rows = "".join(f"Person {number},<script>{number % 2},{number % 3 // 2}\n" for number in range(60))
    page = tab("/audit").open("<i>.csv", 'name,"<img ""x"">",hired\n' + rows)
    page.do("refresh", groups='<img "x">', decision="hired", direction="approve")
    page.do("run", **answers(page, "decision", {"1": "yes", "0": "no"}))
    assert list(selection(page)) == ["<script>0", "<script>1"]
    assert not re.search('<script>|<img "|<i>|Person 1', page.html)


def test_a_score_of_words_is_refused_beside_its_field(tab):
    page = hires(tab, HIRES.replace("\n", ",Leeds\n").replace("Leeds", "town", 1))
    assert page.do("run", score="town").invalid == ["score"]


def test_a_first_row_that_looks_like_a_person_is_asked_about(tab, shared):
    people = "".join((shared / "data" / "adult.data").read_text().splitlines(keepends=True)[:200])
    page = tab("/audit").open("adult.data", people)
    assert page.invalid == ["no_header"]
    assert "Rows: 200. Columns: 15." in page.do("read", no_header="on").text
    assert "Rows: 199." in page.do("read", no_header="names").text


def test_the_plan_at_another_threshold_repeats_the_audit_at_that_threshold(tab, run, tmp_path):
    page = hires(tab).do("run", score="age").do("slide", position="3")
    (tmp_path / "hires.csv").write_text(HIRES)
    (tmp_path / "plan.toml").write_bytes(page.download("plan-at-35.toml").content)
    again = run("audit", "--plan", tmp_path / "plan.toml", "--json").json
    assert again["breakdowns"] == page.do("adopt").download("result.json").json()["breakdowns"]
