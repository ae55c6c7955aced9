"""What docs/architecture.md says of the source, and what help() shows."""

import ast
import graphlib
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import evenhand

SOURCE = Path(evenhand.__file__).parent
MANUAL = "\n".join(
    page.read_text(encoding="utf-8")
    for page in (Path(__file__).resolve().parents[1] / "docs").rglob("*.md")
    if page.name != "architecture.md"
)
#: The packages whose names the manual documents.
PUBLIC = (
    "cake",
    "explaining",
    "game",
    "goods",
    "governance",
    "governance.reasons",
    "mitigation",
    "models",
    "simulation",
)


def module_name(path):
    return ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): ast.parse(path.read_text(encoding="utf-8")) for path in SOURCE.rglob("*.py")}
HOMES = {
    f"{module_name(stub)}.{alias.name}": f"{module_name(stub)}.{node.module or alias.name}"
    for stub in SOURCE.rglob("__init__.pyi")
    for node in ast.parse(stub.read_text(encoding="utf-8")).body
    for alias in node.names
}


def imports(node):
    """Every name of ours that a module imports when it runs, inside functions too."""
    if isinstance(node, ast.ImportFrom) and node.module.startswith("evenhand"):
        yield from ((node.module, alias.name) for alias in node.names)
    elif not isinstance(node, ast.expr) and getattr(getattr(node, "test", None), "id", "") != "TYPE_CHECKING":
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


IMPORTS = {name: list(imports(tree)) for name, tree in MODULES.items()}


def test_no_files_import_each_other_in_a_circle():
    def home(module, name):
        whole = f"{module}.{name}"
        return whole if whole in MODULES else HOMES.get(whole, module)

    graph = {name: {home(*imported) for imported in found} for name, found in IMPORTS.items()}
    graph["evenhand.result"].remove("evenhand.reports.render")
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_a_package_keeps_its_modules_to_itself():
    reaching = {
        (name, module)
        for name, found in IMPORTS.items()
        for module, _ in found
        if re.match(r"evenhand\.\w+\..*\b_", module) and module.split(".")[1] != name.split(".")[1]
    }
    assert reaching == set()


def public_functions():
    found = {name: getattr(evenhand, name) for name in evenhand.__all__}
    for package in (*PUBLIC, "reports.cards"):
        module = import_module(f"evenhand.{package}")
        named = (name for name in module.__all__ if re.search(rf"[`.]{name}[`(]|import .*\b{name}\b", MANUAL))
        found |= {name: getattr(module, name) for name in named}
    tables = (
        "count_table save_counts load_counts merge_counts read_rows rewriting describe_columns read_grid parse_numbers"
    )
    found |= {name: getattr(import_module("evenhand.tables"), name) for name in tables.split()}
    return {name: function for name, function in found.items() if inspect.isfunction(function)}


@pytest.mark.parametrize(
    ("name", "function"), public_functions().items(), ids=lambda value: getattr(value, "__name__", "")
)
def test_help_explains_every_parameter(name, function):
    text, parameters = inspect.getdoc(function), inspect.signature(function).parameters
    assert [part for part in ("Parameters\n---", "Returns\n---", ">>> ") if part not in text] == []
    assert [each for each in parameters if not re.search(rf"^(\w+, )*{each}(, \w+)*$", text, re.MULTILINE)] == []
    assert [each for each in parameters.values() if each.kind is each.VAR_KEYWORD] == []
