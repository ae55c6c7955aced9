"""Each job from an empty start: by keyboard alone, on a phone's screen, in Turkish, with the figures of its command."""

import pytest
from playwright.sync_api import expect

from evenhand.web.pages._fields import field_name
from tests.web.browser.actions import settled
from tests.web.browser.keyboard import Keyboard
from tests.web.test_job_pages import DECIDED, EXAMPLES, saved

pytestmark = pytest.mark.usefixtures("undrawn")


@pytest.fixture
def keys(page):
    page.set_viewport_size({"width": 375, "height": 700})
    return Keyboard(page)


def start(keys, path, file=None):
    keys.page.goto(f"/{path}?lang=tr")
    keys.press(".skip")
    if file:
        keys.choose_file("#file", file)


def describe_loans(keys):
    keys.tick("[name=groups][value=sex]")
    keys.tick("#direction-1")
    if keys.page.locator("select#decision").count():
        keys.pick(decision="Yok")
    keys.pick(score="score")
    keys.write(threshold="0,5")
    # On the way the list passes "region", and the form is drawn again.
    keys.pick(outcome="repaid")
    keys.tick(f"#{field_name('outcome', 'repaid', '1')}-yes")


def test_go_on_from_an_audit_with_the_same_file(page, keys, figures, loans):
    page.goto("/?lang=tr")
    keys.follow("a.door[href^='/audit?']", "audit")
    keys.choose_file("#file", loans)
    describe_loans(keys)
    for arrow, value in (("ArrowUp", "pay"), ("ArrowDown", " ")):
        keys.press("#decision", arrow)
        expect(page.locator("#decision:focus")).to_have_value(value)
    keys.press("#more summary")
    keys.pick(**{field_name("reference", "sex"): "F"})
    audit = ["audit", loans, *DECIDED, "--reference=sex=F"]
    assert keys.result()["breakdowns"] == figures(*audit)["breakdowns"]

    keys.follow("[data-carry][href^='/explain']", "explain")
    expect(page.locator("#job")).to_be_focused()
    keys.tick("[name=control][value=hours]")
    assert keys.result() == figures(*audit, "--control=hours")


def test_an_error_does_not_take_the_focus_from_a_list(page, keys, loans):
    start(keys, "audit", loans)
    keys.press("#reading summary")
    keys.write(encoding="yok")
    keys.pick(no_header="İlk")
    expect(page.locator("#encoding-error")).to_be_visible()


def test_explain(keys, figures, loans):
    start(keys, "explain", loans)
    describe_loans(keys)
    keys.tick("[name=question][value=subgroups]")
    assert keys.result() == figures("subgroups", loans, *DECIDED[2:])


def test_monitor(page, keys, figures, loans, tmp_path):
    (earlier := tmp_path / "önceki.csv").write_text("sex,score,repaid\n" + "F,0.9,1\nM,0.9,1\nM,0.1,0\n" * 100)
    start(keys, "monitor", loans)
    describe_loans(keys)
    keys.pick(time="day", every="Bir ay")
    keys.choose_file("#baseline", earlier)
    page.reload()
    settled(page)
    keys.press(".skip")
    expected = figures("monitor", loans, *DECIDED, "--time=day", "--every=month", "--baseline", earlier)
    found = keys.result()
    assert (found["periods"], found["alarms"]) == (expected["periods"], expected["alarms"])


def test_fit_a_policy_and_apply_it(page, keys, figures, loans, tmp_path):
    start(keys, "mend", loans)
    describe_loans(keys)
    keys.tick("[name=criterion][value=demographic_parity]")
    keys.press("#further summary")
    keys.tick("#in_sample")
    aims = ["--criterion=demographic_parity", "--in-sample", "--out", policy := tmp_path / "policy.json"]
    assert keys.result()["groups"] == figures("mitigate", "fit", loans, *DECIDED, *aims)["groups"]

    keys.follow("#apply", "apply")
    new, out = tmp_path / "yeni.csv", tmp_path / "out.csv"
    new.write_text("no,sex,score\n" + "".join(f"{row},{'FM'[row % 2]},0.{row % 9}\n" for row in range(90)))
    keys.choose_file("#file", new)
    keys.pick(id="no")
    assert keys.result() == figures("mitigate", "apply", policy, new, "--id=no", "--out", out)
    assert keys.download("decisions.csv").read_bytes() == out.read_bytes()
    keys.press("#do-detach")

    page.go_back()
    expect(page.locator("#apply")).to_be_visible()


