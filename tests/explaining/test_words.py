import numpy as np
import pandas as pd
import pytest

import evenhand

FILLER = [first + second for first in "bcdfghjklmnprstvz" for second in ("an", "el", "ir", "os", "uk", "ay", "em")]


def letters(size, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {"sex": rng.choice(["F", "M"], size), "cv": list(map(" ".join, rng.choice(FILLER, (size, 12))))}
    )


def test_a_word_is_named_whatever_its_case_but_never_a_rare_one():
    table = letters(400)
    women = table.index[table.sex == "F"]
    table.loc[women[:60], "cv"] += " Kadınlar."
    table.loc[women[60:120], "cv"] += " KADINLAR, kadınlar"
    table.loc[women[-9:], "cv"] += " Zübeyde"
    found = evenhand.proxies(table, groups="sex")
    assert [word.word for word in found.proxies[0].words] == ["kadınlar"]
    assert "“kadınlar”" in found.summary()
    assert found.to_frame().words.tolist() == [["kadınlar"]]
    table["approved"] = ~table.cv.str.contains("Zübeyde")
    assert "Zübeyde" not in str(evenhand.subgroups(table, approved="approved", min_group=1).to_dict())


def test_words_that_say_nothing_are_seldom_named():
    found = [evenhand.proxies(letters(300, seed), groups="sex").proxies[0] for seed in range(10)]
    assert sum(bool(proxy.words) or proxy.level != "none" for proxy in found) <= 1


@pytest.mark.parametrize(("effect", "key"), [(-0.3, "has_word"), (0.3, "lacks_word")])
def test_a_subgroup_can_be_a_word(effect, key):
    table, rng = letters(2000), np.random.default_rng(1)
    uses = rng.random(2000) < 0.3
    table.loc[uses, "cv"] += " women's"
    found = evenhand.subgroups(table.assign(approved=rng.random(2000) < 0.5 + effect * uses), approved="approved")
    (condition,) = found.to_dict()["subgroups"][0]["conditions"]
    assert (condition["column"], condition[key], condition["missing"]) == ("cv", "women's", False)
    assert "word “women's” in cv" in found.summary()
