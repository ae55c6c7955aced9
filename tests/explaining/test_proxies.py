import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from evenhand import InputError
from evenhand.explaining import proxies

ADULT = (
    "age,workclass,fnlwgt,education,education_num,marital_status,occupation,relationship,race,sex,"
    "capital_gain,capital_loss,hours_per_week,native_country,income"
)
SIZE = 3000


def levels(result):
    return {proxy.column: proxy.level for proxy in result.proxies}


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_relationship_is_adults_top_proxy_for_sex(shared):
    path = shared / "data" / "adult.data"
    result = proxies(path, columns=ADULT, groups="sex", sample=12_000)
    ranking = [proxy.column for proxy in result.proxies]
    assert ranking[0] == "relationship"
    assert ranking.index("fnlwgt") > 4

    rows = pd.read_csv(path, names=ADULT.split(","))
    women = rows.sex == " Female"
    found = result.proxies[0].alone.auc
    assert found.low < roc_auc_score(women, women.groupby(rows.relationship).transform("mean")) < found.high
    assert result.together.auc.value > result.deletions[0].rest.auc.value > 0.75
    assert result.deletions[0].columns == ("relationship",)
    assert "sample of 12,000 of the 32,561 rows" in result.summary()


def test_proxies_of_any_shape_are_caught(random):
    group = random.random(SIZE) < 0.5
    postcodes = random.permutation(200) + 34000
    table = {
        "group": group,
        "spread": random.normal(0, np.where(group, 5, 1)),
        "cycle": (2 * random.integers(0, 8, SIZE) + group) + random.random(SIZE),
        "postcode": postcodes[random.integers(0, 100, SIZE) + 100 * (group ^ (random.random(SIZE) < 0.1))],
        "left_blank": np.where(group & (random.random(SIZE) < 0.8), np.nan, random.random(SIZE)),
        "noise": random.random(SIZE),
    }
    assert levels(proxies(table, groups="group")) == {
        **dict.fromkeys(["spread", "cycle", "postcode", "left_blank"], "strong"),
        "noise": "none",
    }


def test_two_columns_that_reveal_the_group_only_together(random):
    first, second, other = random.integers(0, 2, (3, SIZE))
    result = proxies({"group": first ^ second, "first": first, "second": second, "other": other}, groups="group")
    assert levels(result) == {"first": "combined", "second": "combined", "other": "none"}
    assert result.together.auc.value > 0.99
    assert result.deletions[0].rest.level == "none"


