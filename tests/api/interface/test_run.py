import html
import json
import pickle
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import neuronscope as ns
from neuronscope.engine.runs import saving
from tests.api.interface.test_training import FRAME, LOGISTIC, X, Y
from tests.helpers import builtin


def test_any_step_has_the_weights_of_a_plain_loop():
    run, w, b = ns.train(X, Y, **LOGISTIC), np.zeros(2), 0.0
    for step, (x, y) in enumerate(zip(X, Y, strict=True), 1):
        e = y - 1 / (1 + np.exp(-(w @ x + b)))
        w, b = w + 0.1 * e * x, b + 0.1 * e
        assert [*run.at(step).weights, run.at(step).bias] == pytest.approx([*w, b])
    assert (run.at(0).bias, run.at(-1).bias, run.at(-2).step) == (0, run.bias, 89)
    for step in (91, -92):
        with pytest.raises(ns.InputError, match="the steps 0 to 90"):
            run.at(step)


def test_a_step_prints_its_arithmetic():
    run = ns.train("and", rate=1)
    assert "  e = y − a = 1 − 0 = 1\n" in str(run.at(4))
    assert "  w₁ ← 0 + 1·1·1 = 1\n" in str(run.at(4))
    assert run.at(400).step == run.step == 24  # converged


def test_weights_are_in_the_datas_own_units():
    wide = X * [1000, 0.01] + 5
    neuron, network = (
        ns.train(wide, Y, model=name, scale="standard", epochs=2) for name in ("svm", "network")
    )
    assert ((wide @ neuron.weights + neuron.bias >= 0) == neuron.predict(wide)).all()
    a = wide
    for w, b in zip(network.weights, network.bias, strict=True):
        a = np.tanh(a @ w.T + b)
    assert ((a[:, 0] >= 0) == network.predict(wide)).all()
    assert not hasattr(ns.train(X, Y, model="tree"), "weights")
    assert not hasattr(neuron, "r2")


def test_the_history_is_exact_for_every_epoch_and_all_the_rows():
    many, labels = np.tile(X, (70, 1)) + np.linspace(0, 1, 2100)[:, None], np.tile(Y, 70)
    run = ns.train(many, labels, model="logistic", batch=1000, epochs=150, order="shuffled")
    assert run.history.epoch.tolist() == list(range(151))
    for step, loss in run.history[["step", "loss"]].itertuples(index=False):
        chances = 1 / (1 + np.exp(-(many @ run.at(step).weights + run.at(step).bias)))
        assert step % 60 or loss == pytest.approx(log_loss(labels, chances))
    assert run.history.loss.iloc[-1] == run.loss


def test_the_history_has_each_part_and_ends_where_the_run_does():
    history = ns.train(X, X[:, 0], steps=30, test_size=0.2).history
    assert list(history) == ["step", "epoch", "loss", "r2", "test_loss", "test_r2"]
    assert history.epoch.tolist() == [0, 1, 1.25]
    forest = ns.train(X, Y, model="forest", steps=3)
    assert forest.history.accuracy.tolist() == [forest.at(step).accuracy for step in range(4)]


def test_columns_are_matched_by_name_or_else_by_place():
    run = ns.train(FRAME, features=["sleep", "hours"], **LOGISTIC)
    wanted = run.predict(X[:, ::-1]).tolist()
    assert run.predict(FRAME).tolist() == run.predict(pd.DataFrame(X[:, ::-1])).tolist() == wanted
    assert [run.predict(row)[0] for _index, row in FRAME.iterrows()] == wanted
    one = ns.train(X, Y, features="x2", **LOGISTIC)
    assert one.predict(X).tolist() == one.predict(X[:, 1]).tolist()
    assert run.predict(np.empty((0, 2))).shape == run.predict([]).shape == (0,)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([1, 2, 3], r"needs 2 values \(hours, sleep\), not 3"),
        ({"hours": 1, "slept": 2}, "lacks columns that the model needs: sleep"),
        ([[1, 2], [3, None]], "Row 2 has a gap in “sleep”"),
        ([[1, "much"]], "“sleep” holds text"),
        ([1, np.inf], "must lie within"),
    ],
)
def test_rows_that_cannot_be_predicted_are_refused(rows, words):
    with pytest.raises(ns.InputError, match=words):
        ns.train(FRAME, **LOGISTIC).predict(rows)


def test_each_kind_of_file_holds_this_step(tmp_path):
    step = ns.train(X, Y, **LOGISTIC).at(7)
    for name, what in (
        ("w.json", None),
        ("p.py", None),
        ("c.py", "code"),
        ("t.csv", "trace"),
        ("n.ipynb", None),
    ):
        step.export(tmp_path / name, what)
    assert json.loads((tmp_path / "w.json").read_bytes())["weights"] == step.weights.tolist()
    assert runpy.run_path(str(tmp_path / "p.py"))["WEIGHTS"].tolist() == step.weights.tolist()
    assert runpy.run_path(str(tmp_path / "c.py"))["model"].w == pytest.approx(step.weights)
    assert pd.read_csv(tmp_path / "t.csv").b.iloc[-1] == pytest.approx(step.bias)
    assert "steps=7" in (tmp_path / "n.ipynb").read_text("utf-8")
    with pytest.warns(UserWarning, match="shows the data"):
        step.export(tmp_path / "run.html")
    assert "<script" in (tmp_path / "run.html").read_text("utf-8")


def test_the_data_is_never_written_over(tmp_path):
    FRAME.to_csv(path := tmp_path / "marks.csv", index=False)
    run = ns.train(path, **LOGISTIC)
    with pytest.raises(ns.InputError, match="is the data itself"):
        run.export(path)
    with pytest.raises(ns.InputError, match=r"saved as \.nscope"):
        run.save(path)


def test_a_saved_run_comes_back(tmp_path):
    run, path = ns.train(X, 2 * Y - 1, **LOGISTIC), tmp_path / "lab.nscope"
    run.at(40).save(path)
    for loaded in (ns.load(path), ns.train(path)):
        assert (loaded.step, loaded.bias) == (40, run.at(40).bias)
        assert loaded.predict(X).tolist() == run.at(40).predict(X).tolist()
    assert ns.load(path).at(90).bias == run.bias


@pytest.mark.parametrize("model", ["logistic", "network", "forest"])
def test_a_run_can_be_pickled(model):
    run = ns.train(X, Y.astype(bool), model=model, steps=5)
    again = pickle.loads(pickle.dumps(run))
    assert (repr(again), repr(again.at(3)), again.classes.dtype) == (repr(run), repr(run.at(3)), bool)


def test_saving_again_keeps_what_the_window_put_in_the_file(tmp_path):
    saving.save(saving.Saved(builtin("and"), 3, (builtin("xor"),), "evaluate"), path := tmp_path / "a.nscope")
    ns.load(path).save(path)
    again = saving.load(path)
    assert (again.step, again.pins[0].origin.name, again.scene) == (3, "xor", "evaluate")


def test_a_notebook_gets_the_replay_and_names_stay_text():
    shown = ns.train({"<b>size</b>": X[:, 0]}, Y, **LOGISTIC)._repr_html_()
    assert "<iframe" in shown and "<b>" not in shown and html.escape("<b>size</b>") in shown


def test_the_advice_is_in_keywords():
    assert ns.train("xor", model="perceptron").advice.endswith("Try: degree=2")
    assert ns.train("and").advice == ""
