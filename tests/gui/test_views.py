"""Every explaining view, on the experiments that are hardest to draw."""

import re

import pytest

from neuronscope.engine.runs.experiment import opening_example
from neuronscope.gui.plots.canvas import FormulaLines
from neuronscope.gui.widgets.readout import Readout
from tests.helpers import builtin, experiment_of, overlapping

PAGES = [
    *(("neuron", {"neuron-phase": phase}) for phase in ("", "by-weight")),
    *(("weights", {"weights-page": page}) for page in ("bars", "contours")),
    *(("functions", {"functions-page": page}) for page in ("activations", "odds", "log-loss", "margin")),
    ("by-hand", {}),
    ("results", {}),
]
AWKWARD = [
    opening_example().cleared(),
    experiment_of([[0, 0]], [1], model="logistic"),
    experiment_of([1, 2], [0, 1], bias=False),
    builtin("blobs", model="adaline", rate=50),
    builtin("and", epochs=0),
    overlapping(20, 7, model="logistic", batch=0, init=(1e30,) * 8),
    experiment_of([[1e-30, 1e30], [2e-30, -1e30]], [0, 1], model="logistic", epochs=2),
]


def test_they_cope_and_show_only_finite_numbers(user):
    for experiment in AWKWARD:
        user.open(experiment)
        user.document.go_to(user.document.run.end)
        for key, memory in PAGES:
            user.window.memory.update(memory)
            view = user.workspace.stage.show_tab(key)
            view.refresh()
            user.wait()
            texts = [each.text for each in view.findChildren(Readout)]
            texts += [line for each in view.findChildren(FormulaLines) for line in each.lines]
            assert view.caption.text
            assert not re.search(r"\b(nan|inf)\b", " ".join(texts))


def test_hidden_views_do_nothing_and_none_widens_its_column(user, monkeypatch):
    tabs = user.workspace.stage
    width = tabs.width()
    for key in dict(PAGES):
        view = tabs.show_tab(key)
        user.wait()
        assert tabs.width() == width, key
        tabs.show_tab("step")
        monkeypatch.setattr(view, "refresh", lambda: pytest.fail("a hidden view worked"))
    user.wait()
    user.document.move_by(5)
    assert not user.document.jobs.running
