import json
import runpy
import sys
from dataclasses import replace

import numpy as np
import pytest

from neuronscope.engine.export.code import program
from neuronscope.engine.runs.run import Run
from tests.helpers import CLASSIFIERS, builtin, experiment_of, overlapping

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

RULES = ["perceptron", "adaline", "logistic", "svm"]
OPTIONS = [
    {},
    {"order": "shuffled", "seed": 5},
    {"batch": 7},
    {"batch": 7, "order": "shuffled", "steps": 11},
    {"batch": 0},
    {"steps": 45},
    {"steps": 0},
    {"init": "ones", "tie": "negative"},
    {"init": "random", "seed": 2},
    {"init": "random", "bias": False},
    {"init": (0.5, -1.0, 2.0, 0.25), "threshold": 0.7},
    {"convention": "plus-minus"},
    {"convention": "margin", "batch": 4},
    {"scale": "standard", "test_size": 0.3},
    {"scale": "unit", "test_size": 0.3},
    {"features": (2,), "classes": (1, 0)},
]
DESCENTS = [
    {"l2": 0.1},
    {"l1": 0.05, "batch": 4},
    {"l1": 0.01, "l2": 0.02, "bias": False},
    {"optimiser": "momentum", "momentum": 0.5, "l2": 0.01},
    {"optimiser": "adam", "batch": 7, "steps": 17},
    {"loss": "squared"},
    {"loss": "squared", "half": False},
    {"loss": "squared", "half": False, "reduce": "sum", "batch": 4, "l2": 0.1},
    {"reduce": "sum", "batch": 7},
    {"loss": "squared", "batch": 0, "optimiser": "adam", "bias": False},
    {"degree": 2, "terms": ("sin(x1)",), "scale": "standard", "test_size": 0.2},
]
POCKETS = [
    {"pocket": True},
    {"pocket": True, "batch": 4, "steps": 21, "convention": "margin", "threshold": 0.3},
]
LAYERS = [{"activation": name, "hidden": (5, 3)} for name in ("sigmoid", "relu", "linear", "step")] + [
    {"hidden": ()},
    {"freeze_bias": True},
]


def run_code(moment):
    names = {}
    exec(program.script(moment), names)
    return names


def parameters_of(model):
    if hasattr(model, "get_params"):  # a tree has none
        return np.empty(0)
    layers = zip(model.w, model.b, strict=True) if isinstance(model.w, list) else [(model.w, model.b)]
    return np.concatenate([np.column_stack([np.atleast_2d(w), np.atleast_1d(b)]).ravel() for w, b in layers])


def assert_trains_the_same(experiment):
    moment = Run(experiment).finish()
    names = run_code(moment)
    model, train = names["model"], experiment.problem.train
    assert parameters_of(model) == pytest.approx(moment.model.parameters, rel=1e-9, abs=1e-12)
    assert model.predict(names["X"]).tolist() == moment.model.respond_to(train).predicted.tolist()
    return names


@pytest.mark.parametrize("model", RULES)
@pytest.mark.parametrize("options", OPTIONS + DESCENTS + POCKETS, ids=str)
def test_every_rule_and_option(model, options):
    assert_trains_the_same(overlapping(30, 3, model=model, rate=0.05, epochs=4).with_settings(**options))


@pytest.mark.parametrize(
    ("model", "classes"), [("softmax", 2), ("softmax", 3), ("network", 2), ("network", 3)]
)
@pytest.mark.parametrize("options", OPTIONS[:10] + OPTIONS[13:15] + DESCENTS + LAYERS, ids=str)
def test_every_network_and_option(model, classes, options):
    X = np.random.default_rng(0).normal(size=(30, 2))
    experiment = experiment_of(X, np.arange(30) % classes, model=model, epochs=3, init="random")
    assert_trains_the_same(experiment.with_settings(**options))


@pytest.mark.parametrize("model", ["softmax", "network"])
def test_typed_layers(model):
    experiment = builtin("xor", model=model, epochs=3, steps=None)
    assert_trains_the_same(
        experiment.with_settings(init=tuple(Run(experiment).finish().model.parameters.tolist()))
    )


@pytest.mark.parametrize("model", ["tree", "forest"])
@pytest.mark.parametrize(
    "options", [{"steps": 0}, {"steps": 3}, {"steps": 12, "depth": 2, "seed": 4}], ids=str
)
def test_trees_are_the_call_of_scikit_learn(model, options):
    experiment = builtin("wine", model=model, **options)
    names, test = assert_trains_the_same(experiment), experiment.problem.test
    predicted = Run(experiment).finish().model.respond_to(test).predicted
    assert names["model"].predict(names["X_test"]).tolist() == predicted.tolist()


@pytest.mark.parametrize("model", CLASSIFIERS)
def test_code_for_no_points_still_runs(model):
    assert "model" in run_code(Run(builtin("blobs", model=model).cleared()).finish())


def test_the_written_network_call_agrees():
    names = assert_trains_the_same(builtin("iris", model="network", epochs=2))
    assert pytest.approx(names["model"].w[0]) == names["peer"].coefs_[0].T


@pytest.mark.parametrize("convention", ["zero-one", "plus-minus", "margin"])
@pytest.mark.parametrize("tie", ["positive", "negative"])
@pytest.mark.parametrize("gate", ["and", "nand", "xor"])
def test_ties_fall_as_on_paper(gate, tie, convention):
    assert_trains_the_same(builtin(gate, tie=tie, convention=convention, epochs=12))


def test_huge_steps_on_unscaled_features():
    settings = {"model": "logistic", "rate": 1, "init": "ones", "scale": "none", "order": "fixed", "seed": 42}
    assert_trains_the_same(builtin("breast-cancer", **settings))


def test_special_data():
    assert_trains_the_same(builtin("blobs", model="adaline", rate=1))  # diverges
    assert_trains_the_same(builtin("blobs").cleared())
    assert_trains_the_same(experiment_of([[3, 2]], [1], model="logistic"))
    assert_trains_the_same(experiment_of([[0.1, 1], [0.1, 2], [0.1, 4]], [0, 1, 1], scale="standard"))
    assert_trains_the_same(overlapping(2000, 30, epochs=1))  # written as text


def test_names_stay_text():
    experiment, names = builtin("and"), ('"""\nraise SystemExit #', "공부 {시간}\\")
    experiment = experiment.with_data(replace(experiment.data, name=names[0], features=names, classes=names))
    assert assert_trains_the_same(experiment)["FEATURES"] == list(names)


def test_it_needs_only_numpy(monkeypatch):
    experiment = builtin("blobs", model="logistic")
    names = assert_trains_the_same(experiment)
    assert names["peer"].coef_[0] == pytest.approx(names["model"].w)
    monkeypatch.setitem(sys.modules, "sklearn", None)
    assert "peer" not in assert_trains_the_same(experiment)


def test_the_command_writes_a_script_or_a_notebook(neuronscope, tmp_path):
    for name in ("a.py", "a.ipynb"):
        assert neuronscope("train", "and", "--code", name).returncode == 0
    names = {}
    for cell in json.loads((tmp_path / "a.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    for model in (names["model"], runpy.run_path(str(tmp_path / "a.py"))["model"]):
        assert [*model.w, model.b] == pytest.approx([0.2, 0.1, -0.3])
    refused = neuronscope("train", "and", "--code", "a.txt")
    assert refused.returncode == 2
    assert ".ipynb" in refused.stderr
