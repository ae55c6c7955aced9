"""The rules for assigning places, against brute force and published figures."""

import itertools
from collections import Counter

import numpy as np
import pytest

from evenhand import InputError, assign, divide
from evenhand.goods._clock import UnsettledError
from evenhand.goods._places import assigning, optimum
from tests.goods.brute_force import bundles_of
from tests.goods.ruled_cases import RuledCase

OPTIMISING = ["fairest", "first-choices", "rank-sum"]


class RankedCase(RuledCase):
    """A value of 3 is a first choice, 1 a third, and 0 no choice."""

    def __init__(self, seed, *, single=False, flow=False):
        super().__init__(seed, choosing=True, value=lambda draw: draw.choice([0, 1, 2, 3, 3]), single=single)
        self.seed = seed
        self.values[0][0] = self.values[0][0] or 3
        if flow:
            self.rules = {
                name: rule for name, rule in self.rules.items() if name in ("min_loads", "min_seats", "fixed")
            }
            self.rules["pools"], self.clashes = [(2, [0, 1])] * (seed % 2), []
            self.seats = [max(1, self.rule("min_seats", good)) for good in self.goods]

    def assigned(self, rule, **options):
        ranks = {
            f"P{person + 1}": {f"g{good + 1}": 4 - value for good, value in enumerate(row) if value}
            for person, row in enumerate(self.values)
        }
        given = {name: value for name, value in self.options.items() if name != "entitlements"}
        given["seats"] = {f"g{good + 1}": seats for good, seats in enumerate(self.seats)}
        return assign(ranks, rule, **given | options)

    def score(self, rule, bundles):
        got = Counter(4 - self.values[person][good] for person, bundle in enumerate(bundles) for good in bundle)
        aims = {"fairest": [-got[3], -got[2]], "first-choices": [got[1], got[2], got[3]]}
        aims["fairest"].append(-got[1])
        return sum(map(bool, bundles)), sum(map(self.load, bundles)), aims.get(rule, -got[1] - 2 * got[2] - 3 * got[3])

    def best(self, rule):
        top = max(self.score(rule, bundles) for bundles in self.allocations)
        return [bundles for bundles in self.allocations if self.score(rule, bundles) == top]


def possible_case(seed, **kind):
    return next(case for later in itertools.count(seed, 70) if (case := RankedCase(later, **kind)).allocations)


@pytest.mark.parametrize("seed", range(14))
@pytest.mark.parametrize("rule", OPTIMISING)
def test_rules_match_brute_force(rule, seed, monkeypatch):
    monkeypatch.setattr(assigning, "_SECONDS_TO_TRY", 0)
    monkeypatch.setattr(optimum, "_MOST_UNSTEERED", 100 * (seed % 3))
    case = RankedCase(seed + 100 * len(rule), single=seed % 4 == 0)
    if not case.allocations:
        with pytest.raises(InputError, match="cannot all hold"):
            case.assigned(rule)
        return
    found = case.assigned(rule, seed=seed)
    assert found.optimal
    assert bundles_of(found.allocation) in case.best(rule)


@pytest.mark.parametrize("seed", [*range(20), 1031, 1033, 1052])
def test_ties_and_the_best_extra_seat_match_brute_force(seed, monkeypatch):
    monkeypatch.setattr(assigning, "_SECONDS_TO_TRY", 60)
    rule, flow = OPTIMISING[seed % 3], seed < 18
    case = possible_case(seed, single=seed % 4 < 2, flow=flow)
    found, best = case.assigned(rule), case.best(rule)
    for person, misses in enumerate(found.missed.values()):
        for miss in misses if flow else ():
            tied = any(int(miss.place[1:]) - 1 in bundles[person] for bundles in best)
            assert (miss.decided_by == "lot") == tied
    scores = {}
    for at in range(len(case.goods) + len(case.rules.get("pools", ()))):
        larger = RankedCase(case.seed, single=seed % 4 < 2, flow=flow)
        if (pool := at - len(case.goods)) < 0:
            larger.seats[at] += 1
        else:
            larger.rules["pools"][pool] = (larger.rules["pools"][pool][0] + 1, larger.rules["pools"][pool][1])
        scores[f"g{at + 1}" if pool < 0 else str(pool + 1)] = larger.score(rule, larger.best(rule)[0])
    helping = {name for name, score in scores.items() if score > case.score(rule, best[0])}
    assert ({seat.name for seat in found.extra_seats}, found.extra_seats_settled) == (helping, True)
    assert all(scores[seat.name] == max(scores.values()) for seat in found.extra_seats[:1])


