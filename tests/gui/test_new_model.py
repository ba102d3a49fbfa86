"""A model family takes one class and one row. This is the example of docs/architecture.md."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid

from neuronscope.engine.export.predictor import predictor_source
from neuronscope.engine.models.catalogue import MODELS, ModelKind
from neuronscope.engine.models.learner import Learner, Reader, Response
from neuronscope.engine.models.training import tally
from neuronscope.engine.notation import Explanation, Row, Section
from neuronscope.engine.runs import saving
from neuronscope.gui.window.view_tabs import TABS
from tests.helpers import builtin


class NearestMean(Learner):
    """The state holds each class's mean, and then each class's count."""

    loss_name = "share wrong"

    @property
    def work_per_row(self):
        return 1000

    def start(self):
        return np.zeros(tally.PARAMETERS + 2 * self.problem.train.X.shape[1] + 2)

    def new_record(self):
        return np.zeros((1, 1))

    def parameters(self, state):
        return state[tally.PARAMETERS : -2]

    def advance(self, state, rows, record):
        means, counts, train = self.parameters(state).reshape(2, -1), state[-2:], self.problem.train
        for x, y in zip(train.X[rows], train.y[rows], strict=True):
            counts[y] += 1
            means[y] += (x - means[y]) / counts[y]
            record[0] = counts[y]
            tally.count_step(state, True)
        return len(rows)

    def respond(self, state, X, y):
        first, second = (((X - mean) ** 2).sum(axis=1) for mean in self.parameters(state).reshape(2, -1))
        predicted = (first > second).astype(int)
        return Response(first - second, predicted, predicted, np.full(len(X), 0.6), predicted != y)

    def measure(self, states, part):
        wrong = np.array([self.respond(state, part.X, part.y).loss.sum() for state in states])
        return np.column_stack([wrong / len(part), len(part) - wrong])

    def explain(self, step, *, in_full):
        count = Row("n", f"= {step.record[0, 0]:g}")
        return Explanation([Section("update", "Update", [count])], "The class's mean takes the sample in.")

    def readers(self, state, x):
        return [Reader("mean", mean, None) for mean in self.parameters(state).reshape(2, -1)]

    def weight_table(self, state):
        return [(f"m{j}", "", value) for j, value in enumerate(self.parameters(state).tolist(), 1)]

    def trace_columns(self):
        return ["count"]

    def trace_values(self, step):
        return step.record[0].tolist()

    def exported(self, state):
        return {"means": self.parameters(state).reshape(2, -1).tolist()}

    def predictor_source(self, state):
        means = self.exported(state)["means"]
        return f"def classify(X):\n    return ((X[:, None] - {means}) ** 2).sum(axis=2).argmin(axis=1)\n"


@pytest.fixture
def experiment(monkeypatch):
    monkeypatch.setitem(sys.modules, "nearest", SimpleNamespace(NearestMean=NearestMean))
    row = ModelKind("Nearest mean", "", "nearest:NearestMean", frozenset({"epochs", "order"}), "means")
    monkeypatch.setitem(MODELS, "means", row)
    return builtin("overlap", model="means", epochs=1)


def test_every_view_and_file_serves_a_new_family(experiment, user, tmp_path):
    user.open(experiment)
    user.window.commands["end"].trigger()
    for key in (key for key, tab in TABS.items() if tab.suits(experiment)):
        user.tab(key)
    user.qtbot.waitUntil(lambda: "def predict" in user.tab("code").box.toPlainText())
    assert "takes the sample in" in user.tab("step").summary.text

    data, exported = experiment.data, {}
    expected = NearestCentroid().fit(data.X, data.y).predict(data.X)
    assert len(user.plane.wrong) == np.sum(expected != data.y)
    exec(predictor_source(user.document.moment), exported)
    assert exported["predict"](data.X) == [data.classes[label] for label in expected]
    saving.save(saving.Saved(experiment, 3), tmp_path / "means.nscope")
    assert saving.load(tmp_path / "means.nscope").experiment.settings == experiment.settings
    user.open(builtin("and"))
