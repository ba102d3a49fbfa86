"""A single neuron's step by hand. Its stages are z, a and e."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.models.activations import SIGMOID, slope
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.perceptron import Perceptron
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.teaching.method import Method, Paper


@dataclass(frozen=True, kw_only=True)
class NeuronMethod(Method):
    convention: str
    tie: str
    tolerance: float

    slope: bool = False  # the update is multiplied by a·(1 − a)
    refreshes: str = ""  # when z is worked out again: before-bias, after-bias, each, or afterwards
    swaps_classes: bool = False
    adding: str = "bias-last"  # or bias-first, dot, dot-bias-first, dot-bias-last

    @cached_property
    def rule(self) -> Rule:
        rule = MODELS[self.model].rule
        assert rule
        return rule.under(Settings(convention=self.convention, tie=self.tie, loss=self.loss), self.tolerance)

    @cached_property
    def _classifies(self) -> bool:
        return bool(MODELS[self.model].classes)

    @property
    def traits(self) -> set[str]:
        return {
            "neuron",
            self.model,
            *["squared"] * self.rule.is_squared,
            *["two-classes"] * self._classifies,
        }

    @property
    def jumps(self) -> bool:
        return self.rule.jumps

    @property
    def has_ties(self) -> bool:
        return self.rule.jumps or bool(self.rule.margin)

    def biases(self, count: int) -> Indices:
        return np.array([count - 1])

    def _moved(self, weights: Floats, x: Floats, label: Any, paper: Paper) -> tuple[Floats, bool]:
        y = (1.0 if bool(label) != self.swaps_classes else self.rule.low) if self._classifies else label[0]
        a, e = self._forward(weights, x, y, Paper() if self.refreshes == "afterwards" else paper)
        new, count = weights.copy(), len(x)
        orders: dict[str, list[Any]] = {
            "before-bias": [slice(count), count],
            "after-bias": [count, slice(count)],
            "each": list(range(count + 1)),
        }
        for turn, places in enumerate(orders.get(self.refreshes, [slice(None)])):
            output, error = self._forward(new, x, y, Paper()) if turn else (a, e)
            new[places] += self._change(x, output, error)[places]
        if self.refreshes == "afterwards":
            self._forward(new, x, y, paper)
        return new, e != 0

    def _forward(self, weights: Floats, x: Floats, y: float, paper: Paper) -> tuple[float, float]:
        z = paper.note(self._sum(weights[:-1], weights[-1] * self.bias_in_sum, x))
        a = paper.note(self._output(z))
        return a, paper.note(self._error(y, z, a))

    def _sum(self, w: Floats, b: Any, x: Floats) -> float:
        one = np.ones(1, x.dtype) if self.adding.startswith("dot-") else x[:0]
        match self.adding:
            case "bias-first":
                return float(sum(w * x, b))
            case "dot":
                return float(w @ x + b)
            case "dot-bias-first":
                return float(np.append(b, w) @ np.append(one, x))
            case "dot-bias-last":
                return float(np.append(w, b) @ np.append(x, one))
        return float(sum(w * x) + b)

    def _output(self, z: float) -> float:
        if self.output == "step":
            return Perceptron(*self.rule).output(z - self.rule.threshold)
        return z if self.output == "sum" else self.rule.output(-z if self.output == "mirrored" else z)

    def _error(self, y: float, z: float, a: float) -> float:
        if self.error == "thresholded":
            return y - self.but(output="step")._output(z)
        if self.error == "target":
            return y
        if self.error == "target-if-wrong":
            return y if a != y else 0.0
        e = y - a if self.output else self.rule.error(y, z, a)
        return -e if self.error == "reversed" else e

    def _change(self, x: Floats, a: float, e: float) -> Floats:
        pull = self.rule.pull(e, a) * self.two * self.factor * (slope(SIGMOID.number, a) if self.slope else 1)
        change = np.empty(len(x) + 1, x.dtype)
        change[:-1] = self.rate * pull * (x if self.uses_inputs else 1)
        change[-1] = (self.rate if self.bias_rate is None else self.bias_rate) * pull * self.bias
        return change
