"""A network's step by hand. Its stages are each layer's z and a, and then each δ from the last layer back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from operator import mul
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.task import Labels
from neuronscope.engine.models.activations import LINEAR, SIGMOID, activate, slope
from neuronscope.engine.models.network.layout import every_weight, is_bias
from neuronscope.engine.models.training.network_loop import softmax
from neuronscope.engine.teaching.method import Method, Paper, Worked

Layer = list[list[float]]  # a row for each neuron: its weights, then its bias


@dataclass(frozen=True, kw_only=True)
class NetworkMethod(Method):
    sizes: tuple[int, ...]
    hidden_function: int  # an activation's number
    last_function: int
    classifies: bool

    slopeless: tuple[str, ...] = ()  # hidden, output
    slope_of: str = "a"  # or z, or f(a): what is put for a in the slope's formula
    last_slope_is_right: bool = False
    sends_through_new: bool = False
    through: tuple[float, ...] = ()  # the parameters that δ is sent back through, if not the old ones
    transposes: str = ""  # a square matrix: backward, forward, in its gradient, or throughout
    moves_hidden: bool = True

    @property
    def traits(self) -> set[str]:
        has = {
            "squared": self.loss == "squared",
            "cross-entropy": self.loss != "squared" and self.model == "network",
            "hidden": len(self.sizes) > 2,
            "square": any(inputs == neurons > 1 for inputs, neurons in pairwise(self.sizes)),
        }
        return {"layers", *(trait for trait, holds in has.items() if holds)}

    def biases(self, count: int) -> Indices:
        return self._biases

    @cached_property
    def _biases(self) -> Indices:
        return np.flatnonzero([is_bias(self.sizes, weight) for weight in every_weight(self.sizes)])

    def work(self, weights: Floats, X: Floats, labels: Labels, given: Mapping[int, float] = {}) -> Worked:
        worked = super().work(weights, X, labels, given)
        # A layer moves by its whole batch before δ goes through it, so each pass settles one more.
        for _layer in self.sizes[2:] if self.sends_through_new else ():
            again = self.but(sends_through_new=False, through=tuple(worked.weights.tolist()))
            worked = again.work(weights, X, labels, given)
        return worked

    def _layers(self, parameters: Iterable[float]) -> list[Layer]:
        numbers = iter(parameters)
        layers = ([list(islice(numbers, m + 1)) for _k in range(n)] for m, n in pairwise(self.sizes))
        return [self._turned(layer, "throughout") for layer in layers]

    def _moved(self, weights: Floats, x: Floats, label: Any, paper: Paper) -> tuple[Floats, bool]:
        layers, outputs = self._layers(weights.tolist()), self.sizes[-1]
        through = self._layers(self.through) if self.through else layers.copy()
        if self.classifies:
            label = [float(k == label) for k in range(outputs)] if outputs > 1 else [float(label)]
        z, a = self._forward(layers, x.tolist(), paper)
        sign = -1 if self.error == "reversed" else 1
        sent = [sign * self.two * (output - y) for output, y in zip(a[-1], label, strict=True)]
        has_error = any(sent)
        for place in reversed(range(len(layers))):
            signals = zip(sent, z[place], a[place + 1], strict=True)
            delta = [paper.note(share * self._slope(place, *signal)) for share, *signal in signals]
            if self.moves_hidden or place == len(layers) - 1:
                layers[place] = self._updated(layers[place], delta, a[place])
            if place:
                columns = zip(*self._turned(through[place], "backward"), strict=True)
                sent = [sum(map(mul, delta, column)) for column in columns][:-1]
        new = [w for layer in layers for row in self._turned(layer, "throughout") for w in row]
        return np.array(new, weights.dtype), has_error

    def _forward(self, layers: list[Layer], x: list[float], paper: Paper) -> tuple[Layer, Layer]:
        """Each layer's z; and the inputs, followed by each layer's a."""
        z, a = [], [x]
        for place, layer in enumerate(layers):
            inputs = [*a[-1], float(self.bias_in_sum)]
            z.append([paper.note(sum(map(mul, row, inputs))) for row in self._turned(layer, "forward")])
            is_last = place == len(layers) - 1
            function = LINEAR.number if self.output == "sum" and not is_last else self._function(place)
            outputs: Any = [
                activate(function, -each if self.output == "mirrored" else each) for each in z[-1]
            ]
            if is_last and len(layer) > 1 and self.loss != "squared":
                softmax(np.array(z[-1]), outputs)
            a.append([paper.note(float(output)) for output in outputs])
        return z, a

    def _function(self, place: int) -> int:
        if place < len(self.sizes) - 2:
            return self.hidden_function
        return SIGMOID.number if self.classifies else self.last_function

    def _slope(self, place: int, z: float, a: float) -> float:
        is_last, function = place == len(self.sizes) - 2, self._function(place)
        if (is_last and self.loss != "squared") or ("output" if is_last else "hidden") in self.slopeless:
            return 1.0
        if is_last and self.last_slope_is_right:
            return slope(function, a)
        return slope(
            function, a if self.slope_of == "a" else z if self.slope_of == "z" else activate(function, a)
        )

    def _updated(self, layer: Layer, delta: list[float], inputs: list[float]) -> Layer:
        rates = [self.rate * (each if self.uses_inputs else 1) for each in inputs]
        rates.append((self.rate if self.bias_rate is None else self.bias_rate) * self.bias)
        steps = self._turned([[self.factor * own * rate for rate in rates] for own in delta], "gradient")
        return [[w - step for w, step in zip(*rows, strict=True)] for rows in zip(layer, steps, strict=True)]

    def _turned(self, layer: Layer, where: str) -> Layer:
        """Only a square matrix can be transposed without an error of shapes."""
        if where != self.transposes or len(layer) != len(layer[0]) - 1:
            return layer
        return [[*(other[k] for other in layer), row[-1]] for k, row in enumerate(layer)]
