"""The jobs by keyboard alone, on a phone's screen and in Turkish. Their figures are tested without a browser."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.browser.actions import settled

EXAMPLES = Path(__file__).parents[3] / "examples"
pytestmark = pytest.mark.usefixtures("undrawn")


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    return page


def key(page, selector, name="Enter"):
    """Press a key on a control that Tab can reach."""
    control = page.locator(selector).first
    expect(control).to_be_visible()
    assert control.evaluate("control => control.tabIndex >= 0")
    control.press(name)
    settled(page)


def write(page, **texts):
    for name, text in texts.items():
        page.locator(f"#{name}").fill(text)


def pick(page, **options):
    """In a closed list, typing an option's first letters chooses it."""
    for name, text in options.items():
        control = page.locator(f"#{name}")
        # A list that redraws the form may be replaced between two letters.
        control.press_sequentially(text[0] if control.get_attribute("data-action") else text)
        settled(page)


def go(page, selector, path):
    key(page, selector)
    page.wait_for_url(f"**/{path}?lang=tr*")
    settled(page)


def start(page, path, file=None):
    page.goto("/?lang=tr")
    go(page, f"a.door[href^='/{path}?']", path)
    if file:
        with page.expect_file_chooser() as chooser:
            page.locator("#file").press("Space")
        chooser.value.set_files(file)
        expect(page.locator(".drop.filled")).to_be_visible()


def finish(page):
    key(page, "#run")
    expect(page.locator(".error")).to_have_count(0)
    expect(page.locator("#result")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_go_on_from_an_audit_with_the_same_file(phone, tmp_path):
    rows = [
        f"2026-0{1 + row % 3}-{1 + row % 28:02},{'FM'[row % 2]},{row % 5},{row % 7},{int(row % 7 > row % 4)}"
        for row in range(400)
    ]
    (file := tmp_path / "krediler.csv").write_text("\n".join(["day,sex,branch,score,repaid", *rows]))
    start(phone, "audit", file)
    key(phone, "[name=groups][value=sex]", "Space")
    key(phone, "#direction-1", "Space")
    phone.locator("#decision").select_option(" ")
    settled(phone)
    pick(phone, score="score", outcome="repaid")
    write(phone, threshold="4")
    key(phone, ".meaning:has(b:text-is('1')) [value=yes]", "Space")
    finish(phone)

    go(phone, "[data-carry][href^='/explain']", "explain")
    expect(phone.locator("#job")).to_be_focused()
    key(phone, "[name=control][value=branch]", "Space")
    finish(phone)
    go(phone, "[data-carry][href^='/mend']", "mend")
    key(phone, "#criterion-1", "Space")
    key(phone, "#further summary")
    key(phone, "#in_sample", "Space")
    finish(phone)
    with phone.expect_download() as download:
        key(phone, "a[href*='policy.json']")
    assert json.loads(download.value.path().read_text())["format"].startswith("evenhand.policy/")
    go(phone, "[data-carry][href^='/monitor']", "monitor")
    pick(phone, time="day", every="Bir a")
    finish(phone)

    phone.go_back()
    expect(phone.locator("a[href*='policy.json']")).to_be_visible()


def test_amounts_and_places(phone):
    start(phone, "amounts", EXAMPLES / "applicants.csv")
    key(phone, "[name=groups][value=housing]", "Space")
    pick(phone, amount="income")
    key(phone, "#better-1", "Space")
    finish(phone)

    start(phone, "assign", EXAMPLES / "courses" / "form.csv")
    write(phone, seats="3")
    key(phone, "#run")
    expect(phone.locator("#repeats")).to_be_focused()
    pick(phone, repeats="Son")
    finish(phone)


@pytest.mark.parametrize(("path", "fields"), [("rent", {"rent": "1.500"}), ("chores", {"quantities": "Salon = 3"})])
def test_a_grid_from_empty(phone, path, fields):
    start(phone, path)
    key(phone, "#do-clear")
    cells = {
        "0-1": "Salon",
        "0-2": "Mutfak",
        "1-0": "A",
        "1-1": "900",
        "1-2": "600",
        "2-0": "B",
        "2-1": "750",
        "2-2": "750",
    }
    write(phone, **{f"cell-{place}": text for place, text in cells.items()}, **fields)
    finish(phone)


def test_a_finished_turn_does_not_come_back(phone):
    start(phone, "turns")
    write(phone, people="A\nB", things="Ev\nAraba")
    for house, car in (("91234", "20000"), ("70000", "30000")):
        key(phone, "#run")
        expect(phone.locator("#answer-0")).to_be_focused()
        expect(phone.locator("#answer-0")).to_be_empty()
        write(phone, **{"answer-0": house, "answer-1": car})
        key(phone, "#answer-1")
        expect(phone.locator("#round")).to_be_focused()
        phone.reload()
        settled(phone)
        expect(phone.locator("#round")).to_be_visible()
        expect(phone.locator("[name=answer]")).to_have_count(0)
    finish(phone)
    assert "91.234" not in phone.locator("body").inner_text()
    key(phone, "#tab-0", "ArrowRight")
    expect(phone.locator(".pane:visible")).to_contain_text("91.234")
