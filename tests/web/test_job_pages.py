"""Each page's job, done in Turkish from an empty start, against the figures of its command."""

import csv
import json
import re
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from evenhand import goods, governance, mitigation, monitoring
from evenhand.i18n import Translator
from evenhand.tables import read_grid
from evenhand.web._advice import _PAGES, with_fields_for_flags
from evenhand.web.pages._fields import field_name
from tests.web.conftest import comparable

pytestmark = pytest.mark.usefixtures("undrawn")
EXAMPLES = Path(__file__).parents[2] / "examples"
ROOMS = [["", "Ön", "Çatı"], ["A", "1.100,50", "800"], ["B", "950", "900"], ["C", "850", "700"]]
CHORES = [["", "Bulaşık", "Çöp", "Ütü"], ["A", "20", "x", "5"], ["B", "45", "15", "10"]]
SCALED = ["divide", "--same-scale"]
DECIDED = ["--group", "sex", "--score", "score", "--approve-at", "0.5", "--outcome", "repaid=1"]


def shown(page):
    assert not page.errors
    return comparable(page.download("result.json").json())


def opened(tab, name, path):
    return tab(f"/{name}?lang=tr").open(path.name, path.read_bytes())


def with_decisions(tab, name, loans):
    meanings = {field_name("outcome", "repaid", value): meaning for value, meaning in (("1", "yes"), ("0", "no"))}
    said = {"groups": "sex", "direction": "approve", "decision": " ", "score": "score", "outcome": "repaid"}
    return opened(tab, name, loans).do("refresh", threshold="0,5", **said, **meanings)


def typed(tab, name, rows):
    page = tab(f"/{name}?lang=tr").do("clear")
    return page.do("refresh", cell=[cell for row in rows for cell in row], width=len(rows[0]))


