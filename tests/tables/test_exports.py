"""What spreadsheets, databases and data frames do to a table as they save it."""

import json
import zipfile

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import evenhand
from evenhand.errors import InputError
from evenhand.mitigation import apply_policy, decide, fit_policy, reweigh_table
from evenhand.mitigation._draws import draws
from evenhand.tables import CountSpec, Pasted, count_table, merge_counts, read_grid

RNG = np.random.default_rng(0)
LOANS = pd.DataFrame({"id": range(400), "sex": ["F", "M"] * 200, "score": RNG.random(400).round(2)}).assign(
    repaid=lambda table: RNG.random(400) < table.score
)
SCORED = {"groups": "sex", "score": "score", "approve_at": 0.5}


def incomes(write, cells, separator=";", name="in.csv"):
    rows = [["sex", "repaid", "income"], *(["FM"[at % 2], str(at // 2 % 2), cell] for at, cell in enumerate(cells * 4))]
    return write("".join(separator.join(row) + "\n" for row in rows), name)


def last_but_one(path):
    if path.suffix == ".xlsx":
        return [row[-2] for row in openpyxl.load_workbook(path).active.values][1:]
    if path.suffix == ".parquet":
        return pl.read_parquet(path)["income"].to_list()
    return [json.loads(line)["income"] for line in path.read_text().splitlines()]


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "jsonl"])
@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["45.000", "950", "1.200"], {}, ["45.000", "950", "1.200"]),
        (["68.516", "41.237", "52.118"], {}, ["68.516", "41.237", "52.118"]),
        (["37.750", "82250.5", "950"], {}, ["37.750", "82250.5", "950"]),
        (["45.125", "0.5", "3"], {}, [45.125, 0.5, 3]),
        (["45.125", "0,5", "3"], {}, ["45.125", "0,5", "3"]),
        (["45,125", "0,5", "3"], {}, [45.125, 0.5, 3]),
        (["45.000", "950", "1.200"], {"decimal": "point"}, [45, 950, 1.2]),
    ],
)
def test_a_copy_makes_a_number_only_of_what_is_surely_one(write, tmp_path, ending, cells, options, expected):
    reweigh_table(
        incomes(write, cells), groups="sex", outcome="repaid", out=(out := tmp_path / f"o.{ending}"), **options
    )
    assert last_but_one(out)[:3] == expected


def test_thousands_are_not_copied_in_among_decimals(write, tmp_path):
    files = [incomes(write, ["45100.5", "9", "8"], ","), incomes(write, ["45.123", "0,5", "1,5"], name="2.csv")]
    with pytest.raises(InputError, match=r"“2\.csv” has another decimal mark.*45\.123"):
        reweigh_table(files, groups="sex", outcome="repaid", out=tmp_path / "o.csv")


@pytest.mark.parametrize(
    ("british", "american"),
    [("25/03/2024", "03/25/2024"), ("25.3.24", "3/25/24 9:30 AM"), ("25-03-2024", "03-25-2024")],
)
def test_dates_of_two_orders_are_not_copied_into_one_column(write, tmp_path, british, american):
    (tmp_path / "us").mkdir()
    files = [
        incomes(write, ["03/04/2024", british, ""]),
        incomes(write, ["03/04/2024", american, ""], name="us/in.csv"),
    ]
    with pytest.raises(InputError, match=r"“income” seems to have the day first in “in\.csv”.*month first"):
        reweigh_table(files, groups="sex", outcome="repaid", out=(out := tmp_path / "o.csv"))
    assert not out.exists()


@pytest.mark.parametrize("slip", ["00/00/00", "31/02/2024"])
def test_an_impossible_date_does_not_hide_two_orders(write, tmp_path, slip):
    files = [incomes(write, ["25/03/2024", slip, ""]), incomes(write, ["03/25/2024"] * 3, name="us.csv")]
    with pytest.raises(InputError, match=r"month first in “us\.csv”"):
        reweigh_table(files, groups="sex", outcome="repaid", out=tmp_path / "o.csv")


def test_the_first_days_of_an_american_month_are_not_copied_among_british_dates(write, tmp_path):
    april = incomes(write, ["04/01/2024", "04/02/2024", "04/05/2024"], name="us.csv")
    with pytest.raises(InputError, match=r"month first in “us\.csv”"):
        reweigh_table(
            [incomes(write, ["25/03/2024"] * 3), april], groups="sex", outcome="repaid", out=tmp_path / "o.csv"
        )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["25/03/2024"] * 3, ["03/04/2024", "2024-03-25", "26/03/2024"]),
        (["20-10-30"] * 3, ["10-20-30"] * 3),
        (["13/1/20", "1/13/20", "1/1/1"], ["1/13/20"] * 3),
        (["13.01.01", "15.02.03", "20.01.10"], ["10.20.01", "11.15.02", "12.30.05"]),
        (["25/03/2024"] * 3, ["01/04/2024", "02/04/2024", "05/04/2024"]),
        (["25.03.2024"] * 3, ["01.04.2024", "01.05.2024", "01.06.2024"]),
        (["13.1.20.4"] * 3, ["1.13.20.4"] * 3),
    ],
)
def test_codes_and_dates_of_one_order_are_copied(write, tmp_path, one, other):
    files = [incomes(write, one), incomes(write, other, name="2.csv")]
    reweigh_table(files, groups="sex", outcome="repaid", out=(out := tmp_path / "o.csv"))
    assert pd.read_csv(out, sep=";").income.tolist() == one * 4 + other * 4


@pytest.mark.parametrize("none", ["1900-01-01", "1899-12-30", "1970-01-01", "2099-12-31", "30.12.99"])
def test_a_stand_in_for_no_date_passes_no_stage(none):
    hired = [f"2024-03-{at % 28 + 1:02}" if at % 3 else none for at in range(90)]
    table = {"sex": ["F", "M"] * 45, "screened": ["yes"] * 90, "hired": hired}
    stages = {"groups": "sex", "stage": ["screened", "hired"]}
    with pytest.raises(InputError, match=f"“{none}” is neither yes nor no"):
        evenhand.audit_funnel(table, **stages)
    found = evenhand.audit_funnel(table, negative=f"hired={none}", **stages)
    assert [row["passed"] for row in found.to_records() if row["stage"] == "hired"] == pytest.approx([2 / 3, 2 / 3])


