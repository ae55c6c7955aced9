"""Suppression, checked from the outside: by what a reader could work out from the published JSON."""

import itertools
import json
import random
import re
from collections import Counter

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp

from evenhand import InputError
from evenhand.governance import audit
from evenhand.i18n import Translator
from evenhand.reports.cards import dataset_card, model_card
from evenhand.reports.render import report_document

SLOTS = {"tp": (1, 1), "fp": (1, 0), "fn": (0, 1), "tn": (0, 0)}


def table(cells, columns=("g",)):
    """``cells`` maps each group's labels to its (tp, fp, fn, tn)."""
    rows = [
        (*([labels] if isinstance(labels, str) else labels), *slot, count)
        for labels, counts in cells.items()
        for slot, count in zip(SLOTS.values(), counts, strict=True)
        if count
    ]
    return dict(zip([*columns, "d", "y", "n"], map(list, zip(*rows, strict=True)), strict=True))


def audited(cells, columns=("g",), **options):
    return audit(
        table(cells, columns),
        groups=list(columns),
        approved="d",
        outcome="y",
        count="n",
        insist=True,
        real_outcomes=True,
        **options,
    )


def everything_published(result):
    """The page is drawn from the same result, and is compared once below."""
    return [json.dumps(result.to_dict()), result.summary(), model_card(result), dataset_card(result)]


def shown(document, *by):
    breakdown = next(each for each in document["breakdowns"] if each["by"] == list(by))
    return {tuple(group["group"]): group for group in breakdown["groups"]}


def random_cells(seed):
    rng = random.Random(seed)
    sizes = rng.choice([(5,), (2, 4), (3, 4), (4, 4), (2, 2, 3)])
    rare = rng.choice([0.02, 0.06, 0.15])
    labels = [[f"{name}{at}" for at in range(size)] for name, size in zip("abc", sizes, strict=False)]
    scale = {label: rng.choice([1, 1, 1, 1, 1, 0.1]) for column in labels for label in column}

    def count(group):
        base = rng.randint(1, 4) if rng.random() < rare else rng.choice([0, *range(5, 14), 40])
        return round(base * min(scale[label] for label in group))

    cells = {group: [count(group) for _ in SLOTS] for group in itertools.product(*labels)}
    return cells, tuple("abc"[: len(sizes)])


class Reader:
    """Knows every published count, that each named group holds somebody, and even the true totals."""

    def __init__(self, cells, columns, document):
        aside = {label for column in document["suppression"]["columns"] for label in column["set_aside"]}
        cells = {group: counts for group, counts in cells.items() if aside.isdisjoint(group)}
        self.keys = [(group, slot) for group in cells for slot in SLOTS]
        self.truth = np.array([count for counts in cells.values() for count in counts])
        known = [((), ["tp", "fp"]), ((), ["fn", "tn"])]
        if "outcomes" not in document["suppression"]["withheld"]:
            known += [((), [slot]) for slot in SLOTS]
        for breakdown in document["breakdowns"]:
            for group in breakdown["groups"]:
                parts = [["tp", "fp"], ["fn", "tn"]] if group["counts"]["tp"] is None else [[slot] for slot in SLOTS]
                known += [(group["group"], slots) for slots in parts]
        self.known = np.array([self.sum_of(*each) for each in known])
        # Outside what is said to be withheld, a combination that is not listed is known to be empty.
        withheld = document["suppression"]["columns"]
        hidden = {label for column in withheld for label in column["withheld"] + column["outcomes_withheld"]}
        named = document["suppression"]["combinations"]
        plain = [group for group in cells if hidden.isdisjoint(group) and list(group) not in named]
        empty = [self.sum_of(group, SLOTS) for group in plain if not any(cells[group])]
        self.labels = sorted({label for group, counts in cells.items() if any(counts) for label in group})
        equal = np.array([*self.known, *empty])
        self.constraints = [
            LinearConstraint(equal, equal @ self.truth, equal @ self.truth),
            LinearConstraint([self.sum_of([label], SLOTS) for label in self.labels], lb=1),
        ]
        self.groups = [*cells, *([label] for label in self.labels)] if len(columns) > 1 else list(cells)

    def sum_of(self, labels, slots):
        return np.array([set(labels) <= set(group) and slot in slots for group, slot in self.keys], dtype=int)

    def small_counts(self, least):
        parts = [*([slot] for slot in SLOTS), ["tp", "fp"], ["fn", "tn"], ["tp", "fn"], SLOTS]
        sums = (self.sum_of(group, slots) for group in self.groups for slots in parts)
        return [each for each in sums if 0 < each @ self.truth < least]

    def most(self, counted):
        return round(-milp(-counted, constraints=self.constraints, integrality=np.ones(len(counted))).fun)


