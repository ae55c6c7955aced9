"""Totals, thousands and code pages that only the whole table gives away."""

import csv
import io
from itertools import product

import duckdb
import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.errors import InputError
from evenhand.tables import _summaries, read_dates
from evenhand.tables._date_measures import as_years

SIDE_BY_SIDE = {"approved": None, "approved_counts": "picked", "total_count": "all"}
CELLS = pd.DataFrame(list(product("NS", "ABCD", "FM", "01")), columns=["region", "dept", "g", "d"]).assign(
    n=np.random.default_rng(0).integers(20, 200, 32)
)


@pytest.fixture
def long(monkeypatch):
    """So that a short table is searched as one of millions is."""
    monkeypatch.setattr(_summaries, "_MOST_ROWS", 4)
    monkeypatch.setattr(_summaries, "SAMPLE_ROWS", 4)


def rolled_up(how, label):
    sql = f"""SELECT coalesce(region, {label}) AS region, coalesce(dept, {label}) AS dept, g, d, sum(n)::INT AS n
        FROM CELLS GROUP BY g, d, {how}(CELLS.region, CELLS.dept) ORDER BY grouping(CELLS.region, CELLS.dept), 1, 2"""
    with duckdb.connect() as connection:
        connection.register("CELLS", CELLS)
        return connection.sql(sql).df()


def as_columns(frame):
    return {name: [None if pd.isna(value) else value for value in frame[name].tolist()] for name in frame}


def test_every_engine_finds_totals_far_down_a_long_table(long, engine, count):
    marked = engine(as_columns(rolled_up("ROLLUP", "'Tümü'")))
    for options in ({"count": "n"}, {"weight": "n", "strata": ["region", "dept"]}):
        with pytest.raises(InputError, match=r"totals of the others.*Tümü.*“dept”"):
            count(marked, **options)
    assert count(marked, count="n", where="dept=A,B,C,D").people.sum() == CELLS.n.sum()
    with pytest.raises(InputError, match="may count twice"):
        count(engine(as_columns(rolled_up("CUBE", "NULL"))), count="n")


def test_a_long_table_may_have_gaps_and_names_that_sound_like_totals(long, size, write, count):
    cells = CELLS.replace({"dept": {"A": "All other", "B": "Total Rewards"}, "region": {"S": ""}})
    assert count(write(cells.to_csv(index=False)), count="n").people.sum() == CELLS.n.sum()


def test_two_levels_of_totals_under_one_word_are_refused(write, count):
    with pytest.raises(InputError, match="totals of the others"):
        count(write(rolled_up("ROLLUP", "'Total'").to_csv(index=False)), count="n")


def test_subtotals_of_amounts_are_refused_in_a_long_file(long, size, write):
    rows = "".join(f"{dept},F,310\n{dept},M,420\n{dept} Total,,730\n" for dept in "ABC")
    with pytest.raises(InputError, match=r"totals of the others.*line 4 "):
        evenhand.audit_amounts(write("dept,g,pay\n" + rows), groups="g", amount="pay", better="higher")


def test_unmarked_totals_of_weights_are_found_though_each_was_rounded(write, count):
    parts = CELLS.assign(n=CELLS.n * 37.31).drop(columns="region").groupby(["dept", "g", "d"], as_index=False).sum()
    whole = parts.groupby(["g", "d"], as_index=False).n.sum().assign(dept="Acme")
    table = pd.concat([parts, whole]).round()
    assert table.n[table.dept == "Acme"].sum() != table.n[table.dept != "Acme"].sum()
    with pytest.raises(InputError, match=r"count twice.*line 18 "):
        count(write(table.to_csv(index=False)), weight="n")
    assert count(write(parts.round().to_csv(index=False)), weight="n").rows.used == 16


def outline(cells, levels):
    """The rows of a compact pivot table."""
    for label, part in cells.groupby(levels[0]) if levels else ():
        yield label, part.n.sum(), part.n[part.d == "1"].sum()
        yield from outline(part, levels[1:])


