import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from neuronscope.engine.analysis import loss_surface
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of, overlapping

RULES = [
    {"model": "perceptron"},
    {"model": "perceptron", "convention": "plus-minus"},
    {"model": "perceptron", "convention": "margin"},
    {"model": "adaline"},
    {"model": "adaline", "convention": "plus-minus"},
    {"model": "logistic"},
    {"model": "logistic", "loss": "squared"},
    {"model": "logistic", "l1": 0.2, "l2": 0.3},
    {"model": "adaline", "l2": 0.3},
    {"model": "adaline", "l2": 0.3, "half": False},
    {"model": "logistic", "l2": 0.3, "reduce": "sum"},
    {"model": "svm", "l2": 0.3},
    {"model": "perceptron", "pocket": True, "l2": 0.1},
]


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_the_gradient_is_the_slope_of_the_contoured_loss(rule):
    neuron = overlapping(30, 3, **rule).learner()
    at, nudges, train = np.array([0.3, -0.7, 0.2, 0.1]), 1e-6 * np.eye(4), neuron.problem.train
    slopes = (
        loss_surface.losses(neuron, at + nudges, train) - loss_surface.losses(neuron, at - nudges, train)
    ) / 2e-6
    assert loss_surface.gradient(neuron, at, train) == pytest.approx(slopes, abs=1e-7)


@pytest.mark.parametrize("batch", [1, 4])
@pytest.mark.parametrize("rule", RULES, ids=str)
def test_a_step_goes_against_its_gradient(rule, batch):
    run = Run(overlapping(10, 2, batch=batch, **rule))
    for step in run.steps(8):
        moved = run.learner.paper_weights(step.after.state) - run.learner.paper_weights(step.before.state)
        assert moved == pytest.approx(-0.1 * loss_surface.step_gradient(run.learner, step))


@pytest.mark.parametrize("bias", [True, False])
def test_minima_are_those_of_scikit_learn_on_features_of_unlike_size(bias):
    data = overlapping(60, 2).data
    X = data.X * (1000, 0.01) + (500, 0)
    exact = {
        "adaline": Ridge(alpha=0, solver="svd", fit_intercept=bias),
        "logistic": LogisticRegression(C=1e15, solver="newton-cholesky", tol=1e-12, fit_intercept=bias),
    }
    for model, peer in exact.items():
        found = loss_surface.minimum(experiment_of(X, data.y, model=model, bias=bias).learner())
        peer.fit(X, data.y)
        assert found.parameters == pytest.approx(np.append(peer.coef_, peer.intercept_), rel=1e-4)


@pytest.mark.parametrize(
    "experiment",
    [
        builtin("study-hours"),
        experiment_of([1, 2, 2, 3], [0, 0, 1, 1], model="logistic"),  # the classes only touch
        experiment_of([1, 2], [1, 1], model="logistic"),
        experiment_of(np.arange(1500), np.arange(1500) > 700, model="logistic"),
    ],
)
def test_cross_entropy_has_no_minimum_when_nothing_holds_the_weights_back(experiment):
    found = loss_surface.minimum(experiment.learner())
    assert found.parameters is None
    assert "keeps falling" in found.remark


def test_one_stray_row_among_many_gives_a_minimum():
    y = np.arange(1500) > 700
    y[1] = True
    assert (
        loss_surface.minimum(experiment_of(np.arange(1500), y, model="logistic").learner()).parameters
        is not None
    )


def test_the_minimum_over_several_blocks_of_rows_is_the_least_squares_one():
    experiment = overlapping(12_000, 3, model="adaline")
    peer = Ridge(alpha=0).fit(experiment.data.X, experiment.data.y)
    assert loss_surface.minimum(experiment.learner()).parameters == pytest.approx(
        [*peer.coef_, peer.intercept_], rel=1e-5
    )


def test_a_repeated_feature_makes_a_valley():
    found = loss_surface.minimum(
        experiment_of([[0, 0], [1, 1], [2, 2]], [0, 1, 1], model="adaline").learner()
    )
    assert "one of many" in found.remark
    assert found.parameters == pytest.approx([0.25, 0.25, 1 / 6])


def test_a_penalty_gives_separable_points_the_minimum_of_scikit_learn():
    experiment = builtin("study-hours", l2=0.1, degree=2)
    train = experiment.problem.train
    peer = LogisticRegression(C=1 / (0.1 * len(train)), solver="newton-cholesky", tol=1e-12).fit(
        train.X, train.y
    )
    found = loss_surface.minimum(experiment.learner())
    assert found.parameters == pytest.approx(np.append(peer.coef_, peer.intercept_), rel=1e-4)
    assert loss_surface.title(experiment.learner(), 1) == "w₂ (hours²)"


def test_a_penalty_does_not_hold_the_bias_back():
    assert (
        loss_surface.minimum(experiment_of([1, 2], [1, 1], model="logistic", l2=1).learner()).parameters
        is None
    )
