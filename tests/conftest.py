import gc
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from evenhand.cli import main
from evenhand.cli.output import Exit

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# As the command does. Searching pandas, Spark and the collected tests for garbage was an eighth of the run.
gc.set_threshold(300_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """A worker takes a file at a time. One takes all of Spark, which is slow to start, and long jobs go first."""

    def job(item):
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if "spark" in [*item.fixturenames, *(one for one in parameters if isinstance(one, str))]:
            return "spark"
        return "browser" if "browser" in item.path.parts else item.path.relative_to(config.rootpath).as_posix()

    if config.pluginmanager.hasplugin("xdist"):
        items.sort(key=lambda item: not job(item).startswith(("spark", "browser", "tests/test_docs.py", "tests/web/")))
        for item in items:
            item.add_marker(pytest.mark.xdist_group(job(item)))


def _needs(found, what):
    """On a user's machine a missing program skips the test; in CI it fails it."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    _needs(folder.is_dir(), "the reference data in ../shared")
    return folder


@pytest.fixture(scope="session")
def java():
    return _needs(shutil.which("java"), "Java on the PATH")


@pytest.fixture(scope="session")
def chromium():
    return _needs(shutil.which("chromium"), "Chromium on the PATH")


@pytest.fixture(scope="session")
def firefox_program():
    return _needs(shutil.which("firefox-esr"), "firefox-esr on the PATH")


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


@pytest.fixture
def run(capsys, monkeypatch):
    """Run the command in this process: ``run("audit", path, "--json").json``."""
    monkeypatch.setenv("EVENHAND_TRACEBACK", "1")

    def command(*words):
        capsys.readouterr()
        status = main([str(word) for word in words])
        done = Run(status, *capsys.readouterr())
        assert status != Exit.CRASHED, done.err
        return done

    return command
