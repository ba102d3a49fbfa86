"""Results that textbooks and courses print, or that were worked out on paper."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

from neuronscope.engine.models.training import tally
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of


def test_breast_cancer_as_in_the_course():
    settings = {"rate": 1, "init": "ones", "test_size": 0.2, "seed": 42, "epochs": 1000}
    experiment = builtin("breast-cancer", model="logistic", scale="none", order="fixed", **settings)
    end = Run(experiment).finish()
    assert np.bincount(experiment.problem.train.y).tolist() == [170, 285]
    assert np.bincount(experiment.problem.test.y).tolist() == [42, 72]
    assert end.model.parameters[-1] == pytest.approx(2266.000816493729, rel=1e-13)
    assert end.model.parameters[:3] == pytest.approx([18108.6044, -12473.9236, 61547.9592], abs=1e-4)
    assert (end.test.correct, end.test.rows) == (102, 114)


def test_the_two_losses_differ_on_unscaled_breast_cancer():
    settings = {"rate": 1, "init": "ones", "test_size": 0.2, "seed": 42, "epochs": 100}
    run = Run(builtin("breast-cancer", model="logistic", scale="none", **settings), running_loss=True)
    assert run.finish().train.loss > 10_000
    running = run.history.curves().running_loss
    assert 7 < running[0] < 10
    assert running[-10:].mean() < 3.5


@pytest.mark.parametrize(
    ("step", "weights"),
    [
        (1, (-0.05, -0.025)),
        (4, (0.1201, -0.0185)),
        (7, (0.2860, -0.0029)),
        (7 * 1001, (1.4985, -9.9440)),
        (7 * 2001, (1.9068, -12.9513)),
    ],
)
def test_study_hours(step, weights):
    assert Run(builtin("study-hours")).at(step).model.parameters == pytest.approx(weights, abs=5e-5)


def test_li_hang_example_2_1():
    run = Run(experiment_of([(3, 3), (4, 3), (1, 1)], [1, 1, 0], convention="margin", rate=1))
    step, after_updates = 0, []
    while (step := run.next_update(step)) is not None:
        after_updates.append(tuple(run.at(step).model.parameters))
    assert after_updates == [(3, 3, 1), (2, 2, 0), (1, 1, -1), (0, 0, -2), (3, 3, -1), (2, 2, -2), (1, 1, -3)]


def test_raschkas_iris():
    iris = load_iris()
    run = Run(experiment_of(iris.data[:100, [0, 2]], iris.target[:100], convention="plus-minus"))
    end = run.finish()
    assert run.history.curves().updates.tolist() == [2, 2, 3, 2, 1, 0]
    assert end.model.parameters == pytest.approx([-0.68, 1.82, -0.4])
    assert end.model.state[tally.UPDATES] == 10


def test_jurafsky_and_martin_with_one_sample():
    run = Run(experiment_of([(3, 2)], [1], model="logistic"))
    assert run.at(1).model.parameters == pytest.approx([0.15, 0.1, 0.05])


def test_and_ends_as_on_paper():
    end = Run(builtin("and")).finish()
    assert end.model.parameters == pytest.approx([0.2, 0.1, -0.3])
    assert (end.status, end.step, end.train.correct) == ("converged", 24, 4)