@pytest.mark.usefixtures("size")
@pytest.mark.parametrize(("first", "second"), [(1, 100), (100, 1), (0.1, 10), (100, 850)])
def test_files_on_two_scales_are_not_pooled(write, first, second):
    halves = (LOANS[:200].assign(score=LOANS.score * first), LOANS[200:].assign(score=LOANS.score * second))
    files = [write(half.to_csv(index=False), f"{at}.csv") for at, half in enumerate(halves)]
    with pytest.raises(InputError, match=r"\.csv”, so they seem to be on different scales"):
        evenhand.audit(files, **SCORED)
    with pytest.raises(InputError, match="different scales"):
        evenhand.similar(files, score="score", features=["id"], lipschitz=1)
    assert evenhand.audit(files, insist=True, **SCORED).table.people.sum() == len(LOANS)


def test_nor_are_they_once_joined():
    with pytest.raises(InputError, match="run from 0 to 1, and others up to"):
        evenhand.audit(LOANS.assign(score=LOANS.score * np.repeat([1, 100], 200)), **SCORED)


def test_one_scale_may_be_skewed_and_cut_into_files(write):
    scores = np.sort(np.random.default_rng(1).lognormal(1, 1.5, 4000)).round(2)
    table = pd.DataFrame({"sex": ["F", "M"] * 2000, "score": scores})
    files = [write(half.to_csv(index=False), f"{at}.csv") for at, half in enumerate((table[:2000], table[2000:]))]
    assert evenhand.audit(files, groups="sex", score="score", approve_at=5).table.people.sum() == len(table)


@pytest.mark.parametrize("holder", [str, duckdb.read_parquet])
@pytest.mark.parametrize("kind", [pl.Float64, pl.Float32])
def test_nan_in_parquet_is_missing_though_its_statistics_leave_it_out(tmp_path, holder, kind):
    table = pl.from_pandas(LOANS.assign(score=LOANS.score.mask(LOANS.id % 50 == 0)), nan_to_null=False)
    table.cast({"score": kind}).write_parquet(path := tmp_path / "t.parquet")
    assert evenhand.audit(holder(str(path)), **SCORED).to_dict()["rows"]["left_out"] == {"missing_score": 8}
    pay = {"groups": "sex", "amount": "id", "better": "higher", "control": "score", "reference": "sex=F"}
    ours, theirs = (evenhand.audit_amounts(one, **pay).to_dict() for one in (holder(str(path)), table))
    gaps = (one["breakdowns"][0]["groups"][1]["adjusted"]["gap"] for one in (ours, theirs))
    assert dict(next(gaps)) == pytest.approx(next(gaps))


@pytest.mark.usefixtures("size")
def test_ids_that_excel_rounded_name_nobody(write, tmp_path):
    path = write(LOANS.assign(id=[f"{202400000000 + 9001 * at:.5E}" for at in LOANS.id]).to_csv(index=False))
    policy = fit_policy(LOANS, outcome="repaid", criterion="demographic_parity", in_sample=True, **SCORED).policy
    for run in (
        lambda: evenhand.audit(path, id="id", **SCORED),
        lambda: evenhand.audit_pairs(path, pair="id", groups="sex", approved="repaid"),
        lambda: evenhand.audit_ranking(path, groups="sex", query="id", rank="score"),
        lambda: apply_policy(policy, path, id="id", out=tmp_path / "o.csv"),
        lambda: evenhand.assign(Pasted("id,1st choice\n2.024E+11,A\n2.024E+11,B\n"), repeats="last"),
    ):
        with pytest.raises(InputError, match="a spreadsheet has rounded"):
            run()


@pytest.mark.usefixtures("size")
def test_a_second_header_in_another_order_is_no_row(write, count):
    with pytest.raises(InputError, match=r"Line 4 .* another order"):
        count(write("g,d,e\na,1,0\nb,0,1\ng,e,d\na,0,1\nb,1,0\n"), where="g=a,b")


@pytest.mark.parametrize("mangled", ["05.Tem", "2026-07-05", "Jul-05"])
def test_numbers_that_became_dates_are_no_labels(mangled):
    hours = [mangled if at % 9 == 0 else f"{at % 40 + 1}.{at % 7}0" for at in range(400)]
    with pytest.raises(InputError, match="taken numbers for dates"):
        evenhand.proxies(LOANS.assign(hours=hours), groups="sex")


@pytest.mark.parametrize("heading", ["Zeitstempel", "Gönderim tarihi", "inserted_at"])
@pytest.mark.parametrize(("clock", "names"), [("", "Name"), (" 09:15:07", "Name"), (" 09:15:07", "Öğrenci")])
def test_a_time_stamp_under_any_heading_is_nobody(heading, clock, names):
    rows = ["Ann,Bio,Alg", "Ben,Bio,Chem", "Ann,Alg,Bio"]
    text = f"{heading},{names},1st choice,2nd choice\n" + "".join(
        f"2{at}.09.2026{clock},{row}\n" for at, row in enumerate(rows)
    )
    assert evenhand.assign(Pasted(text), repeats="last").allocation == {"Ann": ("Alg",), "Ben": ("Bio",)}


def test_a_team_is_not_taken_for_its_members():
    text = "Team,Name,1st choice\nRed,Ann,Bio\nRed,Ben,Alg\nBlue,Cem,Art\n"
    with pytest.raises(InputError, match="could name the people"):
        evenhand.assign(Pasted(text), repeats="last")
    assert list(evenhand.assign(Pasted(text), person="Name").allocation) == ["Ann", "Ben", "Cem"]


VALUES = pd.DataFrame({"name": ["Ann", "Ben", "Cem"], "Car": [90, 45, 120], "Vase": [30, 40, 15], "Rug": [5, 60, 20]})


@pytest.mark.parametrize(
    "frame",
    [
        VALUES.iloc[[2, 0, 1]],
        VALUES.set_index("name"),
        VALUES.set_index("name").rename_axis(None),
        VALUES.set_index("name").rename_axis("cousin"),
        VALUES.drop(columns="name").set_axis([17, 4, 9]),
    ],
)
def test_a_frames_index_is_read_the_same_from_parquet(frame, tmp_path):
    frame.to_parquet(path := tmp_path / "t.parquet")
    found = evenhand.divide(path)
    assert found.instance.goods == ("Car", "Vase", "Rug")
    assert found.allocation == evenhand.divide(frame).allocation


def test_an_index_that_became_a_column_is_no_good():
    assert evenhand.divide(Pasted(VALUES.iloc[[2, 0, 1]].reset_index().to_csv())).instance.goods == (
        "Car",
        "Vase",
        "Rug",
    )


