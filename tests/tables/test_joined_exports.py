"""Tables that were put together from the exports of several programs."""

from contextlib import nullcontext
from functools import partial

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import InputError
from evenhand.mitigation import reweigh_table
from evenhand.tables import merge_counts, read_dates

RNG, SIZE = np.random.default_rng(3), 200
STAFF = pd.DataFrame({"sex": ["Kadın", "Erkek"] * 100, "hired": RNG.integers(0, 2, SIZE)})
STAFF["pay"] = RNG.integers(30_000, 60_000, SIZE)
STAFF["seen"] = pd.Timestamp("2024-01-01 09:40") + pd.to_timedelta(RNG.integers(0, 300, SIZE), "D")
HIRED = {"groups": "sex", "approved": "hired"}


@pytest.mark.parametrize("marker", ["null", "nan", "NaN", ".", "undefined"])
def test_a_programs_empty_cell_is_no_group(count, marker):
    table = {"g": ["F", "M", "M", marker] * 30, "d": [1, 0, 1] * 40}
    with pytest.raises(InputError, match="would count as a value"):
        count(table)
    assert count(table, missing=marker).groups[0].labels == ("F", "M")


@pytest.mark.parametrize("page", ["cp1252", "cp1254", "cp857", "mac-turkish"])
@pytest.mark.parametrize("options", [{}, {"groups": "d", "approved": "e", "where": "g=Erkek,{}"}])
def test_two_encodings_split_no_value(count, page, options):
    names = ["Kadın".encode(own).decode(page) for own in ("cp1254", "utf-8")]
    table = {"g": [*names, "Erkek"] * 2, "d": [1, 0] * 3, "e": [1, 1, 1, 0, 0, 0]}
    with pytest.raises(InputError, match=r"another encoding|spelled another way"):
        count(table, **{key: value.format(names[0]) for key, value in options.items()})


def test_insisting_splits_no_group_by_its_encoding(count):
    with pytest.raises(InputError, match="another encoding") as refusal:
        count({"g": ["Kadın", "KadÄ±n", "Erkek"], "d": [1, 0, 1]}, insist=True)
    assert refusal.value.field == "groups"


def test_names_that_differ_in_their_accents_are_two_in_one_file(count):
    labels = ["Baş", "Başı", "Kaş", "Kas", "Göl", "Gül"]
    assert len(count({"g": labels, "d": [1, 0] * 3}).groups[0].labels) == 6


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("08:00", "08:00:00", True),
        ("10-19", "Oct-19", True),
        ("5-10", "10-May", True),
        ("Diğer", "Diger", True),
        ("R&D", "R&amp;D", True),
        ("2024-01-01", "1704067200000", True),
        ("08:00", "09:00:00", False),
        ("May-10", "Oct-05", False),
        ("5-10", "10-5", False),
    ],
)
def test_files_spell_a_value_one_way(count, write, one, other, is_same):
    files = [write(f"g,d\n{label},1\nx,0\n", f"{at}.csv") for at, label in enumerate([one, other])]
    if is_same:
        with pytest.raises(InputError, match="would count as different values"):
            count(files)
    else:
        assert len(count(files).groups[0].labels) == 3


@pytest.mark.parametrize("is_sorted", [False, True])
def test_an_export_beside_its_workbook_is_a_copy(tmp_path, is_sorted):
    STAFF.to_excel(tmp_path / "staff.xlsx", index=False)
    copy = STAFF.sort_values("pay") if is_sorted else STAFF
    copy.to_csv(tmp_path / "export.csv", index=False, sep=";", date_format="%d.%m.%Y %H:%M")
    with pytest.raises(InputError, match="exact copy"):
        evenhand.audit(str(tmp_path / "*.*"), **HIRED)


@pytest.mark.parametrize("columns", [["sex", "hired"], ["sex", "hired", "pay"]])
def test_files_with_the_same_counts_are_no_copies(tmp_path, columns):
    STAFF[columns].to_csv(tmp_path / "a.csv", index=False)
    STAFF.assign(pay=STAFF.pay + 1)[columns][::-1].to_csv(tmp_path / "b.csv", index=False)
    assert evenhand.audit(str(tmp_path / "*.csv"), **HIRED).table.people.sum() == 2 * SIZE


def test_a_stopwatchs_minutes_are_no_hours():
    def adjusted(times):
        found = evenhand.audit_amounts(STAFF.assign(t=times), groups="sex", amount="pay", better="higher", control="t")
        return found.to_dict()["breakdowns"][0]["groups"][1]["adjusted"]["gap"]["value"]

    with pytest.raises(InputError, match="both “59:10” and “1:"):
        adjusted([f"{20 + at % 40}:10" if at % 7 else f"1:{at % 60:02}:22" for at in range(SIZE)])
    of_the_day = adjusted([f"{8 + at % 9:02}:{at % 60:02}" + ":30" * (at % 7 == 0) for at in range(SIZE)])
    assert of_the_day == pytest.approx(
        adjusted([8 + at % 9 + at % 60 / 60 + (at % 7 == 0) / 120 for at in range(SIZE)])
    )


