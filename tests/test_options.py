"""The command line, Python, plans and the web form have the same options, defaults and checks."""

import inspect
import re
import tomllib

import numpy as np
import pandas as pd
import polars as pl
import pytest
from starlette.testclient import TestClient

import evenhand
from evenhand import InputError, governance, mitigation
from evenhand.cli.commands import application
from evenhand.i18n import Translator, msg
from evenhand.spelling import flag, keyword
from evenhand.web import create_app
from tests.web.conftest import Tab

#: The commands whose function has another name. The rest are `evenhand.<command>` or `evenhand.audit_<command>`.
FUNCTIONS = {
    "init": governance.draft_plan,
    "mitigate fit": evenhand.fit_policy,
    "mitigate apply": evenhand.apply_policy,
    "mitigate reweigh": mitigation.reweigh_table,
    "mitigate resample": mitigation.resample_table,
    "alternatives": mitigation.table_alternatives,
    "cake": evenhand.cut_cake,
    "simulate strategic": evenhand.simulate_strategic,
    "simulate feedback": evenhand.simulate_feedback,
    "simulate lottery": evenhand.simulation.simulate_lottery,
    "simulate bisection": evenhand.simulation.simulate_bisection,
    "play": evenhand.game.start,
}
WITHOUT_A_FUNCTION = {"demo", "serve", "counts save", "counts merge", "mitigate show"}
TABLE = "sex,hired\n" + "F,yes\nF,no\nM,yes\nM,no\n" * 10


def commands(app=None, prefix=""):
    app = app or application()
    for name in app:
        if not name.startswith("-"):
            if app[name].default_command:
                yield prefix + name, app[name].default_command
            else:
                yield from commands(app[name], f"{name} ")


