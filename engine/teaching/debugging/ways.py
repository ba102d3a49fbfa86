"""The known rules and their slips, worked on many steps at once. A neuron is a network of one layer.

The switches are those of `Method`, which works one sample at a time, and a few more.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.models.activations import ACTIVATIONS
from neuronscope.engine.teaching.debugging.feeds import Batches

Function = Callable[[Any], Any]
# The formulas that generated code uses.
FUNCTIONS: dict[str, Function] = {n: eval(f"lambda z: {a.formula.code}") for n, a in ACTIVATIONS.items()}
SLOPES: dict[str, Function] = {
    n: eval(f"lambda a: 1.0 * ({a.slope_formula.code})") for n, a in ACTIVATIONS.items()
}
WRONG_SLOPES: dict[str, Function] = {
    "a": lambda a: a,
    "1 - a": lambda a: 1 - a,
    "a(1 + a)": lambda a: a * (1 + a),
    "1 + a²": lambda a: 1 + a * a,
    "a(1 - a)": SLOPES["sigmoid"],
    "1 - a²": SLOPES["tanh"],
    "a <= 0": lambda a: 1.0 * (a <= 0),
}
WRONG_SIGMOIDS: dict[str, Function] = {
    "1 - exp": lambda z: 1 / (1 - np.exp(-z)),
    "no brackets": lambda z: 1 + np.exp(-z),
    "no 1": np.exp,
}
WRONG_AXES: dict[str, tuple[Any, Any]] = {  # of the largest z, which is taken away, and of the sum
    "other-axis": (-2, -2),
    "every-axis": ((-2, -1), (-2, -1)),
    "sum's axis": (-1, -2),
    "no sum's axis": (-1, (-2, -1)),
    "largest's axis": (-2, -1),
}
TIE = 1e-13  # of the size of its terms: a z so near to the threshold may round to either side


@dataclass(frozen=True, kw_only=True)
class Way:
    sizes: tuple[int, ...]
    last: str  # an activation, softmax or hinge
    hidden: str = ""
    loss: str = "squared"  # or cross-entropy, which cancels the last slope
    low: float = 0.0  # a step's lower output
    threshold: float = 0.0
    tie: str = "any"  # positive, negative, both (it is always a mistake), or half (the output is between)
    reduce: str = "mean"

    output: str = ""
    error: str = ""
    bias_in_sum: bool = True
    uses_inputs: bool = True
    refreshes: str = ""
    slopeless: tuple[str, ...] = ()
    slope_of: str = "a"
    last_slope_is_right: bool = False
    sends_through_new: bool = False
    transposes: str = ""

    terms: tuple[
        tuple[int, int], ...
    ] = ()  # the weight and the input of each term of z; the bias's come last
    carries: str = ""  # what a weight's update is multiplied by, in place of its input
    slope_as: str = ""  # one of WRONG_SLOPES
    rows: tuple[int | None, int | None] = (None, None)  # the slice of a batch that counts
    unbiased: tuple[int, ...] = ()  # the layers whose sums lack the bias
    counterbiased: tuple[int, ...] = ()  # and those that take it away
    misplaced: str = ""  # what the bias is added to, in place of the sum
    negated: tuple[int, ...] = ()  # the terms that are taken away
    hidden_slope_is_right: bool = False
    sends: str = ""  # what goes back, in place of δ through the weights

    @property
    def traits(self) -> set[str]:
        is_neuron = self.sizes[1:] == (1,)
        name = {"step": "perceptron", "linear": "adaline", "sigmoid": "logistic"}.get(self.last, self.last)
        has = {
            "neuron": is_neuron,
            "layers": not is_neuron,
            name: is_neuron or name == "softmax",
            "sigmoids": "sigmoid" in (self.last, self.hidden),
            "hidden": bool(self.hidden),
            "sloped": bool(self.hidden) or self.keeps_slope,
            "square": any(inputs == neurons > 1 for inputs, neurons in pairwise(self.sizes)),
        }
        return {trait for trait, holds in has.items() if holds}

    @property
    def jumps(self) -> bool:
        return self.last in ("step", "hinge")

    @property
    def keeps_slope(self) -> bool:
        return self.loss == "squared" and self.last in ("sigmoid", "tanh", "relu")

    @property
    def changes_output(self) -> bool:
        of_bias = self.unbiased or self.counterbiased or self.misplaced or not self.bias_in_sum
        return any((self.output, self.terms, self.negated, of_bias))

    def but(self, **changes: Any) -> "Way":
        return replace(self, **changes)

    def suits(self, y: Floats) -> Any:
        """For each feed, whether its targets are what the outputs can reach."""
        if self.jumps:
            fits = (y == 1) | (y == self.low)
        else:
            fits = (self.last in ("linear", "relu")) | ((y >= -(self.last == "tanh")) & (y <= 1))
        if self.last == "softmax":
            fits = fits & (np.abs(y.sum(axis=-1, keepdims=True) - 1) < 1e-5)
        return fits.all(axis=(-3, -2, -1))


def known_ways(sizes: tuple[int, ...]) -> Iterator[Way]:
    ends = [("linear", "squared"), ("sigmoid", "cross-entropy"), ("sigmoid", "squared"), ("tanh", "squared")]
    ends += [("softmax", "cross-entropy")] * (sizes[-1] > 1)
    if len(sizes) == 2:
        yield from (Way(sizes=sizes, last="step", low=low) for low in (0.0, -1.0))
    for hidden in ("sigmoid", "tanh", "relu") if len(sizes) > 2 else ("",):
        yield from (Way(sizes=sizes, hidden=hidden, last=last, loss=loss) for last, loss in ends)
    if len(sizes) == 2:
        yield Way(sizes=sizes, last="hinge", low=-1.0)


class Worked(NamedTuple):
    move: Floats  # of each weight, at a rate of 1
    size: Floats  # of the numbers that it comes from, which bounds their rounding
    stages: dict[str, list[Floats]]  # what a program may work out on the way, layer by layer


def work(way: Way, before: Floats, after: Floats, batches: Batches) -> Worked:
    """The last axis holds the weights. `after`, the program's own, settles ties and stale values."""
    X, y, present = batches
    layers, moved = layers_of(way.sizes, before), layers_of(way.sizes, after)
    z: list[Floats] = []
    a, reach = [X], np.abs(X)
    for place, layer in enumerate(layers):
        bias_input = -1 if place in way.counterbiased else way.bias_in_sum and place not in way.unbiased
        inputs = z[-1] if place and way.output == "passed-over" else a[-1]
        z.append(_sum(way, _turned(way, layer, "forward"), inputs, bias_input))
        reach = reach @ np.abs(layer[..., :-1]).swapaxes(-1, -2) + np.abs(layer[..., None, :, -1])
        if place < len(layers) - 1:
            a.append(_activated(way, "linear" if way.output == "sum" else way.hidden, z[-1]))
            reach = reach if way.hidden == "relu" else np.minimum(reach, 30) + 1
    has_moved = (before != after).any(axis=-1)[..., None, None]
    sums = z[-1] + _stale(way, layers[0], moved[0], X) if way.refreshes else z[-1]
    if way.error == "every-pair":  # on average, each output meets the mean of its batch's targets
        y = _mean(y, present)
    output, error = _error(way, y, sums, TIE * reach, has_moved)
    if way.error == "mean":  # the mean is squared, in place of each error
        error = _mean(error, present) + 0 * error
    a.append(output)
    share = present[..., None] / (present.sum(axis=-1)[..., None, None] if way.reduce == "mean" else 1)
    share = (
        share * np.isin(counted := np.arange(present.shape[-1]), counted[slice(*way.rows)])[:, None]
        if any(way.rows)
        else share
    )
    sent, size = error, np.abs(y) + np.abs(output) + reach * _sensitivity(way, output) + np.abs(error)
    stages: dict[str, list[Floats]] = {"z": z, "a": a[1:], "sent": [], "slope": [], "delta": []}
    moves: list[Floats] = []
    sizes: list[Floats] = []
    for place in reversed(range(len(layers))):
        slope = _slope(way, place == len(layers) - 1, z[place], a[place + 1])
        delta, inputs = sent * slope, _carried(way, layers[place], a[place], z[place - 1] if place else X)
        for name, value in (("sent", sent), ("slope", slope), ("delta", delta)):
            stages[name].insert(0, value)
        if way.refreshes:
            move = (delta * share * inputs).sum(axis=-2, keepdims=True)
        else:
            move = _turned(way, (delta * share).swapaxes(-1, -2) @ inputs, "gradient")
        moves.insert(0, move.reshape(*move.shape[:-2], -1))
        bound = (size[..., : way.sizes[place + 1]] * share).swapaxes(-1, -2) @ np.abs(inputs)
        sizes.insert(0, bound.reshape(*bound.shape[:-2], -1))
        if place:
            through = _turned(way, (moved if way.sends_through_new else layers)[place], "backward")[..., :-1]
            sent = (sent if way.sends == "error" else delta) @ (
                through**0 if way.sends == "delta" else through
            )
            size = size @ np.abs(through) + np.abs(sent)
    return Worked(np.concatenate(moves, axis=-1), np.concatenate(sizes, axis=-1), stages)