@pytest.mark.parametrize("step", [1, -1], ids=["headings first", "headings last"])
def test_a_compact_pivot_of_three_levels_is_refused(write, count, step):
    rows = list(outline(CELLS, ["region", "dept", "g"]))[::step]
    csv.writer(text := io.StringIO()).writerows([("g", "all", "picked"), *rows])
    with pytest.raises(InputError, match="count twice"):
        count(write(text.getvalue()), **SIDE_BY_SIDE)


@pytest.mark.parametrize("breakdowns", [["g", "dept"], ["g", "dept", "region", "site"]])
@pytest.mark.parametrize("order", [[], ["d"]])
def test_stacked_breakdowns_with_one_column_of_counts_are_refused(count, breakdowns, order):
    cells = CELLS.assign(site=CELLS.region + CELLS.g)
    stacked = pd.concat(
        cells.groupby([by, "d"], as_index=False).n.sum().rename(columns={by: "g"}) for by in breakdowns
    ).sort_values(order, kind="stable")
    with pytest.raises(InputError, match="count twice"):
        count(stacked, count="n")
    with pytest.raises(InputError, match="count twice"):
        evenhand.audit_classes(stacked, groups="g", predicted="d", count="n")


DOTTED = "g,d,pay\nF,1,68.516\nF,0,41.207\nM,1,72.931\nM,0,55.048\n"


@pytest.mark.parametrize("options", [{"groups": "pay", "bands": "pay=50000"}, {"score": "pay", "approve_at": 50000}])
def test_thousands_with_a_point_are_not_cut_as_decimals(size, write, count, options):
    with pytest.raises(InputError, match=r"decimals or thousands"):
        count(write(DOTTED), **options)
    assert count(write(DOTTED), decimal="comma", **options).people.sum() == 4


def test_scores_and_weights_with_three_decimals_need_no_flag(size, write, count):
    assert count(write(DOTTED), score="pay", approve_at=50).people.sum() == 4
    assert count(write(DOTTED), weight="pay").weight.sum() == pytest.approx(237.702)


def test_amounts_are_not_shown_at_a_thousandth_of_their_size(size, write):
    def means(text, **options):
        found = evenhand.audit_amounts(write(text), groups="g", amount="pay", better="higher", **options)
        return [row["mean"] for row in found.to_records()]

    with pytest.raises(InputError, match="decimals or thousands"):
        means(DOTTED)
    assert means(DOTTED, decimal="comma") == pytest.approx([54861.5, 63989.5])
    assert means(DOTTED.replace("55.048", "55.05")) == pytest.approx([54.8615, 63.9905])


@pytest.mark.parametrize(("late", "says"), [("1.250", "thousands"), ("1.257", "thousands"), ("9999", "far from")])
def test_thousands_and_codes_are_found_in_the_middle_of_a_file(size, write, late, says):
    rows = "".join(f"{'FM'[at % 2]},{600 + at % 97},{'x' * 60}\n" for at in range(1200))
    with pytest.raises(InputError, match=says):
        evenhand.audit_amounts(write(f"g,pay,x\n{rows}F,{late},\n{rows}"), groups="g", amount="pay", better="higher")


def test_a_scorecard_does_not_take_thousands_for_decimals(run, write):
    rows = "".join(f"P{at},52.37{at},0,48,own\n" for at in range(10))
    path = write(f"id,income,late_payments,months_employed,housing\n{rows}B,38.121,0,20,rent\n")
    words = ("notices", "examples/scorecard.toml", path, "--id", "id", "--json")
    assert "decimals or thousands" in run(*words).err
    assert run(*words, "--decimal", "comma").json["refused"] == 1


