import io

import pytest

from evenhand.game import LEVELS, review, start


@pytest.fixture
def play(run, monkeypatch):
    def piped(typed, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        done = run("play", *flags)
        assert done.status == 0, done.err
        return done

    return piped


def totals(done):
    return [(one["level"], one["totals"]["P1"], one["totals"]["P2"]) for one in done.json["rounds"]]


def test_a_round_ends_with_its_review(play):
    out = " ".join(play("cake\nheadphones\n").out.split())
    assert "P1 ends with 8, and P2 with 10." in out
    assert "9 was within reach, by picking in this order: book, cake." in out


@pytest.mark.parametrize("typed", ["book\ncake\n", "2\n1", " BOOK \r\nc\r\n", "KİTAP\npasta\n", "\ufeffbook\ncake\n"])
def test_picks_by_name_or_number(play, typed):
    assert totals(play(typed, "--json")) == [(1, 9, 9)]


def test_a_wrong_pick_is_asked_again(play):
    done = play("\n0\n99\n[red]\nb\nbook\nheadphones\n2\ncake\n", "--json")
    assert totals(done) == [(1, 9, 9)]
    assert done.err.count("does not name one good") == 5
    assert done.err.count("is already taken") == 2
    assert "“[red]”" in done.err


@pytest.mark.parametrize("typed", ["", "cake\n", "q\nbook\ncake\n"])
def test_stopping_early_finishes_no_round(play, typed):
    assert play(typed, "--json").json == {"format": "evenhand.play/1", "rounds": []}


def test_garbled_input_is_a_wrong_pick(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\xff\xfe\n2\n1\n"), encoding="utf-8"))
    assert totals(run("play", "--json")) == [(1, 9, 9)]


def test_retry_and_next_level(play):
    every_card = "1\n2\n3\n4\n5\n"
    rounds = totals(play(f"1\n3\nwhat\nr\n2\n1\n\n{every_card}", "--json"))
    assert rounds[:2] == [(1, 8, 10), (1, 9, 9)]
    assert [level for level, *_ in rounds] == [1, 1, 2]


def test_the_last_level_ends_the_game(play):
    every_card = "".join(f"{number}\n" for number in range(1, 13))
    done = play(f"{every_card}\n{every_card}", "--level", LEVELS, "--opponent", "optimal", "--json")
    assert [level for level, *_ in totals(done)] == [LEVELS]


def test_two_people_in_turkish_with_a_report(play, tmp_path):
    page = tmp_path / "round.html"
    done = play("top\npasta\nkitap\nkulaklık\n", "--opponent", "human", "--lang", "tr", "--report", page)
    assert "O2, seçiminiz:" in done.out
    assert "O1 turu 5, O2 ise 9 puanla bitirdi." in page.read_text(encoding="utf-8")


def test_a_review_is_a_result_of_its_own():
    result = review(start(picks=["book", "cake"]))
    assert result.to_dict()["envy"] == [{"player": "P2", "envies": "P1", "own": 9, "theirs": 10}]
    assert "P2 envies P1" in result.to_html()
