"""Summed gradients, the half and the cost, against exact fractions."""

from fractions import Fraction

import numpy as np
import pytest

from neuronscope.engine.analysis import loss_surface
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of

X, Y = [(1, 2), (2, 0), (3, 1), (0, 1)], [1, 0, 1, 0]


@pytest.mark.parametrize("half", [True, False])
@pytest.mark.parametrize("reduce", ["mean", "sum"])
def test_a_batch_descends_the_cost_that_is_shown(reduce, half):
    options = {"reduce": reduce, "half": half, "rate": 1 / 118, "l2": 0.5, "init": (0.5, -1, 0.25)}
    moment = Run(experiment_of(X, Y, model="adaline", batch=0, steps=3, **options)).finish()
    inputs, w = np.array([(*x, 1) for x in X], object), np.array([Fraction(k, 4) for k in (2, -4, 1)])
    weight = Fraction(1, (2 if half else 1) * (4 if reduce == "mean" else 1))
    for _step in range(3):
        w = w - (-2 * weight * (Y - inputs @ w) @ inputs + w * (1, 1, 0) / 2) / 118
    errors, learner = Y - inputs @ w, moment.model.learner
    cost = float(weight * errors @ errors + w[:2] @ w[:2] / 4)
    assert moment.model.parameters == pytest.approx(w.astype(float), rel=1e-13)
    assert moment.train.loss == pytest.approx(float(errors @ errors / 4))
    assert learner.cost(moment.model.state, learner.problem.train) == pytest.approx(cost)
    lowest = np.linalg.solve(
        (2 * weight * inputs.T @ inputs).astype(float) + np.diag([0.5, 0.5, 0]),
        (2 * weight * inputs.T @ Y).astype(float),
    )
    assert loss_surface.minimum(learner).parameters == pytest.approx(lowest, abs=1e-6)


def test_a_cross_entropy_has_no_half_to_lose_and_no_other_cost():
    usual, whole = (Run(experiment_of(X, Y, model="logistic", half=half)).finish() for half in (True, False))
    assert usual.model.parameters.tolist() == whole.model.parameters.tolist()
    assert whole.model.learner.cost(whole.model.state, whole.experiment.problem.train) is None


@pytest.mark.parametrize("model", ["linear", "network"])
def test_summed_mini_batches_weigh_the_mean_loss_by_the_rows_of_a_step(model):
    chosen = {"batch": 2, "reduce": "sum", "l2": 0.5, "init": (3.0, 70.0), "scale": "none", "hidden": ()}
    learner = builtin("study-marks", model=model, **chosen).learner()
    errors = np.array([81, 93, 91, 97]) - (3 * np.array([2, 4, 6, 8]) + 70)
    cost = 2 * np.mean(errors**2) / 2 + 0.5 * 3**2 / 2
    assert learner.cost(learner.start(), learner.problem.train) == pytest.approx(cost)
