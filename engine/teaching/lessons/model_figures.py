"""The figures inside a network of pencil size, and at the root of a tree."""

from functools import partial
from itertools import product

from neuronscope.engine.analysis.network_survey import Surveyor
from neuronscope.engine.models.network.layout import Weight
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.trees.growing import GrowingTree
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.lessons.figure import Figure

PLACES = (1, 2, 3)  # the layers, neurons and sources that have names, counted from 1 as on screen


def _signal(kind: str, layer: int, neuron: int, moment: Moment) -> float | None:
    """Of a step on one sample."""
    network, step = moment.model.learner, moment.shown
    if not (isinstance(network, Network) and step and len(step.rows) == 1):
        return None
    if not network.has(Weight(layer, neuron - 1, 0)):
        return None
    return float(getattr(network.signals(step), kind)[layer][neuron - 1])


def _weight(layer: int, neuron: int, source: int | None, moment: Moment) -> float | None:
    """With no source, the bias."""
    network = moment.model.learner
    if not (isinstance(network, Network) and network.has(Weight(layer, neuron - 1, source or 0))):
        return None
    row = network.layers(moment.model.parameters)[layer - 1][neuron - 1]
    return float(row[source - 1 if source else -1])


def _by_weight(layer: int, neuron: int, source: int, moment: Moment) -> float | None:
    network, step, delta = moment.model.learner, moment.shown, _signal("delta", layer, neuron, moment)
    if not (isinstance(network, Network) and step) or delta is None:
        return None
    inputs = network.signals(step).a[layer - 1]
    return delta * float(inputs[source - 1]) if source <= len(inputs) else None


def _target(place: int, moment: Moment) -> float | None:
    network, step = moment.model.learner, moment.shown
    if not (isinstance(network, Network) and step and len(step.rows) == 1 and place <= network.outputs):
        return None
    return float(network.Y[step.rows[0], place - 1])


def _layer_gradient(place: int, moment: Moment) -> float | None:
    """As the Network view's bars have it."""
    network = moment.model.learner
    if not (isinstance(network, Network) and moment.train):
        return None
    return Surveyor(network, 1).survey(network, moment.model.state).gradients[place]


def _impurity(moment: Moment) -> float | None:
    trees = moment.model.learner
    return (
        trees.criterion.of(trees.problem.train.y) if isinstance(trees, GrowingTree) and moment.train else None
    )


def _gain(moment: Moment) -> float | None:
    trees, before = moment.model.learner, _impurity(moment)
    if not (isinstance(trees, GrowingTree) and moment.step) or before is None:
        return None
    tree, y = trees.trees(moment.model.state)[0], trees.problem.train.y
    sides = (y[tree.rows_at(node, trees.questions.inputs)] for node in (1, 2))
    return before - sum(len(side) * trees.criterion.of(side) for side in sides) / len(y)


MODEL_FIGURES = {
    **{
        f"{kind}{layer}_{neuron}": Figure(partial(_signal, kind, layer, neuron))
        for kind, layer, neuron in product(("z", "a", "delta"), PLACES, PLACES)
    },
    **{
        f"b{layer}_{neuron}": Figure(partial(_weight, layer, neuron, None))
        for layer, neuron in product(PLACES, PLACES)
    },
    **{
        f"{name}{layer}_{neuron}_{source}": Figure(partial(read, layer, neuron, source))
        for name, read in (("w", _weight), ("dL_dw", _by_weight))
        for layer, neuron, source in product(PLACES, repeat=3)
    },
    **{f"y{place}": Figure(partial(_target, place)) for place in PLACES},
    "first_layer_gradient": Figure(partial(_layer_gradient, 0)),
    "last_layer_gradient": Figure(partial(_layer_gradient, -1)),
    "root_impurity": Figure(_impurity),
    "root_gain": Figure(_gain),
}