@pytest.mark.parametrize(
    ("zone", "texts"),
    [
        ("Europe/London", ["2024-03-01T00:00:00.000Z", "2024-05-31T23:00:00.000Z"]),
        ("Pacific/Auckland", ["2024-02-29 11:00:00", "2024-05-31 12:00:00"]),
    ],
)
def test_midnights_that_move_in_summer_need_their_zone(zone, texts):
    with pytest.raises(InputError, match="Name the zone"):
        read_dates(texts, "day")
    days = read_dates(texts, "day", timezone=zone).moments.astype("datetime64[D]")
    assert list(map(str, days)) == ["2024-03-01", "2024-06-01"]


@pytest.mark.parametrize("day", ["19723", "23376"])
def test_days_counted_by_r_or_sas_are_refused(day):
    with pytest.raises(InputError, match="as R and SAS do"):
        read_dates([day], "day")


def test_a_population_keeps_its_thousands(write):
    with pytest.raises(InputError, match=r"“4\.479” .* decimals or thousands"):
        evenhand.audit(STAFF, population={"sex": write("sex,n\nKadın,4.479\nErkek,528\n")}, **HIRED)


@pytest.mark.parametrize("none", ["NA", "00.00.0000"])
def test_a_funnel_names_the_marker_among_its_dates(none):
    table = STAFF.assign(met=["2024-01-10", "2024-01-11", "2024-01-12", none] * 50, hired=0)
    with pytest.raises(InputError, match=f"“{none}” is neither yes nor no"):
        evenhand.audit_funnel(table, groups="sex", stage=["met", "hired"])


@pytest.mark.parametrize("weights", [RNG.integers(50, 70, SIZE), RNG.uniform(0.5, 1.5, SIZE), [0.8, 1.3] * 100])
def test_reweighing_replaces_its_own_output_and_no_survey(tmp_path, weights):
    out, table = tmp_path / "out.csv", STAFF[["sex", "hired"]]
    for rows in (table[:150], table):
        reweigh_table(rows, groups="sex", outcome="hired", out=out)
    assert len(pd.read_csv(out)) == SIZE
    table.assign(weight=weights).to_csv(out, index=False)
    before = out.read_bytes()
    with pytest.raises(InputError, match="so it is kept"):
        reweigh_table(table, groups="sex", outcome="hired", out=out)
    assert out.read_bytes() == before


def test_sites_must_score_on_one_scale(count):
    def site(scores):
        return count({"g": STAFF.sex, "d": STAFF.hired, "s": scores}, score="s", score_edges="0:100:100")

    north, south = RNG.integers(0, 101, (2, SIZE))
    with pytest.raises(InputError, match="on different scales"):
        merge_counts([site(north), site(south / 100)])
    assert merge_counts([site(north), site(south)]).people.sum() == 2 * SIZE


def test_percentages_fill_no_single_band(count):
    table = {"g": [f"{at % 100}%" for at in range(SIZE)], "d": STAFF.hired}
    with pytest.raises(InputError, match="first band ends at 50"):
        count(table, bands="g=50")
    assert set(count(table, bands="g=0.5").codes[:, 0]) == {0, 1}


def test_a_code_for_no_age_is_not_young(count):
    table = {"g": [-999 if at % 20 == 0 else 20 + at % 45 for at in range(SIZE)], "d": STAFF.hired}
    with pytest.raises(InputError, match="has “-999”, far from"):
        count(table, bands="g=40")
    for options in ({"bands": "g=40", "missing": "g=-999"}, {"bands": "g=0,40"}):
        assert len(set(count(table, **options).codes[:, 0])) == 3


@pytest.mark.parametrize(
    ("rows", "is_total"),
    [
        ("F,1200,300;M,950,400;Persons,2150,700", True),
        ("Sole trader,1200,300;Trust,950,400;Company,2400,900", False),
        ("White,1200,300;Black,400,60;Asian,300,40;Hispanic,350,57;Minority,1050,157", True),
        ("White,1200,300;All minorities,700,100;Black,400,60;Asian,300,40", True),
        ("White,1200,300;Hispanic,700,100;Black,400,60;Asian,300,40", False),
    ],
)
def test_a_subtotal_among_published_counts_is_no_group(write, rows, is_total):
    path = write("g,applied,hired\n" + rows.replace(";", "\n"))
    with pytest.raises(InputError, match="count twice") if is_total else nullcontext():
        found = evenhand.audit(path, groups="g", approved_counts="hired", total_count="applied")
        assert found.table.people.sum() == pd.read_csv(path).applied.sum()


def illness(values, **options):
    table = STAFF.assign(ill=values)
    found = evenhand.labels(table, groups="sex", score="pay", measure="ill", reference="sex=Erkek", **options)
    return found.measure.groups[1].gap.value