def test_a_first_column_of_times_is_a_chore():
    found = evenhand.chores(Pasted("Cook,Bins,person\n90 min,5 min,Ann\n45 min,60 min,Ben\n"))
    assert found.allocation == {"Ann": ("Bins",), "Ben": ("Cook",)}


@pytest.mark.parametrize("nothing", ["\\N", "#N/A", "#YOK", "<NA>", "0"])
def test_a_programs_word_for_nothing_is_no_place(nothing):
    found = evenhand.assign(Pasted(f"Name;1st choice;2nd choice\nAnn;Alg;{nothing}\nBen;Alg;Bio\n"))
    assert found.instance.goods == ("Alg", "Bio")


def test_an_allocation_does_not_replace_a_long_table_of_values(write):
    table = evenhand.divide(VALUES).table
    path = write(VALUES.melt("name").set_axis(list(table.columns), axis=1).to_csv(index=False))
    with pytest.raises(InputError, match="is kept"):
        table.check(path)
    assert table.holds(write("person,good,value\nAnn,Car,3\nBen,Vase,4\nBen,Rug,1\n"))


def test_a_formula_that_was_saved_as_zero_is_no_zero(tmp_path):
    table = LOANS.assign(pay=[40_000, "=E2"] * 200)
    table.to_excel(path := tmp_path / "t.xlsx", index=False, engine="xlsxwriter")
    with pytest.raises(InputError, match="no saved result"):
        evenhand.audit_amounts(path, groups="sex", amount="pay", better="higher")
    with pytest.raises(InputError, match="no saved result"):
        reweigh_table(path, groups="sex", outcome="repaid", out=tmp_path / "o.csv")
    assert evenhand.audit(path, **SCORED).table.people.sum() == len(LOANS)


