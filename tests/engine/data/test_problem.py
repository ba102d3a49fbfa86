import numpy as np
import pytest
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from neuronscope.engine.data.builtins import BUILTINS, Recipe, load
from neuronscope.engine.data.dataset import REST
from neuronscope.engine.errors import InputError
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of

NO_LINE_HELPS = ("xor", "circles", "spiral")


def test_split_and_scaling_are_scikit_learns():
    experiment = builtin("breast-cancer", seed=5, test_size=0.3, scale="standard")
    data, problem = experiment.data, experiment.problem
    train, test = train_test_split(data.X, test_size=0.3, stratify=data.y, random_state=5)
    scaler = StandardScaler().fit(train)
    np.testing.assert_allclose(problem.train.X, scaler.transform(train), atol=1e-12)
    np.testing.assert_allclose(problem.test.X, scaler.transform(test), atol=1e-12)


def test_a_constant_column_is_only_centred():
    problem = experiment_of([(0.1, 1), (0.1, 2), (0.1, 6)], [0, 1, 1], scale="standard").problem
    assert problem.train.X[:, 0].tolist() == [0, 0, 0]


def test_a_class_too_small_to_split_holds_nothing_out_and_says_so():
    problem = builtin("and", test_size=0.25).problem
    assert (len(problem.train), len(problem.test)) == (4, 0)
    assert "too small" in problem.notes[0]


def test_one_class_against_the_rest():
    problem = builtin("iris", classes=(REST, 2), test_size=0.0).problem
    assert problem.classes == ("rest", "virginica")
    assert np.bincount(problem.train.y).tolist() == [100, 50]


def test_a_row_is_left_out_only_while_its_missing_column_is_used():
    experiment = experiment_of([(1, np.nan), (2, 5), (3, 6)], [0, 1, 1])
    assert experiment.problem.train.rows.tolist() == [1, 2]
    assert experiment.with_settings(features=(0,)).problem.train.rows.tolist() == [0, 1, 2]


@pytest.mark.parametrize("model", ["perceptron", "adaline", "logistic"])
@pytest.mark.parametrize("name", [name for name in BUILTINS if name not in NO_LINE_HELPS])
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
