"""A task with real targets, written here alone, is trained, scored and explained by the engine as it is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pytest
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split

from neuronscope.engine.analysis.loss_surface import minimum
from neuronscope.engine.analysis.point_table import PointTable
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.task import Code, Response, Score, Task
from neuronscope.engine.export.code.program import script
from neuronscope.engine.export.weights import weights_file
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs import messages
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run


class Fit(Score):
    def merit_text(self):
        return f"{self.merit:.2f}"

    def in_words(self, *, brief=False):
        return f"R² on {self.rows} rows"


@dataclass(frozen=True)
class LastColumns(Task):
    """Predicts the dataset's last columns."""

    names: tuple[str, ...]

    score = Fit
    merit_name = merit_title = merit_hint = "r2"
    code = Code("the features, then the target", "{table}[:, -1]", "", "{predicted}")

    @property
    def outputs(self):
        return len(self.names)

    def labels(self, data, notes):
        return data.X[:, -self.outputs :], np.arange(len(data))

    def blank(self, rows):
        return np.zeros((rows, self.outputs))

    def targets(self, y, outputs, low=0.0):
        return np.ascontiguousarray(y)

    def decide(self, z, a, cutoff=0.0):
        return a

    def respond(self, z, a, loss):
        return Response(z[:, 0], a[:, 0], a, np.ones(len(z)), loss)

    def wrong(self, predicted, y):
        return np.zeros(len(y), bool)

    def merit(self, predicted, y):
        return float(np.mean(1 - ((y - predicted) ** 2).mean(axis=0) / y.var(axis=0)))

    def baseline(self, y):
        return 0.0, "No better than the mean."

    def title(self, label, beside=""):
        return "" if beside else str(label)

    def output_names(self, outputs):
        return self.names

    def described(self):
        return {"targets": list(self.names)}

    def summary(self):
        return ", ".join(self.names)

    def special_case(self, y, sample_X, sample_y):
        return ""


class OnRealTargets(Experiment):
    @cached_property
    def task(self):
        return LastColumns(self.data.features[2:])


RATE, EPOCHS, ROWS = 0.1, 5, 30
X = np.random.default_rng(0).normal(size=(40, 2))
TRAIN, TEST = train_test_split(np.arange(40), test_size=0.25, random_state=3)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def run_of(Y, model, **more):
    names = ("x1", "x2", "u", "v")[: 2 + Y.shape[1]]
    data = Dataset("real", names, (), np.hstack([X, Y]), np.zeros(len(X)))
    settings = Settings(
        model=model, features=(0, 1), rate=RATE, epochs=EPOCHS, order="fixed", test_size=0.25, seed=3, **more
    )
    return Run(OnRealTargets(data, settings))


def assert_follows(run, Y, outputs_by_step):
    """The history and the last scores are those of these outputs for every row, at step 0, 1, 2, …"""
    end, curves = run.finish(), run.history.curves()
    assert end.step == curves.steps[-1] == EPOCHS * ROWS
    outputs = np.array(outputs_by_step)[curves.steps.astype(int)]
    for rows, score, losses, merits in (
        (TRAIN, end.train, curves.train_loss, curves.train_merit),
        (TEST, end.test, curves.test_loss, curves.test_merit),
    ):
        np.testing.assert_allclose(losses, ((Y - outputs)[:, rows] ** 2).sum(axis=2).mean(axis=1))
        np.testing.assert_allclose(merits, [r2_score(Y[rows], each[rows]) for each in outputs])
        assert score == Fit(len(rows), losses[-1], merits[-1])
    np.testing.assert_allclose(end.model.respond(X).predicted, outputs[-1])
    assert end.train.merit > curves.train_merit[0]


def line_run(**more):
    Y = (X @ [2.0, -3.0] + 7 + np.sin(5 * X[:, 0]))[:, None]
    return run_of(Y, "adaline", init="zeros", **more), Y


def network_run():
    Y = sigmoid(X @ [[1.0, -2.0], [0.5, 1.0]])
    return run_of(Y, "network", hidden=(3,), activation="tanh", loss="squared"), Y


@pytest.mark.parametrize("batch", [1, 5])
def test_adaline_on_real_targets_follows_numpy(batch):
    run, Y = line_run(batch=batch)
    inputs, w = np.column_stack([X, np.ones(len(X))]), np.zeros((3, 1))
    for rows in np.tile(TRAIN, EPOCHS).reshape(-1, batch):
        w = w + RATE * inputs[rows].T @ (Y[rows] - inputs[rows] @ w) / batch
    np.testing.assert_allclose(run.finish().model.parameters, w.ravel())


def test_adaline_is_scored_by_its_task():
    run, Y = line_run()
    w, b, outputs = np.zeros(2), 0.0, [0 * Y]
    for row in np.tile(TRAIN, EPOCHS):
        e = Y[row, 0] - (X[row] @ w + b)
        w, b = w + RATE * e * X[row], b + RATE * e
        outputs.append((X @ w + b)[:, None])
    assert_follows(run, Y, outputs)


def test_a_network_with_two_real_targets_follows_numpy():
    run, Y = network_run()
    first, second = run.learner.layers(run.learner.starting_weights.copy())

    def forward(x):
        h = np.tanh(x @ first[:, :-1].T + first[:, -1])
        return h, sigmoid(h @ second[:, :-1].T + second[:, -1])

    outputs = [forward(X)[1]]
    for row in np.tile(TRAIN, EPOCHS):
        h, a = forward(X[row])
        delta = (a - Y[row]) * a * (1 - a)
        first -= RATE * np.outer(delta @ second[:, :-1] * (1 - h * h), [*X[row], 1])
        second -= RATE * np.outer(delta, [*h, 1])
        outputs.append(forward(X)[1])
    assert_follows(run, Y, outputs)


@pytest.mark.parametrize("make", [line_run, network_run])
def test_what_is_told_comes_from_the_task(make):
    run, Y = make()
    end = run.finish()
    content = weights_file(end)
    assert "classes" not in content
    assert content["targets"] == ["u", "v"][: Y.shape[1]]
    assert content["train"] == {"rows": ROWS, "loss": end.train.loss, "r2": end.train.merit}
    assert messages.score_line(end.test).startswith(f"R² on 10 rows ({end.test.merit:.2f})")
    told = str(end.last.explain(in_full=True)).lower()
    assert not [word for word in ("class", "right", "wrong", "ŷ") if word in told]
    losses = PointTable(end.model).figures(end.model, TEST)[:, 2]
    assert losses.mean() == pytest.approx(end.test.loss)
    with pytest.raises(TypeError):
        _ = run.learner.problem.classes


def test_generated_code_trains_on_the_real_targets():
    end, program = line_run()[0].finish(), {}
    exec(script(end), program)
    np.testing.assert_allclose([*program["model"].w, program["model"].b], end.model.parameters)


def test_the_minimum_of_the_loss_is_the_least_squares_line():
    run, Y = line_run()
    exact = np.linalg.lstsq(np.column_stack([X[TRAIN], np.ones(ROWS)]), Y[TRAIN, 0])[0]
    np.testing.assert_allclose(minimum(run.learner)[0], exact, rtol=1e-6)