@pytest.mark.parametrize("nothing", ["NA", "NULL", "\\N", "."])
def test_a_programs_word_for_nothing_is_no_class_list_or_id(nothing, tmp_path):
    grades = np.array(["low", "mid", "high"])[LOANS.id % 3]
    table = LOANS.assign(guess=grades, grade=np.where(LOANS.id % 4, grades, nothing), rank=LOANS.id // 3 + 1)
    classes = {"groups": "sex", "predicted": "guess", "actual": "grade"}
    for run, options in (
        (evenhand.audit_classes, classes),
        (evenhand.audit_ranking, {"groups": "sex", "query": "grade", "rank": "rank"}),
    ):
        with pytest.raises(InputError, match="would count as a value like the others"):
            run(table, **options)
    groups = evenhand.audit_classes(table, missing=f"grade={nothing}", **classes).to_dict()["breakdowns"][0]["groups"]
    assert [group["accuracy"]["value"] for group in groups] == [1, 1]
    table = LOANS.assign(id=LOANS.id.astype(str).where(LOANS.id % 4 > 0, nothing))
    assert evenhand.audit(table, id="id", **SCORED).table.persons == pytest.approx(len(LOANS))
    policy = fit_policy(LOANS, outcome="repaid", criterion="demographic_parity", in_sample=True, **SCORED).policy
    with pytest.raises(InputError, match="An id is empty"):
        apply_policy(policy, table, id="id", out=tmp_path / "o.csv")


@pytest.mark.parametrize("nothing", ["NA", "0000-00-00"])
def test_a_control_of_dates_may_have_gaps(nothing):
    def gap(marker):
        hired = [f"{1990 + at % 31}-0{at % 9 + 1}-1{at % 7}" if at % 50 else marker for at in range(400)]
        found = evenhand.audit_amounts(
            LOANS.assign(hired=hired), groups="sex", amount="score", better="higher", control="hired", reference="sex=F"
        )
        return found.to_dict()["breakdowns"][0]["groups"][1]["adjusted"]["gap"]["value"]

    assert gap(nothing) == pytest.approx(gap(""))


def test_a_parquet_copy_keeps_its_time_zone_and_its_numbered_index(tmp_path):
    table = LOANS.drop(columns="id").assign(day=pd.Timestamp("2024-01-01", tz="Europe/Istanbul"))
    table.set_axis(pd.RangeIndex(7, 807, 2, name="id")).to_parquet(path := tmp_path / "t.parquet")
    reweigh_table(path, groups="sex", outcome="repaid", id="id", out=(out := tmp_path / "o.parquet"))
    copy = pd.read_parquet(out)
    assert (str(copy.day[0]), list(copy.id)) == ("2024-01-01 00:00:00+03:00", list(range(7, 807, 2)))


def test_a_copy_of_typed_cells_keeps_codes_and_truths(write, tmp_path):
    rows = [{"sex": "FM"[at % 2], "repaid": at % 3 == 0, "grade": f"1.{9 + at % 3}"} for at in range(12)]
    path = write("".join(f"{json.dumps(row)}\n" for row in rows), "t.jsonl")
    reweigh_table(path, groups="sex", outcome="repaid", out=(out := tmp_path / "o.jsonl"))
    assert pl.read_ndjson(out).drop("weight").to_dicts() == rows


def test_a_guarded_minus_sign_is_a_number():
    assert evenhand.tables.parse_numbers(["'-7222.50", "3"]) == [-7222.5, 3]


def test_an_id_that_lost_digits_as_a_float_names_nobody(write):
    path = write(LOANS.assign(id=1e17 + LOANS.id).to_csv(index=False))
    with pytest.raises(InputError, match="has rounded"):
        evenhand.audit(path, id="id", **SCORED)


def test_a_formula_without_a_result_is_no_feature(tmp_path):
    LOANS.assign(hours="=A2*2").to_excel(path := tmp_path / "t.xlsx", index=False, engine="openpyxl")
    with pytest.raises(InputError, match="no saved result"):
        evenhand.proxies(path, groups="sex")


@pytest.mark.parametrize("none", ["01/01/00", "12/30/99", "12/31/49"])
def test_a_stand_in_with_a_short_year_passes_no_stage(none):
    hired = [f"{at % 12 + 1:02}/{at % 28 + 1:02}/24" if at % 3 else none for at in range(90)]
    with pytest.raises(InputError, match=f"“{none}” is neither"):
        evenhand.audit_funnel({"g": ["F", "M"] * 45, "s": [1] * 90, "hired": hired}, groups="g", stage=["s", "hired"])


def test_old_dates_pass_a_stage():
    hired = [f"{1962 + at % 60}-03-20" if at % 3 else "" for at in range(90)]
    table = {"g": ["F", "M"] * 45, "s": [1] * 90, "hired": hired}
    found = evenhand.audit_funnel(table, groups="g", stage=["s", "hired"], negative="hired=")
    assert [row["passed"] for row in found.to_records() if row["stage"] == "hired"] == pytest.approx([2 / 3, 2 / 3])


@pytest.mark.usefixtures("size")
@pytest.mark.parametrize("step", [1, -1])
def test_thousands_in_one_file_are_no_decimals_beside_another(write, step):
    table = LOANS.assign(income=30_007 + 131 * LOANS.id)
    dotted = table[200:].assign(income=table.income.map("{:,}".format).str.replace(",", "."))
    files = [write(half.to_csv(index=False), f"{at}.csv") for at, half in enumerate((table[:200], dotted))]
    with pytest.raises(InputError, match=r"1\.csv.*could have decimals or thousands"):
        evenhand.audit(files[::step], groups="sex", approved="repaid", control="income")


def test_a_small_file_on_another_scale_is_seen(write):
    small = LOANS[:8].assign(score=LOANS.score * 100, id=LOANS.id + 400)
    with pytest.raises(InputError, match="different scales"):
        evenhand.audit([write(one.to_csv(index=False), f"{len(one)}.csv") for one in (LOANS, small)], **SCORED)


def test_the_approved_and_the_declined_may_have_a_file_each(write):
    halves = (LOANS[:200].assign(score=LOANS.score * 12), LOANS[200:].assign(score=80 + LOANS.score * 9))
    files = [write(half.to_csv(index=False), f"{at}.csv") for at, half in enumerate(halves)]
    assert evenhand.audit(files, **SCORED | {"approve_at": 50}).table.people.sum() == len(LOANS)


@pytest.mark.parametrize(
    "spell", [lambda minutes: f"{minutes // 60}:{minutes % 60:02}", lambda minutes: pd.Timedelta(minutes=minutes)]
)
def test_a_duration_is_a_number_of_hours(spell):
    minutes = 1200 + 5 * LOANS.id + 600 * (LOANS.sex == "M")

    def figures(hours):
        table = LOANS.drop(columns="id").assign(hours=hours)
        pay = evenhand.audit_amounts(
            table, groups="sex", amount="score", better="higher", control="hours", reference="sex=F"
        )
        (proxy,) = evenhand.proxies(table, groups="sex", features="hours").to_records()
        return pay.to_dict()["breakdowns"][0]["groups"][1]["adjusted"]["gap"]["value"], proxy["auc"]

    assert figures(minutes.map(spell)) == pytest.approx(figures(minutes / 60))


@pytest.mark.parametrize("mark", [",", ".", " "])
def test_an_id_in_thousands_draws_the_same_lot(mark):
    ids = LOANS.id + 10_000
    policy = fit_policy(
        LOANS.round(1), outcome="repaid", criterion="demographic_parity", tolerance=0, in_sample=True, **SCORED
    ).policy
    plain, grouped = (
        decide(policy, LOANS.round(1).assign(id=own), id="id")
        for own in (ids, ids.map("{:,}".format).str.replace(",", mark))
    )
    assert ((plain.probability > 0) & (plain.probability < 1)).sum() > 10
    assert (plain.decision == grouped.decision).all()


def test_a_baseline_that_spells_a_feature_another_way_raises_no_alarm():
    log = LOANS.assign(
        day=[f"2024-0{at // 100 + 1}-1{at % 10}" for at in range(400)], intake=["2023-01-15"] * 399 + ["2023-09-15"]
    )
    options = {"time": "day", "every": "month", "groups": "sex", "approved": "repaid", "features": "intake"}
    with pytest.raises(InputError, match="No value of “intake” is in both"):
        evenhand.monitor(log, baseline=log.replace({"2023-01-15": "15/01/2023", "2023-09-15": "15/09/2023"}), **options)
    assert evenhand.monitor(
        log, baseline=log.replace({"2023-01-15": "2022-01-15", "2023-09-15": "2022-09-15"}), **options
    ).alarms


def test_a_code_does_not_hide_a_files_decimal_comma(write, tmp_path):
    rows = "".join(f"{'FM'[at % 2]};{int(at % 3 > 0)};2.10;0,24\n" for at in range(12))
    reweigh_table(
        write(f"sex;repaid;code;income\n{rows}"), groups="sex", outcome="repaid", out=(out := tmp_path / "o.jsonl")
    )
    assert pl.read_ndjson(out).row(0)[2:4] == ("2.10", 0.24)


@pytest.mark.usefixtures("size")
def test_two_offices_each_keep_their_own_thousands(write):
    table = LOANS.assign(pay=48_001 + 37 * LOANS.id)
    written = table.assign(pay=table.pay.map("{:,}".format))
    german = written[200:].assign(pay=written.pay.str.replace(",", ".")).to_csv(index=False, sep=";", decimal=",")
    files = [write(written[:200].to_csv(index=False), "ny.csv"), write(german, "munich.csv")]
    options = {"groups": "sex", "amount": "pay", "better": "higher"}
    groups = evenhand.audit_amounts(files, **options).to_dict()["breakdowns"][0]["groups"]
    assert [group["mean"]["value"] for group in groups] == pytest.approx(table.groupby("sex").pay.mean().tolist())
    for mark in ("point", "comma"):
        with pytest.raises(InputError, match="cannot fit both"):
            evenhand.audit_amounts(files, decimal=mark, **options)


def test_quoted_decimal_commas_put_a_files_points_in_doubt(write):
    path = write(LOANS.assign(pay=[f"{48 + at % 9}.{at + 101}" for at in range(400)]).to_csv(index=False, decimal=","))
    with pytest.raises(InputError, match="more than one way"):
        evenhand.labels(path, groups="sex", score="score", measure="pay")


def test_a_formula_that_is_shared_along_a_row_has_no_result_either(tmp_path):
    LOANS[:40].assign(base="=A2", pay="=B2").to_excel(made := tmp_path / "made.xlsx", index=False, engine="openpyxl")
    with zipfile.ZipFile(made) as old, zipfile.ZipFile(path := tmp_path / "t.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<f>B2</f>", b'<f t="shared" si="0"/>'))
    with pytest.raises(InputError, match="no saved result"):
        evenhand.audit_amounts(path, groups="sex", amount="pay", better="higher")


def months_in_istanbul():
    days = pd.date_range("2024-01-01", periods=4, freq="MS", tz="Europe/Istanbul").repeat(100)
    return LOANS.assign(day=days.tz_convert("UTC"))


def first_period(table, **options):
    found = evenhand.monitor(table, time="day", every="month", **SCORED, **options)
    return found.to_dict()["periods"][0]["period"]


