import numpy as np
import pytest
from sklearn.metrics import log_loss

from neuronscope.engine.analysis import landscape
from tests.helpers import overlapping


def test_the_contour_of_a_bowl_is_a_whole_circle():
    across, up = np.meshgrid(np.arange(61) - 25, np.arange(51) - 28)
    segments = landscape.contour(across**2.0 + up**2, 400.5)
    assert np.hypot(*(segments.reshape(-1, 2) - (25, 28)).T) == pytest.approx(20, abs=0.03)
    assert np.hypot(*(segments[:, :2] - segments[:, 2:]).T).sum() == pytest.approx(40 * np.pi, rel=0.005)


def test_a_slice_holds_the_other_parameters():
    neuron = overlapping(12, 3, model="logistic").learner()
    train = neuron.problem.train
    cut = landscape.Slice.of((3, 1), np.array([0.5, 9, -0.25, 9]), (-1, 3, -2, 2))
    land = landscape.survey(neuron, cut, train, 21)

    def loss(b, w2):
        return log_loss(train.y, 1 / (1 + np.exp(-(train.X @ (0.5, w2, -0.25) + b))))

    losses = [loss(b, w2) for w2 in np.linspace(-2, 2, 21) for b in np.linspace(-1, 3, 21)]
    assert land.heights.ravel().argsort().tolist() == np.argsort(losses).tolist()
    assert len(land.labels) == landscape.LEVELS
    for level, place in land.labels:
        assert loss(*place) == pytest.approx(level, abs=0.01)


@pytest.mark.parametrize("slant", [1, -1])
def test_a_creased_valley_has_straight_contours_whichever_way_it_runs(slant):
    across, up = np.meshgrid(np.arange(12.0), np.arange(12.0))
    middle = 11 * (slant > 0)
    ends = landscape.contour(np.abs(across + slant * up - middle), 0.3).reshape(-1, 2)
    assert np.abs(ends[:, 0] + slant * ends[:, 1] - middle) == pytest.approx(0.3)