def _mean(values: Floats, present: Any) -> Any:
    """Over the rows of each batch."""
    return (values * present[..., None]).sum(axis=-2, keepdims=True) / present.sum(axis=-1)[..., None, None]


def _sensitivity(way: Way, a: Floats) -> Any:
    """How much of the rounding in z reaches the output, at most."""
    if way.jumps or way.last == "linear" or way.output or way.error:
        return 1.0 - way.jumps
    return 2 * SLOPES["tanh" if way.last == "tanh" else "sigmoid"](a)


def layers_of(sizes: tuple[int, ...], weights: Floats) -> list[Floats]:
    ends = np.cumsum([(inputs + 1) * neurons for inputs, neurons in pairwise(sizes)])
    parts = np.split(weights, ends[:-1], axis=-1)
    return [
        part.reshape(*part.shape[:-1], neurons, -1) for part, neurons in zip(parts, sizes[1:], strict=True)
    ]


def _with_one(inputs: Floats) -> Floats:
    return np.concatenate([inputs, np.ones_like(inputs[..., :1])], axis=-1)


def _turned(way: Way, layer: Floats, where: str) -> Floats:
    if where != way.transposes or layer.shape[-2] != layer.shape[-1] - 1:
        return layer
    return np.concatenate([layer[..., :-1].swapaxes(-1, -2), layer[..., -1:]], axis=-1)


