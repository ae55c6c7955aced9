"""The app in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browser.actions import press, settled


def verdicts(page):
    rows = page.locator("#result .kept").last.locator("tbody tr")
    names, badges = rows.locator("th").all_inner_texts(), rows.locator(".badge").all_inner_texts()
    return {name.splitlines()[0].strip(): badge for name, badge in zip(names, badges, strict=True)}


def test_upload_a_turkish_spreadsheet_and_read_the_verdicts(page, shared):
    page.goto("/")
    page.get_by_role("link", name="Audit decisions").click()
    page.get_by_label("Choose a file").set_input_files(shared / "inputs" / "turkish-excel.csv")
    page.get_by_role("checkbox", name="cinsiyet").check()
    page.get_by_label("Something that helps them").check()
    settled(page)
    for label, column in (("Decision column", "onay"), ("Score column", "puan"), ("Outcome column", "ödedi")):
        page.get_by_label(label).select_option(column)
        settled(page)
    page.get_by_role("radiogroup", name="Evet", exact=True).get_by_label("Approved").check()
    page.get_by_role("radiogroup", name="EVET", exact=True).get_by_label("It happened").check()
    press(page, "Run the audit")

    found = verdicts(page)
    assert found["Demographic parity"] == found["Four-fifths rule"] == "violated"
    assert found["Predictive parity"] == found["Calibration"] == "inconclusive"
    expect(page.locator("#result .kept").first).to_contain_text("0.40")
    expect(page.locator("#result .chart svg").first).to_be_visible()
    with page.expect_download() as plan:
        page.get_by_role("link", name="Audit plan").click()
    assert "turkish-excel.csv" in plan.value.path().read_text(encoding="utf-8")

    page.get_by_role("radio", name="Try another threshold").check()
    expect(page.locator("#at-threshold")).to_contain_text("35.0% of people reach this threshold.")
    page.get_by_role("slider", name="Threshold").press("ArrowLeft")
    expect(page.locator("#at-threshold")).to_contain_text("100.0% of people reach this threshold.")

    page.get_by_role("link", name="Türkçe").click()
    expect(page.locator("#at-threshold")).to_contain_text("%100,0")
    page.get_by_role("radio", name="Rapor").check()
    assert verdicts(page)["Beşte dört kuralı"] == "ihlal"
    expect(page.get_by_label("Karar sütunu")).to_have_value("onay")


def test_a_file_chosen_before_the_script_arrives_is_opened(page, loans):
    page.route("**/app.js", lambda _: None)
    with page.expect_request("**/app.js"):
        page.goto("/audit", wait_until="commit")
    page.get_by_label("Choose a file").set_input_files(loans)
    page.unroute("**/app.js")
    expect(page.get_by_role("checkbox", name="region")).to_be_visible()


def test_divide_an_estate(page):
    page.goto("/divide")
    cell = page.get_by_label("Heir 2, Piano")
    cell.fill("a lot")
    press(page, "Divide the goods")
    expect(cell).to_be_focused()
    expect(cell).to_have_value("a lot")
    expect(cell).to_have_accessible_description(re.compile("“a lot” is not a number"))

    cell.fill("7000")
    press(page, "Divide the goods")
    expect(page.locator("#result").get_by_role("row", name="Heir 2").first).to_contain_text(re.compile("Car.*Piano"))
    page.get_by_role("radio", name="Heir 2").check()
    expect(page.get_by_text(re.compile("You get Car.*Piano.*worth 18,000"))).to_be_visible()
    expect(page.get_by_text("You get Cottage.")).to_be_hidden()
    cell.fill("1")
    expect(page.locator("#result")).to_have_class("stale")


def test_step_through_selfridge_conway(page):
    page.goto("/cake")
    page.get_by_label("Selfridge–Conway").check()
    press(page, "Cut the cake")
    shown, total = page.locator("#steps .step"), int(page.locator("#step").get_attribute("max"))
    told = []
    for number in range(1, total + 1):
        if number > 1:
            page.get_by_role("button", name="Next step").press("Enter")
        expect(shown.get_by_role("heading")).to_have_text(f"Step {number} of {total}")
        expect(shown.locator("svg")).to_be_visible()
        told.append(shown.locator("p").inner_text())
    assert told[0].startswith("Team A cuts")
    assert told[1].startswith("Team B trims")
    assert told[2].startswith("Team C chooses")
    expect(page.get_by_role("button", name="Next step")).to_be_disabled()
    page.get_by_role("link", name="See who gets what").click()
    expect(page.locator(".finding", has_text="Envy-free").first.locator(".badge")).to_have_class("badge good")


def test_reach_the_best_response_of_nine_by_keyboard(page):
    page.goto("/game")
    page.get_by_role("button", name="book").press("Enter")
    expect(page.locator("#turn")).to_contain_text("P2 takes: headphones.")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="cake")).to_be_focused()
    page.keyboard.press("Space")
    expect(page.get_by_text("P1 ends with 9, and P2 with 9.")).to_be_visible()
    best = page.locator(".finding", has_text="Best response of P1")
    expect(best).to_contain_text("reached")
    expect(best).to_contain_text("No way of picking earns more than 9.")
    press(page, "Next level")
    expect(page.get_by_role("heading", name="Level 2 of 7")).to_be_visible()


def test_the_result_catches_up_with_a_slider(page):
    page.goto("/strategic")
    for _ in range(6):
        page.get_by_role("slider", name="Threshold").press("ArrowRight")
    settled(page)
    expect(page.locator("#result .lead")).to_contain_text("rises from 0 to 2.")
    expect(page.get_by_role("slider", name="Threshold")).to_have_attribute("aria-valuetext", "0.66")


def test_a_dropped_file_is_read_and_one_past_the_limit_is_refused_at_once(page):
    def drop(rows):
        transfer = page.evaluate_handle(
            """(rows) => {
              const transfer = new DataTransfer();
              transfer.items.add(new File(["sex,hired\\n" + "F,no\\n".repeat(rows)], "hires.csv"));
              return transfer;
            }""",
            rows,
        )
        page.dispatch_event(".drop", "drop", {"dataTransfer": transfer})

    page.goto("/audit")
    drop(300_000)
    expect(page.get_by_text("larger than the limit of 1 MB")).to_be_visible()
    drop(3)
    expect(page.get_by_text("Rows: 3. Columns: 2.")).to_be_visible()


@pytest.mark.usefixtures("undrawn")
def test_every_page_fits_a_phone_in_turkish_and_every_control_has_a_name(page):
    page.set_viewport_size({"width": 340, "height": 700})
    starts = {"audit": "#do-example", "divide": "#run", "cake": "#run", "game": "#card-book"}
    for name in ("", "audit", "divide", "cake", "game", "strategic", "feedback", "lottery", "bisection"):
        page.goto(f"/{name}?lang=tr")
        if name in starts:
            page.click(starts[name])
            settled(page)
        page.evaluate("document.querySelectorAll('.fold').forEach((fold) => (fold.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") == 340, name
        overflow = "(charts) => charts.map((chart) => chart.scrollWidth - chart.clientWidth)"
        assert not any(page.locator(".chart").evaluate_all(overflow)), name
        unnamed = r"- (?:button|checkbox|combobox|link|radio|slider|textbox)\b(?! \")"
        assert not re.findall(unnamed, page.locator("body").aria_snapshot()), name


def test_a_mistyped_deal_number_leaves_the_board_in_play(page):
    page.goto("/game?level=3&seed=4")
    page.locator(".card").first.click()
    expect(page.locator(".card:disabled")).to_have_count(2)
    cards = page.locator(".cards").inner_text()
    page.get_by_label("Deal number").fill("4x")
    page.get_by_label("Deal number").press("Enter")
    expect(page.locator("#seed-error")).to_be_visible()
    settled(page)
    assert page.locator(".cards").inner_text() == cards
    page.locator(".card:enabled").first.click()
    expect(page.locator(".card:disabled")).to_have_count(4)
