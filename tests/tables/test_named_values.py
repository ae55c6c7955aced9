"""A comma in COL=VALUE,VALUE may part two values or belong to one."""

import pytest

from evenhand import InputError

RACES = {"White": 1, "Hispanic": 2, "White, Hispanic": 4, "Black": 8}
TABLE = {"race": [race for race, rows in RACES.items() for _ in range(2 * rows)], "g": ["a", "b"] * 15}
TABLE["d"] = [1, 0] * 15


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ({"race": ["White", "Hispanic"]}, 3),
        (["race=White", "race=Hispanic"], 3),
        ('race="White","Hispanic"', 3),
        ('race=White, "Hispanic" ,Black', 11),
        ("race=Hispanic,White", 3),
        ('race="White, Hispanic"', 4),
        ('race=Black,"White, Hispanic"', 12),
        ({"race": "White, Hispanic"}, 4),
    ],
)
def test_values_that_are_given_apart_stay_apart(count, where, kept):
    assert count(TABLE, where=where).people.sum() == 2 * kept


@pytest.mark.parametrize("options", [{"where": "race=White,Hispanic"}, {"approved": "race=White, Hispanic"}])
def test_a_text_that_could_be_one_value_or_two_is_refused(count, options):
    with pytest.raises(InputError, match=r"""one value or several.*'race="White","Hispanic"'"""):
        count(TABLE, **options)


def test_a_list_of_values_that_mean_yes_is_not_joined(count):
    table = count(TABLE, approved={"race": ["White", "Hispanic"]}, negative='race=Black,"White, Hispanic"')
    assert table.people[table.decision == 1].sum() == 6


def test_a_file_that_lacks_a_value_does_not_keep_its_first_word(count, write):
    north = write('team,g,d\n"Sales, North",a,1\n"Sales, North",b,0\nSales,a,0\n', "north.csv")
    south = write("team,g,d\nSales,a,0\nSales,b,1\nLegal,b,1\n", "south.csv")
    assert count(north, where="team=Sales, North").people.sum() == 2
    assert count([north, south], where='team="Sales, North"').people.sum() == 2
    with pytest.raises(InputError, match="one value or several"):
        count([north, south], where="team=Sales, North")
