import numpy as np
import pandas as pd
import pytest

from tests.monitoring.streams import counted_year, exported, people_year

FLAGS = ("--time", "date", "--every", "week", "--group", "group", "--approved", "approved")
COUNTED = (*FLAGS, "--count", "n")


@pytest.fixture
def save(tmp_path):
    def write(table, name="year.csv", **options):
        pd.DataFrame(table).to_csv(tmp_path / name, index=False, **options)
        return tmp_path / name

    return write


def test_an_alarm_sets_the_status_until_it_is_acknowledged(run, save):
    path = save(counted_year(1, drop=0.1))
    found = run("monitor", path, *COUNTED, "--json")
    assert (found.status, found.json["format"]) == (1, "evenhand.monitor/1")
    first = {key: found.json["alarms"][0][key] for key in ("period", "since", "measure", "group", "direction")}
    assert first == {
        "period": "2024-07-08",
        "since": "2024-07-01",
        "measure": "selection",
        "group": ["B"],
        "direction": "down",
    }
    assert found.out == run("monitor", path, *COUNTED, "--json", "--lang", "tr").out
    assert "B — Approval rate. Down from 50.1% to 41.2%" in run("monitor", path, *COUNTED).out
    assert run("monitor", path, *COUNTED, "--acknowledged", "2024-07-08").status == 1
    assert run("monitor", path, *COUNTED, "--acknowledged", "2024-09-01").status == 0


def test_a_steady_gap_raises_no_alarm_but_is_never_passed_over(run, save):
    year = pd.DataFrame(counted_year(0, rate=0.7))
    path = save(year.assign(approved=np.where(year.group == "B", 1 - year.approved, year.approved)))
    quiet = run("monitor", path, *COUNTED)
    assert quiet.status == 0
    assert "violated: Demographic parity" in quiet.out
    assert run("monitor", path, *COUNTED, "--require", "four_fifths").status == 1
    assert run("monitor", path, *COUNTED, "--require", "equalized_odds").status == 3
    assert run("monitor", save(year), *COUNTED, "--require", "demographic_parity").status == 0


def test_one_period_alone_is_not_called_steady(run, save):
    assert "Nothing can be compared yet" in run("monitor", save(counted_year(0, weeks=1)), *COUNTED).out


@pytest.mark.parametrize("pattern", ["%d.%m.%Y", "%m/%d/%y", "%d %B %Y", "%Y-%m-%dT%H:%M:%S+03:00", "%Y%m%d"])
def test_a_file_of_other_dates_gives_the_same_alarms(run, save, pattern):
    year = counted_year(1, drop=0.1)
    expected = run("monitor", save(year), *COUNTED, "--json").json["alarms"]
    assert run("monitor", save(year, sep=";", date_format=pattern), *COUNTED, "--json").json["alarms"] == expected


def test_ambiguous_dates_are_asked_about(run, save):
    path = save({"date": ["01/02/2024", "01/03/2024"], "group": "A", "approved": 1})
    flags = [word.replace("week", "month") for word in FLAGS]
    assert "--date-order dmy" in run("monitor", path, *flags).err
    periods = run("monitor", path, *flags, "--date-order", "dmy", "--json").json["periods"]
    assert [period["period"] for period in periods] == ["2024-02-01", "2024-03-01"]


def test_rows_with_no_date_are_counted_out(run, save):
    path = save({"date": ["2024-01-01", "", "?", "2024-01-08"], "group": list("AABB"), "approved": 1})
    assert "line 4" in run("monitor", path, *FLAGS).err
    rows = run("monitor", path, *FLAGS, "--missing", "?", "--json").json["rows"]
    assert (rows["read"], rows["used"], rows["left_out"]) == (4, 2, {"missing_date": 2})
    assert "2 (no date)" in run("monitor", path, *FLAGS, "--missing", "?").out


