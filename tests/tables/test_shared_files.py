"""Real files, read as they are."""

import pytest

from evenhand import InputError

LOANS = {"groups": "group", "approved": "approved", "score": "score", "outcome": "repaid"}
LOAN_MODEL = {
    ("A", 1, 1, 0.8): 40, ("A", 1, 0, 0.8): 10, ("A", 0, 1, 0.2): 10, ("A", 0, 0, 0.2): 40,
    ("B", 1, 1, 0.8): 16, ("B", 1, 0, 0.8): 4, ("B", 0, 1, 0.2): 16, ("B", 0, 0, 0.2): 64,
}  # fmt: skip
ADULT = "age,work,weight,school,years,marital,job,relationship,race,sex,gain,loss,hours,country,income"

pytestmark = pytest.mark.usefixtures("size")


@pytest.mark.parametrize(
    "name",
    [
        "loans.csv",
        "excel-utf8.csv",
        "unicode-text.txt",
        "sep-hint.csv",
        "title-rows.csv",
        "workbook.xlsx",
        "typed-by-hand.csv",
        "percent-scores.csv",
        "repeated-column.csv",
    ],
)
def test_every_way_of_saving_gives_the_loan_model(shared, count, people, name):
    table = count(shared / "inputs" / name, **LOANS)
    assert people(table) == LOAN_MODEL
    assert (table.rows.read, table.rows.used) == (200, 200)


def test_turkish_excel(shared, count, people):
    table = count(
        shared / "inputs/turkish-excel.csv", groups="cinsiyet", approved="onay", score="puan", outcome="ÖDEDİ"
    )
    assert people(table) == {({"A": "Erkek", "B": "Kadın"}[g], *rest): n for (g, *rest), n in LOAN_MODEL.items()}
    notes = " ".join(map(str, table.notes))
    assert "Windows-1254" in notes
    assert "decimal comma" in notes


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("typed-by-hand.csv", "“ B ”, “B” and “b” were merged as “B”"),
        ("title-rows.csv", "Loan decisions 2026"),
        ("percent-scores.csv", "80% is 0.8"),
    ],
)
def test_what_was_assumed_is_said(shared, count, name, said):
    assert said in " ".join(map(str, count(shared / "inputs" / name, **LOANS).notes))


@pytest.mark.parametrize(("name", "said"), [("total-row.csv", "Line 202 .*70"), ("extra-field.csv", "Line 58 ")])
def test_a_row_that_is_no_person_is_named(shared, count, name, said):
    with pytest.raises(InputError, match=said):
        count(shared / "inputs" / name, **LOANS)


def test_adult_with_flags_alone(shared, count, people):
    table = count(shared / "data/adult.data", columns=ADULT, groups="sex", approved="income=>50K")
    assert people(table) == {("Female", 1): 1179, ("Female", 0): 9592, ("Male", 1): 6662, ("Male", 0): 15128}


def test_adults_full_stops_are_never_silent_negatives(shared, count):
    both = [shared / "data/adult.data", shared / "data/adult.test"]
    with pytest.raises(InputError, match=r"“>50K\.” \(3,846\).*`negative"):
        count(both, columns=ADULT, groups="sex", approved="income=>50K")
    table = count(both, columns=ADULT, groups="sex", approved="income=>50K,>50K.", negative="income=<=50K,<=50K.")
    assert table.rows.used == 48_842
    assert table.people[table.decision == 1].sum() == 7841 + 3846


def test_german_with_flags_alone(shared, count, people):
    table = count(shared / "data/german.data", no_header=True, groups="13", bands="13=25", approved="21=1")
    assert people(table) == {("≤ 25", 1): 110, ("≤ 25", 0): 80, ("> 25", 1): 590, ("> 25", 0): 220}


def test_berkeley_counts(shared, count, people):
    table = count(shared / "data/berkeley.csv", groups="gender", approved="admit=admitted", count="freq")
    assert people(table) == {("Female", 1): 557, ("Female", 0): 1278, ("Male", 1): 1198, ("Male", 0): 1493}
    assert table.rows.read == 24
