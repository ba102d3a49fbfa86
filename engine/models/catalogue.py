"""The table of models. A model's own code loads only when it is used."""

import pkgutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.settings import MOST_CLASSES, Settings


@dataclass(frozen=True)
class ModelKind:
    title: str
    summary: str
    learner: str  # module:class
    settings: frozenset[str]  # those that apply, beside the ones that prepare the data
    family: str = "neuron"  # or network, or tree
    most_classes: int = 2
    defaults: Mapping[str, Any] = field(default_factory=dict, hash=False)  # where they are not Settings' own

    @property
    def is_loaded(self) -> bool:
        """Imported and compiled."""
        return self.learner.partition(":")[0] in sys.modules and self.learner_class().is_compiled()

    def learner_class(self) -> type[Learner]:
        found: type[Learner] = pkgutil.resolve_name(self.learner)
        return found


_DESCENT = frozenset(
    {"rate", "epochs", "steps", "init", "order", "batch", "bias", "l1", "l2", "degree", "terms"}
)
_OPTIMISERS = frozenset({"optimiser", "momentum"})
_NEURON = _DESCENT | {"tie", "threshold"}
_TREES = frozenset({"steps", "depth"})

MODELS: dict[str, ModelKind] = {
    "perceptron": ModelKind(
        N_("Perceptron"),
        N_("Moves the line only when a point is on the wrong side."),
        "neuronscope.engine.models.neuron.learner:Perceptron",
        _NEURON | {"convention", "pocket"},
    ),
    "adaline": ModelKind(
        N_("Adaline"),
        N_("Pulls the sum z towards the label, by the squared error."),
        "neuronscope.engine.models.neuron.learner:Adaline",
        _NEURON | _OPTIMISERS | {"convention"},
    ),
    "logistic": ModelKind(
        N_("Logistic"),
        N_("Turns the sum into a probability, and lowers the cross-entropy."),
        "neuronscope.engine.models.neuron.learner:Logistic",
        _NEURON | _OPTIMISERS | {"loss"},
    ),
    "svm": ModelKind(
        N_("Linear SVM"),
        N_("Pushes the line away from every point within its margin."),
        "neuronscope.engine.models.neuron.learner:SupportVectorMachine",
        _NEURON | _OPTIMISERS,
    ),
    "softmax": ModelKind(
        N_("Softmax"),
        N_("One sum for each class, turned into probabilities."),
        "neuronscope.engine.models.network.learner:Softmax",
        _DESCENT | _OPTIMISERS,
        "network",
        MOST_CLASSES,
    ),
    "network": ModelKind(
        N_("Network"),
        N_("Layers of neurons bend the boundary, by backpropagation."),
        "neuronscope.engine.models.network.learner:Network",
        _DESCENT | _OPTIMISERS | {"hidden", "activation", "loss"},
        "network",
        MOST_CLASSES,
        {"init": "random"},
    ),
    "tree": ModelKind(
        N_("Decision tree"),
        N_("Asks about one feature at a time. A step is a split."),
        "neuronscope.engine.models.trees.learner:DecisionTree",
        _TREES,
        "tree",
        MOST_CLASSES,
        {"steps": 100},
    ),
    "forest": ModelKind(
        N_("Random forest"),
        N_("Trees grown on random samples vote. A step is a tree."),
        "neuronscope.engine.models.trees.learner:Forest",
        _TREES,
        "tree",
        MOST_CLASSES,
        {"steps": 100},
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
