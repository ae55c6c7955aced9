"""Names that sound like totals, and round amounts that add up by chance."""

import pytest

import evenhand
from evenhand.errors import InputError

PAY = {"groups": "g", "amount": "pay", "better": "higher"}


def table(pay, last, **more):
    """The last rows have these departments, and the others are in IT."""
    return {"g": list("FM" * len(pay))[: len(pay)], "dept": ["IT"] * (len(pay) - len(last)) + last, "pay": pay, **more}


@pytest.mark.parametrize("name", ["All Saints", "Total Rewards"])
def test_a_department_may_earn_as_much_as_the_rest(name):
    bonuses = table([1000, 2000, 0, 0, 2000, 1000, 1000, 5000], [name] * 2)
    salaries = table([311, 420, 515, 208, 900, 554], [name] * 2, id=[f"E{at}" for at in range(6)])
    for one in (bonuses, salaries):
        assert evenhand.audit_amounts(one, **PAY).table.people.sum() == len(one["pay"])


@pytest.mark.parametrize(
    "totals",
    [
        table([311, 420, 515, 208, 900, 554], ["All staff"] * 2),
        table([1000, 2000, 3000, 1000, 4000, 3000], ["All staff"] * 2),
        table([1000, 2000, 2000, 1000, 6000], ["All staff"]),
        table([1000, 2000, 3000, 1000, 4000, 3000], ["Total"] * 2, id=[1, 2, 3, 4, 5, 6]),
        table([1000, 2000, 3000, 1000, 4000, 3000], ["All Saints", "All", "All"]),
        table([1000, 2000, 3000, 1000, 4000, 3000], ["All Saints", "All staff", "All staff"]),
    ],
)
def test_totals_that_add_up_are_refused_and_both_remedies_work(totals):
    with pytest.raises(InputError, match=r"totals of the others.*where.*insist"):
        evenhand.audit_amounts(totals, **PAY)
    assert evenhand.audit_amounts(totals, where="dept=IT", **PAY).table.people.sum() == totals["dept"].count("IT")
    insisted = evenhand.audit_amounts(totals, insist=True, **PAY).table
    assert insisted.people.sum() == len(totals["pay"])
    assert any("totals of the others" in str(note) for note in insisted.notes)


@pytest.mark.parametrize(
    "pay",
    [
        [0, 1500, 5000, 1500, 0, 2000, 2000, 500, 1000, 1500, 0, 5000],
        [500, 1000, 1500, 2000] * 3 + [5000] * 3,
    ],
)
def test_round_bonuses_may_add_up_by_chance(pay):
    assert evenhand.audit_amounts(table(pay, []), **PAY).table.people.sum() == len(pay)


def test_unmarked_totals_of_round_bonuses_are_still_refused():
    with pytest.raises(InputError, match="add up to all the others"):
        evenhand.audit_amounts(table([500, 1000, 1500, 2000] * 3 + [6000, 9000], []), **PAY)
