import csv
import datetime
import random
import statistics
from typing import get_args

import pytest

from evenhand import InputError
from evenhand.governance import audit
from evenhand.governance._plans import QUESTIONS
from evenhand.governance._profiles import PRINCIPLES, PROFILES, Evidence, load_profile
from evenhand.i18n import LANGUAGES
from evenhand.tables import CountSpec, count_table


def categories(table):
    return {" ".join(each.group): each for each in table.categories}


def hiring(rows, **options):
    """``rows`` are (labels, applicants, selected)."""
    names = ["sex", "race"][: len(rows[0][0])]
    cells = [(*labels, hired, n) for labels, everyone, some in rows for hired, n in ((1, some), (0, everyone - some))]
    table = dict(zip([*names, "hired", "n"], map(list, zip(*cells, strict=True)), strict=True))
    return audit(table, groups=names, approved="hired", count="n", profile="ll144", **options)


def scoring(groups, scores, **options):
    table = {"g": groups, "s": scores}
    return audit(table, groups="g", score="s", approve_at=min(scores), profile="ll144", **options).law144


@pytest.mark.parametrize(("name", "decimals"), [("sex", 3), ("race", 2), ("intersection", 3)])
def test_the_rules_own_example_gives_its_printed_ratios(shared, name, decimals):
    with (shared / "data/ll144_rule_example_selection.csv").open() as file:
        printed = [row for row in csv.DictReader(file) if row["table"] == name]
    result = hiring([(row["category"].split(), int(row["applicants"]), int(row["selected"])) for row in printed])
    found = categories(result.law144.selection[-1])
    assert {label: round(each.impact_ratio, decimals) for label, each in found.items()} == {
        row["category"]: float(row["printed_ratio"]) for row in printed
    }


def test_the_reference_is_the_highest_category_however_small():
    result = hiring([(["A"], 100, 50), (["B"], 100, 40), (["C"], 2, 2)])
    assert result.law144.selection[0].reference == ("C",)
    assert categories(result.law144.selection[0])["A"].impact_ratio == 0.5
    assert result.breakdowns[0].group("A").impact_ratio.value == 1


def test_a_rare_category_keeps_its_rate_but_has_no_ratio_and_needs_a_reason():
    result = hiring([(["A"], 100, 50), (["B"], 100, 40), (["C"], 2, 2)], exclude_rare=True)
    found = categories(result.law144.selection[0])
    assert (found["C"].excluded, found["C"].n, found["C"].rate, found["C"].impact_ratio) == (True, 2, 1, None)
    assert found["B"].impact_ratio == 0.8
    assert "legal.exclusion" in result.open_items
    assert "excluded: under 2%" in result.to_html()


@pytest.mark.parametrize(("unknown", "excluded"), [(0, False), (1, True)])
def test_exactly_two_percent_is_not_under_it_and_unknowns_count_in_the_base(unknown, excluded):
    result = hiring([(["A"], 98, 50), (["B"], 2, 2), ([None], unknown, 0)], exclude_rare=True)
    assert categories(result.law144.selection[0])["B"].excluded is excluded
    assert ("legal.exclusion" in result.open_items) is excluded


def test_unknowns_are_counted_for_each_table():
    rows = [(["F", "X"], 20, 5), (["M", "X"], 20, 9), ([None, "X"], 3, 3), (["F", None], 4, 0), ([None, None], 5, 1)]
    tables = hiring(rows).law144.selection
    assert [table.unknown for table in tables] == [8, 9, 12]
    assert list(categories(tables[2])) == ["F X", "M X"]


@pytest.mark.parametrize("word", ["Unknown", "Declined to state", "I do not wish to answer", "BELİRTİLMEMİŞ"])
def test_a_word_for_unknown_never_becomes_the_reference(word):
    table = {"g": ["NA", "NA", "b", "b", word], "d": [1, 0, 0, 0, 1]}
    with pytest.raises(InputError, match=f"{word}.*`missing"):
        audit(table, groups="g", approved="d", profile="ll144")
    (rates,) = audit(table, groups="g", approved="d", profile="ll144", missing=word).law144.selection
    assert (rates.reference, rates.unknown) == (("NA",), 1)


def test_selection_is_the_favourable_decision_and_no_ratio_is_made_from_nobody():
    flags = {"g": list("aabb"), "flag": [1, 0, 0, 0], "all": [1] * 4}
    some, nobody = (audit(flags, groups="g", flagged=name, profile="ll144").law144 for name in ("flag", "all"))
    assert [each.impact_ratio for each in some.selection[0].categories] == [0.5, 1]
    assert [each.impact_ratio for each in nobody.selection[0].categories] == [None, None]


