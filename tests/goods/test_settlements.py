"""Estates: goods and cash together, held to brute force and to independent linear programs."""

import csv
import itertools
import random
from fractions import Fraction

import pytest

from evenhand import InputError, divide
from evenhand.goods._money.remittances import remittances
from evenhand.tables import Pasted
from tests.goods import money_oracle as oracle
from tests.goods.money_oracle import CENT

TWO_HEIRS = "heir,House,Car\nH1,300000,20000\nH2,200000,10000\n"
ONE_HOUSE = "heir,House\nH1,300000\nH2,310000\n"


def estate(seed, most_heirs=4, most_goods=5):
    """A house and some smaller things, on which the heirs roughly agree, and an unequal will."""
    rng = random.Random(seed)
    heirs, goods = rng.randint(2, most_heirs), rng.randint(1, most_goods)
    prices = [rng.randint(100_000, 600_000), *(rng.randint(100, 30_000) for _ in range(goods - 1))]
    values = [[round(price * rng.uniform(0.6, 1.4)) for price in prices] for _ in range(heirs)]
    weights = [rng.randint(1, 4) for _ in range(heirs)]
    weights[0] += len(set(weights)) == 1
    return rng, values, weights


def owners_in(division):
    owner = {good: int(name[1:]) - 1 for name, goods in division.allocation.items() for good in goods}
    return [owner[f"g{number + 1}"] for number in range(len(owner))]


def paid(division, total=0):
    cash = list(division.top_ups.transfers.values())
    assert sum(cash) == total
    assert all(amount % CENT == 0 for amount in cash)
    return cash


def test_the_keener_heir_takes_both_goods(run, tmp_path):
    (path := tmp_path / "two-heirs.csv").write_text(TWO_HEIRS)
    found = run("divide", path, "--top-ups", "--json").json
    assert found["allocation"] == {"H1": ["House", "Car"], "H2": []}
    assert found["top_ups"]["transfers"] == {"H1": "-132500", "H2": "132500"}
    assert all(check["holds"] for check in found["checks"].values())
    assert "H1 pays 132,500 to H2." in run("divide", path, "--top-ups").out


def test_another_rule_says_what_it_loses():
    division = divide(Pasted(TWO_HEIRS), "nash", top_ups=True)
    assert (division.top_ups.value_lost, division.checks["pareto_optimal"].holds) == (10_000, False)
    assert division.top_ups.transfers == {"H1": -95_000, "H2": 95_000}
    assert "10,000 of value is lost" in division.summary()


def test_an_unequal_will_has_a_settlement(run, tmp_path):
    (path := tmp_path / "one-house.csv").write_text(ONE_HOUSE)
    found = run("divide", path, "--entitlements", "2:1", "--top-ups", "--json").json
    assert found["allocation"] == {"H1": [], "H2": ["House"]}
    assert Fraction(found["top_ups"]["transfers"]["H2"]) == Fraction("-204444.44")
    assert found["checks"]["envy_free"]["holds"]


def test_a_thousand_estates_are_settled_without_envy_or_loss():
    for seed in range(1000):
        _, values, weights = estate(seed, most_heirs=6, most_goods=12)
        division = divide(values, entitlements=weights, top_ups=True)
        worths = oracle.worths_of(values, owners_in(division))
        assert sum(row[heir] for heir, row in enumerate(worths)) == sum(map(max, zip(*values, strict=True)))
        # Rounding moves each payment by less than a cent, and the other's is scaled to the envier's entitlement.
        assert oracle.largest_envy(worths, weights, paid(division)) < CENT * max(weights) / min(weights)
        assert division.top_ups.possible
        assert all(check.holds for check in division.checks.values())


@pytest.mark.parametrize("seed", range(30))
def test_payments_make_the_smallest_gain_largest(seed):
    rng, values, weights = estate(seed, most_heirs=5, most_goods=8)
    cash, debts = rng.choice([0, 50_000]), rng.choice([0, Fraction("20000.37")])
    division = divide(values, entitlements=weights, cash=cash, debts=debts)
    best = oracle.fairest(
        oracle.worths_of(values, owners_in(division)), weights, cash - debts, [(None, None)] * len(values)
    )
    assert paid(division, cash - debts) == pytest.approx(best, abs=0.0101)


