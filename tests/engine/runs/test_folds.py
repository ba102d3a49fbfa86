import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier, SGDRegressor
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from neuronscope.engine.export.code.program import script
from neuronscope.engine.export.weights import weights_file
from neuronscope.engine.runs.folds import fits, fold_fits
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin

OURS = {"rate": 0.01, "epochs": 4, "order": "fixed", "scale": "standard", "batch": 1, "folds": 5, "seed": 2}
THEIRS = {
    "penalty": None,
    "learning_rate": "constant",
    "eta0": 0.01,
    "max_iter": 4,
    "tol": None,
    "shuffle": False,
}


@pytest.mark.parametrize(
    ("name", "model", "peer", "splitter", "key", "scoring"),
    [
        (
            "breast-cancer",
            "logistic",
            SGDClassifier("log_loss", **THEIRS),
            StratifiedKFold,
            "accuracy",
            "accuracy",
        ),
        (
            "breast-cancer",
            "logistic",
            SGDClassifier("log_loss", **THEIRS),
            StratifiedKFold,
            "loss",
            "neg_log_loss",
        ),
        ("diabetes", "linear", SGDRegressor(**THEIRS), KFold, "r2", "r2"),
        ("diabetes", "linear", SGDRegressor(**THEIRS), KFold, "loss", "neg_mean_squared_error"),
    ],
)
def test_the_weights_file_has_cross_val_score(name, model, peer, splitter, key, scoring):
    experiment = builtin(name, model=model, test_size=0.2, **OURS)
    rows, data = experiment.problem.train.rows, experiment.data
    folds = splitter(5, shuffle=True, random_state=2)
    pipeline = make_pipeline(StandardScaler(), peer)
    expected = cross_val_score(pipeline, data.X[rows], data.y[rows].ravel(), cv=folds, scoring=scoring)
    exported = weights_file(Run(experiment).finish())
    np.testing.assert_allclose([fold[key] for fold in exported["folds"]], np.abs(expected), rtol=1e-8)
    assert sum(fold["rows"] for fold in exported["folds"]) == len(rows) and exported["validation"] is None


@pytest.mark.parametrize("model", ["perceptron", "network", "tree", "forest"])
def test_a_fold_that_is_stepped_through_ends_on_its_score(model):
    length = {"steps": 4} if model in ("tree", "forest") else {"epochs": 3, "batch": 7, "order": "shuffled"}
    experiment = builtin("moons", model=model, folds=3, **length)
    ends = [Run(experiment.with_settings(fold=fold)).finish() for fold in (1, 2, 3)]
    assert [fit[:2] for fit in fits(experiment)] == [(end.train, end.validation) for end in ends]


def test_folds_are_trained_as_far_as_the_moment():
    run = Run(experiment := builtin("moons", model="logistic", folds=3, epochs=9))
    assert fold_fits(run.at(2 * run.learner.steps_per_epoch)) == fits(experiment.with_settings(epochs=2))


def test_a_fold_that_diverges_says_so():
    folds = weights_file(Run(builtin("moons", model="adaline", folds=2, rate=50)).finish())["folds"]
    assert [fold["status"] for fold in folds] == ["diverged"] * 2
    assert np.isfinite([fold["loss"] for fold in folds]).all()


def test_history_and_generated_code_know_the_validation_rows(capsys):
    run = Run(builtin("moons", model="logistic", validation_size=0.3, scale="standard", degree=2, epochs=2))
    end = run.finish()
    assert [each[-1] for each in run.curves().of("validation")] == [end.validation.loss, end.validation.merit]
    assert not len(run.curves().test_loss)
    exec(script(end), {})
    assert f"validation accuracy: {end.validation.merit}" in capsys.readouterr().out


@pytest.mark.parametrize("model", ["perceptron", "adaline", "logistic", "svm"])
def test_a_penalised_run_has_the_same_bits_in_one_go_as_step_by_step(model):
    experiment = builtin("breast-cancer", model=model, l2=0.3, rate=0.003, epochs=2)
    *_earlier, last = Run(experiment, running_loss=True).steps(10_000)
    learner, state = last.after.learner, last.after.learner.start()
    learner.advance(state, learner.new_order().rows(0, last.number), learner.new_record())
    np.testing.assert_array_equal(state, last.after.state)
