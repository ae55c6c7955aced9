"""Along thresholds and periods too, no sum or difference of the figures shown is about fewer than five people."""

import itertools
import random

import numpy as np
import pytest
from scipy.linalg import null_space

import evenhand
from evenhand.governance import Sliced, groups_aside, safe_cuts
from evenhand.i18n import Translator
from evenhand.reports.document import Details, Section
from evenhand.reports.render import report_document
from evenhand.tables import CountSpec, count_table
from evenhand.web.pages.audit._slider import slider_for

OPTIONS = {"score": "s", "approve_at": 0.5, "outcome": "y", "count": "n"}


def columns(names, rows):
    return dict(zip(names.split(), map(list, zip(*rows, strict=True)), strict=True))


def recovered(figures, people):
    """Play the reader: cells of under five people in all, about which the figures tell something by themselves."""
    unseen = null_space(np.array(figures, float))
    thin = np.flatnonzero(people < 5)
    for cells in (list(some) for size in (1, 2, 3) for some in itertools.combinations(thin, size)):
        if people[cells].sum() < 5 and (not unseen.size or np.linalg.matrix_rank(unseen[cells], 1e-9) < len(cells)):
            return cells
    return None


def sliced(seed):
    rng = random.Random(seed)
    shape = rng.choice([("ABCD", "F"), ("ABC", "FM"), ("ABCDE", "FM"), ("AB", "FM")])
    sizes = {race: rng.choice([[0, 1, 2, 6], [0, 3, 9, 20, 30], [8, 20], [40, 90]]) for race in shape[0]}
    cells = [(*group, at, rng.choice(sizes[group[0]])) for group in itertools.product(*shape) for at in range(5)]
    cells = [cell for cell in cells if cell[-1]]
    spec = CountSpec.from_options(groups=["race", "sex"][: len(shape[1])], score="s", approve_at=1, count="n")
    table = count_table(columns("race sex s n", cells), spec)
    return Sliced(table, slice=table.bins.edges[table.bin].astype(int), slices=5)


def figures_of(layer, cuts, aside):
    """Each figure as the cells that it adds up."""
    groups = [layer.finest.groups[at] for at in layer.finest.of_cell]
    for (by, group), shown in cuts.items():
        places = [layer.finest.by.index(column) for column in by]
        own = np.array([each not in aside and tuple(each[at] for at in places) == group for each in groups])
        yield from (own & (layer.slice < cut) for cut in np.flatnonzero(shown))


def test_a_reader_gets_nothing_back_where_blanking_the_thin_figures_would_give_it():
    blanked = shown = 0
    for seed in range(110):
        layer = sliced(seed)
        aside, people = groups_aside([layer], 5), layer.table.people
        figures = list(figures_of(layer, safe_cuts(layer, aside, 5, wanted=[seed % 5]), aside))
        assert not figures or recovered(figures, people) is None, seed
        every = list(figures_of(layer, safe_cuts(layer, (), 1), ()))
        blanked += bool(recovered([cells for cells in every if people[cells].sum() >= 5], people))
        shown += len(figures) / len(every)
    assert blanked > 70
    assert shown > 110 / 3


def ordinary(scores=(0.2, 0.4, 0.6, 0.8)):
    return [(race, sex, s, y, 20 + 10 * y * (s > 0.5)) for race in "AB" for sex in "FM" for s in scores for y in (0, 1)]


def sweep_figures(rows, groups):
    table = columns("race sex s y n", rows)
    swept = evenhand.thresholds(table, groups=groups, tolerance=0.3, **OPTIONS)
    sections = [each for each in report_document(swept, Translator()).blocks if isinstance(each, Section)]
    slider = slider_for(evenhand.audit(table, groups=groups, **OPTIONS))
    return (
        [each.blocks for section in sections for each in section.blocks if isinstance(each, Details)],
        [(step.selection, slider.tables(at, Translator())) for at, step in enumerate(slider.steps)],
    )


