"""The table of models."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.adaline import Adaline
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.logistic import Logistic
from neuronscope.engine.models.network.learner import Network, Softmax
from neuronscope.engine.models.neuron.learner import Neuron, neuron_with
from neuronscope.engine.models.perceptron import Perceptron
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.settings import MOST_CLASSES, Settings
from neuronscope.engine.models.svm import SupportVectorMachine
from neuronscope.engine.models.trees.learner import DecisionTree, Forest


@dataclass(frozen=True)
class ModelKind:
    title: str
    summary: str
    learner: type[Learner]
    settings: frozenset[str]  # those that apply, beside the ones that prepare the data
    classes: range = range(2, 3)  # how many it suits
    defaults: Mapping[str, Any] = field(default_factory=dict, hash=False)  # where they are not Settings' own
    begins_without: tuple[str, ...] = ()  # settings that it does not take over from a model unlike it

    @property
    def rule(self) -> type[Rule] | None:
        return self.learner.rule_class if issubclass(self.learner, Neuron) else None

    @property
    def most_classes(self) -> int:
        return self.classes[-1]


_DESCENT = frozenset(
    {"rate", "epochs", "steps", "init", "order", "batch", "bias", "l1", "l2", "degree", "terms"}
)
_OPTIMISERS = frozenset({"optimiser", "momentum"})
NEURON_SETTINGS = _DESCENT | {"tie", "threshold"}
_TREES = frozenset({"steps", "depth"})
_ANY_CLASSES = range(2, MOST_CLASSES + 1)
_FEATURE_MAP = ("degree", "terms")  # a model that can bend its boundary should be seen to

MODELS: dict[str, ModelKind] = {
    "perceptron": ModelKind(
        N_("Perceptron"),
        N_("Moves the line only when a point is on the wrong side."),
        neuron_with(Perceptron),
        NEURON_SETTINGS | {"convention", "pocket"},
    ),
    "adaline": ModelKind(
        N_("Adaline"),
        N_("Pulls the sum z towards the label, by the squared error."),
        neuron_with(Adaline),
        NEURON_SETTINGS | _OPTIMISERS | {"convention"},
    ),
    "logistic": ModelKind(
        N_("Logistic"),
        N_("Turns the sum into a probability, and lowers the cross-entropy."),
        neuron_with(Logistic),
        NEURON_SETTINGS | _OPTIMISERS | {"loss"},
    ),
    "svm": ModelKind(
        N_("Linear SVM"),
        N_("Pushes the line away from every point within its margin."),
        neuron_with(SupportVectorMachine),
        NEURON_SETTINGS | _OPTIMISERS,
    ),
    "softmax": ModelKind(
        N_("Softmax"),
        N_("One sum for each class, turned into probabilities."),
        Softmax,
        _DESCENT | _OPTIMISERS,
        _ANY_CLASSES[1:],
        begins_without=_FEATURE_MAP,
    ),
    "network": ModelKind(
        N_("Network"),
        N_("Layers of neurons bend the boundary, by backpropagation."),
        Network,
        _DESCENT | _OPTIMISERS | {"hidden", "activation", "loss"},
        _ANY_CLASSES,
        {"init": "random"},
        _FEATURE_MAP,
    ),
    "tree": ModelKind(
        N_("Decision tree"),
        N_("Asks about one feature at a time. A step is a split."),
        DecisionTree,
        _TREES,
        _ANY_CLASSES,
        {"steps": 100},
        (*_FEATURE_MAP, "steps"),
    ),
    "forest": ModelKind(
        N_("Random forest"),
        N_("Trees grown on random samples vote. A step is a tree."),
        Forest,
        _TREES,
        _ANY_CLASSES,
        {"steps": 100},
        (*_FEATURE_MAP, "steps"),
    ),
}
MODEL_SETTINGS: frozenset[str] = frozenset().union(*(kind.settings for kind in MODELS.values()))


def model_kind(name: str) -> ModelKind:
    if name not in MODELS:
        raise InputError(
            _("There is no model “{name}”. The models are: {models}.").format(
                name=name, models=", ".join(MODELS)
            )
        )
    return MODELS[name]


def default_settings(model: str = Settings.model, **given: Any) -> Settings:
    """A model's own defaults, such as a network's random start, under whatever is given."""
    return Settings(**{**model_kind(model).defaults, **given, "model": model})