@pytest.mark.parametrize("seed", range(24))
def test_budgets_leave_the_least_envy_and_then_the_most_value(seed):
    rng, values, weights = estate(seed, most_heirs=3, most_goods=3)
    values = [[row[0] // 10, *row[1:]] for row in values]
    budgets = [rng.choice([0, 5_000, 20_000]) for _ in values]
    bounds = [(-budget, None) for budget in budgets]
    division = divide(values, entitlements=weights, budgets=budgets)
    worths, cash = oracle.worths_of(values, owners_in(division)), paid(division)
    assert division.optimal
    assert all(-amount <= budget for amount, budget in zip(cash, budgets, strict=True))

    def merits(worths):
        envy = oracle.least_envy(worths, weights, 0, bounds)
        return round(envy, 3), -sum(row[heir] for heir, row in enumerate(worths))

    allocations = itertools.product(range(len(values)), repeat=len(values[0]))
    envy, _ = best = min(merits(oracle.worths_of(values, owners)) for owners in allocations)
    assert merits(worths) == best
    assert oracle.largest_envy(worths, weights, cash) == pytest.approx(envy, abs=0.05)
    assert division.top_ups.possible == division.checks["envy_free"].holds == (envy == 0)
    assert ("rule out an envy-free settlement" in division.summary()) == (envy > 0)
    if not envy:
        assert cash == pytest.approx(oracle.fairest(worths, weights, 0, bounds), abs=0.0101)


def test_an_heir_who_cannot_pay_gets_part_of_the_land():
    values = {"A": {"Land": 120_000, "Car": 9_000}, "B": {"Land": 100_000, "Car": 10_000}}
    assert not divide(values, budgets=0).checks["envy_free"].holds
    division = divide(values, budgets=0, splittable="Land")
    # B is content with the car and 45% of the land, and the rest is worth more to A.
    assert division.splits == {"Land": {"A": Fraction(55, 100), "B": Fraction(45, 100)}}
    assert (division.utilities, paid(division)) == ({"A": 66_000, "B": 55_000}, [0, 0])
    assert (division.welfare.utilitarian, division.top_ups.value_lost) == (121_000, 9_000)
    assert all(check.holds for check in division.checks.values())


def test_heirs_with_one_appraisal_pay_as_little_as_can_be():
    appraisal = [50, 40, 30, 30, 20, 10]
    assert paid(divide([appraisal] * 2, top_ups=True)) == [0, 0]
    assert paid(divide([[70, 20]] * 2, top_ups=True)) in ([-25, 25], [25, -25])
    assert paid(divide([[70, 100]] * 2, splittable="g2")) == [0, 0]


def test_a_bequest_comes_on_top_of_a_share_or_counts_toward_it():
    values = {"A": {"Ring": 1_000, "Car": 6_000}, "B": {"Ring": 3_000, "Car": 4_000}}
    on_top = divide(values, bequests={"A": "Ring"})
    assert (on_top.allocation, paid(on_top)) == ({"A": ("Ring", "Car"), "B": ()}, [-2_500, 2_500])
    counted = divide(values, bequests={"A": "Ring"}, count_bequests=True)
    assert (counted.allocation, paid(counted)) == (on_top.allocation, [-3_500, 3_500])


def test_a_barred_good_goes_to_the_next_keenest():
    division = divide(Pasted(TWO_HEIRS), top_ups=True, barred={"H1": "House"})
    assert division.allocation == {"H1": ("Car",), "H2": ("House",)}
    assert division.checks["envy_free"].holds
    # H1 is still paid for half of the house, at H2's value: 110,000 is their share, and 105,000 is H2's.
    assert division.top_ups.transfers == {"H1": 92_500, "H2": -92_500}


def test_seats_and_loads_take_the_largest_total():
    division = divide([[9, 8, 1], [7, 3, 2], [6, 5, 4]], top_ups=True, loads=1)
    assert (division.welfare.utilitarian, sum(paid(division))) == (19, 0)
    assert all(check.holds for check in division.checks.values())


def test_two_cents_of_envy_are_found():
    short = divide([[100], [100]], allocation={"P1": ["g1"]}, budgets={"P1": "49.99"})
    assert short.checks["envy_free"].witness.amount == 2 * CENT
    assert divide([[100]] * 3, top_ups=True).checks["envy_free"].holds


def test_huge_sums_stay_exact():
    values = [[3 * 10**20, 7], [2 * 10**20 + 2, 5]]
    assert paid(divide(values, top_ups=True)) == [-(125 * 10**18) - Fraction(7, 2), 125 * 10**18 + Fraction(7, 2)]


@pytest.mark.parametrize("seed", range(40))
def test_remittances_are_the_fewest(seed):
    rng = random.Random(seed)
    received = {name: Fraction(rng.randint(-4, 4)) for name in "ABCDEF"}
    found, left = remittances(received), dict(received)
    for step in found:
        assert step.amount > 0
        for party, sign in ((step.payer, 1), (step.payee, -1)):
            left[party] = left.get(party, 0) + sign * step.amount
    assert left.pop(None, 0) == sum(received.values())
    assert not any(left.values())

    def fewest(debts):
        first, *rest = debts or [0]
        moves = ([*rest[:at], other + first, *rest[at + 1 :]] for at, other in enumerate(rest) if other * first < 0)
        return 1 + min(fewest([debt for debt in move if debt]) for move in moves) if first else 0

    assert len(found) == fewest([amount for amount in (*received.values(), -sum(received.values())) if amount])


def test_the_export_holds_the_payments_and_can_be_checked_again(run, tmp_path):
    (path := tmp_path / "two-heirs.csv").write_text(TWO_HEIRS)
    run("divide", path, "--cash", "5.000", "--out", out := tmp_path / "out.csv")
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert [(row["person"], row["cash"]) for row in rows if row["cash"]] == [("H1", "-130000"), ("H2", "135000")]
    assert run("divide", path, "--allocation", out, "--json").json["allocation"] == {"H1": ["House", "Car"], "H2": []}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"debts": 100, "budgets": 10}, "budgets add up to 20"),
        ({"cash": "0.005"}, "whole cents"),
        ({"bequests": {"H1": "House", "H2": "House"}}, "left to several people"),
        ({"splittable": "Hose"}, "Did you mean “House”"),
        ({"splittable": "House", "rule": "nash"}, "no other rule"),
        ({"top_ups": True, "rule": "adjusted-winner"}, "uses no money"),
    ],
)
def test_terms_that_cannot_hold_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        divide(Pasted(TWO_HEIRS), **options)


