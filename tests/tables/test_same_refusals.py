"""One table gets one answer, or one refusal, whatever holds it."""

import json
from contextlib import nullcontext

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import evenhand
from evenhand.errors import InputError
from evenhand.tables._engines import sources

PAY = {"groups": "sex", "amount": "salary", "better": "higher"}
HIRED = {"groups": "sex", "approved": "hired"}
#: Longer than the first rows that are looked at.
LONG = 1200


def staff(rows=40, **more):
    rng, row = np.random.default_rng(0), np.arange(rows)
    columns = {"name": [f"E{at}" for at in row], "dept": np.where(row < rows // 2, "Sales", "IT")}
    columns |= {"sex": rng.choice(["F", "M"], rows), "hired": rng.choice(["yes", "no"], rows)}
    return pd.DataFrame({**columns, "salary": rng.integers(30_000, 60_000, rows), **more})


def stacked(*pieces):
    return pd.concat([pd.DataFrame([one]) if isinstance(one, dict) else one for one in pieces], ignore_index=True)


def with_subtotals(table, column):
    kinds = table.groupby("dept", sort=False)
    return stacked(
        *(one for dept, rows in kinds for one in (rows, {column: f"{dept} Total", "salary": rows.salary.sum()}))
    )


def late(usual, other, rows=LONG):
    """Only a stretch far from both ends has the other value."""
    return np.where(abs(np.arange(rows) - 0.9 * rows) < 3, other, usual)


def paid_by(period):
    table = staff(LONG, period=period)
    return table.assign(salary=table.salary / np.where(period == "Hourly", 2000, 1))


def tally(*counts):
    times = len(counts) // 4
    return pd.DataFrame({"sex": ["F", "F", "M", "M"] * times, "hired": ["yes", "no"] * 2 * times, "n": counts})


def visits(ids):
    return pd.DataFrame({"id": ids, "sex": np.where(ids % 2, "F", "M"), "hired": np.arange(len(ids)) % 3 == 0})


TOTAL, TWICE, UNITS = "looks like a row of totals", "totals of the others", "different units"
#: Each table, how it is audited, and its refusal or else its people. The slow holders get only those with a star.
CASES = {
    "average*": (stacked(staff(), {"name": "Average", "sex": "F", "salary": 45_000}), PAY, TOTAL),
    "average beneath many*": (
        stacked(staff(21_000), {"name": "Average", "sex": "F", "salary": 45_000}),
        PAY,
        TOTAL,
    ),
    "average of a group": (stacked(staff(), {"name": "Female average", "sex": "F", "salary": 45_000}), PAY, TOTAL),
    "average with no label": (stacked(staff(), {}, {"sex": "F", "salary": 45_000.5}), PAY, TOTAL),
    "a newcomer below a gap": (stacked(staff(), {}, {"name": "E99", "sex": "F", "salary": 45_000}), PAY, 41),
    "headcount": (stacked(staff(LONG), {}, {"name": "Headcount", "sex": "F", "salary": 600}), PAY, TOTAL),
    "total on top": (stacked({"name": "Total", "salary": staff(LONG).salary.sum()}, staff(LONG)), HIRED, TOTAL),
    "total as a group": (stacked(staff(LONG), {"sex": "Total", "salary": 54_000_000}), HIRED, TOTAL),
    "subtotals*": (with_subtotals(staff(LONG), "dept"), HIRED, TWICE),
    "shuffled subtotals": (with_subtotals(staff(), "dept").sample(frac=1, random_state=0), HIRED, TWICE),
    "subtotals as groups": (with_subtotals(staff(LONG), "sex").sample(frac=1, random_state=0), HIRED, TWICE),
    "pivot": (staff().assign(sex=["F", *[None] * 19, "M", *[None] * 19]), HIRED, "as a pivot table does"),
    "names like totals": (
        staff(LONG).replace({"IT": "Total Rewards", "E1199": "Max", "Sales": "All other"}),
        PAY,
        LONG,
    ),
    "a grade": (staff(LONG).replace({"IT": "Average", "Sales": "Good"}).drop(columns="name"), HIRED, LONG),
    "tally": (tally(20, 53, 31, 47), HIRED, "number of people in “n”"),
    "two years' tallies*": (tally(20, 53, 31, 47, 22, 61, 35, 40), HIRED, "number of people in “n”"),
    "people with a trait": (tally(0, 2, 1, 1, 3, 0, 2, 1), HIRED, 8),
    "unlabelled totals": (
        stacked(
            tally(21, 53, 32, 47), {"sex": "Acme", "hired": "yes", "n": 53}, {"sex": "Acme", "hired": "no", "n": 100}
        ),
        HIRED | {"count": "n"},
        "may count twice",
    ),
    "euros among dollars*": (staff(LONG, currency=late("USD", "EUR")), PAY, UNITS),
    "one currency": (staff(LONG, currency=late("USD", "$")), PAY, LONG),
    "hourly pay as a control": (paid_by(late("Annual", "Hourly")), PAY | {"control": "period"}, UNITS),
    "a late id*": (visits(np.append(np.arange(1500), np.arange(1500, 1600).repeat(4))), HIRED, "“id” repeats"),
    "lengthened scores*": (
        staff(200, score=np.resize(np.float32([0.41, 0.3, 0.7, 0.9, 0.2]), 200).astype(float)),
        {"groups": "sex", "score": "score", "approve_at": 0.41},
        "an export has lengthened",
    ),
    "an id for each row": (visits(np.arange(LONG)), HIRED, LONG),
}


def as_json(table, path):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in pa.Table.from_pandas(table).to_pylist()))


