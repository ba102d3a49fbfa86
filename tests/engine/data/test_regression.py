import numpy as np
import pytest
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split

from neuronscope.engine.analysis.loss_surface import minimum
from neuronscope.engine.data.regression import Regression, RegressionScore
from neuronscope.engine.runs.folds import mean_score
from neuronscope.engine.runs.run import Run
from tests.helpers import regression_of

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 2))
Y = X @ [2.0, -3.0] + 7 + np.sin(5 * X[:, 0])
TRAIN, TEST = train_test_split(np.arange(40), test_size=0.25, random_state=3)
CONSTANT = np.full((40, 1), 5.0)


@pytest.mark.parametrize(
    ("y", "predicted"),
    [(X * [1, 100], X[::-1]), (X + 1e9, X / 2 + 1e9), (CONSTANT, CONSTANT), (CONSTANT, CONSTANT + 1)],
)
def test_r2_is_scikit_learns(y, predicted):
    assert Regression(("u", "v")[: y.shape[1]]).merit(predicted, y) == pytest.approx(r2_score(y, predicted))


def test_only_a_perfect_fit_is_shown_as_1():
    shown = [RegressionScore(3, 0.0, r2).merit_text() for r2 in (1.0, 1 - 1e-16, 0.99996, 0.9999, -2.5)]
    assert shown == ["R² = 1", "R² > 0.9999", "R² > 0.9999", "R² = 0.9999", "R² = −2.5"]


def test_the_history_follows_numpy_on_both_sets():
    run = Run(regression_of(X, Y, rate=0.1, epochs=5, test_size=0.25, seed=3))
    w, b, outputs = np.zeros(2), 0.0, [0 * Y]
    for row in np.tile(TRAIN, 5):
        e = Y[row] - (X[row] @ w + b)
        w, b = w + 0.1 * e * X[row], b + 0.1 * e
        outputs.append(X @ w + b)
    run.finish()
    curves = run.history.curves()
    outputs = np.array(outputs)[curves.steps.astype(int)]
    for rows, losses, merits in (
        (TRAIN, curves.train_loss, curves.train_merit),
        (TEST, curves.test_loss, curves.test_merit),
    ):
        np.testing.assert_allclose(losses, ((Y - outputs)[:, rows] ** 2).mean(axis=1))
        np.testing.assert_allclose(merits, [r2_score(Y[rows], each[rows]) for each in outputs])


def test_the_minimum_of_the_loss_is_the_least_squares_line():
    run = Run(regression_of(X, Y))
    exact = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), Y)[0]
    np.testing.assert_allclose(minimum(run.learner)[0], exact, rtol=1e-6)


@pytest.mark.parametrize("rows", [1, 4])
def test_r2_is_a_dash_where_no_target_varies(rows):
    score = Run(regression_of(X[:rows], np.full(rows, 3.0), rate=0.1, epochs=1)).at(0).train
    assert (score.merit_text(), score.headline(), score.r2) == ("R² –", "RMSE 3", 0)
    varying = Run(regression_of(X, Y)).at(0).train
    assert varying.has_merit and not mean_score([varying, score]).has_merit
