"""The linear estimators, each set as near to an experiment as it can be."""

from collections.abc import Iterator
from typing import Any

from engine.analysis.peers.call import Call, Feed
from engine.experiment import Experiment
from engine.i18n import _
from engine.models.learner import Learner

MOST_FED_VALUES = 10_000_000
SGD_LOSSES = {"perceptron": "perceptron", "adaline": "squared_error", "logistic": "log_loss"}


def perceptron(experiment: Experiment, steps: int) -> Call:
    return _stepwise("Perceptron", experiment, steps, {})


def sgd_classifier(experiment: Experiment, steps: int) -> Call:
    options = {"loss": SGD_LOSSES[experiment.settings.model], "penalty": None, "learning_rate": "constant"}
    return _stepwise("SGDClassifier", experiment, steps, options)


def sgd_regressor(experiment: Experiment, steps: int) -> Call:
    return _stepwise("SGDRegressor", experiment, steps, {"penalty": None, "learning_rate": "constant"})


def logistic_regression(experiment: Experiment, steps: int) -> Call:
    options = {"max_iter": 1000} | ({} if experiment.settings.bias else {"fit_intercept": False})
    differences = (
        _("It takes no steps by sample: it seeks the lowest loss over the whole set, by L-BFGS."),
        _("It adds an L2 penalty (C = 1), which keeps its weights small."),
    )
    return Call("linear_model", "LogisticRegression", options, differences=differences)


def _stepwise(name: str, experiment: Experiment, steps: int, options: dict[str, Any]) -> Call:
    settings, learner = experiment.settings, experiment.learner()
    has_double_steps = learner.counts_updates and settings.convention == "plus-minus"  # there, e is ±2
    epochs = max(1, -(-steps // learner.steps_per_epoch))
    feed = _feed(learner, steps, epochs)
    shuffles = settings.order == "shuffled" and not feed
    options |= {"eta0": settings.rate * (1 + has_double_steps), "max_iter": 1 if feed else epochs}
    options |= {"tol": None, "shuffle": shuffles} | ({"random_state": settings.seed} if shuffles else {})
    options |= {} if settings.bias else {"fit_intercept": False}
    *weights, bias = learner.parameters(learner.start()).tolist()
    start = {"coef_init": weights, "intercept_init": [bias]} if any(weights) or bias else {}
    plus_minus = name == "SGDRegressor" and learner.targets[0] < 0
    differences = tuple(_differences(name, learner, steps, feed))
    return Call("linear_model", name, options, start, feed, plus_minus, differences, _bridge(learner))


def _bridge(learner: Learner) -> dict[str, Any]:
    wanted: dict[str, Any] = {"batch": 1}
    if learner.counts_updates:
        wanted["convention"] = "margin"
    return {key: value for key, value in wanted.items() if getattr(learner.settings, key) != value}


def _feed(learner: Learner, steps: int, epochs: int) -> Feed | None:
    shuffled, is_partial = learner.settings.order == "shuffled", steps % learner.steps_per_epoch != 0
    is_too_much = learner.problem.train.X.size * epochs > MOST_FED_VALUES
    if not (shuffled or is_partial) or learner.batch > 1 or is_too_much:
        return None
    # Less than an epoch might hold one class only, which it refuses.
    stop = steps if is_partial and epochs > 1 else None
    return Feed(epochs, learner.settings.seed if shuffled else None, stop) if shuffled or stop else None


def _differences(name: str, learner: Learner, steps: int, feed: Feed | None) -> Iterator[str]:
    settings = learner.settings
    if learner.batch > 1:
        yield _("It has no batches: it updates after every sample.")
    if settings.order == "shuffled" and not feed:
        yield _("It shuffles in its own way, so it meets the samples in another order.")
    if (steps % learner.steps_per_epoch or not steps) and not (feed and feed.stop):
        yield _("It trains to the end of the epoch.")
    if learner.counts_updates and settings.convention != "margin":
        yield _("It counts z = 0 as a mistake for both classes, as the convention “±1, margin” does.")
    elif learner.counts_updates:
        yield _("Where z is 0 on paper, rounding may put it on either side.")
    if name == "SGDClassifier" and settings.model == "adaline" and settings.convention == "zero-one":
        yield _("Its targets are −1 and +1, not 0 and 1.")