@pytest.mark.parametrize(
    ("dates", "more", "says"),
    [
        (["", ""], (), "has no dates"),
        (["2024-01", "2024-02"], (), "--every month"),
        (["1951-01-01", "2098-01-01"], (), "stray date"),
        (None, ("--through", "2023-01-01"), "before the first decision"),
        (None, ("--through", "soon"), "needs a day"),
        (None, ("--outcome-delay", "30"), "--outcome"),
        (None, ("--outcome", "repaid", "--outcome-time", "known"), "needs --outcome-delay"),
        (None, ("--outcome", "repaid", "--outcome-time", "known", "--outcome-delay", "9"), "before its decision"),
        (None, ("--feature", "repaidd"), "Did you mean “repaid”"),
        (None, ("--reference", "group=Z"), "no value “Z”"),
        (None, ("--baseline", "absent.csv"), "absent.csv"),
        (None, ("--min-change", "5"), "--min-change"),
    ],
)
def test_bad_input_names_the_cause(run, save, dates, more, says):
    columns = {"date": dates or ["2024-01-01", "2024-02-01"], "group": "A", "approved": 1, "repaid": 1}
    refused = run("monitor", save(columns | {"known": "2024-01-05"}), *FLAGS, *more)
    assert (refused.status, refused.out) == (2, "")
    assert says in refused.err


def test_one_mistyped_number_does_not_turn_a_feature_into_labels(run, save):
    path = save({"date": "2024-01-01", "group": "A", "approved": 1, "income": [*range(100, 140), "about 90"]})
    assert "“about 90” is not a number (line 42" in run("monitor", path, *FLAGS, "--feature", "income").err


def test_a_feature_whose_numbers_read_two_ways_is_asked_about(run, save):
    path = save({"date": "2024-01-01", "group": "A", "approved": 1, "income": [f"{n},500" for n in range(10, 50)]})
    assert "--decimal" in run("monitor", path, *FLAGS, "--feature", "income").err
    result = run("monitor", path, *FLAGS, "--feature", "income", "--decimal", "point", "--json").json
    assert next(line["value"] for line in result["timelines"] if line["column"] == "income") == [30_000]


def test_the_report_is_not_written_over_the_baseline(run, save):
    baseline = save(counted_year(0), "baseline.csv")
    assert (
        "one of the inputs"
        in run("monitor", save(counted_year(1)), *COUNTED, "--baseline", baseline, "--report", baseline).err
    )


@pytest.mark.parametrize(("lang", "words"), [("en", "starting about July 2024"), ("tr", "Temmuz 2024")])
def test_the_report_draws_timelines_and_keeps_names_as_text(run, save, tmp_path, lang, words):
    year = exported(people_year(0, drop=0.3, size=60), "2024-12-11")
    year["group"] = np.where(year["group"] == "B", "<b>$x$", year["group"])
    flags = [word.replace("week", "month") for word in FLAGS]
    more = ("--score", "score", "--harmed", "appealed", "--control", "region", "--report", tmp_path / "r.html")
    assert run("monitor", save(year), *flags, *more, "--lang", lang).status == 1
    page = (tmp_path / "r.html").read_text()
    assert page.count("<svg") == 4
    assert words in page
    assert "&lt;b&gt;$x$" in page
    assert "<b>$x$" not in page


def test_seconds_change_no_period_in_a_file_that_streams(run, save, tmp_path):
    stamps = ["2024-01-07 23:59:59.900", "2024-01-08 00:00:00.100", "2024-01-14 11:59:58 PM"]
    table = pd.DataFrame({"date": stamps, "group": "A", "approved": 1})
    table.to_parquet(tmp_path / "year.parquet")
    small, streamed = (run("monitor", path, *FLAGS, "--json").json for path in (save(table), tmp_path / "year.parquet"))
    assert [period["period"] for period in streamed["periods"]] == ["2024-01-01", "2024-01-08"]
    assert streamed["periods"] == small["periods"]
