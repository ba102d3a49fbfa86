"""The functions of a first course, as curves: activations, odds, and losses."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from neuronscope.engine.data.builtins import Recipe
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.training import neuron_loop
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Moment

Function = Callable[[float], float]


class Activation(NamedTuple):
    title: str
    value: Function
    slope: Function
    breaks_at_zero: bool = False


class MarginLoss(NamedTuple):
    title: str
    formula: str
    value: Function


class Sample(NamedTuple):
    z: float
    label: int
    margin: float  # 0 on the rule's own boundary, 1 at the target, negative on the wrong side


def sample_of(moment: Moment) -> Sample | None:
    """The sample whose arithmetic is on screen, if the model is a single neuron."""
    neuron, step = moment.model.learner, moment.shown
    if step is None or not isinstance(neuron, Neuron):
        return None
    z, label = float(step.record[0, neuron_loop.Z]), int(neuron.problem.train.y[step.rows[0]])
    z = 0.0 if abs(z) <= neuron.rule.tolerance else z
    return Sample(z, label, (2 * label - 1) * (z - neuron.own_threshold) / (1 - neuron.own_threshold))


@cache
def _rule(model: str, convention: str = "zero-one") -> neuron_loop.Rule:
    neuron = Experiment.of_builtin(Recipe("and"), model=model, convention=convention).learner()
    assert isinstance(neuron, Neuron)
    return neuron.rule


def sigmoid_slope(z: float) -> float:
    """σ(z)·(1 − σ(z)), in a form that keeps its digits when σ(z) rounds to 1."""
    return neuron_loop.sigmoid(z) * neuron_loop.sigmoid(-z)


def activations() -> list[Activation]:
    return [
        Activation(N_("step"), partial(neuron_loop.output, _rule("perceptron")), lambda z: 0.0, True),
        Activation(N_("sigmoid"), neuron_loop.sigmoid, sigmoid_slope),
        Activation(N_("tanh"), math.tanh, lambda z: 4 * sigmoid_slope(2 * z)),
        Activation(N_("ReLU"), lambda z: max(z, 0.0), lambda z: float(z > 0), True),
    ]


def probability(z: float) -> float:
    return neuron_loop.sigmoid(z)


def odds(z: float) -> float | None:
    """p / (1 − p) for p = σ(z); None when it is too large for a float."""
    return math.exp(z) if z < 709 else None


def logit(p: float) -> float:
    """The sigmoid's inverse.

    >>> round(logit(probability(1.5)), 12)
    1.5
    """
    if not 0 < p < 1:
        raise InputError(_("A probability here lies between 0 and 1, and is neither."))
    return math.log(p / (1 - p))


def log_loss(label: int, z: float) -> float:
    """−ln a for the second class and −ln(1 − a) for the first, where a = σ(z)."""
    return neuron_loop.loss(_rule("logistic"), label, z)


def margin_losses() -> dict[str, MarginLoss]:
    """By model. With a target of +1, the margin is z itself."""

    def of(model: str) -> Function:
        return partial(neuron_loop.loss, _rule(model, "plus-minus"), 1.0)

    return {
        "": MarginLoss(N_("Mistake"), "[m] < 0", of("perceptron")),
        "perceptron": MarginLoss(MODELS["perceptron"].title, "max(0, −[m])", lambda m: max(0.0, -m)),
        "adaline": MarginLoss(MODELS["adaline"].title, "(1 − [m])²", of("adaline")),
        "logistic": MarginLoss(MODELS["logistic"].title, "ln(1 + exp(−[m]))", of("logistic")),
        "svm": MarginLoss(MODELS["svm"].title, "max(0, 1 − [m])", of("svm")),
    }
