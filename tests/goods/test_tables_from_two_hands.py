"""A table and its side tables, saved by different people or programs."""

import json

import pytest

from evenhand import InputError, assign, divide
from evenhand.tables import Pasted

ESTATE = "Name;Ev;Araba\nAnn;250.000;12.500\nBen;262.000;11.000"


def payments(**options):
    return divide(Pasted(ESTATE), decimal="comma", **options).to_dict()["top_ups"]["transfers"]


def test_the_decimal_mark_of_the_values_shrinks_no_budget():
    with pytest.raises(InputError, match=r"“100,000” .* decimals or thousands"):
        payments(budgets=Pasted('Heir,Budget\nAnn,"100,000"\nBen,"110,000"'))
    typed = Pasted("Heir,Budget\nAnn,100.000\nBen,110.000")
    assert payments(budgets=typed) == payments(budgets="Ann=100000,Ben=110000")


def test_one_turkish_table_gives_shares_and_budgets(tmp_path):
    (terms := tmp_path / "terms.csv").write_text("Mirasçı;Pay;Bütçe\nAnn;%75;60.000\nBen;%25;150.000", "utf-8")
    assert payments(entitlements=terms, budgets=terms) == payments(entitlements="3,1", budgets="60000,150000")


def test_a_sum_may_be_closed_as_in_india():
    closed = divide(Pasted('Name,House,Ring\nAsha,"Rs. 2,50,000/-",Rs. 950/-\nRavi,"Rs. 2,62,000/-",Rs. 700/-'))
    assert closed.instance.values.tolist() == [[250_000, 950], [262_000, 700]]


def test_a_project_that_may_have_lost_its_zero_is_refused():
    seats = Pasted("project,seats\n1.1,1\n1.2,1\n1.10,1")
    lost, kept = (Pasted(f"name,choice 1,choice 2\nAnn,1.1,1.2\nBen,{project},1.2") for project in ("1.1", "1.10"))
    with pytest.raises(InputError, match=r"Nobody chose “1\.10”"):
        assign(lost, seats=seats)
    assert assign(lost, seats=seats, insist=True).to_dict()["profile"] == [1, 1]
    assert assign(kept, seats=seats).to_dict()["allocation"] == {"Ann": ["1.1"], "Ben": ["1.10"]}


def test_a_row_for_each_choice_may_have_its_keys_sorted(tmp_path):
    lists = {"Ann": ["Art", "Bio"], "Ben": ["Bio", "Art"], "Cem": ["Bio", "Art"]}
    rows = [
        {"student": name, "project": project, "rank": rank}
        for name, projects in lists.items()
        for rank, project in enumerate(projects, 1)
    ]
    (path := tmp_path / "choices.jsonl").write_text("".join(f"{json.dumps(row, sort_keys=True)}\n" for row in rows))
    assert assign(path, seats=2).to_dict()["allocation"] == {"Ann": ["Art"], "Ben": ["Bio"], "Cem": ["Bio"]}
