"""Networks that predict numbers, and the books' own examples."""

import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.export.code import program
from neuronscope.engine.export.code.predictor import predictor_source
from neuronscope.engine.export.weights import weights_file
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from tests.conftest import ROOT
from tests.engine.models.test_network import finite_differences
from tests.helpers import builtin, experiment_of

MAZUR_START = (0.15, 0.20, 0.35, 0.25, 0.30, 0.35, 0.40, 0.45, 0.60, 0.50, 0.55, 0.60)
MAZUR_HIDDEN = [[0.149780716, 0.199561432], [0.249751144, 0.299502287]]
MAZUR_OUTPUT = [[0.358916480, 0.408666186], [0.511301270, 0.561370121]]
HAN_START = (0.2, 0.4, -0.5, -0.4, -0.3, 0.1, 0.2, 0.2, -0.3, -0.2, 0.1)
SIGMOIDS = {"hidden": (2,), "activation": "sigmoid", "output_activation": "sigmoid"}


def network_on(X, Y, **settings):
    X, Y = np.array(X, float), np.array(Y, float)
    features, targets = (
        tuple(f"{name}{j + 1}" for j in range(M.shape[1])) for name, M in zip("xy", (X, Y), strict=True)
    )
    return Experiment(
        Dataset.of_numbers("test", features, targets, X, Y), Settings(model="network", **settings)
    )


def scattered(targets, rows=12, **settings):
    random = np.random.default_rng(targets)
    return network_on(random.normal(size=(rows, 3)), random.normal(size=(rows, targets)), **settings)


def test_mazurs_example_gives_his_digits():
    example = network_on(
        [[0.05, 0.1]], [[0.01, 0.99]], rate=0.5, freeze_bias=True, init=MAZUR_START, **SIGMOIDS
    )
    moment = Run(example).at(1)
    step, network = moment.last, moment.model.learner
    assert network.signals(step).a[-1] == pytest.approx([0.75136507, 0.77292847], abs=5e-9)
    costs = [network.cost(model.state, network.problem.train) for model in (step.before, step.after)]
    assert costs == pytest.approx([0.298371109, 0.291027774], abs=5e-10)
    hidden, output = weights_file(moment)["layers"]
    np.testing.assert_allclose(
        [hidden["weights"], output["weights"]], [MAZUR_HIDDEN, MAZUR_OUTPUT], atol=5e-10, rtol=0
    )
    assert (hidden["bias"], output["bias"], output["activation"]) == ([0.35] * 2, [0.6] * 2, "sigmoid")


@pytest.mark.parametrize("as_number", [True, False])
def test_han_and_kambers_example_gives_their_digits(as_number):
    settings = {"rate": 0.9, "init": HAN_START, "loss": "squared", **SIGMOIDS}
    X = [[1, 0, 1]]
    example = (
        network_on(X, [[1]], **settings) if as_number else experiment_of(X, [1], model="network", **settings)
    )
    assert Run(example).at(1).model.parameters[-3:].round(3).tolist() == [-0.261, -0.138, 0.218]


@pytest.mark.parametrize("targets", [1, 3])
@pytest.mark.parametrize(
    ("settings", "share"),
    [
        ({}, 0.5),
        ({"output_activation": "sigmoid"}, 0.5),
        ({"half": False, "activation": "sigmoid"}, 1),
        ({"reduce": "sum", "hidden": ()}, 6),
        ({"reduce": "sum", "half": False, "output_activation": "sigmoid"}, 12),
    ],
)
def test_a_step_goes_down_the_gradient_of_the_cost(targets, settings, share):
    step = Run(scattered(targets, batch=0, rate=1.0, **settings)).at(1).last
    moved = step.before.parameters - step.after.parameters
    np.testing.assert_allclose(moved, finite_differences(step.before, share), atol=1e-7)


@pytest.mark.parametrize(("targets", "hidden", "activation"), [(1, (5, 3), "tanh"), (3, (40, 30), "relu")])
def test_training_agrees_with_mlp_regressor(targets, hidden, activation):
    experiment = scattered(targets, 60, hidden=hidden, activation=activation, batch=20, rate=0.02, epochs=5)
    network, (X, y) = experiment.learner(), (experiment.data.X, experiment.data.y.squeeze())
    options = {"solver": "sgd", "momentum": 0, "alpha": 0, "shuffle": False, "activation": activation}
    peer = MLPRegressor(hidden_layer_sizes=hidden, batch_size=20, learning_rate_init=0.02, **options)
    peer.partial_fit(X, y)  # which makes its layers
    for layer, w, b in zip(
        network.layers(network.starting_weights), peer.coefs_, peer.intercepts_, strict=True
    ):
        w[:], b[:] = layer[:, :-1].T, layer[:, -1]
    for _epoch in range(5):
        peer.partial_fit(X, y)
    moment = Run(experiment).finish()
    np.testing.assert_allclose(moment.model.respond(X).predicted.squeeze(), peer.predict(X), atol=1e-11)
    assert moment.train.merit == pytest.approx(peer.score(X, y))