@pytest.fixture
def table(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    return tmp_path / "t.csv"


@pytest.fixture
def form():
    tab = Tab(TestClient(create_app(), base_url="http://127.0.0.1:8642"), "/audit").open("t.csv", TABLE)
    tab.do("refresh", groups="sex", direction="approve", decision="hired")
    tab.fields |= {tab.meaning("decision", value): [value] for value in ("yes", "no")}
    return tab


def test_each_command_and_its_function_take_the_same_options():
    for name, command in commands():
        if name in WITHOUT_A_FUNCTION:
            continue
        function = FUNCTIONS.get(name) or getattr(evenhand, f"audit_{name}", None) or getattr(evenhand, name)
        flags, keywords = inspect.signature(command).parameters, inspect.signature(function).parameters
        assert [o.name for o in function.options if o.name not in keywords] == [], name
        assert [o.name for o in function.options if o.only is None and o.name not in flags] == [], name
        assert [o.name for o in command.options if o.only is None and o.name not in function.options] == [], name
        for option in function.options:
            default = keywords[option.name].default
            if "plan" in function.options or name == "init":
                # None stands for the plan's value, or else the table's.
                assert default in (None, option.default), (name, option.name)
            elif option.default is None:
                assert default in (None, (), False, inspect.Parameter.empty), (name, option.name)
            else:
                assert default == option.default, (name, option.name)


@pytest.mark.parametrize("kind", governance.KINDS)
def test_a_plan_holds_every_option_of_its_audit(kind, tmp_path):
    given = {option.name: option.example for option in governance.KINDS[kind].options}
    assert None not in given.values()
    text = governance.plan_text({"kind": kind, **given})
    (tmp_path / "plan.toml").write_text(text, encoding="utf-8")
    assert tomllib.loads(text)["audit"].items() >= given.items()
    assert governance.read_plan(tmp_path / "plan.toml").settings.items() >= given.items()


def test_all_four_have_the_same_defaults(table, run, form):
    plan = table.with_name("plan.toml")
    plan.write_text(governance.plan_text({"files": ["t.csv"], "groups": ["sex"], "approved": "hired"}), "utf-8")
    documents = [
        run("audit", table, "--group", "sex", "--approved", "hired", "--json").json,
        evenhand.audit(table, groups="sex", approved="hired").to_dict(),
        run("audit", "--plan", plan, "--json").json,
        form.do("run").download("result.json").json(),
    ]
    defaults = {o.name: o.default for o in governance.PLANNED if o.default and o.name in documents[0]["settings"]}
    assert {"tolerance", "confidence", "min_group", "ratio_limit"} <= set(defaults)
    for document in documents:
        assert document["settings"].items() >= defaults.items()
        assert document["breakdowns"] == documents[0]["breakdowns"]


@pytest.mark.parametrize(
    ("name", "value", "on_the_page"),
    [("tolerance", 1.5, "150"), ("confidence", 0.2, "20"), ("min_group", 0, "0"), ("ratio_limit", 1.2, "120")],
)
def test_all_four_refuse_alike_each_in_its_own_words(name, value, on_the_page, table, run, form):
    done = run("audit", table, "--group", "sex", "--approved", "hired", flag(name), value)
    assert (done.status, flag(name) in done.err) == (2, True)

    with pytest.raises(InputError, match=f"^`{name}`") as caught:
        evenhand.audit(table, groups="sex", approved="hired", **{name: value})
    assert caught.value.field == name

    plan = table.with_name("plan.toml")
    plan.write_text(governance.plan_text({"groups": ["sex"], "approved": "hired", name: value}), "utf-8")
    done = run("audit", table, "--plan", plan)
    assert (done.status, f"`{name}`" in done.err, flag(name) in done.err) == (2, True, False)

    errors = form.do("run", **{name: on_the_page}).errors
    assert list(errors) == [name]
    assert "--" not in errors[name]


def test_every_function_reads_a_number_and_refuses_a_seed_alike():
    scores = {"groups": list("FFFMMM"), "score": [1, 2, 3, 2, 3, 3], "approve_at": 2, "tolerance": "0.1"}
    assert evenhand.audit(**scores).settings.tolerance == evenhand.thresholds(**scores).settings.tolerance == 0.1
    for function in (evenhand.divide, evenhand.proxies, evenhand.fit_policy, evenhand.simulate_strategic):
        with pytest.raises(InputError, match="`seed` must be at least 0"):
            function([[1, 2], [2, 1]], seed=-1)


def test_a_mistyped_keyword_is_offered_the_right_one():
    with pytest.raises(TypeError, match="Did you mean “groups”"):
        evenhand.audit({}, group="sex")


def test_a_switch_is_not_set_by_the_word_no():
    with pytest.raises(InputError, match="`exact` is true or false"):
        evenhand.audit({}, exact="no")


@pytest.mark.parametrize(
    ("template", "spelled"),
    [
        ("Add --group sex.", 'Add `groups="sex"`.'),
        (
            "Use --decimal comma or --min-group 30, then --no-header.",
            'Use `decimal="comma"` or `min_group=30`, then `no_header=True`.',
        ),
        ("Add --negative {x}=VALUE or --missing and retry.", 'Add `negative="--group=VALUE"` or `missing` and retry.'),
        ("Run evenhand audit --plan FILE.", "Run evenhand audit --plan FILE."),
    ],
)
def test_a_flag_becomes_a_keyword_but_users_text_stays(template, spelled):
    template = template.replace("{x}=VALUE", "{x}")
    assert str(governance.AUDIT.spelling().of(msg(template, x="--group=VALUE"))) == spelled


def test_turkish_errors_name_keywords_too():
    with pytest.raises(InputError) as caught:
        evenhand.audit({"hired": [1]}, approved="hired")
    assert "`groups" in Translator("tr")(caught.value.spelling.of(caught.value.message))


def test_flags_and_keywords_translate_both_ways():
    for _, command in commands():
        for option in getattr(command, "options", ()):
            assert keyword(option.flag) == option.name


SEX, PREDICTED, TRUE = (
    np.array(list("FFFFMMMM") * 5),
    np.array([1, 0, 0, 0, 1, 1, 1, 0] * 5),
    np.array([1, 1, 0, 0] * 10),
)


@pytest.mark.parametrize(
    "column", [np.asarray, np.ndarray.tolist, pd.Series, pl.Series, lambda values: values[:, None]]
)
def test_arrays_give_what_a_table_gives(column):
    named = evenhand.audit({"group": SEX, "d": PREDICTED, "y": TRUE}, groups="group", approved="d", outcome="y")
    given = evenhand.audit(groups=column(SEX), approved=column(PREDICTED), outcome=column(TRUE))
    assert given.to_records() == named.to_records()


def test_arrays_join_a_frame_and_keep_their_names():
    frame = pd.DataFrame({"sex": SEX, "town": ["a", "b"] * 20, "approved": TRUE})
    beside = evenhand.audit(frame, groups=["sex", "town"], approved=PREDICTED, outcome="approved")
    alone = evenhand.audit(groups=frame[["sex", "town"]], approved=PREDICTED, outcome=frame["approved"])
    assert [each.by for each in alone.breakdowns] == [("sex",), ("town",), ("sex", "town")]
    assert beside.to_records() == alone.to_records()
    assert alone.to_frame().query("group == 'F'")["selection"].item() == 0.25


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"approved": PREDICTED[1:]}, "`approved` has 39 values"),
        ({"score": np.ones((40, 2)), "approve_at": 0.5}, "pass one column"),
        ({"approved": pd.Series(PREDICTED)[::-1]}, "in another order"),
    ],
)
def test_arrays_that_do_not_line_up_are_refused(given, said):
    with pytest.raises(InputError, match=re.escape(said)):
        evenhand.audit(groups=pd.Series(SEX), **given)


def test_a_repeated_flag_is_named(run):
    assert "--cash can be given only once" in run("divide", "estate.csv", "--cash", "1", "--cash", "2").err
