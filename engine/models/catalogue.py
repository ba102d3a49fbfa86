"""The table of models."""

from dataclasses import dataclass
from functools import cached_property

from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.adaline import Adaline
from neuronscope.engine.models.declaring import Trait
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.linear import LinearRegression
from neuronscope.engine.models.logistic import Logistic
from neuronscope.engine.models.network.learner import Network, Softmax
from neuronscope.engine.models.neuron.learner import Neuron, neuron_with
from neuronscope.engine.models.perceptron import Perceptron
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.settings import MOST_CLASSES, SETTINGS, Settings
from neuronscope.engine.models.svm import SupportVectorMachine
from neuronscope.engine.models.trees.learner import DecisionTree, Forest


@dataclass(frozen=True)
class ModelKind:
    title: str
    summary: str
    learner: type[Learner]
    traits: Trait
    classes: range = range(2, 3)  # how many it suits
    begins_without: tuple[str, ...] = ()  # settings that it does not take over from a model unlike it
    most_targets: int = 0  # the numbers that it can predict at once
    twin: str = ""  # the model that is the same rule, for the other task

    def suits(self, data: Dataset) -> bool:
        return len(data.targets) <= self.most_targets if data.targets else bool(self.classes)

    @cached_property
    def settings(self) -> frozenset[str]:
        """Those that apply, beside the ones that every model takes."""
        return frozenset(name for name, each in SETTINGS.items() if each.takers and each.takers & self.traits)

    def ignores(self, settings: Settings, data: Dataset) -> frozenset[str]:
        """The settings that it does not take, or not with this loss or these targets."""
        idle = {name for name, each in SETTINGS.items() if each.takers} - self.settings
        idle |= {"criterion", "loss"} if data.targets else {"output_activation"}
        is_squared = data.targets or ("loss" not in idle and settings.loss == "squared")
        if not (self.rule.under(settings).is_squared if self.rule else is_squared):
            idle.add("half")
        return frozenset(idle)

    @property
    def length(self) -> str:
        """The setting in which its runs are measured."""
        return "epochs" if "epochs" in self.settings else "steps"

    @property
    def rule(self) -> type[Rule] | None:
        return self.learner.rule_class if issubclass(self.learner, Neuron) else None

    @property
    def most_classes(self) -> int:
        return max(self.classes, default=0)


NEURON = Trait.DESCENT | Trait.NEURON
_ANY_CLASSES = range(2, MOST_CLASSES + 1)
_FEATURE_MAP = ("degree", "terms")  # a model that can bend its boundary should be seen to

MODELS: dict[str, ModelKind] = {
    "perceptron": ModelKind(
        N_("Perceptron"),
        N_("Moves the line only when a point is on the wrong side."),
        neuron_with(Perceptron),
        NEURON | Trait.TARGETS | Trait.POCKET,
    ),
    "adaline": ModelKind(
        N_("Adaline"),
        N_("Pulls the sum z towards the label, by the squared error."),
        neuron_with(Adaline),
        NEURON | Trait.GRADIENT | Trait.TARGETS,
        twin="linear",
    ),
    "logistic": ModelKind(
        N_("Logistic"),
        N_("Turns the sum into a probability, and lowers the cross-entropy."),
        neuron_with(Logistic),
        NEURON | Trait.GRADIENT | Trait.SIGMOID,
    ),
    "linear": ModelKind(
        N_("Linear regression"),
        N_("Fits a line to numbers, by the squared error."),
        neuron_with(LinearRegression),
        Trait.DESCENT | Trait.GRADIENT,
        classes=range(0),
        most_targets=1,
        twin="adaline",
    ),
    "svm": ModelKind(
        N_("Linear SVM"),
        N_("Pushes the line away from every point within its margin."),
        neuron_with(SupportVectorMachine),
        NEURON | Trait.GRADIENT,
    ),
    "softmax": ModelKind(
        N_("Softmax"),
        N_("One sum for each class, turned into probabilities."),
        Softmax,
        Trait.DESCENT | Trait.GRADIENT,
        _ANY_CLASSES[1:],
        _FEATURE_MAP,
    ),
    "network": ModelKind(
        N_("Network"),
        N_("Layers of neurons learn curves, by backpropagation."),
        Network,
        Trait.DESCENT | Trait.GRADIENT | Trait.LAYERS | Trait.SIGMOID,
        _ANY_CLASSES,
        _FEATURE_MAP,
        most_targets=10,
    ),
    "tree": ModelKind(
        N_("Decision tree"),
        N_("Asks about one feature at a time. A step is a split."),
        DecisionTree,
        Trait.TREES,
        _ANY_CLASSES,
        _FEATURE_MAP,
        most_targets=1,
    ),
    "forest": ModelKind(
        N_("Random forest"),
        N_("Averages trees grown on random samples. A step is a tree."),
        Forest,
        Trait.TREES,
        _ANY_CLASSES,
        _FEATURE_MAP,
        most_targets=1,
    ),
}


def models_for(data: Dataset) -> list[str]:
    return [name for name, kind in MODELS.items() if kind.suits(data)]


def nearest_model(name: str, data: Dataset) -> str:
    """This one if it suits the data; or else its twin, or the simplest that does."""
    suited = models_for(data)
    return next((each for each in (name, model_kind(name).twin, *suited) if each in suited), name)


def model_kind(name: str) -> ModelKind:
    if name not in MODELS:
        raise InputError(
            _("There is no model “{name}”. The models are: {models}.").format(
                name=name, models=", ".join(MODELS)
            )
        )
    return MODELS[name]