@pytest.mark.parametrize("int96", [True, False])
def test_another_zones_midnights_do_not_move_back_a_month(tmp_path, int96):
    table = pa.Table.from_pandas(months_in_istanbul()).replace_schema_metadata()
    pq.write_table(table, path := tmp_path / "a.parquet", use_deprecated_int96_timestamps=int96, store_schema=False)
    with pytest.raises(InputError, match="midnight in a zone east of UTC"):
        first_period(path)
    assert [first_period(path, timezone=zone) for zone in ("Europe/Istanbul", "UTC")] == ["2024-01-01", "2023-12-01"]


@pytest.mark.usefixtures("size")
@pytest.mark.parametrize("null", ["NULL", "\\N", "#N/A"])
def test_an_exports_null_is_no_group(write, null):
    path = write(LOANS.assign(sex=LOANS.sex.mask(LOANS.id % 10 == 0, null)).to_csv(index=False))
    with pytest.raises(InputError, match="would count as a value like the others"):
        evenhand.audit(path, **SCORED)
    assert [row["n"] for row in evenhand.audit(path, missing=[null], **SCORED).to_records()] == [160, 200, 40]


def test_rounded_ids_are_refused_once_they_are_numbers():
    with pytest.raises(InputError, match="a spreadsheet has rounded"):
        evenhand.audit(LOANS.assign(id=2.039e11 + 1e6 * (LOANS.id % 4)), id="id", **SCORED)


@pytest.mark.usefixtures("size")
def test_a_consoles_rule_is_nobody(write):
    header, *rows = LOANS.to_csv(index=False).splitlines()
    found = evenhand.audit(write("\n".join([header, "--,---,-----,------", *rows])), **SCORED)
    assert found.to_records() == evenhand.audit(LOANS, **SCORED).to_records()


@pytest.mark.parametrize("code", [-999, -1])
def test_a_negative_code_is_no_salary(code):
    table = LOANS.assign(pay=(20_000 + 150 * LOANS.id).mask(LOANS.id % 50 == 0, code))
    with pytest.raises(InputError, match=f"“{code}”, far from all its other numbers"):
        evenhand.audit_amounts(table, groups="sex", amount="pay", better="higher")


def test_pandas_bands_keep_their_labels_in_parquet(tmp_path):
    table = LOANS.assign(sex=pd.arrays.IntervalArray.from_tuples([(0, 25), (25, 40)] * 200))
    table.to_parquet(path := tmp_path / "a.parquet")
    assert evenhand.audit(path, **SCORED).to_records() == evenhand.audit(table, **SCORED).to_records()


def test_only_the_last_ending_names_the_format(write):
    assert evenhand.audit(write(LOANS.to_csv(index=False), "a.jsonl.csv"), **SCORED).to_dict()["rows"]["used"] == 400


def halves(write, first, second):
    table = LOANS.assign(hours=LOANS.id // 2 % 2)
    return [
        write(half.assign(hours=half.hours.map(dict(enumerate(spelled)))).to_csv(index=False), f"{at}.csv")
        for at, (half, spelled) in enumerate([(table[:200], first), (table[200:], second)])
    ]


TWINS = [
    (["False", "True"], ["0", "1"]),
    (["False", "True"], ["f", "t"]),
    (["False", "True"], ["YANLIŞ", "DOĞRU"]),
    (["1", "0.5"], ["1", "0,5"]),
    (["1", "0.5"], ["1.00", "0.50"]),
    (["1", "0.5"], ["1", "50%"]),
    (["7", "0610"], ["7", "610"]),
    (["7", "1000"], ["7", '="1000"']),
    (["7", "10000"], ["7", "1e4"]),
    (["x", "2024-01-15"], ["x", "15.01.2024"]),
]


@pytest.mark.usefixtures("size")
@pytest.mark.parametrize(("first", "second"), [*TWINS, (["part", "full"], ["PT", "FT"])])
def test_a_filter_drops_no_file_for_its_spelling(write, first, second):
    files = halves(write, first, second)
    with pytest.raises(InputError, match="spelled another way"):
        evenhand.audit(files, where={"hours": first[1]}, **SCORED)
    assert evenhand.audit(files, where={"hours": [first[1], second[1]]}, **SCORED).to_dict()["rows"]["used"] == 200


@pytest.mark.parametrize(("first", "second"), TWINS)
@pytest.mark.parametrize(
    "job",
    [
        lambda files: evenhand.audit(files, **SCORED | {"groups": "hours"}),
        lambda files: evenhand.audit(files, control="hours", **SCORED),
    ],
)
def test_two_programs_spellings_make_no_further_group(write, first, second, job):
    with pytest.raises(InputError, match="would count as different values"):
        job(halves(write, first, second))


def test_nor_a_further_value_of_a_feature(write):
    with pytest.raises(InputError, match="would count as different values"):
        evenhand.proxies(halves(write, *TWINS[0]), groups="sex")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["North", "North"], ["South", "South"]),
        (["0", "1"], ["N", "1"]),
        (["x", "01/02/2024"], ["x", "02/01/2024"]),
        (["01", "1"], ["1", "2"]),
    ],
)
def test_files_may_each_have_values_of_their_own(write, first, second):
    files = halves(write, first, second)
    assert evenhand.audit(files, where={"hours": first[0]}, control="hours", **SCORED).to_records()


def test_leading_zeros_change_no_lot():
    assert draws(["00004001", "0"], 0).tolist() == draws(["4001", "00"], 0).tolist()
    assert draws(["00004001"], 0, "sha256/1") != draws(["4001"], 0, "sha256/1")


@pytest.mark.parametrize("spell", ["202403{:02}".format, lambda day: str(1709251200000 + 86_400_000 * day)])
def test_a_stages_date_may_be_bare_digits(spell):
    hired = [spell(at % 28 + 1) if at % 3 else "" for at in range(90)]
    table = {"sex": ["F", "M"] * 45, "screened": ["yes"] * 90, "hired": hired}
    found = evenhand.audit_funnel(table, groups="sex", stage=["screened", "hired"], negative="hired=")
    assert [row["passed"] for row in found.to_records() if row["stage"] == "hired"] == pytest.approx([2 / 3, 2 / 3])


def test_a_small_table_is_one_file(write):
    with pytest.raises(InputError, match="several files"):
        read_grid([write("a,b\nx,1\n", "a.csv"), write("a,b\ny,2\n", "b.csv")])


