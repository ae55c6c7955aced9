"""What a person does on a page."""

from playwright.sync_api import expect


def settled(page):
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settled(page)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settled(page)


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(option)
    settled(page)


def paste(cell, text):
    cell.evaluate(
        """(cell, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        text,
    )
    settled(cell.page)


def drop(page, name, text, wait=True):
    page.evaluate(
        """([name, text]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        [name, text],
    )
    if wait:
        settled(page)