def attack(seed, least=5, most_tried=None):
    """The largest value that a reader must allow for each small count, and how many groups were published."""
    cells, columns = random_cells(seed)
    document = audited(cells, columns, suppress=least).to_dict()
    reader = Reader(cells, columns, document)
    assert not ((reader.known @ reader.truth > 0) & (reader.known @ reader.truth < least)).any()
    small = reader.small_counts(least)
    tried = random.Random(seed).sample(small, min(most_tried or len(small), len(small)))
    return [reader.most(counted) for counted in tried], sum(len(each["groups"]) for each in document["breakdowns"])


def test_an_integer_program_cannot_show_that_any_withheld_count_is_small():
    found = [attack(seed, most_tried=8) for seed in range(25)]
    ceilings = [ceiling for some, _ in found for ceiling in some]
    assert len(ceilings) > 100
    assert min(ceilings) >= 5
    assert sum(published for _, published in found) > 100


def test_that_program_does_recover_a_count_when_only_the_small_group_is_blanked():
    cells = {("a0",): [20, 20, 20, 20], ("a1",): [9, 9, 9, 9], ("a2",): [2, 0, 1, 0]}
    document = audited(cells, ("a",)).to_dict()
    del document["breakdowns"][0]["groups"][2]
    column = {"set_aside": [], "withheld": ["a2"], "outcomes_withheld": []}
    reader = Reader(
        cells, ("a",), document | {"suppression": {"withheld": [], "columns": [column], "combinations": []}}
    )
    assert reader.most(reader.sum_of(["a2"], ["tp"])) == 2


@pytest.mark.parametrize("seed", range(12))
def test_what_is_published_is_true_and_the_gate_is_unchanged(seed):
    cells, columns = random_cells(seed)
    required = {"require": ["four_fifths", "equalized_odds"], "tolerance": 0.3}
    whole, published = (audited(cells, columns, **required, **more).to_dict() for more in ({}, {"suppress": 5}))
    assert (published["gate"], published["required"]) == (whole["gate"], whole["required"])
    if any(column["set_aside"] for column in published["suppression"]["columns"]):
        return
    for breakdown, real in zip(published["breakdowns"], whole["breakdowns"], strict=True):
        for labels, group in shown(published, *breakdown["by"]).items():
            truth = shown(whole, *breakdown["by"])[labels]
            assert group["n"] == truth["n"]
            assert all(rate == truth["rates"][name] or rate["value"] is None for name, rate in group["rates"].items())
        for name, criterion in breakdown["criteria"].items():
            assert criterion["verdict"] != "met" or real["criteria"][name]["verdict"] == "met"


def people(seed, swap, large):
    """Rows with every kind of detail. With ``swap``, the two smallest groups trade some of their people."""
    rng, rows = random.Random(seed), []
    for race, size in (dict.fromkeys(large, 400) | {"C": 11, "D": 4}).items():
        for at in range(size):
            score = rng.random()
            label = {"C": "D", "D": "C"}.get(race, race) if swap and at < (1 if race == "C" else 3) else race
            outcome = int(rng.random() < 0.3 + 0.4 * score)
            rows.append((label, rng.choice("FM"), rng.choice("xy"), score, outcome))
    # Each of these leaves a trace in a plain audit: a row that is left out, a rare spelling, a highest score.
    rows.append(("D" if swap else "C", "F", "x", None, 1))
    rows.append(("c" if swap else "C", "M", "y" if swap else "x", 7.0 if swap else 0.99, 1))
    return dict(zip(["race", "sex", "site", "score", "y"], map(list, zip(*rows, strict=True)), strict=True))


@pytest.mark.parametrize(("large", "how"), [("AB", "set_aside"), ("ABEF", "withheld")])
def test_two_tables_that_differ_in_withheld_cells_publish_the_same_bytes(tmp_path, large, how):
    options = {"groups": ["race", "sex"], "score": "score", "approve_at": 0.7, "outcome": "y", "control": "site"}
    options |= {"profile": "ll144,oecd", "exclude_rare": True, "population": "race=A:5,B:3,C:1,D:1,E:1,F:1"}
    plain, published = [], []
    for swap in (False, True):
        columns = people(3, swap, large)
        lines = [columns, *zip(*columns.values(), strict=True)]
        path = tmp_path / "table.csv"
        path.write_text("\n".join(",".join("" if cell is None else str(cell) for cell in line) for line in lines))
        plain.append(audit(path, **options).to_dict())
        result = audit(path, suppress=5, **options)
        published.append([*everything_published(result), result.to_html() if how == "withheld" else ""])
    assert all(plain[0][key] != plain[1][key] for key in ("breakdowns", "rows", "notes", "ll144", "provenance"))
    assert published[0] == published[1]
    document = json.loads(published[0][0])
    assert {"C", "D"} <= set(document["suppression"]["columns"][0][how])
    assert len(shown(document, "race", "sex")) >= 4


