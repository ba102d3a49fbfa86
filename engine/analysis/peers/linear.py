"""The linear estimators, each set as near to an experiment as it can be."""

from typing import Any

import numpy as np

from neuronscope.engine.analysis.least_squares import with_weights
from neuronscope.engine.analysis.peers.call import (
    LARGEST_ERROR,
    Call,
    Feed,
    epochs_holding,
    shared_differences,
    shared_trials,
)
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.learner import Learner, Model
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment

SGD_LOSSES = {"perceptron": "perceptron", "adaline": "squared_error", "logistic": "log_loss", "svm": "hinge"}
# What every stepwise estimator is held to.
FIXED = {"batch": 1, "optimiser": "plain", "l1": 0.0, "pocket": False, "loss": "cross-entropy"}
REASONS = {
    "batch": N_("It has no batches: it updates after every sample."),
    "optimiser": N_("It has neither momentum nor Adam."),
    "l1": N_("It applies the L1 penalty after each update, and stops a weight at 0."),
    "l2": N_("The rate times L2 is over 1. There its penalty stops a weight at 0, and this one overshoots."),
    "pocket": N_("It has no pocket: it answers with its last weights."),
    "convention": N_("It counts z = 0 as a mistake for both classes, as the convention “±1, margin” does."),
}


def perceptron(experiment: Experiment, steps: int) -> Call:
    return _stepwise("Perceptron", experiment.learner(), steps, {})


def sgd_classifier(experiment: Experiment, steps: int) -> Call:
    options = {"loss": SGD_LOSSES[experiment.settings.model], "learning_rate": "constant"}
    return _stepwise("SGDClassifier", experiment.learner(), steps, options)


def sgd_regressor(experiment: Experiment, steps: int) -> Call:
    return _stepwise("SGDRegressor", experiment.learner(), steps, {"learning_rate": "constant"})


def logistic_regression(experiment: Experiment, steps: int) -> Call:
    settings = experiment.applied
    options: dict[str, Any] = {"max_iter": 1000} | ({} if settings.bias else {"fit_intercept": False})
    differences = [_("It takes no steps by sample: it seeks the lowest loss over the whole set, by L-BFGS.")]
    if settings.l2:
        learner = experiment.learner()  # the penalty is taken once in a step, whatever its batch adds up to
        times = learner.steps_per_epoch if settings.reduce == "sum" else len(learner.problem.train)
        options["C"] = 1 / (settings.l2 * times)
    else:
        differences.append(_("It adds an L2 penalty (C = 1), which keeps its weights small."))
    return Call("linear_model", "LogisticRegression", options, differences=tuple(differences))


def linear_regression(experiment: Experiment, steps: int) -> Call:
    why = _("It takes no steps: it solves for the linear model of least squared error.")
    options = {} if experiment.applied.bias else {"fit_intercept": False}
    return Call("linear_model", "LinearRegression", options, differences=(why,))


def ridge(experiment: Experiment, steps: int) -> Call:
    settings, rows = experiment.applied, len(experiment.problem.train)
    why = _("It takes no steps: it solves for the lowest squared error plus L2 penalty.")
    options = {"alpha": settings.l2 * rows / _neuron(experiment.learner()).loss_weight}
    options |= {} if settings.bias else {"fit_intercept": False}
    return Call("linear_model", "Ridge", options, differences=(why,))


def as_solved(estimator: Any, experiment: Experiment) -> Model:
    weights = np.atleast_2d(estimator.coef_)
    return with_weights(experiment.problem, weights, np.broadcast_to(estimator.intercept_, len(weights)))


def as_model(estimator: Any, experiment: Experiment) -> Model:
    if hasattr(estimator, "classes_"):  # a classifier's threshold is always 0
        experiment = experiment.with_settings(convention="plus-minus")
    learner = experiment.with_settings(threshold=None, pocket=False).learner()
    return learner.with_parameters(np.append(estimator.coef_, estimator.intercept_))


def _neuron(learner: Learner) -> Neuron:
    neuron = learner.able(Neuron)
    assert neuron
    return neuron


def _stepwise(name: str, learner: Learner, steps: int, options: dict[str, Any]) -> Call:
    settings = learner.settings
    feed = Feed.following(learner, steps) if learner.batch == 1 else None
    shuffles = settings.order == "shuffled" and not feed
    is_doubled = settings.model == "perceptron" and settings.convention == "plus-minus"  # there, e is ±2
    factor = 2 if is_doubled or _neuron(learner).loop.descent.factor == 2 else 1
    options |= _penalty(settings, factor)
    options |= {"eta0": settings.rate * factor, "max_iter": 1 if feed else epochs_holding(learner, steps)}
    options |= {"tol": None, "shuffle": shuffles} | ({"random_state": settings.seed} if shuffles else {})
    options |= {} if settings.bias else {"fit_intercept": False}
    *weights, bias = learner.parameters(learner.start()).tolist()
    wanted = FIXED | ({"convention": "margin"} if settings.model == "perceptron" else {})
    wanted |= {"l2": 0.0} if settings.rate * settings.l2 > 1 else {}
    bridge = {key: value for key, value in wanted.items() if getattr(settings, key) != value}
    trials = {_(REASONS[key]): {key: value} for key, value in bridge.items() if key in REASONS}
    if "convention" in bridge:  # with steps of the same size
        same = {"rate": settings.rate * factor, "l1": settings.l1 / factor, "l2": settings.l2 / factor}
        trials[_(REASONS["convention"])] |= same
    has_other_targets = name == "SGDClassifier" and settings.model == "adaline" and not learner.targets[0]
    own = [_("Its targets are −1 and +1, not 0 and 1.")] if has_other_targets else []
    if learner.problem.data.largest_target > LARGEST_ERROR:
        own.append(_("It steps by no error beyond 10¹², and these targets are larger."))
    return Call(
        "linear_model",
        name,
        options,
        start={"coef_init": weights, "intercept_init": [bias]} if any(weights) or bias else {},
        feed=feed,
        plus_minus=name == "SGDRegressor" and learner.targets[0] < 0,
        differences=(*trials, *own, *shared_differences(learner, steps, feed)),
        trials=trials | shared_trials(learner, steps),
        bridge=bridge,
    )


def _penalty(settings: Settings, factor: int) -> dict[str, Any]:
    total = settings.l1 + settings.l2
    if settings.l1 and settings.l2:
        return {"penalty": "elasticnet", "alpha": total / factor, "l1_ratio": settings.l1 / total}
    return {"penalty": "l1" if settings.l1 else "l2", "alpha": total / factor} if total else {"penalty": None}