@pytest.mark.parametrize(
    ("first", "second"),
    [*TWINS, (["7", "1074"], ["7", "1,074"]), (["x", "2024-05-01"], ["x", "2024-05-01 00:00:00"])],
)
def test_nor_a_further_class_or_a_further_group_of_merged_counts(write, first, second):
    files = halves(write, first, second)
    with pytest.raises(InputError, match="would count as different values"):
        evenhand.audit_classes(files, groups="sex", predicted="hours")
    spec = CountSpec.from_options(groups="hours", approved="repaid")
    with pytest.raises(InputError, match="would count as different values"):
        merge_counts([count_table(file, spec) for file in files])


def test_a_baselines_empty_cell_is_not_followed_by_a_rise_of_na():
    table = months_in_istanbul().assign(dept=["A", "B", "A", None, "B"] * 80)
    with pytest.raises(InputError, match="“NA”, which would count as a value"):
        first_period(table.fillna({"dept": "NA"}), baseline=table, features="dept", timezone="UTC")


def test_a_databases_zero_is_no():
    table = LOANS.assign(repaid=LOANS.repaid.map({True: "1.0000000000", False: "0E-10"}))
    found = [evenhand.audit(one, groups="sex", approved="repaid").to_records() for one in (table, LOANS)]
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "job",
    [
        lambda files: evenhand.audit(files, id="id", **SCORED),
        lambda files: evenhand.audit_pairs(files, pair="id", groups="sex", score="score"),
    ],
)
def test_ids_that_lost_their_zeros_in_one_file_are_not_new_people(write, job):
    first, second = (LOANS[LOANS.sex == sex].assign(id=range(1, 201)) for sex in "FM")
    texts = first.assign(id=first.id.map("{:06}".format)).to_csv(index=False), second.to_csv(index=False)
    with pytest.raises(InputError, match="would count as different values"):
        job(list(map(write, texts, ["a.csv", "b.csv"])))


def test_null_is_no_department_to_be_alike_in():
    with pytest.raises(InputError, match="“NULL”, which would count as a value"):
        evenhand.similar(LOANS.assign(dept=["A", "B", "NULL", "A"] * 100), score="score", features="dept")


def test_a_null_that_is_read_as_empty_means_what_empty_cells_mean():
    ticks = {"groups": "sex", "approved": "repaid=yes", "negative": "repaid="}
    found = [
        evenhand.audit(LOANS.assign(repaid=LOANS.repaid.map({True: "yes", False: no})), missing=["NULL"], **ticks)
        for no in ("", "NULL")
    ]
    assert found[0].to_records() == found[1].to_records()


def test_the_first_of_july_is_no_spelling_of_the_seventh_of_january(write):
    assert evenhand.audit(halves(write, ["x", "7.01.2024"], ["x", "1.07.2024"]), control="hours", **SCORED).to_records()


@pytest.mark.usefixtures("size")
def test_excels_padded_dash_is_zero(write):
    hours = (LOANS.id % 30).mask(LOANS.id % 3 == 0, 0)
    texts = (
        LOANS.assign(hours=one).to_csv(index=False) for one in (hours, hours.map(" {} ".format).replace(" 0 ", " -   "))
    )
    clean, dashed = (
        evenhand.audit(write(text, f"{at}.csv"), control="hours", **SCORED).to_dict()["breakdowns"][0]["adjusted"]
        for at, text in enumerate(texts)
    )
    assert dashed[0]["gap"]["value"] == pytest.approx(clean[0]["gap"]["value"])
    assert dashed[0]["people"] == clean[0]["people"]


@pytest.mark.parametrize("name", ["copy.xlsx", "copy.jsonl", "copy.csv"])
def test_a_table_in_two_formats_does_not_count_twice(write, tmp_path, name):
    copy, table = tmp_path / name, LOANS.assign(day=pd.date_range("1999-06-01", periods=400))
    save = {
        ".xlsx": table.to_excel,
        ".jsonl": lambda path: table.assign(day=table.day.astype("M8[ms]").astype("int64")).to_json(
            path, orient="records", lines=True
        ),
        ".csv": lambda path: table.to_csv(path, sep=";", decimal=",", index=False),
    }
    save[copy.suffix](copy)
    with pytest.raises(InputError, match="everybody would count twice"):
        evenhand.audit([write(table.to_csv(index=False)), copy], **SCORED)
    longer = pd.concat([table, table[:1].assign(id=400)]).to_csv(index=False)
    assert evenhand.audit([write(longer, "longer.csv"), copy], **SCORED, insist=True).to_records()


def test_a_few_dated_offers_are_no_pivot(write):
    offers = [f"2024-03-{at // 6 + 1:02}" if at % 6 == 0 else "" for at in range(60)]
    path = write(LOANS[:60].assign(screened="yes", offer=offers).to_csv(index=False))
    assert evenhand.audit_funnel(path, groups="sex", stage=["screened", "offer"], negative="offer=").to_records()


def test_a_cells_comment_keeps_an_earlier_output(tmp_path):
    options = {"groups": "sex", "outcome": "repaid", "out": tmp_path / "o.xlsx"}
    reweigh_table(LOANS, **options)
    (book := openpyxl.load_workbook(options["out"])).active["A2"].comment = openpyxl.comments.Comment("Check", "R")
    book.save(options["out"])
    with pytest.raises(InputError):
        reweigh_table(LOANS, **options)


def test_a_column_that_is_not_read_hides_no_copy(write, tmp_path):
    table = LOANS.assign(branch="A", rate=0.0595, at=pd.Timestamp("2024-01-01 10:00:00.123456"))
    table.to_excel(copy := tmp_path / "a.xlsx", index=False)
    with pytest.raises(InputError, match="everybody would count twice"):
        evenhand.audit([write(table.assign(rate="5.95%").to_csv(index=False)), copy], **SCORED)


def test_two_quiet_days_may_be_alike(write):
    days = [write(f"sex,hired\nF,1\nM,{at % 2}\nM,0\n", f"{at}.csv") for at in range(30)]
    assert evenhand.audit(days, groups="sex", approved="hired").to_dict()["rows"]["used"] == 90


@pytest.mark.usefixtures("size")
@pytest.mark.parametrize("null", ["(null)", "[NULL]", "<null>", "#NULL!"])
def test_a_consoles_null_is_not_one_person(write, null):
    path = write(LOANS.assign(id=LOANS.id.astype(str).mask(LOANS.id < 100, null)).to_csv(index=False))
    groups = evenhand.audit(path, id="id", **SCORED).to_dict()["breakdowns"][0]["groups"]
    assert [group["persons"] for group in groups] == [200, 200]