@pytest.mark.parametrize("targets", [1, 2])
@pytest.mark.parametrize(
    "settings",
    [
        {"scale": "standard"},
        {"output_activation": "sigmoid", "half": False, "batch": 5, "reduce": "sum"},
        {"freeze_bias": True, "optimiser": "adam", "hidden": ()},
        {"activation": "step"},
    ],
)
def test_the_generated_code_and_the_predictor_agree_with_the_run(targets, settings):
    moment = Run(scattered(targets, rate=0.02, epochs=3, **settings)).finish()
    X, code, predictor = moment.experiment.data.X, {}, {}
    exec(program.script(moment), code)
    exec(predictor_source(moment), predictor)
    expected = moment.model.respond(X).predicted.squeeze()
    np.testing.assert_allclose(code["model"].predict(code["X"]), expected, atol=1e-11)
    np.testing.assert_allclose(predictor["predict"](X), expected, atol=1e-13)


@pytest.mark.parametrize("y", [1e9, 1e29])
def test_huge_targets_diverge_at_a_step_whose_loss_is_finite(y):
    moment = Run(network_on([[1], [2]], [[y], [-y]], activation="relu", hidden=(8, 8))).finish()
    assert moment.status == "diverged"
    assert np.isfinite([moment.train.loss, moment.train.merit]).all()


@pytest.mark.parametrize("name", ["line", "curve", "surface", "study-marks", "diabetes"])
def test_the_suggested_network_fits(name):
    assert Run(builtin(name, model="network")).finish().train.merit > (0.45 if name == "diabetes" else 0.75)


def test_gates_of_steps_make_xor_and_say_why_they_cannot_learn():
    """OR, NAND and AND. On paper the last gives 0.7 + 0.1 − 0.8 = 0, which floats put below 0."""
    gates = (1, 1, -0.5, -1, -1, 1.5, 0.7, 0.1, -0.8)
    moment = Run(builtin("xor", model="network", hidden=(2,), activation="step", init=gates)).finish()
    assert (moment.train.accuracy, moment.train.loss) == (1, 0)
    for source, predict in ((predictor_source, "predict"), (program.script, "model.predict")):
        exec(source(moment), names := {})
        assert list(map(int, eval(predict, names)(moment.experiment.data.X))) == [0, 1, 1, 0]
    wrong = Run(moment.experiment.with_settings(init="random")).finish()
    assert wrong.train.accuracy < 1
    assert (wrong.model.parameters == wrong.model.learner.starting_weights).all()
    assert "slope is 0" in wrong.last.explain().summary


def trained_by_command(tmp_path, table, options, start):
    (tmp_path / "book.csv").write_text(table)
    options += (
        " --task regression --hidden 2 --activation sigmoid --output-activation sigmoid --steps 1 --json"
    )
    command = [sys.executable, ROOT / "main.py", "train", tmp_path / "book.csv", *options.split()]
    done = subprocess.run([*command, f"--init={','.join(map(str, start))}"], capture_output=True, check=True)
    return json.loads(done.stdout)


def test_the_command_line_gives_the_books_digits(tmp_path):
    table = "i1,i2,o1,o2\n0.05,0.10,0.01,0.99\n"
    mazur = trained_by_command(tmp_path, table, "--label o1,o2 --rate 0.5 --freeze-bias", MAZUR_START)
    weights = [layer["weights"] for layer in mazur["layers"]]
    np.testing.assert_allclose(weights, [MAZUR_HIDDEN, MAZUR_OUTPUT], atol=5e-10, rtol=0)
    assert round(mazur["train"]["loss"] / 2, 9) == 0.291027774
    han = trained_by_command(tmp_path, "x1,x2,x3,y\n1,0,1,1\n", "--label y --rate 0.9", HAN_START)
    output = han["layers"][-1]
    assert np.round([*output["weights"][0], *output["bias"]], 3).tolist() == [-0.261, -0.138, 0.218]
