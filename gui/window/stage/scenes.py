"""Which view stands in which slot: the main one, the side, the one below that, and a fourth."""

from collections.abc import Sequence
from typing import NamedTuple

from neuronscope.engine.data.pixels import are_pixels
from neuronscope.engine.i18n import N_
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.window.view_table import TABS

MAIN, SIDE, BELOW, FOURTH = range(4)
DIAGRAM = "network tree neuron"
DATA = "pictures plane"
WORKED_ROWS = 2  # so few are a worked example, whose arithmetic says more than its plane
STAND_INS = (*DIAGRAM.split(), "step", "plane", "loss", "points", "features")

# A scene's name, or the views that the user chose. Anything else stands for the suggested scene.
Choice = str | list[str]


class Scene(NamedTuple):
    title: str
    purpose: str
    slots: tuple[str, ...]  # each takes the first of its views that suits and has no slot yet


SCENES = {
    "step-by-step": Scene(
        N_("Step by step"), N_("The data, one step's arithmetic and the loss"), (DATA, "step", "loss")
    ),
    "gradient-descent": Scene(
        N_("Gradient descent"),
        N_("The path of the weights, beside the data and the loss"),
        (f"weights {DIAGRAM}", DATA, "loss", "step"),
    ),
    "backpropagation": Scene(
        N_("Backpropagation"),
        N_("The model's diagram, large, with what it computes"),
        (DIAGRAM, "step", "loss", DATA),
    ),
    "evaluate": Scene(
        N_("Evaluate"),
        N_("The scores and the mistakes, on training and test rows"),
        ("results predict", DATA, "loss", "points"),
    ),
    "choose": Scene(
        N_("Choose a model"),
        N_("The error against a setting, beside the run that it opens"),
        ("validation", DATA, "loss", "results"),
    ),
    "compare": Scene(
        N_("Compare"), N_("Several runs under one cursor"), ("plane", "compare", "loss", "scikit-learn")
    ),
    "my-program": Scene(
        N_("My program"),
        N_("Your own source, and its line beside the right one"),
        ("source", f"check {DATA}", "loss", "step"),
    ),
    "pictures": Scene(
        N_("Pictures"),
        N_("A pad to draw on, the weights as pictures, and the worst mistakes"),
        (DATA, "mistakes results", "loss", "step"),
    ),
}


def suggested(experiment: Experiment) -> str:
    if experiment.recorded:
        return "my-program"
    if len(experiment.classes) > 2 and are_pixels(experiment.data):
        return "pictures"
    if not experiment.uses("hidden"):
        return "step-by-step"
    return "backpropagation" if 0 < len(experiment.data.X) <= WORKED_ROWS else "gradient-descent"


def views_of(choice: object, experiment: Experiment) -> list[str]:
    """Three or four different views that suit. One that does not has a stand-in, until it suits again."""
    if isinstance(choice, list) and len(choice) in (3, 4):
        slots: Sequence[str] = [str(key) for key in choice]
    else:
        slots = SCENES.get(str(choice), SCENES[suggested(experiment)]).slots
    free = [key for key, tab in TABS.items() if tab.suits(experiment)]
    if not isinstance(choice, list) and "pictures" in free and experiment.data.X[:100].min(initial=0) < 0:
        free.remove("pictures")  # a square number of columns, but hardly of pixels

    def take(wanted: Sequence[str]) -> str:
        key = next((key for key in wanted if key in free), "")
        if key:
            free.remove(key)
        return key

    return [key or take(STAND_INS) for key in [take(slot.split()) for slot in slots]]


def scene_of(choice: object, experiment: Experiment) -> str:
    """The name of the scene on the stage, or nothing if the views are the user's own choice."""
    if isinstance(choice, list):
        return ""
    return str(choice) if str(choice) in SCENES else suggested(experiment)


def with_view(views: Sequence[str], slot: int, key: str) -> list[str]:
    """A view that already has a slot changes places with the one that it replaces."""
    return [key if place == slot else views[slot] if old == key else old for place, old in enumerate(views)]


def place_for(views: Sequence[str], key: str) -> int:
    """Where it is, or else the side slot, unless the plane stands there."""
    return views.index(key) if key in views else MAIN if views[SIDE] == "plane" else SIDE


def including(views: Sequence[str], key: str) -> list[str]:
    return with_view(views, place_for(views, key), key)


def around(key: str) -> Choice:
    """The stage for a page that names one view. It adds no arithmetic, which might be the page's answer."""
    return ["plane", "step" if key == "plane" else key, "features" if key == "loss" else "loss"]
