"""A criterion is a row of one table and a record of wording. Every view shows it from those alone."""

import html

import numpy as np
import pytest

import evenhand
from evenhand.auditing import CRITERIA, Definition
from evenhand.explaining import thresholds
from evenhand.i18n import Translator, msg
from evenhand.mitigation import fit_policy
from evenhand.reports import cards, words
from evenhand.reports.criteria import WORDING, Wording

COLUMNS = {"groups": "g", "score": "s", "outcome": "y"}


@pytest.fixture
def table(monkeypatch):
    """Unfair in every way, with two more criteria than the product has."""
    for name, definition in {
        "npv_parity": Definition(rates=("npv",), needs="outcome"),
        "tpr_ratio": Definition(rates=("tpr",), is_ratio=True, needs="outcome", on_request=True),
    }.items():
        wording = Wording(msg(name.title()), msg("Is it alike?"), WORDING["calibration"].view)
        for owner, entry in ((CRITERIA, definition), (WORDING, wording), (words.CRITERION_NAMES, wording.name)):
            monkeypatch.setitem(owner, name, entry)
    rng = np.random.default_rng(0)
    second = rng.random(8000) < 0.5
    score = rng.beta(np.where(second, 2, 4), 3).round(1)
    return {
        "g": np.where(second, "B", "A"),
        "s": score,
        "y": rng.random(8000) < np.where(second, score + 0.3, score**2),
        "day": [f"2024-01-{1 + 7 * (row % 4):02}" for row in range(8000)],
    }


def test_every_criterion_has_its_wording():
    assert CRITERIA.keys() <= WORDING.keys()


def test_a_new_criterion_takes_no_other_verdict(table):
    by_group = evenhand.audit(table, **COLUMNS, approve_at=0.5, require="tpr_ratio").breakdowns[0]
    npv, tpr = ([group.rates[rate].value for group in by_group.groups] for rate in ("npv", "tpr"))
    assert by_group.criteria["npv_parity"].value == pytest.approx(np.ptp(npv))
    assert by_group.criteria["tpr_ratio"].value == pytest.approx(min(tpr) / max(tpr))


@pytest.mark.parametrize(("decision", "lang"), [("approve_at", "en"), ("flag_at", "tr")])
def test_every_view_shows_every_criterion(table, decision, lang):
    options, t = COLUMNS | {decision: 0.5}, Translator(lang)
    audit = evenhand.audit(table, **options, require=list(CRITERIA))
    monitored = evenhand.monitor(table, time="day", every="week", **options, require=list(CRITERIA))
    assert list(audit.to_dict()["breakdowns"][0]["criteria"]) == list(CRITERIA)
    swept = thresholds(table, **options, require=list(CRITERIA))
    views = [cards.model_card(audit, lang), *(r.to_html(lang) for r in (audit, swept, monitored))]
    said = " ".join(audit.summary(lang).split())
    assert [name for name in CRITERIA if t(WORDING[name].question) not in said] == []
    for view in views:
        text = " ".join(html.unescape(view).replace("\\", "").split())
        assert [name for name in CRITERIA if t(WORDING[name].name) not in text] == []
    for name in (name for name, definition in CRITERIA.items() if definition.mendable):
        assert t(WORDING[name].name) in fit_policy(table, **options, criterion=name, in_sample=True).summary(lang)
