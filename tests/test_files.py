import pytest

from evenhand import InputError
from evenhand.files import TextKind, spreadsheet_text

ANY = TextKind((".csv", ".html"), b"")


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