def _sum(way: Way, layer: Floats, inputs: Floats, bias_input: int) -> Any:
    if way.terms:
        places, columns = map(list, zip(*way.terms, strict=True))
        return _with_one(inputs)[..., columns] @ layer[..., places].swapaxes(-1, -2)
    if way.output == "added":
        return inputs.sum(axis=-1, keepdims=True) + layer.sum(axis=-1)[..., None, :]
    weights, bias = layer[..., :-1].swapaxes(-1, -2), layer[..., None, :, -1]
    if way.misplaced:
        return (inputs + bias) @ weights if way.misplaced == "inputs" else inputs @ (weights + bias)
    if way.negated:
        inputs = np.where(np.isin(np.arange(inputs.shape[-1]), way.negated), -inputs, inputs)
    return inputs @ weights + bias * bias_input


def _stale(way: Way, old: Floats, new: Floats, X: Floats) -> Any:
    """For each weight of a neuron, what those that moved before it have added to z."""
    added = (new - old) * _with_one(X)
    is_bias = np.arange(added.shape[-1]) == added.shape[-1] - 1
    earlier = np.cumsum(added, axis=-1) - added
    return {
        "before-bias": earlier * is_bias,
        "after-bias": added[..., -1:] * ~is_bias,
        "each": earlier,
        "bias-then-each": (earlier + added[..., -1:]) * ~is_bias,
    }[way.refreshes]


def _activated(way: Way, name: str, z: Any) -> Any:
    if name == "softmax":
        z, (top, total) = -z if way.output == "mirrored" else z, WRONG_AXES.get(way.output, (-1, -1))
        powers = np.exp(z - z.max(axis=top, keepdims=True))
        return powers / powers.sum(axis=total, keepdims=True)
    if name == "sigmoid" and way.output in WRONG_SIGMOIDS:
        return WRONG_SIGMOIDS[way.output](z)
    return FUNCTIONS[name](-z if name == "sigmoid" and way.output == "mirrored" else z)


