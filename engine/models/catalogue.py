"""The table of models. A model's own code loads only when it is used."""

import pkgutil
from dataclasses import dataclass

from engine.errors import InputError
from engine.i18n import N_, _
from engine.models.learner import Learner


@dataclass(frozen=True)
class ModelKind:
    title: str
    summary: str
    learner: str  # module:class
    settings: frozenset[str]  # those that apply, beside the ones that prepare the data

    def learner_class(self) -> type[Learner]:
        found: type[Learner] = pkgutil.resolve_name(self.learner)
        return found


_NEURON = frozenset({"rate", "epochs", "steps", "init", "order", "batch", "tie", "bias", "threshold"})

MODELS: dict[str, ModelKind] = {
    "perceptron": ModelKind(
        N_("Perceptron"),
        N_("Moves the line only when a point is on the wrong side."),
        "engine.models.neuron.learner:Perceptron",
        _NEURON | {"convention"},
    ),
    "adaline": ModelKind(
        N_("Adaline"),
        N_("Pulls the sum z towards the label, by the squared error."),
        "engine.models.neuron.learner:Adaline",
        _NEURON | {"convention"},
    ),
    "logistic": ModelKind(
        N_("Logistic"),
        N_("Turns the sum into a probability, and lowers the cross-entropy."),
        "engine.models.neuron.learner:Logistic",
        _NEURON,
    ),
}


def model_kind(name: str) -> ModelKind:
    if name not in MODELS:
        raise InputError(
            _("There is no model “{name}”. The models are: {models}.").format(
                name=name, models=", ".join(MODELS)
            )
        )
    return MODELS[name]
