"""Layers that are wide enough for BLAS."""

import zipfile

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.code.predictor import predictor_source
from neuronscope.engine.models.training import network_loop
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.run import Run
from tests.engine.models.test_network import naive_training
from tests.helpers import experiment_of


def wide(rows=300, inputs=90, classes=7, **settings):
    X = np.random.default_rng(0).normal(size=(rows, inputs))
    usual = {"model": "network", "hidden": (70, 33), "rate": 0.01, "epochs": 2}
    return experiment_of(X, np.arange(rows) % classes, **usual | settings)


@pytest.mark.parametrize("batch", [1, 13, 290])
@pytest.mark.parametrize(
    ("classes", "settings"),
    [(7, {}), (2, {"hidden": (1, 512), "inputs": 600}), (7, {"optimiser": "adam", "l2": 0.1})],
)
def test_training_agrees_with_a_naive_version(batch, classes, settings):
    experiment = wide(classes=classes, batch=batch, epochs=1, **settings)
    network = experiment.learner()
    experiment = experiment.with_settings(init=tuple(network.starting_weights.tolist()))
    expected = naive_training(experiment, [layer.shape for layer in network.layers(network.starting_weights)])
    np.testing.assert_allclose(Run(experiment).finish().model.parameters, expected, atol=1e-8)


@pytest.mark.parametrize(
    "settings", [{"batch": 1}, {"batch": 290, "optimiser": "momentum"}, {"batch": 32, "optimiser": "adam"}]
)
def test_stepping_and_jumping_give_the_same_bits_on_any_number_of_threads(settings):
    experiment = wide(hidden=(300,), steps=25, order="shuffled", **settings)
    *_earlier, stepped = Run(experiment).steps(25)
    for threads in (1, 2, 5):
        with threadpool_limits(threads):
            run = Run(experiment)
            run.at(9)
            assert run.finish().model.state.tobytes() == stepped.after.state.tobytes()


@pytest.mark.parametrize("batch", [1, 6])
def test_plain_python_gives_the_same_bits(batch, monkeypatch):
    network = wide(inputs=40, hidden=(30, 20), batch=batch).learner()
    network.compile()
    compiled, plain = network.start(), network.start()
    network.advance(compiled, np.arange(12), network.new_record())
    monkeypatch.setattr(network_loop.advance, "compiled", None)
    network.advance(plain, np.arange(12), network.new_record())
    assert plain.tobytes() == compiled.tobytes() != network.start().tobytes()


@pytest.mark.parametrize("step", [0, 1, 3, 200])
@pytest.mark.parametrize("settings", [{}, {"model": "softmax"}, {"init": "ones"}])
def test_the_predictor_agrees_even_where_classes_are_tied(step, settings):
    moment = Run(wide(**settings)).at(step)
    exec(predictor_source(moment), names := {})
    X = moment.experiment.data.X
    assert list(map(int, names["predict"](X))) == moment.model.respond(X).predicted.tolist()


def test_a_state_holds_little_but_the_weights():
    network = wide(inputs=784, classes=10, hidden=(128,)).learner()
    assert len(network.start()) < 1.001 * (785 * 128 + 129 * 10)


def test_too_many_weights_are_refused():
    with pytest.raises(InputError, match=r"1,054,727 weights and biases, and the most is 1,000,000"):
        Run(wide(inputs=513, hidden=(512,) * 4))


def test_the_loss_curve_measures_fewer_rows_than_training_sees():
    run = Run(wide(rows=3000, inputs=200, batch=32, epochs=3))
    run.finish()
    curves = run.curves()
    assert len(curves.epoch_ends) == 3
    assert len(curves.steps) * run.history.rows_per_point <= 1.5 * 3 * 3000


def test_the_gradient_sizes_are_those_of_single_steps():
    experiment = wide(rows=9, rate=1.0)
    network = experiment.learner()
    start, sizes = network.start(), 0
    for row in range(9):
        network.advance(state := start.copy(), np.array([row]), network.new_record())
        sizes += np.array(
            [np.abs(layer[:, :-1]).mean() for layer in network.layers(network.parameters(state - start))]
        )
    assert network.gradient_sizes(start, network.problem.train) == pytest.approx(sizes / 9)


def test_a_hundred_classes_train_and_are_explained_briefly():
    moment = Run(wide(classes=100, hidden=(512,), batch=10, epochs=12, rate=0.1)).finish()
    assert (moment.model.learner.outputs, moment.train.accuracy) == (100, 1)
    assert sum(len(section.rows) for section in moment.last.explain(in_full=True).sections) < 500


def test_a_file_from_when_ten_classes_were_the_most_keeps_its_ten(tmp_path):
    experiment, path = wide(rows=34, classes=12), tmp_path / "a.nscope"
    saving.save(saving.Saved(experiment, 0), path)
    assert len(saving.load(path).experiment.classes) == 12
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(b'"most_classes": 100,', b""))
    assert saving.load(path).experiment.classes == tuple(range(10))