FILES = {
    "csv": lambda table, path: path.write_text(table.to_csv(index=False)),
    "jsonl": as_json,
    "xlsx": lambda table, path: table.to_excel(path, index=False),
    "parquet": lambda table, path: table.to_parquet(path),
}
FRAMES = {
    "pandas": lambda table: table,
    "polars": pl.from_pandas,
    "lazy": lambda table: pl.from_pandas(table).lazy(),
    "arrow": pa.Table.from_pandas,
    "relation": lambda table: duckdb.from_arrow(pa.Table.from_pandas(table)),
}
HOLDERS = ["csv", "large.csv", "parquet", *FRAMES]
SLOW_HOLDERS = ["xlsx", "jsonl", "large.jsonl", "spark"]


@pytest.mark.parametrize(
    ("case", "holder"), [(case, holder) for case in CASES for holder in HOLDERS + SLOW_HOLDERS * case.endswith("*")]
)
def test_the_answer_does_not_depend_on_what_holds_the_table(case, holder, tmp_path, monkeypatch, request):
    table, options, expected = CASES[case]
    table = table.reset_index(drop=True)
    monkeypatch.setattr("evenhand.tables._parts_played._GLANCE", 1000)
    monkeypatch.setattr("evenhand.tables._parts_played._SMALL_BYTES", 0)
    if holder.startswith("large"):
        monkeypatch.setattr(sources, "SMALL_BYTES", 0)
    if holder in FRAMES:
        data = FRAMES[holder](table)
    else:
        ending = holder.removeprefix("large.").replace("spark", "parquet")
        FILES[ending](table, data := tmp_path / f"table.{ending}")
    if holder == "spark":
        data = request.getfixturevalue("spark").read.parquet(str(data))
    run = evenhand.audit_amounts if "amount" in options else evenhand.audit
    if isinstance(expected, int):
        assert run(data, **options).table.people.sum() == expected
    else:
        with pytest.raises(InputError, match=expected):
            run(data, **options)


def test_a_total_that_pandas_labels_in_its_index_is_no_person():
    table = staff()[["sex", "salary"]].astype({"salary": float})
    table.loc["Average"] = table.mean(numeric_only=True)
    with pytest.raises(InputError, match=f"{TOTAL}: “Average .*row 41"):
        evenhand.audit_amounts(table, **PAY)
    assert evenhand.audit_amounts(table, where="sex=F,M", **PAY).table.people.sum() == 40