def saved(rows, folder):
    with (path := folder / "values.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["name", *rows[0][1:]], *rows[1:]])
    return path


def assert_beside(page, name):
    """The one error stands by its field, names no flag, and links only to what is on the page."""
    assert list(page.errors) == [name]
    assert name in page.invalid
    assert "--" not in page.errors[name]
    assert all(f'id="{link[1:]}"' in page.html for link in page.links if link.startswith("#"))


@pytest.mark.parametrize(
    ("fields", "command"),
    [
        ({"control": ["hours", "region"]}, ["audit", *DECIDED, "--control=hours", "--control=region"]),
        ({"ignore": "pay"}, ["proxies", "--group=sex", "--ignore=pay", "--ignore=score", "--ignore=repaid"]),
        ({}, ["subgroups", *DECIDED[2:]]),
    ],
)
def test_explain_the_gap(tab, figures, loans, fields, command):
    question = command[0].replace("audit", "alike")
    page = with_decisions(tab, "explain", loans).do("refresh", question=question).do("run", **fields)
    assert shown(page) == figures(command[0], loans, *command[1:])


@pytest.mark.parametrize(
    ("control", "said"),
    [("region", "A gap remains among people"), ("hours", "At the same hours, the gap is less than half as wide.")],
)
def test_the_headline_says_what_becomes_of_the_gap(control, said):
    # Hours alone decide the rate, and women work part-time more often.
    rows = [
        {"sex": sex, "hours": hours, "region": region, "hired": hired, "n": people * (rate if hired else 10 - rate)}
        for sex, hours, people, rate in (
            ("F", "part", 40, 2),
            ("F", "full", 10, 7),
            ("M", "part", 10, 2),
            ("M", "full", 40, 7),
        )
        for region in "NS"
        for hired in (0, 1)
    ]
    table = {name: [row[name] for row in rows] for name in rows[0]}
    audit = governance.audit(table, groups="sex", approved="hired", count="n", control=control)
    assert f"fare worse than “sex = M” people. {said}" in audit.to_html()


def test_a_policy_asks_for_todays_threshold_in_place_of_a_column_of_decisions(tab, loans):
    page = with_decisions(tab, "mend", loans).do("redraw", decision="repaid", threshold="")
    assert_beside(page.do("run", criterion="demographic_parity"), "threshold")
    assert "“”" not in page.errors["threshold"]


def test_fit_a_policy_and_download_it(tab, figures, loans, tmp_path):
    page = with_decisions(tab, "mend", loans)
    assert_beside(page.do("run"), "criterion")
    assert_beside(page.do("run", criterion="demographic_parity", tolerance="0"), "tolerance")
    page.do("run", tolerance="%2,5", in_sample="on")
    aims = [
        "--criterion",
        "demographic_parity",
        "--tolerance",
        "0.025",
        "--in-sample",
        "--out",
        tmp_path / "policy.json",
    ]
    assert shown(page)["groups"] == figures("mitigate", "fit", loans, *DECIDED, *aims)["groups"]
    downloaded = mitigation.Policy.from_dict(page.download("policy.json").json())
    assert downloaded.rules == mitigation.Policy.load(tmp_path / "policy.json").rules


def test_monitor(tab, figures, loans):
    page = with_decisions(tab, "monitor", loans)
    assert_beside(page.do("run", time="region", every="month"), "time")
    found = shown(page.do("run", time="day", features="hours"))
    expected = figures("monitor", loans, *DECIDED, "--time", "day", "--every", "month", "--feature", "hours")
    assert (found["periods"], found["alarms"]) == (expected["periods"], expected["alarms"])


def test_monitor_against_a_baseline(tab, figures, loans, temporary):
    earlier = "sex,score,repaid\n" + "F,0.9,1\nM,0.9,1\nM,0.1,0\n" * 100
    (baseline := loans.with_name("earlier.csv")).write_text(earlier)
    command = ["monitor", loans, *DECIDED, "--time", "day", "--every", "month"]
    page = with_decisions(tab, "monitor", loans).do("run", time="day", every="month")
    alone = shown(page)
    assert_beside(page.attach("other.csv", "a,b\n1,2\n").do("run"), "baseline")
    found = shown(page.attach(baseline.name, earlier).do("redraw").do("run"))
    assert found["alarms"] == figures(*command, "--baseline", baseline)["alarms"] != alone["alarms"]
    assert not list(temporary.iterdir())
    # A baseline that the browser has lost is not passed over.
    page.attachment = None
    assert_beside(page.do("run"), "baseline")
    assert shown(page.do("detach").do("run")) == alone


def test_apply_a_policy_and_download_the_decisions(tab, figures, loans, tmp_path, temporary):
    policy, new, out = tmp_path / "policy.json", tmp_path / "new.csv", tmp_path / "out.csv"
    figures("mitigate", "fit", loans, *DECIDED, "--criterion", "demographic_parity", "--in-sample", "--out", policy)
    new.write_text("no;sex;score\n" + "".join(f"{row};{'FMX'[row % 3]};0,{row % 10}\n" for row in range(90)))
    page = tab("/apply?lang=tr").attach("wrong.csv", "a,b\n")
    assert_beside(page, "policy")
    assert page.errors["policy"].startswith("“wrong.csv”")
    assert_beside(page.do("detach").open(new.name, new.read_bytes()).do("run", id="no"), "policy")
    assert_beside(page.attach(policy.name, policy.read_bytes()).do("run"), "otherwise")
    assert_beside(page.attach("wrong.json", "{}"), "policy")
    assert page.fields["attached"] == [policy.name]
    page.do("run", otherwise="today")
    assert shown(page) == figures("mitigate", "apply", policy, new, "--id=no", "--otherwise=today", "--out", out)
    # The download is of the result on show, whatever has been typed since.
    page.do("redraw", otherwise="blank")
    assert page.download("decisions.csv", page.file).content == out.read_bytes()
    (workbook := tmp_path / "out.xlsx").write_bytes(page.download("decisions.xlsx", page.file).content)
    assert [row[-1] for row in read_grid(workbook).rows] == [row[-1] for row in read_grid(out).rows]
    # No row is kept.
    assert page.download("decisions.csv").status_code == 400
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    ("name", "fields", "flags"),
    [
        ("audit", {}, DECIDED),
        (
            "amounts",
            {"amount": "score", "better": "higher"},
            ["--group=sex", "--amount=score", "--better=higher"],
        ),
    ],
)
def test_name_the_group_to_compare_with(tab, figures, loans, name, fields, flags):
    sex, pay = field_name("reference", "sex"), field_name("reference", "pay")
    page = with_decisions(tab, name, loans)
    page.do("refresh", groups=["sex", "pay"], **fields, **{field_name("bands", "pay"): "1000"})
    assert_beside(page.do("run", **{sex: "F", pay: "rich"}), "reference")
    page.do("run", **{pay: "<=1000"})
    command = [name, loans, *flags, "--group=pay", "--band=pay=1000"]
    expected = figures(*command, "--reference=sex=F", "--reference=pay=<=1000")["breakdowns"]
    assert shown(page)["breakdowns"] == expected != figures(*command)["breakdowns"]
    (plan := loans.with_name("reference.toml")).write_bytes(page.download("plan.toml").content)
    assert figures(name, "--plan", plan)["breakdowns"] == expected


