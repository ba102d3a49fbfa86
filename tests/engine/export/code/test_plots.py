import sys
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot as plt

from neuronscope.engine.export.code import program
from neuronscope.engine.runs.run import Run
from tests.helpers import overlapping, regression_of

matplotlib.use("agg")
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

X = np.random.default_rng(0).normal(size=(30, 3))
THREE = {"y": np.arange(30) % 3, "classes": ("a", "b", "c")}


def of_three_classes(features, **settings):
    experiment = overlapping(30, features, **settings)
    return replace(experiment, data=replace(experiment.data, **THREE))


EXPERIMENTS = [
    overlapping(30, 2),
    overlapping(30, 2, convention="margin", scale="unit"),
    overlapping(30, 2, model="adaline", convention="plus-minus", batch=7, test_size=0.2),
    overlapping(30, 2, model="logistic", degree=2, scale="standard", order="shuffled"),
    overlapping(30, 1, model="logistic", loss="squared", validation_size=0.2),
    overlapping(30, 3, model="svm"),
    overlapping(30, 2, model="network"),
    of_three_classes(2, model="softmax"),
    of_three_classes(3, model="network", loss="squared"),
    of_three_classes(2, model="forest"),
    regression_of(X[:, 0], X[:, 1], degree=2),
    regression_of(X[:, 0], X[:, 1], model="tree"),
    regression_of(X[:, :2], X[:, 1:], model="network"),
]


def drawn(run):
    """The axes that each cell of the notebook draws on, by its title."""
    names, axes = {}, {}
    with plt.rc_context():
        for title, source in program.cells(run.finish(), plots=True):
            exec(source, names)
            if plt.get_fignums():
                plt.gcf().canvas.draw()
                axes[title] = plt.gca()
                plt.close()
    return axes


@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda each: each.settings.model)
def test_the_curve_is_the_runs_own_loss(experiment):
    run = Run(experiment.with_settings(steps=40))
    axes = drawn(run)
    assert axes.pop("The model on the training rows").has_data()
    assert bool(axes) == experiment.uses("rate")
    for curves in axes.values():
        assert curves.get_ylabel() == run.learner.loss_name
        for part, line in zip(run.learner.problem.parts, curves.lines, strict=True):
            assert line.get_xdata().tolist() == list(range(41))
            assert line.get_ydata() == pytest.approx([run.at(n).scores[part].loss for n in range(41)])


def test_the_regions_are_the_runs_own_in_the_datas_units_and_names_stay_text():
    experiment = overlapping(30, 2, model="logistic", scale="standard", degree=2, epochs=3)
    data = replace(experiment.data, X=100 * experiment.data.X + 500, features=("$\\oops$", '"; 1/0'))
    run = Run(replace(experiment, data=data))
    plane = drawn(run)["The model on the training rows"]
    region, dots = plane.collections[2:]
    assert (plane.get_xlabel(), plane.get_ylabel()) == data.features
    assert dots.get_offsets().tolist() == data.X[data.y == 1].tolist()
    response = run.finish().model.respond(data.X)
    clear = np.abs(response.z) > 0.2
    assert (region.get_paths()[0].contains_points(data.X) == response.predicted)[clear].all()


def test_the_notebook_runs_without_matplotlib(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    assert not drawn(Run(overlapping(30, 2, epochs=1)))
    assert "need Matplotlib" in capsys.readouterr().out
