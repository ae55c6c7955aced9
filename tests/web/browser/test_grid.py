"""The grid of values, with the clipboard's text in the forms that spreadsheets give it."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.actions import choose, paste, press, settled

pytestmark = pytest.mark.usefixtures("undrawn")

# Excel ends every row with CRLF, pads the accounting format, and quotes a cell that holds a line break.
EXCEL = '\t"Haus\nam See"\tAuto\r\nA\t 120.000,50 € \t -   € \r\nB\t 95.000,00 € \t 8.000,00 € \r\n'
# Google Sheets ends rows with LF, and not the last. LibreOffice ends the last too, and keeps the no-break space.
SHEETS = "Heir\tCar\tEntitlement\tBoat\nA\t$1,200.00\t75%\t$300.00\nB\t$900.00\t25%\t$450.00"
LIBREOFFICE = "\tCar\tBoat\nB\t950,00\u00a0€\t450,00\u00a0€\nA\t1.200,00\u00a0€\t300,00\u00a0€\n"


def values(page, name):
    return page.locator(f"#values [name={name}]").evaluate_all("(inputs) => inputs.map((input) => input.value)")


def test_undo_goes_one_step_at_a_time_with_redo_and_after_a_run(page):
    page.goto("/divide")
    press(page, "Add a person")
    page.locator("#cell-4-0").fill("Ada")
    page.locator("#cell-4-1").fill("5")
    press(page, "Undo")
    assert values(page, "cell")[-7:-5] == ["Ada", ""]
    press(page, "Redo")
    assert values(page, "cell")[-7:-5] == ["Ada", "5"]
    press(page, "Remove Ada")
    press(page, "Divide the goods")
    page.locator("#cell-1-1").press("Control+z")
    expect(page.locator("#cell-4-1")).to_have_value("5")
    expect(page.locator("#result")).to_have_class("stale")


def test_pasted_tables_keep_their_numbers_and_the_entitlements(page):
    page.goto("/divide")
    corner = page.locator("#cell-1-1")
    paste(corner, EXCEL)
    page.get_by_label("A, Auto").fill("9.500")
    press(page, "Divide the goods")
    expect(page.locator("#result")).to_contain_text("9,500")

    paste(corner, " -   € \t -   € \r\n -   \t 7,00 € \r\n")
    assert [cell.strip() for cell in values(page, "cell")[3:]] == ["A", "-   €", "-   €", "B", "-", "7,00 €"]

    paste(corner, SHEETS)
    assert (values(page, "cell")[:3], values(page, "share")) == (["Heir", "Car", "Boat"], ["75%", "25%"])
    paste(corner, LIBREOFFICE)
    assert values(page, "share") == ["25%", "75%"]
    page.locator("#share-1").fill("25")
    press(page, "Divide the goods")
    expect(page.locator("#entitlements-error")).to_contain_text("not in the same unit")

    paste(corner, "\tCar\tBoat\r\nA\t24.000\t1.500\r\nB\t21.000\t2.500\r\n")
    expect(page.locator("#decimal")).to_be_focused()
    choose(page, "Decimal mark", "comma")
    page.locator("#share-2").fill("25%")
    press(page, "Divide the goods")
    expect(page.locator("#result")).to_contain_text("24,000")


def test_an_error_is_in_sight_on_a_phone_and_a_lost_download_says_so(page, site):
    page.set_viewport_size({"width": 340, "height": 500})
    page.goto("/divide")
    page.get_by_label("Heir 1, Ring").fill("a lot")
    press(page, "Divide the goods")
    expect(page.locator("#values-error")).to_be_in_viewport(ratio=0.95)
    page.get_by_label("Heir 1, Ring").fill("1")
    press(page, "Divide the goods")
    site.restart()
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_text("no longer in memory")).to_be_in_viewport()
    assert "404" in page.problems.pop()

    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Start afresh").click()
    expect(page.get_by_label("Heir 1, Ring")).to_have_value("2500")
    settled(page)
