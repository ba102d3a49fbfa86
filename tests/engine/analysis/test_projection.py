import numpy as np
import pytest

from neuronscope.engine.analysis.dragged_line import start_with_line
from neuronscope.engine.analysis.projection import AlongWeights, Slice
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of


def test_along_the_weights_across_is_the_distance_and_up_stays_steady():
    run = Run(builtin("breast-cancer", model="adaline"))
    train, view, ups = run.learner.problem.train, AlongWeights(run.learner.problem), []
    for step in range(200, 260):
        model = run.at(step).model
        view.follow(model)
        across, up = view.places(train).T
        *w, b = model.parameters
        np.testing.assert_allclose(across, (train.X @ w + b - 0.5) / np.linalg.norm(w), atol=1e-9)
        ups.append(up)
    assert np.diag(np.corrcoef(ups), 1).min() > 0.9


def test_along_the_weights_copes_with_points_that_are_all_alike():
    run = Run(experiment_of([(1, 2, 3)] * 2, [0, 1]))
    view = AlongWeights(run.learner.problem)
    for step in range(3):
        view.follow(run.at(step).model)
        assert np.isfinite(view.places(run.learner.problem.train)).all()


def test_a_slice_holds_the_other_features_at_their_means():
    model = Run(builtin("iris", model="logistic")).finish().model
    problem = model.learner.problem
    view, point = (
        Slice(problem, (2, 0), model.learner.targets),
        problem.points(problem.train.rows).mean(axis=0),
    )
    point[[2, 0]] = 3.0, 5.0
    line = view.line(model)
    assert line.weights @ (3.0, 5.0) + line.bias == pytest.approx(model.respond(point[None]).z[0])


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_line_moved_by_hand_passes_through_the_place(scale):
    experiment = builtin("blobs", model="adaline", scale=scale)
    model = Run(experiment).finish().model
    view = Slice(experiment.problem, (0, 1), model.learner.targets)
    start = start_with_line(model, view, np.array([1.0, 3.0]), np.array([2.0, -1.0]))
    moved = Run(experiment.with_settings(init=start)).at(0).model
    assert moved.respond(np.array([[1.0, 3.0]])).z[0] == pytest.approx(0.5, abs=1e-3)
    assert moved.line.weights[0] / moved.line.weights[1] == pytest.approx(-2, rel=2e-3)
