"""What the audit page keeps while files and choices change."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.actions import choose, drop, follow, press, settled
from tests.web.test_audit_page import HIRES

pytestmark = pytest.mark.usefixtures("undrawn")


def test_choices_come_back_with_their_file_and_the_plan_is_what_is_shown(page):
    name = "Hiring decisions of the northern offices, second quarter, as corrected by HR.csv"
    page.goto("/audit")
    # The second is chosen while the first is still on its way.
    held = []
    page.route("**/audit?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/audit?*"):
        drop(page, "large.csv", "town,claim\nA,1\nB,0\n", wait=False)
    drop(page, name, HIRES, wait=False)
    held[0].continue_()
    settled(page)
    expect(page.locator(".drop")).to_contain_text(name)

    page.get_by_role("checkbox", name="sex").check()
    page.get_by_label("Something that helps them").check()
    settled(page)
    choose(page, "Decision column", "hired")
    approved = page.get_by_role("radiogroup", name="yes", exact=True).get_by_label("Approved")
    approved.check()
    choose(page, "Decision column", "age")
    choose(page, "Decision column", "hired")
    expect(approved).to_be_checked()

    drop(page, "people.data", "39, State-gov, Male\n50, Private, Male\n38, State-gov, Female\n")
    expect(page.locator("#no_header-error")).to_be_in_viewport()
    choose(page, "The first row holds", "on")
    expect(page.get_by_text("Rows: 3. Columns: 3.")).to_be_visible()
    drop(page, "empty.csv", "")
    drop(page, name, HIRES)
    expect(approved).to_be_checked()

    drop(page, "wrong.pdf", "%PDF-1.4\n\x00")
    expect(page.locator("#file-error")).to_be_in_viewport()
    page.reload()
    settled(page)

    choose(page, "Score column", "age")
    press(page, "Run the audit")
    page.get_by_role("radio", name="Try another threshold").check()
    page.get_by_role("slider", name="Threshold").press("End")
    settled(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Audit plan").click()
    plan = download.value.path().read_text(encoding="utf-8")
    assert name in plan
    assert f"approve_at = {page.locator('#threshold-value').inner_text()}" in plan


def test_the_example_follows_the_language(page):
    page.goto("/audit")
    press(page, "Try the example")
    expect(page.locator("#result")).to_contain_text("reoffend")
    follow(page, "Türkçe")
    expect(page.locator("#result")).to_contain_text("Beşte dört")
    expect(page.locator("#result")).not_to_contain_text("did not reoffend")