def test_one_small_group_takes_the_next_smallest_with_it():
    result = audited({"A": [50] * 4, "B": [40] * 4, "C": [9] * 4, "D": [1, 0, 1, 0]}, suppress=5)
    document = result.to_dict()
    assert set(shown(document, "g")) == {("A",), ("B",)}
    assert document["suppression"]["columns"][0]["withheld"] == ["C", "D"]
    assert document["people"] == 398
    assert result.table.people.min() >= 5


def test_naming_many_groups_of_one_does_not_give_their_sizes():
    ones = {name: [1, 0, 0, 0] for name in "VWXYZ"}
    document = audited({"A": [50] * 4, "B": [40] * 4, "C": [9] * 4, **ones}, suppress=5).to_dict()
    assert document["suppression"]["columns"][0]["withheld"] == list("CVWXYZ")


def test_a_small_error_count_withholds_outcomes_but_not_decisions():
    result = audited({"A": [50] * 4, "B": [40] * 4, "C": [30] * 4, "D": [60, 2, 30, 30]}, suppress=5)
    group = shown(result.to_dict(), "g")["D",]
    assert (group["n"], group["rates"]["selection"]["count"]) == (122, 62)
    assert group["rates"]["fpr"]["reason"] == "withheld"
    assert set(group["counts"].values()) == {group["unknown_outcomes"]} == {None}
    assert shown(result.to_dict(), "g")["C",]["counts"]["fp"] is None
    assert result.breakdowns[0].criteria["equalized_odds"].lacking == {2: "withheld", 3: "withheld"}


def test_a_small_total_of_errors_withholds_all_outcomes():
    result = audited({"A": [50, 1, 20, 20], "B": [40, 1, 20, 20]}, suppress=5)
    document = result.to_dict()
    assert document["suppression"]["withheld"] == ["outcomes", "rows"]
    assert document["settings"]["outcome"]["column"] == "y"
    assert shown(document, "g")["A",]["rates"]["selection"]["count"] == 51
    assert everything_published(result) == everything_published(
        audited({"A": [48, 3, 25, 15], "B": [41, 0, 20, 20]}, suppress=5)
    )


def test_a_few_people_of_unknown_sex_do_not_hide_women():
    large = {"F": [50] * 4, "M": [60] * 4}
    one, other = (audited({**large, "": few}, suppress=5) for few in ([1, 0, 0, 1], [0, 3, 0, 5]))
    assert set(shown(one.to_dict(), "g")) == {("F",), ("M",)}
    assert one.to_dict()["suppression"]["columns"][0]["set_aside"] == [None]
    assert everything_published(one) == everything_published(other)


def test_two_small_cells_do_not_take_the_whole_intersection():
    cells = {(f"a{row}", f"b{column}"): [30 + row + column] * 4 for row in range(4) for column in range(4)}
    cells |= {("a0", "b0"): [2, 30, 30, 30], ("a3", "b3"): [30, 30, 3, 30]}
    document = audited(cells, ("a", "b"), suppress=5).to_dict()
    assert len(shown(document, "a", "b")) == 16 - len(document["suppression"]["combinations"]) >= 9
    reader = Reader(cells, ("a", "b"), document)
    assert min(map(reader.most, reader.small_counts(5))) >= 5


def test_a_rare_pool_is_set_aside_where_it_would_hide_the_intersection():
    cells = {(sex, race): [50] * 4 for sex in "FM" for race in "ABC"}
    cells |= {(sex, race): [1, 0, 0, 1] for sex in ("X", "Y") for race in "ABC"}
    result = audited(cells, ("sex", "race"), suppress=5)
    assert len(shown(result.to_dict(), "sex", "race")) == 6
    assert result.to_dict()["suppression"]["columns"][0]["set_aside"] == ["X", "Y"]