@pytest.mark.parametrize("seed", range(21))
def test_lottery_gives_each_in_turn_the_best_that_is_still_possible(seed):
    case = possible_case(seed, single=True)
    found, left = case.assigned("lottery", seed=seed), case.allocations
    for person in (int(name[1:]) - 1 for name in found.order):
        best = max(case.value(person, bundles[person]) for bundles in left)
        left = [bundles for bundles in left if case.value(person, bundles[person]) == best]
    assert bundles_of(found.allocation) in left


def test_lottery_turns_back_in_the_second_round():
    found = assign({name: list("ABCDEF") for name in "XYZ"}, "lottery", loads=2, seed=5)
    assert [found.allocation[name] for name in found.order] == [("A", "F"), ("B", "E"), ("C", "D")]


def test_nobody_gains_by_lying_in_a_lottery_but_somebody_does_under_the_default():
    truth = {"P": ["A", "B"], "Q": ["A"], "R": ["B", "A", "C"]}
    lies = [list(order) for size in (1, 2, 3) for order in itertools.permutations("ABC", size)]

    def rank(name, told, rule):
        got = assign(truth | {name: told}, rule, seats=dict.fromkeys("ABC", 1), seed=3).allocation[name]
        return truth[name].index(got[0]) if got and got[0] in truth[name] else 9

    assert all(rank(name, lie, "lottery") >= rank(name, truth[name], "lottery") for name in truth for lie in lies)
    assert rank("R", ["B"], "fairest") < rank("R", truth["R"], "fairest")


@pytest.mark.parametrize("rule", [*OPTIMISING, "lottery"])
def test_ties_go_by_lot_and_never_by_row_order(rule):
    winners = Counter()
    for seed in range(12):
        found = assign({name: ["A", "B", "C"] for name in "XYZ"}, rule, seed=seed)
        turned = assign(
            {name: {"C": 3, "B": 2, "A": 1} for name in "ZYX"}, rule, seed=seed, seats=dict.fromkeys("CBA", 1)
        )
        assert found.allocation == turned.allocation
        winners[next(name for name, places in found.allocation.items() if places == ("A",))] += 1
    assert set(winners) == set("XYZ")


@pytest.mark.parametrize(
    ("name", "rank_sum", "most_first", "fairest"),
    [
        ("00038-00000004.soi", 50, [25, 4, 3, 1, 1], [21, 9, 4]),
        ("00038-00000006.soi", 58, [26, 6, 3, 2, 1], [21, 13, 4]),
        ("00009-00000001.soc", 347, [17, 91, 16, 7, 15], [17, 71, 39, 18, 1]),
    ],
)
def test_preflib_figures(run, shared, name, rank_sum, most_first, fairest):
    path = shared / "data" / "preflib" / name
    rules = ("--seats", 17) if name.endswith("soc") else ("--pools", path.with_suffix(".dat"))
    found = {rule: run("assign", path, *rules, "--rule", rule, "--json").json for rule in OPTIMISING}
    assert all(result["optimal"] and not result["unplaced"] for result in found.values())
    assert (found["fairest"]["profile"], found["first-choices"]["profile"]) == (fairest, most_first)
    assert found["rank-sum"]["rank_sum"] == rank_sum


@pytest.mark.parametrize(("number", "least", "total"), [(1, 5, 231), (2, 6, 280)])
def test_preflib_reviewers(shared, number, least, total, monkeypatch):
    monkeypatch.setattr(assigning, "_SECONDS_TO_TRY", 0)
    path = shared / "data" / "preflib" / f"00039-0000000{number}.cat"
    rules = {"seats": 3, "min_seats": 3, "min_loads": least, "loads": least + 1}
    found = assign(path, "rank-sum", **rules)
    assert (2 * found.profile[0] + found.profile[1], set(found.taken.values()), found.optimal) == (total, {3}, True)
    instance = found.instance
    points = divide(instance.values.clip(1) - 1, "utilitarian", barred=_unlisted(instance), check_time=0, **rules)
    assert (points.welfare.utilitarian, points.optimal) == (total, True)


