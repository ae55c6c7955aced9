"""Reload and Back in Firefox, whose history and storage are not Chromium's."""

import pytest

from tests.web.browser.firefox import launched
from tests.web.test_audit_page import HIRES

pytestmark = pytest.mark.usefixtures("undrawn")


@pytest.fixture(scope="module")
def firefox(firefox_program, tmp_path_factory):
    with launched(firefox_program, tmp_path_factory.mktemp("profile")) as firefox:
        yield firefox


def test_an_audit_keeps_its_choices_and_its_file(firefox, site, tmp_path):
    (tmp_path / "hires.csv").write_text(HIRES)
    firefox.goto(f"{site.address}/audit")
    firefox.expect("$('#file')")
    firefox.choose_file(tmp_path / "hires.csv")
    firefox.expect("$('#decision')")
    firefox.fill("#decision", "hired")
    firefox.expect("$('#decision [selected]').value === 'hired'")
    site.restart()
    firefox.reload()
    firefox.expect("$('.drop').innerText.includes('Rows: 40.') && $('#decision').value === 'hired'")


def test_the_grid_the_game_and_the_language_last_through_back_and_reload(firefox, site):
    firefox.goto(f"{site.address}/divide")
    firefox.expect("$('#cell-1-2')")
    firefox.fill("#cell-1-2", "12345")
    firefox.goto(f"{site.address}/game")
    firefox.expect("$('#card-book')")
    firefox.click("#card-book")
    firefox.expect("$('#card-book').disabled")
    firefox.click("#language")
    firefox.expect("document.documentElement.lang === 'tr'")
    firefox.reload()
    firefox.expect("$('#card-book').disabled && $('#card-headphones').disabled")
    firefox.back()
    firefox.expect("$('#cell-1-2').value === '12345' && $('#undo').innerText.includes('Geri al')")
