import math

import numpy as np
import pytest

from neuronscope.engine.analysis.network_survey import Surveyor
from neuronscope.engine.models import activations
from neuronscope.engine.models.network.explanation import Story
from neuronscope.engine.models.network.layout import Weight
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of

ACTIVATIONS = {
    "sigmoid": (lambda z: 1 / (1 + np.exp(-z)), lambda z: np.exp(-z) / (1 + np.exp(-z)) ** 2),
    "tanh": (np.tanh, lambda z: 1 / np.cosh(z) ** 2),
    "relu": (lambda z: np.maximum(z, 0), lambda z: z > 0),
    "linear": (lambda z: z, np.ones_like),
}


def scattered(classes, rows=11, **settings):
    """Three features, and a random start for every weight and bias."""
    random = np.random.default_rng(classes)
    experiment = experiment_of(random.normal(size=(rows, 3)), np.arange(rows) % classes, **settings)
    learner = experiment.learner()
    count = len(learner.parameters(learner.start()))
    return experiment.with_settings(init=tuple(random.normal(0, 0.7, count).tolist()))


def finite_differences(model, share):
    train, start = model.learner.problem.train, model.parameters

    def loss(parameters):
        return share * model.with_parameters(parameters).score(train).loss

    return [(loss(start + nudge) - loss(start - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(len(start))]


@pytest.mark.parametrize("loss", ["cross-entropy", "squared"])
@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        *(
            (classes, {"model": "network", "hidden": (4, 3), "activation": name})
            for name in ACTIVATIONS
            for classes in (2, 4)
        ),
        (2, {"model": "network", "hidden": (2,) * 6}),
        (3, {"model": "softmax", "degree": 2}),
        (2, {"model": "logistic", "terms": ("sin(x1)",)}),
        (2, {"model": "svm"}),
        (2, {"model": "svm", "l1": 0.1, "l2": 0.2}),
    ],
)
def test_a_step_goes_down_the_gradient_of_the_loss_shown(classes, settings, loss):
    experiment = scattered(classes, batch=0, rate=1.0, loss=loss, **settings)
    step = Run(experiment).at(1).last
    expected = finite_differences(step.before, 0.5 if experiment.applied.loss == "squared" else 1)
    np.testing.assert_allclose(step.before.parameters - step.after.parameters, expected, atol=1e-8)


def naive_gradient(layers, activation, X, y):
    """Backpropagation in matrices. A layer has a row for each neuron, with its bias last."""
    function, slope = ACTIVATIONS[activation]
    inputs, sums = [], []
    for layer in layers:
        inputs.append(np.column_stack([function(sums[-1]) if sums else X, np.ones(len(X))]))
        sums.append(inputs[-1] @ layer.T)
    z = sums.pop()
    if z.shape[1] == 1:
        delta = 1 / (1 + np.exp(-z)) - y[:, None]
    else:
        delta = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True) - np.eye(z.shape[1])[y]
    gradients = []
    for layer in layers[::-1]:
        gradients.insert(0, delta.T @ inputs.pop() / len(X))
        if sums:
            delta = (delta @ layer[:, :-1]) * slope(sums.pop())
    return gradients


def naive_training(experiment, shapes):
    settings, data = experiment.settings, experiment.data
    pieces = np.split(np.array(settings.init), np.cumsum([rows * columns for rows, columns in shapes])[:-1])
    layers = [piece.reshape(shape) for piece, shape in zip(pieces, shapes, strict=True)]
    first, second = ([np.zeros(shape) for shape in shapes] for _moment in range(2))
    batches = [slice(at, at + settings.batch) for at in range(0, len(data), settings.batch)]
    for t, rows in enumerate(batches * settings.epochs, 1):
        gradients = naive_gradient(layers, settings.activation, data.X[rows], data.y[rows])
        for w, g, m, v in zip(layers, gradients, first, second, strict=True):
            g[:, :-1] += settings.l2 * w[:, :-1] + settings.l1 * np.sign(w[:, :-1])
            if settings.optimiser == "momentum":
                m[:] = settings.momentum * m + g
                w -= settings.rate * m
            elif settings.optimiser == "adam":
                m[:], v[:] = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
                w -= settings.rate * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
            else:
                w -= settings.rate * g
    return np.concatenate([layer.ravel() for layer in layers])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"batch": 4, "l1": 0.01, "l2": 0.1},
        {"optimiser": "momentum", "momentum": 0.8, "l2": 0.05},
        {"optimiser": "adam", "batch": 3, "l1": 0.02},
    ],
)
@pytest.mark.parametrize(
    ("classes", "settings", "shapes"),
    [
        *((2, {"model": "network", "activation": name}, [(4, 4), (2, 5), (1, 3)]) for name in ACTIVATIONS),
        (3, {"model": "network", "hidden": (5,)}, [(5, 4), (3, 6)]),
        (4, {"model": "softmax"}, [(4, 4)]),
        (2, {"model": "logistic"}, [(1, 4)]),
    ],
)
def test_training_agrees_with_a_naive_version(classes, settings, shapes, options):
    experiment = scattered(classes, rate=0.03, epochs=4, **settings, **options)
    trained = Run(experiment).finish().model.parameters
    np.testing.assert_allclose(trained, naive_training(experiment, shapes), atol=1e-10)


