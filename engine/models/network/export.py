"""A network in the weights file, the table, the trace and the standalone predictor."""

import re
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Matrix, Vector
from neuronscope.engine.models.abilities import WeightTable
from neuronscope.engine.models.activations import STEP, TIE
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.network.layout import Weight, every_weight, is_bias
from neuronscope.engine.models.network.training import NetworkTraining

PREDICTOR = """\
# For each layer, a row for each neuron: its weights, and then its bias.
LAYERS = [
{layers}]


def weighted_sums(X, layer):
    # X @ weights.T + biases, added from left to right, so that a tie falls as in Neuronscope.
    return sum(np.outer(X[:, j], layer[:, j]) for j in range(X.shape[1])) + layer[:, -1]
{activate}

def {function}(X):
{hidden}    z = weighted_sums(X, LAYERS[-1])
    return {decision}
"""
ACTIVATE = """

def activate(z):
    return {formula}
"""
HIDDEN = """\
    for layer in LAYERS[:-1]:
        X = np.vectorize(activate, otypes=[float])(weighted_sums(X, layer))
"""


def predictor_source(network: NetworkTraining, state: Vector) -> str:
    layers = network.layers(network.parameters(state))
    return PREDICTOR.format(
        layers="".join(
            "    np.array([\n" + "".join(f"        {row!r},\n" for row in layer.tolist()) + "    ]),\n"
            for layer in layers
        ),
        activate=ACTIVATE.format(formula=network.activation.exact_code) if network.hidden else "",
        hidden=HIDDEN if network.hidden else "",
        function="classify" if network.classifies else "estimate",
        decision=decision(network),
    )


def decision(network: NetworkTraining) -> str:
    """Source for the predictions, from the last layer's z."""
    if not network.classifies:
        return re.sub(r"\bz\b", "z[:, 0]" if network.outputs == 1 else "z", network.output.formula.code)
    if network.output is STEP:
        snapped = f"np.where(abs(z) < {TIE}, 0, z).argmax(axis=1)"
        return f"(z[:, 0] > -{TIE}).astype(int)" if network.outputs == 1 else snapped
    return "(z[:, 0] >= 0).astype(int)" if network.outputs == 1 else "z.argmax(axis=1)"


def _in_own_units(network: NetworkTraining, state: Vector) -> list[Matrix]:
    """The layers, with any scaling folded into the first."""
    layers = network.layers(network.parameters(state).copy())
    if scaling := network.problem.scaling:
        layers[0][:, :-1] /= scaling.std
        layers[0][:, -1] -= layers[0][:, :-1] @ scaling.mean
    return layers


def _keys(layer: Matrix) -> dict[str, Any]:
    return {"weights": layer[:, :-1].tolist(), "bias": layer[:, -1].tolist()}


def exported(network: NetworkTraining, state: Vector) -> dict[str, Any]:
    layers, scaling = _in_own_units(network, state), network.problem.scaling
    trained = _keys(network.layers(network.parameters(state))[0])
    scaled = {"scaling": scaling and scaling.described() | trained}
    if network.net.softmax and not network.hidden:
        return _keys(layers[0]) | scaled
    names = [network.settings.activation] * len(network.hidden) + [network.output_name]
    described = [_keys(layer) | {"activation": name} for layer, name in zip(layers, names, strict=True)]
    return {"layers": described} | scaled


def _term(network: NetworkTraining, weight: Weight) -> str:
    """w2_1_3 is layer 2's weight into its neuron 1 from neuron 3 below. One layer alone has no number."""
    place = f"{weight.layer}_" * (network.depth > 1) + str(weight.neuron + 1)
    return f"b{place}" if is_bias(network.sizes, weight) else f"w{place}_{weight.source + 1}"


def _unit_name(network: NetworkTraining, layer: int, index: int) -> str:
    if layer == 0:
        return network.problem.input_names[index]
    if layer < network.depth:
        return f"a{layer}_{index + 1}"
    return network.task.output_names(network.outputs)[index]


def weight_table(network: NetworkTraining, state: Vector, *, in_full: bool = False) -> WeightTable:
    values = np.concatenate([layer.ravel() for layer in _in_own_units(network, state)]).tolist()
    table = []
    for weight, value in zip(every_weight(network.sizes), values, strict=True):
        layer, neuron, source = weight
        origin = "bias" if is_bias(network.sizes, weight) else _unit_name(network, layer - 1, source)
        table.append((_term(network, weight), f"{origin} -> {_unit_name(network, layer, neuron)}", value))
    return table


def trace_columns(network: NetworkTraining) -> list[str]:
    weights = [_term(network, weight) for weight in every_weight(network.sizes)]
    if network.batch > 1:
        return ["mean_z", "mean_output", "mean_error", *weights]
    several = not network.classifies and network.outputs > 1
    targets = [f"y{k + 1}" for k in range(network.outputs)] if several else ["y"]
    return [*(f"x{j + 1}" for j in range(network.sizes[0])), *targets, "z", "output", "error", *weights]


def trace_values(network: NetworkTraining, step: Step) -> list[float]:
    weights = network.parameters(step.after.state).tolist()
    notes = network.parts_of(step.record).notes
    if network.batch > 1:
        return [*notes[: len(step.rows)].mean(axis=0).tolist(), *weights]
    train, row = network.problem.train, step.rows[0]
    y = np.ravel(train.y[row]).astype(float)
    return [*train.X[row].tolist(), *y.tolist(), *notes[0].tolist(), *weights]
