import numpy as np
import pytest
import sklearn.ensemble
import sklearn.linear_model
import sklearn.neural_network
import sklearn.svm
import sklearn.tree

from engine.analysis.peers.fitting import beside
from engine.errors import InputError
from tests.helpers import builtin, experiment_of, overlapping

RULES = ["perceptron", "adaline", "logistic"]


def written_peer(fit, experiment):
    """What the call on screen makes, when it is run."""
    train = experiment.problem.train
    names = {"X": train.X, "y": train.y, "np": np} | vars(sklearn)
    exec(fit.source, names)
    return names["peer"]


@pytest.mark.parametrize("model", RULES)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"order": "shuffled", "seed": 3},
        {"steps": 101},
        {"convention": "plus-minus", "bias": False},
        {"scale": "standard", "test_size": 0.25},
    ],
)
def test_the_equivalent_agrees(model, options):
    experiment = overlapping(40, 3, model=model, rate=0.01, epochs=7, init="random", **options)
    result = beside(experiment)
    fit, peer = result.fits[0], written_peer(result.fits[0], experiment)
    assert fit.agrees
    assert np.append(peer.coef_, peer.intercept_) == pytest.approx(result.ours.model.parameters)
    assert fit.accuracies == result.accuracies


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("matched", [True, False])
@pytest.mark.parametrize("model", RULES)
def test_each_score_is_that_of_the_call_shown(model, matched):
    experiment = overlapping(60, 2, model=model, rate=0.01, epochs=5)
    train = experiment.problem.train
    fits = beside(experiment, matched=matched).fits[:4]
    assert {fit.name for fit in fits} == {"Perceptron", "SGDClassifier", "SGDRegressor", "LogisticRegression"}
    for fit in fits:
        predicted = written_peer(fit, experiment).predict(train.X) >= 0.5
        assert fit.accuracies[0] == np.mean(predicted == train.y)


@pytest.mark.parametrize(
    ("experiment", "reason"),
    [
        (builtin("and"), "z = 0"),
        (builtin("blobs", model="logistic", batch=5), "no batches"),
        (builtin("blobs", model="adaline", rate=1), "diverges"),
    ],
)
def test_a_difference_is_explained(experiment, reason):
    fit = beside(experiment).fits[0]
    assert not fit.agrees
    assert reason in fit.verdict


def test_the_widest_line_is_offered_where_there_is_one():
    assert beside(builtin("and")).fits[-1].parameters == pytest.approx([2, 2, -3])
    assert beside(builtin("xor")).fits[-1].model is None


def test_one_class_is_refused_in_words():
    with pytest.raises(InputError, match="two classes"):
        beside(experiment_of([[1], [2]], [1, 1]))
