import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from sklearn.linear_model import SGDClassifier
from sklearn.tree import DecisionTreeClassifier

import neuronscope as ns
from neuronscope.commands.parser import parse
from neuronscope.commands.running import run_command
from neuronscope.engine.models.catalogue import MODELS
from tests.conftest import ROOT

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(30, 2)).round(2)
Y = (X @ [1, 2] + RANDOM.normal(size=30) > 0).astype(int)
FRAME = pd.DataFrame({"hours": X[:, 0], "sleep": X[:, 1], "result": np.where(Y, "pass", "fail")})
LOGISTIC = {"model": "logistic", "epochs": 3}


def command(capsys, *arguments):
    run_command(parse(["train", *map(str, arguments)]))
    return capsys.readouterr()


@pytest.fixture(scope="module")
def peer():
    how = {"penalty": None, "learning_rate": "constant", "eta0": 0.1, "tol": None, "shuffle": False}
    return SGDClassifier(loss="log_loss", max_iter=3, **how).fit(X, Y)


@pytest.mark.parametrize(
    "data",
    [
        (X, Y),
        (X.tolist(), Y.tolist()),
        (np.asfortranarray(X), Y[:, None]),
        (X.astype(str), Y.astype(bool)),
        (X.astype(object), np.eye(2)[Y]),
        (X[:, :, None], iter(Y)),
        (csr_matrix(X), 2.0 * Y - 1),
        (pd.DataFrame(X), pd.Series(Y, dtype="Int64")),
        (FRAME[["hours", "sleep"]].astype("Float64"), FRAME.result.astype("category")),
        (FRAME[["hours", "sleep"]].to_dict("records"), FRAME[["result"]]),
        (X, Y[None]),
        (pd.DataFrame(np.column_stack([Y, X])), 0),
        (FRAME,),
        (FRAME.to_dict("list"), "result"),
        (FRAME.to_records(index=False), "result"),
    ],
)
def test_every_form_of_the_data_gives_the_weights_of_scikit_learn(data, peer):
    run = ns.train(*data, **LOGISTIC)
    assert [*run.weights, run.bias] == pytest.approx([*peer.coef_[0], *peer.intercept_], rel=1e-9)
    assert run.predict(X).tolist() == run.classes[peer.predict(X)].tolist()


@pytest.mark.parametrize(
    "labels", [(0, 1), (-1.0, 1.0), (False, True), ("0", "1"), ("EU", "NA"), ("불합격", "합격 ")]
)
def test_predictions_are_the_labels_as_they_were_given(labels):
    y = np.array(labels)[Y]
    predicted = ns.train(X, y, model="tree").predict(X)
    assert predicted.dtype.kind == y.dtype.kind
    assert predicted.tolist() == y.tolist()


@pytest.mark.parametrize(
    ("model", "label"),
    [(model, "result") for model, kind in MODELS.items() if kind.classes]
    + [(model, "sleep") for model, kind in MODELS.items() if kind.most_targets],
)
def test_every_model_and_task_agrees_with_the_command_line(model, label, tmp_path, capsys):
    frame = FRAME if label == "result" else FRAME.drop(columns="result")
    frame.to_csv(path := tmp_path / "marks.csv", index=False)
    printed = command(capsys, path, "--model", model, "--label", label, "--steps", 9, "--json").out
    for data in ((path, label), (frame, label), (frame.drop(columns=label), frame[label])):
        assert json.loads(json.dumps(ns.train(*data, model=model, steps=9).to_dict())) == json.loads(printed)


@pytest.mark.parametrize(
    ("keywords", "options"),
    [
        ({"rate": -1}, "--rate -1"),
        ({"model": "linear"}, "--model linear"),
        ({"init": np.ones(2)}, "--init 1,1"),
        ({"hidden": 9999}, "--hidden 9999"),
        ({"classes": [0, 7]}, "--classes 0,7"),
        ({"features": "x9"}, "--features x9"),
        ({"folds": 1}, "--folds 1"),
    ],
)
def test_errors_are_those_of_the_command_line(keywords, options, capsys):
    with pytest.raises(ns.InputError) as refusal:
        ns.train("and", **keywords)
    assert command(capsys, "and", *options.split()).err.endswith(f"neuronscope: {refusal.value}\n")


