import weakref

import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from neuronscope.engine.data.dataset import REST
from tests.helpers import builtin, experiment_of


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


def test_a_large_problem_is_kept_only_while_it_is_used(monkeypatch):
    monkeypatch.setattr("neuronscope.engine.data.problem.MOST_IDLE_CELLS", 0)
    plain = experiment_of([(1, 2), (3, 5), (4, 4)], [0, 1, 1])
    used, idle = plain.problem, weakref.ref(plain.with_settings(scale="unit").problem)
    assert plain.with_settings(scale="standard").problem is not used
    assert idle() is None and plain.problem is used
