"""A person with no mouse. Nothing here sets the focus, and after every key it must be in sight."""

import json
import time

from playwright.sync_api import expect

from tests.web.conftest import comparable

# A section that takes the focus, such as a result, is scrolled to and needs no ring.
FAULT = """() => {
  const focused = document.activeElement;
  if (focused === document.body) return "the focus is lost";
  const shown = getComputedStyle(focused).opacity === "0" ? focused.closest("label") : focused;
  const fault = (what) => `${what}: ${focused.cloneNode().outerHTML}`;
  if (focused.tabIndex >= 0 && getComputedStyle(shown).outlineStyle === "none") return fault("no ring");
  const seen = [...shown.getClientRects()].some((box) => {
    const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
    return shown.contains(document.elementFromPoint(x, y));
  });
  return seen ? null : fault("out of sight");
}"""
# Tab stops once in a group of radio buttons, and the arrows move within it.
NEXT_KEY = f"""(wanted) => {{
  const focused = document.activeElement;
  const [back, on] = wanted.type === "radio" && wanted.name === focused.name ? ["ArrowUp", "ArrowDown"] : ["Shift+Tab", "Tab"];
  const behind = focused.compareDocumentPosition(wanted) & Node.DOCUMENT_POSITION_PRECEDING;
  return [wanted === focused ? null : behind ? back : on, ({FAULT})()];
}}"""  # noqa: E501
MOST_STOPS = 100


class Keyboard:
    def __init__(self, page):
        self.page = page
        self._devtools = page.context.new_cdp_session(page)
        # Playwright starts to catch the dialog some time after it is first asked to.
        page.on("filechooser", lambda _: None)

    def reach(self, selector):
        for presses in range(MOST_STOPS):
            key, fault = self.page.evaluate(f"(selector) => ({NEXT_KEY})(document.querySelector(selector))", selector)
            # A page opens with the focus on nothing.
            assert not (fault and presses), fault
            if key is None:
                return
            self.page.keyboard.press(key)
            if key.startswith("Arrow"):
                self._settle()
        raise AssertionError(f"Tab does not reach {selector}")

    def press(self, selector, key="Enter"):
        self.reach(selector)
        self.page.keyboard.press(key)
        self.check()

    def tick(self, selector):
        self.press(selector, "Space")
        expect(self.page.locator(selector)).to_be_checked()
        expect(self.page.locator(selector)).to_be_focused()

    def check(self):
        self._settle()
        assert self.page.evaluate(FAULT) is None

    def write(self, **texts):
        for name, text in texts.items():
            self.reach(f"#{name}")
            self.page.keyboard.insert_text(text)

    def pick(self, **options):
        """Type into a closed list, and let any redraw come between two letters."""
        for name, word in options.items():
            self.reach(f"#{name}")
            # A list forgets its letters after a second. With their times given, a busy machine does no harm.
            began = time.time() - len(word) / 2
            for at, letter in enumerate(word):
                event = {"type": "char", "text": letter, "timestamp": began + at / 2}
                self._devtools.send("Input.dispatchKeyEvent", event)
                self._settle()
            self.check()
            expect(self.page.locator(f"#{name}:focus option:checked")).to_contain_text(word)

    def follow(self, selector, path):
        self.reach(selector)
        self.page.keyboard.press("Enter")
        self.page.wait_for_url(f"**/{path}?lang=tr*")
        self._settle()

    def choose_file(self, selector, file):
        self.reach(selector)
        with self.page.expect_file_chooser() as chooser:
            self.page.keyboard.press("Space")
        chooser.value.set_files(file)
        expect(self.page.locator(f".drop:has({selector})")).to_contain_text(file.name)
        self.check()

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(f"[id='get-{name}']")
        return download.value.path()

    def result(self):
        """Run the page's job, and give its figures."""
        self.press("#run")
        errors = self.page.locator(".error").all_inner_texts()
        assert not errors, errors
        expect(self.page.locator("#result")).to_be_focused()
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        return comparable(json.loads(self.download("result.json").read_bytes()))

    def _settle(self):
        self.page.wait_for_function("() => !document.body.ariaBusy")
