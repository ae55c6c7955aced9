from fractions import Fraction

import pytest

from evenhand import InputError
from evenhand.tables import CountSpec, is_number, parse_numbers, read_rows

ESTATES = {
    "lira": ("heir,House,Piano\nH1,250.000 TL,750 TL\nH2,200.000 TL,900 TL\n", 250_000),
    "dollars": ('heir,House,Piano\nH1,"$250,000",$750\nH2,"$200,000",$9000\n', 250_000),
    "accounting": ('heir,House,Piano\nH1," $60,000.00 ", $-   \nH2," $50,000.00 ", $300.00 \n', 60_000),
}


@pytest.mark.parametrize("name", ESTATES)
def test_an_estate_is_worth_what_was_typed(run, write, name):
    text, house = ESTATES[name]
    assert Fraction(run("divide", write(text), "--json").json["utilities"]["H1"]) == house


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "100,- €": "100",
        "Fr. 1'200.–": "1200",
        "1.200,-": "1200",
        "100.-": "100",
        "R$ 1.200,50": "1200.5",
        "100,50 kr": "100.5",
        "kr. 1.200": "1200",
        "R 1 200,50": "1200.5",
        "SEK 500": "500",
        "1 200 zł": "1200",
        "Rs. 1,20,000": "120000",
        "Rs.500": "500",
        "₪1,200": "1200",
        "A$12.50": "12.5",
        "$100 CAD": "100",
        "S/ 20.50": "20.5",
        "12 euro": "12",
        "12tl": "12",
        "$.50": "0.5",
        "$0.125": "0.125",
        "1.250,500 KWD": "1250.5",
        "($1,200.00)": "-1200",
        "$ (1,200.00)": "-1200",
        "(1.200,00) €": "-1200",
        "-$5": "-5",
        "$-5": "-5",
        "5-": "-5",
        " $-   ": "0",
        "-   €": "0",
        "1E3": "1000",
    }.items(),
)
@pytest.mark.parametrize("usual", ["point", None])
def test_money_as_people_type_it(text, value, usual):
    assert parse_numbers([text], usual=usual) == [Fraction(value)]


@pytest.mark.parametrize(
    "text", ["R07", "R 12", "CAD101", "CAD-101", "-", "R-", "%-", "12 kg", "5 ft", "$5%", "$5 €", "3d", "e5", "(-5)"]
)
def test_a_name_or_another_unit_is_no_number(text):
    assert not is_number(text)


def test_three_decimals_are_read_only_where_they_can_be_meant():
    assert parse_numbers(["1.250 KWD"], usual="point") == [Fraction(5, 4)]
    assert parse_numbers(["$3.459", "$3.5"], decimal="point") == [Fraction("3.459"), Fraction("3.5")]
    for texts in (["$3.459", "$3.5"], ["$3.5", "$3.459"], ["5 kr", "$5"]):
        with pytest.raises(InputError, match="Write all the numbers"):
            parse_numbers(texts, usual="point")


@pytest.mark.parametrize("texts", [["950", "12.345"], ["8.250", "45.000"], ["950", "45.000", "0.5"]])
def test_decimals_that_one_format_writes_are_not_doubted(texts):
    assert parse_numbers(texts, usual="point") == list(map(Fraction, texts))


@pytest.mark.parametrize("low", [1, 1500])
def test_no_one_format_writes_both_950_and_45_000(size, write, count, people, low):
    path = write("g,d\n" + "950,0\n" * low + "8.250,0\n45.000,1\n" * 5)
    with pytest.raises(InputError, match="could have decimals or thousands"):
        count(path, bands="g=10000")
    assert people(count(path, bands="g=10000", decimal="comma")) == {("≤ 10000", 0): low + 5, ("> 10000", 1): 5}


def test_money_held_as_text_is_the_same_in_every_frame(frame, count, people):
    table = count(frame({"g": ["750 TL", "250.000 TL"] * 5, "d": [0, 1] * 5}), bands="g=1000")
    assert people(table) == {("≤ 1000", 0): 5, ("> 1000", 1): 5}
    with pytest.raises(InputError, match="could have decimals or thousands"):
        count(frame({"g": ["950", "45.000"] * 5, "d": [0, 1] * 5}), bands="g=1000")


def test_thousands_beside_whole_numbers_are_plain_where_decimals_have_a_comma():
    assert parse_numbers(["950", "45.000"], usual="comma") == [950, 45_000]
    with pytest.raises(InputError, match="could have decimals or thousands"):
        parse_numbers(["950", "45,000"], usual="comma")


def test_45_000_people_are_not_45(size, write, count):
    with pytest.raises(InputError, match="could have decimals or thousands"):
        count(write("g,d,n\na,1,950\na,0,45.000\nb,1,2.000\nb,0,7\n"), count="n")


def test_a_dash_among_amounts_is_zero_and_a_deed_closes_its_figure():
    assert parse_numbers(["1.250.000,00", " - ", "950,50"]) == [1_250_000, 0, 950.5]
    assert parse_numbers(["250.000.-TL", "-", "750.-TL"]) == [250_000, 0, 750]


@pytest.mark.parametrize(
    ("usual", "later", "read_as"),
    [
        ("82250", ["37.750"], None),
        ("82250", ["37.751"], None),
        ("82250", ["-37.750 "], None),
        ("82250.5", ["37.750"], None),
        ("82250.5", [" 37.750"], None),
        ("82.25", ["37.750", "82250.5"], None),
        ("820.25", ["37.750", "82250.5"], None),
        ("0.125", ["82250.5", "37.750"], None),
        ("82250", ["37,750"], [37_750]),
        ("82250", ["37,751"], None),
        ("82250", ["37.750 TL"], [37_750]),
        ("82250", ["37,5"], [37.5]),
        ("82250", ["37.751", "37.5"], [37.751, 37.5]),
        ("82250", ["37,750", "37.5"], [37_750, 37.5]),
        ("82250.5", ["37.751"], [37.751]),
        ("82.25", ["37.750"], [37.75]),
        ("82.25", ["82250.5"], [82250.5]),
        ("820.25", ["37.750"], [37.75]),
    ],
)
def test_a_number_means_the_same_wherever_it_stands(size, write, usual, later, read_as):
    # The filler keeps the middle of the file out of reach of a look at its end.
    rows = f"{usual},{'x' * 80}\n" * 1100
    path = write("pay,filler\n" + rows + "".join(f'"{text}",x\n' for text in later) + rows)
    spec = CountSpec(amounts=("pay",))
    if read_as is None:
        with pytest.raises(InputError, match=r"line 110[23] .* could have decimals or thousands"):
            read_rows(path, spec, numbers=["pay"])
    else:
        values = read_rows(path, spec, numbers=["pay"]).numbers["pay"].values
        assert values[1099 : 1100 + len(later)].tolist() == [float(usual), *read_as]


@pytest.mark.parametrize(("usual", "later"), [("82250.5", "37.750"), ("37.750", "82250.5")])
def test_stray_thousands_are_found_by_every_engine(engine, count, usual, later):
    rows = ["0.125", usual] * 600
    table = engine({"g": [*rows, later, *rows], "d": [1] * 2401})
    with pytest.raises(InputError, match=r"“37.750” .* could have decimals or thousands"):
        count(table, bands="g=50")
