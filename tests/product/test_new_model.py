"""A model family takes one class and one row. This is the example of docs/architecture.md."""

import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.code.predictor import predictor_source
from neuronscope.engine.models.catalogue import MODELS, ModelKind
from neuronscope.engine.models.declaring import Trait
from neuronscope.engine.models.learner import Learner, Response
from neuronscope.engine.models.training import tally
from neuronscope.engine.notation import Explanation, Row, Section
from neuronscope.engine.runs import saving
from neuronscope.gui.window.view_table import TABS
from tests.helpers import builtin


class NearestMean(Learner):
    """The state holds each class's mean, and then each class's count."""

    loss_name = "share wrong"

    def start(self):
        return np.zeros(tally.PARAMETERS + 2 * self.problem.train.X.shape[1] + 2)

    def parameters(self, state):
        return state[tally.PARAMETERS : -2]

    def advance(self, state, rows, record):
        means, counts, train = self.parameters(state).reshape(2, -1), state[-2:], self.problem.train
        for x, y in zip(train.X[rows], train.y[rows], strict=True):
            counts[y] += 1
            means[y] += (x - means[y]) / counts[y]
            record[0] = counts[y]
            tally.count_updates(state, 1)
        return len(rows)

    def predict(self, state, X, y):
        first, second = (((X - mean) ** 2).sum(axis=1) for mean in self.parameters(state).reshape(2, -1))
        predicted = (first > second).astype(int)
        return Response(first - second, predicted, predicted, np.full(len(X), 0.6), predicted != y)

    def explain(self, step, *, in_full):
        count = Row("n", f"= {step.record[0, 0]:g}")
        return Explanation([Section("update", "Update", [count])], "The class's mean takes the sample in.")


@pytest.fixture
def experiment(monkeypatch):
    row = ModelKind("Nearest mean", "", NearestMean, Trait.DESCENT)
    monkeypatch.setitem(MODELS, "means", row)
    return builtin("overlap", model="means", epochs=1)


def test_every_view_and_file_serves_a_new_family(experiment, user, tmp_path):
    user.open(experiment)
    user.window.commands["end"].trigger()
    for key in (key for key, tab in TABS.items() if tab.suits(experiment)):
        user.tab(key)
    user.qtbot.waitUntil(lambda: "no weights" in user.tab("code").reach.text)
    assert "takes the sample in" in user.tab("step").summary.text

    data = experiment.data
    expected = NearestCentroid().fit(data.X, data.y).predict(data.X)
    assert len(user.plane.wrong) == np.sum(expected != data.y)
    with pytest.raises(InputError, match="no weights"):
        predictor_source(user.document.moment)
    saving.save(saving.Saved(experiment, 3), tmp_path / "means.nscope")
    assert saving.load(tmp_path / "means.nscope").experiment.settings == experiment.settings
    user.open(builtin("and"))