def test_adjusted_winner_gives_both_the_same_points():
    table = Pasted("party,Farm,Villa,Flat,Shop,Savings\nP1,10,40,10,38,2\nP2,38,20,30,10,2")
    division = divide(table, "adjusted-winner")
    assert division.utilities == {"P1": Fraction(218, 3), "P2": Fraction(218, 3)}
    assert division.splits == {"Villa": {"P1": Fraction(13, 15), "P2": Fraction(2, 15)}}
    assert division.summary().count("72.67") >= 2


@pytest.mark.parametrize("seed", range(40))
def test_adjusted_winner_is_the_best_even_split(seed):
    rng = random.Random(seed)
    values = [[rng.randint(1, 6), *(rng.randint(0, 6) for _ in range(4))] for _ in range(2)]
    weights = [1, rng.choice([1, 1, 3])]
    division = divide(values, "adjusted-winner", entitlements=weights)
    first, second = ([value / sum(row) / weight for value in row] for row, weight in zip(values, weights, strict=True))
    # The first's part of each good, and then the level that both must reach.
    below = [[*(-value for value in first), 1], [*second, 1]]
    best = -oracle.linprog([0] * 5 + [-1], below, [0, sum(second)], bounds=(0, 1)).fun
    ours, theirs = (
        own / sum(row) / w for own, row, w in zip(division.utilities.values(), values, weights, strict=True)
    )
    assert min(ours, theirs) == pytest.approx(best)
    assert ours == theirs or weights != [1, 1]
    assert len(division.splits) <= 1
    assert not division.unallocated
    assert all(check.holds for check in division.checks.values())


@pytest.mark.parametrize("shares", ["H1=50%,H2=40%", "1/2,1/3", Pasted("heir,share\nH1,0.25\nH2,0.25\n")])
def test_parts_of_a_will_must_make_the_whole(shares):
    with pytest.raises(InputError, match="not the whole"):
        divide(Pasted(ONE_HOUSE), entitlements=shares, top_ups=True)


@pytest.mark.parametrize("shares", ["66%,33%", "2/3,1/3", "4:2", [0.2, 0.1]])
def test_rounded_parts_and_ratios_are_taken(shares):
    assert divide(Pasted(ONE_HOUSE), entitlements=shares).entitlements["H2"] == Fraction(1, 3)