def _error(way: Way, y: Floats, z: Floats, near: Floats, has_moved: Any) -> tuple[Floats, Floats]:
    """The output, and the error that stands for y − a."""
    if way.last == "hinge":
        return z, y * np.where(np.abs(y * z - 1) <= near, has_moved, y * z < 1)
    if way.last == "step" and way.output != "sum":
        is_first = y < 1
        ties = {"positive": 1.0, "negative": 0.0, "both": is_first, "half": 0.5, "any": is_first == has_moved}
        beyond = (z - way.threshold) * (-1 if way.output == "mirrored" else 1)
        tie = ties[way.tie]
        a = way.low + (1 - way.low) * np.where(np.abs(beyond) <= near, tie, beyond > 0)
    else:
        a = z if way.output == ("last-sum" if way.hidden else "sum") else _activated(way, way.last, z)
    if way.output == "twice":  # and PyTorch follows the chain rule through both
        sent = y - _activated(way, way.last, a)
        return a, a * (
            sent - (sent * a).sum(axis=-1, keepdims=True) if way.last == "softmax" else sent * (1 - a)
        )
    if way.output == "squashed":  # a sigmoid before the softmax
        a = FUNCTIONS["sigmoid"](z)
        return a, (y - _activated(way, way.last, a)) * SLOPES["sigmoid"](a)
    errors: dict[str, Callable[[], Any]] = {
        "": lambda: y - a,
        "target": lambda: y + 0 * a,
        "target-if-wrong": lambda: y * (a != y),
        "one-if-wrong": lambda: 1.0 * (a != y),
        "target-if-right": lambda: (2 * (y == 1) - 1.0) * (a == y),
        "target-if-low": lambda: (2 * (y == 1) - 1.0) * (z <= near),
        "output": lambda: a + 0 * y,
        "one": lambda: 1 + 0 * (y - a),
        "added": lambda: y + a,
        "sum": lambda: y - z,
        "unsigned": lambda: np.abs(y - a),
        "squared": lambda: (y - a) ** 2,
        "only-up": lambda: np.maximum(y - a, 0),
        "only-down": lambda: np.minimum(y - a, 0),
        "by-column": lambda: y - a * y.sum(axis=-2, keepdims=True),  # PyTorch, through the wrong axis
        "every-pair": lambda: y - a,
        "mean": lambda: y - a,
        "all-ones": lambda: 1 - a + 0 * y,
        "unlogged": lambda: (
            a * (y - (y * a).sum(axis=-1, keepdims=True))
            if way.last == "softmax"
            else (2 * y - 1) * a * (1 - a)
        ),
    }
    return a, errors[way.error]()


def _slope(way: Way, is_last: bool, z: Floats, a: Floats) -> Any:
    name = way.last if is_last else way.hidden
    if (is_last and not way.keeps_slope) or ("output" if is_last else "hidden") in way.slopeless:
        return np.ones(1)
    if way.last_slope_is_right if is_last else way.hidden_slope_is_right:
        return SLOPES[name](a)
    if name == "relu" and way.tie == "positive":
        return 1.0 * (z >= 0)
    slope = WRONG_SLOPES[way.slope_as] if way.slope_as else SLOPES[name]
    if way.slope_of in ("a", "z"):
        return slope(a if way.slope_of == "a" else z)
    return slope(FUNCTIONS[name](a if way.slope_of == "f(a)" else z))


def _carried(way: Way, layer: Floats, inputs: Floats, sums: Floats) -> Floats:
    others: dict[str, Callable[[], Floats]] = {
        "": lambda: inputs if way.uses_inputs else np.ones_like(inputs),
        "first": lambda: inputs[..., :1] + 0 * inputs,
        "last": lambda: inputs[..., -1:] + 0 * inputs,
        "next": lambda: np.roll(inputs, -1, axis=-1),
        "previous": lambda: np.roll(inputs, 1, axis=-1),
        "weight": lambda: layer[..., :1, :-1] + 0 * inputs,
        "sum": lambda: sums,
    }
    if way.carries == "bias":
        return np.concatenate([inputs, inputs[..., -1:]], axis=-1)
    return _with_one(others[way.carries]())
