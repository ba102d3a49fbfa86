"""A log that a program kept in a list, and did not print."""

from collections.abc import Mapping, Sequence, Sized
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.tables import limits, memory
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.teaching.checking.log import Log, LogColumn, spread_names

NAME = "history"
Parts = list[tuple[str, Floats]]  # by name, with a row for each entry


def kept_logs(history: Any, learner: Learner) -> list[Log]:
    """The ways to read it, likeliest first.

    An entry is a list of weights, a loss, a tuple such as (w, b), or a dict. Or the whole is a table.
    """
    if not hasattr(history, "keys"):
        history = list(history) if np.iterable(history) else []
    if not len(history):
        raise InputError(_("The history is empty. Append the weights to it after each step."))
    if isinstance(history, list) and all(isinstance(entry, Mapping) for entry in history):
        history = {key: [entry.get(key) for entry in history] for key in history[-1]}
    if getattr(history, "ndim", 2) == 2 and hasattr(history, "keys"):
        if not all(isinstance(cells, Sized) and len(cells) for _key, cells in history.items()):
            raise _uneven()
        named = [(key if isinstance(key, str) else "", list(cells)) for key, cells in history.items()]
        readings = [[(name, _numbers(cells)) for name, cells in named if not isinstance(cells[0], str)]]
    else:
        entries = list(history)
        values, sizes = _numbers(entries), [np.size(leaf) for leaf in _leaves(entries[0])]
        network = learner.able(Network)
        readings = _as_layers(values, sizes, network) if network else _as_neuron(values, sizes, learner)
        readings = readings or [[("", values)]]
    return [_log(parts) for parts in readings]


def _log(parts: Parts) -> Log:
    if len({len(values) for _name, values in parts}) != 1:
        raise _uneven()
    columns = [
        LogColumn(own, column, ())
        for name, values in parts
        for own, column in zip(spread_names(name, values.shape[1]), values.T, strict=True)
    ]
    return Log(NAME, columns, list(range(1, len(parts[0][1]) + 1)))


def _as_neuron(values: Floats, sizes: Sequence[int], learner: Learner) -> list[Parts]:
    inputs, ends = len(learner.problem.input_names), list(accumulate(sizes[:-1]))
    pieces = np.split(values, ends, axis=1)
    if inputs > 1 and sorted(sizes) == [1, inputs] and learner.settings.bias:
        return [[("b" if size == 1 else "w", piece) for size, piece in zip(sizes, pieces, strict=True)]]
    return [[("w", piece)] for size, piece in zip(sizes, pieces, strict=True) if size == inputs + 1][:1]


def _as_layers(values: Floats, sizes: Sequence[int], network: Network) -> list[Parts]:
    """W1, b1, W2, b2; every W and then every b, or the reverse; or each neuron's bias after its weights."""
    shapes = list(enumerate(pairwise(network.sizes), 1))
    weights = [(f"W{layer}", inputs * neurons) for layer, (inputs, neurons) in shapes]
    biases = [(f"b{layer}", neurons) for layer, (_inputs, neurons) in shapes]
    in_turn = [each for pair in zip(weights, biases, strict=True) for each in pair]
    orders = [in_turn, weights + biases, biases + weights, weights]
    orders = [order for order in orders if sum(size for _name, size in order) == values.shape[1]]
    fitting = [order for order in orders if [size for _name, size in order] == sizes]
    readings = []
    for order in dict.fromkeys(map(tuple, fitting or orders)):
        names, widths = zip(*order, strict=True)
        readings.append(
            list(zip(names, np.split(values, list(accumulate(widths[:-1])), axis=1), strict=True))
        )
    if in_turn in orders and not fitting:
        places = network.layers(np.arange(values.shape[1], dtype=np.float64))
        columns = [each.ravel().astype(int) for layer in places for each in (layer[:, :-1], layer[:, -1])]
        readings.append(
            [(name, values[:, each]) for (name, _size), each in zip(in_turn, columns, strict=True)]
        )
    return readings


def _leaves(entry: Any) -> list[Any]:
    """Its arrays, its flat lists and its lone numbers."""
    if isinstance(entry, list | tuple) and not all(map(np.isscalar, entry)):
        return [leaf for item in entry for leaf in _leaves(item)]
    return [memory.as_array(entry, NAME) if hasattr(entry, "__array__") else entry]


def _numbers(entries: Sequence[Any]) -> Floats:
    first, last = (max(_leaves(entry) or [0], key=np.size) for entry in (entries[0], entries[-1]))
    limits.check_shape(len(entries), 1)
    limits.check_cells(len(entries) * np.size(first))
    is_shared = np.size(first) > 1 and (first is last or np.shares_memory(first, last))
    if len(entries) > 2 and is_shared and not isinstance(first, tuple):
        raise InputError(
            _(
                "Every entry of the history is one and the same array, so it holds only the last weights. "
                "Append a copy, as in history.append(w.copy())."
            )
        )
    try:
        rows = [np.concatenate(_leaves(entry), axis=None, dtype=float, casting="unsafe") for entry in entries]
        return np.array(rows)
    except (TypeError, ValueError, OverflowError):
        raise _uneven() from None


def _uneven() -> InputError:
    return InputError(_("Each entry of the history must hold numbers, and as many as the others."))