@pytest.mark.parametrize("groups", [["race"], ["race", "sex"]])
def test_no_threshold_shows_the_score_or_outcome_of_a_group_of_one(groups):
    one, other = (sweep_figures([*ordinary(), ("C", "F", *own, 1)], groups) for own in ((0.7, 1), (0.3, 0)))
    assert one == other
    # Of the 200 approved in “A”, 120 had the outcome.
    assert "60.0%" in str(one[0][0])


@pytest.mark.parametrize(("between", "given"), [(1, 1), (4, 1), (5, 2)])
def test_neighbouring_thresholds_do_not_give_the_outcomes_of_the_few_between_them(between, given):
    (tables, *_), _ = sweep_figures([*ordinary(), ("A", "F", 0.7, 1, between)], ["race"])
    for table in tables[2:]:
        rows = {row[0]: row[1:] for row in table.rows}
        assert sum(rows[threshold][0] != "–" for threshold in ("0.7", "0.8")) == given
        assert "–" not in [rows["0.6"][0], *(row[1] for row in rows.values())]


def watched(extra, groups):
    days = [f"2025-01-0{day}" for day in range(1, 7)]
    rows = [
        (day, race, sex, d, 900 if d and race == "A" and day > days[2] else 200)
        for day, race, sex, d in itertools.product(days, "AB", "FM", (0, 1))
    ]
    table = columns("day race sex d n", [*rows, *((days[at], *rest) for at, *rest in extra)])
    return evenhand.monitor(table, groups=groups, approved="d", count="n", time="day", every="day", through=days[-1])


def figures_given(result):
    def tables(blocks):
        for block in blocks:
            yield from tables(block.blocks) if isinstance(block, Section | Details) else [getattr(block, "rows", None)]

    return result.summary(), list(tables(report_document(result, Translator()).blocks))


@pytest.mark.parametrize("groups", [["race"], ["race", "sex"]])
def test_no_period_or_alarm_includes_a_group_of_a_few(groups):
    one, other = (watched([(4, "C", "F", d, 4)], groups) for d in (0, 1))
    assert figures_given(one) == figures_given(other)
    assert "Up from 50.0% to 81.8%" in one.summary()


def test_a_thin_period_is_not_the_whole_less_the_others():
    def result(d):
        usual = [(at, "C", sex, own, 150) for at in range(1, 6) for sex in "FM" for own in (0, 1)]
        return watched([*usual, (0, "C", "F", d, 3), (1, "C", "F", 1 - d, 3)], ["race"])

    assert figures_given(result(0)) == figures_given(result(1))
    assert result(0).to_dict()["timelines"] != result(1).to_dict()["timelines"]


def test_gaps_are_drawn_to_another_group_if_the_reference_s_periods_are_thin():
    result = watched([(at, "C", "F", 1, 30 if at == 0 else 1) for at in range(6)], ["race"])
    assert {line.against.group for line in result.timelines if line.against} == {("C",)}
    assert "Impact ratio to A" in str(report_document(result, Translator()))


def test_a_policy_does_not_show_the_outcomes_of_the_few_who_gain():
    def fitted(outcome):
        rows = [("A", 0.8, 1, 40), ("A", 0.8, 0, 10), ("A", 0.2, 1, 10), ("A", 0.2, 0, 40)]
        rows += [("B", 0.8, 1, 40), ("B", 0.8, 0, 8), ("B", 0.2, 1, 10), ("B", 0.2, 0, 38)]
        rows += [("B", 0.4, 1, 1), ("B", 0.4, outcome, 1), ("B", 0.2, 1 - outcome, 1), ("B", 0.2, 0, 1)]
        goal = {"criterion": "demographic_parity", "tolerance": 0.001, "in_sample": True, "no_randomness": True}
        return evenhand.fit_policy(columns("g s y n", rows), groups="g", **goal, **OPTIONS)

    one, other = fitted(0), fitted(1)
    assert one.groups[1].gain == other.groups[1].gain == 2
    assert one.groups[1].rates["tpr"].after != other.groups[1].rates["tpr"].after
    assert figures_given(one) == figures_given(other)
    assert "averaged" in one.summary()
