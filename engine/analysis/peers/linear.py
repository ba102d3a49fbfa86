"""The linear estimators, each set as near to an experiment as it can be."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.analysis.peers.call import Call, Feed, epochs_holding, shared_differences
from engine.experiment import Experiment
from engine.i18n import _
from engine.models.learner import Learner, Model
from engine.settings import Settings

SGD_LOSSES = {"perceptron": "perceptron", "adaline": "squared_error", "logistic": "log_loss", "svm": "hinge"}
# What every stepwise estimator is held to.
FIXED = {"batch": 1, "optimiser": "plain", "l1": 0.0, "pocket": False, "loss": "cross-entropy"}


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
        options["C"] = 1 / (settings.l2 * len(experiment.problem.train))
    else:
        differences.append(_("It adds an L2 penalty (C = 1), which keeps its weights small."))
    return Call("linear_model", "LogisticRegression", options, differences=tuple(differences))


def as_model(estimator: Any, experiment: Experiment) -> Model:
    if hasattr(estimator, "classes_"):  # a classifier's threshold is always 0
        experiment = experiment.with_settings(convention="plus-minus")
    learner = experiment.with_settings(threshold=None, pocket=False).learner()
    return Model(learner, learner.start()).with_parameters(np.append(estimator.coef_, estimator.intercept_))


def _stepwise(name: str, learner: Learner, steps: int, options: dict[str, Any]) -> Call:
    settings = learner.settings
    feed = Feed.following(learner, steps) if learner.batch == 1 else None
    shuffles = settings.order == "shuffled" and not feed
    factor = 2 if learner.counts_updates and settings.convention == "plus-minus" else 1  # there, e is ±2
    options |= _penalty(settings, factor)
    options |= {"eta0": settings.rate * factor, "max_iter": 1 if feed else epochs_holding(learner, steps)}
    options |= {"tol": None, "shuffle": shuffles} | ({"random_state": settings.seed} if shuffles else {})
    options |= {} if settings.bias else {"fit_intercept": False}
    *weights, bias = learner.parameters(learner.start()).tolist()
    wanted = FIXED | ({"convention": "margin"} if learner.counts_updates and not learner.margin else {})
    bridge = {key: value for key, value in wanted.items() if getattr(settings, key) != value}
    return Call(
        "linear_model",
        name,
        options,
        start={"coef_init": weights, "intercept_init": [bias]} if any(weights) or bias else {},
        feed=feed,
        plus_minus=name == "SGDRegressor" and learner.targets[0] < 0,
        differences=(*_differences(name, learner, bridge), *shared_differences(learner, steps, feed)),
        bridge=bridge,
    )


def _penalty(settings: Settings, factor: int) -> dict[str, Any]:
    total = settings.l1 + settings.l2
    if settings.l1 and settings.l2:
        return {"penalty": "elasticnet", "alpha": total / factor, "l1_ratio": settings.l1 / total}
    return {"penalty": "l1" if settings.l1 else "l2", "alpha": total / factor} if total else {"penalty": None}


def _differences(name: str, learner: Learner, unmatched: dict[str, Any]) -> Iterator[str]:
    reasons = {
        "batch": _("It has no batches: it updates after every sample."),
        "optimiser": _("It has neither momentum nor Adam."),
        "l1": _("Its L1 penalty stops a weight at 0, where this one lets it cross."),
        "pocket": _("It has no pocket: it answers with its last weights."),
        "convention": _(
            "It counts z = 0 as a mistake for both classes, as the convention “±1, margin” does."
        ),
    }
    yield from (reasons[key] for key in unmatched if key in reasons)
    if learner.counts_updates and not unmatched:
        yield _("Where a sum is exactly on the border on paper, rounding may put it on either side.")
    if name == "SGDClassifier" and learner.settings.model == "adaline" and not learner.targets[0]:
        yield _("Its targets are −1 and +1, not 0 and 1.")
