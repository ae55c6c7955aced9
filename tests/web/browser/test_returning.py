"""Reload, Back and a change of language."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.actions import choose, drop, follow, press, settled
from tests.web.test_audit_page import HIRES

pytestmark = pytest.mark.usefixtures("undrawn")


def reload(page):
    page.reload()
    settled(page)


def leave_and_come_back(page):
    page.get_by_role("link", name="Evenhand", exact=True).click()
    expect(page.locator("main.home")).to_be_visible()
    page.go_back()
    settled(page)


def test_an_audit_keeps_its_choices_its_result_and_its_file(page, site):
    page.goto("/audit")
    expect(page.get_by_text("kept in this browser tab")).to_be_visible()
    drop(page, "hires.csv", HIRES)
    page.get_by_role("checkbox", name="sex").check()
    page.get_by_label("Something that helps them").check()
    settled(page)
    choose(page, "Decision column", "hired")
    approved = page.get_by_role("radiogroup", name="yes", exact=True).get_by_label("Approved")
    approved.check()
    reload(page)
    expect(approved).to_be_checked()
    press(page, "Run the audit")
    leave_and_come_back(page)
    expect(page.locator("#result")).to_contain_text("Four-fifths rule")

    site.restart()
    reload(page)
    expect(page.get_by_text("Rows: 40. Columns: 3.")).to_be_visible()
    expect(approved).to_be_checked()


def test_a_grid_keeps_its_typing_its_steps_and_its_language(page):
    page.goto("/divide")
    page.get_by_label("Heir 1, Car").fill("12345")
    page.get_by_text("Paste a table, or open a file").click()
    page.locator("#pasted").fill("half a table")
    reload(page)
    expect(page.get_by_label("Heir 1, Car")).to_have_value("12345")
    expect(page.locator("#pasted")).to_have_value("half a table")

    follow(page, "Game")
    expect(page.locator("main.game")).to_be_visible()
    page.wait_for_load_state()
    follow(page, "Türkçe")
    page.go_back()
    expect(page.get_by_role("button", name="Geri al")).to_be_enabled()
    expect(page.get_by_label("Heir 1, Car")).to_have_value("12345")
    press(page, "Geri al")
    expect(page.locator("#cell-1-2")).to_have_value("9000")


def test_the_game_keeps_its_position_and_a_bookmark_its_level(page):
    page.goto("/game")
    choose(page, "Level", "3")
    page.locator(".card").first.click()
    taken = page.locator(".card:disabled")
    expect(taken).to_have_count(2)
    assert "level=3" in page.url
    reload(page)
    expect(taken).to_have_count(2)
    leave_and_come_back(page)
    expect(taken).to_have_count(2)
    page.goto("/game?level=5&seed=7")
    expect(page.get_by_role("heading", name="Level 5 of 7")).to_be_visible()
    expect(page.get_by_label("Deal number")).to_have_value("7")
