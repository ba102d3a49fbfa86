"""The import contracts see statements only, so no module of ours may be imported by its name in a string."""

import ast

import pytest

from neuronscope.gui.window.actions import COMMANDS
from neuronscope.gui.window.view_table import TABS
from tests.conftest import ROOT

IMPORTERS = {"import_module", "resolve_name", "__import__", "run_module"}
OTHERS = {"sklearn", "threadpoolctl"}


def hidden_imports(source):
    """Calls that import by name, unless the name plainly begins with another's package."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in IMPORTERS:
            name = node.args[0].values[0] if isinstance(node.args[0], ast.JoinedStr) else node.args[0]
            if not (isinstance(name, ast.Constant) and name.value.partition(".")[0] in OTHERS):
                yield ast.unparse(node)


@pytest.mark.parametrize(
    "call",
    ["import_module('neuronscope.gui')", "pkgutil.resolve_name(NAME)", "import_module(f'{__package__}.a')"],
)
def test_a_hidden_import_is_found(call):
    assert list(hidden_imports(call)) == [call]


def test_the_source_has_no_hidden_import():
    paths = [path for folder in ("api", "engine", "gui") for path in (ROOT / folder).rglob("*.py")]
    assert paths
    assert [call for path in paths for call in hidden_imports(path.read_text("utf-8"))] == []


def cases_in(name):
    tree = ast.parse((ROOT / "gui/window" / name).read_text("utf-8"))
    return {node.value.value for node in ast.walk(tree) if isinstance(node, ast.MatchValue)}


def test_each_row_of_a_table_has_its_import():
    assert cases_in("view_table.py") == set(TABS)
    assert cases_in("by_command.py") == {name for name, each in COMMANDS.items() if not each.run}