def test_a_violation_in_a_withheld_group_still_fails_the_gate(run, tmp_path):
    rows = table({"A": [900, 0, 0, 100], "B": [900, 0, 0, 100], "C": [450, 0, 0, 50], "D": [2, 0, 0, 60]})
    path = tmp_path / "counts.csv"
    path.write_text("g,d,y,n\n" + "\n".join(",".join(map(str, row)) for row in zip(*rows.values(), strict=True)))
    words = ["audit", path, "--group", "g", "--approved", "d", "--count", "n", "--require", "four_fifths"]
    done = run(*words, "--suppress", "5", "--json")
    assert (done.status, done.json["gate"], done.json["required"]) == (1, "failed", {"four_fifths": "violated"})
    among_shown = done.json["breakdowns"][0]["criteria"]["four_fifths"]
    assert (among_shown["value"], among_shown["verdict"], among_shown["reason"]) == (1, "inconclusive", "withheld")


def test_a_failed_gate_does_not_point_at_a_group_known_to_be_tiny():
    large = {"A": [95, 0, 0, 5], "B": [190, 0, 0, 10]}
    assert audited({**large, "C": [0, 0, 0, 4]}, suppress=5).suppression.pattern.sets_aside
    one, other = (
        audited(cells, suppress=5, require="demographic_parity")
        for cells in ({**large, "C": [0, 0, 0, 4]}, {**large, "A": [95, 0, 0, 2], "C": [0, 0, 0, 7]})
    )
    assert one.gate == "failed"
    assert everything_published(one) == everything_published(other)


def test_a_breakdown_with_nothing_left_still_makes_a_page():
    result = audited({"A": [2, 0, 50, 50], "B": [40] * 4}, suppress=5)
    assert result.breakdowns[0].groups == ()
    assert "Every group here is withheld." in result.to_html()
    assert "withheld" in model_card(result)


def test_nothing_is_lost_where_no_count_is_small(shared):
    options = {"groups": "Gender", "approved": "Admit=Admitted", "count": "Freq", "control": "Dept"}
    whole = audit(shared / "data/berkeley.csv", **options).to_dict()
    assert audit(shared / "data/berkeley.csv", suppress=5, **options).to_dict()["breakdowns"] == whole["breakdowns"]
    # Eight women were refused by department B.
    stricter = audit(shared / "data/berkeley.csv", suppress=10, **options).to_dict()
    assert stricter["breakdowns"][0] == whole["breakdowns"][0] | {"controlled": None, "adjusted": []}
    assert "strata" in stricter["suppression"]["withheld"]


def test_scores_are_published_only_if_no_score_has_a_small_count(shared):
    options = {"groups": "sex", "score": "decile_score", "flag_at": 5, "outcome": "two_year_recid"}
    whole, mild, strict = (audit(shared / "data/compas.csv", suppress=least, **options) for least in (None, 5, 20))
    assert mild.to_dict()["breakdowns"] == whole.to_dict()["breakdowns"]
    assert strict.scale is None
    assert "another threshold" not in str(report_document(strict, Translator()))
    assert "another threshold" in str(report_document(whole, Translator()))
    assert strict.breakdowns[0].criteria["calibration"].reason == "withheld"


def test_no_small_count_is_anywhere_in_the_compas_document(shared):
    options = {"groups": ["race", "sex"], "score": "decile_score", "flag_at": 5, "outcome": "two_year_recid"}

    def small(**more):
        text = json.dumps(audit(shared / "data/compas.csv", profile="ll144", **options, **more).to_dict())
        return Counter(re.findall(r'"(n|count|total|tp|fp|fn|tn|unknown\w*|rows|people)": [1-9][,}]', text))

    assert small()
    assert not small(suppress=10)


def test_left_out_people_are_given_only_in_large_totals():
    rows = table({"A": [50] * 4, "B": [40] * 4})
    rows = {"g": [*rows["g"], "A", "B"], "d": [*rows["d"], None, None], "n": [*rows["n"], 2, 9]}
    for least, total in ((5, 11), (12, None)):
        document = audit(rows, groups="g", approved="d", count="n", suppress=least).to_dict()
        assert set(document["rows"].values()) == {None}
        assert document["suppression"]["people_left_out"] == {"missing_decision": total}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"suppress": 2}, "3 or more"),
        ({"suppress": 0}, "3 or more"),
        ({"suppress": True}, "whole number"),
        ({"suppress": 500}, "Nothing can be published"),
        ({"suppress": 5, "weight": "n"}, "sampling weights"),
    ],
)
def test_what_cannot_be_made_safe_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        audited({"A": [50] * 4, "B": [40] * 4}, **options)
