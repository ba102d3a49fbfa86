import json
import math
import runpy

import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor
from sklearn.metrics import mean_squared_error, r2_score

from neuronscope.engine.analysis.point_table import export_points
from neuronscope.engine.data import tables
from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.errors import InputError
from neuronscope.engine.export.code.program import script
from neuronscope.engine.export.reading_weights import apply_weights
from neuronscope.engine.export.trace import export_trace
from neuronscope.engine.export.weights import as_json, export_weights
from neuronscope.engine.models.catalogue import models_for
from neuronscope.engine.runs import messages
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.saving import Saved, load, save
from tests.helpers import builtin, regression_of

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(50, 3))
Y = X @ [2.0, -3.0, 0.5] + 7 + RANDOM.normal(size=50)
OF_NUMBERS = [name for name, each in BUILTINS.items() if each.numbers]


def least_squares(X, y):
    return np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), np.ravel(y))[0]


def test_the_study_hours_reach_the_books_line():
    end = Run(builtin("study-marks")).finish()
    np.testing.assert_allclose(end.model.parameters, [2.3, 79], atol=1e-4)
    assert end.train.loss == pytest.approx(8.3)


@pytest.mark.parametrize("unit", [1e-20, 1.0, 1e9, 1e25])
@pytest.mark.parametrize("scale", ["none", "standard"])
def test_it_reaches_least_squares_whatever_the_targets_unit(unit, scale):
    end = Run(regression_of(X, Y * unit, batch=0, epochs=500, scale=scale)).finish()
    line = end.model.line
    np.testing.assert_allclose([*line.weights, line.bias], least_squares(X, Y * unit), rtol=1e-8)


def test_it_steps_and_scores_as_scikit_learn_does():
    end = Run(regression_of(X, Y, rate=0.01, epochs=5)).finish()
    peer = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.01, max_iter=5, tol=None, shuffle=False
    )
    predicted = peer.fit(X, Y).predict(X)
    np.testing.assert_allclose(end.model.parameters, [*peer.coef_, *peer.intercept_], rtol=1e-10)
    assert end.train.loss == pytest.approx(mean_squared_error(Y, predicted))
    assert end.train.r2 == pytest.approx(r2_score(Y, predicted))


@pytest.mark.parametrize("name", OF_NUMBERS)
def test_every_model_learns_each_builtin_with_its_suggestions(name):
    linear = Run(builtin(name)).finish()
    train = linear.experiment.problem.train
    *weights, bias = least_squares(train.X, train.y)
    assert linear.train.loss < 1.02 * mean_squared_error(train.y, train.X @ weights + bias)
    for model in models_for(linear.experiment.data):
        end = Run(linear.experiment.with_model(model)).finish()
        assert end.train.r2 > 0.75 * linear.train.r2, model


@pytest.mark.parametrize(
    ("x", "y", "rate", "said"),
    [
        ([1, 2, 3], [0.1] * 3, 0.05, "Every target is 0.1"),
        ([1, 2, 3], [0] * 3, 0.05, "Every target is 0"),
        ([2], [5], 0.05, "only one point"),
        ([2, 2], [5, 6], 0.05, "same features"),
        ([1, 2, 3], [1e9, 2e9, 4e9], 0.05, "Reached"),
        ([1, 2, 3], [1, 2, 4], 5, "Diverged"),
        ([1, 2, 3], [1e-150, 2e-150, 4e-150], 1e9, "Diverged"),
        ([1e30, 2, 3], [1e30, 2, -1e30], 1e9, "Diverged"),
    ],
)
def test_odd_data_gives_finite_numbers_and_a_plain_sentence(x, y, rate, said):
    run = Run(regression_of(x, y, rate=rate))
    end = run.finish()
    assert all(np.isfinite(curve).all() for curve in run.history.curves())
    assert all(map(math.isfinite, json.loads(as_json(end))["train"].values()))
    assert said in (run.learner.problem.special_case() or messages.ending(end))
    assert messages.score_line(end.train)


def test_a_model_must_suit_its_data():
    with pytest.raises(InputError, match=r"predicts a class.*linear"):
        Run(builtin("line", model="logistic"))
    with pytest.raises(InputError, match=r"predicts a number.*perceptron"):
        Run(builtin("and", model="linear"))
    assert builtin("line", model="adaline").settings == builtin("line").settings
    there = builtin("and").with_builtin(Recipe("line"))
    assert (there.settings.model, there.with_builtin(Recipe("or")).settings.model) == ("linear", "adaline")


def test_edits_keep_the_targets_as_numbers():
    data = (
        builtin("study-marks").cleared().data.with_points([0], [1, 2], [0.5, 2.5]).with_points([0], 3, 9.25)
    )
    assert data.with_label(0, -1.5).with_rows(np.array([0, 2])).y.tolist() == [[-1.5], [9.25]]


@pytest.fixture(params=[{}, {"scale": "standard", "degree": 2, "test_size": 0.2, "batch": 8, "l2": 0.01}])
def end(request):
    return Run(regression_of(X, Y, rate=0.02, epochs=4, **request.param)).finish()


def test_the_weights_file_speaks_of_no_class(end):
    content = json.loads(as_json(end))
    assert (content["task"], content["targets"]) == ("regression", ["y"])
    assert content["train"].keys() == {"rows", "loss", "r2"}
    assert not {"classes", "threshold", "tie", "convention"} & {*content, *content["settings"]}


def test_the_predictor_and_the_generated_code_agree_with_the_run(end, tmp_path):
    export_weights(end, tmp_path / "predictor.py")
    predicted, program = end.model.respond(X).predicted.ravel(), {}
    assert runpy.run_path(tmp_path / "predictor.py")["predict"](X).tolist() == predicted.tolist()
    exec(source := script(end), program)
    train = end.experiment.problem.train
    np.testing.assert_allclose(program["model"].predict(program["X"]), predicted[train.rows])
    assert "threshold" not in source


@pytest.mark.parametrize("ending", ["json", "npz", "csv"])
def test_exported_weights_open_again(end, ending, tmp_path):
    export_weights(end, path := tmp_path / f"weights.{ending}")
    start = Run(apply_weights(path, end.experiment)[0]).at(0)
    np.testing.assert_allclose(start.model.respond(X).predicted, end.model.respond(X).predicted)
    with pytest.raises(InputError):
        apply_weights(path, builtin("and"))


def test_it_is_saved_traced_and_exported_as_points(end, tmp_path):
    save(Saved(end.experiment, end.step), tmp_path / "a.nscope")
    opened = load(tmp_path / "a.nscope")
    assert Run(opened.experiment).at(opened.step).model.state.tolist() == end.model.state.tolist()
    export_trace(end.experiment, end.step, tmp_path / "trace.csv")
    last = np.loadtxt(tmp_path / "trace.csv", delimiter=",", skiprows=1)[-1]
    assert last[-len(end.model.parameters) :].tolist() == end.model.parameters.tolist()
    export_points(end.model, tmp_path / "points.csv", with_figures=True)
    table = tables.read_table(tmp_path / "points.csv")
    data = tables.to_dataset(table, tables.guess_roles(table)).dataset
    assert (data.X.tolist(), data.y.ravel().tolist()) == (X.tolist(), Y.tolist())
