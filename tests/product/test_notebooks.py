"""The example notebook in a real kernel, and the manual's examples."""

import doctest

import nbformat
import pytest
from nbclient import NotebookClient

from tests.conftest import ROOT


def test_the_manuals_examples_hold():
    result = doctest.testfile(
        str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8", optionflags=doctest.ELLIPSIS
    )
    assert result.attempted and not result.failed


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Of each code cell, by its first line. It runs beside a student's own main.py and engine.py."""
    folder = tmp_path_factory.mktemp("course")
    for name in ("main", "engine"):
        (folder / f"{name}.py").write_text("raise SystemExit('this is not Neuronscope')")
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return {cell.source.partition("\n")[0]: cell.outputs for cell in notebook.cells if "outputs" in cell}


def shown(outputs, start):
    return next(each[-1]["data"] for line, each in outputs.items() if line.startswith(start))


def test_the_example_replays_tabulates_debugs_and_checks(outputs):
    assert "<iframe" in shown(outputs, "run = ")["text/html"]
    assert "step 7" in shown(outputs, "run.at")["text/plain"]
    assert shown(outputs, "run.history")["text/plain"].splitlines()[-1].split()[1:3] == ["800", "20"]
    assert "line 7" in shown(outputs, "%%neuronscope")["text/plain"].lower()
    assert shown(outputs, "w, b, history")["text/plain"].startswith("Your trace is right: 40 rows")
    assert not [each.text for cell in outputs.values() for each in cell if each.get("name") == "stderr"]
