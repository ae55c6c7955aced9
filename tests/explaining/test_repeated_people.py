"""A method that confirms on held-out rows must not meet the same people there."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.mitigation import table_alternatives


@pytest.fixture
def visits():
    """120 people with 25 rows each. Their height says nothing of their group, but gives away who they are."""
    rng = np.random.default_rng(0)
    people = {"patient_id": range(120), "g": list("AB") * 60, "height": rng.random(120), "y": rng.integers(0, 2, 120)}
    rows = pd.DataFrame(people).loc[np.repeat(range(120), 25)]
    return rows.assign(height=(rows.height + rng.normal(0, 0.001, len(rows))).round(4))


@pytest.mark.parametrize(
    ("method", "options"),
    [
        (evenhand.proxies, {"groups": "g"}),
        (evenhand.proxies, {"groups": "g", "features": "height"}),
        (evenhand.proxies, {"groups": "g", "ignore": "patient_id"}),
        (evenhand.subgroups, {"groups": ["g", "height"], "approved": "y"}),
        (table_alternatives, {"groups": "g", "features": "height", "outcome": "y", "approve_share": 0.5}),
    ],
)
def test_an_id_that_repeats_is_refused(visits, method, options):
    with pytest.raises(evenhand.InputError, match="“patient_id” repeats"):
        method(visits, **options)


def test_with_the_id_a_column_that_only_tells_people_apart_is_no_proxy(visits):
    def level(**options):
        return evenhand.proxies(visits, groups="g", features="height", **options).proxies[0].level

    assert (level(insist=True), level(id="patient_id")) == ("strong", "none")


def test_the_id_of_a_place_is_still_a_proxy(visits):
    (first, *_) = evenhand.proxies(visits.rename(columns={"patient_id": "district_id"}), groups="g").proxies
    assert (first.column, first.level) == ("district_id", "strong")


def test_proxies_does_not_take_a_tally_for_a_few_people(shared):
    path = shared / "data" / "berkeley.csv"
    with pytest.raises(evenhand.InputError, match="number of people in “Freq”"):
        evenhand.proxies(path, groups="Gender")
    assert evenhand.proxies(path, groups="Gender", count="Freq", ignore="rownames").proxies[0].column == "Dept"
