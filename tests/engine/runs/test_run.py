import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuronscope.engine.models.training.keyframes import Keyframes
from neuronscope.engine.models.training.order import Order
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of, overlapping


@given(
    model=st.sampled_from(["perceptron", "adaline", "logistic"]),
    order=st.sampled_from(["fixed", "shuffled"]),
    batch=st.sampled_from([1, 3, 0]),
    rate=st.sampled_from([0.01, 0.1, 3.0]),
    jumps=st.lists(st.integers(0, 320), min_size=1, max_size=6),
)
def test_jumping_gives_the_bits_of_stepping(model, order, batch, rate, jumps):
    experiment = overlapping(10, 3, model=model, order=order, batch=batch, rate=rate, epochs=30)
    stepped, jumped = Run(experiment), Run(experiment)
    moments = [stepped.at(0)]
    while moments[-1].status is None:
        moments.append(stepped.at(len(moments)))
    for step in jumps:
        ours, expected = jumped.at(step), moments[min(step, len(moments) - 1)]
        assert (ours.step, ours.status) == (expected.step, expected.status)
        assert ours.model.state.tolist() == expected.model.state.tolist()


def test_time_slices_give_the_same_bits_and_the_same_curve():
    experiment = overlapping(300, 4, model="logistic", order="shuffled", epochs=2000)
    whole, sliced = Run(experiment), Run(experiment)
    end = whole.finish()
    while sliced.work_towards(sliced.length, 0):
        pass
    assert sliced.finish().model.state.tolist() == end.model.state.tolist()
    assert sliced.history.curves().train_loss.tolist() == whole.history.curves().train_loss.tolist()


def test_a_hundred_million_steps_fit_in_little_memory():
    experiment = overlapping(200, 2, model="adaline", rate=0.001, steps=10**8)
    early = Run(experiment).at(1_234_567).model.state
    tracemalloc.start()
    run = Run(experiment)
    assert run.finish().step == 10**8
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 2**20
    assert run.at(1_234_567).model.state.tolist() == early.tolist()
    assert 200 < len(run.history.curves().steps) < 600


def test_keyframes_thin_out_evenly():
    keyframes = Keyframes(0, spacing=1, capacity=8)
    for position in range(1, 1001):
        keyframes.offer(position, position)
    assert len({keyframes.at_or_before(at) for at in range(1000)}) <= 8
    assert all(0 <= at - keyframes.at_or_before(at)[1] < 250 for at in range(1001))


@pytest.mark.parametrize("rows", [1, 5, 30_000, 70_000])
def test_shuffling_is_numpys_in_any_order_of_asking(rows):
    epochs = 3 + 200_000 // max(rows, 5)
    random = np.random.RandomState(3)
    expected = [random.permutation(rows) for _epoch in range(epochs)]
    order = Order(rows, 1, shuffled=True, seed=3)
    for epoch in (epochs - 1, 0, epochs // 2, 1):
        assert order.rows(epoch * rows, rows).tolist() == expected[epoch].tolist()


@pytest.mark.parametrize(("rate", "size"), [(1, 1), (1e9, 1), (0.1, 1e9), (1e9, 1e30)])
def test_divergence_stops_while_everything_is_finite(rate, size):
    X = size * np.array([(1, 0.5), (-1, 1), (0.3, -1), (1, 1)])
    run = Run(experiment_of(X, [0, 1, 1, 0], model="adaline", rate=rate, epochs=1000))
    end = run.finish()
    assert end.status == "diverged"
    assert np.isfinite([*end.model.parameters, end.train.loss, *run.history.curves().train_loss]).all()


def test_a_longer_run_goes_on_from_the_shorter_one():
    experiment = builtin("overlap", epochs=3)
    short = Run(experiment)
    short.finish()
    longer = short.extended(experiment.longer(), running_loss=False)
    assert longer.at(300).status is None
    assert longer.finish().model.state.tolist() == Run(experiment.longer()).finish().model.state.tolist()
    assert short.extended(experiment.with_settings(rate=1), running_loss=False) is None


def test_the_first_step_is_on_the_curve():
    run = Run(builtin("breast-cancer", model="logistic"))
    first = run.at(1)
    curves = run.history.curves()
    assert curves.steps.tolist() == [0, 1]
    assert curves.train_loss.tolist() == [pytest.approx(np.log(2)), first.train.loss]
    assert curves.test_loss[1] == first.test.loss


def test_the_curve_of_a_small_run_misses_no_step():
    run = Run(builtin("xor"))
    run.finish()
    curves = run.history.curves()
    assert curves.train_loss.tolist() == [run.at(step).train.loss for step in range(401)]


@pytest.mark.parametrize(
    ("model", "hidden", "rows"),
    [("network", (4, 2), 1200), ("network", (512, 64), 500), ("logistic", (512, 64), 1200)],
)
def test_only_a_large_model_is_judged_on_fewer_rows(model, hidden, rows):
    train = overlapping(1200, 784, model=model, hidden=hidden).problem.train
    assert len(train.sample) == rows and train.sample.sample is train.sample
    assert np.array_equal(train.sample.X, train.X[train.sample.rows])
