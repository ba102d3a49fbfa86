import numpy as np
import pytest

from neuronscope.engine.export.animation import MOST_FRAMES, steps_to_film
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin


def test_a_short_stretch_has_every_step():
    assert steps_to_film(Run(builtin("blobs", model="logistic")), 3, 6) == [3, 4, 5, 6]


def test_frames_of_a_long_stretch_share_the_change_between_them():
    run = Run(builtin("blobs", model="logistic", batch="all", rate=0.1, epochs=3000))
    steps = steps_to_film(run, 0, 3000)
    assert (len(steps), steps[0], steps[-1]) == (MOST_FRAMES, 0, 3000)
    assert (np.diff(steps) > 0).all()

    def largest_jump(steps):
        return np.abs(np.diff([run.at(int(step)).train.loss for step in steps])).max()

    assert largest_jump(steps) == largest_jump([0, 1]) < largest_jump(np.linspace(0, 3000, MOST_FRAMES))


def test_jitter_does_not_take_the_frames_from_the_descent():
    run = Run(builtin("overlap", model="logistic", rate=0.1, epochs=100))
    assert sum(step <= 500 for step in steps_to_film(run, 0, 10_000)) > MOST_FRAMES / 3


@pytest.mark.parametrize("settings", [{"model": "adaline", "rate": 0.5}, {"model": "perceptron"}])
def test_a_run_that_ends_early_is_filmed_to_its_end(settings):
    run = Run(builtin("blobs", **settings))
    steps = steps_to_film(run, 0, 2000)
    assert steps[-1] == run.end < 2000
    assert (np.diff(steps) > 0).all()