@pytest.mark.parametrize(
    ("scores", "median", "above"),
    [
        ([1, 5, 5, 5, 5, 9], 5, [0, 1]),
        ([1, 2, 7, 3, 8, 9], 5, [1, 2]),
        ([4] * 6, 4, [0, 0]),
        ([9, 9, 9, 9, 1, 1], 9, [0, 0]),
    ],
)
def test_people_tied_at_the_median_are_not_above_it(scores, median, above):
    law = scoring(list("aaabbb"), scores)
    assert (law.median, [each.count for each in law.scoring[0].categories]) == (median, above)


def test_unknowns_count_in_the_median():
    law = scoring(["a", "a", "b", None, None], [1, 2, 3, 8, 9])
    assert (law.median, [each.count for each in law.scoring[0].categories]) == (3, [0, 0])


@pytest.mark.parametrize("ties", [0, 3, 500])
def test_the_scoring_rate_is_exact_for_more_scores_than_bins(ties):
    rng = random.Random(ties)
    scores = [rng.gauss(0, 1) for _ in range(20_000)]
    scores += [statistics.median_low(scores)] * ties
    groups = [rng.choice(["a", "b", "c", None]) for _ in scores]
    counts = [rng.choice([1, 1, 2]) for _ in scores]
    result = audit(
        {"g": groups, "s": scores, "n": counts}, groups="g", score="s", flag_at=1, count="n", profile="ll144"
    )
    assert not result.table.bins.exact
    everyone = [(group, score) for group, score, n in zip(groups, scores, counts, strict=True) for _ in range(n)]
    median = statistics.median(score for _, score in everyone)
    assert result.law144.median == median
    assert {label: each.count for label, each in categories(result.law144.scoring[0]).items()} == {
        label: sum(group == label and score > median for group, score in everyone) for label in "abc"
    }


def test_binned_counts_cannot_give_a_scoring_rate():
    spec = CountSpec.from_options(groups="g", score="s", approve_at=5, score_bins=2)
    with pytest.raises(InputError, match="exact median"):
        audit(count_table({"g": list("ab" * 5), "s": list(range(10))}, spec), profile="ll144")


@pytest.mark.parametrize(("others", "selection", "scored"), [(300, ["c", "d"], [["c", "d"]]), (6, list("abcd"), [])])
def test_people_between_the_threshold_and_the_median_are_a_cell_to_protect(others, selection, scored):
    scores = {"a": [1] * 20 + [2] * 2 + [3] * 20, "b": [1] * 20 + [2] * 10 + [3] * 20}
    scores |= {name: [1, 3] * others for name in "cd"}
    table = {"g": [g for g, some in scores.items() for _ in some], "s": [s for some in scores.values() for s in some]}
    law = audit(table, groups="g", score="s", approve_at=2, profile="ll144", suppress=5).law144
    assert list(categories(law.selection[0])) == selection
    assert [list(categories(table)) for table in law.scoring] == scored
    assert law.median is None


@pytest.mark.parametrize("name", PROFILES)
def test_a_profile_is_dated_ordered_and_worded_in_every_language(name):
    profile = load_profile(name)
    assert isinstance(profile.as_of, datetime.date)
    order = [PRINCIPLES.index(item.principle) for item in profile.items]
    assert order == sorted(order)
    sentences = [profile.note, *(item.asks for item in profile.items)]
    for words in [profile.title, *sentences, *(item.article for item in profile.items)]:
        assert set(words) == set(LANGUAGES)
        assert all(words.values())
    assert all(words["tr"] != words["en"] for words in sentences)
    for item in profile.items:
        assert (item.computed in get_args(Evidence)) != bool(item.answers)
        assert set(item.answers) <= set(QUESTIONS)


def test_items_are_computed_answered_or_open(tmp_path):
    plan = tmp_path / "plan.toml"
    plan.write_text('format = "evenhand.plan/1"\n[oversight]\nhuman = "A clerk"\n[system]\nname = "S"\n')
    table = {"g": list("aabb"), "d": [1, 0, 1, 0], "y": [1, 0, 0, 1]}

    def items(**options):
        document = audit(table, plan=plan, groups="g", approved="d", profile="EU_AI_Act", **options).to_dict()
        return {item["computed"] or item["answers"][0]: item for item in document["profiles"][0]["items"]}

    found = items()
    assert (found["oversight.human"]["status"], found["oversight.human"]["article"]) == ("answered", "Art. 14, 27")
    assert (found["system.name"]["status"], found["system.name"]["unanswered"]) == (
        "open",
        ["system.purpose", "system.version"],
    )
    assert [found[name]["status"] for name in ("criteria", "accuracy", "representation")] == [
        "computed",
        "open",
        "open",
    ]
    found = items(outcome="y", population="g=a:1,b:1")
    assert [found[name]["status"] for name in ("accuracy", "representation")] == ["computed", "computed"]


