import itertools

import numpy as np
import pytest

from neuronscope.engine.runs import swing as swings
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin


def finished(experiment):
    run = Run(experiment)
    run.finish()
    return run, run.curves().steps


def test_it_is_the_range_of_every_steps_loss_worked_out_apart():
    run, points = finished(builtin("overlap", model="logistic", rate=1))
    train = run.learner.problem.train
    X, y = np.column_stack([train.X, np.ones(len(train))]), train.y
    w, losses = np.zeros(3), []
    for step in range(run.end + 1):
        losses.append(np.mean(np.logaddexp(0, X @ w) - y * (X @ w)))
        x, label = X[step % len(X)], y[step % len(X)]
        w = w + (label - 1 / (1 + np.exp(-x @ w))) * x
    stretches = [losses[int(a) : int(b) + 1] for a, b in itertools.pairwise(points)]
    swing = run.swing(points)
    assert swing.is_exact
    assert swing.low[:, 0] == pytest.approx(list(map(min, stretches)))
    assert swing.high[:, 0] == pytest.approx(list(map(max, stretches)))
    epoch_51 = points.tolist().index(5000)
    assert (swing.low[epoch_51, 0], swing.high[epoch_51, 0]) == pytest.approx((0.325, 0.534), abs=6e-4)


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "perceptron", "order": "shuffled", "epochs": 5},
        {"model": "adaline", "batch": 7, "rate": 0.05, "epochs": 130},
        {"model": "adaline", "rate": 3},  # diverges
        {"model": "network", "epochs": 4},
        {"model": "forest", "epochs": 110},
    ],
)
def test_found_in_two_goes_it_is_the_range_of_the_runs_own_steps(settings):
    run, points = finished(builtin("overlap", **settings))
    scores = [run.at(step).train for step in range(run.end + 1)]
    figures = np.array([(score.loss, score.merit) for score in scores])
    stretches = [figures[int(a) : int(b) + 1] for a, b in itertools.pairwise(points)]
    swing = run.swing(points, run.swing(points[:-3]))
    assert swing.low == pytest.approx(np.array([each.min(axis=0) for each in stretches]))
    assert swing.high == pytest.approx(np.array([each.max(axis=0) for each in stretches]))


def test_where_steps_are_skipped_it_says_so_and_never_exaggerates(monkeypatch):
    run, points = finished(builtin("overlap", model="logistic", rate=1, epochs=20))
    whole = run.swing(points)
    monkeypatch.setattr(swings, "STRETCH_WORK", 1)
    rough = run.swing(points)
    assert not rough.is_exact
    assert (whole.low <= rough.low).all()
    assert (rough.high <= whole.high).all()
    assert (rough.high - rough.low)[-1, 0] > 0.02
