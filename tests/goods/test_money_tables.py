"""Values that are set against cash or a rent: their thousands, and their currency."""

from fractions import Fraction

import openpyxl
import pandas as pd
import pytest

from evenhand import InputError, divide, rent

ROOMS = [["Ad", "Büyük", "Küçük"], ["Ali", "18.000", "12.000"], ["Can", "20.000", "10.000"]]
ESTATE = [["Heir", "House", "Car"], ["A", 300_000, 9_000], ["B", 280_000, 12_000]]
DOLLARS = [ESTATE[0], *([name, f"${house:,}", f"${car:,}"] for name, house, car in ESTATE[1:])]
TWO_WAYS, TWO_UNITS = "could have decimals or thousands", "not in the same unit"


@pytest.fixture
def save(tmp_path):
    def save(rows, name="values.csv", formats=()):
        frame, path = pd.DataFrame(rows[1:], columns=rows[0]), tmp_path / name
        if path.suffix == ".xlsx":
            book = openpyxl.Workbook()
            for cells in rows:
                book.active.append(cells)
            for cell, code in dict(formats).items():
                book.active[cell].number_format = code
            book.save(path)
        else:
            (frame.to_csv if path.suffix == ".csv" else frame.to_parquet)(path, index=False)
        return path

    return save


@pytest.mark.parametrize("name", ["rooms.csv", "rooms.xlsx", "rooms.parquet"])
def test_custom_does_not_make_thousands_decimals(save, name):
    path = save(ROOMS, name)
    for run in (lambda: rent(path, "30.000"), lambda: divide(path, cash="100.000"), lambda: divide(path, top_ups=True)):
        with pytest.raises(InputError, match=f"“18.000” .*Büyük.* {TWO_WAYS}") as caught:
            run()
        assert caught.value.field == "decimal"
    assert rent(path, "30.000", decimal="comma").prices == {"Büyük": 19_000, "Küçük": 11_000}
    assert divide(path).allocation == {"Ali": ("Küçük",), "Can": ("Büyük",)}


def test_long_tables_and_forms_are_asked_too(save):
    rows = [[name, room, value] for name, *values in ROOMS[1:] for room, value in zip("XY", values, strict=True)]
    header = ["person", "good", "value"]
    with pytest.raises(InputError, match=TWO_WAYS):
        rent(save([header, *rows]), 30_000, long=True)
    with pytest.raises(InputError, match=f"a.csv.* {TWO_WAYS}"):
        rent([save([header, *rows[:2]], "a.csv"), save([header, *rows[2:]], "b.csv")], 30_000)


@pytest.mark.parametrize(("name", "last"), [("a.csv", 0.333), ("a.csv", 2.25), ("a.xlsx", 2.125), ("a.parquet", 2.125)])
def test_real_decimals_are_still_money(save, name, last):
    path = save([["Heir", "X", "Y"], ["A", 1.125, 3.375], ["B", 4.625, last]], name)
    instance = divide(path, cash=1).instance
    assert Fraction(int(instance.values[0, 0]), instance.denominator) == Fraction(9, 8)


@pytest.mark.parametrize("terms", [{"cash": "50.000 TL"}, {"debts": "€500"}, {"budgets": "A=5,000 TL,B=800 TL"}])
def test_terms_are_in_the_currency_of_the_values(save, terms):
    formatted = save(ESTATE, "estate.xlsx", dict.fromkeys(["B2", "B3", "C2", "C3"], '"$"#,##0'))
    headed = save([["Heir", "House (USD)", "Car"], *ESTATE[1:]], "headed.csv")
    for path in (save(DOLLARS), formatted, headed):
        with pytest.raises(InputError, match=TWO_UNITS) as caught:
            divide(path, **terms)
        assert caught.value.field in terms
        assert divide(path, cash="50,000 USD").instance.values.tolist() == [cells[1:] for cells in ESTATE[1:]]
    assert divide(save(ESTATE), **terms).allocation == {"A": ("House",), "B": ("Car",)}


def test_a_rent_and_debts_have_a_currency_too(save):
    with pytest.raises(InputError, match=TWO_UNITS):
        rent(save(DOLLARS), "300.000 TL")
    with pytest.raises(InputError, match=TWO_UNITS):
        divide(save(ESTATE), cash="$900", debts="500 TL")


@pytest.mark.parametrize("goods", [["House (EUR)", "Car (TL)"], ["House [€]", "Car, in USD"]])
def test_headings_in_two_currencies(save, goods):
    with pytest.raises(InputError, match=f"Car.* {TWO_UNITS}.* out of the heading"):
        divide(save([["Heir", *goods], *ESTATE[1:]]))
    # The cells say what they are in, so these are names.
    assert divide(save([["Heir", *goods], *DOLLARS[1:]]), cash="$5").allocation["A"] == (goods[0],)


@pytest.mark.parametrize("goods", [["Web (PHP)", "Design (CAD)"], ["Lab (Fr)", "Stats (R)"], ["Ev (TL)", "Araba (₺)"]])
def test_headings_that_name_no_second_currency(save, goods):
    assert divide(save([["Name", *goods], *ESTATE[1:]])).allocation["A"] == (goods[0],)


def test_formats_in_two_currencies(save):
    path = save(ESTATE, "estate.xlsx", {"B2": "[$₺-41F]#,##0", "B3": "[$€-2] #,##0"})
    with pytest.raises(InputError, match=f"“280000 €” .* and “300000 ₺” are {TWO_UNITS}"):
        divide(path)
