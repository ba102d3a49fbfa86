import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, validation_curve
from sklearn.tree import DecisionTreeClassifier

from neuronscope.engine.analysis.sweep import Sweep, axes_of
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin


def swept(experiment, name):
    return Sweep(experiment, experiment.problem, name)


def test_depth_gives_validation_curve():
    experiment = builtin("moons", model="tree", folds=4, depth=None, steps=100, test_size=0)
    sweep, data, depths = swept(experiment, "depth"), experiment.data, [1, 2]
    folds = StratifiedKFold(4, shuffle=True, random_state=0)
    scores = validation_curve(
        DecisionTreeClassifier(), data.X, data.y, param_name="max_depth", param_range=depths, cv=folds
    )
    for part, expected in zip(("train", "validation"), scores, strict=True):
        np.testing.assert_allclose(
            [sweep.point(depth).errors(part, "wrong") for depth in depths], 1 - expected, atol=1e-12
        )


@pytest.mark.parametrize("model", MODELS)
def test_every_axis_opens_the_run_that_it_scored(model):
    length = {MODELS[model].length: 2}
    experiment = builtin(
        "curve" if model == "linear" else "moons", model=model, validation_size=0.25, **length
    )
    for name in axes_of(experiment):
        sweep = swept(experiment, name)
        opened = sweep.with_value(experiment, value := sweep.values[1])
        end = Run(opened).finish()
        assert sweep.point(value).fits[0][:2] == (end.train, end.validation), name
        assert sweep.value_in(opened) == value and sweep.holds(opened)
        assert not sweep.holds(opened.with_settings(seed=9))


def test_the_best_is_neither_diverged_nor_moved_by_test_rows():
    experiment = builtin("line", model="linear", validation_size=0.2, test_size=0.2, epochs=20)
    data = experiment.data
    for row in experiment.problem.test.rows:
        data = data.with_label(row, 1000)
    sweeps = [swept(each, "rate") for each in (experiment, experiment.with_data(data))]
    points, others = ([sweep.point(value) for value in sweep.values] for sweep in sweeps)
    assert points[-1].failed and not sweeps[0].best(points, "loss").failed
    assert sweeps[0].best(points, "loss") == sweeps[1].best(others, "loss")
