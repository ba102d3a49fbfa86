"""Every view that can be chosen: its title, its purpose, and the experiments that it suits."""

from collections.abc import Callable
from typing import NamedTuple

from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.pixels import side_of
from neuronscope.engine.i18n import N_
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.views.base.view import Context, View


class Tab(NamedTuple):
    title: str
    group: str  # of GROUPS
    line: str  # what it is for, in the picker
    suits: Callable[[Experiment], bool] = lambda experiment: True  # or else it is not offered
    is_tall: bool = False  # it takes more of the side column


def family(learner: type[Learner]) -> Callable[[Experiment], bool]:
    return lambda experiment: issubclass(experiment.kind.learner, learner)


def has_pictures(experiment: Experiment) -> bool:
    return side_of(experiment.data) is not None


def has_classes(experiment: Experiment) -> bool:
    return bool(experiment.task.able(Classification))


def is_own_run(experiment: Experiment) -> bool:
    """A view that trains again by itself would pass that run off as a recorded program's."""
    return not experiment.recorded


NEURON = family(Neuron)

GROUPS = {
    "data": N_("The data"),
    "model": N_("The model"),
    "learning": N_("How it learns"),
    "judging": N_("How well it does"),
}

# The first few that suit are the side slot's tabs. Each has a picture in resources/icons/views.toml.
TABS = {
    "plane": Tab(N_("Plane"), "data", N_("The points, and what the model makes of them")),
    "step": Tab(N_("This step"), "learning", N_("The arithmetic, with this sample's numbers")),
    "neuron": Tab(N_("Neuron"), "model", N_("One step on a diagram, forward and back"), NEURON),
    "network": Tab(
        N_("Network"),
        "model",
        N_("Every neuron's output, and each weight's chain rule"),
        family(Network),
        is_tall=True,
    ),
    "tree": Tab(N_("Tree"), "model", N_("The questions, split by split"), family(Trees), is_tall=True),
    "pictures": Tab(
        N_("Pictures"),
        "data",
        N_("The sample, a pad to draw on, and the weights"),
        has_pictures,
        is_tall=True,
    ),
    "weights": Tab(
        N_("Weights"), "learning", N_("Their path over the loss, and their history"), NEURON, is_tall=True
    ),
    "results": Tab(N_("Results"), "judging", N_("The scores, and where the mistakes are"), is_tall=True),
    "mistakes": Tab(
        N_("Mistakes"),
        "judging",
        N_("The pictures that it gets most wrong"),
        lambda experiment: has_pictures(experiment) and has_classes(experiment),
        is_tall=True,
    ),
    "loss": Tab(N_("Loss"), "learning", N_("How the whole run went, epoch by epoch")),
    "by-hand": Tab(
        N_("Be the learner"),
        "learning",
        N_("Set the weights by hand, and watch the loss"),
        NEURON,
        is_tall=True,
    ),
    "functions": Tab(
        N_("Functions"), "model", N_("Activations and losses, with their slopes"), has_classes, is_tall=True
    ),
    "validation": Tab(
        N_("Validation"),
        "judging",
        N_("The error against a setting, to choose it by"),
        is_own_run,
        is_tall=True,
    ),
    "compare": Tab(N_("Compare"), "judging", N_("Pin runs, and see what differs")),
    "scikit-learn": Tab(
        N_("scikit-learn"), "judging", N_("The library's fit, beside this run's"), is_own_run, is_tall=True
    ),
    "code": Tab(N_("Code"), "model", N_("This experiment as a NumPy program"), is_own_run, is_tall=True),
    "points": Tab(N_("Points"), "data", N_("Every row, in a table that you can edit"), is_tall=True),
    "features": Tab(N_("Features"), "data", N_("Choose the columns that the model sees"), is_tall=True),
    "predict": Tab(N_("Predict"), "data", N_("Type a new sample, and get its prediction"), is_tall=True),
    "practice": Tab(
        N_("Practice"), "learning", N_("Work out a step, and have it marked"), is_own_run, is_tall=True
    ),
    "source": Tab(
        N_("My source"), "judging", N_("Your own program, with its variables at this step"), is_tall=True
    ),
    "check": Tab(
        N_("Check my code"),
        "judging",
        N_("Where your program's numbers first differ"),
        is_own_run,
        is_tall=True,
    ),
}


def build_view(key: str, context: Context) -> View:
    """A view is imported when it is first shown, so that it costs the launch nothing."""
    view: type[View]
    match key:
        case "plane":
            from neuronscope.gui.views.plane import PlaneView as view
        case "step":
            from neuronscope.gui.views.step import StepView as view
        case "neuron":
            from neuronscope.gui.views.neuron import NeuronView as view
        case "network":
            from neuronscope.gui.views.network import NetworkView as view
        case "tree":
            from neuronscope.gui.views.tree import TreeView as view
        case "pictures":
            from neuronscope.gui.views.pictures import PicturesView as view
        case "weights":
            from neuronscope.gui.views.weights.view import WeightsView as view
        case "results":
            from neuronscope.gui.views.results.view import ResultsView as view
        case "mistakes":
            from neuronscope.gui.views.mistakes import MistakesView as view
        case "loss":
            from neuronscope.gui.views.loss import LossView as view
        case "by-hand":
            from neuronscope.gui.views.by_hand import ByHandView as view
        case "functions":
            from neuronscope.gui.views.functions.view import FunctionsView as view
        case "validation":
            from neuronscope.gui.views.validation import ValidationView as view
        case "compare":
            from neuronscope.gui.views.compare import CompareView as view
        case "scikit-learn":
            from neuronscope.gui.views.peers import PeersView as view
        case "code":
            from neuronscope.gui.views.code import CodeView as view
        case "points":
            from neuronscope.gui.views.points.view import PointsView as view
        case "features":
            from neuronscope.gui.views.features import FeaturesView as view
        case "predict":
            from neuronscope.gui.views.predict import PredictView as view
        case "practice":
            from neuronscope.gui.views.practice import PracticeView as view
        case "source":
            from neuronscope.gui.views.source import SourceView as view
        case "check":
            from neuronscope.gui.views.check import CheckView as view
    return view(context)
