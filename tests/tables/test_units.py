"""Amounts whose currency or period stands in another column."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.errors import InputError

PAY = {"groups": "g", "amount": "pay", "better": "higher"}


def payroll(usual, other, factor, rows=60):
    """The last third are in the other unit."""
    is_other = np.arange(rows) >= rows * 2 / 3
    pay = np.random.default_rng(0).integers(30, 60, rows) * 1000 * np.where(is_other, factor, 1)
    return pd.DataFrame({"g": ["F", "M"] * (rows // 2), "pay": pay.round(2), "unit": np.where(is_other, other, usual)})


@pytest.mark.parametrize(
    "units",
    [
        ("Annual", "Hourly", 1 / 2080),
        ("Salaried", "per hour", 1 / 2080),
        ("YILLIK", "Aylık", 1 / 12),
        ("monthly", "Weekly", 12 / 52),
        ("GBP", "JPY", 190),
        ("€", "TL", 35),
    ],
)
def test_amounts_in_two_units_are_refused_and_both_remedies_work(units, size, write):
    frame = payroll(*units)
    for table in (frame, write(frame.to_csv(index=False))):
        with pytest.raises(InputError, match=r"different units, which “unit” names.*where.*insist"):
            evenhand.audit_amounts(table, **PAY)
        assert evenhand.audit_amounts(table, where=f"unit={units[0]}", **PAY).table.people.sum() == 40
        notes = evenhand.audit_amounts(table, insist=True, **PAY).table.notes
        assert sum("different units" in str(note) for note in notes) == 1


@pytest.mark.parametrize(
    "units",
    [
        ("Monthly", "Weekly", 0.6),
        ("Salaried", "Hourly", 0.25),
        ("Annual", "Hourly", 30),
        ("GBP", "JPY", 1),
        ("CEO", "OPS", 0.01),
        ("TL", "₺", 5),
    ],
)
def test_a_column_that_does_not_set_the_unit_is_harmless(units):
    assert evenhand.audit_amounts(payroll(*units), **PAY).table.people.sum() == 60


def test_amounts_that_were_converted_may_differ_by_their_first_currency():
    table = payroll("USD", "INR", 1 / 7).rename(columns={"pay": "salary_in_usd"})
    assert evenhand.audit_amounts(table, **PAY | {"amount": "salary_in_usd"}).table.people.sum() == 60


def test_units_are_found_in_a_long_sorted_table_and_across_files(size, tmp_path):
    frame = payroll("GBP", "JPY", 190, rows=3000)
    frame.to_csv(tmp_path / "all.csv", index=False)
    for unit, rows in frame.groupby("unit"):
        rows.to_csv(tmp_path / f"{unit}.csv", index=False)
    for table in (frame, tmp_path / "all.csv", [tmp_path / "GBP.csv", tmp_path / "JPY.csv"]):
        with pytest.raises(InputError, match="different units"):
            evenhand.audit_amounts(table, **PAY)
