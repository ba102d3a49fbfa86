import numpy as np
import pytest

from neuronscope.engine.data.builtins import BUILTINS, Recipe, load
from neuronscope.engine.errors import InputError
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin

NO_LINE_HELPS = ("xor", "circles", "spiral")
OF_CLASSES = [name for name, each in BUILTINS.items() if not each.numbers]


@pytest.mark.parametrize("model", ["perceptron", "adaline", "logistic"])
@pytest.mark.parametrize("name", [name for name in OF_CLASSES if name not in NO_LINE_HELPS])
def test_each_rule_learns_with_the_suggested_settings(name, model):
    run = Run(builtin(name, model=model))
    start, end = run.at(0), run.finish()
    assert end.status != "diverged"
    assert end.train.loss < 0.6 * start.train.loss
    assert end.train.accuracy >= 0.75


def test_gates_list_their_rows_in_binary_order():
    assert load(Recipe("xor")).X.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert load(Recipe("nand")).y.tolist() == [1, 1, 1, 0]


def test_generators_take_size_noise_and_seed():
    exact = load(Recipe("circles", size=51, noise=0.0))
    assert len(exact) == 51
    np.testing.assert_allclose(np.hypot(*exact.X.T), np.where(exact.y, 1.0, 2.4), atol=0.01)
    assert load(Recipe("moons", seed=1)).X.tolist() != load(Recipe("moons", seed=2)).X.tolist()
    with pytest.raises(InputError, match="size"):
        load(Recipe("blobs", size=10**9))