def test_a_report_never_declares_a_system_lawful():
    result = audit({"g": list("aabb"), "d": [1, 0, 1, 0]}, groups="g", approved="d", profile=PROFILES)
    page = result.to_html().lower()
    assert not [word for word in ("compliant", "complies", "unlawful", "illegal") if word in page]
    assert "not legal advice" in page


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"profile": "gpdr"}, "Did you mean “gdpr”"),
        ({"exclude_rare": True}, "`profile"),
        ({"profile": "ll144", "groups": ["a", "b", "c"]}, "at most those two"),
    ],
)
def test_a_mistake_is_named(options, words):
    table = {"a": list("xy"), "b": list("xy"), "c": list("xy"), "d": [1, 0]}
    with pytest.raises(InputError, match=words):
        audit(table, approved="d", **{"groups": "a", **options})


TOOL = ["--group", "sex", "--group", "race", "--score", "score", "--count", "n", "--profile", "ll144"]


@pytest.mark.parametrize("made_up", [[], ["--approve-at", "0"], ["--approve-at", "20"], ["--approve-at", "1000"]])
def test_a_tool_that_only_scores_is_gated_on_its_scoring_ratios(run, shared, made_up):
    done = run("audit", shared / "cases/scoring-tool.csv", *TOOL, *made_up, "--require", "four_fifths", "--json")
    law = done.json["ll144"]
    assert (done.status, law["scores_only"], law["selection"], law["median"]) == (1, True, [], 50)
    assert [(each["rate"], round(each["impact_ratio"], 3)) for each in law["scoring"][1]["categories"]] == [
        (0.35, 0.538),
        (0.65, 1),
    ]
    assert round(done.json["breakdowns"][1]["criteria"]["four_fifths"]["value"], 3) == 0.538


def test_a_stored_plan_with_a_made_up_threshold_still_runs(shared, tmp_path):
    plan = tmp_path / "plan.toml"
    settings = 'groups = ["sex", "race"]\nscore = "score"\napprove_at = 0.5\ncount = "n"\nprofile = ["ll144"]\n'
    plan.write_text(f'format = "evenhand.plan/1"\n[audit]\n{settings}require = ["four_fifths"]\n')
    assert audit(shared / "cases/scoring-tool.csv", plan=plan).gate == "failed"


def test_many_distinct_scores_are_split_at_their_exact_median():
    rng = random.Random(0)
    table = {"sex": [rng.choice("FM") for _ in range(9001)], "s": [rng.random() for _ in range(9001)]}
    result, median = audit(table, groups="sex", score="s", profile="ll144"), statistics.median(table["s"])
    above = [sum(g == sex and s > median for g, s in zip(*table.values(), strict=True)) for sex in "FM"]
    assert [each.count for each in result.law144.scoring[0].categories] == above
    assert [group.rates["favourable"].count for group in result.breakdowns[0].groups] == above


def test_an_excluded_category_is_out_of_the_findings_and_the_gate_too(shared):
    options = {"groups": ["sex", "race"], "approved": "ok", "count": "n", "profile": "ll144", "require": "four_fifths"}
    assert audit(shared / "cases/rare-category.csv", **options).gate == "failed"
    result = audit(shared / "cases/rare-category.csv", exclude_rare=True, **options)
    lowest = min(each.impact_ratio or 1 for each in result.law144.selection[1].categories)
    assert (result.gate, result.findings, round(lowest, 3)) == ("passed", [], 0.951)
    assert result.breakdown("race").criteria["four_fifths"].value == pytest.approx(lowest)


@pytest.mark.parametrize(
    ("columns", "named", "status"),
    [
        (["dept", "city"], {}, "open"),
        (["Gender", "city"], {}, "open"),
        (["dept", "city"], {"sex_column": "dept", "race_column": "City"}, "computed"),
        (["applicant_sex", "Race/Ethnicity"], {}, "computed"),
        (["Cinsiyet", "Irk"], {}, "computed"),
    ],
)
def test_the_three_tables_are_open_until_sex_and_race_are_known(columns, named, status):
    table = dict(zip([*columns, "d"], [list("aabb"), list("xyxy"), [1, 0, 1, 0]], strict=True))
    result = audit(table, groups=columns, approved="d", profile="ll144", **named)
    assert [each.status for each in result.checklists[0].items if each.item.computed == "three_tables"] == [status]
    assert ("--sex-column" in result.summary()) == (status == "open")


def test_the_public_summary_opens_with_the_tables_and_has_no_verdict(run, shared, tmp_path):
    words = ["audit", shared / "cases/scoring-tool.csv", *TOOL, "--public-summary", tmp_path / "public.html"]
    assert run(*words, "--require", "four_fifths").status == 1
    page = (tmp_path / "public.html").read_text(encoding="utf-8").partition("<body>")[2]
    assert page.index("0.538") < page.index("Date of the audit")
    assert page.count("<table>") == 3
    assert not [word for word in ("violated", "inconclusive", "fifths", "fare", 'class="badge') if word in page]
    refused = run(*words[:8], "--count", "n", "--approve-at", "50", *words[-2:])
    assert (refused.status, "--profile ll144" in refused.err) == (2, True)