@pytest.mark.parametrize("labels", [("Diğer", "Diðer"), ("DÝÐER", "Diðer"), ("Hélène", "Hélčne")])
def test_a_group_is_not_split_by_a_neighbouring_code_page(count, labels):
    with pytest.raises(InputError, match=r"wrong code page.*encoding"):
        count({"g": labels, "d": [1, 0]})


def test_names_that_differ_by_an_accent_are_two_groups(count):
    labels = ["Sık", "Şık", "Çin", "Cin", "Þór", "Ж", "М"]
    assert len(count({"g": labels, "d": [1, 0, 1, 0, 1, 0, 1]}).groups[0].labels) == 7


def test_a_no_break_space_does_not_hide_what_is_owned(run, write, tmp_path):
    run("twins", write("id,cv\n1,He led his\xa0team.\n"), "--words", "cv=sex-en", "--out", tmp_path / "twins.csv")
    assert "She led her\xa0team." in (tmp_path / "twins.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("form", ["%d/%m/%y", "%m/%d/%y", "%d-%b-%y", "%y-%m-%d"])
@pytest.mark.parametrize(("first", "last"), [(1941, 2006), (1950, 1965), (2011, 2024), (2020, 2045)])
def test_two_digit_years_keep_people_in_the_order_of_their_ages(form, first, last):
    days = pd.date_range(f"{first}-01-01", f"{last}-12-31", freq="97D")
    assert as_years(list(days.strftime(form))) == pytest.approx(days.year + (days.day_of_year - 1) / 366)


@pytest.mark.parametrize("years", [range(1922, 2005), range(1926, 2026)])
def test_two_digit_years_that_could_be_in_either_century_are_refused(years):
    with pytest.raises(InputError, match="either century"):
        as_years([f"13/01/{year % 100:02}" for year in years])
    assert as_years([f"13/01/{year}" for year in years]).astype(int).tolist() == list(years)


@pytest.mark.parametrize(
    "text", ["2024-02-19 23:05:00 EST", "Mon Feb 19 23:05:00 EST 2024", "2024-02-19 23:05 America/New_York"]
)
def test_a_time_with_a_zones_name_is_not_taken_for_one_in_another_zone(text):
    with pytest.raises(InputError, match="names a time zone"):
        read_dates([text], "when", timezone="Europe/Istanbul")
    assert str(read_dates([text], "when", timezone="America/New_York").moments[0]) == "2024-02-19T23:05"


PAYROLL = pd.DataFrame(list(product("ABC", "FM", range(9))), columns=["dept", "g", "desk"]).assign(
    pay=np.random.default_rng(1).uniform(30_000, 90_000, 54).round(2)
)
PAY = {"groups": "g", "amount": "pay", "better": "higher"}


@pytest.mark.parametrize("levels", [[["g"]], [["dept"]], [["dept", "g"], ["dept"], ["all"]], [["all"]]])
def test_totals_of_amounts_are_refused_though_no_word_marks_them(levels):
    totals = [PAYROLL.assign(all=0).groupby(by, as_index=False).pay.sum().round() for by in levels]
    table = pd.concat([PAYROLL, *totals])
    with pytest.raises(InputError, match=r"add up to all the others|row of totals"):
        evenhand.audit_amounts(table, **PAY)
    assert evenhand.audit_amounts(table, insist=True, **PAY).table.people.sum() == len(table)


def test_a_few_very_large_amounts_are_not_taken_for_totals():
    table = pd.concat([PAYROLL, PAYROLL.groupby("g", as_index=False).pay.sum().assign(pay=lambda top: top.pay * 1.001)])
    assert evenhand.audit_amounts(table, **PAY).table.people.sum() == 56


def test_marked_totals_of_amounts_are_refused_in_a_frame():
    table = pd.DataFrame(
        {"dept": ["A", "A", "A Total", "B", "B", "B Total"], "g": list("FM FM "), "pay": [3, 4, 7] * 2}
    )
    with pytest.raises(InputError, match="totals of the others"):
        evenhand.audit_amounts(table, **PAY)
