"""Tables as R's write.csv, write.table, readr, data.table and writexl save them."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.errors import InputError
from evenhand.tables._engines import sources

RNG, SIZE = np.random.default_rng(0), 240
PEOPLE = pd.DataFrame({"id": range(501, 501 + SIZE), "sex": ["F", "M"] * 120, "hired": RNG.integers(0, 2, SIZE)})
HIRED = {"groups": "sex", "approved": "hired"}


@pytest.fixture(params=["small", "streamed"])
def any_size(request, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(sources, "SMALL_BYTES", 0)


def groups(table, **options):
    return {
        group["group"][0]: group["n"] for group in evenhand.audit(table, **options).to_dict()["breakdowns"][0]["groups"]
    }


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("quote", ['"', ""])
@pytest.mark.parametrize("last", ["", "7"])
def test_row_names_shift_no_column(write, any_size, separator, quote, last):
    lines = [[f"{quote}{name}{quote}" for name in (*PEOPLE, "left")]]
    lines += [[f"{quote}{at + 1}{quote}", *map(str, row), last] for at, row in enumerate(PEOPLE.values)]
    with pytest.raises(InputError, match="as when R writes row names"):
        evenhand.audit(write("".join(separator.join(cells) + "\n" for cells in lines)), **HIRED)


def test_rows_that_only_end_in_a_separator_are_read(write):
    text = "id,sex,hired\n" + PEOPLE.to_csv(index=False, header=False, lineterminator=",\n")
    assert groups(write(text), **HIRED) == {"F": 120, "M": 120}


def with_na(quote, labels, income):
    cells = ["NA" if at % 3 == 0 else f"{quote}{labels[at % 2]}{quote}" for at in range(SIZE)]
    rows = (f"{cell},{at % 2},{income if at == 9 else at}\n" for at, cell in enumerate(cells))
    return ",".join(f"{quote}{name}{quote}" for name in ("sex", "hired", "income")) + "\n" + "".join(rows)


@pytest.mark.parametrize(("quote", "income"), [('"', "9"), ("", "NA")])
def test_rs_empty_cell_is_no_group(write, any_size, quote, income):
    path = write(with_na(quote, ["F", "M"], income))
    with pytest.raises(InputError, match="sex=NA"):
        groups(path, **HIRED)
    assert groups(path, missing="NA", **HIRED) == {"F": 80, "M": 80, None: 80}


@pytest.mark.parametrize(
    ("labels", "income", "missing"),
    [(["A", "B"], "9", []), (["EU", "APAC"], "NA", []), (["A", "B"], "NA", "income=NA")],
)
def test_na_is_otherwise_a_name(write, labels, income, missing):
    assert groups(write(with_na("", labels, income)), missing=missing, **HIRED)["NA"] == 80


def test_a_round_code_is_the_same_with_an_exponent():
    table = PEOPLE.assign(job=["1e+05", "100000", "1.2e+07", "110000"] * 60)
    by_job = {"groups": "job", "approved": "hired"}
    assert groups(table, **by_job) == {"100000": 120, "110000": 60, "12000000": 60}
    assert groups(table, missing="job=12000000", where="job=100000,12000000", **by_job) == {"100000": 120, None: 60}


def test_ids_cut_to_fifteen_digits_are_refused():
    cards = 4000123412340000 + 3 * PEOPLE.index
    assert evenhand.audit(PEOPLE.assign(id=cards), id="id", **HIRED).table.persons == SIZE
    with pytest.raises(InputError, match="has rounded"):
        evenhand.audit(PEOPLE.assign(id=cards // 10 * 10), id="id", **HIRED)


@pytest.mark.parametrize("zone", ["Europe/Istanbul", "Europe/Berlin", "Asia/Kolkata"])
def test_midnights_that_a_workbook_holds_in_utc_stay_on_their_day(tmp_path, zone):
    days = pd.date_range("2024-01-01", periods=SIZE)
    in_utc = days.tz_localize(zone).tz_convert(None)
    PEOPLE.assign(day=in_utc).to_excel(path := tmp_path / "log.xlsx", index=False)

    def followed(table, **options):
        return evenhand.monitor(table, time="day", every="month", **HIRED, **options).to_records()

    with pytest.raises(InputError, match="all at one hour"):
        followed(path)
    assert followed(path, timezone=zone) == followed(PEOPLE.assign(day=days))
    assert followed(path, timezone="UTC") == followed(PEOPLE.assign(day=in_utc.normalize()))


@pytest.mark.parametrize("marker", ["NA", "None", "N/A"])
@pytest.mark.parametrize("sexes", [("F", "M"), ("Kadın", "Erkek"), ("female", "male", "non-binary")])
def test_an_empty_cell_is_no_sex(write, marker, sexes):
    cells = [marker if at % 7 == 0 else sexes[at % len(sexes)] for at in range(SIZE)]
    path = write(PEOPLE.assign(sex=cells).to_csv(index=False))
    with pytest.raises(InputError, match=f"sex={marker}"):
        evenhand.audit(path, **HIRED)
    assert groups(path, missing=marker, **HIRED).keys() == {*sexes, None}


@pytest.mark.parametrize("names", [("NA", "None", "F"), ("NA", "A", "F", "M"), ("NA", "White", "Black")])
def test_na_is_a_name_among_other_groups(write, names):
    path = write(PEOPLE.assign(sex=np.resize(names, SIZE)).to_csv(index=False))
    assert groups(path, **HIRED).keys() == set(names)


def test_na_among_the_sexes_shows_what_it_is_elsewhere(write):
    table = PEOPLE.assign(sex=np.resize(["F", "M", "NA"], SIZE), race=np.resize(["White", "Black"] * 2 + ["NA"], SIZE))
    with pytest.raises(InputError, match="race=NA"):
        evenhand.audit(write(table.to_csv(index=False)), groups="race", approved="hired")
