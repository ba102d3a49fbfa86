import numpy as np
import pytest
import sklearn.ensemble
import sklearn.linear_model
import sklearn.neural_network
import sklearn.svm
import sklearn.tree

from neuronscope.engine.analysis.peers import linear
from neuronscope.engine.analysis.peers.fitting import beside
from neuronscope.engine.errors import InputError
from tests.helpers import CLASSIFIERS, builtin, experiment_of, overlapping

RULES = ["perceptron", "adaline", "logistic", "svm"]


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
        {"l2": 0.1, "degree": 2},
        {"l2": 0.1, "half": False, "reduce": "sum"},
        {"l2": 0.1, "convention": "plus-minus"},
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
    assert fit.merits == result.merits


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
        assert fit.merits["train"] == np.mean(predicted == train.y)


@pytest.mark.parametrize(
    ("experiment", "reason"),
    [
        (builtin("and"), "z = 0"),
        (builtin("blobs", model="logistic", batch=5), "no batches"),
        (builtin("blobs", model="adaline", rate=1), "diverges"),
        (builtin("overlap", model="svm", l1=0.1), "L1"),
        (builtin("overlap", model="logistic", optimiser="adam"), "Adam"),
        (builtin("overlap", model="logistic", loss="squared"), "squared error"),
        (builtin("xor", model="softmax", epochs=5), "just one for two"),
    ],
)
def test_a_difference_is_explained(experiment, reason):
    fit = beside(experiment).fits[0]
    assert not fit.agrees
    assert reason in fit.verdict


@pytest.mark.parametrize(
    ("experiment", "cause"),
    [
        (builtin("overlap", model="logistic", l2=2, rate=1, epochs=1), "rate times L2"),
        (builtin("overlap", l2=1.5, rate=1, epochs=1, init=(1, 2, 0.3)), "rate times L2"),
        (builtin("overlap", init="random", pocket=True, epochs=2), "no pocket"),
        (builtin("and", optimiser="momentum", momentum=0), "z = 0"),
        (builtin("overlap", model="logistic", rate=10, epochs=30, order="shuffled"), "magnifies"),
        (builtin("study-hours", model="perceptron", rate=0.3, epochs=30), "border on paper"),
    ],
)
def test_only_what_moved_the_weights_is_named(experiment, cause):
    verdict = beside(experiment).fits[0].verdict
    known = ["rate times L2", "no pocket", "z = 0", "momentum", "magnifies", "border on paper", "diverges"]
    assert [each for each in known if each in verdict] == [cause]


def test_causes_that_hide_each_other_are_named_and_rounding_is_not():
    verdict = beside(builtin("and", pocket=True)).fits[0].verdict
    assert "z = 0" in verdict
    assert "rounding" not in verdict


def test_rounding_is_not_blamed_for_what_is_unknown(monkeypatch):
    monkeypatch.setattr(linear, "_penalty", lambda settings, factor: {"penalty": "l2", "alpha": 0.5})
    assert "cause is not known" in beside(builtin("overlap", model="logistic", epochs=1)).fits[0].verdict


def test_matching_removes_a_penalty_that_overshoots():
    experiment = builtin("overlap", model="logistic", l2=2, rate=1, epochs=1)
    assert beside(experiment.with_settings(**beside(experiment).fits[0].bridge)).fits[0].agrees


@pytest.mark.parametrize("options", [{}, {"batch": 5, "optimiser": "momentum", "l1": 0.1}, {"pocket": True}])
@pytest.mark.parametrize("model", RULES)
def test_matching_it_makes_the_weights_agree(model, options):
    experiment = builtin("overlap", model=model, epochs=5, **options)
    assert beside(experiment.with_settings(**beside(experiment).fits[0].bridge)).fits[0].agrees


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("iris", {"model": "softmax"}),
        ("iris", {"model": "network", "batch": 10, "l2": 0.01, "optimiser": "momentum"}),
        ("moons", {"model": "network", "activation": "relu", "optimiser": "plain"}),
        ("xor", {"model": "network", "activation": "sigmoid", "optimiser": "plain", "steps": 10}),
        ("wine", {"model": "tree"}),
        ("moons", {"model": "forest", "steps": 5}),
    ],
)
def test_other_families_agree(data, options):
    result = beside(builtin(data, epochs=3, **options))
    assert result.fits[0].agrees
    assert result.fits[0].merits == result.merits


@pytest.mark.parametrize("classes", [[0, 1], [0, 2], [0, 1, 2], [0, 1, 3]])
def test_a_class_without_points_is_never_predicted(classes):
    y = np.repeat(classes, 10)
    experiment = experiment_of(np.column_stack([y, y**2]) * 3, y, model="softmax", epochs=20)
    assert [fit.merits["train"] for fit in beside(experiment).fits] == [1, 1]


@pytest.mark.parametrize("model", CLASSIFIERS)
def test_every_model_has_peers_with_defaults_too(model):
    fits = beside(builtin("blobs", model=model, epochs=2), matched=False).fits
    assert all(fit.verdict and fit.source for fit in fits)
    # On its defaults, SGDClassifier's squared error runs away on these unscaled points.
    assert all(
        fit.merits["train"] >= 0.5 for fit in fits if (model, fit.name) != ("adaline", "SGDClassifier")
    )


def test_the_widest_line_is_offered_where_there_is_one():
    assert beside(builtin("and")).fits[-1].parameters == pytest.approx([2, 2, -3])
    assert beside(builtin("xor")).fits[-1].model is None


def test_one_class_is_refused_in_words():
    with pytest.raises(InputError, match="two classes"):
        beside(experiment_of([[1], [2]], [1, 1]))
