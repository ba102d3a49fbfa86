import json
import runpy
from dataclasses import replace

import numpy as np
import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.code.starter import BLANK, blank_line, has_starter, write_starter
from neuronscope.engine.launching.source import read_source
from neuronscope.engine.runs.experiment import opening_example
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.debugging.judging import judge
from neuronscope.engine.teaching.debugging.launcher import record
from tests.helpers import builtin, overlapping, regression_of

NEURON = "e = y - {}\nself.w += self.rate * e * x\nself.b += self.rate * e"
CASES = {
    "perceptron": (opening_example, NEURON.format("self.output(self.weighted_sum(x))")),
    "adaline": (
        lambda: overlapping(20, 2, model="adaline", rate=0.01, epochs=3, order="shuffled"),
        NEURON.format("self.weighted_sum(x)"),
    ),
    "logistic": (
        lambda: overlapping(20, 3, model="logistic", epochs=4, batch=6, l2=0.1, test_size=0.2),
        "e = self.output(x @ self.w + self.b) - y\n"
        "self.w -= self.rate * (x.T @ e / len(x) + 0.1 * self.w)\nself.b -= self.rate * e.mean()",
    ),
    "linear": (
        lambda: regression_of([1, 2, 3, 5], [2.5, 4, 7, 9], epochs=5, scale="standard"),
        NEURON.format("self.weighted_sum(x)"),
    ),
    "softmax": (
        lambda: builtin("iris", model="softmax", rate=0.01, epochs=10, batch=0),
        "e = self.output(self.weighted_sums(x)) - y\n"
        "self.w -= self.rate * e.T @ x / len(x)\nself.b -= self.rate * e.mean(axis=0)",
    ),
    "network": (
        lambda: overlapping(12, 2, model="network", hidden=(3,), epochs=5),
        "(x, h), z = self.forward(x)\ntop = self.output(z) - y\nlow = top @ self.w[1] * (1 - h**2)\n"
        "self.w[1] -= self.rate * top.T @ h\nself.b[1] -= self.rate * top[0]\n"
        "self.w[0] -= self.rate * low.T @ x\nself.b[0] -= self.rate * low[0]",
    ),
}


def filled(model, path):
    make, rule = CASES[model]
    write_starter(experiment := make(), path)
    rule = rule.replace("\n", "\n        ")
    text = path.read_text("utf-8").replace(BLANK, json.dumps(rule)[1:-1] if path.suffix == ".ipynb" else rule)
    path.write_text(text, "utf-8")
    return experiment


@pytest.mark.parametrize("ending", [".py", ".ipynb"])
@pytest.mark.parametrize("model", CASES)
def test_filled_in_it_trains_as_the_window_does(tmp_path, model, ending):
    experiment = filled(model, path := tmp_path / f"mine{ending}")
    exec(read_source(path).text, names := {})
    trained = names["model"]
    layers = zip(trained.w, trained.b, strict=True) if model == "network" else [(trained.w, trained.b)]
    theirs = np.concatenate([np.column_stack([np.atleast_2d(w), b]).ravel() for w, b in layers])
    assert theirs == pytest.approx(Run(experiment).finish().model.parameters)


@pytest.mark.parametrize("model", CASES)
def test_left_blank_it_runs_and_gives_nothing_away(tmp_path, model):
    write_starter(CASES[model][0](), path := tmp_path / "mine.py")
    runpy.run_path(str(path))
    text = path.read_text("utf-8")
    assert text.split("\n")[blank_line(text) - 1].strip() == BLANK
    assert "self.rate *" not in text


def test_what_goes_beyond_the_textbook_is_left_out_and_named(tmp_path):
    experiment = overlapping(9, 2, model="network", hidden=(4, 2), optimiser="adam")
    write_starter(experiment, path := tmp_path / "mine.py")
    text = path.read_text("utf-8")
    assert "sizes = [2, 4, 1]" in text
    assert "Adam" not in text
    assert "Changed from the window, to keep to the textbook: Optimiser, Layers." in text


def test_names_stay_text(tmp_path):
    experiment, names = opening_example(), ('"""\n1 / 0', "공부\n%time 1 / 0 \\")
    experiment = replace(experiment, data=replace(experiment.data, features=names))
    write_starter(experiment, path := tmp_path / "mine.ipynb")
    exec(read_source(path).text, values := {})
    assert values["FEATURES"] == list(names)


@pytest.mark.parametrize(
    ("change", "words"),
    [(lambda each: each.with_model("tree"), "no starter"), (lambda each: each.cleared(), "needs data")],
)
def test_where_there_is_none_it_says_why(tmp_path, change, words):
    experiment = change(opening_example())
    assert not has_starter(experiment)
    with pytest.raises(InputError, match=words):
        write_starter(experiment, tmp_path / "mine.py")


@pytest.mark.parametrize("model", CASES)
def test_filled_in_it_is_judged_right(tmp_path, model):
    experiment = filled(model, path := tmp_path / ("mine.ipynb" if model == "logistic" else "mine.py"))
    (verdict,) = judge(record(path))
    assert verdict.word == "right", verdict.explanation
    assert verdict.training.settings["model"] == model
    assert verdict.training.settings["rate"] == pytest.approx(experiment.settings.rate)


@pytest.mark.parametrize("model", CASES)
def test_left_blank_it_is_told_where_to_write(tmp_path, model):
    write_starter(CASES[model][0](), path := tmp_path / "mine.ipynb")
    (verdict,) = judge(trace := record(path))
    assert (verdict.word, trace.source.split("\n")[verdict.line - 1].strip()) == ("unsure", BLANK)
    assert "not written yet. Write it in place of “pass” (cell 2, line " in verdict.explanation


@pytest.mark.parametrize(
    ("settings", "hint"),
    [
        ({"model": "perceptron"}, "only when a point is on the wrong side"),
        ({"model": "perceptron", "convention": "margin"}, "when y·z ≤ 0"),
        ({"model": "adaline", "half": False}, "loss: (y − a)²."),
        ({"model": "logistic"}, "loss: cross-entropy."),
        ({"model": "logistic", "loss": "squared"}, "loss: ½(y − a)²."),
        ({"model": "network", "loss": "squared", "batch": 3, "reduce": "sum"}, "Add up the rows' changes."),
        ({"model": "logistic", "l2": 0.25, "bias": False}, "There is no bias. For L2, add 0.25 × w"),
    ],
)
def test_the_hint_describes_the_rule_in_use(tmp_path, settings, hint):
    write_starter(overlapping(9, 2, **settings), path := tmp_path / "mine.py")
    text = " ".join(path.read_text("utf-8").replace("#", "").split())
    assert hint in text
    assert ("gradient of the loss" in text) == (settings["model"] != "perceptron")


def test_without_a_bias_it_has_none_to_be_blamed_for(tmp_path):
    write_starter(overlapping(9, 2, model="adaline", bias=False, epochs=3), path := tmp_path / "mine.py")
    rule = "self.w += self.rate * (y - self.weighted_sum(x)) * x"
    path.write_text(path.read_text("utf-8").replace(BLANK, rule), "utf-8")
    assert [verdict.word for verdict in judge(record(path))] == ["right"]