def test_amounts(keys, figures, loans):
    start(keys, "amounts", loans)
    keys.tick("[name=groups][value=sex]")
    keys.pick(amount="pay")
    keys.tick("[name=better][value=lower]")
    expected = figures("amounts", loans, "--group=sex", "--amount=pay", "--better=lower")
    assert keys.result()["breakdowns"] == expected["breakdowns"]


def test_places(page, keys, figures):
    start(keys, "assign", form := EXAMPLES / "courses" / "form.csv")
    keys.write(seats="3")
    keys.press("#run")
    expect(page.locator("#repeats")).to_be_focused()
    keys.pick(repeats="Son")
    assert keys.result() == figures("assign", form, "--seats=3", "--repeats=last")


@pytest.mark.parametrize(
    ("path", "fields", "flags"),
    [
        ("rent", {"rent": "1.500"}, ["--rent=1500"]),
        ("chores", {"quantities": "Salon = 3"}, ["--quantities=Salon=3", "--unavailable=x"]),
    ],
)
def test_a_grid_from_empty(keys, figures, tmp_path, path, fields, flags):
    rows = [["", "Salon", "Mutfak"], ["A", "900", "600"], ["B", "750", "750"]]
    start(keys, path)
    keys.press("#do-clear")
    keys.press("#do-add-row")
    keys.press("[data-action='remove-row:3']")
    cells = {f"cell-{at}-{column}": text for at, row in enumerate(rows) for column, text in enumerate(row) if text}
    keys.write(**cells, **fields)
    assert keys.result() == figures(path, saved(rows, tmp_path), *flags)


def test_a_finished_turn_does_not_come_back(page, keys, figures, tmp_path):
    rows = [["", "Ev", "Araba"], ["A", "91234", "20000"], ["B", "70000", "30000"]]
    start(keys, "turns")
    keys.write(people="A\nB", things="Ev\nAraba")
    for _, house, car in rows[1:]:
        keys.press("#run")
        expect(page.locator("#answer-0")).to_be_focused()
        expect(page.locator("#answer-0")).to_be_empty()
        keys.write(**{"answer-0": house, "answer-1": car})
        keys.press("#answer-1")
        expect(page.locator("#round")).to_be_focused()
        page.reload()
        settled(page)
        expect(page.locator("#round")).to_be_visible()
        expect(page.locator("[name=answer]")).to_have_count(0)
    assert keys.result() == figures("divide", saved(rows, tmp_path), "--top-ups")
    assert "91.234" not in page.locator("body").inner_text()
    # B passes A's button on the way, and no arrow opens it.
    keys.press("#open-1", "ArrowRight")
    keys.reach("#open-2")
    expect(page.locator(".person:visible")).to_have_count(0)
    keys.press("#open-2", "Space")
    expect(page.locator(".pane:visible")).to_contain_text("30.000")
    assert "91.234" not in page.locator("body").inner_text()
    keys.press(".pane:not([hidden]) [data-pane]")
    expect(page.locator("#open-2")).to_be_focused()

    def away_and_back():
        page.locator(".brand").click()
        page.wait_for_url("**/?lang=tr")
        page.go_back()

    def frozen():
        """As the browser keeps it for Back."""
        page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', {persisted: true}))")

    for leave in (page.reload, away_and_back, frozen):
        page.locator("#open-1").click()
        expect(page.locator(".pane:visible")).to_contain_text("91.234")
        leave()
        expect(page.locator("#open-1")).to_be_visible()
        assert "91.234" not in page.locator("body").inner_text()
