import errno
from pathlib import Path

import pytest

import evenhand
from evenhand import InputError
from evenhand.files import TextKind, spreadsheet_text

ANY = TextKind((".csv", ".html"), b"")
EXAMPLES = Path(__file__).parents[1] / "examples"
SCORES = [EXAMPLES / "loans.csv", "--group", "sex", "--score", "score", "--approve-at", "0.5", "--outcome", "repaid"]
OUTPUTS = {
    "r.html": ["audit", *SCORES, "--report"],
    "model.md": ["audit", *SCORES, "--model-card"],
    "data.md": ["audit", *SCORES, "--dataset-card"],
    "counts.json": ["counts", "save", *SCORES, "--out"],
    "policy.json": ["mitigate", "fit", *SCORES, "--criterion", "demographic_parity", "--tolerance", "0.2", "--out"],
    "pairs.xlsx": ["similar", SCORES[0], "--score", "score", "--feature", "age", "--sample", "50", "--out"],
    "weights.csv": ["mitigate", "reweigh", *SCORES[:3], "--outcome", "repaid", "--out"],
    "estate.parquet": ["divide", EXAMPLES / "estate.csv", "--out"],
}


def test_an_interrupted_write_keeps_the_old_file_and_leaves_nothing_behind(tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("old")

    def write_half():
        with ANY.replacing(target) as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert (target.read_text(), list(tmp_path.iterdir())) == ("old", [target])


def test_replacing_a_private_file_keeps_it_private(tmp_path):
    target = tmp_path / "out.csv"
    target.touch(mode=0o600)
    ANY.write(target, "new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_an_input_is_not_replaced_through_a_link(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("data")
    (tmp_path / "link.csv").symlink_to(source)
    with pytest.raises(InputError, match="one of the inputs"):
        ANY.write(tmp_path / "link.csv", "report", [source])
    assert source.read_text() == "data"


@pytest.mark.parametrize(
    ("name", "cause"), [("absent/out.html", "does not exist"), (".", "is a folder"), ("x" * 300, "Could not write")]
)
def test_an_unwritable_place_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        ANY.write(tmp_path / name, "text")


def test_a_name_is_never_a_formula():
    assert [spreadsheet_text(name) for name in ("=1+1", " @a", "-2+3", "a=b")] == ["'=1+1", "' @a", "'-2+3", "a=b"]


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_output_replaces_its_own_kind_and_nothing_else(run, tmp_path, name):
    words, target = OUTPUTS[name], tmp_path / name
    assert [run(*words, target, "--json").status for _ in range(2)] == [0, 0]
    for other in (b"sex,hired\nF,1\n", b"<!doctype html><h1>Mine</h1>", b'{"format": "evenhand.audit/1"}', b"# Mine"):
        target.write_bytes(other)
        assert ("not an earlier output" in run(*words, target).err, target.read_bytes()) == (True, other)
    assert "End the name with" in run(*words, tmp_path / "out.pdf").err
    assert list(tmp_path.iterdir()) == [target]


def test_a_glob_after_report_replaces_no_data(run, tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text("sex,hired\nF,1\nM,0\n")
    done = run("audit", "--group", "sex", "--approved", "hired", "--report", *sorted(tmp_path.glob("*.csv")))
    assert (done.status, {path.read_text() for path in tmp_path.iterdir()}) == (2, {"sex,hired\nF,1\nM,0\n"})


def test_python_is_held_to_the_same(tmp_path):
    division = evenhand.divide([[1, 2], [2, 1]])
    (data := tmp_path / "data.csv").write_text("sex,hired\nF,1\n")
    for save in (division.save_report, division.save_allocation):
        with pytest.raises(InputError):
            save(data)
    assert data.read_text() == "sex,hired\nF,1\n"


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_folder_that_cannot_be_written_is_found_before_the_work(run, tmp_path, monkeypatch, name):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    # Permissions do not stop an administrator, who may be running the tests.
    monkeypatch.setattr(Path, "touch", refuse)
    monkeypatch.setattr("evenhand.tables._formats.files._kind", lambda *_: pytest.fail("the input was opened"))
    assert "Permission denied. Choose another place" in run(*OUTPUTS[name], tmp_path / name).err
