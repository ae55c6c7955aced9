from itertools import product

import pytest
from hypothesis import given, strategies as st

from evenhand.errors import InputError
from evenhand.game import GOODS, LEVELS, OPPONENTS, Card, Game, review, start


def endings(game):
    """Every way that the round can end, over all the picks that people can make."""
    return [game] if game.over else [end for good in game.left for end in endings(game.pick(good))]


def search(game):
    """The whole game tree, with no memory: each player takes what ends best for them, the earliest of equals."""
    return (
        game
        if game.over
        else max((search(game.take(good)) for good in game.left), key=lambda end: end.total(game.turn))
    )


def dealt(values, opponent):
    return Game(2, 0, opponent, tuple(Card(good, pair) for good, pair in zip(GOODS, values, strict=False)))


small_values = st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), min_size=2, max_size=6)


def test_greedy_play_of_the_first_level():
    result = review(start(picks=["cake", "headphones"]))
    assert result.game.taken == ("cake", "book", "headphones", "ball")
    assert (result.totals, result.envy, result.ef1) == ((8, 10), (), True)
    (best,) = result.best_responses
    assert (best.total, best.picks) == (9, ("book", "cake"))


def test_best_response_to_the_first_level():
    result = review(start(picks=["book", "cake"]))
    (envy,) = result.envy
    assert (result.totals, result.ef1) == ((9, 9), True)
    assert (envy.player, envy.own, envy.theirs, envy.best_good) == (1, 9, 10, "book")
    assert result.envy_free_division is not None


@given(small_values, st.randoms(use_true_random=False))
def test_the_optimal_opponent_matches_exhaustive_search(values, random):
    game = dealt(values, "optimal")
    while not game.over:
        good = random.choice(game.left)
        expected = search(game.take(good)).taken[: len(game.taken) + 2]
        game = game.pick(good)
        assert game.taken == expected


@pytest.mark.parametrize("level", range(2, LEVELS + 1))
def test_optimal_play_matches_kohler_and_chandrasekaran(level):
    # With no ties, equilibrium play is found backwards: each picker gets what the other wants least.
    game = start(level, 5, "optimal")
    left, first = list(game.goods), set()
    while left:
        player = (len(left) - 1) % 2
        good = min(left, key=lambda good: game.worth(1 - player, [good]))
        left.remove(good)
        first |= {good} if player == 0 else set()
    played = game
    while not played.over:
        played = played.pick(played.left[0])
    assert set(review(played).best_responses[0].picks) == first


@given(small_values, st.sampled_from(["greedy", "optimal"]), st.randoms(use_true_random=False))
def test_the_review_matches_brute_force(values, opponent, random):
    game = dealt(values, opponent)
    ends = endings(game)
    end = random.choice(ends)
    result = review(end)

    (best,) = result.best_responses
    for good in best.picks:
        game = game.pick(good)
    assert best.total == game.total(0) == max(other.total(0) for other in ends)

    def envious(bundles, but_one=False):
        def theirs(p):
            return end.worth(p, bundles[1 - p]) - but_one * max((end.worth(p, [g]) for g in bundles[1 - p]), default=0)

        return [p for p in (0, 1) if theirs(p) > end.worth(p, bundles[p])]

    bundles = (end.bundle(0), end.bundle(1))
    assert [envy.player for envy in result.envy] == envious(bundles)
    assert result.ef1 == (not envious(bundles, but_one=True))
    splits = [
        [[good for good, owner in zip(end.goods, owners, strict=True) if owner == p] for p in (0, 1)]
        for owners in product((0, 1), repeat=len(values))
    ]
    if result.envy_free_division is None:
        assert all(map(envious, splits))
    else:
        assert sorted(sum(result.envy_free_division, ())) == sorted(end.goods)
        assert not envious(result.envy_free_division)


def test_two_people_each_get_a_best_response():
    result = review(start(opponent="human", picks=["ball", "cake", "book", "headphones"]))
    assert [(best.player, best.total) for best in result.best_responses] == [(0, 9), (1, 10)]


def test_levels_grow_and_reward_planning():
    games = [start(level, seed=3) for level in range(1, LEVELS + 1)]
    assert [len(game.cards) for game in games] == [4, 5, 6, 7, 8, 10, 12]
    for game in games:
        while not game.over:
            game = game.pick(max(game.left, key=lambda good: game.worth(0, [good])))
        assert review(game).best_responses[0].total > game.total(0)


def test_only_later_levels_follow_the_seed():
    assert start(1, seed=1).cards == start(1, seed=2).cards
    assert start(3, seed=1).cards == start(3, seed=1).cards != start(3, seed=2).cards


@pytest.mark.parametrize("opponent", OPPONENTS)
def test_every_state_is_rebuilt_from_its_picks(opponent):
    game = start(4, 7, opponent)
    while not game.over:
        game = game.pick(game.left[-1])
        assert start(game.level, game.seed, game.opponent, game.picks) == game


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"level": 0}, "level"),
        ({"level": LEVELS + 1}, "level"),
        ({"opponent": "kind"}, "opponent"),
        ({"picks": ["lamp"]}, "picks"),
        ({"picks": ["cake", "book"]}, "picks"),
        ({"picks": ["cake", "ball", "ball"]}, "picks"),
    ],
)
def test_bad_settings_name_their_field(settings, field):
    with pytest.raises(InputError) as refusal:
        start(**settings)
    assert refusal.value.field == field


def test_an_unfinished_round_has_no_review():
    with pytest.raises(InputError, match="not over"):
        review(start(picks=["cake"]))
