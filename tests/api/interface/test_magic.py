"""In a real kernel."""

import re

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from tests.conftest import ROOT

LOOP = """\
w, b = np.zeros(2), 0.0
for epoch in range(5):
    for x, target in zip(X, y):
        error = target - 1 / (1 + np.exp(-(w @ x + b)))
        w += 0.5 * error * x
        b += 0.5 * error
"""
CELLS = {
    "data": "import numpy as np, neuronscope as ns\n"
    "X, y = np.array([[0, 0.5], [0.2, 1], [1, 0], [1.5, 1]]), np.array([0, 0, 0, 1])",
    "right": f"%%neuronscope\n%env STEP=1\n{LOOP}print('printed')\nf'끝 {{epoch}}'",
    "variables": "np.allclose(w, ns.train(X, y, model='logistic', rate=0.5, epochs=5).weights), _.verdict",
    "wrong": "%%neuronscope\n\n\n" + LOOP.replace("b +=", "b -="),
    "found": "_.to_dict()['line'], _.first_difference",
    "required": f"%%neuronscope model='logistic', rate=0.1\n{LOOP}",
    "unmet": "_.verdict",
    "misspelt": "%%neuronscope lr=0.1\nran = True",
    "crash": f"%%neuronscope\n{LOOP}        1 / (3 - epoch)",
    "interrupt": f"%%neuronscope\n{LOOP}        if epoch == 2: raise KeyboardInterrupt",
    "syntax": "%%neuronscope\nw = 1\nfor x in",
    "define": "%%neuronscope\ndef total(n):\n    t = 0\n    for i in range(n):\n        t += i\n    return t",
    "call": "total(5), 'ran' in dir()",
    "helper": "def slope(w): return sum((w @ x - target) * x for x, target in zip(X, y)) / 4",
    "helped": "%%neuronscope\nw = np.zeros(2)\nfor turn in range(20):\n    w -= 0.1 * slope(w)",
    "helped verdict": "_.verdict",
    "manual's data": "X = [[0, 0], [0, 1], [1, 0], [1, 1]]",
    "manual": re.search(r"```python\n(%%.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)[1],
    "manual's verdict": "_.verdict",
}


@pytest.fixture(scope="module")
def outputs():
    notebook = new_notebook(cells=list(map(new_code_cell, CELLS.values())))
    NotebookClient(notebook, timeout=300, allow_errors=True).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def result(outputs):
    return outputs[-1].data["text/plain"]


def test_the_cell_runs_as_any_other_and_leaves_its_variables(outputs):
    assert "".join(each.get("text", "") for each in outputs["right"]) == "env: STEP=1\nprinted\n"
    assert result(outputs["right"][:-1]) == "'끝 4'"
    assert result(outputs["variables"]) == "(True, 'right')"
    assert result(outputs["call"]) == "(10, False)"


def test_a_slip_is_found_on_its_line_of_the_cell(outputs):
    assert result(outputs["found"]) == "(9, 1)"
    assert "<iframe" in outputs["wrong"][-1].data["text/html"]


def test_data_is_found_that_only_an_earlier_cells_function_reads(outputs):
    assert result(outputs["helped verdict"]) == "'right'"


def test_keywords_are_requirements(outputs):
    assert result(outputs["unmet"]) == "'wrong'"
    assert "Did you mean “rate”?" in outputs["misspelt"][-1].evalue
    assert result(outputs["manual's verdict"]) == "'right'"


@pytest.mark.parametrize(
    ("cell", "error"), [("crash", "ZeroDivisionError"), ("interrupt", "KeyboardInterrupt")]
)
def test_a_cell_that_stops_is_judged_so_far_and_still_fails(outputs, cell, error):
    verdict, failure = outputs[cell]
    assert verdict.data["text/plain"] and failure.ename == error
    traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(failure.traceback))
    assert re.search(r"-> 8 +(1 / \(3|if epoch)", traceback)
    assert "recorder" not in traceback


def test_a_syntax_error_is_pythons_own(outputs):
    (failure,) = outputs["syntax"]
    assert failure.ename == "SyntaxError" and "line 3" in failure.evalue
