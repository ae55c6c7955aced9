import hashlib
import io
import json
import re
import subprocess
import sys
import tomllib

import pytest
from hypothesis import given, strategies as st

from evenhand import __version__
from evenhand.governance import audit, plan_text, read_plan
from evenhand.governance._plans import QUESTIONS

HEAD = 'format = "evenhand.plan/1"\n'
AUDIT = '[audit]\nfiles = ["loans.csv"]\ngroups = ["sex"]\napproved = "approved"\n'
ROWS = [("F", 1)] * 30 + [("F", 0)] * 70 + [("M", 1)] * 80 + [("M", 0)] * 20
TABLE = "id,sex,age,approved\n" + "".join(f"P{i},{sex},{20 + i % 40},{yes}\n" for i, (sex, yes) in enumerate(ROWS))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loans.csv").write_text(TABLE)
    return tmp_path


@pytest.fixture
def plan(folder):
    def write(text, encoding="utf-8"):
        (folder / "plan.toml").write_text(text, encoding=encoding)
        return "plan.toml"

    return write


def test_init_never_guesses_the_decision_or_an_answer(run, folder):
    done = run("init", "loans.csv", "--json")
    assert (done.status, done.json["lacking"]) == (0, ["decision"])
    draft = read_plan("audit-plan.toml")
    assert draft.settings == {"files": ["loans.csv"], "groups": ["sex"]}
    assert (draft.answers, draft.personal_columns) == ({}, {"sex": None, "id": None, "age": None})
    text = (folder / "audit-plan.toml").read_text()
    assert not re.search(r"P\d", text)
    assert "Nothing says what the decision is" in run("audit", "--plan", "audit-plan.toml").err

    (folder / "audit-plan.toml").write_text(text.replace('# approved = "approved"', 'approved = "approved"'))
    done = run("audit", "--plan", "audit-plan.toml", "--json")
    assert (done.status, done.json["gate"]) == (0, None)
    assert done.json["open_items"] == [name for name, question in QUESTIONS.items() if question.essential]


def test_flags_given_to_init_give_the_same_audit_from_the_plan(run, folder):
    (folder / "plans [1]").mkdir()
    (folder / "census.csv").write_text("sex,people\nF,51\nM,49\n")
    flags = ["--group", "sex", "--group", "age", "--band", "age=30", "--approved", "approved", "--tolerance", "0.1"]
    flags += ["--population", "sex=census.csv", "--require", "four_fifths", "--outcome-words", "a", "b"]
    assert run("init", "loans*.csv", *flags, "--out", "plans [1]/plan.toml", "--lang", "tr").status == 0
    assert read_plan("plans [1]/plan.toml").settings["files"] == ["../loans*.csv"]
    direct, planned = (
        run("audit", "loans.csv", *flags, "--json"),
        run("audit", "--plan", "plans [1]/plan.toml", "--json"),
    )
    assert direct.status == planned.status == 1
    assert {key: planned.json[key] for key in direct.json} == direct.json
    assert [each["name"] for each in planned.json["provenance"]["inputs"]] == ["loans.csv", "census.csv"]


def test_init_keeps_an_existing_plan_and_writes_nothing_on_a_mistake(run, plan, folder):
    assert "may hold someone's answers" in run("init", "loans.csv", "--out", plan("mine")).err
    assert (folder / "plan.toml").read_text() == "mine"
    for flags in (["--group", "sexx"], ["--approved", "aproved"]):
        assert "Did you mean" in run("init", "loans.csv", *flags).err
    assert not (folder / "audit-plan.toml").exists()


def test_every_commented_setting_is_valid_once_switched_on(plan):
    switched = re.sub(r"(?m)^# (\w+ = )", r"\1", plan_text({}))
    assert {"files", "approve_at", "suppress"} <= set(read_plan(plan(switched)).settings)


@given(st.text(min_size=1))
def test_any_name_stays_a_value(name):
    options = {"files": [name], "groups": [name], "approved": {name: [name]}}
    document = tomllib.loads(plan_text(options))
    assert (document["audit"], document["personal_columns"]) == (options, {name: ""})


