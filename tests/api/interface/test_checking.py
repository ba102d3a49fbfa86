import numpy as np
import pandas as pd
import pytest

import neuronscope as ns
from tests.api.interface.test_training import X, Y


def logistic(bias_rate=0.1, dtype=float):
    w, b = np.zeros(2, dtype), dtype(0)
    for x, y in [*zip(X.astype(dtype), Y.astype(dtype), strict=True)] * 2:
        e = y - 1 / (1 + np.exp(-(w @ x + b)))
        w, b = w + 0.1 * e * x, b + bias_rate * e
        yield w, b


def network(slope=lambda a: 1 - a**2):
    random = np.random.default_rng(1)
    W1, b1, W2, b2 = (random.normal(size=shape) for shape in ((2, 2), (1, 2), (2, 1), (1, 1)))
    yield W1, b1, W2, b2
    for x, y in zip(X[:, None], Y, strict=True):
        a = np.tanh(x @ W1 + b1)
        above = 1 / (1 + np.exp(-(a @ W2 + b2))) - y
        below = above @ W2.T * slope(a)
        W1, b1, W2, b2 = W1 - 0.1 * x.T @ below, b1 - 0.1 * below, W2 - 0.1 * a.T @ above, b2 - 0.1 * above
        yield W1, b1, W2, b2


FORMS = {
    "pairs": list,
    "bias first": lambda log: [(b, w.tolist()) for w, b in log],
    "flat": lambda log: [[*w, b] for w, b in log],
    "matrix": lambda log: np.array([[b, *w] for w, b in log]),
    "counted": lambda log: [(step, w, b) for step, (w, b) in enumerate(log)],
    "columns": lambda log: [(w[:, None], np.array([b])) for w, b in log],
    "dicts": lambda log: [{"note": "ok", "weights": w, "bias": b} for w, b in log],
    "frame": lambda log: pd.DataFrame([[*w, b] for w, b in log], columns=["w1", "w2", "b"]),
    "epochs": lambda log: list(log)[29::30],
    "printed": lambda log: "".join(f"w = {w}, b = {b}\n" for w, b in log),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_history_is_judged_in_any_form(form):
    assert ns.check(FORMS[form](logistic()), X, Y, model="logistic", epochs=2)
    assert not ns.check(FORMS[form](logistic(bias_rate=1)), X, Y, model="logistic", epochs=2)


def test_a_slip_has_its_step_and_its_cause():
    found = ns.check(logistic(bias_rate=1), X, Y, model="logistic")
    assert (found.verdict, found.first_difference) == ("wrong", 1)
    assert "bias" in found.cause and found.explanation in repr(found)
    assert "<iframe" in found._repr_html_()


def test_single_precision_is_right_and_a_short_log_is_not():
    assert ns.check(logistic(dtype=np.float32), X, Y, model="logistic")
    assert "60 steps of the 90" in repr(ns.check(logistic(), X, Y, model="logistic", epochs=3))


@pytest.mark.parametrize(
    "form",
    [
        lambda *layers: layers,
        lambda W1, b1, W2, b2: ([W1, W2], [b1, b2]),
        lambda W1, b1, W2, b2: ([b1.tolist(), b2.tolist()], [W1.T.tolist(), W2.T.tolist()]),
        lambda W1, b1, W2, b2: [np.hstack([W1.T, b1.T]), np.hstack([W2.T, b2])],
        lambda W1, b1, W2, b2: {"W1": W1, "W2": W2, "b1": b1, "b2": b2},
    ],
)
def test_a_networks_layers_may_come_in_any_usual_order(form):
    assert ns.check([form(*layers) for layers in network()], X, Y, hidden=2)
    wrong = ns.check([form(*layers) for layers in network(slope=lambda a: 1)], X, Y, hidden=2)
    assert (wrong.verdict, wrong.first_difference) == ("wrong", 1) and wrong.cause


def test_a_log_that_cannot_tell_is_unsure():
    found = ns.check([0.9, 0.8, 0.75], X, Y, model="logistic")
    assert found.verdict == "unsure" and not found and "Log the weights" in found.explanation


@pytest.mark.parametrize(
    ("history", "words"),
    [
        ([np.ones(3)] * 5, r"w\.copy\(\)"),
        ([(w, b) for w in [[1, 2]] for b in range(5)], r"w\.copy\(\)"),
        ([], "is empty"),
        (None, "is empty"),
        ([[1, 2, 3], [1, 2]], "as many as the others"),
        (["a", "b"], "must hold numbers"),
        ([1, 10**400], "must hold numbers"),
        ("absent.csv", "no file"),
    ],
)
def test_a_history_that_cannot_be_read_is_refused(history, words):
    with pytest.raises(ns.InputError, match=words):
        ns.check(history, X, Y)