@pytest.mark.parametrize(
    ("heading", "option"), [("Share", "entitlements"), ("Miras payı", "entitlements"), ("Max budget", "budgets")]
)
def test_what_is_said_of_an_heir_is_no_good(heading, option):
    with pytest.raises(InputError, match=f"something of each person.*{option}"):
        divide(Pasted(f"heir,House,{heading}\nH1,300,2\nH2,200,1\n"), top_ups=True)


def test_company_shares_are_a_good():
    assert divide(Pasted("heir,Shares\nH1,300\nH2,200\n"), top_ups=True).allocation["H1"] == ("Shares",)


def test_one_table_of_heirs_gives_shares_and_budgets(tmp_path):
    (heirs := tmp_path / "heirs.csv").write_text("Heir,Share,Budget\nH1,2,5000\nH2,1,201000\n")
    found = divide(Pasted(ONE_HOUSE), entitlements=heirs, budgets=heirs)
    assert found.top_ups.transfers == {"H1": 201_000, "H2": -201_000}
    with pytest.raises(InputError, match="Budget"):
        divide(Pasted(ONE_HOUSE), entitlements=heirs, top_ups=True)


def test_bequests_can_be_typed():
    values = {name: {"Ring": 1, "Piano": 2, "Car": 3, "House": 9} for name in "AB"}
    assert divide(values, bequests="A=Ring, Piano,B=Car").top_ups.bequests == {"Ring": "A", "Piano": "A", "Car": "B"}


def test_a_good_stays_whole_where_a_split_would_change_no_payer():
    values = (
        "heir,House,Car,Piano,Stock\nA,420000,9000,3000,60000\nB,380000,12500,500,60000\nC,350000,8000,6000,60000\n"
    )
    terms = {"entitlements": "2:1:1", "cash": 61_600}
    found, whole = divide(Pasted(values), splittable="Stock", **terms), divide(Pasted(values), **terms)
    assert not found.splits
    assert found.top_ups.transfers["A"] == whole.top_ups.transfers["A"]


def test_a_page_opens_with_the_cash_and_names_the_debts(tmp_path):
    divide(Pasted(TWO_HEIRS), cash=3000, debts=1000).save_pages(tmp_path / "solvent")
    page = (tmp_path / "solvent" / "H2.html").read_text()
    assert "You get 133,500 in cash, and no goods." in page
    assert "the estate has 2,000 in cash" in page
    assert "debts are more" not in page
    divide(Pasted(TWO_HEIRS), debts=400_000).save_pages(tmp_path / "insolvent")
    assert "The debts are more than the goods are worth" in (tmp_path / "insolvent" / "H2.html").read_text()


@pytest.mark.parametrize("debt", ["Mortgage", "Funeral costs", "Credit card debt", "Kredi borcu"])
def test_a_debt_is_no_good(debt):
    with pytest.raises(InputError, match="money owed"):
        divide(Pasted(f"heir,House,Car,{debt}\nH1,300,9,120\nH2,200,8,120\n"), top_ups=True)


@pytest.mark.parametrize("budget", ['"20,000"', "20.000 TL", "£20000"])
def test_a_table_of_budgets_holds_money_and_may_leave_one_open(budget):
    found = divide(Pasted(TWO_HEIRS), budgets=Pasted(f"heir,budget\nH1,{budget}\nH2,\n"))
    assert found.top_ups.budgets == {"H1": 20_000}


@pytest.mark.parametrize("bequests", ["Neighbour=Piano,Alice=Ring", Pasted("Neighbour,Piano\nAlice,Ring\n")])
def test_a_legatee_takes_their_good_and_no_share(bequests):
    values = {"Alice": {"Piano": 90, "House": 300, "Ring": 7}, "Bruno": {"Piano": 70, "House": 200, "Ring": 9}}
    found = divide(values, bequests=bequests)
    assert found.allocation == {"Alice": ("House", "Ring"), "Bruno": ()}
    # Both gain 25 over half of the house, by their own values.
    assert found.top_ups.transfers == {"Alice": -125, "Bruno": 125}
    assert found.top_ups.bequests == {"Ring": "Alice", "Piano": "Neighbour"}
    assert found.to_records()[-1] == {"person": "Neighbour", "good": "Piano", "value": None}
    assert "Piano to Neighbour" in " ".join(found.summary().split())
    for options in ({"bequests": "Alcie=Piano"}, {"bequests": bequests, "count_bequests": True}):
        with pytest.raises(InputError, match="not one of the people"):
            divide(values, **options)