def test_the_criterion_put_first_gates_and_flags_only_add_to_it(run, plan):
    path = plan(HEAD + AUDIT + '[fairness]\ncriterion = "Four-fifths"\n')
    done = run("audit", "--plan", path, "--require", "calibration", "--json")
    assert (done.status, done.json["required"]) == (1, {"four_fifths": "violated", "calibration": "undefined"})
    assert run("audit", "--plan", plan(HEAD + AUDIT + 'require = "equalized_odds"')).status == 3
    even = AUDIT.replace('approved = "approved"', 'score = "age"\napprove_at = 20\nexact = true')
    assert run("audit", "--plan", plan(HEAD + even + 'require = "demographic_parity"')).status == 0


def test_what_replaces_the_plan_is_on_record(run, plan, folder):
    (folder / "new.csv").write_text(TABLE + "P200,F,30,1\n")
    path = plan(HEAD + AUDIT)
    done = run("audit", "new.csv", "--plan", path, "--flagged", "approved=0", "--group", "sex", "--json")
    assert (done.json["people"], done.json["settings"]["direction"]) == (201, "flag")
    assert done.json["provenance"]["overridden"] == ["files", "flagged"]
    assert run("audit", "loans.csv", "--plan", path, "--json").json["provenance"]["overridden"] == []


def test_the_same_input_and_plan_give_the_same_json_from_any_folder(run, plan, folder, monkeypatch):
    text = HEAD + AUDIT + 'profile = ["ll144", "gdpr"]\n[sign_off]\ndate = 2026-01-02\nname = "Owner"\n'
    here = run("audit", "--plan", plan(text), "--json").json
    monkeypatch.chdir(folder.parent)
    there = run("audit", "--plan", folder / "plan.toml", "--json", "--lang", "tr").json
    there["provenance"]["date"] = here["provenance"]["date"]
    assert json.dumps(here) == json.dumps(there)
    assert here["format"] == "evenhand.audit/1"
    assert here["provenance"]["version"] == __version__
    assert here["provenance"]["inputs"] == [{"name": "loans.csv", "sha256": hashlib.sha256(TABLE.encode()).hexdigest()}]
    assert here["provenance"]["plan"]["sha256"] == hashlib.sha256(text.encode()).hexdigest()
    assert here["plan"]["answers"]["sign_off.date"] == "2026-01-02"


def test_standard_input_is_fingerprinted_too(run, plan, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TABLE.encode())))
    done = run("audit", "-", "--plan", plan(HEAD + AUDIT), "--json")
    assert done.json["provenance"]["inputs"] == [
        {"name": "stdin", "sha256": hashlib.sha256(TABLE.encode()).hexdigest()}
    ]


def test_a_frame_is_known_by_its_counts(plan):
    def fingerprint(rows):
        frame = {"sex": [sex for sex, _ in rows], "approved": [yes for _, yes in rows]}
        return audit(frame, plan=plan(HEAD + AUDIT)).provenance.inputs[0].sha256

    assert fingerprint(ROWS) == fingerprint(ROWS[::-1]) != fingerprint([("F", 0), *ROWS[1:]])