@pytest.mark.parametrize(
    ("advice", "expected"),
    [
        ("Use --approve-at 5.", 'Use <a href="#decision">“Threshold”</a> 5.'),
        ("--json has all.", '<a href="#get-result.json">“The JSON download”</a> has all.'),
        ("Add --suppress 5.", "Add --suppress 5. (For --suppress, use the command line or a plan.)"),
        ("Add --within or --snake.", "Add --within or --snake. (For --within and --snake, use the command line.)"),
        ("The group --other is small.", "The group --other is small."),
        ("Use evenhand assign.", 'Use <a href="/assign?lang=en">“Assign places”</a>.'),
        ("As “evenhand mitigate fit --out” does.", 'As <a href="/mend?lang=en">“Fit a policy”</a> does.'),
        ("Run “evenhand audit --json”.", "Run “evenhand audit --json”."),
    ],
)
def test_advice_leads_to_a_field_or_says_where_to_go(advice, expected):
    form = '<select id="decision"></select><a id="get-result.json"></a>'
    page = with_fields_for_flags(f"{form}<p>{advice}</p><p>Next.</p>", {}, {}, governance.PLANNED, Translator("en"))
    assert re.sub("</?span.*?>", "", page) == f"{form}<p>{expected}</p><p>Next.</p>"


def test_no_sentence_calls_a_page_a_command():
    called = re.compile(rf"evenhand ({'|'.join(_PAGES)}|thresholds)”? komut|ommand “evenhand")
    catalogues = list((EXAMPLES.parent / "src" / "evenhand" / "i18n" / "tr").glob("*.po"))
    lines = [line for path in catalogues for line in path.read_text("utf-8").splitlines()]
    assert lines
    assert not list(filter(called.search, lines))


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_a_flags_value_is_given_in_the_words_of_its_field(tab, lang):
    rent = tab(f"/rent?lang={lang}").do("run", cell=["", "x", "y", "A", "12.000", "9", "B", "8", "7"], width=3)
    turns = tab(f"/turns?lang={lang}").do("run", people="A\nB", things="x").do("run", answer="12.000")
    for page in (rent, turns):
        for value in ("point", "comma"):
            assert (
                "“{}”".format(re.search(f'<option value="{value}">([^<]*:[^<]*)', page.html)[1])
                in page.errors["decimal"]
            )
        assert not re.search("point|comma", page.errors["decimal"])


def test_a_cake_for_two_needs_no_other_protocol_and_a_wrong_one_is_told_which_suits(tab):
    page = tab("/cake").do("run", pasted="name,a,b\nAnn,1,2\nBob,2,1")
    assert len(shown(page)["utilities"]) == 2
    said = page.do("run", protocol="selfridge-conway").errors["protocol"]
    assert said == "“Selfridge–Conway protocol” is for exactly 3 people, not 2. Use “Cut-and-choose” instead."


@pytest.mark.parametrize("name", ["audit", "amounts", "explain", "mend", "monitor", "apply", "assign"])
def test_the_form_outlasts_a_wrong_file_and_an_added_column(tab, loans, name):
    def said():
        return {key: texts for key, texts in page.fields.items() if ":" not in key and key not in of_the_file}

    of_the_file = ("columns", "header", "column_names")
    page = with_decisions(tab, name, loans).do("refresh", id="day", amount="pay", better="lower", seats="3")
    before = said()
    assert_beside(page.open("wrong.pdf", b"%PDF-1.4\n\x00\x01"), "file")
    assert (said(), page.file[0]) == (before, loans.name)
    assert f"<b>{loans.name}</b>" in page.html
    page.open("wider.csv", loans.read_text().replace("\n", ",A\n").replace(",A", ",branch", 1) + ",A")
    assert "branch" in page.fields["column_names"]
    assert said() == before