def test_a_copy_in_parquet_may_have_no_other_columns(write, tmp_path):
    (table := LOANS[["sex", "score"]]).to_parquet(copy := tmp_path / "a.parquet")
    with pytest.raises(InputError, match="everybody would count twice"):
        evenhand.audit([write(table.to_csv(index=False)), copy], **SCORED)


HOURS = pd.to_timedelta(RNG.integers(1, 9000, 400), "min")
# Late on the last day of a month in UTC, and in the next month in Istanbul.
STAMPS = pd.date_range("2024-01-31 21:30", periods=400, freq="7h", tz="UTC").tz_convert("Europe/Istanbul")


@pytest.mark.parametrize("unit", ["ms", "us", "ns"])
@pytest.mark.parametrize("writer", ["polars", "arrow"])
def test_arrows_durations_and_zones_survive_parquet(tmp_path, writer, unit):
    frame = pl.from_pandas(LOANS.assign(wait=HOURS, at=STAMPS)).cast({"wait": pl.Duration(unit)})
    path = tmp_path / "in.parquet"
    frame.write_parquet(path) if writer == "polars" else pq.write_table(frame.to_arrow(), path)
    saved, plain = (
        evenhand.monitor(table, time="at", every="month", features="wait", **SCORED).to_records()
        for table in (path, LOANS.assign(wait=HOURS / pd.Timedelta("1h"), at=STAMPS.tz_localize(None)))
    )
    for key in ("n", "value"):
        assert [row[key] for row in saved] == pytest.approx([row[key] for row in plain])


def test_a_table_that_runs_on_in_a_second_sheet_is_not_half_read(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "in.xlsx") as book:
        LOANS[:300].to_excel(book, sheet_name="Export", index=False)
        LOANS[300:].to_excel(book, sheet_name="Export (2)", index=False, header=False)
    with pytest.raises(InputError, match=r"run on in the sheet “Export \(2\)”"):
        evenhand.audit(path, **SCORED)
    assert evenhand.audit(path, sheet="Export", **SCORED).table.rows.used == 300


def test_a_sheet_of_figures_is_no_further_row(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "in.xlsx") as book:
        LOANS.to_excel(book, sheet_name="Loans", index=False)
        pd.DataFrame([["Applicants", 400, 0.5], ["Women", 200, 0.5]]).to_excel(book, index=False, header=False)
    assert evenhand.audit(path, **SCORED).table.rows.used == 400


@pytest.mark.parametrize("as_frame", [False, True])
def test_a_bare_sum_at_the_foot_is_no_applicant(write, as_frame):
    table = LOANS[["id", "sex"]].assign(hired=np.where(LOANS.repaid, "x", ""), pay=range(100, 500))
    ticks = {"groups": "sex", "approved": "hired=x", "negative": "hired="}

    def saved(pay):
        path = write(table.to_csv(index=False) + f",,,{pay}\n")
        return pd.read_csv(path) if as_frame else path

    with pytest.raises(InputError, match="row of totals"):
        evenhand.audit(saved(table.pay.sum()), **ticks)
    assert evenhand.audit(saved(650), **ticks).table.rows.used == 401


@pytest.mark.parametrize("form", ["{},0", "{},00", "{}.00"])
def test_an_id_with_a_formats_decimals_is_the_same_person(tmp_path, form):
    table = LOANS.assign(id=[(form if at < 200 else "{}").format(1000 + at % 200) for at in range(400)])
    table.to_parquet(path := tmp_path / "in.parquet")
    assert [evenhand.audit(one, id="id", **SCORED).table.persons for one in (table, path)] == [200, 200]


