"""The ways in which a log's columns may stand for a network's layers."""

import re
from itertools import islice, pairwise, product

import numpy as np

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.teaching.checking.layouts import Layout
from neuronscope.engine.teaching.checking.log import Log, LogColumn
from neuronscope.engine.teaching.checking.names import is_old, role_of, spelt

MOST_ORIENTATIONS = 8


def network_layouts(log: Log, network: Network) -> list[Layout]:
    """A matrix may have a row for each neuron, as in W·x, or a column, as in x·W."""
    shapes = list(pairwise(network.sizes))
    weights = _in_order(log, "weight")
    if len(weights) != sum(inputs * neurons for inputs, neurons in shapes):
        return []
    biases = _biases(log, network)
    if len(biases) != sum(network.sizes[1:]):
        return []
    if len({column.name for column in weights}) != len(shapes):  # so which weight is which is a guess
        weights = [column._replace(name="") for column in weights]
    can_turn = [min(shape) > 1 for shape in shapes]
    orientations = [(False,) * len(shapes), tuple(can_turn)]
    orientations += product(*({False, turns} for turns in can_turn))
    layouts = []
    for turned in list(dict.fromkeys(orientations))[:MOST_ORIENTATIONS]:
        columns, unused_weights, unused_biases = [], iter(weights), iter(biases)
        for (inputs, neurons), is_turned in zip(shapes, turned, strict=True):
            matrix = list(islice(unused_weights, inputs * neurons))
            for k in range(neurons):
                columns += matrix[k::neurons] if is_turned else matrix[k * inputs : (k + 1) * inputs]
                columns.append(next(unused_biases))
        note = _("Matrices are read with a column for each neuron: {names}.").format(
            names=", ".join(f"W{layer}" for layer, is_turned in enumerate(turned, 1) if is_turned)
        )
        layouts.append(Layout(columns, note * any(turned), turned))
    return layouts


def no_layers(log: Log, network: Network) -> InputError:
    layers = enumerate(pairwise(network.sizes), 1)
    wanted = ", ".join(f"W{n} ({neurons}×{inputs}), b{n} ({neurons})" for n, (inputs, neurons) in layers)
    text = _(
        "This network's weights were not found in {name}. It needs {wanted}, in either orientation. "
        "Print each by its name, as in “W1 = [[0.1 0.2] [0.3 0.4]]”."
    )
    return InputError(text.format(name=log.name, wanted=wanted))


def _in_order(log: Log, role: str) -> list[LogColumn]:
    """By the numbers in their names, of which the first is taken for the layer's."""
    found = []
    for column in log.columns:
        name = column.name.removesuffix(" list")
        if role_of(name)[0] == role and not is_old(name):
            numbers = re.findall("[0-9]+", name) or re.findall("[0-9]+", spelt(name))
            found.append((list(map(int, numbers)), column))
    return [column for _numbers, column in sorted(found, key=lambda pair: pair[0])]


def _biases(log: Log, network: Network) -> list[LogColumn]:
    """Biases that never move may be logged once for each layer or, if they are known, not at all."""
    logged, settings = _in_order(log, "bias"), network.settings
    if network.net.learns_bias:
        return logged
    if len(logged) == network.depth:
        return [
            bias for bias, neurons in zip(logged, network.sizes[1:], strict=True) for _k in range(neurons)
        ]
    if logged or (settings.bias and isinstance(settings.init, str)):
        return logged
    starts = np.concatenate([layer[:, -1] for layer in network.layers(network.starting_weights)])
    return [LogColumn("b", np.full(len(log.lines), start), []) for start in starts]
