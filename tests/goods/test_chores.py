"""Chores, held to a search through every rota."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from evenhand import InputError, chores, divide
from evenhand.goods._chores.bundles import BundleLister
from evenhand.goods._chores.reading import read_workload
from evenhand.goods._chores.rule import RotaSearch
from evenhand.goods._clock import Clock
from evenhand.tables import Pasted

COSTS = "name,Dishes cost,Bins cost,Toilet cost,Floors cost\nP1,1,2,9,8\nP2,9,8,1,2\n"


def is_ef1(costs, shares, times):
    seen, worst = costs @ times.T, (costs * (times > 0)).max(1)
    pairs = itertools.permutations(range(len(costs)), 2)
    return all((seen[i, i] - worst[i]) * shares[j] <= seen[i, j] * shares[i] for i, j in pairs)


def test_divide_refuses_costs_and_chores_gives_each_their_easiest(run, tmp_path):
    (path := tmp_path / "chore-costs.csv").write_text(COSTS)
    refused = run("divide", path)
    assert (refused.status, "evenhand chores" in refused.err) == (2, True)
    found = run("chores", path, "--json").json
    assert found["allocation"] == {"P1": ["Dishes cost", "Bins cost"], "P2": ["Toilet cost", "Floors cost"]}
    assert found["checks"]["ef1"]["holds"] is found["optimal"] is True


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("name,Dishes,Laundry,Bins\nA,1,2,3\nB,3,2,1", {}),
        ("ad;Bulaşık;Çamaşır\nA;1;2\nB;2;1", {}),
        ("person,task,effort\nA,x,1\nB,x,2", {"long": True}),
        ("Chore,A,B\nx,1,2\ny,2,1", {"transpose": True}),
    ],
)
def test_costs_are_known_by_their_headings(text, options):
    with pytest.raises(InputError, match=r"evenhand\.chores"):
        divide(Pasted(text), **options)
    assert chores(Pasted(text), **options).optimal


@pytest.mark.parametrize("seed", range(72))
def test_the_rota_is_the_lightest_that_is_ef1(seed, monkeypatch):
    if seed % 4 > 1:
        # Small cases never outlast the first stage, so without this the later ones would go untested.
        descend = RotaSearch._descend
        monkeypatch.setattr(
            RotaSearch, "_descend", lambda search, seconds: search._sought is not None or descend(search, seconds)
        )
    rng = random.Random(seed)
    people, tasks, top = rng.randint(2, 3), rng.randint(1, 4), rng.choice([3, 20, 10**7])
    costs = np.array([[rng.randint(0, top) for _ in range(tasks)] for _ in range(people)], dtype=object)
    costs[-1] = costs[rng.choice([0, -1])]
    shares = [rng.choice([1, 1, 1, 2, 3]) for _ in range(people)]
    quantities, seats = [rng.choice([1, 1, 2]) for _ in range(tasks)], [rng.choice([1, 1, 1, 2]) for _ in range(tasks)]
    limited = seed % 2
    loads = [rng.choice([1, 3, 9, 9]) if limited else 99 for _ in range(people)]
    barred = [(i, j) for i in range(people) for j in range(tasks) if limited and rng.random() < 0.25]
    clashes = [pair for pair in itertools.combinations(range(tasks), 2) if limited and rng.random() < 0.1]
    ways = [
        [way for way in itertools.product(range(most + 1), repeat=people) if sum(way) == most * doers]
        for most, doers in zip(quantities, seats, strict=True)
    ]
    rotas = [
        times
        for times in (np.array(columns).T for columns in itertools.product(*ways))
        if (times.sum(1) <= loads).all()
        and not any(times[pair] for pair in barred)
        and not any((times[:, a] * times[:, b]).any() for a, b in clashes)
    ]
    options = {
        "shares": shares,
        "quantities": quantities,
        "seats": seats,
        "loads": loads,
        "barred": [(f"P{i + 1}", f"g{j + 1}") for i, j in barred],
        "clashes": [(f"g{a + 1}", f"g{b + 1}") for a, b in clashes],
        "check_time": 30,
    }
    if not rotas:
        with pytest.raises(InputError, match=r"cannot all be|can do it"):
            chores(costs.tolist(), **options)
        return
    found = chores(costs.tolist(), **options)
    totals = costs @ (np.array(quantities) * seats)

    def own(times):
        return (costs * times).sum(1)

    def heaviest(times):
        return max(
            Fraction(cost * sum(shares), (total or 1) * share)
            for cost, total, share in zip(own(times), totals, shares, strict=True)
        )

    fair = [times for times in rotas if is_ef1(costs, shares, times)]
    assert any(np.array_equal(found.times, times) for times in fair or rotas)
    assert found.optimal
    assert max(found.burdens.values()) == heaviest(found.times) == min(map(heaviest, fair or rotas))
    assert found.checks["ef1"].holds is found.ef1_possible is bool(fair)
    assert found.checks["proportional"].holds == (heaviest(found.times) <= 1)
    ours, seen = own(found.times), costs @ found.times.T
    assert found.checks["envy_free"].holds == (np.outer(ours, shares) <= seen * np.array(shares)[:, None]).all()
    bettered = any((own(times) <= ours).all() and (own(times) < ours).any() for times in rotas)
    assert found.checks["pareto_optimal"].holds is not bettered
    assert found.summary("tr")


@pytest.mark.parametrize("seed", range(20))
def test_with_no_time_at_all_the_rota_is_still_ef1(seed):
    rng = np.random.default_rng(seed)
    costs, shares = rng.integers(0, 50, 30) + rng.integers(0, 9, (6, 30)), rng.integers(1, 6, 6).tolist()
    found = chores(costs, shares=shares, quantities=2, time_limit=0)
    assert (found.times.sum(0) == 2).all()
    assert is_ef1(costs, shares, found.times)
    assert (found.optimal, found.stopped, found.checks["pareto_optimal"].holds) == (False, "time_limit", None)
    assert 0 < found.bound_ratio < 1


def test_each_persons_scale_is_their_own():
    costs = np.random.default_rng(1).integers(1, 1000, (3, 9))
    assert chores(costs * np.array([[1], [60], [7]])).allocation == chores(costs).allocation


def test_a_mark_says_who_is_not_available():
    table = "name,Mon,Tue,Wed\nA,{},5,9\nB,9,5,{}"
    assert chores(Pasted(table.format("x", "X")), unavailable="x").allocation["B"][0] == "Mon"
    assert chores(Pasted(table.format("", "")), unavailable="").allocation["A"][-1] == "Wed"
    assert chores({"A": {"Mon": None, "Tue": 1}, "B": {"Mon": 9, "Tue": 1}}).allocation == {
        "A": ("Tue",),
        "B": ("Mon",),
    }


@pytest.mark.parametrize(
    ("costs", "options", "words"),
    [
        (Pasted("name,Mon,Tue\nA,,1\nB,1,1"), {}, "A cost is missing"),
        (Pasted("person,chore,cost\nA,x,1\nA,y,1\nB,x,2"), {"long": True}, "A cost is missing"),
        ({"A": {"x": 1, "y": 1}, "B": {"x": 2}}, {}, "A cost is missing"),
        (Pasted("person,shift,preference\nA,x,1\nB,x,2"), {"long": True}, "more is better"),
        ([[1, 2], [2, 1]], {"seats": 3}, "have room for 2"),
        ([[1, 2, 3], [2, 1, 3]], {"loads": 1}, "loads add up to 2"),
    ],
)
def test_what_cannot_be_shared_is_refused(costs, options, words):
    with pytest.raises(InputError, match=words):
        chores(costs, **options)


@pytest.mark.parametrize("seed", range(8))
def test_listed_bundles_fit_under_exactly_the_caps_that_some_rota_does(seed):
    rng = np.random.default_rng(seed)
    costs = rng.integers(0, 20, 7) + rng.integers(0, 6, (3, 7))
    owners = np.array(list(itertools.product(range(3), repeat=7)))
    borne = np.column_stack([(owners == person) @ row for person, row in enumerate(costs)])
    lister, least = BundleLister(read_workload(costs, {}), Clock(math.inf)), int(borne.max(1).min())
    assert lister.rota_within([least - 1] * 3) is None
    times = lister.rota_within([least] * 3)
    assert (times.sum(0) == 1).all()
    assert (costs * times).sum(1).max() == least


@pytest.mark.parametrize("cell", ["x", "-", "–"])
def test_a_mark_is_never_a_cost_of_nothing(cell):
    table = Pasted(f"nurse,Early,Night\nA,2,{cell}\nB,3,9\n")
    with pytest.raises(InputError, match=r"not a cost.*unavailable"):
        chores(table)
    assert chores(table, unavailable=cell).allocation["B"] == ("Night",)


def test_a_contract_is_no_chore():
    with pytest.raises(InputError, match="something of each person"):
        chores(Pasted("nurse,FTE,Early,Night\nA,1,2,8\nB,0.5,3,9\n"))


def test_one_table_serves_several_options():
    staff = Pasted("nurse,FTE,Max shifts\nA,1,9\nB,0.5,2\n")
    work = Pasted("shift,Times,Staff\nEarly,4,1\nNight,2,2\n")
    costs = {name: {"Early": 1, "Night": 1} for name in "AB"}
    rota = chores(costs, shares=staff, loads=staff, quantities=work, seats=work)
    assert rota.allocation["B"] == ("Night", "Night")
    assert rota.shares["B"] == Fraction(1, 3)


@pytest.mark.parametrize(("night", "clash"), [("22:00,07:30", True), ("22:00,07:00", False), ("08:00,08:00", True)])
def test_a_night_shift_runs_into_the_next_morning(night, clash):
    timetable = Pasted(f"shift,day,start,end\nNight,Sun,{night}\nEarly,Mon,07:00,15:00\n")
    workload = read_workload({"A": {"Night": 1, "Early": 1}}, {"timetable": timetable})
    assert bool(workload.clashes[0]) == clash


def test_nine_to_five_is_no_night_shift():
    with pytest.raises(InputError, match="24-hour clock"):
        chores({"A": {"Day": 1}}, timetable=Pasted("shift,day,start,end\nDay,Mon,9:00,5:00\n"))
