"""Progress, repeatable sums, and what is left behind."""

import os
import signal
import subprocess
import sys
import threading

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evenhand import InputError
from evenhand.cli import progress
from evenhand.i18n import Translator, msg
from evenhand.progress import stage, steps, watching
from evenhand.tables import CountSpec, count_table
from evenhand.tables._engines.duck import Database
from evenhand.tables._formats.files import Scratch

SPEC = CountSpec.from_options(groups="g", approved="d")


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


@pytest.mark.usefixtures("size")
def test_progress_reaches_the_end_and_no_file_stays(write, temporary):
    shares = []
    files = [write("g,d\ra,1\r", name) for name in ("1.csv", "2.csv")]
    count_table(files, SPEC, progress=shares.append)
    assert 0.5 in shares
    assert shares[-1] == max(shares) == 1
    with pytest.raises(InputError):
        count_table(write("g,d\ra,1\rb,?\r"), SPEC)
    assert list(temporary.iterdir()) == []


def test_ctrl_c_stops_a_query_that_would_never_end(temporary):
    def interrupt(share):
        raise KeyboardInterrupt

    with Scratch() as scratch:
        database = Database(scratch)
        with pytest.raises(KeyboardInterrupt):
            database.run(
                lambda: database.connection.execute("SELECT sum(range) FROM range(1e15::BIGINT)").fetchall(), interrupt
            )
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_command_removes_its_copy_of_the_input(temporary, stop):
    command = [sys.executable, "-m", "evenhand", "audit", "-", "--group", "g", "--approved", "d"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(temporary)},
        # A shell starts background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"g,d\n" + b"a,1\n" * 100_000)
        process.stdin.flush()
        assert list(temporary.glob("*/*"))
        process.send_signal(stop)
        assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == 128 + stop
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("on_terminal", [True, False])
def test_long_work_is_shown_only_on_a_terminal(monkeypatch, capsys, on_terminal):
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    monkeypatch.setenv("TERM", "xterm")
    progress.start(Translator("tr"))
    for timer in threading.enumerate():
        if isinstance(timer, threading.Timer):
            timer.join()
    for step in steps(msg("Writing"), range(4)):
        if step == 2:
            progress.stop()
    out, shown = capsys.readouterr()
    assert (out, "Yazılıyor" in shown and "50%" in shown, bool(shown)) == ("", on_terminal, on_terminal)


def test_a_watcher_hears_of_nested_stages():
    heard = []
    with watching(lambda label, share: heard.append((label and str(label), share))), stage(msg("Reading")) as done:
        done(0.25)
        assert list(steps(msg("Writing"), "ab")) == ["a", "b"]
    assert heard == [
        *[("Reading", None), ("Reading", 0.25), ("Writing", 0), ("Writing", 0.5), ("Reading", None), (None, None)]
    ]


@pytest.mark.parametrize("roles", ["score", "weight", "weight count", "score weight", "score count"])
def test_every_run_gives_the_same_sums_to_the_last_digit(tmp_path, monkeypatch, count, roles):
    rng, rows = np.random.default_rng(0), 200_000
    columns = {"g": rng.choice(["a", "A", "a ", "b"], rows), "d": rng.integers(0, 2, rows), "score": rng.random(rows)}
    columns |= {"weight": rng.lognormal(0, 3, rows), "count": rng.integers(1, 10**5, rows)}
    pq.write_table(pa.table(columns), tmp_path / "t.parquet", row_group_size=4096)
    connect, tables = duckdb.connect, []
    for threads in (1, 4):
        monkeypatch.setattr(duckdb, "connect", lambda config, n=threads: connect(config=config | {"threads": n}))
        tables.append(count(tmp_path / "t.parquet", **{role: role for role in roles.split()}))
    for name in ("weight", "weight_squared", "score_sum", "score_squared"):
        np.testing.assert_array_equal(*(table.sums[name] for table in tables))
