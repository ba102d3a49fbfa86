"""Every view that can be chosen: its title, and the experiments that it suits."""

from collections.abc import Callable
from typing import NamedTuple

from neuronscope.engine.analysis.pictures import side_of
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.i18n import N_
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.views.base.view import Context, View


class Tab(NamedTuple):
    title: str
    below: str = ""  # what shows under it: loss, step or nothing
    suits: Callable[[Experiment], bool] = lambda experiment: True  # or else it is not offered


def family(learner: type[Learner]) -> Callable[[Experiment], bool]:
    return lambda experiment: issubclass(experiment.kind.learner, learner)


def has_pictures(experiment: Experiment) -> bool:
    return side_of(experiment.data) is not None


def has_classes(experiment: Experiment) -> bool:
    return bool(experiment.task.able(Classification))


NEURON = family(Neuron)

TABS = {
    "step": Tab(N_("This step"), "loss"),
    "neuron": Tab(N_("Neuron"), "step", NEURON),
    "network": Tab(N_("Network"), suits=family(Network)),
    "tree": Tab(N_("Tree"), suits=family(Trees)),
    "pictures": Tab(N_("Pictures"), suits=has_pictures),
    "weights": Tab(N_("Weights"), suits=NEURON),
    "results": Tab(N_("Results"), suits=has_classes),
    "loss": Tab(N_("Loss, enlarged")),
    "by-hand": Tab(N_("Be the learner"), suits=NEURON),
    "functions": Tab(N_("Functions"), suits=has_classes),
    "compare": Tab(N_("Compare"), "loss"),
    "scikit-learn": Tab(N_("scikit-learn"), suits=has_classes),
    "code": Tab(N_("Code")),
    "points": Tab(N_("Points")),
    "features": Tab(N_("Features")),
    "predict": Tab(N_("Predict")),
    "practice": Tab(N_("Practice"), suits=has_classes),
    "check": Tab(N_("Check my code"), suits=has_classes),
}


def build_view(key: str, context: Context) -> View:
    """A view is imported when it is first shown, so that it costs the launch nothing."""
    view: type[View]
    match key:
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
            from neuronscope.gui.views.results import ResultsView as view
        case "loss":
            from neuronscope.gui.views.loss import LossView as view
        case "by-hand":
            from neuronscope.gui.views.by_hand import ByHandView as view
        case "functions":
            from neuronscope.gui.views.functions.view import FunctionsView as view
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
        case "check":
            from neuronscope.gui.views.check import CheckView as view
    return view(context)
