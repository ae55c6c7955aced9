"""The command under "Next" settles what kept the gate open."""

import shlex

import pytest

HIRED = "sex,hired,n\nF,1,5070\nF,0,4872\nM,1,4990\nM,0,5029\n"
COPY = "sex,y_pred,y_true,n\nF,1,1,3000\nF,0,0,7000\nM,1,1,5000\nM,0,0,5000\n"


@pytest.fixture
def write(tmp_path):
    def written(text):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return path

    return written


def offered(done):
    return next(shlex.split(line)[1:] for line in done.out.splitlines() if line.startswith("evenhand "))


def audit_hires(run, path):
    return run("audit", path, "--group", "sex", "--approved", "hired", "--count", "n", "--require", "four_fifths")


@pytest.mark.parametrize(("hired", "others", "least"), [(20, 19, "40"), (6, 6, "30"), (33, 37, "80")])
def test_a_small_group_that_keeps_the_gate_open_is_named_and_set_aside(write, run, hired, others, least):
    done = audit_hires(run, write(HIRED + f"Unknown,1,{hired}\nUnknown,0,{others}\n"))
    assert (done.status, "few people in “Unknown”" in done.out) == (3, True)
    words = offered(done)
    assert words[words.index("--min-group") + 1] == least
    assert run(*words).status == 0


def test_a_sizeable_group_that_seems_to_fare_worse_is_not_set_aside(write, run):
    done = audit_hires(run, write(HIRED + "X,1,76\nX,0,124\n"))
    assert (done.status, "--min-group" in offered(done)) == (3, False)


def test_doubted_outcomes_come_before_a_plan(write, run, tmp_path):
    words = [write(COPY), "--group", "sex", "--approved", "y_pred", "--outcome", "y_true", "--count", "n"]
    done = run("audit", *words, "--require", "equal_opportunity")
    assert (done.status, "Next: Add --real-outcomes" in done.out) == (3, True)
    assert run(*offered(done)).status == 0
    run("counts", "save", *words, "--out", tmp_path / "saved.json")
    assert "Next: Add" not in run("audit", tmp_path / "saved.json", "--require", "equal_opportunity").out