def test_ids_and_noise_rank_below_a_weak_proxy_in_a_file_sorted_by_group(random):
    group = np.arange(SIZE) >= SIZE / 2
    table = {
        "row": np.arange(SIZE),
        "CustomerID": np.sort(random.choice(10**12, SIZE, replace=False)),
        "email": [f"p{number}@example.org" for number in range(SIZE)],
        "token": [f"t{number}" for number in random.integers(0, SIZE // 3, SIZE)],
        "draw": random.integers(0, 500, SIZE),
        "weak": random.normal(0.4 * group),
        "group": group,
    }
    found = levels(proxies(table, groups="group"))
    assert next(iter(found)) == "weak"
    assert found == {"weak": "weak", "token": "none", "draw": "none"} | dict.fromkeys(
        ["row", "CustomerID", "email"], "identifier"
    )
    assert levels(proxies(table, groups="group", features="row")) == {"row": "strong"}


def test_a_measurement_with_no_repeats_is_not_taken_for_an_id(random):
    group = random.random(200) < 0.5
    income = random.choice(60_000, 200, replace=False) + 60_000 * group
    assert levels(proxies({"group": group, "income": income}, groups="group")) == {"income": "strong"}


@pytest.mark.parametrize(("name", "options"), [("customer_id", {}), ("who", {"id": "who"})])
def test_a_person_with_many_rows_is_not_learnt_by_heart(random, name, options):
    table = pd.DataFrame({name: np.arange(300), "group": random.random(300) < 0.5, "height": random.random(300)})
    result = proxies(pd.concat([table] * 8), groups="group", **options)
    assert (levels(result)["height"], result.source.examined) == ("none", 300)


@pytest.mark.parametrize("style", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y-%m-%dT%H:%M:%S", "%d %b %Y"])
@pytest.mark.parametrize("days", [300, 20_000])
def test_dates_are_read_in_order_of_time(random, style, days):
    day, other = random.random((2, 600)) * days
    table = pd.DataFrame({"born": day, "joined": other}).apply(
        lambda column: (pd.Timestamp("1940") + pd.to_timedelta(column, "D")).dt.strftime(style)
    )
    table.loc[0, "born"] = "not known"
    result = proxies(table.assign(old=day < days / 3), groups="old")
    assert levels(result) == {"born": "strong", "joined": "none"}
    assert result.proxies[0].alone.auc.value > 0.98


def test_first_names_are_a_proxy_and_not_people(random):
    name = random.integers(0, 26 * 6, 600)
    first = [f"{'abcdef'[number // 26]}{chr(97 + number % 26)}" for number in name]
    result = proxies({"sex": name % 2, "first": first, "height": random.random(600)}, groups="sex")
    assert (levels(result), result.source.examined) == ({"first": "strong", "height": "none"}, 600)


def test_a_column_that_picks_out_one_minority_is_strong(random):
    group = random.choice(["A", "B", "C", "tiny", None], SIZE, p=[0.6, 0.3, 0.05, 0.001, 0.049])
    result = proxies({"group": group, "language": np.where(group == "C", "x", "y")}, groups="group")
    assert result.proxies[0].level == "strong"
    assert result.groups[result.proxies[0].alone.most_revealed] == ("C",)
    assert result.source.examined == np.isin(group, ["A", "B", "C"]).sum()


def test_deleting_a_column_never_reveals_more(random):
    group = random.integers(0, 4, 1000)
    table = {"group": group, **{f"x{at}": random.normal(0.6 * (group == at)) for at in range(4)}}
    result = proxies(table, groups="group")
    areas = [[auc.value for auc in found.by_group] for found in (result.together, *(s.rest for s in result.deletions))]
    assert len(areas) > 2
    assert (np.diff(areas, axis=0) <= 0).all()


def test_noise_is_seldom_called_a_proxy():
    def finds(seed):
        random = np.random.default_rng(seed)
        table = {"group": random.random(300) < 0.3, "x": random.integers(0, 30, 300)}
        return proxies(table, groups="group", seed=seed).proxies[0].level != "none"

    assert sum(map(finds, range(60))) <= 3


def test_counted_rows_stand_for_people(shared):
    result = proxies(shared / "data" / "berkeley.csv", groups="Gender", count="Freq")
    assert (result.proxies[0].column, result.source.examined) == ("Dept", 4526)


@pytest.mark.parametrize(
    ("table", "options", "remedy"),
    [
        ({"g": ["a"] * 30, "x": [1, 2] * 15}, {}, "two groups"),
        ({"g": ["a", "b"] * 15}, {}, "no other column"),
        ({"g": ["a", "b"] * 15, "id": list(range(30))}, {}, "no other column"),
        ({"g": ["a", "b"] * 15, "size": [1, 2] * 15}, {"ignore": "sizes"}, "Did you mean “size”"),
        ({"g": ["a", "b"] * 15, "x": [1, 2] * 15}, {"seed": -1}, "`seed"),
    ],
)
def test_refusals(table, options, remedy):
    with pytest.raises(InputError, match=remedy):
        proxies(table, groups="g", **options)


def test_copied_rows_do_not_make_noise_a_proxy(random):
    sex = random.choice(["F", "M"], SIZE)
    part_time = random.random(SIZE) < np.where(sex == "F", 0.4, 0.2)
    noise = {"noise": random.normal(size=SIZE), "code": [f"c{code}" for code in random.integers(1500, size=SIZE)]}
    result = proxies(pd.concat([pd.DataFrame({"sex": sex, "part_time": part_time, **noise})] * 3), groups="sex")
    assert levels(result) == {"part_time": "weak", "noise": "none", "code": "none"}
    assert result.source.examined == SIZE


def test_different_people_who_happen_to_be_alike_are_all_kept(random):
    table = {name: random.integers(12, size=SIZE) for name in "abc"} | {"sex": random.choice(["F", "M"], SIZE)}
    assert proxies(table, groups="sex").source.examined == SIZE
