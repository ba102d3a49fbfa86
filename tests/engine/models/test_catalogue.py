"""What any model must do, whatever its family."""

import csv
import json
import runpy

import numpy as np
import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.weights import FORMATS, export_weights
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.saving import Saved, load, save
from tests.helpers import CLASSIFIERS, builtin, experiment_of

VARIANTS = [
    *(("moons", {"model": model}) for model in CLASSIFIERS),
    *(("iris", {"model": model}) for model in CLASSIFIERS),
    ("moons", {"pocket": True, "terms": ("x1^2", "sin(x2)")}),
    ("circles", {"model": "svm", "degree": 3, "scale": "standard", "l2": 0.01, "optimiser": "momentum"}),
    ("moons", {"model": "logistic", "loss": "squared", "l1": 0.01, "batch": 7}),
    ("wine", {"model": "network", "hidden": (5, 3), "activation": "relu", "optimiser": "adam", "batch": 9}),
    ("study-hours", {"model": "network", "hidden": (), "bias": False}),
    ("wine", {"model": "forest", "depth": 2}),
]


@pytest.fixture(params=VARIANTS, ids=lambda variant: "-".join(map(str, [variant[0], *variant[1].values()])))
def experiment(request):
    name, settings = request.param
    return builtin(name, steps=40, **settings)


def test_jumping_stepping_and_going_back_give_the_same_bits(experiment):
    stepped = [step.after.state.tolist() for step in Run(experiment).steps(40)]
    run = Run(experiment)
    for step in (len(stepped), 1, len(stepped) // 2 + 1):
        assert run.at(step).model.state.tolist() == stepped[step - 1]


def test_a_step_is_explained_in_short_and_in_full(experiment):
    step = Run(experiment).at(3).last
    short, full = (
        [row for part in step.explain(in_full=each).sections for row in part.rows] for each in (False, True)
    )
    assert 0 < len(short) <= len(full)


def test_the_exported_predictor_predicts_alike(experiment, tmp_path):
    moment = Run(experiment).finish()
    export_weights(moment, tmp_path / "predictor.py")
    X = experiment.data.X
    points = np.vstack([X, np.random.default_rng(0).uniform(X.min(0), X.max(0), (200, X.shape[1]))])
    expected = [experiment.problem.classes[place] for place in moment.model.respond(points).predicted]
    assert runpy.run_path(tmp_path / "predictor.py")["predict"](points.tolist()) == expected


def test_a_saved_experiment_opens_to_the_same_model(experiment, tmp_path):
    save(Saved(experiment, 3), tmp_path / "a.nscope")
    opened = load(tmp_path / "a.nscope")
    assert opened.experiment.settings == experiment.settings
    before, after = (Run(each).at(3).model.respond(each.data.X) for each in (experiment, opened.experiment))
    assert after.z.tolist() == before.z.tolist()


def test_every_format_is_written(experiment, tmp_path):
    moment = Run(experiment).finish()
    for ending in FORMATS:
        export_weights(moment, tmp_path / f"w{ending}")
    content = json.loads((tmp_path / "w.json").read_text("utf-8"))
    assert content["train"]["accuracy"] == moment.train.accuracy
    with np.load(tmp_path / "w.npz") as arrays:
        assert arrays["classes"].tolist() == content["classes"]
    rows = csv.DictReader((tmp_path / "w.csv").read_text("utf-8-sig").splitlines())
    assert np.isfinite([float(row["value"]) for row in rows]).all()


@pytest.mark.parametrize("model", ["softmax", "network"])
def test_a_runaway_stops_while_its_numbers_are_finite(model):
    moment = Run(builtin("moons", model=model, activation="linear", rate=1e6, l2=1.0)).finish()
    assert moment.status == "diverged"
    assert np.isfinite([*moment.model.parameters, moment.train.loss]).all()


@pytest.mark.parametrize(
    "arguments",
    [("moons", "--hidden", "8,4"), ("circles", "--degree", "2"), ("digits", "--model", "softmax")],
)
def test_the_command_learns_it_with_default_rates(neuronscope, arguments):
    done = neuronscope("train", *arguments, "--test-size", 0.2, "--json")
    assert json.loads(done.stdout)["test"]["accuracy"] >= 0.94


def test_classes_can_be_added_up_to_ten():
    experiment = experiment_of([[0, 0], [1, 1]], [0, 1], init=(1.0, 2.0, 3.0))
    while experiment.can_add_class:
        experiment = experiment.with_new_class()
    assert experiment.problem.classes == tuple("0123456789")
    assert (experiment.settings.model, experiment.settings.init) == ("softmax", "zeros")
    with pytest.raises(InputError, match="At most 10"):
        experiment.with_new_class()