def test_a_legal_checklist_can_be_followed_on_the_page(tab, figures, loans):
    sizes = field_name("population", "sex")
    page = with_decisions(tab, "audit", loans).do("run", profile=["ll144", "eu-ai-act"])
    assert {"#population", "#race_column"} <= set(page.links)
    assert not re.search(r"\s--[a-z]", page.text)
    for wrong in (str(loans), "F = 51; F = 49", "F = 51", "F = 51; M = many"):
        assert_beside(page.do("run", **{sizes: wrong}), "population")
    page.do("run", **{sizes: "F = 60,5; M = 39,5"}, suppress="10", exclude_rare="on")
    flags = ["--profile=ll144", "--profile=eu-ai-act", "--population=sex=F:60.5,M:39.5", "--suppress=10"]
    expected = figures("audit", loans, *DECIDED, *flags, "--exclude-rare")
    (plan := loans.with_name("published.toml")).write_bytes(page.download("plan.toml").content)
    for found in (shown(page), figures("audit", "--plan", plan)):
        assert [found[key] for key in ("breakdowns", "ll144")] == [expected[key] for key in ("breakdowns", "ll144")]
    assert "at-threshold" not in page.html


def test_audit_amounts_and_repeat_it_from_the_plan(tab, figures, loans):
    page = opened(tab, "amounts", loans).do("run")
    assert set(page.errors) == set(page.invalid) == {"groups", "amount", "better"}
    page.do("run", groups="sex", amount="pay", better="higher", control="hours")
    expected = figures(
        "amounts", loans, "--group", "sex", "--amount", "pay", "--better", "higher", "--control", "hours"
    )
    assert shown(page)["breakdowns"] == expected["breakdowns"]
    (plan := loans.with_name("plan.toml")).write_bytes(page.download("plan.toml").content)
    assert figures("amounts", "--plan", plan)["breakdowns"] == expected["breakdowns"]


@pytest.mark.parametrize("separator", ["\t", " = ", ": ", ",", " "])
def test_assign_places_from_a_forms_export(tab, figures, tmp_path, separator):
    form, seats = EXAMPLES / "courses" / "form.csv", EXAMPLES / "courses" / "seats.csv"
    lines = seats.read_text().replace(",", separator).splitlines()[1:]
    page = opened(tab, "assign", form).do("run", seats="\r\n".join(lines))
    assert_beside(page, "repeats")
    assert "Son yanıtı al" in page.errors["repeats"]
    expected = figures("assign", form, "--seats", seats, "--repeats", "last")
    assert shown(page.do("run", repeats="last")) == expected

    (workbook := tmp_path / "places.xlsx").write_bytes(page.download("allocation.xlsx").content)
    assert {row[0]: [row[1]] for row in read_grid(workbook, names=["person"]).rows} == expected["allocation"]
    with ZipFile(BytesIO(page.download("pages.zip").content)) as pages:
        assert set(pages.namelist()) == {f"{name}.html" for name in expected["allocation"]}
        assert pages.read("S1.html") == page.download("person-1.html").content
        assert "S2" not in re.sub(r"<style.*</style>", "", pages.read("S1.html").decode(), flags=re.DOTALL)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Dishes = 7\n\nBins = some", "(line 3 of"),
        ("Dishes: 7\nBins", "Line 2, “Bins”, needs a name"),
        ("seven", "Line 1, “seven”, needs a name"),
        ("7\n2", "Line 1, “7”, needs a name"),
    ],
)
def test_an_error_in_a_box_names_the_line_as_it_was_typed(tab, text, said):
    page = tab("/chores").do("run", quantities=text)
    assert_beside(page, "quantities")
    assert said in page.errors["quantities"]


def test_the_terms_are_checked_before_the_first_turn(tab):
    page = tab("/turns").do("refresh", what="rent").do("run", people="A\nB", things="Big\nSmall")
    assert_beside(page, "rent")


def test_a_typed_text_is_never_the_name_of_a_file(tab):
    page = opened(tab, "assign", EXAMPLES / "courses" / "form.csv")
    assert_beside(page.do("run", repeats="last", seats=str(EXAMPLES / "courses" / "seats.csv")), "seats")


def test_split_a_rent(tab, figures, tmp_path):
    page = typed(tab, "rent", ROOMS)
    assert_beside(page.do("run"), "rent")
    assert_beside(page.do("run", rent="2.400"), "seats")
    page.do("run", seats="Ön = 2", budgets="A = 1.000; B = 790,50")
    terms = ["--rent", "2400", "--seats", "Ön=2", "--budgets", "A=1000,B=790.5"]
    assert shown(page) == figures("rent", saved(ROOMS, tmp_path), *terms)


def test_the_money_box_shows_the_rule_that_it_leads_to(tab, figures, tmp_path):
    page = typed(tab, "divide", ROOMS).do("run", top_ups="on", debts="300")
    assert page.fields["rule"] == ["settlement"]
    assert shown(page) == figures("divide", saved(ROOMS, tmp_path), "--top-ups", "--debts", "300")


