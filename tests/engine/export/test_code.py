import json
import runpy
import sys
from dataclasses import replace

import numpy as np
import pytest

from engine.export.code import program
from engine.run import Run
from tests.helpers import builtin, experiment_of, overlapping

RULES = ["perceptron", "adaline", "logistic"]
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
    {"features": (2,), "classes": (1, 0)},
]


def run_code(moment):
    names = {}
    exec(program.script(moment), names)
    return names


def assert_trains_the_same(experiment):
    moment = Run(experiment).finish()
    names = run_code(moment)
    model, train = names["model"], experiment.problem.train
    assert np.append(model.w, model.b) == pytest.approx(moment.model.parameters, rel=1e-9, abs=1e-12)
    assert model.predict(names["X"]).tolist() == moment.model.respond_to(train).predicted.tolist()
    return names


@pytest.mark.parametrize("model", RULES)
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_every_rule_and_option(model, options):
    assert_trains_the_same(overlapping(30, 3, model=model, rate=0.05, epochs=4).with_settings(**options))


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
