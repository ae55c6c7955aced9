"""Rooms and rents, held to every assignment and to independent linear programs."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from evenhand import InputError, rent
from evenhand.tables import Pasted
from tests.goods import money_oracle as oracle
from tests.goods.money_oracle import CENT

ROOMS = "name,Big,Middle,Box\nP1,1500,1000,500\nP2,1300,1100,600\nP3,1100,1000,900\n"
ROOMS_ZERO = "name,Big,Middle,Box\nP1,2000,1000,0\nP2,1800,1200,0\nP3,1600,1400,0\n"


def worths_of(values, rooms):
    return [[row[room] for room in rooms] for row in values]


def outcome(found, values):
    rooms = [int(room[1:]) - 1 for (room,) in found.allocation.values()]
    cash = [-amount for amount in found.payments.values()]
    assert sum(found.prices.values()) == -sum(cash) == found.rent
    assert all(amount % CENT == 0 for amount in cash)
    return rooms, worths_of(values, rooms), cash


def test_three_rooms_with_the_odd_cent_placed(run, tmp_path):
    (path := tmp_path / "rooms.csv").write_text(ROOMS)
    found = run("rent", path, "--rent", "3,000", "--json").json
    assert found["allocation"] == {"P1": ["Big"], "P2": ["Middle"], "P3": ["Box"]}
    assert found["prices"] == {"Big": "1333.33", "Middle": "933.33", "Box": "733.34"}
    assert found["checks"]["envy_free"]["holds"]


def test_a_room_that_nobody_values_is_still_let(run, tmp_path):
    (path := tmp_path / "rooms-zero.csv").write_text(ROOMS_ZERO)
    found = run("rent", path, "--rent", "3000", "--json").json
    assert found["allocation"] == {"P1": ["Big"], "P2": ["Box"], "P3": ["Middle"]}
    assert found["prices"] == {"Big": "1800.00", "Middle": "1200.00", "Box": "0.00"}


@pytest.mark.parametrize("seed", range(60))
def test_prices_are_the_fairest_that_the_limits_allow(seed):
    rng = random.Random(seed)
    people = rng.randint(2, 4)
    seats = [2, *[1] * (people - 2)] if seed % 3 == 0 else [1] * people
    # Round values make ties, which budgets must break.
    values = [[100 * rng.randint(0, rng.choice([3, 12])) for _ in seats] for _ in range(people)]
    total = rng.choice([500, 1000, Fraction("1999.99")])
    budgets = {
        f"P{number + 1}": int(total / people * rng.uniform(0.8, 1.5)) for number in range(people - 1) if seed % 2
    }
    floors = [-budgets[name] if (name := f"P{number + 1}") in budgets else None for number in range(people)]
    found = rent(values, total, seats=seats, budgets=budgets)
    rooms, worths, cash = outcome(found, values)
    assert [rooms.count(room) for room in range(len(seats))] == seats
    assert all(found.payments[name] <= budget for name, budget in budgets.items())

    equal, every = [1] * people, [worths_of(values, order) for order in set(itertools.permutations(rooms))]
    largest = max(map(np.trace, every))
    for ceiling in (0, None):
        bounds = [(floor, ceiling) for floor in floors]
        priced = [(each, oracle.fairest(each, equal, -total, bounds)) for each in every if np.trace(each) == largest]
        if gains := [
            sorted(np.round(oracle.gains(each, equal, -total, paid), 3)) for each, paid in priced if paid is not None
        ]:
            assert sorted(oracle.gains(worths, equal, -total, cash)) == pytest.approx(max(gains), abs=0.011)
            assert oracle.largest_envy(worths, equal, cash) <= CENT
            assert found.checks["envy_free"].holds
            assert ceiling is None or max(cash) <= 0
            return
    least = min(oracle.least_envy(each, equal, -total, bounds) for each in every)
    assert oracle.largest_envy(worths, equal, cash) == pytest.approx(least, abs=0.011)
    assert found.optimal
    assert "The budgets rule out envy-free prices" in found.summary()


@pytest.mark.parametrize("seed", range(10))
def test_many_people_get_the_largest_total_with_places_to_spare(seed):
    rng = np.random.default_rng(seed)
    seats = rng.integers(1, 4, 25)
    values = rng.integers(0, [5, 900][seed % 2], (seats.sum() - seed, 25))
    rooms, worths, cash = outcome(rent(values, 20_000, seats=seats.tolist()), values.tolist())
    places = values.repeat(seats, axis=1)
    assert np.trace(worths) == places[linear_sum_assignment(places, maximize=True)].sum()
    assert (np.bincount(rooms, minlength=25) <= seats).all()
    assert oracle.largest_envy(worths, [1] * len(cash), cash) <= CENT


def test_a_price_below_zero_is_a_last_resort_and_is_said():
    found = rent([[1000, 0], [900, 0]], 500)
    assert found.prices == {"g1": 725, "g2": -225}
    assert "The others pay P2" in found.summary()
    assert rent([[1000, 0], [400, 0]], 500).prices == {"g1": 500, "g2": 0}


def test_points_are_turned_into_parts_of_the_rent():
    assert rent([[70, 30], [5, 5]], 1000, same_scale=True).prices == {"g1": 600, "g2": 400}


def test_too_few_rooms_are_refused_with_the_remedy():
    with pytest.raises(InputError, match="3 people, and room for 2"):
        rent([[2, 1]] * 3, 100)


def test_a_budget_is_no_room():
    with pytest.raises(InputError, match="something of each person"):
        rent(Pasted("name,Big,Small,Max budget\nA,700,300,550\nB,600,400,800\n"), 1000)


def test_a_room_mate_is_compared_only_where_they_pay_less(run, tmp_path):
    (path := tmp_path / "flat.csv").write_text("name,Big,Box\nA,700,300\nB,700,300\nC,400,500\n")
    flat = ("rent", path, "--rent", "1800", "--seats", "Big=2")
    assert "A values the room of B" not in run(*flat).out
    run(*flat, "--budgets", "A=450,C=450", "--pages", tmp_path / "pages")
    page = (tmp_path / "pages" / "B.html").read_text()
    assert "another place is worth 450 more" in page
    assert ">250<" in page
