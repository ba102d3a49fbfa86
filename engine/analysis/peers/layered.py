"""MLPClassifier or MLPRegressor beside a network or softmax regression, from the same starting weights."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from neuronscope.engine.analysis.peers.call import (
    Call,
    Feed,
    Layers,
    epochs_holding,
    shared_differences,
    shared_trials,
)
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Model
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.runs.experiment import Experiment

ACTIVATIONS = {"sigmoid": "logistic", "step": "logistic", "linear": "identity"}
NEVER = -1e9  # the bias of a class that has no points


def mlp(experiment: Experiment, steps: int) -> Call:
    learner = experiment.learner()
    assert isinstance(learner, Network)
    settings, rows = learner.settings, len(learner.problem.train)
    feed = Feed.following(learner, steps) if rows % learner.batch == 0 else None
    epochs = 1 if feed else epochs_holding(learner, steps)
    options: dict[str, Any] = {"hidden_layer_sizes": learner.hidden}
    if learner.hidden:
        options["activation"] = ACTIVATIONS.get(settings.activation, settings.activation)
    if settings.optimiser != "adam":
        momentum = settings.momentum if settings.optimiser == "momentum" else 0
        options |= {"solver": "sgd", "momentum": momentum, "nesterovs_momentum": False}
    # Its gradient is always the mean, and of half the squared error. Adam's steps ignore their scale.
    times = learner.net.descent.factor * (learner.batch if learner.net.descent.sums else 1)
    options |= {
        "learning_rate_init": settings.rate * (1 if settings.optimiser == "adam" else times),
        "batch_size": learner.batch,
        "alpha": settings.l2 * learner.batch / times,  # it divides the penalty by the batch's size
        "max_iter": epochs,
        "n_iter_no_change": epochs,
        "shuffle": settings.order == "shuffled" and not feed,
        "random_state": settings.seed,
    }
    met = len(np.unique(learner.problem.train.y))
    layers = None
    is_fit = bool(experiment.data.targets)
    if is_fit or (met == len(learner.problem.classes) and learner.outputs == (met if met > 2 else 1)):
        layers = Layers(learner.layers(learner.starting_weights), "hidden" in experiment.kind.settings)
    differences = (*shared_differences(learner, steps, feed), *_differences(learner, layers))
    return Call(
        "neural_network",
        "MLPRegressor" if is_fit else "MLPClassifier",
        options,
        feed=feed,
        layers=layers,
        differences=differences,
        trials=shared_trials(learner, steps),
    )


def _differences(learner: Network, layers: Layers | None) -> Iterator[str]:
    settings = learner.settings
    if layers is None:
        yield _(
            "It has an output for each class that it meets, and just one for two, so it starts elsewhere."
        )
    if settings.optimiser == "adam":
        yield _("Its Adam adds ε before correcting for the start, not after.")
    if settings.l1:
        yield _("It has no L1 penalty.")
    if settings.l2 and len(learner.problem.train) % learner.batch:
        yield _("Its penalty weighs more in a short last batch.")
    if learner.net.descent.sums and len(learner.problem.train) % learner.batch:
        yield _("It averages a batch's gradients, so a short last batch weighs more.")
    if not learner.net.learns_bias:
        yield _("It always learns the biases.")
    if settings.activation == "step":
        yield _("It has no step function, so the sigmoid stands in for it.")
    if not learner.classifies and settings.output_activation != "linear":
        yield _("Its outputs are always linear.")


def as_model(estimator: Any, experiment: Experiment) -> Model:
    """From an MLP, or from a linear classifier as one layer."""
    learner = experiment.learner()
    assert isinstance(learner, Network)
    weights = [w.T for w in estimator.coefs_] if hasattr(estimator, "coefs_") else [estimator.coef_]
    biases = estimator.intercepts_ if hasattr(estimator, "coefs_") else [estimator.intercept_]
    *layers, last = [
        np.column_stack([w, np.broadcast_to(b, len(w))]) for w, b in zip(weights, biases, strict=True)
    ]
    if learner.outputs > 1 and not experiment.data.targets:
        whole = np.zeros((learner.outputs, last.shape[1]))
        whole[np.setdiff1d(range(learner.outputs), estimator.classes_), -1] = NEVER
        whole[estimator.classes_[-len(last) :]] = last
        last = whole
    parameters = np.concatenate([layer.ravel() for layer in (*layers, last)])
    return learner.with_parameters(parameters)