def test_a_search_names_the_first_subtotal():
    with pytest.raises(InputError, match=r"first is “Sales Total” \(row 601"):
        evenhand.audit(with_subtotals(staff(LONG), "dept"), **HIRED)


def test_those_who_load_rows_refuse_a_summary_too():
    with pytest.raises(InputError, match=TOTAL):
        evenhand.proxies(pl.from_pandas(CASES["average*"][0]).lazy(), groups="sex", features=["salary", "dept"])


def test_a_tally_in_a_later_file_is_seen(tmp_path):
    staff().to_csv(tmp_path / "1.csv", index=False)
    tally(20, 53, 31, 47).to_csv(tmp_path / "2.csv", index=False)
    with pytest.raises(InputError, match="number of people in “n”"):
        evenhand.audit(tmp_path / "*.csv", **HIRED)


def test_the_foot_of_a_partition_is_found_whatever_its_columns_are_called(tmp_path):
    (tmp_path / "year=2026").mkdir()
    table = stacked(staff(LONG), {"name": "Average", "sex": "F", "salary": 45_000}).assign(file_row_number=7)
    table.to_parquet(tmp_path / "year=2026" / "0.parquet", row_group_size=500)
    with pytest.raises(InputError, match=f"{TOTAL}.*row {LONG + 1} "):
        evenhand.audit_amounts(tmp_path, **PAY)


def test_short_parquet_files_with_ids_are_one_table(tmp_path):
    for at in range(2):
        staff().assign(id=np.arange(40) + 40 * at).to_parquet(tmp_path / f"{at}.parquet")
    assert evenhand.audit(tmp_path, **HIRED).to_dict()["rows"]["used"] == 80


@pytest.mark.usefixtures("size")
@pytest.mark.parametrize(
    ("one", "other", "refused"),
    [("${}", "{} EUR", True), ("{}%", "{}", True), ("{}", "{}%", True), ("${}", "{}", False), ("{}%", "0.{}", False)],
)
def test_files_are_held_to_one_unit_as_their_rows_would_be(tmp_path, one, other, refused):
    starts = [(one, 50), (other, 51)]
    halves = [staff().assign(salary=[way.format(start + at) for at in range(40)]) for way, start in starts]
    for name, table in (("a", halves[0]), ("b", halves[1]), ("whole", stacked(*halves))):
        table.drop(columns="name").to_csv(tmp_path / f"{name}.csv", index=False)
    for data in (tmp_path / "[ab].csv", tmp_path / "whole.csv"):
        with pytest.raises(InputError, match="not in the same unit") if refused else nullcontext():
            assert evenhand.audit_amounts(data, **PAY).to_dict()["rows"]["used"] == 80


def test_a_lazy_frame_may_have_a_column_that_cannot_be_computed():
    table = pl.from_pandas(staff(LONG)).lazy().with_columns(pl.col("name").cast(pl.Int64))
    assert evenhand.audit_amounts(table, **PAY).table.people.sum() == LONG


@pytest.mark.parametrize(
    ("amount", "column", "refused"),
    [
        ("Maaş", "Para birimi", True),
        ("base_salary", "salary_currency", True),
        ("salary_in_usd", "salary_currency", False),
        ("ConvertedCompYearly", "Currency", False),
        ("salary", "bonus_currency", False),
        ("salary", "original_currency", False),
        ("rating", "currency", False),
    ],
)
def test_currencies_of_one_size_are_a_mix_where_the_headings_say_so(amount, column, refused):
    table = staff(**{column: ["EUR", "USD"] * 20}).rename(columns={"salary": amount})
    notes = evenhand.audit_amounts(table, insist=True, **PAY | {"amount": amount}).table.notes
    assert any(UNITS in str(note) for note in notes) == refused