@pytest.mark.parametrize("tick", ["1", "Yes"])
def test_a_measure_of_ticks_needs_its_empty_cells_explained(tick):
    ticks = np.where(STAFF.hired, tick, "")
    with pytest.raises(InputError, match="only one answer and empty cells"):
        illness(ticks)
    assert illness(ticks, negative="ill=") == pytest.approx(illness(STAFF.hired))


@pytest.mark.parametrize("code", [-999, 99])
def test_a_code_is_no_measure(code):
    counts = np.where(np.arange(SIZE) % 19, np.arange(SIZE) % 7, code)
    with pytest.raises(InputError, match=f"has “{code}”, far from"):
        illness(counts)
    assert illness(counts, missing=f"ill={code}") == pytest.approx(illness(np.where(counts == code, np.nan, counts)))


@pytest.mark.parametrize(("weight", "average"), [(-1, {}), (-100, {"average": 30}), (-100, {}), (-1, {"average": 0.3})])
def test_a_weight_for_points_is_not_applied_to_shares(write, weight, average):
    factors = [{"column": "pay", "weight": 0.001}, {"column": "dti", "weight": weight, **average}]
    card = {"format": "evenhand.scorecard/1", "base": 100, "approve_at": 150, "appeal": "Write", "factor": factors}
    rows = "".join(f"{at},{50_000 + 4000 * at},{at}%\n" for at in range(3, 30))
    table = write(f"id,pay,dti\n1,40000,55%\n2,9000000,10%\n{rows}")
    is_for_points = average["average"] > 1 if average else weight == -1
    with pytest.raises(InputError, match="each percentage point") if is_for_points else nullcontext():
        assert float(evenhand.reasons(card, table, id="id", person="1").total) == pytest.approx(140 + 0.55 * weight)


def test_real_zeros_are_no_code():
    days = np.where(np.arange(SIZE) % 8, RNG.integers(180, 260, SIZE), 0)
    assert illness(days) == illness(days, insist=True)


@pytest.mark.parametrize("digits", [8, 9])
def test_a_few_lengthened_scores_fall_short_of_no_threshold(write, digits):
    scores = [f"{np.float32(score):.{digits}g}" for score in (0.7, 0.5, 0.3)]
    path = write("sex,score\n" + "".join(f"{'FM'[at % 2]},{scores[at // 100]}\n" for at in range(300)))
    with pytest.raises(InputError, match="an export has lengthened"):
        evenhand.audit(path, groups="sex", score="score", approve_at=0.7)


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_twins_replace_their_own_output_and_no_answers(tmp_path, ending):
    STAFF.to_csv(source := tmp_path / "staff.csv", index=False)
    run = partial(evenhand.twins, source, swap="sex=Kadın,Erkek", out=(out := tmp_path / f"twins.{ending}"))
    run()
    run()
    answered = (pd.read_csv(out) if ending == "csv" else pd.read_excel(out, engine="openpyxl")).assign(hired=1)
    (answered.to_csv if ending == "csv" else answered.to_excel)(out, index=False)
    before = out.read_bytes()
    with pytest.raises(InputError, match="may be other data"):
        run()
    assert out.read_bytes() == before


@pytest.mark.parametrize(("classes", "is_refused"), [(["1", "2", "3"], True), (["low", "mid", "high"], False)])
def test_none_is_no_class_among_numbers(classes, is_refused):
    table = STAFF.assign(grade=[*classes, "None"] * 50)
    with pytest.raises(InputError, match="has “None”") if is_refused else nullcontext():
        assert evenhand.audit_classes(table, groups="sex", predicted="grade").table.people.sum() == SIZE


def test_shares_may_pass_one_hundred_percent(write):
    factors = [{"column": "cover", "weight": 40, "average": 2.8}]
    card = {"format": "evenhand.scorecard/1", "base": 0, "approve_at": 100, "appeal": "Write", "factor": factors}
    assert evenhand.reasons(card, write("id,cover\n1,120%\n2,450%\n"), id="id", person="1").total == 48


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_sorted_copy_of_a_large_file_is_a_copy(tmp_path, size, kind):
    STAFF.to_csv(first := tmp_path / "a.csv", index=False)
    save = partial(getattr(pd.DataFrame, f"to_{kind}"), index=False)
    save(STAFF.sort_values("pay"), second := tmp_path / f"b.{kind}")
    with pytest.raises(InputError, match="everybody would count twice"):
        evenhand.audit([first, second], **HIRED)
    save(STAFF.assign(pay=STAFF.pay + 500), second)
    assert evenhand.audit([first, second], **HIRED).to_dict()["rows"]["used"] == 2 * SIZE


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_code_for_no_age_is_found_at_the_end_of_a_sorted_file(tmp_path, count, size, kind):
    ages = np.sort(np.where(np.arange(6000) % 20, 20 + np.arange(6000) % 45, 999))
    getattr(pd.DataFrame({"g": ages, "d": [0, 1] * 3000}), f"to_{kind}")(path := tmp_path / f"a.{kind}", index=False)
    with pytest.raises(InputError, match="has “999”, far from"):
        count(path, bands="g=40")