@pytest.mark.parametrize(
    ("data", "keywords", "words"),
    [
        ((X, Y), {"lr": 1}, "Did you mean “rate”?"),
        ((X, Y), {"epoch": 1}, "Did you mean “epochs”?"),
        ((X, Y), {"colour": 1}, "The keywords are: model, rate"),
        ((X, Y), {"epochs": 2.5}, "epochs: “2.5” is not a whole number"),
        ((X, Y), {"epochs": 2, "steps": 2}, "as epochs= or as steps=,"),
        ((X, Y), {"order": "random"}, "one of fixed, shuffled"),
        ((X, Y), {"bias": "no"}, "“bias” cannot be 'no'"),
        ((X, Y), {"features": [1]}, "Give columns by name"),
        ((X, Y), {"sheet": "a"}, "sheet= applies to files"),
        ((X, X[:, 0]), {"model": "logistic"}, 'as a number with model="linear"'),
        ((X,), {}, "Give the labels too"),
        (("and", Y), {}, "Leave out y"),
        (("irsi",), {}, "neither a file nor a built-in"),
        ((X.T, Y), {}, "“X” has 2 rows, but “y” has 30. Each row of X is one sample, so try X.T."),
        (([[1, 2], [3]], [0, 1]), {}, "not all of one length"),
        (([], []), {}, "no rows"),
        (([1, 2], np.arange(22).reshape(2, 11) / 3), {}, "at most 10 numbers at once"),
        (([{"a": 1}, 2], [0, 1]), {}, "where one value is wanted"),
        (([1, 10**400], [0, 1]), {}, "must lie within"),
        (([1, 2], ["a", 10**400]), {}, "must lie within"),
        ((None, Y), {}, "X must be an array"),
        ((X * 1j, Y), {}, "real numbers"),
        (([[1, np.inf], [0, 0]], [0, 1]), {}, "Line 1 has inf in column “x2”"),
        (({"a": [1, 2], "b": [1]}, [0, 1]), {}, "all of one length"),
    ],
)
def test_bad_input_is_named(data, keywords, words):
    with pytest.raises(ns.InputError, match=re.escape(words)):
        ns.train(*data, **keywords)


def test_keywords_take_python_values_and_typed_ones():
    given = {"rate": "1/4", "epochs": 1e1, "batch": "all", "init": (np.ones(2), 3), "optimizer": "adam"}
    settings = ns.train(X, Y, model="logistic", seed=np.int64(2), depth=None, **given).settings
    wanted = {"rate": 0.25, "epochs": 10, "batch": 0, "init": (1, 1, 3), "optimiser": "adam", "seed": 2}
    assert wanted.items() <= settings.items()
    assert ns.train(X, Y, **settings).settings == settings


def test_arrays_get_no_suggestion_and_lose_no_column():
    table = pd.DataFrame({"id": range(30), "size": 1000 * X[:, 0], "class": Y})
    run = ns.train(table[["id", "size"]], Y, model="logistic")
    assert (run.features, run.settings["scale"], run.settings["rate"]) == (("id", "size"), "none", 0.1)
    with pytest.warns(UserWarning, match='(?s)row ids: id.*Suggested for this file: .*scale="standard"'):
        assert ns.train(table, model="logistic").features == ("size",)


def test_a_flat_list_is_one_feature():
    run = ns.train([1, 2, 3, 4], [3, 5, 7, 9], batch="all", epochs=2000)
    assert run.predict([0, 10]) == pytest.approx([1, 21])
    assert run.predict(5) == pytest.approx([11])


def test_gaps_and_text_are_said_and_handled_as_in_a_file():
    rows = [[1.0, "a"], [None, "b"], [3.0, "a"], [np.nan, "b"], [8.0, None], [5.0, "b"]]
    with pytest.warns(UserWarning, match="gaps in x1, x2 filled: lines 2, 4, 5") as caught:
        run = ns.train(rows, ["no", "yes", "no", "yes", "no", None], model="tree")
    assert caught[0].filename == __file__
    assert run.features == ("x1", "x2=a", "x2=b")
    assert run.to_dict()["fill"] == [4, 1, 0]
    assert run.predict(rows[:5]).tolist() == ["no", "yes", "no", "yes", "no"]


def test_what_goes_wrong_in_training_is_a_warning():
    with pytest.warns(UserWarning, match=r"(?s)Diverged.*Try: rate=0\.1"):
        assert ns.train([1, 2, 3], [3, 5, 7], rate=10).status == "diverged"
    with pytest.warns(UserWarning, match="50 rows of other classes are left out"):
        ns.train("iris", epochs=1)


def test_later_changes_to_the_arrays_do_not_reach_the_run():
    for own_X in (X.copy(), X[:, 0].copy(), pd.DataFrame(X.copy())):
        own_y = X[:, 1].copy()
        run = ns.train(own_X, own_y, epochs=1)
        before = run.at(20).weights
        own_X[:], own_y[:] = 0, 0
        assert run.at(20).weights.tolist() == before.tolist()


def test_test_rows_may_be_arrays():
    run = ns.train(X[:20], Y[:20], test=(X[20:], Y[20:]), model="tree", depth=1)
    accuracy = DecisionTreeClassifier(max_depth=1).fit(X[:20], Y[:20]).score(X[20:], Y[20:])
    assert (run.scores["test"]["rows"], run.scores["test"]["accuracy"]) == (10, accuracy)


def test_it_loads_no_qt_and_for_a_small_run_no_numba_or_pandas():
    program = (
        "import main, sys; main.import_from_here(); import neuronscope as ns; print(*sys.modules);"
        "ns.train([[0, 1], [1, 0]], ['a', 'b']).predict([1, 1]); print(*sys.modules)"
    )
    imported, trained = subprocess.check_output(
        [sys.executable, "-c", program], cwd=ROOT, text=True
    ).splitlines()
    assert "numpy" not in imported.split()
    assert not {"PySide6", "numba", "pandas", "sklearn"} & set(trained.split())
