"""A key that a stored format lacks is refused wherever it stands, since it may be a slip for one that it has."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from evenhand import InputError
from evenhand.governance import read_plan
from evenhand.governance.reasons import read_scorecard
from evenhand.mitigation import Policy
from evenhand.tables import load_counts

HERE = Path(__file__).parent
# Users choose the keys of these.
OPEN = {"bands", "filters", "sums", "values", "points", "name", "reason", "issuer", "appeal"}


def tables_in(value, key=None):
    if isinstance(value, dict) and key not in OPEN:
        yield value
        for name, inner in list(value.items()):
            yield from tables_in(inner, name)
    elif isinstance(value, list):
        for inner in value[:2]:
            yield from tables_in(inner)


@pytest.mark.parametrize(
    "path", [*sorted(HERE.glob("*-[0-9]*.json")), HERE / "scorecard-1.toml"], ids=lambda path: path.name
)
def test_an_unknown_key_is_refused_at_any_depth(tmp_path, path):
    load = {"counts": load_counts, "policy": Policy.load, "scorecard": read_scorecard}[path.name.partition("-")[0]]
    document = (json if path.suffix == ".json" else tomllib).loads(path.read_text(encoding="utf-8"))
    tables, copy = list(tables_in(document)), tmp_path / "copy.json"
    assert len(tables) > 3
    for table in tables:
        table["tresh"] = 1
        copy.write_text(json.dumps(document))
        with pytest.raises(InputError, match="tresh” is not known"):
            load(copy)
        del table["tresh"]


def test_an_unknown_key_is_refused_in_each_section_of_a_plan(tmp_path):
    text = (HERE / "plan-1.toml").read_text(encoding="utf-8")
    starts = [0, *(found.end() for found in re.finditer(r"^\[(?!personal).*\n", text, re.MULTILINE))]
    assert len(starts) > 3
    for at in starts:
        (copy := tmp_path / "plan.toml").write_text(f"{text[:at]}tresh = 1\n{text[at:]}", encoding="utf-8")
        with pytest.raises(InputError, match="tresh” is not known"):
            read_plan(copy)
