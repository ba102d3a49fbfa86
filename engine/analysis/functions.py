"""The functions of a first course, as curves: activations, odds, and losses."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.activations import RELU, activate, sigmoid, slope, tanh
from neuronscope.engine.models.adaline import Adaline
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.logistic import Logistic, SigmoidNeuron
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.neuron.working import Working
from neuronscope.engine.models.perceptron import MarginPerceptron, Perceptron
from neuronscope.engine.models.svm import SupportVectorMachine
from neuronscope.engine.runs.timeline import Moment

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
    neuron, step = moment.model.learner.able(Neuron), moment.shown
    if step is None or neuron is None:
        return None
    sample, middle = Working(neuron, step), neuron.rule.threshold
    return Sample(sample.z, sample.label, (2 * sample.label - 1) * (sample.z - middle) / (1 - middle))


sigmoid_slope = Logistic().output_slope


def activations() -> list[Activation]:
    return [
        Activation(N_("step"), Perceptron().output, Perceptron().output_slope, True),
        Activation(N_("sigmoid"), sigmoid, sigmoid_slope),
        Activation(N_("tanh"), tanh, lambda z: 4 * sigmoid_slope(2 * z)),
        Activation(N_("ReLU"), partial(activate, RELU.number), partial(slope, RELU.number), True),
    ]


def gives_probability(learner: Learner) -> bool:
    """Whether its output is `sigmoid(z)`."""
    neuron = learner.able(Neuron)
    return bool(neuron and isinstance(neuron.rule, SigmoidNeuron))


def odds(z: float) -> float | None:
    """p / (1 − p) for p = σ(z); None when it is too large for a float."""
    return math.exp(z) if z < 709 else None


def logit(p: float) -> float:
    """The sigmoid's inverse.

    >>> round(logit(sigmoid(1.5)), 12)
    1.5
    """
    if not 0 < p < 1:
        raise InputError(_("A probability here lies between 0 and 1, and is neither."))
    return math.log(p / (1 - p))


def log_loss(label: int, z: float) -> float:
    """−ln a for the second class and −ln(1 − a) for the first, where a = σ(z)."""
    return Logistic().loss(label, z)


def margin_losses() -> dict[str, MarginLoss]:
    """By model. With a target of +1, the margin is z itself."""
    mistake = MarginLoss(N_("Mistake"), "[m] < 0", partial(Perceptron(low=-1.0).loss, 1.0))
    rules = {
        "perceptron": ("max(0, −[m])", MarginPerceptron(low=-1.0).descended),
        "adaline": ("(1 − [m])²", Adaline().loss),
        "logistic": ("ln(1 + exp(−[m]))", Logistic().loss),
        "svm": ("max(0, 1 − [m])", SupportVectorMachine().loss),
    }
    return {"": mistake} | {
        model: MarginLoss(MODELS[model].title, text, partial(loss, 1.0))
        for model, (text, loss) in rules.items()
    }
