"""Which experiments can be followed by hand, and by what method."""

from typing import Any

from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.method import Method
from neuronscope.engine.teaching.network_method import NetworkMethod
from neuronscope.engine.teaching.neuron_method import NeuronMethod

MOST_NETWORK_WEIGHTS = 100  # a method is plain Python
_SHARED = ("model", "rate", "bias", "l1", "l2", "reduce", "half", "loss")
_PLAIN = {"rate", "epochs", "steps", "init", "order", "batch", "convention", "tie", "bias", "threshold"}
_PLAIN |= {"reduce", "half", "momentum"}  # the last is turned on by the optimiser
_LAYERS = {"hidden", "activation", "output_activation", "freeze_bias", "loss"}
PENALTIES = {"l1", "l2"}
_FOLLOWED = PENALTIES | {"degree", "terms", "pocket"}


def has_layers(experiment: Experiment) -> bool:
    return issubclass(experiment.kind.learner, Network)


def further_options(experiment: Experiment) -> set[str]:
    """The settings in use that add to the plain rule."""
    names = experiment.kind.settings - experiment.ignores - _PLAIN
    names -= _LAYERS if has_layers(experiment) else set()
    return {name for name in names if getattr(experiment.settings, name) != SETTINGS[name].default}


def has_method(experiment: Experiment) -> bool:
    """Whether a `Method` can take this experiment's steps."""
    if not further_options(experiment) <= _FOLLOWED:
        return False
    if has_layers(experiment) and (network := experiment.learner().able(Network)):
        return network.net.parameters <= MOST_NETWORK_WEIGHTS
    return experiment.kind.rule is not None


def method_of(learner: Learner) -> Method:
    settings = learner.settings
    shared: dict[str, Any] = {name: getattr(settings, name) for name in _SHARED}
    if network := learner.able(Network):
        shared |= {
            "bias": network.net.learns_bias,
            "loss": "squared" if network.net.squared else "cross-entropy",
        }
        return NetworkMethod(
            **shared,
            sizes=network.sizes,
            hidden_function=network.activation.number,
            last_function=network.output.number,
            classifies=network.classifies,
        )
    neuron = learner.able(Neuron)
    assert neuron
    return NeuronMethod(
        **shared, convention=settings.convention, tie=settings.tie, tolerance=neuron.rule.tolerance
    )