def test_a_pair_typed_in_wide_digits_stays_a_pair():
    table = pd.DataFrame({"pair": [str(at // 2) for at in range(80)], "sex": ["F", "M"] * 40, "ok": LOANS.repaid[:80]})
    wide = table.assign(pair=["\uff10", *table.pair[1:]])
    found = [evenhand.audit_pairs(one, pair="pair", groups="sex", approved="ok").to_dict() for one in (table, wide)]
    assert found[0]["criteria"] == found[1]["criteria"]


@pytest.mark.parametrize("mark", "-∅¤")
def test_a_consoles_mark_for_an_empty_cell_is_no_group_or_class(mark):
    table = LOANS.assign(kind=["a", "b", "a", mark] * 100)
    with pytest.raises(InputError, match="the value is missing"):
        evenhand.audit(table, **SCORED | {"groups": "kind"})
    with pytest.raises(InputError, match="the value is missing"):
        evenhand.audit_classes(table, groups="sex", predicted="kind")


def test_a_minus_beside_a_plus_is_a_group():
    table = LOANS.assign(sex=["+", "-"] * 200)
    assert len(evenhand.audit(table, **SCORED).to_dict()["breakdowns"][0]["groups"]) == 2


def test_psqls_rule_is_no_row(write):
    path = write(" sex | ok\n-----+----\n F   | 1\n M   | 0\n")
    assert evenhand.audit(path, groups="sex", approved="ok").table.rows.read == 2


def test_sparks_defaults_get_a_remedy_that_fits(write, tmp_path):
    with pytest.raises(InputError, match="as Spark writes by default"):
        evenhand.audit(write('sex,ok,note\nF,1,"said \\"fine\\""\nM,0,\n'), groups="sex", approved="ok")
    (folder := tmp_path / "out").mkdir()
    (folder / "part-0.json").write_text('{"sex": "F", "ok": 1}\n')
    with pytest.raises(InputError, match=r"\*\.json"):
        evenhand.audit(folder, groups="sex", approved="ok")


def test_a_comma_separated_turkish_file_has_no_decimal_points_by_custom(write):
    rows = "".join(f'{"FM"[at % 2]},{at // 2 % 2},"75.423,{at:02}",{50 + at}.316\n' for at in range(40))
    path, job = write("sex,ok,pay,bonus\n" + rows), {"groups": "bonus", "bands": "bonus=70", "approved": "ok"}
    with pytest.raises(InputError, match="decimals or thousands"):
        evenhand.audit(path, **job)
    assert len(evenhand.audit(path, decimal="point", **job).to_dict()["breakdowns"][0]["groups"]) == 2


def test_decimals_that_a_spreadsheet_took_for_thousands_are_refused(tmp_path):
    opened = [392 + at if at % 10 else f"0.{70 + at % 9}" for at in range(400)]
    LOANS.assign(debt=opened).to_excel(path := tmp_path / "in.xlsx", index=False)
    with pytest.raises(InputError, match="taken decimal points for thousands"):
        evenhand.audit(path, control="debt", **SCORED)
    assert evenhand.audit(path, **SCORED).table.rows.used == 400


def test_a_time_past_midnight_in_parquet_is_named(tmp_path):
    hours = pa.array([90_000_000] * 400, pa.int32()).view(pa.time32("ms"))
    pq.write_table(pa.Table.from_pandas(LOANS).append_column("hours", hours), path := tmp_path / "in.parquet")
    with pytest.raises(InputError, match="past 24:00"):
        evenhand.audit(path, control="hours", **SCORED)


CARD = {"appeal": "Write.", "approve_at": -0.35, "factor": [{"column": "debt", "weight": -1, "average": 0.3}]}


READ_DEBTS = [
    lambda path: evenhand.audit(path, control="debt", **SCORED),
    lambda path: evenhand.audit_amounts(path, groups="sex", amount="debt", better="lower"),
    lambda path: evenhand.proxies(path, groups="sex"),
    lambda path: evenhand.notices(CARD, path, id="id"),
]


@pytest.mark.parametrize("job", READ_DEBTS)
@pytest.mark.parametrize("mark", ".,")
def test_and_so_they_are_in_the_csv_that_it_saves(write, job, mark):
    debts = [f"{at / 1000:g}".replace(".", mark) for at in np.random.default_rng(0).permutation(400) + 100]
    job(write(LOANS.assign(debt=debts).to_csv(index=False)))
    opened = [text[2:] if len(text) == len("0.392") else text for text in debts]
    with pytest.raises(InputError, match="taken decimal points for thousands"):
        job(write(LOANS.assign(debt=opened).to_csv(index=False)))


@pytest.mark.parametrize("job", READ_DEBTS)
@pytest.mark.parametrize("step", [1, 50])
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_thousands_that_a_spreadsheet_took_for_decimals_are_refused(write, tmp_path, job, step, kind):
    debts = np.random.default_rng(0).integers(500, 1600, 400) // step * step
    job(write(LOANS.assign(debt=[f"{debt:,}" for debt in debts]).to_csv(index=False)))
    opened = LOANS.assign(debt=[debt / 1000 if debt > 999 else int(debt) for debt in debts]).astype({"debt": object})
    path = tmp_path / f"opened.{kind}"
    opened.to_excel(path, index=False) if kind == "xlsx" else opened.to_csv(path, index=False)
    with pytest.raises(InputError, match="taken thousands for decimals"):
        job(path)


@pytest.mark.parametrize("form", [".3g", ".4g", ".2f"])
def test_a_skewed_measure_has_lost_no_thousands(write, form):
    debts = [format(debt, form) for debt in np.random.default_rng(0).lognormal(3, 1.4, 400).clip(1.01, 990)]
    assert READ_DEBTS[1](write(LOANS.assign(debt=debts).to_csv(index=False))).to_dict()["rows"]["used"] == 400


@pytest.mark.parametrize("job", READ_DEBTS)
@pytest.mark.parametrize("dash", [" - ", "   \u200a - "])
def test_comma_styles_dash_is_not_taken_for_an_empty_cell(write, job, dash):
    debts = [f" {1000 + 7 * at:,} " if at % 3 else dash for at in range(400)]
    with pytest.raises(InputError, match="If a dash means 0"):
        job(write(LOANS.assign(debt=debts).to_csv(index=False)))


@pytest.mark.parametrize("kind", ["parquet", "Unnamed: 0", "index"])
def test_the_row_numbers_of_joined_frames_are_no_proxy(tmp_path, kind):
    noise = np.random.default_rng(0).normal
    joined = pd.concat(pd.DataFrame({"sex": sex, "debt": noise(size=size)}) for sex, size in [("F", 200), ("M", 900)])
    if kind == "parquet":
        joined.to_parquet(path := tmp_path / "joined.parquet")
    else:
        joined.to_csv(path := tmp_path / "joined.csv", index_label=kind)
    found = evenhand.proxies(path, groups="sex").to_records()
    assert not any(column["level"] == "strong" for column in found)


def test_a_scorecard_takes_one_columns_word_for_nothing(write):
    card = CARD | {"factor": [{"column": "debt", "weight": -1, "average": 0.3, "if_empty": -1}]}
    notices = evenhand.notices(card, write("id,debt\nA,NA\nB,0.1\nC,0.2\n"), id="id", missing="debt=NA")
    assert {record["person"] for record in notices.to_records()} == {"A"}


def test_people_are_as_far_apart_by_one_and_zero_as_by_true_and_false():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"score": rng.random(60), "income": rng.normal(size=60), "cosigner": rng.random(60) < 0.2})
    found = [
        evenhand.similar(one, score="score", features=["income", "cosigner"], lipschitz=0.3).to_dict()
        for one in (table, table.astype({"cosigner": int}))
    ]
    assert found[0]["least_lipschitz"] == found[1]["least_lipschitz"]
    assert found[0]["breaking_pairs"] == found[1]["breaking_pairs"] > 0


def test_a_population_is_read_beside_its_index_and_no_flag_is_asked_for_in_vain(write):
    def population(text):
        return evenhand.audit(LOANS, population={"sex": write(text)}, **SCORED).to_dict()["breakdowns"]

    assert population(",sex,n\n0,F,1250\n1,M,980\n") == population("sex,n\nF,1250\nM,980\n")
    with pytest.raises(InputError, match="without a thousands separator"):
        population("sex;n\nF;1.250\nM;980\n")


def test_a_twin_is_reworded_after_an_escaped_line_break(write, tmp_path):
    path = write("id\tcv\n1\tIn sales.\\nShe led her team.\n", "cv.tsv")
    evenhand.twins(path, words="cv=sex-en", out=(out := tmp_path / "twins.tsv"))
    assert "In sales.\\nHe led his team." in out.read_text()


def test_a_databases_null_is_no_category_to_monitor():
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(400) // 4, "D")
    table = LOANS.assign(day=days, channel=["web", "shop", "web", "NULL"] * 100)
    with pytest.raises(InputError, match="channel=NULL"):
        evenhand.monitor(table, time="day", every="month", features="channel", **SCORED)
    evenhand.monitor(table, time="day", every="month", features="channel", missing="channel=NULL", **SCORED)


@pytest.mark.parametrize("date", ["2027-05-01", "01.05.2027", "5-Jan", "Eki.19"])
def test_a_band_that_became_a_date_is_no_group(count, date):
    table = {"g": [date, "21-40"] * 4, "d": [1, 0, 0, 1] * 2}
    with pytest.raises(InputError, match="taken a range for a date"):
        count(table)
    assert date in count(table, insist=True).groups[0].labels