def _unlisted(instance):
    return [
        (f"P{p + 1}", f"g{g + 1}") for p, row in enumerate(instance.values) for g, value in enumerate(row) if not value
    ]


def test_nash_on_real_ranks_as_points_is_proved(shared):
    points = assign(shared / "data" / "preflib" / "00009-00000001.soc", "lottery", seats=17).instance.values
    assert divide(points, seats=17, loads=1, check_time=0).optimal


def test_conflict_names_the_crowd_and_its_seats():
    crowd = {f"S{number}": ["A", "B"] for number in range(1, 13)}
    with pytest.raises(InputError) as refusal:
        assign(crowd | {"T": ["A", "C"], "U": ["C"]}, seats={"A": 4, "B": 5, "C": 9}, min_loads=1)
    assert "12 people (S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11 and S12) must" in str(refusal.value)
    assert "They can have only “A” and “B”. There is room for 9 in “A” and “B”" in str(refusal.value)


@pytest.mark.parametrize("rule", [*OPTIMISING, "lottery"])
def test_a_no_is_given_only_for_a_minimum_and_an_unchosen_place_only_on_request(rule):
    bids = {"P": {"A": "yes", "B": "no", "C": "conflict"}, "Q": {"A": "maybe", "B": "no", "C": "conflict"}}
    seats = {"seats": dict.fromkeys("ABCD", 1), "loads": 2}
    assert assign(bids, rule, **seats).taken == {"A": 1, "B": 0, "C": 0, "D": 0}
    assert assign(bids, rule, **seats, min_loads=1).taken == {"A": 1, "B": 1, "C": 0, "D": 0}
    anywhere = assign(bids, rule, **seats, anywhere=True)
    assert (anywhere.taken, anywhere.unplaced) == ({"A": 1, "B": 0, "C": 0, "D": 1}, ())
    assert "Not chosen" in anywhere.summary()


def test_each_person_learns_why(run, tmp_path):
    choices = {"P": ["A", "B"], "Q": ["A", "B"], "R": ["C", "D"], "S": ["C"], "T": ["E", "F"]}
    found = assign(choices, min_to_run={"E": 2}, seats=dict.fromkeys("ABCDF", 1) | {"E": 5})
    missed = found.to_dict()["missed"]
    assert (missed["R"], missed["T"]) == ({"C": ["full", "rule_or_lot"]}, {"E": ["too_few", "rule_or_lot"]})
    assert found.cancelled == ("E",)
    del choices["T"]
    found = assign(choices)
    loser = next(name for name in "PQ" if found.allocation[name] == ("B",))
    pages = found.save_pages(tmp_path)
    assert "the lot went the other way" in pages[loser].read_text(encoding="utf-8")
    assert "No seat is left. Giving it to you would cost others more" in pages["R"].read_text(encoding="utf-8")
    assert "Kontenjan dolu" in found.to_html("tr")


def test_a_search_that_ends_between_the_aims_does_not_neglect_the_later_ones(monkeypatch):
    draw, popularity = np.random.default_rng(0), 1 / np.arange(1, 21)
    lists = [draw.choice(20, 6, replace=False, p=popularity / popularity.sum()) for _ in range(150)]
    choices = {f"S{at}": [f"C{place}" for place in places] for at, places in enumerate(lists)}
    best = assign(choices, "first-choices", seats=8)
    keep_best, calls = optimum._keep_best, iter(range(1))

    def run_out(*arguments):
        if next(calls, None) is None:
            raise UnsettledError
        return keep_best(*arguments)

    monkeypatch.setattr(optimum, "_MOST_UNSTEERED", 0)
    monkeypatch.setattr(optimum, "_keep_best", run_out)
    cut = assign(choices, "first-choices", seats=8)
    assert (cut.optimal, cut.unplaced, cut.profile[0]) == (False, (), best.profile[0])
    assert cut.rank_sum <= 1.02 * best.rank_sum


def test_with_no_time_the_assignment_is_legal_and_says_that_it_is_not_proved():
    found = assign({"P": ["A", "B"], "Q": ["A"], "R": ["B", "C"]}, time_limit=0, min_loads={"Q": 1})
    assert (found.optimal, found.stopped, found.allocation["Q"]) == (False, "time_limit", ("A",))
    assert "cut short" in found.summary()
