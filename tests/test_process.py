"""What only a whole process shows. Exit status 1 means a violated criterion, so no mishap may end in it."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from evenhand.cli import main
from evenhand.cli.output import Output

AUDIT = ["audit", Path(__file__).parents[1] / "examples" / "loans.csv", "--group", "sex", "--approved", "approved"]


def evenhand(*words, stdout):
    done = subprocess.run([sys.executable, "-m", "evenhand", *words], stdout=stdout, stderr=subprocess.PIPE, text=True)
    return done.returncode, done.stderr


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_reader_that_leaves_early_gets_no_traceback(flags):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        assert evenhand(*AUDIT, *flags, stdout=pipe) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_named():
    with Path("/dev/full").open("w") as full:
        status, error = evenhand(*AUDIT, "--json", stdout=full)
    assert (status, error.count("\n")) == (2, 1)
    assert "No space left" in error


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes in a name")
def test_a_file_name_from_an_old_archive_is_read_and_reported(tmp_path):
    table = tmp_path / os.fsdecode("başvuru.csv".encode("cp1254"))
    table.symlink_to(AUDIT[1])
    assert evenhand("audit", table, *AUDIT[2:], "--report", tmp_path / "r.html", stdout=subprocess.DEVNULL) == (0, "")
    assert "3,000 people in ba\\udcfevuru.csv" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("error", [MemoryError(), KeyError("lost"), PermissionError(13, "Denied"), SystemExit(0)])
def test_a_crash_is_no_verdict(monkeypatch, capsys, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(Output, "show", fail)
    monkeypatch.delenv("EVENHAND_TRACEBACK", raising=False)
    assert main(list(map(str, AUDIT))) == 70
    out, said = capsys.readouterr()
    assert (out, said.count("\n"), "gave no result" in said, "EVENHAND_TRACEBACK=1" in said) == ("", 2, True, True)
    monkeypatch.setenv("EVENHAND_TRACEBACK", "1")
    assert main(list(map(str, AUDIT))) == 70
    assert "in fail" in capsys.readouterr().err


# The process signals itself from inside the work, so that no test depends on the clock.
CANCELLED = """
import os, signal, sys
from evenhand.cli import main
from {module} import {owner} as owner
setattr(owner, {method!r}, lambda *_, **__: os.kill(os.getpid(), signal.{name}))
sys.exit(main())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    ("name", "status", "where", "words"),
    [
        ("SIGTERM", 143, "evenhand.goods._clock.Clock.tick", ["divide", AUDIT[1].with_name("estate.csv")]),
        (
            "SIGHUP",
            129,
            "evenhand.tables._formats.typed_output.Spool.add",
            ["mitigate", "resample", AUDIT[1], "--group", "sex"],
        ),
    ],
)
def test_a_cancelled_job_fails_and_leaves_nothing(tmp_path, name, status, where, words):
    module, owner, method = where.rsplit(".", 2)
    script = CANCELLED.format(module=module, owner=owner, method=method, name=name)
    done = subprocess.run(
        [sys.executable, "-c", script, *words, "--out", tmp_path / "out.xlsx"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    assert (done.returncode, done.stdout, done.stderr, list(tmp_path.iterdir())) == (status, b"", b"", [])


def test_standard_input_is_an_input(tmp_path):
    (source := tmp_path / "in").write_bytes(data := AUDIT[1].read_bytes())
    words = [
        sys.executable,
        "-m",
        "evenhand",
        "mitigate",
        "resample",
        "-",
        "--group",
        "sex",
        "--shrink",
        "--out",
        source,
    ]
    with source.open("rb") as redirected:
        assert b"one of the inputs" in subprocess.run(words, stdin=redirected, capture_output=True).stderr
    assert b"so it is kept" in subprocess.run(words, input=data, capture_output=True).stderr
    assert source.read_bytes() == data
