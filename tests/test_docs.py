"""The README's and the tutorials' commands run as written, and every link in the docs leads somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand.cli.commands import COMMANDS, application

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(
    r"(<!-- exit (?P<status>\d) -->\n)?^```(?P<kind>sh|python)\n(?P<code>.*?)^```$(\n\n```text\n(?P<quoted>.*?)^```$)?",
    re.DOTALL | re.MULTILINE,
)


def name(page):
    return str(page.relative_to(ROOT))


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def follow(page, folder):
    """Run a page as one program, so that each block may use the names and files of those above it.

    A comment such as ``<!-- exit 1 -->`` gives a block's status, and a text block straight after it quotes its output.
    """
    blocks = list(BLOCK.finditer(page.read_text(encoding="utf-8")))
    assert blocks
    shell = "assert __import__('subprocess').call(['bash', '-euo', 'pipefail', '-c', {!r}]) == {}"
    program = "\nprint('\\f')\n".join(
        shell.format(block["code"], block["status"] or 0) if block["kind"] == "sh" else block["code"]
        for block in blocks
    )
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, "-u", "-c", program]
    done = subprocess.run(command, cwd=folder, env=environment, input="", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{name(page)}\n{done.stdout}\n{done.stderr}"
    for block, output in zip(blocks, done.stdout.split("\f"), strict=True):
        for line in (block["quoted"] or "").splitlines():
            assert " ".join(line.split()) in " ".join(output.split()), name(page)


@pytest.mark.parametrize("page", sorted(ROOT.glob("README*.md")), ids=name)
def test_the_readme_runs_as_written(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    follow(page, tmp_path)


def test_the_tutorials_run_in_order_in_one_folder(shared, tmp_path):
    listed = re.findall(r"^tutorials/.*", (ROOT / "docs" / "index.md").read_text(encoding="utf-8"), re.MULTILINE)
    pages = [ROOT / "docs" / f"{each}.md" for each in listed]
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    # The reader has only the columns that the first tutorial asks for, and perhaps in another order of rows.
    asked = re.search(r"with the columns (.*?)\.", pages[0].read_text(encoding="utf-8"), re.DOTALL)[1]
    table = pd.read_csv(shared / "data" / "compas.csv", usecols=re.findall(r"`(\w+)`", asked))
    table[::-1].to_csv(tmp_path / "compas.csv", index=False)
    for page in pages:
        follow(page, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    def leads(path, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads(*link)] == []


def test_the_reference_names_every_command():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert [name for name, *_ in COMMANDS if not re.search(f"`{name}[ `]", reference)] == []


def test_the_python_reference_has_every_function():
    pages = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs" / "api").glob("*.rst"))
    assert set(evenhand.__all__) - set(re.findall(r":: evenhand\.(\w+)", pages)) == {"__version__"}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_command_shown_has_real_flags(page):
    # A synopsis has FILE... in place of a file, and brackets round what is optional.
    for command in re.findall(r"^evenhand (?!.*FILE)(.*)", page.read_text(encoding="utf-8").replace("\\\n", ""), re.M):
        application().parse_args(shlex.split(command, comments=True), exit_on_error=False, print_error=False)
