from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import SGDClassifier, SGDRegressor

from neuronscope.engine.errors import InputError
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of, overlapping

RULES = ("perceptron", "adaline", "logistic")
CONSTANT_RATE = {"penalty": None, "learning_rate": "constant", "eta0": 0.01, "tol": None, "shuffle": False}


def on_paper(X, labels, rate, start, convention, tie, epochs):
    """The perceptron in exact fractions: the weights after each step."""
    w, low, trace = list(start), 0 if convention == "zero-one" else -1, []
    for _epoch in range(epochs):
        errors = []
        for x, label in zip(X, labels, strict=True):
            x, y = [*x, 1], 1 if label else low
            z = sum(wj * xj for wj, xj in zip(w, x, strict=True))
            a = 1 if z > 0 or (z == 0 and tie == "positive") else low
            errors.append((y if y * z <= 0 else 0) if convention == "margin" else y - a)
            w = [wj + rate * errors[-1] * xj for wj, xj in zip(w, x, strict=True)]
            trace.append(w)
        if not any(errors):
            break
    return np.array(trace, dtype=float)


tenths = st.integers(-20, 20).map(lambda count: Fraction(count, 10))


@given(
    points=st.lists(st.tuples(st.tuples(tenths, tenths), st.booleans()), min_size=1, max_size=6)
    | st.tuples(*[st.tuples(st.just(x), st.booleans()) for x in product((0, 1), repeat=2)]),
    rate=st.sampled_from(["0.01", "0.05", "0.1", "0.2", "0.3", "0.7", "1"]).map(Fraction),
    start=st.just((0, 0, 0)) | st.tuples(tenths, tenths, tenths),
    convention=st.sampled_from(["zero-one", "plus-minus", "margin"]),
    tie=st.sampled_from(["positive", "negative"]),
)
def test_ties_fall_as_on_paper(points, rate, start, convention, tie):
    X, labels = [x for x, _label in points], [int(label) for _x, label in points]
    settings = {"rate": float(rate), "init": tuple(map(float, start)), "convention": convention, "tie": tie}
    ours = [step.after.parameters for step in Run(experiment_of(X, labels, epochs=15, **settings)).steps(999)]
    np.testing.assert_allclose(ours, on_paper(X, labels, rate, start, convention, tie, 15), atol=1e-12)


@pytest.mark.parametrize("features", [2, 30])
@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        ({"model": "perceptron", "convention": "margin"}, SGDClassifier(loss="perceptron")),
        ({"model": "adaline", "convention": "plus-minus"}, SGDClassifier(loss="squared_error")),
        ({"model": "adaline"}, SGDRegressor()),
        ({"model": "logistic"}, SGDClassifier(loss="log_loss")),
    ],
)
def test_agrees_with_scikit_learn(settings, peer, features):
    experiment = overlapping(200, features, rate=0.01, epochs=5, **settings)
    peer.set_params(max_iter=5, **CONSTANT_RATE).fit(experiment.data.X, experiment.data.y)
    ours = Run(experiment).finish().model.parameters
    np.testing.assert_allclose(ours, np.append(peer.coef_, peer.intercept_), rtol=1e-9)


@pytest.mark.parametrize(("model", "share"), [("adaline", 0.5), ("logistic", 1.0)])
def test_a_full_batch_steps_down_the_gradient_of_the_loss(model, share):
    experiment = overlapping(30, 3, model=model, batch=0, init=(0.3, -0.5, 0.2, 0.1))
    step, train = Run(experiment).at(1).last, experiment.problem.train

    def loss(parameters):
        return share * step.before.with_parameters(parameters).score(train).loss

    start = step.before.parameters
    slopes = [(loss(start + nudge) - loss(start - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(4)]
    np.testing.assert_allclose((start - step.after.parameters) / 0.1, slopes, rtol=1e-6)


@pytest.mark.parametrize(("model", "batch", "bias"), list(product(RULES, (1, 4, 0), (True, False))))
def test_shuffled_batches_match_a_notebook(model, batch, bias):
    settings = {"order": "shuffled", "init": "random", "epochs": 6, "rate": 0.05}
    experiment = overlapping(23, 3, model=model, batch=batch, bias=bias, **settings).with_settings(seed=7)
    X, y = np.column_stack([experiment.data.X, np.full(23, bias)]), experiment.data.y
    w = np.random.RandomState(7).normal(0, 0.01, 4) * [1, 1, 1, bias]
    output = {
        "perceptron": lambda z: z >= 0,
        "adaline": lambda z: z,
        "logistic": lambda z: 1 / (1 + np.exp(-z)),
    }
    random = np.random.RandomState(7)
    for _epoch in range(6):
        for rows in np.split(random.permutation(23), range(batch or 23, 23, batch or 23)):
            w = w + 0.05 * (y[rows] - output[model](X[rows] @ w)) @ X[rows] / len(rows)
    np.testing.assert_allclose(Run(experiment).finish().model.parameters, w, rtol=1e-10)


@pytest.mark.parametrize(("model", "features", "batch"), list(product(RULES, (2, 11, 30), (1, 7))))
def test_plain_python_and_compiled_give_the_same_bits(model, features, batch):
    learner = overlapping(50, features, model=model, batch=batch, rate=0.01).learner(running_loss=True)
    learner.compile()
    train, rows, results = learner.problem.train, np.tile(np.arange(50), 4), []
    for advance in (learner.kernels.advance.interpreted, learner.kernels.advance.compiled):
        state, record = learner.start(), learner.new_record()
        advance(
            learner.rule, learner.loop, train.X, learner.y, rows, np.array([len(rows)]), state[None], record
        )
        results.append((state.tolist(), record.tolist()))
    assert results[0] == results[1]


def test_errors_that_cancel_in_a_batch_are_not_convergence():
    run = Run(experiment_of([(1, 1), (1, 1)], [0, 1], convention="margin", batch=0, epochs=5))
    assert run.finish().status == "finished"
    assert "cancel" in run.at(1).last.explain().summary


def test_cross_entropy_is_not_clipped():
    start = Run(experiment_of([[1000]], [0], model="logistic", init=(5, 0))).at(0)
    assert start.train.loss == 5000


def test_one_huge_column_does_not_turn_small_sums_into_ties():
    start = Run(experiment_of([(1e9, 0), (0, 1)], [1, 0], init=(0, -0.5, 0))).at(0)
    assert start.train.correct == 2


def test_a_typed_start_must_have_a_number_for_each_weight_and_the_bias():
    with pytest.raises(InputError, match="needs 3 numbers"):
        Run(builtin("and", init=(1, 2)))