def test_a_reports_advice_links_to_the_field(tab):
    page = tab("/assign").do("example")
    assert '<a href="#rule">“Turns by lot”</a>' in page.html


def test_a_rule_is_advised_by_the_name_on_its_card(tab):
    page = tab("/divide").do("run", top_ups="on", rule="round-robin")
    assert "To keep it, use “Goods and cash (settlement)”." in page.text
    assert "No value is lost" in page.do("run", rule="settlement").text


def test_share_chores(tab, figures, tmp_path):
    page = tab("/chores?lang=tr").open("chores.csv", saved(CHORES, tmp_path).read_bytes())
    assert page.grid == CHORES
    # As a cost of 0, a dash would give them the chore.
    assert_beside(typed(tab, "chores", [*CHORES, ["C", "1", "-", "1"]]).do("run"), "unavailable")
    assert_beside(page.do("run", quantities="Bulaşık = 7\r\nÇöp = 2", loads="4"), "loads")
    page.do("run", loads="", shares="2:1")
    terms = ["--quantities", "Bulaşık=7,Çöp=2", "--shares", "2:1", "--unavailable", "x"]
    assert shown(page) == figures("chores", saved(CHORES, tmp_path), *terms)


@pytest.mark.parametrize(
    ("what", "rows", "fields", "command"),
    [
        ("estate", ROOMS, {"cash": "1.000"}, ["divide", "--cash", "1000"]),
        # With too few goods, A's larger numbers would win one.
        ("goods", [["", "x", "y"], ["A", "6000", "4000"], ["B", "9.25", "1"], ["C", "1.25", "9"]], {}, SCALED),
        ("rent", ROOMS[:3], {"rent": "2000"}, ["rent", "--rent", "2000"]),
        ("chores", CHORES, {}, ["chores", "--unavailable", "x"]),
    ],
)
def test_values_in_turns_are_hidden_from_the_next(tab, figures, tmp_path, what, rows, fields, command):
    page = tab("/turns?lang=tr").do("refresh", what=what)
    page.fields |= {"people": "\r\n".join(row[0] for row in rows[1:]), "things": "\r\n".join(rows[0][1:]), **fields}
    for name, *values in rows[1:]:
        page.do("run")
        assert (page.fields["turn"], page.fields["answer"]) == ([name], [""] * len(values))
        assert_beside(page.do("run", answer=[values[0], "-", *values[2:]]), "answer-1")
        page.do("run", answer=values)
        assert "answer" not in page.do("redraw").fields
        assert values[0] not in page.text
    assert shown(page.do("run")) == figures(command[0], saved(rows, tmp_path), *command[1:])
    # The result opens on a pane that has nobody's values.
    assert "<table" not in page.html.partition('class="pane')[2].partition('class="pane')[0]
    assert page.do("again:A").fields["answer"] == [""] * len(values)


@pytest.mark.parametrize("name", ["amounts", "assign"])
def test_an_untouched_example_follows_the_language(tab, name):
    page = tab(f"/{name}").do("example")
    assert shown(page)
    page.path = f"/{name}?lang=tr"
    assert re.search("Kadınlar|Öğrenci 1", json.dumps(shown(page.do("redraw")), ensure_ascii=False))


@pytest.mark.parametrize(
    ("name", "options", "elsewhere"),
    [
        ("assign", goods.ASSIGN, set()),
        ("rent", goods.RENT, {"person", "long", "no_header"}),
        ("chores", goods.CHORES, {"person", "long", "no_header"}),
        (
            "amounts",
            governance.AUDIT_AMOUNTS,
            {"plan", "require", "fail_on", "display_names", "min_shown"},
        ),
        ("mend", mitigation.FIT_POLICY, set()),
        ("monitor", monitoring.MONITOR, {"require", "fail_on"}),
        ("apply", mitigation.APPLY_POLICY, {"out"}),
    ],
)
def test_an_option_that_an_error_may_advise_has_a_field(tab, loans, name, options, elsewhere):
    page = tab(f"/{name}") if name in ("rent", "chores") else opened(tab, name, loans)
    decision = {"approved", "flagged", "negative", "approve_at", "flag_at", "approve_below", "flag_below"}
    wanted = {option.name for option in options if not option.only} - decision - {"columns"}
    assert {option for option in wanted if f'id="{option}"' not in page.html} == elsewhere