def test_a_worked_backpropagation_example():
    """A 2-2-1 network of sigmoids, squared error, rate 1, on x = (0.35, 0.9) with y = 1. On paper:

    z = 0.755, 0.68     a = 0.68027, 0.66374     z = 0.80144     a = 0.69028
    δ = (0.69028 − 1)·0.69028·0.30972 = −0.06621
    δ₁ = 0.68027·0.31973·0.3·δ = −0.00432         δ₂ = 0.66374·0.33626·0.9·δ = −0.01330
    """
    start = (0.1, 0.8, 0, 0.4, 0.6, 0, 0.3, 0.9, 0)
    settings = {"hidden": (2,), "activation": "sigmoid", "loss": "squared", "rate": 1.0, "init": start}
    step = Run(experiment_of([[0.35, 0.9]], [1], model="network", **settings)).at(1).last
    network = step.before.learner
    z, a, delta = (np.concatenate(each[1:]) for each in network.signals(step))
    assert z == pytest.approx([0.755, 0.68, 0.80144], abs=1e-5)
    assert a == pytest.approx([0.68027, 0.66374, 0.69028], abs=1e-5)
    assert delta == pytest.approx([-0.00432, -0.01330, -0.06621], abs=1e-5)
    assert step.after.parameters == pytest.approx(
        [0.10151, 0.80389, 0.00432, 0.40466, 0.61197, 0.01330, 0.34504, 0.94395, 0.06621], abs=1e-5
    )
    chain, _update = Story(network, step, in_full=True).chain_rule(Weight(1, 0, 1))
    factors = [float(row.result.lstrip("= ").replace("−", "-")) for row in chain.rows]
    assert factors == pytest.approx([0.3 * -0.06621, 0.68027 * 0.31973, 0.9, -0.00389], rel=2e-3)


def test_tanh_is_right_to_the_last_digits_at_every_size():
    sizes = np.geomspace(1e-300, 1e300, 601).tolist() + np.geomspace(0.01, 40, 500).tolist()
    for z in (*sizes, *(-size for size in sizes)):
        assert activations.tanh(z) == pytest.approx(math.tanh(z), rel=2e-14, abs=0)
        assert activations.tanh_by_arithmetic(z) == pytest.approx(math.tanh(z), rel=2e-15, abs=0)


@pytest.mark.parametrize("name", ["xor", "circles", "moons", "spiral"])
def test_the_suggested_network_solves_it(name):
    assert Run(builtin(name, model="network")).finish().train.accuracy >= 0.99


def survey_of(experiment):
    network = experiment.learner()
    return Surveyor(network, 8).survey(network, network.start())


def test_gradients_vanish_through_deep_sigmoids():
    sizes = survey_of(builtin("moons", model="network", hidden=(4,) * 6, activation="sigmoid")).gradients
    assert sizes[0] < sizes[-1] / 100


def test_a_relu_that_no_row_lifts_is_dead():
    start = (1, 1, 0, -1, -1, -0.5, 1, 1, 0)
    survey = survey_of(builtin("xor", model="network", hidden=(2,), activation="relu", init=start))
    assert survey.dead.tolist() == [False, False, False, True, False]
    top_right, bottom_left = survey.maps[2][0, -1], survey.maps[2][-1, 0]
    assert (top_right, bottom_left) == (1, 0)
