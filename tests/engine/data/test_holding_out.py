"""Splits and folds are scikit-learn's, and nothing that is held out shapes what is trained on."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from neuronscope.engine.errors import InputError
from tests.helpers import builtin

CASES = [("iris", "softmax", True), ("iris", "softmax", False), ("curve", "linear", True)]
every_case = pytest.mark.parametrize(("name", "model", "stratify"), CASES)


@every_case
def test_validation_rows_are_split_after_the_test_rows(name, model, stratify):
    experiment = builtin(name, model=model, stratify=stratify, test_size=0.2, validation_size=0.2, seed=7)
    y, problem = experiment.data.y, experiment.problem
    by_class = stratify and name == "iris"
    rest, test = train_test_split(
        np.arange(len(y)), test_size=0.2, stratify=y if by_class else None, random_state=7
    )
    train, held = train_test_split(
        rest, test_size=len(test), stratify=y[rest] if by_class else None, random_state=7
    )
    assert [part.rows.tolist() for part in problem.parts.values()] == [
        train.tolist(),
        held.tolist(),
        test.tolist(),
    ]


@every_case
def test_folds_are_made_of_the_training_rows(name, model, stratify):
    experiment = builtin(name, model=model, stratify=stratify, test_size=0.2, folds=4, seed=3)
    whole = experiment.problem
    splitter = (StratifiedKFold if stratify and name == "iris" else KFold)(4, shuffle=True, random_state=3)
    for fold, (train, held) in enumerate(splitter.split(whole.train.X, whole.train.y), 1):
        problem = experiment.with_settings(fold=fold).problem
        assert problem.train.rows.tolist() == whole.train.rows[train].tolist()
        assert problem.validation.rows.tolist() == whole.train.rows[held].tolist()
        assert problem.test.rows.tolist() == whole.test.rows.tolist()


@pytest.mark.parametrize("settings", [{"validation_size": 0.3}, {"folds": 3, "fold": 2}])
def test_held_out_rows_shape_neither_scaling_nor_filling(settings):
    experiment = builtin("iris", model="softmax", scale="standard", test_size=0.2, **settings)
    X = experiment.data.X.copy()
    X[::7, 1] = np.nan
    before = experiment.with_data(replace(experiment.data, X=X.copy(), fills_gaps=True)).problem
    X[np.concatenate([before.validation.rows, before.test.rows])] *= 1000
    after = experiment.with_data(replace(before.data, X=X)).problem
    np.testing.assert_array_equal(after.train.X, before.train.X)
    np.testing.assert_allclose(after.fill, np.nanmean(X[after.train.rows], axis=0))


def test_fewer_training_rows_are_nested_and_leave_the_others_alone():
    few, more = (builtin("iris", validation_size=0.2, train_rows=count).problem for count in (10, 40))
    assert len(few.train) == 10 and set(few.train.rows) < set(more.train.rows)
    assert few.validation.rows.tolist() == more.validation.rows.tolist()


def test_too_few_rows_are_all_trained_on_and_it_says_so():
    problem = builtin("and", validation_size=0.5, folds=5).problem
    assert len(problem.train) == 4 and not problem.validates
    assert (
        "too few training rows for 5 folds" in problem.notes[0] and "no validation rows" in problem.notes[1]
    )


def test_one_row_can_be_left_out_at_a_time():
    assert sorted(fold.tolist() for fold in builtin("and", folds=4).problem.folds) == [[0], [1], [2], [3]]


@pytest.mark.parametrize(
    "settings", [{"folds": 1}, {"folds": 3, "fold": 4}, {"test_size": 0.5, "validation_size": 0.5}]
)
def test_impossible_plans_are_refused(settings):
    with pytest.raises(InputError):
        builtin("iris", **settings)