def test_blanks_and_placeholders_are_open_and_each_group_column_needs_a_reason(plan):
    answers = '[system]\nname = "TODO"\nowner = " ? "\npurpose = """Decides\n  loans"""\n[personal_columns]\n'
    result = audit(plan=plan(HEAD + AUDIT + answers + 'age = "Pricing"'))
    assert result.answers == {"system.purpose": "Decides loans"}
    assert {"system.name", "system.owner", "personal_columns"} <= set(result.open_items)
    assert "personal_columns" not in audit(plan=plan(HEAD + AUDIT + answers + 'Sex = "The audit"')).open_items


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1254"])
def test_a_plan_saved_by_a_windows_editor_is_read(plan, encoding):
    purpose = "Başvuruları değerlendirir ve ihtiyaç kredisi için onay ya da ret kararı önerir"
    text = (HEAD + AUDIT + f'[system]\npurpose = "{purpose}"\n').replace("\n", "\r\n")
    assert read_plan(plan(text, encoding)).answers == {"system.purpose": purpose}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD + AUDIT + "tolerence = 0.1", "“audit.tolerence” is not known. Did you mean “tolerance”"),
        (HEAD + AUDIT + "[sytem]", "Did you mean “system”?"),
        (HEAD + AUDIT + "[system]\ntolerance = 0.1", "It belongs under “[audit]”"),
        (HEAD + 'owner = "A"\n' + AUDIT, "It belongs under “[system]”"),
        (HEAD + 'system = "A"\n' + AUDIT, "must be a section"),
        (HEAD + AUDIT + 'tolerance = "5%"', "Write it like: tolerance = 0.05"),
        (HEAD + AUDIT + "tolerance = 5", "`tolerance` must be at least 0"),
        (HEAD + AUDIT + "suppress = true", "suppress = 10"),
        (HEAD + AUDIT + 'outcome = "repaid"', "no column “repaid”"),
        (HEAD + AUDIT + '[fairness]\ncriterion = "equal_odds"', "equalized_odds"),
        (HEAD + AUDIT + '[legal]\nrisk_tier = "hihg"', "Did you mean “high”?"),
        (HEAD + AUDIT + "[system]\nversion = 1.10", "Put it in double quotes"),
        (HEAD + AUDIT.replace("loans", "gone"), "There is no file “gone.csv”"),
        (HEAD, "Name the table to audit"),
        (HEAD + "[audit", "not valid TOML at line 2"),
        (AUDIT, "A plan starts with the line"),
        (HEAD.replace("/1", "/3") + "[future]", "newer"),
    ],
)
def test_a_mistake_in_a_plan_is_named(run, plan, text, words):
    done = run("audit", "--plan", plan(text))
    assert (done.status, done.out) == (2, "")
    assert words in done.err


@pytest.mark.parametrize("flag", ["--report", "--model-card", "--dataset-card"])
@pytest.mark.parametrize("target", ["plan.toml", "loans.csv"])
def test_no_output_replaces_the_plan_or_its_table(run, plan, flag, target):
    assert "is one of the inputs" in run("audit", "--plan", plan(HEAD + AUDIT), flag, target).err


def test_a_plain_audit_imports_none_of_this():
    script = (
        "import sys; from evenhand.governance import audit;"
        "audit({'g': [1, 2], 'd': [1, 0]}, groups='g', approved='d');"
        "print(sorted(name for name in sys.modules if name.startswith('evenhand.governance.')))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (
        done.stdout.strip()
        == "['evenhand.governance._options', 'evenhand.governance._requests', 'evenhand.governance._run']"
    )


@pytest.mark.parametrize(("profile", "lacking"), [("ll144", []), ("oecd", ["decision"])])
def test_the_draft_for_a_tool_that_only_scores_asks_for_no_threshold(run, folder, profile, lacking):
    drafted = run("init", "loans.csv", "--group", "sex", "--score", "age", "--profile", profile, "--json")
    assert drafted.json["lacking"] == lacking
    assert ("Set exactly one" in (folder / "audit-plan.toml").read_text()) == bool(lacking)
    assert run("audit", "--plan", "audit-plan.toml").status == (2 if lacking else 0)


def test_a_draft_takes_for_groups_the_columns_that_a_notice_would_protect(run, tmp_path):
    rows = "".join(f"{'ab'[n % 2]},{'cd'[n % 2]},{n % 3},{n % 2}\n" for n in range(60))
    (tmp_path / "loans.csv").write_text("marital_status,Yaş aralığı,account_age,approved\n" + rows, encoding="utf-8")
    assert run("init", tmp_path / "loans.csv", "--out", tmp_path / "plan.toml").status == 0
    assert 'groups = ["marital_status", "Yaş aralığı"]' in (tmp_path / "plan.toml").read_text(encoding="utf-8")
